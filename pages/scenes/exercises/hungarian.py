"""A run of the Hungarian method on a 4 × 4 matrix, one question a step."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from milcore.bags import Array, DataError
from milcore.matching import Narration, Step, cover_fault, hungarian_steps, parse_matrix
from pages.common.covers import run_with_covers
from pages.drawing import Panel
from pages.drawing.cost_table import Table
from pages.drawing.text import sentence
from pages.drawing.theme import GOLD
from pages.scenes.exercises.parts import Exercise, Question, added, number_question, paragraphs, shown, table

_N = 4
_NUMBERS = tuple(str(i + 1) for i in range(_N))
Covers: TypeAlias = tuple[tuple[int, tuple[int, ...], tuple[int, ...]], ...]
"""A student's own covers: each one's question, from 1, its rows and its columns."""


def hungarian_exercise(seed: int, covers: Covers = ()) -> Exercise:
    rng = np.random.default_rng(seed)
    while not _is_instructive(steps := hungarian_steps(rng.integers(1, 10, (_N, _N)))):
        pass
    steps = run_with_covers(steps[0].matrix, {index: lines for index, *lines in covers})
    narration = Narration(steps, (_N, _N))
    questions = []
    for index, (before, step) in enumerate(pairwise(steps[:-1]), 1):
        if step.kind in ("cover", "assign"):
            questions.append(_cover_question(step) if step.kind == "cover" else _pairing_question(step))
        else:
            questions.append(_matrix_question(before, step, narration.sentence(index)))
    first, last = steps[0], steps[-1]
    pictures = (
        [_picture(first, "The costs").panel],
        [_picture(first, "The cheapest pairing", last.pairs).panel],
    )
    costs = added(first.matrix[pair] for pair in last.pairs)
    blank = table(["", *_NUMBERS], [[row, *[""] * _N] for row in _NUMBERS])
    return Exercise(
        "The Hungarian method",
        paragraphs("Pair each row with a column of its own, at the least total cost."),
        [*questions, number_question("Cost", last.lower_bound, *pictures, costs=costs)],
        paragraphs("Write down the matrix after each step, with its lines. Give the pairing and its cost.")
        + sentence('<div class="blanks">{}</div>', blank * 4),
    )


def _is_instructive(steps: Sequence[Step]) -> bool:
    """Tell whether the columns change something, and there is one adjustment, with lines that cross."""
    short = [step for step in steps if step.kind == "cover" and step.delta is not None]
    return any(steps[2].subtracted) and len(short) == 1 and short[0].times_covered.max() == 2


def _picture(
    step: Step, title: str, ringed: Iterable[Sequence[int]] = (), lined: Step | None = None
) -> Table:
    table = Table(Narration([step], (_N, _N)), title)
    table.write(step.matrix, zeros=False)
    table.cover((lined or step).covered_rows, (lined or step).covered_cols)
    for row, column in ringed:
        table.ring(row, column, GOLD)
    return table


def _written(matrix: Array) -> str:
    return "\n".join(" ".join(f"{cost:g}" for cost in row) for row in matrix)


def _matrix_question(before: Step, step: Step, told: str) -> Question:
    def fault(text: str) -> str | None:
        matrix = parse_matrix(text)
        if matrix.shape != step.matrix.shape:
            raise DataError(f"Type {_N} rows of {_N} numbers. This has {len(matrix)} of {matrix.shape[1]}.")
        wrong = np.argwhere(matrix != step.matrix)
        if not len(wrong):
            return None
        row, column = wrong[0]
        more = f" In all, {len(wrong)} cells are wrong." if len(wrong) > 1 else ""
        return f"Look again at row {row + 1}, column {column + 1}.{more}"

    new_zeros = np.argwhere((step.matrix == 0) & (before.matrix != 0)).tolist()
    given = _picture(before, "The costs" if step.kind == "rows" else "Before this step").panel
    worked = _picture(step, "After this step, with its new zeros ringed", new_zeros, before).panel
    values = {"told": told, "delta": shown(step.delta or 0), "initial": _written(before.matrix)}
    return Question(step.kind.title(), "matrix", [_written(step.matrix)], fault, [given], [worked], values)


def _cover_question(step: Step) -> Question:
    def fault(rows: list[int], columns: list[int]) -> str | None:
        if not rows and not columns:
            raise DataError("Click the numbers of the rows and columns to cover first.")
        return cover_fault(step.matrix, rows, columns)

    def sketch(rows: list[int], columns: list[int]) -> Panel:
        table = _picture(
            replace(step, covered_rows=tuple(rows), covered_cols=tuple(columns)),
            "Click a row's or a column's number",
        )
        table.offer_lines("field.0", "field.1")
        return table.panel

    given = _picture(replace(step, covered_rows=(), covered_cols=()), "Before this step").panel
    worked = _picture(step, "One minimal cover", step.pairs).panel
    lines = [[*step.covered_rows], [*step.covered_cols]]
    return Question("Cover", "many", lines, fault, [given], [worked], {"lines": step.n_lines}, sketch)


def _pairing_question(step: Step) -> Question:
    def fault(*columns: int | None) -> str | None:
        if None in columns:
            raise DataError("Click a cell in every row first.")
        for row, column in enumerate(columns):
            if step.matrix[row, column] != 0:
                return f"Row {row + 1} has no zero in column {(column or 0) + 1}."
            if column in columns[:row]:
                return f"Rows {columns.index(column) + 1} and {row + 1} share a column."
        return None

    def sketch(*columns: int | None) -> Panel:
        table = _picture(
            step, "Click a cell in each row", [(row, at) for row, at in enumerate(columns) if at is not None]
        )
        table.offer_cells("field", (_N, _N))
        return table.panel

    pairs = ", ".join(f"{row + 1} → {column + 1}" for row, column in step.pairs)
    given = _picture(step, "Before this step").panel
    worked = _picture(step, "Independent zeros", step.pairs).panel
    return Question("Pair", "one", step.assignment or (), fault, [given], [worked], {"pairs": pairs}, sketch)
