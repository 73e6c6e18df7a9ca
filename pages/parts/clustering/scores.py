"""What the two clustering pages share: MI-EM's fit, agreement with labels, and the table to download."""

from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array
from milcore.cluster import MIEM, agreement
from milcore.cluster.miem import MOST_CONCEPTS, MOST_FITTED
from milcore.cluster.scores import NOISE
from pages.kit.computing.models import fit
from pages.kit.data.study import Study
from pages.kit.drawing.groups import cluster_style
from pages.kit.layout.messages import say, tabulate
from pages.kit.layout.takeaway import download_csv
from pages.kit.settings import controls, view


def choose_count(name: str, label: str, most: int, default: int) -> Any:
    """A number from 1 to ``most``, or "auto" for BIC's choice."""
    options = {"auto": "by BIC"} | {str(count): str(count) for count in range(1, most + 1)}
    chosen = controls.select(name, label, options, str(min(default, most)), width=110)
    return chosen if chosen == "auto" else int(chosen)


def choose_concepts(study: Study, label: str = "Concepts") -> Any:
    return choose_count("concepts", label, min(MOST_CONCEPTS, study.data.sizes.sum()), 3)


def fit_miem(study: Study, n_clusters: Any, n_concepts: Any, size_term: bool) -> MIEM:
    model = MIEM(n_clusters, n_concepts, study.seed, size_term=size_term, scale=study.scale)
    values = min(study.data.sizes.sum(), MOST_FITTED) * (study.data.n_features + 40)
    seconds = 1e-6 * values * (40 if n_concepts == "auto" else n_concepts)
    return fit(study, "MI-EM", model, seconds=seconds)


def show_agreement(study: Study, clusters: Array) -> None:
    if len(study.classes) < 2:
        say("The bags have no classes to compare the clusters with.")
        return
    result = agreement(clusters, study.codes)
    view.publish(adjusted_rand=result.adjusted_rand, matched=result.matched)
    say(
        "The labels played no part. With clusters paired to classes, <b>{:.0%}</b> of the bags agree, where "
        "one cluster for all would give {:.0%}. The adjusted Rand index is <b>{}</b>: 1 is full agreement, "
        "0 is chance.",
        result.matched,
        np.bincount(study.codes).max() / len(clusters),
        two_decimals(result.adjusted_rand),
    )
    table = pd.DataFrame(
        result.counts.T,
        pd.Index([style.name for style in study.styles], name="class"),
        [cluster_style(cluster).name for cluster in result.clusters],
    )
    tabulate(table)


def two_decimals(value: float) -> str:
    return f"{round(value, 2) + 0:.2f}".replace("-", "−")


def download_clusters(study: Study, clusters: Array, more: dict[str, Array]) -> None:
    download_csv("Clusters as CSV", "clusters.csv", lambda: cluster_table(study, clusters, more))


def cluster_table(study: Study, clusters: Array, more: dict[str, Array]) -> pd.DataFrame:
    """One row a bag. Clusters count from 1, as in the pictures."""
    known = {"label": [study.styles[code].name for code in study.codes]} if study.classes else {}
    found = ["noise" if cluster == NOISE else str(cluster + 1) for cluster in clusters]
    return pd.DataFrame({"bag": study.data.ids, **known, "size": study.data.sizes, "cluster": found, **more})
