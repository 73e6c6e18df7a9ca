"""The convolution kernel's pictures: what the SVM sees in the instances, kernel PCA, and average link."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from milcore.classify.kernel_svm import KernelSVM
from pages.kit.data.study import Study
from pages.kit.drawing.bags import instance_traces, plane_figure
from pages.kit.drawing.figure import Figure, Trace, ellipse, figure, line, markers, padded_ranges
from pages.kit.drawing.groups import map_figure
from pages.kit.drawing.matrix import bag_markers
from pages.kit.drawing.text import number
from pages.kit.drawing.theme import INDIGO, INK, MUTED, NEGATIVE, PAPER, POSITIVE, RED, Style, fade

HEIGHT = 400
_GRID = 64
_UNCROWDED = 200


def landscape(study: Study, model: KernelSVM) -> Trace:
    """Each place's score as a bag of one instance, against the median instance's. For data in the plane."""
    xs, ys = (np.linspace(low, high, _GRID) for low, high in padded_ranges(study.xy))
    places = study.scaling.unscaled(study.plane.lift(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)))
    sample = np.concatenate(study.data.bags)[:: 1 + len(study.xy) // 300]
    scores, usual = model.fit(study.data, np.asarray(study.data.labels)).instance_scores([places, sample])
    z = scores - np.median(usual)
    shades = [[0, fade(NEGATIVE, 0.8)], [0.5, fade(PAPER, 0.8)], [1, fade(POSITIVE, 0.8)]]
    look = {
        "zmin": -1,
        "zmax": 1,
        "colorscale": shades,
        "zsmooth": "fast",
        "showscale": False,
        "hoverinfo": "skip",
    }
    return {
        "type": "heatmap",
        "x": xs,
        "y": ys,
        "z": (z / (abs(z).max() or 1)).reshape(_GRID, _GRID).round(2),
        **look,
    }


def instances_figure(study: Study, backdrop: Trace | None, width: float | None) -> Figure:
    """The circle has the kernel's width as its radius, and is left out where it would not fit."""
    traces = instance_traces(study, 0.5 if backdrop else 0.7, legend=False)
    for trace in traces:
        if len(study.xy) > _UNCROWDED:
            size = min(trace["marker"]["size"], 4 if backdrop else 6)
            trace["marker"] |= {"size": size, "line": {"width": 0}}
    low, high = study.xy.min(axis=0), study.xy.max(axis=0)
    if width is not None and 2 * width <= (high - low).max():
        centre = np.minimum(low + width, (low + high) / 2)
        traces.append(line(ellipse(centre, np.eye(2), width), INK, 2, type=traces[0]["type"]))
        named: Trace = {"mode": "lines+text", "text": ["", "<b> σ</b>"], "textposition": "middle right"}
        traces.append(line([centre, centre + np.array([width, 0])], INK, 2, textfont={"size": 18}, **named))
    title = "Instances, and where they count" if backdrop else "Instances"
    return plane_figure(study, [backdrop, *traces] if backdrop else traces, title=title, height=HEIGHT)


def components_figure(study: Study, points: Array, explained: float, revision: str) -> Figure:
    title = f"Kernel PCA: {explained:.0%} of the variance"
    return map_figure(points, bag_markers(study, points), title=title, height=HEIGHT, uirevision=revision)


def width_figure(widths: Sequence[float], aucs: Sequence[float], width: float) -> Figure:
    points = np.column_stack([range(len(widths)), 100 * np.array(aucs)])
    traces = [
        line([[0, 50], [len(widths) - 1, 50]], MUTED, 1, dash="dash"),
        line(
            points,
            INDIGO,
            3,
            mode="lines+markers",
            hoverinfo=None,
            hovertemplate="AUC %{y:.1f}<extra></extra>",
        ),
        markers(points[list(widths).index(width)], Style("", RED, "circle"), 15),
    ]
    return figure(
        traces,
        height=280,
        x="width σ",
        y="cross-validated AUC",
        xaxis={"tickvals": points[:, 0], "ticktext": [number(value) for value in widths]},
        yaxis={"range": [min(45, points[:, 1].min() - 3), 104]},
    )


def link_figure(pairs: Array, correlation: float, width: float | None) -> Figure:
    """A point a pair of bags. An RBF kernel's points lie above the line, and settle on it as σ grows."""
    traces = [markers(pairs.astype(np.float32), Style("", INDIGO, "circle"), 5, opacity=0.45)]
    x_range, y_range = padded_ranges(pairs)
    if width is not None:
        limit = [(x, 1 - x / (2 * width**2)) for x in x_range]
        if limit[0][1] > y_range[0]:
            traces.append(line(limit, RED, 2, "1 − average link / 2σ²", "dash"))
    title = "Linear kernel" if width is None else f"σ = {number(width)}"
    return figure(
        traces,
        height=330,
        title=title + ("" if np.isnan(correlation) else f": correlation {correlation:.2f}".replace("-", "−")),
        x="average link, of squared distances",
        y="K(A, B) / (|A| |B|)",
        xaxis={"range": x_range},
        yaxis={"range": y_range},
        uirevision=title,
        showlegend=True,
    )
