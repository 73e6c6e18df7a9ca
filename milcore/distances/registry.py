"""Every distance between bags as one entry, which holds its description and its functions."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from milcore.bags import Array, Bags, check_name
from milcore.distances import definitions, links, tiles
from milcore.distances.links import Worked
from milcore.distances.parameters import Parameters, check_parameters

Metric: TypeAlias = str | Callable[..., float]
"""A name in ``DISTANCES``, or any function of two arrays of instances × features."""


@dataclass(frozen=True)
class DistanceInfo:
    """A distance between bags. ``formula`` and ``cost`` are LaTeX, and a new entry needs no keyword field."""

    name: str
    title: str
    lecture_name: str | None
    formula: str
    summary: str
    value: Callable[[Array, Array, Parameters], float] = field(repr=False)
    """The definition. ``given.table(a, b)`` holds the ground distances between the two bags' instances."""
    _: KW_ONLY
    matrix: Callable[..., Array] | None = field(default=None, repr=False)
    """A faster way to a whole matrix than calling ``value`` for each pair."""
    links: Callable[[Array, Array, Parameters], Worked] | None = field(default=None, repr=False)
    """The weighted links that add up to the value, for ``explain`` and the pictures."""
    position: float | None = None
    """The place at which the dial is this distance, if there is one."""
    cost: str = r"O(|A|\,|B|\,d)"
    pair_seconds: float = 0.0
    """A solver's time for one pair of small bags, beyond that for their ground distances."""
    parameters: tuple[str, ...] = ("ground",)
    fails: tuple[str, ...] = ()
    """The metric properties that it lacks even with a metric ground distance and its default parameters."""
    equal_as: str = "As sets: repeating an instance does not make a different bag."
    """The sense in which two bags at distance 0 are equal."""

    @property
    def is_on_dial(self) -> bool:
        return self.matrix is tiles.dial_matrix


DISTANCES = {
    info.name: info
    for info in (
        DistanceInfo(
            "minmin",
            "minmin",
            "single link, or minimal Hausdorff distance",
            r"\min_{a \in A} \min_{b \in B} d(a, b)",
            "The closest pair of instances decides, and all others are ignored.",
            lambda a, b, given: definitions.minmin(given.table(a, b)),
            matrix=tiles.dial_matrix,
            links=links.dial_links,
            position=-1.0,
            fails=("identity", "triangle"),
        ),
        DistanceInfo(
            "meanmin",
            "meanmin",
            "sum of minimum distances",
            r"\frac{1}{2} \left( \frac{1}{|A|} \sum_{a \in A} \min_{b \in B} d(a, b)"
            r" + \frac{1}{|B|} \sum_{b \in B} \min_{a \in A} d(a, b) \right)",
            "Every instance finds its nearest one in the other bag, and those distances are averaged.",
            lambda a, b, given: definitions.meanmin(given.table(a, b)),
            matrix=tiles.dial_matrix,
            links=links.dial_links,
            position=0.0,
            fails=("triangle",),
        ),
        DistanceInfo(
            "hausdorff",
            "Hausdorff",
            "Hausdorff distance",
            r"\max \left( \max_{a \in A} \min_{b \in B} d(a, b),"
            r"\ \max_{b \in B} \min_{a \in A} d(a, b) \right)",
            "The instance farthest from the other bag decides, so one outlier is enough.",
            lambda a, b, given: definitions.hausdorff(given.table(a, b)),
            matrix=tiles.dial_matrix,
            links=links.dial_links,
            position=1.0,
        ),
        DistanceInfo(
            "meanmean",
            "meanmean",
            "average link",
            r"\frac{1}{|A|\,|B|} \sum_{a \in A} \sum_{b \in B} d(a, b)",
            "All pairs of instances count equally, so even a bag and its copy are some way apart.",
            lambda a, b, given: definitions.meanmean(given.table(a, b)),
            matrix=tiles.meanmean_matrix,
            links=links.meanmean_links,
            fails=("reflexivity",),
        ),
        DistanceInfo(
            "centroid",
            "Centroid",
            "distance between centroids",
            r"d \left( \frac{1}{|A|} \sum_{a \in A} a,\ \frac{1}{|B|} \sum_{b \in B} b \right)",
            "Only the two means are compared, which is blind to shape and size.",
            lambda a, b, given: definitions.centroid(a, b, given.ground),
            matrix=tiles.centroid_matrix,
            links=links.centroid_links,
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
            lambda a, b, given: definitions.matching(given.table(a, b), given.penalties(max(a, b, key=len))),
            matrix=partial(tiles.solved_matrix, definitions.matching),
            links=links.matching_links,
            pair_seconds=2e-5,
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
            lambda a, b, given: definitions.dial(given.table(a, b), given.position),
            matrix=tiles.dial_matrix,
            links=links.dial_links,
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
            lambda a, b, given: definitions.emd(given.table(a, b)),
            matrix=partial(tiles.solved_matrix, lambda d, _: definitions.emd(d)),
            links=links.emd_links,
            pair_seconds=1e-4,
            equal_as="As distributions: a bag with every instance doubled counts as the same bag.",
            cost=r"O(n^3 \log n),\ n = \max(|A|, |B|)",
        ),
    )
}


def distance_info(metric: Metric) -> DistanceInfo:
    """Return the entry of a named distance, or make one for a function, which is titled by its name."""
    if not callable(metric):
        return DISTANCES[check_name(metric, DISTANCES, "metric")]
    name = getattr(metric, "__name__", "<unnamed>")
    name = name if name.isidentifier() else "your distance"
    summary = "This distance is a function of your own."
    # Copies keep a function that works in place from changing the caller's bags.
    return DistanceInfo(
        name, name, None, "f(A, B)", summary, lambda a, b, _: metric(a.copy(), b.copy()), parameters=()
    )


def choose(metric: Metric, params: dict[str, Any], n_features: int) -> tuple[DistanceInfo, Parameters]:
    """Check a distance's parameters, of which None counts as not given. A function gets them as keywords."""
    info = distance_info(metric)
    if callable(metric):
        bound = distance_info(partial(metric, **params))
        return replace(info, value=bound.value), check_parameters({}, n_features)
    given = {name: value for name, value in params.items() if value is not None}
    for name in params:
        owners = [repr(other.name) for other in DISTANCES.values() if name in other.parameters]
        if not owners:
            raise ValueError(f"Unknown parameter {name!r}. {metric!r} takes {', '.join(info.parameters)}.")
        if name in given and name not in info.parameters:
            raise ValueError(f"{name!r} is a parameter of {owners[0]}, not of {metric!r}.")
    return info, check_parameters({"position": info.position or 0} | given, n_features)


def needs_omega(metric: Metric, params: dict[str, Any]) -> bool:
    """Say whether the distance measures its penalty from a point that the parameters do not give."""
    is_open = params.get("penalty") is None and params.get("omega") is None
    return "omega" in distance_info(metric).parameters and is_open and params.get("ground") != "cosine"


def with_omega(metric: Metric, params: dict[str, Any], bags: Bags) -> dict[str, Any]:
    """Put an open ω at the mean instance of these bags, so that no distance depends on where zero lies.

    >>> with_omega("matching", {}, [np.array([[0.0], [1.0]]), np.array([[8.0]])])
    {'omega': (3.0,)}
    """
    if not needs_omega(metric, params):
        return params
    return params | {"omega": tuple(np.concatenate(bags).mean(axis=0).tolist())}
