"""The distance from instances to the nearest instance of each bag: fast, exact, in bounded memory."""

import numpy as np
from scipy.spatial.distance import cdist

from milcore.bags import Array, Bags, BagsLike, Progress, bag_sizes, check_bags, check_name
from milcore.distances.blocks import FEW_FEATURES, TABLE_LIMIT, Block, central_point, chunks, split
from milcore.distances.ground import GROUNDS, from_raw, raw_distances

# A table of this many values stays in the processor's cache until its minima are taken.
_CACHED_VALUES = 110_000
# Below this many multiplications, plain subtraction is as fast as a product.
_SMALL_WORK = 20_000
# Up to this many values, doubtful minima are redone all at once instead of bag by bag.
_GATHERED_VALUES = 200_000

# By number of features, the bag size from which pruning beats looking at every pair.
_PAYS_FROM = {1: 80, 2: 250, 3: 2000}


def nearest_distances(
    points: Array, bags: BagsLike, ground: str = "euclidean", *, progress: Progress | None = None
) -> Array:
    """Measure m(x, B), the distance from each point to the nearest instance of each bag.

    Parameters
    ----------
    points : array-like of shape (points, features)
        The points x.
    bags : BagSet or sequence of arrays
        The bags, each of instances × features.
    ground : str
        A name in ``GROUNDS``.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.

    Returns
    -------
    ndarray of shape (points, bags)
        The distances.

    Examples
    --------
    >>> nearest_distances([[0, 0], [3, 0]], [[[3, 4], [9, 9]], [[0, 0]]])
    array([[5., 0.],
           [4., 3.]])
    """
    check_name(ground, GROUNDS, "ground distance")
    targets = check_bags(bags)
    (points,) = check_bags([points], targets[0].shape[1])
    centre, size = central_point(targets, ground), block_size(targets)
    blocks = split(targets, ground, centre, size)
    result = np.empty((len(points), len(targets)))
    for rows in chunks(len(points), 1, size):
        (source,) = split([points[rows]], ground, centre, size)
        for number, block in enumerate(blocks, 1):
            result[rows, block.members] = nearest(source, block, ground).T
            if progress:
                progress((rows.start + len(source.points) * number / len(blocks)) / len(points))
    return result


def block_size(bags: Bags) -> int:
    """Choose the number of instances in a block. Pruning wants many, so that its cells are small."""
    n_features = bags[0].shape[1]
    if pruning_pays(bag_sizes(bags).mean(), n_features):
        return 16_384
    return 2048 if n_features <= FEW_FEATURES else 512


def nearest(source: Block, target: Block, ground: str) -> Array:
    """Measure how far each source instance (column) is from the nearest one in each target bag (row)."""
    if _prunes(source, target):
        raw = pruned_nearest(source, target, ground)
    elif _shares_a_table(source, target, ground):
        raw = _minima_by_bag(_table(target, source, ground), target)
    elif ground == "manhattan":
        raw = np.array([_by_subtraction(source.points, target.points[span], ground) for span in target.spans])
    else:
        raw = _by_products(source, target)
    return _finish(raw, source, target, ground)


def nearest_both_ways(a: Block, b: Block, ground: str) -> tuple[Array, Array]:
    """Return ``nearest`` from a to b and from b to a, with the work shared where that pays."""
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
    return costly and len(a.points) * len(b.points) <= TABLE_LIMIT and not _prunes(a, b)


def _subtracts(a: Block, b: Block, ground: str) -> bool:
    return ground == "manhattan" or a.points.size * len(b.points) < _SMALL_WORK


def _prunes(source: Block, target: Block) -> bool:
    n_points, n_features = source.points.shape
    return n_points >= 1024 and pruning_pays(target.sizes.mean(), n_features)


def _table(a: Block, b: Block, ground: str) -> Array:
    return raw_distances(a.points, b.points, ground) if _subtracts(a, b, ground) else a.left @ b.right


def _minima_by_bag(table: Array, rows: Block) -> Array:
    # Several times faster than minimum.reduceat, which walks down the columns.
    return np.array([table[span].min(axis=0) for span in rows.spans])


def _by_products(source: Block, target: Block) -> Array:
    """Take one product for each bag, and its column minima. Aligned rows make both a third faster."""
    n_points, n_features = source.points.shape
    right = np.pad(source.right, ((0, 0), (0, -n_points % 8)))
    width = right.shape[1]
    height = min(max(_CACHED_VALUES // width, 16 * n_features), target.sizes.max())
    table, least = _aligned(height, width), _aligned(len(target.sizes), width)
    for row, span in zip(least, target.spans, strict=True):
        for start in range(span.start, span.stop, height):
            left = target.left[start : min(start + height, span.stop)]
            part = np.matmul(left, right, out=table[: len(left)])
            if start == span.start:
                np.minimum.reduce(part, axis=0, out=row)
            else:
                np.minimum(row, part.min(axis=0), out=row)
    return least[:, :n_points]


def _aligned(n_rows: int, n_columns: int) -> Array:
    """Return an empty table that starts at a multiple of 64 bytes."""
    memory = np.empty(n_rows * n_columns + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: n_rows * n_columns].reshape(n_rows, n_columns)


def _by_subtraction(points: Array, bag: Array, ground: str) -> Array:
    parts = chunks(len(points), len(bag))
    return np.concatenate([raw_distances(bag, points[rows], ground).min(axis=0) for rows in parts])


def _finish(raw: Array, source: Block, target: Block, ground: str) -> Array:
    """Redo by subtraction the few minima in which a product has lost digits."""
    if _subtracts(source, target, ground):
        return from_raw(raw, ground)
    doubtful = raw <= source.doubt
    if source is target:
        own = np.repeat(np.arange(len(source.sizes)), source.sizes), np.arange(len(source.points))
        raw[own], doubtful[own] = 0, False
    bags, points = np.divmod(np.flatnonzero(doubtful), len(source.points))
    sizes = target.sizes[bags]
    if 0 < sizes.sum() * source.points.shape[1] <= _GATHERED_VALUES:
        starts = np.cumsum(sizes) - sizes
        partners = np.arange(sizes.sum()) + np.repeat(target.starts[bags] - starts, sizes)
        gaps = target.points.take(partners, axis=0) - np.repeat(source.points[points], sizes, axis=0)
        raw[bags, points] = np.minimum.reduceat(np.einsum("ij,ij->i", gaps, gaps), starts)
    else:
        for bag in np.unique(bags):
            (redo,) = doubtful[bag].nonzero()
            raw[bag, redo] = _by_subtraction(source.points[redo], target.points[target.spans[bag]], ground)
    return from_raw(raw, ground)


def pruning_pays(bag_size: float, n_features: int) -> bool:
    return bag_size >= _PAYS_FROM.get(n_features, np.inf)


def pruned_nearest(source: Block, target: Block, ground: str) -> Array:
    """Measure the raw distance from each source instance (column) to each target bag (row).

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
