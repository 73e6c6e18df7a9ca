"""The student's moves on a table of costs: a pairing, and the covering lines with their δ."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from markupsafe import Markup

from milcore.matching import Step
from pages.common import Settings
from pages.common.moves import chosen, same_parts
from pages.drawing.cost_table import Table
from pages.drawing.text import counted, sentence
from pages.drawing.theme import GOLD, GREEN, INDIGO, RED
from pages.scenes.matching.problem import LARGEST, Pairs, Problem

_MOST_STEPS = 2 * LARGEST**2


def clash(old: str, new: str) -> bool:
    """Tell whether two choices exclude each other: pairs in one line, or two values for one δ."""
    if new.startswith("pair."):
        return same_parts(0, 1)(old, new) or same_parts(0, 2)(old, new)
    return new.startswith("delta.") and same_parts(0, 1)(old, new)


@dataclass(frozen=True)
class OwnPairing:
    """The pairs that the student has made. Once they are complete, the leftovers are paired with padding."""

    problem: Problem
    pairs: Pairs

    @classmethod
    def of(cls, problem: Problem, settings: Settings) -> "OwnPairing":
        shape, everyone = problem.story.shape, set(range(len(problem.given)))
        column_of = {cell[0]: cell[1] for cell in chosen(settings, "pair", *shape)}
        row_of = {column: row for row, column in column_of.items()}
        if len(row_of) == min(shape):
            free = sorted(everyone - row_of.keys()), sorted(everyone - set(row_of.values()))
            row_of.update(zip(*free, strict=True))
        return cls(problem, tuple(sorted((row, column) for column, row in row_of.items())))

    @property
    def is_complete(self) -> bool:
        return len(self.pairs) == len(self.problem.given)

    def table(self, title: str) -> Table:
        """Draw the costs with the student's cells marked, and the penalties. Real cells can be chosen."""
        table = Table(self.problem.story, title)
        table.write(self.problem.given, zeros=False)
        table.offer_cells("pair", self.problem.story.shape)
        for row, column in self.pairs:
            table.mark(f"own {row}", row, column, INDIGO)
        return table

    def verdict(self) -> Markup:
        """Compare the total with greedy's and the optimum, and name a swap that would improve it."""
        problem, story = self.problem, self.problem.story
        own, best = problem.total(self.pairs), problem.total(story.steps[-1].pairs)
        if not self.is_complete:
            missing = counted(min(story.shape) - len(self.pairs), "more pair")
            rest = "" if story.shape[0] == story.shape[1] else "; whatever is left over then adds its w"
            return sentence(
                "Your pairs add up to <b>{}</b> so far. Make {}{}.", story.number(own), missing, rest
            )
        alone = tuple(cell for cell in self.pairs if problem.is_padding(*cell))
        share = f", with {story.number(problem.total(alone))} for leftovers" if alone else ""
        greedy = f" Greedy pays {story.number(problem.total(problem.greedy_pairs()))}."
        total = sentence(
            "Your total is <b>{}</b>{}.{}", story.number(own), share, greedy if problem.top is None else ""
        )
        if np.isclose(own, best, rtol=1e-9, atol=0):
            return sentence("{} <b>You found the optimum:</b> no pairing does better.", total)
        cost = story.steps[0].matrix
        swaps = {
            (a, b): cost[a] + cost[b] - cost[a[0], b[1]] - cost[b[0], a[1]]
            for a, b in combinations(self.pairs, 2)
            if np.isfinite(cost[a[0], b[1]] + cost[b[0], a[1]])
        }
        advice = "No swap of two partners helps, so three or more must change."
        if max(swaps.values(), default=0) > 0:
            side = int(story.shape[1] > story.shape[0])
            cells = sorted(max(swaps, key=swaps.__getitem__), key=lambda cell: cell in alone)
            first, second = (story.names(side)[cell[side]] for cell in cells)
            advice = f"Let {first} and {second} swap their partners."
            if cells[1] in alone:
                advice = f"Give the partner of {first} to {second}."
        return sentence("{} <b>The optimum is {}.</b> {}", total, story.number(best), advice)


def own_covers(settings: Settings) -> dict[int, tuple[list[int], list[int]]]:
    """Return the rows and the columns that the student has covered, by the step that they answer."""
    covers: dict[int, tuple[list[int], list[int]]] = {}
    for axis, kind in enumerate(("row", "column")):
        for index, line in chosen(settings, kind, _MOST_STEPS, LARGEST):
            covers.setdefault(index, ([], []))[axis].append(line)
    return covers


def cover_attempt(problem: Problem, index: int, settings: Settings) -> tuple[Markup, Table] | None:
    """Judge the student's lines for the cover at this step, or return None if there are none."""
    step, table = problem.story.steps[index], Table(problem.story, "What is left of the costs")
    lines = own_covers(settings).get(index, ([], []))
    rows, columns = ([line for line in side if line < table.n] for side in lines)
    if not (count := len(rows) + len(columns)):
        return None
    table.write(step.matrix)
    table.cover(rows, columns)
    bare = [(i, j) for i, j in np.argwhere(step.matrix == 0).tolist() if i not in rows and j not in columns]
    is_minimal = not bare and count == step.n_lines
    for row, column in step.pairs if is_minimal else bare:
        table.ring(row, column, GOLD if is_minimal else RED)
    if bare:
        return sentence(
            "With {}, <b>{}</b> still bare.",
            counted(count, "line"),
            counted(len(bare), "zero is", "zeros are"),
        ), table
    if not is_minimal:
        return sentence("Your {} lines cover all zeros, but <b>fewer will do</b>.", count), table
    proof = sentence("<b>Your cover is minimal:</b> no two ringed zeros share a line, so it takes {}.", count)
    if step.delta is None:
        return sentence("{} That is n, so those zeros are a cheapest pairing.", proof), table
    table.offer_cells(f"delta.{index}", step.matrix.shape)
    picked = [cell for at, *cell in chosen(settings, "delta", _MOST_STEPS, table.n, table.n) if at == index]
    if not picked:
        return sentence("{} Now click δ, the smallest uncovered value.", proof), table
    row, column = picked[-1]
    fault = _delta_fault(step, row, column)
    table.mark("smallest", row, column, RED if fault else GREEN)
    right = "<b>Right: δ = {}.</b> The next steps go on from your lines."
    return sentence(fault or right, problem.story.number(step.matrix[row, column])), table


def _delta_fault(step: Step, row: int, column: int) -> str:
    if step.times_covered[row, column]:
        return "<b>Not yet:</b> that {} lies under a line, and δ is an uncovered value."
    is_smallest = step.matrix[row, column] == step.delta
    return (
        "" if is_smallest else "<b>Not yet:</b> subtracting {} would make a smaller uncovered value negative."
    )
