"""What every classifier of bags shares: checks, scaling, labels, and one class against the rest."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.class_weight import compute_sample_weight

from milcore.bags import Array, Bags, BagSet, BagsLike, Progress, check_labels, check_per_bag, take
from milcore.classes import plain_positive
from milcore.classify.training import Training, auc, find_classes
from milcore.classify.views import dial_without_each
from milcore.distances import pairwise
from milcore.distances.blocks import chunks
from milcore.distances.registry import Metric, choose, needs_omega, with_omega
from milcore.estimators import BagEstimator
from milcore.scaling import Scale, fit_scaling

ClassWeight: TypeAlias = str | dict[Any, float] | None


@dataclass(eq=False, repr=False, kw_only=True)
class BagClassifier(ClassifierMixin, BagEstimator):
    """A method that handles any number of classes itself.

    A subclass lists its further parameters as dataclass fields, and writes ``_fit`` and ``_class_scores``.
    Both see checked, scaled bags.
    """

    scale: Scale = "auto"
    class_weight: ClassWeight = "balanced"
    pos_label: Any = None

    # Under scikit-learn's metadata routing, groups reach ``fit`` unasked, as they reach ``GroupKFold``.
    __metadata_request__fit: ClassVar = {"groups": True}
    _is_one_sided = False
    """Whether it looks for something that only positive bags hold."""

    def _fit(self, data: Training) -> None:
        raise NotImplementedError

    def _class_scores(self, bags: Bags) -> Array:
        """Return bags × classes of scores on a log scale. The largest in a row wins."""
        raise NotImplementedError

    def fit(
        self,
        bags: BagsLike,
        y: ArrayLike | None,
        *,
        groups: ArrayLike | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from labelled bags.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.
        y : array-like
            One label for each bag.
        groups : array-like, optional
            One value for each bag. Bags that share one are held out together. A BagSet brings its own.
        progress : callable, optional
            It is told the finished share, from 0 to 1, and may raise to stop the work.

        Returns
        -------
        self
            The fitted estimator.
        """
        self._fit(data := self._prepare(bags, y, groups, progress))
        data.report(1.0)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scaling_")

    @property
    def pos_label_(self) -> Any:
        """Return the positive class.

        Where a one-sided method tried both classes, it is the one with the concept.
        """
        return self.classes_.tolist()[self._positive]

    def _tries_both_classes(self, classes: Array) -> bool:
        """Say whether the method is one-sided, and neither the caller nor the names chose the side."""
        is_open = self.pos_label is None and len(classes) == 2 and plain_positive(classes) is None
        return is_open and self._is_one_sided

    def predict(self, bags: BagsLike) -> Array:
        """Give each bag a class.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags,)
            The predicted labels.
        """
        winners = self._class_scores(self._scaled(bags)).argmax(axis=1)
        return self.classes_[winners]

    def decision_function(self, bags: BagsLike) -> Array:
        """Score each bag.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags,) or (bags, classes)
            With two classes, a score above 0 means ``classes_[1]``. With more, the largest in a row wins.
        """
        scores = self._class_scores(self._scaled(bags))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, bags: BagsLike) -> Array:
        """Give each bag's scores as shares that sum to 1. They rank bags, but are not calibrated.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags, classes)
            The shares, in the order of ``classes_``.
        """
        return softmax(self._class_scores(self._scaled(bags)), axis=1)

    def instance_scores(self, bags: BagsLike) -> list[Array]:
        """Say how much each instance speaks for the positive class.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of ndarray
            For each bag, one score for each instance. Higher means more responsible.
        """
        return self._instance_scores(self._scaled(bags))

    def _instance_scores(self, bags: Bags) -> list[Array]:
        """Measure how far each bag's score drops without each of its instances."""
        wholes = self._positive_margin(bags)
        return [whole - self._margins_without(bag) for bag, whole in zip(bags, wholes, strict=True)]

    def _margins_without(self, bag: Array) -> Array:
        return scores_without_each(self._positive_margin, bag)

    def _positive_margin(self, bags: Bags) -> Array:
        return self._lead(self._class_scores(bags))

    def _lead(self, scores: Array) -> Array:
        """Measure how far the positive class's score is ahead of its strongest rival's."""
        return scores[:, self._positive] - np.delete(scores, self._positive, axis=1).max(axis=1)

    def _unused(self, reason: str, **defaults: Any) -> None:
        """Warn of each parameter that is not at its default, although nothing will read it."""
        for name, default in defaults.items():
            value = getattr(self, name)
            if value is not default and (default is None or value != default):
                warnings.warn(f"{name}={value!r} has no effect {reason}.", stacklevel=2)

    def _prepare(
        self, bags: BagsLike, y: ArrayLike | None, groups: ArrayLike | None, progress: Progress | None
    ) -> Training:
        checked = self._training_bags(bags)
        labels = check_labels(y, len(checked))
        if groups is None and isinstance(bags, BagSet):
            groups = bags.groups
        groups = None if groups is None else check_per_bag(groups, len(labels), "group")
        self.classes_, codes, self._positive = find_classes(labels, self.pos_label)
        self.scaling_ = fit_scaling(checked, self.scale)
        weights = compute_sample_weight(self.class_weight, labels)
        return Training(self.scaling_.apply(checked), codes, weights, groups, progress)

    def _scaled(self, bags: BagsLike) -> Bags:
        checked = self._new_bags(bags)
        return self.scaling_.apply(checked)


class BinaryBagClassifier(BagClassifier):
    """A method that tells positive bags from the rest. With more classes, ``estimators_`` has one for each.

    A subclass writes ``_fit_binary`` and ``_instance_margins``.
    """

    def _fit_binary(self, data: Training) -> None:
        raise NotImplementedError

    def _margin(self, bags: Bags) -> Array:
        """Score each bag, by default as its best instance. Above 0 means positive."""
        return np.array([margins.max() for margins in self._instance_margins(bags)])

    def _instance_margins(self, bags: Bags) -> list[Array]:
        raise NotImplementedError

    def _misfit(self, data: Training) -> float:
        """Say how badly the fitted concept explains the training bags. The better side keeps it."""
        return 1 - auc(self._margin(data.bags), data.positive)

    def _fit(self, data: Training) -> None:
        n = len(self.classes_)
        tasks = [replace(data, codes=(data.codes == code).astype(int)) for code in range(n)]
        if self._tries_both_classes(self.classes_):
            sides = [copy(self), copy(self)]
            for code, side in enumerate(sides):
                side._positive = code
                side._fit_binary(tasks[code].part(code / 2, (code + 1) / 2))
            # A tie leaves the second class positive.
            self.__dict__.update(vars(min(sides[::-1], key=lambda side: side._misfit(tasks[side._positive]))))
        elif n == 2:
            self._fit_binary(tasks[self._positive])
        else:
            self.estimators_ = [self._fit_one_class(tasks[c].part(c / n, (c + 1) / n)) for c in range(n)]

    def _fit_one_class(self, data: Training) -> Self:
        model = clone(self).set_params(pos_label=None)
        model.classes_, model._positive = np.array([False, True]), 1
        model.n_features_in_, model.scaling_ = self.n_features_in_, self.scaling_
        if self.class_weight == "balanced":
            data = replace(data, weights=compute_sample_weight("balanced", data.codes))
        model._fit_binary(data)
        return model

    def _class_scores(self, bags: Bags) -> Array:
        if len(self.classes_) > 2:
            return np.column_stack([model._margin(bags) for model in self.estimators_])
        scores = np.zeros((len(bags), 2))
        scores[:, self._positive] = self._margin(bags)
        return scores

    def _instance_scores(self, bags: Bags) -> list[Array]:
        model = self if len(self.classes_) == 2 else self.estimators_[self._positive]
        return model._instance_margins(bags)


class DistanceBasedClassifier(BagClassifier):
    """A subclass writes ``_fit_matrix`` and ``_score_matrix``, and has a ``metric`` or a ``_measure``.

    Where an entry of the matrix depends on its two bags and the parameters alone, cross-validation
    measures all bags once and cuts each fold's matrices out of that, and nothing leaks from the test bags.
    """

    metric: Metric
    n_jobs: int | None

    def _params(self) -> dict[str, Any]:
        return getattr(self, "metric_params", None) or {}

    def _measure(self, bags: Bags, other: Bags | None = None, progress: Progress | None = None) -> Array:
        """Return the matrix from ``bags`` to ``other``, or among ``bags``."""
        params = with_omega(self.metric, self._params(), other or bags)
        return pairwise(bags, other, self.metric, n_jobs=self.n_jobs, progress=progress, **params)

    def _choose_prototypes(self, codes: Array) -> Array:
        """Return the positions of the training bags to measure against."""
        return np.arange(len(codes))

    def _fit_matrix(self, matrix: Array, data: Training) -> None:
        """Learn from the matrix of training bags × prototypes, without changing it."""
        raise NotImplementedError

    def _score_matrix(self, matrix: Array) -> Array:
        """Return class scores from the matrix of new bags × prototypes."""
        raise NotImplementedError

    def _can_share_matrix(self) -> bool:
        """Say whether, with these parameters, one matrix of all bags may serve every fold."""
        return not needs_omega(self.metric, self._params())

    def _fit(self, data: Training) -> None:
        self.bags_ = take(data.bags, self._choose_prototypes(data.codes))
        other = self.bags_ if len(self.bags_) < len(data.bags) else None
        self._fit_matrix(self._measure(data.bags, other, data.part(0, 0.8).progress), data.part(0.8, 1))

    def _class_scores(self, bags: Bags) -> Array:
        return self._score_matrix(self._measure(bags, self.bags_))

    def _margins_without(self, bag: Array) -> Array:
        info, given = choose(self.metric, self._params(), self.n_features_in_)
        if not info.is_on_dial or len(bag) == 1:
            return super()._margins_without(bag)
        matrix = dial_without_each(bag, self.bags_, given.position, given.ground)
        return self._lead(self._score_matrix(matrix))

    def _held_out_scores(self, matrix: Array, data: Training, train: Array, test: Array) -> Array:
        """Return class scores of the ``test`` bags. ``data`` describes the ``train`` bags."""
        model = copy(self)
        prototypes = train[model._choose_prototypes(data.codes)]
        model._fit_matrix(matrix[np.ix_(train, prototypes)], data)
        return model._score_matrix(matrix[np.ix_(test, prototypes)])


def scores_without_each(score: Callable[[Bags], Array], bag: Array) -> Array:
    """Return the bag's score with each of its instances left out in turn."""
    if len(bag) == 1:
        return np.zeros(1)  # An empty bag is evidence for neither class.
    batches = chunks(len(bag), bag.size)
    return np.concatenate([score([np.delete(bag, i, 0) for i in range(len(bag))[rows]]) for rows in batches])
