"""The Compare page: the verdict, and results that appear as they finish."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from milcore.bags import BagSet, DataError, Progress
from milcore.classify import CLASSIFIERS
from milcore.evaluation import (
    CrossValidation,
    Verdict,
    comparison_table,
    cross_validate,
    diagnose,
    estimated_seconds,
)
from pages.kit.computing.compute import compute, is_computed
from pages.kit.data.study import Study
from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import sentence
from pages.kit.layout.messages import say
from pages.kit.settings import view
from pages.parts.compare.figures import auc_figure, roc_figure

Results = dict[str, CrossValidation]


@dataclass(frozen=True)
class Contest:
    """The chosen classifiers, on one set of folds."""

    study: Study
    data: BagSet
    """The study's data, perhaps with shuffled labels."""
    names: Sequence[str]
    n_folds: int
    n_repeats: int

    def finished(self) -> Results:
        ready = [name for name in self.names if is_computed(self.study, _validated, *self._arguments(name))]
        return {name: compute(self.study, "Comparing", _validated, *self._arguments(name)) for name in ready}

    def advance(self, finished: Results) -> None:
        """Finish the quickest classifier that is left, and draw the page again with it."""
        n_fits = self.n_folds * self.n_repeats
        left = [name for name in self.names if name not in finished]
        seconds = {name: estimated_seconds(name, self.data, n_fits, self.study.scale) for name in left}
        if left:
            name = min(left, key=seconds.__getitem__)
            label = (
                f"Comparing classifiers ({len(finished) + 1} of {len(self.names)}: {CLASSIFIERS[name].title})"
            )
            compute(self.study, label, _validated, *self._arguments(name), seconds=sum(seconds.values()))
            st.rerun()

    def _arguments(self, name: str) -> tuple[object, ...]:
        return name, self.data, self.study, self.n_folds, self.n_repeats


def _validated(
    name: str, data: BagSet, study: Study, n_folds: int, n_repeats: int, progress: Progress
) -> CrossValidation:
    try:
        return cross_validate(
            CLASSIFIERS[name].make(scale=study.scale),
            data,
            n_folds=n_folds,
            n_repeats=n_repeats,
            random_state=study.seed,
            pos_label=study.positive,
            progress=progress,
        )
    except DataError as error:
        raise DataError(f"{CLASSIFIERS[name].title} cannot be used here. {error}") from None


def show_verdict(study: Study, data: BagSet, results: Results) -> Verdict:
    seconds = estimated_seconds("auto", data)
    verdict = compute(study, "Probing the data", diagnose, data, scale=study.scale, seconds=seconds)
    told = sentence("<b>{}</b> {} {}", verdict.headline, verdict.reason, verdict.next_step)
    best = max(results, key=lambda name: results[name].auc, default=None)
    if verdict.kind == "nothing" and best and results[best].auc > verdict.chance:
        extra = " Yet {} reaches {:.1f}, so there may be a signal of another kind."
        told += sentence(extra, CLASSIFIERS[best].title, 100 * results[best].auc)
    say("{}", told)
    view.publish(kind=verdict.kind, chance=verdict.chance, concept_auc=verdict.concept.auc)
    view.publish(between_auc=verdict.between.auc, distribution_auc=verdict.distribution.auc)
    return verdict


def show_results(results: Results, chosen: Sequence[str]) -> None:
    plot([auc_figure(results, chosen), roc_figure(results, chosen)], "comparison", columns=[3, 2])
    if not results:
        return
    table = titled_table(results)
    number = st.column_config.NumberColumn
    st.dataframe(
        table.assign(**{column: 100 * table[column] for column in ("auc", "standard_error", "accuracy")}),
        hide_index=True,
        height="content",
        column_config={
            "classifier": "Classifier",
            "auc": number("AUC", format="%.1f"),
            "standard_error": number("Standard error", format="%.1f"),
            "accuracy": number("Accuracy", format="%.1f %%"),
            "seconds": number("Time", format="%.2f s", help="For all folds."),
            "p_value": number("p against the best", format="%.3f"),
            "as_good_as_best": st.column_config.CheckboxColumn("Not significantly worse"),
        },
    )
    ranked = comparison_table(results)
    view.publish(aucs=[result.auc for result in results.values()], best=ranked["classifier"][0])
    view.publish(best_auc=ranked["auc"][0], n_tied=int(ranked["as_good_as_best"].sum()))
    view.publish(**{f"{name.replace('-', '_')}_auc": result.auc for name, result in results.items()})


def titled_table(results: Results) -> pd.DataFrame:
    return comparison_table({CLASSIFIERS[name].title: result for name, result in results.items()})
