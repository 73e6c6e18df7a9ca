"""A data set at a glance: one bag among all instances, the classes, and the bags' sizes."""

from dataclasses import replace

import numpy as np

from pages.drawing import Figure, Study
from pages.drawing.bags import instance_traces, plane_figure, truth_traces
from pages.drawing.figure import figure, markers, segments
from pages.drawing.text import plain
from pages.drawing.theme import INK, fade

_HIDDEN = {"visible": False, "fixedrange": True}


def highlight_figure(study: Study, bag: int) -> Figure:
    """Plot all instances, with one bag's in large marks and tied together."""
    points, style = study.points[bag], replace(study.style_of(bag), name=f"bag {study.names[bag]}")
    hub, is_small = np.broadcast_to(points.mean(axis=0), points.shape), len(points) <= 60
    spokes = segments(hub, points, fade(style.colour, 0.6 if is_small else 0.15), 1.5)
    hover = [f"{plain(style.name)}, instance {number}" for number in range(1, len(points) + 1)]
    own = markers(
        points, style, 13 if is_small else 6, hover=hover, marker={"line": {"color": INK, "width": 1}}
    )
    return plane_figure(
        study, [*instance_traces(study, 0.4, pick=True), spokes, own, *truth_traces(study)], height=470
    )


def size_figure(study: Study) -> Figure:
    """Plot how many bags of each class have how many instances."""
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
    whole = {"dtick": 1, "range": [sizes.min() - 2.5, sizes.max() + 2.5]} if np.ptp(sizes) < 8 else {}
    return figure(
        traces, height=270, title="Bag sizes", x="instances in a bag", y="bags", xaxis=whole, barmode="stack"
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
    names = [plain(study.styles[code].name, 30) + " " for code in order]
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
