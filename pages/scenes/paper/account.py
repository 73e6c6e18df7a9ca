"""What the recorded results say: totals, tables, and why some cells are far from the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from milcore.classify import CLASSIFIERS
from pages.scenes.paper import protocol
from pages.scenes.paper.record import (
    ALL_ROWS,
    FURTHER_ROWS,
    PAPER_ROWS,
    STAND_IN,
    Cell,
    recorded,
    recorded_cells,
)

# By the start of a row's name and of a column's. Each is about a cell that is above the paper's.
_REASONS = {
    ("concept", "meanmin"): (
        "The concept instance lowers the meanmin between positive bags a little, and Euclidean distance "
        "keeps that trace. The authors' toolbox squares the distance, so that large gaps in the background "
        "drown it."
    ),
    ("concept", "diverse-density"): (
        "We rate hundreds of starts before we optimise the best eight, so the search does not miss the "
        "concept in a dense background. The paper does not give its starts."
    ),
    ("distribution", "minmin"): (
        "Two tight bags have a closer nearest pair than two wide ones. Euclidean distance shows that better "
        "than its square, which the authors' toolbox uses."
    ),
    ("distribution", "miles"): (
        "We choose σ on the training bags. A wide σ makes each feature measure how far out a bag reaches, "
        "which is what tells these classes apart. The paper does not give its σ."
    ),
}
_STAND_IN = (
    "This is not one of the paper's rows. Its three newsgroups are not at hand, and this one is from the "
    "same collection. On those it reports 40 to 54 for minmin, Diverse Density and MILES, and 71 to 91 for "
    "the rest."
)


@dataclass(frozen=True)
class Summary:
    n_strong: int
    """The cells for which the paper reports 80 or more."""
    n_reached: int
    """Those of them in which we are at most 5 points below it."""
    n_far_off: int
    auto_mean: float
    best_mean: float


def summary(cells: Sequence[Cell]) -> Summary:
    compared = [cell for cell in cells if cell.row.published and cell.column != "auto"]
    strong = [cell for cell in compared if (cell.published or 0) >= 80]
    auto = [cell.auc for cell in cells if cell.row.published and cell.column == "auto"]
    return Summary(
        len(strong),
        sum(round(cell.difference or 0, 1) >= -5 for cell in strong),
        sum(cell.is_far_off for cell in compared),
        float(np.mean(auto)),
        float(np.mean([max(row.published) for row in PAPER_ROWS])),
    )


def reason(cell: Cell) -> str:
    """Say why a cell is over 10 points off, or nothing for any other cell."""
    for (row, column), text in _REASONS.items():
        if cell.is_far_off and cell.row.name.startswith(row) and cell.column.startswith(column):
            return text
    return ""


def explanation(cell: Cell, ground: str = "euclidean") -> str:
    """Say what a reader of one cell should know."""
    if cell.row is STAND_IN:
        return _STAND_IN
    if not cell.is_far_off or cell.column not in protocol.DISSIMILARITY_COLUMNS:
        return reason(cell)
    euclidean, squared = (
        recorded()[g][cell.row.name][cell.column]["auc"] for g in ("euclidean", "sqeuclidean")
    )
    return f"{reason(cell)} We get {euclidean:.1f} with Euclidean and {squared:.1f} with squared."


def cell_table(cells: Sequence[Cell]) -> pd.DataFrame:
    rows = [(c.row.title, CLASSIFIERS[c.column].title, c.auc, c.standard_error, c.published) for c in cells]
    return pd.DataFrame(rows, columns=["data", "classifier", "auc", "standard_error", "published"])


def further_table() -> pd.DataFrame:
    """Tabulate AutoClassifier on data that is not in the paper."""
    cells = recorded_cells(rows=[STAND_IN, *FURTHER_ROWS])
    rows = [(cell.row.title, cell.auc, cell.standard_error) for cell in cells if cell.column == "auto"]
    return pd.DataFrame(rows, columns=["Data", "AUC", "Standard error"])


def shuffled_table() -> pd.DataFrame:
    """Tabulate every classifier's AUC on shuffled labels."""
    record = recorded().get("shuffled", {})
    aucs = {ALL_ROWS[row].title: {name: cell["auc"] for name, cell in record[row].items()} for row in record}
    table = pd.DataFrame(aucs, index=list(CLASSIFIERS))
    table.insert(0, "Classifier", [info.title for info in CLASSIFIERS.values()])
    return table
