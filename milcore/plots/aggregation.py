"""Bags collapsing to their centroids or to their minimax boxes."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify.aggregate import Summary, summarise
from milcore.plots.bags import bag_trace, instance_traces, plane_figure, shown_rows
from milcore.plots.figure import Figure, Step, Trace, figure, line, markers, rectangle, rings, segments
from milcore.plots.matrix import bag_markers
from milcore.plots.plane import principal_plane
from milcore.plots.scene import Scene
from milcore.plots.text import counted, sentence
from milcore.plots.theme import INK, Style, fade

_HEIGHT = 430
_FRAMES = 9
# Every frame carries all the instances, so a large set jumps from the first to the last.
_MOST_MOVING = 4000


def collapse_steps(scene: Scene, summary: Summary, bag: int, verdict: Markup) -> list[Step]:
    """On the left the bags stay as they are. On the right they shrink to their summaries."""
    before = _one_bag(scene, summary, bag)
    moving = len(scene.xy) <= _MOST_MOVING and (summary == "mean" or scene.plane.features is not None)
    shares = np.linspace(0, 1, _FRAMES if moving else 2)[:-1]
    target = (
        "centroid, the mean of its instances"
        if summary == "mean"
        else "box: each feature's minimum and maximum"
    )
    text = sentence("Each of the {:,} bags collapses to its {}.", len(scene.data), target)
    size, width = scene.data.sizes[bag], scene.data.n_features
    loss = sentence(
        "Bag {} had {} of {} and keeps {}.",
        scene.data.ids[bag],
        counted(size, "instance"),
        counted(width, "feature"),
        counted(width * (1 if summary == "mean" else 2), "number"),
    )
    steps = [
        Step(text, [before, _on_the_way(scene, summary, share)], label=f"{share:.0%}") for share in shares
    ]
    after = _centroids(scene, bag) if summary == "mean" else _boxes(scene, bag)
    return [*steps, Step(sentence("{} {} {}", text, loss, verdict), [before, after], label="100%")]


def _one_bag(scene: Scene, summary: Summary, bag: int) -> Figure:
    points, backdrop = scene.points[bag], instance_traces(scene, 0.3, pick=True)
    own = [bag_trace(scene, bag)]
    if summary == "mean":
        centre = points.mean(axis=0)
        spokes = segments(points, np.tile(centre, (len(points), 1)), fade(INK, 0.6), 1)
        own = [spokes, *own, markers(centre, Style("its centroid", INK, "star"), 17)]
    elif scene.plane.features is not None:
        own.append(line(_box(points), INK, 2.5, "its box"))
    on_top = [trace | {"type": "scattergl"} if len(scene.xy) > _MOST_MOVING else trace for trace in own]
    return plane_figure(scene, [*backdrop, *on_top], height=_HEIGHT, title="The bags")


def _on_the_way(scene: Scene, summary: Summary, share: float) -> Figure:
    """Instances slide to their bag's centroid, or to the nearest corner of its box."""
    rows = shown_rows(scene)
    xy, owners = scene.xy[rows], scene.owners[rows, 0]
    targets = summarise(scene.points, summary)[owners]
    if summary == "minimax":
        low, high = targets[:, :2], targets[:, 2:]
        targets = np.where(xy - low < high - xy, low, high)
    moved = (xy + share * (targets - xy)).astype(np.float32)
    traces = [
        markers(moved[scene.codes[owners] == code], _named(scene, code), 6, opacity=0.6)
        for code in scene.class_order
    ]
    return plane_figure(scene, traces, height=_HEIGHT, title="Collapsing" if share else "Before the collapse")


def _centroids(scene: Scene, bag: int) -> Figure:
    centres = summarise(scene.points, "mean")
    traces = [*bag_markers(scene, centres), rings(centres[bag], size=19)]
    return plane_figure(scene, traces, height=_HEIGHT, title="What the classifier sees: one centroid a bag")


def _boxes(scene: Scene, bag: int) -> Figure:
    if scene.plane.features is None:
        return _box_vectors(scene, bag)
    traces: list[Trace] = []
    for code in reversed(scene.class_order):
        outlines = [
            np.vstack([_box(scene.points[b]), [np.nan] * 2]) for b in np.flatnonzero(scene.codes == code)
        ]
        style = _named(scene, code)
        dash = "solid" if code == scene.class_order[0] else "dash"
        traces.append(line(np.vstack(outlines), fade(style.colour, 0.6), 1.2, style.name, dash))
    chosen = line(_box(scene.points[bag]), INK, 2.5)
    title = "What the classifier sees: one box a bag"
    return plane_figure(
        scene, [*traces, chosen], height=_HEIGHT, title=title, legend={"traceorder": "reversed"}
    )


def _box_vectors(scene: Scene, bag: int) -> Figure:
    """A box's sides follow the features, so on principal components it is shown as a point."""
    vectors = summarise(scene.bags, "minimax")
    xy = principal_plane(vectors, ["", ""]).project(vectors)
    return figure(
        [*bag_markers(scene, xy), rings(xy[bag], size=19)],
        height=_HEIGHT,
        title=f"Each box as one point of {vectors.shape[1]} numbers",
        x="the boxes' principal component 1",
        y="the boxes' principal component 2",
        equal=True,
        uirevision="vectors",
    )


def _box(points: Array) -> Array:
    return rectangle(points.min(axis=0), points.max(axis=0))


def _named(scene: Scene, code: int) -> Style:
    return scene.styles[code] if len(scene.styles) <= 12 else replace(scene.styles[code], name="")
