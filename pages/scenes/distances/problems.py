"""The labelled bags that Separation and Why are about: the two small problems, or the visitor's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from milcore.bags import BagSet
from milcore.classify import DissimilarityClassifier
from milcore.distances import pairwise
from milcore.evaluation.samples import sample_size, seen_by, stratified_sample
from pages.common import Compute
from pages.common.data import examples
from pages.common.distance import ChosenDistance, distance_matrix
from pages.common.models import FEWEST_TO_PROPOSE
from pages.drawing import Study
from pages.drawing.study import ScaledBags, make_study
from pages.scenes.distances.cut import separation

_MOST_BAGS, _SAMPLED_BAGS = 600, 300
_MOST_TO_FOLLOW_THE_HAND = 40
_CANDIDATES = 10


@dataclass(frozen=True)
class Problem:
    """Labelled bags, in one version for each position of a slider if they have one."""

    title: str
    studies: Mapping[int, Study]
    """By the slider's position."""
    position: int = 0
    setting: str = ""
    label: str = ""
    values: Mapping[float, str] = field(default_factory=dict)
    sampled: str = ""
    """What was left out to answer quickly."""

    @property
    def study(self) -> Study:
        return self.studies[self.position]


_SMALL = (
    ("One instance decides", "one_decides", "crowd", "Instances in a bag", (2, 3, 4, 6, 8, 12, 16, 24)),
    ("All instances decide", "all_decide", "gap", "Gap between the classes", (0, 0.5, 1, 1.5, 2, 2.5, 3, 4)),
)


def small_problems(n_bags: int, seed: int, sliders: Sequence[float], compute: Compute) -> list[Problem]:
    """Draw the page's two problems. ``sliders`` holds the value of each one's slider."""
    problems = []
    for (title, make, setting, label, values), asked in zip(_SMALL, sliders, strict=True):
        position = min(range(len(values)), key=lambda at: abs(values[at] - asked))
        drawn = range(len(values)) if n_bags <= _MOST_TO_FOLLOW_THE_HAND else [position]
        studies = {at: compute("Generating bags", _draw, make, n_bags, values[at], seed) for at in drawn}
        problems.append(
            Problem(title, studies, position, setting, label, {each: f"{each:g}" for each in values})
        )
    return problems


def _draw(make: str, n_bags: int, value: float, seed: int) -> Study:
    if make == "one_decides":
        return make_study(examples.one_decides(n_bags, int(value), random_state=seed), None, seed=seed)
    return make_study(examples.all_decide(n_bags, separation=value, random_state=seed), None, seed=seed)


def typical_pairs(study: Study, ground: str) -> list[tuple[int, int]]:
    """Return two positive bags, and the first of them with a bag of another class.

    Their minmin and meanmin lie nearest the medians of such pairs, among the first few bags.
    """
    positives, others = (
        np.flatnonzero(kind)[:_CANDIDATES] for kind in (study.is_positive, ~study.is_positive)
    )
    oddness = []
    for partners in (positives, others):
        sides = [[study.bags[bag] for bag in side] for side in (positives, partners)]
        values = np.stack(
            [pairwise(sides[0], sides[1], each, ground=ground) for each in ("minmin", "meanmin")]
        )
        values[:, positives[:, None] == partners] = np.nan
        middle = np.nanmedian(values, axis=(1, 2), keepdims=True)
        oddness.append(np.nan_to_num((abs(values - middle) / (middle + 1e-100)).sum(axis=0), nan=np.inf))
    first = (oddness[0].min(axis=1) + oddness[1].min(axis=1)).argmin()
    return [
        (int(positives[first]), int(side[odd[first].argmin()]))
        for side, odd in zip((positives, others), oddness, strict=True)
    ]


def own_problem(study: Study, compute: Compute) -> Problem:
    """Take the visitor's bags, or as many of them as can be measured quickly."""
    data, left_out = study.data, []
    if len(data) > _MOST_BAGS:
        data = compute("Taking a sample", stratified_sample, data, _SAMPLED_BAGS, study.seed)
        left_out.append(f"{len(data)} of the {len(study.data):,} bags")
    if size := sample_size(data, "auto"):
        left_out.append(f"distances see up to {size:,} instances of each bag")
    sampled = f"A sample: {', and '.join(left_out)}." if left_out else ""
    return Problem(study.title, {0: _with_data(study, data)}, sampled=sampled)


def measured(study: Study, side: ChosenDistance, compute: Compute) -> Study:
    """Return the study with large bags cut down to the sample on which this distance is measured.

    A single instance can decide minmin or Hausdorff, so their sample keeps the remote instances.
    """
    if not (size := sample_size(study.data, "auto")):
        return study
    model = DissimilarityClassifier(side.metric, scale=study.scale, **side.params)
    return _with_data(study, compute("Taking a sample", seen_by, model, study.data, size))


def classes_to_set_apart(study: Study) -> list[Any]:
    """Return the classes that have two bags, and two others to be told from."""
    counts = np.bincount(study.codes)
    return [
        label
        for label, count in zip(study.classes, counts, strict=False)
        if 2 <= count <= len(study.data) - 2
    ]


def set_apart(study: Study, apart: str, against: str, side: ChosenDistance, compute: Compute) -> Study:
    """Make the class named ``apart`` the positive one, and keep beside it the class ``against``, or all.

    Among more than two classes and with none named, it is the one that the distance sets apart best.
    """
    offered = {str(label): label for label in classes_to_set_apart(study)}
    if len(study.classes) == 2:
        return study
    if apart not in offered:
        shown = measured(own_problem(study, compute).study, side, compute)
        matrix = distance_matrix(shown, compute, side)

        def merit(label: Any) -> tuple[bool, float]:
            found = separation(matrix, members := shown.data.labels == label)
            return members.sum() >= FEWEST_TO_PROPOSE, found.score - found.by_chance

        apart = str(max(classes_to_set_apart(shown), key=merit))
    study = replace(study, positive=offered[apart])
    if against == apart or against not in offered:
        return study
    return _with_data(study, study.data[study.is_positive | (study.data.labels == offered[against])])


def _with_data(study: Study, data: BagSet) -> Study:
    return study if data is study.data else replace(study, data=data, bags=ScaledBags(data, study.scaling))
