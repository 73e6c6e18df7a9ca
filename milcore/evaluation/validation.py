"""Cross-validation that measures distances once wherever that leaks nothing from the test folds."""

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from milcore.bags import Array, Bags, BagSet, BagsLike, DataError, Progress, check_bags, check_per_instance
from milcore.classify.base import BagClassifier
from milcore.classify.distance_based import DistanceBasedClassifier
from milcore.evaluation.folds import Folds, make_folds
from milcore.evaluation.scores import CrossValidation, gather
from milcore.scaling import Scale, fit_scaling

Outcome = tuple[Array, Array]
"""One fold's class scores and predicted class codes."""


def cross_validate(
    estimator: Any,
    bags: BagsLike,
    labels: ArrayLike | None = None,
    *,
    n_folds: int = 10,
    n_repeats: int = 1,
    random_state: int | None = 0,
    pos_label: Any = None,
    instance_labels: Iterable[ArrayLike] | None = None,
    distances: ArrayLike | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> CrossValidation:
    """Fit and test a classifier on repeated stratified folds.

    The AUCs are those of ``cross_val_score`` with ``RepeatedStratifiedKFold``. A BagSet brings its labels.
    ``instance_labels`` go to a classifier that learns from them. A distance-based classifier uses
    ``distances``, the square matrix of all bags, where it is given, and then measures and scales nothing.

    >>> from milcore.classify import DissimilarityClassifier
    >>> from milcore.datasets import make_distribution
    >>> cross_validate(DissimilarityClassifier(), make_distribution(random_state=0)).auc > 0.99
    True
    """
    checked = check_bags(bags)
    if pos_label is None:
        pos_label = getattr(estimator, "pos_label", None)
    folds = make_folds(own_labels(bags, labels), len(checked), n_folds, n_repeats, random_state, pos_label)
    concepts = check_per_instance(instance_labels, checked, "instance labels")
    matrix = None if distances is None else _check_distances(distances, estimator, len(checked))
    return validate(
        estimator, checked, folds, concepts=concepts, matrix=matrix, n_jobs=n_jobs, progress=progress
    )


def validate(
    estimator: Any,
    bags: Bags,
    folds: Folds,
    *,
    concepts: list[Array] | None = None,
    matrix: Array | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> CrossValidation:
    """``cross_validate`` on checked bags and ready-made folds."""
    start = perf_counter()
    model = clone(estimator)
    if hasattr(model, "pos_label"):
        model.set_params(pos_label=folds.classes.tolist()[folds.positive])
    if matrix is None and shares_matrix(model) and never_scaled(bags, folds, model.scale):
        matrix = model._measure(bags, progress=part(progress, 0, 0.5))
        progress = part(progress, 0.5, 1)
    if matrix is None:
        concepts = concepts if has_fit_parameter(model, "instance_labels") else None
        tasks: list[Any] = [(model, bags, folds.labels, concepts, *split) for split in folds.splits]
        outcomes = run(_fit_and_test, tasks, n_jobs, progress)
    else:
        model.classes_, model._positive = folds.classes, folds.positive
        tasks = [(model, matrix[None], folds.codes, *split) for split in folds.splits]
        outcomes = [outcome for (outcome,) in run(fit_and_test_matrices, tasks, n_jobs, progress)]
    return gather(folds, outcomes, perf_counter() - start)


def fit_and_test_matrices(
    model: DistanceBasedClassifier, matrices: Iterable[Array], codes: Array, train: Array, test: Array
) -> list[Outcome]:
    """One fold's outcome for each matrix of all bags."""
    weights = compute_sample_weight(model.class_weight, model.classes_[codes[train]])
    return [_outcome(model._held_out_scores(m, codes[train], weights, train, test)) for m in matrices]


def _fit_and_test(
    model: Any, bags: Bags, labels: Array, concepts: list[Array] | None, train: Array, test: Array
) -> Outcome:
    known = {} if concepts is None else {"instance_labels": [concepts[i] for i in train]}
    fitted = clone(model).fit([bags[i] for i in train], labels[train], **known)
    held_out = [bags[i] for i in test]
    if isinstance(fitted, BagClassifier):
        return _outcome(fitted._class_scores(fitted._scaled(held_out)))
    # Any other estimator, a Pipeline say, is asked as scikit-learn's AUC scorers ask it.
    if hasattr(fitted, "decision_function") and (
        len(fitted.classes_) == 2 or not hasattr(fitted, "predict_proba")
    ):
        scores = fitted.decision_function(held_out)
    else:
        scores = fitted.predict_proba(held_out)
    predicted = np.searchsorted(fitted.classes_, fitted.predict(held_out))
    return (np.column_stack([-scores, scores]) if scores.ndim == 1 else scores), predicted


def _outcome(class_scores: Array) -> Outcome:
    """Scores that compare across bags: the decision function for two classes, and shares for more."""
    two_classes = class_scores.shape[1] == 2
    scores = class_scores - class_scores[:, ::-1] if two_classes else softmax(class_scores, axis=1)
    return scores, class_scores.argmax(axis=1)


def shares_matrix(model: Any) -> bool:
    return isinstance(model, DistanceBasedClassifier) and model._can_share_matrix()


def _check_distances(distances: ArrayLike, estimator: Any, n_bags: int) -> Array:
    if not isinstance(estimator, DistanceBasedClassifier):
        raise ValueError(f"{type(estimator).__name__} does not work from a matrix of distances.")
    matrix = np.asarray(distances, dtype=float)
    if matrix.shape != (n_bags, n_bags) or not np.isfinite(matrix).all():
        raise DataError(f"distances must be a {n_bags} × {n_bags} matrix of finite numbers.")
    return matrix


def never_scaled(bags: Bags, folds: Folds, scale: Scale) -> bool:
    """Whether every fold leaves the bags as they are, so that their distances hold for all folds."""
    return scale is None or all(
        fit_scaling([bags[i] for i in train], scale).kind is None for train, _ in folds.splits
    )


def own_labels(bags: BagsLike, labels: ArrayLike | None) -> ArrayLike | None:
    return bags.labels if labels is None and isinstance(bags, BagSet) else labels


def run(
    task: Callable[..., Any], arguments: Sequence[Any], n_jobs: int | None, progress: Progress | None
) -> list[Any]:
    """The task's result for each tuple of arguments, in order."""
    results = []
    for result in Parallel(n_jobs, return_as="generator")(delayed(task)(*each) for each in arguments):
        results.append(result)
        if progress:
            progress(len(results) / len(arguments))
    return results


def part(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of a step that takes the whole job from ``start`` to ``end``."""
    return None if progress is None else lambda share: progress(start + share * (end - start))
