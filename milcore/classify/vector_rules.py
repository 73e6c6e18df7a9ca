"""Rules on one vector a bag, which also score each training bag as if it were left out with its group.

Parzen, k-NN and ridge pick their one setting by those scores, in closed form. They are written out here
because a page fits hundreds of them at each move of a slider. ``fit`` takes the training bags' vectors, their
``Training``, and the bag that each column measures against, if any. ``scores`` gives bags × classes.
"""

import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils import check_random_state

from milcore.bags import Array
from milcore.classify.training import Training, mended_threshold
from milcore.distances.blocks import chunks

# Bandwidths as shares of the median distance between vectors, and ridge penalties as shares of the variance.
BANDWIDTHS = 2.0 ** np.arange(-5, 0.1, 0.5)
RIDGE_PENALTIES = 10.0 ** np.arange(-5, 1.1, 0.5)
MOST_NEIGHBOURS = 39
# Distances among the training vectors are held this many at a time: all of them, up to 2,000 bags.
_MOST_DISTANCES = 2000**2

_ROUNDS, _FOLDS = 25, 4


class _NeighbourRule:
    """What Parzen and k-NN share: Euclidean distances between the vectors, and a threshold.

    If one class is much tighter, as positive bags are under minmin, it is the nearer one for most bags.
    So with two classes, the threshold comes from leave-one-out too.
    """

    threshold_ = 0.0

    def fit(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Self:
        held_out = self.fit_held_out(vectors, data, prototypes)
        if held_out.shape[1] == 2:
            self.threshold_ = mended_threshold(held_out[:, 1] - held_out[:, 0], data.positive, data.weights)
        return self

    def scores(self, vectors: Array) -> Array:
        parts = chunks(len(vectors), len(self._vectors))
        scores = np.vstack([self._scores(self._squared_distances(vectors[rows])) for rows in parts])
        scores[:, 0] += self.threshold_
        return scores

    def fit_held_out(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Array:
        """Choose the setting, and return the scores that each bag gets when it is left out."""
        raise NotImplementedError

    def _scores(self, squared: Array) -> Array:
        raise NotImplementedError

    def _left_out(
        self, vectors: Array, data: Training, prototypes: Array | None
    ) -> Iterator[tuple[Array, Array]]:
        """Keep the training set. Yield rows in parts, with the squared distances they see if left out."""
        self._vectors, self._centre, self._weights = vectors, vectors.mean(axis=0), data.weights
        self._members = np.eye(data.codes.max() + 1)[data.codes]
        parts = chunks(*vectors.shape)
        self._lengths = np.concatenate([((vectors[rows] - self._centre) ** 2).sum(axis=1) for rows in parts])
        groups = data.units
        n_parts = math.ceil(len(vectors) ** 2 / _MOST_DISTANCES)
        for first in range(n_parts):
            rows = np.arange(first, len(vectors), n_parts)
            squared = self._squared_distances(vectors[rows])
            # A bag that is left out is no prototype either, so its coordinate goes, and its group's.
            own = groups[rows, None] == groups[[] if prototypes is None else prototypes]
            while (some := own.any(axis=1).nonzero()[0]).size:
                columns = own[some].argmax(axis=1)
                squared[some] -= (vectors.T[columns] - vectors[rows[some], columns, None]) ** 2
                own[some, columns] = False
            np.maximum(squared, 0, out=squared)
            squared[groups[rows, None] == groups] = np.inf
            yield rows, squared
            data.report((first + 1) / n_parts)

    def _squared_distances(self, vectors: Array) -> Array:
        # The training vectors can fill most of the memory, so they are centred without a copy.
        centred = vectors - self._centre
        squared = -2 * centred @ self._vectors.T
        squared += (centred * (centred + 2 * self._centre)).sum(axis=1)[:, None]
        squared += self._lengths
        return np.maximum(squared, 0, out=squared)

    def _least_error(self, shares: Array) -> int:
        """Choose the setting with the least weighted squared error, from settings × bags × classes."""
        return int((((shares - self._members) ** 2).sum(axis=2) @ self._weights).argmin())


class Parzen(_NeighbourRule):
    """A class scores the sum of exp(−‖v − vᵢ‖² / 2h²) over its training bags."""

    bandwidth_: float

    def fit_held_out(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Array:
        logs, bandwidths = np.empty((len(BANDWIDTHS), len(vectors), data.codes.max() + 1)), None
        for rows, squared in self._left_out(vectors, data, prototypes):
            if bandwidths is None:
                apart = squared[(squared > 0) & (squared < np.inf)]
                bandwidths = BANDWIDTHS * np.sqrt(np.median(apart) if apart.size else 1.0)
            # Single precision is enough to choose by, and its exponential is several times as fast.
            logs[:, rows] = self._log_odds(squared, bandwidths, np.float32)
        odds = np.exp(np.maximum(logs, -60))
        best = self._least_error(odds / odds.sum(axis=2, keepdims=True))
        self.bandwidth_ = float(np.asarray(bandwidths)[best])
        # The only bag of a class would score minus infinity for it.
        return np.maximum(np.arcsinh(logs[best]), -50)

    def _scores(self, squared: Array) -> Array:
        # A narrow kernel gives log odds in the thousands. asinh keeps their order, and shares inside (0, 1).
        return np.arcsinh(self._log_odds(squared, np.array([self.bandwidth_]), np.float64)[0])

    def _log_odds(self, squared: Array, bandwidths: Array, precision: type) -> Array:
        """Return bandwidths × bags × classes of the logarithm of each class's sum over the largest sum."""
        logs = np.empty((len(bandwidths), len(squared), self._members.shape[1]))
        for code, members in enumerate(self._members.T > 0):
            exponents = squared[:, members] / (-2 * bandwidths[0] ** 2)
            largest = np.maximum(exponents.max(axis=1), -1e200)
            excess = (exponents - largest[:, None]).astype(precision, copy=False)
            weights = np.maximum(self._weights[members], 1e-10).astype(precision)
            for log, factor in zip(logs, ((bandwidths[0] / bandwidths) ** 2).tolist(), strict=True):
                log[:, code] = factor * largest + np.log(np.exp(np.maximum(factor * excess, -60)) @ weights)
        return logs - logs.max(axis=2, keepdims=True)


class NearestNeighbours(_NeighbourRule):
    """A vote of the k nearest vectors. One more vote, split by nearness to each class, breaks the ties."""

    k_: int

    def fit_held_out(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Array:
        most = min(MOST_NEIGHBOURS, len(vectors) - np.bincount(data.units).max())
        odd = np.empty(((most + 1) // 2, len(vectors), data.codes.max() + 1))
        for rows, squared in self._left_out(vectors, data, prototypes):
            odd[:, rows] = self._shares(squared, most)[::2]
        best = self._least_error(odd)
        self.k_ = 2 * best + 1
        return np.log(odd[best])

    def _scores(self, squared: Array) -> Array:
        return np.log(self._shares(squared, self.k_)[-1])

    def _shares(self, squared: Array, most: int) -> Array:
        """Return each class's share of the vote for k = 1 to ``most``: k × bags × classes."""
        nearest = np.argsort(squared, axis=1, kind="stable")[:, :most]
        votes = (self._members * self._weights[:, None])[nearest.T].cumsum(axis=0)
        gaps = np.sqrt(np.column_stack([squared[:, m > 0].min(axis=1) for m in self._members.T]))
        nearness = (gaps.min(axis=1, keepdims=True) + 1e-300) / (gaps + 1e-300) + 1e-9
        votes += self._weights[self._weights > 0].min() * nearness / nearness.sum(axis=1, keepdims=True)
        return votes / votes.sum(axis=2, keepdims=True)


class Ridge:
    """Least squares on targets of ±1, with a penalty on the squared coefficients."""

    penalty_: float

    def fit(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Self:
        self.fit_held_out(vectors, data)
        return self

    def fit_held_out(self, vectors: Array, data: Training, prototypes: Array | None = None) -> Array:
        """Fit, and return the scores that each bag gets when it is left out."""
        codes, weights = data.codes, data.weights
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
        for group in np.flatnonzero(np.bincount(data.units) > 1):
            members = np.flatnonzero(data.units == group)
            # For a group, the block H of the hat matrix takes the leverage's place: (I − H)⁻¹ residuals.
            for some in chunks(len(penalties), len(members) * max(len(members), len(variances))):
                hat = (rotated[members] * shrinkage[some, None]) @ rotated[members].T + 1 / weights.sum()
                rest = np.eye(len(members)) - hat * weights[members]
                left_out[some, members] = np.linalg.solve(rest, residuals[some, members])
        errors = (left_out**2).sum(axis=2) @ weights
        errors[~_leaves_residuals(penalties[:, None] * shrinkage, len(codes))] = np.inf
        best = errors.argmin()
        self.penalty_ = float(penalties[best])
        self._coefficients = axes @ (shrinkage[best, :, None] * moments)
        return targets - left_out[best]

    def scores(self, vectors: Array) -> Array:
        return (vectors - self._centre) @ self._coefficients + self._intercept


def _leaves_residuals(kept: Array, n_bags: int) -> Array:
    """Say for each penalty whether the residuals spread over at least half of their possible directions.

    ``kept`` is penalties × axes: the share of the targets that the fit leaves unexplained. A fit that passes
    through nearly every bag leaves a few directions only. Random labels can miss those, and then look learnt.
    """
    unfitted = n_bags - 1 - kept.shape[1]
    return (kept.sum(axis=1) + unfitted) ** 2 >= ((kept**2).sum(axis=1) + unfitted) * (n_bags - 1) / 2


def _principal_axes(rows: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors of rowsᵀ rows.

    For long rows, the SVD finds the few that matter.
    """
    if rows.shape[1] <= len(rows):
        return np.linalg.eigh(rows.T @ rows)
    _, singular, axes = np.linalg.svd(rows, full_matrices=False)
    return singular**2, axes.T


class Forest:
    """Extremely randomised trees on targets of ±1. Each leaves out a quarter of the groups, and scores them.

    scikit-learn's out-of-bag scores leave out single rows, so a bag's relatives would give its class away.
    """

    def __init__(self, max_features: Any, min_samples_leaf: int, random_state: Any) -> None:
        self._settings = {"max_features": max_features, "min_samples_leaf": min_samples_leaf}
        self._random_state = random_state

    def fit_held_out(self, vectors: Array, data: Training) -> Array:
        # Trees work in single precision, and take smaller differences than 1e-7 for none.
        self._centre, self._spread = vectors.mean(axis=0), np.ptp(vectors, axis=0) + 1e-300
        rows, targets = self._rows(vectors), 2.0 * data.codes - 1
        rng, held_out, self._trees = check_random_state(self._random_state), np.zeros(len(rows)), []
        with config_context(skip_parameter_validation=True):
            for done in range(_ROUNDS):
                data.report(done / _ROUNDS)
                folds = rng.permutation(data.units.max() + 1)[data.units] % _FOLDS
                for out in folds == np.unique(folds)[:, None]:
                    tree = ExtraTreeRegressor(**self._settings, random_state=rng)
                    self._trees.append(tree.fit(rows, targets, data.weights * ~out, check_input=False).tree_)
                    held_out[out] += self._trees[-1].predict(rows[out]).ravel() / _ROUNDS
        uses = sum(tree.compute_feature_importances() for tree in self._trees) / len(self._trees)
        trends = (targets - targets.mean()) @ rows / np.maximum((rows**2).sum(axis=0), 1e-30)
        self.slopes_ = uses * trends / self._spread
        """The score's trend along each column. One instance seldom moves a bag across a tree's cut."""
        return np.outer(held_out, [0, 1])

    def scores(self, vectors: Array) -> Array:
        rows = self._rows(vectors)
        return np.outer(sum(tree.predict(rows) for tree in self._trees) / len(self._trees), [0, 1])

    def _rows(self, vectors: Array) -> Array:
        clipped = (vectors - self._centre).clip(-self._spread, self._spread)
        return np.ascontiguousarray(clipped / self._spread, "f4")
