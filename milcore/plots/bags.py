"""Instances on the scene's plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.plots.figure import Figure, Trace, ellipse, figure, line, markers, padded_ranges, rectangle
from milcore.plots.scene import Scene
from milcore.plots.text import plain
from milcore.plots.theme import INK, Style

MOST_POINTS = 50_000


def plane_figure(
    scene: Scene, traces: Sequence[Trace], *, around: Array | None = None, **layout: Any
) -> Figure:
    """A figure on the scene's plane with equal scales. It frames the points ``around``, or all instances."""
    x_range, y_range = padded_ranges(scene.xy if around is None else around)
    x, y = scene.plane.titles
    layout["xaxis"] = {"range": x_range, **layout.get("xaxis", {})}
    layout["yaxis"] = {"range": y_range, **layout.get("yaxis", {})}
    return figure(traces, **{"x": x, "y": y, "equal": True, **layout})


def shown_rows(scene: Scene) -> Array:
    """The rows of ``scene.xy`` to draw: all of them, or a random choice where there are too many."""
    if len(scene.xy) <= MOST_POINTS:
        return np.arange(len(scene.xy))
    return np.sort(np.random.default_rng(0).choice(len(scene.xy), MOST_POINTS, replace=False))


def instance_traces(
    scene: Scene, opacity: float = 0.7, *, pick: bool = False, drag: bool = False, legend: bool = True
) -> list[Trace]:
    """All instances, one trace a class. A picked or dragged one has the id [bag, position in the bag]."""
    rows = shown_rows(scene)
    size = 9 if len(rows) < 300 else 7 if len(rows) < 2000 else 6 if len(rows) < 8000 else 4
    names = np.array([f"bag {plain(name)}" for name in scene.data.ids], dtype=object)
    traces = []
    for rank, code in reversed(list(enumerate(scene.class_order))):
        own = rows[scene.codes[scene.owners[rows, 0]] == code]
        style = scene.styles[code]
        traces.append(
            markers(
                scene.xy[own],
                style if legend and len(scene.styles) <= 12 else replace(style, name=""),
                size,
                opacity=opacity,
                hover=names[scene.owners[own, 0]].tolist() if pick or drag else None,
                ids=scene.owners[own] if pick or drag else None,
                drag=drag,
                legendrank=rank,
            )
        )
    return traces


def bag_trace(
    scene: Scene,
    bag: int,
    style: Style | None = None,
    size: float = 13,
    *,
    letter: str = "",
    drag: bool = False,
) -> Trace:
    """One bag, large. With a ``letter``, its instances are named a₁, a₂, ..."""
    points = scene.points[bag]
    name = plain(scene.data.ids[bag])
    named: dict[str, Any] = {}
    if letter:
        text = [f"{letter}<sub>{i + 1}</sub>" for i in range(len(points))]
        named = {"mode": "markers+text", "text": text, "textposition": "top right", "textfont": {"size": 15}}
        named["cliponaxis"] = False
    return markers(
        points,
        style or replace(scene.style_of(bag), name=f"bag {scene.data.ids[bag]}"),
        size if len(points) <= 60 else size / 2,
        hover=[f"bag {name}, instance {i + 1}" for i in range(len(points))],
        ids=scene.owners[scene.owners[:, 0] == bag],
        drag=drag,
        marker={"line": {"color": INK, "width": 1}},
        **named,
    )


def truth_traces(scene: Scene) -> list[Trace]:
    """The generator's concept as an outline, where it is known."""
    truth = scene.data.truth
    if truth is None:
        return []
    if truth.region is not None:
        return [line(rectangle(*scene.draw(truth.region)), INK, 1.5, "true concept")]
    if truth.concept_means is None or truth.concept_spread is None:
        return []
    covariance = scene.plane.project_covariance((truth.concept_spread / scene.scaling.spread) ** 2)
    gap = np.full((1, 2), np.nan)
    outlines = [np.vstack([ellipse(centre, covariance), gap]) for centre in scene.draw(truth.concept_means)]
    return [line(np.vstack(outlines), INK, 1.5, "true concept" + "s" * (len(outlines) > 1), "dot")]
