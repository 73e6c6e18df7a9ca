"""Predicted bags: each one's probability, what a threshold does, and the instances behind one of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_curve

from milcore.bags import Array, BagSet
from milcore.evaluation.predictions import class_names, row_numbers, scored_instances
from pages.drawing.bags import instance_traces, plane_figure, truth_traces
from pages.drawing.figure import Figure, figure, line, markers, padded_ranges, rings, segments
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import number, plain, shortened
from pages.drawing.theme import FAINT, GREEN, INK, MUTED, PAPER, RED, Style, fade
from pages.scenes.predict.reasons import Reasons

_MOST_NAMED = 24
_PERCENT_AXIS = {"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25}


@dataclass(frozen=True, eq=False)
class Predicted:
    """Bags, with what a classifier that was trained on the study made of them."""

    study: Study
    data: BagSet
    table: pd.DataFrame
    """A ``prediction_table``."""

    @cached_property
    def codes(self) -> Array:
        """Each bag's predicted class, as a position in the study's styles."""
        return self.codes_of(self.table["prediction"])

    @cached_property
    def wrong(self) -> Array:
        """For each bag, whether it has a label and got another class."""
        return ~self.table.get("correct", pd.Series([True] * len(self.data))).fillna(True).to_numpy(bool)

    @cached_property
    def strays(self) -> Array:
        """For each bag, what is far out of range in it, or an empty text."""
        return self.table.get("out_of_range", pd.Series([""] * len(self.data))).to_numpy(object)

    @cached_property
    def order(self) -> Array:
        """Class by class, from the highest probability down."""
        return np.lexsort([self.table["rank"], np.argsort(self.study.class_order)[self.codes]])

    @property
    def is_labelled(self) -> bool:
        return "label" in self.table and bool((self.codes_of(self.table["label"]) >= 0).any())

    @cached_property
    def confusion(self) -> Array:
        """For the labelled bags: a row for each true class, a column for each call, the positive first."""
        return confusion_matrix(self.codes_of(self.table["label"]), self.codes, labels=self.study.class_order)

    @cached_property
    def rows(self) -> list[Array]:
        return row_numbers(self.data)

    @property
    def scores(self) -> Array:
        return self.table["score"].to_numpy()

    @property
    def probabilities(self) -> Array:
        return self.table["probability"].to_numpy()

    @property
    def binary(self) -> bool:
        return len(self.study.classes) == 2

    def style_of(self, bag: int) -> Style:
        return self.study.styles[self.codes[bag]]

    def favoured(self, bag: int) -> Style:
        """The class that this bag's instance scores speak for."""
        return self.study.styles[self.study.class_order[0]] if self.binary else self.style_of(bag)

    def instances(self, bag: int, reasons: Reasons) -> pd.DataFrame:
        """The ``instance_table`` of one bag."""
        return scored_instances(self.data[[bag]], [reasons.scores]).assign(row=self.rows[bag])

    def codes_of(self, names: pd.Series) -> Array:
        return pd.Index(class_names(self.study.classes, self.study.data)).get_indexer(names)

    def titled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with its classes named as in the pictures. A missing label is left empty."""
        titles = np.array([*(style.name for style in self.study.styles), ""], dtype=object)
        columns = [column for column in ("prediction", "label") if column in table]
        return table.assign(**{column: titles[self.codes_of(table[column])] for column in columns})


def ranking_figure(
    predicted: Predicted, bags: Array, cut: float | None, chosen: int | None = None, height: int = 420
) -> Figure:
    """One row for each of these bags. A picked point's id is its bag."""
    chances, ids, named = predicted.probabilities[bags], predicted.data.ids, len(bags) <= _MOST_NAMED
    places = np.column_stack([chances, np.arange(len(bags))])
    traces = (
        []
        if cut is None
        else [line([[cut, -len(bags) - 9], [cut, 2 * len(bags) + 9]], MUTED, 1.5, dash="dash")]
    )
    for code in predicted.study.class_order:
        own, style = predicted.codes[bags] == code, predicted.study.styles[code]
        if own.any():
            hover = [f"bag {plain(ids[bag])}: {percent(predicted.probabilities[bag])}" for bag in bags[own]]
            look = replace(style, name=f"called {style.name}" if len(predicted.study.styles) <= 6 else "")
            traces.append(segments(places[own] * [0, 1], places[own], fade(style.colour, 0.5), 1 + named))
            traces.append(markers(places[own], look, 12 if named else 7, hover=hover, ids=bags[own]))
    if predicted.wrong[bags].any():
        traces.append(rings(places[predicted.wrong[bags]], RED, 18 if named else 12, "wrong"))
    if (stray := predicted.strays[bags] != "").any():
        look = Style("out of range", INK, "square-open")
        traces.append(markers(places[stray], look, 22 if named else 14, marker={"line": {"width": 2}}))
    titles = [
        f"<b>{plain(ids[bag], 14)}</b> " if bag == chosen else f"{plain(ids[bag], 14)} " for bag in bags
    ]
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    half, spare = max(0.5, len(bags) / 80), max(6 - len(bags), 0) / 2
    return figure(
        traces,
        height=height,
        x=f"probability of {predicted.favoured(0).name if predicted.binary else 'the predicted class'}",
        y="" if named else f"{len(bags):,} bags, ranked",
        xaxis=_PERCENT_AXIS,
        yaxis={
            "range": [len(bags) - 1 + spare + 1.3 * half, -spare - 1.3 * half],
            "tickvals": list(range(len(bags))) if named else [],
            "ticktext": titles if named else [],
            "tickfont": {"color": INK},
            "showgrid": False,
        },
        shapes=[
            {**band, "y0": row - half, "y1": row + half, "fillcolor": fade(FAINT, 0.4)}
            for row in np.flatnonzero(bags == chosen).tolist()
        ],
        uirevision=predicted.data.fingerprint,
    )


def confusion_figure(known: Predicted) -> Figure:
    """How the held-out training bags of each class were called."""
    styles, counts = [known.study.styles[code] for code in known.study.class_order], known.confusion
    panel, (width, height) = Panel(590), np.array([440, 370]) / len(styles)
    size = min(19, 0.7 * height)
    panel.text("called", (360, 16), "called", 17, MUTED)
    panel.text("really", (130, 46), "really", 17, MUTED, "end")
    for place, style in enumerate(styles):
        above, beside = (140 + width * (place + 0.5), 46), (130, 66 + height * (place + 0.5))
        short = shortened(style.name, max(2, int(2 * width / size) - 1))
        panel.text(f"column {place}", above, short, size, style.colour, bold=True, tip=style.name)
        panel.text(
            f"row {place}",
            beside,
            shortened(style.name, 13),
            size,
            style.colour,
            "end",
            bold=True,
            tip=style.name,
        )
    outcomes = [["found", "missed"], ["false alarm", "rightly cleared"]]
    for (row, column), count in np.ndenumerate(counts):
        key, left, top = f"{row} {column}", 140 + width * column, 66 + height * row
        tint = fade(
            GREEN if row == column else RED, 0.4 * count / max(counts[row].sum(), 1) + 0.06 * (count > 0)
        )
        panel.box(f"cell {key}", (left, top, width, height), tint, FAINT, 1, corner=0)
        middle = np.array([left + width / 2, top + height / 2])
        panel.text(
            f"count {key}", middle, f"{count:,}", min(40, 0.45 * height), INK if count else MUTED, bold=True
        )
        if known.binary:
            panel.text(f"outcome {key}", middle + (0, 40), outcomes[row][column], 18)
    return drawing([panel], "The confusion matrix", panel.width)


def threshold_figure(known: Predicted, cut: float, height: int) -> Figure:
    """Recall and precision on the bags that have a label, at every threshold."""
    truth = known.codes_of(known.table["label"])
    positive = truth[truth >= 0] == known.study.class_order[0]
    precision, recall, cuts = precision_recall_curve(positive, known.probabilities[truth >= 0])
    cuts = np.append(0, cuts)
    traces = [
        line(np.column_stack([cuts, np.append(values[0], values[:-1])]), colour, 2.5, name, dash)
        for values, colour, name, dash in (
            (recall, GREEN, "recall", "solid"),
            (precision, INK, "precision", "dot"),
        )
    ]
    for trace in traces:
        trace["line"]["shape"] = "vh"
    traces.append(line([[cut, -1], [cut, 2]], MUTED, 1.5, dash="dash"))
    return figure(traces, height=height, x="threshold", xaxis=_PERCENT_AXIS, yaxis=_PERCENT_AXIS)


def percent(probability: float) -> str:
    """A calibrated probability is never certain, so it is not rounded to 0 or 100."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def reasons_figure(predicted: Predicted, bag: int, reasons: Reasons, height: int = 420) -> Figure:
    """The bag over the training instances. The higher an instance's score, the larger it is drawn."""
    study, rows, scores = predicted.study, predicted.rows[bag], reasons.scores
    points = study.draw(predicted.data.bags[bag])
    shares = (scores - scores.min()) / np.ptp(scores) if reasons.strongest is not None else scores * 0
    hover = [f"row {row}: score {number(score)}" for row, score in zip(rows, scores, strict=True)]
    style = Style(f"bag {predicted.data.ids[bag]}", INK, "diamond")
    sizes = (8 if len(points) <= 60 else 5) + 11 * shares
    traces = [*instance_traces(study, 0.3), markers(points, style, sizes, hover=hover)]
    # A witness would hide the concept that it lies in.
    traces += [{**truth, "line": {"color": GREEN, "width": 2.5}} for truth in truth_traces(study)]
    marked = reasons.singled_out
    traces.append(rings(points[marked], INK, 29))
    look = {"ax": 38, "arrowhead": 0, "arrowcolor": INK, "standoff": 15, "font": {"size": 16}}
    look |= {"xanchor": "left", "bgcolor": fade(PAPER, 0.55)}
    # Labels fan out from top to bottom, since deciding instances often lie close together.
    heights = 24 * (np.argsort(np.argsort(-points[marked, 1])) - (len(marked) - 1) / 2)
    labels = [
        {**look, "x": x, "y": y, "ay": ay, "text": f"<b>row {row}</b>"}
        for (x, y), row, ay in zip(points[marked].tolist(), rows[marked], heights.tolist(), strict=True)
    ]
    # Ranges leave out a few far points, but the rows that are singled out must be in view, with their labels.
    corners = np.vstack([np.transpose(padded_ranges(np.vstack([study.xy, points]), 0.01)), points[marked]])
    around = np.vstack([corners, points[marked] + [0.3 * np.ptp(corners[:, 0]), 0]])
    return plane_figure(study, traces, around=around, height=height, annotations=labels)
