"""The positive class against all other bags, on cards and on one plot. The Regions page uses it too."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.cards import (
    MOST_DOTS,
    describe_bag,
    draw_frame,
    draw_instances,
    instance_key,
    some_of_each,
)
from pages.drawing.figure import Frame
from pages.drawing.shapes import BACK, DOTS, Box, Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, number, sentence, shortened
from pages.drawing.theme import GREEN, INSTANCE, MUTED, NEGATIVE, POSITIVE, Style, fade

TALL = 480
FEW_BAGS = 20
UNCROWDED = 60
"""The instances that a plot holds without hiding anything."""
_BOX = (58, 8, 428, 428)
_MOST_LETTERS, _MOST_SINGLE, _MOST_IN_A_CLOUD = 170, 500, 5000
_CARDS = 8


def sides(study: Study) -> list[tuple[Array, Style]]:
    """The positive bags and the others, each as a mask with its look."""
    first, *rest = (study.styles[code].name for code in study.class_order)
    other = rest[0] if len(rest) == 1 else "other"
    return [
        (study.is_positive, Style(shortened(first, 22), POSITIVE, "square")),
        (~study.is_positive, Style(shortened(other, 22), NEGATIVE, "circle")),
    ]


def side_words(study: Study) -> list[str]:
    return [coloured(style.name, style.colour) for _, style in sides(study)]


def look_of(study: Study, bag: int) -> Style:
    return sides(study)[not study.is_positive[bag]][1]


def letters(study: Study) -> Sequence[str]:
    """What stands for each of a few bags."""
    return study.names if max(map(len, study.names)) <= 2 else ascii_uppercase


def is_lettered(study: Study) -> bool:
    return len(study.data) <= FEW_BAGS and _are_single(study) and len(study.xy) <= _MOST_LETTERS


def _are_single(study: Study) -> bool:
    return len(study.xy) <= _MOST_SINGLE and study.data.sizes.max() <= MOST_DOTS


def vector(values: Array) -> str:
    """
    >>> vector(np.array([52.44, -1]))
    '(52.4, −1)'
    """
    return f"({', '.join(map(number, values))})"


@dataclass(frozen=True)
class Plot:
    study: Study
    axes: Axes
    name: str = "plot"
    """Begins every key, so that a frame can hold several plots."""
    is_cut: bool = False
    """A close-up leaves out what lies beyond it. Other plots pin that to their edge."""

    @classmethod
    def of(cls, study: Study, around: Study | None = None) -> "Plot":
        """Its axes fit the instances of ``around``."""
        return cls(study, Axes.around((around or study).xy, _BOX, equal=False, margin=0.06))

    def close_up(self, centre: Array, reach: Array, box: Box) -> "Plot":
        return Plot(self.study, Axes(box, centre - reach, centre + reach), "close", is_cut=True)

    def panel(self, width: float = 520) -> Panel:
        panel = Panel(width, TALL)
        self.axes.draw(panel, self.name, self.study.rulers, (5, 5 * (self.study.data.n_features > 1)))
        self.axes.note_outliers(panel, self.study.xy)
        if (features := self.study.data.n_features) > 2:
            self.note(panel, "flat", f"a flat view of {features:,} features")
        return panel

    def note(self, panel: Panel, key: str, words: str, right: bool = False) -> None:
        left, top, width, height = self.axes.box
        place = (left + (width - 6 if right else 6), top + height - 11)
        panel.text(f"{self.name} {key}", place, words, 14, MUTED, "end" if right else "start", halo=True)

    def draw_bags(self, panel: Panel, marked: Array | None = None, drag: bool = False) -> None:
        """``marked`` is a mask of instances, beside which the others fade."""
        study, places = self.study, self.axes(self.study.xy)
        shown = self.holds(study.xy) if self.is_cut else np.ones(len(places), dtype=bool)
        strong = shown if marked is None else shown & marked
        if not (_are_single(study) and self.axes.box[2] > 250 and not self.is_cut):
            radius = float(np.clip(0.22 * self.axes.box[2] / np.sqrt(shown.sum() + 1), 1.3, 4))
            self._draw_clouds(panel, "all", places, shown, radius, 0.65 if marked is None else 0.3)
            if marked is not None:
                self._draw_clouds(panel, "marked", places, strong, radius + 0.8 * (strong.sum() < 400), 1)
            return
        lettered, names = is_lettered(study), letters(study)
        radius = (13 if len(places) <= UNCROWDED else 9) if lettered else 4.5
        for (bag, instance), place, is_strong in zip(study.owners.tolist(), places, strong, strict=True):
            panel.dot(
                self.name + instance_key(bag, instance),
                place,
                radius,
                look_of(study, bag),
                names[bag] if lettered else "",
                id=(bag, instance),
                drag=drag and study.data.n_features == 2,
                group=f"bag {bag}",
                tip=describe_bag(study, bag),
                opacity=1 if is_strong else 0.38,
                layer=DOTS + 0.1 * is_strong,
            )

    def _draw_clouds(
        self, panel: Panel, key: str, places: Array, shown: Array, radius: float, opacity: float
    ) -> None:
        stride = int(shown.sum()) // _MOST_IN_A_CLOUD + 1
        for bags, style in reversed(sides(self.study)):
            own = places[shown & bags[self.study.owners[:, 0]]][::stride]
            panel.cloud(f"{self.name} {key} {style.symbol}", own, radius, style.colour, opacity=opacity)
        if stride > 1 and key == "all":
            corner = np.add(self.axes.box[:2], (6, 14))
            panel.text(f"{self.name} thinned", corner, f"1 in {stride} shown", 14, MUTED, "start", halo=True)

    def holds(self, points: Array) -> Array:
        return np.asarray(((self.axes.low <= points) & (points <= self.axes.high)).all(axis=-1))

    def draw_box(
        self, panel: Panel, key: str, corners: Array, colour: str, pad: float = 0, **more: Any
    ) -> None:
        """``corners`` are the lower left and the upper right, on the plane. An open side runs out of view."""
        room = self.axes.high - self.axes.low
        inside = corners.clip(self.axes.low - room / 10, self.axes.high + room / 10)
        (left, bottom), (right, top) = self.axes(inside, pinned=False)
        box = (left - pad, top - pad, right - left + 2 * pad, bottom - top + 2 * pad)
        look: Any = {"fill": fade(colour, 0.12), "colour": colour, "width": 3, "layer": BACK + 0.7} | more
        panel.box(f"{self.name} {key}", box, clip=self.axes.box, **look)

    def corners(self, box: Array) -> Array:
        """Of a box in the data's units, which has one or two features."""
        corners = np.outer([-np.inf, np.inf], np.ones(2))
        corners[:, : box.shape[1]] = self.study.scaling.scaled(box)
        return corners

    def draw_truth(self, panel: Panel) -> None:
        if (region := true_concept(self.study)) is not None:
            self.draw_box(
                panel, "truth", self.corners(region), GREEN, fill="none", dashed=True, layer=DOTS + 0.3
            )


def true_concept(study: Study) -> Array | None:
    """The box that a generator planted."""
    return study.data.truth.region if study.data.truth and study.data.n_features <= 2 else None


def in_true_concept(study: Study, h: Array) -> bool | None:
    region = true_concept(study)
    return None if region is None else bool(((region[0] <= h) & (h <= region[1])).all())


def opening_frames(plot: Plot, question: str) -> list[Frame]:
    """Bags on cards, which then merge into the plot."""
    study, (positive, other) = plot.study, side_words(plot.study)
    bags, merged, cards = some_of_each(study, _CARDS), plot.panel(), []
    card, lettered = plot.axes.moved((14, 32, 182, 182)), is_lettered(study)
    for bag in bags:
        panel, style = Panel(210, 225), study.style_of(bag)
        letter = letters(study)[bag] if lettered else ""
        draw_frame(panel, study, bag, card.box)
        draw_instances(panel, study, bag, card, 10 if lettered else 4, INSTANCE, letter, plot.name)
        title = f"{study.names[bag]}  {shortened(style.name, 12)}"
        panel.text(
            f"name {bag}", (15, 17), title, 19 if len(title) < 19 else 15, style.colour, "start", bold=True
        )
        draw_frame(merged, study, bag, plot.axes.box, opacity=0, group="", tip="")
        cards.append(panel)
    plot.draw_bags(merged, drag=True)
    some = f" These are {len(bags)} of {len(study.data):,}." * (len(bags) < len(study.data))
    told = (
        "Each card is a bag.{} Suppose that <b>one instance</b> makes a bag {}, and that no {} bag has one."
    )
    told = sentence(told + " Which is it?", some, positive, other)
    return [
        Frame(told, [drawing(cards, "A card for each bag", 860)]),
        Frame(
            sentence("Lay all cards on top of each other. <b>{}</b>", question),
            [drawing([merged, _key(study)], "All bags on one plot")],
        ),
    ]


def _key(study: Study) -> Panel:
    panel = Panel(300, TALL)
    for row, ((bags, style), wish) in enumerate(
        zip(sides(study), ("each has one", "none has one"), strict=True)
    ):
        y, names = 130 + 130 * row, f"{bags.sum():,} bags"
        if is_lettered(study) and bags.sum() <= 8:
            names = " ".join(letters(study)[bag] for bag in np.flatnonzero(bags).tolist())
        panel.text(f"key names {row}", (20, y), names, 28, style.colour, "start", bold=True)
        panel.text(f"key class {row}", (20, y + 33), style.name, 22, style.colour, "start")
        panel.text(f"key wish {row}", (20, y + 60), f"{wish} there", 19, MUTED, "start")
    return panel
