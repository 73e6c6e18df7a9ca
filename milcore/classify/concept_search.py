"""What EM-DD and Diverse Density share as classifiers: starts, restarts, the trace and the landscape."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, BagsLike, DataError, bag_sizes, check_bags, stack
from milcore.classify.base import BinaryBagClassifier, best_threshold
from milcore.classify.concept import TrainingBags, gaps, largest_p, log_miss

# This many instances of positive bags are rated as starts.
_CANDIDATES = 200
# The gaps that a start's scale may give to the typical positive bag.
_TYPICAL_GAPS = (0.125, 0.25, 0.5, 1.0, 2.0)
# Gaps for many concepts at once are computed in blocks of this many values.
_BLOCK = 1_000_000


@dataclass(frozen=True, eq=False)
class Step:
    """The model after one step of a run. The last step, "stop", holds the model that the run keeps."""

    kind: Literal["start", "E", "M", "stop"]
    h: Array
    s: Array
    nldd: float
    chosen: Array | None = None
    """In an E- or M-step, the position of each training bag's chosen instance."""

    def __post_init__(self) -> None:
        for array in (self.h, self.s, self.chosen):
            if array is not None:
                array.setflags(write=False)


class ConceptClassifier(BinaryBagClassifier):
    """A subclass writes ``_run``, one search from one start, and sets ``_pool``, which gives P from p."""

    n_restarts: int
    start: ArrayLike | None
    n_jobs: int | None
    random_state: Any

    _pool = staticmethod(largest_p)

    def _run(self, data: TrainingBags, h: Array, s: Array) -> list[Step]:
        raise NotImplementedError

    def _nldd(self, data: TrainingBags, h: Array, s: Array) -> float:
        return float(data.nldd(*self._pool(data.gaps(h, s), data.starts)))

    def _fit_binary(self, bags: Bags, positive: Array, weights: Array) -> None:
        if self.n_restarts < 1:
            raise ValueError(f"n_restarts must be at least 1, not {self.n_restarts}.")
        centre = np.concatenate(bags).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in bags], positive)
        if self.start is None:
            candidates = _candidates(data, check_random_state(self.random_state))
        else:
            candidates = self.scaling_.scaled(self._checked_start())[None] - centre
        starts = _best_starts(data, candidates, self.n_restarts)
        runs = Parallel(self.n_jobs)(delayed(self._run)(data, h, s) for h, s in starts)
        best = int(np.argmin([run[-1].nldd for run in runs]))
        self._h, self._s = runs[best][-1].h + centre, runs[best][-1].s

        def in_data_units(step: Step) -> Step:
            return replace(step, h=self.scaling_.unscaled(step.h + centre), s=step.s / self.scaling_.spread)

        self.restarts_ = [[in_data_units(step) for step in run] for run in runs]
        self.history_ = self.restarts_[best]
        kept = self.history_[-1]
        self.concept_, self.scales_, self.nldd_ = kept.h.copy(), kept.s.copy(), kept.nldd
        self.threshold_ = best_threshold(self._log_odds(bags), positive, weights)

    def _checked_start(self) -> Array:
        start = np.asarray(self.start, dtype=float)
        if start.shape != (self.n_features_in_,) or not np.isfinite(start).all():
            raise DataError(f"start must be a point with {self.n_features_in_} finite features.")
        return start

    def _log_odds(self, bags: Bags) -> Array:
        instances, starts = stack(bags)
        log_some, log_none = self._pool(gaps(instances, self._h, self._s), starts)
        return log_some - log_none

    def _margin(self, bags: Bags) -> Array:
        return self._log_odds(bags) - self.threshold_

    def _instance_margins(self, bags: Bags) -> list[Array]:
        return [-gaps(bag, self._h, self._s) for bag in bags]

    @classmethod
    def _landscape(cls, bags: Bags, positive: Array, points: Array, s: Array) -> Array:
        """NLDD with h at each row of ``points``, and the scales held at s."""
        centre = np.concatenate(bags).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in bags], positive)
        blocks = _blocks(data, points - centre)
        return np.concatenate([data.nldd(*cls._pool(data.gaps(b.T, s), data.starts)) for b in blocks])


def _blocks(data: TrainingBags, points: Array) -> list[Array]:
    return np.array_split(points, min(len(points), 1 + len(points) * len(data.instances) // _BLOCK))


def _candidates(data: TrainingBags, rng: np.random.RandomState) -> Array:
    """Instances of positive bags, whole bags at a time: each such bag holds the concept somewhere."""
    turn = rng.permutation(len(data.starts))[data.owner]
    rows = np.flatnonzero(data.positive[data.owner])
    # Bags of many instances raise the count, so that at least three bags are covered.
    count = max(_CANDIDATES, 3 * int(np.median(np.bincount(data.owner)[data.positive])))
    return data.instances[rows[np.argsort(turn[rows], kind="stable")[:count]]]


def _best_starts(data: TrainingBags, candidates: Array, count: int) -> list[tuple[Array, Array]]:
    """The candidates with the lowest NLDD, each with the one scale for all features that suits it best."""
    varies = 1.0 * (data.extent[0] < data.extent[1])
    nearest = np.hstack(
        [np.minimum.reduceat(data.gaps(b.T, varies), data.starts) for b in _blocks(data, candidates)]
    )
    # A candidate may coincide with every positive bag, so the data's spread sets a floor.
    floor = 1e-6 * (data.squares.sum(axis=1).mean() or 1.0)
    weights = np.outer(_TYPICAL_GAPS, 1 / np.maximum(nearest[data.positive].mean(axis=0), floor))
    nldd = np.array([data.nldd(-nearest * weight, log_miss(nearest * weight)) for weight in weights])
    scales = np.sqrt(weights[nldd.argmin(axis=0), np.arange(len(candidates))])
    best = np.argsort(nldd.min(axis=0), kind="stable")[:count]
    return [(candidates[i], scales[i] * varies) for i in best]
