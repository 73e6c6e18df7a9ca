"""The metric properties: a counter-example for each that a distance lacks, and a search of given bags."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from typing import Any, TypeAlias

import numpy as np

from milcore.bags import Array, Bags, BagsLike, Progress, check_bags
from milcore.distances.matrices import distance, pairwise
from milcore.distances.parameters import Parameters
from milcore.distances.registry import DistanceInfo, Metric, choose

Candidate: TypeAlias = tuple[str, list[Any]]

# A gap below this share of the distances involved is rounding.
_TOLERANCE = 1e-9

COMPARED = {
    "symmetry": ((0, 1), (1, 0)),
    "reflexivity": ((0, 0),),
    "identity": ((0, 1),),
    "triangle": ((0, 1), (1, 2), (0, 2)),
}
"""The distances that each property compares, as positions among its bags A, B and C."""

# Near the dial's stops a counter-example needs very large bags. It is built up to this size.
_LARGEST_EXAMPLE = 100_000
_SEARCHED = 40
_SPREAD = [[1, 1], [5, 1], [5, 4]]
_LEFT, _RIGHT = [1, 1], [9, 1]


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether a property holds for all bags. If not, the distances among ``bags``, ``values``, break it."""

    holds: bool
    note: str = ""
    bags: Bags | None = None
    values: tuple[float, ...] = ()


def metric_properties(metric: Metric = "meanmin", **params: Any) -> dict[str, Verdict]:
    """Say which properties of a metric a distance has, with a counter-example for each that it lacks.

    Bags count as equal when they hold the same points. The examples have two features, and ω at the origin.
    A function is tried on the known counter-examples and on all pairs and triples of 40 small random bags.

    Parameters
    ----------
    metric, **params
        As for :func:`distance`.

    Returns
    -------
    dict
        For "symmetry", "reflexivity", "identity" and "triangle", a verdict with ``holds``, a ``note``, and
        the ``bags`` and distances, ``values``, of its counter-example.

    Examples
    --------
    >>> verdict = metric_properties("minmin")["triangle"]
    >>> verdict.holds, verdict.values
    (False, (1.0, 1.0, 8.0))
    """
    if not callable(metric):
        params.pop("omega", None)
    info, given = choose(metric, params, 2)
    known: dict[str, Iterable[Candidate]] = {
        "symmetry": [],
        "reflexivity": [
            ("Each instance is also compared with the others in its bag." if info.links else "", [_SPREAD])
        ],
        "identity": _against_identity(info, given),
        "triangle": _against_triangle(info, given),
    }

    crowd = _crowded_bags()
    search = cache(lambda: find_violations(crowd, metric, **params))

    def searched(name: str) -> Iterator[Candidate]:
        if worst := search()[name].worst:
            yield "", [crowd[at] for at in worst]

    def verdict(name: str) -> Verdict:
        is_open = callable(metric) or name in info.fails
        for note, points in chain(known[name], searched(name) if is_open else ()):
            if not points:
                return Verdict(False, note)
            bags = check_bags(points)
            values = tuple(distance(bags[i], bags[j], metric, **params) for i, j in COMPARED[name])
            if _breaks(name, values):
                return Verdict(False, note or "These small bags break it.", bags, values)
        if is_open:
            return Verdict(True, "No counter-example was found, which is no proof.")
        return Verdict(True, _sense_of_equal(info, given) if name == "identity" else "")

    return {name: verdict(name) for name in COMPARED}


def _breaks(name: str, values: tuple[float, ...]) -> bool:
    if name == "triangle":
        return values[2] > (values[0] + values[1]) * (1 + 1e-12) + 1e-12
    if name == "symmetry":
        return not np.isclose(values[0], values[1])
    return (abs(values[0]) < 1e-12) == (name == "identity")


def _crowded_bags() -> Bags:
    """Draw small bags on a small grid, where shared points and ties are common."""
    rng, grid = np.random.default_rng(0), np.array(list(product([1.0, 4.0, 7.0], repeat=2)))
    return [rng.choice(grid, rng.integers(1, 5), replace=False) for _ in range(_SEARCHED)]


def _against_identity(info: DistanceInfo, given: Parameters) -> Iterator[Candidate]:
    if "identity" in info.fails:
        yield "Different shapes can share a centroid.", [[[1, 3], [5, 3]], [[3, 1], [3, 5]]]
    if info.is_on_dial and given.position < 0:
        shared = 1 if given.position <= -0.5 else np.ceil(-1 / given.position)
        note = "Only the shortest links count, and shared instances make those 0."
        common = [[3, 3]] * int(min(shared, _LARGEST_EXAMPLE))
        yield note, [[*common, _LEFT], [*common, [6, 1]]] if shared <= _LARGEST_EXAMPLE else []
    if given.penalty == 0:
        yield "With a penalty of 0, an extra instance is free.", [[_LEFT], [_LEFT, [4, 3]]]
    if given.ground == "cosine":
        yield "Cosine distance ignores length, so it is 0 along a ray from the origin.", [[[2, 1]], [[4, 2]]]
    yield "", [[_LEFT], [_LEFT, _LEFT, _RIGHT]]


def _against_triangle(info: DistanceInfo, given: Parameters) -> Iterator[Candidate]:
    if info.is_on_dial and given.position < 1:
        note = "B has an instance near each of A and C, which are far from each other."
        yield note, [[_LEFT], [[1, 2], [9, 2]], [_RIGHT]]
        # The many copies outvote B's one instance at C, which they must do the more the nearer t is to 1.
        t = max(given.position, 0)
        copies = np.ceil(2 * (1 + t) / (1 - t) ** 2)
        note = "B has one instance at C, and so many at A that this one hardly counts."
        middle = [_LEFT] * int(min(copies, _LARGEST_EXAMPLE)) + [_RIGHT]
        yield note, [[_LEFT], middle, [_RIGHT]] if copies <= _LARGEST_EXAMPLE else []
    if "penalty" in info.parameters and given.penalty is not None:
        far = [1 + (3 * given.penalty or 8), 1]
        note = (
            "Two penalties cost less than the link from A to C. That needs w below half the data's diameter."
        )
        yield note, [[_LEFT], [_LEFT, far], [far]]
    note = "The ground distance itself breaks it, even between single instances."
    if given.ground == "sqeuclidean":
        yield note, [[_LEFT], [[5, 2]], [_RIGHT]]
    if given.ground == "cosine":
        yield note, [[[4, 0]], [[3, 3]], [[0, 4]]]


def _sense_of_equal(info: DistanceInfo, given: Parameters) -> str:
    if "omega" not in info.parameters:
        return info.equal_as
    return (
        "Provided that no instance lies at ω, where it is free to leave over."
        if given.penalty is None
        else ""
    )


@dataclass(frozen=True)
class Violations:
    """How often some bags break one property of a metric.

    Attributes
    ----------
    checked, count : int
        The number of bags, pairs or triples that were checked, and of those that break it.
    worst : tuple of int
        The positions of the bags A, B and C that break it most.
    """

    checked: int
    count: int = 0
    worst: tuple[int, ...] = ()


def find_violations(
    bags: BagsLike, metric: Metric = "meanmin", *, progress: Progress | None = None, **params: Any
) -> dict[str, Violations]:
    """Check every bag, pair and triple against the four properties of a metric. Time grows as bags cubed.

    Parameters
    ----------
    bags, metric, progress, **params
        As for :func:`pairwise`.

    Returns
    -------
    dict of Violations
        One each for "symmetry", "reflexivity", "identity" and "triangle".

    Examples
    --------
    >>> find_violations([[[0]], [[1], [8]], [[9]]], "minmin")["triangle"]
    Violations(checked=3, count=1, worst=(0, 1, 2))
    """
    checked = check_bags(bags)
    # Naming both sides computes both halves and the diagonal, which are otherwise taken on trust.
    matrix = pairwise(checked, checked, metric, progress=progress, **params)
    n = len(matrix)
    n_pairs, is_zero = n * (n - 1) // 2, abs(matrix) <= 1e-14 * np.median(abs(matrix))
    return {
        "symmetry": _summary(np.triu(abs(matrix - matrix.T) - _TOLERANCE * (matrix + matrix.T)), n_pairs),
        "reflexivity": _summary(np.where(is_zero, 0, abs(matrix)).diagonal(), n),
        "identity": _summary(np.triu(is_zero & _differ(checked)), n_pairs),
        "triangle": _triangles(matrix),
    }


def _summary(excess: Array, checked: int) -> Violations:
    count = int((excess > 0).sum())
    worst = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape))) if count else ()
    return Violations(checked, count, worst)


def _differ(bags: Bags) -> Array:
    """Say for each pair of bags whether they are different sets of points. Adding 0 turns −0 into 0."""
    kinds: dict[bytes, int] = {}
    kind = np.array([kinds.setdefault(np.unique(bag + 0.0, axis=0).tobytes(), len(kinds)) for bag in bags])
    return kind[:, None] != kind


def _triangles(matrix: Array) -> Violations:
    """Check each pair A, C with each other bag B as the detour."""
    n, count, largest = len(matrix), 0, 0.0
    worst: tuple[int, ...] = ()
    direct = np.triu(matrix, 1) * (1 - _TOLERANCE)
    for b in range(n):
        excess = direct - matrix[:, b, None] - matrix[b]
        found = _summary(excess, 0)
        count += found.count
        if found.count and excess[found.worst] > largest:
            largest, worst = excess[found.worst], (found.worst[0], b, found.worst[1])
    return Violations(n * (n - 1) * (n - 2) // 2, count, worst)
