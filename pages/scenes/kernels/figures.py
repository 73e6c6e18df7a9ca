"""The convolution kernel's pictures: what the SVM sees in the instances, kernel PCA, and average link."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from milcore.evaluation import CrossValidation
from pages.drawing import Axes, Figure, Frame, Panel, Study, drawing
from pages.drawing.bags import truth_traces
from pages.drawing.cards import some_of_each
from pages.drawing.charts import draw_crowd, draw_for_and_against
from pages.drawing.crowding import SPREAD_NOTE, spread
from pages.drawing.figure import figure, framed, line, markers, padded_ranges
from pages.drawing.glossary import term
from pages.drawing.groups import map_figure
from pages.drawing.matrix import bag_markers, matrix_figure
from pages.drawing.overview import is_chance, six_cards, unseen_result
from pages.drawing.text import coloured, number, sentence, shortened
from pages.drawing.theme import INDIGO, INSTANCE, MUTED, RED, Style


def matrix_frames(study: Study, matrix: Array, points: Array, explained: float, revision: str) -> list[Frame]:
    """Return the kernel between all bags, first beside some of them, and then beside its map."""
    title = "The kernel between all bags" if len(study.classes) > 1 else "The kernel, alike bags side by side"
    table = matrix_figure(study, matrix, similarity=True, title=title)
    apart = spread(points, (np.ptp(points) or 1) / 40, (np.ptp(points) or 1) / 15)
    layout = {"title": f"Kernel PCA: {explained:.0%} of the variance", "showlegend": bool(study.classes)}
    note = "" if apart is points else SPREAD_NOTE
    components = map_figure(apart, bag_markers(study, apart, size=12), note, uirevision=revision, **layout)
    ask = "Do the classes form blocks?" if len(study.classes) > 1 else "Do the bags form blocks?"
    first = sentence("Take that sum for every two bags. A strong shade means alike. <b>{}</b>", ask)
    second = "A kernel is all that PCA needs. On its map each mark is a bag, and alike bags lie close."
    return [Frame(first, [_some_cards(study), table]), Frame(second, [components, table])]


def _some_cards(study: Study) -> Figure:
    panel, cards = six_cards(study, some_of_each(study, 6))
    for trace in truth_traces(study):
        for place, axes in enumerate(cards):
            concept = axes(np.column_stack([trace["x"], trace["y"]]), pinned=False)
            panel.path(f"concept {place}", concept, INDIGO, 2, clip=axes.box, layer=2.5)
    return drawing([panel], "Some of the bags")


def plane_axes(study: Study) -> Axes:
    return Axes.around(study.xy, (62, 30, 460, 340))


def svm_frame(study: Study, beside: Frame, result: CrossValidation, scores: Array | None) -> Frame:
    """Return the SVM's result. ``scores`` say how much a place counts for the positive class."""
    picture, doubt = beside.figures[0], " That is not clearly above chance." if is_chance(result) else ""
    words = sentence("An SVM on this kernel {}.{}", unseen_result(study, result), doubt)
    if scores is not None:
        panel, axes, style = Panel(540, 420), plane_axes(study), study.styles[study.class_order[0]]
        axes.draw(panel, "plot", study.rulers)
        draw_for_and_against(panel, axes, scores)
        draw_crowd(panel, study, axes, 0.5, (np.zeros(len(study.xy), int), [INSTANCE]))
        picture = drawing([panel], "Where an instance counts for which class")
        name = coloured(f"“{shortened(style.name, 30)}”", style.colour)
        words += sentence(" An instance on orange speaks for {} more than most do.", name)
    return Frame(words, [picture, beside.figures[1]])


def width_frames(study: Study, widths: Sequence[float], aucs: Sequence[float], width: float) -> list[Frame]:
    """Return the question of the width, and the curve that answers it. ``width`` is marked on it."""
    points = np.column_stack([range(len(widths)), 100 * np.array(aucs)])
    low, high, best = round(100 * min(aucs)), round(100 * max(aucs)), number(widths[aucs.index(max(aucs))])
    told = "{} runs from {} to <b>{}</b>, and first peaks at <b>σ = {}</b>. "
    told += "That peak is read off the test bags, so it flatters."
    if low == high:
        told = "On this data the width makes no difference: {} is <b>{}</b> throughout."
    traces = [
        line([[0, 50], [len(widths) - 1, 50]], MUTED, 1, dash="dash"),
        line(
            points,
            INDIGO,
            3,
            mode="lines+markers",
            hoverinfo=None,
            hovertemplate="AUC %{y:.1f}<extra></extra>",
        ),
        markers(points[list(widths).index(width)], Style("", RED, "circle"), 15),
    ]
    xaxis = {"range": [-0.3, len(widths) - 0.7], "tickvals": points[:, 0], "ticktext": [*map(number, widths)]}
    x = "width σ, in standard deviations" if study.scale else "width σ"
    chart = figure(
        traces, x=x, y="cross-validated AUC", xaxis=xaxis, yaxis={"range": [min(45, low - 3), 104]}
    )
    ask = "A narrow RBF kernel counts only pairs that nearly touch, and a wide one all pairs. <b>{}</b>"
    cards, hint = _some_cards(study), "Click the curve to take that width."
    return [
        Frame(sentence(ask, "Which suits these bags?"), [cards, chart | {"data": traces[:1]}]),
        Frame(sentence(told, term("AUC"), low, high, best), [cards, chart], hint=hint),
    ]


def link_frames(
    found: Sequence[tuple[Array, float]], widths: Sequence[float | None], among: str
) -> list[Frame]:
    """Return the kernel against average link: at the chosen width, and then at the widest."""
    figures = [_link_figure(*each, width) for each, width in zip(found, widths, strict=True)]
    lead = f"Average link takes all pairs of instances too. Each point is a pair among {among}."
    if widths[0] is None:
        return [Frame(f"{lead} The linear kernel sees only their centroids.", figures)]
    limit = r"\frac{K(A, B)}{|A|\,|B|} \approx 1 - \frac{\text{meanmean}(A, B)}{2\sigma^2}"
    wide = "As the kernel grows wide, the points settle on a line: its mean is average link upside down."
    return [Frame(lead, figures[:1]), Frame(wide, figures, formula=limit)]


def _link_figure(pairs: Array, correlation: float, width: float | None) -> Figure:
    """Plot each pair of bags. An RBF kernel's points lie above the line, and settle on it as σ grows."""
    traces = [markers(pairs, Style("", INDIGO, "circle"), 5 if len(pairs) > 50 else 10, opacity=0.45)]
    x_range, y_range = padded_ranges(pairs)
    if width is not None and (limit := [(x, 1 - x / (2 * width**2)) for x in x_range])[0][1] > y_range[0]:
        traces.append(line(limit, RED, 2, "1 − average link / 2σ²", "dash"))
    title = "Linear kernel" if width is None else f"σ = {number(width)}"
    title += "" if np.isnan(correlation) else f": correlation {number(correlation)}"
    titles = {"title": title, "x": "average link, of squared distances", "y": "K(A, B) / (|A| |B|)"}
    return framed(pairs, traces, "pair", uirevision=title, showlegend=True, **titles)
