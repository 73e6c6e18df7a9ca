"""Instance Bayes: each instance's evidence, added up one by one."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import InstanceBayesClassifier
from milcore.classify.instance_bayes import Evidence
from pages.kit.data.study import Study
from pages.kit.drawing.bags import instance_traces, plane_figure
from pages.kit.drawing.figure import Figure, Frame, Trace, figure, line, markers, padded_ranges, rings
from pages.kit.drawing.groups import bars
from pages.kit.drawing.text import coloured, counted, sentence
from pages.kit.drawing.theme import INK, MUTED, NEGATIVE, POSITIVE, Style, fade

_HEIGHT = 430
_MOST_STEPS = 30
_GRID = 50
_TERMS = {
    "product": "its log likelihood ratio",
    "max": "its evidence if that is the bag's strongest, and else nothing",
    "mean": "its posterior, divided by the bag's size",
    "vote": "its vote, divided by the bag's size",
}


def backdrop(study: Study, model: InstanceBayesClassifier) -> list[Trace]:
    """With two features, the evidence that an instance would give at each place. Else the other instances."""
    if study.data.n_features != 2:
        return instance_traces(study, 0.2, pick=True)
    x, y = (np.linspace(low, high, _GRID) for low, high in padded_ranges(study.xy))
    grid = study.scaling.unscaled(study.plane.lift(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)))
    z = model.instance_scores([grid])[0].reshape(_GRID, _GRID).round(2)
    against = NEGATIVE if len(study.classes) == 2 else MUTED
    low, high = min(z.min(), -0.5), max(z.max(), 0.5)
    zero = low / (low - high)
    scale = [
        [0, fade(against, 0.5)],
        [zero, fade(against, 0)],
        [zero, fade(POSITIVE, 0)],
        [1, fade(POSITIVE, 0.5)],
    ]
    look = {"colorscale": scale, "zmin": low, "zmax": high, "zsmooth": "fast", "hoverinfo": "skip"}
    bar = {"thickness": 10, "outlinewidth": 0, "title": {"text": "an instance's evidence", "side": "right"}}
    return [{"type": "heatmap", "x": x, "y": y, "z": z, "colorbar": bar, **look}]


def evidence_steps(
    study: Study, behind: list[Trace], bag: int, evidence: Evidence, combiner: str, verdict: Markup
) -> list[Frame]:
    own, rival = (study.styles[study.classes.index(label)] for label in (evidence.label, evidence.rival))
    names = [coloured(style.name, style.colour) for style in (own, rival)]
    totals = evidence.start + np.r_[0, evidence.terms.cumsum()]
    colours = [own.colour if term > 0 else rival.colour if term < 0 else MUTED for term in evidence.terms]
    name, size = study.data.ids[bag], len(evidence.terms)
    origin = "the prior log odds" if combiner == "product" else "minus the threshold learnt in training"
    steps, done = [], 0
    for count in np.unique(np.linspace(0, size, _MOST_STEPS + 1).round().astype(int)):
        if count == 0:
            text = sentence(
                "Bag {} starts at {}, {}. Each instance will add {}. Above 0 means {}, and below 0 {}.",
                *(name, origin, _signed(totals[0]), _TERMS[combiner], *names),
            )
        elif count < size:
            which = f"Instance {count} adds" if count == done + 1 else f"Instances {done + 1} to {count} add"
            added, total = totals[count] - totals[done], totals[count]
            text = sentence("{} <b>{}</b>, which makes <b>{}</b>.", which, _signed(added), _signed(total))
        else:
            text = sentence(
                "From a start of {}, the {} of bag {} bring the score for {} against {} to <b>{}</b>. {}",
                *(_signed(totals[0]), counted(size, "instance"), name, *names, _signed(totals[-1]), verdict),
            )
        sums = _running_sum(totals, colours, count, f"{rival.name} ← score → {own.name}")
        steps.append(Frame(text, [_bag_figure(study, behind, bag, evidence.terms, colours, count), sums]))
        done = count
    return steps


def _bag_figure(
    study: Study, behind: list[Trace], bag: int, terms: Array, colours: list[str], count: int
) -> Figure:
    points, counted_in = study.points[bag], terms[:count]
    sizes = (9 + 13 * np.abs(counted_in) / (np.abs(terms).max() or 1)) * (1 if len(points) <= 60 else 0.5)
    symbols = np.where(
        counted_in > 0, "triangle-up", np.where(counted_in < 0, "triangle-down", "circle")
    ).tolist()
    look = {"color": colours[:count], "symbol": symbols, "line": {"color": INK, "width": 1}}
    traces = [
        markers(points[count:], Style("", INK, "circle-open"), 8),
        markers(points[:count], Style("", INK, "circle"), sizes.round(1), marker=look),
        rings(points[count - 1 : count] if 0 < count < len(points) else [], size=28),
    ]
    on_top = [
        trace | {"type": "scattergl"} if behind[0]["type"] == "scattergl" else trace for trace in traces
    ]
    title = f"Bag {study.data.ids[bag]}: ▲ adds to the score, ▼ takes away"
    return plane_figure(study, [*behind, *on_top], height=_HEIGHT, title=title)


def _running_sum(totals: Array, colours: list[str], count: int, y: str) -> Figure:
    """A waterfall: each bar begins where the last one ended."""
    size, reached = len(totals) - 1, totals[: count + 1]
    bases = np.r_[0, reached[:-1]]
    traces = [
        bars(
            np.arange(count + 1),
            (reached - bases).round(4),
            [MUTED, *colours[:count]],
            base=bases.round(4),
            width=0.85,
        ),
        line([[-1, 0], [size + 1, 0]], INK, 1.5),
        markers(
            [count, reached[-1]],
            Style("", INK, "circle"),
            7,
            mode="markers+text",
            text=[f"<b>{_signed(reached[-1])}</b>"],
            textposition="top center" if reached[-1] >= bases[-1] else "bottom center",
            cliponaxis=False,
        ),
    ]
    _, y_range = padded_ranges(np.column_stack([np.zeros(size + 2), np.r_[0, totals]]), 0.12)
    ticks = np.arange(0, size + 1, max(1, size // 8)).tolist()
    xaxis = {
        "range": [-0.7, 1.05 * size + 0.7],
        "tickvals": ticks,
        "ticktext": ["start", *map(str, ticks[1:])],
    }
    return figure(
        traces,
        height=_HEIGHT,
        title="The evidence adds up",
        x="instance",
        y=y,
        xaxis={**xaxis, "showgrid": False},
        yaxis={"range": y_range},
    )


def _signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")
