"""The weighted links between instances that make up a distance."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from milcore.bags import Array
from milcore.distances.blocks import chunks
from milcore.distances.definitions import centroid, rank_weights
from milcore.distances.ground import ground_distances
from milcore.distances.registry import Choice
from milcore.distances.transport import best_flow, best_pairing, penalties

Direction: TypeAlias = Literal["a_to_b", "b_to_a", "both"]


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
