"""Measure the paper's table, AutoClassifier's further rows, and every method on shuffled labels.

Each finished cell goes into pages/scenes/paper/paper_table.json at once, and a later run skips it.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from milcore import BagSet, read_bags
from milcore.classify import CLASSIFIERS
from milcore.evaluation import cross_validate, diagnose, shuffled
from pages.scenes.paper import protocol as paper
from pages.scenes.paper.record import ALL_ROWS, COLUMNS, FURTHER_ROWS, RECORD, Row, recorded

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SHUFFLED_ROWS = ("concept_7", "musk1")
SHUFFLES_FOR_AUC = 5

Job = tuple[str, str, Callable[[], dict[str, Any]]]
"""A section, a column, and the work that fills the cell."""


def shuffles(draws: list[BagSet], count: int) -> list[BagSet]:
    return [shuffled(draws[seed % len(draws)], seed) for seed in range(count)]


def shuffled_auc(column: str, draws: list[BagSet], n_jobs: int) -> dict[str, Any]:
    estimator = CLASSIFIERS[column].make()
    results = [
        cross_validate(estimator, data, n_folds=5, n_jobs=n_jobs)
        for data in shuffles(draws, SHUFFLES_FOR_AUC)
    ]
    aucs = 100 * np.array([result.auc for result in results])
    return {"auc": round(float(aucs.mean()), 2), "draws": aucs.round(2).tolist()}


def verdicts(draws: list[BagSet]) -> dict[str, Any]:
    return {"true_labels": [diagnose(data).kind for data in draws]}


def jobs(row: Row, draws: list[BagSet], n_jobs: int) -> Iterator[Job]:
    measure = partial(paper.measure_cell, draws=draws, n_jobs=n_jobs)
    if row not in FURTHER_ROWS:
        yield from (("euclidean", column, partial(measure, column)) for column in COLUMNS)
        for column in paper.DISSIMILARITY_COLUMNS:
            yield "sqeuclidean", column, partial(measure, column, ground="sqeuclidean")
    yield "euclidean", "auto", partial(measure, "auto")
    yield "verdict", "verdict", partial(verdicts, draws)
    if row.name in SHUFFLED_ROWS:
        yield from (
            ("shuffled", column, partial(shuffled_auc, column, draws, n_jobs)) for column in CLASSIFIERS
        )


def save(section: str, row: str, column: str, cell: dict[str, Any]) -> None:
    record = recorded()
    record.setdefault(section, {}).setdefault(row, {})[column] = cell
    # A stop in mid-write must not cost the cells so far.
    draft = RECORD.with_suffix(".tmp")
    draft.write_text(json.dumps(record, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    draft.replace(RECORD)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, default=PUBLIC_DATA, help="the folder with musk1.csv.gz and the others"
    )
    parser.add_argument("--rows", nargs="+", choices=ALL_ROWS, default=list(ALL_ROWS), metavar="ROW")
    parser.add_argument("--columns", nargs="+", choices=[*CLASSIFIERS, "verdict"], metavar="COLUMN")
    parser.add_argument("--sections", nargs="+", choices=["euclidean", "sqeuclidean", "verdict", "shuffled"])
    parser.add_argument("--again", action="store_true", help="measure recorded cells again")
    parser.add_argument("--jobs", type=int, default=1, help="folds to run at once")
    args = parser.parse_args()
    for name in args.rows:
        row, path = ALL_ROWS[name], args.data / f"{name}.csv.gz"
        if not row.is_generated and not path.exists():
            print(f"{row.title}: skipped, since {path} is missing")
            continue
        for section, column, work in jobs(row, row.draws() or [read_bags(path)], args.jobs):
            wanted = column in (args.columns or [column]) and section in (args.sections or [section])
            if wanted and (args.again or column not in recorded().get(section, {}).get(name, {})):
                start = time.process_time()
                save(section, name, column, cell := work())
                print(f"{section} {name} {column}: {cell} in {time.process_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
