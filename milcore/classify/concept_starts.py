"""Where to start looking for a concept. Rating a start costs far less than running from it."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from milcore.bags import Array
from milcore.classify.concept import TrainingBags, gaps, log_miss

# This many instances of positive bags are rated as starts.
_CANDIDATES = 200
# The gaps that a start's scale may give to the typical positive bag.
_TYPICAL_GAPS = (0.125, 0.25, 0.5, 1.0, 2.0)
# From within this gap of a start, a run would most likely end where that one does.
_CLOSE_GAP = 4.0


def candidate_starts(data: TrainingBags, random_state: Any) -> Array:
    """Instances of positive bags, whole bags at a time: each such bag holds the concept somewhere."""
    turn = check_random_state(random_state).permutation(len(data.starts))[data.owner]
    rows = np.flatnonzero(data.positive[data.owner])
    # Bags of many instances raise the count, so that at least three bags are covered.
    count = max(_CANDIDATES, 3 * int(np.median(np.bincount(data.owner)[data.positive])))
    return data.instances[rows[np.argsort(turn[rows], kind="stable")[:count]]]


def best_starts(
    data: TrainingBags, candidates: Array, count: int, apart: bool = False
) -> list[tuple[Array, Array]]:
    """The candidates with the lowest NLDD, each with the one scale for all features that suits it best.

    With ``apart``, a candidate close to a better start goes to the back of the queue.
    """
    varies = 1.0 * (data.extent[0] < data.extent[1])
    nearest = np.hstack(
        [np.minimum.reduceat(data.gaps(b.T, varies), data.starts) for b in data.blocks(candidates)]
    )
    # A candidate may coincide with every positive bag, so the data's spread sets a floor.
    floor = 1e-6 * (data.squares.sum(axis=1).mean() or 1.0)
    weights = np.outer(_TYPICAL_GAPS, 1 / np.maximum(nearest[data.positive].mean(axis=0), floor))
    nldd = np.array([data.nldd(-nearest * weight, log_miss(nearest * weight)) for weight in weights])
    scales = np.sqrt(weights[nldd.argmin(axis=0), np.arange(len(candidates))])
    queue, starts = np.argsort(nldd.min(axis=0), kind="stable"), []
    for _ in range(min(count, len(candidates))):
        starts.append((candidates[queue[0]], scales[queue[0]] * varies))
        queue = queue[1:]
        if apart:
            queue = queue[np.argsort(gaps(candidates[queue], *starts[-1]) < _CLOSE_GAP, kind="stable")]
    return starts
