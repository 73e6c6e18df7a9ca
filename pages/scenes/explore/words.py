"""Populations and selections of instances, in words."""

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.evaluation.differences import SIGNIFICANCE, Populations, has_classes
from pages.drawing.study import Study

# A profile names the features that lie at least this many standard deviations from the mean.
_NOTABLE, _MOST_NAMED = 0.75, 4


def headline(study: Study, found: Populations) -> str:
    if not has_classes(found.data):
        return f"The population that varies most between bags is {describe_population(study, found)}."
    if found.table["p_adjusted"].iloc[0] >= SIGNIFICANCE:
        return "No population differs between the classes by more than chance explains."
    return f"The population that differs most is {describe_population(study, found)}."


def describe_population(study: Study, found: Populations, population: int = 0) -> str:
    """Such as "high in CD8 and CD38; 2.0% of instances in disease against 0.2% in healthy"."""
    shares, profile = found.shares[:, population], describe_profile(found.profiles[population], found.data)
    if not has_classes(found.data):
        return f"{profile}; {shares.mean():.1%} of instances"
    means = pd.Series(shares).groupby(study.codes).mean().sort_values()
    least, *_, most = (study.styles[code].name for code in means.index)
    return f"{profile}; {means.max():.1%} of instances in {most} against {means.min():.1%} in {least}"


def describe_profile(profile: Array, data: BagSet) -> str:
    """From each feature's mean in standard deviations, such as "high in CD8 and CD38, and low in CD4"."""
    bar = max(_NOTABLE, np.abs(profile).max() / 3)
    notable = [j for j in np.argsort(-np.abs(profile))[:_MOST_NAMED] if abs(profile[j]) >= bar]
    parts = []
    for word, sign in (("high", 1), ("low", -1)):
        if names := [data.feature_names[j] for j in sorted(notable) if sign * profile[j] > 0]:
            parts.append(f"{word} in {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}")
    return ", and ".join(parts) or "near the average in every feature"
