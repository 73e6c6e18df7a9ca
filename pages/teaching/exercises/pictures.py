"""The exercises' pictures. They use only markers, lines and text, so the printed sheet can draw them too."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array
from pages.kit.drawing.figure import Figure, Trace, figure, line, markers, rectangle, segments
from pages.kit.drawing.theme import FAINT, INK, MUTED, RED, Style, fade

LARGEST_COORDINATE = 8
_HEIGHT = 460


def labels(xy: ArrayLike, texts: Iterable[str], colour: str = INK, size: int = 16, **trace: Any) -> Trace:
    font = {"color": colour, "size": size}
    return markers(xy, Style("", colour, "circle"), mode="text", text=list(texts), textfont=font, **trace)


def named_points(xy: ArrayLike, names: Sequence[str], style: Style, size: int = 13, **trace: Any) -> Trace:
    text: dict[str, Any] = {
        "text": list(names),
        "textposition": "top right",
        "textfont": {"color": INK, "size": 17},
    }
    return markers(xy, style, size, mode="markers+text", **text, **trace)


def squared_paper(traces: Sequence[Trace]) -> Figure:
    """A grid with a line at each whole number, so that lengths can be counted off."""
    axis = {
        "range": [-0.5, LARGEST_COORDINATE + 0.8],
        "tickvals": list(range(LARGEST_COORDINATE + 1)),
        "constrain": "domain",
        "fixedrange": True,
    }
    return figure(traces, height=_HEIGHT, equal=True, xaxis=axis, yaxis=axis)


def cover_lines(n: int, rows: Iterable[int], columns: Iterable[int]) -> Trace:
    ends = [([-0.45, -row], [n - 0.55, -row]) for row in rows]
    ends += [([column, 0.45], [column, 0.55 - n]) for column in columns]
    return segments([start for start, _ in ends], [end for _, end in ends], fade(RED, 0.3), 14)


def cell_places(cells: ArrayLike) -> Array:
    """Where cells, given as (row, column), are drawn."""
    return np.reshape(cells, (-1, 2))[:, ::-1] * [1, -1]


def matrix_picture(matrix: Array, title: str, marks: Sequence[Trace] = ()) -> Figure:
    n = len(matrix)
    borders = np.arange(n + 1) - 0.5
    starts = [[-0.5, -at] for at in borders] + [[at, 0.5] for at in borders]
    ends = [[n - 0.5, -at] for at in borders] + [[at, 0.5 - n] for at in borders]
    numbers = [str(i + 1) for i in range(n)]
    traces = [
        segments(starts, ends, FAINT, 1),
        *marks,
        labels(cell_places(list(np.ndindex(n, n))), [f"{cost:g}" for cost in matrix.flat], size=24),
        labels([[i, 0.7] for i in range(n)] + [[-0.7, -i] for i in range(n)], numbers * 2, MUTED),
    ]
    bare = {"visible": False, "constrain": "domain", "fixedrange": True}
    return figure(
        traces,
        height=_HEIGHT,
        title=title,
        equal=True,
        xaxis={**bare, "range": [-0.9, n - 0.4], "constraintoward": "left"},
        yaxis={**bare, "range": [0.4 - n, 0.9]},
    )


def paired_bars(
    values: Array, names: Sequence[str], styles: Sequence[Style], title: str, written: Container[int]
) -> Figure:
    """Two rows of probabilities side by side, with their values at the positions ``written``."""
    traces = []
    for row, style, shift in zip(values, styles, (-0.2, 0.2), strict=True):
        places = np.arange(len(row)) + shift
        outline = np.vstack(
            [rectangle([x - 0.17, 0], [x + 0.17, y]) for x, y in zip(places, row, strict=True)]
        )
        bars = np.insert(outline, np.arange(5, len(outline), 5), np.nan, axis=0)
        traces.append(line(bars, style.colour, 1, fill="toself", fillcolor=fade(style.colour, 0.35)))
        tops = np.column_stack([places, row])
        texts = [f"{value:.3g}" if at in written else "" for at, value in enumerate(row)]
        traces.append(named_points(tops, texts, style, 10) | {"textposition": "top center"})
    return figure(
        traces,
        height=_HEIGHT // 2 + 10,
        title=title,
        xaxis={
            "range": [-0.6, len(names) - 0.4],
            "tickvals": list(range(len(names))),
            "ticktext": list(names),
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis={"range": [0, 1.35 * values.max()], "visible": False, "fixedrange": True},
    )
