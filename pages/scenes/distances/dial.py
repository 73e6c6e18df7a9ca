"""The dial from minmin through meanmin to Hausdorff: which links count, and how well it then classifies."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.distances import Explanation, estimated_seconds, explain
from milcore.evaluation import DialCurve, dial_curve, feasible_folds
from pages.common import Compute
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.glossary import term
from pages.drawing.links import Pair, draw_links, pair_panel
from pages.drawing.text import counted, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, FAINT, INDIGO, INK, MUTED, RED, Style, fade
from pages.scenes.distances.pair import describe

POSITIONS = np.arange(-10, 11) / 10
_STOPS = {0: "minmin", 10: "meanmin", 20: "Hausdorff"}
_BAGS_FITTED_IN_A_SECOND = 2400
_MOST_BARS = 60


def auc_curve(study: Study, compute: Compute, ground: str, rule: str) -> DialCurve:
    n_folds = feasible_folds(study.data)
    measuring = 2 * estimated_seconds(study.data, "dial", ground) * (n_folds if study.scale else 1)
    seconds = measuring + len(POSITIONS) * n_folds * (len(study.data) / _BAGS_FITTED_IN_A_SECOND) ** 3
    settings: Any = {"classifier": rule, "ground": ground, "scale": study.scale, "random_state": study.seed}
    label = "Cross-validating along the dial"
    return compute(label, dial_curve, study.data, n_folds=n_folds, seconds=seconds, **settings)


def explain_all(a: Array, b: Array, ground: str) -> list[Explanation]:
    return [explain(a, b, "dial", position=position, ground=ground) for position in POSITIONS]


def dial_frames(
    pair: Pair, explanations: Sequence[Explanation], curve: DialCurve | None, chosen: int
) -> list[Frame]:
    """Draw the dial's stops, and then the curve of AUCs, or else of the pair's distance, at ``chosen``."""
    plane, axes = pair_panel(pair, pair.points)

    def frame(words: Any, at: int) -> Frame:
        picture, panel = plane.copy(), _bars(explanations, at)
        draw_links(picture, pair, axes, explanations[at])
        formula = rf"t = {POSITIONS[at]:g}: \quad {' = '.join(explanations[at].formula.split(' = ')[-2:])}"
        return Frame(
            words, [drawing([picture, panel], "Two bags, and which of their links count")], formula=formula
        )

    picture, chart = plane.copy(), _chart(explanations, curve)
    for at, explanation in enumerate(explanations):
        draw_links(picture, pair, axes, explanation, when=("position", at))
    titles = {
        t: f"{number(t)} ({counted(len(each.links), 'link')})"
        for t, each in zip(POSITIONS.tolist(), explanations, strict=True)
    }
    chart.knob("slider", "position", "Position t", (60, 402, 520, 44), titles, POSITIONS[chosen])
    words = describe(f"At t = {number(POSITIONS[chosen])} the distance", explanations[chosen])
    if curve:
        words = sentence(
            "Over all bags the {} peaks at <b>{:.0f}, at t = {}</b>, against {:.0f} for minmin and {:.0f} "
            "for meanmin. "
            "The peak is read off the test bags, so it flatters.",
            term("AUC"),
            100 * curve.aucs.max(),
            number(curve.best_position),
            *(100 * curve.aucs[[0, 10]]),
        )
    return [
        frame(sentence("minmin keeps one link, and meanmin all. <b>What if a few instances decide?</b>"), 0),
        frame(
            sentence(
                "The {} keeps a share of each bag's links. At t = −0.8 that is the shortest fifth.",
                term("dial"),
            ),
            2,
        ),
        frame(sentence("At t = −0.5 it is the shorter half."), 5),
        frame(sentence("At t = 0 all count, which is meanmin."), 10),
        frame(sentence("Past 0 the shortest links drop out, and the longer direction weighs more."), 15),
        frame(
            sentence("At t = 1 only the longest is left: Hausdorff. <b>Which position classifies best?</b>"),
            20,
        ),
        Frame(words, [drawing([picture, chart], "The result at each position of the dial")]),
    ]


def _bars(explanations: Sequence[Explanation], at: int) -> Panel:
    panel, every = Panel(600), explanations[10].links
    counting = {(link.a, link.b, link.direction) for link in explanations[at].links}
    longest = max(link.length for link in every) or 1
    for side, (direction, colour) in enumerate((("a_to_b", BAG_A), ("b_to_a", BAG_B))):
        links = sorted((link for link in every if link.direction == direction), key=lambda link: link.length)
        ranks = np.linspace(0, len(links) - 1, min(len(links), _MOST_BARS)).round().astype(int)
        left, pitch = 50 + 275 * side, 250 / len(ranks)
        some = f" ({len(ranks)} of {len(links):,})" if len(ranks) < len(links) else ""
        panel.heading(
            f"from {side}", (left, 14), f"Links from {'AB'[side]}, by length{some}", 17, colour, room=265
        )
        for place, link in enumerate(links[rank] for rank in ranks):
            counts = bool({(link.a, link.b, direction), (link.a, link.b, "both")} & counting)
            tall = max(290 * link.length / longest, 3)
            box = (left + pitch * place, 330 - tall, 0.8 * pitch, tall)
            panel.box(f"bar {side} {place}", box, fade(colour, 1 if counts else 0.15), corner=1)
    panel.path("dial", [(70, 385), (550, 385)], FAINT, 6)
    for stop, name in _STOPS.items():
        panel.dot(f"stop {stop}", (70 + 24 * stop, 385), 6, MUTED)
        panel.text(f"stop {stop}", (70 + 24 * stop, 414), name, 19, MUTED)
    panel.dot("here", (70 + 24 * at, 385), 12, RED)
    panel.text("here", (70 + 24 * at, 358), f"t = {number(POSITIONS[at])}", 20, RED, bold=True)
    return panel


def _chart(explanations: Sequence[Explanation], curve: DialCurve | None) -> Panel:
    panel = Panel(600)
    heights = np.array([each.value for each in explanations]) if curve is None else 100 * curve.aucs
    errors = 0 * heights if curve is None else 100 * curve.standard_errors
    low, high = (
        (0, 1.1 * heights.max() or 1) if curve is None else (min(45, (heights - errors).min() - 2), 108)
    )
    axes = Axes((60, 14, 520, 350), np.array([-1.04, low]), np.array([1.04, high]))
    axes.draw(
        panel,
        "chart",
        ("", "AUC on unseen bags, ± standard error" if curve else "distance between A and B"),
        (0, 5),
        grid=True,
    )
    for stop, name in _STOPS.items():
        place = (axes([POSITIONS[stop], low])[0], 380)
        panel.text(f"stop {stop}", place, name, 19, MUTED, ("start", "middle", "end")[stop // 10])
    points = axes(np.column_stack([POSITIONS, heights]))
    if curve:
        band = np.r_[(heights + errors).clip(max=100), (heights - errors)[::-1]]
        panel.path(
            "band",
            axes(np.column_stack([np.r_[POSITIONS, POSITIONS[::-1]], band])),
            "none",
            fill=fade(INDIGO, 0.15),
        )
        panel.path("chance", axes([[-1.04, 50], [1.04, 50]]), MUTED, 1.2, dashed=True)
        panel.notes.append("The dashed line is chance.")
        peak = axes([curve.best_position, heights.max()])
        panel.dot("peak", peak, 9, Style("", INK, "star"))
        panel.text("peak", peak - (0, 19), "peak", 17, INK, halo=True)
    panel.path("curve", points, INDIGO, 3)
    for at, point in enumerate(points):
        panel.dot("here", point, 9, RED, when=("position", at))
        words = f"{heights[at]:.0f}" if curve else number(heights[at])
        place = (np.clip(point[0], 95, 565), point[1] + (26 if point[1] < 325 else -42))
        panel.text("here", place, words, 22, RED, bold=True, halo=True, when=("position", at))
    return panel
