"""One run of EM-DD, step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import Array
from milcore.classify import EMDD
from milcore.classify.restarts import ConceptStep
from pages.kit.data.study import Study
from pages.kit.drawing.bags import truth_traces
from pages.kit.drawing.figure import Figure, Frame, Trace, figure, line, markers
from pages.kit.drawing.text import plain
from pages.kit.drawing.theme import FAINT, GREEN, INDIGO, INK, Style
from pages.parts.emdd.landscape import (
    close_frame,
    concept_traces,
    framed,
    instances_within,
    landscapes,
    small_instances,
    whole_frame,
)
from pages.parts.emdd.words import narration

PSEUDOCODE = (
    "Start: choose h and the scales s",
    "E-step: take each bag's best instance",
    "M-step: fit h and s to those",
    "Repeat while NLDD falls",
)
_LINES = {"start": 0, "E": 1, "M": 2, "stop": 3}
_HEIGHT = 435


def emdd_steps(study: Study, run: Sequence[ConceptStep], drag: bool, finest: int = 60) -> list[Frame]:
    """The whole plane, a close-up (for wide data, the scales) and the NLDD curve."""
    flat = study.data.n_features <= 2
    frames = [whole_frame(study), close_frame(study, run)][: 1 + flat]
    clouds = [
        small_instances(study, 0.65, drag=drag),
        *(instances_within(study, f, drag) for f in frames[1:]),
    ]
    truth, shaded = truth_traces(study), {}
    rounds = [run[0], *(step for step in run if step.kind == "M")]
    steps = []
    for index, step in enumerate(run):
        # Each round's model is shown twice, by its M-step and by the step after.
        done = (len(rounds) - 1 - (step.nldd < rounds[-1].nldd)) if step.kind == "stop" else index // 2
        if done not in shaded:
            shaded[done] = landscapes(study, EMDD, step, frames, finest)
        path = study.draw(np.array([model.h for model in rounds[: done + 1]]))
        trail = line(path, INK, 2, mode="lines+markers", marker={"size": 6})
        layers = [
            [
                shade,
                *cloud,
                *_chosen(study, step, size),
                *truth,
                trail,
                *concept_traces(study, step, size + 5),
            ]
            for shade, cloud, size in zip(shaded[done], clouds, (8, 12), strict=False)
        ]
        figures = [
            framed(study, layers[0], frames[0], height=_HEIGHT),
            _close_up(study, layers[1], frames[1]) if flat else _scales_chart(study, step, run),
            _curve([model.nldd for model in rounds], done, (index + 1) // 2 if step.kind == "stop" else done),
        ]
        steps.append(Frame(narration(study, run, index), figures, _LINES[step.kind]))
    return steps


def _close_up(study: Study, traces: list[Trace], frame: Array) -> Figure:
    layout = {"title": "Close-up", "showlegend": False, "uirevision": repr(frame.round(6).tolist()), "y": ""}
    return framed(study, traces, frame, height=_HEIGHT, **layout)


def _chosen(study: Study, step: ConceptStep, size: float) -> list[Trace]:
    if step.chosen is None:
        return []
    xy = np.array([points[i] for points, i in zip(study.points, step.chosen, strict=True)])
    edge = {"line": {"color": INK, "width": 0.9}}
    return [
        markers(xy[study.codes == code], replace(study.styles[code], name=""), size, marker=edge)
        for code in reversed(study.class_order)
    ]


def _scales_chart(study: Study, step: ConceptStep, run: Sequence[ConceptStep]) -> Figure:
    spread = study.scaling.spread
    bars = {
        "type": "bar",
        "x": np.arange(1, len(spread) + 1),
        "y": step.s * spread,
        "marker": {"color": GREEN, "line": {"width": 0}},
        "hovertext": [plain(name) for name in study.data.feature_names],
        "hoverinfo": "text+y",
    }
    top = 1.05 * max((model.s * spread).max() for model in run) or 1
    y = "s (standardised)" if study.scale else "s"
    return figure([bars], height=_HEIGHT, title="The scales", x="feature", y=y, yaxis={"range": [0, top]})


def _curve(nldds: list[float], here: int, reached: int) -> Figure:
    points = np.column_stack([range(len(nldds)), nldds])
    look = {"mode": "lines+markers", "hoverinfo": "y"}
    traces = [
        line(points, FAINT, 2, **look),
        line(points[: reached + 1], INDIGO, 3, **look),
        markers(points[here], Style("", GREEN, "star"), 17, cliponaxis=False),
    ]
    xaxis = {"dtick": 1 + len(nldds) // 8, "range": [-0.4, len(nldds) - 0.6]}
    return figure(traces, height=250, title="NLDD", x="round", xaxis=xaxis, yaxis={"rangemode": "tozero"})
