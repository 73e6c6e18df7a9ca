"""What each region method has learned, on the study's plane. Models are keyed by their registry names."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.classify import CLASSIFIERS, DiverseDensity
from milcore.evaluation import CrossValidation
from pages.kit.data.study import Study
from pages.kit.drawing.bags import truth_traces
from pages.kit.drawing.figure import Figure, Trace, ellipse, figure, line, markers, rectangle, rings
from pages.kit.drawing.text import number
from pages.kit.drawing.theme import GREEN, INK, MUTED, PURPLE, Style, fade
from pages.parts.emdd.landscape import (
    close_frame,
    concept_outline,
    framed,
    instances_within,
    landscapes,
    small_instances,
    whole_frame,
)

_HEIGHT = 490


def region_figures(study: Study, name: str, model: Any, emdd: Any) -> list[Figure]:
    """One method with EM-DD's ellipse beside it: the whole plane, and for 2-D data a close-up."""
    flat = study.data.n_features <= 2
    frames = [whole_frame(study), close_frame(study, emdd.history_[-1:])][: 1 + flat]
    shades: list[list[Trace]] = [[], []]
    if name == "diverse-density":
        shades = [[shade] for shade in landscapes(study, DiverseDensity, model.history_[-1], frames)]
    beside = _ellipses(study, emdd, GREEN, "EM-DD") if flat else []
    over = [*beside, *region_traces(study, name, model), *truth_traces(study)]
    figures = [framed(study, [*shades[0], *small_instances(study, 0.6), *over], frames[0], height=_HEIGHT)]
    if flat:
        traces = [*shades[1], *instances_within(study, frames[1]), *over]
        look = {"title": "Close-up of EM-DD's concept", "showlegend": False, "y": ""}
        figures.append(framed(study, traces, frames[1], height=_HEIGHT, **look))
    return figures


def region_traces(study: Study, name: str, model: Any) -> list[Trace]:
    """A region cannot be drawn in the directions not shown, so for wide data its instances are ringed."""
    if name == "miles":
        return _selected(study, model)
    colour = GREEN if name == "emdd" else PURPLE
    if study.data.n_features > 2:
        scores = np.concatenate(model.instance_scores(study.data))
        inside = scores > (np.log(0.5) if hasattr(model, "optima_") else 0)
        return [rings(study.xy[inside], colour, 12, "in the region")]
    if name == "apr":
        return [_boxes(study, [model.box_], "box")]
    if name == "mitree":
        return [_boxes(study, [rule.box for rule in model.rules_], "rules")]
    return _ellipses(study, model, colour, CLASSIFIERS[name].title)


def _outlines(shapes: list[Array], *look: Any, **trace: Any) -> Trace:
    gap = np.full((1, 2), np.nan)
    return line(np.vstack([gap, *(part for shape in shapes for part in (shape, gap))]), *look, **trace)


def _ellipses(study: Study, model: Any, colour: str, name: str) -> list[Trace]:
    width = 3 if len(model.optima_) < 3 else 2
    return [_outlines([concept_outline(study, step) for step in model.optima_], colour, width, name)]


def _boxes(study: Study, boxes: list[Array], name: str) -> Trace:
    """An open side is drawn far out of view."""
    frame = whole_frame(study)
    far = frame + 10 * np.ptp(frame, axis=0).max() * np.array([[-1], [1]])
    corners = np.tile(far, (len(boxes), 1, 1))
    for corner, box in zip(corners, boxes, strict=True):
        corner[:, : box.shape[1]] = study.scaling.scaled(box)
    shapes = [rectangle(*corner.clip(*far)) for corner in corners]
    return _outlines(shapes, PURPLE, 3, name, fill="toself", fillcolor=fade(PURPLE, 0.15))


def _selected(study: Study, model: Any) -> list[Trace]:
    """A marker's area grows with its weight, and a circle of radius σ shows its reach."""
    xy, weights = study.draw(model.instances_), model.coef_
    sizes = 8 + 12 * np.sqrt(np.abs(weights) / np.abs(weights).max(initial=1e-300))
    traces = []
    for own, style in (
        (weights < 0, Style("against", INK, "triangle-down")),
        (weights > 0, Style("for", PURPLE, "triangle-up")),
    ):
        if own.any():
            if study.data.n_features <= 2:
                circles = [ellipse(centre, np.eye(2), model.width_) for centre in xy[own]]
                traces.append(_outlines(circles, fade(style.colour, 0.6), 1.5))
            hover = [f"weight {number(weight)}" for weight in weights[own]]
            traces.append(markers(xy[own], style, sizes[own], hover=hover))
    return traces


def overview_figures(
    study: Study, models: Mapping[str, Any], results: Mapping[str, CrossValidation], shown: str
) -> list[Figure]:
    """A small picture of each method, and then their held-out AUCs."""
    cloud = small_instances(study, 0.4, 0.55, legend=False)
    look = {"height": 300, "x": "", "y": "", "showlegend": False, "axes": {"showticklabels": False}}
    titles = [CLASSIFIERS[name].title for name in models]
    figures = [
        framed(study, [*cloud, *region_traces(study, name, model)], whole_frame(study), title=title, **look)
        for title, (name, model) in zip(titles, models.items(), strict=True)
    ]
    aucs, errors = 100 * np.array([[results[name].auc, results[name].standard_error] for name in models]).T
    colours = [GREEN if name == "emdd" else PURPLE if name == shown else MUTED for name in models]
    points = markers(
        np.column_stack([aucs, range(len(models))]),
        Style("", MUTED, "circle"),
        12,
        marker={"color": colours},
        error_x={"array": errors, "color": MUTED},
        mode="markers+text",
        text=[f"{auc:.0f}" for auc in aucs],
        textposition="top center",
    )
    chance = line([[50, -1], [50, len(models)]], MUTED, 1, "", "dash")
    yaxis = {"tickvals": list(range(len(models))), "ticktext": titles, "range": [len(models) - 0.5, -0.8]}
    xaxis = {"range": [min(45, (aucs - errors).min() - 3), 106]}
    title = "Held-out AUC ± standard error"
    return [*figures, figure([chance, points], height=300, title=title, xaxis=xaxis, yaxis=yaxis)]
