"""Bags collapsing to their centroids or to their minimax boxes, and what that costs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from milcore.bags import Array, Bags
from milcore.evaluation import CrossValidation
from milcore.features import summarise
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_image, draw_legend, instance_key, outline, some_of_each
from pages.drawing.charts import draw_bars, draw_crowd
from pages.drawing.crowding import crowded_radius, rarest_last, spread_on
from pages.drawing.figure import rectangle
from pages.drawing.glossary import term
from pages.drawing.overview import is_chance, six_cards, unseen_result
from pages.drawing.plane import principal_plane
from pages.drawing.text import counted, sentence
from pages.drawing.theme import GREEN, INDIGO, INK, MUTED, PAPER, Style, fade

SUMMARIES = {"mean": "Centroid", "minimax": "Minimax box"}
_FORMULAS = {
    "mean": r"\text{centroid}(B) = \frac{1}{|B|} \sum_{x \in B} x",
    "minimax": r"\text{minimax}(B) = (\min x_1, \min x_2, \dots,\ \max x_1, \max x_2, \dots)",
}
_BARS = {
    "mean": ("Centroid, linear classifier", INDIGO),
    "minimax": ("Minimax box, linear classifier", INDIGO),
    "whole": ("Whole bags: meanmin distance", GREEN),
}
_MOST_GLIDING = 1200
_WHOLE, _ONE, _ALL = range(3)


def collapse_frames(study: Study, summary: str, bag: int, result: CrossValidation | str) -> list[Frame]:
    """Return the steps. ``result`` is a linear classifier's on the summaries, or why there is none."""
    shown = some_of_each(study, 6)
    shown = shown if bag in shown else [bag, *shown[1:]]
    whole, one, every = (
        [drawing([each(study, shown, summary, bag, stage) for each in (_cards, _plot)], "Bags and summaries")]
        for stage in (_WHOLE, _ONE, _ALL)
    )
    what = term("centroid") if summary == "mean" else term("box", "minimax")
    how = "the mean of its instances" if summary == "mean" else "each feature's minimum and maximum"
    vector, formula = _summaries([study.points[bag]], summary)[0], _FORMULAS[summary]
    if study.data.n_features == 2:
        numbers = (ruler.written(value) for ruler, value in zip(2 * study.rulers, vector, strict=False))
        formula += rf" = \text{{({', '.join(numbers)})}}"
    kept = counted(study.data.n_features * len(vector) // 2, "number")
    size = counted(study.data.sizes[bag], "instance")
    ask = "An ordinary classifier wants one vector for each object. <b>Can one stand for a whole bag?</b>"
    told = sentence(
        "The {} of bag {} is {}. That leaves {} of its {}.", what, study.names[bag], how, kept, size
    )
    return [
        Frame(sentence(ask), whole),
        Frame(told, one, formula=formula, hint="Click a bag."),
        Frame("Every bag collapses, and this is all that the classifier sees.", every),
        Frame(_verdict(study, result), every),
    ]


def _verdict(study: Study, result: CrossValidation | str) -> str:
    if isinstance(result, str):
        return f"{result} So there is nothing to classify, and each bag is shown as its summary."
    moral = "The summary tells the classes apart." if result.auc > 0.9 else ""
    moral = "The summary shows no clear difference." if is_chance(result) else moral
    return sentence("A linear classifier {}. <b>{}</b>", unseen_result(study, result), moral)


def _summaries(bags: Bags, summary: str) -> Array:
    return summarise(bags, ["mean"] if summary == "mean" else ["min", "max"])


def _draw_summary(panel: Panel, study: Study, summary: str, bag: int, axes: Axes, key: str) -> None:
    places = axes(study.points[bag])
    if summary == "mean":
        hub = axes(study.points[bag].mean(axis=0))
        panel.segments(f"{key} spokes", hub, places[:100], fade(INK, 0.4), 1)
        panel.dot(key, hub, 9, Style("", INK, "star"), layer=2.5)
    elif study.plane.features is None:
        panel.notes.append("A box follows the features, so it cannot be drawn on principal components.")
    else:
        panel.path(key, rectangle(places.min(axis=0), places.max(axis=0)), INK, 2)


def _cards(study: Study, shown: list[int], summary: str, chosen: int, stage: int) -> Panel:
    panel, cards = six_cards(study, shown, 0.45 if stage == _ALL else 1)
    for bag, axes in zip(shown, cards, strict=True):
        if stage == _WHOLE or (stage == _ONE and bag != chosen):
            continue
        if not study.image_side:
            _draw_summary(panel, study, summary, bag, axes, f"summary {bag}")
            continue
        # The summary of images is one image, or two: the darkest and the brightest of each pixel.
        images = _summaries([study.data.bags[bag]], summary).reshape(-1, study.data.n_features)
        left, top, side = axes.box[0] + 4, axes.box[1] + 4, 170 / len(images)
        panel.box(f"cover {bag}", (left, top, 170, 170), PAPER, layer=2)
        for at, image in enumerate(images):
            box = (left + at * side, top + 85 - side / 2, side, side)
            draw_image(panel, f"summary {bag} {at}", box, study, image, layer=2.5)
    return panel


def _plot(study: Study, shown: list[int], summary: str, chosen: int, stage: int) -> Panel:
    panel, vectors, titles = Panel(580), _summaries(study.points, summary), list[Any](study.rulers)
    glides = len(study.xy) <= _MOST_GLIDING and study.data.sizes.max() <= 60
    # A box that cannot be drawn is shown as a point.
    as_points = stage == _ALL and (summary == "mean" or study.plane.features is None)
    if as_points and summary == "minimax":
        boxes = _summaries(study.bags, summary)
        vectors = principal_plane(boxes).project(boxes)
        titles = [f"the boxes' principal component {n}" for n in "12"]
    # Centroids crowd in the middle, so the axes close in, unless instances glide there or all are equal.
    is_close = as_points and (summary == "minimax" or not (glides or np.allclose(vectors, vectors[0])))
    axes = Axes.around(vectors if is_close else study.xy, (66, 34, 490, 370))
    axes.draw(panel, "plot", titles)
    if study.classes:
        draw_legend(panel, "classes", (66, 14), study.legend, 490, as_points)
    if stage < _ALL and not glides:
        draw_crowd(panel, study, axes, 0.5)
    else:
        axes.note_outliers(panel, vectors if as_points else study.xy, "bag" if as_points else "instance")
    exact = axes(vectors[:, :2])
    radius = max(crowded_radius(exact, 10 if len(exact) <= 40 else 5), 4)
    marks = spread_on(panel, exact, 2 * radius, 4 * radius) if as_points else exact
    panel.notes += [study.spread_note if stage < _ALL else "", "Axes fit the summaries." if is_close else ""]
    instances = np.split(axes(study.apart), study.data.sizes.cumsum())
    for bag in rarest_last(study.codes):
        style, places = study.style_of(bag), axes(study.points[bag])
        own: Any = {"id": (bag,), "group": f"bag {bag}", "tip": describe_bag(study, bag)}
        ends, opacity = instances[bag], 0.25 if stage == _ONE and bag != chosen else 1
        if as_points:
            ends, opacity = np.broadcast_to(marks[bag], places.shape), 0
            panel.dot(f"vector {bag}", marks[bag], radius, style, delay=0.4, layer=2.5, **own)
        elif stage == _ALL:
            low, high = places.min(axis=0), places.max(axis=0)
            ends, opacity = np.where(places - low < high - places, low, high), 0
            is_dashed = bool(study.classes) and not study.is_positive[bag]
            panel.path(f"box {bag}", rectangle(low, high), fade(style.colour, 0.7), 2, dashed=is_dashed)
        elif bag in shown:
            own |= {"fill": fade(style.colour, 0.05), "closed": True, "opacity": opacity}
            panel.path(f"outline {bag}", outline(places, 9), style.colour, 1.8, **own)
        for at, end in enumerate(ends if glides else []):
            panel.dot(
                instance_key(bag, at), end, 3.5, style.colour, opacity=0.8 * opacity, group=own["group"]
            )
    if stage == _ONE:
        _draw_summary(panel, study, summary, chosen, axes, "chosen")
    return panel


def cost_frames(study: Study, results: Mapping[str, CrossValidation]) -> list[Frame]:
    """Return the steps that compare the results of both summaries with the one named "whole"."""
    cards, aucs = six_cards(study, some_of_each(study, 6))[0], [100 * results[name].auc for name in _BARS]

    def frame(count: int, template: str, *values: Any) -> Frame:
        panel = Panel(580)
        rows = [
            (title, auc / 100, colour, f"{auc:.0f}") if row < count else (title, 0, colour, "?")
            for row, (auc, (title, colour)) in enumerate(zip(aucs, _BARS.values(), strict=True))
        ]
        panel.caption("title", (40, 20), f"Cross-validated AUC on {len(study.data):,} bags", 19)
        draw_bars(panel, "auc", (40, 60, 520, 300), rows)
        tops = np.array([(268, 102), (268, 202), (268, 302)])
        panel.segments("chance", tops, tops + (0, 46), MUTED, 2, dashed=True)
        panel.text("chance", (268, 366), "chance", 17, MUTED)
        return Frame(
            sentence(template, *values), [drawing([cards, panel], "The AUC of summaries and of bags")]
        )

    moral = _moral(max(results["mean"], results["minimax"], key=lambda each: each.auc), results["whole"])
    return [
        frame(0, "A summary keeps little of a bag. <b>Does it keep what tells these classes apart?</b>"),
        frame(2, "Centroids give {} <b>{:.0f}</b>, and boxes <b>{:.0f}</b>.", term("AUC"), *aucs[:2]),
        frame(3, "A distance that keeps every instance gives <b>{:.0f}</b>. <b>{}</b>", aucs[2], moral),
    ]


def _moral(summary: CrossValidation, whole: CrossValidation) -> str:
    """Say what the better summary loses, as far as the standard errors let one tell."""
    lead, doubt = whole.auc - summary.auc, 2 * np.hypot(whole.standard_error, summary.standard_error)
    if is_chance(summary) and is_chance(whole):
        return "None of the three is clearly better than chance."
    if lead > max(doubt, 0.05):
        return f"Both summaries lose {'the' if is_chance(summary) else 'some of the'} difference."
    if lead > 0.05 or is_chance(summary):
        return "These bags are too few to be sure that a summary loses something."
    return "Here the better summary does at least about as well."
