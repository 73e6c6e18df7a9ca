"""Views of dissimilarity space: the AUC along the dial, and a map of the bags."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA

from milcore.bags import Array, BagsLike, Progress, part
from milcore.classify.dissimilarity import DissimilarityClassifier
from milcore.distances import pairwise_dial
from milcore.evaluation.folds import labelled, make_folds
from milcore.evaluation.validation import validate
from milcore.scaling import Scale

# Positions are measured in batches, so that no more than this many distances are held at once.
_MOST_DISTANCES = 30_000_000


@dataclass(frozen=True, eq=False)
class DialCurve:
    """The cross-validated AUC at each position of the dial."""

    positions: Array
    aucs: Array
    standard_errors: Array

    @property
    def best_position(self) -> float:
        """Return where the curve peaks, midway among ties.

        It is picked on test folds, so its AUC flatters.
        """
        peaks = np.flatnonzero(np.isclose(self.aucs, self.aucs.max(), rtol=0, atol=1e-12))
        return float(self.positions[peaks[len(peaks) // 2]])


def dial_curve(
    bags: BagsLike,
    labels: ArrayLike | None = None,
    *,
    positions: ArrayLike | None = None,
    classifier: Any = "parzen",
    ground: str = "euclidean",
    scale: Scale = "auto",
    n_folds: int = 10,
    n_repeats: int = 1,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    groups: ArrayLike | None = None,
) -> DialCurve:
    """Cross-validate ``DissimilarityClassifier("dial")`` at many positions of the dial.

    Parameters
    ----------
    bags : BagSet or sequence of arrays
        The bags, each of instances × features.
    labels : array-like, optional
        One label for each bag. A BagSet brings its own.
    positions : array-like, optional
        By default they are 21, from −1 (minmin) through 0 (meanmin) to 1 (Hausdorff).
    classifier, ground
        As for :class:`milcore.classify.DissimilarityClassifier`.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    n_folds, n_repeats : int
        The number of stratified folds, and how often they are drawn.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.
    groups : array-like, optional
        One value for each bag. Bags that share one are held out together. A BagSet brings its own.

    Returns
    -------
    DialCurve
        The ``aucs`` and ``standard_errors`` at the ``positions``, and the ``best_position``.

    Examples
    --------
    >>> from milcore.datasets import make_rotten_apples
    >>> dial_curve(make_rotten_apples(40, random_state=0), positions=[-1, -0.8, 0]).best_position
    -0.8
    """
    data = labelled(bags, labels, groups)
    folds = make_folds(data, n_folds, n_repeats, random_state)
    dial = np.arange(-10, 11) / 10 if positions is None else np.array(positions, dtype=float, ndmin=1)
    model = DissimilarityClassifier("dial", classifier, ground=ground, scale=scale)
    n_batches = min(len(dial), 1 + len(dial) * len(data) ** 2 // _MOST_DISTANCES)
    results = []
    for number, batch in enumerate(np.array_split(dial, n_batches)):
        step = part(progress, number / n_batches, (number + 1) / n_batches)
        measure = partial(pairwise_dial, positions=batch, ground=ground, n_jobs=n_jobs)
        results += validate(model, data, folds, measure=measure, n_jobs=n_jobs, progress=step)
    return DialCurve(dial, np.array([r.auc for r in results]), np.array([r.standard_error for r in results]))


@dataclass(frozen=True, eq=False)
class BagMap:
    """The bags as points in a plane."""

    points: Array
    explained: Array
    """The share of the vectors' variance that each of the two axes shows."""


def bag_map(distances: ArrayLike) -> BagMap:
    """Place bags in a plane, by the first two principal components of their rows of distances.

    Parameters
    ----------
    distances : array-like of shape (bags, bags)
        The matrix, as from :func:`milcore.distances.pairwise`.

    Returns
    -------
    BagMap
        The ``points``, and the share of the variance ``explained`` by each axis.

    Examples
    --------
    >>> bag_map([[0, 1, 5], [1, 0, 5], [5, 5, 0]]).explained.round(2)
    array([0.98, 0.02])
    """
    vectors = np.asarray(distances, dtype=float)
    points, explained = np.zeros((len(vectors), 2)), np.zeros(2)
    if np.ptp(vectors, axis=0).any():
        n_axes = min(2, *vectors.shape)
        pca = PCA(n_axes, random_state=0)
        points[:, :n_axes], explained[:n_axes] = pca.fit_transform(vectors), pca.explained_variance_ratio_
    return BagMap(points, explained)
