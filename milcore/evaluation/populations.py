"""Populations of similar instances, their share in each bag, and which one differs between the classes."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from milcore.bags import Array, BagSet, BagsLike, stack
from milcore.evaluation.differences import class_p_values, has_classes, holm
from milcore.evaluation.folds import as_bag_set
from milcore.evaluation.predictions import class_names
from milcore.scaling import fit_scaling

# More populations than most data has, so that a rare one gets a centre of its own.
_MOST_POPULATIONS, _INSTANCES_EACH = 24, 50
_MOST_FITTED = 50_000


@dataclass(frozen=True, eq=False)
class Populations:
    """Populations are counted from 0 here, in the order of the table, which counts them from 1."""

    data: BagSet
    table: pd.DataFrame
    members: Array
    """Each instance's population, bag after bag."""
    shares: Array
    """Bags × populations."""
    profiles: Array
    """Populations × features: the mean, in standard deviations from that of all instances."""


def population_table(
    data: BagsLike, *, n_populations: int | None = None, random_state: int = 0
) -> pd.DataFrame:
    """One row a population of similar instances, the one that differs most between the classes first.

    The columns are population, its mean under each feature's name, its mean share of a bag, that share in
    each class, and p_adjusted. Without labels the last two are left out, and the population whose share
    varies most between bags comes first. The labels play no part in finding the populations.

    >>> from milcore.datasets import make_rotten_apples
    >>> first = population_table(make_rotten_apples(random_state=0)).iloc[0]
    >>> print(round(first["x1"], -1), first["p_adjusted"] < 0.001)
    50.0 True
    """
    return find_populations(as_bag_set(data), n_populations, random_state).table


def find_populations(data: BagSet, n_populations: int | None = None, random_state: int = 0) -> Populations:
    instances = stack(data.bags)[0]
    members = _cluster(fit_scaling(data.bags).scaled(instances), n_populations, random_state)
    count, owners = members.max() + 1, np.repeat(np.arange(len(data)), data.sizes)
    cells = np.bincount(owners * count + members, minlength=len(data) * count)
    shares = cells.reshape(len(data), count) / data.sizes[:, None]
    figures = pd.DataFrame({"share": shares.mean(axis=0)})
    if has_classes(data):
        by_class = pd.DataFrame(shares).groupby(np.asarray(data.labels)).mean()
        figures[[f"share: {name}" for name in class_names(by_class.index, data)]] = by_class.T.to_numpy()
        p_values = class_p_values(shares, data)
        figures["p_adjusted"] = holm(p_values)
        order = np.lexsort((by_class.min() / by_class.max(), p_values))
    else:
        order = np.argsort(-shares.var(axis=0) / shares.mean(axis=0), kind="stable")
    means = pd.DataFrame(instances).groupby(members).mean().to_numpy()[order]
    names = [f"{name} (feature)" if name in ("population", *figures) else name for name in data.feature_names]
    table = pd.concat(
        [pd.DataFrame(means, columns=names), figures.iloc[order].reset_index(drop=True)], axis=1
    )
    table.insert(0, "population", np.arange(1, count + 1))
    profiles = fit_scaling(data.bags, "standard").scaled(means)
    return Populations(data, table, order.argsort()[members], shares[:, order], profiles)


def _cluster(points: Array, count: int | None, random_state: int) -> Array:
    """A Gaussian mixture, since k-means alone would pad a rare population with its common neighbours."""
    if not np.ptp(points, axis=0).any():
        return np.zeros(len(points), dtype=int)
    points = points / np.sqrt(points.var(axis=0).mean())
    fitted = points[np.random.default_rng(random_state).permutation(len(points))[:_MOST_FITTED]]
    count = count or int(np.clip(len(points) // _INSTANCES_EACH, 2, _MOST_POPULATIONS))
    settings = {"covariance_type": "diag", "reg_covar": 0.02, "max_iter": 30, "tol": 1e-5}
    mixture = GaussianMixture(min(count, len(fitted)), random_state=random_state, **settings)
    # Rare populations settle early. Further rounds would only shift borders within the common ones.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.unique(mixture.fit(fitted).predict(points), return_inverse=True)[1]
