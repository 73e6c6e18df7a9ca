"""A diverse-density concept on the study's plane: its landscape, its ellipse, and a close-up of it.

Data with more than two features is cut by the plane through h, so the landscape at h is the model's NLDD.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.classify.restarts import ConceptClassifier, ConceptStep
from pages.kit.data.study import Study
from pages.kit.drawing.bags import instance_traces, plane_figure
from pages.kit.drawing.figure import Figure, Trace, ellipse, line, markers, padded_ranges
from pages.kit.drawing.text import number
from pages.kit.drawing.theme import GREEN, INDIGO, INK, Style, fade

# A landscape's grid is as fine as this many gaps between a point and a 2-D instance allow.
_MOST_GAPS = 6e6


def whole_frame(study: Study) -> Array:
    """A frame is its lower left corner over its upper right one."""
    return np.array(padded_ranges(study.xy, 0.03)).T


def close_frame(study: Study, run: Sequence[ConceptStep]) -> Array:
    """A square around the path of h and the narrow side of the last ellipse."""
    path = study.draw(np.array([step.h for step in run]))
    narrow = np.sqrt(np.linalg.eigvalsh(_covariance(study, run[-1].s))[0])
    reach = min(np.ptp(path, axis=0).max() / 2 + 3 * narrow, np.ptp(whole_frame(study), axis=0).max() / 2)
    return (path.min(axis=0) + path.max(axis=0)) / 2 + np.array([[-reach], [reach]])


def framed(study: Study, traces: Sequence[Trace], frame: Array, **layout: Any) -> Figure:
    """A figure that shows the frame and nothing beyond it."""
    look = {
        "constrain": "domain",
        "showgrid": False,
        "showline": True,
        "mirror": True,
        **layout.pop("axes", {}),
    }
    xaxis = {"range": frame[:, 0].tolist(), **look}
    yaxis = {"range": frame[:, 1].tolist(), "constraintoward": "top", **look}
    legend = {"font": {"size": 13}, "x": -0.1}
    figure = plane_figure(study, traces, xaxis=xaxis, yaxis=yaxis, legend=legend, **layout)
    # Left to Plotly, this margin and the legend's wrapping chase each other through four redraws.
    figure["layout"]["margin"]["l"] = 56
    return figure


def small_instances(study: Study, opacity: float, shrink: float = 0.7, **options: bool) -> list[Trace]:
    """All instances, smaller than usual if they are many, so that what lies behind them shows."""
    traces, factor = instance_traces(study, opacity, **options), shrink if len(study.xy) >= 300 else 1
    return [{**t, "marker": {**t["marker"], "size": factor * t["marker"]["size"]}} for t in traces]


def instances_within(study: Study, frame: Array, drag: bool = False) -> list[Trace]:
    """The instances of a close-up, larger than in the whole picture if they are few."""
    traces = []
    for whole in instance_traces(study, 0.75, drag=drag, legend=False):
        xy = np.column_stack([whole["x"], whole["y"]])
        inside = (np.abs(xy - frame.mean(axis=0)) <= 0.6 * np.ptp(frame, axis=0)).all(axis=1)
        parts = {name: np.asarray(whole[name])[inside] for name in ("x", "y", "customdata") if name in whole}
        size = 9 if inside.sum() < 200 else whole["marker"]["size"]
        look: dict[str, Any] = {
            "marker": {**whole["marker"], "size": size},
            "hoverinfo": "skip",
            "hovertext": None,
        }
        traces.append(whole | parts | look)
    return traces


def landscapes(
    study: Study,
    method: type[ConceptClassifier],
    step: ConceptStep,
    frames: Sequence[Array],
    finest: int = 60,
) -> list[Trace]:
    """Diverse density with h anywhere in each frame, and the step's scales. The frames share their shades."""
    work = len(study.xy) * (1 + study.data.n_features / 40)
    side = int(np.clip(np.sqrt(_MOST_GAPS / work), 16, finest))
    h, s = study.scaling.scaled(step.h), step.s * study.scaling.spread
    positive = np.asarray(study.data.labels) == study.positive
    grids, heights = [], []
    for frame, count in zip(frames, (side, max(side // 2, 16)), strict=False):
        xs, ys = np.linspace(frame[0], frame[1], count).T
        places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        points = h + (places - study.plane.project(h)) @ study.plane.basis
        grids.append({"x0": xs[0], "dx": xs[1] - xs[0], "y0": ys[0], "dy": ys[1] - ys[0]})
        heights.append(-np.log1p(method.landscape(study.bags, positive, points, s)).reshape(count, count))
    # The fall towards the data's edge would use up most shades, so the lowest fifth stays blank.
    low, high = np.quantile(heights[0], 0.2), max(height.max() for height in heights)
    shades = [np.rint(99 * ((height - low) / (high - low or 1)).clip(0)).astype(int) for height in heights]
    look = {
        "type": "heatmap",
        "zmin": 0,
        "zmax": 99,
        "zsmooth": "fast",
        "showscale": False,
        "hoverinfo": "skip",
    }
    colours = [[0, fade(INDIGO, 0)], [0.35, fade(INDIGO, 0.38)], [1, fade(INDIGO, 0.6)]]
    return [{**look, **grid, "z": z, "colorscale": colours} for grid, z in zip(grids, shades, strict=True)]


def _covariance(study: Study, s: Array) -> Array:
    """Of the ellipse on which p = ½. A feature that is scaled away stretches it far out of view."""
    precision = study.plane.project_covariance((s * study.scaling.spread) ** 2) / np.log(2)
    values, directions = np.linalg.eigh(precision)
    longest = 20 * np.ptp(whole_frame(study), axis=0).max()
    return directions / np.maximum(values, longest**-2) @ directions.T


def concept_outline(study: Study, step: ConceptStep) -> Array:
    return ellipse(study.draw(step.h), _covariance(study, step.s), 1)


def concept_traces(study: Study, step: ConceptStep, size: float = 15, name: str = "p = ½") -> list[Trace]:
    edge = {"line": {"color": INK, "width": 1}}
    return [
        line(concept_outline(study, step), GREEN, 3, name),
        markers(study.draw(step.h), Style("", GREEN, "star"), size, marker=edge),
    ]


def in_true_concept(study: Study, h: Array) -> bool | None:
    """None unless the generator planted a box."""
    region = None if study.data.truth is None else study.data.truth.region
    return None if region is None else bool(((region[0] <= h) & (h <= region[1])).all())


def vector(values: Array) -> str:
    """
    >>> vector(np.array([52.44, -1]))
    '(52.4, −1)'
    """
    return f"({', '.join(map(number, values))})"
