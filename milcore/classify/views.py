"""Ways to turn a bag into vectors, and the same with each of its instances left out in turn.

That costs about as much as the vectors do, since the smaller bags are never measured.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh

from milcore.bags import Array, Bags, Progress, bag_sizes, stack
from milcore.distances import nearest_distances, pairwise_dial
from milcore.distances.definitions import blend, rank_weights
from milcore.distances.ground import ground_distances
from milcore.features import as_shares, assign_concepts, count_concepts, find_concepts, summarise

_CONCEPT_NUMBERS = (8, 16, 32, 64)


@dataclass(frozen=True, eq=False)
class Pooled:
    """Statistics, over the bag, of the values that ``describe`` gives each instance."""

    statistics: tuple[str, ...]
    describe: Callable[[Bags], Bags] = list

    def vectors(self, bags: Bags) -> list[Array]:
        return [summarise(self.describe(bags), self.statistics)]

    def without_each(self, bags: Bags, wholes: Sequence[Array]) -> list[Array]:
        return [summaries_without_each(self.describe(bags), self.statistics)]


@dataclass(frozen=True, eq=False)
class Dial:
    """The distances to some bags, in a table for each position of the dial."""

    prototypes: Bags
    positions: Sequence[float]
    n_jobs: int | None

    def vectors(self, bags: Bags, progress: Progress | None = None) -> Array:
        other = None if bags is self.prototypes else self.prototypes
        return pairwise_dial(bags, other, positions=self.positions, n_jobs=self.n_jobs, progress=progress)

    def without_each(self, bags: Bags, wholes: Sequence[Array]) -> list[Array]:
        """Estimate the smaller bags' distances by the change in their direction to the prototype."""
        sizes = bag_sizes(bags)
        nearest = nearest_distances(np.concatenate(bags), self.prototypes)
        tables = np.repeat(wholes, sizes, axis=1)
        for size in np.unique(sizes[sizes > 1]):
            rows = np.flatnonzero(np.repeat(sizes, sizes) == size).reshape(-1, size)
            order = nearest[rows].argsort(axis=1)
            ranked, ranks = np.take_along_axis(nearest[rows], order, axis=1), order.argsort(axis=1)
            for table, position in zip(tables, self.positions, strict=True):
                fewer = ranked_without_each(ranked, rank_weights(size - 1, position))
                change = fewer - (rank_weights(size, position) @ ranked)[:, None]
                table[rows] += np.take_along_axis(change, ranks, axis=1)
        return list(tables)


class Shares:
    """Each concept's share of the bag, for coarse and fine concepts side by side.

    With ``centred``, instances count from their bag's mean, so whatever moves a whole bag drops out.
    """

    def __init__(self, bags: Bags, centred: bool, random_state: Any) -> None:
        self._centred = centred
        self._models = find_concepts(_centre(bags) if centred else bags, _CONCEPT_NUMBERS, random_state)

    def vectors(self, bags: Bags) -> list[Array]:
        return [np.hstack([as_shares(counts) for _, counts in self._counts(bags)])]

    def without_each(self, bags: Bags, wholes: Sequence[Array]) -> list[Array]:
        sizes, fewer = bag_sizes(bags), []
        for concepts, counts in self._counts(bags):
            fewer.append(counts.repeat(sizes, axis=0))
            fewer[-1][np.arange(sizes.sum()), np.concatenate(concepts)] -= 1
        return [np.hstack(fewer) / np.maximum(sizes - 1, 1).repeat(sizes)[:, None]]

    def _counts(self, bags: Bags) -> Iterator[tuple[list[Array], Array]]:
        bags = _centre(bags) if self._centred else bags
        for model in self._models:
            yield (concepts := assign_concepts(model, bags)), count_concepts(concepts, model.n_clusters)


View = Pooled | Dial | Shares
"""``vectors`` gives tables of bags × values. ``without_each`` gives them with a row for each instance."""


class Contrast:
    """The one direction in which the bags of one class spread most beyond those of the other.

    A few shifted instances widen their bag in the direction of the shift, wherever the bag as a whole lies.
    """

    def __init__(self, bags: Bags, positive: Array) -> None:
        wide, narrow = (_spread([bags[i] for i in np.flatnonzero(side)]) for side in (positive, ~positive))
        usual = (wide + narrow) / 2
        # Without this floor, a direction in which next to nothing varies would win by chance.
        usual += (usual.diagonal().mean() or 1.0) / 4 * np.eye(len(usual))
        excess, directions = eigh(wide - narrow, usual)
        self._direction = directions[:, [np.abs(excess).argmax()]]

    def __call__(self, bags: Bags) -> Bags:
        """Measure how far along the direction each instance lies from its bag's mean."""
        return _centre([bag @ self._direction for bag in bags])


def _centre(bags: Bags) -> Bags:
    return [bag - bag.mean(axis=0) for bag in bags]


def _spread(bags: Bags) -> Array:
    """Return the covariance within bags, each bag counting alike."""
    centred = np.concatenate([bag / np.sqrt(len(bag)) for bag in _centre(bags)])
    return centred.T @ centred / len(bags)


def dial_without_each(bag: Array, others: Bags, position: float, ground: str = "euclidean") -> Array:
    """Measure the dial from the bag without each of its two or more instances to each of the others.

    >>> dial_without_each(np.array([[0.0], [4.0]]), [np.array([[1.0]])], 0).ravel()
    array([3., 1.])
    """
    nearest, back = np.empty((2, len(bag), len(others)))
    for column, other in enumerate(others):
        table = ground_distances(bag, other, ground)
        nearest[:, column] = table.min(axis=1)
        # An instance of the other bag that loses its nearest neighbour falls back on its second nearest.
        first, second = np.partition(table, 1, axis=0)[:2]
        fallen_back = np.where(table == first, second, first)
        back[:, column] = np.sort(fallen_back) @ rank_weights(len(other), position)
    fewer = ranked_without_each(np.sort(nearest, axis=0), rank_weights(len(bag) - 1, position))
    there = np.take_along_axis(fewer, nearest.argsort(axis=0).argsort(axis=0), axis=0)
    return blend(there, back, position)


def ranked_without_each(ranked: Array, weights: Array) -> Array:
    """Return weighted sums of sorted columns, without each row in turn. The rows after it move up by one."""
    ranked, sums = np.moveaxis(ranked, -2, -1), np.zeros_like(ranked)
    view = np.moveaxis(sums, -2, -1)
    view[..., 1:] += (weights * ranked[..., :-1]).cumsum(axis=-1)
    view[..., -2::-1] += (weights * ranked[..., 1:])[..., ::-1].cumsum(axis=-1)
    return sums


def summaries_without_each(bags: Bags, statistics: Sequence[str]) -> Array:
    """Give each instance the "mean", "std", "min" or "max" of its bag without it."""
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
