"""What the two clustering pages share: MI-EM's settings, the facts on agreement, and the download."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from milcore.bags import Array
from milcore.cluster import MOST_CONCEPTS, MOST_FITTED, NOISE, agreement
from pages.drawing.study import Study
from pages.kit.layout.takeaway import download_csv
from pages.kit.settings import controls, view


def choose_count(name: str, label: str, most: int, default: int) -> Any:
    """A number from 1 to ``most``, or "auto" for BIC's choice."""
    options = {"auto": "by BIC"} | {str(count): str(count) for count in range(1, most + 1)}
    chosen = controls.select(name, label, options, str(min(default, most)), width=110)
    return chosen if chosen == "auto" else int(chosen)


def choose_concepts(study: Study, label: str = "Concepts") -> Any:
    return choose_count("concepts", label, min(MOST_CONCEPTS, study.data.sizes.sum()), 3)


def numbered_like(clusters: Array, reference: Array) -> Array:
    """The same clusters, each under the number of the reference cluster that it shares most bags with.

    >>> numbered_like(np.array([1, 1, 0, 0]), np.array([0, 0, 1, -1]))
    array([0, 0, 1, 1])
    """
    shared = np.zeros((1 + max(clusters.max(), reference.max()),) * 2)
    np.add.at(shared, (clusters, reference), reference != NOISE)
    return linear_sum_assignment(shared, maximize=True)[1][clusters]


def miem_seconds(study: Study, n_concepts: Any) -> float:
    values = min(study.data.sizes.sum(), MOST_FITTED) * (study.data.n_features + 40)
    return float(1e-6 * values * (40 if n_concepts == "auto" else n_concepts))


def publish_agreement(study: Study, clusters: Array) -> None:
    if len(study.classes) > 1:
        result = agreement(clusters, study.codes)
        view.publish(adjusted_rand=result.adjusted_rand, matched=result.matched)


def download_clusters(study: Study, clusters: Array, more: dict[str, Array]) -> None:
    download_csv("Clusters as CSV", "clusters.csv", lambda: cluster_table(study, clusters, more))


def cluster_table(study: Study, clusters: Array, more: dict[str, Array]) -> pd.DataFrame:
    """One row a bag. Clusters count from 1, so the pictures' A is 1."""
    known = {"label": [study.styles[code].name for code in study.codes]} if study.classes else {}
    found = ["noise" if cluster == NOISE else str(cluster + 1) for cluster in clusters]
    return pd.DataFrame({"bag": study.data.ids, **known, "size": study.data.sizes, "cluster": found, **more})
