"""The two distances that solve an optimisation for each pair of bags: matching and earth mover's."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from milcore.bags import Array, check_bags
from milcore.distances.ground import ground_distances
from milcore.distances.registry import Choice, check_choice
from milcore.matching import pad_to_square


def matching_costs(a: ArrayLike, b: ArrayLike, **params: Any) -> Array:
    """The square matrix whose cheapest assignment is the matching ``distance``: a by b, padded with w.

    >>> matching_costs([[3, 4]], [[3, 0], [0, 4]])
    array([[4., 3.],
           [3., 4.]])
    """
    first, second = check_bags([a, b])
    choice = check_choice("matching", params, first.shape[1])
    spare = penalties(max(first, second, key=len), choice)
    return pad_to_square(ground_distances(first, second, choice.ground), spare)


def penalties(points: Array, choice: Choice) -> Array:
    """w(x) for each instance: a constant, or its distance to omega."""
    if choice.penalty is not None:
        return np.full(len(points), choice.penalty)
    return ground_distances(points, choice.omega[None], choice.ground)[:, 0]


def best_pairing(lengths: Array, spare: Array) -> tuple[Array, Array, Array]:
    """The paired rows, their columns, and a mask of the longer side's instances that are left over.

    ``spare`` holds the penalties of the longer side. Pairing an instance saves its penalty, so subtracting
    them gives the padded square's optimum without the padding.
    """
    n_rows, n_columns = lengths.shape
    if n_rows != n_columns:
        saved = spare - spare.min()
        lengths = lengths - (saved if n_rows < n_columns else saved[:, None])
    rows, columns = linear_sum_assignment(lengths)
    left_over = np.ones(len(spare), dtype=bool)
    left_over[rows if n_rows > n_columns else columns] = False
    return rows, columns, left_over


def best_flow(lengths: Array) -> Array:
    """The cheapest way to move uniform weights on the rows onto uniform weights on the columns."""
    n_rows, n_columns = lengths.shape
    if min(lengths.shape) == 1:
        return np.full(lengths.shape, 1 / lengths.size)
    if n_rows == n_columns:
        flow = np.zeros(lengths.shape)
        flow[linear_sum_assignment(lengths)] = 1 / n_rows
        return flow

    import ot  # It takes a second to load, and only this needs it.

    # Whole masses keep the flows exact, and the solver's tolerance expects costs near 1.
    supply, demand = np.full(n_rows, float(n_columns)), np.full(n_columns, float(n_rows))
    costs = lengths - lengths.min()
    costs /= costs.max() or 1
    return ot.emd(supply, demand, costs, 10**9, center_dual=False, check_marginals=False) / lengths.size
