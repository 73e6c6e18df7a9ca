"""The positive class against all other bags, on cards and on one plot. The Regions page uses it too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing import cards
from pages.drawing.axes import Axes
from pages.drawing.crowding import spread
from pages.drawing.figure import Frame
from pages.drawing.shapes import BACK, DOTS, Box, Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import GREEN, INSTANCE, NEGATIVE, POSITIVE, Style, fade

TALL = 480
FEW_BAGS = 20
UNCROWDED = 60
"""The number of instances that a plot holds without hiding anything."""
_BOX = (58, 8, 428, 428)
_MOST_LETTERS, _MOST_SINGLE, _MOST_IN_A_CLOUD = 170, 500, 5000
_CARDS = 8


def sides(study: Study) -> list[tuple[Array, Style]]:
    """Return the positive bags and the others, each as a mask with its look.

    A name is quoted, so that it reads well before "bag" whatever it is.
    """
    names = [shortened(study.styles[code].name, 32) for code in study.class_order]
    first, second = (
        name if name in ("positive", "negative") else f"“{name}”" for name in (names[0], names[-1])
    )
    return [
        (study.is_positive, Style(first, POSITIVE, "square")),
        (~study.is_positive, Style(second if len(names) == 2 else "other", NEGATIVE, "circle")),
    ]


def side_words(study: Study) -> list[str]:
    return [coloured(style.name, style.colour) for _, style in sides(study)]


def side_counts(study: Study, is_counted: Array) -> list[str]:
    """Say how many of each side's bags are counted, as in "3 of 4"."""
    return [f"{is_counted[bags].sum():,} of {bags.sum():,}" for bags, _ in sides(study)]


def look_of(study: Study, bag: int) -> Style:
    return sides(study)[not study.is_positive[bag]][1]


def letters(study: Study) -> Sequence[str]:
    """Return what stands for each of a few bags."""
    return study.names if max(map(len, study.names)) <= 2 else ascii_uppercase


def is_lettered(study: Study) -> bool:
    return len(study.data) <= FEW_BAGS and are_single(study) and len(study.xy) <= _MOST_LETTERS


def are_single(study: Study) -> bool:
    return len(study.xy) <= _MOST_SINGLE and study.data.sizes.max() <= cards.MOST_DOTS


def at_place(study: Study, point: Array) -> str:
    """Say where a point of the data lies, in the file's units, unless it has too many features."""
    values = [study.ruler(at).written(place) for at, place in enumerate(study.scaling.scaled(point)[:3])]
    return f" at ({', '.join(values)})" if len(point) <= 3 else ""


@dataclass(frozen=True)
class Plot:
    study: Study
    axes: Axes
    name: str = "plot"
    """It begins every key, so that a frame can hold several plots."""
    is_cut: bool = False
    """A close-up leaves out what lies beyond it. Other plots pin that to their edge."""

    @classmethod
    def of(cls, study: Study, around: Study | None = None) -> "Plot":
        """Make a plot whose axes fit the instances of ``around``."""
        return cls(study, Axes.around((around or study).xy, _BOX, equal=False, margin=0.06))

    def close_up(self, centre: Array, reach: Array, box: Box) -> "Plot":
        return Plot(self.study, Axes(box, centre - reach, centre + reach), "close", is_cut=True)

    def panel(self, width: float = 520) -> Panel:
        panel = Panel(width, TALL)
        self.axes.draw(panel, self.name, self.study.rulers, (5, 5 if self.study.data.n_features > 1 else 0))
        self.axes.note_outliers(panel, self.study.xy)
        cards.draw_ghosts(panel, self.study, self.axes, range(len(self.study.data)))
        return panel

    def draw_bags(
        self, panel: Panel, marked: Array | None = None, drag: bool = False, choice: str = ""
    ) -> None:
        """Draw all instances. Those not ``marked`` fade. With a ``choice``, each is one of that kind."""
        study, places = self.study, self.axes(self.study.apart)
        strong = self._shown if marked is None else self._shown & marked
        panel.notes.append(study.spread_note)
        if not (are_single(study) and self.axes.box[2] > 250 and not self.is_cut):
            crowd = self._crowds[marked is not None]
            panel.shapes += crowd.shapes
            panel.notes += crowd.notes
            if marked is not None:
                self._draw_clouds(panel, "marked", strong, 0.8 if strong.sum() < 400 else 0, 1)
            return
        lettered, names = is_lettered(study), letters(study)
        radius = (13 if len(places) <= UNCROWDED else 9) if lettered else 4.5
        if lettered:  # A letter needs more room than a dot, or it hides the one under it.
            places = spread(self.axes(study.xy), 1.7 * radius, 1.5 * radius)
        own = [(look_of(study, bag), cards.describe_bag(study, bag)) for bag in range(len(study.data))]
        for (bag, instance), place, is_strong in zip(study.owners.tolist(), places, strong, strict=True):
            more: Any = {"choice": f"{choice}.{bag}.{instance}"} if choice else {}
            more |= {"id": (bag, instance), "drag": drag and study.data.n_features == 2, "tip": own[bag][1]}
            more |= {
                "group": f"bag {bag}",
                "opacity": 1 if is_strong else 0.38,
                "layer": DOTS + 0.1 if is_strong else DOTS,
            }
            key = self.name + cards.instance_key(bag, instance)
            panel.dot(key, place, radius, own[bag][0], names[bag] if lettered else "", **more)

    @cached_property
    def _shown(self) -> Array:
        return self.holds(self.study.xy) if self.is_cut else np.ones(len(self.study.xy), dtype=bool)

    @cached_property
    def _crowds(self) -> list[Panel]:
        """Draw all instances, plain and faded, only once for all frames."""
        panels = [Panel(0), Panel(0)]
        for panel, opacity in zip(panels, (0.65, 0.3), strict=True):
            self._draw_clouds(panel, "all", self._shown, 0, opacity)
        return panels

    def _draw_clouds(self, panel: Panel, key: str, shown: Array, larger: float, opacity: float) -> None:
        radius = larger + float(np.clip(0.22 * self.axes.box[2] / np.sqrt(self._shown.sum() + 1), 1.3, 4))
        stride = int(shown.sum() - 1) // _MOST_IN_A_CLOUD + 1 or 1
        for bags, style in reversed(sides(self.study)):
            own = self.axes(self.study.apart[shown & bags[self.study.owners[:, 0]]][::stride])
            panel.cloud(f"{self.name} {key} {style.symbol}", own, radius, style.colour, opacity=opacity)
        if stride > 1 and key == "all":
            panel.notes.append(f"The {'close-up' if self.is_cut else 'plot'} shows 1 instance in {stride}.")

    def holds(self, points: Array) -> Array:
        return np.asarray(((self.axes.low <= points) & (points <= self.axes.high)).all(axis=-1))

    def draw_box(
        self, panel: Panel, key: str, corners: Array, colour: str, pad: float = 0, **more: Any
    ) -> None:
        """Draw a box from its lower left and upper right on the plane. An open side runs out of view."""
        room = self.axes.high - self.axes.low
        inside = corners.clip(self.axes.low - room / 10, self.axes.high + room / 10)
        (left, bottom), (right, top) = self.axes(inside, pinned=False)
        box = (left - pad, top - pad, right - left + 2 * pad, bottom - top + 2 * pad)
        look: Any = {"fill": fade(colour, 0.12), "colour": colour, "width": 3, "layer": BACK + 0.7} | more
        panel.box(f"{self.name} {key}", box, clip=self.axes.box, **look)

    def corners(self, box: Array) -> Array:
        """Return the corners of a box in the data's units, which has one or two features."""
        corners = np.outer([-np.inf, np.inf], np.ones(2))
        corners[:, : box.shape[1]] = self.study.scaling.scaled(box)
        return corners

    def draw_truth(self, panel: Panel) -> None:
        if (region := true_concept(self.study)) is not None:
            self.draw_box(
                panel, "truth", self.corners(region), GREEN, fill="none", dashed=True, layer=DOTS + 0.3
            )


def true_concept(study: Study) -> Array | None:
    """Return the box that a generator planted."""
    return study.data.truth.region if study.data.truth and study.data.n_features <= 2 else None


def in_true_concept(study: Study, h: Array) -> bool | None:
    region = true_concept(study)
    return None if region is None else bool(((region[0] <= h) & (h <= region[1])).all())


def opening_frames(
    plot: Plot, question: str, mark: Callable[[Panel, Plot], None] | None = None
) -> list[Frame]:
    """Show bags on cards, which then merge into the plot.

    ``mark`` draws on each card, and on the plot. With it, the cards take clicks and drags as the plot does.
    """
    study, (positive, other) = plot.study, side_words(plot.study)
    bags, merged, panels = cards.some_of_each(study, _CARDS), plot.panel(), []
    card, names = plot.axes.moved((14, 32, 182, 182)), letters(study)
    drag = bool(mark) and are_single(study) and study.data.n_features == 2
    # The cards have no group, since pointing at one must not fade those that it is compared with.
    for bag in bags:
        panels.append(panel := Panel(210, 225))
        if study.image_side:
            cards.draw_card(panel, study, bag, card, 4, plot.name, group="")
        else:
            radius, letter = (10, names[bag]) if is_lettered(study) else (4, "")
            cards.draw_frame(panel, study, bag, card.box, group="")
            cards.draw_instances(
                panel, study, bag, card, radius, INSTANCE, letter, plot.name, group="", drag=drag
            )
        if mark and not study.image_side:
            card.listen(panel, cards.axes_name(bag))
            mark(panel, Plot(study, card, cards.axes_name(bag)))
        title, colour = cards.card_title(study, bag, 22), study.style_of(bag).colour
        panel.heading(f"name {bag}", (15, 17), title, 19, colour)
        cards.draw_frame(merged, study, bag, plot.axes.box, opacity=0, group="", tip="")
    plot.draw_bags(merged, drag=True)
    if mark:
        mark(merged, plot)
    some = f" These are {len(bags)} of {len(study.data):,}." if len(bags) < len(study.data) else ""
    told = "Each card is a bag.{} Suppose that <b>one instance</b> makes a bag {}, "
    asked = sentence(told + "and that no {} bag has one. Which is it?", some, positive, other)
    laid = sentence("Lay all cards on top of each other. <b>{}</b>", question)
    return [
        Frame(asked, [drawing(panels, "The bags", 860)]),
        Frame(laid, [drawing([merged, _key(study)], "All bags on one plot")]),
    ]


def _key(study: Study) -> Panel:
    panel = Panel(300, TALL)
    for row, ((bags, style), wish) in enumerate(
        zip(sides(study), ("each should have one", "none should have one"), strict=True)
    ):
        y, names = 130 + 130 * row, counted(bags.sum(), "bag")
        if is_lettered(study) and bags.sum() <= 8:
            names = " ".join(letters(study)[bag] for bag in np.flatnonzero(bags).tolist())
        panel.heading(f"key names {row}", (20, y), names, 28, style.colour)
        panel.caption(f"key class {row}", (20, y + 33), style.name, 22, style.colour)
        panel.caption(f"key wish {row}", (20, y + 60), f"{wish} there", 19)
    return panel
