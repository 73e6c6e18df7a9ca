"""Where the multi-instance tree cuts a node."""

from typing import Any

import numpy as np

from milcore.bags import Array

# The ends of an interval are first sought among this many evenly spaced ranks.
_GRID = 48


def best_split(instances: Array, positive: Array) -> tuple[int, float] | None:
    """A feature and a cut, or None if all instances are the same.

    A concept inside the background barely shows on either side of any one cut. So this looks two cuts ahead:
    it finds the interval of one feature that is richest in positive instances, by the Gini gain, and cuts at
    one of its ends.
    """
    n = len(instances)
    order = instances.argsort(axis=0)
    values = np.take_along_axis(instances, order, axis=0)
    # Row i describes the cut before rank i. No cut falls between equal values.
    surplus = np.vstack([np.zeros(instances.shape[1]), (positive[order] - positive.mean()).cumsum(axis=0)])
    allowed = np.pad(values[1:] > values[:-1], [(1, 1), (0, 0)], constant_values=True)
    if not allowed[1:-1].any():
        return None

    def gain(first: Any, last: Any, feature: Any) -> Array:
        size = last - first
        score = (surplus[last, feature] - surplus[first, feature]) / np.sqrt(np.maximum(size * (n - size), 1))
        return np.where(
            (size > 0) & (size < n) & allowed[first, feature] & allowed[last, feature], score, -np.inf
        )

    ranks, features = np.arange(n + 1), np.arange(instances.shape[1])
    next_allowed = np.minimum.accumulate(np.where(allowed, ranks[:, None], n)[::-1])[::-1]
    grid = next_allowed[np.unique(np.linspace(0, n, _GRID + 1).astype(int))]
    grid = np.vstack([grid[:1], next_allowed[1], grid[1:]])
    firsts, lasts = (grid[ends] for ends in np.triu_indices(len(grid), 1))
    pair, feature = np.unravel_index(gain(firsts, lasts, features).argmax(), firsts.shape)
    first = gain(ranks, lasts[pair, feature], feature).argmax()
    last = gain(first, ranks, feature).argmax()
    rank = first if first > n - last else last
    low, high = values[rank - 1 : rank + 1, feature]
    middle = (low + high) / 2
    return int(feature), float(middle if middle < high else low)
