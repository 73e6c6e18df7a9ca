"""Two distances between all bags: as matrices, and as maps of the space in which a classifier works."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import CrossValidation
from pages.common import Compute
from pages.common.distance import ChosenDistance
from pages.common.models import held_out
from pages.drawing import Frame, Study
from pages.drawing.crowding import SPREAD_NOTE, spread
from pages.drawing.figure import rings
from pages.drawing.glossary import term
from pages.drawing.groups import map_figure
from pages.drawing.matrix import bag_markers, matrix_figure
from pages.drawing.text import sentence

RULES = {"parzen": "Parzen", "knn": "k-NN", "ridge": "Ridge"}


def tested(
    study: Study, compute: Compute, side: ChosenDistance, rule: str, labels: Array | None = None
) -> CrossValidation:
    """Cross-validate a classifier in the distance's dissimilarity space."""
    model = DissimilarityClassifier(side.metric, rule, scale=study.scale, **side.params)
    return held_out(study, compute, side.title, model, labels, distance=side)


def matrix_frames(
    study: Study,
    pair: tuple[int, int],
    sides: Sequence[ChosenDistance],
    matrices: Sequence[Array],
    places: Sequence[Array],
    results: Sequence[CrossValidation],
) -> list[Frame]:
    """Draw the matrices, the maps, and the matrices again with their ``results``, if there are any."""
    scores = [f": AUC {100 * each.auc:.0f} ± {100 * each.standard_error:.0f}" for each in results] or ["", ""]

    def tables(titles: Sequence[str]) -> list[dict]:
        return [
            matrix_figure(study, matrix, pair, title=side.title + title)
            for side, matrix, title in zip(sides, matrices, titles, strict=True)
        ]

    maps = []
    for side, exact in zip(sides, places, strict=True):
        xy, sides_of = spread(exact, (np.ptp(exact) or 1) / 30, np.inf), ["top center", "bottom center"]
        named = rings(
            xy[list(pair)], mode="markers+text", text=["A", "B"], textposition=sides_of, cliponaxis=False
        )
        traces, note = [*bag_markers(study, xy, 11), named], "" if xy is exact else SPREAD_NOTE
        maps.append(map_figure(xy, traces, note, title=side.title, uirevision=side.title))
    frames = [
        Frame(
            "The distance from every bag to every bag, sorted by class. A strong shade means near. Do the "
            "classes form blocks?",
            tables(["", ""]),
            hint="Click a cell to pick its two bags.",
        ),
        Frame(
            sentence(
                "A bag's row is an ordinary vector, its place in {}. These maps show that space's two "
                "principal components.",
                term("dissimilarity space", "DissimilarityClassifier"),
            ),
            maps,
            hint="Click a point to make it bag A.",
        ),
    ]
    return frames + ([Frame(_verdict(sides, results), tables(scores))] if results else [])


def _verdict(sides: Sequence[ChosenDistance], results: Sequence[CrossValidation]) -> Markup:
    (better, best), (worse, other) = sorted(zip(sides, results, strict=True), key=lambda pair: -pair[1].auc)
    lead = round(100 * best.auc) - round(100 * other.auc)
    close = best.auc - other.auc <= best.standard_error + other.standard_error
    scores = sentence(
        "<b>{:.0f} with {}</b> and {:.0f} with {}", 100 * best.auc, better.title, 100 * other.auc, worse.title
    )
    verdict = "too close to call" if close else f"a lead of {lead} points"
    return sentence(
        "On unseen bags, a classifier on those rows reaches {} {}: {}.", term("AUC"), scores, verdict
    )
