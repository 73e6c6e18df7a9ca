"""The cells of the paper's table as we measured them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from milcore.evaluation import paper

RECORD = Path(__file__).with_name("paper_table.json")
TABLE_ROWS, TABLE_COLUMNS = (*paper.PAPER_ROWS, paper.STAND_IN), (*paper.COLUMNS, "auto")


@dataclass(frozen=True)
class Cell:
    """A recorded AUC × 100. The standard error is that of one draw's folds, averaged over the draws."""

    row: paper.Row
    column: str
    auc: float
    standard_error: float
    draws: list[float]

    @property
    def published(self) -> float | None:
        """The paper's figure. AutoClassifier is set against the best of its row."""
        if not self.row.published:
            return None
        return dict(zip(paper.COLUMNS, self.row.published, strict=True)).get(
            self.column, max(self.row.published)
        )

    @property
    def difference(self) -> float | None:
        return None if self.published is None else round(self.auc, 1) - self.published

    @property
    def is_far_off(self) -> bool:
        return round(abs(self.difference or 0), 1) > 10


def recorded() -> dict[str, Any]:
    """What ``benchmarks/paper_table.py`` measured, as section → row → column → cell."""
    return json.loads(RECORD.read_text(encoding="utf-8"))


def recorded_cells(ground: str = "euclidean", rows: Sequence[paper.Row] = TABLE_ROWS) -> list[Cell]:
    """Row by row. ``ground`` changes the dissimilarity columns alone."""
    record, cells = recorded(), []
    for row in rows:
        found = record["euclidean"].get(row.name, {}) | record[ground].get(row.name, {})
        cells += [Cell(row, column, **found[column]) for column in TABLE_COLUMNS if column in found]
    return cells
