"""From scores to decisions: probabilities calibrated on held-out bags, and what a threshold would do."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from milcore.bags import Array, BagSet, Progress
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.models import chosen_model, positive_code
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import cross_validate

_CALIBRATION_FOLDS = 5


def hold_out(model: Any, training: BagSet, progress: Progress | None = None) -> CrossValidation:
    """The scores that this kind of model gives to training bags that it has not seen."""
    n_folds = feasible_folds(training, _CALIBRATION_FOLDS)
    positive = model.classes_.tolist()[positive_code(model)]
    return cross_validate(
        chosen_model(model), training, n_folds=n_folds, pos_label=positive, progress=progress
    )


def calibrated(held_out: CrossValidation, scores: Array) -> Array:
    """Bags × classes of probabilities, from a logistic curve through the held-out scores (Platt's method)."""
    known, codes = held_out.class_scores[0], held_out.folds.codes
    two_classes = known.shape[1] == 2
    if not two_classes:
        known, scores = np.log(known + 1e-6), np.log(scores + 1e-6)
    curve = make_pipeline(StandardScaler(), LogisticRegression()).fit(known, codes)
    if two_classes and curve[-1].coef_[0, 1] <= 0:
        # Scores that point the wrong way do so by luck, and say no more than the share of each class.
        return np.tile(np.bincount(codes) / len(codes), (len(scores), 1))
    return curve.predict_proba(scores)


@dataclass(frozen=True)
class Decisions:
    """The confusion matrix of two classes, and the figures that follow from it."""

    found: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, table: pd.DataFrame, positive_name: Any) -> "Decisions":
        """From the labelled rows of a ``prediction_table``."""
        known = table.dropna(subset="correct")
        called, positive = known["prediction"] == positive_name, known["label"] == positive_name
        cells = (called & positive, ~called & positive, called & ~positive, ~called & ~positive)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def total(self) -> int:
        return self.found + self.missed + self.false_alarms + self.cleared

    def describe(self, positive: Any, negative: Any) -> str:
        """Precision, recall and accuracy in words, beside always answering with the larger class."""
        n_positive, n_called = self.found + self.missed, self.found + self.false_alarms
        usual = positive if 2 * n_positive > self.total else negative
        recall = f" (recall {self.found / n_positive:.0%})" if n_positive else ""
        precision = f" (precision {self.found / n_called:.0%})" if n_called else ""
        return (
            f"It finds {self.found:,} of the {n_positive:,} that are '{positive}'{recall}, with "
            f"{self.false_alarms:,} false alarm{'s' * (self.false_alarms != 1)}{precision}. It gets "
            f"{self.found + self.cleared:,} of {self.total:,} right, and always answering '{usual}' gets "
            f"{max(n_positive, self.total - n_positive):,}."
        )


def brier_gain(probabilities: Array, positive: Array) -> float:
    """The share by which the squared error of these probabilities is below that of the constant rate."""
    return float(1 - np.mean((probabilities - positive) ** 2) / np.var(positive))
