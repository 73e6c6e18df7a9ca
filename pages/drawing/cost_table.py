"""The matrix as on paper: its cells, the minima in its margins, the covering lines and the chosen cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.matching import Narration
from pages.drawing.shapes import WORDS, Panel
from pages.drawing.theme import BAG_A, BAG_B, FAINT, INDIGO, INK, MUTED, SHADE, fade

_MOST_WRITTEN = 12
_WIDTH = 450


class Table:
    """A matrix on a panel. A column keeps its keys wherever ``order`` puts it, so that it glides there."""

    def __init__(self, story: Narration, title: str = "", order: Sequence[int] = ()) -> None:
        self.story, self.panel = story, Panel(_WIDTH)
        self.n = n = len(story.steps[0].matrix)
        self.is_written = n <= _MOST_WRITTEN
        self.side = min((_WIDTH - 56) / (n + 0.9), 370 / (n + 0.6), 78)
        longest = max(len(story.number(value)) for value in story.steps[0].matrix.flat)
        self.size = min(28, self.side * 0.45, 1.6 * self.side / longest)
        self.places = np.argsort(order) if len(order) else np.arange(n)
        self.panel.caption("table title", (50, 14), title, 18)

    def middle(self, row: float, column: float) -> Array:
        across = self.places[int(column)] if 0 <= column < self.n else column
        return np.array([50, 62]) + self.side * (np.array([across, row]) + 0.5)

    def write(
        self, matrix: Array, padded: bool = True, zeros: bool = True, changes: Array | None = None
    ) -> None:
        """Write the cells. ``changes`` holds a colour for each cell that has just changed."""
        rows, columns = matrix.shape if padded else self.story.shape
        if not self.is_written:
            self._shade(matrix[:rows, :columns], zeros)
            return
        for row, column in np.ndindex(rows, columns):
            key = f"cell {row} {column}"
            value = float(matrix[row, column])
            at = self.middle(row, column)
            is_padding = row >= self.story.shape[0] or column >= self.story.shape[1]
            self.panel.box(
                key, self.box(row, column), fade(MUTED, 0.12 if is_padding else 0), FAINT, 1.2, corner=0
            )
            is_zero = zeros and value == 0
            colour = (changes is not None and str(changes[row, column])) or (INDIGO if is_zero else INK)
            self.panel.text(key, at, self._written(value), self.size, colour, bold=colour != INK)
        for axis, (count, colour) in enumerate(((rows, BAG_A), (columns, BAG_B))):
            for position, name in enumerate(self.story.names(axis)[:count]):
                head = self._head(axis, position)
                ink = colour if position < self.story.shape[axis] else MUTED
                self.panel.text(f"head {axis} {position}", head, name, min(22, self.side / 2), ink, bold=True)

    def offer_cells(self, kind: str, shape: Sequence[int]) -> None:
        """Let the student choose cells, as "kind.row.column"."""
        for row, column in np.ndindex(*shape) if self.is_written else ():
            tip = f"{self.story.names(0)[row]} with {self.story.names(1)[column]}"
            choice = f"{kind}.{row}.{column}"
            self.panel.box(
                f"offer {row} {column}", self.box(row, column, 2), choice=choice, tip=tip, layer=WORDS + 1
            )

    def offer_lines(self, rows: str, columns: str) -> None:
        """Make buttons of the heads, which choose the lines "rows.position" and "columns.position"."""
        for axis, position in np.ndindex(2, self.n) if self.is_written else ():
            size = np.minimum((self.side - 4, 30) if axis else (40, self.side - 4), 52)
            choice = f"{(rows, columns)[axis]}.{position}"
            tip = f"a line through this {('row', 'column')[axis]}"
            box: Any = (*(self._head(axis, position) - size / 2), *size)
            self.panel.box(
                choice,
                box,
                fade(INDIGO, 0.08),
                fade(INDIGO, 0.5),
                1.2,
                corner=6,
                choice=choice,
                tip=tip,
                is_button=True,
            )

    def ring(self, row: int, column: int, colour: str) -> None:
        """Draw a circle around a cell's value."""
        self.panel.dot(
            f"ring {row} {column}", self.middle(row, column), 0.36 * self.side, colour, hollow=True
        )

    def _written(self, value: float) -> str:
        """Write a value, or a bound on one that is too small for its cell and yet no zero."""
        last_digit = 10.0**-self.story.decimals
        is_tiny = self.story.is_rounded and 0 < value < last_digit / 2
        return f"<{self.story.number(last_digit).removeprefix('0')}" if is_tiny else self.story.number(value)

    def _head(self, axis: int, position: int) -> Array:
        return np.array([self.middle(0, position)[0], 44] if axis else [26, self.middle(position, 0)[1]])

    def _shade(self, matrix: Array, zeros: bool) -> None:
        shown = matrix[:, np.argsort(self.places[: matrix.shape[1]])]
        largest = shown[np.isfinite(shown)].max(initial=0) or 1
        self.panel.image(
            "shade",
            (50, 62, self.side * shown.shape[1], self.side * shown.shape[0]),
            0.6 * (1 - shown / largest),
            SHADE,
            smooth=False,
        )
        words = "Too many to write: low is strong" + (", and dots are zeros" if zeros else "")
        self.panel.caption("legend", (50, 44), words, 15)
        dots = [self.middle(*cell) for cell in np.argwhere((matrix == 0) & zeros)]
        self.panel.cloud(f"zeros {len(dots)}", dots, self.side / 4, INK)

    def box(self, row: int, column: int, inset: float = 0) -> Any:
        return (
            *(self.middle(row, column) - self.side / 2 + inset),
            self.side - 2 * inset,
            self.side - 2 * inset,
        )

    def mark(self, key: str, row: int, column: int, colour: str) -> None:
        box = self.box(row, column, self.side / 16)
        self.panel.box(
            key,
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
            words = f"−{self._written(value)}" if value >= 0 else f"+{self.story.number(-value)}"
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
