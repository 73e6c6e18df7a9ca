"""The fast matrices of the built-in distances. Each takes the bags of the rows and those of the columns.

With None for the columns, a matrix is that of the rows among themselves. ``jobs`` are ``n_jobs`` and
``progress``.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, bag_sizes
from milcore.distances.blocks import SUM_BLOCK, Block, pair_sums, raw_table, tiled_matrix
from milcore.distances.definitions import blend, rank_weights
from milcore.distances.ground import from_raw
from milcore.distances.nearest import block_size, nearest_both_ways
from milcore.distances.parameters import Parameters

Solver = Callable[[Array, Array], float]
"""A distance from the table of ground distances and the penalties of the larger bag."""

# Each pair is a separate optimisation, so small tiles keep progress fine and workers evenly loaded.
_SOLVER_INSTANCES, _SOLVER_BAGS = 256, 24

_NEEDS_NO_SORTING = {-1.0: np.minimum, 0.0: np.add, 1.0: np.maximum}


def meanmean_matrix(rows: Bags, columns: Bags | None, given: Parameters, **jobs: Any) -> Array:
    tile = partial(_mean_tile, ground=given.ground)
    return tiled_matrix(tile, rows, columns, ground=given.ground, block_size=SUM_BLOCK, **jobs)


def centroid_matrix(rows: Bags, columns: Bags | None, given: Parameters, **jobs: Any) -> Array:
    return meanmean_matrix(_centroids(rows), columns and _centroids(columns), given, **jobs)


def solved_matrix(solve: Solver, rows: Bags, columns: Bags | None, given: Parameters, **jobs: Any) -> Array:
    tile = partial(_solved_tile, solve=solve, given=given)
    size = min(_SOLVER_INSTANCES, _SOLVER_BAGS * int(np.median(bag_sizes(rows))))
    return tiled_matrix(tile, rows, columns, ground=given.ground, block_size=size, prefer=None, **jobs)


def dial_matrix(rows: Bags, columns: Bags | None, given: Parameters, **jobs: Any) -> Array:
    return dial_matrices(rows, columns, (given.position,), given.ground, **jobs)[0]


def dial_matrices(
    rows: Bags, columns: Bags | None, positions: tuple[float, ...], ground: str, **jobs: Any
) -> Array:
    tile = partial(_dial_tile, positions=positions, ground=ground)
    return tiled_matrix(tile, rows, columns, ground=ground, block_size=block_size(columns or rows), **jobs)


def _centroids(bags: Bags) -> Bags:
    return [bag.mean(axis=0, keepdims=True) for bag in bags]


def _mean_tile(a: Block, b: Block, ground: str) -> Array:
    return pair_sums(a, b, ground, partial(from_raw, ground=ground)) / np.outer(a.sizes, b.sizes)


def _solved_tile(a: Block, b: Block, solve: Solver, given: Parameters) -> Array:
    # A large bag is a block of its own, and its table against itself could fill the memory.
    if len(a.sizes) == len(b.sizes) == 1 and np.array_equal(a.points, b.points):
        return np.zeros((1, 1))
    table = from_raw(raw_table(a, slice(None), b, given.ground), given.ground)
    penalties_a, penalties_b = given.penalties(a.points), given.penalties(b.points)
    values = np.zeros((len(a.sizes), len(b.sizes)))
    for i, j in np.ndindex(values.shape):
        if a is b and j <= i:
            continue
        w = penalties_a[a.spans[i]] if a.sizes[i] > b.sizes[j] else penalties_b[b.spans[j]]
        values[i, j] = solve(table[a.spans[i], b.spans[j]], w)
    return values


@lru_cache(maxsize=256)
def _weight_table(n: int, positions: tuple[float, ...]) -> Array:
    return np.array([rank_weights(n, position) for position in positions])


def _dial_tile(a: Block, b: Block, positions: tuple[float, ...], ground: str) -> Array:
    a_to_b, b_to_a = nearest_both_ways(a, b, ground)
    forward = _directed(a_to_b, a, positions)
    backward = forward if a is b else _directed(b_to_a, b, positions)
    return np.array(
        [blend(there.T, back, t) for there, back, t in zip(forward, backward, positions, strict=True)]
    )


def _directed(nearest: Array, source: Block, positions: tuple[float, ...]) -> Array:
    """Return positions × target bags × source bags, from target bags × source instances."""
    values = np.empty((len(positions), len(nearest), len(source.sizes)))
    if not _NEEDS_NO_SORTING.keys() >= set(positions):
        # A block is in order of size, so the bags of one size form a box that is sorted in one call.
        boxes = np.unique(source.sizes, return_index=True, return_counts=True)
        for size, first, count in zip(*boxes, strict=True):
            start = source.starts[first]
            ranked = np.sort(nearest[:, start : start + size * count].reshape(-1, size))
            averages = _weight_table(int(size), positions) @ ranked.T
            values[:, :, first : first + count] = averages.reshape(len(positions), -1, count)
    for value, position in zip(values, positions, strict=True):
        if position in _NEEDS_NO_SORTING:
            _NEEDS_NO_SORTING[position].reduceat(nearest, source.starts, axis=1, out=value)
        if position == 0:
            value /= source.sizes
    return values
