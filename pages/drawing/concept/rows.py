"""A row and a bar for each bag, positive bags first. Many bags share a block of thin, sorted bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing.cards import describe_bag
from pages.drawing.concept.plot import FEW_BAGS, TALL, is_lettered, letters, look_of, sides
from pages.drawing.shapes import Panel
from pages.drawing.study import Study
from pages.drawing.text import counted, number, text_width
from pages.drawing.theme import GRID, INK, MUTED, RED

TOP, BOTTOM = 44, 404
_BLOCKS = (TOP + 26, TOP + 210)
_WRONG = "✗ wrong"
_BLOCK_HEIGHT, _MOST_BARS = 146, 150


def row_places(study: Study) -> dict[int, float]:
    """Give each bag its height on the panel, or none where there are too many for a row each."""
    if len(study.data) > FEW_BAGS:
        return {}
    pitch, order = row_pitch(study), np.argsort(~study.is_positive, kind="stable").tolist()
    return {
        bag: TOP + pitch * (row + 0.5) + (0 if study.is_positive[bag] else 12)
        for row, bag in enumerate(order)
    }


def row_pitch(study: Study) -> float:
    return min((BOTTOM - TOP - 12) / len(study.data), 52)


def text_size(study: Study) -> float:
    return float(np.clip(0.6 * row_pitch(study), 15, 21))


def draw_names(panel: Panel, study: Study) -> float:
    """Name each row's bag, and return where the rest of a row may begin."""
    names, places = list(study.names), row_places(study)
    if is_lettered(study) and letters(study) is not study.names:
        names = [f"{letter}  {name}" for letter, name in zip(letters(study), names, strict=False)]
    size = text_size(study) if max(map(len, names)) <= 2 else 15
    room = min(max(text_width(name, size, True) for name in names), 0.3 * panel.width)
    for bag, y in places.items():
        more: Any = {"group": f"bag {bag}", "tip": describe_bag(study, bag), "bold": True, "room": room}
        panel.caption(f"row {bag}", (10, y), names[bag], size, look_of(study, bag).colour, **more)
    return 26 + room if places else 10


def draw_bars(panel: Panel, study: Study, shares: Array, left: float, right: float, zero: float = 0) -> None:
    """Draw each bar from ``zero`` to the bag's share of the way from left to right."""
    ends, base, height = left + shares * (right - left), left + zero * (right - left), 0.62 * row_pitch(study)
    for bag, y in row_places(study).items():
        bar = (min(base, ends[bag]), y - height / 2, abs(ends[bag] - base), height)
        panel.box(f"track {bag}", (left, y - height / 2, right - left, height), GRID)
        panel.box(f"bar {bag}", bar, look_of(study, bag).colour, layer=1, group=f"bag {bag}")
    for (bags, style), top in zip(sides(study), () if row_places(study) else _BLOCKS, strict=False):
        count = min(int(bags.sum()), _MOST_BARS)
        lengths = np.quantile(ends[bags], np.linspace(1, 0, count)).repeat(2)
        heights = np.linspace(top, top + _BLOCK_HEIGHT, count + 1).repeat(2)
        outline = np.column_stack([np.r_[base, lengths, base], heights])
        words = f"{counted(int(bags.sum()), f'{style.name} bag')}, sorted"
        panel.heading(f"block {top}", (left, top - 14), words, 16, style.colour, halo=True)
        panel.box(f"block {top}", (left, top, right - left, _BLOCK_HEIGHT), GRID)
        panel.path(f"bars {top}", outline, "none", 0, fill=style.colour, closed=True)


def draw_column(
    panel: Panel, study: Study, name: str, x: float, words: Sequence[str], totals: Sequence[str]
) -> None:
    """Write one of ``words`` for each bag or, where bags are many, one of ``totals`` for each block."""
    for bag, y in row_places(study).items():
        colour = RED if words[bag] == _WRONG else INK
        panel.text(f"{name} {bag}", (x, y), words[bag], text_size(study), colour, "end", group=f"bag {bag}")
    for top, total in zip(() if row_places(study) else _BLOCKS, totals, strict=False):
        panel.text(f"{name} block {top}", (x, top + _BLOCK_HEIGHT / 2), total, 21, INK, "end")


def decimal(value: float) -> str:
    return f"{value:.2f}" if value < 1000 else number(value)


def ledger(
    study: Study, p: Array, penalties: Array | None, width: float, aside: str = "", are_best: bool = True
) -> Panel:
    """Show the p of each bag's chosen instance and its penalty, summed, with an ``aside`` under the sum."""
    panel = Panel(width, TALL)
    left, right = draw_names(panel, study), width - (165 if row_places(study) else 90)
    title = "the bag's best p, from 0 to 1" if are_best else "p of the bag's chosen instance"
    panel.caption("best p", (min(left, 50), 22), title, 18)
    draw_bars(panel, study, np.nan_to_num(p), left, right)
    draw_column(
        panel, study, "p", right + 52, ["?" if np.isnan(value) else f"{value:.2f}" for value in p], ()
    )
    if penalties is not None:
        totals = [decimal(penalties[bags].sum()) for bags, _ in sides(study)]
        panel.text("penalty", (width - 10, 22), "penalty", 18, MUTED, "end")
        draw_column(panel, study, "penalty", width - 10, [*map(decimal, penalties)], totals)
        panel.path("sum", [(width - 100, BOTTOM + 6), (width - 10, BOTTOM + 6)], INK, 1.5)
        words = "their sum, the NLDD" if are_best else "their sum"
        panel.text("sum", (width - 105, BOTTOM + 30), words, 21, INK, "end", bold=True)
        panel.text("nldd", (width - 10, BOTTOM + 30), decimal(penalties.sum()), 26, INK, "end", bold=True)
    panel.text("course", (width - 10, BOTTOM + 60), aside, 17, MUTED, "end")
    return panel


def verdicts(study: Study, scores: Array, accepted: Array, width: float, title: str) -> Panel:
    """Draw each bag's score, to the right of 0 where the model accepts it."""
    panel = Panel(width, TALL)
    left, right = draw_names(panel, study), width - 90
    middle, reach = (left + right) / 2, np.quantile(np.abs(scores), 0.75) or 1
    draw_bars(panel, study, 0.5 + np.arctan(2 * scores / reach) / np.pi, left, right, 0.5)
    panel.text("rejected", (middle - 10, 22), "← rejected", 18, MUTED, "end")
    panel.caption("accepted", (middle + 10, 22), "accepted →", 18)
    draw_tally(panel, study, accepted, title)
    return panel


def draw_tally(panel: Panel, study: Study, accepted: Array, title: str) -> None:
    """Say in the last column which bags get their true label."""
    right, x = accepted == study.is_positive, panel.width - 10
    totals = [f"{right[bags].sum():,} right" for bags, _ in sides(study)]
    draw_column(panel, study, "verdict", x, np.where(right, "right", _WRONG).tolist(), totals)
    told = f"{right.sum():,} of {len(right):,} {title} right"
    panel.text("tally", (x, BOTTOM + 30), told, 22, INK, "end", bold=True)
