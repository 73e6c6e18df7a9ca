"""The distance from instances to the nearest instance of each bag: fast, exact, in bounded memory."""

import numpy as np
from scipy.spatial import KDTree

from milcore.bags import Array, BagsLike, check_bags
from milcore.distances.blocks import TABLE_LIMIT, Block, central_point, chunks, split
from milcore.distances.ground import GROUNDS, from_raw, raw_distances
from milcore.distances.registry import check_name

# With few features a product is so cheap that two of them beat one that is read both ways.
FEW_FEATURES = 16
# A table of this many values stays in the processor's cache until its minima are taken.
_CACHED_VALUES = 65_536
# Below this many multiplications, plain subtraction is as fast as a product.
_SMALL_WORK = 20_000


def nearest_distances(points: Array, bags: BagsLike, ground: str = "euclidean") -> Array:
    """Points × bags: m(x, B), the distance from each point to the nearest instance of each bag.

    >>> nearest_distances([[0, 0], [3, 0]], [[[3, 4], [9, 9]], [[0, 0]]])
    array([[5., 0.],
           [4., 3.]])
    """
    check_name(ground, GROUNDS, "ground distance")
    targets = check_bags(bags)
    (points,) = check_bags([points], targets[0].shape[1])
    centre, size = central_point(targets, ground), block_size(points.shape[1])
    blocks = split(targets, ground, centre, size)
    result = np.empty((len(points), len(targets)))
    for rows in chunks(len(points), 1, size):
        (source,) = split([points[rows]], ground, centre, size)
        for block in blocks:
            result[rows, block.members] = nearest(source, block, ground).T
    return result


def block_size(n_features: int) -> int:
    return 2048 if n_features <= FEW_FEATURES else 512


def nearest(source: Block, target: Block, ground: str) -> Array:
    """Target bags × source instances: how far each instance is from the nearest one in each bag."""
    if _shares_a_table(source, target, ground):
        raw = _minima_by_bag(_table(target, source, ground), target)
    else:
        raw = np.array([_nearest_in_bag(source, target, span, ground) for span in target.spans])
    return _finish(raw, source, target, ground)


def nearest_both_ways(a: Block, b: Block, ground: str) -> tuple[Array, Array]:
    """``nearest`` from a to b and from b to a, with the work shared where that pays."""
    if a is b:
        one_way = np.zeros((1, len(a.points))) if len(a.sizes) == 1 else nearest(a, a, ground)
        return one_way, one_way
    if not _shares_a_table(a, b, ground):
        return nearest(a, b, ground), nearest(b, a, ground)
    table = _table(a, b, ground)
    forward = np.ascontiguousarray(np.minimum.reduceat(table, b.starts, axis=1).T)
    return _finish(forward, a, b, ground), _finish(_minima_by_bag(table, a), b, a, ground)


def _shares_a_table(a: Block, b: Block, ground: str) -> bool:
    costly = a.points.shape[1] > FEW_FEATURES or _subtracts(a, b, ground)
    return costly and len(a.points) * len(b.points) <= TABLE_LIMIT and not _suits_a_tree(b.sizes[0], a)


def _subtracts(a: Block, b: Block, ground: str) -> bool:
    return ground == "manhattan" or a.points.size * len(b.points) < _SMALL_WORK


def _suits_a_tree(bag_size: int, source: Block) -> bool:
    n_points, n_features = source.points.shape
    return n_features <= 8 and n_points >= 256 and bag_size >= 250 * 2**n_features


def _table(a: Block, b: Block, ground: str) -> Array:
    return raw_distances(a.points, b.points, ground) if _subtracts(a, b, ground) else a.left @ b.right


def _minima_by_bag(table: Array, rows: Block) -> Array:
    # Several times faster than minimum.reduceat, which walks down the columns.
    return np.array([table[span].min(axis=0) for span in rows.spans])


def _nearest_in_bag(source: Block, target: Block, span: slice, ground: str) -> Array:
    bag = target.points[span]
    if _suits_a_tree(len(bag), source):
        found, _ = KDTree(bag).query(source.points, p=1 if ground == "manhattan" else 2)
        return found if ground == "manhattan" else found**2
    if ground == "manhattan":
        return _by_subtraction(source.points, bag, ground)
    left = target.left[span]
    parts = chunks(len(bag), len(source.points), max(_CACHED_VALUES, 16 * source.points.size))
    least = (left[parts[0]] @ source.right).min(axis=0)
    for rows in parts[1:]:
        np.minimum(least, (left[rows] @ source.right).min(axis=0), out=least)
    return least


def _by_subtraction(points: Array, bag: Array, ground: str) -> Array:
    parts = chunks(len(points), len(bag))
    return np.concatenate([raw_distances(bag, points[rows], ground).min(axis=0) for rows in parts])


def _finish(raw: Array, source: Block, target: Block, ground: str) -> Array:
    """Redo by subtraction the few minima in which a product has lost digits."""
    if not _subtracts(source, target, ground):
        doubtful = raw <= source.doubt
        if source is target:
            own = np.repeat(np.arange(len(source.sizes)), source.sizes), np.arange(len(source.points))
            raw[own], doubtful[own] = 0, False
        for bag in np.flatnonzero(doubtful.any(axis=1)):
            (redo,) = doubtful[bag].nonzero()
            raw[bag, redo] = _by_subtraction(source.points[redo], target.points[target.spans[bag]], ground)
    return from_raw(raw, ground)
