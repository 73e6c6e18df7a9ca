"""The Distances page: the dial from minmin through meanmin to Hausdorff."""

import streamlit as st

from milcore.bags import Array
from milcore.distances import DISTANCES, Explanation, estimated_seconds, explain
from milcore.evaluation import dial_curve, feasible_folds
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study
from pages.kit.drawing.stage import Pointer, player
from pages.kit.drawing.text import number
from pages.kit.layout.page import class_problem, prose
from pages.kit.settings import view
from pages.parts.distances.dial_figures import POSITIONS, dial_steps

_BAGS_FITTED_IN_A_SECOND = 2400


def show_dial(study: Study, a: int, b: int, ground: str, rule: str) -> None:
    def pick_position(event: Pointer) -> None:
        if event.figure == 1:
            view.update(position=min(max(round(event.x, 1), -1), 1) + 0.0)

    st.header("The dial", anchor="dial")
    curve = None
    if not class_problem(study):
        n_folds = feasible_folds(study.data)
        curve = compute(
            study,
            "Cross-validating along the dial",
            dial_curve,
            study.data,
            classifier=rule,
            ground=ground,
            scale=study.scale,
            n_folds=n_folds,
            random_state=study.seed,
            seconds=_forecast(study, ground, n_folds),
        )
        view.publish(dial_aucs=curve.aucs, best_position=curve.best_position, best_auc=curve.aucs.max())
    explanations = compute(study, "Finding the links", _explain_all, study.bags[a], study.bags[b], ground)
    index = player(
        dial_steps(study, a, b, ground, explanations, curve),
        "dial",
        pace=0.4,
        on_click=pick_position,
    )
    view.publish(position=POSITIONS[index], dial_links=len(explanations[index].links))
    with prose("dial"):
        peak = ""
        if curve is not None:
            peak = (
                f" The peak is at t = {number(curve.best_position)}, with AUC {100 * curve.aucs.max():.0f}."
                " That position is read off the test folds, so its AUC flatters; AutoClassifier "
                "chooses on training bags alone."
            )
        st.caption(DISTANCES["dial"].summary + peak)


def _forecast(study: Study, ground: str, n_folds: int) -> float:
    measuring = 2 * estimated_seconds(study.data, "dial", ground) * (n_folds if study.scale else 1)
    return measuring + len(POSITIONS) * n_folds * (len(study.data) / _BAGS_FITTED_IN_A_SECOND) ** 3


def _explain_all(a: Array, b: Array, ground: str) -> list[Explanation]:
    return [explain(a, b, "dial", position=position, ground=ground) for position in POSITIONS]
