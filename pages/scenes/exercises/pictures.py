"""The exercises' pictures. The page and the printed sheet draw the same panels."""

from collections.abc import Container, Sequence

import numpy as np

from milcore.bags import Array
from pages.drawing import Axes, Panel
from pages.drawing.cards import draw_legend
from pages.drawing.theme import INK, Style, fade

LARGEST_COORDINATE = 8
PAPER = Axes((34, 34, 380, 380), np.full(2, -0.5), np.full(2, LARGEST_COORDINATE + 0.8))


def squared_paper(title: str = "") -> Panel:
    """Draw a grid with a line at each whole number, so that lengths can be counted off."""
    panel = Panel(430, 440)
    panel.caption("title", (10, 14), title, 19)
    PAPER.draw(panel, "paper", ticks=(9, 9), grid=True)
    return panel


def name_points(panel: Panel, points: Array, names: Sequence[str], style: Style) -> None:
    for place, name in zip(PAPER(points), names, strict=True):
        panel.dot(name, place, 7, style)
        panel.text(name, place + (15, -14), name, 19, INK, halo=True)


def paired_bars(
    values: Array, names: Sequence[str], styles: Sequence[Style], title: str, written: Container[int]
) -> Panel:
    """Draw two rows of probabilities side by side, with their values at the positions ``written``."""
    panel, pitch, tall = Panel(430, 230), 410 / len(names), 125 / values.max()
    panel.caption(title, (10, 14), title, 19)
    draw_legend(panel, f"{title} legend", (205, 14), styles, 230)
    for position, name in enumerate(names):
        middle = 10 + pitch * (position + 0.5)
        panel.text(f"{title} {position}", (middle, 212), name, 19)
        for side, style in enumerate(styles):
            key, value = f"{title} {position} {side}", values[side, position]
            x, top = middle + pitch * (0.44 * side - 0.22), 195 - tall * value
            panel.box(
                key,
                (x - 0.19 * pitch, top, 0.38 * pitch, tall * value),
                fade(style.colour, 0.35),
                style.colour,
                1,
                corner=0,
            )
            panel.dot(key, (x, top), 5, style)
            if position in written:
                panel.text(key, (x, top - 17), f"{value:.3g}", 16, halo=True)
    return panel
