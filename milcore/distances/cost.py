"""A rough forecast of how long a distance matrix takes, so that a caller can warn before long work."""

import numpy as np

from milcore.bags import BagsLike, bag_sizes, check_bags
from milcore.distances.registry import DISTANCES, check_name


def estimated_seconds(bags: BagsLike, metric: str = "meanmin", ground: str = "euclidean") -> float:
    """Seconds for ``pairwise(bags)`` on one core of a laptop. Expect it to be off by a factor of three.

    >>> estimated_seconds(np.zeros((200, 600, 2)), "emd") > 60 > estimated_seconds(np.zeros((200, 600, 2)))
    True
    """
    check_name(metric, DISTANCES, "metric")
    checked = check_bags(bags)
    sizes = np.ones(len(checked)) if metric == "centroid" else bag_sizes(checked).astype(float)
    bag_pairs, instance_pairs = len(sizes) ** 2 / 2, sizes.sum() ** 2 / 2
    per_feature = 8e-10 if ground == "manhattan" else 8e-11
    seconds = instance_pairs * (4e-9 + per_feature * checked[0].shape[1]) + bag_pairs * 1e-7
    if metric in ("matching", "emd"):
        overhead, solver = (4e-5, 1e-8) if metric == "matching" else (2e-4, 2e-8)
        seconds += bag_pairs * overhead + solver * (sizes**1.2).sum() ** 2 / 2
    return float(seconds)
