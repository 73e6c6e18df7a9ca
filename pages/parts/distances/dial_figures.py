"""The dial, position by position: which links count, and how well the distance then classifies."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from milcore.distances import Explanation
from milcore.evaluation import DialCurve
from pages.kit.data.study import Study
from pages.kit.drawing.figure import Figure, Frame, Trace, figure, line, markers
from pages.kit.drawing.pair import link_ends, link_path, link_traces, pair_figure, pair_sentence
from pages.kit.drawing.text import number, sentence
from pages.kit.drawing.theme import FAINT, INDIGO, INK, MUTED, RED, Style, fade

POSITIONS = np.arange(-10, 11) / 10
STOPS = {0: "minmin", 10: "meanmin", 20: "Hausdorff"}
_HEIGHT = 400


def dial_steps(
    study: Study, a: int, b: int, ground: str, explanations: Sequence[Explanation], curve: DialCurve | None
) -> list[Frame]:
    """Without a curve of AUCs, the pair's own distance is drawn over the dial."""
    unlit = link_path(study, *link_ends(study, a, b, explanations[10]), ground, FAINT, 1, "", "dot")
    backdrop = pair_figure(study, a, b, [unlit], height=_HEIGHT)
    heights = np.array([e.value for e in explanations]) if curve is None else 100 * curve.aucs
    chart = _value_chart(heights) if curve is None else _auc_chart(curve)
    steps = []
    for index, (position, explanation) in enumerate(zip(POSITIONS, explanations, strict=True)):
        title = (
            f"At t = {number(position)}" + (f" ({STOPS[index]})" if index in STOPS else "") + ", the distance"
        )
        told = pair_sentence(study, a, b, title, "dial", explanation)
        if curve is not None:
            told += sentence(" Over all bags it gives <b>AUC {:.0f}</b>.", heights[index])
        *behind, first, second = backdrop["data"]
        links = [*behind, *link_traces(study, a, b, explanation, ground), first, second]
        here = markers([position, heights[index]], Style("", RED, "circle"), 15, cliponaxis=False)
        figures = [{**backdrop, "data": links}, {**chart, "data": [*chart["data"], here]}]
        steps.append(Frame(told, figures, label=f"t = {number(position)}"))
    return steps


def _auc_chart(curve: DialCurve) -> Figure:
    aucs, errors = 100 * curve.aucs, 100 * curve.standard_errors
    band = np.column_stack(
        [np.r_[POSITIONS, POSITIONS[::-1]], np.r_[(aucs + errors).clip(max=100), (aucs - errors)[::-1]]]
    )
    traces = [
        line(band, fade(INDIGO, 0), 0, "± standard error", fill="toself", fillcolor=fade(INDIGO, 0.15)),
        line([[-1, 50], [1, 50]], MUTED, 1, "chance", "dash"),
        _curve(aucs, "AUC %{y:.1f}"),
        markers([curve.best_position, aucs.max()], Style("peak", INK, "star-open"), 20, cliponaxis=False),
    ]
    return _chart(traces, "cross-validated AUC", [min(45, (aucs - errors).min() - 2), 103])


def _value_chart(values: Array) -> Figure:
    return _chart([_curve(values, "%{y:.4g}")], "distance between A and B", [0, 1.05 * values.max() or 1])


def _curve(heights: Array, hover: str) -> Trace:
    points = np.column_stack([POSITIONS, heights])
    return line(
        points, INDIGO, 3, mode="lines+markers", hoverinfo=None, hovertemplate=f"{hover}<extra></extra>"
    )


def _chart(traces: list[Trace], y: str, y_range: list[float]) -> Figure:
    ticks = ["−1<br>minmin", "−0.5", "0<br>meanmin", "0.5", "1<br>Hausdorff"]
    xaxis = {"range": [-1.1, 1.16], "tickvals": [-1, -0.5, 0, 0.5, 1], "ticktext": ticks, "tickangle": 0}
    return figure(traces, height=_HEIGHT, x="position t", y=y, xaxis=xaxis, yaxis={"range": y_range})
