"""Distances between bags: one value, a whole matrix, or the dial's matrices, and how long they take."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from milcore.bags import (
    Array,
    Bags,
    BagsLike,
    DataError,
    Progress,
    bag_names,
    bag_sizes,
    check_bags,
    check_name,
)
from milcore.distances.blocks import check_sides
from milcore.distances.ground import GROUNDS
from milcore.distances.nearest import pruning_pays
from milcore.distances.parameters import Parameters, check_position
from milcore.distances.registry import DistanceInfo, Metric, choose, distance_info
from milcore.distances.tiles import dial_matrices

# Beyond this many subtractions, the fast matrix is faster for one pair too, and needs less memory.
_MOST_BY_DEFINITION = 1_000_000
# A plain function takes about this long for two small bags, and is called for both orders.
_CALL_SECONDS = 3e-5


def distance(a: ArrayLike, b: ArrayLike, metric: Metric = "meanmin", **params: Any) -> float:
    """Measure the distance between two bags.

    Parameters
    ----------
    a, b : array-like of shape (instances, features)
        The bags.
    metric : str or callable, default="meanmin"
        A name in ``DISTANCES``, or any function of two arrays that returns a number.
    **params
        A function gets them as keywords. The named distances take these:

        - ``ground``: "euclidean" (the default), "sqeuclidean", "manhattan" or "cosine".
        - ``position``, for "dial": from −1 (minmin) through 0 (meanmin, the default) to 1 (Hausdorff).
        - ``penalty``, for "matching": the constant cost of an instance left over. Without it the cost is
          the instance's distance to the point ``omega`` (by default the origin), or 1 under cosine distance.

    Returns
    -------
    float
        The distance.

    Examples
    --------
    >>> distance([[0, 0], [4, 0]], [[1, 0]], "hausdorff")
    3.0
    """
    first, second = check_bags([a, b])
    info, given = choose(metric, params, first.shape[1])
    if info.matrix and first.size * len(second) > _MOST_BY_DEFINITION:
        return float(pairwise([first], [second], metric, **params)[0, 0])
    return _checked_value(info, first, second, given, "bag a and bag b")


def pairwise(
    bags: BagsLike,
    other: BagsLike | None = None,
    metric: Metric = "meanmin",
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    **params: Any,
) -> Array:
    """Measure the distance from each bag to each of ``other``, or between all bags. Nothing is scaled.

    Parameters
    ----------
    bags, other : BagSet or sequence of arrays
        The bags of the rows and of the columns. Without ``other``, both are ``bags``.
    metric, **params
        As for :func:`distance`. A function is called for both orders of each pair, and for each bag with
        itself, so it need not be symmetric.
    n_jobs : int, optional
        The number of workers, as in scikit-learn.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.

    Returns
    -------
    ndarray of shape (bags, other)
        The distances.

    Raises
    ------
    DataError
        If a function raises, or returns no finite number. The message names the two bags.

    Examples
    --------
    >>> pairwise([[[0, 0], [4, 0]], [[1, 0]]], metric="meanmin")
    array([[0. , 1.5],
           [1.5, 0. ]])
    >>> pairwise([[[0, 0], [4, 0]], [[1, 0]]], metric=lambda a, b: abs(len(a) - len(b)))
    array([[0., 1.],
           [1., 0.]])
    """
    if isinstance(other, str) or callable(other):
        raise ValueError(
            f"The second argument is the other bags. Write metric={getattr(other, '__name__', repr(other))}."
        )
    rows, columns = check_sides(bags, other)
    info, given = choose(metric, params, rows[0].shape[1])
    if info.matrix:
        return info.matrix(rows, columns, given, n_jobs=n_jobs, progress=progress)
    tasks = (
        delayed(_row)(info, bag, name, columns or rows, given)
        for bag, name in zip(rows, bag_names(rows), strict=True)
    )
    matrix = []
    for row in Parallel(n_jobs, return_as="generator")(tasks):
        matrix.append(row)
        if progress:
            progress(len(matrix) / len(rows))
    return np.array(matrix)


def _row(info: DistanceInfo, bag: Array, name: str, columns: Bags, given: Parameters) -> list[float]:
    named = zip(columns, bag_names(columns), strict=True)
    return [
        _checked_value(info, bag, other, given, f"{name} and {other_name}") for other, other_name in named
    ]


def _checked_value(info: DistanceInfo, a: Array, b: Array, given: Parameters, names: str) -> float:
    """Call a definition. The error names the two bags if it raises, or returns no finite number."""
    where = f"{names}, of {len(a)} and {len(b)} instances"
    try:
        value = np.asarray(info.value(a, b, given))
    except Exception as error:
        raise DataError(f"{info.title} failed on {where}. {type(error).__name__}: {error}") from error
    if value.size != 1 or value.dtype.kind not in "biuf" or not np.isfinite(value):
        found = repr(value.item()) if value.size == 1 else f"an array of shape {value.shape}"
        raise DataError(f"{info.title} returned {found} for {where}. It must return one finite number.")
    return float(value.item())


def pairwise_dial(
    bags: BagsLike,
    other: BagsLike | None = None,
    *,
    positions: Iterable[float],
    ground: str = "euclidean",
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Array:
    """Compute the dial's matrix at many positions, for little more than the cost of one.

    One direction averages the k = max(1, (1 − |t|) n) smallest (t ≤ 0) or largest (t > 0) of its n
    nearest-neighbour distances. With u = max(t, 0), the distance is (1 − u) × the mean of the two
    directions + u × their maximum.

    Parameters
    ----------
    bags, other, n_jobs, progress
        As for :func:`pairwise`.
    positions : iterable of float
        The positions t, from −1 (minmin) through 0 (meanmin) to 1 (Hausdorff).
    ground : str, default="euclidean"
        A name in ``GROUNDS``.

    Returns
    -------
    ndarray of shape (positions, bags, other)
        One matrix for each position.

    Examples
    --------
    >>> pairwise_dial([[[0], [4]]], [[[1]]], positions=[-1, 0, 1]).ravel()
    array([1. , 1.5, 3. ])
    """
    checked = tuple(check_position(position) for position in positions)
    if not checked:
        raise ValueError("positions is empty. Give at least one number from -1 to 1.")
    check_name(ground, GROUNDS, "ground distance")
    return dial_matrices(*check_sides(bags, other), checked, ground, n_jobs=n_jobs, progress=progress)


def estimated_seconds(bags: BagsLike, metric: Metric = "meanmin", ground: str = "euclidean") -> float:
    """Forecast the time of ``pairwise(bags)`` from the sizes of the bags.

    Parameters
    ----------
    bags, metric
        As for :func:`pairwise`.
    ground : str, default="euclidean"
        A name in ``GROUNDS``.

    Returns
    -------
    float
        Seconds on one core of a laptop. Expect them to be off by a factor of three.

    Examples
    --------
    >>> bags = np.random.default_rng(0).random((200, 600, 2))
    >>> estimated_seconds(bags, "emd") > 10 * estimated_seconds(bags)
    True
    """

    def over_pairs(values: Array) -> float:
        return float(values.sum() ** 2 - (values**2).sum()) / 2

    info, checked = distance_info(metric), check_bags(bags)
    ones = np.ones(len(checked))
    sizes = ones if metric == "centroid" else bag_sizes(checked).astype(float)
    per_feature = 8e-10 if ground == "manhattan" or not info.matrix else 8e-11
    per_pair = info.pair_seconds + (5e-8 if info.matrix else _CALL_SECONDS)
    seconds = over_pairs(sizes) * (2e-9 + per_feature * checked[0].shape[1]) + over_pairs(ones) * per_pair
    if info.is_on_dial and pruning_pays(sizes.mean(), checked[0].shape[1]):
        return seconds * min(1, 10 / float(sizes.mean()) ** 0.5)
    return seconds + (8e-9 * over_pairs(sizes**1.2) if info.pair_seconds else 0)
