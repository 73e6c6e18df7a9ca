"""The Predict page: new bags, or the bags that cross-validation got wrong, with the model behind each."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS
from milcore.classify.base import BagClassifier
from milcore.evaluation import CrossValidation, cross_validate
from milcore.evaluation.comparison import estimated_seconds
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.predictions import prediction_table
from milcore.evaluation.reasons import held_out_table, refit, training_bags_for
from milcore.plots.prediction_words import mistakes_sentence, summary_sentence
from milcore.plots.predictions import Predicted
from milcore.plots.scene import Scene
from milcore.ui import view
from milcore.ui.compute import compute, fit
from milcore.ui.sources import Source

_CLOSEST_CALLS = 8


@dataclass(frozen=True, eq=False)
class Cases:
    """The bags to browse."""

    predicted: Predicted
    shown: Array
    """Their positions, in the order of the picture."""
    summary: str
    classifier: str
    owner: Scene
    """The scene to compute under. It is private if the training bags or the new ones are."""
    new: Source | None = None
    result: CrossValidation | None = None

    def model_for(self, bag: int) -> tuple[BagClassifier, BagSet]:
        """The model that judged this bag, and the bags that it was trained on."""
        scene = self.predicted.scene
        if self.result is None:
            return _trained(scene, self.classifier), scene.data
        train = training_bags_for(self.result, bag)
        estimator = _estimator(scene, self.classifier)
        return compute(scene, "Training without it", refit, estimator, scene.data, train), scene.data[train]


def predict_new(scene: Scene, classifier: str, new: Source) -> Cases:
    owner = replace(scene, private=True) if new.private else scene
    table = compute(owner, "Predicting", prediction_table, _trained(scene, classifier), new.data, scene.data)
    predicted = Predicted(scene, new.data, table)
    view.publish(predictions=table["prediction"].tolist(), scores=predicted.scores)
    if new.data.labels is not None:
        view.publish(accuracy=1 - predicted.wrong.mean())
    summary = summary_sentence(predicted, CLASSIFIERS[classifier].title, new.about)
    return Cases(predicted, predicted.order, summary, classifier, owner, new)


def find_mistakes(scene: Scene, classifier: str) -> Cases:
    title, n_folds = CLASSIFIERS[classifier].title, feasible_folds(scene.codes)
    result = compute(
        scene,
        f"Cross-validating {title}",
        cross_validate,
        _estimator(scene, classifier),
        scene.data,
        n_folds=n_folds,
        random_state=scene.seed,
        seconds=estimated_seconds(classifier, scene.data, n_folds, scene.scale),
    )
    predicted = Predicted(scene, scene.data, held_out_table(result, scene.data))
    view.publish(mistakes=int(predicted.wrong.sum()), accuracy=result.accuracy, auc=result.auc)
    wanted = (
        predicted.wrong
        if predicted.wrong.any()
        else np.abs(predicted.scores).argsort().argsort() < _CLOSEST_CALLS
    )
    shown = predicted.order[wanted[predicted.order]]
    return Cases(
        predicted, shown, mistakes_sentence(predicted, title, result), classifier, scene, None, result
    )


def script(cases: Cases, bag: int) -> str:
    scene = cases.predicted.scene
    settings = ", ".join(f"{name}={value!r}" for name, value in _settings(scene, cases.classifier).items())
    start = f"""from milcore.classify import CLASSIFIERS
model = CLASSIFIERS[{cases.classifier!r}].make({settings})"""
    if cases.new is None:
        return f"""{start}
from milcore.evaluation import cross_validate
result = cross_validate(model, data, n_folds={feasible_folds(scene.codes)}, random_state={scene.seed})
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
nearest = nearest_bags(new[[{bag}]], data, 5, {whole_bag_metric(cases.classifier)!r}, scale={scene.scale!r})
neighbours = nearest["neighbour"].tolist()
print(table, instances, nearest, sep="\\n")"""


def whole_bag_metric(classifier: str) -> str:
    """The classifier's own distance, if it has one."""
    return getattr(CLASSIFIERS[classifier].make(), "metric", "meanmin")


def _trained(scene: Scene, classifier: str) -> BagClassifier:
    label, seconds = f"Training {CLASSIFIERS[classifier].title}", estimated_seconds(classifier, scene.data)
    return fit(scene, label, _estimator(scene, classifier), seconds)


def _estimator(scene: Scene, classifier: str) -> BagClassifier:
    return CLASSIFIERS[classifier].make(**_settings(scene, classifier))


def _settings(scene: Scene, classifier: str) -> dict[str, Any]:
    draws = "random_state" in CLASSIFIERS[classifier].make().get_params()
    return {"scale": scene.scale, "pos_label": scene.positive} | (
        {"random_state": scene.seed} if draws else {}
    )
