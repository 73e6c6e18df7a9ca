"""Which bags are alike? A map, the matrix ordered by similarity, and one bag's nearest and farthest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.stats import rankdata

from milcore.bags import Array, BagSet
from pages.common.distance import ChosenDistance
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_card, draw_legend
from pages.drawing.crowding import crowded_radius, rarest_last, spread_on
from pages.drawing.groups import alike_order, distance_map
from pages.drawing.text import number, sentence
from pages.drawing.theme import FAINT, INK, SHADE
from pages.scenes.distances.separation import SIDES, distance_menu

_CLEAR_CORRELATION = 0.8
_FEWEST_FOR_A_TREND = 15
_MAP, _MATRIX, _CARD = (8, 64, 350, 210), (374, 64, 210, 210), 128


@dataclass(frozen=True, eq=False)
class Likeness:
    """What one distance says about all bags."""

    matrix: Array
    order: Array
    """The bags in an order that keeps alike ones together."""
    places: Array
    trend: str
    """What rises from left to right on the map, if any simple summary of a bag does."""

    def ranked(self, bag: int) -> list[int]:
        """Return the other bags, from the nearest to the farthest."""
        return [other for other in np.argsort(self.matrix[bag], kind="stable").tolist() if other != bag]


def likeness(matrix: Array, data: BagSet) -> Likeness:
    """Order the bags by average linkage, map them, and find the summary that the map's width follows."""
    apart = abs(matrix + matrix.T) / 2 * (1 - np.eye(len(matrix)))
    order, places = alike_order(apart), distance_map(apart)
    columns = [data.plan.feature(each).column if data.plan else each for each in data.feature_names]
    names = ["number of instances", *(f"{kind} {name}" for kind in ("mean", "spread of") for name in columns)]
    ranks = rankdata(
        [
            [place[0], len(bag), *bag.mean(axis=0), *bag.std(axis=0)]
            for place, bag in zip(places, data.bags, strict=True)
        ],
        axis=0,
    )
    ranks -= ranks.mean(axis=0)
    lengths = np.linalg.norm(ranks, axis=0).clip(1e-9)
    correlations = ranks[:, 0] @ ranks[:, 1:] / lengths[0] / lengths[1:]
    best = abs(correlations).argmax()
    is_clear = abs(correlations[best]) > _CLEAR_CORRELATION and len(data) >= _FEWEST_FOR_A_TREND
    return Likeness(
        matrix, order, places * (np.copysign(1, correlations[best]), 1), names[best] if is_clear else ""
    )


def alike_frame(
    study: Study, sides: Sequence[ChosenDistance], found: Sequence[Likeness], bag: int, sampled: str
) -> Frame:
    """Set both distances side by side, each with the neighbours of the same bag."""
    panels = [_side(study, column, sides[column], found[column], bag) for column in (0, 1)]
    panels[0].notes += [sampled, "A map only approximates the distances. Faint points repeat the ringed bag."]
    figure = drawing(panels, "For two distances, a map of the bags, their matrix, and one bag's nearest")
    return Frame(_finding(study, sides[1], found[1]), [figure], hint="Click a dot to see that bag.")


def nearest_table(study: Study, sides: Sequence[ChosenDistance], found: Sequence[Likeness]) -> pd.DataFrame:
    """List each bag's nearest other bag under both distances."""
    table = pd.DataFrame({"bag": study.data.ids})
    for side, each in zip(sides, found, strict=True):
        nearest = [each.ranked(bag)[0] for bag in table.index]
        table[f"nearest by {side.title}"] = table["bag"].to_numpy()[nearest]
        table[side.title] = each.matrix[table.index, nearest]
    return table


def _finding(study: Study, side: ChosenDistance, found: Likeness) -> Markup:
    nearest = np.array([found.ranked(bag)[0] for bag in range(len(study.data))])
    if not found.matrix.any():
        return sentence("By {}, all bags are at distance 0 from each other.", side.title)
    told = [sentence("the bags differ most in <b>{}</b>", found.trend)] if found.trend else []
    if len(study.classes) > 1:
        counts, same = np.bincount(study.codes), (study.codes[nearest] == study.codes).sum()
        by_chance = (counts * (counts - 1)).sum() / (len(nearest) - 1)
        template = "<b>{:,} of {:,}</b> bags lie nearest to one of their class, where chance gives {:,.0f}"
        told.append(sentence(template, same, len(nearest), by_chance))
    typical = found.matrix.sum(axis=1).argmin()
    lonely = found.matrix[np.arange(len(nearest)), nearest].argmax()
    whole = sentence("{}. The", Markup(", and ").join(told)) if told else "the"
    template = "By {}, {} most central is <b>{}</b>, and the most isolated is <b>{}</b>."
    return sentence(template, side.title, whole, study.called(typical), study.called(lonely))


def _side(study: Study, column: int, side: ChosenDistance, found: Likeness, bag: int) -> Panel:
    panel, name = Panel(600, 470), SIDES[column]
    distance_menu(panel, column, side)
    if column and study.classes:
        draw_legend(panel, "legend", (246, 18), study.styles, 350)
    title = f"Each dot is a bag; {found.trend} rises →" if found.trend else "Each dot is a bag"
    panel.caption(f"{name} map", (_MAP[0], 51), title, 16, room=_MAP[2])
    axes = Axes.around(found.places, _MAP)
    axes.draw(panel, f"{name} map", ticks=(0, 0))
    places = spread_on(panel, axes(found.places), 14, 80)
    radius = max(crowded_radius(places, 7), 3.5)
    for each in rarest_last(study.codes):
        style, tip = study.style_of(each), describe_bag(study, each)
        panel.dot(f"{name} {each}", places[each], radius, style, id=each, tip=tip)
    panel.dot(f"{name} picked", places[bag], radius + 6, INK, hollow=True)
    axes.note_outliers(panel, found.places, "bag")
    ordered = found.matrix[np.ix_(found.order, found.order)]
    panel.caption(f"{name} matrix", (_MATRIX[0], 51), "Bags by bags: strong is near", 16)
    panel.image(
        f"{name} matrix", _MATRIX, 1 - ordered / (np.quantile(ordered, 0.9) or 1), SHADE, smooth=False
    )
    _draw_neighbours(panel, study, found, bag, name)
    return panel


def _draw_neighbours(panel: Panel, study: Study, found: Likeness, bag: int, name: str) -> None:
    ranked, lengths = found.ranked(bag), found.matrix[bag]
    roles = {
        bag: "ringed bag",
        ranked[-1]: "farthest",
        **dict(zip(ranked[:2], ("nearest", "next"), strict=True)),
    }
    around = np.vstack([study.points[each] for each in roles])
    for position, other in enumerate(dict.fromkeys([bag, *ranked[:2], ranked[-1]])):
        box = (8 + 149 * position, 334, _CARD + 4, _CARD + 4)
        axes, key = Axes.around(around, box, margin=0.11), f"{name} card {position}"
        ties = int((lengths[ranked] == lengths[other]).sum())
        role = f"one of {ties} at" if ties > 1 and position else roles[other]
        words = f"{role} {number(lengths[other], 2)}" if position else role
        panel.heading(f"{key} role", (box[0], 299), words, 16, room=144)
        panel.caption(key, (box[0], 319), study.names[other], 16, study.style_of(other).colour, room=144)
        if position and not study.image_side:
            panel.cloud(key, axes(study.points[bag][:500]), 2.5, FAINT, tip="the ringed bag")
        draw_card(panel, study, other, axes, 3.5, f"{key} ", id=other, group="")
