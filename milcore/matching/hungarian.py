"""The Hungarian method for the assignment problem, recorded step by step."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, DataError
from milcore.matching.cover import Pairs, minimal_cover


@dataclass(frozen=True, eq=False)
class Step:
    """The state after one step. Rows and columns count from 0, and always keep their original order."""

    kind: Literal["start", "rows", "columns", "cover", "adjust", "assign", "permute"]
    matrix: Array
    lower_bound: float
    """No assignment costs less. At the end it is the optimum."""
    subtracted: tuple[float, ...] = ()
    """For "rows" and "columns": the minimum of each."""
    covered_rows: tuple[int, ...] = ()
    covered_cols: tuple[int, ...] = ()
    delta: float | None = None
    """The smallest uncovered value: found by a "cover" with too few lines, and used by the next "adjust"."""
    pairs: Pairs = ()
    """The independent zeros found so far, as (row, column)."""
    assignment: tuple[int, ...] | None = None
    """In the last two steps, the column of each row. ``matrix[:, assignment]`` has zeros on its diagonal."""

    def __post_init__(self) -> None:
        self.matrix.flags.writeable = False

    @property
    def n_lines(self) -> int:
        return len(self.covered_rows) + len(self.covered_cols)

    @property
    def times_covered(self) -> Array:
        """For each cell, the number of lines through it: 0, 1 or 2."""
        lines = np.zeros(self.matrix.shape, dtype=int)
        lines[list(self.covered_rows)] += 1
        lines[:, list(self.covered_cols)] += 1
        return lines


def hungarian_steps(cost: ArrayLike) -> list[Step]:
    """Find the cheapest one-to-one assignment of a square matrix's rows to its columns.

    Subtract each row's minimum, then each column's. Cover the zeros with the fewest lines. With fewer than n,
    subtract the smallest uncovered value δ from the uncovered cells, add it to those covered twice, and
    cover again. The lower bound is the sum of the minima, plus δ × (n − lines) for each adjustment.

    >>> steps = hungarian_steps([[1, 2, 3], [2, 4, 6], [3, 6, 9]])
    >>> steps[-1].assignment, steps[-1].lower_bound
    ((2, 1, 0), 10.0)

    Reference: Kuhn, "The Hungarian method for the assignment problem" (1955).
    """
    matrix = _check_cost(cost)
    n = len(matrix)
    if matrix.shape != (n, n):
        raise DataError(f"The cost matrix is {n} × {matrix.shape[1]}. Make it square with pad_to_square.")
    steps = [Step("start", matrix, float(n * min(matrix.min(), 0)))]
    noise = _rounding_noise(matrix)

    bound = 0.0
    for axis in (1, 0):
        place = matrix.argmin(axis=axis, keepdims=True)
        minima = np.take_along_axis(matrix, place, axis)
        noise = np.maximum(noise, np.take_along_axis(noise, place, axis))
        matrix = _cleaned(matrix - minima, noise)
        bound += float(minima.sum())
        steps.append(Step("rows" if axis else "columns", matrix, bound, tuple(minima.ravel().tolist())))

    rows, columns, pairs = minimal_cover(matrix == 0)
    while len(pairs) < n:
        lines = np.isin(range(n), rows).astype(int)[:, None] + np.isin(range(n), columns)
        smallest = np.where(lines == 0, matrix, np.inf).argmin()
        delta = float(matrix.flat[smallest])
        steps.append(Step("cover", matrix, bound, (), rows, columns, delta, pairs))

        noise = np.where(lines == 1, noise, np.maximum(noise, noise.flat[smallest]))
        matrix = _cleaned(matrix + (lines - 1) * delta, noise)
        bound += delta * (n - len(pairs))
        steps.append(Step("adjust", matrix, bound, delta=delta, pairs=pairs))
        rows, columns, pairs = minimal_cover(matrix == 0, pairs)

    assignment = tuple(column for _, column in pairs)
    return [
        *steps,
        Step("cover", matrix, bound, (), rows, columns, pairs=pairs),
        Step("assign", matrix, bound, pairs=pairs, assignment=assignment),
        Step("permute", matrix, bound, pairs=pairs, assignment=assignment),
    ]


def pad_to_square(cost: ArrayLike, penalty: ArrayLike = 0.0) -> Array:
    """Add rows or columns that hold ``penalty``: one number, or one for each item of the longer side.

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
    unusable = ~(np.abs(matrix) < np.finfo(float).max / (4 * max(matrix.shape)))
    if unusable.any():
        row, column = np.argwhere(unusable)[0] + 1
        raise DataError(
            f"The cost in row {row}, column {column} is missing, infinite or too large to add up."
        )
    return matrix


def _rounding_noise(cost: Array) -> Array:
    """How far rounding may move each cell. A cell takes on the noise of whatever is subtracted from it.

    It is relative to the cell, so that one huge cost cannot wipe out the small ones. Whole numbers have none.
    """
    exact = (cost == np.trunc(cost)) & (np.abs(cost) <= 2**53)
    return np.zeros(cost.shape) if exact.all() else 4 * len(cost) * np.spacing(np.abs(cost))


def _cleaned(matrix: Array, noise: Array) -> Array:
    """What is zero on paper, such as 0.3 − 0.1 − 0.2, becomes exactly 0."""
    return np.where(matrix <= noise, 0.0, matrix)
