"""The ways in which ``AutoClassifier`` turns a bag into vectors.

Each also gives a bag's vectors with every instance left out in turn, for about the cost of the vectors.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.linalg import eigh

from milcore.bags import Array, Bags, Progress, bag_sizes
from milcore.classify.leave_out import ranked_without_each, summaries_without_each
from milcore.distances import nearest_distances, pairwise_dial
from milcore.distances.definitions import rank_weights
from milcore.features import as_shares, assign_concepts, count_concepts, find_concepts, summarise

_CONCEPT_NUMBERS = (8, 16, 32, 64)


class View(Protocol):
    def vectors(self, bags: Bags) -> Sequence[Array]:
        """One or more tables of bags × values."""

    def without_each(self, bags: Bags, wholes: Sequence[Array]) -> Sequence[Array]:
        """The tables ``wholes`` with a row for each instance: its bag without it."""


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

    def vectors(self, bags: Bags, progress: Progress | None = None) -> list[Array]:
        other = None if bags is self.prototypes else self.prototypes
        return list(
            pairwise_dial(bags, other, positions=self.positions, n_jobs=self.n_jobs, progress=progress)
        )

    def without_each(self, bags: Bags, wholes: Sequence[Array]) -> list[Array]:
        """An estimate: each distance moves as its direction from the bag to the prototype does."""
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
        """How far along it each instance lies from its bag's mean."""
        return _centre([bag @ self._direction for bag in bags])


def _centre(bags: Bags) -> Bags:
    return [bag - bag.mean(axis=0) for bag in bags]


def _spread(bags: Bags) -> Array:
    """The covariance within bags, each bag counting alike."""
    centred = np.concatenate([bag / np.sqrt(len(bag)) for bag in _centre(bags)])
    return centred.T @ centred / len(bags)
