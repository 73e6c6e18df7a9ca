"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.classify import CLASSIFIERS, EMDD
from milcore.evaluation import CrossValidation
from pages.kit.computing import models
from pages.kit.computing.compute import compute
from pages.kit.data.edits import dragger, settled, undo_button
from pages.kit.layout.page import (
    Presets,
    control_row,
    details,
    need_classes,
    offer_example,
    prose,
    start_page,
)
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, player
from pages.scenes.emdd.concept import H
from pages.scenes.emdd.landscape import landscape, landscape_frames
from pages.scenes.emdd.new_bags import new_bags_frames
from pages.scenes.emdd.plot import FEW_BAGS, Plot, in_true_concept
from pages.scenes.emdd.question import question_frames
from pages.scenes.emdd.restarts import restart_frames
from pages.scenes.emdd.script import fitting_code
from pages.scenes.emdd.steps import step_frames

PRESETS: Presets = {
    "Small first": {"data": "letters", "start": "3,6"},
    "It works on 100 bags": {"data": "concept", "m": 15, "start": "70,35"},
    "An irrelevant feature": {"data": "strip"},
    "A bad start": {"data": "concept", "m": 15, "start": "20,80"},
    "No concept at all": {"data": "distribution", "alpha": 1},
}
SCENES_EXAMPLES: Presets = {
    "landscape": {"data": "one-decides", "bags": 8, "size": 4, "from": "5,5"},
    "test": {"data": "concept", "m": 15},
}
GIVEN = "given"
"""The name of the run from the setting ``start``, which a click sets."""
USUAL_RESTARTS, MOST_RESTARTS = EMDD().n_restarts, 20

study = start_page("EM-DD", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
need_classes(study, PRESETS)
study = models.with_concept_class(study, "emdd")
is_example = "data" not in view.current().shared
n_restarts = controls.read_number("restarts", USUAL_RESTARTS, 1, MOST_RESTARTS)
# A start that was chosen on the lettered bags means nothing on another scene's own example.
start_setting = "from" if is_example and view.get("scene") in SCENES_EXAMPLES else "start"
view.tie(["start", "from"], study.scale, study.plane.features)
view.tie(["restart"], study.scale, study.positive)


def given_start() -> list[float] | None:
    """The chosen start, a place in the picture, as a point in the data's units."""
    try:
        x, y = map(float, view.get(start_setting).split(","))
    except ValueError:
        return None
    axes = Plot.of(study).axes
    return study.at(*np.clip([x, y], axes.low, axes.high)).tolist() if np.isfinite([x, y]).all() else None


start = given_start()
restarts = {str(number): f"Restart {number}" for number in range(1, n_restarts + 1)}
run_titles = {"best": "Best restart", **restarts} | ({GIVEN: "Chosen start"} if start else {})
shown = controls.read_choice("restart", run_titles, GIVEN if start else "best")


def estimator(**params: Any) -> EMDD:
    """With restarts, unless it gets a start."""
    return models.classifier(study, "emdd", **params or {"n_restarts": n_restarts})


def seconds(model: EMDD) -> float:
    runs = 1 if model.start else max(model.n_restarts, USUAL_RESTARTS)
    return CLASSIFIERS["emdd"].estimated_seconds(study.data) * runs / USUAL_RESTARTS


def fit(model: EMDD) -> EMDD:
    return models.fit(study, "EM-DD", model, labels=study.is_positive, seconds=seconds(model))


def held_out(model: EMDD) -> CrossValidation:
    return models.held_out(study, "EM-DD", model, study.is_positive, seconds(model))


def start_at(event: Pointer) -> None:
    view.update(**{start_setting: f"{event.x:.5g},{event.y:.5g}", "restart": None})


def drag(event: Pointer) -> None:
    if move := start_at if event.id == H else dragger(study):
        move(event)


def choose_restarts() -> None:
    controls.number("restarts", "Restarts", 1, MOST_RESTARTS, USUAL_RESTARTS, width=130)


def show_question() -> None:
    model = estimator(start=start or study.at(*study.xy.mean(axis=0)).tolist(), max_iter=0)
    guess = fit(model).history_[0]
    view.publish(start_nldd=guess.nldd, n_bags=len(study.data))
    frames = compute(study, "Drawing the bags", question_frames, study, settled(study), guess)
    player(frames, "question", pace=4, on_click=start_at, on_drag=drag)
    if view.get("edits"):
        with prose("undo"):
            undo_button()
    show_code(study, fitting_code(study, model) + "start_nldd = model.nldd_\nprint(start_nldd)")


def show_steps() -> None:
    model = estimator(start=start) if shown == GIVEN else estimator()
    fitted = fit(model)
    runs = fitted.restarts_
    position = min(int(shown), len(runs)) - 1 if shown in restarts else runs.index(fitted.history_)
    run, end = runs[position], runs[position][-1]
    view.publish(concept=end.h, scales=end.s, nldd=end.nldd, rounds=len(run) // 2 - 1)
    view.publish(in_concept=in_true_concept(study, end.h), n_bags=len(study.data))
    frames = compute(study, "Drawing the steps", step_frames, study, settled(study), run)
    at = player(frames, "emdd", run=(model, shown), pace=2, on_click=start_at, on_drag=drag)
    step = run[min(at, len(run) - 1)]
    view.publish(step_kind=step.kind, step_nldd=step.nldd, chosen=step.chosen)
    with prose("run"), control_row("run"):
        controls.select("restart", "Run", run_titles, shown, width=170)
        undo_button()
    with details("The concept, feature by feature"):
        table = pd.DataFrame({"h": end.h, "s": end.s}, pd.Index(study.data.feature_names, name="feature"))
        st.dataframe(table)
        download_csv("Concept and scales", "emdd-concept.csv", lambda: table)
    ending = f"end = model.restarts_[{position}][-1]\nconcept, scales, nldd = end.h, end.s, end.nldd\n"
    show_code(study, fitting_code(study, model) + ending + "print(concept, scales, nldd)")


def show_landscape() -> None:
    usual = fit(estimator())
    best, model = usual.history_[-1], estimator(start=start) if start else estimator()
    run = max(fit(model).restarts_, key=lambda run: run[-1].nldd)
    heights = compute(study, "Drawing the landscape", landscape, study, EMDD, best)
    view.publish(worst_nldd=run[-1].nldd, best_nldd=best.nldd)
    frames = landscape_frames(study, heights, run, best)
    player(frames, "landscape", run=model, on_click=start_at, on_drag=start_at)
    ending = "worst_nldd = max(run[-1].nldd for run in model.restarts_)\nprint(worst_nldd)"
    show_code(study, fitting_code(study, model) + ending)


def show_restarts() -> None:
    with control_row():
        choose_restarts()
    runs = fit(estimator()).restarts_
    nldds = np.array([run[-1].nldd for run in runs])
    view.publish(restart_nldds=nldds, best_nldd=nldds.min())
    frames = restart_frames(study, runs, min(int(shown), len(runs)) if shown in restarts else None)
    player(frames, "restarts", pace=3.5, on_pick=lambda event: view.update(restart=event.id))
    ending = "restart_nldds = [run[-1].nldd for run in model.restarts_]\nprint(restart_nldds)"
    show_code(study, fitting_code(study, estimator()) + ending)


def show_test() -> None:
    if len(study.data) < FEW_BAGS:
        offer_example(f"A test on {len(study.data)} bags says little.")
    from_start = estimator(start=start) if shown == GIVEN and not is_example else None
    usual = held_out(estimator())
    result = held_out(from_start) if from_start else None
    view.publish(auc=(result or usual).auc, restarts_auc=usual.auc)
    player(new_bags_frames(study, fit(estimator()).history_, usual, result), "test", pace=4)
    show_code(study, fitting_code(study, from_start or estimator(), tested=True) + "print(auc)")


show_scenes(
    Scene("question", "The question", show_question),
    Scene("steps", "Step by step", show_steps),
    Scene("landscape", "A bad start", show_landscape),
    Scene("restarts", "Restarts", show_restarts, ("restarts",)),
    Scene("test", "100 bags" if is_example else "New bags", show_test),
    placeless="steps",
)

with details("Formula and cost"):
    st.latex(r"p(x) = \exp\Big(-\sum_d s_d^2 (x_d - h_d)^2\Big) \qquad P(B) = \max_{x \in B} p(x)")
    st.latex(
        r"\mathrm{NLDD} = -\sum_{B\ \text{positive}} \log P(B) - \sum_{B\ \text{negative}} \log(1 - P(B))"
    )
    st.markdown(
        "A start gets the one scale for all features that suits it best, so the ring's size changes as you "
        "drag it. Of three or more classes, the positive one stands against the rest. With more than two "
        "features, shade and ring are a cut through $h$: an instance drawn inside the ring may lie far from "
        "$h$ in the directions not shown.\n\n"
        "For $k$ bags of $n$ instances with $d$ features, a round costs $O(knd)$."
    )
