"""Fitting and asking any classifier of bags: one of ours, or a scikit-learn pipeline or search."""

from copy import copy
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from milcore.bags import Array, Bags, BagSet, Progress
from milcore.classes import positive_class
from milcore.classify.base import BagClassifier, scores_without_each
from milcore.classify.training import fit_offering
from milcore.evaluation.folds import feasible_folds, make_folds

Outcome = tuple[Array, Array]
"""Bags × classes of scores, and each bag's predicted position among the classes."""


def fit_copy(estimator: Any, data: BagSet, progress: Progress | None = None) -> Any:
    """Return a fitted copy. Groups, instance labels and progress go to whatever part of it can use them."""
    model = clone(estimator)
    if data.groups is not None and hasattr(last := last_step(model), "cv"):
        wanted = last.cv if isinstance(last.cv, int) else getattr(last.cv, "n_splits", 5)
        last.cv = make_folds(data, feasible_folds(data, wanted)).splits
    known = {"groups": data.groups, "instance_labels": data.instance_labels, "progress": progress}
    return fit_offering(model, data.bags, np.asarray(data.labels), **known)


def judge(model: Any, bags: Bags) -> Outcome:
    """Return scores that compare across bags.

    With two classes they are opposite, and with more they sum to 1.
    """
    if isinstance(model, BagClassifier):
        return outcome_of(model._class_scores(model._scaled(bags)))
    two_classes = len(model.classes_) == 2
    if hasattr(model, "decision_function") and (two_classes or not hasattr(model, "predict_proba")):
        raw = model.decision_function(bags)
        scores = np.column_stack([-raw, raw]) if two_classes else softmax(raw, axis=1)
    else:
        shares = model.predict_proba(bags)
        scores = shares - shares[:, ::-1] if two_classes else shares
    return scores, np.searchsorted(model.classes_, model.predict(bags))


def outcome_of(class_scores: Array) -> Outcome:
    two_classes = class_scores.shape[1] == 2
    scores = class_scores - class_scores[:, ::-1] if two_classes else softmax(class_scores, axis=1)
    return scores, class_scores.argmax(axis=1)


def chosen_model(model: Any) -> Any:
    """Return what a search chose, or else the model itself."""
    return getattr(model, "best_estimator_", model)


def last_step(model: Any) -> Any:
    model = chosen_model(model)
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def positive_code(model: Any) -> int:
    classes = model.classes_.tolist()
    return getattr(last_step(model), "_positive", classes.index(positive_class(classes)))


def concept_class(model: Any) -> Any:
    """Return the class in which a one-sided method found the concept, if it tried both."""
    last = last_step(model)
    return (
        last.pos_label_
        if isinstance(last, BagClassifier) and last._tries_both_classes(last.classes_)
        else None
    )


def instance_scores(model: Any, bag: Array, code: int) -> Array:
    """Measure how much each instance speaks for the class at this position."""
    model = chosen_model(model)
    if isinstance(model, Pipeline) and isinstance(chosen_model(model[-1]), BagClassifier):
        return instance_scores(model[-1], model[:-1].transform([bag])[0] if len(model) > 1 else bag, code)
    if isinstance(model, BagClassifier):
        view = copy(model)
        view._positive = code
        return view.instance_scores([bag])[0]

    def score(bags: Bags) -> Array:
        return judge(model, bags)[0][:, code]

    # With no model of instances, it is how far the bag's score drops without each.
    return score([bag]) - scores_without_each(score, bag)
