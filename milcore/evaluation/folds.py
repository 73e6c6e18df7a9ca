"""Stratified folds, and stratified samples of large data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import RepeatedStratifiedKFold

from milcore.bags import Array, BagSet, DataError, check_labels


@dataclass(frozen=True, eq=False)
class Folds:
    """Repeated stratified folds, with the classes that they were cut from."""

    classes: Array
    codes: Array
    """Each bag's position in ``classes``."""
    positive: int
    n_folds: int
    splits: list[tuple[Array, Array]]
    """The training and test bags of each fold, one repeat after another."""

    @property
    def labels(self) -> Array:
        return self.classes[self.codes]


def make_folds(
    labels: ArrayLike | None,
    n_bags: int,
    n_folds: int = 10,
    n_repeats: int = 1,
    random_state: int | None = 0,
    pos_label: Any = None,
) -> Folds:
    """The folds of scikit-learn's ``RepeatedStratifiedKFold``, or a DataError that says why not."""
    classes, codes, counts = np.unique(check_labels(labels, n_bags), return_inverse=True, return_counts=True)
    names = classes.tolist()
    if len(names) < 2:
        raise DataError(f"All bags belong to one class, {names[0]!r}. Cross-validation needs at least two.")
    if pos_label is not None and pos_label not in names:
        raise DataError(f"pos_label is {pos_label!r}, but the classes are {names}.")
    fewest, rarest = counts.min(), names[counts.argmin()]
    if fewest == 1:
        raise DataError(
            f"Class {rarest!r} has only 1 bag, fewer than the {n_folds} folds. "
            "Cross-validation needs at least 2 bags in each class."
        )
    if fewest < n_folds:
        raise DataError(
            f"Class {rarest!r} has only {fewest} bags, fewer than the {n_folds} folds. "
            f"Use at most {fewest} folds."
        )
    splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=n_repeats, random_state=random_state)
    positive = 1 if pos_label is None else names.index(pos_label)
    return Folds(classes, codes, positive, n_folds, list(splitter.split(codes, codes)))


def feasible_folds(labels: ArrayLike, n_folds: int = 10) -> int:
    """``n_folds``, or as many as the smallest class allows, and at least 2.

    >>> feasible_folds(["a"] * 4 + ["b"] * 50)
    4
    """
    return int(np.clip(np.unique(labels, return_counts=True)[1].min(), 2, n_folds))


def shuffled(data: BagSet, random_state: int) -> BagSet:
    """The same bags with their labels dealt out at random, so that there is nothing to learn."""
    labels = check_labels(data.labels, len(data))
    return replace(data, labels=np.random.default_rng(random_state).permutation(labels))


def stratified_sample(data: BagSet, n_bags: int, random_state: int | None = 0, at_least: int = 10) -> BagSet:
    """About ``n_bags`` random bags in their original order, with the classes in their original shares.

    A rare class keeps ``at_least`` bags, or all that it has, so that it can still be cross-validated.

    >>> from milcore.datasets import make_concept
    >>> np.bincount(stratified_sample(make_concept(100), 30).labels)
    array([15, 15])
    """
    if n_bags >= len(data):
        return data
    rng = np.random.default_rng(random_state)
    labels = np.zeros(len(data)) if data.labels is None else data.labels
    _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    quotas = np.diff(np.round(counts.cumsum() * n_bags / len(data)), prepend=0).astype(int)
    quotas = np.maximum(quotas, min(at_least, n_bags // len(counts)))
    chosen = [rng.permutation(np.flatnonzero(codes == code))[:quota] for code, quota in enumerate(quotas)]
    return data[np.sort(np.concatenate(chosen))]
