"""Aggregation: each bag collapses to one vector, and an ordinary classifier does the rest."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from milcore.bags import Array, Bags, check_name
from milcore.classify.base import BagClassifier
from milcore.classify.training import Training, best_candidate, class_scores, fit_weighted
from milcore.features import STATISTICS, summarise

Summary: TypeAlias = Literal["mean", "minimax", "statistics"]

_STATISTICS = {"mean": ("mean",), "minimax": ("min", "max"), "statistics": (*STATISTICS, "size")}
# The SVM's C, for summaries of total variance 1. The first stands unless another does better.
_COSTS = (1.0, 0.1, 10.0)


@dataclass(eq=False, repr=False)
class AggregateClassifier(BagClassifier):
    """A bag collapses to one vector, and an ordinary classifier decides.

    Parameters
    ----------
    summary : "mean", "minimax" or "statistics"
        The vector holds each feature's mean; or its minimum and maximum; or its mean, deviation, minimum and
        maximum, and the bag's size.
    estimator : scikit-learn classifier or None
        By default it is a linear SVM whose C is chosen on the training bags.
    unit_length : bool or "auto"
        Whether to scale each vector to length 1, so that a few long documents do not outweigh the rest.
        "auto" does so for sparse, non-negative vectors, as word frequencies give.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    estimator_ : scikit-learn classifier
        The fitted classifier of the vectors.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    Examples
    --------
    >>> bags = [[[0], [1]], [[1], [0]], [[0], [9]], [[8], [1]]]
    >>> AggregateClassifier("minimax").fit(bags, [0, 0, 1, 1]).predict([[[1], [7]]])
    array([1])
    """

    summary: Summary = "mean"
    estimator: Any = None
    _: KW_ONLY
    unit_length: bool | Literal["auto"] = "auto"

    def _fit(self, data: Training) -> None:
        summaries = summarise(data.bags, _STATISTICS[check_name(self.summary, _STATISTICS, "summary")])
        automatic = self.unit_length == "auto"
        self.unit_length_ = _like_word_frequencies(summaries) if automatic else bool(self.unit_length)
        vectors = normalize(summaries) if self.unit_length_ else summaries
        estimator, self._centre, self._spread = self.estimator, 0.0, 1.0
        if estimator is None:
            # One divisor for all features frees C from the data's unit and leaves the geometry alone.
            self._centre, self._spread = vectors.mean(axis=0), np.sqrt(vectors.var(axis=0).sum()) or 1.0
            vectors = (vectors - self._centre) / self._spread
            machines = [LinearSVC(C=cost, dual=False, random_state=0) for cost in _COSTS]
            estimator = machines[best_candidate([(svm, vectors) for svm in machines], data)]
        self.estimator_ = fit_weighted(estimator, vectors, data.codes, data.weights)

    def _class_scores(self, bags: Bags) -> Array:
        summaries = summarise(bags, _STATISTICS[self.summary])
        vectors = normalize(summaries) if self.unit_length_ else summaries
        return class_scores(self.estimator_, (vectors - self._centre) / self._spread)


def _like_word_frequencies(summaries: Array) -> bool:
    # With few features, a summary's direction says too little to do without its length.
    return bool(summaries.shape[1] >= 50 and summaries.min() >= 0 and (summaries == 0).mean() > 0.5)
