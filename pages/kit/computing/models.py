"""The one way to fit an estimator on the current data, and the one way to cross-validate it."""

from dataclasses import replace
from typing import Any

import streamlit as st
from sklearn.base import clone

from milcore.bags import Array, BagSet, Progress
from milcore.classify import CLASSIFIERS
from milcore.distances import estimated_seconds
from milcore.evaluation import CrossValidation, cross_validate, feasible_folds, labelled, shares_matrix
from pages.drawing.study import Study
from pages.kit.computing.compute import Result, compute, is_computed
from pages.kit.layout.messages import md
from pages.kit.settings.distance_choice import ChosenDistance, distance_matrix


def classifier(study: Study, name: str, **params: Any) -> Any:
    """The registry's classifier, with the study's scaling and seed."""
    estimator = CLASSIFIERS[name].make(scale=study.scale, **params)
    seeded = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=study.seed) if seeded else estimator


def fit(
    study: Study,
    title: str,
    estimator: Result,
    data: BagSet | Array | None = None,
    labels: Array | None = None,
    seconds: float = 0,
    **more: Any,
) -> Result:
    """A fitted copy of a classifier or a clustering. By default it gets all the study's bags and labels."""
    data = study.data if data is None else data
    return compute(study, f"Fitting {title}", _fitted, estimator, data, labels, seconds=seconds, **more)


def with_concept_class(study: Study, name: str) -> Study:
    """Where the positive class is open, let a one-sided classifier try both, and say which it took."""
    if not study.is_positive_open:
        return study
    info = CLASSIFIERS[name]
    model = fit(study, info.title, classifier(study, name), seconds=2 * info.estimated_seconds(study.data))
    study = replace(study, positive=model.pos_label_, is_positive_open=False)
    st.caption(md(f"{info.title} tried both classes: a concept explains “{study.positive}” better."))
    return study


def _fitted(estimator: Any, data: Any, labels: Array | None, progress: Progress, **more: Any) -> Any:
    known = getattr(data, "labels", None) if labels is None else labels
    return clone(estimator).fit(data, known, progress=progress, **more)


def held_out(
    study: Study,
    title: str,
    estimator: Any,
    labels: Array | None = None,
    seconds: float = 0,
    distance: ChosenDistance | None = None,
    **more: Any,
) -> CrossValidation:
    """``seconds`` is a forecast for one fit. A model on a ``distance`` has its own, and one matrix."""
    if distance and study.scale is None and shares_matrix(estimator):
        more["distances"] = distance_matrix(study, distance)
    elif distance:
        seconds = estimated_seconds(study.data, distance.metric, distance.params["ground"])
    folds, label = _folds(study, labels), f"Cross-validating {title}"
    seconds *= folds["n_folds"]
    return compute(
        study, label, cross_validate, estimator, study.data, labels, seconds=seconds, **folds, **more
    )


def is_held_out(study: Study, estimator: Any, **more: Any) -> bool:
    """Whether ``held_out`` would return at once."""
    return is_computed(study, cross_validate, estimator, study.data, None, **_folds(study, None), **more)


def held_out_code(study: Study, model: str, labels: Array | None = None, more: str = "") -> str:
    """An expression that gives what ``held_out`` does. It calls labels other than the data's ``y``."""
    folds = ", ".join(f"{name}={value!r}" for name, value in _folds(study, labels).items())
    return f"cross_validate({model}, data, {'y, ' * (labels is not None)}{folds}{more})"


def _folds(study: Study, labels: Array | None) -> dict[str, Any]:
    folds = {"n_folds": feasible_folds(labelled(study.data, labels)), "random_state": study.seed}
    return folds | ({"pos_label": study.named_positive} if labels is None else {})
