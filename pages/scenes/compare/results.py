"""The Compare page's results, which come one classifier at a time, and then the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from milcore.bags import BagSet, DataError, Progress
from milcore.classify import CLASSIFIERS
from milcore.evaluation import Answer, CrossValidation, Verdict, best_method, comparison_table, diagnose
from milcore.evaluation.forecasts import estimated_seconds
from milcore.evaluation.validation import cross_validate
from pages.common import Compute
from pages.drawing import Study

Results = dict[str, CrossValidation]


class _Named(Results):
    """Results with a key for ``compute``. Their hash would change as their figures are first asked for."""

    key: str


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

    def standing(self, compute: Compute) -> Standing:
        """Return what is known so far. The dashboard then does the quickest work that is left."""
        results: Results = {}

        def do_quickest(compute: Compute) -> None:
            n_fits, left = self.n_folds * self.n_repeats, [name for name in self.names if name not in results]
            seconds = {
                name: estimated_seconds(name, self.study.data, n_fits, self.study.scale, self.sample)
                for name in left
            }
            name = min(left, key=seconds.__getitem__)
            place = f"{len(results) + 1} of {len(self.names)}: {CLASSIFIERS[name].title}"
            self._validate(name, compute, f"Comparing classifiers ({place})", sum(seconds.values()))

        for name in self.names:
            validate = partial(self._validate, name)
            if result := self.known.get(name) or compute.without_waiting(validate, do_quickest):
                results[name] = result
        if len(results) < len(self.names):
            return Standing(results, None, None)
        verdict = compute.without_waiting(partial(self._verdict, results))
        return Standing(results, best_method(results) if results else None, verdict)

    def _validate(self, name: str, compute: Compute, label: str = "Comparing", seconds: float = 0) -> Any:
        study = self.study
        settings = {"pos_label": study.named_positive, "random_state": study.seed, "sample": self.sample}
        settings |= {"n_folds": self.n_folds, "n_repeats": self.n_repeats, "seconds": seconds}
        return compute(label, _validated, name, self.data, study.scale, **settings)

    def _verdict(self, results: Results, compute: Compute) -> Verdict:
        named = _Named(results)
        named.key = repr((self.study.key, list(results), list(self.known), self.n_folds, self.n_repeats))
        probing: dict[str, Any] = {"scale": self.study.scale, "results": named, "sample": self.sample}
        # With the labels given, the verdict does not repeat the page's warning.
        return compute("Finding the kind of problem", diagnose, self.data, self.data.labels, **probing)


def _validated(name: str, data: BagSet, scale: Any, progress: Progress, **settings: Any) -> CrossValidation:
    try:
        return cross_validate(CLASSIFIERS[name].make(scale=scale), data, progress=progress, **settings)
    except DataError as error:
        raise DataError(f"{CLASSIFIERS[name].title} cannot be used here. {error}") from None


def facts(standing: Standing) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if results := standing.results:
        ranked = comparison_table(results)
        found |= {"aucs": [result.auc for result in results.values()], "best": ranked["classifier"][0]}
        found |= {"best_auc": ranked["auc"][0], "n_tied": int(ranked["as_good_as_best"].sum())}
        found |= {f"{name.replace('-', '_')}_auc": result.auc for name, result in results.items()}
    if answer := standing.answer:
        found |= {"expected_auc": answer.auc, "interval": [answer.low, answer.high]}
    if verdict := standing.verdict:
        found |= {"kind": verdict.kind, "chance": verdict.chance, "concept_auc": verdict.concept.auc}
        found |= {"between_auc": verdict.between.auc, "distribution_auc": verdict.distribution.auc}
    return found


def script(contest: Contest) -> str:
    study, sample = contest.study, f", sample={contest.sample}"
    labelled = "data" if contest.data is study.data else f"shuffled(data, {study.seed})"
    answer = "\nprint(best_method(results))" if contest.names else ""
    return f"""from milcore.classify import CLASSIFIERS
from milcore.evaluation import best_method, compare, comparison_table, diagnose, shuffled
study = {labelled}
classifiers = {{name: CLASSIFIERS[name].make(scale={study.scale!r}) for name in {list(contest.names)}}}
folds = dict(n_folds={contest.n_folds}, n_repeats={contest.n_repeats}, random_state={study.seed})
results = dict(compare(classifiers, study, pos_label={study.named_positive!r}{sample}, **folds))
verdict = diagnose(study, scale={study.scale!r}, results=results{sample})
kind, aucs = verdict.kind, [result.auc for result in results.values()]{answer}
print(verdict, comparison_table(results), sep="\\n")"""
