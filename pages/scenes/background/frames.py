"""Three sketches around the methods: why a bag is a set, the musk problem, and which method suits what."""

from functools import cache

import numpy as np

from pages.common.data.examples import all_decide, one_decides
from pages.drawing import Axes, Frame, Panel, drawing
from pages.drawing.glossary import term
from pages.drawing.molecule import draw_molecule
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import (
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
    """Draw the same points as a set (0), written out as a vector (1), or joined as a sequence (2)."""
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
        written, size = ((left + 64, 375), 30) if stage == 1 else (at + (0, 30), 20)
        panel.text(
            f"values {side} {point}", written, f"{x}, {y}", size, _COLOURS[point], bold=True, halo=True
        )
        if stage == 1:
            panel.box(f"slot {side} {place}", (left, 345, 128, 60), colour=INK, corner=0)
    return panel


@cache
def sets_frames() -> list[Frame]:
    def frame(stage: int, words: str, more: tuple[int, ...] = (), formula: str = "") -> Frame:
        panels = [_listed(0, [0, 1, 2], stage), _listed(1, [2, 0, 1, *more], stage)]
        return Frame(sentence(words, term("bag")), [drawing(panels, "Two bags of points")], formula=formula)

    moral = "So a {} is a <b>set</b>: any size, no order, and all its instances in one space."
    return [
        frame(0, "Two bags with the same three points. <b>Could we just write each as one long vector?</b>"),
        frame(1, "We would have to pick an order, and then <b>equal bags give different vectors</b>."),
        frame(1, "One more instance, and the vectors do not even have <b>the same length</b>.", (3,)),
        frame(2, "A sequence may have any length. But it claims <b>an order that the bag does not have</b>."),
        frame(0, moral, formula=r"o = \{r_1, \dots, r_n\} \in 2^R"),
    ]


_CUP = (-0.72, -0.72, -0.72, -0.72)
_LABELS = (("smells of musk", POSITIVE), ("does not", NEGATIVE))
_SHAPES = (
    ((0.9, -0.9, 0.9, -0.9), _CUP, (0.2, 1.2, -1.2, -1.1)),
    ((-1.2, -0.3, -1.2, 0.8), (0.1, -0.2, 0.9, -0.4), (0.8, -1.2, -0.2, 0.6)),
)


def _molecules(stage: int) -> list[Panel]:
    bags, nose = Panel(600), Panel(440)
    for row, (label, colour) in enumerate(_LABELS if stage else _LABELS[:1]):
        top, title = 40 + 220 * row, f"Molecule {row + 1} {label if stage else ''}"
        bags.box(f"molecule {row}", (10, top, 570, 170), fade(colour, 0.05), colour, 3, corner=8)
        bags.heading(f"label {row}", (12, top - 18), title, 21, colour)
        for place, bends in enumerate(_SHAPES[row]):
            key, middle = f"shape {row} {place}", (105 + 190 * place, top + 85)
            if stage == 3 and bends == _CUP:
                draw_molecule(nose, key, bends, (220, 215))
            else:
                draw_molecule(bags, key, bends, middle, 0.35 if stage == 3 else 1)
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
        "A molecule bends. Each shape that it can take is an instance, and the molecule is the bag of them "
        "all. This is a sketch.",
        "A test tells whether the molecule {0}. It cannot tell which shape did that.",
        "The smell needs a shape that fits a receptor. <b>How many of a molecule's shapes must fit?</b>",
        "<b>One is enough.</b> So every shape of a {1} bag is known not to fit, and of a {2} bag only that "
        "some shape does.",
    ]
    labels = coloured(*_LABELS[0]), coloured("negative", NEGATIVE), coloured("positive", POSITIVE)
    return [
        Frame(sentence(words, *labels), [drawing(_molecules(stage), "The shapes of two molecules")])
        for stage, words in enumerate(told)
    ]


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
    panel.tile(f"methods {column}", (30, 272, 340, 150), answered)
    for y, words in zip((322, 372), methods, strict=True) if answered else [(347, "?")]:
        panel.text(f"method {column} {y}", (200, y), words, 24, INK if answered else MUTED, bold=True)
    return panel


@cache
def which_frames() -> list[Frame]:
    told = [
        "Every method assumes something about which instances matter. <b>Which would you try on each kind of "
        "problem?</b>",
        "Where one instance decides, look for its place, or at the closest pair. A mean would drown it.",
        "Where counts decide, count the concepts.",
        "Where all instances decide, use them all. No single region belongs to one class.",
        "Real data seldom says which kind it is. <b>Try each kind, and test on unseen bags</b>.",
    ]
    return [
        Frame(
            sentence(words), [drawing([_kind(at, at < stage) for at in range(3)], "Three kinds of problem")]
        )
        for stage, words in enumerate(told)
    ]
