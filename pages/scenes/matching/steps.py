"""The Hungarian method, with its steps numbered as in the lecture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.matching import Step
from milcore.matching.hungarian import Pairs
from pages.common import Settings
from pages.drawing import Frame, Panel, drawing
from pages.drawing.cost_table import Table
from pages.drawing.links import Pair, draw_links, pair_panel
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import BAG_A, BAG_B, GOLD, GREEN, INDIGO, RED, fade
from pages.scenes.matching.attempts import OwnPairing, cover_attempt
from pages.scenes.matching.problem import Problem

_RECIPE = (
    "Measure all pairs",
    "Pad to a square with w",
    "Subtract each row's minimum",
    "Subtract each column's minimum",
    "Cover all zeros with fewest lines",
    "With n lines, pair up the zeros",
    "With fewer, adjust and go to 5",
)
_LONG_RUN = 20
"""With more frames than this, Next moves by rounds."""
_FIRST_COVER = 3
_LINES = {"start": 2, "rows": 3, "columns": 4, "cover": 5, "assign": 6, "permute": 6, "adjust": 7}


@dataclass(frozen=True)
class Moment:
    """What one frame of the run shows."""

    words: Markup
    table: Table
    line: int
    state: int
    """The position of the step whose matrix it shows."""
    is_step: bool = True
    """Whether the moment is that step itself, and not one that leads up to the next."""
    formula: str = ""


def run_frames(
    problem: Problem, settings: Settings, pair: Pair | None = None, around: Array | None = None
) -> tuple[list[Frame], list[Moment]]:
    """Return the frames, and the moment of the run that each shows."""
    steps, frames, moments = problem.story.steps, [], list(_moments(problem, pair is not None))
    plane = pair_panel(pair, pair.points if around is None else around, 420) if pair else None
    for position, moment in enumerate(moments):
        words, table, hint, pairs = moment.words, moment.table, "", Pairs()
        step, index = steps[moment.state], moment.state + 1
        if position == 0 and table.is_written:
            own, hint = OwnPairing.of(problem, settings), "Click cells to try."
            table.offer_cells("pair", problem.story.shape)
            if own.pairs:
                words, table, pairs = own.verdict(), own.table("Your pairing"), own.pairs
        elif moment.is_step and step.kind in ("columns", "adjust") and table.is_written:
            if attempt := cover_attempt(problem, index, settings):
                (words, table), moment = attempt, replace(moment, line=_LINES["cover"])
            table.offer_lines(f"row.{index}", f"column.{index}")
            hint = "" if attempt else "Cover all zeros with the fewest lines: click a row's or column's name."
        panels = [table.panel, _recipe(problem, moment)]
        if pair and plane:
            panels.insert(0, replace(plane[0].copy(), is_aside=True))
            draw_links(panels[0], pair, plane[1], problem.as_links(step.pairs if step.assignment else pairs))
        figure = drawing(panels, f"{_RECIPE[moment.line - 1]}: the matrix")
        is_minor = len(moments) > _LONG_RUN and _is_within_a_round(steps, moment.state)
        if len(moments) > _LONG_RUN and step.kind == "cover" and moment.state > _FIRST_COVER and not is_minor:
            words = sentence(
                "After adjusting until a new line is needed: {}", problem.story.sentence(moment.state)
            )
        frames.append(Frame(words, [figure], formula=moment.formula, hint=hint, is_minor=is_minor))
    return frames, moments


def _is_within_a_round(steps: Sequence[Step], state: int) -> bool:
    """Tell whether a step only leads up to a cover that needs more lines than the one before."""
    if steps[state].kind == "cover" and state > _FIRST_COVER:
        return steps[state].n_lines == steps[state - 2].n_lines
    return steps[state].kind == "adjust"


def _moments(problem: Problem, of_bags: bool) -> Iterator[Moment]:
    story, first = problem.story, problem.story.steps[0]

    def table(matrix: Array, title: str, **look: bool) -> Table:
        drawn = Table(story, title)
        drawn.write(matrix, **look)  # type: ignore[arg-type]
        return drawn

    kind = "costs" if problem.top is None else "gains"
    if story.shape[0] != story.shape[1] or problem.top is not None:
        lead = "The table holds the length of every link." if of_bags else f"These are the {kind}."
        goal = "smallest" if problem.top is None else "largest"
        words = sentence("{} <b>Which cells, no two in a row or column, have the {} sum?</b>", lead, goal)
        yield Moment(words, table(problem.given, f"The {kind}", padded=False, zeros=False), 1, 0, False)
    words = sentence("{}", story.sentence(0))
    if problem.top is not None:
        words = sentence(
            "The largest gain is {0}. Each cell becomes {0} minus its gain, so the lowest cost is the "
            "highest gain.",
            story.number(problem.top),
        )
    elif story.shape[0] == story.shape[1]:
        words = sentence("<b>Which cells, one in each row and column, have the smallest sum?</b> {}", words)
    yield Moment(words, table(first.matrix, "The costs", zeros=False), 2, 0)
    for state, (before, step) in enumerate(pairwise(story.steps), 1):
        if step.kind in ("rows", "columns") and any(step.subtracted):
            yield _minima(problem, before, state - 1, int(step.kind == "columns"))
        yield Moment(_told(problem, state), _after(problem, before, step), _LINES[step.kind], state)
    yield _outcome(problem, of_bags)


def _minima(problem: Problem, before: Step, state: int, axis: int) -> Moment:
    table, matrix = Table(problem.story, "What is left of the costs" if axis else "The costs"), before.matrix
    table.write(matrix, zeros=bool(axis))
    for position, other in enumerate(matrix.argmin(axis=1 - axis).tolist()):
        cell = (other, position) if axis else (position, other)
        if matrix[cell]:
            table.minimum(axis, cell[0], cell[1], float(matrix[cell]))
    line = ("row", "column")[axis]
    marked = coloured(f"each {line}'s minimum", (BAG_A, BAG_B)[axis])
    words = sentence(
        "Mark {}. Every pairing uses each {} once, so taking it off changes no ranking.", marked, line
    )
    return Moment(words, table, 3 + axis, state, False)


def _told(problem: Problem, state: int) -> Markup:
    story, step = problem.story, problem.story.steps[state]
    if step.kind == "adjust":
        crosses = (story.steps[state - 1].times_covered == 2).any()
        crossing = sentence(", and {}", coloured("add it where two lines cross", RED)) if crosses else ""
        taken = coloured(f"Subtract {story.number(step.delta or 0)} from every uncovered cell", GREEN)
        why = "That makes a new zero, and changes no ranking."
        return sentence("{}{}. {}", taken, crossing, why)
    if step.kind == "cover" and step.delta is None:
        return sentence(
            "Now <b>no fewer than n = {} lines</b> cover the zeros. That many are needed only when n zeros "
            "lie in different rows and columns.",
            len(step.matrix),
        )
    if step.kind == "cover":
        return sentence("A pairing can use only one zero on each line. {}", story.sentence(state))
    if step.kind == "assign":
        return sentence(
            "Pick {}. A pairing on zeros costs nothing here, so none is cheaper.",
            coloured("one zero in each row and column", GOLD),
        )
    if step.kind == "permute":
        return sentence(
            "With the columns reordered, those zeros lie on the diagonal: each row faces its partner."
        )
    return sentence("{}", story.sentence(state))


def _after(problem: Problem, before: Step, step: Step) -> Table:
    table = Table(
        problem.story, "What is left of the costs", step.assignment or () if step.kind == "permute" else ()
    )
    changes = np.array([GREEN, "", RED])[before.times_covered] if step.kind == "adjust" else None
    table.write(step.matrix, changes=changes)
    lined = before if step.kind == "adjust" else step
    table.cover(lined.covered_rows, lined.covered_cols)
    if step.kind == "cover" and step.delta is not None:
        row, column = np.argwhere((step.times_covered == 0) & (step.matrix == step.delta))[0]
        table.mark("smallest", row, column, GREEN)
    for row, column in step.pairs if step.assignment else ():
        table.mark(f"taken {row}", row, column, GOLD)
    return table


def _outcome(problem: Problem, of_bags: bool) -> Moment:
    story, pairs = problem.story, problem.story.steps[-1].pairs
    table = Table(story, "The costs" if problem.top is None else "The gains")
    table.write(problem.given, zeros=False)
    for row, column in pairs:
        table.mark(f"taken {row}", row, column, GOLD)
    total, greedy = (story.number(problem.total(each)) for each in (pairs, problem.greedy_pairs()))
    name = "matching distance" if of_bags else "lowest cost" if problem.top is None else "highest gain"
    words = sentence("In the first table the same cells give the {}: <b>{}</b>", name, total)
    if of_bags:
        words += f", where greedy paid {greedy}" if greedy != total else ", which greedy found too"
    words += f". {story.left_over()}"
    return Moment(words, table, 6, len(story.steps) - 1, formula=problem.formula(pairs))


def _recipe(problem: Problem, moment: Moment) -> Panel:
    panel, story = Panel(330), problem.story
    panel.box("line", (0, 20 + 40 * moment.line - 38, 328, 36), fade(INDIGO, 0.15), corner=6)
    for line, words in enumerate(_RECIPE, 1):
        write = panel.heading if line == moment.line else panel.caption
        write(f"line {line}", (10, 40 * line), f"{line}  {words}", 19)
    bound = story.steps[moment.state].lower_bound
    if moment.state:
        is_gain = problem.top is not None
        value = len(problem.given) * (problem.top or 0) - bound if is_gain else bound
        panel.caption("bound", (10, 345), f"No pairing {'gains more' if is_gain else 'costs less'} than", 19)
        panel.heading("bound value", (10, 390), story.number(value), 44, INDIGO)
    return panel
