"""The two distances that solve an optimisation for each pair of bags: matching and earth mover's."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from milcore.bags import Array
from milcore.distances.ground import ground_distances
from milcore.distances.registry import Choice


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
