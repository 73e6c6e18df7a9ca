"""How bags differ: by feature, by population of instances, and one by one. Tests never count instances."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from milcore.bags import Array, BagSet, BagsLike, unstack
from milcore.classify.training import is_quantity
from milcore.cluster.populations import cluster_instances
from milcore.evaluation.comparison import SIGNIFICANCE
from milcore.evaluation.folds import as_bag_set
from milcore.evaluation.predictions import class_names, written
from milcore.features import as_shares, count_concepts
from milcore.plan import Feature, Plan
from milcore.scaling import fit_scaling

ASPECTS = ("mean", "spread", "low tail", "high tail")
# The tails are the means of this share of a bag's lowest and highest values, so that a rare population shows.
_TAIL = 0.02
_MOST_EXACT_CASES, _MOST_EXACT_PAIRS = 8, 50


def class_p_values(values: Array, data: BagSet) -> Array:
    """Test by ranks, for each column of bags × values, whether some class differs from the rest.

    A group counts once, by its mean. If most groups hold both sides, they are compared within each group.
    """
    classes, codes = np.unique(np.asarray(data.labels), return_inverse=True)
    groups = np.arange(len(data)) if data.groups is None else data.groups
    p_values: list[ArrayLike] = []
    for code in range(len(classes) if len(classes) > 2 else 1):
        sides = (codes == code, codes != code)
        inside, outside = (pd.DataFrame(values[side]).groupby(groups[side]).mean() for side in sides)
        both = inside.index.intersection(outside.index)
        if 2 * len(both) > min(len(inside), len(outside)):
            gaps = (inside.loc[both] - outside.loc[both]).to_numpy()
            p_values.append([_signed_rank_test(gap[gap != 0]) for gap in gaps.T])
        else:
            p_values.append(_rank_test(inside.drop(both).to_numpy(), outside.drop(both).to_numpy()))
    return np.minimum(np.nan_to_num(p_values, nan=1).min(axis=0) * len(p_values), 1)


def _rank_test(inside: Array, outside: Array) -> Array:
    """Apply Mann and Whitney's test to each column.

    Where most cases share one value, its normal approximation makes a discovery of a single odd case. There,
    Fisher's exact test on who has another value must agree.
    """
    n, usual = len(inside) + len(outside), stats.mode(np.vstack([inside, outside]))
    odd, law = (inside != usual.mode).sum(axis=0), stats.hypergeom(n, n - usual.count, len(inside))
    exact = 2 * np.minimum(law.cdf(odd), law.sf(odd - 1))
    p_values = stats.mannwhitneyu(inside, outside, method="asymptotic").pvalue
    # SciPy would pick one method for all columns, so that one's ties changed another's p-value.
    if min(len(inside), len(outside)) <= _MOST_EXACT_CASES and (untied := usual.count == 1).any():
        p_values[untied] = stats.mannwhitneyu(inside[:, untied], outside[:, untied], method="exact").pvalue
    return np.where(2 * usual.count > n, np.maximum(p_values, exact), p_values)


def _signed_rank_test(gaps: Array) -> float:
    """Apply Wilcoxon's test. For few pairs, it counts the sums of ranks that all patterns of signs give.

    >>> _signed_rank_test(np.array([1, 1, 2, 2, 3]))
    0.0625
    """
    if len(gaps) > _MOST_EXACT_PAIRS:
        return float(stats.wilcoxon(gaps, method="asymptotic").pvalue)
    ranks = (2 * stats.rankdata(np.abs(gaps))).astype(int)  # Tied ranks end in a half.
    chances = np.eye(1, ranks.sum() + 1)[0]
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return min(1.0, 2 * float(chances[: min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum()) + 1].sum()))


def holm(p_values: Array) -> Array:
    """Correct p-values for their number, so that the chance of any false claim is at most the level.

    >>> holm(np.array([0.04, 0.01, 0.5]))
    array([0.08, 0.03, 0.5 ])
    """
    order = p_values.argsort(kind="stable")
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[order.argsort()]


def has_classes(data: BagSet) -> bool:
    """Say whether the labels are two classes or more, and no quantity."""
    return data.labels is not None and len(np.unique(data.labels)) > 1 and not is_quantity(data.labels)


def bag_aspects(data: BagSet) -> Array:
    """Measure the bags, as an array of bags × features × ``ASPECTS``. A category has only its share."""
    rows, plan = [], data.plan or Plan()
    is_share = [plan.feature(name).is_share for name in data.feature_names]
    for bag in data:
        ranked, count = np.sort(bag, axis=0), int(np.ceil(_TAIL * len(bag)))
        low, high = ranked[:count].mean(axis=0), ranked[-count:].mean(axis=0)
        rows.append(np.where(is_share, mean := bag.mean(axis=0), [mean, bag.std(axis=0), low, high]))
    return np.array(rows).transpose(0, 2, 1)


def feature_table(data: BagSet) -> pd.DataFrame:
    """Rank the features by how much they differ between the classes, or else between the bags.

    Parameters
    ----------
    data : BagSet
        The bags, with or without labels.

    Returns
    -------
    DataFrame
        One row a feature: feature, its position, aspect and strength. With classes, the aspect is the one
        that tells them apart best, strength is its AUC over the bags, and higher names the class in which it
        is largest. p_adjusted follows, and then each class's mean of its bags' means, whatever the aspect.
        Without classes, strength is the share of the feature's variance that lies between the bags' means.

    Examples
    --------
    >>> from milcore.datasets import make_distribution
    >>> feature_table(make_distribution(40, random_state=0))["higher"].tolist()
    [0, 0]
    """
    aspects = bag_aspects(data)
    table = pd.DataFrame({"feature": data.feature_names, "position": range(data.n_features)})
    if not has_classes(data):
        between, within = aspects[:, :, 0].var(axis=0), np.mean([bag.var(axis=0) for bag in data], axis=0)
        between[np.ptp(aspects[:, :, 0], axis=0) == 0] = 0
        table = table.assign(aspect="mean", strength=between / np.maximum(between + within, 1e-300))
        return table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
    classes, codes, counts = np.unique(np.asarray(data.labels), return_inverse=True, return_counts=True)
    ranks, counts = stats.rankdata(aspects, axis=0), counts[:, None, None]
    mean_ranks = np.array([ranks[codes == code].mean(axis=0) for code in range(len(classes))])
    aucs = (mean_ranks - (counts + 1) / 2) / (len(data) - counts)
    p_values = class_p_values(aspects.reshape(len(data), -1), data).reshape(ranks.shape[1:])
    best = np.arange(data.n_features), p_values.argmin(axis=1)
    table = table.assign(aspect=np.take(ASPECTS, best[1]), strength=0.5 + abs(aucs - 0.5).max(axis=0)[best])
    table["higher"] = classes[aucs.argmax(axis=0)[best]]
    table["p_adjusted"] = holm(p_values.ravel()).reshape(p_values.shape)[best]
    table = table.join(_by_class(aspects[:, :, 0], data, "mean"))
    return table.sort_values(["p_adjusted", "strength"], ascending=[True, False], ignore_index=True)


def _by_class(values: Array, data: BagSet, title: str) -> pd.DataFrame:
    """Average each column of bags × values within the classes, which become the columns."""
    means = pd.DataFrame(values).groupby(np.asarray(data.labels)).mean().T
    return means.set_axis([f"{title}: {name}" for name in class_names(means.columns, data)], axis=1)


def outlier_table(data: BagSet) -> pd.DataFrame:
    """Score each bag by its largest distance from the median bag, in robust standard deviations.

    Parameters
    ----------
    data : BagSet
        Its bags are compared in their size, and in the mean, spread and tails of each feature.

    Returns
    -------
    DataFrame
        One row a bag: bag, outlier_score, its reason in the file's units, and the position (−1 for size) and
        aspect of the feature in which it stands out most.

    Examples
    --------
    >>> outlier_table(BagSet([[[1]], [[2]], [[3]], [[40]]]))["reason"][3]
    'The mean of x1 is 40, against a usual 2.5.'
    """
    aspects = bag_aspects(data)
    values = np.column_stack([aspects.reshape(len(data), -1), np.log(data.sizes)])
    usual = np.median(values, axis=0)
    # The median deviation is 0 where most bags agree exactly, as on sparse features.
    robust, plain = stats.median_abs_deviation(values, scale="normal"), values.std(axis=0)
    spread = np.where(robust > 0, np.maximum(robust, plain / 3), plain)
    scores = np.abs(values - usual) / np.where(spread > 1e-9 * np.abs(values).max(), spread, np.inf)
    values[:, -1], usual[-1], worst = data.sizes, np.median(data.sizes), scores.argmax(axis=1)
    positions = np.where(worst < len(usual) - 1, worst // len(ASPECTS), -1)

    def reason(bag: int, j: int) -> str:
        name, feature = aspect_of(data, positions[bag], ASPECTS[j % len(ASPECTS)])
        own, others = map(written, feature.undo([values[bag, j], usual[j]]))
        return f"The {name} is {own}, against a usual {others}."

    table = pd.DataFrame({"bag": data.ids, "outlier_score": scores.max(axis=1)})
    table["reason"] = [reason(bag, j) for bag, j in enumerate(worst)]
    return table.assign(position=positions, aspect=np.take(ASPECTS, worst % len(ASPECTS)))


def aspect_of(data: BagSet, position: int, aspect: str) -> tuple[str, Feature]:
    """Name an aspect of a feature, or a bag's size for −1, and give what turns it into the file's unit."""
    feature = (data.plan or Plan()).feature(data.feature_names[position])
    name = f"{'share' if feature.is_share else aspect} of {feature.name}"
    if position < 0 or aspect == "spread" or not feature.transform:
        return name if position >= 0 else "number of instances", Feature("", "")
    # The mean of logarithms is no mean once they are undone.
    return f"{'typical value' if aspect == 'mean' else aspect} of {feature.column}", feature


@dataclass(frozen=True, eq=False)
class Populations:
    """Populations are counted from 0 here, in the order of the table, which counts them from 1."""

    data: BagSet
    table: pd.DataFrame
    members: Array
    """Each instance's population, bag after bag."""
    shares: Array
    """Bags × populations."""
    profiles: Array
    """Populations × features: the mean, in standard deviations from that of all instances."""


def population_table(
    data: BagsLike, *, n_populations: int | None = None, random_state: int = 0
) -> pd.DataFrame:
    """Find populations of similar instances, and rank them by how much their shares differ.

    Parameters
    ----------
    data : BagSet or sequence of matrices
        Its labels play no part in finding the populations.
    n_populations : int, optional
        By default the data decides.
    random_state : int
        The seed of the mixture.

    Returns
    -------
    DataFrame
        One row a population: population, its mean under each feature's name, its mean share of a bag, that
        share in each class, and p_adjusted. Without labels the last two are left out, and the population
        whose share varies most between bags comes first.

    Examples
    --------
    >>> from milcore.datasets import make_rotten_apples
    >>> first = population_table(make_rotten_apples(random_state=0)).iloc[0]
    >>> print(round(first["x1"], -1), first["p_adjusted"] < 0.001)
    50.0 True
    """
    return find_populations(as_bag_set(data), n_populations, random_state).table


def find_populations(data: BagSet, n_populations: int | None = None, random_state: int = 0) -> Populations:
    """Find the populations. Where classes differ only within one, as in its spread, list its parts."""
    points = fit_scaling(data.bags).scaled(np.concatenate(data.bags))
    whole, parts = cluster_instances(points, n_populations, random_state)
    if whole.max() == parts.max() or not has_classes(data):
        return _described(data, whole, 1)
    found = [_described(data, members, 2) for members in (whole, parts)]
    return next((each for each in found if each.table["p_adjusted"].min() < SIGNIFICANCE), found[0])


def _described(data: BagSet, members: Array, n_tries: int) -> Populations:
    """Tabulate the populations, with p-values that allow for ``n_tries`` ways of dividing the instances."""
    instances, count = np.concatenate(data.bags), members.max() + 1
    shares = as_shares(count_concepts(unstack(members, data.bags), count))
    figures = pd.DataFrame({"share": shares.mean(axis=0)})
    if has_classes(data):
        by_class, p_values = _by_class(shares, data, "share"), class_p_values(shares, data)
        figures = figures.join(by_class).assign(p_adjusted=holm(n_tries * p_values))
        order = np.lexsort((by_class.min(axis=1) / by_class.max(axis=1), p_values))
    else:
        order = np.argsort(-shares.var(axis=0) / shares.mean(axis=0), kind="stable")
    means = pd.DataFrame(instances).groupby(members).mean().to_numpy()[order]
    names = [f"{name} (feature)" if name in ("population", *figures) else name for name in data.feature_names]
    table = pd.DataFrame(means, columns=names).join(figures.iloc[order].reset_index(drop=True))
    table.insert(0, "population", np.arange(1, count + 1))
    profiles = fit_scaling(data.bags, "standard").scaled(means)
    return Populations(data, table, order.argsort()[members], shares[:, order], profiles)
