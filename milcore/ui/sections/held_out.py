"""A classifier's cross-validated AUC on the current data, and the line of code that gives the same."""

from typing import Any

from milcore.distances import estimated_seconds
from milcore.evaluation import cross_validate
from milcore.evaluation.folds import feasible_folds
from milcore.plots.scene import Scene
from milcore.ui.compute import compute
from milcore.ui.distance_choice import ChosenDistance, distance_matrix


def held_out_auc(scene: Scene, name: str, model: Any, seconds: float = 0, **more: Any) -> float:
    folds = {"n_folds": feasible_folds(scene.codes), "random_state": scene.seed, "pos_label": scene.positive}
    label = f"Cross-validating {name}"
    return compute(scene, label, cross_validate, model, scene.data, seconds=seconds, **folds, **more).auc


def distance_auc(scene: Scene, name: str, model: Any, chosen: ChosenDistance) -> float:
    """Unscaled bags share one matrix. Otherwise each fold is scaled and measured anew."""
    if scene.scale is None:
        return held_out_auc(scene, name, model, distances=distance_matrix(scene, chosen))
    return held_out_auc(
        scene, name, model, 10 * estimated_seconds(scene.data, chosen.metric, chosen.params["ground"])
    )


def auc_code(scene: Scene, model: str, more: str = "") -> str:
    folds = f"n_folds={feasible_folds(scene.codes)}, random_state={scene.seed}, pos_label={scene.positive!r}"
    return f"cross_validate({model}, data, {folds}{more}).auc"
