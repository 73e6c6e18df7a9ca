"""Two distances between all bags: as matrices, and as maps of the space in which a classifier works."""

from collections.abc import Sequence

from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import CrossValidation
from pages.common.compute import Compute
from pages.common.distance import ChosenDistance
from pages.common.models import held_out
from pages.drawing.figure import Frame, figure
from pages.drawing.glossary import term
from pages.drawing.matrix import bag_markers, matrix_figure, named_rings
from pages.drawing.study import Study
from pages.drawing.text import sentence

RULES = {"parzen": "Parzen", "knn": "k-NN", "ridge": "Ridge"}
_BARE = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}


def tested(study: Study, compute: Compute, side: ChosenDistance, rule: str) -> CrossValidation:
    model = DissimilarityClassifier(side.metric, rule, scale=study.scale, **side.params)
    return held_out(study, compute, side.title, model, distance=side)


def matrix_frames(
    study: Study,
    pair: tuple[int, int],
    sides: Sequence[ChosenDistance],
    matrices: Sequence[Array],
    places: Sequence[Array],
    results: Sequence[CrossValidation],
) -> list[Frame]:
    """Without labels there are no ``results``."""
    scores = [f": AUC {100 * each.auc:.0f} ± {100 * each.standard_error:.0f}" for each in results] or ["", ""]

    def tables(titles: Sequence[str]) -> list[dict]:
        return [
            matrix_figure(study, matrix, pair, title=side.title + title)
            for side, matrix, title in zip(sides, matrices, titles, strict=True)
        ]

    maps = [
        figure(
            [*bag_markers(study, xy, size=11), named_rings(xy[list(pair)], "AB")],
            title=side.title,
            equal=True,
            xaxis=_BARE,
            yaxis=_BARE,
            uirevision=side.code,
        )
        for side, xy in zip(sides, places, strict=True)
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
