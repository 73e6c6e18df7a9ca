"""One run of EM-DD, step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import Array
from milcore.classify import EMDD
from milcore.classify.concept import gaps
from milcore.classify.concept_search import Step as Model
from milcore.plots.bags import instance_traces, truth_traces
from milcore.plots.concept import (
    close_frame,
    concept_traces,
    framed,
    in_true_concept,
    instances_within,
    landscapes,
    vector,
    whole_frame,
)
from milcore.plots.figure import Figure, Step, Trace, figure, line, markers
from milcore.plots.scene import Scene
from milcore.plots.text import coloured, counted, number, plain, sentence
from milcore.plots.theme import FAINT, GREEN, INDIGO, INK, Style

PSEUDOCODE = (
    "Start: choose h and the scales s",
    "E-step: take each bag's best instance",
    "M-step: fit h and s to those",
    "Repeat while NLDD falls",
)
_LINES = {"start": 0, "E": 1, "M": 2, "stop": 3}
_HEIGHT = 425


def emdd_steps(scene: Scene, run: Sequence[Model], drag: bool, finest: int = 60) -> list[Step]:
    """The whole plane, a close-up (for wide data, the scales) and the NLDD curve."""
    flat = scene.data.n_features <= 2
    frames = [whole_frame(scene), close_frame(scene, run)][: 1 + flat]
    clouds = [instance_traces(scene, 0.5, drag=drag), *(instances_within(scene, f, drag) for f in frames[1:])]
    truth, shaded = truth_traces(scene), {}
    rounds = [run[0], *(step for step in run if step.kind == "M")]
    steps = []
    for index, step in enumerate(run):
        # Each round's model is shown twice, by its M-step and by the step after.
        done = (len(rounds) - 1 - (step.nldd < rounds[-1].nldd)) if step.kind == "stop" else index // 2
        if done not in shaded:
            shaded[done] = landscapes(scene, EMDD, step, frames, finest)
        path = scene.draw(np.array([model.h for model in rounds[: done + 1]]))
        trail = line(path, INK, 2, mode="lines+markers", marker={"size": 6})
        layers = [
            [
                shade,
                *cloud,
                *_chosen(scene, step, size),
                *truth,
                trail,
                *concept_traces(scene, step, size + 5),
            ]
            for shade, cloud, size in zip(shaded[done], clouds, (8, 12), strict=False)
        ]
        figures = [
            framed(scene, layers[0], frames[0], height=_HEIGHT),
            _close_up(scene, layers[1], frames[1]) if flat else _scales_chart(scene, step, run),
            _curve([model.nldd for model in rounds], done, (index + 1) // 2 if step.kind == "stop" else done),
        ]
        steps.append(Step(_narration(scene, run, index), figures, _LINES[step.kind]))
    return steps


def _close_up(scene: Scene, traces: list[Trace], frame: Array) -> Figure:
    layout = {"title": "Close-up", "showlegend": False, "uirevision": repr(frame.round(6).tolist()), "y": ""}
    return framed(scene, traces, frame, height=_HEIGHT, **layout)


def _chosen(scene: Scene, step: Model, size: float) -> list[Trace]:
    if step.chosen is None:
        return []
    xy = np.array([points[i] for points, i in zip(scene.points, step.chosen, strict=True)])
    edge = {"line": {"color": INK, "width": 1.2}}
    return [
        markers(xy[scene.codes == code], replace(scene.styles[code], name=""), size, marker=edge)
        for code in reversed(scene.class_order)
    ]


def _scales_chart(scene: Scene, step: Model, run: Sequence[Model]) -> Figure:
    spread = scene.scaling.spread
    bars = {
        "type": "bar",
        "x": np.arange(1, len(spread) + 1),
        "y": step.s * spread,
        "marker": {"color": GREEN, "line": {"width": 0}},
        "hovertext": [plain(name) for name in scene.data.feature_names],
        "hoverinfo": "text+y",
    }
    top = 1.05 * max((model.s * spread).max() for model in run) or 1
    y = "s (standardised)" if scene.scale else "s"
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


def _narration(scene: Scene, run: Sequence[Model], index: int) -> str:
    step, h = run[index], coloured("h", GREEN)
    place = ""
    if scene.data.n_features <= 3:
        place = sentence(" at {} with s = {}", vector(step.h), vector(step.s))
    if step.kind == "start":
        told = "<b>Start.</b> {} begins{}, and NLDD is <b>{}</b>. The {}, the higher the diverse density."
        return sentence(told, h, place, number(step.nldd), coloured("stronger the shade", INDIGO))
    if step.kind == "E":
        return _e_step(scene, run, index)
    if step.kind == "M":
        before = run[index - 1].nldd
        change = "falls" if step.nldd < before else "rises" if step.nldd > before else "goes"
        told = "<b>M-step {}.</b> Fitted to the chosen instances, {} {}. Over the whole bags, NLDD {} "
        told += "from {} to <b>{}</b>."
        place = sentence("is now{}", place) if place else "and s change"
        return sentence(told, index // 2, h, place, change, number(before, 4), number(step.nldd, 4))
    fall = run[-3].nldd - run[-2].nldd
    reason = "NLDD no longer falls" if fall <= 0 else "NLDD barely falls"
    reason = "the limit" if fall > EMDD().tol else reason
    truth = {None: "", True: ", inside the true concept", False: ", outside the true concept"}
    return sentence(
        "<b>Stop</b> after {} ({}). {} ends{}{}. NLDD went from {} to <b>{}</b>.",
        counted(len(run) // 2 - 1, "round"),
        reason,
        h,
        place or f" as a point in {scene.data.n_features} dimensions",
        truth[in_true_concept(scene, step.h)],
        number(run[0].nldd),
        number(step.nldd),
    )


def _e_step(scene: Scene, run: Sequence[Model], index: int) -> str:
    step, earlier = run[index], run[index - 1].chosen
    inside = np.array([gaps(bag, step.h, step.s).min() < np.log(2) for bag in scene.data])
    code = scene.class_order[0]
    positive, style = scene.codes == code, scene.styles[code]
    changed = "" if earlier is None else f" ({(step.chosen != earlier).sum()} changed)"
    return sentence(
        "<b>E-step {}.</b> Each bag's best instance is outlined{}. It has p > ½ in {} of {} {} bags "
        "and {} of the {} others.",
        (index + 1) // 2,
        changed,
        inside[positive].sum(),
        positive.sum(),
        coloured(style.name, style.colour),
        inside[~positive].sum(),
        (~positive).sum(),
    )
