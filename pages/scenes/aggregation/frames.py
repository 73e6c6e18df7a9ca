"""Bags collapsing to their centroids or to their minimax boxes, and what that costs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.evaluation import CrossValidation
from milcore.features import summarise
from pages.drawing.axes import Axes
from pages.drawing.cards import (
    card_title,
    describe_bag,
    draw_frame,
    draw_instances,
    draw_legend,
    instance_key,
    note_shown,
    outline,
    some_of_each,
)
from pages.drawing.charts import draw_bars, draw_crowd
from pages.drawing.figure import Frame, rectangle
from pages.drawing.glossary import term
from pages.drawing.plane import principal_plane
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import counted, sentence
from pages.drawing.theme import GREEN, INDIGO, INK, MUTED, Style, fade

SUMMARIES = {"mean": "Centroid", "minimax": "Minimax box"}
_FORMULAS = {
    "mean": r"\text{centroid}(B) = \frac{1}{|B|} \sum_{x \in B} x",
    "minimax": r"\text{minimax}(B) = (\min x_1, \min x_2, \dots,\ \max x_1, \max x_2, \dots)",
}
_MOST_GLIDING = 1200
_STAR = Style("", INK, "star")
_WHOLE, _ONE, _ALL = range(3)


def collapse_frames(study: Study, summary: str, bag: int, result: CrossValidation | str) -> list[Frame]:
    """``result`` is a linear classifier's on the summaries, or the reason why there is none."""
    shown = some_of_each(study, 6)
    shown = shown if bag in shown else [bag, *shown[1:]]
    size, width = study.data.sizes[bag], study.data.n_features

    def frame(words: Markup, stage: int, formula: str = "") -> Frame:
        panels = [_cards(study, shown, summary, bag, stage), _plot(study, shown, summary, bag, stage)]
        return Frame(
            words,
            [drawing(panels, "Bags, and their summaries")],
            formula=formula,
            hint="Click a bag." * (stage == _ONE),
        )

    what = term("centroid") if summary == "mean" else term("box", "minimax")
    how = "the mean of its instances" if summary == "mean" else "each feature's minimum and maximum"
    kept = counted(width * (1 if summary == "mean" else 2), "number")
    formula = _FORMULAS[summary]
    if width == 2:
        numbers = ", ".join(f"{value:.3g}" for value in _summaries([study.bags[bag]], summary)[0])
        formula += f" = ({numbers})"
    return [
        frame(
            sentence(
                "An ordinary classifier wants one vector for each object. <b>Can one vector stand for a "
                "whole bag?</b>"
            ),
            _WHOLE,
        ),
        frame(
            sentence(
                "Bag {}'s {} is {}. Of its {}, {} remain.",
                study.names[bag],
                what,
                how,
                counted(size, "instance"),
                kept,
            ),
            _ONE,
            formula,
        ),
        frame(
            sentence(
                "Every bag collapses, and this is all that the classifier sees. <b>Are the classes still "
                "apart?</b>"
            ),
            _ALL,
        ),
        frame(
            sentence("{} So there is nothing to classify.", result)
            if isinstance(result, str)
            else _verdict(study, result),
            _ALL,
        ),
    ]


def _verdict(study: Study, result: CrossValidation) -> Markup:
    n = len(study.data)
    moral = (
        "The summary is enough here."
        if result.auc > 0.9
        else "The summary shows no clear difference."
        if _is_chance(result)
        else ""
    )
    told = (
        "A linear classifier gets <b>{:,} of {:,}</b> unseen bags right ({} {:.0f}; 50 is chance). <b>{}</b>"
    )
    return sentence(told, round(result.accuracy * n), n, term("AUC"), 100 * result.auc, moral)


def _summaries(bags: list[Array], summary: str) -> Array:
    return summarise(bags, ["mean"] if summary == "mean" else ["min", "max"])


def _draw_summary(panel: Panel, study: Study, summary: str, bag: int, axes: Axes, key: str) -> None:
    places = axes(study.points[bag])
    if summary == "mean":
        hub = np.broadcast_to(axes(study.points[bag].mean(axis=0)), places[:100].shape)
        panel.path(f"{key} spokes", np.stack([hub, places[:100], np.nan * hub], axis=1), fade(INK, 0.4), 1)
        panel.dot(key, hub[0], 9, _STAR, layer=2.5)
    elif study.plane.features is not None:
        panel.path(key, rectangle(places.min(axis=0), places.max(axis=0)), INK, 2)


def _cards(study: Study, shown: list[int], summary: str, chosen: int, stage: int) -> Panel:
    panel = Panel(590)
    for place, bag in enumerate(shown):
        axes = Axes.around(study.xy, (8 + 190 * (place % 3), 32 + 218 * (place // 3), 178, 178))
        style, name = study.style_of(bag), card_title(study, bag, 19)
        panel.text(
            f"name {place}", (axes.box[0], axes.box[1] - 16), name, 17, style.colour, "start", bold=True
        )
        draw_frame(panel, study, bag, axes.box, 6 if bag == chosen and stage == _ONE else 2.5)
        draw_instances(panel, study, bag, axes, 4.5, prefix="card ", opacity=0.3 if stage == _ALL else 1)
        if stage == _ALL or (stage == _ONE and bag == chosen):
            _draw_summary(panel, study, summary, bag, axes, f"summary {bag}")
    note_shown(panel, study, len(shown), (8, 442))
    return panel


def _plot(study: Study, shown: list[int], summary: str, chosen: int, stage: int) -> Panel:
    panel, titles, vectors = Panel(580), study.rulers, _summaries(study.points, summary)
    axes = Axes.around(study.xy, (66, 34, 490, 370))
    # A box's sides follow the features, so on principal components it is shown as a point.
    as_points = summary == "mean" or study.plane.features is None
    if stage == _ALL and summary == "minimax" and as_points:
        boxes = _summaries(study.bags, summary)
        vectors = principal_plane(boxes).project(boxes)
        axes, titles = (
            Axes.around(vectors, axes.box),
            ("the boxes' principal component 1", "the boxes' principal component 2"),
        )
    axes.draw(panel, "plot", titles)
    styles = [study.styles[code] for code in study.class_order]
    draw_legend(panel, "classes", (66, 14), styles, 490, symbols=stage == _ALL and as_points)
    glides = len(study.xy) <= _MOST_GLIDING and study.data.sizes.max() <= 60
    if stage < _ALL and not glides:
        draw_crowd(
            panel, study, axes, study.codes[study.owners[:, 0]], [style.colour for style in study.styles]
        )
    for bag, points in enumerate(study.points):
        style, places = study.style_of(bag), axes(points)
        own: Any = {"id": (bag,), "group": f"bag {bag}", "tip": describe_bag(study, bag)}
        ends = places
        if stage == _ALL and as_points:
            ends = np.broadcast_to(axes(vectors[bag]), places.shape)
            panel.dot(
                f"vector {bag}", ends[0], 10 if len(vectors) <= 40 else 5, style, delay=0.4, layer=2.5, **own
            )
        elif stage == _ALL:
            low, high = places.min(axis=0), places.max(axis=0)
            ends = np.where(places - low < high - places, low, high)
            panel.path(
                f"box {bag}",
                rectangle(low, high),
                fade(style.colour, 0.7),
                2,
                dashed=not study.is_positive[bag],
            )
        faded = 0.25 if stage == _ONE and bag != chosen else 1
        if stage < _ALL and (bag in shown or bag == chosen):
            panel.path(
                f"outline {bag}",
                outline(places, 9),
                style.colour,
                1.8,
                fill=fade(style.colour, 0.05),
                closed=True,
                opacity=faded,
                **own,
            )
        for instance, end in enumerate(ends if glides else []):
            panel.dot(
                instance_key(bag, instance),
                end,
                3.5,
                style.colour,
                opacity=0.8 * faded * (stage < _ALL),
                group=own["group"],
            )
    if stage == _ONE:
        _draw_summary(panel, study, summary, chosen, axes, "chosen")
    if glides or stage == _ALL:
        axes.note_outliers(panel, vectors if stage == _ALL and as_points else study.xy, "point")
    return panel


def cost_frames(study: Study, results: Mapping[str, CrossValidation]) -> list[Frame]:
    """Return the steps that compare the results of both summaries with the one named "whole"."""
    aucs = {name: result.auc for name, result in results.items()}
    titles = {
        "mean": "Centroid, linear classifier",
        "minimax": "Minimax box, linear classifier",
        "whole": "Whole bags: meanmin distance",
    }
    cards = _cards(study, some_of_each(study, 6), "mean", -1, _WHOLE)

    def frame(words: Markup, count: int) -> Frame:
        panel = Panel(580)
        rows = [
            (
                title,
                aucs[name] * (row < count),
                GREEN if name == "whole" else INDIGO,
                f"{100 * aucs[name]:.0f}" if row < count else "?",
            )
            for row, (name, title) in enumerate(titles.items())
        ]
        panel.text("title", (40, 20), f"Cross-validated AUC on {len(study.data):,} bags", 19, MUTED, "start")
        draw_bars(panel, "auc", (40, 60, 520, 300), rows)
        marks = [[(268, top), (268, top + 46), (np.nan, np.nan)] for top in (102, 202, 302)]
        panel.path("chance", marks, MUTED, 2, dashed=True)
        panel.text("chance", (268, 366), "chance", 17, MUTED)
        return Frame(words, [drawing([cards, panel], "The AUC of two summaries, and of whole bags")])

    return [
        frame(
            sentence("A summary keeps little of a bag. <b>Does it keep what tells these classes apart?</b>"),
            0,
        ),
        frame(
            sentence(
                "Centroids give {} <b>{:.0f}</b>, and boxes <b>{:.0f}</b>.",
                term("AUC"),
                100 * aucs["mean"],
                100 * aucs["minimax"],
            ),
            2,
        ),
        frame(
            sentence(
                "A distance that keeps every instance gives <b>{:.0f}</b>. <b>{}</b>",
                100 * aucs["whole"],
                _moral(max(results["mean"], results["minimax"], key=lambda each: each.auc), results["whole"]),
            ),
            3,
        ),
    ]


def _moral(summary: CrossValidation, whole: CrossValidation) -> str:
    """Say what the better summary loses, as far as the standard errors let one tell."""
    lead, doubt = whole.auc - summary.auc, 2 * np.hypot(whole.standard_error, summary.standard_error)
    if _is_chance(summary) and _is_chance(whole):
        return "None of the three is clearly better than chance."
    if lead > max(doubt, 0.05):
        return f"Both summaries lose {'the' if _is_chance(summary) else 'some of the'} difference."
    if lead > 0.05 or _is_chance(summary):
        return "These bags are too few to say what a summary loses."
    return "Here the better summary does about as well, or better."


def _is_chance(result: CrossValidation) -> bool:
    return result.auc <= 0.5 + 2 * result.standard_error
