"""The two-stage classifier's pictures: instances to concepts, concepts to counts, counts to a class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, plane_figure
from pages.kit.drawing.figure import Figure, figure, markers, rings
from pages.kit.drawing.groups import bars, concept_markers, concept_style, named_ticks
from pages.kit.drawing.text import counted
from pages.kit.drawing.theme import INK, Style, fade

HEIGHT = 440


def concept_styles(study: Study, concepts: Array, given: bool) -> list[Style]:
    """Given concepts keep their names, from the generator or from the file."""
    if not given:
        return [concept_style(k) for k in range(len(concepts))]
    names = (study.data.truth and study.data.truth.concept_names) or ()
    labels = concepts.tolist()
    return [
        concept_style(k, names[label] if label in range(len(names)) else str(label))
        for k, label in enumerate(labels)
    ]


def instances_figure(study: Study, assigned: Sequence[Array], styles: Sequence[Style], bag: int) -> Figure:
    """Every instance in the colour of its predicted concept. The chosen bag's are large."""
    traces = concept_markers(study, np.eye(len(styles))[np.concatenate(assigned)], styles, 0.35)
    own = bag_trace(study, bag, Style("", INK, "circle"), 14) | {"type": traces[0]["type"]}
    own["marker"] |= {
        "color": [styles[k].colour for k in assigned[bag]],
        "symbol": [styles[k].symbol for k in assigned[bag]],
    }
    legend = [markers([np.nan, np.nan], style, 10) for style in styles if len(styles) <= 3]
    return plane_figure(study, [*traces, own, *legend], height=HEIGHT, title="1. Instances to concepts")


def counts_figure(study: Study, counts: Array, styles: Sequence[Style], bag: int) -> Figure:
    title = "2. Each bag to its concept counts"
    if len(styles) == 2:
        return _count_plane(study, counts, styles, bag, title)
    places = np.arange(len(styles))
    traces = [bars(places, counts[bag], [fade(style.colour, 0.6) for style in styles])]
    shifts = np.linspace(-0.2, 0.2, len(study.styles))
    for shift, code in zip(shifts, study.class_order, strict=True):
        means = np.column_stack([places + shift, counts[study.codes == code].mean(axis=0)])
        traces.append(markers(means, study.styles[code], 11, cliponaxis=False))
    names = [style.name.removeprefix("concept ") for style in styles]
    x = f"concept (bars: bag {study.data.ids[bag]}; marks: class means)"
    return figure(
        traces, height=HEIGHT, title=title, x=x, y="count", xaxis=named_ticks(names, 12), uirevision="bars"
    )


def _count_plane(study: Study, counts: Array, styles: Sequence[Style], bag: int, title: str) -> Figure:
    """Bags with equal counts coincide, so a marker grows with their number."""
    traces = []
    for code in reversed(study.class_order):
        bags = np.flatnonzero(study.codes == code)
        places, first, numbers = np.unique(counts[bags], axis=0, return_index=True, return_counts=True)
        hover = [f"{counted(n, 'bag')} with ({x}, {y})" for n, (x, y) in zip(numbers, places, strict=True)]
        sizes = 9 + 16 * np.sqrt(numbers / len(bags))
        traces.append(markers(places, study.styles[code], sizes, opacity=0.85, hover=hover, ids=bags[first]))
    x, y = (f"count of “{style.name}”" for style in styles)
    xaxis, yaxis = (
        {"tickvals": list(range(0, most + 1, 1 + most // 9)), "range": [-0.1 * most - 0.2, 1.1 * most + 0.2]}
        for most in counts.max(axis=0)
    )
    return figure(
        [*traces, rings(counts[bag], size=34)],
        height=HEIGHT,
        title=title,
        x=x,
        y=y,
        xaxis=xaxis,
        yaxis=yaxis,
        legend={"traceorder": "reversed"},
    )


def class_figure(study: Study, shares: Array) -> Figure:
    styles = [study.styles[code] for code in study.class_order]
    heights = shares[study.class_order]
    text: dict[str, Any] = {"text": [f"<b>{height:.0%}</b>" for height in heights], "textposition": "outside"}
    return figure(
        [bars(np.arange(len(styles)), heights, [style.colour for style in styles], **text)],
        height=HEIGHT,
        title="3. Counts to a class",
        xaxis=named_ticks([style.name for style in styles], 12),
        yaxis={"range": [0, 1.1], "visible": False},
    )
