"""A distance taken apart: its links, where they lie, and its formula with the numbers filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, check_bags
from milcore.distances.links import Link, find_links
from milcore.distances.registry import Choice, check_choice

_TERMS_SHOWN = 5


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
        source, bag, other = ("a", "A", "B") if first.direction == "a_to_b" else ("b", "B", "A")
        return rf"\max_{{{source} \in {bag}}} \min_{{{other.lower()} \in {other}}} d(a, b) = d({a}, {b})"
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
