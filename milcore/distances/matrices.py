"""Distances between bags: one value, a whole matrix, or the dial's matrices, and how long they take."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from timeit import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, Bags, BagsLike, DataError, Progress, bag_sizes, check_bags, check_name
from milcore.distances.blocks import SUM_BLOCK, Block, check_sides, pair_sums, raw_table, tiled_matrix
from milcore.distances.definitions import by_definition, emd, matching, penalties, rank_weights
from milcore.distances.ground import GROUNDS, from_raw
from milcore.distances.nearest import block_size, nearest_both_ways
from milcore.distances.registry import DISTANCES, Choice, check_choice, check_position

# Each pair is a separate optimisation, so small tiles keep progress fine and workers evenly loaded.
_SOLVER_INSTANCES, _SOLVER_BAGS = 256, 24
# Beyond this many subtractions, the matrix engine is faster for one pair too, and needs less memory.
_MOST_BY_DEFINITION = 1_000_000

_NEEDS_NO_SORTING = {-1.0: np.minimum, 0.0: np.add, 1.0: np.maximum}

# Work that looks shorter than the first is not worth timing. A timed piece should take about the second.
_BRIEF, _PIECE = 0.5, 0.04
_paces: dict[tuple[object, ...], float] = {}


def distance(a: ArrayLike, b: ArrayLike, metric: str = "meanmin", **params: Any) -> float:
    """The distance between two bags. ``DISTANCES`` gives each metric's formula and parameters.

    - ``ground``: "euclidean" (the default), "sqeuclidean", "manhattan" or "cosine".
    - ``position``, for "dial": from −1 (minmin) through 0 (meanmin, the default) to 1 (Hausdorff).
    - ``penalty``, for "matching": the constant cost of an instance left over. Without it the cost is the
      instance's distance to the point ``omega`` (by default the origin), or 1 under cosine distance.

    >>> distance([[0, 0], [4, 0]], [[1, 0]], "hausdorff")
    3.0
    """
    first, second = check_bags([a, b])
    if first.size * len(second) <= _MOST_BY_DEFINITION:
        return float(by_definition(first, second, check_choice(metric, params, first.shape[1])))
    return float(pairwise([first], [second], metric, **params)[0, 0])


def pairwise(
    bags: BagsLike,
    other: BagsLike | None = None,
    metric: str = "meanmin",
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    **params: Any,
) -> Array:
    """The ``distance`` from each bag to each of ``other``, or between all bags. Nothing is scaled.

    >>> pairwise([[[0, 0], [4, 0]], [[1, 0]]], metric="meanmin")
    array([[0. , 1.5],
           [1.5, 0. ]])
    """
    if isinstance(other, str):
        raise ValueError(f"The second argument is the other bags. Write metric={other!r}.")
    rows, columns = check_sides(bags, other)
    choice = check_choice(metric, params, rows[0].shape[1])
    shared: dict[str, Any] = {"ground": choice.ground, "n_jobs": n_jobs, "progress": progress}
    if choice.position is not None:
        return pairwise_dial(rows, columns, positions=[choice.position], **shared)[0]
    if metric in ("matching", "emd"):
        tile = partial(_solved_tile, choice=choice)
        size = min(_SOLVER_INSTANCES, _SOLVER_BAGS * int(np.median(bag_sizes(rows))))
        return tiled_matrix(tile, rows, columns, block_size=size, prefer=None, **shared)
    if metric == "centroid":
        rows, columns = _centroids(rows), columns and _centroids(columns)
    tile = partial(_mean_tile, ground=choice.ground)
    return tiled_matrix(tile, rows, columns, block_size=SUM_BLOCK, **shared)


def _centroids(bags: Bags) -> Bags:
    return [bag.mean(axis=0, keepdims=True) for bag in bags]


def _mean_tile(a: Block, b: Block, ground: str) -> Array:
    return pair_sums(a, b, ground, partial(from_raw, ground=ground)) / np.outer(a.sizes, b.sizes)


def _solved_tile(a: Block, b: Block, choice: Choice) -> Array:
    # A large bag is a block of its own, and its table against itself could fill the memory.
    if len(a.sizes) == len(b.sizes) == 1 and np.array_equal(a.points, b.points):
        return np.zeros((1, 1))
    table = from_raw(raw_table(a, slice(None), b, choice.ground), choice.ground)
    penalties_a, penalties_b = penalties(a.points, choice), penalties(b.points, choice)
    values = np.zeros((len(a.sizes), len(b.sizes)))
    for i, j in np.ndindex(values.shape):
        if a is b and j <= i:
            continue
        lengths = table[a.spans[i], b.spans[j]]
        w = penalties_a[a.spans[i]] if a.sizes[i] > b.sizes[j] else penalties_b[b.spans[j]]
        values[i, j] = emd(lengths) if choice.metric == "emd" else matching(lengths, w)
    return values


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


def estimated_seconds(bags: BagsLike, metric: str = "meanmin", ground: str = "euclidean") -> float:
    """Seconds for ``pairwise(bags)`` on one core, from timing a few of the bags. Good to a factor of three.

    >>> bags = np.random.default_rng(0).random((200, 600, 2))
    >>> estimated_seconds(bags, "emd") > 10 * estimated_seconds(bags)
    True
    """
    check_name(metric, DISTANCES, "metric")
    checked = check_bags(bags)
    sizes, kind = bag_sizes(checked), (checked[0].shape[1], metric, ground)
    whole = _work(sizes, *kind)
    if whole < _BRIEF:
        return whole
    # Bags of all sizes, and so few that only very large ones have to be cut short.
    count, cap = len(sizes), sizes.max()
    while _work(np.minimum(sizes[chosen := _spread(sizes, count)], cap), *kind) > _PIECE and cap > 1:
        count, cap = (int(0.8 * count), cap) if count > 4 else (count, int(0.8 * cap))
    piece = [checked[i][:cap] for i in chosen]
    # A page asks at every rerun.
    if (key := (len(sizes), sizes.sum(), *kind)) not in _paces:
        with suppress(DataError):
            seconds = min(repeat(lambda: pairwise(piece, metric=metric, ground=ground), number=1, repeat=2))
            _paces[key] = seconds / _work(bag_sizes(piece), *kind)
    return whole * _paces.get(key, 1.0)


def _spread(sizes: Array, count: int) -> Array:
    return sizes.argsort(kind="stable")[((np.arange(count) + 0.5) * len(sizes) / count).astype(int)]


def _work(sizes: Array, n_features: int, metric: str, ground: str) -> float:
    """Roughly the seconds on a laptop. Timing corrects the level, so it is the growth that matters."""

    def over_pairs(values: Array) -> float:
        return float(values.sum() ** 2 - (values**2).sum()) / 2

    ones = np.ones(len(sizes))
    sizes = ones if metric == "centroid" else sizes.astype(float)
    per_feature = 8e-10 if ground == "manhattan" else 8e-11
    seconds = over_pairs(sizes) * (2e-9 + per_feature * n_features) + over_pairs(ones) * 5e-8
    if metric in ("matching", "emd"):
        overhead, solver = (2e-5, 5e-9) if metric == "matching" else (1e-4, 1e-8)
        seconds += over_pairs(ones) * overhead + solver * over_pairs(sizes**1.2)
    return seconds
