"""The convolution kernel between two bags: a similarity for every pair of instances, added up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.distances import KERNELS, convolution_kernel
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.links import LOOKS, Pair, instance_name, pair_panel
from pages.drawing.shapes import Panel, drawing
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, FAINT, INDIGO, INK, MUTED, fade

_MOST_WRITTEN, _MOST_SHOWN = 8, 40


@dataclass(frozen=True)
class PairSum:
    terms: Array
    """Of the first instances alone, where bags are large."""
    sums: Array
    """K among A and B, 2 × 2."""
    normalised: float


def pair_sum(a: Array, b: Array, normalise: Any, **kernel: Any) -> PairSum:
    terms = convolution_kernel(a[:_MOST_SHOWN, None], b[:_MOST_SHOWN, None], **kernel)
    return PairSum(
        terms,
        convolution_kernel([a, b], **kernel),
        convolution_kernel([a, b], normalise=normalise, **kernel)[0, 1],
    )


def sum_frames(pair: Pair, around: Array, found: PairSum, options: dict[str, Any]) -> list[Frame]:
    plane, axes = pair_panel(pair, around)
    a, b = (axes(pair.study.points[bag][:_MOST_SHOWN]) for bag in (pair.a, pair.b))
    strengths = found.terms.clip(0) / max(abs(found.terms).max(), 1)
    width, (total, result) = options.get("width"), map(number, (found.sums[0, 1], found.normalised))
    is_written = max(pair.sizes) <= _MOST_WRITTEN

    def frame(
        words: Markup, rows: int, formula: str = "", value: tuple[str, str] = ("K(A, B)", "?")
    ) -> Frame:
        picture, tally = plane.copy(), Panel(260, 300)
        if rows == 1 and width and not pair.study.plane.note:
            picture.glow(
                "reach", a[0], axes.covariance(width**2 * np.eye(2)), INDIGO, opacity=0.45, clip=axes.box
            )
        for row, column in np.ndindex(rows, len(b)):
            if (strength := strengths[row, column]) > 0.02 or is_written:
                look = fade(INDIGO, 0.15 + 0.7 * strength), 0.7 + (7 if is_written else 2) * strength
                picture.line(f"link {row} {column}", a[row], b[column], *look, group=f"cell {row} {column}")
        tally.text("name", (130, 150), value[0], 21, MUTED)
        tally.text("value", (130, 205), value[1], 50, INK, bold=True)
        return Frame(
            words,
            [
                drawing(
                    [picture, _table(pair, found.terms, strengths, rows), tally],
                    "The similarity of every pair",
                )
            ],
            formula=formula,
        )

    first = coloured("a₁", BAG_A)
    one = sentence(
        "The RBF kernel gives {} a similarity with each instance of B: 1 on top of it, and fading over "
        "about σ = {}.",
        first,
        number(width or 0),
    )
    one = (
        one
        if width
        else sentence(
            "The linear kernel gives {} a similarity with each instance of B: their dot product.", first
        )
    )
    every = rf"K(A, B) = \sum_{{a \in A}} \sum_{{b \in B}} k(a, b) = {found.sums[0, 1]:.3g}"
    frames = [
        frame(
            sentence(
                "A distance picks a few links between {} and {}. <b>What if every pair counts, as far as "
                "it is alike?</b>",
                coloured("A", BAG_A),
                coloured("B", BAG_B),
            ),
            0,
        ),
        frame(one, 1, f"k(a, b) = {KERNELS[options['kernel']]}"),
        frame(
            sentence(
                "The {} adds that up over all {}: <b>{}</b>.",
                term("convolution kernel", "convolution_kernel"),
                counted(pair.sizes[0] * pair.sizes[1], "pair"),
                total,
            ),
            len(a),
            every,
            ("K(A, B)", total),
        ),
    ]
    if options["normalise"]:
        by_size = options["normalise"] == "size"
        divisor = (
            r"{} \cdot {}".format(*pair.sizes)
            if by_size
            else r"\sqrt{{{:.3g} \cdot {:.3g}}}".format(*found.sums.diagonal())
        )
        named = r"|A|\,|B|" if by_size else r"\sqrt{K(A, A)\, K(B, B)}"
        filled = rf"\frac{{{found.sums[0, 1]:.3g}}}{{{divisor}}}"
        formula = rf"\frac{{K(A, B)}}{{{named}}} = {filled} = {found.normalised:.3g}"
        how = "by the number of pairs" if by_size else "by what each bag gives with itself"
        frames.append(
            frame(
                sentence("Large bags would resemble everything, so divide {}: <b>{}</b>.", how, result),
                len(a),
                formula,
                ("normalised", result),
            )
        )
    return frames


def _table(pair: Pair, terms: Array, strengths: Array, rows: int) -> Panel:
    panel, cell = Panel(440), np.minimum(np.array([370, 350]) / terms.shape[::-1], 84)
    corner = np.array([56, 56])
    if max(pair.sizes) > _MOST_WRITTEN:
        shown = strengths * (np.arange(len(terms)) < rows)[:, None]
        panel.image("table", (*corner, *(cell * terms.shape[::-1])), shown, "rgb(132,120,240)", smooth=False)
        panel.box("table", (*corner, *(cell * terms.shape[::-1])), colour=FAINT, width=1.2)
        cut = f", the first {_MOST_SHOWN} of each" * (max(pair.sizes) > _MOST_SHOWN)
        panel.text("title", (56, 36), f"A's instances by B's{cut}; strong is alike", 15, MUTED, "start")
        return panel
    for row, column in np.ndindex(terms.shape):
        key, place, is_known = f"cell {row} {column}", corner + cell * (column, row), row < rows
        panel.box(
            key,
            (*place, *cell),
            fade(INDIGO, 0.45 * strengths[row, column] * is_known),
            FAINT,
            1.2,
            corner=0,
            group=key,
        )
        if is_known:
            words = (
                f"{terms[row, column]:.2f}" if abs(terms).max() <= 1 else number(float(terms[row, column]))
            )
            panel.text(key, place + cell / 2, words, min(23, cell[0] / 2.6))
    for side, count in enumerate(terms.shape):
        for position in range(count):
            along = corner[1 - side] + cell[1 - side] * (position + 0.5)
            panel.text(
                f"head {side} {position}",
                (along, 34) if side else (30, along),
                instance_name(side, position),
                21,
                LOOKS[side].colour,
                bold=True,
            )
    return panel
