"""Three bags on squared paper, which the student drags to break the triangle inequality."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import COMPARED, distance
from pages.common import Pointer
from pages.common.distance import ChosenDistance
from pages.drawing import DOTS, Axes, Panel
from pages.drawing.charts import draw_bars
from pages.drawing.text import number, sentence
from pages.drawing.theme import BAG_A, BAG_B, GOLD, INDIGO, MUTED, RED, Style, fade

LOOKS = (Style("A", BAG_A, "square"), Style("B", BAG_B, "circle"), Style("C", GOLD, "diamond"))
START = (1.0, 1.0, 2.0, 4.0, 4.0, 8.0, 6.0, 9.0, 8.0, 2.0, 9.0, 5.0)
"""The x and y of each of the three bags' two instances."""
_PAPER = Axes((40, 10, 410, 410), np.full(2, -0.5), np.full(2, 10.5))


def dragged(places: Sequence[float], event: Pointer) -> tuple[float, ...]:
    """Put the dragged instance on the grid point nearest to the pointer."""
    bags = _bags(places)
    bags[tuple(event.id)] = np.clip([round(event.x), round(event.y)], 0, 10)
    return tuple(bags.ravel().tolist())


def puzzle(chosen: ChosenDistance, places: Sequence[float], holds: bool) -> tuple[list[Panel], Markup | None]:
    """Return the bags and their distances as panels, and the verdict once the student has moved a point."""
    board, bars, bags = Panel(470), Panel(340), _bags(places)
    _PAPER.draw(board, "paper", ticks=(10, 10), grid=True)
    for role, (look, bag) in enumerate(zip(LOOKS, _PAPER(bags), strict=True)):
        board.line(f"bag {role}", bag[0], bag[1], fade(look.colour, 0.25), 16)
        for position, place in enumerate(bag):
            key, radius = f"bag {role} {position}", (16, 11, 19)[role]
            board.dot(
                key, place, radius, look, look.name, id=(role, position), drag=True, layer=DOTS + 1 / radius
            )
    first, second, direct = (
        distance(bags[i], bags[j], chosen.metric, **chosen.params) for i, j in COMPARED["triangle"]
    )
    detour, is_broken = first + second, direct > (first + second) * (1 + 1e-9)
    rows = [("d(A, B)", first, MUTED), ("d(B, C)", second, MUTED), ("the detour: their sum", detour, INDIGO)]
    rows.append(("the direct way: d(A, C)", direct, RED if is_broken else INDIGO))
    longest = max(direct, detour) or 1
    draw_bars(
        bars, "ways", (10, 30, 320, 380), [(a, value / longest, c, number(value)) for a, value, c in rows]
    )
    if tuple(bags.flat) == START:
        return [board, bars], None
    verdict = "It holds here. Let B reach out to both A and C."
    if is_broken:
        verdict = "<b>You broke the triangle inequality,</b> so {2} is no metric."
    elif holds:
        verdict = "It holds, and with {2} it always will."
    template = "The direct way is <b>{0}</b>, and the detour through B is <b>{1}</b>. " + verdict
    return [board, bars], sentence(template, number(direct), number(detour), chosen.title)


def _bags(places: Sequence[float]) -> Array:
    return np.reshape(places if len(places) == len(START) else START, (3, 2, 2)).clip(0, 10)
