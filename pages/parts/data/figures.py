"""A data set at a glance: one bag among all instances, a gallery of bags, and their sizes."""

from collections.abc import Sequence

import numpy as np

from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, instance_traces, plane_figure, truth_traces
from pages.kit.drawing.figure import Figure, figure, line, markers, padded_ranges, rectangle, segments
from pages.kit.drawing.text import plain
from pages.kit.drawing.theme import FAINT, INK, SHADES, Style, fade

GALLERY_COLUMNS, GALLERY_ROWS = 6, 2
_CELL = np.array([1.08, -1.22])
_GAP = np.full((1, 2), np.nan)
_HIDDEN = {"visible": False, "fixedrange": True}


def highlight_figure(study: Study, bag: int, height: int = 470) -> Figure:
    """All instances, with one bag's tied together."""
    points, colour = study.points[bag], study.style_of(bag).colour
    hub = np.broadcast_to(points.mean(axis=0), points.shape)
    spokes = segments(hub, points, fade(colour, 0.6 if len(points) <= 60 else 0.15), 1.5)
    traces = [*instance_traces(study, 0.4, pick=True), spokes, bag_trace(study, bag), *truth_traces(study)]
    return plane_figure(study, traces, height=height)


def gallery_figure(study: Study, bags: Sequence[int], chosen: int) -> Figure:
    """Small multiples on one scale. They share one pair of axes, which draws far faster than subplots."""
    ranges = np.array(padded_ranges(study.xy))
    middle, side = ranges.mean(axis=1), np.ptp(ranges, axis=1).max()
    centres = np.array([divmod(place, GALLERY_COLUMNS)[::-1] for place in range(len(bags))]) * _CELL
    frames = [np.vstack([rectangle(centre - 0.5, centre + 0.5), _GAP]) for centre in centres]
    traces = [line(np.vstack(frames), FAINT, 1)]
    if chosen in bags:
        traces.append(line(frames[bags.index(chosen)], INK, 2.5))
    for truth in truth_traces(study):
        outline = (np.column_stack([truth["x"], truth["y"]]) - middle) / side
        traces.append(line(np.vstack([np.vstack([outline + centre, _GAP]) for centre in centres]), INK, 1))
    for code in np.unique(study.codes[bags]):
        own = [(bag, centre) for bag, centre in zip(bags, centres, strict=True) if study.codes[bag] == code]
        points = np.vstack([(study.points[bag] - middle) / side + centre for bag, centre in own])
        traces.append(markers(points, study.styles[code], 7 if len(points) < 600 else 4, opacity=0.85))
    titles = [f"{plain(study.data.ids[bag], 14)} ({len(study.bags[bag])})" for bag in bags]
    above = centres + np.array([0, 0.58])
    traces.append(markers(above, Style("", INK, "circle"), mode="text", text=titles))
    xaxis = {**_HIDDEN, "range": [-0.55, GALLERY_COLUMNS * _CELL[0] - 0.53]}
    yaxis = {**_HIDDEN, "range": [(GALLERY_ROWS - 1) * _CELL[1] - 0.55, 0.7]}
    return figure(traces, height=420, equal=True, xaxis=xaxis, yaxis=yaxis)


def gallery_place(x: float, y: float) -> int:
    """Which of the gallery's cells is under a click."""
    column, row = np.clip(np.round([x, y] / _CELL), 0, [GALLERY_COLUMNS - 1, GALLERY_ROWS - 1])
    return int(row * GALLERY_COLUMNS + column)


def size_figure(study: Study) -> Figure:
    """How many bags of each class have how many instances."""
    sizes = study.data.sizes
    width = -(-(np.ptp(sizes) + 1) // 24)
    bins = (sizes - sizes.min()) // width
    middles = sizes.min() + width * np.arange(bins.max() + 1) + (width - 1) / 2
    traces = [
        {
            "type": "bar",
            "x": middles,
            "y": np.bincount(bins[study.codes == code], minlength=len(middles)),
            "marker": {"color": study.styles[code].colour},
            "hovertemplate": "%{y} bags<extra></extra>",
        }
        for code in study.class_order
    ]
    whole = {"dtick": 1} if np.ptp(sizes) < 8 else {}
    return figure(
        traces, height=270, title="Bag sizes", x="instances in a bag", y="bags", xaxis=whole, barmode="group"
    )


def class_figure(study: Study) -> Figure:
    order = study.class_order[:12]
    counts = np.bincount(study.codes)[order]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": counts,
        "y": list(range(len(order))),
        "text": counts,
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [study.styles[code].colour for code in order]},
        "hoverinfo": "skip",
    }
    names = [plain(study.styles[code].name, 16) + " " for code in order]
    yaxis = {
        "tickvals": bars["y"],
        "ticktext": names,
        "range": [max(len(order), 2) - 0.4, -0.6],
        "showgrid": False,
    }
    title = "Bags in each class" if len(study.styles) <= 12 else f"12 of the {len(study.styles)} classes"
    return figure(
        [bars], height=190, title=title, xaxis={**_HIDDEN, "range": [0, 1.2 * counts.max()]}, yaxis=yaxis
    )


def digits_figure(study: Study, bag: int) -> Figure:
    """A bag of 8 × 8 images, side by side."""
    images = np.pad(study.data.bags[bag].reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
    trace = {
        "type": "heatmap",
        "z": np.hstack(list(images)),
        "colorscale": SHADES,
        "showscale": False,
        "hoverinfo": "skip",
    }
    axis = {**_HIDDEN, "constrain": "domain"}
    title = f"The images in bag {study.data.ids[bag]}"
    return figure(
        [trace], height=130, title=title, equal=True, xaxis=axis, yaxis={**axis, "autorange": "reversed"}
    )
