"""Pairing two bags greedily, and why that is not enough."""

import math

from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import Explanation
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.links import Pair, draw_links, pair_panel
from pages.drawing.shapes import Panel, drawing
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, GOLD, INK, MUTED
from pages.scenes.matching.problem import Problem
from pages.scenes.matching.table import Table

_MOST_ONE_BY_ONE = 6


def greedy_frames(pair: Pair, around: Array, problem: Problem) -> list[Frame]:
    story, pairs = problem.story, problem.greedy_pairs()
    plane, axes = pair_panel(pair, around)
    real = sum(not problem.is_padding(*cell) for cell in pairs)

    def frame(words: Markup, count: int, hint: str = "") -> Frame:
        picture, table, tally = plane.copy(), Table(story, "The length of each link"), Panel(280, 300)
        table.write(problem.given, padded=count > real, zeros=False)
        for row, column in pairs[:count]:
            table.mark(f"taken {row}", row, column, GOLD)
        if count:
            draw_links(picture, pair, axes, problem.as_links(pairs[:count]))
        tally.text("total", (140, 150), "greedy total" if count == len(pairs) else "total so far", 21, MUTED)
        tally.text("sum", (140, 205), story.number(problem.total(pairs[:count])), 54, INK, bold=True)
        formula = (
            story.sum([problem.given[cell] for cell in pairs[:count]])
            .replace("−", "-")
            .replace("…", r"\dots")
        )
        return Frame(
            words,
            [drawing([picture, table.panel, tally], "Two bags, paired greedily")],
            formula=formula,
            hint=hint,
        )

    ask = (
        "meanmin lets many links end at one instance. {} pairs the instances of {} and {} one to one, and "
        "adds up the links. <b>How cheap can it be?</b>"
    )
    frames = [frame(sentence(ask, term("Matching"), coloured("A", BAG_A), coloured("B", BAG_B)), 0)]
    for count in range(1, real + 1) if real <= _MOST_ONE_BY_ONE else (1, real):
        row, column = pairs[count - 1]
        lead = (
            "Try the greedy way, and take the shortest link first"
            if count == 1
            else "Then the shortest between instances that are still free"
        )
        lead = "And so on, until the last pair" if count > _MOST_ONE_BY_ONE else lead
        told = (lead, coloured(story.names(0)[row], BAG_A), coloured(story.names(1)[column], BAG_B))
        frames.append(
            frame(
                sentence("{}: {} with {}, for <b>{}</b>.", *told, story.number(problem.given[row, column])),
                count,
            )
        )
    if real < len(pairs):
        alone = counted(len(pairs) - real, "instance is", "instances are")
        price = "its distance from the mean" if problem.omega else story.number(problem.given[pairs[-1]])
        frames.append(
            frame(
                sentence(
                    "{} left over. Whatever is left over pays the {} w, here {}.",
                    alone,
                    term("penalty"),
                    price,
                ),
                len(pairs),
            )
        )
    ways = math.factorial(len(pairs)) // math.factorial(len(pairs) - real)
    words = sentence(
        "The greedy pairing costs <b>{}</b>. <b>Can you do better?</b> There are {} pairings to try.",
        story.number(problem.total(pairs)),
        number(ways),
    )
    hint = "For another puzzle, drag an instance." * (pair.study.data.n_features == 2)
    return [*frames, frame(words, len(pairs), hint)]


def result_frame(pair: Pair, around: Array, found: Explanation) -> Frame:
    """For bags too large for steps."""
    picture, axes = pair_panel(pair, around, 600)
    draw_links(picture, pair, axes, found)
    alone = sum(link.direction != "both" for link in found.links)
    words = sentence(
        "The cheapest pairing costs <b>{}</b>, for {} and {}.",
        number(found.value, 4),
        counted(len(found.links) - alone, "pair"),
        counted(alone, "penalty", "penalties"),
    )
    return Frame(words, [drawing([picture], "The cheapest pairing")], formula=found.formula)
