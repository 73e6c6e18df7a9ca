"""Is it a concept problem, a distribution problem, something between, or is there no sign of either?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.class_weight import compute_sample_weight

from milcore.bags import Array, Bags, BagSet, BagsLike, check_bags
from milcore.classify import AutoClassifier
from milcore.classify.selection import auc, auc_error
from milcore.classify.training import Training
from milcore.classify.vector_rules import Ridge
from milcore.evaluation.folds import make_folds, stratified_sample
from milcore.evaluation.validation import own_labels
from milcore.scaling import Scale

Kind = Literal["concept", "between", "distribution", "nothing"]

HEADLINES: dict[Kind, str] = {
    "concept": "This looks like a concept problem.",
    "between": "This looks like something between a concept and a distribution problem.",
    "distribution": "This looks like a distribution problem.",
    "nothing": "Found nothing: there is no sign of a concept or of different distributions.",
}
OWN_FOLDS = "These probes use other folds than the comparison, so their figures can differ."
# The best of several held-out AUCs strays further from 0.5 than one AUC does, so the bar is high.
_CHANCE_ERRORS = 4.0
_MOST_BAGS = 2000
# If the bulk of each bag keeps less than this share of the lead over chance, outliers carry the signal.
_BULK_SHARE = 2 / 3


@dataclass(frozen=True)
class Probe:
    """The best held-out AUC among the methods that suit one kind of problem."""

    method: str
    auc: float

    def __str__(self) -> str:
        return f"AUC {100 * self.auc:.1f} ({self.method})"


@dataclass(frozen=True)
class Verdict:
    """What kind of problem the data looks like, and the measurements that say so."""

    kind: Kind
    reason: str
    concept: Probe
    between: Probe
    distribution: Probe
    chance: float
    """The AUC that the best probe has to pass. Labels drawn at random stay below it."""

    @property
    def headline(self) -> str:
        return HEADLINES[self.kind]

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


def diagnose(bags: BagsLike, labels: ArrayLike | None = None, *, scale: Scale = "auto") -> Verdict:
    """Say what kind of problem this is, from three groups of methods tested on held-out bags.

    minmin and narrow MILES look at one instance a bag. The dial between minmin and meanmin looks at a few.
    meanmin looks at all. Hausdorff and a bag's summary count as looking at all, unless they succeed where the
    bulk of each bag says little. It takes as long as one fit of ``AutoClassifier``.

    >>> from milcore.datasets import make_concept, make_distribution
    >>> diagnose(make_concept(random_state=0)).kind, diagnose(make_distribution(random_state=0)).kind
    ('concept', 'distribution')
    """
    checked = check_bags(bags)
    codes = make_folds(own_labels(bags, labels), len(checked), n_folds=2).codes
    data = stratified_sample(BagSet(checked, codes), _MOST_BAGS, at_least=100)
    model = AutoClassifier(scale=scale).fit(data, sample_codes := np.asarray(data.labels))
    concept, between, distribution = _probes(model, data.bags, sample_codes)
    chance = chance_level(sample_codes)
    best = _best(concept, between, distribution)
    noise = _error(best.auc, sample_codes)

    kind: Kind
    if best.auc <= chance:
        kind = "nothing"
        reason = f"The best probe reaches {best}, "
        if chance < 1:
            reason += f"and with {len(data)} bags luck alone can reach {100 * chance:.0f}."
        else:
            reason += "but there are too few bags to tell any result from luck."
    elif between.auc - max(concept.auc, distribution.auc) > noise:
        kind = "between"
        reason = f"A few instances a bag give {between}. A single one gives {concept}, "
        reason += f"and whole bags give {distribution}."
    elif abs(concept.auc - distribution.auc) <= noise:
        kind = "between"
        reason = f"One instance a bag gives {concept} and whole bags give {distribution}: neither leads."
    elif concept.auc > distribution.auc:
        kind = "concept"
        reason = f"One instance a bag gives {concept}, while whole bags give only {distribution}."
    else:
        kind = "distribution"
        reason = f"Whole bags give {distribution}, while one instance a bag gives only {concept}."
    return Verdict(kind, reason, concept, between, distribution, chance)


def chance_level(labels: ArrayLike) -> float:
    """The AUC below which the best of several classifiers may be luck, for classes of these sizes."""
    return 0.5 + _CHANCE_ERRORS * _error(0.5, np.asarray(labels))


def _error(value: float, labels: Array) -> float:
    """The standard error of an AUC, averaged over each class against the rest."""
    counts = np.unique(labels, return_counts=True)[1]
    return float(np.mean([auc_error(value, count, len(labels) - count) for count in counts]))


def _probes(model: AutoClassifier, bags: Bags, codes: Array) -> tuple[Probe, Probe, Probe]:
    """Hausdorff and the summary respond to a wider distribution, and to one outlier too. Which is it here?"""
    kinds = ("concept", "between", "distribution", "extremes")
    concept, between, distribution, extremes = (_probe(model, kind) for kind in kinds)
    bulk = max(between.auc, _quartiles_auc(model.scaling_.apply(bags), codes))
    beats_meanmin = extremes.auc - distribution.auc > _error(extremes.auc, codes)
    if beats_meanmin and bulk - 0.5 < _BULK_SHARE * (extremes.auc - 0.5):
        return _best(concept, extremes), between, distribution
    return concept, between, _best(distribution, extremes)


def _best(*probes: Probe) -> Probe:
    return max(probes, key=lambda probe: probe.auc)


def _quartiles_auc(bags: Bags, codes: Array) -> float:
    """How well the classes can be told apart by values that a few outliers do not move."""
    quartiles = np.array([np.quantile(bag, [0.25, 0.5, 0.75], axis=0).ravel() for bag in bags])
    weights = compute_sample_weight("balanced", codes)
    scores = Ridge().fit_held_out(quartiles, Training(bags, codes, weights))
    return float(np.mean([auc(column, codes == code) for code, column in enumerate(scores.T)]))


def _probe(model: AutoClassifier, kind: str) -> Probe:
    best = [
        next(candidate for candidate in each.candidates_ if candidate.sign_of == kind)
        for each in getattr(model, "estimators_", [model])
    ]
    methods = dict.fromkeys(candidate.name.partition(",")[0] for candidate in best)
    return Probe(" and ".join(methods), float(np.mean([candidate.auc for candidate in best])))
