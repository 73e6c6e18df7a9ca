"""What a cross-validation found: AUCs, held-out scores and the ROC curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from milcore.bags import Array
from milcore.classify.selection import auc
from milcore.evaluation.folds import Folds


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """One classifier's results on repeated stratified folds. AUCs and accuracy run from 0 to 1."""

    folds: Folds
    fold_aucs: Array
    """One a fold, repeat after repeat. With over two classes, the mean of each class against the rest."""
    class_scores: Array
    """Repeats × bags × classes: each bag's scores from the model that did not see it."""
    predictions: Array
    """Repeats × bags: the class that this model gave."""
    seconds: float
    sample: int | None = None
    """The most instances of a bag that the method saw, if it did not see all."""

    def __repr__(self) -> str:
        return (
            f"CrossValidation(AUC {self.auc:.3f} ± {self.standard_error:.3f}, accuracy {self.accuracy:.3f})"
        )

    @property
    def auc(self) -> float:
        return float(self.fold_aucs.mean())

    @property
    def standard_error(self) -> float:
        """The deviation of the folds' AUCs over √(folds in one repeat). Repeats add no data."""
        return float(self.fold_aucs.std(ddof=1) / np.sqrt(self.folds.n_folds))

    @property
    def accuracy(self) -> float:
        return float((self.predictions == self.folds.labels).mean())

    @property
    def pos_label(self) -> Any:
        return self.folds.classes.tolist()[self.folds.positive]

    @property
    def scores(self) -> Array:
        """Repeats × bags: the held-out score for the positive class."""
        return self.class_scores[:, :, self.folds.positive]

    @property
    def error_rates(self) -> Array:
        """For each bag, the share of repeats in which it was given the wrong class."""
        return (self.predictions != self.folds.labels).mean(axis=0)

    @cached_property
    def roc(self) -> tuple[Array, Array]:
        """False and true positive rates: the folds' curves averaged vertically, so the area is ``auc``.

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
    folds: Folds, outcomes: Sequence[tuple[Array, Array]], seconds: float, sample: int | None
) -> CrossValidation:
    """Put together each fold's class scores and predicted class codes."""
    shape = (len(folds.splits) // folds.n_folds, len(folds.codes))
    class_scores, predicted = np.empty((*shape, len(folds.classes))), np.empty(shape, dtype=int)
    aucs = []
    for number, ((_, test), (scores, codes)) in enumerate(zip(folds.splits, outcomes, strict=True)):
        repeat = number // folds.n_folds
        class_scores[repeat, test], predicted[repeat, test] = scores, codes
        aucs.append(np.mean([auc(scores[:, c], folds.codes[test] == c) for c in _judged_classes(folds)]))
    return CrossValidation(folds, np.array(aucs), class_scores, folds.classes[predicted], seconds, sample)


def _judged_classes(folds: Folds) -> Sequence[int]:
    return [folds.positive] if len(folds.classes) == 2 else range(len(folds.classes))
