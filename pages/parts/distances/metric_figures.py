"""Bags that break a metric property: a picture for each distance that the property compares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import Explanation, explain
from milcore.distances.properties import PROPERTIES
from pages.kit.data.study import Study
from pages.kit.drawing.bags import plane_figure
from pages.kit.drawing.figure import Figure, Trace, markers, rings
from pages.kit.drawing.pair import MOST_LINKS, link_ends, link_path
from pages.kit.drawing.text import coloured, number, sentence
from pages.kit.drawing.theme import BAG_A, BAG_B, GOLD, INK, MUTED, RED, Style, fade

# Open shapes of falling size, so that bags which share a point all stay visible.
_LOOKS = [("A", BAG_A, "square-open", 17), ("B", BAG_B, "diamond", 11), ("C", GOLD, "circle-open", 19)]


def broken_property(
    study: Study, bags: Sequence[int], name: str, metric: str, **params: Any
) -> tuple[Markup, list[Figure]]:
    """The comparison that fails, with its numbers, and its pictures. ``bags`` are A, B and C in the study."""
    pairs = PROPERTIES[name].pairs
    found = [explain(study.bags[bags[i]], study.bags[bags[j]], metric, **params) for i, j in pairs]
    ends = [link_ends(study, bags[i], bags[j], each) for (i, j), each in zip(pairs, found, strict=True)]
    shown = np.vstack([*(study.points[bag] for bag in bags), *(side for both in ends for side in both)])
    margin = 0.08 * (np.ptp(shown, axis=0).max() or 1)
    around = np.array([shown.min(axis=0) - margin, shown.max(axis=0) + margin])
    # Enough digits to tell the two sides of a narrow inequality apart.
    values = [each.value for each in found]
    digits = next((d for d in range(3, 12) if number(values[-1], d) != number(sum(values[:-1]), d)), 3)
    width, depth = np.ptp(around, axis=0)
    height = int(110 + 260 * np.clip(depth / width, 0.5, 1))
    figures, terms = [], []
    for (i, j), each, (starts, stops) in zip(pairs, found, ends, strict=True):
        points = [_bag(study.points[bag], role, role in (i, j)) for role, bag in enumerate(bags)]
        title = f"d({'ABC'[i]}, {'ABC'[j]}) = {number(each.value, digits)}"
        traces = [*_links(study, each, starts, stops, params.get("ground", "euclidean")), *points]
        figures.append(
            plane_figure(study, traces, around=around, title=title, height=height, uirevision=title)
        )
        terms.append(sentence("d({}, {})", *(coloured(*_LOOKS[role][:2]) for role in (i, j))))
    return _comparison(name, terms, values, digits), figures


def _comparison(name: str, terms: list[Markup], values: list[float], digits: int) -> Markup:
    written = [number(value, digits) for value in values]
    if name == "triangle":
        detour = number(values[0] + values[1], digits)
        return sentence("{2} = <b>{3}</b> is more than {0} + {1} = <b>{4}</b>.", *terms, written[2], detour)
    if name == "symmetry":
        return sentence("{} = <b>{}</b>, but {} = <b>{}</b>.", terms[0], written[0], terms[1], written[1])
    return sentence(
        "{} = <b>{}</b>, {}.",
        terms[0],
        written[0],
        "not 0" if name == "reflexivity" else "yet the bags differ",
    )


def _bag(points: Array, role: int, compared: bool) -> Trace:
    letter, colour, symbol, size = _LOOKS[role]
    places, counts = np.unique(points, axis=0, return_counts=True)
    few = len(places) <= 3
    return markers(
        places,
        Style(letter, colour, symbol),
        size if few else size * 0.6,
        opacity=1 if compared else 0.25,
        marker={"line": {"width": 2.5 if few else 1.5, "color": colour}},
        mode="markers+text",
        text=[f"{count:,} ×<br> " if count > 1 and few and compared else "" for count in counts],
        textposition="bottom center" if role == 0 else "top center",
        textfont={"color": colour},
    )


def _links(study: Study, found: Explanation, starts: Array, stops: Array, ground: str) -> list[Trace]:
    unpaired = np.array([(link.a is None) != (link.b is None) for link in found.links])
    from_a = np.array([link.b is None for link in found.links])
    distinct = np.unique(np.hstack([starts, stops])[~unpaired], axis=0)
    drawn = distinct[:: 1 + len(distinct) // MOST_LINKS]
    look = (INK, 2) if len(drawn) <= 20 else (fade(INK, max(0.05, min(0.7, 40 / len(drawn)))), 1)
    traces = [link_path(study, drawn[:, :2], drawn[:, 2:], ground, *look)]
    if unpaired.any():
        traces.append(link_path(study, starts[unpaired], stops[unpaired], ground, RED, 1.5, "", "dash"))
        traces.append(rings(np.where(from_a[:, None], starts, stops)[unpaired], RED, 30, "left over"))
    if found.links[0].a is None and found.links[0].b is None:
        traces.append(markers([starts[0], stops[0]], Style("centroids", INK, "star"), 15))
    if ground == "cosine" and study.data.n_features == 2:
        tips = np.unique(np.vstack([starts, stops]), axis=0)[:20]
        traces.append(link_path(study, 0 * tips, tips, ground, MUTED, 1, "", "dot"))
    return traces
