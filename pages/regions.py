"""A region that touches every positive bag and no negative one, and four more ways to find it."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import Array
from milcore.classify import CLASSIFIERS
from pages.kit.computing import models
from pages.kit.computing.compute import compute
from pages.kit.layout.page import Presets, details, need_classes, offer_example, start_page
from pages.kit.layout.scenes import Scene, open_scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, player
from pages.scenes.emdd.plot import FEW_BAGS, Plot
from pages.scenes.emdd.script import fitting_code
from pages.scenes.regions import idea
from pages.scenes.regions.beside import beside_frames
from pages.scenes.regions.methods import accepted_bags, method_frames
from pages.scenes.regions.table import model_table

PRESETS: Presets = {
    "Small first": {"data": "letters"},
    "One concept: all find it": {"data": "concept", "m": 15},
    "An irrelevant feature": {"data": "strip", "scene": "apr"},
    "No single region decides": {"data": "distribution", "alpha": 0.75, "scene": "mitree"},
}
SCENES_EXAMPLES: Presets = {"beside": {"data": "concept", "m": 7, "bags": 40}}
METHODS = {
    "diverse-density": (
        r"P(B) = 1 - \textstyle\prod_{x \in B} (1 - p(x))",
        "The same $p$ and NLDD as in EM-DD, but every instance counts, and NLDD is lowered directly from "
        "several starts. Nearly equal optima are averaged. The shade is the "
        "diverse density at the best optimum's scales. On a ring $p = 1/2$. It is no border: "
        "a bag is accepted if its score passes a threshold that was fitted to the training bags. "
        "One step of the descent costs $O(knd)$.",
        "model.concept_, model.scales_",
    ),
    "apr": (
        r"\text{score}(B) = \textstyle\max_{x \in B} \min_d \min(x_d - \text{low}_d,\ \text{high}_d - x_d)",
        "The box grows from a seed until it holds an instance of each positive bag, and keeps the features "
        "that shut out negative instances. Its faces then move to where they best split the training bags. "
        "There are $n^k$ boxes to choose from, and the greedy growth costs $O(k^2 nd)$.",
        "model.box_",
    ),
    "miles": (
        r"\text{score}(B) = c + \textstyle\sum_x w_x \max_{b \in B} \exp(-\lVert x - b \rVert^2 / \sigma^2)",
        "Each training instance $x$ is a feature of bags, and an L1 penalty leaves few with a weight, for or "
        "against the positive class. $\\sigma$ is chosen on the training bags, and is in scaled units. The "
        "features cost $O(k^2 n^2 d)$.",
        "model.instances_, model.coef_",
    ),
    "mitree": (
        r"B \text{ is positive} \iff \text{some } x \in B \text{ meets some rule}",
        "The tree always splits the node that could explain the most positive bags. A nearly pure node "
        "becomes a rule, and the bags that it explains retire. One level costs $O(knd \\log kn)$.",
        "model.describe(data.feature_names)",
    ),
}

study = start_page("Regions", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
need_classes(study, PRESETS)
study = models.with_concept_class(study, "diverse-density")
method = controls.read_choice("method", METHODS)


def fit(name: str) -> Any:
    info, estimator = CLASSIFIERS[name], models.classifier(study, name)
    return models.fit(
        study, info.title, estimator, labels=study.is_positive, seconds=info.estimated_seconds(study.data)
    )


def own_box() -> Array:
    """The setting ``box``: two opposite corners, as places in the picture."""
    try:
        corners = np.array(view.get("box").split(","), dtype=float).reshape(2, 2)
    except ValueError:
        return idea.first_box(study)
    axes = Plot.of(study).axes
    return corners.clip(axes.low, axes.high) if np.isfinite(corners).all() else idea.first_box(study)


def drag_corner(event: Pointer) -> None:
    corners = own_box()
    corners[event.id] = event.x, event.y
    view.update(box=[f"{value:.5g}" for value in corners.ravel()])


def pick_candidate(event: Pointer) -> None:
    if isinstance(event.id, int):
        view.update(candidate=event.id + 1)


def open_method(event: Pointer) -> None:
    if event.id in METHODS:
        open_scene(event.id)


def show_idea() -> None:
    view.tie(("box", "candidate"), view.data_identity())
    tried, corners = compute(study, "Trying boxes", idea.candidates, study), own_box()
    picked = controls.read_number("candidate", 0, 0, len(tried[0]))
    view.publish(clean_boxes=int((tried[2] == 0).sum()), n_positive=int(study.is_positive.sum()))
    frames = idea.idea_frames(study, corners, tried, picked - 1 if picked else None)
    player(frames, "idea", pace=4, on_pick=pick_candidate, on_drag=drag_corner)
    label = study.classes[study.class_order[0]]
    show_code(
        study,
        f"""
        import math
        sizes = data.sizes[data.labels == {label!r}].tolist()
        n_positive, n_candidates = len(sizes), math.prod(sizes)
        print(n_positive, math.log10(n_candidates))
        """,
    )


def show_method(name: str) -> None:
    # A lesson may ask the visitor to choose a method, and knows of that by the setting.
    if view.get("lesson") and name != method and not view.run().is_rehearsal:
        view.update(method=name)
    (formula, explanation, learned), model = METHODS[name], fit(name)
    accepted = compute(study, "Classifying", accepted_bags, study, model)
    if name == method or not view.run().is_rehearsal:
        view.publish(caught=int(accepted[study.is_positive].sum()))
        view.publish(false_alarms=int(accepted[~study.is_positive].sum()))
    frames = compute(study, "Drawing the region", method_frames, study, name, model, fit("emdd"), formula)
    player(frames, name, pace=4)
    with details("The model in numbers"):
        st.dataframe(model_table(study, name, model))
    with details("More on this method, and its cost"):
        st.markdown(f"{explanation} Here $k$ bags have $n$ instances of $d$ features each.")
    ending = f"caught = model.predict(data)[y].sum()\nprint({learned}, caught)"
    show_code(study, fitting_code(study, model) + ending)


def show_beside() -> None:
    if len(study.data) < FEW_BAGS:
        offer_example(f"A test on {len(study.data)} bags says little.")
    fitted = {name: fit(name) for name in (*METHODS, "emdd")}
    results = {
        name: models.held_out(
            study,
            CLASSIFIERS[name].title,
            models.classifier(study, name),
            study.is_positive,
            CLASSIFIERS[name].estimated_seconds(study.data),
        )
        for name in fitted
    }
    view.publish(**{f"{name.replace('-', '_')}_auc": result.auc for name, result in results.items()})
    view.publish(auc=results[method].auc)
    frames = compute(study, "Drawing the regions", beside_frames, study, fitted, results)
    player(frames, "beside", pace=4, on_click=open_method)
    show_code(study, fitting_code(study, fitted[method], tested=True) + "print(auc)")


show_scenes(
    Scene("idea", "The idea", show_idea),
    *(Scene(name, CLASSIFIERS[name].title, partial(show_method, name)) for name in METHODS),
    Scene("beside", "All five", show_beside, ("beside",)),
    placeless=method,
)
