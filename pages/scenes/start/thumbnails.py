"""Small pictures that stand for the five core pages."""

from functools import cache

import numpy as np

from pages.drawing import Panel
from pages.drawing.svg import to_svg
from pages.drawing.theme import GOLD, GREEN, MUTED, NEGATIVE, POSITIVE, PURPLE, fade

# Thumbnails are pictures that do not follow the theme, so this violet suits both.
_VIOLET = "rgb(132,120,240)"


@cache
def thumbnails() -> dict[str, str]:
    """Return an SVG picture for each core page, by its name."""
    panels = {name: Panel(104, 54) for name in ("data", "distances", "matching", "emdd", "miem")}
    rng = np.random.default_rng(2)
    for card, colour in enumerate((POSITIVE, NEGATIVE)):
        panels["data"].box("", (3 + 51 * card, 4, 46, 46), colour=colour)
        panels["data"].cloud("", rng.uniform(8, 40, (5, 2)) + (3 + 51 * card, 4), 3, MUTED)
        panels["distances"].cloud(
            "", rng.uniform(0, (36, 20), (7, 2)) + (6 + 56 * card, 6 + 22 * card), 4, colour
        )
        panels["emdd"].cloud("", rng.uniform(5, (99, 49), (5, 2)), 3, colour)
    panels["distances"].line("", (52, 2), (52, 52), MUTED, 1.5, dashed=True)
    for row, column in np.ndindex(3, 3):
        paired = column == (1, 2, 0)[row]
        panels["matching"].box(
            "", (22 + 21 * column, 2 + 17 * row, 19, 15), GREEN if paired else fade(MUTED, 0.3)
        )
    panels["emdd"].box("", (42, 10, 48, 30), fade(_VIOLET, 0.25), _VIOLET, corner=24)
    panels["emdd"].cloud("", [(58, 22), (66, 29), (74, 21)], 3.5, POSITIVE)
    for row, strip in enumerate([[GREEN] * 4 + [GOLD], [GREEN] * 3, [GOLD, PURPLE, PURPLE, PURPLE]]):
        for column, colour in enumerate(strip):
            panels["miem"].box("", (10 + 17 * column, 2 + 17 * row, 15, 15), colour)
    return {name: str(to_svg(panel)) for name, panel in panels.items()}
