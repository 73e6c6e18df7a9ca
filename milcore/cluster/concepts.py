"""MI-EM's first stage: a Gaussian mixture over the instances of all bags. Its components are the concepts."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.mixture import GaussianMixture

from milcore.bags import Array, Bags, Frozen, stack
from milcore.estimators import quiet_solver
from milcore.scaling import Scaling

# A full covariance has d²/2 parameters, too many to estimate or to afford for more features than this.
_MOST_FOR_FULL = 10
# Added to every variance, as a share of the data's, so that no concept collapses onto repeated values.
_VARIANCE_FLOORS = {"full": 1e-4, "diag": 1e-2}
_BATCH = 5_000


@dataclass(frozen=True, eq=False)
class Concepts(Frozen):
    """Gaussian concepts in the data's units, in order of their means' first feature."""

    weights: Array
    means: Array
    covariances: Array
    """Concepts × features × features, or concepts × features where only the variances are fitted."""


class InstanceModel:
    """The mixture, fitted to instances in the data's units."""

    def __init__(self, instances: Array, scaling: Scaling, n_concepts: int, seed: int) -> None:
        # Centring keeps data far from the origin exact, and one divisor frees the floor from the unit.
        spread = np.sqrt(scaling.scaled(instances).var(axis=0).mean()) or 1.0
        self._unit = Scaling("standard", instances.mean(axis=0), scaling.spread * spread)
        points = self._unit.scaled(instances)
        shape = "full" if points.shape[1] <= _MOST_FOR_FULL else "diag"
        settings = {"covariance_type": shape, "reg_covar": _VARIANCE_FLOORS[shape], "max_iter": 300}
        with quiet_solver():
            self._mixture = GaussianMixture(n_concepts, random_state=seed, **settings).fit(points)
        self.bic, self.n_rounds = float(self._mixture.bic(points)), self._mixture.n_iter_
        self._order = np.argsort(self._mixture.means_[:, 0], kind="stable")

    def after(self, rounds: int, instances: Array) -> "InstanceModel":
        """Return the mixture as it stood after so many rounds of EM on its own instances."""
        earlier = copy(self)
        with quiet_solver():
            mixture = clone(self._mixture).set_params(max_iter=rounds)
            earlier._mixture = mixture.fit(self._unit.scaled(instances))
        return earlier

    @property
    def concepts(self) -> Concepts:
        mixture, spread = self._mixture, self._unit.spread
        units = np.outer(spread, spread) if mixture.covariance_type == "full" else spread**2
        parts = mixture.weights_, self._unit.unscaled(mixture.means_), mixture.covariances_ * units
        return Concepts(*(part[self._order] for part in parts))

    def memberships(self, instances: Array) -> Array:
        """Return instances × concepts of P(k | x)."""
        batches = np.array_split(instances, 1 + len(instances) // _BATCH)
        shares = [self._mixture.predict_proba(self._unit.scaled(batch)) for batch in batches]
        return np.concatenate(shares)[:, self._order]

    def summaries(self, bags: Bags) -> Array:
        """Return bags × concepts of n_ok = Σ P(k | x) over the bag. A row sums to the bag's size."""
        instances, starts = stack(bags)
        return np.add.reduceat(self.memberships(instances), starts)
