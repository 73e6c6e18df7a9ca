"""A region that touches every positive bag and no negative one, and four more ways to find it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from milcore.bags import Array
from milcore.classify import CLASSIFIERS
from pages.common import Compute, Page, Pointer, Scene, Screen, Settings, models
from pages.common.page import need_classes
from pages.common.settings import PLOT_SETTINGS, SOURCE_SETTINGS, Between, OneOf, Place, ResetBy, significant
from pages.drawing import Study
from pages.drawing.concept.plot import FEW_BAGS, Plot
from pages.scenes.regions import idea
from pages.scenes.regions.beside import beside_frames
from pages.scenes.regions.learned import model_table
from pages.scenes.regions.methods import accepted_bags, method_frames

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
"""Each method's formula, its explanation, and the code for what it has learned."""


@dataclass(frozen=True)
class RegionSettings(Settings):
    box: Place = ()
    """Two opposite corners of the visitor's own box."""
    candidate: Annotated[int, Between(0), ResetBy(*SOURCE_SETTINGS, *PLOT_SETTINGS)] = 0
    """The candidate box that was clicked, from 1."""
    method: Annotated[str, OneOf(METHODS)] = "diverse-density"
    """The method that the facts and the code are about, outside the methods' own scenes."""

    @property
    def shown_method(self) -> str:
        return self.scene if self.scene in METHODS else self.method


def the_idea(study: Study, settings: RegionSettings, compute: Compute) -> Screen:
    """Let the visitor drag a box, and then try many."""
    tried = compute("Trying boxes", idea.candidates, study)
    picked = min(settings.candidate, len(tried[0]))
    code = f"""
import math
sizes = data.sizes[data.labels == {study.classes[study.class_order[0]]!r}].tolist()
n_positive, n_candidates = len(sizes), math.prod(sizes)
print(n_positive, math.log10(n_candidates))
"""

    def drag_corner(settings: RegionSettings, event: Pointer) -> RegionSettings:
        corners = _own_box(study, settings)
        corners[event.id] = event.x, event.y
        return replace(settings, box=significant(corners.ravel()))

    return Screen(
        idea.idea_frames(study, _own_box(study, settings), tried, picked - 1 if picked else None),
        {"clean_boxes": int((tried[2] == 0).sum()), "n_positive": int(study.is_positive.sum())},
        code,
        on_pick=_pick_candidate,
        on_drag=drag_corner,
    )


def one_method(name: str, study: Study, settings: RegionSettings, compute: Compute) -> Screen:
    """Show the region that one of ``METHODS`` learns."""
    (formula, _, learned), model = METHODS[name], _fit(study, compute, name)
    accepted, facts = compute("Classifying", accepted_bags, study, model), {}
    if name == settings.shown_method:
        facts = {
            "caught": accepted[study.is_positive].sum(),
            "false_alarms": accepted[~study.is_positive].sum(),
        }
    emdd = _fit(study, compute, "emdd")
    return Screen(
        compute("Drawing the region", method_frames, study, name, model, emdd, formula),
        facts,
        models.fitting_code(study, model)
        + f"caught = model.predict(data)[y].sum()\nprint({learned}, caught)",
        tables={"The model in numbers": model_table(study, name, model)},
    )


def all_five(study: Study, settings: RegionSettings, compute: Compute) -> Screen:
    """Set the four methods' regions and EM-DD's side by side, each with its AUC."""
    fitted, results = {}, {}
    for name in (*METHODS, "emdd"):
        info, estimator = CLASSIFIERS[name], models.classifier(study, name)
        fitted[name], seconds = _fit(study, compute, name), info.estimated_seconds(study.data)
        results[name] = models.held_out(study, compute, info.title, estimator, study.is_positive, seconds)
    facts = {f"{name.replace('-', '_')}_auc": result.auc for name, result in results.items()}
    return Screen(
        compute("Drawing the regions", beside_frames, study, fitted, results),
        facts | {"auc": results[settings.shown_method].auc},
        models.fitting_code(study, fitted[settings.shown_method], tested=True) + "print(auc)",
        remark=f"A test on {len(study.data)} bags says little." if len(study.data) < FEW_BAGS else "",
        on_click=_open_method,
    )


def _fit(study: Study, compute: Compute, name: str) -> Any:
    info, estimator = CLASSIFIERS[name], models.classifier(study, name)
    seconds = info.estimated_seconds(study.data)
    return models.fit(study, compute, info.title, estimator, labels=study.is_positive, seconds=seconds)


def _own_box(study: Study, settings: RegionSettings) -> Array:
    if len(settings.box) != 4:
        return idea.first_box(study)
    axes = Plot.of(study).axes
    return np.reshape(settings.box, (2, 2)).clip(axes.low, axes.high)


def _pick_candidate(settings: RegionSettings, event: Pointer) -> RegionSettings:
    return replace(settings, candidate=event.id + 1) if isinstance(event.id, int) else settings


def _open_method(settings: RegionSettings, event: Pointer) -> RegionSettings:
    return replace(settings, scene=event.id, frame=1) if event.id in METHODS else settings


PAGE = Page(
    "Regions",
    RegionSettings,
    scenes=[
        Scene("idea", "The idea", the_idea, applies=lambda study, _: not study.image_side),
        *(Scene(name, CLASSIFIERS[name].title, partial(one_method, name)) for name in METHODS),
        Scene("beside", "All five", all_five, {"data": "concept", "m": 7, "bags": 40}),
    ],
    presets={
        "Seven lettered bags": {"data": "letters"},
        "One concept: all find it": {"data": "concept", "m": 15},
        "An irrelevant feature": {"data": "strip", "scene": "apr"},
        "No single region decides": {"data": "distribution", "alpha": 0.75, "scene": "mitree"},
    },
    check=need_classes,
    one_sided="diverse-density",
    answer="diverse-density",
)
