"""Each method's own controls."""

from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.cluster import MOST_CLUSTERS, DistanceClustering
from pages.drawing.study import Study
from pages.kit.computing import models
from pages.kit.settings import controls

_LINKAGES = {"average": "average", "complete": "complete", "single": "single"}


def choose_settings(study: Study, method: str, matrix: Array) -> dict[str, Any]:
    """As arguments for ``DistanceClustering``."""
    if method in ("dbscan", "optics"):
        most = min(len(matrix), 30)
        min_bags = controls.slider("minimum", "Bags within ε", 2, most, min(5, most), width=120)
        usual = models.fit(
            study, "DBSCAN", DistanceClustering("dbscan", "precomputed", min_bags=min_bags), matrix
        )
        step, default, high = _radius_choices(usual, matrix)
        radius = controls.slider("radius", "Radius ε", step, high, default, step, format="%g", width=170)
        return {"min_bags": min_bags, "radius": radius}
    most = min(len(matrix), MOST_CLUSTERS)
    settings: dict[str, Any] = {"n_clusters": controls.slider("clusters", "Clusters", 2, most, 2, width=140)}
    if method == "hierarchical":
        settings["linkage"] = controls.select("linkage", "Linkage", _LINKAGES, width=130)
    return settings


def _radius_choices(usual: DistanceClustering, matrix: Array) -> tuple[float, float, float]:
    """Round numbers for a slider: its step, the usual radius rounded up to a step, and its end."""
    high = max(1.1 * usual.core_distances_.max(), matrix.mean()) or 1.0
    digits = 2 - int(np.floor(np.log10(high)))
    step = 10.0**-digits
    default, end = (round(float(np.ceil(value / step)) * step, digits) for value in (usual.radius_, high))
    return step, default, end
