"""Two stages: instances to concepts, and each bag's concept counts to a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import TwoStageClassifier
from pages.drawing import Axes, Frame, Panel, Study, cards, drawing
from pages.drawing.cards import card_title, draw_frame, draw_legend, instance_key, note_shown, some_of_each
from pages.drawing.charts import draw_crowd
from pages.drawing.glossary import term
from pages.drawing.groups import concept_style
from pages.drawing.text import coloured, sentence, shortened
from pages.drawing.theme import GREEN, INSTANCE, MUTED, RED, Style

_STRIPS, _MOST_IN_A_STRIP, _MOST_IMAGES = 5, 17, 6
_GREY, _IN_THE_PLOT, _NAMED, _COUNTED, _CALLED = range(5)


@dataclass(frozen=True)
class Stages:
    styles: Sequence[Style]
    assigned: Sequence[Array]
    counts: Array
    shares: Array
    """Bags × classes: the second stage's probabilities."""


def through_both_stages(study: Study, model: TwoStageClassifier, given: bool) -> Stages:
    """Run all bags through the model. Given concepts keep their names from the generator or the file."""
    known = (study.data.truth and study.data.truth.concept_names) or ()
    names = [known[label] if label in range(len(known)) else str(label) for label in model.concepts_.tolist()]
    styles = [concept_style(concept, name if given else "") for concept, name in enumerate(names)]
    data = study.data
    return Stages(
        styles, model.instance_concepts(data), model.concept_counts(data), model.predict_proba(data)
    )


def stage_frames(study: Study, stages: Stages, bag: int, given: bool, verdict: Markup) -> list[Frame]:
    # Bags with counts of their own teach more than a row of equal ones.
    others = {stages.counts[other].tobytes(): other for other in reversed(some_of_each(study, 40))}
    others.pop(stages.counts[bag].tobytes(), None)
    shown = [bag, *sorted(some_of_each(study, _STRIPS - 1, among=sorted(others.values())))]

    named = zip(stages.counts[bag], stages.styles, strict=True)
    present = [
        coloured(f"{count} × {shortened(style.name, 24)}", style.colour) for count, style in named if count
    ]
    counts = (
        Markup(" and " if len(present) == 2 else ", ").join(present)
        if len(present) <= 4
        else f"{len(stages.styles)} counts"
    )
    how = (
        "It learns that from labelled instances"
        if given
        else "With no labels to learn from, k-means finds them"
    )
    counting = "Count them: bag {} is {}. A bag of any size has become a vector of fixed length."
    told = [
        sentence(
            "Each strip is a bag, and the plot holds all their instances. <b>What decides a bag's label?</b>"
        ),
        sentence("<b>Stage one</b> gives every instance a {}, by its place. {}.", term("concept"), how),
        sentence("Back in its bag, each instance keeps its concept."),
        sentence(counting, study.names[bag], counts),
        sentence("<b>Stage two</b> is an ordinary classifier on the counts. {}", verdict),
    ]
    frames = []
    for stage, words in enumerate(told):
        panels = [_plot(study, stages, shown, stage), _strips(study, stages, shown, stage)]
        figure = drawing(panels, "Instances by concept, and bags by their counts")
        frames.append(Frame(words, [figure], hint="Click a bag." if stage == _CALLED else ""))
    return frames


def _plot(study: Study, stages: Stages, shown: list[int], stage: int) -> Panel:
    panel, axes = Panel(520), Axes.around(study.xy, (62, 34, 430, 370))
    axes.draw(panel, "plot", study.rulers)
    colours = [INSTANCE if stage == _GREY else style.colour for style in stages.styles]
    draw_crowd(panel, study, axes, 0.3, (np.concatenate(stages.assigned), colours))
    if stage > _GREY:
        draw_legend(panel, "concepts", (62, 14), stages.styles, 450)
    for bag in shown if stage == _IN_THE_PLOT else []:
        for instance, place in enumerate(axes(study.points[bag])[:_MOST_IN_A_STRIP]):
            panel.dot(instance_key(bag, instance), place, 7, stages.styles[stages.assigned[bag][instance]])
    return panel


def _strips(study: Study, stages: Stages, shown: list[int], stage: int) -> Panel:
    panel = Panel(650)
    note_shown(panel, study, len(shown), (8, 442))
    for row, bag in enumerate(shown):
        top, style, concepts = 30 + 87 * row, study.style_of(bag), stages.assigned[bag]
        write = partial(panel.text, anchor="start", bold=True)
        write(f"name {bag}", (8, top - 14), card_title(study, bag, 60), 18, style.colour, room=290)
        width = 5 if row == 0 and stage >= _COUNTED else 2.5
        draw_frame(panel, study, bag, (8, top, 400, 46), width, group="")
        if len(concepts) > _MOST_IN_A_STRIP:
            _draw_shares(panel, stages, bag, top, stage)
        elif stage != _IN_THE_PLOT:
            order = np.argsort(concepts, kind="stable") if stage >= _COUNTED else np.arange(len(concepts))
            has_images = study.image_side and len(order) <= _MOST_IMAGES
            for place, instance in enumerate(order):
                x = 64 + 65 * place if has_images else 28 + 22.5 * place
                if has_images:
                    cards.draw_image(
                        panel,
                        f"image {bag} {instance}",
                        (x - 48, top + 4, 38, 38),
                        study,
                        study.data[bag][instance],
                    )
                look = INSTANCE if stage == _GREY else stages.styles[concepts[instance]]
                panel.dot(instance_key(bag, instance), (x, top + 23), 8.5, look)
        if stage >= _COUNTED:
            vector = f"({', '.join(map(str, stages.counts[bag]))})"
            is_short = len(vector) <= 12
            at, room = ((420, top + 23), 104) if is_short else ((410, top - 14), 235)
            words = vector if len(vector) <= 40 else f"{len(stages.styles)} counts"
            write(f"vector {bag}", at, words, 22 if is_short else 17, tip=vector, room=room)
        if stage == _CALLED:
            called = int(stages.shares[bag].argmax())
            is_right, style, left = called == study.codes[bag], study.styles[called], 530 if is_short else 420
            write(f"called {bag}", (left, top + 12), style.name, 19, style.colour, room=646 - left)
            words = f"{stages.shares[bag, called]:.0%}, {'right' if is_right else 'wrong'}"
            panel.caption(f"sure {bag}", (left, top + 35), words, 16, GREEN if is_right else RED)
    return panel


def _draw_shares(panel: Panel, stages: Stages, bag: int, top: float, stage: int) -> None:
    """Draw a bag that is too large to lay out as one bar."""
    size = stages.counts[bag].sum()
    widths = 384 * stages.counts[bag] / size
    panel.text(f"size {bag}", (402, top - 14), f"{size:,} instances", 15, MUTED, "end")
    for concept, (left, width) in enumerate(zip(16 + widths.cumsum() - widths, widths, strict=True)):
        colour = stages.styles[concept].colour if stage >= _NAMED else INSTANCE
        panel.box(f"share {bag} {concept}", (left, top + 11, width, 24), colour, corner=0, layer=1)
