"""The convolution kernel's pictures: what the SVM sees in the instances, kernel PCA, and average link."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from milcore.evaluation import CrossValidation
from pages.drawing.axes import Axes
from pages.drawing.bags import truth_traces
from pages.drawing.cards import draw_card, note_shown, some_of_each
from pages.drawing.charts import draw_crowd, draw_for_and_against
from pages.drawing.figure import Figure, Frame, figure, line, markers, padded_ranges
from pages.drawing.glossary import term
from pages.drawing.groups import map_figure
from pages.drawing.matrix import bag_markers, matrix_figure
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, number, sentence, shortened
from pages.drawing.theme import INDIGO, INSTANCE, MUTED, RED, Style


def matrix_frames(study: Study, matrix: Array, points: Array, explained: float, revision: str) -> list[Frame]:
    table = matrix_figure(study, matrix, similarity=True, title="The kernel between all bags")
    title = f"Kernel PCA: {explained:.0%} of the variance"
    components = map_figure(points, bag_markers(study, points, size=12), title=title, uirevision=revision)
    return [
        Frame(
            sentence(
                "Take that sum for every two bags. A strong shade means alike. <b>Do the classes form "
                "blocks?</b>"
            ),
            [_some_cards(study), table],
        ),
        Frame(
            "A kernel is all that PCA needs. On its map each mark is a bag, and alike bags lie close.",
            [components, table],
        ),
    ]


def _some_cards(study: Study) -> Figure:
    panel, shown = Panel(540, 400), some_of_each(study, 6)
    note_shown(panel, study, len(shown), (8, 10))
    for place, bag in enumerate(shown):
        axes = Axes.around(study.xy, (8 + 178 * (place % 3), 24 + 186 * (place // 3), 166, 166))
        draw_card(panel, study, bag, axes, 4.5)
        for trace in truth_traces(study):
            concept = axes(np.column_stack([trace["x"], trace["y"]]), pinned=False)
            panel.path(f"concept {bag}", concept, INDIGO, 2, clip=axes.box, layer=2.5)
    return drawing([panel], "Some of the bags")


def plane_axes(study: Study) -> Axes:
    return Axes.around(study.xy, (62, 30, 460, 340))


def svm_frame(study: Study, first: Frame, result: CrossValidation, scores: Array | None) -> Frame:
    """``scores`` say how much an instance counts for the positive class, across the plane."""
    picture, n = first.figures[0], len(study.data)
    words = sentence(
        "An SVM on this kernel gets <b>{:,} of {:,}</b> unseen bags right ({} {:.0f} ± {:.0f}){}.",
        *(round(result.accuracy * n), n, term("AUC"), 100 * result.auc, 100 * result.standard_error),
        ", not clearly better than chance" * (result.auc - 2 * result.standard_error <= 0.5),
    )
    if scores is not None:
        panel, axes = Panel(540, 420), plane_axes(study)
        axes.draw(panel, "plot", study.rulers)
        draw_for_and_against(panel, axes, scores)
        draw_crowd(panel, study, axes, np.zeros(len(study.xy), int), [INSTANCE])
        picture = drawing([panel], "Where an instance counts for which class")
        style = study.styles[study.class_order[0]]
        words += sentence(
            " An instance on orange counts for {} more than most.",
            coloured(shortened(style.name, 20), style.colour),
        )
    return Frame(words, [picture, first.figures[1]])


def width_frames(study: Study, widths: Sequence[float], aucs: Sequence[float], width: float) -> list[Frame]:
    best = int(np.argmax(aucs))
    words = sentence(
        "{} runs from {:.0f} to <b>{:.0f}</b>, and first peaks at <b>σ = {}</b>. That peak is read off the "
        "test bags, so it flatters.",
        *(term("AUC"), 100 * min(aucs), 100 * aucs[best], number(widths[best])),
    )
    if round(100 * min(aucs)) == round(100 * aucs[best]):
        words = sentence(
            "On this data the width makes no difference: {} is <b>{:.0f}</b> throughout.",
            term("AUC"),
            100 * aucs[0],
        )
    ask = sentence(
        "A narrow RBF kernel counts only pairs that nearly touch, and a wide one all pairs. <b>Which suits "
        "these bags?</b>"
    )
    cards, chart = _some_cards(study), _width_figure(widths, aucs, width)
    blank = chart | {"data": chart["data"][:1]}
    return [
        Frame(ask, [cards, blank]),
        Frame(words, [cards, chart], hint="Click the curve to take that width."),
    ]


def link_frames(
    found: Sequence[tuple[Array, float]], widths: Sequence[float | None], n_bags: int
) -> list[Frame]:
    figures = [_link_figure(*each, width) for each, width in zip(found, widths, strict=True)]
    lead = f"Average link takes all pairs of instances too. Each point is a pair among {n_bags} bags."
    if widths[0] is None:
        return [Frame(f"{lead} The linear kernel sees only their centroids.", figures)]
    limit = r"\frac{K(A, B)}{|A|\,|B|} \approx 1 - \frac{\text{meanmean}(A, B)}{2\sigma^2}"
    wide = "As the kernel grows wide, the points settle on a line: its mean is average link upside down."
    return [Frame(lead, figures[:1]), Frame(wide, figures, formula=limit)]


def _width_figure(widths: Sequence[float], aucs: Sequence[float], width: float) -> Figure:
    points = np.column_stack([range(len(widths)), 100 * np.array(aucs)])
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
    return figure(
        traces,
        x="width σ",
        y="cross-validated AUC",
        xaxis={
            "range": [-0.3, len(widths) - 0.7],
            "tickvals": points[:, 0],
            "ticktext": [number(value) for value in widths],
        },
        yaxis={"range": [min(45, points[:, 1].min() - 3), 104]},
    )


def _link_figure(pairs: Array, correlation: float, width: float | None) -> Figure:
    """A point a pair of bags. An RBF kernel's points lie above the line, and settle on it as σ grows."""
    traces = [markers(pairs.astype(np.float32), Style("", INDIGO, "circle"), 5, opacity=0.45)]
    x_range, y_range = padded_ranges(pairs)
    if width is not None:
        limit = [(x, 1 - x / (2 * width**2)) for x in x_range]
        if limit[0][1] > y_range[0]:
            traces.append(line(limit, RED, 2, "1 − average link / 2σ²", "dash"))
    title = "Linear kernel" if width is None else f"σ = {number(width)}"
    return figure(
        traces,
        title=title + ("" if np.isnan(correlation) else f": correlation {correlation:.2f}".replace("-", "−")),
        x="average link, of squared distances",
        y="K(A, B) / (|A| |B|)",
        xaxis={"range": x_range},
        yaxis={"range": y_range},
        uirevision=title,
        showlegend=True,
    )
