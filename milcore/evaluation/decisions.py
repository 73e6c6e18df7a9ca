"""From scores to decisions: probabilities calibrated on held-out bags, and what a threshold would do."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from milcore.bags import Array, BagSet, Progress
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import cross_validate

_CALIBRATION_FOLDS = 5


def hold_out(
    model: Any, training: BagSet, positive: Any, progress: Progress | None = None
) -> CrossValidation:
    """The scores that this kind of model gives to training bags that it has not seen."""
    n_folds = feasible_folds(training, _CALIBRATION_FOLDS)
    return cross_validate(model, training, n_folds=n_folds, pos_label=positive, progress=progress)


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


def decide(held_out: CrossValidation | None, scores: Array, codes: Array, threshold: float | None) -> Array:
    """The classifier's own positions among the classes, or those from a threshold on the probability."""
    if threshold is None:
        return codes
    if held_out is None or scores.shape[1] != 2 or not 0 <= threshold <= 1:
        raise ValueError("A threshold is from 0 to 1, and needs two classes with 2 training bags each.")
    positive = held_out.folds.positive
    return np.where(calibrated(held_out, scores)[:, positive] >= threshold, positive, 1 - positive)


def describe_agreement(table: pd.DataFrame, names: list[Any]) -> str:
    """How the labelled rows of a ``prediction_table`` fare, beside always answering with the largest class.

    Of two class ``names``, the second is the positive one.
    """
    known = table.dropna(subset="correct")
    counts = known["label"].value_counts()
    told = (
        f"{known['correct'].sum():,} of {len(known):,} are right, and always answering '{counts.index[0]}' "
        f"gets {counts.iloc[0]:,}."
    )
    called, positive = known["prediction"] == names[-1], known["label"] == names[-1]
    if len(names) > 2 or not positive.any():
        return told
    found, false = (called & positive).sum(), (called & ~positive).sum()
    precision = f" (precision {found / called.sum():.0%})" if called.any() else ""
    return (
        f"{told} It finds {found:,} of the {positive.sum():,} that are '{names[1]}' (recall "
        f"{found / positive.sum():.0%}), with {false:,} false alarm{'' if false == 1 else 's'}{precision}."
    )
