"""Clustering bags with methods that need nothing but a distance between them."""

import streamlit as st

from milcore.bags import Array
from milcore.cluster import MIEM, MOST_CLUSTERS, NOISE, DistanceClustering, agreement
from pages.drawing.groups import distance_map
from pages.kit.computing import models
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import unsuited
from pages.kit.layout.page import Presets, control_row, details, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_distance, distance_matrix, read_distance
from pages.kit.stage import Pointer, player
from pages.scenes.clustering.agreement import agreement_frames
from pages.scenes.clustering.clusters import (
    choose_concepts,
    download_clusters,
    miem_seconds,
    numbered_like,
    publish_agreement,
)
from pages.scenes.clustering.frames import (
    METHODS,
    beside_frames,
    map_frames,
    method_frames,
    silhouette_frames,
)
from pages.scenes.clustering.settings import choose_settings

PRESETS: Presets = {
    "Three shapes": {"data": "shapes", "clusters": 3, "minimum": 3},
    "Two kinds of bag": {"data": "mixture", "bags": 150},
    "Valleys": {"data": "mixture", "bags": 150, "method": "optics"},
    "Shape found": {"data": "centroid-fails"},
    "Fails: shape lost": {"data": "centroid-fails", "metric": "centroid", "seed": 1},
}

study = start_page("Clustering by distance", PRESETS)
if len(study.data) < 2:
    unsuited("Clustering needs at least two bags.", "Use this page's example", **PRESETS["Three shapes"])
distance = read_distance()
view.tie(["radius"], distance, study.scale, study.data.fingerprint)


def mapped(matrix: Array) -> Array:
    return compute(study, "Mapping the bags", distance_map, matrix)


def choose_and_fit() -> tuple[DistanceClustering, Array]:
    """The fitted model, and the distances."""
    row = control_row()
    with row:
        method = controls.select("method", "Method", METHODS, width=150)
        choose_distance()
    matrix = distance_matrix(study, distance)
    with row:
        estimator = DistanceClustering(metric="precomputed").set_params(
            method=method, **choose_settings(study, method, matrix)
        )
    model = models.fit(study, METHODS[method], estimator, matrix)
    view.publish(clusters=model.labels_, n_clusters=model.n_clusters_, silhouette=model.silhouette_)
    view.publish(n_noise=int((model.labels_ == NOISE).sum()))
    publish_agreement(study, model.labels_)
    return model, matrix


def offer(model: DistanceClustering) -> None:
    with prose("download"):
        download_clusters(study, model.labels_, {"silhouette": model.silhouettes_})
    names = {"kmedoids": ["n_clusters"], "hierarchical": ["n_clusters", "linkage"]}.get(
        model.method, ["min_bags", "radius"]
    )
    arguments = ", ".join(f"{name}={getattr(model, name)!r}" for name in names)
    code = f"""
from milcore.cluster import DistanceClustering, agreement
model = DistanceClustering(
    {model.method!r}, {distance.metric!r}, {arguments},
    metric_params={distance.params!r}, scale={study.scale!r},
)
clusters = model.fit_predict(data)  # A is 0, and noise is -1
silhouette = model.silhouette_
print(clusters, silhouette)
"""
    labelled = "adjusted_rand = agreement(clusters, data.labels).adjusted_rand\nprint(adjusted_rand)"
    show_code(study, code + labelled * (len(study.classes) > 1))


def cut_at(event: Pointer) -> None:
    if event.y > 0:
        view.update(radius=f"{event.y:.3g}")


def show_distances() -> None:
    with control_row():
        choose_distance()
    matrix = distance_matrix(study, distance)
    view.publish(largest_distance=matrix.max())
    player(map_frames(study, mapped(matrix), matrix, distance.title), "distances", pace=4)
    code = f"largest_distance = pairwise(bags, {distance.on(study).code}).max()\nprint(largest_distance)"
    show_code(study, f"from milcore.distances import pairwise\n{code}")


def show_clusters() -> None:
    model, matrix = choose_and_fit()
    frames, has_radius = method_frames(study, mapped(matrix), matrix, model), model.radius is not None
    player(frames, "clustering", run=model.method, pace=4, on_click=cut_at if has_radius else None)
    offer(model)


def show_agreement() -> None:
    model, matrix = choose_and_fit()
    frames = silhouette_frames(study, mapped(matrix), model) + agreement_frames(
        study, model.labels_, METHODS[model.method]
    )
    player(frames, "agreement", pace=4)
    offer(model)


def show_beside_miem() -> None:
    model, matrix = choose_and_fit()
    picture = st.container()
    with prose("miem"), control_row("miem"):
        n_concepts = choose_concepts(study, "Its concepts")
    n_clusters = min(max(model.n_clusters_, 2), MOST_CLUSTERS)
    estimator = MIEM(n_clusters, n_concepts, study.seed, scale=study.scale)
    fitted = models.fit(study, "MI-EM", estimator, seconds=miem_seconds(study, n_concepts))
    miem = numbered_like(fitted.labels_, model.labels_)
    view.publish(miem_agreement=agreement(model.labels_, miem).adjusted_rand)
    if len(study.classes) > 1:
        view.publish(miem_adjusted_rand=agreement(miem, study.codes).adjusted_rand)
    with picture:
        player(beside_frames(study, mapped(matrix), model, miem), "beside")
    offer(model)


show_scenes(
    Scene("distances", "Distances", show_distances),
    Scene("clusters", "Clusters", show_clusters),
    Scene("agreement", "How good?", show_agreement, ("agreement",)),
    Scene("miem", "Beside MI-EM", show_beside_miem, ("miem",)),
    placeless="clusters",
)

with details("How the methods work"):
    st.markdown(
        r"""
k-means needs the mean of a cluster, and a set of bags has none. These four need only distances.

- **k-medoids** picks $k$ of the bags so that the distances from all bags to their nearest pick have a small
  sum.
- **DBSCAN** calls a bag a core bag if enough bags, itself included, lie within ε. Core bags within ε of each
  other share a cluster, and take in the other bags within their reach. The rest is noise.
- **OPTICS** always visits next the bag that the smallest radius would reach, and plots that radius. Each
  valley is a cluster, and a cut at ε gives DBSCAN's clusters, but for some bags at their borders.
- The **dendrogram** starts from single bags and merges the two nearest groups. Their distance is the mean
  (average linkage), the largest (complete) or the smallest (single) of the distances between their bags.

A bag's **silhouette** is $(b - a) / \max(a, b)$, where $a$ is its mean distance to the rest of its cluster
and $b$ to the nearest other cluster. Noise has none.
"""
    )
