"""Samples of large data: fewer bags, or fewer instances in each."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist

from milcore.bags import Array, BagSet, Progress
from milcore.classify import MILES, DiverseDensity
from milcore.classify.base import DistanceBasedClassifier
from milcore.scaling import fit_scaling

Sample = int | Literal["auto"] | None
"""The most instances to keep of a bag. "auto" leaves about 30,000 in all, and None keeps everything."""

_MOST_INSTANCES, _SMALLEST_SAMPLE = 30_000, 20
# Each remote instance, and each drawn one that it is measured against, costs a pass over the bag.
_MOST_REMOTE, _MOST_PASSES = 100, 300


def stratified_sample(data: BagSet, n_bags: int, random_state: int | None = 0, at_least: int = 10) -> BagSet:
    """Draw random bags, and keep their order and the shares of their classes.

    Parameters
    ----------
    data : BagSet
        A group of its bags is taken whole or not at all.
    n_bags : int
        About how many to keep.
    random_state : int, optional
        The seed.
    at_least : int
        A rare class keeps so many bags, or all that it has, so that it can still be cross-validated.

    Returns
    -------
    BagSet
        It is ``data`` itself if that is small enough.

    Examples
    --------
    >>> from milcore.datasets import make_concept
    >>> np.bincount(stratified_sample(make_concept(100), 30).labels)
    array([15, 15])
    """
    if n_bags >= len(data):
        return data
    rng = np.random.default_rng(random_state)
    labels = np.zeros(len(data)) if data.labels is None else data.labels
    groups = np.arange(len(data)) if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    quotas = np.diff(np.round(counts.cumsum() * n_bags / len(data)), prepend=0).astype(int)
    quotas = np.maximum(quotas, min(at_least, n_bags // len(counts)))
    chosen = np.zeros(len(data), dtype=bool)
    for code, quota in enumerate(quotas):
        members, sizes = np.unique(groups[(codes == code) & ~chosen], return_counts=True)
        order = rng.permutation(len(members))
        had = (chosen & (codes == code)).sum() + sizes[order].cumsum() - sizes[order]
        chosen |= np.isin(groups, members[order[had < quota]])
    return data[chosen]


def sample_size(data: BagSet, sample: Sample) -> int | None:
    """Return the most instances that a bag keeps, or None if no bag loses any."""
    if sample == "auto":
        large = data.sizes.sum() > _MOST_INSTANCES
        sample = max(_MOST_INSTANCES // len(data), _SMALLEST_SAMPLE) if large else None
    if sample is not None and (not isinstance(sample, int | np.integer) or sample < 1):
        raise ValueError(f"sample must be a whole number from 1 up, 'auto' or None, not {sample!r}.")
    return int(sample) if sample and sample < data.sizes.max() else None


def sample_instances(data: BagSet, size: int | None, random_state: int | None = 0) -> BagSet:
    """Return the same bags, with at most ``size`` random instances each, in their original order."""
    if size is None:
        return data
    rng = np.random.default_rng(random_state)
    return _keep(data, [rng.permutation(len(bag))[:size] for bag in data])


def sample_for(estimator: Any, data: BagSet, sample: Sample) -> int | None:
    """Return the ``sample_size`` for a method that sets instances against instances, and None for others."""
    size = sample_size(data, sample)
    return size if isinstance(estimator, DistanceBasedClassifier | MILES | DiverseDensity) else None


def seen_by(estimator: Any, data: BagSet, size: int | None, progress: Progress | None = None) -> BagSet:
    """Return the sample of each bag that suits a method.

    A random sample mostly lacks a rare population. Where a single instance can decide, a part of the sample
    therefore goes to the instances that lie farthest from the rest of it. A method that averages gets random
    instances only, since remote ones would weigh more than they do in the bag.
    """
    metric, position = getattr(estimator, "metric", None), getattr(estimator, "position", 0)
    # The dial's two ends are minmin and Hausdorff.
    by_extremes = metric in ("minmin", "hausdorff") or (metric == "dial" and position in (-1, 1))
    if size is None or not (by_extremes or isinstance(estimator, MILES | DiverseDensity)):
        return sample_instances(data, size)
    rng, kept = np.random.default_rng(0), []
    for bag in data:
        if progress:
            progress(0)  # This is where the work can be stopped.
        # Each bag is scaled by itself, so that no test bag has a say in a training bag's sample.
        points = fit_scaling([bag], estimator.scale).scaled(bag)
        kept.append(_with_remote(points, rng.permutation(len(bag))[:size]))
    return _keep(data, kept)


def _with_remote(points: Array, drawn: Array) -> Array:
    """Replace the last third of the drawn rows, one by one, by the row farthest from those kept so far."""
    kept, n_random = drawn.copy(), len(drawn) - min(len(drawn) // 3, _MOST_REMOTE)
    gaps = np.full(len(points), np.inf)
    gaps[kept[:n_random]] = -1
    for place in range(len(kept))[-_MOST_PASSES:]:
        if place >= n_random:
            kept[place] = gaps.argmax()
        gaps = np.minimum(gaps, cdist(points[[kept[place]]], points)[0])
        gaps[kept[place]] = -1
    return kept


def _keep(data: BagSet, kept: list[Array]) -> BagSet:
    def pick(arrays: list[Array] | None) -> Any:
        return arrays and [array[np.sort(rows)] for array, rows in zip(arrays, kept, strict=True)]

    return replace(data, **{name: pick(getattr(data, name)) for name in ("bags", "instance_labels", "rows")})
