"""Predictions as tables to hand on: classes, probabilities, instance scores and similar known bags."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from milcore.bags import (
    Array,
    BagSet,
    BagsLike,
    Progress,
    by_name,
    check_at_least,
    check_bags,
    names_of,
    unstack,
)
from milcore.distances import Metric, pairwise, with_omega
from milcore.evaluation.folds import as_bag_set, count_cases, feasible_folds, sampling_error
from milcore.evaluation.models import chosen_model, instance_scores, judge, positive_code
from milcore.evaluation.validation import CrossValidation, cross_validate
from milcore.io import instance_rows
from milcore.io.new_bags import KNOWN_LABEL
from milcore.scaling import Scale, fit_scaling


def prediction_table(
    model: Any,
    bags: BagsLike,
    training: BagSet | None = None,
    *,
    threshold: float | None = None,
    held_out: CrossValidation | None = None,
) -> pd.DataFrame:
    """One row a bag: bag, prediction and score, and label and correct if some bags have labels.

    With two classes, a score above 0 means the positive class. With more, the classes' scores sum to 1:
    ``score`` is the predicted class's, and a column follows for each class. Neither is a probability.

    ``training`` gives classes the names that they had in its file, and adds probability (of the positive
    class, or with more than two of the predicted one), rank and out_of_range. Probabilities are calibrated
    on a cross-validation of the training bags, which is run here unless it is given as ``held_out``.
    With a ``threshold``, a bag is predicted positive from that probability up.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier().fit([[[0]], [[1]], [[8]], [[9]]], ["no", "no", "yes", "yes"])
    >>> prediction_table(model, BagSet([[[7]], [[2]]], ids=["A", "B"]))[["bag", "prediction"]]
      bag prediction
    0   A        yes
    1   B         no
    """
    data = _in_order(bags, model, training)
    if held_out is None and training is not None and can_calibrate(model, training):
        held_out = hold_out(model, training)
    held_out = held_out and facing(held_out, model)
    scores, codes = judge(model, data.bags)
    table = tabulate(data, scores, codes, model.classes_, positive_code(model), training, held_out, threshold)
    if training is not None and training.n_features == data.n_features:
        table["out_of_range"] = out_of_range(by_name(data, training.feature_names), training)
    return table


def _in_order(bags: BagsLike, model: Any, training: BagSet | None = None) -> BagSet:
    """The bags with their features as a fitted classifier, or else its training data, has them."""
    check_is_fitted(model)
    if not hasattr(model, "classes_"):
        raise ValueError("This table needs a classifier. For a regression, call the model's predict.")
    return by_name(as_bag_set(bags), list(getattr(model, "feature_names_in_", names_of(training))))


def can_calibrate(model: Any, training: BagSet) -> bool:
    if training.labels is None or not np.array_equal(np.unique(training.labels), model.classes_):
        return False
    return bool(count_cases(training.labels, training.groups).min() > 1)


def out_of_range(data: BagSet, training: BagSet) -> list[str]:
    low, high = value_range(training)
    found = [""] * len(data)
    for number, (bag, rows) in enumerate(zip(data, row_numbers(data), strict=True)):
        if stray := farthest_out(bag, low, high):
            row, j = rows[stray[0]], stray[1]
            usual = f"against {low[j]:.4g} to {high[j]:.4g} in training"
            found[number] = f"row {row}: {training.feature_names[j]} is {bag[stray]:g}, {usual}"
    return found


def value_range(data: BagSet) -> tuple[Array, Array]:
    instances = np.concatenate(data.bags)
    return instances.min(axis=0), instances.max(axis=0)


def farthest_out(bag: Array, low: Array, high: Array) -> tuple[int, int] | None:
    """The instance and feature of the worst value that lies outside a range by more than its width."""
    excess = np.maximum(low - bag, bag - high) / np.where(high > low, high - low, np.inf)
    return divmod(int(excess.argmax()), bag.shape[1]) if excess.max() > 1 else None


def instance_table(model: Any, bags: BagsLike, *, progress: Progress | None = None) -> pd.DataFrame:
    """One row an instance: bag, row, score, rank within its bag (1 is the highest), and its own columns.

    ``row`` is the row of the file that it was read from, or else of the bags' long table, counted from 1.
    A higher score speaks more for the positive class, or with more than two for the bag's predicted class.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier().fit([[[0]], [[1]], [[8]], [[9]]], [0, 0, 1, 1])
    >>> instance_table(model, BagSet([[[2], [20]]], ids=["A"], rows=[[7, 31]])).drop(columns="score")
      bag  row  rank    x1
    0   A    7     2   2.0
    1   A   31     1  20.0
    """
    data = _in_order(bags, model)
    scores = []
    for bag, code in zip(data, judge(model, data.bags)[1], strict=True):
        scores.append(instance_scores(model, bag, positive_code(model) if len(model.classes_) == 2 else code))
        if progress:
            progress(len(scores) / len(data))
    return scored_instances(data, scores)


def nearest_bags(
    bags: BagsLike,
    training: BagSet,
    count: int = 3,
    metric: Metric = "meanmin",
    *,
    scale: Scale = "auto",
    **params: Any,
) -> pd.DataFrame:
    """The ``count`` nearest training bags of each bag: bag, rank, neighbour, its label, and the distance.

    Both sides are scaled as a classifier scales them, from the training bags alone.

    >>> known = BagSet([[[0]], [[5]], [[9]]], ["no", "no", "yes"], ids=["A", "B", "C"])
    >>> nearest_bags([[[8]]], known, 2)
      bag  rank neighbour label  distance
    0   1     1         C   yes       1.0
    1   1     2         B    no       3.0
    """
    data, known = as_bag_set(bags), as_bag_set(training)
    check_at_least(count, 1, "count")
    scaling = fit_scaling(known.bags, scale)
    scaled = scaling.apply(check_bags(by_name(data, known.feature_names), known.n_features))
    others = scaling.apply(known.bags)
    matrix = pairwise(scaled, others, metric, **with_omega(metric, params, others))
    order = np.argsort(matrix, axis=1, kind="stable")[:, :count]
    own, ranks = np.indices(order.shape).reshape(2, -1)
    nearest = order.ravel()
    table = pd.DataFrame({"bag": np.take(data.ids, own), "rank": ranks + 1})
    table["neighbour"] = np.take(known.ids, nearest)
    if known.labels is not None:
        table["label"] = class_names(known.labels[nearest], known)
    return table.assign(distance=matrix[own, nearest])


def tabulate(
    data: BagSet,
    scores: Array,
    codes: Array,
    classes: Array,
    positive: int,
    training: BagSet | None,
    held_out: CrossValidation | None,
    threshold: float | None = None,
) -> pd.DataFrame:
    """``prediction_table`` from ready scores (bags × classes) and predicted positions among the classes."""
    two_classes = len(classes) == 2
    shown = np.arange(len(data)), np.full(len(data), positive) if two_classes else codes
    probabilities = None if held_out is None else calibrated(held_out, scores)[shown]
    predicted = classes[decide(held_out, scores, codes, threshold)]
    table = pd.DataFrame({"bag": data.ids, "prediction": class_names(predicted, training)})
    table["score"] = scores[shown]
    if not two_classes:
        table[[f"score: {name}" for name in class_names(classes, training)]] = scores
    if labels := known_labels(data):
        table["label"] = class_names(np.array(labels, dtype=object), data if training is None else training)
        correct = [
            None if own is None else bool(given == own) for given, own in zip(predicted, labels, strict=True)
        ]
        table["correct"] = pd.array(correct, dtype="boolean") if None in labels else correct
    if probabilities is not None:
        table["probability"] = probabilities
        table["rank"] = np.lexsort((-scores[shown], -probabilities)).argsort() + 1
    return table


def known_labels(data: BagSet) -> list[Any]:
    """Each bag's label, with None where only some have one. Empty if none has."""
    if data.labels is not None:
        return data.labels.tolist()
    partly = () if data.bag_table is None else data.bag_table.get(KNOWN_LABEL, ())
    return [None if pd.isna(label) else label for label in partly]


def scored_instances(data: BagSet, scores: list[Array]) -> pd.DataFrame:
    """``instance_table`` from ready scores, one array a bag."""
    own = {
        "bag": np.repeat(np.array(data.ids, dtype=object), data.sizes),
        "row": np.concatenate(row_numbers(data)),
        "score": np.concatenate(scores),
        "rank": np.concatenate([np.argsort(-each, kind="stable").argsort() + 1 for each in scores]),
    }
    columns = instance_rows(data).rename(columns={name: f"{name} (feature)" for name in own})
    return pd.concat([pd.DataFrame(own), columns], axis=1)


def row_numbers(data: BagSet) -> list[Array]:
    return data.rows or unstack(np.arange(1, data.sizes.sum() + 1), data.bags)


def class_names(labels: ArrayLike, training: BagSet | None) -> list[Any]:
    """The labels under the names that their file or generator gave them."""
    names = dict(enumerate(training.truth.class_names or ())) if training and training.truth else {}
    return [names.get(label, label) for label in np.asarray(labels).tolist()]


def held_out_table(result: CrossValidation, data: BagSet, threshold: float | None = None) -> pd.DataFrame:
    """``prediction_table`` for the first repeat: each bag as judged by the model that did not see it."""
    classes, positive = result.folds.classes, result.folds.positive
    codes = np.searchsorted(classes, result.predictions[0])
    return tabulate(data, result.class_scores[0], codes, classes, positive, data, result, threshold)


def hold_out(
    model: Any, training: BagSet, random_state: int = 0, progress: Progress | None = None
) -> CrossValidation:
    """Run the one cross-validation behind a fitted model's probabilities and confusion matrix.

    It has the folds of ``compare``. Each fold chooses the concept's class anew.
    """
    folds: dict[str, Any] = {"n_folds": feasible_folds(training), "random_state": random_state}
    return facing(cross_validate(chosen_model(model), training, progress=progress, **folds), model)


def facing(held_out: CrossValidation, model: Any) -> CrossValidation:
    """Turn a cross-validation to the positive class of the model that was fitted on all bags."""
    return replace(held_out, folds=replace(held_out.folds, positive=positive_code(model)))


def calibrated(held_out: CrossValidation, scores: Array) -> Array:
    """Bags × classes of probabilities, from a logistic curve through the held-out scores (Platt's method)."""
    known, codes = held_out.class_scores[0], held_out.folds.codes
    two_classes = known.shape[1] == 2
    if not two_classes:
        known, scores = np.log(known + 1e-6), np.log(scores + 1e-6)
    curve = make_pipeline(StandardScaler(), LogisticRegression()).fit(known, codes)
    if two_classes and curve[-1].coef_[0, 1] <= 0:
        # Scores that point the wrong way do so by luck, and say no more than the share of each class.
        return np.tile(np.bincount(codes) / len(codes), (len(scores), 1))
    if not two_classes:
        return curve.predict_proba(scores)
    # n known cases of a class support a probability of (n + 1) / (n + 2) at most, by Laplace's rule.
    surest = 1 - 1 / (held_out.folds.counts + 2)
    return curve.predict_proba(scores).clip(1 - surest[::-1], surest)


def decide(held_out: CrossValidation | None, scores: Array, codes: Array, threshold: float | None) -> Array:
    """The classifier's own positions among the classes, or those from a threshold on the probability."""
    if threshold is None:
        return codes
    if held_out is None or scores.shape[1] != 2 or not 0 <= threshold <= 1:
        raise ValueError("A threshold is from 0 to 1, and needs two classes with 2 training bags each.")
    positive = held_out.folds.positive
    return np.where(calibrated(held_out, scores)[:, positive] >= threshold, positive, 1 - positive)


def doubt(held_out: CrossValidation) -> str:
    """A warning if the classifier did no better on held-out bags than luck can."""
    folds = held_out.folds
    if held_out.auc > 0.5 + 2 * sampling_error(0.5, folds):
        return ""
    return (
        f"Do not rely on these predictions: with {folds.counts.min():,} {folds.unit}s in the smallest class, "
        f"an AUC of {100 * held_out.auc:.0f} is not clearly better than guessing."
    )


def describe_agreement(table: pd.DataFrame, names: list[Any]) -> str:
    """How the labelled rows of a ``prediction_table`` fare, beside always answering with the largest class.

    Of two class ``names``, the second is the positive one.
    """
    known = table.dropna(subset="correct")
    counts = known["label"].value_counts()
    told = (
        f"{known['correct'].sum():,} of {len(known):,} are right, and always answering '{counts.index[0]}' "
        f"gets {counts.iloc[0]:,}."
    )
    called, positive = known["prediction"] == names[-1], known["label"] == names[-1]
    if len(names) > 2 or not positive.any():
        return told
    found, false = (called & positive).sum(), (called & ~positive).sum()
    precision = f" (precision {found / called.sum():.0%})" if called.any() else ""
    return (
        f"{told} It finds {found:,} of the {positive.sum():,} that are '{names[1]}' (recall "
        f"{found / positive.sum():.0%}), with {false:,} false alarm{'' if false == 1 else 's'}{precision}."
    )
