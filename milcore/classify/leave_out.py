"""A bag's distances with each of its instances left out in turn, from one table of instance distances."""

from collections.abc import Collection

import numpy as np

from milcore.bags import Array, Bags
from milcore.distances.definitions import rank_weights
from milcore.distances.ground import ground_distances


def dial_without_each(
    bag: Array, others: Bags, positions: Collection[float], ground: str = "euclidean"
) -> Array:
    """Positions × instances × others: the dial for the bag without each of its two or more instances.

    Measuring every smaller bag afresh would cost as many times more as the bag has instances.

    >>> dial_without_each(np.array([[0.0], [4.0]]), [np.array([[1.0]])], [0]).ravel()
    array([3., 1.])
    """
    outward = np.maximum(list(positions), 0)[:, None]
    own_weights = np.array([rank_weights(len(bag) - 1, t) for t in positions])
    distances = np.empty((len(positions), len(bag), len(others)))
    for column, other in enumerate(others):
        table = ground_distances(bag, other, ground)
        there = _averages_without_each(table.min(axis=1), own_weights)
        # An instance of the other bag that loses its nearest neighbour falls back on its second nearest.
        first, second = np.partition(table, 1, axis=0)[:2]
        nearest = np.sort(np.where(table == first, second, first), axis=1)
        back = np.array([rank_weights(len(other), t) for t in positions]) @ nearest.T
        distances[:, :, column] = (1 - outward) * (there + back) / 2 + outward * np.maximum(there, back)
    return distances


def _averages_without_each(values: Array, weights: Array) -> Array:
    """Without one value, the smaller ones keep their ranks and the larger ones move down by one."""
    order = values.argsort()
    averages = np.zeros((len(weights), len(values)))
    averages[:, order[1:]] += (weights * values[order[:-1]]).cumsum(axis=1)
    averages[:, order[-2::-1]] += (weights * values[order[1:]])[:, ::-1].cumsum(axis=1)
    return averages
