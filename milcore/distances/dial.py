"""The dial: one family of distances that runs from minmin through meanmin to Hausdorff."""

from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np

from milcore.bags import Array, BagsLike, Progress
from milcore.distances.blocks import Block, check_sides, tiled_matrix
from milcore.distances.definitions import rank_weights
from milcore.distances.ground import GROUNDS
from milcore.distances.nearest import block_size, nearest_both_ways
from milcore.distances.registry import check_name, check_position

_NEEDS_NO_SORTING = {-1.0: np.minimum, 0.0: np.add, 1.0: np.maximum}


def pairwise_dial(
    bags: BagsLike,
    other: BagsLike | None = None,
    *,
    positions: Iterable[float],
    ground: str = "euclidean",
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Array:
    """Positions × bags × other: the dial's matrix at each position t, for little more than the cost of one.

    One direction averages the k = max(1, (1 − |t|) n) smallest (t ≤ 0) or largest (t > 0) of its n
    nearest-neighbour distances. With u = max(t, 0), the distance is (1 − u) × the mean of the two
    directions + u × their maximum. So −1 is minmin, 0 is meanmin and 1 is Hausdorff.

    >>> pairwise_dial([[[0], [4]]], [[[1]]], positions=[-1, 0, 1]).ravel()
    array([1. , 1.5, 3. ])
    """
    checked = tuple(check_position(position) for position in positions)
    if not checked:
        raise ValueError("positions is empty. Give at least one number from -1 to 1.")
    check_name(ground, GROUNDS, "ground distance")
    rows, columns = check_sides(bags, other)
    tile = partial(_tile, positions=checked, ground=ground)
    size = block_size(columns or rows)
    return tiled_matrix(tile, rows, columns, ground=ground, block_size=size, n_jobs=n_jobs, progress=progress)


@lru_cache(maxsize=256)
def _weight_table(n: int, positions: tuple[float, ...]) -> Array:
    return np.array([rank_weights(n, position) for position in positions])


def _tile(a: Block, b: Block, positions: tuple[float, ...], ground: str) -> Array:
    a_to_b, b_to_a = nearest_both_ways(a, b, ground)
    forward = _directed(a_to_b, a, positions)
    backward = forward if a is b else _directed(b_to_a, b, positions)
    values = np.empty_like(backward)
    for value, there, back, position in zip(values, forward, backward, positions, strict=True):
        value[:] = (there.T + back) / 2
        if position > 0:
            value[:] = (1 - position) * value + position * np.maximum(there.T, back)
    return values


def _directed(nearest: Array, source: Block, positions: tuple[float, ...]) -> Array:
    """Positions × target bags × source bags, from target bags × source instances."""
    values = np.empty((len(positions), len(nearest), len(source.sizes)))
    if not _NEEDS_NO_SORTING.keys() >= set(positions):
        # A block is in order of size, so the bags of one size form a box that is sorted in one call.
        for size, first, count in zip(
            *np.unique(source.sizes, return_index=True, return_counts=True), strict=True
        ):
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
