"""The convolution kernel between two bags: a similarity for every pair of instances, added up."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.distances import KERNELS, convolution_kernel
from pages.drawing import Frame, Panel, drawing
from pages.drawing.glossary import term
from pages.drawing.links import LOOKS, Pair, instance_name, pair_panel
from pages.drawing.text import coloured, counted, latex_number, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, FAINT, INDIGO, INK, MUTED, SHADE, fade

_MOST_WRITTEN, _MOST_SHOWN = 8, 40


@dataclass(frozen=True)
class PairSum:
    """The kernel between two bags, and what it is made of."""

    terms: Array
    """Of the first instances alone, where bags are large."""
    sums: Array
    """K among A and B, 2 × 2."""
    normalised: float


def pair_sum(a: Array, b: Array, normalise: Any, **kernel: Any) -> PairSum:
    terms = convolution_kernel(a[:_MOST_SHOWN, None], b[:_MOST_SHOWN, None], **kernel)
    normalised = convolution_kernel([a, b], normalise=normalise, **kernel)[0, 1]
    return PairSum(terms, convolution_kernel([a, b], **kernel), normalised)


def sum_frames(pair: Pair, around: Array, found: PairSum, options: dict[str, Any]) -> list[Frame]:
    """Return the steps from one instance's similarities to the normalised sum, on axes ``around`` points."""
    (plane, axes), width = pair_panel(pair, around), options.get("width")
    a, b = (axes(pair.study.points[bag][:_MOST_SHOWN]) for bag in (pair.a, pair.b))
    strengths = found.terms.clip(0) / max(abs(found.terms).max(), 1)
    total, is_written = found.sums[0, 1], max(pair.sizes) <= _MOST_WRITTEN

    def frame(words: str, rows: int, formula: str = "", name: str = "K(A, B)", value: str = "?") -> Frame:
        picture, tally = plane.copy(), Panel(260, 300)
        if rows == 1 and width and pair.study.data.n_features == 2:
            picture.glow(
                "reach", a[0], axes.covariance(width**2 * np.eye(2)), INDIGO, opacity=0.45, clip=axes.box
            )
        for row, column in np.ndindex(rows, len(b)):
            if (strength := strengths[row, column]) > 0.02 or is_written:
                look = fade(INDIGO, 0.15 + 0.7 * strength), 0.7 + (7 if is_written else 2) * strength
                picture.line(f"link {row} {column}", a[row], b[column], *look, group=f"cell {row} {column}")
        tally.text("name", (130, 150), name, 21, MUTED)
        tally.text("value", (130, 205), value, 50, INK, bold=True, room=250)
        panels = [picture, _table(pair, found.terms, strengths, rows), tally]
        return Frame(words, [drawing(panels, "The similarity of every pair")], formula=formula)

    ask = "A distance picks a few links between {} and {}. <b>What if every pair counts by its likeness?</b>"
    one = "The {} kernel gives {} a similarity with each instance of B: {}."
    unit = " standard deviations" if pair.study.scale else ""
    how = f"1 on top of it, and fading over about σ = {number(width)}{unit}" if width else "their dot product"
    first = coloured("a₁" if is_written else "the first instance of A", BAG_A)
    kernel = term("convolution kernel", "convolution_kernel")
    pairs = counted(np.prod(pair.sizes).item(), "pair")
    summed = sentence("The {} adds that up over {}: <b>{}</b>.", kernel, pairs, number(total))
    every = rf"K(A, B) = \sum_{{a \in A}} \sum_{{b \in B}} k(a, b) = {latex_number(total)}"
    frames = [
        frame(sentence(ask, coloured("A", BAG_A), coloured("B", BAG_B)), 0),
        frame(
            sentence(one, "RBF" if width else "linear", first, how),
            1,
            f"k(a, b) = {KERNELS[options['kernel']]}",
        ),
        frame(summed, len(a), every, value=number(total)),
    ]
    if options["normalise"]:
        named, how = r"\sqrt{K(A, A)\, K(B, B)}", "what each bag gives with itself"
        divisor = r"\sqrt{{{} \cdot {}}}".format(*map(latex_number, found.sums.diagonal()))
        if options["normalise"] == "size":
            named, how, divisor = r"|A|\,|B|", "the number of pairs", r"{} \cdot {}".format(*pair.sizes)
        filled = rf"\frac{{{latex_number(total)}}}{{{divisor}}} = {latex_number(found.normalised)}"
        result = number(found.normalised)
        words = sentence("Large bags would resemble everything, so divide by {}: <b>{}</b>.", how, result)
        frames.append(frame(words, len(a), rf"\frac{{K(A, B)}}{{{named}}} = {filled}", "normalised", result))
    return frames


def _table(pair: Pair, terms: Array, strengths: Array, rows: int) -> Panel:
    panel, cell = Panel(440), np.minimum(np.array([370, 350]) / terms.shape[::-1], 84)
    shown = np.where(np.arange(len(terms))[:, None] < rows, strengths, 0)
    if max(pair.sizes) > _MOST_WRITTEN:
        box: Any = (56, 56, *(cell * terms.shape[::-1]))
        panel.image("table", box, shown, SHADE, smooth=False)
        panel.box("table", box, colour=FAINT, width=1.2)
        panel.caption("title", (56, 36), "A's instances by B's; strong is alike", 15)
        if max(pair.sizes) > _MOST_SHOWN:
            panel.notes.append(
                f"Links and table show each bag's first {_MOST_SHOWN} instances. The sum has all."
            )
        return panel
    for row, column in np.ndindex(terms.shape):
        key, place, value = f"cell {row} {column}", 56 + cell * (column, row), float(terms[row, column])
        panel.box(
            key,
            (*place, *cell),
            fade(INDIGO, 0.45 * shown.item(row, column)),
            FAINT,
            1.2,
            corner=0,
            group=key,
        )
        if row < rows:
            words = f"{value:.2f}" if abs(terms).max() <= 1 else number(value)
            panel.text(key, place + cell / 2, words, min(23, 1.6 * cell[0] / len(words)))
    for side, look in enumerate(LOOKS):
        for position in range(terms.shape[side]):
            along = 56 + cell[1 - side] * (position + 0.5)
            at, name = (along, 34) if side else (30, along), instance_name(side, position)
            panel.text(f"head {side} {position}", at, name, 21, look.colour, bold=True)
    return panel
