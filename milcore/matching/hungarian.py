"""The Hungarian method for the assignment problem, recorded step by step."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, DataError, Frozen

Pairs: TypeAlias = tuple[tuple[int, int], ...]
Lines: TypeAlias = tuple[Sequence[int], Sequence[int]]
"""Covered rows, and covered columns."""


@dataclass(frozen=True, eq=False)
class Step(Frozen):
    """The state after one step. Rows and columns count from 0, and always keep their original order.

    Attributes
    ----------
    kind : str
        "start", "rows", "columns", "cover", "adjust", "assign" or "permute".
    matrix : ndarray
        The matrix after the step.
    lower_bound : float
        No assignment costs less. At the end it is the optimum.
    subtracted : tuple of float
        For "rows" and "columns", the minimum of each.
    covered_rows, covered_cols : tuple of int
        The lines of a "cover".
    delta : float or None
        The smallest uncovered value. A "cover" with too few lines finds it, and the next "adjust" uses it.
    pairs : tuple of (row, column)
        The independent zeros found so far.
    assignment : tuple of int or None
        In the last two steps, the column of each row. ``matrix[:, assignment]`` has zeros on its diagonal.
    """

    kind: Literal["start", "rows", "columns", "cover", "adjust", "assign", "permute"]
    matrix: Array
    lower_bound: float
    subtracted: tuple[float, ...] = ()
    covered_rows: tuple[int, ...] = ()
    covered_cols: tuple[int, ...] = ()
    delta: float | None = None
    pairs: Pairs = ()
    assignment: tuple[int, ...] | None = None

    @property
    def n_lines(self) -> int:
        return len(self.covered_rows) + len(self.covered_cols)

    @property
    def times_covered(self) -> Array:
        """Count the lines through each cell: 0, 1 or 2."""
        lines = np.zeros(self.matrix.shape, dtype=int)
        lines[list(self.covered_rows)] += 1
        lines[:, list(self.covered_cols)] += 1
        return lines


def hungarian_steps(cost: ArrayLike, *, covers: Mapping[int, Lines] | None = None) -> list[Step]:
    """Find the cheapest one-to-one assignment of a square matrix's rows to its columns.

    Subtract each row's minimum, then each column's. Cover the zeros with the fewest lines. With fewer than n,
    subtract the smallest uncovered value δ from the uncovered cells, add it to those covered twice, and
    cover again. The lower bound is the sum of the minima, plus δ × (n − lines) for each adjustment.
    An infinite cost forbids its pair.

    Parameters
    ----------
    cost : array-like of shape (n, n)
        The costs.
    covers : dict of int to (rows, columns), optional
        Covers to go on from in place of the method's own, by their step's position in the run. Several may
        be minimal, and each leads to the optimum. One that is not raises a DataError that says why.

    Returns
    -------
    list of Step
        Every step, from the start to the assignment.

    References
    ----------
    Kuhn, "The Hungarian method for the assignment problem" (1955).

    Examples
    --------
    >>> steps = hungarian_steps([[1, 2, 3], [2, 4, 6], [3, 6, 9]])
    >>> steps[-1].assignment, steps[-1].lower_bound
    ((2, 1, 0), 10.0)
    """
    table, given = _Table(cost), dict(covers or {})
    steps = [table.start(), table.reduce("rows"), table.reduce("columns"), table.cover(given.pop(3, None))]
    while steps[-1].n_lines < len(table.matrix):
        steps += [table.adjust(steps[-1]), table.cover(given.pop(len(steps) + 1, None))]
    if given:
        raise DataError(f"Step {min(given)} of this run is no cover.")
    assignment = tuple(column for _, column in table.pairs)
    last = Step("assign", table.matrix, table.bound, pairs=table.pairs, assignment=assignment)
    return [*steps, last, replace(last, kind="permute")]


class _Table:
    """The matrix on paper. Each method does one step, and returns its record."""

    def __init__(self, cost: ArrayLike) -> None:
        self.matrix = _check_cost(cost)
        _check_solvable(self.matrix)
        self.noise, self.bound = _rounding_noise(self.matrix), 0.0
        self.pairs: Pairs = ()

    def start(self) -> Step:
        return Step("start", self.matrix, float(len(self.matrix) * min(self.matrix.min(), 0)))

    def reduce(self, kind: Literal["rows", "columns"]) -> Step:
        axis = 1 if kind == "rows" else 0
        place = self.matrix.argmin(axis=axis, keepdims=True)
        minima = np.take_along_axis(self.matrix, place, axis)
        self._subtract(minima, np.take_along_axis(self.noise, place, axis))
        self.bound += float(minima.sum())
        return Step(kind, self.matrix, self.bound, tuple(minima.ravel().tolist()))

    def cover(self, given: Lines | None) -> Step:
        rows, columns, self.pairs = minimal_cover(self.matrix == 0, self.pairs)
        if given is not None:
            if fault := cover_fault(self.matrix, *given):
                raise DataError(fault)
            rows, columns = (tuple(sorted(set(lines))) for lines in given)
        uncovered = np.delete(np.delete(self.matrix, rows, axis=0), columns, axis=1)
        delta = float(uncovered.min()) if uncovered.size else None
        return Step("cover", self.matrix, self.bound, (), rows, columns, delta, self.pairs)

    def adjust(self, cover: Step) -> Step:
        lines = cover.times_covered
        smallest = np.where(lines == 0, self.matrix, np.inf).argmin()
        delta = float(self.matrix.flat[smallest])
        self._subtract((1 - lines) * delta, np.where(lines == 1, 0, self.noise.flat[smallest]))
        self.bound += delta * (len(self.matrix) - cover.n_lines)
        return Step("adjust", self.matrix, self.bound, delta=delta, pairs=self.pairs)

    def _subtract(self, amounts: Array, noise: Array) -> None:
        """Subtract so that what is zero on paper, such as 0.3 − 0.1 − 0.2, becomes exactly 0."""
        self.noise, rest = np.maximum(self.noise, noise), self.matrix - amounts
        self.matrix = np.where(rest <= self.noise, 0.0, rest)


def pad_to_square(cost: ArrayLike, penalty: ArrayLike = 0.0) -> Array:
    """Make a cost matrix square, by adding rows or columns of penalties.

    Parameters
    ----------
    cost : array-like of shape (rows, columns)
        The costs.
    penalty : float or array-like
        One number, or one for each item of the longer side.

    Returns
    -------
    ndarray
        The square matrix.

    Examples
    --------
    >>> pad_to_square([[1, 2]], penalty=[7, 8])
    array([[1., 2.],
           [7., 8.]])
    """
    matrix = _check_cost(cost)
    n_rows, n_columns = matrix.shape
    n = max(n_rows, n_columns)
    if n_rows == n_columns:
        return matrix
    spare = np.asarray(penalty, dtype=float)
    if spare.shape not in ((), (n,)) or not np.isfinite(spare).all():
        raise DataError(f"The penalty must be one finite number, or {n} of them.")
    square = np.full((n, n), spare if n_rows < n_columns else spare.reshape(-1, 1))
    square[:n_rows, :n_columns] = matrix
    return square


def _check_cost(cost: ArrayLike) -> Array:
    try:
        matrix = np.array(cost, dtype=float)
    except (TypeError, ValueError):
        raise DataError("The cost matrix must be a table of numbers, with rows of equal length.") from None
    if matrix.ndim != 2 or not matrix.size:
        raise DataError(f"The cost matrix needs rows and columns, but has shape {matrix.shape}.")
    unusable = ~(np.abs(matrix) < np.finfo(float).max / (4 * max(matrix.shape))) & (matrix != np.inf)
    if unusable.any():
        row, column = np.argwhere(unusable)[0] + 1
        raise DataError(f"The cost in row {row}, column {column} is missing or too large to add up.")
    return matrix


def _check_solvable(cost: Array) -> None:
    n = len(cost)
    if cost.shape != (n, n):
        raise DataError(f"The cost matrix is {n} × {cost.shape[1]}. Make it square with pad_to_square.")
    covered, columns, pairs = minimal_cover(np.isfinite(cost))
    if len(pairs) < n:
        rows, open_to = (
            ", ".join(str(at + 1) for at in each) for each in (sorted(set(range(n)) - set(covered)), columns)
        )
        between = f"only {plural('column', len(columns))} {open_to}" if columns else "no column"
        raise DataError(
            f"No assignment exists: {between} may go with {plural('row', n - len(covered))} {rows}."
        )


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def _rounding_noise(cost: Array) -> Array:
    """Measure how far rounding may move each cell.

    A cell takes on the noise of whatever is subtracted from it.

    It is relative to the cell, so that one huge cost cannot wipe out the small ones. Whole numbers have none.
    """
    cost = np.nan_to_num(cost, posinf=0)
    exact = (cost == np.trunc(cost)) & (np.abs(cost) <= 2**53)
    return np.zeros(cost.shape) if exact.all() else 4 * len(cost) * np.spacing(np.abs(cost))


def minimal_cover(zeros: Array, start: Pairs = ()) -> tuple[tuple[int, ...], tuple[int, ...], Pairs]:
    """Find covering rows and columns, and as many independent zeros, which prove that no fewer do.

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
    """Find the rows reached, the row that reached each column, and perhaps an unmatched column."""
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
    """Check that some lines are a minimal cover of a matrix's zeros. There may be several such covers.

    Parameters
    ----------
    matrix : array-like
        The matrix.
    rows, columns : iterable of int
        The lines, counted from 0.

    Returns
    -------
    str or None
        What is wrong, with lines counted from 1 as on paper, or None for a minimal cover.

    Examples
    --------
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
