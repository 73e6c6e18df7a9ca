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

from milcore.bags import Array, BagSet, BagsLike, Progress, by_name, check_at_least, check_bags, names_of
from milcore.distances import Metric, pairwise, with_omega
from milcore.evaluation.folds import as_bag_set, count_cases, feasible_folds, sampling_error
from milcore.evaluation.models import chosen_model, instance_scores, judge, positive_code
from milcore.evaluation.validation import CrossValidation, cross_validate
from milcore.io import instance_rows
from milcore.io.new_bags import KNOWN_LABEL
from milcore.io.table import counted
from milcore.plan import Plan
from milcore.scaling import Scale, fit_scaling

# Far-out rows that make up less of a bag than this matter only if they change its class.
_FEW_ROWS = 0.05


def prediction_table(
    model: Any,
    bags: BagsLike,
    training: BagSet | None = None,
    *,
    threshold: float | None = None,
    held_out: CrossValidation | None = None,
) -> pd.DataFrame:
    """Give each bag a class and a score, and with the training data a probability.

    Parameters
    ----------
    model : classifier
        A fitted one.
    bags : BagSet or sequence of matrices
        The bags to predict.
    training : BagSet, optional
        It gives classes the names that they had in its file, and adds the last three columns.
    threshold : float, optional
        A bag is predicted positive from this probability up. By default the classifier decides.
    held_out : CrossValidation, optional
        The cross-validation of the training bags that calibrates the probabilities. By default it is run.

    Returns
    -------
    DataFrame
        One row a bag: bag, prediction and score; label and correct if some bags have labels; probability,
        rank and out_of_range. With two classes, score and probability are those of the positive class, which
        a score above 0 means. With more they are the predicted class's, and each class's score has a column.

    Examples
    --------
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
    codes = decide(held_out, scores, codes, threshold)
    table = _tabulate(data, scores, codes, model.classes_, positive_code(model), training, held_out)
    if training is not None and training.n_features == data.n_features:
        table["out_of_range"] = _out_of_range(model, data, by_name(training, data.feature_names))
    return table


def _in_order(bags: BagsLike, model: Any, training: BagSet | None = None) -> BagSet:
    """Return the bags with their features as a fitted classifier, or else its training data, has them."""
    check_is_fitted(model)
    if not hasattr(model, "classes_"):
        raise ValueError("This table needs a classifier. For a regression, call the model's predict.")
    return by_name(as_bag_set(bags), list(getattr(model, "feature_names_in_", names_of(training))))


def can_calibrate(model: Any, training: BagSet) -> bool:
    """Say whether the training bags have the model's classes, and enough of each to hold some out."""
    if training.labels is None or not np.array_equal(np.unique(training.labels), model.classes_):
        return False
    return bool(count_cases(training.labels, training.groups).min() > 1)


def _out_of_range(model: Any, data: BagSet, training: BagSet) -> list[str]:
    known, found = np.concatenate(training.bags), [""] * len(data)
    low, high = known.min(axis=0), known.max(axis=0)
    for number, (bag, rows) in enumerate(zip(data, row_numbers(data), strict=True)):
        if place := stray(model, bag, low, high):
            feature = (training.plan or Plan()).feature(training.feature_names[j := place[1]])
            name = feature.column if feature.transform else feature.name
            own, least, most = map(written, feature.undo([bag[place], low[j], high[j]]))
            found[number] = f"row {rows[place[0]]}: {name} is {own}, against {least} to {most} in training"
    return found


def stray(model: Any, bag: Array, low: Array, high: Array) -> tuple[int, int] | None:
    """Find the instance and feature of the worst value that lies outside a range by more than its width.

    A few such instances in a large bag count only if the bag gets another class without them.
    """
    excess = np.maximum(low - bag, bag - high) / np.where(high > low, high - low, np.inf)
    far = excess.max(axis=1) > 1
    matters = far.any() and (far.mean() >= _FEW_ROWS or np.ptp(judge(model, [bag, bag[~far]])[1]) > 0)
    return divmod(int(excess.argmax()), bag.shape[1]) if matters else None


def written(value: float) -> str:
    """Write four significant digits, or all before the point, with no power of ten.

    >>> written(2345678.9), written(-0.000012345678)
    ('2,345,679', '-0.00001235')
    """
    return f"{value:,.0f}" if abs(value) >= 1000 else np.format_float_positional(value, 4, True, False, "-")


def describe_strays(table: pd.DataFrame) -> str:
    """Warn of the bags in a ``prediction_table`` that are far out of range, or say nothing."""
    found = [f"bag {bag}, {told}" for bag, told in table.set_index("bag")["out_of_range"].items() if told]
    amount, others = counted(len(found), "bag"), "; and others" if found[2:] else ""
    return f"Do not trust {amount} far out of range: {'; '.join(found[:2])}{others}." if found else ""


def instance_table(model: Any, bags: BagsLike, *, progress: Progress | None = None) -> pd.DataFrame:
    """Score each instance, under the row that it has in its file.

    Parameters
    ----------
    model : classifier
        A fitted one.
    bags : BagSet or sequence of matrices
        Where they come from no file, rows are those of their long table, counted from 1.
    progress : callable, optional
        It is told the finished share of the bags.

    Returns
    -------
    DataFrame
        One row an instance: bag, row, score, rank within its bag (1 is the highest), and its own columns. A
        higher score speaks more for the positive class, or with more than two for the bag's predicted class.

    Examples
    --------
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
    """Find the training bags that are nearest to each bag.

    Parameters
    ----------
    bags : BagSet or sequence of matrices
        The bags to find neighbours for.
    training : BagSet
        The bags to find them among.
    count : int
        How many for each.
    metric : str or callable
        The distance between bags.
    scale : {"auto", "standard", None}
        Both sides are scaled as a classifier scales them, from the training bags alone.
    **params
        The distance's own parameters.

    Returns
    -------
    DataFrame
        One row a pair: bag, rank, neighbour, its label, and the distance.

    Examples
    --------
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
    nearest, names = order.ravel(), np.take(data.ids, own)
    table = pd.DataFrame({"bag": names, "rank": ranks + 1, "neighbour": np.take(known.ids, nearest)})
    if known.labels is not None:
        table["label"] = class_names(known.labels[nearest], known)
    return table.assign(distance=matrix[own, nearest])


def _tabulate(
    data: BagSet,
    scores: Array,
    codes: Array,
    classes: Array,
    positive: int,
    training: BagSet | None,
    held_out: CrossValidation | None,
) -> pd.DataFrame:
    """Make a ``prediction_table`` from bags × classes of scores, and the predicted classes' positions."""
    two_classes = len(classes) == 2
    shown = np.arange(len(data)), np.full(len(data), positive) if two_classes else codes
    table = pd.DataFrame({"bag": data.ids, "prediction": class_names(classes[codes], training)})
    table["score"] = scores[shown]
    if not two_classes:
        table[[f"score: {name}" for name in class_names(classes, training)]] = scores
    # Where only some bags have a label, reading keeps those in the bag table.
    labels = pd.DataFrame(data.bag_table).get(KNOWN_LABEL) if data.labels is None else pd.Series(data.labels)
    if labels is not None:
        table["label"] = class_names(labels.astype(object).where(labels.notna(), None), training or data)
        correct = pd.Series(labels.to_numpy(object) == classes[codes].astype(object))
        table["correct"] = correct.astype("boolean").mask(labels.isna()) if labels.hasnans else correct
    if held_out is not None:
        table["probability"] = calibrated(held_out, scores)[shown]
        table["rank"] = np.lexsort((-scores[shown], -table["probability"])).argsort() + 1
    return table


def scored_instances(data: BagSet, scores: list[Array]) -> pd.DataFrame:
    """Make an ``instance_table`` from ready scores, one array a bag."""
    own = {
        "bag": np.repeat(np.array(data.ids, dtype=object), data.sizes),
        "row": np.concatenate(row_numbers(data)),
        "score": np.concatenate(scores),
        "rank": np.concatenate([np.argsort(-each, kind="stable").argsort() + 1 for each in scores]),
    }
    columns = instance_rows(data).rename(columns={name: f"{name} (feature)" for name in own})
    return pd.concat([pd.DataFrame(own), columns], axis=1)


def row_numbers(data: BagSet) -> list[Array]:
    """Return each bag's rows in its file, or else in the bags' long table, counted from 1."""
    return data.rows or np.split(np.arange(1, data.sizes.sum() + 1), data.sizes.cumsum()[:-1])


def class_names(labels: ArrayLike, training: BagSet | None) -> list[Any]:
    """Return the labels under the names that their file or generator gave them."""
    names = dict(enumerate(training.truth.class_names or ())) if training and training.truth else {}
    return [names.get(label, label) for label in np.asarray(labels).tolist()]


def held_out_table(result: CrossValidation, data: BagSet, threshold: float | None = None) -> pd.DataFrame:
    """Tabulate each bag as it was judged by the model that did not see it.

    Parameters
    ----------
    result : CrossValidation
        Its first repeat is used.
    data : BagSet
        The bags that were cross-validated.
    threshold : float, optional
        A bag is predicted positive from this probability up.

    Returns
    -------
    DataFrame
        The columns of ``prediction_table``, but for out_of_range.
    """
    classes, scores = result.folds.classes, result.class_scores[0]
    codes = decide(result, scores, np.searchsorted(classes, result.predictions[0]), threshold)
    return _tabulate(data, scores, codes, classes, result.folds.positive, data, result)


def hold_out(
    model: Any, training: BagSet, random_state: int = 0, progress: Progress | None = None
) -> CrossValidation:
    """Run the one cross-validation behind a fitted model's probabilities and confusion matrix.

    Parameters
    ----------
    model : classifier
        A fitted one. Each fold chooses the concept's class anew.
    training : BagSet
        The bags that it was fitted on.
    random_state : int
        The seed of the folds, which are those of ``compare``.
    progress : callable, optional
        It is told the finished share of the folds.

    Returns
    -------
    CrossValidation
        Pass it to ``prediction_table`` or ``held_out_table``.
    """
    folds: dict[str, Any] = {"n_folds": feasible_folds(training), "random_state": random_state}
    return facing(cross_validate(chosen_model(model), training, progress=progress, **folds), model)


def facing(held_out: CrossValidation, model: Any) -> CrossValidation:
    """Turn a cross-validation to the positive class of the model that was fitted on all bags."""
    return replace(held_out, folds=replace(held_out.folds, positive=positive_code(model)))


def calibrated(held_out: CrossValidation, scores: Array) -> Array:
    """Turn bags × classes of scores into probabilities, by Platt's curve through the held-out scores."""
    known, codes = held_out.class_scores[0], held_out.folds.codes
    two_classes = known.shape[1] == 2
    if not two_classes:
        known, scores = np.log(known + 1e-6), np.log(scores + 1e-6)
    curve = make_pipeline(StandardScaler(), LogisticRegression()).fit(known, codes)
    if not two_classes:
        return curve.predict_proba(scores)
    if curve[-1].coef_[0, 1] <= 0:
        # Scores that point the wrong way do so by luck, and say no more than the share of each class.
        return np.tile(np.bincount(codes) / len(codes), (len(scores), 1))
    # n known cases of a class support a probability of (n + 1) / (n + 2) at most, by Laplace's rule.
    surest = 1 - 1 / (held_out.folds.counts + 2)
    return curve.predict_proba(scores).clip(1 - surest[::-1], surest)


def decide(held_out: CrossValidation | None, scores: Array, codes: Array, threshold: float | None) -> Array:
    """Return the classifier's own positions among the classes, or those from a probability's threshold."""
    if threshold is None:
        return codes
    if held_out is None or scores.shape[1] != 2 or not 0 <= threshold <= 1:
        raise ValueError("A threshold is from 0 to 1, and needs two classes with 2 training bags each.")
    positive = held_out.folds.positive
    return np.where(calibrated(held_out, scores)[:, positive] >= threshold, positive, 1 - positive)


def doubt(held_out: CrossValidation) -> str:
    """Warn if the classifier did no better on held-out bags than luck can, or say nothing."""
    folds, auc = held_out.folds, held_out.auc
    few = f"with {folds.counts.min():,} {folds.unit}s in the smallest class"
    told = f"Do not rely on this: {few}, AUC {100 * auc:.0f} is not clearly better than guessing."
    return "" if auc > 0.5 + 2 * sampling_error(0.5, folds) else told


def describe_agreement(table: pd.DataFrame, names: list[Any]) -> str:
    """Say how the labelled rows of a ``prediction_table`` fare, beside always naming the largest class.

    Of two class ``names``, the second is the positive one.
    """
    known = table.dropna(subset="correct")
    counts = known["label"].value_counts()
    usual = f"always answering '{counts.index[0]}' gets {counts.iloc[0]:,}"
    told = f"{known['correct'].sum():,} of {len(known):,} are right, and {usual}."
    called, positive = known["prediction"] == names[-1], known["label"] == names[-1]
    if len(names) > 2 or not positive.any():
        return told
    found, false = (called & positive).sum(), (called & ~positive).sum()
    precision = f" (precision {found / called.sum():.0%})" if called.any() else ""
    recall = f"{positive.sum():,} that are '{names[1]}' (recall {found / positive.sum():.0%})"
    return f"{told} It finds {found:,} of the {recall}, with {counted(false, 'false alarm')}{precision}."
