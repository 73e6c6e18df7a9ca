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
from milcore.evaluation.predictions import class_names
from milcore.features import as_shares, count_concepts
from milcore.scaling import fit_scaling

ASPECTS = ("mean", "spread", "low tail", "high tail")
# The tails are the means of this share of a bag's lowest and highest values, so that a rare population shows.
_TAIL = 0.02
_MOST_EXACT_CASES, _MOST_EXACT_PAIRS = 8, 50


def class_p_values(values: Array, data: BagSet) -> Array:
    """For each column of bags × values, the p-value of a rank test that some class differs from the rest.

    A group counts once, by its mean. If most groups hold both sides, they are compared within each group.
    """
    classes, codes = np.unique(np.asarray(data.labels), return_inverse=True)
    groups = np.arange(len(data)) if data.groups is None else data.groups
    p_values: list[ArrayLike] = []
    for code in range(len(classes) if len(classes) > 2 else 1):
        inside, outside = (
            pd.DataFrame(values[side]).groupby(groups[side]).mean() for side in (codes == code, codes != code)
        )
        both = inside.index.intersection(outside.index)
        if 2 * len(both) > min(len(inside), len(outside)):
            gaps = (inside.loc[both] - outside.loc[both]).to_numpy()
            p_values.append([_signed_rank_test(gap[gap != 0]) for gap in gaps.T])
        else:
            p_values.append(_rank_test(inside.drop(both).to_numpy(), outside.drop(both).to_numpy()))
    return np.minimum(np.nan_to_num(p_values, nan=1).min(axis=0) * len(p_values), 1)


def _rank_test(inside: Array, outside: Array) -> Array:
    """Mann and Whitney's test for each column.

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
    """The p-values corrected for their number, so that the chance of any false claim is at most the level.

    >>> holm(np.array([0.04, 0.01, 0.5]))
    array([0.08, 0.03, 0.5 ])
    """
    order = p_values.argsort(kind="stable")
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[order.argsort()]


def has_classes(data: BagSet) -> bool:
    return data.labels is not None and len(np.unique(data.labels)) > 1 and not is_quantity(data.labels)


def bag_aspects(data: BagSet) -> Array:
    """Bags × features × ``ASPECTS``."""
    rows = []
    for bag in data:
        ranked, count = np.sort(bag, axis=0), int(np.ceil(_TAIL * len(bag)))
        low, high = ranked[:count].mean(axis=0), ranked[-count:].mean(axis=0)
        rows.append([bag.mean(axis=0), bag.std(axis=0), low, high])
    return np.array(rows).transpose(0, 2, 1)


def feature_table(data: BagSet) -> pd.DataFrame:
    """One row a feature, the one that differs most first: feature, its position, aspect and strength.

    With classes, the aspect is the one that tells them apart best, strength is its AUC over the bags, higher
    names the class in which it is largest, and p_adjusted follows. Without, strength is the share of the
    feature's variance that lies between the bags' means.
    """
    aspects = bag_aspects(data)
    table = pd.DataFrame({"feature": data.feature_names, "position": range(data.n_features)})
    if not has_classes(data):
        between, within = aspects[:, :, 0].var(axis=0), (aspects[:, :, 1] ** 2).mean(axis=0)
        varies = np.ptp(aspects[:, :, 0], axis=0) > 0
        table = table.assign(aspect="mean", strength=varies * between / np.maximum(between + within, 1e-300))
        return table.sort_values("strength", ascending=False, kind="stable", ignore_index=True)
    classes, codes, counts = np.unique(np.asarray(data.labels), return_inverse=True, return_counts=True)
    ranks = stats.rankdata(aspects, axis=0)
    aucs = np.array(
        [(ranks[codes == c].mean(axis=0) - (n + 1) / 2) / (len(data) - n) for c, n in enumerate(counts)]
    )
    strengths = 0.5 + np.abs(aucs - 0.5).max(axis=0)
    p_values = class_p_values(aspects.reshape(len(data), -1), data)
    best = np.arange(data.n_features), p_values.reshape(strengths.shape).argmin(axis=1)
    table = table.assign(
        aspect=np.array(ASPECTS)[best[1]],
        strength=strengths[best],
        higher=classes[aucs.argmax(axis=0)[best]],
        p_adjusted=holm(p_values).reshape(strengths.shape)[best],
    )
    return table.sort_values(["p_adjusted", "strength"], ascending=[True, False], ignore_index=True)


def outlier_table(data: BagSet) -> pd.DataFrame:
    """One row a bag: bag, outlier_score and its reason, the feature's position (−1 for size), its aspect.

    The score is the bag's largest distance from the median bag, in robust standard deviations, over its size
    and each aspect of each feature.
    """
    aspects = bag_aspects(data)
    values = np.column_stack([aspects.reshape(len(data), -1), np.log(data.sizes)])
    usual = np.median(values, axis=0)
    # The median deviation is 0 where most bags agree exactly, as on sparse features.
    robust, plain = stats.median_abs_deviation(values, scale="normal"), values.std(axis=0)
    spread = np.where(robust > 0, np.maximum(robust, plain / 3), plain)
    scores = np.abs(values - usual) / np.where(spread > 1e-9 * np.abs(values).max(), spread, np.inf)
    names = [f"The {aspect} of {name}" for name in data.feature_names for aspect in ASPECTS] + ["Its size"]
    values[:, -1], usual[-1], worst = data.sizes, np.median(data.sizes), scores.argmax(axis=1)
    return pd.DataFrame(
        {
            "bag": data.ids,
            "outlier_score": scores.max(axis=1),
            "reason": [
                f"{names[j]} is {values[i, j]:.4g}, against a usual {usual[j]:.4g}."
                for i, j in enumerate(worst)
            ],
            "position": np.where(worst < len(names) - 1, worst // len(ASPECTS), -1),
            "aspect": np.array(ASPECTS)[worst % len(ASPECTS)],
        }
    )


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
    """One row a population of similar instances, the one that differs most between the classes first.

    The columns are population, its mean under each feature's name, its mean share of a bag, that share in
    each class, and p_adjusted. Without labels the last two are left out, and the population whose share
    varies most between bags comes first. The labels play no part in finding the populations.

    >>> from milcore.datasets import make_rotten_apples
    >>> first = population_table(make_rotten_apples(random_state=0)).iloc[0]
    >>> print(round(first["x1"], -1), first["p_adjusted"] < 0.001)
    50.0 True
    """
    return find_populations(as_bag_set(data), n_populations, random_state).table


def find_populations(data: BagSet, n_populations: int | None = None, random_state: int = 0) -> Populations:
    """Classes can differ within one population, as in its spread. If only that shows, list its parts."""
    points = fit_scaling(data.bags).scaled(np.concatenate(data.bags))
    whole, parts = cluster_instances(points, n_populations, random_state)
    if whole.max() == parts.max() or not has_classes(data):
        return _described(data, whole, 1)
    found = [_described(data, members, 2) for members in (whole, parts)]
    return next((each for each in found if each.table["p_adjusted"].min() < SIGNIFICANCE), found[0])


def _described(data: BagSet, members: Array, n_tries: int) -> Populations:
    """The p-values allow for ``n_tries`` ways of dividing the instances."""
    instances = np.concatenate(data.bags)
    count = members.max() + 1
    shares = as_shares(count_concepts(unstack(members, data.bags), count))
    figures = pd.DataFrame({"share": shares.mean(axis=0)})
    if has_classes(data):
        by_class = pd.DataFrame(shares).groupby(np.asarray(data.labels)).mean()
        figures[[f"share: {name}" for name in class_names(by_class.index, data)]] = by_class.T.to_numpy()
        p_values = class_p_values(shares, data)
        figures["p_adjusted"] = holm(n_tries * p_values)
        order = np.lexsort((by_class.min() / by_class.max(), p_values))
    else:
        order = np.argsort(-shares.var(axis=0) / shares.mean(axis=0), kind="stable")
    means = pd.DataFrame(instances).groupby(members).mean().to_numpy()[order]
    names = [f"{name} (feature)" if name in ("population", *figures) else name for name in data.feature_names]
    table = pd.DataFrame(means, columns=names).join(figures.iloc[order].reset_index(drop=True))
    table.insert(0, "population", np.arange(1, count + 1))
    profiles = fit_scaling(data.bags, "standard").scaled(means)
    return Populations(data, table, order.argsort()[members], shares[:, order], profiles)
