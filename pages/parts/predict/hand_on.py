"""The Predict page: every prediction in a table, and the files to take away."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from milcore.bags import BagSet, Progress
from milcore.classify.base import BagClassifier
from milcore.evaluation import (
    Reasons,
    diagnose,
    estimated_seconds,
    feasible_folds,
    find_reasons,
    instance_table,
)
from pages.kit.computing.compute import compute
from pages.kit.layout.takeaway import download_csv
from pages.kit.settings import view
from pages.parts.compare.results import Contest
from pages.parts.predict.results import Cases
from pages.parts.report.button import report_button
from pages.parts.report.content import NewBags

# One method for concepts and two for distributions stand beside the chosen one in the report.
_RIVALS = ("minmin-parzen", "meanmin-parzen", "minimax")
_MOST_EXPLAINED = 24
# Up to this many values, scoring all instances is quick enough to happen on the click, without progress.
_QUICK_VALUES = 2000


def show_downloads(cases: Cases, bag: int, reasons: Reasons) -> None:
    predicted = cases.predicted
    st.subheader("All predictions" if cases.new else "All bags, each held out", anchor=False)
    with st.container(horizontal=True):
        name = "predictions.csv" if cases.new else "held-out-predictions.csv"
        download_csv("Download the predictions", name, lambda: predicted.table)
        _instance_scores_button(cases, bag, reasons)
        report_place = st.container(width="content")
    _show_table(predicted.titled(predicted.table))
    with report_place:
        _report_button(cases, bag)


def _show_table(table: pd.DataFrame) -> None:
    scores = {
        name: st.column_config.NumberColumn(format="%.3f") for name in table if name.startswith("score")
    }
    st.dataframe(table, hide_index=True, column_config=scores)


def _instance_scores_button(cases: Cases, bag: int, reasons: Reasons) -> None:
    data = cases.predicted.data
    if cases.new is None:
        table = cases.predicted.instances(bag, reasons)
        download_csv("Download this bag's instance scores", "instance-scores.csv", lambda: table)
        return
    model, _ = cases.model_for(bag)
    label = "Download the instance scores"
    if data.sizes.sum() * data.n_features <= _QUICK_VALUES:
        download_csv(label, "instance-scores.csv", lambda: instance_table(model, data))
    elif _asked("Score all instances", cases):
        table = compute(cases.owner, "Scoring all instances", instance_table, model, data)
        download_csv(label, "instance-scores.csv", lambda: table)


def _report_button(cases: Cases, bag: int) -> None:
    if not _asked("Make a report", cases):
        return
    study = cases.predicted.study
    names = list(dict.fromkeys([cases.classifier, *_RIVALS]))
    contest = Contest(study, study.data, names, feasible_folds(study.data), 1)
    contest.advance(results := contest.finished())
    seconds = estimated_seconds("auto", study.data)
    verdict = compute(study, "Probing the data", diagnose, study.data, scale=study.scale, seconds=seconds)
    new = None
    if cases.new:
        model, _ = cases.model_for(bag)
        first = cases.shown[:_MOST_EXPLAINED].tolist()
        reasons = compute(cases.owner, "Explaining the bags", _reasons_for, model, cases.new.data, first)
        new = NewBags(
            cases.predicted, cases.new.about, cases.classifier, getattr(model, "choice_", ""), reasons
        )
    report_button(study, results, verdict, new)


@dataclass
class _Requests:
    subjects: dict[str, tuple[str, ...]] = field(default_factory=dict)


def _asked(label: str, cases: Cases) -> bool:
    """A button for slow work. The request holds until the data or the classifier changes."""
    asked = view.kept(_Requests).subjects
    subject = (cases.owner.key, cases.predicted.data.fingerprint, cases.classifier)
    if asked.get(label) != subject:
        st.button(label, key=label, on_click=asked.update, args=({label: subject},))
    return asked.get(label) == subject


def _reasons_for(
    model: BagClassifier, data: BagSet, bags: list[int], progress: Progress
) -> dict[int, Reasons]:
    reasons = {}
    for bag in bags:
        reasons[bag] = find_reasons(model, data.bags[bag])
        progress(len(reasons) / len(bags))
    return reasons
