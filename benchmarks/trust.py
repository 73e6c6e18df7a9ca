"""How often the verdict, the interval and the populations are right, on data whose truth is known."""

import argparse
from collections.abc import Callable

import numpy as np
from sklearn.metrics import roc_auc_score

from milcore import BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation import best_method, compare, diagnose, population_table, shuffled

METHODS = ["minmin-parzen", "meanmin-parzen", "meanmin-ridge", "minimax", "mean", "citation-knn"]
MARKERS = ["CD3", "CD4", "CD8", "CD19", "CD38", "CD45", "CD56", "HLA-DR"]


def weak_shift(seed: int, n_bags: int = 100) -> BagSet:
    """Bags of 8 in 3 features, one of which is higher in positive bags. The best methods score 70."""
    labels, bags = np.arange(n_bags) % 2, np.random.default_rng(seed).normal(size=(n_bags, 8, 3))
    bags[:, :, 0] += 0.3 * labels[:, None]
    return BagSet(list(bags), labels)


def patients(seed: int, share: float = 0.002, n_instances: int = 500, shift: float = 3.0) -> BagSet:
    """30 patients with 2 samples each. A rare population is 0.2 % of the healthy, and ``share`` of the rest.

    Patients differ in every feature's mean, and in their mix of four common populations.
    """
    rng = np.random.default_rng(seed)
    centres = rng.normal(0, 1.5, (5, len(MARKERS)))
    centres[4] = centres[0] + shift * np.isin(MARKERS, ["CD8", "CD38", "HLA-DR"])
    bags = []
    for patient in range(30):
        rare, own = share if patient % 2 else 0.002, rng.normal(0, 0.3, len(MARKERS))
        mix = np.append((1 - rare) * rng.dirichlet([10] * 4), rare)
        bags += [rng.normal(centres[rng.choice(5, n_instances, p=mix)] + own) for _ in range(2)]
    groups = np.repeat(np.arange(30), 2)
    return BagSet(bags, np.where(groups % 2, "disease", "healthy"), feature_names=MARKERS, groups=groups)


def verdicts(title: str, make: Callable[[int], BagSet], count: int, fresh: BagSet | None = None) -> None:
    """``fresh`` bags give the winner's true AUC. Without them there is nothing to find, and it is 0.5."""
    rows = []
    for seed in range(count):
        data = make(seed)
        results = dict(compare(METHODS, data))
        answer, truth = best_method(results), 0.5
        if fresh:
            model = CLASSIFIERS[answer.name].make().fit(data, data.labels)
            truth = roc_auc_score(fresh.labels, model.decision_function(fresh))
        found = diagnose(data, results=results).kind not in ("nothing", "too few")
        rows.append((found, answer.low <= truth <= answer.high, truth, answer.auc, answer.measured))
    found, covered, *aucs = np.sum(rows, axis=0)
    truth, honest, measured = 100 * np.array(aucs) / count
    print(f"{title}: a signal claimed in {found:.0f} of {count}, the truth in the interval in {covered:.0f}")
    print(f"  mean AUC: true {truth:.1f}, stated {honest:.1f}, measured {measured:.1f}", flush=True)


def is_the_rare_population(data: BagSet) -> bool:
    first = population_table(data).iloc[0]
    return bool(first["p_adjusted"] < 0.05 and first["share: disease"] > 3 * first["share: healthy"])


def populations(count: int) -> None:
    for shift in (2.0, 3.0):
        found = sum(is_the_rare_population(patients(seed, 0.02, shift=shift)) for seed in range(count))
        print(
            f"A population {shift:g} deviations out in 3 features is first in {found} of {count}", flush=True
        )
    claimed = sum(population_table(patients(seed))["p_adjusted"].min() < 0.05 for seed in range(count))
    print(f"With no effect, one is claimed in {claimed} of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--draws", type=int, default=40, help="shuffles get four times as many, populations half"
    )
    parser.add_argument("--only", choices=["verdicts", "populations"])
    args = parser.parse_args()
    if args.only != "populations":
        verdicts("A weak signal", weak_shift, args.draws, weak_shift(10_000, 2000))
        verdicts("Shuffled labels", lambda seed: shuffled(weak_shift(seed), seed), 4 * args.draws)
        verdicts("Patients, no effect", lambda seed: patients(seed, n_instances=15), args.draws)
    if args.only != "verdicts":
        populations(args.draws // 2)


if __name__ == "__main__":
    main()
