"""The Predict page: new bags, or the bags that cross-validation got wrong, with the model behind each."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS
from milcore.classify.base import BagClassifier
from milcore.evaluation import (
    CrossValidation,
    cross_validate,
    estimated_seconds,
    feasible_folds,
    held_out_table,
    prediction_table,
    refit,
    training_bags_for,
)
from pages.kit.computing.compute import compute
from pages.kit.computing.models import fit
from pages.kit.data.sources import Source
from pages.kit.data.study import Study
from pages.kit.settings import view
from pages.parts.predict.figures import Predicted
from pages.parts.predict.words import mistakes_sentence, summary_sentence

_CLOSEST_CALLS = 8


@dataclass(frozen=True, eq=False)
class Cases:
    """The bags to browse."""

    predicted: Predicted
    shown: Array
    """Their positions, in the order of the picture."""
    summary: str
    classifier: str
    owner: Study
    """The study to compute under. It is private if the training bags or the new ones are."""
    new: Source | None = None
    result: CrossValidation | None = None

    def model_for(self, bag: int) -> tuple[BagClassifier, BagSet]:
        """The model that judged this bag, and the bags that it was trained on."""
        study = self.predicted.study
        if self.result is None:
            return _trained(study, self.classifier), study.data
        train = training_bags_for(self.result, bag)
        estimator = _estimator(study, self.classifier)
        return compute(study, "Training without it", refit, estimator, study.data, train), study.data[train]


def predict_new(study: Study, classifier: str, new: Source) -> Cases:
    owner = replace(study, private=True) if new.private else study
    table = compute(owner, "Predicting", prediction_table, _trained(study, classifier), new.data, study.data)
    predicted = Predicted(study, new.data, table)
    view.publish(predictions=table["prediction"].tolist(), scores=predicted.scores)
    if new.data.labels is not None:
        view.publish(accuracy=1 - predicted.wrong.mean())
    summary = summary_sentence(predicted, CLASSIFIERS[classifier].title, new.about)
    return Cases(predicted, predicted.order, summary, classifier, owner, new)


def find_mistakes(study: Study, classifier: str) -> Cases:
    title, n_folds = CLASSIFIERS[classifier].title, feasible_folds(study.data)
    result = compute(
        study,
        f"Cross-validating {title}",
        cross_validate,
        _estimator(study, classifier),
        study.data,
        n_folds=n_folds,
        random_state=study.seed,
        seconds=estimated_seconds(classifier, study.data, n_folds, study.scale),
    )
    predicted = Predicted(study, study.data, held_out_table(result, study.data))
    view.publish(mistakes=int(predicted.wrong.sum()), accuracy=result.accuracy, auc=result.auc)
    wanted = (
        predicted.wrong
        if predicted.wrong.any()
        else np.abs(predicted.scores).argsort().argsort() < _CLOSEST_CALLS
    )
    shown = predicted.order[wanted[predicted.order]]
    return Cases(
        predicted, shown, mistakes_sentence(predicted, title, result), classifier, study, None, result
    )


def script(cases: Cases, bag: int) -> str:
    study = cases.predicted.study
    settings = ", ".join(f"{name}={value!r}" for name, value in _settings(study, cases.classifier).items())
    start = f"""from milcore.classify import CLASSIFIERS
model = CLASSIFIERS[{cases.classifier!r}].make({settings})"""
    if cases.new is None:
        return f"""{start}
from milcore.evaluation import cross_validate
result = cross_validate(model, data, n_folds={feasible_folds(study.data)}, random_state={study.seed})
wrong = [name for name, rate in zip(data.ids, result.error_rates) if rate]
mistakes, accuracy, auc = len(wrong), result.accuracy, result.auc
print(result, wrong)"""
    return f"""{cases.new.code}
{start}
from milcore.evaluation import instance_table, nearest_bags, prediction_table
model.fit(data, data.labels)
table = prediction_table(model, new, data)
predictions, scores = table["prediction"].tolist(), table["score"]
instances = instance_table(model, new[[{bag}]])
instance_scores = instances["score"]
nearest = nearest_bags(new[[{bag}]], data, 5, {whole_bag_metric(cases.classifier)!r}, scale={study.scale!r})
neighbours = nearest["neighbour"].tolist()
print(table, instances, nearest, sep="\\n")"""


def whole_bag_metric(classifier: str) -> str:
    """The classifier's own distance, if it has one."""
    return getattr(CLASSIFIERS[classifier].make(), "metric", "meanmin")


def _trained(study: Study, classifier: str) -> BagClassifier:
    label, seconds = CLASSIFIERS[classifier].title, estimated_seconds(classifier, study.data)
    return fit(study, label, _estimator(study, classifier), seconds=seconds)


def _estimator(study: Study, classifier: str) -> BagClassifier:
    return CLASSIFIERS[classifier].make(**_settings(study, classifier))


def _settings(study: Study, classifier: str) -> dict[str, Any]:
    draws = "random_state" in CLASSIFIERS[classifier].make().get_params()
    return {"scale": study.scale, "pos_label": study.positive} | (
        {"random_state": study.seed} if draws else {}
    )
