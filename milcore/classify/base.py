"""What every classifier of bags shares: checks, scaling, labels, and one class against the rest."""

from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from milcore.bags import Array, Bags, BagsLike, DataError, check_bags, check_labels
from milcore.scaling import Scale, fit_scaling

ClassWeight: TypeAlias = str | dict[Any, float] | None

# Leaving out each instance in turn copies the bag as many times, so it goes in batches of this many values.
_LEAVE_OUT_BATCH = 4_000_000


class BagClassifier(ClassifierMixin, BaseEstimator):
    """A method that handles any number of classes itself.

    A subclass takes ``scale``, ``class_weight`` and ``pos_label``, and writes ``_fit`` and ``_class_scores``.
    Both see checked, scaled bags.
    """

    scale: Scale
    class_weight: ClassWeight
    pos_label: Any

    def _fit(self, bags: Bags, codes: Array, weights: Array) -> None:
        """Learn from each bag's position in ``classes_`` and its class weight."""
        raise NotImplementedError

    def _class_scores(self, bags: Bags) -> Array:
        """Bags × classes, on a log scale. The largest in a row wins."""
        raise NotImplementedError

    def fit(self, bags: BagsLike, y: ArrayLike | None) -> Self:
        self._fit(*self._prepare(bags, y))
        return self

    def predict(self, bags: BagsLike) -> Array:
        winners = self._class_scores(self._scaled(bags)).argmax(axis=1)
        return self.classes_[winners]

    def decision_function(self, bags: BagsLike) -> Array:
        """For two classes, one score a bag: above 0 means ``classes_[1]``. Otherwise one score a class."""
        scores = self._class_scores(self._scaled(bags))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, bags: BagsLike) -> Array:
        """The scores as shares that sum to 1. They rank bags, but are not calibrated."""
        return softmax(self._class_scores(self._scaled(bags)), axis=1)

    def instance_scores(self, bags: BagsLike) -> list[Array]:
        """One array a bag. Higher means more responsible for the positive class."""
        return self._instance_scores(self._scaled(bags))

    def _instance_scores(self, bags: Bags) -> list[Array]:
        """For a method with no instance model: how far the bag's score drops without each instance."""
        wholes = self._positive_margin(bags)
        return [whole - self._margins_without(bag) for bag, whole in zip(bags, wholes, strict=True)]

    def _margins_without(self, bag: Array) -> Array:
        if len(bag) == 1:
            return np.zeros(1)  # An empty bag is evidence for neither class.
        n_batches = min(len(bag), 1 + len(bag) * bag.size // _LEAVE_OUT_BATCH)
        batches = np.array_split(np.arange(len(bag)), n_batches)
        return np.concatenate([self._positive_margin([np.delete(bag, i, 0) for i in b]) for b in batches])

    def _positive_margin(self, bags: Bags) -> Array:
        scores = self._class_scores(bags)
        return scores[:, self._positive] - np.delete(scores, self._positive, axis=1).max(axis=1)

    def _prepare(self, bags: BagsLike, y: ArrayLike | None) -> tuple[Bags, Array, Array]:
        checked = check_bags(bags)
        labels = check_labels(y, len(checked))
        classes, codes = np.unique(labels, return_inverse=True)
        names = classes.tolist()
        if len(names) < 2:
            raise DataError(f"All bags belong to one class, {names[0]!r}. A classifier needs at least two.")
        if self.pos_label is not None and self.pos_label not in names:
            raise DataError(f"pos_label is {self.pos_label!r}, but the classes are {names}.")
        self.classes_ = classes
        self._positive = 1 if self.pos_label is None else names.index(self.pos_label)
        self.n_features_in_ = checked[0].shape[1]
        self.scaling_ = fit_scaling(checked, self.scale)
        return self.scaling_.apply(checked), codes, compute_sample_weight(self.class_weight, labels)

    def _scaled(self, bags: BagsLike) -> Bags:
        check_is_fitted(self, "scaling_")
        return self.scaling_.apply(check_bags(bags, self.n_features_in_))


class BinaryBagClassifier(BagClassifier):
    """A method that tells positive bags from the rest. With more classes, ``estimators_`` has one for each.

    A subclass writes ``_fit_binary`` and ``_margin``, and ``_instance_margins`` if it has an instance model.
    """

    def _fit_binary(self, bags: Bags, positive: Array, weights: Array) -> None:
        raise NotImplementedError

    def _margin(self, bags: Bags) -> Array:
        """One score a bag. Above 0 means positive."""
        raise NotImplementedError

    def _instance_margins(self, bags: Bags) -> list[Array]:
        return super()._instance_scores(bags)

    def _fit(self, bags: Bags, codes: Array, weights: Array) -> None:
        if len(self.classes_) == 2:
            self._fit_binary(bags, codes == self._positive, weights)
        else:
            self.estimators_ = [
                self._fit_one_class(bags, codes == c, weights) for c in range(len(self.classes_))
            ]

    def _fit_one_class(self, bags: Bags, positive: Array, weights: Array) -> Self:
        model = clone(self).set_params(pos_label=None)
        model.classes_, model._positive = np.array([False, True]), 1
        model.n_features_in_, model.scaling_ = self.n_features_in_, self.scaling_
        if self.class_weight == "balanced":
            weights = compute_sample_weight("balanced", positive)
        model._fit_binary(bags, positive, weights)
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


def best_threshold(scores: Array, positive: Array, weights: Array) -> float:
    """The cut between training scores with the least weighted error. Among equals, the widest gap wins.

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
