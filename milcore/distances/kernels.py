"""The convolution kernel: a similarity of bags, summed over all pairs of their instances."""

from functools import partial
from numbers import Real
from typing import Literal, TypeAlias

import numpy as np

from milcore.bags import Array, Bags, BagsLike, Progress, bag_sizes, check_name
from milcore.distances.blocks import SUM_BLOCK, Block, check_sides, pair_sums, split, tiled_matrix

Normalise: TypeAlias = bool | Literal["size"]

KERNELS = {"rbf": r"\exp \left( -\frac{\lVert a - b \rVert^2}{2 \sigma^2} \right)", "linear": r"a \cdot b"}

# Beyond this exponent a term is below 1e-130, and exp is many times slower where it underflows.
_SMALLEST_EXPONENT = -300.0


def convolution_kernel(
    bags: BagsLike,
    other: BagsLike | None = None,
    kernel: str = "rbf",
    *,
    width: float = 1.0,
    normalise: Normalise = False,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Array:
    """Compute K(A, B) = Σ over a in A and b in B of k(a, b) for each pair of bags. Nothing is scaled.

    Parameters
    ----------
    bags, other : BagSet or sequence of arrays
        The bags of the rows and of the columns. Without ``other``, both are ``bags``.
    kernel : "rbf" or "linear"
        k is exp(−‖a − b‖² / (2 width²)) or a · b.
    width : float
        The width of the RBF kernel.
    normalise : bool or "size"
        True divides by √(K(A, A) K(B, B)), and "size" by the product of the two sizes, as average link does.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.

    Returns
    -------
    ndarray of shape (bags, other)
        The kernel's values.

    References
    ----------
    Gärtner, Flach, Kowalczyk and Smola, "Multi-instance kernels" (2002).

    Examples
    --------
    >>> convolution_kernel([[[1], [2]], [[4]]], kernel="linear")
    array([[ 9., 12.],
           [12., 16.]])
    """
    check_name(kernel, KERNELS, "kernel")
    if not isinstance(width, Real) or not 0 < float(width) < np.inf:
        raise ValueError(f"width must be a finite number above 0, not {width!r}.")
    check_name(normalise, (True, False, "size"), "normalise")
    rows, columns = check_sides(bags, other)
    if kernel == "linear":
        matrix = _sums(rows) @ _sums(columns or rows).T
    else:
        tile = partial(_rbf_tile, width=width)
        matrix = tiled_matrix(
            tile, rows, columns, ground="sqeuclidean", block_size=SUM_BLOCK, n_jobs=n_jobs, progress=progress
        )
    if not normalise:
        return matrix
    if normalise == "size":
        return matrix / np.outer(bag_sizes(rows), bag_sizes(columns or rows))
    if columns is None:
        own = np.outer(matrix.diagonal(), matrix.diagonal())
    else:
        own = np.outer(_with_itself(rows, kernel, width), _with_itself(columns, kernel, width))
    # Under the linear kernel, a bag that sums to the origin has no direction and resembles nothing.
    return matrix / np.sqrt(np.where(own > 0, own, 1))


def typical_distance(bags: Bags) -> float:
    """Return the root mean square distance between two instances, which is the yardstick for widths."""
    instances = np.concatenate(bags)
    return float(np.sqrt(2 * (instances - instances[0]).var(axis=0).sum())) or 1.0


def _rbf(squared: Array, width: float) -> Array:
    """Turn squared distances into kernel values, in place."""
    squared *= -0.5 / width**2
    return np.exp(np.maximum(squared, _SMALLEST_EXPONENT, out=squared), out=squared)


def _rbf_tile(a: Block, b: Block, width: float) -> Array:
    return pair_sums(a, b, "sqeuclidean", partial(_rbf, width=width))


def _sums(bags: Bags) -> Array:
    return np.array([bag.sum(axis=0) for bag in bags])


def _with_itself(bags: Bags, kernel: str, width: float) -> Array:
    if kernel == "linear":
        return (_sums(bags) ** 2).sum(axis=1)
    values = np.empty(len(bags))
    for block in split(bags, "sqeuclidean", bags[0][0], 64):
        values[block.members] = _rbf_tile(block, block, width).diagonal()
    return values
