"""What pictures of concepts and clusters share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.decomposition import KernelPCA

from milcore.bags import Array
from milcore.cluster import NOISE
from pages.drawing import theme
from pages.drawing.figure import Figure, Trace, framed
from pages.drawing.theme import Style, group_style

_COLOURS = (
    *(theme.GREEN, theme.PURPLE, theme.GOLD, theme.SKY, theme.OLIVE, theme.BROWN),
    *(theme.RED, theme.INDIGO, theme.PINK, theme.LIME, theme.TEAL, theme.PLUM),
)


def concept_style(concept: int, name: str = "") -> Style:
    style = group_style(concept, name or f"concept {concept + 1}")
    return replace(style, colour=_COLOURS[concept % len(_COLOURS)])


def cluster_letter(cluster: int) -> str:
    """Colours belong to concepts, so a cluster has a letter and no colour.

    >>> [cluster_letter(cluster) for cluster in (0, 25, 26, NOISE)]
    ['A', 'Z', 'AA', '×']
    """
    if cluster == NOISE:
        return "×"
    return (cluster_letter(cluster // 26 - 1) if cluster >= 26 else "") + chr(ord("A") + cluster % 26)


def alike_order(distances: Array) -> Array:
    """Order two or more bags so that alike ones stand together, by average linkage."""
    return leaves_list(linkage(squareform(distances, checks=False), "average", optimal_ordering=True))


def distance_map(matrix: Array) -> Array:
    """Place the bags in a plane, as true to the matrix as that allows (classical scaling)."""
    apart = matrix - np.diag(matrix.diagonal())
    if not apart.any():
        return np.zeros((len(matrix), 2))
    unit = apart.max()
    return unit * KernelPCA(2, kernel="precomputed", random_state=0).fit_transform(-0.5 * (apart / unit) ** 2)


def map_figure(xy: Array, traces: Sequence[Trace], *notes: str, **layout: Any) -> Figure:
    """Plot a map of bags. Its axes mean nothing, so they carry no numbers."""
    bare = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
    return framed(xy, traces, "bag", *notes, equal=True, xaxis=bare, yaxis=bare, **layout)
