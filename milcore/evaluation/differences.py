"""How bags differ: by class, feature by feature, and one by one. Tests never count instances."""

import numpy as np
import pandas as pd
from scipy import stats

from milcore.bags import Array, BagSet

ASPECTS = ("mean", "spread", "low tail", "high tail")
# The tails are the means of this share of a bag's lowest and highest values, so that a rare population shows.
_TAIL = 0.02


def class_p_values(values: Array, data: BagSet) -> Array:
    """For each column of bags × values, the p-value of a rank test that some class differs from the rest.

    A group counts once, by its mean. If most groups hold both sides, they are compared within each group.
    """
    classes, codes = np.unique(np.asarray(data.labels), return_inverse=True)
    groups = np.arange(len(data)) if data.groups is None else data.groups
    p_values = []
    for code in range(len(classes) if len(classes) > 2 else 1):
        inside, outside = (
            pd.DataFrame(values[side]).groupby(groups[side]).mean() for side in (codes == code, codes != code)
        )
        both = inside.index.intersection(outside.index)
        if 2 * len(both) > min(len(inside), len(outside)):
            gaps = (inside.loc[both] - outside.loc[both]).to_numpy()
            p_values.append([stats.wilcoxon(gap[gap != 0]).pvalue if gap.any() else 1.0 for gap in gaps.T])
        else:
            p_values.append(stats.mannwhitneyu(inside.drop(both), outside.drop(both)).pvalue)
    return np.minimum(np.nan_to_num(p_values, nan=1).min(axis=0) * len(p_values), 1)


def holm(p_values: Array) -> Array:
    """The p-values corrected for their number, so that the chance of any false claim is at most the level.

    >>> holm(np.array([0.04, 0.01, 0.5]))
    array([0.08, 0.03, 0.5 ])
    """
    order = p_values.argsort(kind="stable")
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[order.argsort()]


def has_classes(data: BagSet) -> bool:
    return data.labels is not None and len(np.unique(data.labels)) > 1


def bag_aspects(data: BagSet) -> Array:
    """Bags × features × ``ASPECTS``."""
    rows = []
    for bag in data:
        ranked, count = np.sort(bag, axis=0), int(np.ceil(_TAIL * len(bag)))
        rows.append(
            [bag.mean(axis=0), bag.std(axis=0), ranked[:count].mean(axis=0), ranked[-count:].mean(axis=0)]
        )
    return np.array(rows).transpose(0, 2, 1)


def feature_table(data: BagSet) -> pd.DataFrame:
    """One row a feature, the one that differs most first: feature, its position, aspect and strength.

    With classes, the aspect is the one that tells them apart best, strength is its AUC over the bags, higher
    names the class in which it is largest, and p_adjusted follows. Without, strength is the share of the
    feature's variance that lies between the bags' means.
    """
    aspects = bag_aspects(data)
    table = pd.DataFrame(
        {"feature": data.feature_names, "position": range(data.n_features), "aspect": "mean"}
    )
    if not has_classes(data):
        between, within = aspects[:, :, 0].var(axis=0), (aspects[:, :, 1] ** 2).mean(axis=0)
        table["strength"] = (between / np.maximum(between + within, 1e-300)) * (
            np.ptp(aspects, axis=0)[:, 0] > 0
        )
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
    spread = np.maximum(stats.median_abs_deviation(values, scale="normal"), values.std(axis=0) / 3)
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
