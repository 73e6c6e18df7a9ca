"""The L1 linear SVM, for tables with far more features than rows."""

import numpy as np
from sklearn import config_context
from sklearn.svm import LinearSVC

from milcore.bags import Array
from milcore.classify.wrapped import solver_lock
from milcore.estimators import quiet_solver

_NEW_FEATURES = 30
_TOLERANCE = 0.05


def fit_sparse_svm(
    features: Array, positive: Array, costs: Array, usable: Array | None = None, rounds: int = 30
) -> tuple[Array, float]:
    """The w and b that minimise ‖w‖₁ + Σ cost × max(0, 1 − y (w · x + b))², over the ``usable`` features.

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
