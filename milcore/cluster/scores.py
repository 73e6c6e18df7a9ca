"""How good a clustering is: by the distances alone, and against known labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.metrics.cluster import contingency_matrix

from milcore.bags import Array, Frozen, check_labels

NOISE = -1


@dataclass(frozen=True, eq=False)
class Agreement(Frozen):
    adjusted_rand: float
    """1 for the same partition, and about 0 for an unrelated one."""
    matched: float
    """The share of bags in the right class, under the best one-to-one pairing of clusters and classes."""
    clusters: Array
    classes: Array
    counts: Array
    """Clusters × classes."""


def agreement(clusters: ArrayLike, labels: ArrayLike) -> Agreement:
    """Compare clusters with known labels.

    Parameters
    ----------
    clusters : array-like
        Each bag's cluster. Noise, −1, agrees with no class and no other bag.
    labels : array-like
        Each bag's class.

    Returns
    -------
    Agreement
        The ``adjusted_rand`` index, the share of bags ``matched`` under the best pairing of clusters and
        classes, and the ``counts`` of ``clusters`` × ``classes``.

    References
    ----------
    Hubert and Arabie, "Comparing partitions", Journal of Classification 2, 1985.

    Examples
    --------
    >>> result = agreement([1, 1, 0, -1], ["a", "a", "b", "b"])
    >>> result.matched, round(result.adjusted_rand, 2)
    (0.75, 0.57)
    """
    found = np.asarray(clusters)
    known = check_labels(labels, len(found))
    names, codes = np.unique(found, return_inverse=True)
    counts = contingency_matrix(found, known)
    paired = counts[names != NOISE]
    matched = paired[linear_sum_assignment(paired, maximize=True)].sum() / len(found)
    alone = np.where(found == NOISE, len(names) + np.arange(len(found)), codes)
    return Agreement(
        float(adjusted_rand_score(known, alone)), float(matched), names, np.unique(known), counts
    )


def silhouettes(matrix: Array, clusters: Array) -> Array:
    """Give each bag (b − a) / max(a, b), from its mean distances to its own cluster and to the next.

    It is NaN for noise, and for every bag if there are fewer than two clusters.
    """
    kept = np.flatnonzero(clusters != NOISE)
    values = np.full(len(clusters), np.nan)
    n_clusters = len(np.unique(clusters[kept]))
    if n_clusters == len(kept) > 1:
        values[kept] = 0.0  # By convention, for a bag that is alone in its cluster.
    elif n_clusters > 1:
        values[kept] = silhouette_samples(matrix[np.ix_(kept, kept)], clusters[kept], metric="precomputed")
    return values
