"""Table 1 of Cheplygina, Tax and Loog, reproduced cell by cell."""

from dataclasses import dataclass, replace
from typing import Annotated

from milcore.classify import CLASSIFIERS
from pages.common import Compute, Page, Pointer, Scene, Screen, Settings, csv_download
from pages.common.settings import OneOf
from pages.drawing import Frame
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import RED
from pages.scenes.paper.account import cell_table, explanation, summary
from pages.scenes.paper.figures import place_at, table_figure
from pages.scenes.paper.protocol import cell_code
from pages.scenes.paper.record import TABLE_COLUMNS, TABLE_ROWS, recorded_cells

ROWS = {row.name: row.title for row in TABLE_ROWS}
COLUMNS = {name: CLASSIFIERS[name].title for name in TABLE_COLUMNS}
GROUNDS = {"euclidean": "Euclidean", "sqeuclidean": "Squared"}
EFFORTS = {"quick": "Quick: one draw, 1 × 10 folds", "full": "As recorded"}


@dataclass(frozen=True)
class PaperSettings(Settings):
    row: Annotated[str, OneOf(ROWS)] = "concept_15"
    column: Annotated[str, OneOf(COLUMNS)] = "minmin-parzen"
    links: Annotated[str, OneOf(GROUNDS)] = "euclidean"
    """The ground distance of minmin and meanmin."""
    effort: Annotated[str, OneOf(EFFORTS)] = "quick"
    """How thoroughly a row is measured again."""


def table(_: None, settings: PaperSettings, __: Compute) -> Screen:
    """Show our figures beside the paper's, and explain the chosen cell."""
    cells = recorded_cells(settings.links)
    cell = next(cell for cell in cells if (cell.row.name, cell.column) == (settings.row, settings.column))
    totals = summary(cells)
    overall = sentence(
        "AUC × 100: <b>ours in bold</b>, beside the paper's. Where it reports 80 or more, we are at most 5 "
        "points below in <b>{} of {}</b> cells. {} marks the {} that are over 10 points off.",
        totals.n_reached,
        totals.n_strong,
        coloured("*", RED),
        totals.n_far_off,
    )
    whose = "the paper's best is" if cell.column == "auto" else "the paper has"
    chosen = sentence(
        '<span class="mil-say"><b>{} on {}</b>: {:.1f} ± {:.1f}{}{}. {}</span>',
        COLUMNS[cell.column],
        cell.row.title,
        cell.auc,
        cell.standard_error,
        f" (draws from {min(cell.draws):.1f} to {max(cell.draws):.1f})" if len(cell.draws) > 1 else "",
        "" if cell.published is None else f"; {whose} {cell.published:.1f}",
        explanation(cell, settings.links),
    )
    return Screen(
        [Frame(overall, [table_figure(cells, cell)], note=chosen, hint="Click one for why.")],
        {"auc": cell.auc, "published": cell.published, **vars(totals)},
        cell_code(settings.row, settings.column, settings.links),
        downloads=[csv_download("Download the table", "paper_table.csv", lambda: cell_table(cells))],
        areas=("0", "side"),
        on_click=_pick_cell,
    )


def _pick_cell(settings: PaperSettings, event: Pointer) -> PaperSettings:
    row, column = place_at(event.x, event.y)
    return replace(settings, row=row, column=column)


PAGE = Page("The paper's table", PaperSettings, scenes=[Scene("table", "The table", table)])
