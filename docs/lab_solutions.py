"""Solutions to the exercises of lab.ipynb."""

from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.stats import binom


def minmin(a: NDArray, b: NDArray) -> float:
    return cdist(a, b).min()


def meanmin(a: NDArray, b: NDArray) -> float:
    d = cdist(a, b)
    return (d.min(axis=1).mean() + d.min(axis=0).mean()) / 2


def reduce(cost: NDArray) -> tuple[NDArray, float]:
    rows = cost.min(axis=1, keepdims=True)
    columns = (cost - rows).min(axis=0)
    return cost - rows - columns, rows.sum() + columns.sum()


def e_step(bags: list[NDArray], h: NDArray, s: NDArray) -> list[int]:
    # The smallest exponent has the largest p, and unlike p it does not underflow far from h.
    return [(s**2 * (bag - h) ** 2).sum(axis=1).argmin() for bag in bags]


def posterior(counts: NDArray, size: int, W: NDArray, p: NDArray, L: int, rates: NDArray) -> NDArray:
    joint = W * binom.pmf(size, L, rates) * (p**counts).prod(axis=1)
    return joint / joint.sum()
