"""Transformers from bags to one row per bag, so that any scikit-learn estimator can follow in a pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from milcore.bags import (
    Array,
    Bags,
    BagSet,
    BagsLike,
    bag_sizes,
    check_at_least,
    check_bags,
    stack,
    take,
    unstack,
)
from milcore.distances import Metric, pairwise, with_omega
from milcore.estimators import BagEstimator, quiet_solver
from milcore.scaling import Scale, fit_scaling

__all__ = ["BagDistances", "BagSummary", "ConceptShares", "PerInstance"]

STATISTICS = ("mean", "std", "min", "max")
_MOST_CLUSTERED = 10_000


def summarise(bags: Bags, statistics: Sequence[str | float] = STATISTICS) -> Array:
    """Give each bag one row: the first statistic of every feature, then the second, and so on."""
    (instances, starts), sizes = stack(bags), bag_sizes(bags)

    def mean(values: Array) -> Array:
        return np.add.reduceat(values, starts) / sizes[:, None]

    named: dict[Any, Callable[[], Array]] = {
        "mean": lambda: mean(instances),
        "std": lambda: np.sqrt(mean((instances - mean(instances).repeat(sizes, axis=0)) ** 2)),
        "min": lambda: np.minimum.reduceat(instances, starts),
        "max": lambda: np.maximum.reduceat(instances, starts),
        "sum": lambda: np.add.reduceat(instances, starts),
        "size": lambda: sizes[:, None],
    }

    def columns(statistic: Any) -> Array:
        if statistic in named:
            return named[statistic]()
        if isinstance(statistic, str) or not 0 <= statistic <= 1:
            raise ValueError(
                f"A statistic is {', '.join(named)} or a quantile from 0 to 1, not {statistic!r}."
            )
        return np.array([np.quantile(bag, statistic, axis=0) for bag in bags])

    return np.hstack([columns(statistic) for statistic in statistics], dtype=float)


@dataclass(eq=False, repr=False)
class BagSummary(TransformerMixin, BagEstimator):
    """Describe each bag by statistics of its features.

    Parameters
    ----------
    statistics : sequence of str or float
        Any of "mean", "std", "min", "max", "sum" and quantiles from 0 to 1, each of which gives a column for
        each feature. "size" gives one column, the number of instances.

    Attributes
    ----------
    n_features_in_ : int
        The number of features of an instance.

    Examples
    --------
    >>> BagSummary(["min", 0.5, "size"]).fit_transform([[[0, 5], [2, 1]]])
    array([[0., 1., 1., 3., 2.]])
    """

    statistics: Sequence[str | float] = STATISTICS

    def fit(self, bags: BagsLike, y: Any = None) -> Self:
        self._training_bags(bags)
        return self

    def transform(self, X: BagsLike) -> Array:
        return summarise(self._new_bags(X), np.array(self.statistics, dtype=object, ndmin=1).tolist())

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        numbered = [f"x{number + 1}" for number in range(self.n_features_in_)]
        features = getattr(self, "feature_names_in_", numbered) if input_features is None else input_features
        names = [
            ["size"] if each == "size" else [f"{each} {feature}" for feature in features]
            for each in np.array(self.statistics, dtype=object, ndmin=1)
        ]
        return np.concatenate(names).astype(object)


@dataclass(eq=False, repr=False)
class BagDistances(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BagEstimator):
    """Describe each bag by its distances to the training bags, which is dissimilarity space.

    Parameters
    ----------
    metric : str or callable
        A name in ``milcore.distances.DISTANCES``, or any function of two arrays.
    metric_params : dict or None
        The distance's parameters, as for :func:`milcore.distances.distance`.
    prototypes : int or None
        How many training bags to draw and measure against. None takes them all.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    n_jobs : int or None
        The number of workers, as in scikit-learn.

    Attributes
    ----------
    prototypes_ : ndarray
        The prototypes' positions among the training bags.

    Examples
    --------
    >>> BagDistances().fit([[[0]], [[4]]]).transform([[[1]]])
    array([[1., 3.]])
    """

    metric: Metric = "meanmin"
    _: KW_ONLY
    metric_params: dict[str, Any] | None = None
    prototypes: int | None = None
    scale: Scale = "auto"
    random_state: Any = 0
    n_jobs: int | None = None

    def fit(self, bags: BagsLike, y: Any = None) -> Self:
        checked = self._training_bags(bags)
        self.scaling_ = fit_scaling(checked, self.scale)
        self.prototypes_ = draw_prototypes(np.zeros(len(checked)), self.prototypes, self.random_state)
        self.bags_ = self.scaling_.apply(take(checked, self.prototypes_))
        self._n_features_out = len(self.bags_)
        return self

    def transform(self, X: BagsLike) -> Array:
        checked, params = self._new_bags(X), with_omega(self.metric, self.metric_params or {}, self.bags_)
        return pairwise(self.scaling_.apply(checked), self.bags_, self.metric, n_jobs=self.n_jobs, **params)


@dataclass(eq=False, repr=False)
class ConceptShares(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BagEstimator):
    """Describe each bag by the shares of its instances in concepts that k-means finds.

    It clusters at most 10,000 training instances, and then assigns them all.

    Parameters
    ----------
    n_concepts : int
        The number of concepts.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    random_state : int, RandomState or None
        The seed of whatever is drawn.

    Attributes
    ----------
    centres_ : ndarray of shape (concepts, features)
        The concepts, in the data's units.

    Examples
    --------
    >>> ConceptShares(2).fit([[[0], [9]]]).transform([[[0], [1], [1], [8]]]).max()
    np.float64(0.75)
    """

    n_concepts: int = 16
    _: KW_ONLY
    scale: Scale = "auto"
    random_state: Any = 0

    def fit(self, bags: BagsLike, y: Any = None) -> Self:
        checked = self._training_bags(bags)
        self.scaling_ = fit_scaling(checked, self.scale)
        (self.kmeans_,) = find_concepts(self.scaling_.apply(checked), [self.n_concepts], self.random_state)
        self.centres_ = self.scaling_.unscaled(self.kmeans_.cluster_centers_)
        self._n_features_out = len(self.centres_)
        return self

    def transform(self, X: BagsLike) -> Array:
        checked = self._new_bags(X)
        concepts = assign_concepts(self.kmeans_, self.scaling_.apply(checked))
        return as_shares(count_concepts(concepts, len(self.centres_)))


@dataclass(eq=False, repr=False)
class PerInstance(BagEstimator):
    """Apply a scikit-learn transformer to every instance. Bags stay bags, and a BagSet stays a BagSet.

    The transformer is fitted on the instances of all training bags, each with its bag's ``y``.

    Parameters
    ----------
    transformer : scikit-learn transformer
        Any transformer of rows, such as PCA.

    Attributes
    ----------
    transformer_ : scikit-learn transformer
        Its fitted clone.

    Examples
    --------
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> PerInstance(MinMaxScaler()).fit_transform([[[0], [2]], [[4]]])[1]
    array([[1.]])
    """

    transformer: Any

    def fit(self, bags: BagsLike, y: ArrayLike | None = None) -> Self:
        checked = self._training_bags(bags)
        inherited = None if y is None else np.repeat(np.asarray(y), bag_sizes(checked), axis=0)
        self.transformer_ = clone(self.transformer).fit(np.concatenate(checked), inherited)
        return self

    def transform(self, bags: BagsLike) -> Bags | BagSet:
        checked = self._new_bags(bags)
        (instances,) = check_bags([self.transformer_.transform(np.concatenate(checked))])
        mapped = unstack(instances, checked)
        return replace(bags, bags=mapped, feature_names=[]) if isinstance(bags, BagSet) else mapped

    def fit_transform(self, bags: BagsLike, y: ArrayLike | None = None) -> Bags | BagSet:
        return self.fit(bags, y).transform(bags)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        names = getattr(self, "feature_names_in_", None) if input_features is None else input_features
        return self.transformer_.get_feature_names_out(names)


def draw_prototypes(codes: Array, count: int | None, random_state: Any) -> Array:
    """Return the sorted positions of ``count`` random items, taken from each class in turn.

    None takes them all.

    >>> draw_prototypes(np.array([0, 0, 0, 0, 1]), 2, 0)[-1]
    np.int64(4)
    """
    if count is None:
        return np.arange(len(codes))
    check_at_least(count, 1, "prototypes")
    rng, turn = check_random_state(random_state), np.empty(len(codes))
    # In order of appearance, so that the draw does not depend on what the classes are called.
    for first in np.sort(np.unique(codes, return_index=True)[1]):
        members = codes == codes[first]
        turn[members] = rng.permutation(members.sum())
    return np.sort(turn.argsort(kind="stable")[:count])


def find_concepts(bags: Bags, numbers: Sequence[Any], random_state: Any) -> list[KMeans]:
    """Run k-means on a sample of the instances, for each number of concepts that the sample allows."""
    instances, rng = np.concatenate(bags), check_random_state(random_state)
    sample = instances[rng.permutation(len(instances))[:_MOST_CLUSTERED]]
    possible = np.unique(np.minimum(numbers, len(np.unique(sample, axis=0))))
    with quiet_solver():
        return [KMeans(k, max_iter=30, random_state=rng.randint(2**31)).fit(sample) for k in possible]


def assign_concepts(model: Any, bags: Bags) -> list[Array]:
    return unstack(model.predict(np.concatenate(bags)), bags)


def count_concepts(concepts: list[Array], n_concepts: int) -> Array:
    return np.array([np.bincount(concept, minlength=n_concepts) for concept in concepts])


def as_shares(counts: Array) -> Array:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
