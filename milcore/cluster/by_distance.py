"""Clustering with methods that need only distances. k-means is not among them: bags have no mean bag."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Literal, Self, TypeAlias, get_args

import kmedoids
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.base import ClusterMixin
from sklearn.cluster import DBSCAN, OPTICS

from milcore.bags import Array, BagsLike, DataError, Progress, check_at_least, check_name
from milcore.cluster.scores import NOISE, silhouettes
from milcore.distances import Metric, pairwise, with_omega
from milcore.estimators import BagEstimator
from milcore.scaling import Scale, fit_scaling

Method: TypeAlias = Literal["kmedoids", "dbscan", "optics", "hierarchical"]
Linkage: TypeAlias = Literal["average", "complete", "single"]

# The default radius makes this share of the bags core bags.
_CORE_SHARE = 0.8
_STARTS = 10


@dataclass(eq=False, repr=False)
class DistanceClustering(ClusterMixin, BagEstimator):
    """Cluster bags under any bag distance, or from their matrix.

    Parameters
    ----------
    method : "kmedoids", "dbscan", "optics" or "hierarchical"
        k-medoids picks the bags to which all others are nearest in sum. DBSCAN joins core bags, and a bag
        within reach of none is noise. OPTICS finds those clusters for every radius at once, and cuts at
        ``radius``. Hierarchical clustering merges the nearest groups.
    metric : str or callable
        A name in ``milcore.distances.DISTANCES``, a symmetric function of two arrays, or "precomputed".
    n_clusters : int
        The number of clusters, for "kmedoids" and "hierarchical".
    radius, min_bags : float or None, int
        A core bag has ``min_bags`` bags, itself included, within ``radius``. By default four bags in five are
        core.
    linkage : "average", "complete" or "single"
        How "hierarchical" measures between groups.
    metric_params : dict or None
        The distance's parameters, as for :func:`milcore.distances.distance`.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    n_jobs : int or None
        The number of workers, as in scikit-learn.

    Attributes
    ----------
    labels_ : ndarray
        Each bag's cluster, from 0. Noise is −1.
    n_clusters_ : int
        The number of clusters found.
    silhouettes_, silhouette_ : ndarray, float
        Each bag's silhouette, and their mean without the noise. It is NaN with fewer than two clusters.
    medoids_ : ndarray
        For "kmedoids", the positions of the medoids.
    core_, radius_ : ndarray, float
        For "dbscan" and "optics", a mask of the core bags, and the radius in use.
    ordering_, reachability_ : ndarray
        For "optics", the clusters are the valleys of ``reachability_[ordering_]``.
    tree_ : ndarray
        For "hierarchical", SciPy's linkage matrix.

    References
    ----------
    Schubert and Rousseeuw, "Fast and eager k-medoids clustering", Information Systems 101, 2021.

    Examples
    --------
    >>> DistanceClustering(n_clusters=2).fit_predict([[[0], [1]], [[1]], [[8], [9]], [[9]]])
    array([0, 0, 1, 1])
    """

    method: Method = "kmedoids"
    metric: Metric = "meanmin"
    _: KW_ONLY
    n_clusters: int = 2
    radius: float | None = None
    min_bags: int = 5
    linkage: Linkage = "average"
    metric_params: dict[str, Any] | None = None
    scale: Scale = "auto"
    n_jobs: int | None = None

    def fit(self, bags: BagsLike, y: Any = None, *, progress: Progress | None = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        bags : BagSet, sequence of arrays or ndarray
            The bags, or with ``metric="precomputed"`` the matrix of their distances.
        y : None
            It is ignored.
        progress : callable, optional
            It is told the finished share, from 0 to 1, and may raise to stop the work.

        Returns
        -------
        self
            The fitted estimator.
        """
        self._forget_fit()
        check_name(self.method, get_args(Method), "method")
        check_name(self.linkage, get_args(Linkage), "linkage")
        matrix = _check_matrix(bags if self.metric == "precomputed" else self._measure(bags, progress))
        if len(matrix) < 2:
            raise DataError("Clustering needs at least two bags.")
        np.fill_diagonal(matrix, 0.0)  # meanmean puts a bag at some distance from itself.
        self.labels_ = getattr(self, f"_{self.method}")(matrix).astype(int)
        self.n_clusters_ = len(set(self.labels_) - {NOISE})
        self.silhouettes_ = silhouettes(matrix, self.labels_)
        self.silhouette_ = float(np.nanmean(self.silhouettes_)) if self.n_clusters_ > 1 else np.nan
        return self

    def _measure(self, bags: BagsLike, progress: Progress | None) -> Array:
        checked = self._training_bags(bags)
        scaled = fit_scaling(checked, self.scale).apply(checked)
        params = with_omega(self.metric, self.metric_params or {}, scaled)
        return pairwise(scaled, metric=self.metric, n_jobs=self.n_jobs, progress=progress, **params)

    def _kmedoids(self, matrix: Array) -> Array:
        _check_count("n_clusters", self.n_clusters, 1, len(matrix))
        # Swaps end in a local optimum, so try several starts. Fixed seeds and one thread make it repeatable.
        swap = partial(kmedoids.fasterpam, matrix, int(self.n_clusters), n_cpu=1)
        best = min((swap(random_state=seed) for seed in range(_STARTS)), key=lambda result: result.loss)
        self.medoids_ = np.sort(best.medoids).astype(int)
        labels = matrix[:, self.medoids_].argmin(axis=1)
        labels[self.medoids_] = np.arange(len(self.medoids_))
        return labels

    def _dbscan(self, matrix: Array) -> Array:
        self._set_radius(matrix)
        return DBSCAN(self.radius_, min_samples=self.min_bags, metric="precomputed").fit_predict(matrix)

    def _optics(self, matrix: Array) -> Array:
        self._set_radius(matrix)
        optics = OPTICS(metric="precomputed", cluster_method="dbscan", eps=self.radius_)
        optics.set_params(min_samples=self.min_bags).fit(matrix)
        self.ordering_, self.reachability_ = optics.ordering_, optics.reachability_
        return optics.labels_

    def _hierarchical(self, matrix: Array) -> Array:
        _check_count("n_clusters", self.n_clusters, 1, len(matrix))
        self.tree_ = hierarchy.linkage(squareform(matrix, checks=False), self.linkage)
        # Cutting by the order of the merges, not their height, gives n_clusters even where heights tie.
        order = np.arange(len(self.tree_), dtype=float)
        return hierarchy.fcluster(self.tree_, self.n_clusters, "maxclust_monocrit", monocrit=order) - 1

    def _set_radius(self, matrix: Array) -> None:
        _check_count("min_bags", self.min_bags, 2, len(matrix))
        if self.radius is not None and not self.radius > 0:
            raise ValueError(f"radius must be above 0, not {self.radius!r}.")
        self.core_distances_ = np.partition(matrix, self.min_bags - 1, axis=1)[:, self.min_bags - 1]
        # OPTICS rounds its distances to 15 decimals, which must not carry one across the radius.
        usual = float(np.quantile(self.core_distances_, _CORE_SHARE) * (1 + 1e-9) + 1e-15)
        self.radius_ = self.radius or usual
        self.core_ = self.core_distances_ <= self.radius_


def _check_count(name: str, value: int, least: int, n_bags: int) -> None:
    check_at_least(value, least, name)
    if value > n_bags:
        raise DataError(f"{name} is {value}, but there are only {n_bags} bags.")


def _check_matrix(distances: Any) -> Array:
    matrix = np.array(distances, dtype=float, order="C")
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    if not (
        square and np.isfinite(matrix).all() and (matrix > -1e-12).all() and np.allclose(matrix, matrix.T)
    ):
        raise DataError("The distances must be a symmetric matrix of finite numbers, none below 0.")
    return np.maximum(matrix, 0, out=matrix)
