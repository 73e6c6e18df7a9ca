"""Clustering bags with methods that need nothing but a distance between them."""

import streamlit as st

from pages.kit.computing.compute import compute
from pages.kit.drawing.groups import distance_map
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.layout.messages import say, unsuited
from pages.kit.layout.page import Presets, control_row, details, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_distance, distance_matrix
from pages.parts.clustering.figures import method_figures
from pages.parts.clustering.results import METHODS, choose_settings, describe, fit_on_matrix, show_beside_miem
from pages.parts.clustering.scores import download_clusters, show_agreement

PRESETS: Presets = {
    "Two kinds of bag": {"data": "mixture", "bags": 150},
    "Valleys": {"data": "mixture", "bags": 150, "method": "optics"},
    "Shape found": {"data": "centroid-fails"},
    "Fails: shape lost": {"data": "centroid-fails", "metric": "centroid", "seed": 1},
}


def cut_at(event: Pointer) -> None:
    if event.figure == 1 and "radius" in settings and event.y > 0:
        view.update(radius=f"{event.y:.3g}")


study = start_page("Clustering by distance", PRESETS)
if len(study.data) < 2:
    unsuited("Clustering needs at least two bags.", "Use this page's example", **PRESETS["Two kinds of bag"])
row = control_row()
with row:
    method = controls.select("method", "Method", METHODS, width=150)
    chosen = choose_distance()
matrix = distance_matrix(study, chosen)
with row:
    settings = choose_settings(method, matrix)

model = compute(study, f"Running {METHODS[method]}", fit_on_matrix, method, matrix, **settings)
xy = compute(study, "Mapping the bags", distance_map, matrix)
view.publish(
    clusters=model.labels_,
    n_clusters=model.n_clusters_,
    n_noise=int((model.labels_ < 0).sum()),
    silhouette=model.silhouette_,
)
say("{}", describe(model, chosen.title))
plot(method_figures(study, xy, model, chosen.title), "clustering", columns=(2, 2.3, 1), on_click=cut_at)
with prose("map"):
    st.caption(
        "The map keeps the distances between bags as well as a plane can; the clusters use the exact ones. A "
        "silhouette near 1 means that a bag is far nearer its own cluster than the next, and below 0 the "
        "reverse." + " Click the middle picture to set ε." * ("radius" in settings)
    )

st.header("Agreement with the labels", anchor="agreement")
show_agreement(study, model.labels_)
download_clusters(study, model.labels_, {"silhouette": model.silhouettes_})
show_beside_miem(study, xy, model)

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
arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
code = f"""
from milcore.cluster import DistanceClustering, agreement
model = DistanceClustering(
    {method!r}, {chosen.metric!r}, {arguments}, metric_params={chosen.params!r}, scale={study.scale!r}
)
clusters = model.fit_predict(data)  # counted from 0, and -1 for noise
silhouette = model.silhouette_
print(clusters, silhouette)
"""
if len(study.classes) > 1:
    code += "adjusted_rand = agreement(clusters, data.labels).adjusted_rand\nprint(adjusted_rand)"
show_code(study, code)
