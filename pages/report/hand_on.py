"""The files that the Predict page offers. The slow ones are prepared on request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from milcore.bags import BagSet, Progress
from milcore.evaluation import instance_table, sample_size
from milcore.io import table_to_csv
from pages.kit.computing.compute import compute
from pages.kit.layout.takeaway import download
from pages.kit.settings import view
from pages.report.button import report_button
from pages.report.content import NewBags
from pages.scenes.compare.results import Contest
from pages.scenes.predict.reasons import Reasons, find_reasons
from pages.scenes.predict.results import Cases, Explanation

# The baseline, a method for concepts and one for distributions stand beside the chosen one in the report.
_RIVALS = ("baseline", "minmin-parzen", "meanmin-parzen")
_MOST_EXPLAINED = 24
# Up to this many values, scoring all instances is quick enough to happen on the click, without progress.
_QUICK_VALUES = 2000


def offer_instance_scores(cases: Cases, why: Explanation) -> None:
    data, model = cases.predicted.data, cases.trained.model
    if cases.new is None:
        table = cases.predicted.instances(why.bag, why.reasons)
        _offer("Download this bag's instance scores", lambda: table)
        return
    label = "Download the instance scores"
    if data.sizes.sum() * data.n_features <= _QUICK_VALUES:
        _offer(label, lambda: instance_table(model, data))
    elif _asked("Score all instances", cases):
        table = compute("Scoring all instances", instance_table, model, data)
        _offer(label, lambda: table)


def _offer(label: str, scores: Callable[[], pd.DataFrame]) -> None:
    download(label, "instance-scores.csv", lambda: table_to_csv(scores()))


def offer_report(cases: Cases) -> None:
    if not _asked("Make a report", cases):
        return
    study, new = cases.trained.study, None
    known = {cases.trained.classifier: cases.trained.held_out}
    names, n_folds = list(dict.fromkeys([*known, *_RIVALS])), cases.trained.held_out.folds.n_folds
    contest = Contest(study, study.data, names, n_folds, 1, sample_size(study.data, "auto"), known)
    standing = contest.standing(compute)
    if standing.verdict is None:
        return
    if cases.new:
        model, first = cases.trained.model, cases.shown[:_MOST_EXPLAINED].tolist()
        reasons = compute("Explaining the bags", _reasons_for, model, cases.new.data, first, **cases.rule)
        new = NewBags(cases, reasons)
    report_button(study, standing.results, standing.verdict, new)


@dataclass
class _Requests:
    subjects: dict[str, tuple[str, ...]] = field(default_factory=dict)


def _asked(label: str, cases: Cases) -> bool:
    """A button for slow work. The request holds until the data or the classifier changes."""
    asked = view.kept(_Requests).subjects
    subject = (cases.trained.study.key, cases.predicted.data.fingerprint, cases.trained.classifier)
    if asked.get(label) != subject:
        st.button(label, key=label, on_click=asked.update, args=({label: subject},))
    return asked.get(label) == subject


def _reasons_for(
    model: Any, data: BagSet, bags: list[int], progress: Progress, **rule: Any
) -> dict[int, Reasons]:
    reasons = {}
    for bag in bags:
        reasons[bag] = find_reasons(model, data.bags[bag], **rule)
        progress(len(reasons) / len(bags))
    return reasons
