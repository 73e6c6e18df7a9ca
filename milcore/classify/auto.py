"""A classifier with no settings: it tries methods for each kind of problem, and averages the best few."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, bag_sizes, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.miles import WIDTHS, Embedding
from milcore.classify.training import Training, auc, auc_error, inner_folds, mended_threshold
from milcore.classify.vector_rules import Forest, Parzen, Ridge
from milcore.classify.views import Contrast, Dial, Pooled, Shares, View
from milcore.features import STATISTICS, draw_prototypes

POSITIONS = {-1.0: "minmin", -0.8: "dial −0.8", -0.5: "dial −0.5", 0.0: "meanmin", 1.0: "Hausdorff"}
# A candidate that is z standard errors behind the best gets the weight exp(−_DECAY z), up to z = _REACH.
_DECAY, _REACH = 1.5, 3.0
# Once the runner-up and the best have these AUCs, dearer candidates are not tried. One alone may be a fluke.
_NEAR_PERFECT = (0.95, 0.995)
# Large data is measured against a sample of its bags, and then of their instances, to keep to this work.
_MOST_INSTANCE_PAIRS = 1e9
_PROTOTYPES = (20, 300)
_LEAST_PROTOTYPE_SIZE = 100
# Parzen's time grows with the square of the bags, and a contrast's with the cube of the features.
_MOST_PARZEN_BAGS, _MOST_CONTRAST_FEATURES = 3000, 2048
# New bags are scored about this many instances at a time.
_BATCH = 10_000
_SUMMARY = Pooled(STATISTICS)


@dataclass(frozen=True)
class Candidate:
    """A method that was tried, its held-out AUC on the training bags, and its share of the vote."""

    name: str
    auc: float
    weight: float


@dataclass(frozen=True, eq=False)
class _Trial:
    """A fitted rule on one table of a view, and each training bag's held-out margin."""

    name: str
    held_out: Array
    rule: Any
    view: View
    table: int = 0


@dataclass(eq=False, repr=False, kw_only=True)
class AutoClassifier(BinaryBagClassifier):
    """Concept and distribution methods are tried on the training bags, and the best few are averaged.

    Each is scored on training bags that it did not see, and a bag is held out with its group. Picking a
    single winner from a hundred bags would mostly pick luck, so those close to the best AUC vote too.
    docs/classifiers.md lists the candidates, and says where large data is sampled.

    Parameters
    ----------
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    candidates_ : list of Candidate
        The ``name``, held-out ``auc`` and ``weight`` of each that was tried, the heaviest first.
    choice_ : str
        The same in one sentence.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    Examples
    --------
    >>> from milcore.datasets import make_concept
    >>> AutoClassifier().fit(data := make_concept(60, 30, 0), data.labels).candidates_[0].name[:5]
    'MILES'
    """

    random_state: Any = 0
    n_jobs: int | None = None

    @property
    def choice_(self) -> str:
        if len(self.classes_) > 2:
            pairs = zip(self.classes_.tolist(), self.estimators_, strict=True)
            leads = (f"{model.candidates_[0].name} for {name}" for name, model in pairs)
            return f"Best on held-out training bags: {'; '.join(leads)}."
        best, *others = (each for each in self.candidates_ if each.weight)
        rest = others[0].name if len(others) == 1 else f"{len(others)} other methods"
        vote = f"has {best.weight:.0%} of the vote, beside {rest}" if others else "decides alone"
        return f"{best.name} did best on held-out training bags, and {vote}."

    def _fit_binary(self, data: Training) -> None:
        positive = data.positive
        trials: list[_Trial] = []
        stages = (self._distance_trials, self._miles_trials, self._spread_trials, self._share_trials)
        for number, stage in enumerate(stages):
            trials += stage(data.part(number / len(stages), (number + 1) / len(stages)))
            aucs = np.array([auc(trial.held_out, positive) for trial in trials])
            if (np.sort(aucs)[-2:] >= _NEAR_PERFECT).all():
                break
        behind = (aucs.max() - aucs) / auc_error(aucs.max(), positive.sum(), (~positive).sum())
        shares = np.exp(-_DECAY * behind) * (behind <= _REACH)
        shares /= shares.sum()
        # Scores come in different units, so each is divided by its usual size.
        sizes = np.sqrt([np.mean(trial.held_out**2) for trial in trials])
        factors = shares / np.where(sizes > 1e-9, sizes, 1)
        self._voters = [(factor, trial) for factor, trial in zip(factors, trials, strict=True) if factor]
        vote = factors @ [trial.held_out for trial in trials]
        self._threshold = mended_threshold(vote, positive, data.weights)
        order = np.argsort(-aucs, kind="stable")
        self.candidates_ = [Candidate(trials[i].name, float(aucs[i]), float(shares[i])) for i in order]

    def _margin(self, bags: Bags) -> Array:
        return np.concatenate([self._vote(self._tables(batch)) for batch in _batches(bags)])

    def _vote(self, tables: dict[View, Any]) -> Array:
        votes = (factor * _margins(each.rule, tables[each.view][each.table]) for factor, each in self._voters)
        return np.sum(list(votes), axis=0) - self._threshold

    def _tables(self, bags: Bags) -> dict[View, Any]:
        return {view: view.vectors(bags) for view in dict.fromkeys(each.view for _, each in self._voters)}

    def _instance_margins(self, bags: Bags) -> list[Array]:
        """Estimate how far each bag's score drops without each of its instances."""
        return [drops for batch in _batches(bags) for drops in unstack(self._drops(batch), batch)]

    def _drops(self, bags: Bags) -> Array:
        sizes, tables = bag_sizes(bags), self._tables(bags)
        smaller = {view: view.without_each(bags, wholes) for view, wholes in tables.items()}
        drops = np.zeros(sizes.sum())
        for factor, each in self._voters:
            whole, fewer = tables[each.view][each.table], smaller[each.view][each.table]
            drops += factor * (_trend(each.rule, whole).repeat(sizes) - _trend(each.rule, fewer))
        # An empty bag is evidence for neither class.
        return np.where(sizes.repeat(sizes) == 1, self._vote(tables).repeat(sizes), drops)

    def _distance_trials(self, data: Training) -> Iterator[_Trial]:
        chosen, prototypes = _prototypes(data, self.random_state)
        dial = Dial(prototypes, tuple(POSITIONS), self.n_jobs)
        tables, data = dial.vectors(data.bags, data.part(0, 0.9).progress), data.part(0.9, 0.9)
        rules: dict[str, Any] = {"Parzen": Parzen, "ridge": Ridge}
        if len(data.bags) > _MOST_PARZEN_BAGS:
            del rules["Parzen"]
        for (table, position), (name, kind) in product(enumerate(POSITIONS.values()), rules.items()):
            held_out = (rule := kind()).fit_held_out(tables[table], data, chosen) @ [-1, 1]
            yield _Trial(f"{position} + {name}", held_out, rule, dial, table)
        yield _trial("bag summary + ridge", Ridge(), _SUMMARY, data)

    def _miles_trials(self, data: Training) -> Iterator[_Trial]:
        embedding = Embedding(data.part(0, 0.6), 1.0, self.random_state)
        for number, share in enumerate(WIDTHS[:-1]):
            data.report(0.6 + number / 10)
            selected = embedding.select(width := share * embedding.typical)
            view = Pooled(("max",), selected.similarities)
            yield _Trial(f"MILES at σ = {width:.3g}", embedding.held_out_margins(width), selected, view)

    def _spread_trials(self, data: Training) -> Iterator[_Trial]:
        data, seed = data.part(0, 0), self.random_state
        yield _trial("bag summary + forest", Forest("sqrt", 1, seed), _SUMMARY, data)
        yield _trial("bag summary + coarser forest", Forest(0.2, 2, seed), _SUMMARY, data)
        if self.n_features_in_ > _MOST_CONTRAST_FEATURES:
            return

        def fit(train: Array) -> tuple[Ridge, Pooled]:
            data.report(0)
            bags = [data.bags[i] for i in train]
            view = Pooled(("std", "min", "max"), Contrast(bags, data.positive[train]))
            known = Training(bags, data.codes[train], data.weights[train])
            return Ridge().fit(view.vectors(bags)[0], known), view

        # The direction is learnt from the labels, so it is learnt anew for the bags that are held out.
        held_out = np.zeros(len(data.bags))
        for train, test in inner_folds(data.codes, data.groups, 4, seed):
            rule, view = fit(train)
            held_out[test] = _margins(rule, view.vectors([data.bags[i] for i in test])[0])
        yield _Trial("spread along one direction", held_out, *fit(np.arange(len(held_out))))

    def _share_trials(self, data: Training) -> Iterator[_Trial]:
        names = ["concept shares + forest", "concept shares in centred bags + forest"]
        for centred, name in enumerate(names):
            (half := data.part(centred / 2, (centred + 1) / 2)).report(0)
            view = Shares(data.bags, bool(centred), self.random_state)
            half.report(0)
            yield _trial(name, Forest(0.5, 2, self.random_state), view, half)


def _trial(name: str, rule: Ridge | Forest, view: View, data: Training) -> _Trial:
    return _Trial(name, rule.fit_held_out(view.vectors(data.bags)[0], data) @ [-1, 1], rule, view)


def _margins(rule: Any, vectors: Array) -> Array:
    return rule.scores(vectors) @ [-1, 1]


def _trend(rule: Any, vectors: Array) -> Array:
    return vectors @ rule.slopes_ if isinstance(rule, Forest) else _margins(rule, vectors)


def _prototypes(data: Training, random_state: Any) -> tuple[Array, Bags]:
    """Choose the bags to measure against, with as many of their instances as the work allows."""
    sizes, rng = bag_sizes(data.bags), check_random_state(random_state)
    affordable = _MOST_INSTANCE_PAIRS / sizes.sum()
    chosen = draw_prototypes(data.codes, int(np.clip(affordable / sizes.mean(), *_PROTOTYPES)), rng)
    bags = data.bags if len(chosen) == len(sizes) else [data.bags[i] for i in chosen]
    if sizes[chosen].sum() <= 2 * affordable:
        return chosen, bags
    most = max(_LEAST_PROTOTYPE_SIZE, int(affordable / len(chosen)))
    return chosen, [rng.permutation(bag)[:most] for bag in bags]


def _batches(bags: Bags) -> list[Bags]:
    numbers = bag_sizes(bags).cumsum() // _BATCH
    return [[bags[i] for i in np.flatnonzero(numbers == number)] for number in np.unique(numbers)]
