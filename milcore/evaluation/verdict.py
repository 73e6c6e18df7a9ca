"""Is it a concept problem, a distribution problem, something between, or is there no sign of either?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import BagSet, BagsLike, Progress, part
from milcore.classify import CLASSIFIERS, DissimilarityClassifier
from milcore.classify.auto import POSITIONS
from milcore.distances import pairwise_dial
from milcore.evaluation.comparison import chance_level, title_of
from milcore.evaluation.folds import Folds, feasible_folds, labelled, make_folds, sampling_error
from milcore.evaluation.samples import Sample, sample_size, stratified_sample
from milcore.evaluation.validation import CrossValidation, validate
from milcore.io.checks import confounders
from milcore.scaling import Scale

Kind = Literal["concept", "between", "distribution", "nothing", "too few"]
Results = Mapping[str, CrossValidation]

_HEADLINES = {
    "concept": "This looks like a concept problem.",
    "between": "This looks like something between a concept and a distribution problem.",
    "distribution": "This looks like a distribution problem.",
    "nothing": "Found nothing: there is no sign of a concept or of different distributions.",
    "too few": "There are too few bags to tell what kind of problem this is.",
}
_NEXT_STEPS = {
    "concept": "Look at the instances that decide: predictions name their rows.",
    "between": "Look for a population of instances whose share differs between the classes.",
    "distribution": "Look at which features differ between the classes, in their mean or their spread.",
    "nothing": "Check the labels, or measure other features.",
    "too few": "Collect more independent bags, above all of the smallest class.",
}
_MOST_BAGS = 1000
# Where luck can pass the first AUC, "nothing" could hide a useful signal. Past the second, no kind can lead.
_BLIND, _HOPELESS = 0.75, 0.9
# If the bulk of each bag keeps less than this share of the lead over chance, outliers carry the signal.
_BULK_SHARE = 2 / 3


@dataclass(frozen=True)
class Probe:
    """The best held-out AUC among the methods that suit one kind of problem."""

    method: str
    auc: float
    is_cited: bool = True
    """Beside a table of results, a sentence names only the methods that stand in it."""

    def __str__(self) -> str:
        return f"AUC {100 * self.auc:.1f} ({self.method if self.is_cited else 'a separate check'})"


@dataclass(frozen=True)
class Verdict:
    """What kind of problem the data looks like, and the measurements that say so.

    Attributes
    ----------
    kind : {"concept", "between", "distribution", "nothing", "too few"}
        The answer, which ``headline`` puts in a sentence and ``next_step`` follows with advice.
    reason : str
        The measurements, in words.
    concept, between, distribution : Probe
        The best ``method`` and its ``auc``, among those that look at one, a few and all instances of a bag.
    chance : float
        The AUC that the best method has to pass. Labels drawn at random rarely do.
    """

    kind: Kind
    reason: str
    concept: Probe
    between: Probe
    distribution: Probe
    chance: float

    @property
    def headline(self) -> str:
        return _HEADLINES[self.kind]

    @property
    def next_step(self) -> str:
        return _NEXT_STEPS[self.kind]

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


def diagnose(
    bags: BagsLike,
    labels: ArrayLike | None = None,
    *,
    scale: Scale = "auto",
    groups: ArrayLike | None = None,
    results: Results | None = None,
    sample: Sample = "auto",
    progress: Progress | None = None,
) -> Verdict:
    """Say what kind of problem this is, from three sets of methods tested on the same folds.

    minmin and Diverse Density look at one instance of a bag, the dial between minmin and meanmin at a few,
    and meanmin and the mean at all. So do Hausdorff and minimax, unless they succeed where the bulk of each
    bag says little.

    Parameters
    ----------
    bags : BagSet or sequence of matrices
        Of more than 1,000, a sample is used.
    labels, groups : array-like, optional
        By default those of the ``BagSet``, and the reason then warns of a column that explains its labels.
    scale : {"auto", "standard", None}
        How each method scales the features.
    results : dict of CrossValidation, optional
        What ``compare`` gave. The folds are then theirs, and their AUCs count too.
    sample : int, "auto" or None
        The most instances of a bag that slow methods see.
    progress : callable, optional
        It is told the finished share of the work.

    Returns
    -------
    Verdict
        It prints as its headline and its reason.

    Examples
    --------
    >>> from milcore.datasets import make_concept, make_distribution
    >>> diagnose(make_concept(40, 7, 0)).kind, diagnose(make_distribution(80, 0.7, 0)).kind
    ('concept', 'distribution')
    """
    whole, results = labelled(bags, labels, groups), results or {}
    data = stratified_sample(whole, _MOST_BAGS, at_least=100)
    folds = make_folds(data, feasible_folds(data))
    if results and not np.array_equal(next(iter(results.values())).folds.labels, np.asarray(whole.labels)):
        raise ValueError("These results come from other bags or labels.")
    shared = results if data is whole else {}
    folds = next((result.folds for result in shared.values()), folds)
    size = sample_size(data, sample)
    others = [Probe(title_of(name), result.auc) for name, result in results.items()]
    found = _probes(data, folds, shared, scale, progress, sample=size)
    probes = [replace(probe, is_cited=not others or str(probe) in map(str, others)) for probe in found]
    chance = chance_level(folds, len(results))
    kind, reason = _weigh(probes, others, chance, folds)
    if isinstance(bags, BagSet) and labels is None and kind != "nothing":
        reason += "".join(f" But {finding.message}" for finding in confounders(bags))
    if data is not whole:
        reason += f" This is from a sample of {len(data):,} bags."
    if size:
        reason += f" Distances are from {size:,} instances of each bag."
    return Verdict(kind, reason, probes[0], probes[1], probes[2], chance)


def _weigh(probes: list[Probe], others: list[Probe], chance: float, folds: Folds) -> tuple[Kind, str]:
    (concept, between, distribution), leader = probes, _best(*probes)
    best, noise = _best(*others, leader), sampling_error(leader.auc, folds)
    few = f"With {folds.counts.min():,} {folds.unit}s in the smallest class"
    if best.auc > chance > _HOPELESS:
        return "too few", f"There is a signal, {best}. {few}, that is too few to say of what kind."
    if best.auc <= chance:
        reason = f"The best result is {best}. {few}, luck alone can reach {100 * min(chance, 1):.0f}."
        return ("too few", f"{reason} That is too few to go by.") if chance > _BLIND else ("nothing", reason)
    if leader.auc <= chance and best.auc - leader.auc > noise:
        return "between", f"There is a signal, {best}, but distances between bags show only {leader}."
    if between.auc - max(concept.auc, distribution.auc) > noise:
        rest = f"A single one gives {concept}, and whole bags give {distribution}."
        return "between", f"A few instances of each bag give {between}. {rest}"
    both = f"One instance of each bag gives {concept}, and whole bags give {distribution}"
    if abs(concept.auc - distribution.auc) <= noise:
        if chance > _BLIND:
            return "too few", f"There is a signal. {both}. {few}, that is too few to tell them apart."
        return "between", f"{both}: neither leads."
    return "concept" if concept.auc > distribution.auc else "distribution", f"{both}."


def _probes(
    data: BagSet, folds: Folds, known: Results, scale: Scale, progress: Progress | None, sample: int | None
) -> tuple[Probe, Probe, Probe]:
    def probe(name: str, bags: BagSet = data, step: Progress | None = None) -> Probe:
        if name in known and bags is data:
            return Probe(title_of(name), known[name].auc)
        (result,) = validate(CLASSIFIERS[name].make(scale=scale), bags, folds, sample=sample, progress=step)
        return Probe(title_of(name), result.auc)

    model = DissimilarityClassifier("dial", scale=scale)
    measure = partial(pairwise_dial, positions=list(POSITIONS))
    dial = validate(model, data, folds, measure=measure, sample=sample, progress=part(progress, 0, 0.5))
    titles = [f"{name} + Parzen" for name in POSITIONS.values()]
    minmin, *few, meanmin, hausdorff = map(Probe, titles, (result.auc for result in dial))
    concept, between = _best(minmin, probe("diverse-density", step=part(progress, 0.5, 1))), _best(*few)
    # Hausdorff and minimax respond to a wider distribution, and to one outlier too. Which is it here?
    extremes = _best(hausdorff, probe("minimax"))
    whole = _best(meanmin, probe("mean"))
    if extremes.auc - whole.auc > sampling_error(extremes.auc, folds):
        quartiles = [np.quantile(bag, [0.25, 0.5, 0.75], axis=0).reshape(1, -1) for bag in data]
        bulk = _best(between, probe("mean", replace(data, bags=quartiles, feature_names=[])))
        if bulk.auc - 0.5 < _BULK_SHARE * (extremes.auc - 0.5):
            return _best(concept, extremes), between, whole
    return concept, between, _best(whole, extremes)


def _best(*probes: Probe) -> Probe:
    return max(probes, key=lambda probe: probe.auc)
