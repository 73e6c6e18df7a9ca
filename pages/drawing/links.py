"""Two bags, and the links that make up the distance between them."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from milcore.bags import Array
from milcore.distances import Explanation
from pages.drawing.axes import Axes
from pages.drawing.cards import MOST_DOTS, draw_instances, draw_legend
from pages.drawing.shapes import DOTS, Box, Options, Panel
from pages.drawing.study import Study
from pages.drawing.text import number, shortened
from pages.drawing.theme import BAG_A, BAG_B, INK, MUTED, Style

MOST_LINKS = 2500
MOST_NAMED = 9
LOOKS = (Style("A", BAG_A, "square"), Style("B", BAG_B, "circle"))
_MOST_GLIDING = 40
_COLOURS = {"a_to_b": BAG_A, "b_to_a": BAG_B, "both": INK}


@dataclass(frozen=True)
class Pair:
    study: Study
    a: int
    b: int
    ground: str = "euclidean"

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.study.bags[self.a]), len(self.study.bags[self.b])

    @property
    def points(self) -> Array:
        return np.vstack([self.study.points[self.a], self.study.points[self.b]])

    def ends(self, explanation: Explanation) -> tuple[Array, Array]:
        """Where each link starts and ends on the study's plane. It starts at the instance that chose it."""
        on_a, on_b = map(
            self.study.plane.project, explanation.ends(self.study.bags[self.a], self.study.bags[self.b])
        )
        from_b = np.array([[link.direction == "b_to_a"] for link in explanation.links])
        return np.where(from_b, on_b, on_a), np.where(from_b, on_a, on_b)

    def route(self, start: Array, end: Array) -> list[Array]:
        """Straight, or around the corner where that is what the ground distance measures."""
        around = self.ground == "manhattan" and self.study.data.n_features == 2
        return [start, np.array([end[0], start[1]]), end] if around else [start, end]


def instance_name(side: int, position: int) -> str:
    """
    >>> instance_name(0, 11)
    'a₁₂'
    """
    return "ab"[side] + str(position + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def pair_panel(pair: Pair, around: Array, width: float = 470) -> tuple[Panel, Axes]:
    """Both bags, named and ready to drag, on axes that fit the points ``around``."""
    study, panel = pair.study, Panel(width)
    axes = Axes.around(around, (58, 34, width - 72, 370), margin=0.12)
    spans = axes.high - axes.low
    # Small whole numbers get squared paper.
    is_squared = 4 < spans.max() < 13
    axes.draw(
        panel, "pair", study.plane.titles, tuple(map(round, spans)) if is_squared else (5, 5), grid=True
    )
    styles = []
    for side, (bag, look) in enumerate(zip((pair.a, pair.b), LOOKS, strict=True)):
        kind = f" ({shortened(study.style_of(bag).name, 12)})" if study.classes else ""
        kind *= len(study.names[bag] + kind) < 18
        known = "" if study.names[bag] == look.name else f": {study.names[bag]}{kind}"
        styles.append(Style(f"bag {look.name}" if not known else look.name + known, look.colour, look.symbol))
        if max(pair.sizes) > MOST_DOTS:
            draw_instances(panel, study, bag, axes, 4, look, prefix=look.name, group="")
            continue
        named = max(pair.sizes) <= MOST_NAMED
        for position, point in enumerate(study.points[bag]):
            name, key = instance_name(side, position), f"{look.name} {position}"
            tip = f"{name} = ({', '.join(map(number, point))})" if study.data.n_features == 2 else name
            panel.dot(key, axes(point), 8 if named else 5, look, id=(bag, position), drag=True, tip=tip)
            if named:
                panel.text(
                    f"{key} name",
                    axes(point) + (17, -15 + 30 * side),
                    name,
                    20,
                    look.colour,
                    bold=True,
                    halo=True,
                )
    draw_legend(panel, "pair legend", (58, 14), styles, width - 58)
    axes.note_outliers(panel, "pair", pair.points)
    if study.plane.note:
        words = f"distances use all {study.data.n_features:,} features"
        panel.text("pair features", (66, 392), words, 14, MUTED, "start", halo=True)
    return panel, axes


def draw_links(
    panel: Panel,
    pair: Pair,
    axes: Axes,
    explanation: Explanation,
    only: str = "",
    name: str = "link",
    width: float = 3,
    **options: Unpack[Options],
) -> None:
    """A link has the colour of the bag that chose it, and is paler where it counts for less.

    ``only`` keeps to one direction.
    """
    links, (starts, ends) = explanation.links, map(axes, pair.ends(explanation))
    stride, heaviest = -(-len(links) // MOST_LINKS), max(link.weight for link in links)
    shown = [at for at in range(0, len(links), stride) if only in ("", links[at].direction)]
    # A link may be shorter than the dots at its ends, so it lies on top of them.
    more: Any = {"layer": DOTS + 0.2} | options
    if len(links) > _MOST_GLIDING or "when" in options:
        for direction, colour in _COLOURS.items():
            routes = [
                [*pair.route(starts[at], ends[at]), (np.nan, np.nan)]
                for at in shown
                if links[at].direction == direction
            ]
            crowd = np.clip(60 / (len(links) / stride), 0.12, 0.85)
            if routes:
                panel.path(
                    f"{name} {direction} {len(routes)}",
                    routes,
                    colour,
                    width * crowd + 0.5,
                    **{"opacity": crowd} | more,
                )
    else:
        for at in shown:
            link, (*before, turn, end) = links[at], pair.route(starts[at], ends[at])
            key, colour = f"{name} {link.a} {link.b} {link.direction}", _COLOURS[link.direction]
            look: Any = {
                "opacity": 0.3 + 0.65 * link.weight / heaviest,
                "tip": f"length {number(link.length)}",
            } | more
            if before and np.allclose(turn, end):
                before, turn = [], before[0]
            if before:
                panel.line(f"{key} first", before[0], turn, colour, width, **look)
            if link.direction == "both" or None in (link.a, link.b):
                panel.line(key, turn, end, colour, width, dashed=link.direction != "both", **look)
            else:
                panel.arrow(key, turn, end, colour, width, gap=2 * width, **look)
    _mark_ends(panel, explanation, starts, ends, name, width, options)
    if stride > 1:
        corner = (axes.box[0] + 8, axes.box[1] + axes.box[3] - 12)
        panel.text(
            f"{name} thinned", corner, f"1 in {stride} links shown", 14, MUTED, "start", halo=True, **options
        )


def _mark_ends(
    panel: Panel, explanation: Explanation, starts: Array, ends: Array, name: str, width: float, options: Any
) -> None:
    links = explanation.links
    if links[0].a is None and links[0].b is None:
        for side, place in enumerate((starts[0], ends[0])):
            star = Style("", LOOKS[side].colour, "star")
            panel.dot(f"{name} centroid {side}", place, 3.5 * width, star, tip="centroid", **options)
    elif len(links) <= 16 and (np.linalg.norm(starts - ends, axis=1) < 6 * width).all():
        for at, place in enumerate((starts + ends) / 2):
            panel.dot(
                f"{name} ring {at}", place, (7 if len(links) == 1 else 4) * width, INK, hollow=True, **options
            )
    alone = [at for at, link in enumerate(links) if (link.a is None) != (link.b is None)]
    for at in alone[:MOST_DOTS]:
        colour = _COLOURS[links[at].direction]
        panel.dot(
            f"{name} alone {at}", starts[at], 5 * width, colour, hollow=True, tip="left over", **options
        )
    if alone and explanation.omega is not None:
        title = "mean" if any(explanation.omega) else "origin"
        panel.text(f"{name} omega", ends[alone[0]] + (0, 14), title, 15, MUTED, halo=True, **options)


def small_pair(
    panel: Panel, pair: Pair, box: Box, name: str, colours: tuple[str, str] = (BAG_A, BAG_B)
) -> Axes:
    """Both bags in a bare frame, as squares and as circles."""
    axes = Axes.around(pair.points, box)
    axes.draw(panel, name, ticks=(0, 0))
    for side, bag in enumerate((pair.a, pair.b)):
        look = Style("", colours[side], LOOKS[side].symbol)
        draw_instances(
            panel, pair.study, bag, axes, 2.5 + box[2] / 80, look, prefix=f"{name} {side} ", group=""
        )
    axes.note_outliers(panel, name, pair.points)
    return axes
