"""Two bags, and the links that make up the distance between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import Explanation
from pages.kit.data.study import Study
from pages.kit.drawing.bags import bag_trace, plane_figure, truth_traces
from pages.kit.drawing.figure import Figure, Trace, line, markers, rings, segments
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.drawing.theme import BAG_A, BAG_B, INK, MUTED, Style, fade

MOST_LINKS = 2500
_MOST_NAMED = 12
_COLOURS = {"a_to_b": BAG_A, "b_to_a": BAG_B, "both": INK}


def pair_traces(study: Study, a: int, b: int, drag: bool = False, named: bool = True) -> list[Trace]:
    named = named and study.data.sizes[[a, b]].max() <= _MOST_NAMED

    def trace(bag: int, letter: str, colour: str, symbol: str) -> Trace:
        kind = f", {study.style_of(bag).name}" if study.classes else ""
        style = Style(f"{letter.upper()}: bag {study.data.ids[bag]}{kind}", colour, symbol)
        return bag_trace(study, bag, style, 11, letter=letter if named else "", drag=drag)

    return [trace(a, "a", BAG_A, "square"), trace(b, "b", BAG_B, "diamond")]


def pair_figure(
    study: Study, a: int, b: int, links: Sequence[Trace], *, drag: bool = False, **layout: Any
) -> Figure:
    ends = [np.column_stack([trace["x"], trace["y"]]) for trace in links]
    shown = np.vstack([study.points[a], study.points[b], *ends])
    traces = [*truth_traces(study), *links, *pair_traces(study, a, b, drag)]
    return plane_figure(study, traces, around=shown[~np.isnan(shown[:, 0])], uirevision=f"{a} {b}", **layout)


def close_up(study: Study, a: int, b: int, explanation: Explanation, links: Sequence[Trace]) -> Figure | None:
    """A single link so short that its two markers hide it, enlarged. None for any other."""
    link, ends = explanation.links[0], np.vstack(link_ends(study, a, b, explanation))
    span = np.ptp(np.vstack([study.points[a], study.points[b]]), axis=0).max()
    reach = np.ptp(ends, axis=0).max()
    if len(explanation.links) > 1 or link.a is None or link.b is None or not 0 < reach < span / 15:
        return None
    names = [f"a<sub>{link.a + 1}</sub>", f"b<sub>{link.b + 1}</sub>"]
    labels = markers(
        ends, Style("", INK, "circle-open"), 23, mode="markers+text", text=names, textposition="top center"
    )
    traces = [*truth_traces(study), *links, *pair_traces(study, a, b, named=False), labels]
    around = ends.mean(axis=0) + np.array([[-1.5], [1.5]]) * reach
    bare = {"title": None, "showline": True, "mirror": True}
    return plane_figure(
        study, traces, around=around, height=210, title="Close-up", showlegend=False, xaxis=bare, yaxis=bare
    )


def link_ends(study: Study, a: int, b: int, explanation: Explanation) -> tuple[Array, Array]:
    starts, ends = explanation.ends(study.bags[a], study.bags[b])
    return study.plane.project(starts), study.plane.project(ends)


def link_path(study: Study, starts: Array, ends: Array, ground: str, *look: Any, **trace: Any) -> Trace:
    """Straight links, or around the corner where that is what the ground distance measures."""
    if ground != "manhattan" or study.plane.features is None:
        return segments(starts, ends, *look, **trace)
    corners = np.column_stack([ends[:, 0], starts[:, 1]])
    return line(np.stack([starts, corners, ends, np.full_like(starts, np.nan)], axis=1), *look, **trace)


def link_traces(study: Study, a: int, b: int, explanation: Explanation, ground: str) -> list[Trace]:
    """A link has the colour of the bag that it starts from, and is thinner where it counts for less."""
    links = explanation.links
    starts, ends = link_ends(study, a, b, explanation)
    weights = np.array([link.weight for link in links])
    directions = np.array([link.direction for link in links])
    unpaired = np.array([(link.a is None) != (link.b is None) for link in links])
    shown = np.arange(len(links)) % -(-len(links) // MOST_LINKS) == 0
    crowd = 1 if len(links) <= 100 else max(0.08, 40 / min(len(links), MOST_LINKS))
    traces = []
    for direction, colour in _COLOURS.items():
        own = (directions == direction) & shown
        grades = np.ceil(4 * weights / weights[own].max(initial=1e-300) - 1e-9) / 4
        # Where both ends choose each other, A's wider line shows beside B's.
        widest = 1.2 if crowd < 1 else {"a_to_b": 4.5, "b_to_a": 2.2, "both": 3}[direction]
        for grade in np.unique(grades[own & ~unpaired]):
            chosen = own & ~unpaired & (grades == grade)
            look = (fade(colour, crowd * (0.6 if direction == "a_to_b" else 0.9)), widest * grade)
            traces.append(link_path(study, starts[chosen], ends[chosen], ground, *look))
        if (alone := own & unpaired).any():
            traces.append(link_path(study, starts[alone], ends[alone], ground, colour, 1.5, "", "dash"))
            traces.append(rings((starts if direction == "a_to_b" else ends)[alone], colour, 21, "left over"))
    if explanation.omega is not None and unpaired.any():
        origin = study.plane.project(np.array(explanation.omega))
        traces.append(markers(origin, Style("origin ω", MUTED, "x"), 12))
    if links[0].a is None and links[0].b is None:
        traces.append(markers([starts[0], ends[0]], Style("centroids", INK, "star"), 17))
    elif len(links) == 1:
        traces.append(rings([starts[0], ends[0]], INK, 23))
    return traces


def pair_sentence(study: Study, a: int, b: int, title: str, metric: str, explanation: Explanation) -> Markup:
    links = explanation.links
    from_a, from_b = (sum(link.direction == side for link in links) for side in ("a_to_b", "b_to_a"))
    how = {
        "minmin": "the length of the one shortest link between them",
        "hausdorff": f"the way from {'A' if from_a else 'B'}'s most isolated instance to the other bag",
        "meanmean": f"the mean of all {counted(len(links), 'link')} between them",
        "centroid": "the length of the link between their means",
        "emd": f"the cost of moving one onto the other along {counted(len(links), 'link')}",
        "matching": f"the sum of {counted(len(links) - from_a - from_b, 'pair')} and "
        f"{counted(from_a + from_b, 'penalty', 'penalties')}",
    }
    averaged = sentence(
        "an average over {} and {}, each to its nearest neighbour",
        coloured(f"{counted(from_a, 'link')} from A", BAG_A),
        coloured(f"{from_b:,} from B", BAG_B),
    )
    share_of_a = sum(link.weight for link in links if link.direction == "a_to_b")
    if metric == "dial" and not np.isclose(share_of_a, 0.5):
        averaged += f". The longer direction counts for {max(share_of_a, 1 - share_of_a):.3g}"
    if metric == "dial" and len(links) == 1:
        metric = "minmin" if links[0].direction == "both" else "hausdorff"
    return sentence(
        "{} between {} and {} is <b>{}</b>: {}.{}",
        title,
        coloured(f"bag {study.data.ids[a]}", BAG_A),
        coloured(f"bag {study.data.ids[b]}", BAG_B),
        number(explanation.value, 4),
        how.get(metric, averaged),
        f" The picture shows {MOST_LINKS:,} of the links at most." if len(links) > MOST_LINKS else "",
    )
