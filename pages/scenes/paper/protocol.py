"""Table 1 of Cheplygina, Tax and Loog (2012): its generated rows, and how we measure a cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from milcore.bags import BagSet, Progress, part
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.evaluation import cross_validate

N_FOLDS, N_REPEATS, N_DRAWS = 10, 5, 5

DISSIMILARITY_COLUMNS = ("minmin-knn", "minmin-parzen", "meanmin-knn", "meanmin-parzen")


@dataclass(frozen=True)
class Generated:
    generate: partial[BagSet]

    def draws(self, count: int = N_DRAWS) -> list[BagSet]:
        return [self.generate(random_state=seed) for seed in range(count)]


ROWS = {
    **{f"concept_{m}": Generated(partial(make_concept, 100, m)) for m in (7, 15, 30)},
    **{f"distribution_{alpha}": Generated(partial(make_distribution, 100, alpha)) for alpha in (0.5, 0.75)},
    "rotten_apples": Generated(partial(make_rotten_apples, 100)),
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
    """Measure a classifier's AUC × 100 on each draw. ``ground`` is for the dissimilarity columns."""
    estimator = CLASSIFIERS[column].make(**_settings(column, ground))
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


def cell_code(row: str, column: str, ground: str) -> str:
    """Write a script that measures one cell with the library alone."""
    if row in ROWS:
        name, arguments = ROWS[row].generate.func.__name__, ", ".join(map(str, ROWS[row].generate.args))
        source = f"from milcore.datasets import {name}"
        draws = f"[{name}({arguments}, random_state=seed) for seed in range({N_DRAWS})]"
    else:
        source, draws = "from milcore import read_bags", f"[read_bags('{row}.csv.gz')]"
    settings = ", ".join(f"{name}={value!r}" for name, value in _settings(column, ground).items())
    return f"""
        import numpy as np
        {source}
        from milcore.classify import CLASSIFIERS
        from milcore.evaluation import cross_validate
        draws = {draws}
        model = CLASSIFIERS[{column!r}].make({settings})
        results = [cross_validate(model, data, n_folds={N_FOLDS}, n_repeats={N_REPEATS}) for data in draws]
        auc = round(100 * np.mean([result.auc for result in results]), 2)
        print(auc)
    """


def _settings(column: str, ground: str) -> dict[str, str]:
    return {"ground": ground} if column in DISSIMILARITY_COLUMNS else {}
