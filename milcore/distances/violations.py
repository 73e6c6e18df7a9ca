"""A search of given bags for violations of the metric properties."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, BagsLike, Progress, check_bags
from milcore.distances.matrices import pairwise

# A gap below this share of the distances involved is rounding.
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Violations:
    """How many of the ``checked`` bags, pairs or triples break a property, and the worst of them."""

    checked: int
    count: int = 0
    worst: tuple[int, ...] = ()
    """The positions of its bags A, B and C."""


def find_violations(
    bags: BagsLike, metric: str = "meanmin", *, progress: Progress | None = None, **params: Any
) -> dict[str, Violations]:
    """Check every bag, pair and triple against the four ``metric_properties``. Time grows as bags cubed.

    >>> find_violations([[[0]], [[1], [8]], [[9]]], "minmin")["triangle"]
    Violations(checked=3, count=1, worst=(0, 1, 2))
    """
    checked = check_bags(bags)
    # Naming both sides computes both halves and the diagonal, which are otherwise taken on trust.
    matrix = pairwise(checked, checked, metric, progress=progress, **params)
    n = len(matrix)
    n_pairs, is_zero = n * (n - 1) // 2, matrix <= 1e-14 * np.median(matrix)
    return {
        "symmetry": _summary(np.triu(abs(matrix - matrix.T) - _TOLERANCE * (matrix + matrix.T)), n_pairs),
        "reflexivity": _summary(np.where(is_zero, 0, matrix).diagonal(), n),
        "identity": _summary(np.triu(is_zero & _differ(checked)), n_pairs),
        "triangle": _triangles(matrix),
    }


def _summary(excess: Array, checked: int) -> Violations:
    count = int((excess > 0).sum())
    worst = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape))) if count else ()
    return Violations(checked, count, worst)


def _differ(bags: Bags) -> Array:
    """Bags × bags: whether they are different sets of points. Adding 0 turns −0 into 0."""
    kinds: dict[bytes, int] = {}
    kind = np.array([kinds.setdefault(np.unique(bag + 0.0, axis=0).tobytes(), len(kinds)) for bag in bags])
    return kind[:, None] != kind


def _triangles(matrix: Array) -> Violations:
    """Each pair A, C with each other bag B as the detour."""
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
