"""The formulas of EM-DD and Diverse Density. A concept is a point h with a scale s_d for each feature.

    p(x) = exp(−gap(x)), where gap(x) = Σ_d s_d² (x_d − h_d)²
    P(bag) = max p for EM-DD, and 1 − Π(1 − p) for Diverse Density
    NLDD = −Σ_positive log P − Σ_negative log(1 − P)

Far from h, p underflows, so the code works with gaps and logarithms.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from scipy.optimize import minimize

from milcore.bags import Array, Bags, stack

Pool: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]
"""From the instances' gaps and the row where each bag starts, each bag's log P and log(1 − P)."""

# p = 1 would make a negative bag infinitely unlikely, so a gap counts as at least this.
_SMALLEST_GAP = 1e-10
# Beyond this gap p is so small that 1 − Π(1 − p) is Σ p, and a common factor can be taken out of a bag.
_REMOTE_GAP = 40.0
# Underflow makes exp slow, and a p below exp(−200) changes nothing.
_LARGEST_GAP = 200.0
# The descent moves h in smaller steps than s, so that h stays near its start while features are weighed.
_PACE_OF_H = 0.2
# With this many concepts at once, a minimum for each bag in turn is several times as fast as reduceat.
_LONG_ROW = 200


def gaps(x: Array, h: Array, s: Array) -> Array:
    """Return −log p(x) for each instance x."""
    return (s**2 * (x - h) ** 2).sum(axis=1)


def log_miss(gap: Array) -> Array:
    """Return log(1 − p)."""
    return np.log1p(-np.exp(-np.minimum(np.maximum(gap, _SMALLEST_GAP), _LARGEST_GAP)))


def nldd(log_P: Array, log_not_P: Array, positive: Array) -> Array:
    return -log_P[positive].sum(axis=0) - log_not_P[~positive].sum(axis=0)


def nldd_with_gradient(data: "TrainingBags", h: Array, s: Array) -> tuple[float, Array, Array]:
    """Return the NLDD with P = 1 − Π(1 − p), and its derivatives by h and by s.

    An instance's slope, ∂NLDD/∂gap, is −p / (1 − p) in a negative bag, and p / (1 − p) × (1 − P) / P in a
    positive one.
    """
    gap = np.maximum(data.gaps(h, s), _SMALLEST_GAP)
    log_P, log_not_P = noisy_or(gap, data.starts)
    log_factor = np.where(data.positive, log_not_P - log_P, 0)[data.owner]
    sign = np.where(data.positive, 1.0, -1.0)[data.owner]
    slope = sign * np.exp(np.maximum(log_factor - gap, -_LARGEST_GAP)) / -np.expm1(-gap)
    first, second = data.moments(slope, h)
    by_h = -2 * s**2 * first  # −2 s² Σ slope (x − h)
    by_s = 2 * s * second  # 2 s Σ slope (x − h)²
    return float(nldd(log_P, log_not_P, data.positive)), by_h, by_s


def largest_p(gap: Array, starts: Array) -> tuple[Array, Array]:
    """Pool each bag's instances by P = max p."""
    smallest = _smallest_in_bags(gap, starts)
    return -smallest, log_miss(smallest)


def noisy_or(gap: Array, starts: Array) -> tuple[Array, Array]:
    """Pool each bag's instances by P = 1 − Π(1 − p)."""
    if len(gap) == len(starts):
        return -gap, log_miss(gap)
    log_not_P = np.add.reduceat(log_miss(gap), starts)
    smallest = _smallest_in_bags(gap, starts)
    if smallest.max() <= _REMOTE_GAP:
        return np.log(-np.expm1(log_not_P)), log_not_P
    excess = np.maximum(smallest - _REMOTE_GAP, 0)
    nearer = gap - np.repeat(excess, np.diff(starts, append=len(gap)), axis=0)
    return np.log(-np.expm1(np.add.reduceat(log_miss(nearer), starts))) - excess, log_not_P


def descend(
    data: "TrainingBags", h: Array, s: Array, max_iter: int, tick: Callable[[], None] | None = None
) -> tuple[Array, Array]:
    """Lower NLDD over h and s by L-BFGS. h stays inside the data's extent: nothing is known outside it."""
    size = np.sqrt(np.mean(s**2)) or 1.0
    # In these units the descent takes the same path whatever the data's unit is.
    units = np.repeat([_PACE_OF_H / size, size], len(h))

    # Clipping stands in for L-BFGS-B's bounds, which cost more to set up than a short descent takes.
    def objective(point: Array) -> tuple[float, Array]:
        if tick:
            tick()
        free, s = (point * units).reshape(2, -1)
        h = free.clip(*data.extent)
        value, by_h, by_s = nldd_with_gradient(data, h, s)
        return value, np.concatenate([by_h * (h == free), by_s]) * units

    start, options = np.concatenate([h, s]) / units, {"maxiter": max_iter, "ftol": 1e-5}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    h, s = (found.x * units).reshape(2, -1)
    return h.clip(*data.extent), np.abs(s)


def _smallest_in_bags(gap: Array, starts: Array) -> Array:
    if gap[0].size < _LONG_ROW:
        return np.minimum.reduceat(gap, starts)
    return np.array([rows.min(axis=0) for rows in np.split(gap, starts[1:])])


@dataclass(frozen=True, eq=False)
class TrainingBags:
    """Labelled bags in one matrix, with the sums above multiplied out into matrix products for speed.

    Products lose digits far from the origin, so centre the bags.
    """

    instances: Array
    starts: Array
    positive: Array
    extent: Array
    """The box around all instances: a row of minima over a row of maxima."""

    @classmethod
    def of(cls, bags: Bags, positive: Array) -> Self:
        instances, starts = stack(bags)
        return cls(instances, starts, positive, np.array([instances.min(axis=0), instances.max(axis=0)]))

    @cached_property
    def owner(self) -> Array:
        """Return the bag of each instance."""
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.instances)))

    @cached_property
    def squares(self) -> Array:
        return self.instances**2

    def gaps(self, h: Array, s: Array) -> Array:
        return self.instances @ (-2 * s**2 * h) + s**2 @ h**2 + self.squares @ s**2

    def moments(self, slope: Array, h: Array) -> tuple[Array, Array]:
        """Return Σ slope (x − h) and Σ slope (x − h)², over all instances x."""
        total, first, second = slope.sum(), slope @ self.instances, slope @ self.squares
        return first - h * total, second - h * (2 * first - h * total)

    def nldd(self, pool: Pool, h: Array, s: Array) -> float:
        return float(nldd(*pool(self.gaps(h, s), self.starts), self.positive))

    def best_instances(self, h: Array, s: Array) -> Array:
        """Return the position, in each bag, of its instance with the largest p."""
        gap = self.gaps(h, s)
        best = np.flatnonzero(gap == np.minimum.reduceat(gap, self.starts)[self.owner])
        return best[np.searchsorted(best, self.starts)] - self.starts

    def only(self, chosen: Array) -> Self:
        """Return the same bags with one instance each. Then P is that instance's p."""
        return replace(self, instances=self.instances[self.starts + chosen], starts=np.arange(len(chosen)))
