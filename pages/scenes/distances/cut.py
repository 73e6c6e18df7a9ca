"""Bags placed on one axis by their distances, and the best cut along it."""

from dataclasses import dataclass

import numpy as np

from milcore.bags import Array

_PLAIN_REVERSAL = 0.75


@dataclass(frozen=True, eq=False)
class Separation:
    """Bags on one axis, and the cut that sorts them best. Chosen on these bags, it flatters."""

    places: Array
    cut: float
    right: Array
    score: float
    """The balanced accuracy: the mean of both sides' shares of right bags. Always saying no gives a half."""
    by_chance: float
    """The score of such a cut when the labels are shuffled."""


def separation(distances: Array, positive: Array) -> Separation:
    """Place each bag at its mean distance to the other positive bags, of which there must be two.

    >>> x = np.array([0, 1, 5, 7])
    >>> separation(abs(x[:, None] - x), x < 2).cut
    2.75
    """
    shuffles = np.random.default_rng(0).permuted(np.tile(positive, (39, 1)), axis=1)
    apart = distances - np.diag(distances.diagonal())
    by_chance = float(np.median([_best_cut(apart, shuffled)[3] for shuffled in shuffles]))
    return Separation(*_best_cut(apart, positive), by_chance)


def _best_cut(distances: Array, positive: Array) -> tuple[Array, float, Array, float]:
    places = distances @ positive / (positive.sum() - positive)
    values, ranks = np.unique(places, return_inverse=True)
    cuts = np.r_[values[0], (values[1:] + values[:-1]) / 2, np.nextafter(values[-1], np.inf)]
    gains = np.where(positive, 0.5 / positive.sum(), -0.5 / (~positive).sum())
    scores = (0.5 + np.r_[0, np.bincount(ranks, gains).cumsum()]).round(12)
    # Positive bags lie near each other, unless the reverse is plain.
    is_reversed = 1 - scores.min() > max(scores.max(), _PLAIN_REVERSAL)
    scores = 1 - scores if is_reversed else scores
    is_near = ranks < scores.argmax()
    return places, float(cuts[scores.argmax()]), (is_near != is_reversed) == positive, float(scores.max())
