"""A distance taken apart: its weighted links, where they lie, and its formula with the numbers filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, check_bags
from milcore.distances.blocks import chunks
from milcore.distances.definitions import best_flow, best_pairing, centroid, penalties, rank_weights
from milcore.distances.ground import ground_distances
from milcore.distances.registry import Choice, check_choice

Direction: TypeAlias = Literal["a_to_b", "b_to_a", "both"]

_TERMS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Link:
    """One term, weight × length, of a distance, between instance ``a`` of one bag and ``b`` of the other.

    A penalty has None on the side with no partner, and the link between centroids has None on both.
    ``direction`` says which end looked for its nearest neighbour, or paid the penalty.
    """

    a: int | None
    b: int | None
    length: float
    weight: float
    direction: Direction = "both"


def find_links(a: Array, b: Array, choice: Choice) -> list[Link]:
    if choice.position is not None:
        return _dial_links(a, b, choice.position, choice.ground)
    if choice.metric == "centroid":
        return [Link(None, None, centroid(a, b, choice.ground), 1.0)]
    lengths = ground_distances(a, b, choice.ground)
    if choice.metric == "matching":
        return _matching_links(lengths, penalties(a if len(a) > len(b) else b, choice))
    weights = best_flow(lengths) if choice.metric == "emd" else np.full(lengths.shape, 1 / lengths.size)
    used = weights.nonzero()
    return list(map(Link, *(column.tolist() for column in (*used, lengths[used], weights[used]))))


def _dial_links(a: Array, b: Array, position: float, ground: str) -> list[Link]:
    forward, backward = _nearest_links(a, b, position, ground), _nearest_links(b, a, position, ground)
    if position == -1:
        return [Link(*forward[0])]  # Both directions find the same shortest length.
    there, back = (sum(length * weight for _, _, length, weight in links) for links in (forward, backward))
    larger, smaller = (1 + max(position, 0)) / 2, (1 - max(position, 0)) / 2
    share_a, share_b = (larger, smaller) if there >= back else (smaller, larger)
    links = [Link(i, j, length, share_a * weight, "a_to_b") for i, j, length, weight in forward]
    links += [Link(i, j, length, share_b * weight, "b_to_a") for j, i, length, weight in backward]
    return [link for link in links if link.weight > 0]


def _nearest_links(
    source: Array, target: Array, position: float, ground: str
) -> list[tuple[int, int, float, float]]:
    """For each instance that counts: itself, its nearest neighbour, their distance and its weight."""
    partners, lengths, weights = np.empty(len(source), int), np.empty(len(source)), np.empty(len(source))
    for rows in chunks(len(source), len(target)):
        table = ground_distances(source[rows], target, ground)
        partners[rows], lengths[rows] = table.argmin(axis=1), table.min(axis=1)
    weights[np.argsort(lengths, kind="stable")] = rank_weights(len(source), position)
    return [(int(i), int(partners[i]), float(lengths[i]), float(weights[i])) for i in np.flatnonzero(weights)]


def _matching_links(lengths: Array, spare: Array) -> list[Link]:
    rows, columns, left_over = best_pairing(lengths, spare)
    links = [Link(int(i), int(j), float(lengths[i, j]), 1.0) for i, j in zip(rows, columns, strict=True)]
    alone = [(int(index), float(spare[index])) for index in np.flatnonzero(left_over)]
    if lengths.shape[0] > lengths.shape[1]:
        return links + [Link(index, None, penalty, 1.0, "a_to_b") for index, penalty in alone]
    return links + [Link(None, index, penalty, 1.0, "b_to_a") for index, penalty in alone]


@dataclass(frozen=True)
class Explanation:
    """A distance as a weighted sum: ``value`` is the sum of weight × length over ``links``."""

    value: float
    links: tuple[Link, ...]
    formula: str
    """LaTeX, with the numbers filled in. Long sums show their first and last terms."""
    omega: tuple[float, ...] | None = field(default=None, repr=False)
    """The point that penalties are measured from, if they are."""

    def ends(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
        """Each link's end on a's side and on b's side, as two links × features arrays.

        A penalty's loose end is omega. A constant penalty leads nowhere, so both its ends are the instance.
        """
        first, second = check_bags([a, b])

        def end(bag: Array, index: int | None, far_bag: Array, far_index: int | None) -> ArrayLike:
            if index is not None:
                return bag[index]
            if far_index is None:
                return bag.mean(axis=0)
            return far_bag[far_index] if self.omega is None else self.omega

        return (
            np.array([end(first, link.a, second, link.b) for link in self.links]),
            np.array([end(second, link.b, first, link.a) for link in self.links]),
        )


def explain(a: ArrayLike, b: ArrayLike, metric: str = "meanmin", **params: Any) -> Explanation:
    """The ``distance`` between two bags, with the weighted links that make it up.

    >>> explain([[0, 0], [4, 0]], [[1, 0]], "hausdorff").links
    (Link(a=1, b=0, length=3.0, weight=1.0, direction='a_to_b'),)
    """
    first, second = check_bags([a, b])
    choice = check_choice(metric, params, first.shape[1])
    links = tuple(find_links(first, second, choice))
    value = _total(links)
    omega = tuple(choice.omega.tolist()) if metric == "matching" and choice.penalty is None else None
    return Explanation(value, links, f"{_working(links, choice)} = {latex_number(value)}", omega)


def latex_number(value: float) -> str:
    r"""Four significant digits, with a power of ten only for the very large and the very small.

    >>> latex_number(12345.6), latex_number(2 / 3), latex_number(1.5e-7)
    ('12346', '0.6667', '1.5 \\cdot 10^{-7}')
    """
    digits, _, power = (f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.4g}").partition("e")
    return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits


def _total(links: Sequence[Link]) -> float:
    return sum(link.weight * link.length for link in links)


def _working(links: Sequence[Link], choice: Choice) -> str:
    first = links[0]
    if choice.metric == "centroid":
        return r"d(\bar{a}, \bar{b})"
    if choice.position in (-1, 1):
        a, b = (f"{name}_{{{(index or 0) + 1}}}" for name, index in (("a", first.a), ("b", first.b)))
        if choice.position == -1:
            return rf"\min_{{a, b}} d(a, b) = d({a}, {b})"
        return rf"\max(\max_a \min_b d(a, b),\ \max_b \min_a d(a, b)) = d({a}, {b})"
    if choice.position is not None:
        return _dial_working(links)
    if choice.metric == "meanmean":
        return _average(links)
    if choice.metric == "emd":
        return _sum([rf"{latex_number(link.weight)} \cdot {latex_number(link.length)}" for link in links])
    groups = {
        "pairs": [latex_number(link.length) for link in links if link.direction == "both"],
        "left over": [latex_number(link.length) for link in links if link.direction != "both"],
    }
    return " + ".join(
        rf"\underbrace{{{_sum(terms)}}}_{{\text{{{name}}}}}" for name, terms in groups.items() if terms
    )


def _dial_working(links: Sequence[Link]) -> str:
    written, reduced = [], []
    for direction, name in (("a_to_b", r"A \to B"), ("b_to_a", r"B \to A")):
        side = [link for link in links if link.direction == direction]
        share = sum(link.weight for link in side)
        factor = r"\frac{1}{2}" if np.isclose(share, 0.5) else latex_number(share)
        written.append(rf"{factor} \cdot \underbrace{{{_average(side)}}}_{{{name}}}")
        reduced.append(rf"{factor} \cdot {latex_number(_total(side) / share)}")
    return f"{' + '.join(written)} = {' + '.join(reduced)}"


def _average(links: Sequence[Link]) -> str:
    """A fraction: the lengths over their count. A link that counts in part comes last, with its share."""
    full = max(link.weight for link in links)
    shown = sorted(links, key=lambda link: -link.weight)
    terms = [latex_number(link.length) for link in shown]
    if shown[-1].weight < full:
        terms[-1] = rf"{latex_number(shown[-1].weight / full)} \cdot {terms[-1]}"
    return rf"\frac{{{_sum(terms)}}}{{{latex_number(sum(link.weight for link in links) / full)}}}"


def _sum(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _TERMS_SHOWN else [*terms[:3], r"\dots", terms[-1]])
