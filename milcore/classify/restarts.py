"""What EM-DD and Diverse Density share as classifiers: where runs start, their trace, and the landscape."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, BagsLike, DataError, Frozen, check_at_least, check_bags, stack, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.nldd import TrainingBags, gaps, largest_p, log_miss, nldd
from milcore.classify.training import Training, best_threshold
from milcore.distances import nearest_distances
from milcore.distances.blocks import chunks

# At least this many instances of positive bags are rated as starts, and at most this many from one bag.
_CANDIDATES, _MOST_FROM_A_BAG = 200, 500
# The gaps that a start's scale may give to the typical positive bag.
_TYPICAL_GAPS = (0.125, 0.25, 0.5, 1.0, 2.0)
# From within this gap of a start, a run would most likely end where that one does.
_CLOSE_GAP = 4.0


@dataclass(frozen=True, eq=False)
class ConceptStep(Frozen):
    """The model after one step of a run. The last step, "stop", holds the model that the run keeps."""

    kind: Literal["start", "E", "M", "stop"]
    h: Array
    s: Array
    nldd: float
    chosen: Array | None = None
    """In an E- or M-step, the position of each training bag's chosen instance."""


class ConceptClassifier(BinaryBagClassifier):
    """A subclass writes ``_run``, one search from one start, and sets ``_pool``, which gives P from p."""

    n_restarts: int
    start: ArrayLike | None
    n_jobs: int | None
    random_state: Any
    average = False

    _pool = staticmethod(largest_p)
    _starts_apart = True
    _is_one_sided = True

    def _run(
        self, data: TrainingBags, h: Array, s: Array, tick: Callable[[], None] | None
    ) -> list[ConceptStep]:
        raise NotImplementedError

    def _fit_binary(self, training: Training) -> None:
        bags, positive = training.bags, training.positive
        if self.start is None:
            candidates = candidate_starts(training, self.random_state)
        else:
            self._unused("with a given start", n_restarts=type(self).n_restarts)
            candidates = self.scaling_.scaled(self._checked_start())[None]
        starts = best_starts(training.part(0, 0.4), candidates, self.n_restarts, self._starts_apart)
        centre = np.concatenate(bags).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in bags], positive)
        # A worker in another process cannot call back.
        report = training.part(0.4, 1).report if effective_n_jobs(self.n_jobs) == 1 else None
        runs = Parallel(self.n_jobs)(
            delayed(self._run)(data, h - centre, s, report and partial(report, number / len(starts)))
            for number, (h, s) in enumerate(starts)
        )
        nldds = np.array([run[-1].nldd for run in runs])
        # NLDD has a term of about 1 for each bag, so it varies by about √n from one sample to the next.
        near = np.flatnonzero(nldds <= nldds.min() + np.sqrt(len(bags)))
        voters = near if self.average else [nldds.argmin()]
        self._concepts = [(runs[i][-1].h + centre, runs[i][-1].s) for i in voters]

        def in_data_units(step: ConceptStep) -> ConceptStep:
            return replace(step, h=self.scaling_.unscaled(step.h + centre), s=step.s / self.scaling_.spread)

        self.restarts_ = [[in_data_units(step) for step in run] for run in runs]
        self.optima_ = [self.restarts_[i][-1] for i in voters]
        self.history_ = self.restarts_[nldds.argmin()]
        best = self.history_[-1]
        self.concept_, self.scales_, self.nldd_ = best.h.copy(), best.s.copy(), best.nldd
        training.report(1.0)
        self.threshold_ = best_threshold(self._log_odds(bags), positive, training.weights)

    def _misfit(self, data: Training) -> float:
        return self.nldd_

    def _checked_start(self) -> Array:
        start = np.asarray(self.start, dtype=float)
        if start.shape != (self.n_features_in_,) or not np.isfinite(start).all():
            raise DataError(f"start must be a point with {self.n_features_in_} finite features.")
        return start

    def _log_odds(self, bags: Bags) -> Array:
        instances, starts = stack(bags)
        each = [self._pool(gaps(instances, h, s), starts) for h, s in self._concepts]
        log_some, log_none = np.logaddexp.reduce(each)
        return log_some - log_none

    def _margin(self, bags: Bags) -> Array:
        return self._log_odds(bags) - self.threshold_

    def _instance_margins(self, bags: Bags) -> list[Array]:
        """Return log p for each instance."""
        instances = np.concatenate(bags)
        each = [-gaps(instances, h, s) for h, s in self._concepts]
        return unstack(np.logaddexp.reduce(each) - np.log(len(each)), bags)

    @classmethod
    def landscape(cls, bags: BagsLike, positive: ArrayLike, points: ArrayLike, s: ArrayLike) -> Array:
        """Compute the NLDD for many places of h, with the scales held still.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.
        positive : array-like of bool
            Whether each bag is positive.
        points : array-like of shape (points, features)
            The places of h, in the units of the bags.
        s : array-like of shape (features,)
            The scales.

        Returns
        -------
        ndarray of shape (points,)
            The NLDD at each place.
        """
        checked = check_bags(bags)
        centre = np.concatenate(checked).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in checked], np.asarray(positive, dtype=bool))
        x, h = data.instances * np.asarray(s), (np.asarray(points) - centre) * np.asarray(s)
        # With these columns, one matrix product gives all of |x|² − 2 x·h + |h|².
        x = np.column_stack([x, (x**2).sum(axis=1), np.ones(len(x))])
        h = np.column_stack([-2 * h, np.ones(len(h)), (h**2).sum(axis=1)])
        pooled = (cls._pool(x @ h[rows].T, data.starts) for rows in chunks(len(h), len(x), 1_000_000))
        return np.concatenate([nldd(*each, data.positive) for each in pooled])


def candidate_starts(data: Training, random_state: Any) -> Array:
    """Take the instances of positive bags, whole bags at a time, since each holds the concept somewhere."""
    rng = check_random_state(random_state)
    bags = [data.bags[i] for i in rng.permutation(len(data.bags)).argsort() if data.positive[i]]
    bags = [bag if len(bag) <= _MOST_FROM_A_BAG else rng.permutation(bag)[:_MOST_FROM_A_BAG] for bag in bags]
    # Bags of many instances raise the count, so that at least three bags are covered.
    return np.concatenate(bags)[: max(_CANDIDATES, 3 * int(np.median([len(bag) for bag in bags])))]


def best_starts(
    data: Training, candidates: Array, count: int, apart: bool = False
) -> list[tuple[Array, Array]]:
    """Return the candidates with the lowest NLDD, each with its best common scale for all features.

    Rating a start costs far less than running from it. With ``apart``, a candidate close to a better start
    goes to the back of the queue.
    """
    check_at_least(count, 1, "n_restarts")
    instances = np.concatenate(data.bags)
    varies = np.ptp(instances, axis=0) > 0
    points = np.where(varies, candidates, instances[0])
    nearest = nearest_distances(points, data.bags, "sqeuclidean", progress=data.progress).T
    # A candidate may coincide with every positive bag, so the data's spread sets a floor.
    floor = 1e-6 * (instances.var(axis=0) @ varies or 1.0)
    weights = np.outer(_TYPICAL_GAPS, 1 / np.maximum(nearest[data.positive].mean(axis=0), floor))
    scaled = (nearest * weight for weight in weights)
    ratings = np.array([nldd(-gap, log_miss(gap), data.positive) for gap in scaled])
    scales = np.sqrt(weights[ratings.argmin(axis=0), np.arange(len(candidates))])
    queue, starts = np.argsort(ratings.min(axis=0), kind="stable"), []
    for _ in range(min(count, len(candidates))):
        starts.append((candidates[queue[0]], scales[queue[0]] * varies))
        queue = queue[1:]
        if apart:
            queue = queue[np.argsort(gaps(candidates[queue], *starts[-1]) < _CLOSE_GAP, kind="stable")]
    return starts
