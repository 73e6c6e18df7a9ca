"""Every method on generated studies unlike the paper's data: ``python -m benchmarks.studies``.

Bags are related, patients differ, and a few instances decide. A seed fixes the populations as well as the
patients, so the new patients come from the same draw.
"""

import sys

import numpy as np
from sklearn.metrics import roc_auc_score

from milcore import BagSet
from milcore.classify import CLASSIFIERS


def rare_population(n_patients: int = 30, size: int = 300, n_features: int = 8, *, seed: int = 0) -> BagSet:
    """Two samples of cells from each patient. One population is 2% of them in disease, and otherwise 0.2%.

    A population is high or low in each feature, and the rare one differs from a common one in three.
    Patients differ in their mix of eight common populations. Patients and runs also shift all features.
    """
    rng = np.random.default_rng(seed)
    centres = rng.normal(2.5 * rng.integers(2, size=(9, n_features)), 0.3)
    centres[8] = np.where(np.arange(n_features) < 3, 2.5 - centres[0], centres[0])
    runs, bags = rng.normal(0, 0.6, (4, n_features)), []
    for patient in range(n_patients):
        mix, own = rng.dirichlet(np.full(8, 2)), rng.normal(0, 0.6, n_features)
        rare = 0.02 if patient % 2 else 0.002
        for run in rng.choice(runs, 2):
            kinds = rng.choice(9, size, p=[*mix * (1 - rare), rare])
            bags.append(centres[kinds] + own + run + 0.25 * rng.standard_t(4, (size, n_features)))
    patients = np.arange(n_patients).repeat(2)
    return BagSet(bags, patients % 2, groups=patients)


def shifted_embeddings(n_patients: int = 60, n_features: int = 256, *, seed: int = 0) -> BagSet:
    """Two bags of 20 to 120 from each patient. In a positive bag, 6% of the instances are shifted by 6.

    Instances come from five kinds of tissue, with noise of deviation 1. Patients differ in their mix of
    tissues, and in a shift of all their instances within ten directions.
    """
    rng = np.random.default_rng(seed)
    tissues, direction = rng.normal(0, 0.5, (5, n_features)), rng.normal(size=n_features)
    direction *= 6 / np.linalg.norm(direction)
    nuisance, bags = rng.normal(0, 0.16, (10, n_features)), []
    for patient in range(n_patients):
        mix, own = rng.dirichlet(np.full(5, 2)), rng.normal(size=10) @ nuisance
        for size in rng.integers(20, 121, 2):
            bag = rng.normal(tissues[rng.choice(5, size, p=mix)] + own, 1)
            bag[: patient % 2 * max(1, round(0.06 * size))] += direction
            bags.append(rng.permutation(bag))
    patients = np.arange(n_patients).repeat(2)
    return BagSet(bags, patients % 2, groups=patients)


def main() -> None:
    """Train on the usual number of patients, and test on fifty more."""
    for make, n_patients in ((rare_population, 30), (shifted_embeddings, 60)):
        draws = [make(n_patients + 50, seed=seed) for seed in range(10, 15)]
        for name in sys.argv[1:] or CLASSIFIERS:
            aucs = []
            for data in draws:
                train, test = data[: 2 * n_patients], data[2 * n_patients :]
                model = CLASSIFIERS[name].make().fit(train, train.labels)
                aucs.append(100 * roc_auc_score(test.labels, model.decision_function(test)))
            print(f"{make.__name__:<20}{name:<16}AUC {np.mean(aucs):.1f}", np.round(aucs), flush=True)


if __name__ == "__main__":
    main()
