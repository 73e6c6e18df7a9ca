"""What the two clustering pages share: MI-EM's settings, the facts on agreement, and the download."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from milcore.bags import Array
from milcore.cluster import MIEM, MOST_CLUSTERS, MOST_CONCEPTS, MOST_FITTED, NOISE, agreement
from pages.common import models
from pages.common.compute import Compute
from pages.common.screen import Download, csv_download
from pages.drawing import Study

_FEWEST_FOR_BIC = 20


def count_options(asked: str, most: int, default: int | str) -> tuple[dict[str, str], str]:
    """Return the titles of the numbers from 1 to ``most`` and of "auto", and which of them is chosen."""
    options = {"auto": "by BIC"} | {str(count): str(count) for count in range(1, most + 1)}
    return options, next(each for each in (asked, str(default), str(most)) if each in options)


def concept_options(study: Study, asked: str) -> tuple[dict[str, str], str]:
    return count_options(asked, min(MOST_CONCEPTS, study.data.sizes.sum()), 3)


def cluster_options(study: Study, asked: str) -> tuple[dict[str, str], str]:
    """Offer numbers of clusters. Nobody knows how many a file has, so there BIC chooses."""
    is_open = study.is_from_file and len(study.data) >= _FEWEST_FOR_BIC
    return count_options(asked, min(MOST_CLUSTERS, len(study.data)), "auto" if is_open else 2)


def fit_miem(study: Study, compute: Compute, concepts: str = "", clusters: str = "", **params: Any) -> MIEM:
    """Fit MI-EM with the numbers that a link asks for, as far as the data allows."""
    chosen = cluster_options(study, clusters)[1], concept_options(study, concepts)[1]
    counts: list[Any] = [option if option == "auto" else int(option) for option in chosen]
    estimator = MIEM(counts[0], counts[1], study.seed, scale=study.scale, nested=True, **params)
    values = min(study.data.sizes.sum(), MOST_FITTED) * (study.data.n_features + 40)
    return models.fit(
        study, compute, "MI-EM", estimator, seconds=1e-6 * values * (40 if counts[1] == "auto" else counts[1])
    )


def numbered_like(clusters: Array, reference: Array) -> Array:
    """Give each cluster the number of the reference cluster that it shares most bags with.

    >>> numbered_like(np.array([1, 1, 0, 0]), np.array([0, 0, 1, -1]))
    array([0, 0, 1, 1])
    """
    shared = np.zeros((1 + max(clusters.max(), reference.max()),) * 2)
    np.add.at(shared, (clusters, reference), reference != NOISE)
    return linear_sum_assignment(shared, maximize=True)[1][clusters]


def agreement_facts(study: Study, clusters: Array) -> dict[str, Any]:
    if len(study.classes) < 2:
        return {}
    result = agreement(clusters, study.codes)
    return {"adjusted_rand": result.adjusted_rand, "matched": result.matched}


def agreement_code(study: Study) -> str:
    if len(study.classes) < 2:
        return ""
    return "adjusted_rand = agreement(clusters, data.labels).adjusted_rand\nprint(adjusted_rand)"


def clusters_download(study: Study, clusters: Array, more: dict[str, Array]) -> Download:
    return csv_download("Clusters as CSV", "clusters.csv", lambda: cluster_table(study, clusters, more))


def cluster_table(study: Study, clusters: Array, more: dict[str, Array]) -> pd.DataFrame:
    """Give each bag a row. Clusters count from 1, so the pictures' A is 1."""
    known = {"label": study.label_names} if study.classes else {}
    found = ["noise" if cluster == NOISE else str(cluster + 1) for cluster in clusters]
    return pd.DataFrame({"bag": study.data.ids, **known, "size": study.data.sizes, "cluster": found, **more})
