"""Helpers for methods that turn bags into vectors and hand them to a scikit-learn classifier."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.validation import has_fit_parameter

from milcore.bags import Array
from milcore.classify.selection import auc
from milcore.classify.training import Training, inner_folds
from milcore.estimators import quiet_solver

# liblinear draws from one generator for the whole process, so two solves at once would disturb each other.
solver_lock = threading.RLock()
# A forest's probability can be exactly 0, which has no logarithm.
_LEAST_PROBABILITY = 1e-3


def fit_weighted(estimator: Any, vectors: Array, codes: Array, weights: Array | None = None) -> Any:
    """A fitted copy of the estimator. It gets the weights if it can take them."""
    model = clone(estimator)
    name, last = model.steps[-1] if isinstance(model, Pipeline) else ("", model)
    key = f"{name}__sample_weight" if name else "sample_weight"
    with solver_lock if _uses_liblinear(model) else nullcontext(), quiet_solver():
        return model.fit(
            vectors, codes, **({key: weights} if has_fit_parameter(last, "sample_weight") else {})
        )


def _uses_liblinear(model: Any) -> bool:
    parts = [model, *model.get_params().values()]
    return any(isinstance(part, LinearSVC) or getattr(part, "solver", None) == "liblinear" for part in parts)


def log_posteriors(model: Any, vectors: Array) -> Array:
    return np.log(model.predict_proba(vectors) + _LEAST_PROBABILITY)


def class_scores(model: Any, vectors: Array) -> Array:
    """Vectors × classes, from whichever kind of score the model gives."""
    if not hasattr(model, "decision_function"):
        return log_posteriors(model, vectors)
    scores = model.decision_function(vectors)
    return scores if scores.ndim == 2 else np.column_stack([np.zeros_like(scores), scores])


def best_candidate(candidates: Sequence[tuple[Any, Array]], data: Training) -> int:
    """Which (estimator, vectors) pair has the best cross-validated AUC. The first wins a tie."""
    codes, weights, folds = data.codes, data.weights, inner_folds(data.codes, data.groups)
    if not folds or len(candidates) == 1:
        return 0
    classes = np.unique(codes)

    def merit(estimator: Any, vectors: Array) -> float:
        scores = np.empty((len(codes), len(classes)))
        for train, test in folds:
            model = fit_weighted(estimator, vectors[train], codes[train], weights[train])
            scores[test] = class_scores(model, vectors[test])
        scores -= scores.mean(axis=1, keepdims=True)
        return auc(scores.ravel(), (codes[:, None] == classes).ravel())

    return int(np.argmax(np.round([merit(*candidate) for candidate in candidates], 9)))
