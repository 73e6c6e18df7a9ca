"""Predictions as tables to hand on: a class a bag, a score an instance, and similar known bags."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from milcore.bags import Array, BagSet, BagsLike, Progress, check_bags
from milcore.classify.base import BagClassifier
from milcore.distances import pairwise
from milcore.scaling import Scale, fit_scaling


def prediction_table(model: BagClassifier, bags: BagsLike, training: BagSet | None = None) -> pd.DataFrame:
    """One row a bag: bag, prediction and score, and label and correct if the bags have labels.

    With two classes, a score above 0 means the positive class. With more, the classes' scores sum to 1:
    ``score`` is the predicted class's, and a column follows for each class. Neither is a probability.
    ``training`` gives classes the names that they had in its file.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier().fit([[[0]], [[1]], [[8]], [[9]]], ["no", "no", "yes", "yes"])
    >>> prediction_table(model, BagSet([[[7]], [[2]]], ids=["A", "B"]))[["bag", "prediction"]]
      bag prediction
    0   A        yes
    1   B         no
    """
    data = as_bag_set(bags)
    if len(model.classes_) == 2:
        scores = model.decision_function(data) * (1 if model._positive == 1 else -1)
    else:
        scores = model.predict_proba(data)
    return tabulate(data, model.predict(data), scores, model.classes_, training)


def instance_table(model: BagClassifier, bags: BagsLike, *, progress: Progress | None = None) -> pd.DataFrame:
    """One row an instance: bag, row, score, rank within its bag (1 is the highest score), and its features.

    ``row`` is the row of the file that it was read from, or else of the bags' long table, counted from 1.
    A higher score speaks more for the positive class, or with more than two for the bag's predicted class.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier().fit([[[0]], [[1]], [[8]], [[9]]], [0, 0, 1, 1])
    >>> instance_table(model, BagSet([[[2], [20]]], ids=["A"], rows=[[7, 31]])).drop(columns="score")
      bag  row  rank    x1
    0   A    7     2   2.0
    1   A   31     1  20.0
    """
    data = as_bag_set(bags)
    scores = []
    for bag, label in zip(data, model.predict(data), strict=True):
        scores += speaking_for(model, label).instance_scores([bag])
        if progress:
            progress(len(scores) / len(data))
    return scored_instances(data, scores)


def nearest_bags(
    bags: BagsLike,
    training: BagSet,
    count: int = 3,
    metric: str = "meanmin",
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
    if count < 1:
        raise ValueError(f"count must be at least 1, not {count}.")
    scaling = fit_scaling(known.bags, scale)
    scaled = scaling.apply(check_bags(data, known.n_features))
    matrix = pairwise(scaled, scaling.apply(known.bags), metric, **params)
    order = np.argsort(matrix, axis=1, kind="stable")[:, :count]
    own, ranks = np.indices(order.shape).reshape(2, -1)
    nearest = order.ravel()
    labels = {} if known.labels is None else {"label": class_names(known.labels[nearest], known)}
    return pd.DataFrame(
        {
            "bag": [data.ids[bag] for bag in own],
            "rank": ranks + 1,
            "neighbour": [known.ids[bag] for bag in nearest],
            **labels,
            "distance": matrix[own, nearest],
        }
    )


def tabulate(
    data: BagSet, predicted: Array, scores: Array, classes: Array, training: BagSet | None
) -> pd.DataFrame:
    """``prediction_table`` from ready scores: one a bag for two classes, or else bags × classes."""
    table = pd.DataFrame({"bag": data.ids, "prediction": class_names(predicted, training)})
    table["score"] = scores if scores.ndim == 1 else scores.max(axis=1)
    if scores.ndim == 2:
        table[[f"score: {name}" for name in class_names(classes, training)]] = scores
    if data.labels is not None:
        table["label"] = class_names(data.labels, data if training is None else training)
        table["correct"] = [given == own for given, own in zip(predicted, data.labels, strict=True)]
    return table


def scored_instances(data: BagSet, scores: list[Array]) -> pd.DataFrame:
    """``instance_table`` from ready scores, one array a bag."""
    own = {
        "bag": np.repeat(np.array(data.ids, dtype=object), data.sizes),
        "row": np.concatenate(row_numbers(data)),
        "score": np.concatenate(scores),
        "rank": np.concatenate([np.argsort(-each, kind="stable").argsort() + 1 for each in scores]),
    }
    names = [f"{name} (feature)" if name in own else name for name in data.feature_names]
    return pd.concat([pd.DataFrame(own), pd.DataFrame(np.concatenate(data.bags), columns=names)], axis=1)


def speaking_for(model: BagClassifier, label: Any) -> BagClassifier:
    """With more than two classes, a view of the model whose instance scores are for this class."""
    if len(model.classes_) == 2:
        return model
    view = copy(model)
    view._positive = int(np.searchsorted(model.classes_, label))
    return view


def row_numbers(data: BagSet) -> list[Array]:
    if data.rows is not None:
        return data.rows
    return np.split(np.arange(1, data.sizes.sum() + 1), data.sizes.cumsum()[:-1])


def class_names(labels: ArrayLike, training: BagSet | None) -> list[Any]:
    """The labels under the names that their file or generator gave them."""
    names = dict(enumerate(training.truth.class_names or ())) if training and training.truth else {}
    return [names.get(label, label) for label in np.asarray(labels).tolist()]


def as_bag_set(bags: BagsLike) -> BagSet:
    return bags if isinstance(bags, BagSet) else BagSet(check_bags(bags))
