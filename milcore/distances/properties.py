"""Which metric properties a distance has, with a computed counter-example for each that it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from milcore.bags import Bags, check_bags
from milcore.distances.matrices import distance
from milcore.distances.registry import Choice, check_choice

Candidate: TypeAlias = tuple[str, list[Any]]


@dataclass(frozen=True)
class Property:
    """``pairs`` says which distances the property compares, as positions among its bags A, B and C."""

    title: str
    statement: str
    pairs: tuple[tuple[int, int], ...]


PROPERTIES = {
    "symmetry": Property("Symmetry", "d(A, B) = d(B, A)", ((0, 1), (1, 0))),
    "reflexivity": Property("Reflexivity", "d(A, A) = 0", ((0, 0),)),
    "identity": Property("Identity", "d(A, B) = 0 only if A = B", ((0, 1),)),
    "triangle": Property("Triangle inequality", "d(A, C) ≤ d(A, B) + d(B, C)", ((0, 1), (1, 2), (0, 2))),
}

# Near the dial's stops a counter-example needs very large bags. It is built up to this size.
_LARGEST_EXAMPLE = 100_000
_SPREAD = [[1, 1], [5, 1], [5, 4]]
_LEFT, _RIGHT = [1, 1], [9, 1]


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether a property holds for all bags. If not, the distances among ``bags``, ``values``, break it."""

    holds: bool
    note: str = ""
    bags: Bags | None = None
    values: tuple[float, ...] = ()


def metric_properties(metric: str = "meanmin", **params: Any) -> dict[str, Verdict]:
    """Symmetry, reflexivity, identity and the triangle inequality, for a ``distance`` with these parameters.

    Bags count as equal when they hold the same points. The examples have two features, and ω at the origin.

    >>> verdict = metric_properties("minmin")["triangle"]
    >>> verdict.holds, verdict.values
    (False, (1.0, 1.0, 8.0))
    """
    params.pop("omega", None)
    choice = check_choice(metric, params, 2)
    verdicts = {name: Verdict(True, _condition(name, choice)) for name in PROPERTIES}
    for name, candidates in (
        ("reflexivity", [("Each instance is also compared with the others in its bag.", [_SPREAD])]),
        ("identity", _against_identity(choice)),
        ("triangle", _against_triangle(choice)),
    ):
        for note, points in candidates:
            if not points:
                verdicts[name] = Verdict(False, note)
                break
            bags = check_bags(points)
            values = tuple(distance(bags[i], bags[j], metric, **params) for i, j in PROPERTIES[name].pairs)
            if _breaks(name, values):
                verdicts[name] = Verdict(False, note, bags, values)
                break
    return verdicts


def _breaks(name: str, values: tuple[float, ...]) -> bool:
    if name == "triangle":
        return values[2] > (values[0] + values[1]) * (1 + 1e-12)
    return (values[0] == 0) == (name == "identity")


def _against_identity(choice: Choice) -> Iterator[Candidate]:
    if choice.metric == "centroid":
        yield "Different shapes can share a centroid.", [[[1, 3], [5, 3]], [[3, 1], [3, 5]]]
    if choice.position is not None and choice.position < 0:
        shared = 1 if choice.position <= -0.5 else np.ceil(-1 / choice.position)
        note = "Only the shortest links count, and shared instances make those 0."
        common = [[3, 3]] * int(min(shared, _LARGEST_EXAMPLE))
        yield note, [[*common, _LEFT], [*common, [6, 1]]] if shared <= _LARGEST_EXAMPLE else []
    if choice.penalty == 0:
        yield "With a penalty of 0, an extra instance is free.", [[_LEFT], [_LEFT, [4, 3]]]
    if choice.ground == "cosine":
        yield "Cosine distance ignores length, so it is 0 along a ray from the origin.", [[[2, 1]], [[4, 2]]]


def _against_triangle(choice: Choice) -> Iterator[Candidate]:
    if choice.position is not None and choice.position < 1:
        note = "B has an instance near each of A and C, which are far from each other."
        yield note, [[_LEFT], [[1, 2], [9, 2]], [_RIGHT]]
        # The many copies outvote B's one instance at C, which they must do the more the nearer t is to 1.
        t = max(choice.position, 0)
        copies = np.ceil(2 * (1 + t) / (1 - t) ** 2)
        note = "B has one instance at C, and so many at A that this one hardly counts."
        yield (
            note,
            [[_LEFT], [_LEFT] * int(copies) + [_RIGHT], [_RIGHT]] if copies <= _LARGEST_EXAMPLE else [],
        )
    if choice.metric == "matching" and choice.penalty is not None:
        far = [1 + (3 * choice.penalty or 8), 1]
        note = (
            "Two penalties cost less than the link from A to C. That needs w below half the data's diameter."
        )
        yield note, [[_LEFT], [_LEFT, far], [far]]
    if choice.ground in ("sqeuclidean", "cosine"):
        note = "The ground distance itself breaks it, even between single instances."
        yield (
            note,
            [[[4, 0]], [[3, 3]], [[0, 4]]] if choice.ground == "cosine" else [[_LEFT], [[5, 2]], [_RIGHT]],
        )


def _condition(name: str, choice: Choice) -> str:
    if name != "identity":
        return ""
    if choice.metric == "matching":
        return "Provided that no instance lies at ω, where it is free to leave over." * (
            choice.penalty is None
        )
    if choice.metric == "emd":
        return "As distributions: a bag with every instance doubled counts as the same bag."
    return "As sets: repeating an instance does not make a different bag."
