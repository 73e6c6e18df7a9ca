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
    paper = squared_paper()
    for bag, letter, look in zip((a, b), "ab", LOOKS, strict=True):
        name_points(paper, bag, [indexed(letter, i) for i in range(len(bag))], look)
    linked = paper.copy()
    draw_links(linked, Pair(make_study(BagSet([a, b]), None), 0, 1, ground), PAPER, result)
    lengths, links = ground_distances(a, b, ground), result.links
    sides = [[link.length for link in links if link.direction == way] or [0] for way in ("a_to_b", "b_to_a")]
    values = params | {
        "pairs": [f"{indexed('a', link.a or 0)}, {indexed('b', link.b or 0)}" for link in links],
        "lengths": added(link.length for link in links),
        "from_a": _mean(sides[0]),
        "from_b": _mean(sides[1]),
        "means": added(sum(side) / len(side) for side in sides),
        "nearest": [point(lengths.min(axis=axis)) for axis in (1, 0)],
        "centroids": [point(bag.mean(axis=0)) for bag in (a, b)],
        "total": shown(lengths.sum()),
        "table": "" if name == "centroid" else _length_table(lengths, result),
        "slack": 0.002 if ground == "manhattan" else 0.005,
    }
    return number_question(DISTANCES[name].title, result.value, [paper], [linked], **values)


def _mean(values: list[float]) -> str:
    return (
        f"({added(values)}) / {len(values)} = {shown(sum(values) / len(values))}"
        if values[1:]
        else added(values)
    )


def _length_table(lengths: Array, result: Explanation) -> Markup:
    used = {(link.a, link.b) for link in result.links}
    rows = [
        [indexed("b", j), *(bold(d) if (i, j) in used else shown(d) for i, d in enumerate(column))]
        for j, column in enumerate(lengths.T)
    ]
    return table(["d", *(indexed("a", i) for i in range(len(lengths)))], rows)
