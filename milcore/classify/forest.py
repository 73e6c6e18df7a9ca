"""A forest whose trees also give every training bag a held-out score, at the cost of one fit."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils import check_random_state

from milcore.bags import Array
from milcore.classify.training import Training

_ROUNDS, _FOLDS = 25, 4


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
        groups = np.arange(len(rows)) if data.groups is None else data.groups
        rng, held_out, self._trees = check_random_state(self._random_state), np.zeros(len(rows)), []
        with config_context(skip_parameter_validation=True):
            for done in range(_ROUNDS):
                data.report(done / _ROUNDS)
                folds = rng.permutation(groups.max() + 1)[groups] % _FOLDS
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
        return np.ascontiguousarray(
            (vectors - self._centre).clip(-self._spread, self._spread) / self._spread, "f4"
        )
