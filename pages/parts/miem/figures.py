"""MI-EM's pictures: the concepts, the summary vectors, the cluster models and the log-likelihood."""

from dataclasses import replace
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.cluster.concepts import Concepts
from milcore.cluster.em import Iteration
from milcore.cluster.miem import Trace as Stages
from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, plane_figure, shown_rows
from pages.kit.drawing.figure import Figure, Trace, ellipse, figure, line, markers, rings
from pages.kit.drawing.groups import bars, cluster_style, columns, concept_markers, concept_style, named_ticks
from pages.kit.drawing.text import plain
from pages.kit.drawing.theme import FAINT, INK, MUTED, PAPER, Style, fade

_ROW = 208
# More columns than this would be thinner than a pixel.
_MOST_COLUMNS = 600


def pooled_figure(study: Study, bag: int) -> Figure:
    points = markers(study.xy[shown_rows(study)], Style("", MUTED, "circle"), 6, opacity=0.5)
    return _instances(study, [points], bag, "All instances")


def concepts_figure(study: Study, concepts: Concepts, memberships: Array, bag: int) -> Figure:
    styles = [concept_style(k) for k in range(len(concepts.weights))]
    spread = study.scaling.spread
    units = spread**2 if concepts.covariances.ndim == 2 else np.outer(spread, spread)
    traces, names = concept_markers(study, memberships, styles, 0.5), []
    for k, (centre, covariance) in enumerate(
        zip(study.draw(concepts.means), concepts.covariances, strict=True)
    ):
        outline = ellipse(centre, study.plane.project_covariance(covariance / units))
        for colour, width in ((PAPER, 5.5), (styles[k].colour, 3)):
            traces.append(line(outline, colour, width, type=traces[0]["type"]))
        x, y = outline[outline[:, 1].argmax()]
        look = {"font": {"color": PAPER, "size": 15}, "bgcolor": styles[k].colour, "borderpad": 0}
        names.append({"x": x, "y": y, "text": f"<b> {k + 1} </b>", "showarrow": False, "yshift": 0, **look})
    return _instances(study, traces, bag, "Instances and concepts", annotations=names)


def _instances(study: Study, traces: list[Trace], bag: int, title: str, **layout: object) -> Figure:
    chosen = bag_trace(study, bag, Style("", INK, "circle-open"), 13)
    chosen |= {"marker": {**chosen["marker"], "line": {"width": 2}}, "type": traces[0]["type"]}
    return plane_figure(study, [*traces, chosen], around=None, height=2 * _ROW + 4, title=title, **layout)


def column_order(stages: Stages, bag: int) -> Array:
    """Bags by final cluster, size and concepts. A large set shows evenly spaced ones, and the chosen bag."""
    clusters = stages.iterations[-1].posteriors.argmax(axis=1)
    order = np.lexsort((*stages.summaries.round().T, stages.sizes, clusters))
    kept = order == bag
    kept[np.linspace(0, len(order) - 1, _MOST_COLUMNS).round().astype(int)] = True
    return order[kept]


def summary_traces(study: Study, stages: Stages, bag: int) -> list[Trace]:
    """One column a bag, cut into its concept counts."""
    order = column_order(stages, bag)
    counts = stages.summaries[order].round(2)
    below = counts.cumsum(axis=1) - counts
    traces = [columns(counts[:, k], concept_style(k).colour, below[:, k]) for k in range(counts.shape[1])]
    place = np.flatnonzero(order == bag)[0]
    side = "right" if place < 0.8 * len(order) else "left"
    name: dict[str, Any] = {
        "mode": "markers+text",
        "text": [f"bag {plain(study.data.ids[bag], 16)}"],
        "cliponaxis": False,
    }
    top = [place, stages.sizes[bag] + 0.1 * stages.sizes.max()]
    pointer = markers(top, Style("", INK, "triangle-down"), 12, textposition=f"top {side}", **name)
    return [*traces, pointer]


def summaries_figure(stages: Stages, bag: int, traces: list[Trace], posteriors: Array | None) -> Figure:
    """Under the columns runs a strip that shows each bag's share in each cluster."""
    order, top = column_order(stages, bag), stages.sizes.max()
    strip = []
    if posteriors is not None:
        shares = 0.22 * top * posteriors[order].round(2)
        below = shares.cumsum(axis=1) - shares - 0.27 * top
        strip = [columns(shares[:, c], cluster_style(c).colour, below[:, c]) for c in range(shares.shape[1])]
    shown = "the bags" if len(order) == len(stages.sizes) else f"{len(order)} bags"
    return figure(
        [*traces, *strip],
        height=_ROW,
        title=f"Summary vectors of {shown}, by final cluster",
        # The room on the right keeps the toolbar off the last columns, so that they can be clicked.
        xaxis={"range": [-0.5, 1.06 * len(order) - 0.5], "visible": False},
        yaxis={
            "range": [-0.27 * top, 1.2 * top],
            "tickvals": [-0.16 * top, top // 2, top],
            "ticktext": ["cluster", str(top // 2), str(top)],
            "showgrid": False,
        },
    )


def shares_figure(iteration: Iteration | None) -> Figure:
    """One bar a cluster, cut into its concept distribution."""
    if iteration is None:
        return waiting_figure("Prior W, concepts p")
    model = iteration.model
    rows = np.arange(len(model.weights))
    text: dict[str, Any] = {
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": PAPER},
    }
    traces = [
        bars(
            p,
            rows,
            concept_style(k).colour,
            orientation="h",
            text=[f"{v:.2f}" * (v > 0.09) for v in p.tolist()],
            **text,
        )
        for k, p in enumerate(model.concept_distributions.T)
    ]
    names = [
        f'<span style="color:{cluster_style(c).colour}"><b>{c + 1}: {weight:.0%}</b></span>'
        for c, weight in enumerate(model.weights)
    ]
    return figure(
        traces,
        height=_ROW,
        title="Prior W, concepts p",
        x="share of the instances",
        barmode="stack",
        xaxis={"range": [0, 1], "tickvals": [0, 0.5, 1]},
        yaxis={**named_ticks(names), "ticktext": names, "range": [len(rows) - 0.4, -0.6]},
    )


def sizes_figure(sizes: Array, iteration: Iteration | None) -> Figure:
    """Each cluster's observed sizes as bars, under its binomial as a line."""
    if iteration is None:
        return waiting_figure("Sizes")
    model = iteration.model
    grid = np.arange(sizes.min() if sizes.min() > 3 else 0, model.largest + 1)
    expected = np.exp(model.log_size_probabilities(grid))
    traces = []
    for c, members in enumerate(iteration.posteriors.T):
        colour = cluster_style(c).colour
        observed = np.bincount(sizes, members)[grid] / (members.sum() or 1)
        seen = observed > 1e-4
        outline = {"line": {"width": 1, "color": fade(colour, 0.4)}}
        traces.append(
            bars(grid[seen], observed[seen].round(4), fade(colour, 0.35), width=0.8, marker=outline)
        )
        if model.size_term:
            traces.append(line(np.column_stack([grid, expected[:, c].round(4)]), colour, 2.5))
    title = "Sizes and binomials" if model.size_term else "Sizes (not used)"
    return figure(traces, height=_ROW, title=title, x="instances in a bag", barmode="overlay")


def likelihood_figure(stages: Stages, reached: int | None) -> Figure:
    if reached is None:
        return waiting_figure("Log-likelihood")
    curve = np.array([[i, iteration.log_likelihood] for i, iteration in enumerate(stages.iterations)])
    traces = [
        line(curve, FAINT),
        line(curve[: reached + 1], INK, 2.5),
        markers(curve[reached], Style("", INK, "circle"), 10),
    ]
    whole = {"dtick": 1} if len(curve) < 7 else {}
    return figure(
        traces, height=_ROW, title="Log-likelihood", x="iteration", xaxis=whole, yaxis={"nticks": 4}
    )


def waiting_figure(title: str) -> Figure:
    """Holds the place of a picture that a later stage fills."""
    hidden = {"visible": False}
    note = {"text": "not yet", "showarrow": False, "xref": "paper", "yref": "paper", "font": {"color": MUTED}}
    return figure([], height=_ROW, title=title, xaxis=hidden, yaxis=hidden, annotations=[note])


def bic_figure(bics: dict[int, float], what: str) -> Figure:
    curve = np.array(list(bics.items()))
    dots = markers(curve, replace(cluster_style(0), name="", symbol="circle"))
    traces = [line(curve, FAINT), dots, rings(curve[curve[:, 1].argmin()])]
    return figure(
        traces, height=220, title=f"BIC by number of {what}: lowest wins", x=what, xaxis={"dtick": 1}
    )
