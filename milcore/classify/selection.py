"""What methods need in order to choose among settings, thresholds and candidates."""

import numpy as np

from milcore.bags import Array


def auc(scores: Array, positive: Array) -> float:
    """The chance that a positive bag outscores a negative one, with ties counted as half.

    It equals ``roc_auc_score``, whose checks take longer than fitting a fold of small bags.

    >>> auc(np.array([0.1, 0.4, 0.4, 0.8]), np.array([False, False, True, True]))
    0.875
    """
    negatives, positives = np.sort(scores[~positive]), scores[positive]
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))


def auc_error(value: float, n_positive: int, n_negative: int) -> float:
    """The standard error of an AUC, after Hanley and McNeil (1982). Even a perfect one is not certain.

    >>> round(auc_error(0.5, 50, 50), 3)
    0.058
    """
    a = min(value, 1 - 0.5 / (n_positive + n_negative))
    spread = (
        a * (1 - a) + (n_positive - 1) * (a / (2 - a) - a**2) + (n_negative - 1) * (2 * a**2 / (1 + a) - a**2)
    )
    return float(np.sqrt(spread / (n_positive * n_negative)))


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


def mended_threshold(held_out: Array, positive: Array, weights: Array) -> float:
    """0, unless another cut between held-out scores errs less by more than chance would explain.

    >>> mended_threshold(np.arange(1.0, 11.0), np.arange(10) >= 5, np.ones(10))
    5.5
    """
    cut = best_threshold(held_out, positive, weights)
    at_cut, at_zero = (np.average((held_out > each) != positive, weights=weights) for each in (cut, 0))
    return cut if at_cut < min(at_zero, 0.5) - 0.5 / np.sqrt(len(positive)) else 0.0
