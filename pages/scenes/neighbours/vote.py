"""One bag's references and citers, lined up as cards, and their vote."""

import math
from typing import Any

import numpy as np
from markupsafe import Markup
from scipy.special import softmax

from milcore.bags import Array
from milcore.classify import Neighbourhood
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import draw_card, draw_frame, draw_images, draw_instances
from pages.drawing.charts import draw_bars
from pages.drawing.glossary import term
from pages.drawing.text import coloured, counted, number, sentence, shortened
from pages.drawing.theme import GREEN, INK, MUTED, PURPLE, fade

_FEWEST_CARDS, _MOST_WITH_INSTANCES = 12, 48
_MOST_CLASSES = 6
_ASKED, _SORTED, _REFERENCES, _CITERS, _DECIDED = range(5)


def vote_frames(
    study: Study, bag: int, near: Neighbourhood, distance: str, n_citers: int, auc: float | None
) -> list[Frame]:
    """Return the steps of one bag's vote. Every voter has a card, and the nearest others fill the rows up."""
    order = [other for other in np.argsort(near.distances, kind="stable").tolist() if other != bag]
    voters = {*near.references, *near.citers}
    shown = voters | {
        *[other for other in order if other not in voters][: max(_FEWEST_CARDS - len(voters), 0)]
    }
    nearest = [other for other in order if other in shown]

    def frame(stage: int, template: str, *values: Any, hint: str = "") -> Frame:
        panels = [
            _asked(study, bag, stage),
            _line_up(study, nearest, near, stage),
            _tally(study, near, stage),
        ]
        figure = drawing(panels, "A bag, its nearest bags, and their votes")
        return Frame(sentence(template, *values), [figure], hint=hint)

    ask = "Hide the label of bag {}. <b>Which of the other bags should get a say in it?</b>"
    references = coloured(counted(len(near.references), "reference"), GREEN)
    cited = (
        "Nearness is not mutual. It has {}: bags that would count it among their own {} nearest also vote."
    )
    citers = coloured(counted(len(near.citers), "citer"), PURPLE)
    overall = "" if auc is None else sentence(" Over all bags: {} <b>{:.0f}</b>.", term("AUC"), 100 * auc)
    return [
        frame(_ASKED, ask, study.names[bag]),
        frame(_SORTED, "Line them up by their {} distance from it, the nearest first.", distance),
        frame(
            _REFERENCES,
            "Nearness gives it {}: {}.",
            references,
            _count(study, _votes(study, near.references)),
        ),
        *([frame(_CITERS, cited, citers, n_citers)] if n_citers else []),
        frame(
            _DECIDED, "{}{}", _verdict(study, bag, near), overall, hint="Click a card to ask about that bag."
        ),
    ]


def _votes(study: Study, voters: Array) -> Array:
    return np.bincount(study.codes[voters], minlength=len(study.styles))


def _class_name(study: Study, code: int) -> Markup:
    return coloured(f"“{shortened(study.styles[code].name, 30)}”", study.styles[code].colour)


def _count(study: Study, counts: Array) -> Markup:
    codes = [code for code in study.class_order if counts[code] or len(counts) == 2]
    return Markup(", ").join(
        sentence("{} for {}", number(counts[at], 4), _class_name(study, at)) for at in codes
    )


def _verdict(study: Study, bag: int, near: Neighbourhood) -> Markup:
    winner, reason = int(near.scores.argmax()), Markup()
    if near.precedents is not None:
        # The two imagined bags can outweigh a narrow lead among the real ones, so the sum is what is told.
        told = " Other bags with this vote, plus two imagined ones split about like it, count {}."
        reason = sentence(told, _count(study, np.exp(near.scores)))
    elif (near.votes == near.votes.max()).sum() > 1:
        reason = Markup(" The nearest bag of the tied classes decides.")
    outcome = (_class_name(study, winner), "rightly" if winner == study.codes[bag] else "wrongly")
    return sentence(
        "The vote is {}.{} So it is called {}, <b>{}</b>.", _count(study, near.votes), reason, *outcome
    )


def _asked(study: Study, bag: int, stage: int) -> Panel:
    panel, style, axes = Panel(260, 330), study.style_of(bag), Axes.around(study.xy, (10, 84, 230, 230))
    colour, label = (style.colour, style.name) if stage == _DECIDED else (MUTED, "?")
    panel.heading("asked", (10, 34), f"Bag {study.names[bag]}", 22)
    panel.heading("its label", (10, 64), f"label: {label}", 20, colour)
    panel.box(f"card {bag}", axes.box, fade(colour, 0.05), colour, 4, corner=6)
    if study.image_side:
        draw_images(panel, study, bag, (15, 89, 220, 220))
    else:
        draw_instances(panel, study, bag, axes, 5, tip="", group="")
        panel.notes.append(study.rulers[0].note.removeprefix("Axes are in the data's own units. "))
    return panel


def _line_up(study: Study, nearest: list[int], near: Neighbourhood, stage: int) -> Panel:
    panel, across = Panel(640), max(4, math.ceil(math.sqrt(len(nearest) * 4 / 3)))
    zoom, first = min(4 / across, 3 / math.ceil(len(nearest) / across)), Axes.around(study.xy, (0, 0, 1, 1))
    kinds = (("R", GREEN, near.references, _REFERENCES), ("C", PURPLE, near.citers, _CITERS))
    for place, other in enumerate(nearest if stage else sorted(nearest)):
        corner = (10, 4) + zoom * np.array([158 * (place % across), 149 * (place // across)])
        roles = [
            (letter, colour) for letter, colour, bags, since in kinds if stage >= since and other in bags
        ]
        look: Any = {"opacity": 1 if roles or stage < _REFERENCES else 0.35}
        axes, far = first.moved((corner[0], corner[1], 106 * zoom, 106 * zoom)), number(near.distances[other])
        if len(nearest) > _MOST_WITH_INSTANCES:
            draw_frame(panel, study, other, axes.box, 1.5, **look)
        else:
            draw_card(panel, study, other, axes, 1 + 2 * zoom, **look)
            # Small cards have room only for the distance. Their tips have the names.
            lines = (
                [study.names[other], f"{far} away" if stage else ""] if zoom == 1 else [far if stage else ""]
            )
            for line, words in enumerate(lines):
                at = corner + (0, 108 * zoom + 8 + 16 * line)
                panel.caption(f"line {line} {other}", at, words, 10 + 5 * zoom, INK, room=152 * zoom, **look)
        for row, (letter, colour) in enumerate(roles):
            at = corner + zoom * np.array([128, 18 + 38 * row])
            tip = f"It cites a bag within {number(near.reaches[other])}." if letter == "C" else "A reference"
            panel.dot(f"role {letter} {other}", at, 17 * zoom, colour, letter if zoom > 0.45 else "", tip=tip)
    if left_out := len(study.data) - 1 - len(nearest):
        panel.notes.append(f"Not shown: {counted(left_out, 'bag')} with no vote.")
    return panel


def _tally(study: Study, near: Neighbourhood, stage: int) -> Panel:
    panel, is_weighed = Panel(290, 420), stage == _DECIDED and near.precedents is not None
    rounds = [
        bags for bags, since in ((near.references, _REFERENCES), (near.citers, _CITERS)) if stage >= since
    ]
    votes = _votes(study, np.concatenate([np.zeros(0, int), *rounds]))
    leading = np.argsort(-near.scores, kind="stable")[:_MOST_CLASSES]
    shares = softmax(near.scores) if is_weighed else votes / near.votes.max()
    values = [f"{share:.0%}" for share in shares] if is_weighed else [*map(str, votes)]
    rows = [
        (study.styles[code].name, shares[code], study.styles[code].colour, values[code])
        for code in study.class_order
        if code in leading
    ]
    panel.heading("tally", (20, 34), "The posterior" if is_weighed else "The votes", 22)
    draw_bars(panel, "votes", (20, 60, 260, 350), rows)
    if len(votes) > _MOST_CLASSES:
        panel.notes.append(f"The bars are of the {_MOST_CLASSES} leading classes.")
    return panel
