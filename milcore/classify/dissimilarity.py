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
    metric, ground, position, penalty
        The bag distance, as for :func:`milcore.distances.pairwise`. ``position`` is for "dial" and
        ``penalty`` for "matching".
    classifier
        "parzen", "knn", "ridge", or any scikit-learn classifier.
    prototypes
        How many training bags to measure against, drawn evenly from the classes. None takes them all.

    Attributes
    ----------
    prototypes_
        The prototypes' positions among the training bags.
    classifier_
        The fitted rule, with its ``bandwidth_``, ``k_`` or ``penalty_``. For an estimator, its fitted clone.

    >>> bags = [[[0.0], [1.0]], [[0.0], [1.2]], [[0.0], [9.0]], [[0.2], [8.0]]]
    >>> DissimilarityClassifier().fit(bags, [0, 0, 1, 1]).predict([[[0.1], [8.5]]])
    array([1])

    Reference: Cheplygina, Tax and Loog, "Does one rotten apple spoil the whole barrel?" (2012).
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
