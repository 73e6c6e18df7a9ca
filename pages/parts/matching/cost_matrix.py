"""The Hungarian method's matrix at one step."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.matching import Step
from milcore.matching.narration import Narration
from pages.kit.drawing.figure import Figure, Trace, figure, line, markers, rectangle, segments
from pages.kit.drawing.theme import (
    BAG_A,
    BAG_B,
    FAINT,
    GOLD,
    INDIGO,
    INK,
    MUTED,
    PAPER,
    RED,
    SKY,
    Style,
    fade,
)

LINES, FELL, ROSE, SMALLEST = INDIGO, SKY, GOLD, RED

# About the pixels that the cells share, and the smallest type worth showing in them.
_WIDTH, _SMALLEST_TYPE = 310, 9


class CostMatrix:
    """Draws the steps of one run, all in one frame and one size of type."""

    def __init__(self, story: Narration, height: int) -> None:
        self.story, self.height, self.n = story, height, len(story.steps[0].matrix)
        longest = max(len(story.number(value)) for value in story.steps[0].matrix.ravel().tolist())
        self.type_size = min(22, 1.7 * _WIDTH / self.n / max(longest, 2.5))
        self.has_numbers = self.type_size >= _SMALLEST_TYPE
        edges, low, high = (
            np.arange(self.n + 1) - 0.5,
            np.full(self.n + 1, -0.5),
            np.full(self.n + 1, self.n - 0.5),
        )
        starts, ends = (
            np.c_[np.r_[edges, low], np.r_[low, edges]],
            np.c_[np.r_[edges, high], np.r_[high, edges]],
        )
        self.grid = segments(starts, ends, FAINT, 1 if self.has_numbers else 0.4)

    def at(self, index: int) -> Figure:
        step, before = self.story.steps[index], self.story.steps[max(index - 1, 0)]
        order = np.array(step.assignment if step.kind == "permute" else range(self.n))
        place = np.argsort(order)
        traces = [
            self._padding(place),
            self._changes(np.sign(step.matrix - before.matrix)),
            self.grid,
            *self._lines(before if step.kind == "adjust" else step, faint=step.kind == "adjust"),
            *self._pairs(step.pairs, place),
            self._smallest(step),
            *self._values(step.matrix[:, order]),
            *self._amounts(step, before),
        ]
        return self._framed(traces, order)

    def costs(self, step: Step) -> Figure:
        """The costs as given, with the cells of the step's independent zeros marked."""
        order = np.arange(self.n)
        values = self._values(self.story.steps[0].matrix)
        return self._framed(
            [self._padding(order), self.grid, *self._pairs(step.pairs, order), *values], order
        )

    def _framed(self, traces: list[Trace], order: Array) -> Figure:
        def axis(side: int, positions: Sequence[int] | Array, colour: str) -> dict[str, Any]:
            names = self.story.names(side)
            colours = [colour if i < self.story.shape[side] else MUTED for i in range(self.n)]
            text = [
                f'<span style="color:{colours[i]}"><b>{subscripted(names[i])}</b></span>' for i in positions
            ]
            font = {"size": min(17, max(8, 0.55 * _WIDTH / self.n))}
            ticks = {"tickvals": list(range(self.n)), "ticktext": text, "tickfont": font, "ticks": ""}
            return {
                **ticks,
                "showgrid": False,
                "fixedrange": True,
                "tickangle": 0 if self.n <= 18 else -90 * side,
            }

        # The right and bottom margins hold the minima that are subtracted.
        return figure(
            traces,
            height=self.height,
            xaxis={**axis(1, order, BAG_B), "side": "top", "range": [-0.55, self.n + 0.45]},
            yaxis={**axis(0, range(self.n), BAG_A), "range": [self.n + 0.05, -0.55]},
            margin={"l": 34, "r": 2, "t": 28, "b": 4},
        )

    def _padding(self, place: Array) -> Trace:
        n_rows, n_columns = self.story.shape
        boxes = [([-0.5, row - 0.5], [self.n - 0.5, row + 0.5]) for row in range(n_rows, self.n)]
        boxes += [([column - 0.5, -0.5], [column + 0.5, self.n - 0.5]) for column in place[n_columns:]]
        return _boxes(boxes, fill=fade(MUTED, 0.17))

    def _changes(self, signs: Array) -> Trace:
        tints = [[0, fade(FELL, 0.25)], [0.5, fade(PAPER, 0)], [1, fade(ROSE, 0.35)]]
        look = {"zmin": -1, "zmax": 1, "colorscale": tints, "showscale": False, "hoverinfo": "skip"}
        return {"type": "heatmap", "z": signs.astype(np.int8), **look}

    def _lines(self, step: Step, faint: bool) -> list[Trace]:
        """Rows and columns are two traces, so that a crossing is darker."""
        rows = [([-0.5, i - 0.24], [self.n - 0.3, i + 0.24]) for i in step.covered_rows]
        columns = [([j - 0.3, -0.5], [j + 0.3, self.n - 0.3]) for j in step.covered_cols]
        look: dict[str, Any] = {
            "fill": fade(LINES, 0 if faint else 0.22),
            "colour": fade(LINES, 0.4 if faint else 0.8),
            "width": 1,
        }
        return [_boxes(rows, **look), _boxes(columns, **look)]

    def _pairs(self, pairs: Sequence[tuple[int, int]], place: Array) -> list[Trace]:
        """A pair in the padding is an instance left over, and is ringed in that one's colour."""
        cells = np.reshape(pairs, (-1, 2)).astype(int)
        padded = (cells >= self.story.shape).any(axis=1)
        cells[:, 1] = place[cells[:, 1]]
        return [self._rings(cells[~padded], INK), self._rings(cells[padded], RED)]

    def _rings(self, pairs: Array, colour: str) -> Trace:
        turn = np.r_[np.linspace(0, 2 * np.pi, 25), np.nan]
        if not self.has_numbers:
            return markers(pairs[:, ::-1], Style("", colour, "circle-open"), _WIDTH / self.n)
        ring = np.c_[0.4 * np.cos(turn), 0.34 * np.sin(turn)]
        return line((pairs[:, None, ::-1] + ring).round(3), colour, 2)

    def _smallest(self, step: Step) -> Trace:
        found = (step.times_covered == 0) & np.isclose(step.matrix, step.delta or -1, rtol=1e-9, atol=0)
        cells = np.argwhere(found & (step.kind == "cover"))[:, ::-1]
        return _boxes([(cell - 0.45, cell + 0.45) for cell in cells], colour=SMALLEST, width=3)

    def _values(self, matrix: Array) -> list[Trace]:
        zeros = np.argwhere(matrix == 0)[:, ::-1]
        if not self.has_numbers:
            clear = [[0, fade(PAPER, 0)], [1, fade(PAPER, 0)]]
            hover = {"hovertemplate": "%{z}<extra></extra>", "colorscale": clear, "showscale": False}
            values = {"type": "heatmap", "z": matrix.round(self.story.decimals + 1), **hover}
            return [values, markers(zeros, Style("", INK, "circle"), 0.5 * _WIDTH / self.n)]
        others = [self.story.number(value) for value in matrix[matrix != 0].tolist()]
        return [
            _text(np.argwhere(matrix != 0)[:, ::-1], others, INK, self.type_size),
            _text(zeros, ["<b>0</b>"] * len(zeros), INK, self.type_size * 1.25),
        ]

    def _amounts(self, step: Step, before: Step) -> list[Trace]:
        """What was subtracted, in the margin, or with its sign in each cell that δ changed."""
        if not self.has_numbers:
            return []
        if step.kind == "adjust":
            signs = before.times_covered - 1
            return [
                _text(np.argwhere(signs == sign)[:, ::-1] + [0.24, -0.33], text, INK, 0.62 * self.type_size)
                for sign, text in ((-1, "−δ"), (1, "<b>+δ</b>"))
            ]
        lines = np.flatnonzero(step.subtracted)
        text = [
            f"<b>{'+' * (step.subtracted[i] < 0)}{self.story.number(-step.subtracted[i])}</b>" for i in lines
        ]
        places = [(self.n - 0.02, i) if step.kind == "rows" else (i, self.n - 0.22) for i in lines]
        return [_text(places, text, FELL, 0.85 * self.type_size)]


def subscripted(text: str) -> str:
    """
    >>> subscripted("a12 and 12")
    'a<sub>12</sub> and 12'
    """
    return re.sub(r"\b([abw])(\d+)", r"\1<sub>\2</sub>", text)


def _boxes(corners: Sequence[Any], fill: str = fade(PAPER, 0), colour: str = INK, width: float = 0) -> Trace:
    outlines = [np.vstack([rectangle(low, high), [np.nan, np.nan]]) for low, high in corners]
    return line(np.array(outlines), colour, width, fill="toself", fillcolor=fill)


def _text(xy: Any, text: str | list[str], colour: str, size: float) -> Trace:
    return line(xy, mode="text", text=text, textfont={"color": colour, "size": size}, cliponaxis=False)
