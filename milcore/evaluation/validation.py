"""Cross-validation, which measures distances once wherever that leaks nothing from the test folds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mode
from time import perf_counter
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.metrics import roc_curve
from sklearn.utils.class_weight import compute_sample_weight

from milcore.bags import Array, BagSet, BagsLike, DataError, Progress, part
from milcore.classify.base import DistanceBasedClassifier
from milcore.classify.training import Training, auc
from milcore.evaluation.folds import Folds, labelled, make_folds, sampling_error
from milcore.evaluation.models import Outcome, concept_class, fit_copy, judge, outcome_of
from milcore.evaluation.samples import Sample, sample_for, seen_by
from milcore.scaling import fit_scaling

Measure = Callable[..., Array]
"""From bags and ``progress`` to one or more square matrices of them."""


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """One classifier's results on repeated stratified folds. AUCs and accuracy run from 0 to 1.

    Attributes
    ----------
    auc, standard_error, accuracy : float
        The mean of the folds' AUCs, its standard error, and the share of bags called rightly.
    fold_aucs : ndarray
        One AUC for each fold, repeat after repeat. With over two classes, it is the mean of each class
        against the rest.
    scores, predictions : ndarray of shape (repeats, bags)
        Each bag's score for the positive class, and its class, from the model that did not see it.
    class_scores : ndarray of shape (repeats, bags, classes)
        The same for every class.
    error_rates : ndarray
        For each bag, the share of repeats in which it got the wrong class.
    roc : tuple of ndarray
        The false and true positive rates of the mean curve.
    folds : Folds
        The ``classes``, and the training and test bags of each of the ``splits``.
    seconds : float
        The time that it took.
    sample : int or None
        The most instances of a bag that the method saw, if it did not see all.
    pos_label, concept_class : label
        The positive class and, where a one-sided method tried both, the one in which most folds found the
        concept.
    """

    folds: Folds
    fold_aucs: Array
    class_scores: Array
    predictions: Array
    seconds: float
    sample: int | None = None
    concept_class: Any = None

    def __repr__(self) -> str:
        figures = f"AUC {self.auc:.3f} ± {self.standard_error:.3f}, accuracy {self.accuracy:.3f}"
        return f"CrossValidation({figures})"

    @property
    def auc(self) -> float:
        return float(self.fold_aucs.mean())

    @property
    def standard_error(self) -> float:
        """Return the deviation of the folds' AUCs over √(folds in one repeat). Repeats add no data.

        With fewer than 10 bags or groups in a class, it is at least the error that their numbers imply.
        """
        spread = float(self.fold_aucs.std(ddof=1) / np.sqrt(self.folds.n_folds))
        return max(spread, sampling_error(self.auc, self.folds)) if self.folds.are_small else spread

    @property
    def accuracy(self) -> float:
        return float((self.predictions == self.folds.labels).mean())

    @property
    def pos_label(self) -> Any:
        return self.folds.classes.tolist()[self.folds.positive]

    @property
    def scores(self) -> Array:
        """Return repeats × bags of held-out scores for the positive class."""
        return self.class_scores[:, :, self.folds.positive]

    @property
    def error_rates(self) -> Array:
        """Give each bag the share of repeats in which it got the wrong class."""
        return (self.predictions != self.folds.labels).mean(axis=0)

    @cached_property
    def roc(self) -> tuple[Array, Array]:
        """Average the folds' ROC curves vertically, so that the area is ``auc``.

        With more than two classes, the average is over each class against the rest as well.
        """
        folds = self.folds
        curves = [
            roc_curve(folds.codes[test] == code, self.class_scores[number // folds.n_folds, test, code])[:2]
            for number, (_, test) in enumerate(folds.splits)
            for code in _judged_classes(folds)
        ]
        rates = np.unique(np.concatenate([false for false, _ in curves]))
        # A curve can rise vertically, so each rate has a height on its left and one on its right.
        sides = np.column_stack([rates - 1e-12, rates + 1e-12]).ravel()
        heights = np.mean([np.interp(sides, false, true) for false, true in curves], axis=0)
        return np.repeat(rates, 2), heights


def gather(
    folds: Folds, outcomes: Sequence[Outcome], seconds: float, sample: int | None, holder: Any
) -> CrossValidation:
    """Put together each fold's class scores and predicted class codes."""
    shape = (len(folds.splits) // folds.n_folds, len(folds.codes))
    class_scores, predicted = np.empty((*shape, len(folds.classes))), np.empty(shape, dtype=int)
    aucs = []
    for number, ((_, test), (scores, codes)) in enumerate(zip(folds.splits, outcomes, strict=True)):
        repeat = number // folds.n_folds
        class_scores[repeat, test], predicted[repeat, test] = scores, codes
        aucs.append(np.mean([auc(scores[:, c], folds.codes[test] == c) for c in _judged_classes(folds)]))
    return CrossValidation(
        folds, np.array(aucs), class_scores, folds.classes[predicted], seconds, sample, holder
    )


def _judged_classes(folds: Folds) -> Sequence[int]:
    return [folds.positive] if len(folds.classes) == 2 else range(len(folds.classes))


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
    groups: ArrayLike | None = None,
    sample: Sample = None,
) -> CrossValidation:
    """Fit and test a classifier on repeated stratified folds.

    Without groups, the AUCs are those of ``cross_val_score`` with ``RepeatedStratifiedKFold``.

    Parameters
    ----------
    estimator : classifier
        One of milcore's, or a scikit-learn pipeline or search that takes bags.
    bags : BagSet or sequence of arrays
        The bags, each of instances × features.
    labels : array-like, optional
        One label for each bag. A BagSet brings its own.
    n_folds, n_repeats : int
        The number of stratified folds, and how often they are drawn.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    pos_label : label, optional
        The positive class.
    instance_labels : sequence of arrays, optional
        They go to a classifier that learns from them.
    distances : array-like of shape (bags, bags), optional
        A distance-based classifier uses this matrix, and then measures and scales nothing.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.
    groups : array-like, optional
        One value for each bag. Bags that share one are held out together. A BagSet brings its own.
    sample : int, "auto" or None
        A method whose cost grows with the square of the instances sees at most this many of each bag. "auto"
        leaves about 30,000 in all.

    Returns
    -------
    CrossValidation
        The AUC, the accuracy, and each bag's held-out scores.

    Examples
    --------
    >>> from milcore.classify import DissimilarityClassifier
    >>> from milcore.datasets import make_distribution
    >>> cross_validate(DissimilarityClassifier(), make_distribution(random_state=0)).auc > 0.99
    True
    """
    data = replace(labelled(bags, labels, groups), instance_labels=instance_labels)  # type: ignore[arg-type]
    if pos_label is None:
        pos_label = getattr(estimator, "pos_label", None)
    folds = make_folds(data, n_folds, n_repeats, random_state, pos_label)
    given = None if distances is None else [_check_distances(distances, estimator, len(data))]
    return validate(estimator, data, folds, given, sample=sample, n_jobs=n_jobs, progress=progress)[0]


def validate(
    estimator: Any,
    data: BagSet,
    folds: Folds,
    matrices: Array | list[Array] | None = None,
    *,
    measure: Measure | None = None,
    sample: Sample = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> list[CrossValidation]:
    """Run the loop behind every cross-validation, for one result or one for each matrix of distances.

    Those are given as ``matrices``, or come from ``measure``: once, or in each fold if that scales the bags.
    """
    start, model = perf_counter(), clone(estimator)
    if folds.pos_label is not None and hasattr(model, "pos_label"):
        model.set_params(pos_label=folds.pos_label)
    size = sample_for(model, data, sample) if matrices is None else None
    data = seen_by(model, data, size, progress)
    # Distances hold for all folds only if every fold leaves the bags as they are.
    scaled = (model.scale and fit_scaling(data[train].bags, model.scale).kind for train, _ in folds.splits)
    if matrices is None and shares_matrix(model) and not any(scaled):
        first, progress = part(progress, 0, 0.5), part(progress, 0.5, 1)
        matrices = measure(data.bags, progress=first) if measure else [model._measure(data.bags, None, first)]

    def test_fold(train: Array, test: Array, step: Progress | None) -> tuple[list[Outcome], Any]:
        own = matrices
        if own is None and measure:
            own = measure(fit_scaling(data[train].bags, model.scale).apply(data.bags), progress=step)
        if own is None:
            fitted = fit_copy(model, data[train], step)
            return [judge(fitted, data[test].bags)], concept_class(fitted)
        model.classes_, model._positive = folds.classes, folds.positive
        weights = compute_sample_weight(model.class_weight, folds.labels[train])
        groups = None if folds.groups is None else folds.groups[train]
        known = Training([], folds.codes[train], weights, groups)
        return [outcome_of(model._held_out_scores(matrix, known, train, test)) for matrix in own], None

    outcomes, count, alone = [], len(folds.splits), effective_n_jobs(n_jobs) == 1
    steps = [part(progress if alone else None, fold / count, (fold + 1) / count) for fold in range(count)]
    tasks = (delayed(test_fold)(*split, step) for split, step in zip(folds.splits, steps, strict=True))
    for outcome in Parallel(n_jobs, return_as="generator")(tasks):
        outcomes.append(outcome)
        if progress:
            progress(len(outcomes) / count)
    judged, holders = zip(*outcomes, strict=True)
    return [
        gather(folds, each, perf_counter() - start, size, mode(holders)) for each in zip(*judged, strict=True)
    ]


def shares_matrix(model: Any) -> bool:
    return isinstance(model, DistanceBasedClassifier) and model._can_share_matrix()


def _check_distances(distances: ArrayLike, estimator: Any, n_bags: int) -> Array:
    if not isinstance(estimator, DistanceBasedClassifier):
        raise ValueError(f"{type(estimator).__name__} does not work from a matrix of distances.")
    matrix = np.asarray(distances, dtype=float)
    if matrix.shape != (n_bags, n_bags) or not np.isfinite(matrix).all():
        raise DataError(f"distances must be a {n_bags} × {n_bags} matrix of finite numbers.")
    return matrix
