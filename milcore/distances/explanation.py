"""A distance taken apart: its weighted links, where they lie, and its formula with the numbers filled in."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, check_bags
from milcore.distances.links import Link, latex_number, total
from milcore.distances.matrices import distance
from milcore.distances.registry import Metric, choose
from milcore.matching import pad_to_square


@dataclass(frozen=True)
class Explanation:
    """A distance as a weighted sum of links.

    Attributes
    ----------
    value : float
        The distance, which is the sum of weight × length over the links.
    links : tuple of Link
        Its terms. A function of the caller's has none.
    formula : str
        LaTeX, with the numbers filled in. Long sums show their first and last terms.
    omega : tuple of float or None
        The point that penalties are measured from, if they are.
    """

    value: float
    links: tuple[Link, ...]
    formula: str
    omega: tuple[float, ...] | None = field(default=None, repr=False)

    def ends(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
        """Find where each link begins and ends.

        A penalty's loose end is omega. A constant penalty leads nowhere, so both its ends are the instance.

        Parameters
        ----------
        a, b : array-like of shape (instances, features)
            The two bags that were explained.

        Returns
        -------
        starts, ends : ndarray of shape (links, features)
            Each link's end on a's side, and on b's side.
        """
        first, second = check_bags([a, b])

        def end(bag: Array, index: int | None, far_bag: Array, far_index: int | None) -> ArrayLike:
            if index is not None:
                return bag[index]
            if far_index is None:
                return bag.mean(axis=0)
            return far_bag[far_index] if self.omega is None else self.omega

        shape = len(self.links), first.shape[1]
        return (
            np.reshape(np.array([end(first, link.a, second, link.b) for link in self.links]), shape),
            np.reshape(np.array([end(second, link.b, first, link.a) for link in self.links]), shape),
        )


def explain(a: ArrayLike, b: ArrayLike, metric: Metric = "meanmin", **params: Any) -> Explanation:
    """Measure the distance between two bags, and give the weighted links that make it up.

    Parameters
    ----------
    a, b, metric, **params
        As for :func:`distance`.

    Returns
    -------
    Explanation
        The value, its links and its formula.

    Examples
    --------
    >>> explain([[0, 0], [4, 0]], [[1, 0]], "hausdorff").links
    (Link(a=1, b=0, length=3.0, weight=1.0, direction='a_to_b'),)
    """
    first, second = check_bags([a, b])
    info, given = choose(metric, params, first.shape[1])
    if info.links is None:
        value = distance(first, second, metric, **params)
        return Explanation(value, (), latex_number(value))
    links, working = info.links(first, second, given)
    omega = tuple(given.omega.tolist()) if "omega" in info.parameters and given.penalty is None else None
    return Explanation(total(links), tuple(links), f"{working} = {latex_number(total(links))}", omega)


def matching_costs(a: ArrayLike, b: ArrayLike, **params: Any) -> Array:
    """Build the square matrix whose cheapest assignment is the matching distance.

    Parameters
    ----------
    a, b : array-like of shape (instances, features)
        The bags of the rows and of the columns.
    **params
        ``ground``, ``penalty`` and ``omega``, as for :func:`distance`.

    Returns
    -------
    ndarray
        The ground distances, padded with the penalties of the larger bag.

    Examples
    --------
    >>> matching_costs([[3, 4]], [[3, 0], [0, 4]])
    array([[4., 3.],
           [3., 4.]])
    """
    first, second = check_bags([a, b])
    _, given = choose("matching", params, first.shape[1])
    return pad_to_square(given.table(first, second), given.penalties(max(first, second, key=len)))
