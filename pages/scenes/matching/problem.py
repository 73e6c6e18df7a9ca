"""An assignment problem and its run, from two bags or from a typed matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from milcore.bags import Array, DataError
from milcore.distances import Explanation, Link, matching_costs
from milcore.matching import Narration, hungarian_steps, pad_to_square, parse_matrix
from milcore.matching.hungarian import Pairs
from pages.common.covers import run_with_covers
from pages.drawing import Study
from pages.drawing.links import instance_name

LARGEST = 32
"""The most rows or columns that can be stepped through."""


@dataclass(frozen=True)
class Problem:
    """A table of costs or gains, with the run of the Hungarian method on it."""

    story: Narration
    given: Array
    """Padded. These are the costs, or the gains that the costs were made from."""
    top: float | None = None
    """For gains: the largest, from which each was subtracted."""
    omega: tuple[float, ...] | None = None

    def total(self, pairs: Pairs) -> float:
        return float(sum(self.given[pair] for pair in pairs))

    def is_padding(self, row: int, column: int) -> bool:
        return row >= self.story.shape[0] or column >= self.story.shape[1]

    def as_links(self, pairs: Pairs) -> Explanation:
        rows, columns = self.story.shape
        links = [
            Link(
                i if i < rows else None,
                j if j < columns else None,
                self.given[i, j],
                1,
                "b_to_a" if i >= rows else "a_to_b" if j >= columns else "both",
            )
            for i, j in pairs
        ]
        return Explanation(self.total(pairs), tuple(links), "", self.omega)

    def with_covers(self, covers: Mapping[int, Sequence[Sequence[int]]]) -> "Problem":
        """Return the problem with a run that goes on from the student's covers."""
        steps = run_with_covers(self.story.steps[0].matrix, covers) if covers else self.story.steps
        return replace(self, story=replace(self.story, steps=steps))

    def formula(self, pairs: Pairs) -> str:
        """Write the sum of these cells in LaTeX."""
        terms = self.story.sum([self.given[pair] for pair in pairs])
        total = self.story.number(self.total(pairs))
        written = f"{terms} {'≈' if self.story.is_rounded else '='} {total}" if len(pairs) > 1 else terms
        return written.replace("−", "-").replace("…", r"\dots")

    def greedy_pairs(self) -> Pairs:
        """Take the cheapest free pair of real instances first, and whatever is left over last."""
        free, pairs = set(np.ndindex(self.given.shape)), []
        while free:
            row, column = min(free, key=lambda cell: (self.is_padding(*cell), self.given[cell], cell))
            pairs.append((row, column))
            free = {cell for cell in free if cell[0] != row and cell[1] != column}
        return tuple(pairs)


def small_pair(study: Study) -> tuple[int, int]:
    """Return two small bags, of unequal size if possible."""
    sizes = study.data.sizes
    first = int(np.abs(sizes - 5).argmin())
    misfit = np.abs(sizes - 6) + np.where(sizes == sizes[first], 3.0, 0.0)
    misfit[first] = np.inf
    return first, int(misfit.argmin())


def of_bags(a: Array, b: Array, rounded: bool, **params: Any) -> Problem:
    names = [
        [instance_name(side, position) for position in range(len(bag))] for side, bag in enumerate((a, b))
    ]
    cost = matching_costs(a, b, **params)
    story = Narration(hungarian_steps(cost), (len(a), len(b)), *names)
    if rounded and story.is_rounded:
        story = Narration(hungarian_steps(cost.round(max(story.decimals - 1, 0))), story.shape, *names)
    return Problem(story, story.steps[0].matrix, omega=params.get("omega"))


def of_text(text: str, padding: float, maximise: bool) -> Problem:
    typed = parse_matrix(text)
    if max(typed.shape) > LARGEST:
        raise DataError(
            f"The matrix is {len(typed)} × {typed.shape[1]}. Steps are shown up to {LARGEST} × {LARGEST}."
        )
    given = pad_to_square(typed, padding)
    top = float(given[np.isfinite(given)].max(initial=-np.inf)) if maximise else None
    cost = given if top is None else np.abs(top - given)
    return Problem(Narration(hungarian_steps(cost), typed.shape), given, top)
