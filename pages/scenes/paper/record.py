"""The paper's table: its rows with the published figures, and the cells as we measured them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from milcore.bags import BagSet
from pages.scenes.paper import protocol

RECORD = Path(__file__).with_name("paper_table.json")
COLUMNS = (*protocol.DISSIMILARITY_COLUMNS, "diverse-density", "miles", "minimax", "citation-knn")


@dataclass(frozen=True)
class Row:
    """A data set: one that the library generates, or a public one that is known by its shape."""

    name: str
    title: str
    published: tuple[float, ...] = ()
    """The paper's AUC × 100 for each of ``COLUMNS``. Empty for a row that is not the paper's."""
    shape: tuple[int, int, int] | None = None
    """The numbers of bags, instances and features."""

    @property
    def is_generated(self) -> bool:
        return self.name in protocol.ROWS

    def draws(self) -> list[BagSet]:
        return protocol.ROWS[self.name].draws() if self.is_generated else []

    def matches(self, data: BagSet) -> bool:
        return data.labels is not None and (len(data), data.sizes.sum(), data.n_features) == self.shape


PAPER_ROWS = (
    Row("concept_7", "Concept-7", (97.6, 97.8, 68.0, 60.0, 94.6, 99.9, 50.0, 53.4)),
    Row("concept_15", "Concept-15", (90.4, 97.9, 51.6, 52.8, 83.9, 98.1, 40.9, 55.0)),
    Row("concept_30", "Concept-30", (71.4, 75.8, 50.4, 56.2, 76.3, 96.8, 55.9, 50.7)),
    Row("musk1", "Musk1", (93.2, 94.7, 92.6, 90.6, 89.4, 92.8, 91.3, 91.6), shape=(92, 476, 166)),
    Row("musk2", "Musk2", (89.7, 92.3, 90.1, 91.9, 93.2, 95.3, 88.6, 86.6), shape=(102, 6598, 166)),
    Row("distribution_0.5", "Distribution-0.5", (77.6, 83.5, 100.0, 100.0, 88.9, 97.4, 100.0, 99.9)),
    Row("distribution_0.75", "Distribution-0.75", (68.7, 70.6, 91.2, 91.0, 65.6, 52.8, 92.6, 83.4)),
)
# The paper's three newsgroups are not at hand. This one is from the same collection.
STAND_IN = Row("comp_graphics", "comp.graphics (stand-in)", shape=(100, 3094, 200))
FURTHER_ROWS = (
    Row("rotten_apples", "Rotten apples"),
    Row("elephant", "Elephant", shape=(200, 1391, 230)),
    Row("brown_creeper", "Brown Creeper", shape=(548, 10232, 38)),
)
ALL_ROWS = {row.name: row for row in (*PAPER_ROWS, STAND_IN, *FURTHER_ROWS)}
TABLE_ROWS, TABLE_COLUMNS = (*PAPER_ROWS, STAND_IN), (*COLUMNS, "auto")


@dataclass(frozen=True)
class Cell:
    """A recorded AUC × 100. The standard error is that of one draw's folds, averaged over the draws."""

    row: Row
    column: str
    auc: float
    standard_error: float
    draws: list[float]

    @property
    def published(self) -> float | None:
        """The paper's figure. AutoClassifier is set against the best of its row."""
        if not self.row.published:
            return None
        return dict(zip(COLUMNS, self.row.published, strict=True)).get(self.column, max(self.row.published))

    @property
    def difference(self) -> float | None:
        return None if self.published is None else round(self.auc, 1) - self.published

    @property
    def is_far_off(self) -> bool:
        return round(abs(self.difference or 0), 1) > 10


def recorded() -> dict[str, Any]:
    """Return what ``benchmarks/paper_table.py`` measured, as section → row → column → cell."""
    return json.loads(RECORD.read_text(encoding="utf-8"))


def recorded_cells(ground: str = "euclidean", rows: Sequence[Row] = TABLE_ROWS) -> list[Cell]:
    """List the cells row by row. ``ground`` changes the dissimilarity columns alone."""
    record, cells = recorded(), []
    for row in rows:
        found = record["euclidean"].get(row.name, {}) | record[ground].get(row.name, {})
        cells += [Cell(row, column, **found[column]) for column in TABLE_COLUMNS if column in found]
    return cells
