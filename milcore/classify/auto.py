"""A classifier with no settings: it tries concept and distribution methods, and averages the best few."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, bag_sizes
from milcore.classify.aggregate import summarise
from milcore.classify.base import BinaryBagClassifier, ClassWeight
from milcore.classify.leave_out import dial_without_each
from milcore.classify.miles import WIDTHS, Embedding, SelectedInstances
from milcore.classify.selection import auc, auc_error, mended_threshold
from milcore.classify.training import Training
from milcore.classify.vector_rules import Parzen, Ridge
from milcore.distances import pairwise_dial
from milcore.distances.blocks import chunks
from milcore.features import draw_prototypes
from milcore.scaling import Scale

POSITIONS = {
    -1.0: ("minmin", "concept"),
    -0.8: ("dial −0.8", "between"),
    -0.5: ("dial −0.5", "between"),
    0.0: ("meanmin", "distribution"),
    1.0: ("Hausdorff", "extremes"),
}
# A candidate more than this many standard errors behind the best is left out.
_REACH = 3.0
# Large data is measured against a sample of its bags: within this range, as many as the work allows.
_PROTOTYPES = (20, 300)
_MOST_INSTANCE_PAIRS = 1e9
# Parzen holds a table of bags × bags.
_MOST_PARZEN_BAGS = 3000


@dataclass(frozen=True)
class Candidate:
    """A method that was tried, its held-out AUC on the training bags, and its share of the vote."""

    name: str
    auc: float
    weight: float
    sign_of: str | None
    """What its success points to: "concept", "between", "distribution" or "extremes". None if unclear."""


@dataclass(frozen=True, eq=False)
class _Trial:
    name: str
    held_out: Array
    sign_of: str | None
    view: int | None = None
    """Which of the bags' vectors the rule reads. MILES reads the bags themselves."""
    rule: Any = None
    width: float = 0.0


class AutoClassifier(BinaryBagClassifier):
    """Weigh sixteen candidates on the training bags alone, and average the scores of the best.

    The candidates are Parzen and ridge at five positions of the dial, ridge on each feature's minimum,
    maximum, mean and deviation, and MILES at five widths. Each is scored on training bags that it did not
    see. One that is z standard errors behind the best AUC gets the weight exp(−z): picking a single winner
    from a hundred bags would mostly pick luck.

    Attributes
    ----------
    candidates_
        Every candidate's ``name``, held-out ``auc`` and ``weight``, the heaviest first.
    choice_
        The same in one line of words.

    >>> from milcore.datasets import make_concept
    >>> AutoClassifier().fit(data := make_concept(60, 30, 0), data.labels).candidates_[0].name[:5]
    'MILES'
    """

    def __init__(
        self,
        *,
        scale: Scale = "auto",
        class_weight: ClassWeight = "balanced",
        pos_label: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.scale = scale
        self.class_weight = class_weight
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def choice_(self) -> str:
        if len(self.classes_) > 2:
            pairs = zip(self.classes_.tolist(), self.estimators_, strict=True)
            return " | ".join(f"{name}: {model.choice_}" for name, model in pairs)
        return "; ".join(f"{each.name} ({each.weight:.0%})" for each in self.candidates_ if each.weight)

    def _fit_binary(self, data: Training) -> None:
        bags, positive, weights = data.bags, data.positive, data.weights
        chosen = draw_prototypes(positive, _prototype_count(bags), self.random_state)
        self._prototypes = [bags[i] for i in chosen]
        trials = list(self._vector_trials(data.part(0, 0), chosen))
        embedding = Embedding(data.part(0.5, 0.9), 1.0, self.random_state)
        for share in WIDTHS:
            width = share * embedding.typical
            held_out, sign_of = embedding.held_out_margins(width), "concept" if share < 1 else None
            trials.append(_Trial(f"MILES, σ = {width:.3g}", held_out, sign_of, width=width))

        aucs = np.array([auc(trial.held_out, positive) for trial in trials])
        behind = (aucs.max() - aucs) / auc_error(aucs.max(), positive.sum(), (~positive).sum())
        shares = np.exp(-behind) * (behind <= _REACH)
        shares /= shares.sum()

        self._rules: list[tuple[float, int, Any]] = []
        self._selections: list[tuple[float, SelectedInstances]] = []
        vote = np.zeros(len(bags))
        for trial, share in zip(trials, shares, strict=True):
            # Scores come in different units, so each is divided by its usual size.
            size = np.sqrt(np.mean(trial.held_out**2))
            factor = share / size if size > 1e-9 else share
            vote += factor * trial.held_out
            if share and trial.view is None:
                self._selections.append((factor, embedding.select(trial.width)))
            elif share and trial.view is not None:
                self._rules.append((factor, trial.view, trial.rule))
        self._threshold = mended_threshold(vote, positive, weights)
        order = np.argsort(-aucs, kind="stable")
        self.candidates_ = [
            Candidate(trials[i].name, float(aucs[i]), float(shares[i]), trials[i].sign_of) for i in order
        ]

    def _margin(self, bags: Bags) -> Array:
        return self._vote(
            bags, pairwise_dial(bags, self._prototypes, positions=POSITIONS, n_jobs=self.n_jobs)
        )

    def _margins_without(self, bag: Array) -> Array:
        if len(bag) == 1:
            return np.zeros(1)
        distances = dial_without_each(bag, self._prototypes, POSITIONS)
        margins = [
            self._vote([np.delete(bag, i, axis=0) for i in range(len(bag))[rows]], distances[:, rows])
            for rows in chunks(len(bag), bag.size)
        ]
        return np.concatenate(margins)

    def _vote(self, bags: Bags, distances: Array) -> Array:
        views, margin = [*distances, _summaries(bags)], np.full(len(bags), -self._threshold)
        for factor, view, rule in self._rules:
            margin += factor * _difference(rule.scores(views[view]))
        for factor, selection in self._selections:
            margin += factor * selection.margin(bags)
        return margin

    def _vector_trials(self, data: Training, chosen: Array) -> Iterator[_Trial]:
        bags = data.bags
        prototypes = self._prototypes if len(chosen) < len(bags) else None
        views = [*pairwise_dial(bags, prototypes, positions=POSITIONS, n_jobs=self.n_jobs), _summaries(bags)]

        def trial(name: str, sign_of: str | None, view: int, rule: Parzen | Ridge) -> _Trial:
            held_out = rule.fit_held_out(views[view], data, chosen)
            return _Trial(name, _difference(held_out), sign_of, view, rule)

        for view, (name, sign_of) in enumerate(POSITIONS.values()):
            if len(bags) <= _MOST_PARZEN_BAGS:
                yield trial(f"{name} + Parzen", sign_of, view, Parzen())
            # Ridge can dig a concept out of meanmin, so its success says little about the kind of problem.
            yield trial(f"{name} + ridge", None, view, Ridge())
        yield trial("bag summary + ridge", "extremes", len(POSITIONS), Ridge())


def _summaries(bags: Bags) -> Array:
    return np.hstack([summarise(bags, "minimax"), summarise(bags, "mean"), [bag.std(axis=0) for bag in bags]])


def _difference(class_scores: Array) -> Array:
    return class_scores[:, 1] - class_scores[:, 0]


def _prototype_count(bags: Bags) -> int:
    sizes = bag_sizes(bags)
    return int(np.clip(_MOST_INSTANCE_PAIRS / (sizes.sum() * sizes.mean()), *_PROTOTYPES))
