"""Parzen, k-NN and ridge on vectors of distances. Each picks its one setting by leave-one-out in closed form.

They are written out here because a page fits hundreds of them at each move of a slider. ``fit`` takes the
training bags' vectors, their class codes and weights, and for each bag its own column (−1 where it is not a
prototype). ``scores`` gives bags × classes.
"""

from typing import Self

import numpy as np

from milcore.bags import Array
from milcore.classify.selection import mended_threshold

# Bandwidths as shares of the median distance between vectors, and ridge penalties as shares of the variance.
BANDWIDTHS = 2.0 ** np.arange(-5, 0.1, 0.5)
RIDGE_PENALTIES = 10.0 ** np.arange(-5, 1.1, 0.5)
MOST_NEIGHBOURS = 39


class _NeighbourRule:
    """What Parzen and k-NN share: Euclidean distances between the vectors, and a threshold.

    If one class is much tighter, as positive bags are under minmin, it is the nearer one for most bags.
    So with two classes, the threshold comes from leave-one-out too.
    """

    threshold_ = 0.0

    def fit(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Self:
        held_out = self.fit_held_out(vectors, codes, weights, own_column)
        if held_out.shape[1] == 2:
            self.threshold_ = mended_threshold(held_out[:, 1] - held_out[:, 0], codes == 1, weights)
        return self

    def scores(self, vectors: Array) -> Array:
        scores = self._scores(self._squared_distances(vectors))
        scores[:, 0] += self.threshold_
        return scores

    def fit_held_out(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Array:
        """Choose the setting, and return the scores that each bag gets when it is left out."""
        raise NotImplementedError

    def _scores(self, squared: Array) -> Array:
        raise NotImplementedError

    def _remember(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Array:
        """Keep the training set, and return the squared distances as each bag would see them if left out."""
        self._centre = vectors.mean(axis=0)
        self._vectors, self._codes, self._weights = vectors - self._centre, codes, weights
        self._members = np.eye(codes.max() + 1)[codes]
        squared = self._squared_distances(vectors)
        # A bag that is left out is no prototype either, so its own coordinate goes too.
        rows = np.flatnonzero(own_column >= 0)
        squared[rows] -= (vectors.T[own_column[rows]] - vectors[rows, own_column[rows], None]) ** 2
        np.maximum(squared, 0, out=squared)
        np.fill_diagonal(squared, np.inf)
        return squared

    def _squared_distances(self, vectors: Array) -> Array:
        centred = vectors - self._centre
        squared = -2 * centred @ self._vectors.T
        squared += (centred**2).sum(axis=1)[:, None]
        squared += (self._vectors**2).sum(axis=1)
        return np.maximum(squared, 0, out=squared)

    def _least_error(self, shares: Array) -> int:
        """Of settings × bags × classes, the setting with the least weighted squared error."""
        return int((((shares - self._members) ** 2).sum(axis=2) @ self._weights).argmin())


class Parzen(_NeighbourRule):
    """A class scores the sum of exp(−‖v − vᵢ‖² / 2h²) over its training bags."""

    bandwidth_: float

    def fit_held_out(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Array:
        squared = self._remember(vectors, codes, weights, own_column)
        apart = squared[(squared > 0) & (squared < np.inf)]
        typical = np.median(apart) if apart.size else 1.0
        # Single precision is enough to choose by, and its exponential is several times as fast.
        excess = ((squared - squared.min(axis=1, keepdims=True)) / (-2 * typical)).astype(np.float32)
        votes = (self._members * weights[:, None]).astype(np.float32)
        sums = np.array([np.exp(np.maximum(excess / h**2, -60)) @ votes for h in BANDWIDTHS.tolist()])
        best = self._least_error(sums / np.maximum(sums.sum(axis=2, keepdims=True), 1e-30))
        self.bandwidth_ = float(BANDWIDTHS[best] * np.sqrt(typical))
        # The only bag of a class would score minus infinity for it.
        return np.maximum(self._scores(squared), -50)

    def _scores(self, squared: Array) -> Array:
        exponents = squared / (-2 * self.bandwidth_**2)
        exponents += np.log(np.maximum(self._weights, 1e-300))
        logs = np.column_stack([np.logaddexp.reduce(exponents[:, m > 0], axis=1) for m in self._members.T])
        # A narrow kernel gives log odds in the thousands. asinh keeps their order, and shares inside (0, 1).
        return np.arcsinh(logs - logs.max(axis=1, keepdims=True))


class NearestNeighbours(_NeighbourRule):
    """A vote of the k nearest vectors. One more vote, split by nearness to each class, breaks the ties."""

    k_: int

    def fit_held_out(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Array:
        squared = self._remember(vectors, codes, weights, own_column)
        odd = self._shares(squared, min(MOST_NEIGHBOURS, len(codes) - 1))[::2]
        best = self._least_error(odd)
        self.k_ = 2 * best + 1
        return np.log(odd[best])

    def _scores(self, squared: Array) -> Array:
        return np.log(self._shares(squared, self.k_)[-1])

    def _shares(self, squared: Array, most: int) -> Array:
        """Each class's share of the vote for k = 1 to ``most``: k × bags × classes."""
        nearest = np.argsort(squared, axis=1, kind="stable")[:, :most]
        votes = (self._members * self._weights[:, None])[nearest.T].cumsum(axis=0)
        gaps = np.sqrt(np.column_stack([squared[:, m > 0].min(axis=1) for m in self._members.T]))
        nearness = (gaps.min(axis=1, keepdims=True) + 1e-300) / (gaps + 1e-300) + 1e-9
        votes += self._weights[self._weights > 0].min() * nearness / nearness.sum(axis=1, keepdims=True)
        return votes / votes.sum(axis=2, keepdims=True)


class Ridge:
    """Least squares on targets of ±1, with a penalty on the squared coefficients."""

    penalty_: float

    def fit(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Self:
        self.fit_held_out(vectors, codes, weights, own_column)
        return self

    def fit_held_out(self, vectors: Array, codes: Array, weights: Array, own_column: Array) -> Array:
        """Fit, and return the scores that each bag gets when it is left out."""
        targets = 2 * np.eye(codes.max() + 1)[codes] - 1
        self._centre = np.average(vectors, axis=0, weights=weights)
        self._intercept = np.average(targets, axis=0, weights=weights)
        centred = vectors - self._centre
        variances, axes = _principal_axes(centred * np.sqrt(weights)[:, None])
        rotated = centred @ axes
        moments = (rotated.T * weights) @ (targets - self._intercept)
        penalties = RIDGE_PENALTIES * (variances.sum() or 1.0)
        shrinkage = 1 / (variances + penalties[:, None])
        leverage = weights * (shrinkage @ (rotated**2).T + 1 / weights.sum())
        residuals = targets - self._intercept - rotated @ (shrinkage[:, :, None] * moments)
        left_out = residuals / (1 - leverage[:, :, None])
        best = ((left_out**2).sum(axis=2) @ weights).argmin()
        self.penalty_ = float(penalties[best])
        self._coefficients = axes @ (shrinkage[best, :, None] * moments)
        return targets - left_out[best]

    def scores(self, vectors: Array) -> Array:
        return (vectors - self._centre) @ self._coefficients + self._intercept


def _principal_axes(rows: Array) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of rowsᵀ rows. For long rows, the SVD finds the few that matter."""
    if rows.shape[1] <= len(rows):
        return np.linalg.eigh(rows.T @ rows)
    _, singular, axes = np.linalg.svd(rows, full_matrices=False)
    return singular**2, axes.T
