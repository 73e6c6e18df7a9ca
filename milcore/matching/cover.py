"""The fewest lines that cover all zeros of a matrix."""

from collections import deque
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array

Pairs: TypeAlias = tuple[tuple[int, int], ...]


def minimal_cover(zeros: Array, start: Pairs = ()) -> tuple[tuple[int, ...], tuple[int, ...], Pairs]:
    """Covered rows, covered columns, and as many independent zeros, which prove that no fewer lines do.

    König's construction: grow ``start`` to a maximum matching on the zeros. Then cover the columns that an
    alternating path from an unmatched row reaches, and the rows that none reaches.
    """
    column_of = dict(start)
    while True:
        rows, came_from, column = _alternating_paths(zeros, column_of)
        if column is None:
            unreached = set(range(len(zeros))) - rows
            return tuple(sorted(unreached)), tuple(sorted(came_from)), tuple(sorted(column_of.items()))
        while column is not None:  # Each row on the path takes the next column, which adds one pair.
            row = came_from[column]
            column_of[row], column = column, column_of.get(row)


def _alternating_paths(
    zeros: Array, column_of: dict[int, int]
) -> tuple[set[int], dict[int, int], int | None]:
    """The rows reached, the row that each column was reached from, and an unmatched column if one was."""
    row_of = {column: row for row, column in column_of.items()}
    waiting = deque(row for row in range(len(zeros)) if row not in column_of)
    rows = set(waiting)
    came_from: dict[int, int] = {}
    while waiting:
        row = waiting.popleft()
        for column in zeros[row].nonzero()[0].tolist():
            if column not in came_from:
                came_from[column] = row
                if column not in row_of:
                    return rows, came_from, column
                rows.add(row_of[column])
                waiting.append(row_of[column])
    return rows, came_from, None


def cover_fault(matrix: ArrayLike, rows: Iterable[int], columns: Iterable[int]) -> str | None:
    """Why these lines are no minimal cover of the zeros, or None if they are one. There may be several.

    Lines are given from 0. The message counts from 1, as on paper.

    >>> cover_fault([[0, 0], [0, 5]], rows=[0], columns=[0])
    >>> cover_fault([[0, 0], [0, 5]], rows=[0], columns=[])
    'The zero in row 2, column 1 is not covered.'
    """
    zeros = np.asarray(matrix) == 0
    lines = {"row": set(rows), "column": set(columns)}
    for (name, given), count in zip(lines.items(), zeros.shape, strict=True):
        if stray := given - set(range(count)):
            return f"There is no {name} {min(stray) + 1}."
    for row, column in np.argwhere(zeros):
        if row not in lines["row"] and column not in lines["column"]:
            return f"The zero in row {row + 1}, column {column + 1} is not covered."
    used, needed = len(lines["row"]) + len(lines["column"]), len(minimal_cover(zeros)[2])
    return None if used == needed else f"All zeros are covered, but with {used} lines where {needed} will do."
