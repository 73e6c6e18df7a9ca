"""The data check: things that make a result look better or worse than the data deserves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.classes import positive_class
from milcore.io.columns import is_copy_of
from milcore.io.names import signs
from milcore.io.table import counted, listing

_SCALE_RATIO = 100
_TELLING_AUC = 0.65
_TELLING_ASSOCIATION = 0.3
_TWIN_GAP = 3.5
_SIGNIFICANCE = 0.01
WHOLE_BAG_FEATURES = (
    "The same throughout each bag, and used as a feature: {}. It may be a target, or only describe the bag: "
    "if so, name it as the label or leave it out of the features."
)


@dataclass(frozen=True)
class Finding:
    kind: str
    """A short name, such as "label copy" or "confounder". docs/files.md lists them."""
    message: str
    columns: tuple[str, ...] = ()


def check_data(data: BagSet) -> list[Finding]:
    """Look for leaks, constant features, related bags, uneven scales, and what else gives the label away.

    >>> check_data(BagSet([[[1, 7], [2, 7]], [[3, 7]]]))[0].message
    "Constant, and so of no use: 'x2'."
    """
    instances, names = np.concatenate(data.bags), np.array(data.feature_names)
    varies = np.ptp(instances, axis=0) > 0
    constant = tuple(names[~varies].tolist())
    findings = list(_copies(data, varies))
    copies = {name for finding in findings for name in finding.columns}
    if constant:
        findings.append(Finding("constant", f"Constant, and so of no use: {listing(constant)}.", constant))
    findings += _duplicates(data)
    findings += _scales(instances.std(axis=0)[varies], names[varies].tolist())
    findings += _sizes(data)
    about = pd.DataFrame(data.bag_table).drop(columns=[*copies, data.group_column], errors="ignore")
    if whole := tuple(name for name in about if name in data.feature_names):
        findings.append(Finding("whole-bag feature", WHOLE_BAG_FEATURES.format(listing(whole)), whole))
    return [*findings, *_possible_groups(data, about), *_twins(data), *_confounders(data, about)]


def confounders(data: BagSet) -> list[str]:
    about = pd.DataFrame(data.bag_table).drop(
        columns=[*data.feature_names, data.group_column], errors="ignore"
    )
    return [finding.columns[0] for finding in _confounders(data, about)]


def doubtful_positive(data: BagSet) -> str | None:
    """The other class, where the one that is positive by default looks like the ordinary case.

    >>> doubtful_positive(BagSet([[[0]], [[1]]], ["disease", "healthy"]))
    'disease'
    """
    classes = np.unique([] if data.labels is None else data.labels)
    return str(classes[0]) if len(classes) == 2 and positive_class(classes) == classes[0] else None


def _copies(data: BagSet, varies: Array) -> Iterator[Finding]:
    per_bag = varies & np.all([np.ptp(bag, axis=0) == 0 for bag in data], axis=0)
    firsts = {data.feature_names[j]: np.array([bag[0, j] for bag in data]) for j in np.flatnonzero(per_bag)}
    leaks: tuple[str, ...] = ()
    if data.labels is not None:
        classes, codes = np.unique(data.labels, return_inverse=True)
        leaks = tuple(name for name, v in firsts.items() if len(classes) < len(data) and is_copy_of(v, codes))
    if leaks:
        advice = "Any method will look perfect, and then fail on new bags. Leave it out."
        yield Finding("label copy", f"A copy of the label: {listing(leaks)}. {advice}", leaks)
    ids = tuple(name for name, values in firsts.items() if name not in leaks and _is_id(values, data))
    if ids:
        advice = "If the bags are numbered by class, it gives the label away. Leave it out."
        yield Finding("id copy", f"A copy of the bag id: {listing(ids)}. {advice}", ids)


def _is_id(values: Array, data: BagSet) -> bool:
    """Whole numbers, one for each bag, that are the digits of its id or that leave no gaps."""
    if len(data) < 3 or len(np.unique(values)) < len(data) or (values % 1).any():
        return False
    digits = ["".join(filter(str.isdigit, name)).lstrip("0") for name in data.ids]
    return digits == [f"{value:.0f}".lstrip("0") for value in values] or np.ptp(values) == len(data) - 1


def _duplicates(data: BagSet) -> Iterator[Finding]:
    by_content = defaultdict(list)
    for position, bag in enumerate(data):
        # A bag has no order, and adding 0 turns -0.0 into 0.0.
        by_content[hash(tuple(sorted(row.tobytes() for row in bag + 0.0)))].append(position)
    groups = [group for group in by_content.values() if len(group) > 1]
    if groups:
        shown = "; ".join(listing([data.ids[i] for i in group], 4) for group in groups[:4])
        clash = data.labels is not None and any(len(set(data.labels[group])) > 1 for group in groups)
        yield Finding(
            "duplicate bags",
            f"{counted(len(groups), 'group')} of identical bags: {shown}{'; ...' if groups[4:] else '.'} "
            + ("Some have different labels." if clash else "A twin in the training folds flatters a score."),
        )


def _scales(spreads: Array, names: list[str]) -> Iterator[Finding]:
    if len(names) > 1 and spreads.max() > _SCALE_RATIO * spreads.min() > 0:
        widest, narrowest = names[spreads.argmax()], names[spreads.argmin()]
        yield Finding(
            "scales",
            f"Very different scales: {widest!r} varies {spreads.max() / spreads.min():,.0f} times as much as "
            f"{narrowest!r}. Unless features are standardised, the widest decide every distance.",
            (widest, narrowest),
        )


def _sizes(data: BagSet) -> Iterator[Finding]:
    if data.labels is not None and (found := _separation(data.sizes, data.labels)):
        auc, label, mean, other_mean = found
        name = data.truth.class_names[label] if data.truth and data.truth.class_names else label
        yield Finding(
            "bag size",
            f"Bag size alone predicts the label, with an AUC of {100 * auc:.0f}. Bags of class {name!r} have "
            f"{mean:.1f} instances on average, others {other_mean:.1f}. A method may only be counting.",
        )


def _separation(values: Array, labels: Array) -> tuple[float, Any, float, float] | None:
    """The AUC, class and means where values tell a class from the rest, by Mann and Whitney's test."""
    from scipy.stats import mannwhitneyu

    classes = np.unique(labels).tolist()
    results = []
    for label in classes if 2 <= len(classes) <= 50 and np.ptp(values) > 0 else ():
        inside, outside = values[labels == label], values[labels != label]
        test = mannwhitneyu(inside, outside)
        if test.pvalue * (len(classes) - 1) < _SIGNIFICANCE:
            auc = test.statistic / (len(inside) * len(outside))
            results.append((round(max(auc, 1 - auc), 9), auc, label, inside.mean(), outside.mean()))
    return (best[0], *best[2:]) if results and (best := max(results))[0] >= _TELLING_AUC else None


def _confounders(data: BagSet, about: pd.DataFrame) -> Iterator[Finding]:
    from scipy.stats import chi2_contingency
    from scipy.stats.contingency import association

    if data.labels is None or len(np.unique(data.labels)) > min(50, len(data) / 2):
        return
    groups = np.arange(len(data)) if data.groups is None else data.groups
    for name, column in about.items():
        # A patient's samples are one piece of evidence, and not several.
        cases = pd.DataFrame({"value": column, "label": data.labels, "group": groups})
        cases = cases.dropna().drop_duplicates()
        counts = pd.crosstab(cases["value"], cases["label"]).to_numpy()
        testable = min(counts.shape) > 1 and 4 * len(counts) <= len(cases)
        significant = testable and chi2_contingency(counts).pvalue < _SIGNIFICANCE
        tells = significant and association(counts) >= _TELLING_ASSOCIATION
        if pd.api.types.is_numeric_dtype(column):
            tells = tells or bool(_separation(cases["value"].to_numpy(float), cases["label"].to_numpy()))
        if tells:
            yield Finding(
                "confounder",
                f"{name!r} predicts the label by itself. If it also affects the measurements, a method may "
                "learn it in place of the label, and a good score would not show an effect.",
                (str(name),),
            )


def _possible_groups(data: BagSet, about: pd.DataFrame) -> Iterator[Finding]:
    def might_be(name: str, column: pd.Series) -> bool:
        counts = column.value_counts()
        if pd.api.types.is_numeric_dtype(column) and "id" not in signs(name) and counts.min() < 2:
            return False
        return 5 <= len(counts) <= 0.9 * counts.sum()

    if data.groups is None and (found := tuple(str(n) for n, c in about.items() if might_be(str(n), c))):
        advice = "If they are related, as a patient's samples are, name it as the group."
        yield Finding("possible group", f"Several bags share each value of {listing(found)}. {advice}", found)


def _twins(data: BagSet) -> Iterator[Finding]:
    """With d[j] to the j-th neighbour, j · log(d[j + 1] / d[j]) is alike for all j, unless points cluster."""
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
        yield Finding(
            "similar bags",
            f"Bags come in near-identical clusters of about {typical.argmax() + 2}, such as {pair}. If they "
            "share a source, name its column as the group: a twin in the training folds flatters a score.",
        )
