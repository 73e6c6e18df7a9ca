"""What one fit learns from, and how it holds bags out to choose its settings."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from milcore.bags import Array, Bags, DataError, Progress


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
        """For a binary method, whose positive class has the code 1."""
        return self.codes == 1

    def report(self, share: float) -> None:
        if self.progress:
            self.progress(share)

    def part(self, start: float, end: float) -> Self:
        """The same, for a step that takes the fit's progress from ``start`` to ``end``."""
        if self.progress is None:
            return self
        return replace(self, progress=lambda share: self.report(start + share * (end - start)))


def inner_folds(
    codes: Array, groups: Array | None, most: int = 3, random_state: Any = 0
) -> list[tuple[Array, Array]]:
    """Stratified folds that split no group. There are none if one of them would have to lack a class."""
    units = np.arange(len(codes)) if groups is None else groups
    n_folds = min(most, *(len(np.unique(units[codes == code])) for code in np.unique(codes)))
    if n_folds < 2:
        return []
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(n_folds, shuffle=random_state is not None, random_state=random_state)
    folds = list(splitter.split(codes, codes, groups))
    whole = all(len(test) and set(codes[train]) == set(codes) for train, test in folds)
    return folds if whole else []


def check_classes(labels: Array) -> None:
    """Refuse numbers that are a quantity: over five values with fractions, or many that occur just once."""
    values, counts = np.unique(labels, return_counts=True)
    if len(values) <= 5:
        return
    try:
        numbers = values.astype(float)
    except (TypeError, ValueError):
        return
    if (numbers % 1).any() or (len(values) > 10 and (counts == 1).mean() > 1 / 3):
        raise DataError(
            f"The label is a quantity, not a class: it has {len(values)} values from {numbers.min():g} to "
            f"{numbers.max():g}. Split it at a value, or predict it by regression with "
            "make_pipeline(BagSummary(), Ridge()), as docs/recipes.md shows."
        )
