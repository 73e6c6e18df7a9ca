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
    estimator: type[BagClassifier]
    cost: Cost = field(repr=False)
    params: Mapping[str, Any] = field(default_factory=dict)
    own_summary: str = ""
    """What it does, where the settings change that."""

    @property
    def summary(self) -> str:
        """Say in a sentence what it does. By default that is the first line of the estimator's docstring."""
        return self.own_summary or str(self.estimator.__doc__).partition("\n")[0]

    def make(self, **params: Any) -> BagClassifier:
        """Return a new, unfitted classifier."""
        return self.estimator(**{**deepcopy(dict(self.params)), **params})

    def estimated_seconds(self, bags: BagsLike) -> float:
        """Forecast one fit on one core of a laptop. Expect it to be off by a factor of three."""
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
        name, f"{metric} + {title}", family, DissimilarityClassifier, _matrix, params, summary
    )


def _aggregate(name: str, words: str) -> ClassifierInfo:
    title, cost = f"{name.title()} + linear SVM", _linear(0.02, 1e-6, 5e-8)
    return ClassifierInfo(name, title, "distribution", AggregateClassifier, cost, {"summary": name}, words)


_FOREST = RandomForestClassifier(100, min_samples_leaf=2, random_state=0)
_SEEDED = {"random_state": 0}
_ALL = (
    ClassifierInfo("auto", "Auto", "both", AutoClassifier, _auto),
    *(
        _dissimilarity(metric, rule)
        for metric in ("minmin", "meanmin")
        for rule in ("knn", "parzen", "ridge")
    ),
    _aggregate("mean", "A bag collapses to its centroid."),
    _aggregate("minimax", "A bag collapses to each feature's minimum and maximum."),
    ClassifierInfo(
        "baseline",
        "Baseline",
        "both",
        AggregateClassifier,
        _linear(0.2, 2e-6, 1e-7),
        {"summary": "statistics", "estimator": _FOREST, "unit_length": False},
        "A forest works on each bag's size and each feature's mean, deviation, minimum and maximum.",
    ),
    ClassifierInfo("kernel-svm", "Kernel SVM", "both", KernelSVM, _kernel),
    ClassifierInfo("citation-knn", "Citation-kNN", "distribution", CitationKNN, _matrix),
    ClassifierInfo("bayes-knn", "Bayes-kNN", "distribution", BayesKNN, _matrix),
    ClassifierInfo("diverse-density", "Diverse Density", "concept", DiverseDensity, _linear(0.1, 2e-5, 2e-6)),
    ClassifierInfo("emdd", "EM-DD", "concept", EMDD, _linear(0.05, 1e-5, 3e-7)),
    ClassifierInfo("apr", "APR", "concept", APR, _linear(0.1, 1e-5, 5e-7)),
    ClassifierInfo("miles", "MILES", "concept", MILES, _miles),
    ClassifierInfo("mitree", "MITree", "concept", MITree, _linear(0.05, 1e-5, 1.3e-6)),
    ClassifierInfo("attention", "AttentionMIL", "both", AttentionMIL, _linear(0.2, 4e-5, 1.3e-6)),
    ClassifierInfo("two-stage", "Two stages", "both", TwoStageClassifier, _linear(0.3, 2e-5, 5e-7), _SEEDED),
    ClassifierInfo(
        "instance-bayes",
        "Instance Bayes",
        "distribution",
        InstanceBayesClassifier,
        _linear(0.1, 1e-5, 1e-7),
        _SEEDED,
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
