"""Two distances between all bags: as matrices, and as maps of the space in which a classifier works."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import CrossValidation
from pages.common.compute import Compute
from pages.common.distance import ChosenDistance
from pages.common.models import held_out
from pages.drawing import Frame, Study
from pages.drawing.crowding import spread
from pages.drawing.glossary import term
from pages.drawing.groups import map_figure
from pages.drawing.matrix import bag_markers, matrix_figure, named_rings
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

    maps = [
        map_figure(
            xy,
            [*bag_markers(study, xy, size=11), named_rings(xy[list(pair)], "AB")],
            title=side.title,
            uirevision=side.title,
        )
        for side, xy in zip(sides, (spread(xy, (np.ptp(xy) or 1) / 30, np.inf) for xy in places), strict=True)
    ]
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
    return sentence(
        "A classifier on those rows, tested on unseen bags, reaches {} <b>{:.0f} with {}</b> and {:.0f} "
        "with {}: {}.",
        term("AUC"),
        100 * best.auc,
        better.title,
        100 * other.auc,
        worse.title,
        "too close to call" if close else f"a lead of {lead} points",
    )
