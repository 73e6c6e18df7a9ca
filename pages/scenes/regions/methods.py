"""How each of four methods comes to its region."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array, Progress
from milcore.classify import DiverseDensity
from pages.drawing.concept import shape
from pages.drawing.concept.landscape import draw_landscape, landscape
from pages.drawing.concept.plot import Plot, side_words, vector
from pages.drawing.concept.rows import decimal, verdicts
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, number, sentence, shortened
from pages.drawing.theme import INDIGO, INK, PURPLE
from pages.scenes.regions.learned import draw_boxes, draw_region

_MOST_RULES = 5


@dataclass(frozen=True)
class Stage:
    words: str
    draw: Callable[[Panel, Plot], None]


def accepted_bags(study: Study, model: Any) -> Array:
    return model.predict(study.data)


def method_frames(
    study: Study, name: str, model: Any, emdd: Any, formula: str, progress: Progress
) -> list[Frame]:
    """``emdd`` is fitted too, and says where a close-up belongs."""
    plot = Plot.of(study)
    frames: list[Frame] = []
    close = shape.close_up(plot, emdd.history_[-1])
    stages = {"diverse-density": _diverse_density, "apr": _apr, "miles": _miles, "mitree": _mitree}[name]
    accepted, (positive, other) = accepted_bags(study, model), side_words(study)
    verdict = sentence(
        "Now it scores the bags it learned from. It accepts <b>{:,} of {:,}</b> {} bags "
        "and <b>{:,} of {:,}</b> {} ones.",
        accepted[study.is_positive].sum(),
        study.is_positive.sum(),
        positive,
        accepted[~study.is_positive].sum(),
        (~study.is_positive).sum(),
        other,
    )
    last = Stage(verdict, lambda panel, plot: draw_region(panel, plot, name, model))
    for stage in [*stages(study, model, progress), last]:
        progress(1)
        panels = [plot.panel(500)]
        stage.draw(panels[0], plot)
        if study.data.n_features > 2 and name != "miles" and frames:
            plot.note(panels[0], "strong", "strong: in the region", right=True)
        if close:
            panels.append(shape.close_up_panel(close, plot, panels[0]))
            stage.draw(panels[1], close)
        if stage is last:
            panels.append(
                verdicts(study, model.decision_function(study.data), accepted, 410 if close else 520, "bags")
            )
        frames.append(
            Frame(stage.words, [drawing(panels, "The region among the bags", 1240)], formula=formula)
        )
    return frames


def _diverse_density(study: Study, model: Any, progress: Progress) -> Iterator[Stage]:
    heights, (positive, other) = (
        landscape(study, DiverseDensity, model.history_[-1], progress),
        side_words(study),
    )

    def shaded(panel: Panel, plot: Plot) -> None:
        if not plot.is_cut:
            draw_landscape(panel, plot, heights)

    def before(panel: Panel, plot: Plot) -> None:
        shaded(panel, plot)
        plot.draw_bags(panel)

    def after(panel: Panel, plot: Plot) -> None:
        shaded(panel, plot)
        draw_region(panel, plot, "diverse-density", model)

    told = "{} rates every place. The {} is strong near many <b>different</b> {} bags, and far from {} ones. "
    name, shade = term("Diverse Density", "DiverseDensity"), coloured("shade", INDIGO)
    yield Stage(sentence(told + "Where is its peak?", name, shade, positive, other), before)
    place = f" at {vector(model.concept_)}" if study.data.n_features <= 3 else ""
    told = "It climbs from several starts. The {} is{} with an {} of {}.{}"
    others = len(model.optima_) - 1
    averaged = f" The model averages it with {counted(others, 'run')} that end about as high." * bool(others)
    peak, place = coloured("highest peak", PURPLE), place or " one"
    yield Stage(sentence(told, peak, place, term("NLDD"), decimal(model.nldd_), averaged), after)


def _within(study: Study, box: Array) -> Array:
    instances, slack = np.concatenate(study.data.bags), 1e-9 * study.scaling.spread
    return ((box[0] - slack <= instances) & (instances <= box[1] + slack)).all(axis=1)


def _boxes(boxes: list[Array], marked: Array | None) -> Callable[[Panel, Plot], None]:
    def draw(panel: Panel, plot: Plot) -> None:
        draw_boxes(panel, plot, boxes)
        plot.draw_bags(panel, marked)

    return draw


def _apr(study: Study, model: Any, progress: Progress) -> Iterator[Stage]:
    positive, other = side_words(study)
    told = "{} looks for an upright box with an instance of each {} bag. <b>How small can it be?</b>"
    yield Stage(sentence(told, term("APR"), positive), _boxes([], None))
    told = (
        "It grows {} from a seed, always towards the nearest bag that is still missing. It bounds {} of {}."
    )
    features = counted(study.data.n_features, "feature")
    tight = _boxes([model.tight_box_], _within(study, model.tight_box_))
    yield Stage(sentence(told, coloured("a tight box", PURPLE), len(model.features_), features), tight)
    told = "Then all sides of {} move by one distance, to where they best part the {} bags from the {} ones."
    moved = _boxes([model.box_], _within(study, model.box_))
    yield Stage(sentence(told, coloured("the box", PURPLE), positive, other), moved)


def _miles(study: Study, model: Any, progress: Progress) -> Iterator[Stage]:
    told = "{} lets each instance ask a bag: “How close do you come?” <b>Which answers tell the label?</b>"
    yield Stage(sentence(told, term("MILES")), _boxes([], None))
    yield Stage(
        sentence(
            "It keeps {:,} of {}, each with a weight and a reach of {}. Coming near {} of them speaks {} "
            "{}, and near {} {}.",
            len(model.coef_),
            counted(len(study.xy), "instance"),
            number(model.width_),
            (model.coef_ > 0).sum(),
            coloured("for", PURPLE),
            side_words(study)[0],
            (model.coef_ < 0).sum(),
            coloured("against", INK),
        ),
        lambda panel, plot: draw_region(panel, plot, "miles", model),
    )


def _mitree(study: Study, model: Any, progress: Progress) -> Iterator[Stage]:
    (positive, other), rules = side_words(study), model.rules_
    told = "{} cuts the space, one feature at a time, until a part holds {} bags and hardly any {} ones."
    yield Stage(sentence(told, term("MITree"), positive, other), _boxes([], None))
    instances = np.concatenate(study.data.bags)
    for count, rule in enumerate(rules[:_MOST_RULES], 1):
        conditions = coloured(shortened(rule.conditions(study.data.feature_names), 80), PURPLE)
        told = "<b>Rule {}:</b> some instance has {}. That explains {}, which {} set aside."
        verb = "is" if rule.explained == 1 else "are"
        words = sentence(told, count, conditions, counted(rule.explained, "bag"), verb)
        yield Stage(words, _boxes([each.box for each in rules[:count]], rule.holds(instances)))
    if len(rules) > _MOST_RULES or not rules:
        ending = (
            f"It ends with {counted(len(rules), 'rule')}." if rules else "No part is pure enough for a rule."
        )
        yield Stage(ending, lambda panel, plot: draw_region(panel, plot, "mitree", model))
