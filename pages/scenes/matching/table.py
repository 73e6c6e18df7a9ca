"""The matrix as on paper: its cells, the minima in its margins, the covering lines and the chosen cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.matching import Narration
from pages.drawing.shapes import Panel
from pages.drawing.theme import BAG_A, BAG_B, FAINT, INDIGO, INK, MUTED, fade

_MOST_WRITTEN = 12
_SHADE = "rgb(132,120,240)"


class Table:
    """A column keeps its keys wherever ``order`` puts it, so that it glides there."""

    def __init__(
        self, story: Narration, title: str = "", order: Sequence[int] = (), name: str = "", width: float = 450
    ) -> None:
        self.story, self.name, self.panel = story, name, Panel(width)
        self.n = n = len(story.steps[0].matrix)
        self.is_written = n <= _MOST_WRITTEN
        self.side = min((width - 56) / (n + 0.9), 370 / (n + 0.6), 78)
        longest = max(len(story.number(value)) for value in story.steps[0].matrix.flat)
        self.size = min(28, self.side * 0.45, 1.6 * self.side / longest)
        self.places = np.argsort(order) if len(order) else np.arange(n)
        self.panel.text(f"{name} title", (50, 14), title, 18, MUTED, "start")

    def middle(self, row: float, column: float) -> Array:
        across = self.places[int(column)] if 0 <= column < self.n else column
        return np.array([50, 62]) + self.side * (np.array([across, row]) + 0.5)

    def write(
        self, matrix: Array, padded: bool = True, zeros: bool = True, changes: Array | None = None
    ) -> None:
        """``changes`` holds a colour for each cell that has just changed."""
        rows, columns = matrix.shape if padded else self.story.shape
        if not self.is_written:
            self._shade(matrix[:rows, :columns], zeros)
            return
        for row, column in np.ndindex(rows, columns):
            key, value, at = (
                f"{self.name} cell {row} {column}",
                float(matrix[row, column]),
                self.middle(row, column),
            )
            is_padding = row >= self.story.shape[0] or column >= self.story.shape[1]
            self.panel.box(key, self.box(row, column), fade(MUTED, 0.12 * is_padding), FAINT, 1.2, corner=0)
            is_zero = zeros and value == 0
            colour = (changes is not None and str(changes[row, column])) or (INDIGO if is_zero else INK)
            self.panel.text(
                key, at, self.story.number(value), self.size, colour, bold=is_zero or colour != INK
            )
        for axis, (count, colour) in enumerate(((rows, BAG_A), (columns, BAG_B))):
            for position, name in enumerate(self.story.names(axis)[:count]):
                head = (self.middle(0, position)[0], 44) if axis else (26, self.middle(position, 0)[1])
                ink = colour if position < self.story.shape[axis] else MUTED
                self.panel.text(
                    f"{self.name} head {axis} {position}", head, name, min(22, self.side / 2), ink, bold=True
                )

    def _shade(self, matrix: Array, zeros: bool) -> None:
        shown = matrix[:, np.argsort(self.places[: matrix.shape[1]])]
        largest = shown[np.isfinite(shown)].max(initial=0) or 1
        self.panel.image(
            f"{self.name} shade",
            (50, 62, self.side * shown.shape[1], self.side * shown.shape[0]),
            0.6 * (1 - shown / largest),
            _SHADE,
            smooth=False,
        )
        words = "Too many to write: low is strong" + ", and dots are zeros" * zeros
        self.panel.text(f"{self.name} legend", (50, 44), words, 15, MUTED, "start")
        dots = [self.middle(*cell) for cell in np.argwhere((matrix == 0) & zeros)]
        self.panel.cloud(f"{self.name} zeros {len(dots)}", dots, self.side / 4, INK)

    def box(self, row: int, column: int, inset: float = 0) -> Any:
        return (
            *(self.middle(row, column) - self.side / 2 + inset),
            self.side - 2 * inset,
            self.side - 2 * inset,
        )

    def mark(self, key: str, row: int, column: int, colour: str) -> None:
        box = self.box(row, column, self.side / 16)
        self.panel.box(
            f"{self.name} {key}",
            box,
            fade(colour, 0.16),
            colour,
            min(3, self.side / 8),
            corner=self.side / 8,
            layer=1.5,
        )

    def minimum(self, axis: int, row: int, column: int, value: float) -> None:
        """Mark a row's (0) or a column's (1) minimum, and move it to the margin."""
        colour, position = (BAG_A, BAG_B)[axis], (row, column)[axis]
        self.mark(f"least {axis} {position}", row, column, colour)
        at = self.middle(self.n - 0.15, column) if axis else self.middle(row, self.n)
        if self.is_written:
            words = f"−{self.story.number(value)}" if value >= 0 else f"+{self.story.number(-value)}"
            self.panel.text(
                f"margin {axis} {position}",
                at,
                words,
                self.size * 0.9,
                colour,
                bold=True,
                origin=self.middle(row, column),
            )

    def cover(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        lines = [
            (f"row {row}", self.middle(row, -0.6), self.middle(row, self.n) - (0.4 * self.side, 0))
            for row in rows
        ]
        lines += [(f"column {at}", self.middle(-0.6, at), self.middle(self.n - 0.4, at)) for at in columns]
        for count, (key, start, end) in enumerate(lines):
            self.panel.line(
                f"line {key}",
                start,
                end,
                fade(INDIGO, 0.25),
                0.5 * self.side,
                flat=True,
                delay=0.8 * count / len(lines),
            )
