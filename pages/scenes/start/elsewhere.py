"""Sketches of three other things that are bags."""

import numpy as np

from pages.drawing import Panel
from pages.drawing.molecule import draw_molecule
from pages.drawing.theme import GOLD, GREEN, INK, INSTANCE, MUTED, PAPER, POSITIVE, PURPLE, fade

_BENDS = [(0.9, -0.9, 0.9, -0.9), (1.1, 1.1, 1.1, 1.0), (0.2, 1.2, -1.2, -1.1), (-1.2, -0.3, -1.2, 0.8)]
_LINE_UP = {-125: [0], -60: [-78, -26, 26, 78], 20: [-78, -26, 26, 78], 100: [-34, 34]}


def elsewhere_panels() -> list[Panel]:
    return [_molecule(), _team(), _video()]


def _card(bag: str, instances: str, label: str) -> Panel:
    panel = Panel(400)
    panel.box(bag, (25, 45, 350, 300), fade(POSITIVE, 0.05), POSITIVE, 3, corner=8)
    panel.heading(f"{bag} label", (28, 24), label, 22, POSITIVE)
    panel.text(f"{bag} name", (200, 378), bag, 26, INK, bold=True)
    panel.text(f"{bag} instances", (200, 412), f"is a bag of {instances}", 21, MUTED)
    return panel


def _molecule() -> Panel:
    panel = _card("A molecule", "the shapes it can take", "smells of musk")
    for shape, bends in enumerate(_BENDS):
        draw_molecule(panel, f"shape {shape}", bends, (115 + 170 * (shape % 2), 122 + 142 * (shape // 2)))
    return panel


def _team() -> Panel:
    panel = _card("A team", "its players", "can play a match")
    for x, offsets in _LINE_UP.items():
        for y in offsets:
            head, colour = np.array([205 + x, 183 + 1.35 * y]), GOLD if len(offsets) == 1 else GREEN
            panel.dot(f"head {x} {y}", head, 9, colour)
            panel.box(f"shirt {x} {y}", (head[0] - 14, head[1] + 11, 28, 24), colour, corner=9)
    return panel


def _video() -> Panel:
    panel = _card("A video", "its shots", "a news programme")
    for shot, (kind, colour) in enumerate(
        [("politics", PURPLE), ("sport", GOLD), ("politics", PURPLE), ("weather", GREEN)]
    ):
        left, top = 50 + 155 * (shot % 2), 72 + 128 * (shot // 2)
        panel.box(f"film {shot}", (left, top, 145, 118), INSTANCE)
        panel.box(f"shot {shot}", (left + 7, top + 18, 131, 82), colour)
        panel.text(f"kind {shot}", (left + 72, top + 59), kind, 21, PAPER, bold=True)
        holes = [(left + x, top + y) for x in range(12, 140, 20) for y in (9, 109)]
        panel.cloud(f"holes {shot}", holes, 3, PAPER)
    return panel
