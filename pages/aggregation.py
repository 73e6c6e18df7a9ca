"""The simplest way with bags: collapse each to one vector, and see what is lost."""

from typing import Any

import streamlit as st

from milcore.classify import CLASSIFIERS, AggregateClassifier, DissimilarityClassifier
from milcore.evaluation import CrossValidation
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.layout.page import Presets, class_problem, control_row, details, need_classes, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import ChosenDistance
from pages.kit.stage import player
from pages.scenes.aggregation import SUMMARIES, collapse_frames, cost_frames

PRESETS: Presets = {
    "Small and by hand": {"data": "centroid-works", "bags": 6},
    "Centroids are enough": {"data": "centroid-works"},
    "Boxes see the spread": {"data": "distribution", "alpha": 0.5, "summary": "minimax"},
    "Fails: only the shape differs": {"data": "centroid-fails"},
}
SCENES_EXAMPLES: Presets = {
    "lost": {"data": "centroid-fails", "bags": 20},
    "cost": {"data": "centroid-fails"},
}

study = start_page("Aggregation", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
summary: Any = controls.read_choice("summary", SUMMARIES)


def tested(name: Any) -> CrossValidation:
    model, seconds = (
        AggregateClassifier(name, scale=study.scale),
        CLASSIFIERS[name].estimated_seconds(study.data),
    )
    return held_out(study, SUMMARIES[name], model, seconds=seconds)


def show_collapse() -> None:
    with control_row():
        controls.select("summary", "Collapse each bag to its", SUMMARIES, buttons=True)
        bag = controls.select_bag(study, width=190)
    result = class_problem(study) or tested(summary)
    if not isinstance(result, str):
        view.publish(auc=result.auc)
    frames = collapse_frames(study, summary, bag, result)
    player(frames, "collapse", pace=3, on_pick=lambda event: controls.choose_bag(bag=event.id[0]))


def show_cost() -> None:
    need_classes(study, PRESETS)
    meanmin, model = (
        ChosenDistance("meanmin", {"ground": "euclidean"}),
        DissimilarityClassifier(scale=study.scale),
    )
    aucs = {name: tested(name).auc for name in SUMMARIES}
    aucs["whole"] = held_out(study, "meanmin", model, distance=meanmin).auc
    view.publish(**{f"{name}_auc": auc for name, auc in aucs.items()})
    player(cost_frames(study, aucs), "cost")


# On the visitor's own data the second scene would repeat the first.
failure = [Scene("lost", "When it fails", show_collapse)] * (
    not view.has_chosen_data() or view.get("scene") == "lost"
)
show_scenes(
    Scene("collapse", "Collapse", show_collapse),
    *failure,
    Scene("cost", "What it costs", show_cost, ("cost",)),
)

with details("When aggregation works"):
    st.markdown(
        "Either summary costs $O(|B|\\,d)$, and any ordinary classifier can take the result; here it is a "
        "linear SVM. A centroid describes a bag well if all its instances come from one distribution. It "
        "loses the bag's size, its shape and any single odd instance. A box keeps each feature's extremes, "
        "but not which values occur together."
    )
if not class_problem(study):
    code = f"""
from milcore.classify import AggregateClassifier
from milcore.evaluation import cross_validate
model = AggregateClassifier({summary!r}, scale={study.scale!r})
auc = {held_out_code(study, "model")}.auc
print(auc)
"""
    show_code(study, code)
