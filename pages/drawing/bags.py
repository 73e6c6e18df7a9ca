"""Instances on the study's plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing.figure import Figure, Trace, ellipse, figure, line, markers, padded_ranges, rectangle
from pages.drawing.study import Study
from pages.drawing.text import plain
from pages.drawing.theme import INK, Style

MOST_POINTS = 50_000


def plane_figure(
    study: Study, traces: Sequence[Trace], *, around: Array | None = None, **layout: Any
) -> Figure:
    """A figure on the study's plane with equal scales. It frames the points ``around``, or all instances."""
    x_range, y_range = padded_ranges(study.xy if around is None else around)
    x, y = study.plane.titles
    framed = study.xy if around is None else np.reshape(around, (-1, 2))
    if beyond := int((np.clip(framed, *np.transpose([x_range, y_range])) != framed).any(axis=1).sum()):
        x += f" ({beyond:,} more far out: zoom out)"
    layout["xaxis"] = {"range": x_range, **layout.get("xaxis", {})}
    layout["yaxis"] = {"range": y_range, **layout.get("yaxis", {})}
    return figure(traces, **{"x": x, "y": y, "equal": True, **layout})


def shown_rows(study: Study) -> Array:
    """The rows of ``study.xy`` to draw: all of them, or a random choice where there are too many."""
    if len(study.xy) <= MOST_POINTS:
        return np.arange(len(study.xy))
    return np.sort(np.random.default_rng(0).choice(len(study.xy), MOST_POINTS, replace=False))


def instance_traces(
    study: Study, opacity: float = 0.7, *, pick: bool = False, drag: bool = False, legend: bool = True
) -> list[Trace]:
    """All instances, one trace a class. A picked or dragged one has the id [bag, position in the bag]."""
    rows = shown_rows(study)
    size = 9 if len(rows) < 300 else 7 if len(rows) < 2000 else 6 if len(rows) < 8000 else 4
    names = np.array([f"bag {plain(name, 80)}" for name in study.data.ids], dtype=object)
    traces = []
    for rank, code in reversed(list(enumerate(study.class_order))):
        own = rows[study.codes[study.owners[rows, 0]] == code]
        style = study.styles[code]
        traces.append(
            markers(
                study.xy[own],
                style if legend and len(study.styles) <= 12 else replace(style, name=""),
                size,
                opacity=opacity,
                hover=names[study.owners[own, 0]].tolist() if pick or drag else None,
                ids=study.owners[own] if pick or drag else None,
                drag=drag,
                legendrank=rank,
            )
        )
    return traces


def bag_trace(
    study: Study,
    bag: int,
    style: Style | None = None,
    size: float = 13,
    *,
    letter: str = "",
    drag: bool = False,
) -> Trace:
    """One bag, large. With a ``letter``, its instances are named a₁, a₂, ..."""
    points = study.points[bag]
    name = plain(study.data.ids[bag])
    named: dict[str, Any] = {}
    if letter:
        text = [f"{letter}<sub>{i + 1}</sub>" for i in range(len(points))]
        named = {"mode": "markers+text", "text": text, "textposition": "top right", "textfont": {"size": 15}}
        named["cliponaxis"] = False
    return markers(
        points,
        style or replace(study.style_of(bag), name=f"bag {study.data.ids[bag]}"),
        size if len(points) <= 60 else size / 2,
        hover=[f"bag {name}, instance {i + 1}" for i in range(len(points))],
        ids=study.owners[study.owners[:, 0] == bag],
        drag=drag,
        marker={"line": {"color": INK, "width": 1}},
        **named,
    )


def truth_traces(study: Study) -> list[Trace]:
    """The generator's concept as an outline, where it is known."""
    truth = study.data.truth
    if truth is None:
        return []
    if truth.region is not None:
        return [line(rectangle(*study.draw(truth.region)), INK, 1.5, "true concept")]
    if truth.concept_means is None or truth.concept_spread is None:
        return []
    covariance = study.plane.project_covariance((truth.concept_spread / study.scaling.spread) ** 2)
    gap = np.full((1, 2), np.nan)
    outlines = [np.vstack([ellipse(centre, covariance), gap]) for centre in study.draw(truth.concept_means)]
    return [line(np.vstack(outlines), INK, 1.5, "true concept" + "s" * (len(outlines) > 1), "dot")]
