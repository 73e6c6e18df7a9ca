"""One description of each classifier, for menus, the command line and the comparison."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

from sklearn.ensemble import RandomForestClassifier

from milcore.bags import BagsLike, bag_sizes, check_bags
from milcore.classify.aggregate import AggregateClassifier
from milcore.classify.apr import APR
from milcore.classify.attention import AttentionMIL
from milcore.classify.auto import AutoClassifier
from milcore.classify.base import BagClassifier
from milcore.classify.dissimilarity import DissimilarityClassifier
from milcore.classify.emdd import EMDD, DiverseDensity
from milcore.classify.instance_bayes import InstanceBayesClassifier
from milcore.classify.kernel_svm import KernelSVM
from milcore.classify.miles import MILES
from milcore.classify.mitree import MITree
from milcore.classify.neighbours import BayesKNN, CitationKNN
from milcore.classify.two_stage import TwoStageClassifier

Cost = Callable[[int, int, int], float]
"""Seconds for one fit, from the numbers of bags, instances and features."""


@dataclass(frozen=True, eq=False)
class ClassifierInfo:
    """A classifier with the settings that give it its name."""

    name: str
    title: str
    family: Literal["concept", "distribution", "both"]
    """The kind of problem that it is made for."""
    summary: str
    estimator: Callable[..., BagClassifier]
    cost: Cost = field(repr=False)
    params: Mapping[str, Any] = field(default_factory=dict)

    def make(self, **params: Any) -> BagClassifier:
        """A new, unfitted classifier."""
        return self.estimator(**{**deepcopy(dict(self.params)), **params})

    def estimated_seconds(self, bags: BagsLike) -> float:
        """The time of one fit, on one core of a laptop. Expect it to be off by a factor of three."""
        checked = check_bags(bags)
        return self.cost(len(checked), int(bag_sizes(checked).sum()), checked[0].shape[1])


def _pairs(count: float, features: int) -> float:
    return count * (1.5e-9 + 5e-11 * features)


def _matrix(bags: int, instances: int, features: int) -> float:
    return 0.01 + _pairs(instances**2 / 2, features) + 1e-7 * bags**2 + 1e-10 * bags**3


def _miles(bags: int, instances: int, features: int) -> float:
    candidates = min(instances, 10_000, 5e6 / bags)
    return 0.2 + _pairs(candidates * instances, features) + 2e-7 * candidates * bags + 1e-3 * bags


def _auto(bags: int, instances: int, features: int) -> float:
    pairs = min(instances**2 / 2, max(1e9, 2000 * instances))
    parzen = 1e-6 * min(bags, 3000) ** 2
    return 0.3 + _miles(bags, instances, features) + _pairs(1.5 * pairs, features) + parzen


def _linear(fixed: float, per_instance: float, per_value: float) -> Cost:
    return lambda bags, instances, features: fixed + instances * (per_instance + per_value * features)


def _kernel(bags: int, instances: int, features: int) -> float:
    return 0.3 + 5e-9 * instances**2 + _matrix(bags, instances, features)


def _dissimilarity(metric: str, rule: str) -> ClassifierInfo:
    family: Any = {"minmin": "concept", "meanmin": "distribution"}[metric]
    title = {"knn": "k-NN", "parzen": "Parzen", "ridge": "ridge"}[rule]
    summary = f"A bag becomes its vector of {metric} distances to the training bags, and {title} decides."
    name, params = f"{metric}-{rule}", {"metric": metric, "classifier": rule}
    return ClassifierInfo(
        name, f"{metric} + {title}", family, summary, DissimilarityClassifier, _matrix, params
    )


_FOREST = RandomForestClassifier(100, min_samples_leaf=2, random_state=0)
_ALL = (
    ClassifierInfo(
        "auto",
        "Auto",
        "both",
        "Tries concept and distribution methods on the training bags, and averages the best few.",
        AutoClassifier,
        _auto,
    ),
    *(
        _dissimilarity(metric, rule)
        for metric in ("minmin", "meanmin")
        for rule in ("knn", "parzen", "ridge")
    ),
    ClassifierInfo(
        "mean",
        "Mean + linear SVM",
        "distribution",
        "A bag collapses to its centroid.",
        AggregateClassifier,
        _linear(0.05, 2e-6, 1e-7),
        {"summary": "mean"},
    ),
    ClassifierInfo(
        "minimax",
        "Minimax + linear SVM",
        "distribution",
        "A bag collapses to each feature's minimum and maximum.",
        AggregateClassifier,
        _linear(0.05, 2e-6, 1e-7),
        {"summary": "minimax"},
    ),
    ClassifierInfo(
        "baseline",
        "Baseline",
        "both",
        "A forest on each bag's size and each feature's mean, deviation, minimum and maximum.",
        AggregateClassifier,
        _linear(0.2, 2e-6, 1e-7),
        {"summary": "statistics", "estimator": _FOREST, "unit_length": False},
    ),
    ClassifierInfo(
        "kernel-svm",
        "Kernel SVM",
        "both",
        "An SVM on the sum of a kernel over all pairs of instances.",
        KernelSVM,
        _kernel,
    ),
    ClassifierInfo(
        "citation-knn",
        "Citation-kNN",
        "distribution",
        "A vote of a bag's nearest bags, and of those that count it among their nearest.",
        CitationKNN,
        _matrix,
    ),
    ClassifierInfo(
        "bayes-knn",
        "Bayes-kNN",
        "distribution",
        "The class that is most probable given the labels of the nearest bags.",
        BayesKNN,
        _matrix,
    ),
    ClassifierInfo(
        "diverse-density",
        "Diverse Density",
        "concept",
        "Finds the point that is near an instance of every positive bag and far from all negative ones.",
        DiverseDensity,
        _linear(0.1, 2e-5, 2.3e-6),
    ),
    ClassifierInfo(
        "emdd",
        "EM-DD",
        "concept",
        "Alternates between picking each bag's best instance and moving the concept to fit them.",
        EMDD,
        _linear(0.15, 1e-5, 5e-7),
    ),
    ClassifierInfo(
        "apr",
        "APR",
        "concept",
        "An axis-parallel box that holds an instance of each positive bag, and few negative instances.",
        APR,
        _linear(0.1, 1e-5, 5e-7),
    ),
    ClassifierInfo(
        "miles",
        "MILES",
        "concept",
        "Every training instance becomes a feature of bags, and a sparse SVM selects a few.",
        MILES,
        _miles,
    ),
    ClassifierInfo(
        "mitree",
        "MITree",
        "concept",
        "A tree on instances that retires a positive bag once a leaf explains it.",
        MITree,
        _linear(0.05, 1e-5, 1.3e-6),
    ),
    ClassifierInfo(
        "attention",
        "AttentionMIL",
        "both",
        "A small neural network that learns how much each instance counts.",
        AttentionMIL,
        _linear(0.2, 4e-5, 1.3e-6),
    ),
    ClassifierInfo(
        "two-stage",
        "Two stages",
        "both",
        "Assigns instances to concepts, and classifies a bag by its concept counts.",
        TwoStageClassifier,
        _linear(0.4, 3e-5, 5e-7),
        {"random_state": 0},
    ),
    ClassifierInfo(
        "instance-bayes",
        "Instance Bayes",
        "distribution",
        "Instances inherit their bag's label, and their evidence adds up.",
        InstanceBayesClassifier,
        _linear(0.1, 3e-5, 5e-7),
        {"random_state": 0},
    ),
)

CLASSIFIERS: dict[str, ClassifierInfo] = {info.name: info for info in _ALL}
USUAL = [
    "auto",
    "minmin-parzen",
    "meanmin-parzen",
    "diverse-density",
    "miles",
    "minimax",
    "citation-knn",
    "baseline",
]
"""What a comparison runs unless told otherwise."""
