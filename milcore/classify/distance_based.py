"""The base of classifiers that see bags only through a matrix of distances or kernel values."""

from copy import copy

import numpy as np

from milcore.bags import Array, Bags, Progress
from milcore.classify.base import BagClassifier
from milcore.classify.training import Training


class DistanceBasedClassifier(BagClassifier):
    """A subclass writes ``_measure``, ``_fit_matrix`` and ``_score_matrix``.

    An entry of the matrix must depend on its two bags and the parameters alone. Cross-validation then
    measures all bags once and cuts each fold's matrices out of that, and nothing leaks from the test bags.
    """

    def _measure(self, bags: Bags, other: Bags | None = None, progress: Progress | None = None) -> Array:
        """The matrix from ``bags`` to ``other``, or among ``bags``."""
        raise NotImplementedError

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        """Learn from the square matrix of the training bags, without changing it."""
        raise NotImplementedError

    def _score_matrix(self, matrix: Array) -> Array:
        """Class scores from the matrix of new bags × training bags."""
        raise NotImplementedError

    def _can_share_matrix(self) -> bool:
        """Whether, with these parameters, one matrix of all bags may serve every fold."""
        return True

    def _fit(self, data: Training) -> None:
        self.bags_ = data.bags
        self._fit_matrix(self._measure(data.bags, progress=data.part(0, 0.8).progress), data.part(0.8, 1))

    def _class_scores(self, bags: Bags) -> Array:
        return self._score_matrix(self._measure(bags, self.bags_))

    def _held_out_scores(
        self,
        matrix: Array,
        codes: Array,
        weights: Array,
        train: Array,
        test: Array,
        groups: Array | None = None,
    ) -> Array:
        """Class scores of the ``test`` bags. ``codes``, ``weights`` and ``groups`` are the training bags'."""
        model = copy(self)
        model._fit_matrix(matrix[np.ix_(train, train)], Training([], codes, weights, groups))
        return model._score_matrix(matrix[np.ix_(test, train)])
