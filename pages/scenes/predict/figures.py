"""Predicted bags: each one's probability, what a threshold does, and the instances behind one of them."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_curve

from milcore.bags import Array
from pages.drawing import Figure, Panel, drawing
from pages.drawing.bags import instance_traces, plane_figure, truth_traces
from pages.drawing.cards import draw_images
from pages.drawing.figure import figure, line, markers, padded_ranges, rings, segments
from pages.drawing.plane import feature_plane
from pages.drawing.text import number, plain, text_width
from pages.drawing.theme import FAINT, GREEN, INK, MUTED, PAPER, RED, Style, fade
from pages.scenes.predict.predicted import Predicted
from pages.scenes.predict.reasons import Reasons

_MOST_NAMED, _HEIGHT = 20, 380
_PERCENT_AXIS = {"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25}


def ranking_figure(predicted: Predicted, bags: Array, cut: float | None, chosen: int = -1) -> Figure:
    """Plot one row for each of these bags. A picked point's id is its bag."""
    chances, ids, named = predicted.probabilities[bags], predicted.data.ids, len(bags) <= _MOST_NAMED
    places = np.column_stack([chances, np.arange(len(bags))])
    traces = [] if cut is None else [line([[cut, -1e3], [cut, 1e5]], MUTED, 1, dash="dash")]
    for code in predicted.study.class_order:
        own, style = predicted.codes[bags] == code, predicted.study.styles[code]
        if own.any():
            hover = [f"bag {plain(ids[bag])}: {percent(predicted.probabilities[bag])}" for bag in bags[own]]
            look = replace(style, name=f"called {style.name}" if len(predicted.study.styles) <= 6 else "")
            traces.append(segments(places[own] * [0, 1], places[own], fade(style.colour, 0.5), 1 + named))
            traces.append(markers(places[own], look, 12 if named else 7, hover=hover, ids=bags[own]))
    if 0 < predicted.wrong[bags].sum() < len(bags):
        traces.append(rings(places[predicted.wrong[bags]], RED, 18 if named else 12, "wrong"))
    if (stray := predicted.strays[bags] != "").any():
        look = Style("out of range", INK, "square-open")
        traces.append(markers(places[stray], look, 22 if named else 14, marker={"line": {"width": 2}}))
    titles = [f"<b>{plain(ids[i], 24)}</b> " if i == chosen else f"{plain(ids[i], 24)} " for i in bags]
    ticks = {"tickvals": np.arange(len(bags) if named else 0), "ticktext": titles if named else []}
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    half, picked = max(0.5, len(bags) / 80), np.flatnonzero(bags == chosen).tolist()
    spare = max(6 - len(bags), 0) / 2 + 1.3 * half
    return figure(
        traces,
        height=_HEIGHT,
        x=f"probability of {predicted.favoured(0).name if predicted.binary else 'the predicted class'}",
        y="" if named else f"{len(bags):,} bags, ranked; names are on hover",
        xaxis=_PERCENT_AXIS,
        yaxis={"range": [len(bags) - 1 + spare, -spare], "showgrid": False, **ticks},
        shapes=[band | {"y0": row - half, "y1": row + half, "fillcolor": fade(FAINT, 0.4)} for row in picked],
        uirevision=predicted.data.fingerprint,
    )


def confusion_figure(known: Predicted) -> Figure:
    """Draw how the labelled bags of each class were called, with the positive class first."""
    order, panel = known.study.class_order, Panel(590)
    counts = confusion_matrix(known.truth, known.codes, labels=order)
    (width, height), styles = np.array([410, 370]) / len(order), [known.study.styles[code] for code in order]
    # Where a name does not fit its column, the columns go by the numbers of the rows.
    is_numbered = max(text_width(style.name, 12, True) for style in styles) > width - 4
    panel.text("called", (375, 16), "called", 17, MUTED)
    panel.text("really", (160, 46), "really", 17, MUTED, "end")
    for place, style in enumerate(styles):
        above, beside = (170 + width * (place + 0.5), 46), (160, 66 + height * (place + 0.5))
        head, name = (str(place + 1), f"{style.name} ({place + 1})") if is_numbered else [style.name] * 2
        size = min(19, 0.7 * height)
        panel.text(f"column {place}", above, head, size, style.colour, bold=True, room=width - 4)
        panel.text(f"row {place}", beside, name, size, style.colour, "end", bold=True, room=160)
    outcomes = [["found", "missed"], ["false alarm", "rightly passed over"]]
    for (row, column), count in np.ndenumerate(counts):
        key, corner = f"{row} {column}", np.array([170 + width * column, 66 + height * row])
        tint = fade(GREEN if row == column else RED, 0.06 + 0.4 * count / counts[row].sum() if count else 0)
        panel.box(f"cell {key}", (*corner, width, height), tint, FAINT, 1, corner=0)
        middle, size = corner + (width / 2, height / 2), min(40, 0.45 * height)
        panel.text(f"count {key}", middle, f"{count:,}", size, INK if count else MUTED, bold=True)
        if known.binary:
            panel.text(f"outcome {key}", middle + (0, 40), outcomes[row][column], 18)
    return drawing([panel], "The confusion matrix", panel.width)


def threshold_figure(known: Predicted, cut: float) -> Figure:
    """Plot recall and precision on the bags that have a label, at every threshold."""
    positive = known.truth[known.truth >= 0] == known.study.class_order[0]
    precision, recall, cuts = precision_recall_curve(positive, known.probabilities[known.truth >= 0])
    traces = [line([[cut, -1], [cut, 2]], MUTED, 1.5, dash="dash")]
    for values, colour, name in ((recall, GREEN, "recall"), (precision, INK, "precision")):
        steps = np.column_stack([np.repeat(np.append(0, cuts), 2)[1:-1], np.repeat(values[:-1], 2)])
        traces.append(line(steps, colour, 2.5, name, "solid" if values is recall else "dot"))
    return figure(traces, height=_HEIGHT, x="threshold", xaxis=_PERCENT_AXIS, yaxis=_PERCENT_AXIS)


def percent(probability: float) -> str:
    """Write a calibrated probability. It is never certain, so it is not rounded to 0 or 100."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def why_figure(predicted: Predicted, bag: int, reasons: Reasons) -> tuple[Figure, str]:
    """Show the rows that decide, or else where the bag is like its class, and say how to read that."""
    study, panel, rows = predicted.study, Panel(720, 330), predicted.rows[bag]
    if study.image_side:
        boxes = draw_images(panel, replace(study, data=predicted.data), bag, (4, 4, 712, 322))
        for i in [i for i in reasons.singled_out if i < len(boxes)]:
            panel.box(f"ring {i}", boxes[i], colour=INK, width=3, tip=f"row {rows[i]}")
        return drawing([panel], "The bag's images", panel.width), "A frame marks what counts most."
    if not (found := predicted.traits(bag, reasons)):
        lean = f"A larger one leans more towards {predicted.favoured(bag).name}."
        return _rows_figure(predicted, bag, reasons), f"The diamonds are this bag's instances. {lean}"
    pitch = panel.height / max(len(found), 2)
    for place, strips in enumerate(found):
        untitled = replace(strips, ruler=replace(strips.ruler, title=""))  # The mark names the axis.
        untitled.draw(panel, (6, 22 + pitch * place, 708, pitch - 50), codes=predicted.sides(bag))
    caption = "Dots are training bags, and bars their medians. This describes the bag, and is not the cause."
    return drawing([panel], "Where the bag is like its class", panel.width), caption


def _rows_figure(predicted: Predicted, bag: int, reasons: Reasons) -> Figure:
    study, rows, scores, marked = predicted.study, predicted.rows[bag], reasons.scores, reasons.singled_out
    if study.plane.features is None and marked:  # The row's own features say more than principal components.
        x, y = sorted(predicted.unusual(bag, reasons, least=0))
        study = replace(study, plane=feature_plane(np.concatenate(study.bags), x, y))
    points, shares = study.draw(predicted.data.bags[bag]), (scores - scores.min()) / max(np.ptp(scores), 1e-9)
    hover = [f"row {row}: score {number(score)}" for row, score in zip(rows, scores, strict=True)]
    style, sizes = Style("this bag", INK, "diamond"), (8 if len(points) <= 60 else 5) + 11 * shares
    traces = [*instance_traces(study, 0.3), markers(points, style, sizes, hover=hover)]
    # A witness would hide the concept that it lies in.
    traces += [{**truth, "line": {"color": GREEN, "width": 2.5}} for truth in truth_traces(study)]
    traces.append(rings(points[marked], INK, 29))
    look = {"ax": 38, "arrowhead": 0, "arrowcolor": INK, "standoff": 15, "font": {"size": 16}}
    look |= {"xanchor": "left", "bgcolor": fade(PAPER, 0.55)}
    # Labels fan out from top to bottom, since deciding instances often lie close together.
    heights = 24 * (np.argsort(np.argsort(-points[marked, 1])) - (len(marked) - 1) / 2)
    places = zip(points[marked].tolist(), rows[marked], heights.tolist(), strict=True)
    labels = [look | {"x": x, "y": y, "ay": ay, "text": f"<b>row {row}</b>"} for (x, y), row, ay in places]
    # Ranges leave out a few far points, but the rows that are singled out must be in view, with their labels.
    corners = np.vstack([np.transpose(padded_ranges(np.vstack([study.xy, points]), 0.01)), points[marked]])
    around = np.vstack([corners, points[marked] + [0.3, 0.1] * np.ptp(corners, axis=0)])
    return plane_figure(study, traces, around=around, height=_HEIGHT, annotations=labels)
