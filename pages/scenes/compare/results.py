"""The Compare page's results, which come one classifier at a time, and then the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from milcore.bags import BagSet, DataError, Progress
from milcore.classify import CLASSIFIERS
from milcore.evaluation import (
    Answer,
    CrossValidation,
    Verdict,
    best_method,
    comparison_table,
    cross_validate,
    diagnose,
    estimated_seconds,
    forecast_folds,
)
from milcore.io import check_data
from pages.drawing.study import Study
from pages.kit.computing.compute import compute, is_computed
from pages.kit.settings import view

Results = dict[str, CrossValidation]

# The findings of the data check that would make an AUC too good to be true.
_MISLEADING = ("label copy", "id copy", "confounder", "possible group", "similar bags")
_TIMED_FROM_SECONDS = 40


@dataclass(frozen=True)
class Standing:
    """What is known so far. The answer waits for the last classifier, and the verdict comes after it."""

    results: Results
    answer: Answer | None
    verdict: Verdict | None


@dataclass(frozen=True)
class Contest:
    """The chosen classifiers, on one set of folds."""

    study: Study
    data: BagSet
    """The study's data, perhaps with shuffled labels."""
    names: Sequence[str]
    n_folds: int
    n_repeats: int
    sample: int | None
    known: Results = field(default_factory=dict)
    """Results on these folds that the page has shown already."""

    def standing(self) -> Standing:
        study, settings = self.study, self._settings
        # A rehearsal runs once, so it waits for all of the work.
        waits = view.run().is_rehearsal
        ready = [name for name in self.names if waits or is_computed(study, _validated, name, **settings)]
        results = self.known | {
            name: compute(study, "Comparing", _validated, name, **settings)
            for name in ready
            if name not in self.known
        }
        if len(results) < len(self.names):
            return Standing(results, None, None)
        probed = waits or is_computed(study, diagnose, self.data, **self._probing(results))
        verdict = self._verdict(results) if probed else None
        return Standing(results, best_method(results) if results else None, verdict)

    def advance(self, standing: Standing) -> None:
        """Do the quickest work that is left, and draw the page again with it."""
        if standing.verdict:
            return
        seconds = {name: self._seconds(name) for name in self.names if name not in standing.results}
        if seconds:
            name = min(seconds, key=seconds.__getitem__)
            place = f"{len(standing.results) + 1} of {len(self.names)}: {CLASSIFIERS[name].title}"
            label = f"Comparing classifiers ({place})"
            compute(self.study, label, _validated, name, seconds=sum(seconds.values()), **self._settings)
        else:
            self._verdict(standing.results)
        st.rerun()

    @property
    def _settings(self) -> dict[str, Any]:
        return {
            "data": self.data,
            "scale": self.study.scale,
            "pos_label": self.study.named_positive,
            "random_state": self.study.seed,
            "n_folds": self.n_folds,
            "n_repeats": self.n_repeats,
            "sample": self.sample,
        }

    def _probing(self, results: Results) -> dict[str, Any]:
        return {"scale": self.study.scale, "results": results, "sample": self.sample}

    def _verdict(self, results: Results) -> Verdict:
        return compute(
            self.study, "Finding the kind of problem", diagnose, self.data, **self._probing(results)
        )

    def _seconds(self, name: str) -> float:
        return seconds_for(self.study, name, self.n_folds * self.n_repeats, self.sample)


def seconds_for(study: Study, name: str, n_fits: int, sample: int | None = None) -> float:
    """A guess, or where that says the work is long, a forecast from timing small pieces of it."""
    guess = estimated_seconds(name, study.data, n_fits, study.scale, sample)
    if guess < _TIMED_FROM_SECONDS:
        return guess
    label, model = f"Timing {CLASSIFIERS[name].title}", CLASSIFIERS[name].make(scale=study.scale)
    return compute(study, label, forecast_folds, model, study.data, n_fits, sample)


def _validated(name: str, data: BagSet, scale: Any, progress: Progress, **settings: Any) -> CrossValidation:
    try:
        return cross_validate(CLASSIFIERS[name].make(scale=scale), data, progress=progress, **settings)
    except DataError as error:
        raise DataError(f"{CLASSIFIERS[name].title} cannot be used here. {error}") from None


def misleading(data: BagSet) -> list[str]:
    return [finding.message for finding in check_data(data) if finding.kind in _MISLEADING]


def publish(standing: Standing) -> None:
    if results := standing.results:
        ranked = comparison_table(results)
        view.publish(aucs=[result.auc for result in results.values()], best=ranked["classifier"][0])
        view.publish(best_auc=ranked["auc"][0], n_tied=int(ranked["as_good_as_best"].sum()))
        view.publish(**{f"{name.replace('-', '_')}_auc": result.auc for name, result in results.items()})
    if answer := standing.answer:
        view.publish(expected_auc=answer.auc, interval=[answer.low, answer.high])
    if verdict := standing.verdict:
        view.publish(kind=verdict.kind, chance=verdict.chance, concept_auc=verdict.concept.auc)
        view.publish(between_auc=verdict.between.auc, distribution_auc=verdict.distribution.auc)


def script(contest: Contest) -> str:
    study, sample = contest.study, f", sample={contest.sample}"
    labelled = "data" if contest.data is study.data else f"shuffled(data, {study.seed})"
    names = ["best_method", "compare", "comparison_table", "diagnose"] + ["shuffled"] * (labelled != "data")
    answer = "\nprint(best_method(results))" if contest.names else ""
    return f"""from milcore.classify import CLASSIFIERS
from milcore.evaluation import {", ".join(names)}
study = {labelled}
classifiers = {{name: CLASSIFIERS[name].make(scale={study.scale!r}) for name in {list(contest.names)}}}
folds = dict(n_folds={contest.n_folds}, n_repeats={contest.n_repeats}, random_state={study.seed})
results = dict(compare(classifiers, study, pos_label={study.named_positive!r}{sample}, **folds))
verdict = diagnose(study, scale={study.scale!r}, results=results{sample})
kind, aucs = verdict.kind, [result.auc for result in results.values()]{answer}
print(verdict, comparison_table(results), sep="\\n")"""
