"""Two bags, and the links that make up the distance between them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
from scipy.spatial.distance import cdist

from milcore.bags import Array
from milcore.distances import Explanation
from pages.drawing.axes import Axes
from pages.drawing.cards import MOST_DOTS, card_title, draw_ghosts, draw_image, draw_instances, draw_legend
from pages.drawing.crowding import crowded_radius, spread_on
from pages.drawing.rulers import Ruler
from pages.drawing.shapes import DOTS, Box, Options, Panel
from pages.drawing.study import Study
from pages.drawing.text import number
from pages.drawing.theme import BAG_A, BAG_B, INDIGO, INK, MUTED, Style, fade

MOST_LINKS = 2500
MOST_NAMED = 9
LOOKS = (Style("A", BAG_A, "square"), Style("B", BAG_B, "circle"))
_MOST_GLIDING, _NAMES_APART = 40, 18
_COLOURS = {"a_to_b": BAG_A, "b_to_a": BAG_B, "both": INK}


@dataclass(frozen=True)
class Pair:
    """Two bags of a study, and the distance between instances."""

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
        """Return where each link starts and ends on the plane. It starts at the instance that chose it."""
        on_a, on_b = map(
            self.study.plane.project, explanation.ends(self.study.bags[self.a], self.study.bags[self.b])
        )
        from_b = np.array([link.direction == "b_to_a" for link in explanation.links], bool)[:, None]
        return np.where(from_b, on_b, on_a), np.where(from_b, on_a, on_b)

    def route(self, start: Array, end: Array) -> list[Array]:
        """Return a link's corners. It goes around one where the ground distance measures that way."""
        around = self.ground == "manhattan" and self.study.data.n_features == 2
        return [start, np.array([end[0], start[1]]), end] if around else [start, end]


def instance_name(side: int, position: int) -> str:
    """Name an instance of bag A (0) or B (1).

    >>> instance_name(0, 11)
    'a₁₂'
    """
    return "ab"[side] + str(position + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def pair_panel(pair: Pair, around: Array, width: float = 470) -> tuple[Panel, Axes]:
    """Draw both bags, named and ready to drag, on axes that fit the points ``around``."""
    study, panel = pair.study, Panel(width)
    axes = Axes.around(around, (58, 34, width - 72, 370), margin=0.12)
    spans = axes.high - axes.low
    # Small whole numbers get squared paper.
    is_squared = 4 < spans.max() < 13 and all(ruler.is_plain for ruler in study.rulers)
    axes.draw(panel, "pair", study.rulers, tuple(map(round, spans)) if is_squared else (5, 5), grid=True)
    is_named = max(pair.sizes) <= MOST_NAMED
    styles, names = [], []
    for side, (bag, look) in enumerate(zip((pair.a, pair.b), LOOKS, strict=True)):
        own = card_title(study, bag, 20)
        styles.append(replace(look, name=f"bag {own}" if own == look.name else f"{look.name}: {own}"))
        if max(pair.sizes) > MOST_DOTS:
            draw_instances(panel, study, bag, axes, 4, look, prefix=look.name, group="", opacity=0.7)
            continue
        places, radius = _pair_places(panel, pair, axes, side, 8 if is_named else 6)
        for position, place in enumerate(places):
            name, key = instance_name(side, position), f"{look.name} {position}"
            tip = f"{name} = ({_coordinates(study, bag, position)})" if study.data.n_features == 2 else name
            panel.dot(key, place, radius, look, id=(bag, position), drag=True, tip=tip)
            # In a tight row of marks, nobody could tell whose name is whose.
            if (np.linalg.norm(places[:position] - place, axis=1) > _NAMES_APART).all():
                names.append((f"{key} name", place, name, 20, look.colour))
            if study.image_side and is_named:
                box = (place[0] - 44, place[1] - 17, 34, 34)
                draw_image(panel, key, box, study, study.data.bags[bag][position], layer=DOTS - 0.1)
    draw_legend(panel, "pair legend", (58, 14), styles, width - 58)
    for label in names if is_named else ():
        panel.label(*label)
    draw_ghosts(panel, study, axes, {pair.a, pair.b})
    axes.note_outliers(panel, pair.points)
    return panel, axes


def offer_ends(panel: Panel, pair: Pair, axes: Axes, kind: str, moves: Collection[str]) -> None:
    """Let the student choose a link by its two ends, for ``moves.pairing``. The first end gets a ring."""
    for side, bag in enumerate((pair.a, pair.b)):
        for position, place in enumerate(axes(pair.study.points[bag])):
            choice = f"{kind}.x.{position}" if side else f"{kind}.{position}.x"
            colour, name = fade(INDIGO, float(choice in moves)), instance_name(side, position)
            panel.dot(f"end {side} {position}", place, 14, colour, hollow=True, choice=choice, tip=name)


def _coordinates(study: Study, bag: int, position: int) -> str:
    return ", ".join(map(Ruler.written, study.rulers, study.points[bag][position]))


def _pair_places(panel: Panel, pair: Pair, axes: Axes, side: int, largest: float) -> tuple[Array, float]:
    """Return the places and the radius of one bag's marks. Where both have a point, B's lies within A's."""
    a, b = (axes(pair.study.points[bag]) for bag in (pair.a, pair.b))
    exact = b if side else a
    places = spread_on(panel, exact, largest, 2 * largest)
    radius = max(crowded_radius(places, largest), 0.5 * largest)
    is_covered = cdist(a, b).min() < radius / 2
    return places, radius * (0.75 if side else 1.25) if is_covered else radius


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
    """Draw each link in the colour of the bag that chose it, and paler where it counts for less.

    ``only`` keeps to one direction.
    """
    if not explanation.links:
        return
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
            if np.allclose(starts[at], end):
                continue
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
        panel.notes.append(f"1 in {stride} links is shown.")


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
        panel.label(f"{name} omega", ends[alone[0]], title, 15, MUTED, 4, **options)


def small_pair(
    panel: Panel, pair: Pair, box: Box, name: str, colours: tuple[str, str] = (BAG_A, BAG_B)
) -> Axes:
    """Draw both bags in a bare frame, as squares and as circles."""
    axes = Axes.around(pair.points, box)
    axes.draw(panel, name, ticks=(0, 0))
    for side, bag in enumerate((pair.a, pair.b)):
        look = Style("", colours[side], LOOKS[side].symbol)
        # The circles are smaller, so that a square shows under each.
        radius = (2.5 + box[2] / 80) * (0.8 if side else 1.1)
        draw_instances(panel, pair.study, bag, axes, radius, look, prefix=f"{name} {side} ", group="")
    axes.note_outliers(panel, pair.points)
    return axes
