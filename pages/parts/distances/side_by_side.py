"""The Distances page: two distances on the same data, and how well each separates the classes."""

from itertools import zip_longest

import pandas as pd
import streamlit as st

from milcore.classify import DissimilarityClassifier
from milcore.distances import estimated_seconds
from milcore.evaluation import CrossValidation, bag_map, cross_validate, feasible_folds
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study
from pages.kit.drawing.figure import figure
from pages.kit.drawing.matrix import bag_markers, cell_at, matrix_figure, named_rings
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.drawing.text import sentence
from pages.kit.layout.messages import say
from pages.kit.layout.page import class_problem, control_row, prose
from pages.kit.layout.takeaway import download_csv
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import METRIC_TITLES, ChosenDistance, distance_matrix, with_settings

RULES = {"parzen": "Parzen", "knn": "k-NN", "ridge": "Ridge"}


def show_side_by_side(study: Study, a: int, b: int, ground: str) -> tuple[list[ChosenDistance], str]:
    heading = st.empty()
    with control_row("sides"):
        sides = [
            with_settings(controls.select(name, label, METRIC_TITLES, default, width=150), ground)
            for name, label, default in (
                ("left", "On the left", "minmin"),
                ("right", "On the right", "meanmin"),
            )
        ]
        rule = controls.select("rule", "Classifier in dissimilarity space", RULES, buttons=True)
    heading.header(f"{sides[0].title} beside {sides[1].title}", anchor="beside")
    if problem := class_problem(study):
        results = []
        say("{} So there is no AUC, but the matrices and maps show which bags are alike.", problem)
    else:
        results = [_cross_validate(study, side, rule) for side in sides]
        view.publish(left_auc=results[0].auc, right_auc=results[1].auc)
        say("{}", _verdict(sides, results, rule))
    for column, name, side, result in zip_longest(st.columns(2), ("left", "right"), sides, results):
        with column:
            _show_side(study, a, b, name, side, result)
    with prose("sides"):
        st.caption(
            "Click a cell to pick its two bags, or a point of a map to pick bag A. On a map each bag is its "
            "row of the matrix, seen along two principal components. The classifier works on those rows."
        )
    return sides, rule


def _cross_validate(study: Study, side: ChosenDistance, rule: str) -> CrossValidation:
    model = DissimilarityClassifier(side.metric, rule, scale=study.scale, **side.params)
    n_folds = feasible_folds(study.data)
    # Scaling is fitted anew on each fold's training bags, and the distances with it.
    matrix = None if study.scale else distance_matrix(study, side)
    seconds = (
        n_folds * estimated_seconds(study.data, side.metric, side.params["ground"]) if study.scale else 0
    )
    settings = {
        "n_folds": n_folds,
        "random_state": study.seed,
        "pos_label": study.positive,
        "distances": matrix,
    }
    return compute(
        study,
        f"Cross-validating {side.title}",
        cross_validate,
        model,
        study.data,
        seconds=seconds,
        **settings,
    )


def _verdict(sides: list[ChosenDistance], results: list[CrossValidation], rule: str) -> str:
    (better, best), (worse, other) = sorted(zip(sides, results, strict=True), key=lambda pair: -pair[1].auc)
    lead = round(100 * best.auc) - round(100 * other.auc)
    close = best.auc - other.auc <= best.standard_error + other.standard_error
    return sentence(
        "With {}, <b>{}</b> reaches <b>AUC {:.0f}</b> and {} {:.0f} in {}-fold cross-validation: {}.",
        RULES[rule],
        better.title,
        100 * best.auc,
        worse.title,
        100 * other.auc,
        best.folds.n_folds,
        "too close to call" if close else f"a lead of {lead} points",
    )


def _show_side(
    study: Study, a: int, b: int, name: str, side: ChosenDistance, result: CrossValidation | None
) -> None:
    def pick_cell(event: Pointer) -> None:
        if event.figure == 0:
            row, column = cell_at(study, event.x, event.y)
            controls.choose_bag(a=row, b=column)

    matrix = distance_matrix(study, side)
    places = compute(study, "Mapping the bags", bag_map, matrix)
    score = f": AUC {100 * result.auc:.0f} ± {100 * result.standard_error:.0f}" if result else ""
    bare = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
    points = [*bag_markers(study, places.points, size=8), named_rings(places.points[[a, b]], "AB")]
    figures = [
        matrix_figure(study, matrix, (a, b), title=side.title + score, height=340),
        figure(
            points,
            height=270,
            x="dissimilarity space",
            equal=True,
            xaxis=bare,
            yaxis=bare,
            uirevision=side.code,
        ),
    ]
    plot(
        figures,
        name,
        columns=(1,),
        areas=("0", "1"),
        on_click=pick_cell,
        on_pick=lambda event: controls.choose_bag(a=event.id),
    )
    with prose(f"matrix-{name}"):
        ids = pd.Index(study.data.ids, name="bag")
        download_csv(f"{side.title} matrix", f"distances-{name}.csv", lambda: pd.DataFrame(matrix, ids, ids))
