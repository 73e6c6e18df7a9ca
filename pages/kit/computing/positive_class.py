"""What the EM-DD and Regions pages share: they learn the positive class against all other bags."""

from typing import Any

from sklearn.base import clone

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation import cross_validate
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.scores import CrossValidation
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study


def is_positive(study: Study) -> Array:
    return study.codes == study.class_order[0]


def _estimator(study: Study, name: str, params: dict[str, Any]) -> Any:
    estimator = CLASSIFIERS[name].make(scale=study.scale, **params)
    seeded = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=study.seed) if seeded else estimator


def _fit(estimator: Any, data: BagSet, positive: Array) -> Any:
    return clone(estimator).fit(data, positive)


def fitted(study: Study, name: str, **params: Any) -> Any:
    """The registry's classifier ``name``, fitted on all bags."""
    info, estimator = CLASSIFIERS[name], _estimator(study, name, params)
    seconds = info.estimated_seconds(study.data)
    return compute(
        study, f"Fitting {info.title}", _fit, estimator, study.data, is_positive(study), seconds=seconds
    )


def held_out(study: Study, name: str, **params: Any) -> CrossValidation:
    info, positive = CLASSIFIERS[name], is_positive(study)
    n_folds = feasible_folds(positive)
    return compute(
        study,
        f"Cross-validating {info.title}",
        cross_validate,
        _estimator(study, name, params),
        study.data,
        positive,
        n_folds=n_folds,
        random_state=study.seed,
        seconds=n_folds * info.estimated_seconds(study.data),
    )


def model_code(study: Study, name: str, **params: Any) -> str:
    """A script that defines ``model``, fitted, and its held-out ``auc``."""
    estimator = _estimator(study, name, params)
    settings = {"scale": study.scale, **params}
    if "random_state" in estimator.get_params():
        settings["random_state"] = study.seed
    kind, arguments = type(estimator).__name__, ", ".join(f"{k}={v!r}" for k, v in settings.items())
    folds = f"n_folds={feasible_folds(is_positive(study))}, random_state={study.seed}"
    return f"""
from milcore.classify import {kind}
from milcore.evaluation import cross_validate
y = data.labels == {study.classes[study.class_order[0]]!r}
model = {kind}({arguments}).fit(data, y)
auc = cross_validate(model, data, y, {folds}).auc
"""
