"""The answer of a comparison: the best method, what to expect of it, and whether it beats the baseline."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from milcore.classify import CLASSIFIERS
from milcore.evaluation.comparison import SIGNIFICANCE, comparison_table, sampling_error
from milcore.evaluation.folds import Folds
from milcore.evaluation.scores import CrossValidation

# Folds share training bags, so their mean AUC strays further than that of one test set of the same size.
_SHARED_TRAINING = 1.3
# A shorter list is held to the same bar, since the verdict adds its own probes.
_USUAL_TRIES = 8


@dataclass(frozen=True)
class Answer:
    """AUCs run from 0 to 1."""

    name: str
    measured: float
    """The winner's cross-validated AUC, which flatters it."""
    auc: float
    """What to expect on new bags, with the luck of having won taken off."""
    low: float
    high: float
    beats_chance: bool
    baseline: float | None
    """The baseline's AUC, if it took part."""
    beats_baseline: bool

    @property
    def headline(self) -> str:
        title = title_of(self.name)
        figures = (
            f"AUC {100 * self.auc:.0f} on new bags (likely {100 * self.low:.0f} to {100 * self.high:.0f})"
        )
        if self.beats_chance:
            return f"{title} does best: expect {figures}."
        return f"None of these methods is clearly better than guessing. {title} leads, with {figures}."

    @property
    def detail(self) -> str:
        told = []
        if round(100 * self.measured) > round(100 * self.auc):
            told.append(f"It measured {100 * self.measured:.1f}, but a winner is partly lucky.")
        if self.beats_chance and self.name == "baseline":
            told.append("Nothing here beats these simple summaries of each bag.")
        elif self.beats_chance and self.baseline is not None:
            verb = "beats" if self.beats_baseline else "is not clearly better than"
            told.append(f"It {verb} the baseline of simple summaries ({100 * self.baseline:.1f}).")
        return " ".join(told)

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def best_method(results: Mapping[str, CrossValidation]) -> Answer:
    """The winner among results from the same folds, with an AUC and a 95 % interval that allow for the pick.

    Noise like that between the folds is added to the AUCs to pick a winner, and subtracted to score it. The
    two sums are independent, so this score has no winner's luck in it.

    >>> from milcore.datasets import make_concept
    >>> from milcore.evaluation import compare
    >>> answer = best_method(dict(compare(["minmin-parzen", "mean"], make_concept(random_state=0))))
    >>> answer.name, answer.low > 0.85
    ('minmin-parzen', True)

    Reference: Rasines and Young, "Splitting strategies for post-selection inference" (2023).
    """
    if not results:
        raise ValueError("There are no results to choose from.")
    table = comparison_table(results).set_index("classifier")
    name = table.index[0]
    measured, folds = results[name].auc, results[name].folds
    fold_aucs = np.array([result.fold_aucs for result in results.values()]).T
    means, count = fold_aucs.mean(axis=0), len(fold_aucs)
    noise = np.random.default_rng(0).normal(size=(2000, count)) @ (fold_aucs - means)
    noise = _SHARED_TRAINING * np.vstack([noise, -noise]) / np.sqrt((count - 1) * folds.n_folds)
    winners = (means + noise).argmax(axis=1)
    auc = float(np.clip((means - noise)[np.arange(len(noise)), winners].mean(), 0, measured))

    # The interval holds every true AUC from which this one could have come. It agrees with the test on 0.5.
    truths = np.sort(np.append(np.linspace(0, 1, 401), auc))
    reach = stats.norm.isf(SIGNIFICANCE / 2) * _SHARED_TRAINING
    near = truths[np.abs(truths - auc) <= [reach * sampling_error(truth, folds) for truth in truths]]
    beats_chance = measured > chance_level(folds, len(results))
    low, high = min(auc, max(near[0], 0.5) if beats_chance else min(near[0], 0.5)), near[-1]
    baseline = results["baseline"].auc if "baseline" in results else None
    beats_baseline = baseline is not None and not table["as_good_as_best"]["baseline"]
    return Answer(name, measured, auc, float(low), float(high), beats_chance, baseline, beats_baseline)


def chance_level(folds: Folds, n_methods: int = 1) -> float:
    """The AUC that the best of several methods passes on about 1 in 20 shuffles of the labels, at most."""
    errors = float(stats.norm.isf(SIGNIFICANCE / max(n_methods, _USUAL_TRIES)))
    return 0.5 + errors * _SHARED_TRAINING * sampling_error(0.5, folds)


def title_of(name: str) -> str:
    return CLASSIFIERS[name].title if name in CLASSIFIERS else str(name)
