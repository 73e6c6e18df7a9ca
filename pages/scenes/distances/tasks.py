"""The student's moves on two bags: the link that minmin keeps, and then each instance's nearest partner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import Explanation, Link
from pages.common import Settings
from pages.common.moves import chosen, same_parts
from pages.drawing.links import LOOKS, instance_name
from pages.drawing.text import latex_number, number, sentence, tinted


@dataclass(frozen=True)
class Task:
    """A question that is answered by choosing cells of the table, or links by their ends."""

    kind: str
    side: int | None
    """The bag in which each instance needs a link, or None if one link is wanted in all."""
    hint: str

    def offer(self, row: int, column: int) -> Any:
        """Return the options that make a shape stand for this link."""
        tip = f"{instance_name(0, row)} with {instance_name(1, column)}"
        return {"choice": f"{self.kind}.{row}.{column}", "tip": tip}

    def answer(self, table: Array, settings: Settings) -> tuple[Markup, Explanation, str] | None:
        """Return the verdict, the student's links and their formula, or None while there is no link."""
        if not (cells := chosen(settings, self.kind, *table.shape)):
            return None
        direction: Any = "both" if self.side is None else ("a_to_b", "b_to_a")[self.side]
        links = Explanation(0, tuple(Link(i, j, table[i, j], 1, direction) for i, j in cells), "")
        least = table.min(axis=None if self.side is None else 1 - self.side, keepdims=True)
        wrong = [cell for cell in cells if not np.isclose(table[cell] - least, 0).flat[self._owner(cell)]]
        row, column = (wrong or cells)[-1]
        link = f"{instance_name(0, row)} to {instance_name(1, column)} is {number(table[row, column])}"
        if self.side is None:
            verdict = "<b>Not yet:</b> a shorter link exists." if wrong else "<b>Right:</b> none is shorter."
            formula = rf"\text{{your link}} = {latex_number(table[row, column])}"
            return sentence("{}. " + verdict, link), links, formula
        lengths = {self._owner(cell): table[cell] for cell in cells}
        words = sentence("{}. <b>Right so far,</b> with {} to go.", link, least.size - len(lengths))
        if wrong:
            owner = instance_name(self.side, self._owner((row, column)))
            words = sentence("{}. <b>Not yet:</b> {} has a nearer partner.", link, owner)
        elif len(lengths) == least.size:
            words = sentence(
                "<b>Right:</b> each has its nearest partner. Their mean is half of meanmin's recipe."
            )
        return words, links, mean_formula([lengths.get(at) for at in range(least.size)], self.side)

    def _owner(self, cell: Sequence[int]) -> int:
        return 0 if self.side is None else cell[self.side]


TASKS = {
    1: Task("least", None, "Click the link, or its cell, that you think is shortest."),
    2: Task("near", 0, "Now click an instance of A and then its nearest in B, or that cell."),
    3: Task("back", 1, "Now find the nearest in A for each instance of B."),
}
"""Each task is set at the stage before the one that shows its answer."""


def clash(old: str, new: str) -> bool:
    """Tell whether two choices answer the same question."""
    return same_parts(*{"near": (0, 1), "back": (0, 2)}.get(new.partition(".")[0], (0,)))(old, new)


def mean_formula(values: Sequence[float | None], side: int) -> str:
    """Write the mean of one bag's links, with a question mark for each that is missing."""
    terms = ["{?}" if value is None else latex_number(value) for value in values]
    written = " + ".join(terms if len(terms) <= 8 else [*terms[:3], r"\dots", terms[-1]])
    mean = "{?}" if None in values else latex_number(np.array(values).mean())
    look = LOOKS[side]
    return tinted(
        rf"\text{{mean from {look.name}}} = \frac{{{written}}}{{{len(values)}}} = {mean}", look.colour
    )
