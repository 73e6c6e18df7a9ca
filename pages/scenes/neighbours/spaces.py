"""k-NN on the bag distances, beside k-NN in dissimilarity space."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.cards import describe_bag
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import sentence
from pages.drawing.theme import INK


def nearest_two_ways(matrix: Array, bag: int, k: int) -> tuple[Array, Array]:
    """A held-out bag's k nearest: by its row of the matrix, and by the distances between whole rows."""
    others = np.delete(np.arange(len(matrix)), bag)
    between_rows = np.linalg.norm(matrix[np.ix_(others, others)] - matrix[bag, others], axis=1)
    direct, by_rows = (others[np.argsort(d, kind="stable")[:k]] for d in (matrix[bag, others], between_rows))
    return direct, by_rows


def space_frames(
    study: Study, bag: int, maps: Sequence[Array], nearest: Sequence[Array], aucs: Sequence[float]
) -> list[Frame]:
    """Each sequence has an entry for the distances, and one for dissimilarity space."""
    titles = ("On the distances", "In dissimilarity space")

    def frame(words: str, count: int, scored: bool = False) -> Frame:
        named = [title + f": AUC {100 * auc:.0f}" * scored for title, auc in zip(titles, aucs, strict=True)]
        panels = [_map(study, bag, maps[side], nearest[side], named[side], side) for side in range(count)]
        return Frame(
            words, [drawing(panels, "Maps of the bags, with one bag's nearest")], hint="Click a bag." * scored
        )

    shared = len(np.intersect1d(nearest[0], nearest[1]))
    return [
        frame(
            sentence(
                "Each mark is a bag, on a flattened map. Plain k-NN asks which bags are near bag {}.",
                study.names[bag],
            ),
            1,
        ),
        frame(
            sentence(
                "In {} it asks which bags are as near to <i>all</i> bags as this one is. The two share {} "
                "of {}.",
                term("dissimilarity space", "DissimilarityClassifier"),
                shared,
                len(nearest[0]),
            ),
            2,
        ),
        frame(
            sentence(
                "On unseen bags, plain k-NN reaches {} <b>{:.0f}</b>, and k-NN in dissimilarity space "
                "<b>{:.0f}</b>.",
                term("AUC"),
                100 * aucs[0],
                100 * aucs[1],
            ),
            2,
            True,
        ),
    ]


def _map(study: Study, bag: int, xy: Array, nearest: Array, title: str, side: int) -> Panel:
    panel, axes = Panel(590), Axes.around(xy, (10, 36, 560, 400))
    axes.draw(panel, f"map {side}", ticks=(0, 0))
    panel.text(f"title {side}", (10, 16), title, 21, INK, "start", bold=True)
    places = axes(xy)
    for other, place in enumerate(places):
        is_involved = other == bag or other in nearest
        radius = 10 if is_involved else 8 if len(xy) <= 40 else 5 if len(xy) <= 400 else 3
        panel.dot(
            f"bag {side} {other}",
            place,
            radius,
            study.style_of(other),
            opacity=1 if is_involved else 0.45,
            id=(other,),
            tip=describe_bag(study, other),
        )
    for other in nearest:
        panel.line(f"near {side} {other}", places[bag], places[other], INK, 1.5)
    panel.dot(f"asked {side}", places[bag], 18, INK, hollow=True)
    axes.note_outliers(panel, xy, "bag")
    return panel
