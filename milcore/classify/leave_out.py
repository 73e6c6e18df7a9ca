"""What a bag would give with each of its instances left out in turn, without measuring every smaller bag."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array, Bags, bag_sizes, stack
from milcore.distances.definitions import rank_weights
from milcore.distances.ground import ground_distances
from milcore.features import summarise


def dial_without_each(bag: Array, others: Bags, position: float, ground: str = "euclidean") -> Array:
    """Instances × others: the dial for the bag without each of its two or more instances.

    >>> dial_without_each(np.array([[0.0], [4.0]]), [np.array([[1.0]])], 0).ravel()
    array([3., 1.])
    """
    nearest, back = np.empty((2, len(bag), len(others)))
    for column, other in enumerate(others):
        table = ground_distances(bag, other, ground)
        nearest[:, column] = table.min(axis=1)
        # An instance of the other bag that loses its nearest neighbour falls back on its second nearest.
        first, second = np.partition(table, 1, axis=0)[:2]
        back[:, column] = np.sort(np.where(table == first, second, first)) @ rank_weights(
            len(other), position
        )
    fewer = ranked_without_each(np.sort(nearest, axis=0), rank_weights(len(bag) - 1, position))
    there, u = np.take_along_axis(fewer, nearest.argsort(axis=0).argsort(axis=0), axis=0), max(position, 0)
    return (1 - u) * (there + back) / 2 + u * np.maximum(there, back)


def ranked_without_each(ranked: Array, weights: Array) -> Array:
    """Weighted sums of sorted columns, without each row in turn. The rows after it move up by one."""
    ranked, sums = np.moveaxis(ranked, -2, -1), np.zeros_like(ranked)
    view = np.moveaxis(sums, -2, -1)
    view[..., 1:] += (weights * ranked[..., :-1]).cumsum(axis=-1)
    view[..., -2::-1] += (weights * ranked[..., 1:])[..., ::-1].cumsum(axis=-1)
    return sums


def summaries_without_each(bags: Bags, statistics: Sequence[str]) -> Array:
    """A row for each instance: the "mean", "std", "min" or "max" of its bag without it."""
    (instances, starts), sizes = stack(bags), bag_sizes(bags)
    n, others = sizes.repeat(sizes)[:, None], np.maximum(sizes - 1, 1).repeat(sizes)[:, None]

    def without(statistic: str) -> Array:
        whole = summarise(bags, [statistic]).repeat(sizes, axis=0)
        if statistic == "mean":
            return whole + (whole - instances) / others
        if statistic == "std":
            away = instances - summarise(bags, ["mean"]).repeat(sizes, axis=0)
            return np.sqrt(np.maximum(whole**2 - away**2 / others, 0) * n / others)
        pick, neutral = (np.minimum, np.inf) if statistic == "min" else (np.maximum, -np.inf)
        holds = instances == whole
        alone = holds & (np.add.reduceat(holds, starts, dtype=int) == 1).repeat(sizes, axis=0) & (n > 1)
        second = pick.reduceat(np.where(holds, neutral, instances), starts)
        return np.where(alone, second.repeat(sizes, axis=0), whole)

    return np.hstack([without(statistic) for statistic in statistics])
