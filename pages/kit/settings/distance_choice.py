"""The controls that choose a distance between bags. The choice follows the visitor from page to page."""

import math
from dataclasses import dataclass
from typing import Any

from milcore.bags import Array
from milcore.distances import DISTANCES, GROUNDS, estimated_seconds, pairwise, with_omega
from pages.drawing.study import Study
from pages.drawing.text import number
from pages.kit.computing.compute import compute
from pages.kit.settings import controls, view

METRIC_TITLES = {name: info.title for name, info in DISTANCES.items()}
BOTH_NAMES = METRIC_TITLES | {
    "minmin": "minmin (single link)",
    "meanmin": "meanmin (SMD)",
    "meanmean": "meanmean (avg. link)",
    "matching": "matching (MMD)",
}
"""With the lecture's name, where it has another."""
DEFAULT_POSITION = -0.5


@dataclass(frozen=True)
class ChosenDistance:
    metric: str
    params: dict[str, Any]
    """For ``distance``, ``explain``, ``pairwise`` and the classifiers."""

    def on(self, study: Study) -> "ChosenDistance":
        """Add the study's ω, which the bare functions need and an estimator finds for itself."""
        return ChosenDistance(self.metric, with_omega(self.metric, self.params, study.bags))

    @property
    def title(self) -> str:
        return (
            f"dial at {number(self.params['position'])}"
            if self.metric == "dial"
            else METRIC_TITLES[self.metric]
        )

    @property
    def code(self) -> str:
        return ", ".join(
            f"{name}={value!r}" for name, value in {"metric": self.metric, **self.params}.items()
        )


def read_distance(default: str = "meanmin") -> ChosenDistance:
    return with_settings(
        controls.read_choice("metric", DISTANCES, default), controls.read_choice("ground", GROUNDS)
    )


def choose_distance(default: str = "meanmin", setter: controls.Setter = view.update) -> ChosenDistance:
    """Call it inside a ``control_row``."""
    metric = controls.select("metric", "Distance", BOTH_NAMES, default, setter=setter, width=200)
    ground = choose_ground()
    if metric == "dial":
        controls.slider("position", "Position t", -1.0, 1.0, DEFAULT_POSITION, 0.1, width=170)
    if metric == "matching":
        choose_penalty(ground)
    return with_settings(metric, ground)


def choose_ground() -> str:
    titles = {name: info.title for name, info in GROUNDS.items()}
    return controls.select("ground", "Ground distance", titles, width=170)


def choose_penalty(ground: str) -> float | None:
    return controls.optional_number(
        "penalty",
        "Penalty w",
        0.0,
        1e15,
        placeholder="1" if ground == "cosine" else "d(x, mean)",
        help="What an instance without a partner costs. Empty means its distance to the mean instance.",
        width=170,
    )


def with_settings(metric: str, ground: str) -> ChosenDistance:
    """A distance with the view's position or penalty, where it takes one."""
    params: dict[str, Any] = {"ground": ground}
    if metric == "dial":
        params["position"] = controls.read_number("position", DEFAULT_POSITION, -1, 1)
    if metric == "matching" and not math.isnan(penalty := controls.read_number("penalty", math.nan, 0)):
        params["penalty"] = penalty
    return ChosenDistance(metric, params)


def distance_matrix(study: Study, chosen: ChosenDistance) -> Array:
    """Between all the study's scaled bags."""
    seconds = estimated_seconds(study.data, chosen.metric, chosen.params["ground"])
    label, chosen = f"Measuring {chosen.title} between all bags", chosen.on(study)
    return compute(study, label, pairwise, study.bags, metric=chosen.metric, seconds=seconds, **chosen.params)
