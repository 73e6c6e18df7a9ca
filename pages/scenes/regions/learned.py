"""What each region method has learned, on a plot and in words. Methods go by their names in the registry."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array
from milcore.classify import gaps
from pages.drawing import Panel, Study
from pages.drawing.concept.plot import Plot, is_lettered
from pages.drawing.concept.shape import draw_ellipse, draw_star
from pages.drawing.text import number
from pages.drawing.theme import INK, PURPLE, fade

_MOST_PROTOTYPES = 300


def inside(study: Study, name: str, model: Any) -> Array:
    """Mark the instances in a box or a rule, with p over ½ at the best optimum, or kept by MILES."""
    instances = np.concatenate(study.data.bags)
    if name == "miles":
        kept = [abs(instances - each).sum(axis=1).argmin() for each in model.instances_]
        return np.isin(range(len(instances)), kept)
    if name in ("apr", "mitree"):
        return np.concatenate(model.instance_scores(study.data)) > 0
    return gaps(instances, model.concept_, model.scales_) < np.log(2)


def conditions(study: Study, box: Array) -> list[str]:
    """Write a box's bounds on each feature that it bounds, in the file's units."""
    parts, scaled = [], study.scaling.scaled(box)
    for at in np.flatnonzero(np.isfinite(box).any(axis=0)).tolist():
        ruler = study.ruler(at)
        low, high = (ruler.written(end, 4) if np.isfinite(end) else "" for end in scaled[:, at])
        parts.append(
            f"{ruler.name} "
            + (f"{low} to {high}" if low and high else f"above {low}" if low else f"up to {high}")
        )
    return parts


def model_table(study: Study, name: str, model: Any) -> pd.DataFrame:
    """Give a method's model in full."""
    names = study.data.feature_names
    if name == "mitree":
        rows = [(" and ".join(conditions(study, rule.box)), rule.explained) for rule in model.rules_]
        return pd.DataFrame(
            rows, pd.RangeIndex(1, len(rows) + 1, name="rule"), ["some instance has", "bags explained"]
        )
    if name == "apr":
        return pd.DataFrame({"some instance has": conditions(study, model.box_)})
    if name == "miles":
        order = np.argsort(-np.abs(model.coef_))
        return pd.DataFrame(
            model.instances_[order], pd.Index(model.coef_[order].round(3), name="weight"), names
        )
    return pd.DataFrame({"h": model.concept_, "s": model.scales_}, pd.Index(names, name="feature"))


def draw_region(panel: Panel, plot: Plot, name: str, model: Any) -> None:
    """Draw a region with the bags. In many features it has no outline, so its instances stand out."""
    study = plot.study
    plot.draw_bags(panel, inside(study, name, model))
    if name == "miles":
        _draw_prototypes(panel, plot, model)
    elif name in ("apr", "mitree"):
        draw_boxes(panel, plot, [model.box_] if name == "apr" else [rule.box for rule in model.rules_])
    elif study.data.n_features <= 2:
        for position, step in enumerate(model.optima_):
            draw_ellipse(panel, plot, step, str(position), PURPLE, 3 if step is model.history_[-1] else 1)
        if plot.axes.box[2] > 250:
            draw_star(
                panel, plot, model.concept_, "h", PURPLE, 10 if is_lettered(study) or plot.is_cut else 6
            )


def draw_boxes(panel: Panel, plot: Plot, boxes: Sequence[Array]) -> None:
    for position, box in enumerate(boxes if plot.study.data.n_features <= 2 else ()):
        plot.draw_box(panel, f"box {position}", plot.corners(box), PURPLE)


def _draw_prototypes(panel: Panel, plot: Plot, model: Any) -> None:
    """Show each prototype's reach as a circle of radius σ, whose strength grows with its weight."""
    study, strongest = plot.study, np.abs(model.coef_).max(initial=1e-300)
    for rank, position in enumerate(np.argsort(-np.abs(model.coef_))[:_MOST_PROTOTYPES]):
        weight, centre = model.coef_[position], study.draw(model.instances_[position])
        colour = PURPLE if weight > 0 else INK
        strength = abs(weight) / strongest
        key = f"{plot.name} reach {rank}"
        if study.data.n_features <= 2:
            ring = plot.axes.ellipse(centre, np.eye(2), model.width_)[::2]
            edge, fill = fade(colour, 0.15 + 0.85 * strength), fade(colour, 0.14 * strength)
            panel.path(key, ring, edge, 2, fill=fill, closed=True, dashed=weight < 0, clip=plot.axes.box)
        if rank < 8 and strength > 0.1 and plot.axes.box[2] > 250 and plot.holds(centre):
            words = ("+" if weight > 0 else "") + number(weight, 2)
            panel.label(f"{key} weight", plot.axes(centre), words, 16, colour, 14)
