"""Bags collapsing to their centroids or to their minimax boxes."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify.aggregate import Summary, summarise
from pages.kit.data.plane import principal_plane
from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, instance_traces, plane_figure, shown_rows
from pages.kit.drawing.figure import Figure, Frame, Trace, figure, line, markers, rectangle, rings, segments
from pages.kit.drawing.matrix import bag_markers
from pages.kit.drawing.text import counted, sentence
from pages.kit.drawing.theme import INK, Style, fade

_HEIGHT = 430
_FRAMES = 9
# Every frame carries all the instances, so a large set jumps from the first to the last.
_MOST_MOVING = 4000


def collapse_steps(study: Study, summary: Summary, bag: int, verdict: Markup) -> list[Frame]:
    """On the left the bags stay as they are. On the right they shrink to their summaries."""
    before = _one_bag(study, summary, bag)
    moving = len(study.xy) <= _MOST_MOVING and (summary == "mean" or study.plane.features is not None)
    shares = np.linspace(0, 1, _FRAMES if moving else 2)[:-1]
    target = (
        "centroid, the mean of its instances"
        if summary == "mean"
        else "box: each feature's minimum and maximum"
    )
    text = sentence("Each of the {:,} bags collapses to its {}.", len(study.data), target)
    size, width = study.data.sizes[bag], study.data.n_features
    loss = sentence(
        "Bag {} had {} of {} and keeps {}.",
        study.data.ids[bag],
        counted(size, "instance"),
        counted(width, "feature"),
        counted(width * (1 if summary == "mean" else 2), "number"),
    )
    steps = [
        Frame(text, [before, _on_the_way(study, summary, share)], label=f"{share:.0%}") for share in shares
    ]
    after = _centroids(study, bag) if summary == "mean" else _boxes(study, bag)
    return [*steps, Frame(sentence("{} {} {}", text, loss, verdict), [before, after], label="100%")]


def _one_bag(study: Study, summary: Summary, bag: int) -> Figure:
    points, backdrop = study.points[bag], instance_traces(study, 0.3, pick=True)
    own = [bag_trace(study, bag)]
    if summary == "mean":
        centre = points.mean(axis=0)
        spokes = segments(points, np.tile(centre, (len(points), 1)), fade(INK, 0.6), 1)
        own = [spokes, *own, markers(centre, Style("its centroid", INK, "star"), 17)]
    elif study.plane.features is not None:
        own.append(line(_box(points), INK, 2.5, "its box"))
    on_top = [trace | {"type": "scattergl"} if len(study.xy) > _MOST_MOVING else trace for trace in own]
    return plane_figure(study, [*backdrop, *on_top], height=_HEIGHT, title="The bags")


def _on_the_way(study: Study, summary: Summary, share: float) -> Figure:
    """Instances slide to their bag's centroid, or to the nearest corner of its box."""
    rows = shown_rows(study)
    xy, owners = study.xy[rows], study.owners[rows, 0]
    targets = summarise(study.points, summary)[owners]
    if summary == "minimax":
        low, high = targets[:, :2], targets[:, 2:]
        targets = np.where(xy - low < high - xy, low, high)
    moved = (xy + share * (targets - xy)).astype(np.float32)
    traces = [
        markers(moved[study.codes[owners] == code], _named(study, code), 6, opacity=0.6)
        for code in study.class_order
    ]
    return plane_figure(study, traces, height=_HEIGHT, title="Collapsing" if share else "Before the collapse")


def _centroids(study: Study, bag: int) -> Figure:
    centres = summarise(study.points, "mean")
    traces = [*bag_markers(study, centres), rings(centres[bag], size=19)]
    return plane_figure(study, traces, height=_HEIGHT, title="What the classifier sees: one centroid a bag")


def _boxes(study: Study, bag: int) -> Figure:
    if study.plane.features is None:
        return _box_vectors(study, bag)
    traces: list[Trace] = []
    for code in reversed(study.class_order):
        outlines = [
            np.vstack([_box(study.points[b]), [np.nan] * 2]) for b in np.flatnonzero(study.codes == code)
        ]
        style = _named(study, code)
        dash = "solid" if code == study.class_order[0] else "dash"
        traces.append(line(np.vstack(outlines), fade(style.colour, 0.6), 1.2, style.name, dash))
    chosen = line(_box(study.points[bag]), INK, 2.5)
    title = "What the classifier sees: one box a bag"
    return plane_figure(
        study, [*traces, chosen], height=_HEIGHT, title=title, legend={"traceorder": "reversed"}
    )


def _box_vectors(study: Study, bag: int) -> Figure:
    """A box's sides follow the features, so on principal components it is shown as a point."""
    vectors = summarise(study.bags, "minimax")
    xy = principal_plane(vectors, ["", ""]).project(vectors)
    return figure(
        [*bag_markers(study, xy), rings(xy[bag], size=19)],
        height=_HEIGHT,
        title=f"Each box as one point of {vectors.shape[1]} numbers",
        x="the boxes' principal component 1",
        y="the boxes' principal component 2",
        equal=True,
        uirevision="vectors",
    )


def _box(points: Array) -> Array:
    return rectangle(points.min(axis=0), points.max(axis=0))


def _named(study: Study, code: int) -> Style:
    return study.styles[code] if len(study.styles) <= 12 else replace(study.styles[code], name="")
