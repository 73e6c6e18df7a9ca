"""Table 1 of Cheplygina, Tax and Loog (2012): its generated rows, and how we measure a cell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from milcore.bags import BagSet, Progress, part
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.evaluation.validation import cross_validate

N_FOLDS, N_REPEATS, N_DRAWS = 10, 5, 5

DISSIMILARITY_COLUMNS = ("minmin-knn", "minmin-parzen", "meanmin-knn", "meanmin-parzen")


@dataclass(frozen=True)
class Generated:
    generate: Callable[..., BagSet]

    def draws(self, count: int = N_DRAWS) -> list[BagSet]:
        return [self.generate(random_state=seed) for seed in range(count)]


ROWS = {
    **{f"concept_{m}": Generated(partial(make_concept, 100, m)) for m in (7, 15, 30)},
    **{f"distribution_{alpha}": Generated(partial(make_distribution, 100, alpha)) for alpha in (0.5, 0.75)},
    "rotten_apples": Generated(make_rotten_apples),
}


def measure_cell(
    column: str,
    draws: Sequence[BagSet],
    *,
    ground: str = "euclidean",
    n_repeats: int = N_REPEATS,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """A classifier's AUC × 100 on each draw, and their mean. ``ground`` is for the dissimilarity columns."""
    estimator = CLASSIFIERS[column].make(**({"ground": ground} if column in DISSIMILARITY_COLUMNS else {}))
    results = []
    for number, data in enumerate(draws):
        step = part(progress, number / len(draws), (number + 1) / len(draws))
        settings: dict[str, Any] = {"n_folds": N_FOLDS, "n_repeats": n_repeats, "n_jobs": n_jobs}
        results.append(cross_validate(estimator, data, progress=step, **settings))
    aucs = 100 * np.array([result.auc for result in results])
    return {
        "auc": round(float(aucs.mean()), 2),
        "standard_error": round(100 * float(np.mean([result.standard_error for result in results])), 2),
        "draws": aucs.round(2).tolist(),
    }
