"""The chosen distance between bags, which follows the visitor from page to page."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np

from milcore.bags import Array, BagSet
from milcore.distances import DISTANCES, GROUNDS, distance_info, estimated_seconds, pairwise, with_omega
from pages.common.compute import Compute
from pages.common.settings import Between, OneOf, Position, Settings, index_of
from pages.drawing import Study
from pages.drawing.matrix import class_sorted
from pages.drawing.text import number

DISTANCE_SETTINGS = ("metric", "ground", "position", "penalty")
METRIC_TITLES = {name: info.title for name, info in DISTANCES.items()}
BOTH_NAMES = METRIC_TITLES | {
    "minmin": "minmin (single link)",
    "meanmin": "meanmin (SMD)",
    "meanmean": "meanmean (avg. link)",
    "matching": "matching (MMD)",
}
"""Each distance's title, with the lecture's name where that is another."""

Metric: TypeAlias = Annotated[str, OneOf(DISTANCES)]


@dataclass(frozen=True)
class ChosenDistance:
    """A distance with its parameters, as the library's functions and classifiers take them."""

    metric: Any
    """A name, or in a notebook a function of two arrays."""
    params: dict[str, Any]

    def on(self, study: Study) -> "ChosenDistance":
        """Add the study's ω, which the bare functions need and an estimator finds for itself."""
        return ChosenDistance(self.metric, with_omega(self.metric, self.params, study.bags))

    def seconds(self, data: BagSet) -> float:
        """Forecast the time for the distances between all these bags."""
        return estimated_seconds(data, self.metric, self.ground)

    @property
    def ground(self) -> str:
        return self.params.get("ground", "euclidean")

    @property
    def title(self) -> str:
        if "position" in self.params:
            return f"dial at {number(self.params['position'])}"
        return distance_info(self.metric).title

    @property
    def code(self) -> str:
        arguments = {"metric": self.metric, **self.params}
        return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


@dataclass(frozen=True)
class DistanceSettings(Settings):
    """The settings of a page that measures distances between bags."""

    metric: Metric = "meanmin"
    ground: Annotated[str, OneOf(GROUNDS)] = "euclidean"
    position: Annotated[float, Between(-1, 1)] = -0.5
    penalty: Annotated[float | None, Between(0, 1e15)] = None

    def distance(self, metric: str | None = None) -> ChosenDistance:
        """Return the chosen distance, or another one, with the position or penalty that it takes."""
        metric = metric or self.metric
        params = {name: getattr(self, name, None) for name in distance_info(metric).parameters}
        return ChosenDistance(metric, {name: value for name, value in params.items() if value is not None})


@dataclass(frozen=True)
class PairSettings(Settings):
    """The settings of a page that looks at two bags, A and B."""

    a: Position = None
    b: Position = None

    def pair(self, study: Study, usual: tuple[int, int] | None = None) -> tuple[int, int]:
        """Return the indices of both bags. By default they are the first two of the positive class."""
        first, second = usual or np.resize(class_sorted(study), 2).tolist()
        return index_of(self.a, len(study.data), first), index_of(self.b, len(study.data), second)


def distance_matrix(study: Study, compute: Compute, chosen: ChosenDistance) -> Array:
    """Measure the distances between all the study's scaled bags."""
    seconds = chosen.seconds(study.data)
    label, chosen = f"Measuring {chosen.title} between all bags", chosen.on(study)
    return compute(label, pairwise, study.bags, metric=chosen.metric, seconds=seconds, **chosen.params)
