"""The parameters that the distances between bags take, and their checks."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from milcore.bags import Array, check_name
from milcore.distances.ground import GROUNDS, ground_distances

# Cosine distances are at most 2, and half the diameter is a large enough constant penalty.
_COSINE_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Parameters:
    """The checked parameters of a distance, with the defaults filled in."""

    ground: str
    position: float
    """The place on the dial."""
    penalty: float | None
    omega: Array
    """The point that penalties are measured from where ``penalty`` is None."""

    def table(self, a: Array, b: Array) -> Array:
        """Return the ground distances, with a row for each instance of a and a column for each of b."""
        return ground_distances(a, b, self.ground)

    def penalties(self, points: Array) -> Array:
        """Return w(x) for each instance: the constant penalty, or its distance to omega."""
        if self.penalty is not None:
            return np.full(len(points), self.penalty)
        return self.table(points, self.omega[None])[:, 0]


def check_parameters(given: dict[str, Any], n_features: int) -> Parameters:
    """Check the values of the given parameters, and fill in the others."""
    ground = check_name(given.get("ground", "euclidean"), GROUNDS, "ground distance")
    position = check_position(given.get("position", 0))
    return Parameters(ground, position, _check_penalty(given, ground), _check_omega(given, n_features))


def check_position(position: Any) -> float:
    if not isinstance(position, Real) or not -1 <= float(position) <= 1:
        raise ValueError(f"position must be a number from -1 (minmin) to 1 (Hausdorff), not {position!r}.")
    return float(position)


def _check_penalty(given: dict[str, Any], ground: str) -> float | None:
    if "penalty" not in given:
        return _COSINE_PENALTY if ground == "cosine" and "omega" not in given else None
    penalty = given["penalty"]
    if "omega" in given:
        raise ValueError(
            "Give either penalty (a constant) or omega (the point to measure it from), not both."
        )
    if not isinstance(penalty, Real) or not 0 <= float(penalty) < np.inf:
        raise ValueError(f"penalty must be a finite number, 0 or more, not {penalty!r}.")
    return float(penalty)


def _check_omega(given: dict[str, Any], n_features: int) -> Array:
    omega = np.asarray(given.get("omega", np.zeros(n_features)), dtype=float)
    if omega.shape != (n_features,) or not np.isfinite(omega).all():
        raise ValueError(f"omega must be a point: one finite number for each of the {n_features} features.")
    return omega
