"""Three sketches around the methods: why a bag is a set, the musk problem, and which method suits what."""

from functools import cache

import numpy as np

from milcore.bags import Array
from pages.common.data.examples import all_decide, one_decides
from pages.drawing.axes import Axes
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import (
    FAINT,
    GOLD,
    GREEN,
    INDIGO,
    INK,
    INSTANCE,
    MUTED,
    NEGATIVE,
    POSITIVE,
    PURPLE,
    fade,
)

_POINTS = np.array([[2, 7], [8, 5], [4, 2], [7, 8]])
_COLOURS = (GREEN, PURPLE, GOLD, INDIGO)


def _listed(side: int, order: list[int], stage: int) -> Panel:
    """The same points as a set (0), written out as a vector (1), or joined as a sequence (2)."""
    panel, axes = Panel(560), Axes((130, 20, 300, 300), np.zeros(2), np.full(2, 10.0))
    panel.box(f"bag {side}", axes.box, fade(POSITIVE, 0.05), POSITIVE, 3, corner=8)
    if stage == 2:
        for step in range(len(order) - 1):
            start, end = axes(_POINTS[order[step : step + 2]])
            panel.arrow(f"next {side} {step}", start, end, MUTED, 3, gap=18, delay=0.2 * step)
    for place, point in enumerate(order):
        (x, y), at = _POINTS[point], axes(_POINTS[point])
        panel.dot(f"point {side} {point}", at, 14, _COLOURS[point])
        left = 280 + 128 * (place - len(order) / 2)
        written = (left + 64, 375) if stage == 1 else at + (0, 30)
        panel.text(
            f"values {side} {point}",
            written,
            f"{x}, {y}",
            30 if stage == 1 else 20,
            _COLOURS[point],
            bold=True,
            halo=True,
        )
        if stage == 1:
            panel.box(f"slot {side} {place}", (left, 345, 128, 60), colour=INK, corner=0)
    return panel


@cache
def sets_frames() -> list[Frame]:
    same, turned = [0, 1, 2], [2, 0, 1]
    told = [
        (
            sentence(
                "Two bags with the same three points. <b>Could we just write each as one long vector?</b>"
            ),
            turned,
            0,
        ),
        (
            sentence("We would have to pick an order, and then <b>equal bags give different vectors</b>."),
            turned,
            1,
        ),
        (
            sentence("One more instance, and the vectors do not even have <b>the same length</b>."),
            [*turned, 3],
            1,
        ),
        (
            sentence(
                "A sequence may have any length. But it claims <b>an order that the bag does not have</b>."
            ),
            turned,
            2,
        ),
        (
            sentence(
                "So a {} is a <b>set</b>: any size, no order, and all its instances in one space.",
                term("bag"),
            ),
            turned,
            0,
        ),
    ]
    formula = r"o = \{r_1, \dots, r_n\} \in 2^R"
    return [
        Frame(
            words,
            [drawing([_listed(0, same, stage), _listed(1, order, stage)], str(words))],
            formula=formula * (position == 4),
        )
        for position, (words, order, stage) in enumerate(told)
    ]


_CUP = (-0.72, -0.72, -0.72, -0.72)
_SHAPES = (
    ((0.9, -0.9, 0.9, -0.9), _CUP, (0.2, 1.2, -1.2, -1.1)),
    ((-1.2, -0.3, -1.2, 0.8), (0.1, -0.2, 0.9, -0.4), (0.8, -1.2, -0.2, 0.6)),
)


def _draw_shape(panel: Panel, key: str, bends: tuple[float, ...], middle: Array, opacity: float = 1) -> None:
    headings = np.cumsum([0, *bends])
    headings -= headings.mean()
    atoms = np.vstack([[0, 0], 29 * np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(axis=0)])
    atoms += middle - atoms.mean(axis=0)
    panel.path(key, atoms, INSTANCE, 4, opacity=opacity)
    for position, atom in enumerate(atoms):
        panel.dot(f"{key} {position}", atom, 10, INSTANCE, opacity=opacity)


def _molecules(stage: int) -> list[Panel]:
    bags, nose = Panel(600), Panel(440)
    for row, (shapes, label, colour) in enumerate(
        zip(_SHAPES, ("smells of musk", "does not"), (POSITIVE, NEGATIVE), strict=True)
    ):
        if row and not stage:
            break
        top = 40 + 220 * row
        bags.box(f"molecule {row}", (10, top, 570, 170), fade(colour, 0.05), colour, 3, corner=8)
        bags.text(
            f"label {row}",
            (12, top - 18),
            f"Molecule {row + 1}" + f" {label}" * bool(stage),
            21,
            colour,
            "start",
            bold=True,
        )
        for place, bends in enumerate(shapes):
            docked = stage == 3 and bends == _CUP
            middle = np.array([220, 215] if docked else [105 + 190 * place, top + 85])
            _draw_shape(
                nose if docked else bags,
                f"shape {row} {place}",
                bends,
                middle,
                0.35 if stage == 3 and not docked else 1,
            )
    if stage >= 2:
        angles = np.linspace(0, np.pi, 25)
        pocket = np.column_stack([220 - 54 * np.cos(angles), 196 + 54 * np.sin(angles)])
        outline = [(70, 180), (166, 180), *pocket, (274, 180), (370, 180), (370, 320), (70, 320)]
        nose.path("receptor", outline, INDIGO, 3, fill=fade(INDIGO, 0.15), closed=True)
        nose.text("receptor", (220, 350), "a receptor in the nose", 21, INDIGO, bold=True)
    return [bags, nose]


@cache
def musk_frames() -> list[Frame]:
    told = [
        sentence(
            "A molecule bends. Each shape that it can take is an instance, and the molecule is the bag of "
            "them all. This is a sketch."
        ),
        sentence(
            "A test tells whether the molecule {}. It cannot tell which shape did that.",
            coloured("smells of musk", POSITIVE),
        ),
        sentence(
            "The smell needs a shape that fits a receptor. <b>How many of a molecule's shapes must fit?</b>"
        ),
        sentence(
            "<b>One is enough.</b> So every shape of a {} bag is known not to fit, and of a {} bag only "
            "that some shape does.",
            coloured("negative", NEGATIVE),
            coloured("positive", POSITIVE),
        ),
    ]
    return [Frame(words, [drawing(_molecules(stage), str(words))]) for stage, words in enumerate(told)]


# Only methods that the lecture shows.
_KINDS = (
    ("One instance decides", "a shape that fits, a rotten apple", ("minmin", "EM-DD")),
    ("Counts decide", "a team, a rare kind of cell", ("two stages", "MI-EM, without labels")),
    (
        "All instances decide",
        "a text's topic, an uneven batch",
        ("meanmin, kernels", "adding up the evidence"),
    ),
)


def _kind(column: int, answered: bool) -> Panel:
    panel, (title, example, methods) = Panel(400), _KINDS[column]
    panel.text(f"title {column}", (200, 20), title, 26, INK, bold=True)
    panel.text(f"example {column}", (200, 52), example, 19, MUTED)
    spot = np.array([7.0, 7.0])
    for side, colour in enumerate((POSITIVE, NEGATIVE)):
        axes = Axes((30 + 176 * side, 80, 164, 164), np.full(2, -0.5), np.full(2, 10.5))
        points = (all_decide if column == 2 else one_decides)(4, 9).bags[side + 2].copy()
        if column == 1:
            count = 1 if side else 4
            near = np.hypot(*(points - spot).T) < 2.2
            points[near] -= 4
            points[:count] = spot + np.array([[-0.5, -0.4], [0.5, 0.4], [-0.4, 0.6], [0.6, -0.6]])[:count]
        panel.box(f"card {column} {side}", axes.box, fade(colour, 0.05), colour, 3, corner=6)
        panel.cloud(f"points {column} {side}", axes(points), 5, INSTANCE)
        if column < 2:
            panel.dot(f"spot {column} {side}", axes(spot), 20 if column else 13, INDIGO, hollow=True)
    panel.box(
        f"methods {column}",
        (30, 272, 340, 150),
        fade(INDIGO, 0.1 * answered),
        INDIGO if answered else FAINT,
        1.5,
        corner=8,
    )
    for line, words in enumerate(methods if answered else ("?",)):
        panel.text(
            f"method {column} {line}",
            (200, 322 + 50 * line if answered else 347),
            words,
            24,
            INK if answered else MUTED,
            bold=True,
        )
    return panel


@cache
def which_frames() -> list[Frame]:
    told = [
        sentence(
            "Every method assumes something about which instances matter. <b>Which would you try on each "
            "kind of problem?</b>"
        ),
        sentence(
            "Where one instance decides, look for its place, or at the closest pair. A mean would drown it."
        ),
        sentence("Where counts decide, count the concepts."),
        sentence("Where all instances decide, use them all. No single region belongs to one class."),
        sentence(
            "Real data seldom says which kind it is. <b>Try each kind, and test on unseen bags</b>, as "
            "Compare does."
        ),
    ]
    return [
        Frame(words, [drawing([_kind(column, column < stage) for column in range(3)], str(words))])
        for stage, words in enumerate(told)
    ]
