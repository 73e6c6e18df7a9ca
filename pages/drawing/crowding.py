"""How marks stay visible where they crowd or coincide."""

import numpy as np
from scipy.spatial import KDTree

from milcore.bags import Array
from pages.drawing.shapes import Panel

SPREAD_NOTE = "Points that coincide are spread a little."
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_FEWEST_TO_SHRINK = 11


def spread(points: Array, step: float, reach: float) -> Array:
    """Move equal points onto a small spiral, about ``step`` apart and within ``reach`` of their place.

    >>> len(np.unique(spread(np.zeros((40, 2)), 1, 3), axis=0))
    40
    """
    _, groups, counts = np.unique(points @ [1, 1j], return_inverse=True, return_counts=True)
    if len(counts) == len(points):
        return points
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(points))
    ranks[order] = np.arange(len(points)) - (counts.cumsum() - counts)[groups[order]]
    radii = np.minimum(0.6 * step, reach / np.sqrt(counts[groups])) * np.sqrt(ranks + 0.5)
    turns = np.column_stack([np.cos(ranks * _GOLDEN_ANGLE), np.sin(ranks * _GOLDEN_ANGLE)])
    return points + np.where(counts[groups] > 1, radii, 0)[:, None] * turns


def spread_on(panel: Panel, places: Array, step: float, reach: float) -> Array:
    """Spread marks as ``spread`` does, and say so under the panel if any has moved."""
    apart = spread(places, step, reach)
    if apart is not places:
        panel.notes.append(SPREAD_NOTE)
    return apart


def usual_gap(points: Array) -> float:
    """Return the median distance from a point to the nearest other one, or infinity if all are equal."""
    distinct = np.unique(points @ [1, 1j])
    places = np.column_stack([distinct.real, distinct.imag])
    return float(np.median(KDTree(places).query(places, [2])[0]))


def crowded_radius(places: Array, largest: float) -> float:
    """Return a radius at which most of the marks at these places can be told apart."""
    if len(places) < _FEWEST_TO_SHRINK:
        return largest
    return round(min(max(0.6 * usual_gap(places), 1.6), largest), 1)


def layers(codes: Array) -> list[tuple[int, Array]]:
    """Return each code with its positions, the rarest last, so that a rare class is drawn on top.

    >>> layers(np.array([-1, 1, 1]))
    [(1, array([1, 2])), (-1, array([0]))]
    """
    found = [(code, np.flatnonzero(codes == code)) for code in np.unique(codes).tolist()]
    return sorted(found, key=lambda layer: -len(layer[1]))


def rarest_last(codes: Array) -> list[int]:
    """Return the order in which to draw single marks, so that those with the rarest code lie on top."""
    return np.concatenate([own for _, own in layers(codes)]).tolist()


def swarm(xs: Array, radius: float, room: float) -> Array:
    """Return a height for each mark on one axis, within ± ``room``, so that none hides another.

    >>> swarm(np.array([5.0, 5.0, 5.0, 90.0]), 2, 50).tolist()
    [-4.0, 0.0, 4.0, 0.0]
    """
    heights, columns = np.zeros(len(xs)), np.floor(xs / (2 * radius))
    for column in np.unique(columns):
        members = np.flatnonzero(columns == column)
        pitch = min(2 * radius, 2 * room / len(members))
        heights[members] = pitch * (np.arange(len(members)) - (len(members) - 1) / 2)
    return heights
