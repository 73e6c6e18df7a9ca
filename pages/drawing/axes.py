"""Axes on a panel: where data lands, and the frame, ticks and titles around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array
from pages.drawing.figure import padded_ranges
from pages.drawing.shapes import BACK, Box, Panel, root
from pages.drawing.text import counted, number, shortened
from pages.drawing.theme import FAINT, GRID, MUTED

_CIRCLE = np.column_stack([np.cos(angles := np.linspace(0, 2 * np.pi, 61)), np.sin(angles)])


@dataclass(frozen=True)
class Axes:
    """Call it on points of the data to get their places on the panel."""

    box: Box
    low: Array
    high: Array

    @classmethod
    def around(cls, points: ArrayLike, box: Box, equal: bool = True, margin: float = 0.08) -> "Axes":
        """They fit the points, but for far outliers. ``equal`` gives x and y one scale."""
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
        """A covariance of the data in the panel's units, for ``Panel.glow``."""
        return np.outer(self.scale, self.scale) * covariance

    def ellipse(self, centre: ArrayLike, covariance: ArrayLike, radius: float = 2) -> Array:
        """The outline ``radius`` standard deviations out, for ``Panel.path``."""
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
        titles: Sequence[str] = ("", ""),
        ticks: tuple[int, int] = (5, 5),
        grid: bool = False,
    ) -> None:
        """``ticks`` is about how many x and y get. Ticks and titles need 58 to the left and 44 below."""
        left, top, width, height = self.box
        self.listen(panel, name)
        panel.box(f"{name} frame", self.box, colour=FAINT, width=1.2)
        for axis, about in enumerate(ticks):
            values = round_ticks(self.low[axis], self.high[axis], about)
            for value, words in zip(values, tick_labels(values), strict=True):
                at, key = self.offset[axis] + value * self.scale[axis], f"{name} tick {axis} {words}"
                start, end = ((left, at), (left + width, at)) if axis else ((at, top + height), (at, top))
                place = np.add(start, (-6, 0) if axis else (0, 13))
                panel.text(key, place, words, 14, MUTED, "end" if axis else "middle")
                if grid:
                    panel.path(key, [start, end], GRID, 1.2, layer=BACK)
        x_title, y_title = (
            shortened(title, int(room / 7.5)) for title, room in zip(titles, self.box[2:], strict=True)
        )
        panel.text(
            f"{name} x", (left + width / 2, top + height + (33 if ticks[0] else 14)), x_title, 16, MUTED
        )
        y_place = (left - (46 if ticks[1] else 14), top + height / 2)
        panel.text(f"{name} y", y_place, y_title, 16, MUTED, upright=True)

    def note_outliers(self, panel: Panel, name: str, points: ArrayLike, noun: str = "instance") -> None:
        beyond = int((np.clip(points, self.low, self.high) != points).any(axis=-1).sum())
        if beyond:
            place = (self.box[0] + self.box[2] - 8, self.box[1] + 16)
            words = f"{counted(beyond, noun)} further out, shown on the edge"
            panel.text(f"{name} outliers", place, words, 14, MUTED, "end", halo=True)


def round_ticks(low: float, high: float, about: int = 5) -> Array:
    """
    >>> round_ticks(-0.4, 10.7).tolist()
    [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]
    """
    if not about or not high > low:
        return np.empty(0)
    rough = (high - low) / about
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[np.abs(np.log(steps / rough)).argmin()]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0


def tick_labels(values: Array) -> list[str]:
    """With as many digits as tell them apart.

    >>> tick_labels(np.array([100.0, 100.5, 101.0]))
    ['100', '100.5', '101']
    """
    for digits in range(3, 16):
        if np.allclose(
            [float(f"{value:.{digits}g}") for value in values],
            values,
            1e-14,
            1e-9 * np.ptp(values if len(values) else 0),
        ):
            break
    return [number(value, digits) for value in values]
