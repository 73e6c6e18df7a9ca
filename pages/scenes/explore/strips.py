"""One number for each bag, as dots on one axis, in a row for each class."""

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.cards import describe_bag
from pages.drawing.shapes import Box, Panel
from pages.drawing.study import Study
from pages.drawing.text import number, shortened
from pages.drawing.theme import INK, MUTED

MOST_DOTS = 600
_MOST_CLASSES = 6


def draw_strips(
    panel: Panel, study: Study, box: Box, values: Array, title: str, chosen: int, against_all: bool = False
) -> None:
    """A ring marks the ``chosen`` bag. Bars mark each class's mean or, ``against_all``, the median bag."""
    codes = study.class_order[:_MOST_CLASSES]
    margin = 0.05 * (np.ptp(values) or 1)
    axes = Axes(box, np.array([values.min() - margin, 0]), np.array([values.max() + margin, len(codes)]))
    more = f" ({len(codes)} of {len(study.styles)} classes)" * (len(codes) < len(study.styles))
    axes.draw(panel, "strips", (title + more + " (bar: mean)" * (not against_all), ""), (5, 0))
    if against_all:
        _draw_usual(panel, axes, float(np.median(values)))
    for row, code in enumerate(codes):
        style, bags, top = study.styles[code], np.flatnonzero(study.codes == code), len(codes) - row
        # Neighbours take turns among a few lanes, so that they do not hide each other.
        lanes = np.argsort(np.argsort(values[bags])) % 4
        places = axes(np.column_stack([values[bags], top - 0.42 - 0.14 * lanes]))
        name = shortened(style.name, 30) if study.classes else "all bags"
        panel.text(
            f"class {row}",
            axes([axes.low[0], top]) + (6, 12),
            name,
            16,
            style.colour,
            "start",
            bold=True,
            halo=True,
        )
        if not against_all:
            mean = values[bags].mean()
            bar = axes([[mean, top - 0.3], [mean, top - 0.95]])
            panel.path(f"mean {row}", bar, MUTED, 3, tip=f"mean {number(mean)}")
        if len(values) > MOST_DOTS:
            panel.cloud(f"strip {row}", places, 2, style.colour, opacity=0.5)
        for bag, place in zip(bags.tolist(), places, strict=True):
            if len(values) <= MOST_DOTS:
                tip = f"{describe_bag(study, bag)}: {number(values[bag])}"
                panel.dot(
                    f"strip {bag}", place, 5.5 if len(values) <= 120 else 3.5, style, id=("bag", bag), tip=tip
                )
            if bag == chosen:
                panel.dot("strip ring", place, 11, INK, hollow=True)


def _draw_usual(panel: Panel, axes: Axes, usual: float) -> None:
    line = axes([[usual, axes.low[1]], [usual, axes.high[1]]])
    panel.path("usual", line, MUTED, 2, dashed=True, tip=f"the median of all bags: {number(usual, 4)}")
    leftish = usual < (axes.low[0] + axes.high[0]) / 2
    place = line[0] + (6 if leftish else -6, -11)
    panel.text("usual name", place, "usual", 16, MUTED, "start" if leftish else "end", halo=True)
