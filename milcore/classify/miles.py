"""MILES: every training instance becomes a feature of bags, and a sparse SVM selects a few."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.svm import LinearSVC

from milcore.bags import Array, Bags, Progress, bag_sizes
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.training import Training, auc, inner_folds, solver_lock
from milcore.distances import nearest_distances
from milcore.estimators import quiet_solver
from milcore.features import draw_prototypes

# The widths tried, as multiples of the median distance from an instance to its nearest one in another bag.
WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)
# Large data offers a sample of its instances, so that the table of bags × candidates stays this small.
_MOST_CANDIDATES = 10_000
_MOST_VALUES = 5_000_000
# A few rounds of the solver are enough to tell the widths apart.
_INNER_ROUNDS = 3
_NEW_FEATURES, _TOLERANCE = 30, 0.05


def similarity(distances: Array, width: float) -> Array:
    """Return exp(−d² / σ²). The exponent is capped, since underflow is slow."""
    return np.exp(-np.minimum((distances / width) ** 2, 50))


@dataclass(frozen=True, eq=False)
class SelectedInstances:
    """A bag scores Σ_k weight_k × (its largest similarity to instance k) + intercept."""

    instances: Array
    weights: Array
    intercept: float
    width: float

    def similarities(self, bags: Bags) -> Bags:
        return [similarity(cdist(bag, self.instances), self.width) for bag in bags]

    def scores(self, similarities: Array) -> Array:
        """Score each row for the two classes."""
        return np.outer(similarities @ self.weights + self.intercept, [0, 1])


class Embedding:
    """The distance from each training bag to each candidate instance. One table serves every width."""

    def __init__(self, data: Training, C: float, random_state: Any) -> None:
        bags, positive = data.bags, data.positive
        owners = np.repeat(np.arange(len(bags)), bag_sizes(bags))
        affordable = min(_MOST_CANDIDATES, _MOST_VALUES // len(bags))
        rows = draw_prototypes(positive[owners], affordable, random_state)
        self.candidates, self.owners = np.concatenate(bags)[rows], owners[rows]
        distances = nearest_distances(self.candidates, bags, progress=data.progress)
        self.distances = np.ascontiguousarray(distances.T)
        # The costs sum to 100 C, so the penalty weighs alike for any number of bags.
        self.positive, self.costs = positive, 100 * C * data.weights / data.weights.sum()
        self.folds = inner_folds(data.codes, data.groups, random_state=random_state)
        apart = self.distances[self.distances > 0]
        self.typical = float(np.median(apart)) if apart.size else 1.0

    def select(self, width: float) -> SelectedInstances:
        weights, intercept = fit_sparse_svm(similarity(self.distances, width), self.positive, self.costs)
        return SelectedInstances(self.candidates[weights != 0], weights[weights != 0], intercept, width)

    def held_out_margins(self, width: float) -> Array:
        """Return each bag's score from an inner fold that saw neither the bag nor its instances."""
        margins, features = np.zeros(len(self.positive)), similarity(self.distances, width)
        for train, test in self.folds:
            usable = np.isin(self.owners, train)
            weights, intercept = fit_sparse_svm(
                features[train], self.positive[train], self.costs[train], usable, _INNER_ROUNDS
            )
            margins[test] = features[test] @ weights + intercept
        return margins

    def best_width(self, progress: Progress) -> float:
        """Return the width with the best held-out AUC. Among equals, the least loss wins."""

        def merit(width: float) -> tuple[float, float]:
            progress(widths.index(width) / len(widths))
            margins = self.held_out_margins(width)
            shortfalls = np.maximum(1 - np.where(self.positive, margins, -margins), 0)
            return auc(margins, self.positive), -self.costs @ shortfalls**2

        # With nothing to choose by, the first stands, so the middle width comes first.
        widths = [self.typical * share for share in sorted(WIDTHS, key=lambda w: abs(np.log(w)))]
        return max(widths, key=merit)


@dataclass(eq=False, repr=False)
class MILES(BinaryBagClassifier):
    """Every training instance becomes a feature of bags, and a sparse SVM selects a few.

    The feature of an instance x is the largest exp(−‖x − b‖² / σ²) over the bag's instances b. The SVM has an
    L1 penalty and the squared hinge loss.

    Parameters
    ----------
    width : float or None
        σ, in scaled units. None chooses it by cross-validation on the training bags.
    C : float
        A larger C selects more instances.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    instances_ : ndarray
        The selected instances, in the data's units.
    coef_, intercept_ : ndarray, float
        Their weights, and the SVM's intercept.
    width_ : float
        The σ in use.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Chen, Bi and Wang, "MILES: Multiple-instance learning via embedded instance selection" (2006).

    Examples
    --------
    >>> bags = [[[0], [5]], [[5], [9]], [[5], [2]], [[0], [9]], [[2], [9]], [[0], [2]]]
    >>> MILES(width=1).fit(bags, [1, 1, 1, 0, 0, 0]).instances_[0]
    array([5.])
    """

    width: float | None = None
    C: float = 1.0
    _: KW_ONLY
    random_state: Any = 0

    def _fit_binary(self, data: Training) -> None:
        if self.C <= 0 or (self.width is not None and self.width <= 0):
            raise ValueError("C and width must be above 0.")
        embedding = Embedding(data.part(0, 0.6), self.C, self.random_state)
        self.width_ = embedding.best_width(data.part(0.6, 1).report) if self.width is None else self.width
        self._selected = embedding.select(self.width_)
        self.instances_ = self.scaling_.unscaled(self._selected.instances)
        self.coef_, self.intercept_ = self._selected.weights, self._selected.intercept

    def _margin(self, bags: Bags) -> Array:
        largest = [self._selected.similarities([bag])[0].max(axis=0) for bag in bags]
        return self._selected.scores(np.array(largest))[:, 1]

    def _instance_margins(self, bags: Bags) -> list[Array]:
        """Return the score that each instance would get as a bag of its own."""
        return [self._selected.scores(each)[:, 1] for each in self._selected.similarities(bags)]


def fit_sparse_svm(
    features: Array, positive: Array, costs: Array, usable: Array | None = None, rounds: int = 30
) -> tuple[Array, float]:
    """Find the w and b that minimise ‖w‖₁ + Σ cost × max(0, 1 − y (w · x + b))², on ``usable`` features.

    Few weights end up nonzero, so the solver sees a working set only. Each round adds the features whose
    slope exceeds the penalty's, until there are none or ``rounds`` are over.

    >>> w, b = fit_sparse_svm(np.array([[1.0, 0.5], [0.0, 0.5]]), np.array([True, False]), np.full(2, 9.0))
    >>> w.nonzero()
    (array([0]),)
    """
    signs = np.where(positive, 1.0, -1.0)
    w, b = np.zeros(features.shape[1]), float(np.average(signs, weights=costs))
    margins = np.full(len(signs), b)
    for _ in range(rounds):
        slopes = np.abs(2 * costs * signs * np.maximum(1 - signs * margins, 0) @ features) * (w == 0)
        wanted = np.flatnonzero((slopes > 1 + _TOLERANCE) & (True if usable is None else usable))
        if not wanted.size:
            break
        steepest = wanted[np.argsort(-slopes[wanted], kind="stable")[:_NEW_FEATURES]]
        working = np.union1d(w.nonzero()[0], steepest)
        w[working], b = _solve(features[:, working], positive, costs)
        margins = features[:, working] @ w[working] + b
    return w, b


def _solve(features: Array, positive: Array, costs: Array) -> tuple[Array, float]:
    # liblinear penalises the intercept too. Centring and a large constant feature make that negligible.
    centre = features.mean(axis=0)
    svm = LinearSVC(penalty="l1", dual=False, tol=1e-3, max_iter=200, intercept_scaling=100, random_state=0)
    with solver_lock, quiet_solver(), config_context(assume_finite=True, skip_parameter_validation=True):
        svm.fit(features - centre, positive, sample_weight=costs)
    return svm.coef_[0], float(svm.intercept_[0] - svm.coef_[0] @ centre)
