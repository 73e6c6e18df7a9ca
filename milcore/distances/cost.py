"""A forecast of how long a distance matrix takes, so that a caller can warn before long work."""

from contextlib import suppress
from timeit import repeat

import numpy as np

from milcore.bags import Array, BagsLike, DataError, bag_sizes, check_bags
from milcore.distances.matrices import pairwise
from milcore.distances.registry import DISTANCES, check_name

# Work that looks shorter than the first is not worth timing. A timed piece should take about the second.
_BRIEF, _PIECE = 0.5, 0.04
_paces: dict[tuple[object, ...], float] = {}


def estimated_seconds(bags: BagsLike, metric: str = "meanmin", ground: str = "euclidean") -> float:
    """Seconds for ``pairwise(bags)`` on one core, from timing a few of the bags. Good to a factor of three.

    >>> bags = np.random.default_rng(0).random((200, 600, 2))
    >>> estimated_seconds(bags, "emd") > 10 * estimated_seconds(bags)
    True
    """
    check_name(metric, DISTANCES, "metric")
    checked = check_bags(bags)
    sizes, kind = bag_sizes(checked), (checked[0].shape[1], metric, ground)
    whole = _work(sizes, *kind)
    if whole < _BRIEF:
        return whole
    # Bags of all sizes, and so few that only very large ones have to be cut short.
    count, cap = len(sizes), sizes.max()
    while _work(np.minimum(sizes[chosen := _spread(sizes, count)], cap), *kind) > _PIECE and cap > 1:
        count, cap = (int(0.8 * count), cap) if count > 4 else (count, int(0.8 * cap))
    piece = [checked[i][:cap] for i in chosen]
    # A page asks at every rerun.
    if (key := (len(sizes), sizes.sum(), *kind)) not in _paces:
        with suppress(DataError):
            seconds = min(repeat(lambda: pairwise(piece, metric=metric, ground=ground), number=1, repeat=2))
            _paces[key] = seconds / _work(bag_sizes(piece), *kind)
    return whole * _paces.get(key, 1.0)


def _spread(sizes: Array, count: int) -> Array:
    return sizes.argsort(kind="stable")[((np.arange(count) + 0.5) * len(sizes) / count).astype(int)]


def _work(sizes: Array, n_features: int, metric: str, ground: str) -> float:
    """Roughly the seconds on a laptop. Timing corrects the level, so it is the growth that matters."""

    def over_pairs(values: Array) -> float:
        return float(values.sum() ** 2 - (values**2).sum()) / 2

    ones = np.ones(len(sizes))
    sizes = ones if metric == "centroid" else sizes.astype(float)
    per_feature = 8e-10 if ground == "manhattan" else 8e-11
    seconds = over_pairs(sizes) * (2e-9 + per_feature * n_features) + over_pairs(ones) * 5e-8
    if metric in ("matching", "emd"):
        overhead, solver = (2e-5, 5e-9) if metric == "matching" else (1e-4, 1e-8)
        seconds += over_pairs(ones) * overhead + solver * over_pairs(sizes**1.2)
    return seconds
