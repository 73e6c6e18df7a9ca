"""The one way to fit an estimator on the current data, and the one way to cross-validate it."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from milcore.bags import Array, BagSet, Progress
from milcore.classify import CLASSIFIERS
from milcore.classify.training import auc
from milcore.evaluation import CrossValidation, cross_validate, feasible_folds, labelled, shares_matrix
from pages.common.compute import Compute, Result
from pages.common.distance import ChosenDistance, distance_matrix
from pages.drawing import Study

FEWEST_TO_PROPOSE = 10
"""The bags of a smaller class may lie together by luck."""
SPLIT_CODE = """
import numpy as np
from milcore.evaluation import cross_validate
unseen = np.concatenate([np.flatnonzero(data.labels == label)[::3] for label in np.unique(data.labels)])
train = data[np.setdiff1d(range(len(data)), unseen)]
"""


def every_third(study: Study) -> Array:
    """Return every third bag of each class, from the first on, to be kept out of training."""
    return np.concatenate([np.flatnonzero(study.codes == code)[::3] for code in np.unique(study.codes)])


def classifier(study: Study, name: str, **params: Any) -> Any:
    """Make the registry's classifier, with the study's scaling and seed."""
    estimator = CLASSIFIERS[name].make(scale=study.scale, **params)
    seeded = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=study.seed) if seeded else estimator


def fit(
    study: Study,
    compute: Compute,
    title: str,
    estimator: Result,
    data: BagSet | Array | None = None,
    labels: Array | None = None,
    seconds: float = 0,
    **more: Any,
) -> Result:
    """Fit a copy of a classifier or a clustering, by default on all the study's bags and labels."""
    data = study.data if data is None else data
    return compute(f"Fitting {title}", _fitted, estimator, data, labels, seconds=seconds, **more)


def _fitted(estimator: Any, data: Any, labels: Array | None, progress: Progress, **more: Any) -> Any:
    known = getattr(data, "labels", None) if labels is None else labels
    return clone(estimator).fit(data, known, progress=progress, **more)


def with_concept_class(study: Study, compute: Compute, name: str) -> Study:
    """Where the positive class is open, let a one-sided classifier try each and choose."""
    if not study.is_positive_open:
        return study
    seconds = len(study.classes) * CLASSIFIERS[name].estimated_seconds(study.data)
    best = compute("Trying each class", _best_explained, classifier(study, name), study.data, seconds=seconds)
    return replace(study, positive=best, is_positive_open=False)


def _best_explained(estimator: Any, data: BagSet, progress: Progress) -> Any:
    """Return the class that a concept sets apart best."""
    model = _fitted(estimator, data, None, progress)
    if len(model.classes_) == 2:
        return model.pos_label_
    members, scores = data.labels == model.classes_[:, None], model.decision_function(data).T
    merits = list(zip(members.sum(axis=1) >= FEWEST_TO_PROPOSE, map(auc, scores, members), strict=True))
    return model.classes_.tolist()[merits.index(max(merits))]


def held_out(
    study: Study,
    compute: Compute,
    title: str,
    estimator: Any,
    labels: Array | None = None,
    seconds: float = 0,
    distance: ChosenDistance | None = None,
    **more: Any,
) -> CrossValidation:
    """Cross-validate an estimator, for one fit of which ``seconds`` is a forecast.

    A model on a ``distance`` has a forecast of its own, and on unscaled data one matrix serves all its folds.
    """
    if distance and study.scale is None and shares_matrix(estimator):
        more["distances"] = distance_matrix(study, compute, distance)
    elif distance:
        seconds = distance.seconds(study.data)
    folds, label = _folds(study, labels), f"Cross-validating {title}"
    seconds *= folds["n_folds"]
    return compute(label, cross_validate, estimator, study.data, labels, seconds=seconds, **folds, **more)


def held_out_code(study: Study, model: str, labels: Array | None = None, more: str = "") -> str:
    """Write an expression that gives what ``held_out`` does. It calls any given ``labels`` ``y``."""
    folds = ", ".join(f"{name}={value!r}" for name, value in _folds(study, labels).items())
    return f"cross_validate({model}, {'data' if labels is None else 'data, y'}, {folds}{more})"


def fitting_code(study: Study, estimator: Any, tested: bool = False) -> str:
    """Write code that fits ``model`` to the positive class, and if ``tested`` gives its held-out ``auc``."""
    kind, usual = type(estimator).__name__, type(estimator)().get_params()
    own = ", ".join(
        f"{name}={value!r}" for name, value in estimator.get_params().items() if value != usual[name]
    )
    code = f"""
from milcore.classify import {kind}
y = data.labels == {study.classes[study.class_order[0]]!r}
model = {kind}({own}).fit(data, y)
"""
    if tested:
        code += "from milcore.evaluation import cross_validate\n"
        code += f"auc = {held_out_code(study, 'model', study.is_positive)}.auc\n"
    return code


def _folds(study: Study, labels: Array | None) -> dict[str, Any]:
    folds = {"n_folds": feasible_folds(labelled(study.data, labels)), "random_state": study.seed}
    return folds | ({"pos_label": study.named_positive} if labels is None else {})
