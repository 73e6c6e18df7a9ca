"""The canvas on which bags are drawn. It is in the data's own units, so that no edit shifts the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import Array, BagSet
from pages.drawing import Figure
from pages.drawing.bags import MOST_POINTS
from pages.drawing.figure import figure, line, markers, padded_ranges, rectangle, rings
from pages.drawing.theme import FAINT, INK, Style

_BLANK = np.array([[0.0, 0.0], [15.0, 10.0]])


def canvas_frame(source: BagSet | None, points: Array) -> Array:
    """Return the lower and the upper corner, which stay still unless an instance is put beyond them."""
    frame = _BLANK if source is None else np.transpose(padded_ranges(np.concatenate(source.bags), 0.1))
    if ((points >= frame[0]) & (points <= frame[1])).all():
        return frame
    wider = np.transpose(padded_ranges(np.vstack([frame, points])))
    beyond = [points.min(axis=0) < frame[0], points.max(axis=0) > frame[1]]
    return np.where(beyond, wider, frame)


def canvas_figure(
    points: Array,
    ids: Array,
    codes: Array,
    current: Array,
    styles: Sequence[Style],
    frame: Array,
    names: Sequence[str],
    region: Array | None = None,
) -> Figure:
    """Plot the canvas. Each point has one of ``ids``, of ``codes`` into ``styles``, and of ``current``."""
    shown = current | (np.arange(len(points)) % (len(points) // MOST_POINTS + 1) == 0)
    size = 12 if len(points) < 300 else 7 if len(points) < 4000 else 4
    traces = [] if region is None else [line(rectangle(*region), INK, 2, dash="dot")]
    for code, style in enumerate(styles):
        # Every class is in the legend from the start, so that the canvas stays still when one is first used.
        traces.append(markers([np.nan, np.nan], style, 12))
        others = shown & ~current & (codes == code)
        if others.any():
            look = replace(style, name="")
            traces.append(markers(points[others], look, size, opacity=0.5, ids=ids[others], drag=True))
    if current.any():
        look = replace(styles[codes[current][0]], name="")
        traces.append(markers(points[current], look, 12, ids=ids[current], drag=True))
    traces.append(rings(np.vstack([points[current], [np.nan, np.nan]]), INK, 20, "current bag"))
    edges = {"constrain": "domain", "showline": True, "mirror": True, "linecolor": FAINT}
    spans = frame[1] - frame[0]
    return figure(
        traces,
        x=names[0],
        y=names[1],
        # Features in unlike units would leave only a sliver to draw on.
        equal=bool(spans.max() <= 5 * spans.min()),
        xaxis={"range": frame[:, 0].tolist(), **edges},
        yaxis={"range": frame[:, 1].tolist(), **edges},
        dragmode=False,
        legend={"itemclick": False, "itemdoubleclick": False},
        height=450,
    )
