"""The data check: things that make a result look better or worse than the data deserves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy  # It loads its slow statistics only once they are used.

from milcore.bags import Array, BagSet
from milcore.classes import positive_class
from milcore.io.columns import is_copy_of
from milcore.io.names import signs
from milcore.io.table import counted, listing
from milcore.plan import Plan

_SCALE_RATIO, _TWIN_GAP = 100, 3.5
_TELLING_AUC, _TELLING_ASSOCIATION, _SIGNIFICANCE = 0.65, 0.3, 0.01
MESSAGES = {
    "label copy": "A copy of the label: {}. Any method will look perfect, then fail on new bags. Remove it.",
    "id copy": "A copy of the bag id: {}. If the bags are numbered by class, it gives the label away.",
    "constant": "Constant, and so of no use: {}.",
    "whole-bag feature": "The same throughout each bag, and used as a feature: {}. It may be a target.",
    "possible group": "Several bags share each value of {}. If they are related, name it as the group.",
}


@dataclass(frozen=True)
class Finding:
    """One thing that the data check has found.

    Attributes
    ----------
    kind : str
        A short name, such as "label copy" or "confounder". docs/files.md lists them.
    message : str
        What was found, and why it matters.
    columns : tuple of str
        The features or columns of the bag table that it concerns.
    """

    kind: str
    message: str
    columns: tuple[str, ...] = ()


def check_data(data: BagSet) -> list[Finding]:
    """Look for leaks, constant features, related bags, uneven scales, and what else gives the label away.

    Parameters
    ----------
    data : BagSet
        The bags, with or without labels.

    Returns
    -------
    list of Finding
        It is empty if nothing was found.

    Examples
    --------
    >>> check_data(BagSet([[[1, 7], [2, 7]], [[3, 7]]]))[0].message
    "Constant, and so of no use: 'x2'."
    """
    instances, names = np.concatenate(data.bags), np.array(data.feature_names)
    varies, whole = np.ptp(instances, axis=0) > 0, whole_bag_features(data.bags, data.feature_names)
    has_classes = data.labels is not None and len(set(data.labels)) < len(data)
    leaks = [name for name in whole if has_classes and is_copy_of(whole[name], np.asarray(data.labels))]
    ids = [name for name in whole if name not in leaks and _is_id(whole[name], data)]
    about = pd.DataFrame(data.bag_table).drop(columns=[*leaks, *ids, data.group_column], errors="ignore")
    found = {"label copy": leaks, "id copy": ids, "constant": names[~varies].tolist()}
    found["whole-bag feature"] = [name for name in about if name in data.feature_names]
    free = [name for name in about if data.groups is None and name not in (data.plan or Plan()).bag]
    found["possible group"] = [str(name) for name in free if _may_group(about[name])]
    findings = [Finding(k, MESSAGES[k].format(listing(v)), tuple(v)) for k, v in found.items() if v]
    findings += [*_duplicates(data), *_scales(instances.std(axis=0)[varies], names[varies].tolist())]
    return [*findings, *_sizes(data), *_twins(data), *confounders(data)]


def whole_bag_features(bags: list[Array], names: list[str]) -> dict[str, Array]:
    """Collect the features that differ between bags but never within one, with each bag's value."""
    firsts = np.array([bag[0] for bag in bags])
    same = np.ptp(firsts, axis=0) > 0
    for bag in bags:
        same &= (bag == bag[0]).all(axis=0)
    return {names[j]: firsts[:, j] for j in np.flatnonzero(same)}


def doubtful_positive(data: BagSet) -> str | None:
    """Name the positive class where it sorts first, because the second looks like the ordinary case.

    Parameters
    ----------
    data : BagSet
        Bags with two classes.

    Returns
    -------
    str or None
        None where the positive class is the second, as scikit-learn's scorers assume.

    Examples
    --------
    >>> doubtful_positive(BagSet([[[0]], [[1]]], ["disease", "healthy"]))
    'disease'
    """
    classes = np.unique([] if data.labels is None else data.labels)
    return str(classes[0]) if len(classes) == 2 and positive_class(classes) == classes[0] else None


def _is_id(values: Array, data: BagSet) -> bool:
    """Say whether these are whole numbers, one for each bag, that are its id's digits or leave no gaps."""
    if len(data) < 3 or len(np.unique(values)) < len(data) or (values % 1).any():
        return False
    digits = ["".join(filter(str.isdigit, name)).lstrip("0") for name in data.ids]
    return digits == [f"{value:.0f}".lstrip("0") for value in values] or np.ptp(values) == len(data) - 1


def _duplicates(data: BagSet) -> Iterator[Finding]:
    by_content = defaultdict(list)
    for position, bag in enumerate(data):
        # A bag has no order, and adding 0 turns -0.0 into 0.0.
        by_content[hash(tuple(sorted(row.tobytes() for row in bag + 0.0)))].append(position)
    if groups := [group for group in by_content.values() if len(group) > 1]:
        shown = "; ".join(listing([data.ids[i] for i in group], 4) for group in groups[:3])
        shown += "; and more" if groups[3:] else ""
        clash = data.labels is not None and any(len(set(data.labels[group])) > 1 for group in groups)
        harm = "Some have different labels." if clash else "A twin in the training folds flatters a score."
        yield Finding("duplicate bags", f"{counted(len(groups), 'set')} of identical bags: {shown}. {harm}")


def _scales(spreads: Array, names: list[str]) -> Iterator[Finding]:
    if len(names) > 1 and spreads.max() > _SCALE_RATIO * spreads.min() > 0:
        widest, narrowest = names[spreads.argmax()], names[spreads.argmin()]
        ratio = f"{widest!r} varies {spreads.max() / spreads.min():,.0f} times as much as {narrowest!r}"
        harm = "Unless features are standardised, the widest decide every distance."
        yield Finding("scales", f"Very different scales: {ratio}. {harm}", (widest, narrowest))


def _sizes(data: BagSet) -> Iterator[Finding]:
    if data.labels is not None and (found := _separation(data.sizes, data.labels)):
        auc, label, mean, other_mean = found
        name = data.truth.class_names[label] if data.truth and data.truth.class_names else label
        sizes = f"{mean:.1f} instances on average in class {name!r}, and {other_mean:.1f} in the rest"
        yield Finding("bag size", f"Bag size alone gives an AUC of {100 * auc:.0f} ({sizes}).")


def _separation(values: Array, labels: Array) -> tuple[float, Any, float, float] | None:
    """Return the AUC, class and means where values tell a class from the rest, by a rank test."""
    classes, ranks, results = np.unique(labels).tolist(), pd.Series(values).rank().to_numpy(), []
    for label in classes if 2 <= len(classes) <= 50 else ():
        inside, outside = values[labels == label], values[labels != label]
        auc = (ranks[labels == label].mean() - (len(inside) + 1) / 2) / len(outside)
        is_wide = max(auc, 1 - auc) >= _TELLING_AUC
        if is_wide and scipy.stats.mannwhitneyu(inside, outside).pvalue * (len(classes) - 1) < _SIGNIFICANCE:
            results.append((round(max(auc, 1 - auc), 9), auc, label, inside.mean(), outside.mean()))
    return (max(results)[0], *max(results)[2:]) if results else None


def confounders(data: BagSet) -> Iterator[Finding]:
    """Look for columns of the bag table that predict the label, and are neither features nor the group."""
    if data.labels is None or len(np.unique(data.labels)) > min(50, len(data) / 2):
        return
    groups = np.arange(len(data)) if data.groups is None else data.groups
    about, used, figures = pd.DataFrame(data.bag_table), {*data.feature_names, data.group_column}, {}
    for name, column in about.drop(columns=list(used), errors="ignore").items():
        # A patient's samples are one piece of evidence, and not several.
        cases = pd.DataFrame({"value": column, "label": data.labels, "group": groups})
        cases = cases.dropna().drop_duplicates()
        counts = pd.crosstab(cases["value"], cases["label"]).to_numpy()
        is_number = pd.api.types.is_numeric_dtype(column)
        found = _separation(cases["value"].to_numpy(float), cases["label"].to_numpy()) if is_number else None
        if found:
            figures[str(name)] = f"AUC {100 * found[0]:.0f}"
        elif min(counts.shape) > 1 and 4 * len(counts) <= len(cases) and _is_associated(counts):
            # This is how often the commonest class of a value is the right one.
            figures[str(name)] = f"right for {counts.max(axis=1).sum():,} of {counts.sum():,}"
    if names := tuple(figures):
        first = f"{names[0]!r} predicts the label by itself ({figures[names[0]]})"
        others = ", ".join(f"{name!r} ({figures[name]})" for name in names[1:])
        yield Finding("confounder", f"{first}; also {others}." if others else f"{first}.", names)


def _is_associated(counts: Array) -> bool:
    """Say whether Cramér's V is telling, and more than chance explains."""
    squares = (counts**2 / np.outer(counts.sum(axis=1), counts.sum(axis=0))).sum() - 1
    is_strong = squares / (min(counts.shape) - 1) >= _TELLING_ASSOCIATION**2
    return bool(is_strong and scipy.stats.chi2_contingency(counts).pvalue < _SIGNIFICANCE)


def _may_group(column: pd.Series) -> bool:
    counts = column.value_counts()
    is_measured = pd.api.types.is_numeric_dtype(column) and "id" not in signs(str(column.name))
    return 5 <= len(counts) <= 0.9 * counts.sum() and not (is_measured and counts.min() < 2)


def _twins(data: BagSet) -> Iterator[Finding]:
    """Look for bags in tight little clusters.

    With d[j] to the j-th neighbour, j · log(d[j + 1] / d[j]) is alike for all j, unless points cluster.
    """
    means, kept = np.unique([bag.mean(axis=0) for bag in data], axis=0, return_index=True)
    if len(means) < 20:
        return
    points = (means - means.mean(axis=0)) / np.where(np.ptp(means, axis=0) > 0, means.std(axis=0), 1)
    asked, lengths = np.arange(0, len(means), 1 + len(means) // 500), (points**2).sum(axis=1)
    squares = lengths[asked, None] + lengths - 2 * points[asked] @ points.T
    squares[np.arange(len(asked)), asked] = np.inf
    nearest = np.argsort(squares, axis=1)[:, :15]
    distances = np.sqrt(np.take_along_axis(squares, nearest, axis=1).clip(0))
    gaps = np.diff(np.log(distances + 1e-9)) * np.arange(1, 15)
    most = min(6, len(means) // 8)
    typical = np.median(gaps[:, :most], axis=0)
    groups = kept if data.groups is None else data.groups[kept]
    apart = np.mean(groups[asked] != groups[nearest[:, 0]]) > 0.5
    if apart and typical.max() > _TWIN_GAP * np.log(2) * gaps[:, most:].mean():
        first = distances[:, 0].argmin()
        pair = listing([data.ids[kept[asked[first]]], data.ids[kept[nearest[first, 0]]]])
        alike = f"Bags come in near-identical clusters of about {typical.argmax() + 2}, such as {pair}."
        yield Finding("similar bags", f"{alike} If they share a source, name its column as the group.")
