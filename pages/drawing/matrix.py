"""Pictures in which a bag is a row of a matrix, or a point on a map."""

from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing.crowding import layers
from pages.drawing.figure import Figure, Trace, figure, markers, rings, segments
from pages.drawing.groups import alike_order
from pages.drawing.study import Study
from pages.drawing.text import number, plain, text_width
from pages.drawing.theme import PAPER, RED, SHADES

# More rows than this would be thinner than a pixel.
_MOST_ROWS = 300
_COLOUR_BAR = {"thickness": 10, "len": 0.6, "outlinewidth": 0, "xpad": 4, "tickfont": {"size": 12}}


def class_sorted(study: Study) -> Array:
    """Return the bags along a matrix's sides, class by class. A large set shows evenly spaced ones."""
    order = np.argsort(np.argsort(study.class_order)[study.codes], kind="stable")
    return order[np.linspace(0, len(order) - 1, min(len(order), _MOST_ROWS)).round().astype(int)]


def cell_at(study: Study, x: float, y: float) -> tuple[int, int]:
    """Return the row's and the column's bag under a click on ``matrix_figure``."""
    order = class_sorted(study)
    row, column = np.clip([round(y), round(x)], 0, len(order) - 1)
    return int(order[row]), int(order[column])


def matrix_figure(
    study: Study,
    matrix: Array,
    pair: tuple[int, int] | None = None,
    *,
    similarity: bool = False,
    **layout: Any,
) -> Figure:
    """Plot a bags × bags matrix sorted by class. Alike bags get the strongest shade.

    With ``similarity`` the matrix is a kernel, which orders the bags itself where no classes do.
    """
    order = class_sorted(study)
    if similarity and len(study.classes) < 2 < len(order):
        own = matrix.diagonal()[order]
        squares = own[:, None] + own - 2 * matrix[np.ix_(order, order)]
        order = order[alike_order(np.sqrt(squares.clip(0)))]
    shown = matrix[np.ix_(order, order)]
    # A few extreme pairs, and the diagonal, would otherwise take up the whole colour scale.
    others = shown[~np.eye(len(order), dtype=bool)] if len(order) > 1 else shown
    low, high = np.percentile(others, [1, 98] if len(order) > 10 else [0, 100])
    heat: Trace = {
        "type": "heatmap",
        "z": shown.astype(np.float32),
        "hovertemplate": "%{z:.4g}<extra></extra>",
    }
    heat |= {"colorscale": SHADES, "reversescale": not similarity, "colorbar": _COLOUR_BAR}
    if high > low:
        below, above = "≤" if low > shown.min() else "", "≥" if high < shown.max() else ""
        ticks = {"tickvals": [low, high], "ticktext": [below + number(low), above + number(high)]}
        heat |= {"zmin": low, "zmax": high, "colorbar": _COLOUR_BAR | ticks}
    traces = [heat]
    codes = study.codes[order]
    borders = np.flatnonzero(np.diff(codes)) + 0.5
    edges = np.concatenate([[-0.5], borders, [len(order) - 0.5]])
    cuts = [([b, edges[0]], [b, edges[-1]]) for b in borders]
    cuts += [(start[::-1], end[::-1]) for start, end in cuts]
    traces.append(segments([start for start, _ in cuts], [end for _, end in cuts], PAPER, 2))
    if pair is not None and np.isin(pair, order).all():
        row, column = (np.flatnonzero(order == bag)[0] for bag in pair)
        traces.append(rings([column, row], RED, 14, cliponaxis=False))
    styles = [study.styles[codes[int(edge + 0.5)]] for edge in edges[:-1]]
    roomy = [
        text_width(style.name[:24], 13) <= 330 * share
        for style, share in zip(styles, np.diff(edges) / len(order), strict=True)
    ]
    notes = (
        [] if all(roomy) else [f"The blocks are, in order: {', '.join(each.name for each in styles[:12])}."]
    )
    axis = {
        "tickvals": (edges[:-1] + edges[1:]) / 2,
        # A class with a thin band would write over its neighbours' names.
        "ticktext": [
            f'<span style="color:{style.colour}"><b>{plain(style.name, 24)}</b></span>' if is_roomy else ""
            for style, is_roomy in zip(styles, roomy, strict=True)
        ],
        "tickangle": 0,
        "showgrid": False,
        "constrain": "domain",
    }
    return figure(
        traces,
        equal=True,
        xaxis={**axis, "range": [edges[0], edges[-1]]},
        yaxis={**axis, "range": [edges[-1], edges[0]], "tickangle": -90},
        **{"x": f"{len(order)} of the {len(matrix):,} bags" if len(order) < len(matrix) else "", **layout},
    ) | {"notes": notes}


def bag_markers(study: Study, xy: Array, size: float = 9) -> list[Trace]:
    """Plot each bag as a point in its class's look. A picked point's id is its bag."""
    traces, size = [], size if len(xy) < 500 else 0.6 * size
    for code, bags in layers(study.codes):
        style, rank = study.styles[code], study.class_order.index(code)
        hover = [f"bag {plain(study.data.ids[bag])}" for bag in bags]
        traces.append(markers(xy[bags], style, size, opacity=0.85, hover=hover, ids=bags, legendrank=rank))
    return traces
