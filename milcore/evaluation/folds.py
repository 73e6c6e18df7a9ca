"""Stratified folds that keep related bags together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import RepeatedStratifiedKFold

from milcore.bags import Array, BagSet, BagsLike, DataError, check_labels
from milcore.classify.training import auc_error, find_classes
from milcore.io.table import counted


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
    groups: Array | None = None
    pos_label: Any = None
    """The positive class, if the caller named one."""

    @property
    def labels(self) -> Array:
        return self.classes[self.codes]

    @cached_property
    def counts(self) -> Array:
        """Return the independent cases in each class: its groups, or else its bags."""
        return count_cases(self.codes, self.groups)

    @property
    def are_small(self) -> bool:
        """Say whether a class has so few cases that the folds' AUCs can agree by luck."""
        return bool(self.counts.min() < 10)

    @property
    def unit(self) -> str:
        return "bag" if self.groups is None else "group"

    def __str__(self) -> str:
        together = "" if self.groups is None else ", with each group's bags kept together"
        return f"{len(self.splits) // self.n_folds} × {self.n_folds} stratified folds{together}"


def labelled(bags: BagsLike, labels: ArrayLike | None = None, groups: ArrayLike | None = None) -> BagSet:
    """Return checked bags with their labels and groups. A BagSet brings those that are not given."""
    data = as_bag_set(bags)
    labels = check_labels(data.labels if labels is None else labels, len(data))
    return BagSet(data.bags, labels, data.ids, groups=data.groups if groups is None else np.asarray(groups))


def as_bag_set(bags: Any) -> BagSet:
    return bags if isinstance(bags, BagSet) else BagSet(bags)


def make_folds(
    data: BagSet, n_folds: int = 10, n_repeats: int = 1, random_state: int | None = 0, pos_label: Any = None
) -> Folds:
    """Cut stratified folds that keep groups together, or raise a DataError that says why there are none."""
    classes, codes, positive = find_classes(check_labels(data.labels, len(data)), pos_label)
    names, counts = classes.tolist(), count_cases(codes, data.groups)
    fewest, unit = counts.min(), "bag" if data.groups is None else "group"
    if fewest < n_folds:
        rarest = f"Class {names[counts.argmin()]!r} has only {counted(fewest, unit)}"
        advice = f"Use at most {fewest} folds." if fewest > 1 else f"Each class needs at least 2 {unit}s."
        raise DataError(f"{rarest}, fewer than the {n_folds} folds. {advice}")
    splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=n_repeats, random_state=random_state)
    if data.groups is None:
        splits = list(splitter.split(codes, codes))
    else:
        rng = np.random.default_rng(random_state)
        splits = [split for _ in range(n_repeats) for split in _deal(codes, data.groups, n_folds, rng)]
    if any(len(np.unique(codes[test])) < len(names) for _, test in splits):
        raise DataError(f"These groups cannot give each of {n_folds} folds every class. Use fewer folds.")
    return Folds(classes, codes, positive, n_folds, splits, data.groups, pos_label)


def _deal(
    codes: Array, groups: Array, n_folds: int, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Deal the groups out like cards, class after class, with mixed groups between their classes.

    Every fold then has both of two classes, which ``StratifiedGroupKFold`` does not promise.
    """
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.lexsort((rng.random(len(sizes)), np.bincount(group_of, codes) / sizes))
    fold_of = (order.argsort() % n_folds)[group_of]
    return ((np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(n_folds))


def count_cases(labels: ArrayLike, groups: Array | None) -> Array:
    classes, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if groups is None:
        return counts
    return np.array([len(np.unique(groups[codes == code])) for code in range(len(classes))])


def sampling_error(auc: float, folds: Folds) -> float:
    """Return the standard error of an AUC from the number of groups or bags, averaged over the classes."""
    counts = folds.counts
    return float(np.mean([auc_error(max(auc, 1 - auc), count, counts.sum() - count) for count in counts]))


def feasible_folds(data: BagSet, n_folds: int = 10) -> int:
    """Return ``n_folds``, or as many as the smallest class has bags or groups, and at least 2."""
    return int(np.clip(count_cases(check_labels(data.labels, len(data)), data.groups).min(), 2, n_folds))


def shuffled(data: BagSet, random_state: int) -> BagSet:
    """Deal the labels out at random, so that there is nothing to learn.

    Parameters
    ----------
    data : BagSet
        Labelled bags. Where each group has one class, it gets one again.
    random_state : int
        The seed.

    Returns
    -------
    BagSet
        The same bags with the shuffled labels.
    """
    labels, rng = check_labels(data.labels, len(data)), np.random.default_rng(random_state)
    if data.groups is not None:
        _, first, group_of = np.unique(data.groups, return_index=True, return_inverse=True)
        if (labels[first][group_of] == labels).all():
            return replace(data, labels=rng.permutation(labels[first])[group_of])
    return replace(data, labels=rng.permutation(labels))
