"""Several classifiers on the same folds, and which of them cannot be told from the best."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from milcore.bags import Array, BagSet, BagsLike, Progress, check_bags, check_per_instance
from milcore.classify import CLASSIFIERS
from milcore.evaluation.folds import make_folds
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import own_labels, part, shares_matrix, validate
from milcore.scaling import Scale

SIGNIFICANCE = 0.05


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
    checked = check_bags(bags)
    folds = make_folds(own_labels(bags, labels), len(checked), n_folds, n_repeats, random_state, pos_label)
    concepts = check_per_instance(instance_labels, checked, "instance labels")

    # The checks above run at the call. A generator would put them off until the first result.
    def results() -> Iterator[tuple[str, CrossValidation]]:
        for number, (name, estimator) in enumerate(estimators.items()):
            step = part(progress, number / len(estimators), (number + 1) / len(estimators))
            yield name, validate(estimator, checked, folds, concepts=concepts, n_jobs=n_jobs, progress=step)

    return results()


def _named(names: Iterable[str]) -> dict[str, Any]:
    listed = [names] if isinstance(names, str) else list(names)
    for name in listed:
        if name not in CLASSIFIERS:
            raise ValueError(f"There is no classifier {name!r}. Choose from {', '.join(CLASSIFIERS)}.")
    return {name: CLASSIFIERS[name].make() for name in listed}


def estimated_seconds(name: str, data: BagSet, n_fits: int = 1, scale: Scale = None) -> float:
    """Roughly how long a registered classifier takes over ``n_fits`` folds."""
    info = CLASSIFIERS[name]
    whole = info.cost(len(data), int(data.sizes.sum()), data.n_features)
    if scale is None and shares_matrix(info.make()):
        return whole + (n_fits - 1) * info.cost(len(data), 0, data.n_features)
    return n_fits * whole


def comparison_table(results: Mapping[str, CrossValidation]) -> pd.DataFrame:
    """One row a classifier, the best AUC first.

    The columns are classifier, auc, standard_error, accuracy, seconds, p_value (against the best, from
    ``corrected_t_test``) and as_good_as_best (not significantly worse, at the 5 % level).
    """
    ranked = sorted(results.items(), key=lambda item: -item[1].auc)
    rows = []
    for name, result in ranked:
        best = ranked[0][1]
        if not _same_folds(best, result):
            raise ValueError("These results come from different folds, so they cannot be compared in pairs.")
        p_value = corrected_t_test(best.fold_aucs - result.fold_aucs, result.folds.n_folds)
        rows.append((name, result.auc, result.standard_error, result.accuracy, result.seconds, p_value))
    columns = ["classifier", "auc", "standard_error", "accuracy", "seconds", "p_value"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(as_good_as_best=table["p_value"] >= SIGNIFICANCE)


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


def _same_folds(a: CrossValidation, b: CrossValidation) -> bool:
    tests = [[test.tolist() for _, test in each.folds.splits] for each in (a, b)]
    return tests[0] == tests[1]
