"""Samples of large data: fewer bags, or fewer instances in each."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from milcore.bags import Array, BagSet
from milcore.classify import MILES, DiverseDensity
from milcore.classify.base import DistanceBasedClassifier

Sample = int | Literal["auto"] | None
"""The most instances to keep of a bag. "auto" leaves about 30,000 in all, and None keeps everything."""

_MOST_INSTANCES, _SMALLEST_SAMPLE = 30_000, 20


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
    kept = [np.sort(rng.permutation(len(bag))[:size]) for bag in data]

    def pick(arrays: list[Array] | None) -> Any:
        return arrays and [array[rows] for array, rows in zip(arrays, kept, strict=True)]

    return replace(data, **{name: pick(getattr(data, name)) for name in ("bags", "instance_labels", "rows")})


def sample_for(estimator: Any, data: BagSet, sample: Sample) -> int | None:
    """Return the ``sample_size`` for a method that sets instances against instances, and None for others."""
    size = sample_size(data, sample)
    return size if isinstance(estimator, DistanceBasedClassifier | MILES | DiverseDensity) else None
