"""Citation-kNN and Bayes-kNN (Wang and Zucker, 2000): a bag's class from the labels of its neighbours."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from milcore.bags import Array, BagsLike
from milcore.classify.base import ClassWeight, DistanceBasedClassifier
from milcore.classify.training import Training
from milcore.distances import Metric


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Who votes on one bag. Voters are positions among the training bags, nearest first."""

    references: Array
    citers: Array
    distances: Array
    """From the bag to every training bag."""
    reaches: Array
    """For every training bag, the distance within which it cites a newcomer."""
    votes: Array
    """For each class, its references plus its citers. A bag that is both votes twice."""
    scores: Array
    """For each class, on a log scale. The largest wins."""
    precedents: Array | None = None
    """For Bayes-kNN: how many training bags of each class got the same votes."""


@dataclass(eq=False, repr=False)
class CitationKNN(DistanceBasedClassifier):
    """A bag's nearest bags vote, and so do those that count it among their nearest.

    The first are its references, and the second its citers. A class scores log(1 + votes + closeness).
    Closeness is less than one vote, so it only breaks ties.

    Parameters
    ----------
    n_references : int
        The number of a bag's nearest training bags that vote.
    n_citers : int
        A training bag also votes if it would count the bag among this many nearest of its own.
    metric : str or callable
        A name in ``milcore.distances.DISTANCES``, or any function of two arrays.
    metric_params : dict or None
        The distance's parameters, as for :func:`milcore.distances.distance`.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Wang and Zucker, ICML 2000.

    Examples
    --------
    >>> bags = [[[0]], [[1]], [[2]], [[10]], [[11]], [[12]]]
    >>> model = CitationKNN(n_references=1, n_citers=1).fit(bags, list("aaabbb"))
    >>> near = model.neighbourhoods([[[10.4]]])[0]
    >>> near.references, near.citers, near.votes
    (array([3]), array([3, 4]), array([0, 3]))
    """

    n_references: int = 2
    n_citers: int = 4
    metric: Metric = "hausdorff"
    _: KW_ONLY
    metric_params: dict[str, Any] | None = None
    class_weight: ClassWeight = None
    n_jobs: int | None = None

    def neighbourhoods(self, bags: BagsLike) -> list[Neighbourhood]:
        """Find who votes on each bag.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of Neighbourhood
            Each bag's ``references`` and ``citers``, as positions among the training bags, and the ``votes``.
        """
        return [self._vote(row) for row in self._measure(self._scaled(bags), self.bags_)]

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        if self.n_references < 1 or self.n_citers < 0:
            raise ValueError("n_references must be at least 1, and n_citers at least 0.")
        self._codes = data.codes
        self._class_weights = np.bincount(data.codes, data.weights) / np.bincount(data.codes)
        self._reach = reach(matrix, self.n_citers)

    def _score_matrix(self, matrix: Array) -> Array:
        return np.array([self._vote(row).scores for row in matrix])

    def _poll(self, distances: Array, reaches: Array) -> tuple[Array, Array, Array]:
        """Return references, citers and votes. A training bag at an infinite distance takes no part."""
        order = np.argsort(distances, kind="stable")
        order = order[np.isfinite(distances[order])]
        references = order[: self.n_references]
        # A tie with the last of a bag's nearest does not count, whichever way it was rounded.
        citers = order[distances[order] < reaches[order] * (1 - 1e-9)]
        voters = self._codes[np.concatenate([references, citers])]
        return references, citers, np.bincount(voters, minlength=len(self._class_weights))

    def _vote(self, distances: Array) -> Neighbourhood:
        references, citers, votes = self._poll(distances, self._reach)
        nearest = np.full(len(votes), np.inf)
        np.minimum.at(nearest, self._codes, distances)
        # One more vote is shared among the classes by the closeness of their nearest bags.
        # The small addition keeps a distance of 0 from taking all of it, at any scale.
        inverse = 1 / (nearest + (1e-6 * distances.max() or 1.0))
        scores, precedents = self._rule(votes, inverse / inverse.sum())
        return Neighbourhood(references, citers, distances, self._reach, votes, scores, precedents)

    def _rule(self, votes: Array, closeness: Array) -> tuple[Array, Array | None]:
        return np.log1p(self._class_weights * (votes + closeness)), None


def reach(matrix: Array, rank: int) -> Array:
    """Return each bag's distance to its ``rank``-th nearest other bag.

    It cites any newcomer nearer than that.
    """
    if rank == 0 or rank >= len(matrix):
        return np.full(len(matrix), np.inf if rank else 0.0)
    return np.array([np.partition(np.delete(row, i), rank - 1)[rank - 1] for i, row in enumerate(matrix)])


def held_out_neighbourhood(model: CitationKNN, matrix: Array, codes: Array, bag: int) -> Neighbourhood:
    """Return the vote on one bag of a distance matrix, by all the others. Positions are rows of the matrix.

    ``codes`` number the classes from 0. Each class needs a bag other than the one held out.
    """
    others = np.delete(np.arange(len(matrix)), bag)
    fitted = clone(model)
    fitted._fit_matrix(matrix[np.ix_(others, others)], Training([], codes[others], np.ones(len(others))))
    near = fitted._vote(matrix[bag, others])
    voters = {"references": others[near.references], "citers": others[near.citers]}
    return replace(near, **voters, distances=matrix[bag], reaches=np.insert(near.reaches, bag, 0.0))


@dataclass(eq=False, repr=False)
class BayesKNN(CitationKNN):
    """A bag gets the class that is most probable given the labels of its nearest bags.

    P(c | votes) ∝ P(c) P(votes | c), where the votes are the class counts among a bag's neighbours. Each
    training bag is polled by those outside its group. So a minority can win: if bags with one positive
    neighbour in three were mostly positive, the next such bag is too. Two imagined bags, split as the plain
    vote is, are added to every pattern, and settle those never seen.

    Parameters
    ----------
    n_references : int
        The number of a bag's nearest training bags that vote.
    n_citers : int
        A training bag also votes if it would count the bag among this many nearest of its own.
    metric : str or callable
        A name in ``milcore.distances.DISTANCES``, or any function of two arrays.
    metric_params : dict or None
        The distance's parameters, as for :func:`milcore.distances.distance`.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    outcomes_ : dict
        For each pattern of votes, how many training bags of each class received it.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Wang and Zucker, ICML 2000.

    Examples
    --------
    >>> bags = [[[0]], [[1]], [[2]], [[10]], [[11]], [[12]]]
    >>> BayesKNN(n_references=2).fit(bags, list("aaabbb")).outcomes_
    {(2, 0): array([3, 0]), (0, 2): array([0, 3])}
    """

    n_references: int = 3
    n_citers: int = 0

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        super()._fit_matrix(matrix, data)
        # Without the polled bag, those that had it among their nearest reach one neighbour further.
        reaches = reach(matrix, self.n_citers + 1) if self.n_citers else self._reach
        self.outcomes_: dict[tuple[int, ...], Array] = {}
        for bag, code in enumerate(data.codes):
            distances = np.where(data.units == data.units[bag], np.inf, matrix[bag])
            votes = self._poll(distances, reaches)[-1]
            self.outcomes_.setdefault(tuple(votes.tolist()), np.zeros_like(votes))[code] += 1

    def _rule(self, votes: Array, closeness: Array) -> tuple[Array, Array]:
        precedents = self.outcomes_.get(tuple(votes.tolist()), np.zeros_like(votes))
        imagined = 2 * (votes + closeness) / (votes.sum() + 1)
        return np.log(self._class_weights * (precedents + imagined)), precedents
