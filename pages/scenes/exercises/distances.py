"""Each distance between a bag of four instances and a bag of two."""

from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array, BagSet
from milcore.distances import DISTANCES, Explanation, explain, ground_distances
from pages.drawing.links import LOOKS, Pair, draw_links
from pages.drawing.study import make_study
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import BAG_A, BAG_B
from pages.scenes.exercises.parts import (
    Exercise,
    Question,
    added,
    bold,
    indexed,
    number_question,
    paragraphs,
    point,
    shown,
    table,
)
from pages.scenes.exercises.pictures import LARGEST_COORDINATE, PAPER, name_points, squared_paper

GROUND_RULES = {"manhattan": "Manhattan, |Δx| + |Δy|", "euclidean": "Euclidean, √(Δx² + Δy²)"}
# Half of four and half of two are whole numbers, which keeps the dial and the earth mover's distance simple.
_SIZES = (4, 2)
_POSITION = -0.5
ASKED = ("minmin", "meanmin", "hausdorff", "meanmean", "centroid", "matching", "dial", "emd")
"""The distances on a sheet. A sheet's numbers depend on them, so a new distance does not join by itself."""
_NOT_IN_THE_LECTURE = {
    "dial": "It is meanmin over the shorter half of each direction's links.",
    "emd": "Each bag spreads a mass of 1 evenly, and moving costs mass × d.",
}


def distance_exercise(seed: int, ground: str = "manhattan") -> Exercise:
    rng = np.random.default_rng(seed)
    while True:
        points = rng.integers(0, LARGEST_COORDINATE + 1, (sum(_SIZES), 2)).astype(float)
        a, b = np.split(points, _SIZES[:1])
        extra: dict[str, Any] = {
            "matching": {"penalty": int(rng.integers(4, 9))},
            "dial": {"position": _POSITION},
        }
        if np.sort(ground_distances(points, points), axis=1)[:, 1].min() < 2:
            continue
        results = {name: explain(a, b, name, ground=ground, **extra.get(name, {})) for name in ASKED}
        # With values this far apart, the wrong formula never gives the right answer.
        if np.diff(sorted(result.value for result in results.values())).min() > 0.11:
            break
    given = paragraphs(
        _listed(a, "a", BAG_A),
        _listed(b, "b", BAG_B),
        f"The ground distance d is {GROUND_RULES[ground]}.",
    )
    questions = [_question(a, b, ground, name, results[name], extra.get(name, {})) for name in ASKED]
    return Exercise("Distances between two bags", given, questions)


def _listed(bag: Array, letter: str, colour: str) -> Markup:
    instances = [f"{indexed(letter, i)} = {point(x)}".replace(" ", "\u00a0") for i, x in enumerate(bag)]
    return sentence("{}: {}", coloured(f"Bag {letter.upper()}", colour), ", ".join(instances))


def _question(
    a: Array, b: Array, ground: str, name: str, result: Explanation, params: dict[str, Any]
) -> Question:
    info = DISTANCES[name]
    wanted = {
        "hausdorff": "the Hausdorff distance",
        "centroid": "the distance between the centroids",
        "matching": f"the minimal matching distance, with the penalty w = {params.get('penalty')}",
        "dial": f"the dial's distance at t = {shown(_POSITION)}",
        "emd": "the earth mover's distance",
    }.get(name, f"{info.title} (the lecture's {info.lecture_name})")
    paper = squared_paper()
    for bag, letter, look in zip((a, b), "ab", LOOKS, strict=True):
        name_points(paper, bag, [indexed(letter, i) for i in range(len(bag))], look)
    linked = paper.copy()
    draw_links(linked, Pair(make_study(BagSet([a, b]), None), 0, 1, ground), PAPER, result)
    lengths = ground_distances(a, b, ground)
    working = paragraphs(sentence("{} = {}.", _working(a, b, lengths, name, result), bold(result.value)))
    return number_question(
        info.title,
        sentence("Compute <b>{}</b>. {}", wanted, _NOT_IN_THE_LECTURE.get(name, "")),
        result.value,
        info.summary,
        working if name == "centroid" else _length_table(lengths, result) + working,
        [paper],
        [linked],
        slack=0.002 if ground == "manhattan" else 0.005,
    )


def _working(a: Array, b: Array, lengths: Array, name: str, result: Explanation) -> str:
    """Write the reasoning, up to the last equals sign."""
    links = result.links
    there, back = ([link.length for link in links if link.direction == way] for way in ("a_to_b", "b_to_a"))
    pairs = [f"{indexed('a', link.a or 0)}, {indexed('b', link.b or 0)}" for link in links]
    if name == "minmin":
        return f"The smallest entry of the table is d({pairs[0]})"
    if name == "hausdorff":
        return (
            f"From A the nearest neighbours are {point(lengths.min(axis=1))} away, and from B "
            f"{point(lengths.min(axis=0))}. The largest of these is d({pairs[0]})"
        )
    if name == "meanmean":
        return f"Average all {lengths.size} entries: {shown(lengths.sum())} / {lengths.size}"
    if name == "centroid":
        return f"The means are ā = {point(a.mean(axis=0))} and b̄ = {point(b.mean(axis=0))}, and d(ā, b̄)"
    if name == "matching":
        paired = [link.length for link in links if link.direction == "both"]
        return (
            f"The cheapest way to give each b an a of its own is ({pairs[0]}) and ({pairs[1]}). "
            f"The other two of A pay w each: {added(paired)} + {added(there)}"
        )
    if name == "emd":
        return (
            "Each a sends ¼ and each b takes ½, so each b takes two of the a. "
            f"The cheapest split, in bold, costs ({added(link.length for link in links)}) / {len(links)}"
        )
    rule = "Each instance finds its nearest neighbour in the other bag."
    if name == "dial":
        rule += " Each direction keeps the shorter half of those distances."
    means = [f"({added(side)}) / {len(side)}" if len(side) > 1 else added(side) for side in (there, back)]
    return (
        f"{rule} From A: {means[0]} = {shown(float(np.mean(there)))}. From B: "
        f"{means[1]}{f' = {shown(float(np.mean(back)))}' if len(back) > 1 else ''}. "
        f"Their mean is ({added([float(np.mean(side)) for side in (there, back)])}) / 2"
    )


def _length_table(lengths: Array, result: Explanation) -> Markup:
    used = {(link.a, link.b) for link in result.links}
    rows = [
        [indexed("b", j), *(bold(d) if (i, j) in used else shown(d) for i, d in enumerate(column))]
        for j, column in enumerate(lengths.T)
    ]
    return table(["d", *(indexed("a", i) for i in range(len(lengths)))], rows)
