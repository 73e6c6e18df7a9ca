"""The Clustering page's steps: from cards to a map, each method on it, and how good its clusters are."""

import numpy as np
from markupsafe import Markup
from scipy.cluster import hierarchy

from milcore.bags import Array
from milcore.cluster import NOISE, DistanceClustering, agreement
from pages.drawing import HEIGHT, Frame, Panel, Study, drawing
from pages.drawing.agreement import two_decimals
from pages.drawing.glossary import term
from pages.drawing.text import counted, number, sentence
from pages.drawing.theme import INK, MUTED
from pages.scenes.clustering import pictures
from pages.scenes.clustering.pictures import WIDTH, bag_map, cards, draw_links, map_axes

METHODS = {"kmedoids": "k-medoids", "dbscan": "DBSCAN", "optics": "OPTICS", "hierarchical": "Dendrogram"}
_MAP, _MOST_LINKS = "One dot per bag: near means alike", 1500


def _frame(text: Markup, *panels: Panel, hint: str = "") -> Frame:
    return Frame(text, [drawing(panels, "The bags, and a map of their distances")], hint=hint)


def map_frames(study: Study, xy: Array, matrix: Array, distance: str) -> list[Frame]:
    shown, waiting = cards(study), Panel(WIDTH)
    waiting.text("question", (WIDTH / 2, HEIGHT / 2), "Which bags belong together?", 28, MUTED)
    asking = sentence(
        "Each card is a bag, shown without a label. There is no average bag, so k-means cannot sort them."
    )
    mapped = sentence(
        "But two bags have a distance, here <b>{}</b>. The map keeps those distances as well as a plane "
        "can; the methods use the exact ones.",
        distance,
    )
    nearest = np.where(np.eye(len(xy), dtype=bool), np.inf, matrix).argmin(axis=1)
    linked = bag_map(study, xy, _MAP)
    draw_links(linked, xy, np.column_stack([np.arange(len(xy)), nearest]))
    joined = sentence(
        "A line joins each bag to its nearest. What counts as alike, and so what is found, depends on the "
        "distance."
    )
    return [
        _frame(asking, shown, waiting),
        _frame(mapped, shown, bag_map(study, xy, _MAP)),
        _frame(joined, shown, linked),
    ]


def method_frames(study: Study, xy: Array, matrix: Array, model: DistanceClustering) -> list[Frame]:
    if model.method == "kmedoids":
        return _medoids(study, xy, model)
    if model.method == "hierarchical":
        return _merges(study, xy, model)
    return _dbscan(study, xy, matrix, model) if model.method == "dbscan" else _optics(study, xy, model)


def _found(model: DistanceClustering) -> Markup:
    sizes = np.bincount(model.labels_[model.labels_ != NOISE])
    text = sentence("<b>{}</b>", counted(len(sizes), "cluster"))
    if 0 < len(sizes) <= 8:
        text = sentence("{} of {} bags", text, " + ".join(f"{size:,}" for size in sizes))
    if model.method in ("dbscan", "optics"):
        text = sentence(
            "{}. {} left as noise", text, counted(int((model.labels_ == NOISE).sum()), "bag is", "bags are")
        )
    return text


def _medoids(study: Study, xy: Array, model: DistanceClustering) -> list[Frame]:
    picked, joined = bag_map(study, xy, _MAP), bag_map(study, xy, _MAP, model.labels_)
    for panel in (picked, joined):
        for bag in model.medoids_:
            panel.dot(f"medoid {bag}", map_axes(xy)(xy[bag]), 19, INK, hollow=True)
    draw_links(joined, xy, np.column_stack([np.arange(len(xy)), model.medoids_[model.labels_]]))
    told = "k-medoids picks {} (ringed), the {}, so that all others have a short way to one of them."
    first = sentence(told, counted(model.n_clusters_, "bag"), term("medoids", "kmedoids"))
    last = sentence("Every bag joins its nearest medoid (bold card), which gives {}.", _found(model))
    return [_frame(first, cards(study), picked), _frame(last, cards(study, model), joined)]


def _dbscan(study: Study, xy: Array, matrix: Array, model: DistanceClustering) -> list[Frame]:
    bars, hint = pictures.profile(study, model, True), "Click the bars to set ε."
    told = (
        "{:,} of {:,} bags are <b>core bags</b> (dark): {} bags, itself included, lie within ε = {} of each."
    )
    cores = sentence(told, model.core_.sum(), len(xy), model.min_bags, number(model.radius_))
    reach = (matrix <= model.radius_) & (model.core_ | model.core_[:, None])
    pairs, linked = np.argwhere(np.triu(reach, 1)), bag_map(study, xy, _MAP, strong=model.core_)
    stride = 1 + len(pairs) // _MOST_LINKS
    draw_links(linked, xy, pairs[::stride])
    chains = sentence(
        "Each core bag links to all bags within ε.{}",
        f" One link in {stride} is shown." if stride > 1 else "",
    )
    last = sentence("Chains of core bags, with the bags that they reach, form {}.", _found(model))
    return [
        _frame(cores, bars, bag_map(study, xy, _MAP, strong=model.core_), hint=hint),
        _frame(chains, bars, linked, hint=hint),
        _frame(last, bars, bag_map(study, xy, _MAP, model.labels_), hint=hint),
    ]


def _optics(study: Study, xy: Array, model: DistanceClustering) -> list[Frame]:
    walked = bag_map(study, xy, _MAP)
    draw_links(walked, xy, np.column_stack([model.ordering_[:-1], model.ordering_[1:]]))
    first = sentence(
        "OPTICS walks through the bags, always to the one that the smallest radius reaches. A dense group "
        "shows as a valley."
    )
    last = sentence(
        "Each valley under the line at ε = {} is a cluster: {}.", number(model.radius_), _found(model)
    )
    cut, hint = pictures.profile(study, model, True), "Click the bars to set ε."
    return [
        _frame(first, pictures.profile(study, model, False), walked),
        _frame(last, cut, bag_map(study, xy, _MAP, model.labels_), hint=hint),
    ]


def _merges(study: Study, xy: Array, model: DistanceClustering) -> list[Frame]:
    total, frames = len(model.tree_), []
    for merges in sorted({1, max(total // 2, 1), total}):
        groups = hierarchy.fcluster(model.tree_, merges - 0.5, "monocrit", monocrit=np.arange(float(total)))
        panel = bag_map(study, xy, _MAP)
        for group in np.flatnonzero(np.bincount(groups) > 1):
            places, margin = map_axes(xy)(xy[groups == group]), 20 if len(xy) <= pictures.FEW else 11
            pictures.draw_ring(panel, f"group {np.argmax(groups == group)}", places, margin)
        told = "The two nearest groups merge, at the height of their distance. {} turned {:,} bags into {}."
        done, left = counted(merges, "merge has", "merges have"), counted(len(xy) - merges, "group")
        text = sentence(told, done, len(xy), left)
        frames.append(_frame(text, pictures.dendrogram(study, model, merges), panel))
    last = sentence("A cut through the tree leaves {}.", _found(model))
    return [
        *frames,
        _frame(last, pictures.dendrogram(study, model, total, True), bag_map(study, xy, _MAP, model.labels_)),
    ]


def silhouette_frames(study: Study, xy: Array, model: DistanceClustering) -> list[Frame]:
    if np.isnan(model.silhouette_):
        text = sentence("There is no {}, since that takes two clusters.", term("silhouette"))
        return [_frame(text, bag_map(study, xy, _MAP, model.labels_))]
    told = "Are the clusters good? A tall bar is a bag far nearer its own cluster than the next. "
    told += "The mean {} is <b>{}</b>, of at most 1."
    text = sentence(told, term("silhouette"), two_decimals(model.silhouette_))
    return [_frame(text, pictures.silhouette_bars(study, model), bag_map(study, xy, _MAP, model.labels_))]


def beside_frames(study: Study, xy: Array, model: DistanceClustering, miem: Array) -> list[Frame]:
    name = METHODS[model.method]
    told = "MI-EM uses concepts, and no distance. The two clusterings agree to an {} of <b>{}</b>."
    index = two_decimals(agreement(model.labels_, miem).adjusted_rand)
    text = sentence(told, term("adjusted Rand index"), index)
    panels = []
    for title, labels in ((name, model.labels_), ("MI-EM", miem)):
        words = title
        if len(study.classes) > 1:
            result = agreement(labels, study.codes)
            words += f": {result.matched:.0%} match their label (index {two_decimals(result.adjusted_rand)})"
        panels.append(bag_map(study, xy, words, labels, key=title))
    return [_frame(text, *panels)]
