"""EM-DD's runs from different starts, side by side."""

from collections.abc import Mapping, Sequence

import numpy as np

from milcore.classify.concept_search import Step
from milcore.plots.bags import instance_traces, truth_traces
from milcore.plots.concept import concept_outline, framed, whole_frame
from milcore.plots.figure import Figure, figure, line, markers
from milcore.plots.scene import Scene
from milcore.plots.text import number
from milcore.plots.theme import GREEN, INK, MUTED, PAPER, Style


def restart_figures(scene: Scene, runs: Mapping[str, Sequence[Step]], shown: str) -> list[Figure]:
    """Where each run went, and its NLDD before and after. A run's id is its position in ``runs``."""
    names, ids = list(runs), range(len(runs))
    colours = [GREEN if name == shown else MUTED for name in names]
    traces = [*instance_traces(scene, 0.25), *truth_traces(scene)]
    for run, colour in zip(runs.values(), colours, strict=True):
        kept = [step.h for step in run if step.kind != "M"]
        traces += [line(concept_outline(scene, run[-1]), colour, 2), line(scene.draw(np.array(kept)), INK, 2)]
    first, last = (np.array([run[end].nldd for run in runs.values()]) for end in (0, -1))
    hover = [f"NLDD {number(value)}" for value in last]
    ends = scene.draw(np.array([run[-1].h for run in runs.values()]))
    label = {"mode": "markers+text", "text": names, "textposition": "top right"}
    font = {"size": 17, "weight": 700, "shadow": f"0 0 4px {PAPER}"}
    stars = Style("where a run ends", MUTED, "star")
    traces.append(
        markers(ends, stars, 15, hover=hover, ids=ids, marker={"color": colours}, textfont=font, **label)
    )
    bars = {"type": "bar", "x": list(ids), "y": last, "marker": {"color": colours}, "hoverinfo": "skip"}
    values = {"text": [number(value) for value in last], "textposition": "auto", "name": "at the end"}
    starts = markers(np.column_stack([ids, first]), Style("at the start", INK, "circle-open"), 10)
    xaxis = {"tickvals": list(ids), "ticktext": names}
    return [
        framed(scene, traces, whole_frame(scene), height=430),
        figure(
            [{**bars, **values}, starts], height=430, x="restart", y="NLDD (lower is better)", xaxis=xaxis
        ),
    ]
