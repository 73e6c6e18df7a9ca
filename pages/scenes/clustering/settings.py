"""The Clustering page's settings, and the ranges that the data leaves them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from milcore.cluster import MOST_CLUSTERS, DistanceClustering
from pages.common import Compute, models
from pages.common.distance import DISTANCE_SETTINGS, DistanceSettings, distance_matrix
from pages.common.settings import SOURCE_SETTINGS, Between, OneOf, ResetBy
from pages.drawing import Study
from pages.scenes.clustering.frames import METHODS

LINKAGES = {"average": "average", "complete": "complete", "single": "single"}


@dataclass(frozen=True)
class ClusteringSettings(DistanceSettings):
    method: Annotated[str, OneOf(METHODS)] = "kmedoids"
    clusters: Annotated[int, Between(2)] = 2
    linkage: Annotated[str, OneOf(LINKAGES)] = "average"
    minimum: Annotated[int, Between(2)] = 5
    """The number of bags that must lie within the radius of a core bag."""
    radius: Annotated[float | None, ResetBy(*SOURCE_SETTINGS, *DISTANCE_SETTINGS, "scale", "edits")] = None
    concepts: str = ""
    """The number of concepts that MI-EM gets for the comparison."""

    @property
    def has_radius(self) -> bool:
        return self.method in ("dbscan", "optics")


def most_clusters(study: Study) -> int:
    return min(len(study.data), MOST_CLUSTERS)


def most_within_reach(study: Study) -> int:
    return min(len(study.data), 30)


def radius_range(study: Study, settings: ClusteringSettings, compute: Compute) -> tuple[float, float, float]:
    """Return a slider's step and its end as round numbers, and the chosen radius or else the usual one."""
    matrix = distance_matrix(study, compute, settings.distance())
    estimator = DistanceClustering(
        "dbscan", "precomputed", min_bags=min(settings.minimum, most_within_reach(study))
    )
    usual = models.fit(study, compute, "DBSCAN", estimator, matrix)
    high = max(1.1 * usual.core_distances_.max(), matrix.mean()) or 1.0
    digits = 2 - int(np.floor(np.log10(high)))
    step = 10.0**-digits
    default, end = (round(float(np.ceil(value / step)) * step, digits) for value in (usual.radius_, high))
    return step, end, default if settings.radius is None else min(max(settings.radius, step), end)


def arguments(study: Study, settings: ClusteringSettings, compute: Compute) -> dict[str, object]:
    """Return the arguments of ``DistanceClustering`` that the chosen method takes."""
    if settings.has_radius:
        radius = radius_range(study, settings, compute)[2]
        return {"min_bags": min(settings.minimum, most_within_reach(study)), "radius": radius}
    linkage = {"linkage": settings.linkage} if settings.method == "hierarchical" else {}
    return {"n_clusters": min(settings.clusters, most_clusters(study)), **linkage}
