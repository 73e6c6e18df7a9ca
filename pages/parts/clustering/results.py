"""The Clustering page: each method's controls and sentence, and the comparison with MI-EM."""

from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from milcore.bags import Array
from milcore.cluster import DistanceClustering, agreement
from milcore.cluster.em import suits_a_binomial
from milcore.cluster.miem import MOST_CLUSTERS
from milcore.cluster.scores import NOISE, numbered_like
from pages.kit.data.study import Study
from pages.kit.drawing.groups import cluster_style, map_figure
from pages.kit.drawing.matrix import bag_markers
from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.layout.messages import say
from pages.kit.layout.page import control_row
from pages.kit.settings import controls, view
from pages.parts.clustering.figures import cluster_map
from pages.parts.clustering.scores import choose_concepts, fit_miem, two_decimals

METHODS = {"kmedoids": "k-medoids", "dbscan": "DBSCAN", "optics": "OPTICS", "hierarchical": "Dendrogram"}
_LINKAGES = {"average": "average", "complete": "complete", "single": "single"}


def choose_settings(method: str, matrix: Array) -> dict[str, Any]:
    """The method's own controls, as arguments for ``DistanceClustering``."""
    if method in ("dbscan", "optics"):
        most = min(len(matrix), 30)
        min_bags = controls.slider("minimum", "Bags within ε", 2, most, min(5, most), width=120)
        step, default, high = radius_choices(matrix, min_bags)
        radius = controls.slider("radius", "Radius ε", step, high, default, step, format="%g", width=170)
        return {"min_bags": min_bags, "radius": radius}
    most = min(len(matrix), MOST_CLUSTERS)
    settings: dict[str, Any] = {"n_clusters": controls.slider("clusters", "Clusters", 2, most, 2, width=140)}
    if method == "hierarchical":
        settings["linkage"] = controls.select("linkage", "Linkage", _LINKAGES, width=130)
    return settings


def fit_on_matrix(method: Any, matrix: Array, **settings: Any) -> DistanceClustering:
    return DistanceClustering(method, "precomputed", **settings).fit(matrix)


def describe(model: DistanceClustering, distance: str) -> Markup:
    sizes = np.bincount(model.labels_[model.labels_ != NOISE])
    listed = Markup(" + ").join(
        coloured(f"{size:,}", cluster_style(c).colour) for c, size in enumerate(sizes)
    )
    found = sentence("<b>{}</b>", counted(len(sizes), "cluster"))
    if 0 < len(sizes) <= MOST_CLUSTERS:
        found = sentence("{} of {} bags", found, listed)
    if model.method == "kmedoids":
        text = sentence("Under {}, every bag joins its nearest medoid, which gives {}.", distance, found)
    elif model.method == "hierarchical":
        text = sentence(
            "Under {}, the two nearest groups merge again and again. The cut leaves {}.", distance, found
        )
    else:
        how = (
            sentence("{} within ε = {}, and chains of those form", _cores(model), number(model.radius_))
            if model.method == "dbscan"
            else sentence(
                "dense groups of bags show as valleys. The cut at ε = {} leaves", number(model.radius_)
            )
        )
        noise = counted(int((model.labels_ == NOISE).sum()), "bag is", "bags are")
        text = sentence("Under {}, {} {}; {} noise.", distance, how, found, noise)
    if np.isnan(model.silhouette_):
        return text
    return sentence("{} The mean silhouette is <b>{}</b>.", text, two_decimals(model.silhouette_))


def _cores(model: DistanceClustering) -> str:
    cores = counted(int(model.core_.sum()), "core bag has", "core bags have")
    return f"{cores} at least {model.min_bags} bags"


def show_beside_miem(study: Study, xy: Array, model: DistanceClustering) -> Array:
    """MI-EM's clusters on the same map, numbered like the method's own. Returns them."""
    st.header("Beside MI-EM", anchor="miem")
    with control_row("miem"):
        n_concepts = choose_concepts(study, "Its concepts")
    n_clusters, size_term = min(max(model.n_clusters_, 2), MOST_CLUSTERS), suits_a_binomial(study.data.sizes)
    miem = numbered_like(fit_miem(study, n_clusters, n_concepts, size_term).labels_, model.labels_)
    name, between = METHODS[model.method], agreement(model.labels_, miem).adjusted_rand
    view.publish(miem_agreement=between)
    figures = [
        cluster_map(study, xy, labels, height=320, title=title)
        for labels, title in ((model.labels_, name), (miem, "MI-EM"))
    ]
    text = sentence(
        "MI-EM uses no distance, only concepts{}. Asked for {} clusters, it agrees with the left map to an "
        "adjusted Rand index of <b>{}</b>.",
        " and sizes" * size_term,
        n_clusters,
        two_decimals(between),
    )
    if len(study.classes) > 1:
        own, other = (agreement(labels, study.codes).adjusted_rand for labels in (model.labels_, miem))
        view.publish(miem_adjusted_rand=other)
        text = sentence(
            "{} Against the labels, the left has {} and MI-EM {}.",
            text,
            two_decimals(own),
            two_decimals(other),
        )
        figures.append(map_figure(xy, bag_markers(study, xy, size=8), height=320, title="Labels"))
    say("{}", text)
    plot(figures, "beside")
    return miem


def radius_choices(matrix: Array, min_bags: int) -> tuple[float, float, float]:
    usual = fit_on_matrix("dbscan", matrix, min_bags=min_bags)
    high = max(1.1 * usual.core_distances_.max(), matrix.mean()) or 1.0
    digits = 2 - int(np.floor(np.log10(high)))
    step = 10.0**-digits
    default, end = (round(float(np.ceil(value / step)) * step, digits) for value in (usual.radius_, high))
    return step, default, end
