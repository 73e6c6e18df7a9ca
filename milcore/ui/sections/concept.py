"""What the EM-DD and Regions pages share: they learn the positive class against all other bags."""

from typing import Any

from sklearn.base import clone

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation import cross_validate
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.scores import CrossValidation
from milcore.plots.scene import Scene
from milcore.ui.compute import compute


def is_positive(scene: Scene) -> Array:
    return scene.codes == scene.class_order[0]


def _estimator(scene: Scene, name: str, params: dict[str, Any]) -> Any:
    estimator = CLASSIFIERS[name].make(scale=scene.scale, **params)
    seeded = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=scene.seed) if seeded else estimator


def _fit(estimator: Any, data: BagSet, positive: Array) -> Any:
    return clone(estimator).fit(data, positive)


def fitted(scene: Scene, name: str, **params: Any) -> Any:
    """The registry's classifier ``name``, fitted on all bags."""
    info, estimator = CLASSIFIERS[name], _estimator(scene, name, params)
    seconds = info.estimated_seconds(scene.data)
    return compute(
        scene, f"Fitting {info.title}", _fit, estimator, scene.data, is_positive(scene), seconds=seconds
    )


def held_out(scene: Scene, name: str, **params: Any) -> CrossValidation:
    info, positive = CLASSIFIERS[name], is_positive(scene)
    n_folds = feasible_folds(positive)
    return compute(
        scene,
        f"Cross-validating {info.title}",
        cross_validate,
        _estimator(scene, name, params),
        scene.data,
        positive,
        n_folds=n_folds,
        random_state=scene.seed,
        seconds=n_folds * info.estimated_seconds(scene.data),
    )


def model_code(scene: Scene, name: str, **params: Any) -> str:
    """A script that defines ``model``, fitted, and its held-out ``auc``."""
    estimator = _estimator(scene, name, params)
    settings = {"scale": scene.scale, **params}
    if "random_state" in estimator.get_params():
        settings["random_state"] = scene.seed
    kind, arguments = type(estimator).__name__, ", ".join(f"{k}={v!r}" for k, v in settings.items())
    folds = f"n_folds={feasible_folds(is_positive(scene))}, random_state={scene.seed}"
    return f"""
from milcore.classify import {kind}
from milcore.evaluation import cross_validate
y = data.labels == {scene.classes[scene.class_order[0]]!r}
model = {kind}({arguments}).fit(data, y)
auc = cross_validate(model, data, y, {folds}).auc
"""
