"""One bag's references and citers, lined up as cards, and their vote."""

import math

import numpy as np
from markupsafe import Markup
from scipy.special import softmax

from milcore.bags import Array
from milcore.classify import Neighbourhood
from pages.drawing.axes import Axes
from pages.drawing.cards import draw_frame, draw_instances
from pages.drawing.charts import draw_bars
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, number, sentence, shortened
from pages.drawing.theme import GREEN, INK, MUTED, PURPLE, fade

_FEWEST_CARDS, _MOST_WITH_INSTANCES = 12, 48
_MOST_CLASSES = 5
_ASKED, _SORTED, _REFERENCES, _CITERS, _DECIDED = range(5)


def vote_frames(
    study: Study, bag: int, near: Neighbourhood, distance: str, n_citers: int, auc: float | None
) -> list[Frame]:
    """Return the steps of one bag's vote. Every voter has a card, and the nearest others fill the rows up."""
    order = [other for other in np.argsort(near.distances, kind="stable").tolist() if other != bag]
    voters = {*near.references, *near.citers}
    others = [other for other in order if other not in voters][: max(_FEWEST_CARDS - len(voters), 0)]
    nearest = [other for other in order if other in voters or other in others]

    def frame(words: Markup, stage: int) -> Frame:
        panels = [
            _asked(study, bag, stage),
            _line_up(study, nearest, near, stage),
            _tally(study, nearest, near, stage),
        ]
        hint = "Click a card to ask about that bag." * (stage == _DECIDED)
        return Frame(words, [drawing(panels, "A bag, its nearest bags, and their votes")], hint=hint)

    references = coloured(counted(len(near.references), "reference"), GREEN)
    frames = [
        frame(
            sentence(
                "Hide the label of bag {}. <b>Which of the other bags should get a say in it?</b>",
                study.names[bag],
            ),
            _ASKED,
        ),
        frame(sentence("Line them up by their {} distance from it, the nearest first.", distance), _SORTED),
        frame(
            sentence(
                "The nearest are its {}. They vote {}.",
                references,
                _count(study, _votes(study, near.references)),
            ),
            _REFERENCES,
        ),
    ]
    if n_citers:
        citers = coloured(counted(len(near.citers), "citer"), PURPLE)
        words = sentence(
            "Nearness is not mutual. Its {} would count it among their own {} nearest, and vote too.",
            citers,
            n_citers,
        )
        frames.append(frame(words, _CITERS))
    overall = "" if auc is None else sentence(" Over all bags: {} <b>{:.0f}</b>.", term("AUC"), 100 * auc)
    return [*frames, frame(_verdict(study, bag, near) + overall, _DECIDED)]


def _votes(study: Study, voters: Array) -> Array:
    return np.bincount(study.codes[voters], minlength=len(study.styles))


def _count(study: Study, counts: Array) -> Markup:
    codes = [code for code in study.class_order if counts[code] or len(counts) == 2]
    parts = [
        coloured(
            f"{number(counts[code], 4)} {shortened(study.styles[code].name, 20)}", study.styles[code].colour
        )
        for code in codes
    ]
    return Markup(" to " if len(counts) == 2 else ", ").join(parts)


def _verdict(study: Study, bag: int, near: Neighbourhood) -> Markup:
    winner, reason = int(near.scores.argmax()), Markup()
    if near.precedents is not None:
        # The two imagined bags can outweigh a narrow lead among the real ones, so the sum is what is told.
        told = " Other bags with this vote, plus two imagined ones split about like it, are {}."
        reason = sentence(told, _count(study, np.exp(near.scores)))
    elif (near.votes == near.votes.max()).sum() > 1:
        reason = Markup(" The nearest bag of the tied classes decides.")
    called = coloured(shortened(study.styles[winner].name, 20), study.styles[winner].colour)
    truth = "rightly" if winner == study.codes[bag] else "wrongly"
    return sentence(
        "The vote is {}.{} So it is called {}, <b>{}</b>.", _count(study, near.votes), reason, called, truth
    )


def _asked(study: Study, bag: int, stage: int) -> Panel:
    panel, style = Panel(260, 330), study.style_of(bag)
    axes = Axes.around(study.xy, (10, 84, 230, 230))
    colour, label = (style.colour, shortened(style.name, 22)) if stage == _DECIDED else (MUTED, "?")
    panel.text("asked", (10, 34), f"Bag {study.names[bag]}", 22, INK, "start", bold=True)
    panel.text("its label", (10, 64), f"label: {label}", 20, colour, "start", bold=True)
    panel.box(f"card {bag}", axes.box, fade(colour, 0.05), colour, 4, corner=6)
    draw_instances(panel, study, bag, axes, 5, tip="", group="")
    return panel


def _line_up(study: Study, nearest: list[int], near: Neighbourhood, stage: int) -> Panel:
    panel, across = Panel(640), max(4, math.ceil(math.sqrt(len(nearest) * 4 / 3)))
    zoom = min(4 / across, 3 / math.ceil(len(nearest) / across))
    kinds = (("R", GREEN, near.references, _REFERENCES), ("C", PURPLE, near.citers, _CITERS))
    for place, other in enumerate(nearest if stage else sorted(nearest)):
        corner = (10, 4) + zoom * np.array([158 * (place % across), 149 * (place // across)])
        roles = [
            (letter, colour) for letter, colour, bags, since in kinds if stage >= since and other in bags
        ]
        opacity = 1 if roles or stage < _REFERENCES else 0.35
        axes = Axes.around(study.xy, (*corner, 112 * zoom, 112 * zoom))
        draw_frame(panel, study, other, axes.box, max(zoom, 0.4) * (4 if roles else 2.5), opacity=opacity)
        if len(nearest) <= _MOST_WITH_INSTANCES:
            draw_instances(panel, study, other, axes, 1 + 2 * zoom, opacity=opacity)
            words = number(near.distances[other]) if stage else shortened(study.names[other], int(16 * zoom))
            if stage and zoom == 1:
                words += " away"
            tip = f"It cites a bag within {number(near.reaches[other])}." if near.reaches.any() else ""
            at = corner + zoom * np.array([56, 128])
            panel.text(f"name {other}", at, words, 9 + 8 * zoom, INK, opacity=opacity, tip=tip)
        for row, (letter, colour) in enumerate(roles):
            at = corner + zoom * np.array([134, 18 + 38 * row])
            panel.dot(f"role {letter} {other}", at, 17 * zoom, colour, letter if zoom > 0.45 else "")
    return panel


def _tally(study: Study, nearest: list[int], near: Neighbourhood, stage: int) -> Panel:
    panel = Panel(290, 420)
    left_out = len(study.data) - 1 - len(nearest)
    voters = np.r_[
        near.references[: None if stage >= _REFERENCES else 0], near.citers[: None if stage >= _CITERS else 0]
    ]
    votes = _votes(study, voters)
    codes = [code for code in study.class_order if near.votes[code] or len(votes) == 2]
    codes = (
        sorted(codes, key=lambda code: -near.votes[code])[:_MOST_CLASSES]
        if len(codes) > _MOST_CLASSES
        else codes
    )
    is_weighed = stage == _DECIDED and near.precedents is not None
    shares = softmax(near.scores) if is_weighed else votes / near.votes.max()
    rows = [
        (
            study.styles[code].name,
            shares[code],
            study.styles[code].colour,
            f"{shares[code]:.0%}" if is_weighed else str(votes[code]),
        )
        for code in codes
    ]
    panel.text("tally", (20, 34), "The posterior" if is_weighed else "The votes", 22, INK, "start", bold=True)
    draw_bars(panel, "votes", (20, 60, 260, 260), rows)
    notes = [f"Not shown: {counted(left_out, 'bag')} with no vote."] if left_out else []
    if other_votes := votes.sum() - votes[codes].sum():
        notes.append(f"Other classes get {counted(other_votes, 'vote')}.")
    for line, words in enumerate(notes):
        panel.text(f"note {line}", (20, 345 + 23 * line), words, 17, MUTED, "start")
    return panel
