"""How the cost of the dearest work grows with the data, and how good the forecasts are.

Run it as ``python -m benchmarks.growth``, or name some of its parts. Times are CPU seconds.
"""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from time import perf_counter, process_time
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.studies import rare_population
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept
from milcore.distances import estimated_seconds, pairwise


def timed(work: Callable[[], Any]) -> float:
    start = process_time()
    work()
    return process_time() - start


def instances() -> None:
    """100 bags with a 2% population, at 500 and at 5,000 instances each."""
    for name in ("auto", "emdd", "diverse-density", "miles"):
        costs = []
        for size in (500, 5000):
            data, model, calls = rare_population(70, size, 10), CLASSIFIERS[name].make(), [process_time()]
            train, test = data[:100], data[100:]
            model.fit(train, train.labels, progress=lambda _: calls.append(process_time()))  # noqa: B023
            costs.append(calls[-1] - calls[0])
            auc = roc_auc_score(test.labels, model.decision_function(test))
            explaining = timed(partial(model.instance_scores, test)) / timed(partial(model.predict, test))
            print(
                f"{name:<16}{size:>5} a bag: {costs[-1]:5.1f} s, {costs[-1] / costs[0]:4.1f} ×; "
                f"AUC {100 * auc:.0f} on new patients; instance_scores {explaining:.1f} × predict; "
                f"at most {np.diff(calls).max():.2f} s between reports of progress",
                flush=True,
            )


def bags() -> None:
    """A fold of 10,000 small bags, and matching with one bag of 100,000."""
    data, model = make_concept(10_000, 4, random_state=0), CLASSIFIERS["meanmin-parzen"].make()
    uneven = [np.random.default_rng(0).normal(size=(size, 10)) for size in (100_000, *range(5, 25))]
    works = {
        "Parzen fold": lambda: model.fit(data[:9000], data[:9000].labels).predict(data[9000:]),
        "matching": lambda: pairwise(uneven, metric="matching"),
    }
    for name, work in works.items():
        tracemalloc.start()
        seconds, peak = timed(work), tracemalloc.get_traced_memory()[1]
        print(f"{name}: {seconds:.0f} s, {peak / 2**30:.2f} GB of arrays at the peak")
        tracemalloc.stop()


def forecasts() -> None:
    cases = [
        *(
            ("meanmin", *shape)
            for shape in [(3000, 8, 2), (100, 600, 2), (100, 300, 10), (12, 5000, 10), (300, 40, 200)]
        ),
        ("meanmean", 100, 300, 10),
        *(
            (metric, *shape)
            for metric in ("matching", "emd")
            for shape in [(250, 8, 5), (30, 200, 5), (4, 2000, 5)]
        ),
    ]
    for metric, n_bags, size, n_features in cases:
        rng = np.random.default_rng(0)
        data = [rng.normal(size=(n, n_features)) for n in rng.integers(size // 2, 3 * size // 2, n_bags)]
        forecast, start = estimated_seconds(data, metric), perf_counter()
        pairwise(data, metric=metric)
        ratio = forecast / (perf_counter() - start)
        print(f"{metric:<9}{n_bags:>5} × {size} × {n_features}: forecast / real = {ratio:.2f}")


if __name__ == "__main__":
    for part in (instances, bags, forecasts):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
