"""What EM-DD and Diverse Density share as classifiers: restarts, the trace and the landscape."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from milcore.bags import Array, Bags, BagsLike, DataError, check_bags, stack, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.concept import TrainingBags, gaps, largest_p
from milcore.classify.concept_starts import best_starts, candidate_starts
from milcore.classify.selection import best_threshold
from milcore.classify.training import Training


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
    _starts_apart = True

    def _run(self, data: TrainingBags, h: Array, s: Array) -> list[Step]:
        raise NotImplementedError

    def _nldd(self, data: TrainingBags, h: Array, s: Array) -> float:
        return float(data.nldd(*self._pool(data.gaps(h, s), data.starts)))

    def _fit_binary(self, training: Training) -> None:
        bags, positive, weights = training.bags, training.positive, training.weights
        if self.n_restarts < 1:
            raise ValueError(f"n_restarts must be at least 1, not {self.n_restarts}.")
        centre = np.concatenate(bags).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in bags], positive)
        if self.start is None:
            candidates = candidate_starts(data, self.random_state)
        else:
            candidates = self.scaling_.scaled(self._checked_start())[None] - centre
        starts = best_starts(data, candidates, self.n_restarts, self._starts_apart)
        runs = Parallel(self.n_jobs)(delayed(self._run)(data, h, s) for h, s in starts)
        nldds = np.array([run[-1].nldd for run in runs])
        voters = self._voters(nldds, len(bags))
        self._concepts = [(runs[i][-1].h + centre, runs[i][-1].s) for i in voters]

        def in_data_units(step: Step) -> Step:
            return replace(step, h=self.scaling_.unscaled(step.h + centre), s=step.s / self.scaling_.spread)

        self.restarts_ = [[in_data_units(step) for step in run] for run in runs]
        self.optima_ = [self.restarts_[i][-1] for i in voters]
        self.history_ = self.restarts_[nldds.argmin()]
        best = self.history_[-1]
        self.concept_, self.scales_, self.nldd_ = best.h.copy(), best.s.copy(), best.nldd
        self.threshold_ = best_threshold(self._log_odds(bags), positive, weights)

    def _voters(self, nldds: Array, n_bags: int) -> Array:
        """The runs whose optima score new bags."""
        return np.array([nldds.argmin()])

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
        """log p."""
        instances = np.concatenate(bags)
        each = [-gaps(instances, h, s) for h, s in self._concepts]
        return unstack(np.logaddexp.reduce(each) - np.log(len(each)), bags)

    @classmethod
    def landscape(cls, bags: BagsLike, positive: ArrayLike, points: ArrayLike, s: ArrayLike) -> Array:
        """NLDD with h at each row of ``points`` and the scales held at s, all in the data's units."""
        checked = check_bags(bags)
        centre = np.concatenate(checked).mean(axis=0)
        data = TrainingBags.of([bag - centre for bag in checked], np.asarray(positive, dtype=bool))
        x, h = data.instances * np.asarray(s), (np.asarray(points) - centre) * np.asarray(s)
        # With these columns, one matrix product gives all of |x|² − 2 x·h + |h|².
        x = np.column_stack([x, (x**2).sum(axis=1), np.ones(len(x))])
        h = np.column_stack([-2 * h, np.ones(len(h)), (h**2).sum(axis=1)])
        return np.concatenate([data.nldd(*cls._pool(x @ part.T, data.starts)) for part in data.blocks(h)])
