"""What one fit learns from, and how it holds bags out to choose among settings, thresholds and estimators."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.validation import has_fit_parameter

from milcore.bags import Array, Bags, DataError, Progress, part
from milcore.classes import positive_class
from milcore.estimators import quiet_solver

# liblinear draws from one generator for the whole process, so two solves at once would disturb each other.
solver_lock = threading.RLock()
# A forest's probability can be exactly 0, which has no logarithm.
_LEAST_PROBABILITY = 1e-3


@dataclass(frozen=True, eq=False)
class Training:
    """Checked, scaled bags, with each one's position in ``classes_``, its class weight and its group."""

    bags: Bags
    codes: Array
    weights: Array
    groups: Array | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        # Groups are numbered from 0. They are of no use unless two classes can each spare one.
        if self.groups is not None:
            numbers = np.unique(self.groups, return_inverse=True)[1]
            spare = [len(set(numbers[self.codes == code])) > 1 for code in np.unique(self.codes)]
            object.__setattr__(self, "groups", numbers if sum(spare) > 1 else None)

    @property
    def positive(self) -> Array:
        """Mark the bags of a binary method's positive class, which has the code 1."""
        return self.codes == 1

    @property
    def units(self) -> Array:
        """Return what is held out together: each bag's group, or else the bag itself."""
        return np.arange(len(self.codes)) if self.groups is None else self.groups

    def report(self, share: float) -> None:
        if self.progress:
            self.progress(share)

    def part(self, start: float, end: float) -> Self:
        """Return the same data for a step that takes the fit's progress from ``start`` to ``end``."""
        return replace(self, progress=part(self.progress, start, end))


def inner_folds(
    codes: Array, groups: Array | None, most: int = 3, random_state: Any = 0
) -> list[tuple[Array, Array]]:
    """Return stratified folds that split no group.

    There are none if one of them would have to lack a class.
    """
    units = np.arange(len(codes)) if groups is None else groups
    n_folds = min(most, *(len(np.unique(units[codes == code])) for code in np.unique(codes)))
    if n_folds < 2:
        return []
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(n_folds, shuffle=random_state is not None, random_state=random_state)
    folds = list(splitter.split(codes, codes, groups))
    whole = all(len(test) and set(codes[train]) == set(codes) for train, test in folds)
    return folds if whole else []


def find_classes(labels: Array, pos_label: Any) -> tuple[Array, Array, int]:
    """Return the classes, each bag's position among them, and that of the positive one."""
    classes, codes = np.unique(labels, return_inverse=True)
    names = classes.tolist()
    if is_quantity(labels):
        numbers = classes.astype(float)
        raise DataError(
            f"The label is a quantity, not a class: it has {len(names)} values from {numbers.min():g} to "
            f"{numbers.max():g}. Split it at a value, or predict it by regression with "
            "make_pipeline(BagSummary(), Ridge()), as docs/recipes.md shows."
        )
    if len(names) < 2:
        raise DataError(f"All bags belong to one class, {names[0]!r}. A classifier needs at least two.")
    if pos_label is not None and pos_label not in names:
        raise DataError(f"pos_label is {pos_label!r}, but the classes are {names}.")
    return classes, codes, names.index(positive_class(classes) if pos_label is None else pos_label)


def is_quantity(labels: Array) -> bool:
    """Say whether the labels are over five numbers with fractions, or many that occur just once."""
    values, counts = np.unique(labels, return_counts=True)
    try:
        has_fractions = (values.astype(float) % 1).any()
    except (TypeError, ValueError):
        return False
    return bool(len(values) > 5 and (has_fractions or (len(values) > 10 and (counts == 1).mean() > 1 / 3)))


def auc(scores: Array, positive: Array) -> float:
    """Return the chance that a positive bag outscores a negative one, with ties counted as half.

    It equals ``roc_auc_score``, whose checks take longer than fitting a fold of small bags.

    >>> auc(np.array([0.1, 0.4, 0.4, 0.8]), np.array([False, False, True, True]))
    0.875
    """
    negatives, positives = np.sort(scores[~positive]), scores[positive]
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))


def auc_error(value: float, n_positive: int, n_negative: int) -> float:
    """Return the standard error of an AUC, after Hanley and McNeil (1982). Even a perfect one is not certain.

    >>> round(auc_error(0.5, 50, 50), 3)
    0.058
    """
    a = min(value, 1 - 0.5 / (n_positive + n_negative))
    q1, q2 = a / (2 - a), 2 * a**2 / (1 + a)
    spread = a * (1 - a) + (n_positive - 1) * (q1 - a**2) + (n_negative - 1) * (q2 - a**2)
    return float(np.sqrt(spread / (n_positive * n_negative)))


def best_threshold(scores: Array, positive: Array, weights: Array) -> float:
    """Return the cut between training scores with the least weighted error.

    Among equals, the widest gap wins.

    >>> best_threshold(np.array([0.0, 1.0, 5.0]), np.array([False, False, True]), np.ones(3))
    3.0
    """
    values, position = np.unique(scores, return_inverse=True)
    if len(values) == 1:
        return float(values[0])
    error = np.bincount(position, np.where(positive, weights, -weights)).cumsum()[:-1]
    best = np.flatnonzero(np.isclose(error, error.min()))
    cut = best[np.diff(values)[best].argmax()]
    return float((values[cut] + values[cut + 1]) / 2)


def mended_threshold(held_out: Array, positive: Array, weights: Array) -> float:
    """Return 0, unless another cut between held-out scores errs less by more than chance would explain.

    >>> mended_threshold(np.arange(1.0, 11.0), np.arange(10) >= 5, np.ones(10))
    5.5
    """
    cut = best_threshold(held_out, positive, weights)
    at_cut, at_zero = (np.average((held_out > each) != positive, weights=weights) for each in (cut, 0))
    return cut if at_cut < min(at_zero, 0.5) - 0.5 / np.sqrt(len(positive)) else 0.0


def fit_weighted(estimator: Any, vectors: Array, codes: Array, weights: Array | None = None) -> Any:
    """Return a fitted copy of the estimator. It gets the weights if it can take them."""
    model = clone(estimator)
    with solver_lock if _uses_liblinear(model) else nullcontext(), quiet_solver():
        return fit_offering(model, vectors, codes, sample_weight=weights)


def fit_offering(model: Any, X: Any, y: Array, **offers: Any) -> Any:
    """Fit a model, and give it, or a pipeline's last step, whichever of the ``offers`` it can take."""
    prefix, last = "", model
    while isinstance(last, Pipeline):
        prefix, last = f"{prefix}{last.steps[-1][0]}__", last[-1]
    given = {
        prefix + key: value
        for key, value in offers.items()
        if value is not None and has_fit_parameter(last, key)
    }
    # With the caller's routing on, a pipeline would refuse arguments that are addressed to a step.
    with config_context(enable_metadata_routing=False):
        return model.fit(X, y, **given)


def _uses_liblinear(model: Any) -> bool:
    parts = [model, *model.get_params().values()]
    return any(isinstance(part, LinearSVC) or getattr(part, "solver", None) == "liblinear" for part in parts)


def log_posteriors(model: Any, vectors: Array) -> Array:
    return np.log(model.predict_proba(vectors) + _LEAST_PROBABILITY)


def class_scores(model: Any, vectors: Array) -> Array:
    """Score vectors × classes, by whichever kind of score the model gives."""
    if not hasattr(model, "decision_function"):
        return log_posteriors(model, vectors)
    scores = model.decision_function(vectors)
    return scores if scores.ndim == 2 else np.column_stack([np.zeros_like(scores), scores])


def best_candidate(candidates: Sequence[tuple[Any, Array]], data: Training) -> int:
    """Say which (estimator, vectors) pair has the best cross-validated AUC. The first wins a tie."""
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
