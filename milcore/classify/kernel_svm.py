"""A support vector machine on the convolution kernel."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.svm import SVC

from milcore.bags import Array, Bags, Progress, unstack
from milcore.classify.base import DistanceBasedClassifier
from milcore.classify.training import Training, inner_folds
from milcore.distances.blocks import chunks
from milcore.distances.kernels import Normalise, convolution_kernel, typical_distance

# The widths tried, as shares of the typical distance between instances. A tie goes to the earlier one.
WIDTH_SHARES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32)
# The search for a width sees about this many bags and instances at most.
_SEARCH_BAGS, _SEARCH_INSTANCES = 200, 4000


@dataclass(eq=False, repr=False)
class KernelSVM(DistanceBasedClassifier):
    """An SVM works on the sum of a kernel over all pairs of instances.

    With more than two classes, each is set against the rest. An instance's score is the one that it would get
    as a bag of its own.

    Parameters
    ----------
    kernel, normalise
        As for :func:`milcore.distances.convolution_kernel`.
    width : float or None
        σ of the RBF kernel, in the units of the scaled features. None chooses it by cross-validation on the
        training bags.
    C : float
        The cost of a margin error. The kernel is divided by the bags' variance in its feature space, so one C
        suits any width and unit.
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
    width_ : float or None
        The width in use.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Gärtner, Flach, Kowalczyk and Smola, "Multi-instance kernels" (2002).

    Examples
    --------
    >>> bags = [[[0.0], [1.0]], [[0.0], [1.2]], [[0.0], [9.0]], [[0.2], [8.0]]]
    >>> KernelSVM().fit(bags, [0, 0, 1, 1]).predict([[[0.1], [8.5]]])
    array([1])
    """

    kernel: str = "rbf"
    _: KW_ONLY
    width: float | None = None
    normalise: Normalise = True
    C: float = 1.0
    n_jobs: int | None = None

    def _can_share_matrix(self) -> bool:
        return self.width is not None or self.kernel == "linear"

    def _fit(self, data: Training) -> None:
        if self.kernel == "linear":
            self._unused("with the linear kernel", width=None)
        self.width_ = self.width if self._can_share_matrix() else self._choose_width(data)
        super()._fit(data)

    def _measure(self, bags: Bags, other: Bags | None = None, progress: Progress | None = None) -> Array:
        width = self.width if self._can_share_matrix() else self.width_
        options: dict[str, Any] = {"normalise": self.normalise, "n_jobs": self.n_jobs, "progress": progress}
        return convolution_kernel(bags, other, self.kernel, width=1.0 if width is None else width, **options)

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        # The solver works in single precision, and centring keeps the digits that tell bags apart.
        self._means = matrix.mean(axis=0)
        variance = matrix.diagonal().mean() - self._means.mean()
        self._variance = max(variance, 1e-12 * matrix.diagonal().mean()) or 1.0
        standard, n_classes = self._standardised(matrix), data.codes.max() + 1
        self._machines = [
            SVC(kernel="precomputed", C=self.C).fit(standard, data.codes == code, sample_weight=data.weights)
            for code in (range(n_classes) if n_classes > 2 else [1])
        ]

    def _score_matrix(self, matrix: Array) -> Array:
        standard = self._standardised(matrix)
        margins = [standard[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_ for svm in self._machines]
        return np.column_stack(margins if len(margins) > 1 else [np.zeros(len(matrix)), *margins])

    def _standardised(self, matrix: Array) -> Array:
        centred = matrix - self._means
        return (centred - centred.mean(axis=1, keepdims=True)) / self._variance

    def _instance_scores(self, bags: Bags) -> list[Array]:
        alone = np.concatenate(bags)[:, None]
        margins = [self._positive_margin(list(alone[rows])) for rows in chunks(len(alone), len(self.bags_))]
        return unstack(np.concatenate(margins), bags)

    def _choose_width(self, data: Training) -> float:
        """Return the width with the least held-out hinge loss, which unlike AUC also judges the threshold."""
        typical, counts, sample = typical_distance(data.bags), np.bincount(data.codes), _sample(data)
        bags, codes, weights = sample.bags, sample.codes, sample.weights
        folds = inner_folds(codes, sample.groups, 5, random_state=None)
        if not folds:
            return typical / 2

        def loss(width: float) -> float:
            data.report(0.0)
            matrix = convolution_kernel(bags, None, self.kernel, width=width, normalise=self.normalise)
            scores = np.empty((len(bags), len(counts)))
            for train, test in folds:
                known = Training([], codes[train], weights[train])
                scores[test] = self._held_out_scores(matrix, known, train, test)
            own = codes[:, None] == np.arange(len(counts))
            margins = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
            return round(np.average(np.maximum(1 - margins, 0), weights=weights), 6)

        return min((typical * share for share in WIDTH_SHARES), key=loss)


def _sample(data: Training) -> Training:
    """Return evenly spaced bags of each class, the largest of them thinned.

    Each class keeps its total weight.
    """
    bags, codes, counts = data.bags, data.codes, np.bincount(data.codes)
    quota = max(2, _SEARCH_BAGS // len(counts))
    kept = np.concatenate([_spaced(np.flatnonzero(codes == code), quota) for code in range(len(counts))])
    sizes = np.array([len(bags[i]) for i in kept])
    cap = sizes.max()
    while cap > 1 and np.minimum(sizes, cap).sum() > _SEARCH_INSTANCES:
        cap = int(cap * 0.9)
    thinning = counts / np.minimum(counts, quota)
    weights, groups = data.weights * thinning[codes], None if data.groups is None else data.groups[kept]
    return Training([_spaced(bags[i], cap) for i in kept], codes[kept], weights[kept], groups)


def _spaced(items: Array, most: int) -> Array:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]
