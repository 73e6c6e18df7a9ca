"""Nearest instances in large bags with few features, where most candidates can be ruled out unseen."""

import numpy as np
from scipy.spatial.distance import cdist

from milcore.bags import Array
from milcore.distances.blocks import Block, chunks
from milcore.distances.ground import raw_distances

# By number of features, the bag size from which pruning beats looking at every pair.
_PAYS_FROM = {1: 80, 2: 250, 3: 2000}


def pruning_pays(bag_size: float, n_features: int) -> bool:
    return bag_size >= _PAYS_FROM.get(n_features, np.inf)


def pruned_nearest(source: Block, target: Block, ground: str) -> Array:
    """Target bags × source instances: raw distances to the nearest instance.

    If a cell of instances lies within r of a point c, their nearest instances in a bag B all lie within
    m(c, B) + 2r of c, by the triangle inequality.
    """
    metric = "cityblock" if ground == "manhattan" else "euclidean"
    least = np.empty((len(source.points), len(target.sizes)))
    for cell in source.cells:
        points = source.points[cell]
        centre = (points.min(axis=0, keepdims=True) + points.max(axis=0)) / 2
        away = cdist(centre, target.points, metric)[0]
        reach = np.minimum.reduceat(away, target.starts) + 2 * cdist(centre, points, metric).max()
        (near,) = (away <= np.repeat(reach * (1 + 1e-12), target.sizes)).nonzero()
        starts = near.searchsorted(target.starts)
        for rows in chunks(len(cell), len(near)):
            if ground == "manhattan":
                table = raw_distances(points[rows], target.points.take(near, axis=0), ground)
            else:
                table = source.left.take(cell[rows], axis=0) @ target.right.take(near, axis=1)
            least[cell[rows]] = np.minimum.reduceat(table, starts, axis=1)
    return np.ascontiguousarray(least.T)
