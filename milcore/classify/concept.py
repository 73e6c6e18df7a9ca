"""The likelihood that EM-DD and Diverse Density share, and the descent on it.

A concept is a point h with a scale s_d for each feature. An instance x belongs to it with
p(x) = exp(−Σ_d s_d² (x_d − h_d)²). That sum, −log p, is called the instance's *gap* here.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import minimize

from milcore.bags import Array, Bags, stack

# p = 1 would make a negative bag infinitely unlikely, so a gap counts as at least this.
_SMALLEST_GAP = 1e-10
# Beyond this gap p is so small that 1 − Π(1 − p) is Σ p, and a common factor can be taken out of a bag.
_REMOTE_GAP = 40.0
# Underflow makes exp slow, and a p below exp(−200) changes nothing.
_LARGEST_GAP = 200.0
# The descent moves h in smaller steps than s, so that h stays near its start while features are weighed.
_PACE_OF_H = 0.2
# Gaps for many concepts at once are computed in blocks of this many values.
_BLOCK = 1_000_000
# With this many concepts at once, a minimum for each bag in turn is several times as fast as reduceat.
_LONG_ROW = 200


def gaps(instances: Array, h: Array, s: Array) -> Array:
    """Σ_d s_d² (x_d − h_d)² for each instance."""
    return (((instances - h) * s) ** 2).sum(axis=1)


def log_miss(gap: Array) -> Array:
    """log(1 − p)."""
    return np.log1p(-np.exp(-np.minimum(np.maximum(gap, _SMALLEST_GAP), _LARGEST_GAP)))


def _smallest_in_bags(gap: Array, starts: Array) -> Array:
    if gap[0].size < _LONG_ROW:
        return np.minimum.reduceat(gap, starts)
    return np.array([rows.min(axis=0) for rows in np.split(gap, starts[1:])])


def largest_p(gap: Array, starts: Array) -> tuple[Array, Array]:
    """log P and log(1 − P) for each bag, where P = max p and the bags begin at the rows ``starts``."""
    smallest = _smallest_in_bags(gap, starts)
    return -smallest, log_miss(smallest)


def noisy_or(gap: Array, starts: Array) -> tuple[Array, Array]:
    """The same, where P = 1 − Π(1 − p)."""
    log_none = np.add.reduceat(log_miss(gap), starts)
    smallest = _smallest_in_bags(gap, starts)
    if smallest.max() <= _REMOTE_GAP:
        return np.log(-np.expm1(log_none)), log_none
    excess = np.maximum(smallest - _REMOTE_GAP, 0)
    nearer = gap - np.repeat(excess, np.diff(starts, append=len(gap)), axis=0)
    return np.log(-np.expm1(np.add.reduceat(log_miss(nearer), starts))) - excess, log_none


@dataclass(frozen=True, eq=False)
class TrainingBags:
    """Labelled bags in one matrix. Products of matrices lose digits far from the origin, so centre them."""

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
        """The bag of each instance."""
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.instances)))

    @cached_property
    def squares(self) -> Array:
        return self.instances**2

    def gaps(self, h: Array, s: Array) -> Array:
        """Each instance's gap. With a column of h for each of several concepts, a column for each."""
        weights = s**2
        gap = self.instances @ (-2 * weights * h.T).T + weights @ h**2
        return (gap.T + self.squares @ weights).T

    def blocks(self, points: Array) -> list[Array]:
        """The rows of ``points``, in groups whose gaps take little memory."""
        return np.array_split(points, min(len(points), 1 + len(points) * len(self.instances) // _BLOCK))

    def best_instances(self, h: Array, s: Array) -> Array:
        """The position, in each bag, of its instance with the largest p."""
        gap = self.gaps(h, s)
        best = np.flatnonzero(gap == np.minimum.reduceat(gap, self.starts)[self.owner])
        return best[np.searchsorted(best, self.starts)] - self.starts

    def only(self, chosen: Array) -> Self:
        """The same bags with one instance each. Then P is that instance's p."""
        return replace(self, instances=self.instances[self.starts + chosen], starts=np.arange(len(chosen)))

    def nldd(self, log_some: Array, log_none: Array) -> Array:
        """−Σ_positive log P − Σ_negative log(1 − P), from each bag's log P and log(1 − P)."""
        return -log_some[self.positive].sum(axis=0) - log_none[~self.positive].sum(axis=0)

    def nldd_with_gradients(self, h: Array, s: Array) -> tuple[float, Array, Array]:
        """NLDD with P = 1 − Π(1 − p), and its derivatives by h and by s."""
        gap = np.maximum(self.gaps(h, s), _SMALLEST_GAP)
        single = len(gap) == len(self.starts)
        log_some, log_none = (-gap, log_miss(gap)) if single else noisy_or(gap, self.starts)
        # By the gap, a negative bag's term has the slope −p / (1 − p).
        # A positive bag's has −(1 − P) / P times that.
        log_factor = np.where(self.positive, log_none - log_some, 0)[self.owner]
        slope = self._signs * np.exp(np.maximum(log_factor - gap, -_LARGEST_GAP)) / np.expm1(-gap)
        total, first, second = slope.sum(), slope @ self.instances, slope @ self.squares
        by_h, by_s = 2 * s**2 * (h * total - first), 2 * s * (second - h * (2 * first - h * total))
        return float(self.nldd(log_some, log_none)), by_h, by_s

    @cached_property
    def _signs(self) -> Array:
        return np.where(self.positive, -1.0, 1.0)[self.owner]

    def descend(self, h: Array, s: Array, max_iter: int) -> tuple[Array, Array]:
        """Lower NLDD over h and s by L-BFGS. h stays inside ``extent``: nothing is known outside it."""
        size = np.sqrt(np.mean(s**2)) or 1.0
        # In these units the descent takes the same path whatever the data's unit is.
        units = np.repeat([_PACE_OF_H / size, size], len(h))

        # Clipping stands in for L-BFGS-B's bounds, which cost more to set up than a short descent takes.
        def objective(point: Array) -> tuple[float, Array]:
            free, s = (point * units).reshape(2, -1)
            h = free.clip(*self.extent)
            nldd, by_h, by_s = self.nldd_with_gradients(h, s)
            return nldd, np.concatenate([by_h * (h == free), by_s]) * units

        start, options = np.concatenate([h, s]) / units, {"maxiter": max_iter, "ftol": 1e-5}
        found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        h, s = (found.x * units).reshape(2, -1)
        return h.clip(*self.extent), np.abs(s)
