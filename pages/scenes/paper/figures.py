"""The paper's table as a picture: in each cell, our AUC beside the published one."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.classify import CLASSIFIERS
from pages.drawing import Figure
from pages.drawing.figure import Trace, figure, line, rectangle
from pages.drawing.theme import GREEN, INK, PAPER, RED, fade
from pages.scenes.paper.record import COLUMNS, TABLE_COLUMNS, TABLE_ROWS, Cell

# Only good results are shaded, so that the pattern shows and the figures stay legible.
_SHADES = [[0, fade(GREEN, 0.03)], [0.5, fade(GREEN, 0.14)], [1, fade(GREEN, 0.55)]]
_HALF = 0.46


def table_figure(cells: Sequence[Cell], chosen: Cell) -> Figure:
    places = np.array([_place(cell) for cell in cells])
    n_rows, n_columns = len(TABLE_ROWS), len(TABLE_COLUMNS)
    # Each column has two halves and then a gap.
    shades = np.full((n_rows, 3 * n_columns - 1), np.nan)
    for cell, (column, row) in zip(cells, places, strict=True):
        shades[row, 3 * column : 3 * column + 2] = cell.auc, cell.published or np.nan
    ours = [f"<b>{cell.auc:.1f}</b>" for cell in cells]
    published = ["–" if cell.published is None else f"{cell.published:.1f}" for cell in cells]
    far = places[[cell.is_far_off for cell in cells]]
    edges = np.add.outer(np.arange(n_columns), [-_HALF, 0, _HALF]).ravel()
    scale = {"zmin": 60, "zmax": 100, "colorscale": _SHADES, "showscale": False}
    traces = [
        {"type": "heatmap", "x": edges, "z": shades, "ygap": 5, "hoverinfo": "skip", **scale},
        _text(places - [_HALF / 2, 0], ours),
        _text(places + np.array([_HALF / 2, 0]), published),
        _text(far + np.array([0, -0.22]), ["<b>*</b>"] * len(far), color=RED, size=20),
        line(rectangle(*np.add([[-_HALF, -0.46], [_HALF, 0.46]], _place(chosen))), INK, 2.5),
    ]
    axis = {"showgrid": False, "fixedrange": True, "linecolor": PAPER, "tickfont": {"size": 15, "color": INK}}
    headings = [
        re.sub(r" \+ | |(?<=Citation-)", "<br>", CLASSIFIERS[name].title, count=1) for name in COLUMNS
    ]
    titles = [row.title.replace(" (", "<br>(") for row in TABLE_ROWS]
    across = {"range": [-0.5, n_columns - 0.5], "tickvals": list(range(n_columns)), "side": "top"}
    down = {"range": [n_rows - 0.5, -0.5], "tickvals": list(range(n_rows))}
    return figure(
        traces,
        height=420,
        xaxis={**axis, **across, "ticktext": [*headings, "Auto | the<br>paper's best"], "tickangle": 0},
        yaxis={**axis, **down, "ticktext": titles},
    )


def place_at(x: float, y: float) -> tuple[str, str]:
    """Return the names of the row and the column under a click."""
    row, column = np.clip([round(y), round(x)], 0, [len(TABLE_ROWS) - 1, len(TABLE_COLUMNS) - 1])
    return TABLE_ROWS[row].name, TABLE_COLUMNS[column]


def _place(cell: Cell) -> tuple[int, int]:
    return TABLE_COLUMNS.index(cell.column), TABLE_ROWS.index(cell.row)


def _text(xy: Any, text: list[str], **font: Any) -> Trace:
    look = {"textfont": {"size": 15, "color": INK, **font}, "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": "text", "x": xy[:, 0], "y": xy[:, 1], "text": text, **look}
