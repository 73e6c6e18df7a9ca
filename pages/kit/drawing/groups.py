"""What pictures of concepts and clusters share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import KernelPCA

from milcore.bags import Array
from milcore.cluster.scores import NOISE
from pages.kit.data.study import Study
from pages.kit.drawing import theme
from pages.kit.drawing.bags import shown_rows
from pages.kit.drawing.figure import Figure, Trace, figure, line, markers, padded_ranges
from pages.kit.drawing.text import plain
from pages.kit.drawing.theme import Style, group_style

_COLOURS = (
    *(theme.GREEN, theme.PURPLE, theme.GOLD, theme.SKY, theme.OLIVE, theme.BROWN),
    *(theme.RED, theme.INDIGO, theme.PINK, theme.LIME, theme.TEAL, theme.PLUM),
)


def concept_style(concept: int, name: str = "") -> Style:
    style = group_style(concept, name or f"concept {concept + 1}")
    return replace(style, colour=_COLOURS[concept % len(_COLOURS)])


def cluster_letter(cluster: int) -> str:
    """Colours belong to concepts, so a cluster has a letter and no colour.

    >>> [cluster_letter(cluster) for cluster in (0, 25, 26, NOISE)]
    ['A', 'Z', 'AA', '×']
    """
    if cluster == NOISE:
        return "×"
    return (cluster_letter(cluster // 26 - 1) if cluster >= 26 else "") + chr(ord("A") + cluster % 26)


MOST_IN_LEGEND = 6
_CLUSTER_ORDER = (7, 6, 3, 2, 0, 5, 4, 1)


def cluster_style(cluster: int) -> Style:
    if cluster == NOISE:
        return Style("noise", theme.MUTED, "x-thin-open")
    style = group_style(cluster, f"cluster {cluster + 1}")
    return replace(style, colour=_COLOURS[_CLUSTER_ORDER[cluster % 8]])


def concept_markers(
    study: Study, memberships: Array, styles: Sequence[Style], opacity: float = 0.8
) -> list[Trace]:
    """Each instance in every concept's colour, as strongly as it belongs there. A pick gives its bag."""
    rows = shown_rows(study)
    size = 9 if len(rows) < 300 else 6 if len(rows) < 5000 else 4
    names = np.array([f"bag {plain(name)}" for name in study.data.ids], dtype=object)
    traces = []
    for shares, style in zip(memberships.T, styles, strict=True):
        own = rows[shares[rows] > 0.05]
        bags = study.owners[own, 0]
        look = replace(style, name="")
        hover = names[bags].tolist()
        strength = (opacity * shares[own]).round(2)
        traces.append(markers(study.xy[own], look, size, opacity=strength, hover=hover, ids=bags))
    return traces


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", **trace: Any) -> Trace:
    marker = {"color": colour, "line": {"width": 0}, **trace.pop("marker", {})}
    legend = {"name": plain(name), "showlegend": bool(name)}
    return {"type": "bar", "x": x, "y": y, "marker": marker, "hoverinfo": "skip", **legend, **trace}


def columns(heights: Array, colour: str, base: ArrayLike = 0.0) -> Trace:
    """Touching bars at x = 0, 1, ... as one shape, which draws far faster than hundreds of bars."""
    x = np.repeat(np.arange(len(heights) + 1) - 0.5, 2)[1:-1]
    low = np.broadcast_to(np.asarray(base, dtype=float), heights.shape)
    outline = [np.r_[x, x[::-1]], np.r_[np.repeat(low + heights, 2), np.repeat(low, 2)[::-1]]]
    return line(np.column_stack(outline), colour, 0, fill="toself", fillcolor=colour)


def named_ticks(names: Sequence[str], longest: int = 20) -> dict[str, Any]:
    """An axis with raw names at 0, 1, ... Plotly's own categories would merge or parse some names."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [plain(name, longest) for name in names]}
    return {**ticks, "showgrid": False, "range": [-0.6, len(names) - 0.4]}


def distance_map(matrix: Array) -> Array:
    """One point a bag, with distances as close to the matrix's as a plane allows (classical scaling)."""
    apart = matrix - np.diag(matrix.diagonal())
    if not apart.any():
        return np.zeros((len(matrix), 2))
    unit = apart.max()
    return unit * KernelPCA(2, kernel="precomputed", random_state=0).fit_transform(-0.5 * (apart / unit) ** 2)


def map_figure(xy: Array, traces: Sequence[Trace], **layout: Any) -> Figure:
    """A map's axes mean nothing, so they carry no numbers."""
    bare = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
    x_range, y_range = padded_ranges(xy, 0.08)
    return figure(
        traces, equal=True, xaxis={**bare, "range": x_range}, yaxis={**bare, "range": y_range}, **layout
    )


def auc_figure(aucs: dict[str, float], chosen: str = "") -> Figure:
    """One bar a method, against the line of chance."""
    values, names = 100 * np.array(list(aucs.values())), list(aucs)
    colours = [theme.INDIGO if name == chosen else theme.FAINT for name in names]
    text: dict[str, Any] = {
        "text": [f"{value:.0f}" for value in values],
        "textposition": "outside",
        "cliponaxis": False,
    }
    chance = line([[50, -0.6], [50, len(names) - 0.4]], theme.MUTED, 1.5, dash="dot")
    return figure(
        [bars(values, np.arange(len(names)), colours, orientation="h", **text), chance],
        height=70 + 34 * len(names),
        x="cross-validated AUC × 100 (50 is chance)",
        xaxis={"range": [0, 106]},
        yaxis={**named_ticks(names, 45), "range": [len(names) - 0.4, -0.6]},
    )
