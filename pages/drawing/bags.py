"""Instances on the study's plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing.crowding import layers
from pages.drawing.figure import Figure, Trace, ellipse, framed, line, markers, rectangle
from pages.drawing.study import Study
from pages.drawing.text import plain
from pages.drawing.theme import INK

MOST_POINTS = 50_000


def plane_figure(
    study: Study, traces: Sequence[Trace], *, around: Array | None = None, **layout: Any
) -> Figure:
    """Plot on the study's plane with equal scales, framing the points ``around`` or all instances."""
    (x, y), points = study.rulers, study.xy if around is None else around
    layout = {"x": x.title, "y": y.title, "equal": True, **layout}
    chart = framed(points, traces, "instance", x.note, *crowd_notes(study), **layout)
    for axis, ruler in ((chart["layout"]["xaxis"], x), (chart["layout"]["yaxis"], y)):
        if not ruler.is_plain:
            low, high = axis["range"]
            # Equal scales widen one of the ranges, so the ticks reach beyond them.
            axis["tickvals"], axis["ticktext"] = ruler.ticks(2 * low - high, 2 * high - low, 15)
    return chart


def crowd_notes(study: Study) -> list[str]:
    """Say what a picture of ``study.apart`` at ``shown_rows`` alters."""
    thinned = f"A random {MOST_POINTS:,} instances are shown." if len(study.xy) > MOST_POINTS else ""
    return [thinned, study.spread_note]


def shown_rows(study: Study) -> Array:
    """Return the rows of ``study.xy`` to draw: all, or a random choice where there are too many."""
    if len(study.xy) <= MOST_POINTS:
        return np.arange(len(study.xy))
    return np.sort(np.random.default_rng(0).choice(len(study.xy), MOST_POINTS, replace=False))


def instance_traces(study: Study, opacity: float = 0.7, *, pick: bool = False) -> list[Trace]:
    """Plot all instances, in one trace for each class. A picked one has the id [bag, position in it]."""
    rows = shown_rows(study)
    size = 9 if len(rows) < 300 else 7 if len(rows) < 2000 else 6 if len(rows) < 8000 else 4
    names = np.array([f"bag {plain(name, 80)}" for name in study.data.ids], dtype=object)
    traces = []
    for code, among in layers(study.codes[study.owners[rows, 0]]):
        own, rank = rows[among], study.class_order.index(code)
        style = study.styles[code] if len(study.styles) <= 12 else replace(study.styles[code], name="")
        picking: Any = (
            {"hover": names[study.owners[own, 0]].tolist(), "ids": study.owners[own]} if pick else {}
        )
        traces.append(markers(study.apart[own], style, size, opacity=opacity, legendrank=rank, **picking))
    return traces


def truth_traces(study: Study) -> list[Trace]:
    """Outline the generator's concept, where it is known."""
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
    return [
        line(np.vstack(outlines), INK, 1.5, "true concepts" if len(outlines) > 1 else "true concept", "dot")
    ]
