"""EM-DD's runs from different starts, side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from milcore.classify.restarts import ConceptStep
from pages.kit.data.study import Study
from pages.kit.drawing.bags import truth_traces
from pages.kit.drawing.figure import Figure, Trace, figure, line, markers
from pages.kit.drawing.text import number
from pages.kit.drawing.theme import GREEN, INK, MUTED, Style
from pages.parts.emdd.landscape import concept_outline, framed, small_instances, whole_frame


def restart_figures(study: Study, runs: Mapping[str, Sequence[ConceptStep]], shown: str) -> list[Figure]:
    """Where each run went, and its NLDD before and after. A run's id is its position in ``runs``."""
    names, ids = list(runs), list(range(len(runs)))
    colours = {name: GREEN if name == shown else MUTED for name in names}
    first, last = (np.array([run[end].nldd for run in runs.values()]) for end in (0, -1))
    traces = [*small_instances(study, 0.3), *truth_traces(study)]
    for name in sorted(names, key=lambda name: name == shown):
        run, colour = runs[name], colours[name]
        path = study.draw(np.array([step.h for step in run if step.kind != "M"]))
        hover = [f"{name}: NLDD {number(run[-1].nldd)}"]
        traces += [
            line(concept_outline(study, run[-1]), colour, 3 if name == shown else 1.5),
            line(path, INK, 2),
            markers(path[-1], Style("", colour, "star"), 15, hover=hover, ids=[names.index(name)]),
        ]
    traces.append(_labels(study, names, study.draw(np.array([run[-1].h for run in runs.values()]))))
    bars = {"type": "bar", "x": ids, "y": last, "marker": {"color": [*colours.values()]}, "hoverinfo": "skip"}
    values = {"text": [number(value) for value in last], "textposition": "auto", "showlegend": False}
    starts = markers(np.column_stack([ids, first]), Style("at the start", INK, "circle-open"), 10)
    axes: dict[str, Any] = {
        "xaxis": {"tickvals": ids, "ticktext": names},
        "x": "restart",
        "y": "NLDD (lower is better)",
    }
    return [
        framed(study, traces, whole_frame(study), height=430),
        figure([{**bars, **values}, starts], height=430, **axes),
    ]


def _labels(study: Study, names: list[str], ends: np.ndarray) -> Trace:
    """Runs that end close together share a label, which leans towards the middle of the picture."""
    frame = whole_frame(study)
    near = np.abs(ends[:, None] - ends).max(axis=2) <= 0.08 * np.ptp(frame, axis=0).max()
    groups = connected_components(near)[1]
    own = np.unique(groups, return_index=True)[1]
    sides = ends[own] > frame.mean(axis=0)
    return markers(
        ends[own],
        Style("", INK, "circle"),
        14,
        opacity=0,
        mode="markers+text",
        text=[", ".join(np.array(names)[groups == groups[first]]) for first in own],
        textposition=[
            f"{'bottom' if high else 'top'} {'left' if right else 'right'}" for right, high in sides
        ],
        textfont={"size": 17, "weight": 700},
    )
