"""One bag's references and citers, lined up as cards, and their vote."""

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

_CARDS, _ACROSS = 12, 4
_MOST_CLASSES = 5
_ASKED, _SORTED, _REFERENCES, _CITERS, _DECIDED = range(5)


def vote_frames(
    study: Study, bag: int, near: Neighbourhood, distance: str, n_citers: int, auc: float | None
) -> list[Frame]:
    order = np.argsort(near.distances, kind="stable")
    nearest = order[order != bag][:_CARDS].tolist()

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
        coloured(f"{counts[code]} {shortened(study.styles[code].name, 20)}", study.styles[code].colour)
        for code in codes
    ]
    return Markup(" to " if len(counts) == 2 else ", ").join(parts)


def _verdict(study: Study, bag: int, near: Neighbourhood) -> Markup:
    winner, reason = int(near.scores.argmax()), Markup()
    if near.precedents is not None and near.precedents.any():
        reason = sentence(" The other bags that got just this vote were {}.", _count(study, near.precedents))
    elif near.precedents is not None:
        reason = Markup(" No other bag got just this vote, so it counts as it stands.")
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
    panel = Panel(640)
    for place, other in enumerate(nearest if stage else sorted(nearest)):
        left, top = 10 + 158 * (place % _ACROSS), 4 + 149 * (place // _ACROSS)
        roles = [
            (letter, colour)
            for letter, colour, voters, since in (
                ("R", GREEN, near.references, _REFERENCES),
                ("C", PURPLE, near.citers, _CITERS),
            )
            if stage >= since and other in voters
        ]
        opacity = 1 if roles or stage < _REFERENCES else 0.35
        axes = Axes.around(study.xy, (left, top, 112, 112))
        draw_frame(panel, study, other, axes.box, 4 if roles else 2.5, opacity=opacity)
        draw_instances(panel, study, other, axes, 3, opacity=opacity)
        words = (
            f"{number(near.distances[other])} away" if stage else shortened(f"bag {study.names[other]}", 14)
        )
        tip = f"It cites a bag within {number(near.reaches[other])}." * bool(near.reaches.any())
        panel.text(f"name {other}", (left + 56, top + 126), words, 17, INK, opacity=opacity, tip=tip)
        for row, (letter, colour) in enumerate(roles):
            panel.dot(f"role {letter} {other}", (left + 130, top + 16 + 32 * row), 14, colour, letter)
    return panel


def _tally(study: Study, nearest: list[int], near: Neighbourhood, stage: int) -> Panel:
    panel = Panel(290, 420)
    left_out = len(study.data) - 1 - len(nearest)
    voters = np.r_[
        near.references[: None if stage >= _REFERENCES else 0], near.citers[: None if stage >= _CITERS else 0]
    ]
    votes, beyond = _votes(study, voters), int(np.isin(voters, nearest, invert=True).sum())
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
    notes = [
        f"{left_out:,} bags lie further away," if beyond else f"{left_out:,} bags lie further away."
    ] * bool(left_out)
    notes += [f"and cast {beyond} of these votes."] * bool(beyond)
    notes += [f"{votes.sum() - votes[codes].sum()} votes go to other classes."] * bool(
        votes.sum() - votes[codes].sum()
    )
    for line, words in enumerate(notes):
        panel.text(f"note {line}", (20, 345 + 23 * line), words, 17, MUTED, "start")
    return panel
