"""The built-in distances as sums of weighted links, and those sums written out in LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from milcore.bags import Array
from milcore.distances.blocks import chunks
from milcore.distances.definitions import best_flow, best_pairing, centroid, rank_weights
from milcore.distances.parameters import Parameters

Direction: TypeAlias = Literal["a_to_b", "b_to_a", "both"]

_TERMS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Link:
    """One term, weight × length, of a distance between two bags.

    Attributes
    ----------
    a, b : int or None
        The instances at its ends. A penalty has None on the side with no partner, and the link between
        centroids has None on both.
    length, weight : float
        The ground distance or the penalty, and how much it counts.
    direction : {"a_to_b", "b_to_a", "both"}
        Which end looked for its nearest neighbour, or paid the penalty.
    """

    a: int | None
    b: int | None
    length: float
    weight: float
    direction: Direction = "both"


Worked: TypeAlias = tuple[list[Link], str]
"""A distance's links, and the LaTeX that adds them up."""


def total(links: Sequence[Link]) -> float:
    return sum(link.weight * link.length for link in links)


def centroid_links(a: Array, b: Array, given: Parameters) -> Worked:
    return [Link(None, None, centroid(a, b, given.ground), 1.0)], r"d(\bar{a}, \bar{b})"


def meanmean_links(a: Array, b: Array, given: Parameters) -> Worked:
    lengths = given.table(a, b)
    links = _weighted(lengths, np.full(lengths.shape, 1 / lengths.size))
    return links, _average(links)


def emd_links(a: Array, b: Array, given: Parameters) -> Worked:
    lengths = given.table(a, b)
    links = _weighted(lengths, best_flow(lengths))
    return links, _sum([rf"{latex_number(link.weight)} \cdot {latex_number(link.length)}" for link in links])


def matching_links(a: Array, b: Array, given: Parameters) -> Worked:
    lengths, spare = given.table(a, b), given.penalties(max(b, a, key=len))
    rows, columns, left_over = best_pairing(lengths, spare)
    pairs = [Link(int(i), int(j), float(lengths[i, j]), 1.0) for i, j in zip(rows, columns, strict=True)]
    alone = [
        Link(i, None, float(spare[i]), 1.0, "a_to_b")
        if len(a) > len(b)
        else Link(None, i, float(spare[i]), 1.0, "b_to_a")
        for i in np.flatnonzero(left_over).tolist()
    ]
    return pairs + alone, " + ".join(
        rf"\underbrace{{{_sum([latex_number(link.length) for link in links])}}}_{{\text{{{name}}}}}"
        for name, links in (("pairs", pairs), ("left over", alone))
        if links
    )


def dial_links(a: Array, b: Array, given: Parameters) -> Worked:
    forward, backward, t = _nearest_links(a, b, given), _nearest_links(b, a, given), given.position
    if t == -1:
        shortest = Link(*forward[0])  # Both directions find the same shortest length.
        return [shortest], rf"\min_{{a, b}} d(a, b) = {_named(shortest)}"
    there, back = (sum(length * weight for _, _, length, weight in links) for links in (forward, backward))
    larger, smaller = (1 + max(t, 0)) / 2, (1 - max(t, 0)) / 2
    share_a, share_b = (larger, smaller) if there >= back else (smaller, larger)
    links = [Link(i, j, length, share_a * weight, "a_to_b") for i, j, length, weight in forward if share_a]
    links += [Link(i, j, length, share_b * weight, "b_to_a") for j, i, length, weight in backward if share_b]
    if t == 1:
        return links, rf"\max(\max_a \min_b d(a, b),\ \max_b \min_a d(a, b)) = {_named(links[0])}"
    return links, _two_means(links)


def _weighted(lengths: Array, weights: Array) -> list[Link]:
    used = weights.nonzero()
    return list(map(Link, *(column.tolist() for column in (*used, lengths[used], weights[used]))))


def _nearest_links(source: Array, target: Array, given: Parameters) -> list[tuple[int, int, float, float]]:
    """List each instance that counts, with its nearest neighbour, their distance and its weight."""
    partners, lengths, weights = np.empty(len(source), int), np.empty(len(source)), np.empty(len(source))
    for rows in chunks(len(source), len(target)):
        table = given.table(source[rows], target)
        partners[rows], lengths[rows] = table.argmin(axis=1), table.min(axis=1)
    weights[np.argsort(lengths, kind="stable")] = rank_weights(len(source), given.position)
    return [(int(i), int(partners[i]), float(lengths[i]), float(weights[i])) for i in np.flatnonzero(weights)]


def latex_number(value: float) -> str:
    r"""Write four significant digits, with a power of ten only for the very large and the very small.

    >>> latex_number(12345.6), latex_number(2 / 3), latex_number(1.5e-7)
    ('12346', '0.6667', '1.5 \\cdot 10^{-7}')
    """
    digits, _, power = (f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.4g}").partition("e")
    return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits


def _named(link: Link) -> str:
    return f"d(a_{{{(link.a or 0) + 1}}}, b_{{{(link.b or 0) + 1}}})"


def _two_means(links: Sequence[Link]) -> str:
    written, reduced = [], []
    for direction, name in (("a_to_b", r"A \to B"), ("b_to_a", r"B \to A")):
        side = [link for link in links if link.direction == direction]
        share = sum(link.weight for link in side)
        factor = r"\frac{1}{2}" if np.isclose(share, 0.5) else latex_number(share)
        written.append(rf"{factor} \cdot \underbrace{{{_average(side)}}}_{{{name}}}")
        reduced.append(rf"{factor} \cdot {latex_number(total(side) / share)}")
    return f"{' + '.join(written)} = {' + '.join(reduced)}"


def _average(links: Sequence[Link]) -> str:
    """Write the lengths over their count. A link that counts in part comes last, with its share."""
    full = max(link.weight for link in links)
    shown = sorted(links, key=lambda link: -link.weight)
    terms = [latex_number(link.length) for link in shown]
    if shown[-1].weight < full:
        terms[-1] = rf"{latex_number(shown[-1].weight / full)} \cdot {terms[-1]}"
    return rf"\frac{{{_sum(terms)}}}{{{latex_number(sum(link.weight for link in links) / full)}}}"


def _sum(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _TERMS_SHOWN else [*terms[:3], r"\dots", terms[-1]])
