"""Pairing two bags greedily, and why that is not enough."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from milcore.bags import Array
from milcore.matching import Narration
from pages.common import Settings
from pages.drawing import Frame, Panel, drawing
from pages.drawing.cost_table import Table
from pages.drawing.glossary import term
from pages.drawing.links import Pair, draw_links, offer_ends, pair_panel
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, GOLD, GREEN, INDIGO, MUTED
from pages.scenes.matching.attempts import OwnPairing
from pages.scenes.matching.problem import Problem

_MOST_ONE_BY_ONE = 6
_TITLE = "The length of each link"
_HINT = "Click cells, or two points, to pair them yourself."


def greedy_frames(
    pair: Pair, around: Array, problem: Problem, before: Problem | None, settings: Settings
) -> list[Frame]:
    """Draw the greedy steps. The first and the last frame take the student's own pairing."""
    story, pairs, own = problem.story, problem.greedy_pairs(), OwnPairing.of(problem, settings)
    plane, axes = pair_panel(pair, around)
    real = min(story.shape)

    def frame(words: Markup, count: int, is_open: bool = False) -> Frame:
        picture, table, shown = plane.copy(), Table(story, _TITLE), pairs[:count]
        title = "greedy total" if count == len(pairs) else "greedy so far"
        totals = [(title, problem.total(shown), GOLD)] if count else []
        table.write(problem.given, padded=count > real, zeros=False)
        for row, column in shown:
            table.mark(f"taken {row}", row, column, GOLD)
        if is_open := is_open and table.is_written:
            offer_ends(picture, pair, axes, "pair", settings.moves)
            table.offer_cells("pair", story.shape)
        if is_open and own.pairs:
            words, table, shown = own.verdict(), own.table(_TITLE), own.pairs
            totals = [
                ("your total", problem.total(shown), INDIGO),
                ("greedy total", problem.total(pairs), GOLD),
            ]
            if own.is_complete:
                totals.append(("the optimum", story.steps[-1].lower_bound, GREEN))
        elif before and count == len(pairs):
            totals.append(("greedy before your edits", before.total(before.greedy_pairs()), MUTED))
        draw_links(picture, pair, axes, problem.as_links(shown))
        figure = drawing(
            [picture, table.panel, _tally(story, totals)], "Two bags, and a pairing of their instances"
        )
        return Frame(
            words,
            [figure],
            formula=problem.formula(shown),
            hint=_HINT if is_open and not own.is_complete else "",
        )

    ask = "{} pairs the instances of {} and {} one to one, and adds up the links. <b>How cheap can it be?</b>"
    frames = [frame(sentence(ask, term("Matching"), coloured("A", BAG_A), coloured("B", BAG_B)), 0, True)]
    for count in range(1, real + 1) if real <= _MOST_ONE_BY_ONE else (1, real):
        row, column = pairs[count - 1]
        lead = "Then the shortest between instances that are still free"
        if count == 1:
            lead = "Try the greedy way, and take the shortest link first"
        elif count > _MOST_ONE_BY_ONE:
            lead = "And so on, until the last pair"
        ends = coloured(story.names(0)[row], BAG_A), coloured(story.names(1)[column], BAG_B)
        words = sentence(
            "{}: {} with {}, for <b>{}</b>.", lead, *ends, story.number(problem.given[row, column])
        )
        frames.append(frame(words, count))
    if real < len(pairs):
        alone = counted(len(pairs) - real, "instance is", "instances are")
        price = "its distance from the mean" if problem.omega else story.number(problem.given[pairs[-1]])
        words = sentence(
            "{} left over. Whatever is left over pays the {} w, here {}.", alone, term("penalty"), price
        )
        frames.append(frame(words, len(pairs)))
    ways = number(float(math.perm(len(pairs), real)))
    ask = "The greedy pairing costs <b>{}</b>. <b>Is another cheaper?</b> Possible pairings: {}."
    return [*frames, frame(sentence(ask, story.number(problem.total(pairs)), ways), len(pairs), True)]


def _tally(story: Narration, totals: Sequence[tuple[str, float, str]]) -> Panel:
    panel = Panel(280, 380)
    for row, (title, total, colour) in enumerate(totals):
        panel.text(f"total {row}", (140, 80 + 105 * row), title, 21, MUTED)
        panel.text(f"sum {row}", (140, 124 + 105 * row), story.number(total), 50, colour, bold=True, room=270)
    return panel
