"""The Predict page's results: new bags, or held-out training bags, and why one of them got its class."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation import CrossValidation, estimated_seconds, nearest_bags, prediction_table
from milcore.evaluation.differences import bag_aspects
from milcore.evaluation.predictions import calibrated, facing, held_out_table
from pages.common import Compute, models
from pages.common.data.sources import Source
from pages.drawing import Study
from pages.scenes.predict.predicted import Predicted
from pages.scenes.predict.reasons import Reasons, find_reasons, refit, training_bags_for

_CLOSEST_CALLS, _NEIGHBOURS = 8, 5


@dataclass(frozen=True, eq=False)
class Trained:
    """A classifier, with the cross-validation that calibrates it."""

    study: Study
    classifier: str
    held_out: CrossValidation
    model: Any
    """Fitted on all training bags."""

    @property
    def title(self) -> str:
        return CLASSIFIERS[self.classifier].title

    @property
    def own_threshold(self) -> float:
        """With two classes, the probability at which the classifier itself changes its answer."""
        return float(calibrated(self.held_out, np.zeros((1, 2)))[0, self.held_out.folds.positive])


@dataclass(frozen=True, eq=False)
class Cases:
    """The bags to browse."""

    trained: Trained
    threshold: float | None
    """None leaves the decision to the classifier."""
    known: Predicted
    """The training bags, each as judged by a model that did not see it."""
    predicted: Predicted
    new: Source | None = None

    @cached_property
    def shown(self) -> Array:
        """Their positions, in the order of the picture: all new bags, or else mistakes or closest calls."""
        order, wrong = self.predicted.order, self.predicted.wrong
        close = self.predicted.table["score"].abs().to_numpy().argsort().argsort() < _CLOSEST_CALLS
        return order if self.new else order[(wrong if wrong.any() else close)[order]]

    @property
    def labelled(self) -> list[Predicted]:
        """The sets of bags that have a confusion matrix: the held-out ones, and new ones with labels."""
        return [self.known, self.predicted] if self.new and self.predicted.truth.max() >= 0 else [self.known]

    @property
    def cut(self) -> float | None:
        """The threshold in force, with two classes."""
        if not self.predicted.binary:
            return None
        return self.trained.own_threshold if self.threshold is None else self.threshold

    @property
    def rule(self) -> dict[str, Any]:
        """What ``find_reasons`` needs in order to decide as the page does."""
        rule = {"threshold": self.threshold, "held_out": self.threshold and self.trained.held_out}
        return rule | ({"training": self.known.data} if self.new else {})


@dataclass(frozen=True, eq=False)
class Explanation:
    bag: int
    reasons: Reasons
    choice: str
    """What the classifier chose for itself, if it does."""
    training: BagSet
    """The bags that its model saw."""
    neighbours: pd.DataFrame
    """The nearest training bags."""


def train(study: Study, compute: Compute, classifier: str) -> Trained:
    """Fit and cross-validate a classifier. The result's study has the model's positive class."""
    estimator, title = _estimator(study, classifier), CLASSIFIERS[classifier].title
    seconds = estimated_seconds(classifier, study.data, 11, study.scale) / 11
    model = models.fit(study, compute, title, estimator, seconds=11 * seconds)
    held_out = facing(models.held_out(study, compute, title, estimator, seconds=seconds), model)
    return Trained(replace(study, positive=model.pos_label_), classifier, held_out, model)


def judge(trained: Trained, new: Source | None, threshold: float | None, compute: Compute) -> Cases:
    """Give the new bags their classes, or without any, the training bags those from cross-validation."""
    study, aspects = trained.study, compute("Measuring the bags", bag_aspects, trained.study.data)
    known = Predicted(study, study.data, held_out_table(trained.held_out, study.data, threshold), aspects)
    if new is None:
        return Cases(trained, threshold, known, known)
    rule: dict[str, Any] = {"threshold": threshold, "held_out": trained.held_out}
    table = compute("Predicting", prediction_table, trained.model, new.data, study.data, **rule)
    return Cases(trained, threshold, known, Predicted(study, new.data, table, aspects), new)


def facts(cases: Cases, why: Explanation) -> dict[str, Any]:
    table, rows = cases.predicted.table, cases.predicted.rows[why.bag]
    found = {"instance_scores": why.reasons.scores, "deciding_rows": rows[list(why.reasons.deciding)]}
    found["neighbours"] = why.neighbours["neighbour"].tolist()
    if "correct" in table:
        found["accuracy"] = table["correct"].mean()
    if cases.new is None:
        return found | {"mistakes": int(cases.known.wrong.sum()), "auc": cases.trained.held_out.auc}
    found |= {"scores": table["score"].to_numpy(), "probabilities": table["probability"].to_numpy()}
    return found | {"predictions": table["prediction"].tolist()}


def explain(cases: Cases, bag: int, compute: Compute) -> Explanation:
    """Explain a bag by the model that judged it, which for a training bag is one that did not see it."""
    trained, points = cases.trained, cases.predicted.data.bags[bag]
    study, model, training = trained.study, trained.model, trained.study.data
    if cases.new is None:
        others, estimator = training_bags_for(trained.held_out, bag), _estimator(study, trained.classifier)
        model, training = compute("Training without it", refit, estimator, training, others), training[others]
    reasons = compute("Scoring its instances", find_reasons, model, points, **cases.rule)
    if model.pos_label_ != study.positive:  # This fold found the concept in the other class.
        reasons = replace(reasons, scores=-reasons.scores)
    neighbours = nearest(study, points, training, whole_bag_metric(trained.classifier), compute)
    return Explanation(bag, reasons, getattr(model, "choice_", ""), training, neighbours)


def nearest(study: Study, instances: Array, training: BagSet, metric: str, compute: Compute) -> pd.DataFrame:
    settings: dict[str, Any] = {"count": _NEIGHBOURS, "metric": metric, "scale": study.scale}
    return compute("Finding similar bags", nearest_bags, [instances], training, **settings)


def script(cases: Cases, bag: int) -> str:
    study, classifier = cases.trained.study, cases.trained.classifier
    settings = ", ".join(f"{name}={value!r}" for name, value in _settings(study, classifier).items())
    threshold = "" if cases.threshold is None else f", threshold={cases.threshold}"
    start = f"""from milcore.classify import CLASSIFIERS
from milcore.evaluation import hold_out
model = CLASSIFIERS[{classifier!r}].make({settings}).fit(data, data.labels)
result = hold_out(model, data, {study.seed})"""
    if cases.new is None:
        return f"""{start}
from milcore.evaluation import held_out_table
table = held_out_table(result, data{threshold})
mistakes, accuracy, auc = (~table["correct"]).sum(), table["correct"].mean(), result.auc
print(result, table[~table["correct"]], sep="\\n")"""
    return f"""{cases.new.code}
{start}
from milcore.evaluation import instance_table, nearest_bags, prediction_table
table = prediction_table(model, new, data, held_out=result{threshold})
predictions, scores, probabilities = table["prediction"].tolist(), table["score"], table["probability"]
instances = instance_table(model, new[[{bag}]])
instance_scores = instances["score"]
nearest = nearest_bags(new[[{bag}]], data, 5, {whole_bag_metric(classifier)!r}, scale={study.scale!r})
neighbours = nearest["neighbour"].tolist()
print(table, instances, nearest, sep="\\n")"""


def whole_bag_metric(classifier: str) -> str:
    """Return the classifier's own distance, or else meanmin."""
    return getattr(CLASSIFIERS[classifier].make(), "metric", "meanmin")


def _estimator(study: Study, classifier: str) -> Any:
    return CLASSIFIERS[classifier].make(**_settings(study, classifier))


def _settings(study: Study, classifier: str) -> dict[str, Any]:
    wanted = {"scale": study.scale, "pos_label": study.named_positive, "random_state": study.seed}
    return {name: wanted[name] for name in wanted if name in CLASSIFIERS[classifier].make().get_params()}
