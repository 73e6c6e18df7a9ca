"""How fast distance matrices are, as ratios of CPU time within one run, on one thread.

Run it as ``python -m benchmarks.distances``. "The loop" is cdist on each pair of bags, upper triangle only.
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from milcore import read_bags
from milcore.bags import Array, Bags
from milcore.distances import pairwise, pairwise_dial

MUSK2 = Path(__file__).resolve().parents[2] / "shared" / "data" / "musk2.csv.gz"
ROUNDS, SECONDS_FOR_A_RATIO = 5, 10


def the_loop(bags: Bags) -> Array:
    matrix = np.zeros((len(bags), len(bags)))
    for i, j in combinations(range(len(bags)), 2):
        table = cdist(bags[i], bags[j])
        matrix[i, j] = matrix[j, i] = (table.min(axis=0).mean() + table.min(axis=1).mean()) / 2
    return matrix


def random_bags(n_bags: int, size: int, spread: int = 0) -> Bags:
    rng = np.random.default_rng(0)
    return [rng.uniform(0, 100, (n, 2)) for n in rng.integers(size - spread, size + spread + 1, n_bags)]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_ratio(first: Callable[[], object], second: Callable[[], object]) -> float:
    """The best time of one over the best of the other. They take turns, so that noise hits both."""
    rounds: list[tuple[float, float]] = []
    while len(rounds) < ROUNDS and np.sum(rounds) < SECONDS_FOR_A_RATIO:
        rounds.append((cpu_seconds(first), cpu_seconds(second)))
    best = np.min(rounds, axis=0)
    return float(best[0] / best[1])


def report(work: str, ratio: float, meaning: str) -> None:
    print(f"{work:<42}{ratio:6.1f} {meaning}", flush=True)


def against_the_loop(name: str, bags: Bags, target: int) -> None:
    np.testing.assert_allclose(pairwise(bags)[:20, :20], the_loop(bags[:20]), rtol=1e-9)
    ratio = time_ratio(partial(the_loop, bags), partial(pairwise, bags))
    report(f"meanmin, {name}", ratio, f"× as fast as the loop (target: {target} or more)")
    sweep = partial(pairwise_dial, bags, positions=np.linspace(-1, 1, 21))
    ratio = time_ratio(sweep, partial(pairwise, bags))
    report(f"21 dial positions, {name}", ratio, "× the time of meanmin alone (target: 4 or less)")


def growth() -> None:
    usual = random_bags(100, 30)
    for name, bags in (
        ("1,000 bags of 30", random_bags(1000, 30)),
        ("100 bags of 300", random_bags(100, 300)),
    ):
        ratio = time_ratio(partial(pairwise, bags), partial(pairwise, usual))
        report(f"meanmin, {name}", ratio, "× the time of 100 bags of 30 (100 × the pairs of instances)")


def memory() -> None:
    bags = random_bags(200, 600)
    tracemalloc.start()
    pairwise(bags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report(
        "meanmin, 200 bags of 600",
        peak / sum(bag.nbytes for bag in bags),
        "× the data's own memory, at the peak",
    )


def main() -> None:
    with threadpool_limits(1):
        against_the_loop("500 bags of about 30", random_bags(500, 30, spread=10), target=12)
        against_the_loop("60 bags of 600", random_bags(60, 600), target=3)
        if MUSK2.exists():
            bags = read_bags(MUSK2).bags
            against_the_loop("Musk2", bags, target=4)
            instances = np.concatenate(bags)
            ratio = time_ratio(partial(pairwise, bags), lambda: instances @ instances.T)
            report("meanmin, Musk2", ratio, "× the time of X @ X.T (target: 1.5 or less)")
        else:
            print(f"Musk2 is skipped, since {MUSK2} is absent.")
        growth()
        memory()


if __name__ == "__main__":
    main()
