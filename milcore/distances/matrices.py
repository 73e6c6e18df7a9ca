"""Distances between bags: one value, or a whole matrix."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, Bags, BagsLike, Progress, bag_sizes, check_bags
from milcore.distances.blocks import Block, check_sides, tiled_matrix
from milcore.distances.definitions import by_definition, emd, matching
from milcore.distances.dial import pairwise_dial
from milcore.distances.ground import from_raw
from milcore.distances.registry import Choice, check_choice
from milcore.distances.sums import SUM_BLOCK, pair_sums, raw_table
from milcore.distances.transport import penalties

# Each pair is a separate optimisation, so small tiles keep progress fine and workers evenly loaded.
_SOLVER_INSTANCES, _SOLVER_BAGS = 256, 24
# Beyond this many subtractions, the matrix engine is faster for one pair too, and needs less memory.
_MOST_BY_DEFINITION = 1_000_000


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
