"""The data check: things that make a result look better or worse than the data deserves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from milcore.bags import Array, BagSet
from milcore.io.columns import is_copy_of
from milcore.io.table import counted, listing

_SCALE_RATIO = 100
_SIZE_AUC = 0.65
_SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Finding:
    kind: str
    """One of "label copy", "id copy", "constant", "duplicate bags", "scales" and "bag size"."""
    message: str
    columns: tuple[str, ...] = ()


def check_data(data: BagSet) -> list[Finding]:
    """Look for leaks, constant features, duplicate bags, uneven scales, and sizes that give the label away.

    >>> check_data(BagSet([[[1, 7], [2, 7]], [[3, 7]]]))[0].message
    "Constant, and so of no use: 'x2'."
    """
    instances, names = np.concatenate(data.bags), np.array(data.feature_names)
    varies = np.ptp(instances, axis=0) > 0
    constant = tuple(names[~varies].tolist())
    return [
        *_copies(data, instances, varies),
        *(
            [Finding("constant", f"Constant, and so of no use: {listing(constant)}.", constant)]
            if constant
            else []
        ),
        *_duplicates(data),
        *_scales(instances.std(axis=0)[varies], names[varies].tolist()),
        *_sizes(data),
    ]


def _copies(data: BagSet, instances: Array, varies: Array) -> Iterator[Finding]:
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
    """Mann and Whitney's test of each class against the rest. Its statistic, scaled, is the AUC."""
    from scipy.stats import mannwhitneyu

    classes = [] if data.labels is None else np.unique(data.labels).tolist()
    if not 2 <= len(classes) <= 50 or np.ptp(data.sizes) == 0:
        return
    results = []
    for label in classes:
        inside, outside = data.sizes[data.labels == label], data.sizes[data.labels != label]
        test = mannwhitneyu(inside, outside)
        if test.pvalue * (len(classes) - 1) < _SIGNIFICANCE:
            auc = test.statistic / (len(inside) * len(outside))
            results.append((round(max(auc, 1 - auc), 9), auc, label, inside.mean(), outside.mean()))
    if results and max(results)[0] >= _SIZE_AUC:
        auc, _, label, mean, other_mean = max(results)
        name = data.truth.class_names[label] if data.truth and data.truth.class_names else label
        yield Finding(
            "bag size",
            f"Bag size alone predicts the label, with an AUC of {100 * auc:.0f}. Bags of class {name!r} have "
            f"{mean:.1f} instances on average, others {other_mean:.1f}. A method may only be counting.",
        )
