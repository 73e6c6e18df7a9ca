"""k-NN on the bag distances, beside k-NN in dissimilarity space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_legend
from pages.drawing.crowding import rarest_last, spread_on
from pages.drawing.glossary import term
from pages.drawing.text import sentence
from pages.drawing.theme import INK

_TITLES = ["On the distances", "In dissimilarity space"]


def nearest_two_ways(matrix: Array, bag: int, k: int) -> tuple[Array, Array]:
    """Return a held-out bag's k nearest: by its row of the matrix, and by the distances between rows."""
    others = np.delete(np.arange(len(matrix)), bag)
    between_rows = np.linalg.norm(matrix[np.ix_(others, others)] - matrix[bag, others], axis=1)
    direct, by_rows = (others[np.argsort(d, kind="stable")[:k]] for d in (matrix[bag, others], between_rows))
    return direct, by_rows


def space_frames(
    study: Study, bag: int, maps: Sequence[Array], nearest: Sequence[Array], aucs: Sequence[float]
) -> list[Frame]:
    """Return the steps. Each sequence has an entry for the distances, and one for dissimilarity space."""

    def frame(words: str, count: int, hint: str = "") -> Frame:
        titles = [f"{title}: AUC {100 * auc:.0f}" for title, auc in zip(_TITLES, aucs, strict=True)]
        titles = titles if hint else _TITLES
        panels = [_map(study, bag, maps[side], nearest[side], titles[side], side) for side in range(count)]
        return Frame(words, [drawing(panels, "Maps of the bags, with one bag's nearest")], hint=hint)

    space, shared = term("dissimilarity space", "DissimilarityClassifier"), len({*nearest[0]} & {*nearest[1]})
    rows = "In {} it asks which bags are as near to <i>all</i> bags as this one is. The two share {} of {}."
    result = "On unseen bags, plain k-NN reaches {} <b>{:.0f}</b>, and k-NN in {} <b>{:.0f}</b>."
    return [
        frame(
            f"Each mark is a bag, on a flattened map. Plain k-NN asks which are near bag {study.names[bag]}.",
            1,
        ),
        frame(sentence(rows, space, shared, len(nearest[0])), 2),
        frame(sentence(result, term("AUC"), 100 * aucs[0], space, 100 * aucs[1]), 2, "Click a bag."),
    ]


def _map(study: Study, bag: int, xy: Array, nearest: Array, title: str, side: int) -> Panel:
    panel, axes = Panel(590), Axes.around(xy, (10, 36, 560, 380))
    axes.draw(panel, f"map {side}", ticks=(0, 0))
    panel.heading(f"title {side}", (10, 16), title, 21)
    if not side:
        draw_legend(panel, "classes", (10, 434), study.legend, 560)
    radius = 8 if len(xy) <= 40 else 5 if len(xy) <= 400 else 3
    places = spread_on(panel, axes(xy), 2.5 * radius, 8 * radius)
    for other in rarest_last(study.codes):
        size, opacity = (radius + 2, 1) if other == bag or other in nearest else (radius, 0.45)
        look: Any = {"opacity": opacity, "id": (other,), "tip": describe_bag(study, other)}
        panel.dot(f"bag {side} {other}", places[other], size, study.style_of(other), **look)
    for other in nearest:
        panel.line(f"near {side} {other}", places[bag], places[other], INK, 1.5)
    panel.dot(f"asked {side}", places[bag], 18, INK, hollow=True)
    panel.label(f"its name {side}", places[bag], study.names[bag], 17, gap=22)
    axes.note_outliers(panel, xy, "bag")
    return panel
