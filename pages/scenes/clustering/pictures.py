"""Pictures of clustering by distance: cards, the map of the bags, and bars or a tree over the bags."""

from itertools import zip_longest

import numpy as np
from scipy.cluster import hierarchy

from milcore.bags import Array
from milcore.cluster import NOISE, DistanceClustering
from pages.drawing import HEIGHT, Axes, Panel, Study
from pages.drawing.cards import draw_images, draw_instances, outline, some_of_each
from pages.drawing.crowding import spread_on
from pages.drawing.groups import cluster_letter
from pages.drawing.text import number
from pages.drawing.theme import FAINT, INK, INSTANCE, MUTED, PAPER, fade

WIDTH, FEW = 590, 20
_MOST_CARDS, _MOST_DOTS = 12, 600


def titled(key: str, title: str) -> Panel:
    panel = Panel(WIDTH)
    panel.heading(f"{key} title", (20, 13), title, 19)
    return panel


def cards(study: Study, model: DistanceClustering | None = None) -> Panel:
    """Draw some bags of each class, or the first of each cluster with its medoid leading, unlabelled."""
    total = len(study.data)
    shown, medoids = sorted(some_of_each(study, _MOST_CARDS)), list(getattr(model, "medoids_", []))
    if model:
        order = sorted(range(total), key=lambda bag: bag not in medoids)
        groups = [[bag for bag in order if model.labels_[bag] == c] for c in range(model.n_clusters_)]
        shown = [bag for turn in zip_longest(*groups) for bag in turn if bag is not None][:_MOST_CARDS]
        shown.sort(key=model.labels_.__getitem__)
    panel = titled("cards", f"{total} bags" if total == len(shown) else f"{len(shown)} of the {total:,} bags")
    axes = Axes.around(study.xy, (0, 0, 128, 108))
    for place, bag in enumerate(shown):
        left, top = 20 + 142 * (place % 4), 30 + 140 * (place // 4)
        edge = (INK, 3.5) if bag in medoids else (FAINT, 1.5)
        panel.box(f"card {bag}", (left, top, 128, 130), PAPER, *edge, corner=6, group=f"bag {bag}")
        if study.image_side:
            draw_images(panel, study, bag, (left + 4, top + 26, 120, 100))
        else:
            draw_instances(panel, study, bag, axes.moved((left, top + 20, 128, 108)), 4.5)
        room = 98 if model else 114
        panel.caption(f"name {bag}", (left + 8, top + 14), study.names[bag], 16, room=room)
        if model:
            letter = cluster_letter(model.labels_[bag])
            panel.text(f"letter {bag}", (left + 120, top + 15), letter, 20, INK, "end", bold=True)
    return panel


def map_axes(xy: Array) -> Axes:
    return Axes.around(xy, (20, 30, WIDTH - 40, HEIGHT - 40), margin=0.14)


def bag_map(
    study: Study,
    xy: Array,
    title: str,
    labels: Array | None = None,
    strong: Array | None = None,
    key: str = "map",
) -> Panel:
    """Draw a dot for each bag, and with ``labels`` the clusters' outlines. Bags not ``strong`` are pale."""
    panel, axes, is_few = titled(key, title), map_axes(xy), len(xy) <= FEW
    panel.box(f"{key} frame", axes.box, colour=FAINT, width=1.2)
    axes.note_outliers(panel, xy, "bag")
    radius = 13 if is_few else 8 if len(xy) <= 60 else 5
    places = spread_on(panel, axes(xy), 2 * radius, 5 * radius)
    # Neighbouring clusters differ in tone as well, since their outlines may overlap.
    pale = np.zeros(len(xy), bool) if labels is None else labels == NOISE
    pale = pale if strong is None else ~strong
    tones = np.where(pale, FAINT, INSTANCE if labels is None else np.where(labels % 2, MUTED, INK))
    if len(xy) > _MOST_DOTS:
        for tone in sorted(set(tones)):
            panel.cloud(f"{key} cloud {tone}", places[tones == tone], 2.5, str(tone))
    for bag, place in enumerate(places if len(xy) <= _MOST_DOTS else ()):
        letter = "" if labels is None or radius < 8 else cluster_letter(labels[bag])
        if is_few and len(study.names[bag]) <= 2:
            letter = study.names[bag]
        tip = f"bag {study.data.ids[bag]}"
        panel.dot(f"{key} bag {bag}", place, radius, str(tones[bag]), letter, tip=tip, group=f"bag {bag}")
    for cluster in [] if labels is None else sorted(set(labels.tolist()) - {NOISE}):
        ring = draw_ring(panel, f"{key} ring {cluster}", places[labels == cluster], radius + 9)
        panel.label(f"{key} name {cluster}", ring[ring[:, 1].argmin()], cluster_letter(cluster), 28, gap=2)
    return panel


def draw_ring(panel: Panel, key: str, places: Array, margin: float) -> Array:
    ring = outline(places, margin)
    panel.path(key, ring, MUTED, 1.5, fill=fade(MUTED, 0.08), closed=True)
    return ring


def draw_links(panel: Panel, xy: Array, pairs: Array) -> None:
    ends = map_axes(xy)(xy)[pairs]
    panel.segments("links", ends[:, 0], ends[:, 1], fade(MUTED, 0.6), 1.5)


def over_bags(
    panel: Panel, study: Study, order: Array, span: tuple[float, float], titles: tuple[str, str]
) -> Axes:
    """Draw axes with one place for each bag in ``order``."""
    low, high = np.array([-0.7, span[0]]), np.array([len(order) - 0.3, span[1]])
    axes = Axes((70, 30, WIDTH - 84, HEIGHT - 78), low, high)
    is_few = len(order) <= FEW and max(map(len, study.names)) <= 3
    axes.draw(panel, "bars", ("", titles[1]), (0, 5))
    panel.text("bars order", (WIDTH / 2 + 28, HEIGHT - (12 if is_few else 30)), titles[0], 16, MUTED)
    for place, bag in enumerate(order.tolist() if is_few else []):
        at = (axes((place, 0))[0], HEIGHT - 35)
        panel.text(f"under {bag}", at, study.names[bag], 15)
    return axes


def draw_bars(panel: Panel, axes: Axes, heights: Array, is_strong: Array) -> None:
    x = np.arange(len(heights))
    feet, tops = axes(np.c_[x, 0 * x]), axes(np.c_[x, heights])
    width = axes.scale[0] * (0.8 if len(x) < 100 else 1.05)
    for colour, own in ((INSTANCE, is_strong), (FAINT, ~is_strong)):
        panel.segments(f"bars {colour}", feet[own], tops[own], colour, width)
        panel.shapes[-1]["attributes"]["stroke-linecap"] = "butt"


def draw_letters(panel: Panel, axes: Axes, labels: Array, height: float) -> None:
    """Write each cluster's letter above its stretch of bags."""
    for cluster in sorted(set(labels.tolist()) - {NOISE}):
        at = axes((np.flatnonzero(labels == cluster).mean(), height)) - (0, 17)
        panel.label(f"over {cluster}", at + (-8, 12), cluster_letter(cluster), 24, gap=0)


def draw_cut(panel: Panel, axes: Axes, height: float, words: str) -> None:
    left, right = axes([(axes.low[0], height), (axes.high[0], height)])
    panel.path("cut", [left, right], INK, 2.5, dashed=True, layer=2)
    panel.heading("cut name", left + (6, -14), words, 17, halo=True)


def profile(study: Study, model: DistanceClustering, is_cut: bool) -> Panel:
    """Draw DBSCAN's core distances, or OPTICS's reachabilities. An infinite one fills the plot."""
    if model.method == "optics":
        order, title, x = model.ordering_, "The step to each next bag", "bags, in the order of the walk"
        heights, is_strong = model.reachability_[order], model.labels_[order] != NOISE
    else:
        order, x = np.argsort(model.core_distances_, kind="stable"), "bags, from crowded to lonely"
        title = f"The radius that holds {model.min_bags} bags"
        heights, is_strong = model.core_distances_[order], model.core_[order]
    panel, top = titled("bars", title), 1.15 * max(heights[np.isfinite(heights)].max(), model.radius_)
    axes = over_bags(panel, study, order, (0, top), (x, "distance"))
    draw_bars(panel, axes, heights, is_strong | (not is_cut))
    if is_cut:
        draw_cut(panel, axes, model.radius_, f"ε = {number(model.radius_)}")
    if is_cut and model.method == "optics":
        draw_letters(panel, axes, model.labels_[order], model.radius_)
    return panel


def dendrogram(study: Study, model: DistanceClustering, merges: int, is_cut: bool = False) -> Panel:
    tree, n_bags, order = model.tree_, len(model.labels_), hierarchy.leaves_list(model.tree_)
    places, heights = np.zeros(2 * n_bags - 1), np.r_[np.zeros(n_bags), tree[:, 2]]
    places[order] = np.arange(n_bags)
    panel = titled("bars", f"The tree of merges ({model.linkage} linkage)")
    axes = over_bags(panel, study, order, (0, 1.12 * heights.max() or 1.0), ("bags", "distance"))
    joints: list[tuple[float, float]] = []
    # SciPy's own dendrogram recurses, and a long chain of merges would exhaust the stack.
    for node, (left, right) in enumerate(tree[:merges, :2].astype(int), n_bags):
        places[node] = (places[left] + places[right]) / 2
        corners = [(left, left), (left, node), (right, node), (right, right)]
        joints += [*((places[x], heights[y]) for x, y in corners), (np.nan, np.nan)]
    panel.path(f"tree {merges}", axes(np.reshape(joints, (-1, 2))), INK, 2 if n_bags < 100 else 1)
    if is_cut and model.n_clusters_ > 1:
        above = len(heights) - model.n_clusters_ + 1
        height = heights[above - 1 : above + 1].mean()
        draw_cut(panel, axes, height, "cut")
        draw_letters(panel, axes, model.labels_[order], height)
    return panel


def silhouette_bars(study: Study, model: DistanceClustering) -> Panel:
    kept, panel = np.flatnonzero(model.labels_ != NOISE), titled("bars", "Each bag's silhouette")
    order = kept[np.lexsort((-model.silhouettes_[kept], model.labels_[kept]))]
    heights = model.silhouettes_[order]
    axes = over_bags(panel, study, order, (min(0, heights.min() - 0.05), 1.12), ("bags, by cluster", ""))
    draw_bars(panel, axes, heights, model.labels_[order] % 2 == 0)
    draw_letters(panel, axes, model.labels_[order], 1)
    return panel
