"""Bags placed on one axis by their distances, and the best cut along it."""

from dataclasses import dataclass

import numpy as np

from milcore.bags import Array


@dataclass(frozen=True, eq=False)
class Separation:
    """Bags on one axis, and the cut that gets most of them right. Chosen on these bags, it flatters."""

    places: Array
    cut: float
    right: Array
    by_chance: int
    """How many such a cut gets right when the labels are shuffled."""


def separation(distances: Array, positive: Array) -> Separation:
    """A bag's place is its mean distance to the other positive bags, of which there must be two.

    >>> x = np.array([0, 1, 5, 7])
    >>> separation(abs(x[:, None] - x), x < 2).cut
    2.75
    """
    others = positive & ~np.eye(len(positive), dtype=bool)
    places = (distances * others).sum(axis=1) / others.sum(axis=1)
    values = np.unique(places)
    cuts = np.r_[values[0], (values[1:] + values[:-1]) / 2, np.nextafter(values[-1], np.inf)]
    near = places < cuts[:, None]
    scores = (near == positive).sum(axis=1)
    # Positive bags lie near each other, unless the reverse is plain.
    if len(places) - scores.min() > max(scores.max(), 0.75 * len(places)):
        near, scores = ~near, len(places) - scores
    shuffles = np.random.default_rng(0).permuted(np.tile(positive, (99, 1)), axis=1)
    by_chance = np.median(((2.0 * near - 1) @ (2.0 * shuffles - 1).T + len(places)).max(axis=0) / 2)
    return Separation(places, float(cuts[scores.argmax()]), near[scores.argmax()] == positive, int(by_chance))
