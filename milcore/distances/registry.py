"""What each distance between bags is, and the check of a caller's choice of one."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, check_name
from milcore.distances.ground import GROUNDS

DIAL_STOPS = {"minmin": -1.0, "meanmin": 0.0, "hausdorff": 1.0}

# Cosine distances are at most 2, and half the diameter is a large enough constant penalty.
_COSINE_PENALTY = 1.0
_LINK_COST = r"O(|A|\,|B|\,d)"


@dataclass(frozen=True)
class DistanceInfo:
    """A distance between bags. ``formula`` and ``cost`` are LaTeX, with m(a, B) = min over b of d(a, b)."""

    name: str
    title: str
    lecture_name: str | None
    formula: str
    summary: str
    cost: str = _LINK_COST
    parameters: tuple[str, ...] = ("ground",)
    fails: tuple[str, ...] = ()
    """The metric properties that it lacks even with a metric ground distance and its default parameters."""


DISTANCES = {
    info.name: info
    for info in (
        DistanceInfo(
            "minmin",
            "minmin",
            "single link, or minimal Hausdorff distance",
            r"\min_{a \in A} \min_{b \in B} d(a, b)",
            "The closest pair of instances decides, and all others are ignored.",
            fails=("identity", "triangle"),
        ),
        DistanceInfo(
            "meanmin",
            "meanmin",
            "sum of minimum distances",
            r"\frac{1}{2} \left( \frac{1}{|A|} \sum_{a \in A} \min_{b \in B} d(a, b)"
            r" + \frac{1}{|B|} \sum_{b \in B} \min_{a \in A} d(a, b) \right)",
            "Every instance finds its nearest one in the other bag, and those distances are averaged.",
            fails=("triangle",),
        ),
        DistanceInfo(
            "hausdorff",
            "Hausdorff",
            "Hausdorff distance",
            r"\max \left( \max_{a \in A} \min_{b \in B} d(a, b),"
            r"\ \max_{b \in B} \min_{a \in A} d(a, b) \right)",
            "The instance farthest from the other bag decides, so one outlier is enough.",
        ),
        DistanceInfo(
            "meanmean",
            "meanmean",
            "average link",
            r"\frac{1}{|A|\,|B|} \sum_{a \in A} \sum_{b \in B} d(a, b)",
            "All pairs of instances count equally, so even a bag and its copy are some way apart.",
            fails=("reflexivity",),
        ),
        DistanceInfo(
            "centroid",
            "Centroid",
            "distance between centroids",
            r"d \left( \frac{1}{|A|} \sum_{a \in A} a,\ \frac{1}{|B|} \sum_{b \in B} b \right)",
            "Only the two means are compared, which is blind to shape and size.",
            cost=r"O((|A| + |B|)\,d)",
            fails=("identity",),
        ),
        DistanceInfo(
            "matching",
            "Matching",
            "minimal matching distance",
            r"\min_{\text{pairings } \pi} \left( \sum_{(a, b) \in \pi} d(a, b)"
            r" + \sum_{x \text{ left over}} w(x) \right)",
            "Instances are paired one to one as cheaply as can be, and each one left over pays a penalty.",
            cost=r"O(n^3),\ n = \max(|A|, |B|)",
            parameters=("ground", "penalty", "omega"),
        ),
        DistanceInfo(
            "dial",
            "The dial",
            None,
            r"(1 - u)\,\frac{D_{AB} + D_{BA}}{2} + u \max(D_{AB}, D_{BA}), \quad u = \max(t, 0)",
            "Each direction averages a share 1 − |t| of its nearest-neighbour distances: "
            "the shortest for t ≤ 0, the longest for t > 0. "
            "Above 0, weight also moves to the longer direction.",
            parameters=("ground", "position"),
            fails=("triangle",),
        ),
        DistanceInfo(
            "emd",
            "Earth mover's",
            None,
            r"\min_{f \ge 0} \sum_{a, b} f_{ab}\, d(a, b), \quad"
            r" \sum_b f_{ab} = \frac{1}{|A|},\ \sum_a f_{ab} = \frac{1}{|B|}",
            "Each bag spreads one unit of mass over its instances, and one is moved onto the other"
            " at least cost.",
            cost=r"O(n^3 \log n),\ n = \max(|A|, |B|)",
        ),
    )
}


@dataclass(frozen=True, eq=False)
class Choice:
    """A metric with checked parameters, and the defaults filled in."""

    metric: str
    ground: str
    position: float | None
    """Where it lies on the dial, if it does."""
    penalty: float | None
    omega: Array
    """Read only where ``penalty`` is None."""


def check_choice(metric: str, params: dict[str, Any], n_features: int) -> Choice:
    """Check a metric's name and parameters. A parameter set to None counts as not given."""
    info = DISTANCES[check_name(metric, DISTANCES, "metric")]
    given = {name: value for name, value in params.items() if value is not None}
    for name in params:
        owners = [repr(other.name) for other in DISTANCES.values() if name in other.parameters]
        if not owners:
            raise ValueError(f"Unknown parameter {name!r}. {metric!r} takes {', '.join(info.parameters)}.")
        if name in given and name not in info.parameters:
            raise ValueError(f"{name!r} is a parameter of {owners[0]}, not of {metric!r}.")
    ground = check_name(given.get("ground", "euclidean"), GROUNDS, "ground distance")
    position = check_position(given.get("position", 0)) if metric == "dial" else DIAL_STOPS.get(metric)
    return Choice(metric, ground, position, _check_penalty(given, ground), _check_omega(given, n_features))


def needs_omega(metric: str, params: dict[str, Any]) -> bool:
    """Say whether the distance measures its penalty from a point that the parameters do not give."""
    is_open = params.get("penalty") is None and params.get("omega") is None
    return metric == "matching" and is_open and params.get("ground") != "cosine"


def with_omega(metric: str, params: dict[str, Any], bags: Bags) -> dict[str, Any]:
    """Put an open ω at the mean instance of these bags, so that no distance depends on where zero lies.

    >>> with_omega("matching", {}, [np.array([[0.0], [1.0]]), np.array([[8.0]])])
    {'omega': (3.0,)}
    """
    if not needs_omega(metric, params):
        return params
    return params | {"omega": tuple(np.concatenate(bags).mean(axis=0).tolist())}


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
