"""Table 1 of Cheplygina, Tax and Loog (2012): its rows, its columns, and how we measure a cell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from milcore.bags import BagSet, Progress
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.evaluation.validation import cross_validate, part

N_FOLDS, N_REPEATS, N_DRAWS = 10, 5, 5

DISSIMILARITY_COLUMNS = ("minmin-knn", "minmin-parzen", "meanmin-knn", "meanmin-parzen")
COLUMNS = (*DISSIMILARITY_COLUMNS, "diverse-density", "miles", "minimax", "citation-knn")


@dataclass(frozen=True)
class Row:
    """A data set: generated from a seed, or a public one that is known by its shape."""

    name: str
    title: str
    published: tuple[float, ...] = ()
    """The paper's AUC × 100 for each of ``COLUMNS``. Empty for a row that is not the paper's."""
    generate: Callable[..., BagSet] | None = None
    shape: tuple[int, int, int] | None = None
    """The numbers of bags, instances and features."""

    def draws(self, count: int = N_DRAWS) -> list[BagSet]:
        return [self.generate(random_state=seed) for seed in range(count)] if self.generate else []

    def matches(self, data: BagSet) -> bool:
        return data.labels is not None and (len(data), data.sizes.sum(), data.n_features) == self.shape


def _concept(background: int, *published: float) -> Row:
    return Row(
        f"concept_{background}", f"Concept-{background}", published, partial(make_concept, 100, background)
    )


def _distribution(alpha: float, *published: float) -> Row:
    return Row(
        f"distribution_{alpha}", f"Distribution-{alpha}", published, partial(make_distribution, 100, alpha)
    )


PAPER_ROWS = (
    _concept(7, 97.6, 97.8, 68.0, 60.0, 94.6, 99.9, 50.0, 53.4),
    _concept(15, 90.4, 97.9, 51.6, 52.8, 83.9, 98.1, 40.9, 55.0),
    _concept(30, 71.4, 75.8, 50.4, 56.2, 76.3, 96.8, 55.9, 50.7),
    Row("musk1", "Musk1", (93.2, 94.7, 92.6, 90.6, 89.4, 92.8, 91.3, 91.6), shape=(92, 476, 166)),
    Row("musk2", "Musk2", (89.7, 92.3, 90.1, 91.9, 93.2, 95.3, 88.6, 86.6), shape=(102, 6598, 166)),
    _distribution(0.5, 77.6, 83.5, 100.0, 100.0, 88.9, 97.4, 100.0, 99.9),
    _distribution(0.75, 68.7, 70.6, 91.2, 91.0, 65.6, 52.8, 92.6, 83.4),
)
# The paper's three newsgroups are not at hand. This one is from the same collection.
STAND_IN = Row("comp_graphics", "comp.graphics (stand-in)", shape=(100, 3094, 200))
FURTHER_ROWS = (
    Row("rotten_apples", "Rotten apples", generate=make_rotten_apples),
    Row("elephant", "Elephant", shape=(200, 1391, 230)),
    Row("brown_creeper", "Brown Creeper", shape=(548, 10232, 38)),
)
ROWS = {row.name: row for row in (*PAPER_ROWS, STAND_IN, *FURTHER_ROWS)}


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
    results = [
        cross_validate(
            estimator,
            data,
            n_folds=N_FOLDS,
            n_repeats=n_repeats,
            n_jobs=n_jobs,
            progress=part(progress, number / len(draws), (number + 1) / len(draws)),
        )
        for number, data in enumerate(draws)
    ]
    aucs = 100 * np.array([result.auc for result in results])
    return {
        "auc": round(float(aucs.mean()), 2),
        "standard_error": round(100 * float(np.mean([result.standard_error for result in results])), 2),
        "draws": aucs.round(2).tolist(),
    }
