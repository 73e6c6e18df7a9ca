"""What each region method has learned, on a plot. Methods go by their names in the registry."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.classify import gaps
from pages.drawing.concept.plot import Plot, is_lettered
from pages.drawing.concept.shape import draw_ellipse, draw_star
from pages.drawing.shapes import DOTS, Panel
from pages.drawing.study import Study
from pages.drawing.text import number
from pages.drawing.theme import INK, PURPLE, fade

_MOST_PROTOTYPES = 300


def inside(study: Study, name: str, model: Any) -> Array:
    """The instances in the region: in a box or a rule, or with p over ½ at the best optimum."""
    if name in ("apr", "mitree"):
        return np.concatenate(model.instance_scores(study.data)) > 0
    return gaps(np.concatenate(study.data.bags), model.concept_, model.scales_) < np.log(2)


def draw_region(panel: Panel, plot: Plot, name: str, model: Any) -> None:
    """With the bags. A region of many features has no true outline, so its instances stand out instead."""
    study = plot.study
    if name == "miles":
        plot.draw_bags(panel, selected(study, model))
        draw_prototypes(panel, plot, model)
        return
    plot.draw_bags(panel, inside(study, name, model))
    if name == "apr":
        draw_boxes(panel, plot, [model.box_])
    elif name == "mitree":
        draw_boxes(panel, plot, [rule.box for rule in model.rules_])
    elif study.data.n_features <= 2:
        for position, step in enumerate(model.optima_):
            is_best = step is model.history_[-1]
            draw_ellipse(panel, plot, step, str(position), PURPLE, 3 if is_best else 1)
        if plot.axes.box[2] > 250:
            draw_star(
                panel, plot, model.concept_, "h", PURPLE, 10 if is_lettered(study) or plot.is_cut else 6
            )


def draw_boxes(panel: Panel, plot: Plot, boxes: Sequence[Array]) -> None:
    for position, box in enumerate(boxes if plot.study.data.n_features <= 2 else ()):
        plot.draw_box(panel, f"box {position}", plot.corners(box), PURPLE)


def selected(study: Study, model: Any) -> Array:
    """The instances that MILES has kept."""
    instances, found = np.concatenate(study.data.bags), np.zeros(len(study.xy), dtype=bool)
    for instance in model.instances_:
        found[np.abs(instances - instance).sum(axis=1).argmin()] = True
    return found


def draw_prototypes(panel: Panel, plot: Plot, model: Any) -> None:
    """A circle of radius σ shows each one's reach. Its strength grows with the weight."""
    study, strongest = plot.study, np.abs(model.coef_).max(initial=1e-300)
    for rank, position in enumerate(np.argsort(-np.abs(model.coef_))[:_MOST_PROTOTYPES]):
        weight, centre = model.coef_[position], study.draw(model.instances_[position])
        colour, strength, key = (
            PURPLE if weight > 0 else INK,
            abs(weight) / strongest,
            f"{plot.name} reach {rank}",
        )
        if study.data.n_features <= 2:
            ring = plot.axes.ellipse(centre, np.eye(2), model.width_)[::2]
            edge, fill = fade(colour, 0.15 + 0.85 * strength), fade(colour, 0.14 * strength)
            panel.path(key, ring, edge, 2, fill=fill, closed=True, dashed=weight < 0, clip=plot.axes.box)
        if rank < 8 and strength > 0.1 and plot.axes.box[2] > 250 and plot.holds(centre):
            words = "+" * int(weight > 0) + number(weight, 2)
            place = plot.axes(centre)
            place += (0, -23 if place[1] > 50 else 24)
            panel.text(f"{key} weight", place, words, 16, colour, bold=True, halo=True, layer=DOTS + 1)
