"""How long work will take: a guess from the data's size, or a forecast from timing small pieces of it."""

from collections.abc import Callable
from time import thread_time
from typing import Any

import numpy as np

from milcore.bags import BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation.models import fit_copy, judge
from milcore.evaluation.samples import Sample, sample_for, sample_instances, stratified_sample
from milcore.evaluation.validation import shares_matrix
from milcore.scaling import Scale, fit_scaling

# A piece is timed until it takes 2 % of the whole work, within these seconds.
_PIECE_SHARE, _PIECE_SECONDS = 0.02, (0.7, 4.0)
_SMALLEST_PIECE = 1000
_SMALL_BAG = 30


def estimated_seconds(
    name: str, data: BagSet, n_fits: int = 1, scale: Scale = None, sample: Sample = None
) -> float:
    """A free and rough guess of how long a registered classifier takes over ``n_fits`` folds."""
    info = CLASSIFIERS[name]
    sizes = np.minimum(data.sizes, sample_for(info.make(), data, sample) or data.sizes.max())
    whole = info.cost(len(data), int(sizes.sum()), data.n_features)
    if scale is None and shares_matrix(info.make()):
        return whole + (n_fits - 1) * info.cost(len(data), 0, data.n_features)
    return n_fits * whole


def forecast_folds(estimator: Any, data: BagSet, n_fits: int, sample: Sample = None) -> float:
    """The seconds that cross-validation will take on one core."""
    data = sample_instances(data, sample_for(estimator, data, sample))

    def fold(piece: BagSet) -> None:
        judge(fit_copy(estimator, piece), piece.bags[::10])

    if shares_matrix(estimator) and fit_scaling(data.bags, estimator.scale).kind is None:
        # Distances are then measured once, and each fold only fits its rule to them.
        return forecast(fold, data) + forecast(fold, sample_instances(data, 1), n_fits)
    return forecast(fold, data, n_fits)


def forecast(work: Callable[[BagSet], object], data: BagSet, times: int = 1) -> float:
    """The seconds for ``work(data)``, done so many times. Pieces double until one is long enough to go by."""
    total = data.sizes.sum()
    sizes, seconds = [], []
    for halvings in range(max(0, int(np.log2(total / _SMALLEST_PIECE))), -1, -1):
        piece, start = _piece(data, 0.5**halvings), thread_time()
        work(piece)
        sizes.append(piece.sizes.sum())
        seconds.append(thread_time() - start + 1e-3)
        earlier = max(len(sizes) - 3, 0)
        growth = np.log(seconds[-1] / seconds[earlier]) / np.log(1.01 * sizes[-1] / sizes[earlier])
        expected = times * seconds[-1] * (total / sizes[-1]) ** np.clip(growth, 0.5, 2)
        if len(sizes) > 2 and seconds[-1] > np.clip(_PIECE_SHARE * expected, *_PIECE_SECONDS):
            break
    return float(expected)


def _piece(data: BagSet, share: float) -> BagSet:
    """About this share of the instances. Large bags shrink first, and then bags are left out."""
    size = max(_SMALL_BAG, int(share * data.sizes.mean()))
    smaller = data if share == 1 else sample_instances(data, size)
    n_bags = int(len(data) * share * data.sizes.sum() / smaller.sizes.sum())
    return stratified_sample(smaller, max(20, n_bags))
