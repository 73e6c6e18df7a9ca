"""Clustering bags with methods that need nothing but a distance between them."""

from dataclasses import replace
from typing import Any

from milcore.bags import Array
from milcore.cluster import MOST_CLUSTERS, NOISE, DistanceClustering, agreement
from pages.common import Compute, Page, Pointer, Scene, Screen, Unsuited, models
from pages.common.clusters import agreement_code, agreement_facts, clusters_download, fit_miem, numbered_like
from pages.common.distance import distance_matrix
from pages.common.settings import significant
from pages.drawing import Frame, Study
from pages.drawing.agreement import agreement_frames
from pages.drawing.groups import distance_map
from pages.scenes.clustering.frames import (
    METHODS,
    beside_frames,
    map_frames,
    method_frames,
    silhouette_frames,
)
from pages.scenes.clustering.settings import ClusteringSettings, arguments


def distances(study: Study, settings: ClusteringSettings, compute: Compute) -> Screen:
    """Show the distances, which are all that these methods see."""
    (matrix, places), chosen = _measure(study, settings, compute), settings.distance()
    code = f"largest_distance = pairwise(bags, {chosen.on(study).code}).max()\nprint(largest_distance)"
    return Screen(
        map_frames(study, places, matrix, chosen.title),
        {"largest_distance": matrix.max()},
        f"from milcore.distances import pairwise\n{code}",
    )


def clusters(study: Study, settings: ClusteringSettings, compute: Compute) -> Screen:
    """Show how the chosen method forms its clusters."""
    (matrix, places), model = _measure(study, settings, compute), _fit(study, settings, compute)
    screen = _screen(study, settings, compute, method_frames(study, places, matrix, model))
    return replace(screen, on_click=_cut_at if settings.has_radius else None)


def how_good(study: Study, settings: ClusteringSettings, compute: Compute) -> Screen:
    """Judge the clusters by their silhouettes, and by the labels if there are any."""
    places, model = _measure(study, settings, compute)[1], _fit(study, settings, compute)
    against = agreement_frames(study, model.labels_, METHODS[model.method]) if len(study.classes) > 1 else []
    frames = [] if against and model.n_clusters_ < 2 else silhouette_frames(study, places, model)
    return _screen(study, settings, compute, frames + against)


def beside_miem(study: Study, settings: ClusteringSettings, compute: Compute) -> Screen:
    """Set the clusters beside as many of MI-EM's."""
    places, model = _measure(study, settings, compute)[1], _fit(study, settings, compute)
    fitted = fit_miem(study, compute, settings.concepts, str(min(max(model.n_clusters_, 2), MOST_CLUSTERS)))
    miem = numbered_like(fitted.labels_, model.labels_)
    facts = {"miem_agreement": agreement(model.labels_, miem).adjusted_rand}
    if len(study.classes) > 1:
        facts["miem_adjusted_rand"] = agreement(miem, study.codes).adjusted_rand
    return _screen(study, settings, compute, beside_frames(study, places, model, miem), **facts)


def _measure(study: Study, settings: ClusteringSettings, compute: Compute) -> tuple[Array, Array]:
    """Return the distances between the bags, and their places on a map."""
    matrix = distance_matrix(study, compute, settings.distance())
    return matrix, compute("Mapping the bags", distance_map, matrix)


def _fit(study: Study, settings: ClusteringSettings, compute: Compute) -> DistanceClustering:
    estimator = DistanceClustering(metric="precomputed")
    estimator.set_params(method=settings.method, **arguments(study, settings, compute))
    matrix = distance_matrix(study, compute, settings.distance())
    return models.fit(study, compute, METHODS[settings.method], estimator, matrix)


def _screen(
    study: Study, settings: ClusteringSettings, compute: Compute, frames: list[Frame], **facts: Any
) -> Screen:
    """Give frames the facts, the code and the download of the clustering that they show."""
    model, chosen = _fit(study, settings, compute), settings.distance()
    facts |= {"clusters": model.labels_, "n_clusters": model.n_clusters_, "silhouette": model.silhouette_}
    facts |= {"n_noise": int((model.labels_ == NOISE).sum()), **agreement_facts(study, model.labels_)}
    own = ", ".join(f"{name}={value!r}" for name, value in arguments(study, settings, compute).items())
    code = f"""
from milcore.cluster import DistanceClustering, agreement
model = DistanceClustering(
    {model.method!r}, {chosen.metric!r}, {own},
    metric_params={chosen.params!r}, scale={study.scale!r},
)
clusters = model.fit_predict(data)  # A is 0, and noise is -1
silhouette = model.silhouette_
print(clusters, silhouette)
{agreement_code(study)}"""
    download = clusters_download(study, model.labels_, {"silhouette": model.silhouettes_})
    return Screen(frames, facts, code, downloads=[download])


def _cut_at(settings: ClusteringSettings, event: Pointer) -> ClusteringSettings:
    return replace(settings, radius=significant([event.y], 3)[0]) if event.y > 0 else settings


def _need_two_bags(study: Study) -> None:
    if len(study.data) < 2:
        raise Unsuited("Clustering needs at least two bags.")


PAGE = Page(
    "Clustering by distance",
    ClusteringSettings,
    scenes=[
        Scene("distances", "Distances", distances),
        Scene("clusters", "Clusters", clusters, rewound_by=("method",)),
        Scene("agreement", "How good?", how_good),
        Scene("miem", "Beside MI-EM", beside_miem),
    ],
    presets={
        "Three shapes": {"data": "shapes", "clusters": 3, "minimum": 3},
        "Two kinds of bag": {"data": "mixture", "bags": 150},
        "Valleys": {"data": "mixture", "bags": 150, "method": "optics"},
        "Shape found": {"data": "centroid-fails"},
        "Fails: shape lost": {"data": "centroid-fails", "metric": "centroid", "seed": 1},
    },
    check=_need_two_bags,
    answer="clusters",
)
