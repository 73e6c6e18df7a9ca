"""One bag's references and citers, their vote, and its neighbours in two different spaces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup
from scipy.special import softmax

from milcore.bags import Array
from milcore.classify.citation_knn import Neighbourhood
from pages.kit.data.study import Study
from pages.kit.drawing.figure import Figure, Trace, figure, markers, rings, segments
from pages.kit.drawing.groups import bars, map_figure, named_ticks
from pages.kit.drawing.matrix import bag_markers
from pages.kit.drawing.text import coloured, counted, plain, sentence
from pages.kit.drawing.theme import GREEN, INK, PAPER, PURPLE, Style, fade

_HEIGHT = 440
_ROWS = 12
_MOST_ROWS = 22


def vote_figures(study: Study, xy: Array, bag: int, near: Neighbourhood, distance: str) -> list[Figure]:
    links = [
        _links(xy, bag, near.references, GREEN, 5, "reference"),
        _links(xy, bag, near.citers, PURPLE, 2, "citer", "dot"),
    ]
    voters = np.union1d(near.references, near.citers)
    picture = _linked_map(study, xy, bag, voters, links, "Map of the bags", _HEIGHT)
    return [picture, _ranking(study, bag, near, distance), _votes(study, near)]


def _links(
    xy: Array, bag: int, others: Array, colour: str, width: float, name: str = "", dash: str = "solid"
) -> Trace:
    return segments(
        np.tile(xy[bag], (len(others), 1)), xy[others], colour, width, name, dash, legendrank=2000
    )


def _linked_map(
    study: Study, xy: Array, bag: int, voters: Array, links: Sequence[Trace], title: str, height: int
) -> Figure:
    points = bag_markers(study, xy)
    for trace in points:
        involved = np.isin(trace["customdata"], [*voters, bag])
        trace["marker"] |= {"opacity": np.where(involved, 1, 0.4), "size": np.where(involved, 12, 7)}
    return map_figure(xy, [*links, *points, rings(xy[bag], size=22)], height=height, title=title)


def ranked_bags(bag: int, near: Neighbourhood) -> Array:
    """The nearest other bags, and any voters beyond them."""
    order = np.argsort(near.distances, kind="stable")
    order = order[order != bag]
    voter = np.isin(order, [*near.references, *near.citers])
    return order[voter | (np.arange(len(order)) < _ROWS)][:_MOST_ROWS]


def _ranking(study: Study, bag: int, near: Neighbourhood, distance: str) -> Figure:
    """The exact distances, which a map can only suggest."""
    others = ranked_bags(bag, near)
    rows = np.arange(len(others))
    roles = ["R" * (other in near.references) + "C" * (other in near.citers) for other in others]
    colours = [
        fade(study.style_of(other).colour, 1 if role else 0.3)
        for other, role in zip(others, roles, strict=True)
    ]
    text: dict[str, Any] = {
        "text": [f"<b>{' + '.join(role)}</b>" for role in roles],
        "insidetextanchor": "start",
        "textangle": 0,
    }
    traces = [
        bars(near.distances[others], rows, colours, orientation="h", insidetextfont={"color": PAPER}, **text)
    ]
    reaches = near.reaches[others]
    if reaches.any() and np.isfinite(reaches).all():
        tick = Style("cites up to here", INK, "line-ns-open")
        traces.append(markers(np.column_stack([reaches, rows]), tick, 13, marker={"line": {"width": 2.5}}))
    names = [f"bag {study.data.ids[other]}" for other in others]
    return figure(
        traces,
        height=_HEIGHT,
        title="Its nearest bags",
        x=f"{distance} from bag {study.data.ids[bag]}",
        xaxis={"rangemode": "tozero"},
        yaxis={**named_ticks(names), "range": [len(rows) - 0.4, -0.6]},
        showlegend=True,
        uirevision=bag,
    )


def _votes(study: Study, near: Neighbourhood) -> Figure:
    bayes = near.precedents is not None
    heights = (softmax(near.scores) if bayes else near.votes)[study.class_order]
    styles = [study.styles[code] for code in study.class_order]
    text = [f"<b>{height:.0%}</b>" if bayes else f"<b>{height}</b>" for height in heights]
    trace = bars(
        np.arange(len(styles)), heights, [style.colour for style in styles], text=text, textposition="outside"
    )
    return figure(
        [trace],
        height=_HEIGHT,
        title="The posterior" if bayes else "The vote",
        xaxis=named_ticks([style.name for style in styles], 12),
        yaxis={"range": [0, 1.12 * heights.max()], "visible": False},
    )


def vote_sentence(study: Study, bag: int, near: Neighbourhood) -> Markup:
    def tally(counts: Array) -> Markup:
        codes = [code for code in study.class_order if counts[code] or len(counts) == 2]
        parts = [coloured(f"{counts[c]} {study.styles[c].name}", study.styles[c].colour) for c in codes]
        return Markup(" to " if len(counts) == 2 else ", ").join(parts)

    winner = int(near.scores.argmax())
    text = sentence(
        "Held out, bag {} (ringed) has {} and {}, who vote {}.",
        study.data.ids[bag],
        coloured(counted(len(near.references), "reference"), GREEN),
        coloured(counted(len(near.citers), "citer"), PURPLE),
        tally(near.votes),
    )
    if near.precedents is not None and near.precedents.any():
        text = sentence("{} The other bags that got just this vote were {}.", text, tally(near.precedents))
    elif near.precedents is not None:
        text = sentence("{} No other bag got just this vote, so it counts as it stands.", text)
    elif (near.votes == near.votes.max()).sum() > 1:
        text = sentence("{} The nearest bag of the tied classes decides.", text)
    called = coloured(study.styles[winner].name, study.styles[winner].colour)
    truth = "rightly" if winner == study.codes[bag] else f"wrongly: it is {study.style_of(bag).name}"
    return sentence("{} So it is called {}, {}.", text, called, truth)


def nearest_two_ways(matrix: Array, bag: int, k: int) -> tuple[Array, Array]:
    """A held-out bag's k nearest: by its row of the matrix, and by the distances between whole rows."""
    others = np.delete(np.arange(len(matrix)), bag)
    between_rows = np.linalg.norm(matrix[np.ix_(others, others)] - matrix[bag, others], axis=1)
    direct, by_rows = (others[np.argsort(d, kind="stable")[:k]] for d in (matrix[bag, others], between_rows))
    return direct, by_rows


def space_figure(study: Study, xy: Array, bag: int, nearest: Array, title: str) -> Figure:
    picture = _linked_map(study, xy, bag, nearest, [_links(xy, bag, nearest, INK, 1.5)], title, 360)
    picture["layout"]["xaxis"]["title"] = {
        "text": plain("nearest: " + ", ".join(study.data.ids[other] for other in nearest), 60)
    }
    return picture
