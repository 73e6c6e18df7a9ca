"""Classes for bags that have none: a value in the bag table, or one of MI-EM's clusters, against the rest."""

from dataclasses import replace

import numpy as np
from pandas.api.types import is_numeric_dtype

from pages.common import Compute, Unsuited
from pages.common.clusters import fit_miem
from pages.common.page import class_problem
from pages.drawing import Study
from pages.drawing.groups import cluster_letter
from pages.drawing.text import number

CLUSTER = "cluster "
_MOST_VALUES = 12


def splits(study: Study, compute: Compute) -> dict[str, tuple[np.ndarray, str]]:
    """Name each way to set some bags against the rest, with their mask and the code that gives it."""
    found: dict[str, tuple[np.ndarray, str]] = {}
    for name, column in () if study.data.bag_table is None else study.data.bag_table.items():
        code, values = f"data.bag_table[{name!r}]", column.dropna().astype(str).unique()
        if len(values) <= _MOST_VALUES:
            found |= {
                f"{name}: {each}": (column.astype(str) == each, f"{code}.astype(str) == {each!r}")
                for each in values
            }
        elif is_numeric_dtype(column):
            middle = float(column.median())
            found[f"{name} above {number(middle)}"] = (column > middle).fillna(False), f"{code} > {middle!r}"
    if len(study.data) >= 4:
        model = fit_miem(study, compute)
        for cluster in range(model.n_clusters_):
            found[CLUSTER + cluster_letter(cluster)] = (
                model.labels_ == cluster,
                f"{model!r}.fit_predict(data) == {cluster}",
            )
    return {name: split for name, split in found.items() if 2 <= split[0].sum() <= len(study.data) - 2}


def with_classes(study: Study, name: str, compute: Compute) -> tuple[Study, str]:
    """Give a study without classes those of the named split, and return the code that does so too."""
    problem = class_problem(study, 1)
    if not problem:
        return study, ""
    offered = splits(study, compute)
    if name not in offered:
        advice = (
            f" Choose some bags to set against the rest: {', '.join(list(offered)[:6])}."
            if offered
            else " The Data page lets you choose the label column."
        )
        raise Unsuited(f"{problem} EM-DD needs two classes.{advice}")
    mask, expression = offered[name]
    code = f"""
from dataclasses import replace
import numpy as np
from milcore.cluster import MIEM
data = replace(data, labels=np.where({expression}, {name!r}, "rest"))
"""
    data = replace(study.data, labels=np.where(mask, name, "rest"))
    return replace(study, data=data, positive=name, unedited=None), code
