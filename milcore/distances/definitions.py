"""Each distance between bags as the lecture defines it. The matrix engine is tested against these.

``d`` is the table of ground distances, with a row for each instance of A and a column for each of B. So its
row minima are m(a, B), the distance from a to its nearest instance in B, and its column minima are m(b, A).
"""

import numpy as np

from milcore.bags import Array
from milcore.distances.ground import ground_distances
from milcore.distances.registry import Choice
from milcore.distances.transport import best_flow, best_pairing, penalties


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
    """``w`` holds the penalty of each instance of the larger bag."""
    rows, columns, left_over = best_pairing(d, w)
    return d[rows, columns].sum() + w[left_over].sum()


def emd(d: Array) -> float:
    return (best_flow(d) * d).sum()


def dial(d: Array, t: float) -> float:
    there, back = (np.sort(m) @ rank_weights(len(m), t) for m in (d.min(axis=1), d.min(axis=0)))
    u = max(t, 0)
    return (1 - u) * (there + back) / 2 + u * max(there, back)


def rank_weights(n: int, t: float) -> Array:
    """The dial averages the k smallest (t ≤ 0) or largest (t > 0) of n sorted values, with these weights.

    >>> rank_weights(5, -0.5)
    array([0.4, 0.4, 0.2, 0. , 0. ])
    """
    # Without rounding, (1 − 0.7) × 10 is a hair above 3 and lights up a fourth link.
    k = max(1, round((1 - abs(t)) * n, 12))
    weights = np.clip(k - np.arange(n), 0, 1) / k
    return weights[::-1] if t > 0 else weights


def by_definition(A: Array, B: Array, choice: Choice) -> float:
    if choice.metric == "centroid":
        return centroid(A, B, choice.ground)
    d = ground_distances(A, B, choice.ground)
    if choice.metric == "matching":
        return matching(d, penalties(max(A, B, key=len), choice))
    if choice.metric == "dial":
        return dial(d, choice.position or 0.0)
    return {each.__name__: each for each in (minmin, meanmin, hausdorff, meanmean, emd)}[choice.metric](d)
