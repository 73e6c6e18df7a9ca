"""Axes on a panel: where data lands, and the frame, ticks and titles around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array
from pages.drawing.figure import padded_ranges
from pages.drawing.rulers import Ruler
from pages.drawing.shapes import BACK, Box, Panel, root
from pages.drawing.text import counted, text_width
from pages.drawing.theme import FAINT, GRID, MUTED

_CIRCLE = np.column_stack([np.cos(angles := np.linspace(0, 2 * np.pi, 61)), np.sin(angles)])


@dataclass(frozen=True)
class Axes:
    """The map from the data to a box on a panel. Call it on points to get their places."""

    box: Box
    low: Array
    high: Array

    @classmethod
    def around(cls, points: ArrayLike, box: Box, equal: bool = True, margin: float = 0.08) -> "Axes":
        """Return axes that fit the points, but for far outliers. ``equal`` gives x and y one scale."""
        low, high = np.transpose(padded_ranges(points, margin))
        if equal:
            spans = ((high - low) / box[2:]).max() * np.array(box[2:])
            low, high = (low + high - spans) / 2, (low + high + spans) / 2
        return cls(box, low, high)

    @property
    def scale(self) -> Array:
        return np.array([self.box[2], -self.box[3]]) / (self.high - self.low)

    @property
    def offset(self) -> Array:
        return np.array([self.box[0], self.box[1] + self.box[3]]) - self.low * self.scale

    def __call__(self, points: ArrayLike, pinned: bool = True) -> Array:
        """Points beyond the frame are pinned to its edge. Say so with ``note_outliers``."""
        inside = np.clip(points, self.low, self.high) if pinned else np.asarray(points, dtype=float)
        return self.offset + inside * self.scale

    def covariance(self, covariance: ArrayLike) -> Array:
        """Return a covariance of the data in the panel's units, for ``Panel.glow``."""
        return np.outer(self.scale, self.scale) * covariance

    def ellipse(self, centre: ArrayLike, covariance: ArrayLike, radius: float = 2) -> Array:
        """Return the outline ``radius`` standard deviations out, for ``Panel.path``."""
        return self(centre, pinned=False) + radius * _CIRCLE @ root(self.covariance(covariance))

    def moved(self, box: Box) -> "Axes":
        return Axes(box, self.low, self.high)

    def listen(self, panel: Panel, name: str) -> None:
        """Have clicks and drags in the box reported in the data's coordinates. ``draw`` does this too."""
        panel.axes.append({"name": name, "box": self.box, "offset": self.offset, "scale": self.scale})

    def draw(
        self,
        panel: Panel,
        name: str,
        rulers: Sequence[Ruler | str] = ("", ""),
        ticks: tuple[int, int] = (5, 5),
        grid: bool = False,
    ) -> None:
        """Draw the frame, about so many ``ticks`` along x and y, and the titles.

        They need 58 to the left and 44 below. A plain title serves for an axis whose places are its values.
        """
        left, top, width, height = self.box
        self.listen(panel, name)
        panel.box(f"{name} frame", self.box, colour=FAINT, width=1.2)
        x, y = (Ruler(each) if isinstance(each, str) else each for each in rulers)
        panel.notes.append(x.note)
        for axis, ruler in enumerate((x, y)):
            places, labels = ruler.ticks(self.low[axis], self.high[axis], ticks[axis])
            widest = max((text_width(words, 14) for words in labels), default=0)
            # Labels too long for the margin are turned along the axis.
            upright = bool(axis) and widest > 37
            needed = 15 if axis and not upright else widest + 8
            pitch = np.diff(places).min(initial=np.inf) * abs(self.scale[axis])
            for position, (value, words) in enumerate(zip(places, labels, strict=True)):
                at, key = self.offset[axis] + value * self.scale[axis], f"{name} tick {axis} {words}"
                start, end = ((left, at), (left + width, at)) if axis else ((at, top + height), (at, top))
                is_inside = axis or widest / 2 <= at <= panel.width - widest / 2
                if is_inside and position % max(np.ceil(needed / pitch), 1) == 0:
                    place = np.add(start, (-12, 0) if upright else (-4, 0) if axis else (0, 13))
                    anchor: Any = "end" if axis and not upright else "middle"
                    panel.text(key, place, words, 14, MUTED, anchor, upright=upright)
                if grid:
                    panel.path(key, [start, end], GRID, 1.2, layer=BACK)
        x_place = (left + width / 2, top + height + (33 if ticks[0] else 14))
        y_place = (left - (34 if upright else 50 if ticks[1] else 14), top + height / 2)
        panel.text(f"{name} x", x_place, x.title, 16, MUTED, room=width)
        panel.text(f"{name} y", y_place, y.title, 16, MUTED, upright=True, room=height)

    def note_outliers(self, panel: Panel, points: ArrayLike, noun: str = "instance") -> None:
        """Say how many of the points lie beyond the frame, if any do."""
        if beyond := int((np.clip(points, self.low, self.high) != points).any(axis=-1).sum()):
            panel.notes.append(f"{counted(beyond, noun)} further out, shown on the edge.")
