"""Several classifiers on the same folds: the best, what to expect of it, and which are as good."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from milcore.bags import Array, BagsLike, Progress, check_name, part
from milcore.classify import CLASSIFIERS
from milcore.evaluation.folds import Folds, labelled, make_folds, sampling_error
from milcore.evaluation.samples import Sample
from milcore.evaluation.validation import CrossValidation, validate

SIGNIFICANCE = 0.05

# Folds share training bags, so their mean AUC strays further than that of one test set of the same size.
_SHARED_TRAINING = 1.3
# A shorter list is held to the same bar, since the verdict adds its own probes.
_USUAL_TRIES = 8
_TIE = 1e-9


def compare(
    classifiers: Iterable[str] | Mapping[str, Any],
    bags: BagsLike,
    labels: ArrayLike | None = None,
    *,
    n_folds: int = 10,
    n_repeats: int = 1,
    random_state: int | None = 0,
    pos_label: Any = None,
    instance_labels: Iterable[ArrayLike] | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    groups: ArrayLike | None = None,
    sample: Sample = None,
) -> Iterator[tuple[str, CrossValidation]]:
    """Cross-validate several classifiers on the same folds.

    Parameters
    ----------
    classifiers : iterable of str, or dict
        Names from ``CLASSIFIERS``, or your own names with their estimators.
    bags : BagSet or sequence of arrays
        The bags, each of instances × features.
    labels : array-like, optional
        One label for each bag. A BagSet brings its own.
    n_folds, n_repeats : int
        The number of stratified folds, and how often they are drawn.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    pos_label : label, optional
        The positive class.
    instance_labels : sequence of arrays, optional
        They go to a classifier that learns from them.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    progress : callable, optional
        It is told the finished share, from 0 to 1, and may raise to stop the work.
    groups : array-like, optional
        One value for each bag. Bags that share one are held out together. A BagSet brings its own.
    sample : int, "auto" or None
        A method whose cost grows with the square of the instances sees at most this many of each bag. "auto"
        leaves about 30,000 in all.

    Yields
    ------
    name, result : str, CrossValidation
        Each classifier as it finishes.

    Examples
    --------
    >>> from milcore.datasets import make_concept
    >>> results = dict(compare(["minimax", "minmin-parzen"], make_concept(random_state=0)))
    >>> comparison_table(results)[["classifier", "as_good_as_best"]]
          classifier  as_good_as_best
    0  minmin-parzen             True
    1        minimax            False
    """
    if isinstance(classifiers, Mapping):
        estimators = classifiers
    else:
        names = [classifiers] if isinstance(classifiers, str) else classifiers
        estimators = {name: CLASSIFIERS[check_name(name, CLASSIFIERS, "classifier")].make() for name in names}
    data = replace(labelled(bags, labels, groups), instance_labels=instance_labels)  # type: ignore[arg-type]
    folds = make_folds(data, n_folds, n_repeats, random_state, pos_label)

    # The checks above run at the call. A generator would put them off until the first result.
    def results() -> Iterator[tuple[str, CrossValidation]]:
        for number, (name, estimator) in enumerate(estimators.items()):
            step = part(progress, number / len(estimators), (number + 1) / len(estimators))
            yield name, validate(estimator, data, folds, sample=sample, n_jobs=n_jobs, progress=step)[0]

    return results()


def comparison_table(results: Mapping[str, CrossValidation]) -> pd.DataFrame:
    """Rank classifiers by their AUC, and test each against the best.

    A p-value is raised to the largest below it, so no method is marked worse while one behind it is not.

    Parameters
    ----------
    results : dict
        Each classifier's CrossValidation on the same folds, as from ``dict(compare(...))``.

    Returns
    -------
    DataFrame
        One row per classifier, with its auc, standard_error, accuracy, seconds, p_value (from a corrected
        t-test) and as_good_as_best (not significantly worse, at the 5 % level). If some method saw only a
        sample of each bag, sample follows with its size.
    """
    ranked = sorted(results.items(), key=lambda item: -item[1].auc)
    rows = []
    for name, result in ranked:
        best = ranked[0][1]
        own, shared = ([test.tolist() for _, test in each.folds.splits] for each in (result, best))
        if own != shared:
            raise ValueError("These results come from different folds, so they cannot be compared in pairs.")
        p_value = corrected_t_test(best.fold_aucs - result.fold_aucs, result.folds.n_folds)
        if result.folds.are_small:
            p_value = 2 * stats.norm.sf(best.auc - result.auc, scale=2**0.5 * sampling_error(0.5, best.folds))
        rows.append((name, result.auc, result.standard_error, result.accuracy, result.seconds, p_value))
    columns = ["classifier", "auc", "standard_error", "accuracy", "seconds", "p_value"]
    table = pd.DataFrame(rows, columns=columns)
    table["p_value"] = [table["p_value"][table["auc"] <= auc + _TIE].max() for auc in table["auc"]]
    table["as_good_as_best"] = table["p_value"] >= SIGNIFICANCE
    if any(result.sample for result in results.values()):
        table["sample"] = pd.array([result.sample for _, result in ranked], dtype="Int64")
    return table


def corrected_t_test(differences: Array, n_folds: int) -> float:
    """Return the two-sided p-value for the mean of paired differences, one a fold.

    Folds share most of their training bags, so a plain t-test finds differences that are not there. Here
    t = mean / √(variance × (1 / n + test size / training size)).

    >>> round(corrected_t_test(np.array([0.1, 0.2, 0.0, 0.1, 0.1]), n_folds=5), 2)
    0.1

    Reference: Nadeau and Bengio, "Inference for the generalization error" (2003).
    """
    error = np.sqrt(differences.var(ddof=1) * (1 / len(differences) + 1 / (n_folds - 1)))
    if error < 1e-12:
        return float(abs(differences.mean()) < 1e-12)
    return float(2 * stats.t.sf(abs(differences.mean()) / error, len(differences) - 1))


@dataclass(frozen=True)
class Answer:
    """The winner of a comparison, which prints as words. AUCs run from 0 to 1.

    Attributes
    ----------
    name : str
        The winner.
    measured : float
        Its cross-validated AUC, which flatters it.
    auc, low, high : float
        What to expect on new bags, with the luck of having won taken off, and the 95 % interval.
    beats_chance, beats_baseline : bool
        Whether it is clearly better than guessing, and than the baseline.
    baseline : float or None
        The baseline's AUC, if it took part.
    """

    name: str
    measured: float
    auc: float
    low: float
    high: float
    beats_chance: bool
    baseline: float | None
    beats_baseline: bool

    @property
    def headline(self) -> str:
        title = title_of(self.name)
        likely = f"{100 * self.low:.0f} to {100 * self.high:.0f}"
        figures = f"AUC {100 * self.auc:.0f} on new bags (likely {likely})"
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
    """Name the winner of a comparison, and say what to expect of it on new bags.

    Noise like that between the folds is added to the AUCs to pick a winner, and subtracted to score it. The
    two sums are independent, so this score has no winner's luck in it. Only rivals within two standard errors
    of the winner take part, so worse methods leave the answer as it is.

    Parameters
    ----------
    results : dict
        Each classifier's CrossValidation on the same folds, as from ``dict(compare(...))``.

    Returns
    -------
    Answer
        The winner, with an AUC and a 95 % interval that allow for its having been picked.

    References
    ----------
    Rasines and Young, "Splitting strategies for post-selection inference" (2023).

    Examples
    --------
    >>> from milcore.datasets import make_concept
    >>> from milcore.evaluation import compare
    >>> answer = best_method(dict(compare(["minmin-parzen", "mean"], make_concept(random_state=0))))
    >>> answer.name, answer.low > 0.85
    ('minmin-parzen', True)
    """
    if not results:
        raise ValueError("There are no results to choose from.")
    table = comparison_table(results).set_index("classifier")
    name = table.index[0]
    measured, folds = results[name].auc, results[name].folds
    least = measured - 2 * sampling_error(measured, folds)
    fold_aucs = np.array([results[rival].fold_aucs for rival in table.index[table["auc"] >= least]]).T
    means, count = fold_aucs.mean(axis=0), len(fold_aucs)
    noise = np.random.default_rng(0).normal(size=(2000, count)) @ (fold_aucs - means)
    noise = _SHARED_TRAINING * np.vstack([noise, -noise]) / np.sqrt((count - 1) * folds.n_folds)
    # No method can pass an AUC of 1, so one that has reached it stays the winner.
    winners = np.minimum(means + noise, 1).argmax(axis=1)
    auc = float(np.clip((means - noise)[np.arange(len(noise)), winners].mean(), 0, measured))

    # The interval holds every true AUC from which this one could have come. It agrees with the test on 0.5.
    truths = np.sort(np.append(np.linspace(0, 1, 401), auc))
    reach = stats.norm.isf(SIGNIFICANCE / 2) * _SHARED_TRAINING
    near = truths[np.abs(truths - auc) <= [reach * sampling_error(truth, folds) for truth in truths]]
    beats_chance = measured > chance_level(folds, len(results))
    low, high = min(auc, max(near[0], 0.5) if beats_chance else min(near[0], 0.5)), max(near[-1], measured)
    baseline = results["baseline"].auc if "baseline" in results else None
    beats_baseline = baseline is not None and not table["as_good_as_best"]["baseline"]
    return Answer(name, measured, auc, float(low), float(high), beats_chance, baseline, beats_baseline)


def chance_level(folds: Folds, n_methods: int = 1) -> float:
    """Return the AUC that the best of several methods passes on at most 1 in 20 shuffles of the labels."""
    errors = float(stats.norm.isf(SIGNIFICANCE / max(n_methods, _USUAL_TRIES)))
    return 0.5 + errors * _SHARED_TRAINING * sampling_error(0.5, folds)


def describe_concepts(results: Mapping[str, CrossValidation]) -> str:
    """Say which class holds the concept, for the one-sided methods that tried both and beat guessing."""
    finders: dict[Any, list[str]] = {}
    for name, result in results.items():
        if result.concept_class is not None and result.auc > 0.5 + 2 * sampling_error(0.5, result.folds):
            finders.setdefault(result.concept_class, []).append(title_of(name))
    told = (
        f"Tried with both classes, '{held}' holds the concept ({', '.join(names)})."
        for held, names in finders.items()
    )
    return " ".join(told)


def title_of(name: str) -> str:
    return CLASSIFIERS[name].title if name in CLASSIFIERS else str(name)
