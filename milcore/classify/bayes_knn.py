"""Bayes-kNN (Wang and Zucker, 2000): learn what the neighbours' labels imply, instead of following them."""

from dataclasses import dataclass

import numpy as np

from milcore.bags import Array
from milcore.classify.citation_knn import CitationKNN, Poll, reach
from milcore.classify.training import Training


@dataclass(eq=False, repr=False)
class BayesKNN(CitationKNN):
    """P(c | votes) ∝ P(c) P(votes | c), where the votes are the class counts among a bag's neighbours.

    Each training bag is polled by those outside its group, and ``outcomes_`` maps each pattern of votes to
    how many bags of each class received it.
    So a minority can win: if bags with one positive neighbour in three were
    mostly positive, the next such bag is too. Two imagined bags, split as the plain vote is, are added to
    every pattern, and settle those never seen. Citers vote only if ``n_citers`` is above 0.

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
        groups = np.arange(len(matrix)) if data.groups is None else data.groups
        for bag, code in enumerate(data.codes):
            distances = np.where(groups == groups[bag], np.inf, matrix[bag])
            votes = self._poll(distances, reaches).votes
            self.outcomes_.setdefault(tuple(votes.tolist()), np.zeros_like(votes))[code] += 1

    def _precedents(self, poll: Poll) -> Array:
        return self.outcomes_.get(tuple(poll.votes.tolist()), np.zeros_like(poll.votes))

    def _rule(self, poll: Poll) -> Array:
        imagined = 2 * (poll.votes + poll.closeness) / (poll.votes.sum() + 1)
        return np.log(self._class_weights * (self._precedents(poll) + imagined))
