"""What the EM-DD and Regions pages share: they learn the positive class against all other bags."""

from typing import Any

from milcore.bags import Array
from milcore.classify import CLASSIFIERS
from milcore.evaluation import CrossValidation, feasible_folds, labelled
from pages.kit.computing import models
from pages.kit.data.study import Study


def is_positive(study: Study) -> Array:
    return study.is_positive


def fitted(study: Study, name: str, **params: Any) -> Any:
    """The registry's classifier ``name``, fitted on all bags."""
    info = CLASSIFIERS[name]
    estimator, seconds = models.classifier(study, name, **params), info.estimated_seconds(study.data)
    return models.fit(study, info.title, estimator, labels=study.is_positive, seconds=seconds)


def held_out(study: Study, name: str, **params: Any) -> CrossValidation:
    info = CLASSIFIERS[name]
    estimator, seconds = models.classifier(study, name, **params), info.estimated_seconds(study.data)
    return models.held_out(study, info.title, estimator, study.is_positive, seconds)


def model_code(study: Study, name: str, **params: Any) -> str:
    """A script that defines ``model``, fitted, and its held-out ``auc``."""
    estimator = models.classifier(study, name, **params)
    settings = {"scale": study.scale, **params}
    if "random_state" in estimator.get_params():
        settings["random_state"] = study.seed
    kind, arguments = type(estimator).__name__, ", ".join(f"{k}={v!r}" for k, v in settings.items())
    folds = f"n_folds={feasible_folds(labelled(study.data, is_positive(study)))}, random_state={study.seed}"
    return f"""
from milcore.classify import {kind}
from milcore.evaluation import cross_validate
y = data.labels == {study.classes[study.class_order[0]]!r}
model = {kind}({arguments}).fit(data, y)
auc = cross_validate(model, data, y, {folds}).auc
"""
