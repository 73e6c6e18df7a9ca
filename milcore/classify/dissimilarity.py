"""Classification in dissimilarity space: a bag becomes its vector of distances to the training bags."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from milcore.bags import Array, check_name
from milcore.classify.base import DistanceBasedClassifier
from milcore.classify.training import Training, class_scores, fit_weighted
from milcore.classify.vector_rules import NearestNeighbours, Parzen, Ridge
from milcore.distances import Metric, distance_info
from milcore.features import draw_prototypes

RULES: dict[str, Any] = {"parzen": Parzen, "knn": NearestNeighbours, "ridge": Ridge}


@dataclass(eq=False, repr=False)
class DissimilarityClassifier(DistanceBasedClassifier):
    """A bag B becomes its vector (d(B, P₁), …, d(B, Pₙ)) to prototype bags, and a vector rule decides.

    Parzen and k-NN use Euclidean distances between those vectors, which is not k-NN on the bag distances.
    Their bandwidth and k, and the ridge penalty, come from leave-one-out on the training bags.

    Parameters
    ----------
    metric : str or callable
        A name in ``milcore.distances.DISTANCES``, or any function of two arrays.
    classifier : "parzen", "knn", "ridge" or a scikit-learn classifier
        The rule on the vectors.
    ground, position, penalty
        The distance's parameters, as for :func:`milcore.distances.distance`. ``position`` is for "dial" and
        ``penalty`` for "matching".
    prototypes : int or None
        How many training bags to measure against, drawn evenly from the classes. None takes them all.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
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
    prototypes_ : ndarray
        The prototypes' positions among the training bags.
    classifier_ : object
        The fitted rule, with its ``bandwidth_``, ``k_`` or ``penalty_``, or the estimator's fitted clone.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Cheplygina, Tax and Loog, "Does one rotten apple spoil the whole barrel?" (2012).

    Examples
    --------
    >>> bags = [[[0.0], [1.0]], [[0.0], [1.2]], [[0.0], [9.0]], [[0.2], [8.0]]]
    >>> DissimilarityClassifier().fit(bags, [0, 0, 1, 1]).predict([[[0.1], [8.5]]])
    array([1])
    """

    metric: Metric = "meanmin"
    classifier: Any = "parzen"
    _: KW_ONLY
    ground: str = "euclidean"
    position: float = 0.0
    penalty: float | None = None
    prototypes: int | None = None
    random_state: Any = 0
    n_jobs: int | None = None

    def _params(self) -> dict[str, Any]:
        params, info = {}, distance_info(self.metric)
        for name, default in (("ground", "euclidean"), ("position", 0.0), ("penalty", None)):
            if name in info.parameters:
                params[name] = getattr(self, name)
            else:
                self._unused(f"with metric={info.name!r}", **{name: default})
        return params

    def _can_share_matrix(self) -> bool:
        # Prototypes are there to avoid the whole matrix.
        return self.prototypes is None and super()._can_share_matrix()

    def _choose_prototypes(self, codes: Array) -> Array:
        self.prototypes_ = draw_prototypes(codes, self.prototypes, self.random_state)
        return self.prototypes_

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        if isinstance(self.classifier, str):
            rule = RULES[check_name(self.classifier, RULES, "classifier")]
            self.classifier_ = rule().fit(matrix, data, self.prototypes_)
        else:
            self.classifier_ = fit_weighted(self.classifier, matrix, data.codes, data.weights)

    def _score_matrix(self, matrix: Array) -> Array:
        if isinstance(self.classifier, str):
            return self.classifier_.scores(matrix)
        return class_scores(self.classifier_, matrix)
