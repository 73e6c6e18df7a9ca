"""Ground distances: how far one instance is from another."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from milcore.bags import Array, DataError


@dataclass(frozen=True)
class GroundInfo:
    """A ground distance, as a menu or a table describes it."""

    name: str
    title: str
    formula: str
    is_metric: bool


GROUNDS = {
    info.name: info
    for info in (
        GroundInfo("euclidean", "Euclidean", r"\lVert a - b \rVert", True),
        GroundInfo("sqeuclidean", "Squared Euclidean", r"\lVert a - b \rVert^2", False),
        GroundInfo("manhattan", "Manhattan", r"\sum_{\text{features } f} |a_f - b_f|", True),
        GroundInfo("cosine", "Cosine", r"1 - \frac{a \cdot b}{\lVert a \rVert \, \lVert b \rVert}", False),
    )
}


def ground_distances(a: Array, b: Array, ground: str = "euclidean") -> Array:
    """Return the distance from each row of ``a`` to each row of ``b``.

    >>> ground_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]]), "manhattan")
    array([[7.]])
    """
    return from_raw(raw_distances(prepare(a, ground), prepare(b, ground), ground), ground)


def prepare(points: Array, ground: str) -> Array:
    """Turn points into unit vectors for cosine distance, which is then half their squared distance."""
    if ground != "cosine":
        return points
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    if not lengths.all():
        raise DataError(
            "Cosine distance is undefined at the origin, and an instance or a centroid lies there. "
            "Choose another ground distance."
        )
    return points / lengths


def raw_distances(a: Array, b: Array, ground: str) -> Array:
    """Measure between prepared points, in values that have the order of the ground distance."""
    return cdist(a, b, "cityblock" if ground == "manhattan" else "sqeuclidean")


def from_raw(raw: Array, ground: str) -> Array:
    """Turn raw values into ground distances, in place."""
    if ground == "euclidean":
        np.sqrt(raw, out=raw)
    elif ground == "cosine":
        raw /= 2
    return raw
