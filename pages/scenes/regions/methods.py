"""How each of four methods comes to its region."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from milcore.bags import Array, Progress
from milcore.classify import DiverseDensity
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.concept import shape
from pages.drawing.concept.features import gallery
from pages.drawing.concept.landscape import draw_landscape, landscape
from pages.drawing.concept.plot import Plot, at_place, side_counts, side_words
from pages.drawing.concept.rows import decimal, verdicts
from pages.drawing.glossary import term
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import INDIGO, INK, PURPLE
from pages.scenes.regions.learned import conditions, draw_boxes, draw_region, inside

Stage: TypeAlias = tuple[str, Callable[[Panel, Plot], None]]
"""A sentence, and what to draw on each plot under it."""
_MOST_RULES, _MOST_CONDITIONS = 5, 3


def accepted_bags(study: Study, model: Any) -> Array:
    return model.predict(study.data)


def method_frames(
    study: Study, name: str, model: Any, emdd: Any, formula: str, progress: Progress
) -> list[Frame]:
    """Draw a method's stages, and then its verdicts. ``emdd`` is fitted too, and places the close-up."""
    plot, frames = Plot.of(study), list[Frame]()
    close, learned = shape.close_up(plot, emdd.history_[-1]), partial(draw_region, name=name, model=model)
    stages: dict[str, Any] = {"apr": _apr, "miles": _miles, "mitree": _mitree}
    stages["diverse-density"] = partial(_diverse_density, progress=progress)
    accepted, (positive, other) = accepted_bags(study, model), side_words(study)
    counts = side_counts(study, accepted)
    told = "Now it scores the bags it learned from. It accepts <b>{}</b> {} bags and <b>{}</b> {} ones."
    verdict = sentence(told, counts[0], positive, counts[1], other)
    for words, draw in [*stages[name](study, model, learned), (verdict, learned)]:
        progress(1)
        draw(panel := plot.panel(500), plot)
        panels = [panel]
        if study.data.n_features > 2 and name != "miles" and frames:
            panel.notes.append("The instances in the region are strong.")
        if close:
            panels.append(shape.close_up_panel(close, plot, panel))
            draw(panels[1], close)
        if study.image_side and draw is learned:
            panels.append(
                gallery(
                    study, "The images that stand out", [study.owners[inside(study, name, model)].tolist()]
                )
            )
        if words is verdict:
            scores = model.decision_function(study.data)
            panels.append(
                verdicts(study, scores, accepted, 320 if study.image_side else 410 if close else 520, "bags")
            )
        frames.append(Frame(words, [drawing(panels, "The region among the bags", 1240)], formula=formula))
    return frames


def _diverse_density(study: Study, model: Any, learned: Any, progress: Progress) -> Iterator[Stage]:
    heights = landscape(study, DiverseDensity, model.history_[-1], progress)

    def shaded(draw: Any, panel: Panel, plot: Plot) -> None:
        if not plot.is_cut:
            draw_landscape(panel, plot, heights)
        draw(panel, plot)

    told = "{} rates every place. The {} is strong near many <b>different</b> {} bags, and far from {} ones. "
    name, shade = term("Diverse Density", "DiverseDensity"), coloured("shade", INDIGO)
    yield sentence(told + "Where is its peak?", name, shade, *side_words(study)), partial(shaded, _boxes([]))
    told = "It climbs from several starts. The {} lies{} with an {} of {}."
    peak = coloured("highest peak", PURPLE)
    words = sentence(
        told, peak, at_place(study, model.concept_) or " here", term("NLDD"), decimal(model.nldd_)
    )
    if others := len(model.optima_) - 1:
        words += f" The model averages it with {counted(others, 'run')} of about that height."
    yield words, partial(shaded, learned)


def _boxes(boxes: list[Array], marked: Array | None = None) -> Callable[[Panel, Plot], None]:
    def draw(panel: Panel, plot: Plot) -> None:
        draw_boxes(panel, plot, boxes)
        plot.draw_bags(panel, marked)

    return draw


def _apr(study: Study, model: Any, learned: Any) -> Iterator[Stage]:
    (positive, other), instances = side_words(study), np.concatenate(study.data.bags)
    told = "{} looks for an upright box with an instance of each {} bag. <b>How small can it be?</b>"
    yield sentence(told, term("APR"), positive), _boxes([])
    told = (
        "It grows {} from a seed, always towards the nearest bag that is still missing. It bounds {} of {}."
    )
    features = counted(study.data.n_features, "feature")
    low, high = model.tight_box_
    slack = 1e-9 * study.scaling.spread
    tight = _boxes([model.tight_box_], ((low - slack <= instances) & (instances <= high + slack)).all(axis=1))
    yield sentence(told, coloured("a tight box", PURPLE), len(model.features_), features), tight
    told = "Then all sides of {} move by one distance, to where they best part the {} bags from the {} ones."
    yield sentence(told, coloured("the box", PURPLE), positive, other), learned


def _miles(study: Study, model: Any, learned: Any) -> Iterator[Stage]:
    told = "{} lets each instance ask a bag: “How close do you come?” <b>Which answers tell the label?</b>"
    yield sentence(told, term("MILES")), _boxes([])
    told = "It keeps {:,} of {}, each with a weight and a reach. "
    told += "Coming near {} of them speaks {} {}, and near {} {}."
    sides = (model.coef_ > 0).sum(), coloured("for", PURPLE), side_words(study)[0], (model.coef_ < 0).sum()
    kept = len(model.coef_), counted(len(study.xy), "instance")
    yield sentence(told, *kept, *sides, coloured("against", INK)), learned


def _mitree(study: Study, model: Any, learned: Any) -> Iterator[Stage]:
    rules, instances = model.rules_, np.concatenate(study.data.bags)
    told = "{} cuts the space, one feature at a time, until a part holds {} bags and hardly any {} ones."
    yield sentence(told, term("MITree"), *side_words(study)), _boxes([])
    for count, rule in enumerate(rules[:_MOST_RULES], 1):
        parts = conditions(study, rule.box)
        if len(parts) > _MOST_CONDITIONS + 1:
            parts[_MOST_CONDITIONS:] = [f"{len(parts) - _MOST_CONDITIONS} more conditions"]
        told = "<b>Rule {}:</b> some instance has {}. That explains {} set aside."
        explained = counted(rule.explained, "bag, which is", "bags, which are")
        words = sentence(told, count, coloured(" and ".join(parts) or "any values", PURPLE), explained)
        yield words, _boxes([each.box for each in rules[:count]], rule.holds(instances))
    if len(rules) > _MOST_RULES or not rules:
        yield (
            f"It ends with {counted(len(rules), 'rule')}." if rules else "No part is pure enough for a rule.",
            learned,
        )
