"""Sums over all pairs of instances, which average link and the convolution kernel share."""

from collections.abc import Callable

import numpy as np

from milcore.bags import Array
from milcore.distances.blocks import Block, chunks
from milcore.distances.ground import raw_distances
from milcore.distances.nearest import FEW_FEATURES

SUM_BLOCK = 512


def pair_sums(a: Block, b: Block, ground: str, transform: Callable[[Array], Array]) -> Array:
    """Bags of a × bags of b: the sum of ``transform`` of the raw distances between their instances."""
    by_instance = [
        np.add.reduceat(transform(raw_table(a, rows, b, ground)), b.starts, axis=1)
        for rows in chunks(len(a.points), len(b.points))
    ]
    return np.add.reduceat(np.concatenate(by_instance), a.starts, axis=0)


def raw_table(a: Block, rows: slice, b: Block, ground: str) -> Array:
    """Raw distances from some of a's instances to all of b's, with every digit that subtraction gives."""
    points = a.points[rows]
    if ground == "manhattan" or points.shape[1] <= FEW_FEATURES:
        return raw_distances(points, b.points, ground)
    table = a.left[rows] @ b.right
    i, j = np.divmod(np.flatnonzero(table <= a.doubt[rows, None]), len(b.points))
    if len(i) > table.size / 8:
        return raw_distances(points, b.points, ground)
    for part in chunks(len(i), points.shape[1]):
        gaps = points[i[part]] - b.points[j[part]]
        table[i[part], j[part]] = np.einsum("ij,ij->i", gaps, gaps)
    return table
