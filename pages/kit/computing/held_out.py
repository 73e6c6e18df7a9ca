"""A classifier's cross-validated AUC on the current data, and the line of code that gives the same."""

from typing import Any

from milcore.distances import estimated_seconds
from milcore.evaluation import cross_validate
from milcore.evaluation.folds import feasible_folds
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study
from pages.kit.settings.distance_choice import ChosenDistance, distance_matrix


def held_out_auc(study: Study, name: str, model: Any, seconds: float = 0, **more: Any) -> float:
    folds = {"n_folds": feasible_folds(study.codes), "random_state": study.seed, "pos_label": study.positive}
    label = f"Cross-validating {name}"
    return compute(study, label, cross_validate, model, study.data, seconds=seconds, **folds, **more).auc


def distance_auc(study: Study, name: str, model: Any, chosen: ChosenDistance) -> float:
    """Unscaled bags share one matrix. Otherwise each fold is scaled and measured anew."""
    if study.scale is None:
        return held_out_auc(study, name, model, distances=distance_matrix(study, chosen))
    return held_out_auc(
        study, name, model, 10 * estimated_seconds(study.data, chosen.metric, chosen.params["ground"])
    )


def auc_code(study: Study, model: str, more: str = "") -> str:
    folds = f"n_folds={feasible_folds(study.codes)}, random_state={study.seed}, pos_label={study.positive!r}"
    return f"cross_validate({model}, data, {folds}{more}).auc"
