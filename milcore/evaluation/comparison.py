"""Several classifiers on the same folds, and which of them cannot be told from the best."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from milcore.bags import Array, BagsLike, Progress
from milcore.classify import CLASSIFIERS
from milcore.classify.selection import auc_error
from milcore.evaluation.folds import Folds, labelled, make_folds
from milcore.evaluation.samples import Sample
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import part, validate

SIGNIFICANCE = 0.05
# With fewer cases in a class, the folds' AUCs can agree by luck, so their spread is no guide to the error.
_FEWEST_FOR_FOLDS = 10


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
    """Cross-validate each classifier on the same folds, and yield its name and result as it finishes.

    ``classifiers`` are names from ``CLASSIFIERS``, or a dictionary of your own names and estimators.

    >>> from milcore.datasets import make_concept
    >>> results = dict(compare(["minimax", "minmin-parzen"], make_concept(random_state=0)))
    >>> comparison_table(results)[["classifier", "as_good_as_best"]]
          classifier  as_good_as_best
    0  minmin-parzen             True
    1        minimax            False
    """
    estimators = classifiers if isinstance(classifiers, Mapping) else _named(classifiers)
    data = replace(labelled(bags, labels, groups), instance_labels=instance_labels)  # type: ignore[arg-type]
    folds = make_folds(data, n_folds, n_repeats, random_state, pos_label)

    # The checks above run at the call. A generator would put them off until the first result.
    def results() -> Iterator[tuple[str, CrossValidation]]:
        for number, (name, estimator) in enumerate(estimators.items()):
            step = part(progress, number / len(estimators), (number + 1) / len(estimators))
            yield name, validate(estimator, data, folds, sample=sample, n_jobs=n_jobs, progress=step)[0]

    return results()


def _named(names: Iterable[str]) -> dict[str, Any]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in CLASSIFIERS:
            raise ValueError(f"There is no classifier {name!r}. Choose from {', '.join(CLASSIFIERS)}.")
    return {name: CLASSIFIERS[name].make() for name in listed}


def comparison_table(results: Mapping[str, CrossValidation]) -> pd.DataFrame:
    """One row a classifier, the best AUC first.

    The columns are classifier, auc, standard_error, accuracy, seconds, p_value (against the best, from
    ``corrected_t_test``) and as_good_as_best (not significantly worse, at the 5 % level). If some method saw
    only a sample of each bag, sample follows with its size.
    """
    ranked = sorted(results.items(), key=lambda item: -item[1].auc)
    rows = []
    for name, result in ranked:
        best = ranked[0][1]
        if not same_folds(best.folds, result.folds):
            raise ValueError("These results come from different folds, so they cannot be compared in pairs.")
        p_value = corrected_t_test(best.fold_aucs - result.fold_aucs, result.folds.n_folds)
        if result.folds.counts.min() < _FEWEST_FOR_FOLDS:
            p_value = 2 * stats.norm.sf((best.auc - result.auc) / sampling_error(0.5, best.folds))
        rows.append((name, result.auc, result.standard_error, result.accuracy, result.seconds, p_value))
    columns = ["classifier", "auc", "standard_error", "accuracy", "seconds", "p_value"]
    table = pd.DataFrame(rows, columns=columns)
    table["as_good_as_best"] = table["p_value"] >= SIGNIFICANCE
    if any(result.sample for result in results.values()):
        table["sample"] = pd.array([result.sample for _, result in ranked], dtype="Int64")
    return table


def corrected_t_test(differences: Array, n_folds: int) -> float:
    """The two-sided p-value for the mean of paired differences, one a fold.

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


def sampling_error(auc: float, folds: Folds) -> float:
    """The standard error of an AUC from the number of groups or bags, averaged over the classes."""
    counts = folds.counts
    return float(np.mean([auc_error(max(auc, 1 - auc), count, counts.sum() - count) for count in counts]))


def same_folds(a: Folds, b: Folds) -> bool:
    tests = [[test.tolist() for _, test in each.splits] for each in (a, b)]
    return tests[0] == tests[1]
