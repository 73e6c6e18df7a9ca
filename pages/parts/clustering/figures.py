"""Pictures of clustering by distance: the map, each method's own view, and the silhouettes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.cluster import hierarchy

from milcore.bags import Array
from milcore.cluster import DistanceClustering
from milcore.cluster.scores import NOISE
from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, plane_figure, shown_rows
from pages.kit.drawing.figure import Figure, Trace, figure, line, markers, rings
from pages.kit.drawing.groups import MOST_IN_LEGEND, cluster_style, columns, map_figure
from pages.kit.drawing.text import number, plain
from pages.kit.drawing.theme import FAINT, INK, MUTED, Style

HEIGHT = 430


def cluster_map(study: Study, xy: Array, labels: Array, *extra: Trace, **layout: Any) -> Figure:
    traces, found = [], np.unique(labels)
    for cluster in [*found[found != NOISE], *found[found == NOISE]]:
        style, bags = cluster_style(cluster), np.flatnonzero(labels == cluster)
        hover = [f"bag {plain(study.data.ids[bag])}: {style.name}" for bag in bags]
        # Bare numbers keep the legend on one line.
        name = "" if len(found) > MOST_IN_LEGEND else style.name.removeprefix("cluster " * (len(found) > 2))
        look: dict[str, Any] = {"marker": {"line": {"width": 1.5}}} if cluster == NOISE else {}
        size = 8 if len(xy) < 500 else 5
        traces.append(markers(xy[bags], replace(style, name=name), size, opacity=0.85, hover=hover, **look))
    return map_figure(xy, [*traces, *extra], **layout)


def method_figures(study: Study, xy: Array, model: DistanceClustering, distance: str) -> list[Figure]:
    marks = [rings(xy[model.medoids_], INK, 19, "medoid")] if model.method == "kmedoids" else []
    own = {
        "kmedoids": _medoids,
        "dbscan": _core_distances,
        "optics": _reachability,
        "hierarchical": _dendrogram,
    }
    return [
        cluster_map(
            study, xy, model.labels_, *marks, height=HEIGHT, title="Map of the bags", uirevision=distance
        ),
        own[model.method](study, model, distance),
        _silhouettes(model),
    ]


def _medoids(study: Study, model: DistanceClustering, distance: str) -> Figure:
    backdrop = markers(study.xy[shown_rows(study)], Style("", FAINT, "circle"), 5, opacity=0.6)
    traces = [backdrop]
    for cluster, bag in enumerate(model.medoids_):
        style = replace(
            cluster_style(cluster), name=f"bag {study.data.ids[bag]}" * (len(model.medoids_) <= 3)
        )
        traces.append(bag_trace(study, bag, style) | {"type": backdrop["type"], "meta": {}})
    return plane_figure(study, traces, around=None, height=HEIGHT, title="The medoids among all instances")


def _core_distances(study: Study, model: DistanceClustering, distance: str) -> Figure:
    order = np.argsort(model.core_distances_, kind="stable")
    title = f"Radius that holds {model.min_bags} bags"
    return _profile(model, model.core_distances_[order], order, title, "bags, dense to sparse", distance)


def _reachability(study: Study, model: DistanceClustering, distance: str) -> Figure:
    heights = model.reachability_[model.ordering_]
    return _profile(model, heights, model.ordering_, "Reachability plot", "bags, in OPTICS's order", distance)


def _profile(model: DistanceClustering, heights: Array, order: Array, title: str, x: str, y: str) -> Figure:
    """One column a bag in its cluster's colour, under the radius. An infinite height fills the plot."""
    top = 1.08 * max(heights[np.isfinite(heights)].max(), model.radius_)
    labels = model.labels_[order]
    colours = np.array([FAINT if cluster == NOISE else cluster_style(cluster).colour for cluster in labels])
    traces = [
        columns(np.minimum(heights, top) * (colours == colour), colour) for colour in sorted(set(colours))
    ]
    traces.append(_cut(model.radius_, len(order), f"ε = {number(model.radius_)}"))
    return _over_bags(traces, len(order), top, title, x, y)


def _dendrogram(study: Study, model: DistanceClustering, distance: str) -> Figure:
    tree, n_bags = model.tree_, len(model.labels_)
    places, heights = np.zeros(2 * n_bags - 1), np.r_[np.zeros(n_bags), tree[:, 2]]
    places[hierarchy.leaves_list(tree)] = np.arange(n_bags)
    clusters = np.r_[model.labels_, np.full(n_bags - 1, NOISE)]
    joints: dict[str, list[Any]] = {}
    # SciPy's own dendrogram recurses, and a long chain of merges would exhaust the stack.
    for node, (left, right) in enumerate(tree[:, :2].astype(int), n_bags):
        places[node] = (places[left] + places[right]) / 2
        clusters[node] = clusters[left] if clusters[left] == clusters[right] else NOISE
        corners = [(left, left), (left, node), (right, node), (right, right)]
        path = joints.setdefault(cluster_style(clusters[node]).colour, [])
        path += [*([places[x], heights[y]] for x, y in corners), [np.nan, np.nan]]
    traces = [line(path, colour, 1.5 if n_bags < 300 else 1) for colour, path in joints.items()]
    if model.n_clusters_ > 1:
        above = len(heights) - model.n_clusters_ + 1
        traces.append(_cut(heights[above - 1 : above + 1].mean(), n_bags, "cut"))
    title = f"Dendrogram, {model.linkage} linkage"
    return _over_bags(traces, n_bags, 1.08 * heights.max() or 1.0, title, "bags", distance)


def _cut(height: float, n_bags: int, name: str) -> Trace:
    return line([[-0.5, height], [n_bags - 0.5, height]], INK, 2, name, "dash")


def _over_bags(traces: list[Trace], n_bags: int, top: float, title: str, x: str, y: str) -> Figure:
    xaxis = {"range": [-0.5 - 0.01 * n_bags, 1.01 * n_bags - 0.5], "showticklabels": False, "showgrid": False}
    yaxis = {"range": [0, top]}
    return figure(
        traces, height=HEIGHT, title=title, x=x, y=y, xaxis=xaxis, yaxis=yaxis, uirevision=title + y
    )


def _silhouettes(model: DistanceClustering) -> Figure:
    if np.isnan(model.silhouette_):
        note = {"text": "needs two<br>clusters", "showarrow": False, "xref": "paper", "yref": "paper"}
        hidden = {"visible": False}
        return figure([], height=HEIGHT, title="Silhouettes", xaxis=hidden, yaxis=hidden, annotations=[note])
    kept = np.flatnonzero(model.labels_ != NOISE)
    order = kept[np.lexsort((-model.silhouettes_[kept], model.labels_[kept]))]
    colours = np.array([cluster_style(cluster).colour for cluster in model.labels_[order]])
    upright = [
        columns(model.silhouettes_[order] * (colours == colour), colour) for colour in sorted(set(colours))
    ]
    traces = [trace | {"x": trace["y"], "y": trace["x"]} for trace in upright]
    mean = [[model.silhouette_, -0.5], [model.silhouette_, len(order) - 0.5]]
    return figure(
        [*traces, line(mean, MUTED, 2, f"mean {number(round(model.silhouette_, 2))}", "dash")],
        height=HEIGHT,
        title="Silhouettes",
        x="one bar a bag",
        xaxis={"range": [min(-0.1, model.silhouettes_[kept].min() - 0.05), 1.02], "dtick": 0.5},
        yaxis={"range": [len(order) - 0.5, -0.5], "visible": False},
    )
