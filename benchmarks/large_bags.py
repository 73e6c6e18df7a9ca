"""Large studies: the default comparison against its forecasts, populations, and writing a distance matrix."""

import argparse
from collections.abc import Callable
from time import process_time

import numpy as np

from milcore import BagSet
from milcore.classify import CLASSIFIERS
from milcore.classify.registry import USUAL
from milcore.cli.distances import csv_pieces
from milcore.distances import pairwise
from milcore.evaluation import cross_validate, diagnose, estimated_seconds, population_table


def timed(work: Callable[..., object], *args: object, **kwargs: object) -> float:
    start = process_time()
    work(*args, **kwargs)
    return process_time() - start


def study(n_instances: int) -> BagSet:
    """100 bags in 10 features of different units. In positive bags, 2 % of the instances are shifted."""
    bags, labels = np.random.default_rng(0).normal(size=(100, n_instances, 10)), np.arange(100) % 2
    bags[labels == 1, : n_instances // 50, :3] += 3
    return BagSet(list(bags * np.arange(1, 11)), labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=int, default=5000, help="in each bag")
    data, results = study(parser.parse_args().instances), {}
    for name in USUAL:
        model, expected = CLASSIFIERS[name].make(), estimated_seconds(name, data, 10, "auto", "auto")
        start = process_time()
        results[name] = cross_validate(model, data, sample="auto")
        took = process_time() - start
        forecast = f"the forecast was {expected / took:.1f} times that"
        print(f"{name}: AUC {results[name].auc:.2f} in {took:.0f} s; {forecast}", flush=True)
    print(f"The verdict: {timed(diagnose, data, results=results):.0f} s")
    print(f"Populations: {timed(population_table, data):.0f} s")
    for size in (3, 10):
        bags, start = list(np.random.default_rng(0).normal(size=(2000, size, 5))), process_time()
        matrix, computing = pairwise(bags), process_time() - start
        writing = timed(list, csv_pieces(matrix, [str(number) for number in range(len(bags))]))
        print(f"2,000 bags of {size}: writing the matrix takes {writing / computing:.1f} times computing it")


if __name__ == "__main__":
    main()
