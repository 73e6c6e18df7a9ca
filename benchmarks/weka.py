"""EM-DD, Diverse Density and Citation-kNN against Weka on Musk1: CPU time as a ratio, and AUC.

Run it as ``python -m benchmarks.weka``, with Debian's ``weka`` package installed. Weka's ``-x 10`` fits once
on all bags and then on each of ten folds, so we do the same. Its AUC is taken over the pooled held-out
scores, and so is ours. Weka's time is its whole process; ours includes reading the file, but not imports.
"""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from milcore import read_bags
from milcore.classify import CLASSIFIERS
from milcore.evaluation import cross_validate

JAR = Path("/usr/share/java/weka.jar")
MUSK1 = Path(__file__).resolve().parents[2] / "shared" / "data" / "formats" / "musk1.arff"
ROUNDS, WEKA_SECONDS = 5, 20
RIVALS = {"emdd": "MIEMDD", "diverse-density": "MIDD", "citation-knn": "CitationKNN -R 2 -C 4"}


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run_weka(rival: str) -> tuple[float, float]:
    """CPU seconds and AUC."""
    command = ["java", "-cp", str(JAR), *f"weka.classifiers.mi.{rival} -x 10 -i -t".split(), str(MUSK1)]
    start = children_seconds()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # The last table of averages is the cross-validation's, and its last column is the AUC.
    return children_seconds() - start, float(re.findall(r"Weighted Avg\.(.*)", output)[-1].split()[-1])


def run_ours(name: str) -> tuple[float, float]:
    start = time.process_time()
    data = read_bags(MUSK1)
    model = CLASSIFIERS[name].make().fit(data, data.labels)
    result = cross_validate(model, data, n_folds=10, random_state=0)
    return time.process_time() - start, roc_auc_score(data.labels, result.scores[0])


def main() -> None:
    if not (JAR.exists() and shutil.which("java")):
        print("The comparison with Weka is skipped, since Weka is absent: apt-get install weka.")
        return
    if not MUSK1.exists():
        print(f"The comparison with Weka is skipped, since {MUSK1} is absent.")
        return
    for name, rival in RIVALS.items():
        rounds: list[tuple[float, ...]] = []
        # Short runs are noisy, so both sides repeat them in turn.
        while len(rounds) < ROUNDS and sum(each[0] for each in rounds) < WEKA_SECONDS:
            weka = run_weka(rival)
            with threadpool_limits(1):
                rounds.append((*weka, *run_ours(name)))
        theirs, their_auc, ours, our_auc = np.median(rounds, axis=0)
        work = f"{CLASSIFIERS[name].title}, Musk1"
        print(f"{work:<42}{theirs / ours:6.1f} × as fast as Weka (target: 10 or more)")
        aucs = f"AUC {100 * our_auc:.1f} against {100 * their_auc:.1f}"
        print(f"  {ours:.2f} s against {theirs:.1f} s, {aucs}", flush=True)


if __name__ == "__main__":
    main()
