"""Each distance between bags as the lecture defines it. The matrix engine is tested against these.

``d`` is the table of ground distances, with a row for each instance of A and a column for each of B. So its
row minima are m(a, B), the distance from a to its nearest instance in B, and its column minima are m(b, A).
"""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from milcore.bags import Array
from milcore.distances.ground import ground_distances


def minmin(d: Array) -> float:
    return d.min()


def meanmin(d: Array) -> float:
    return (d.min(axis=1).mean() + d.min(axis=0).mean()) / 2


def hausdorff(d: Array) -> float:
    return max(d.min(axis=1).max(), d.min(axis=0).max())


def meanmean(d: Array) -> float:
    return d.mean()


def centroid(A: Array, B: Array, ground: str) -> float:
    return ground_distances(A.mean(axis=0)[None], B.mean(axis=0)[None], ground).item()


def matching(d: Array, w: Array) -> float:
    """Add the cheapest pairing to the penalties ``w`` of the larger bag's instances that it leaves over."""
    rows, columns, left_over = best_pairing(d, w)
    return d[rows, columns].sum() + w[left_over].sum()


def emd(d: Array) -> float:
    return (best_flow(d) * d).sum()


def dial(d: Array, t: float) -> float:
    there, back = (np.sort(m) @ rank_weights(len(m), t) for m in (d.min(axis=1), d.min(axis=0)))
    return blend(there, back, t)


def blend(there: Any, back: Any, t: float) -> Any:
    """Combine the dial's two directions: their mean, which above t = 0 moves to the larger."""
    mean = (there + back) / 2
    return mean if t <= 0 else (1 - t) * mean + t * np.maximum(there, back)


def rank_weights(n: int, t: float) -> Array:
    """Return the weights that average the k smallest (t ≤ 0) or largest (t > 0) of n sorted values.

    >>> rank_weights(5, -0.5)
    array([0.4, 0.4, 0.2, 0. , 0. ])
    """
    # Without rounding, (1 − 0.7) × 10 is a hair above 3 and lights up a fourth link.
    k = max(1, round((1 - abs(t)) * n, 12))
    weights = np.clip(k - np.arange(n), 0, 1) / k
    return weights[::-1] if t > 0 else weights


def best_pairing(lengths: Array, spare: Array) -> tuple[Array, Array, Array]:
    """Return the paired rows, their columns, and a mask of the longer side's left-over instances.

    ``spare`` holds the penalties of the longer side. Pairing an instance saves its penalty, so subtracting
    them gives the padded square's optimum without the padding.
    """
    n_rows, n_columns = lengths.shape
    if n_rows != n_columns:
        saved = spare - spare.min()
        lengths = lengths - (saved if n_rows < n_columns else saved[:, None])
    rows, columns = linear_sum_assignment(lengths)
    left_over = np.ones(len(spare), dtype=bool)
    left_over[rows if n_rows > n_columns else columns] = False
    return rows, columns, left_over


def best_flow(lengths: Array) -> Array:
    """Find the cheapest way to move uniform weights on the rows onto uniform weights on the columns."""
    n_rows, n_columns = lengths.shape
    if min(lengths.shape) == 1:
        return np.full(lengths.shape, 1 / lengths.size)
    if n_rows == n_columns:
        flow = np.zeros(lengths.shape)
        flow[linear_sum_assignment(lengths)] = 1 / n_rows
        return flow

    import ot  # It takes a second to load, and only this needs it.

    # Whole masses keep the flows exact, and the solver's tolerance expects costs near 1.
    supply, demand = np.full(n_rows, float(n_columns)), np.full(n_columns, float(n_rows))
    costs = lengths - lengths.min()
    costs /= costs.max() or 1
    return ot.emd(supply, demand, costs, 10**9, center_dual=False, check_marginals=False) / lengths.size
