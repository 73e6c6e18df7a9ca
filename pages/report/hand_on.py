"""The reports and the files that Compare and Predict offer. The slow ones are prepared on request."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from milcore.bags import BagSet, Progress
from milcore.evaluation import instance_table, sample_size
from milcore.io import table_to_csv
from pages.drawing import Study
from pages.kit.computing.compute import compute
from pages.kit.layout.takeaway import download
from pages.kit.settings import view
from pages.report.content import predictions, report_html
from pages.scenes.compare.results import Contest, Standing
from pages.scenes.predict.reasons import find_reasons
from pages.scenes.predict.results import Cases, Explanation

# The baseline, a method for concepts and one for distributions stand beside the chosen one in the report.
_RIVALS = ("baseline", "minmin-parzen", "meanmin-parzen")
_MOST_EXPLAINED = 24
# Up to this many values, scoring all instances is quick enough to happen on the click, without progress.
_QUICK_VALUES = 2000


def offer_instance_scores(cases: Cases, why: Explanation) -> None:
    """Offer the scores of all new instances, or else those of the picked training bag."""
    data, model, label = cases.predicted.data, cases.trained.model, "Download the instance scores"
    if cases.new is None:
        table, label = cases.predicted.instances(why.bag, why.reasons), "Download this bag's instance scores"
    elif data.sizes.sum() * data.n_features <= _QUICK_VALUES:
        return download(label, "instance-scores.csv", lambda: table_to_csv(instance_table(model, data)))
    elif _asked("Score all instances", cases):
        table = compute("Scoring all instances", instance_table, model, data)
    else:
        return None
    return download(label, "instance-scores.csv", lambda: table_to_csv(table))


def offer_report(cases: Cases) -> None:
    """Offer a report that sets the classifier beside a few others, and explains the first new bags."""
    if not _asked("Make a report", cases):
        return
    study, known = cases.trained.study, {cases.trained.classifier: cases.trained.held_out}
    names, n_folds = list(dict.fromkeys([*known, *_RIVALS])), cases.trained.held_out.folds.n_folds
    contest, new = Contest(study, study.data, names, n_folds, 1, sample_size(study.data, "auto"), known), []
    if (standing := contest.standing(compute)).verdict and cases.new:
        model, first = cases.trained.model, cases.shown[:_MOST_EXPLAINED].tolist()
        new = [cases, compute("Explaining", _reasons_for, model, cases.new.data, first, **cases.rule)]
    report_button(study, standing, *new)


def report_button(study: Study, standing: Standing, *new: Any) -> None:
    """Offer the report once the comparison has ended. ``new`` are the arguments of ``predictions``."""
    if (verdict := standing.verdict) and standing.results:
        write = partial(report_html, study, standing.results, verdict)
        download("Download the report", "milcore-report.html", lambda: write(new and predictions(*new)))


@dataclass
class _Requests:
    subjects: dict[str, tuple[str, ...]] = field(default_factory=dict)


def _asked(label: str, cases: Cases) -> bool:
    """Draw a button for slow work, and say if it was pressed. That holds until data or classifier change."""
    asked = view.kept(_Requests).subjects
    subject = (cases.trained.study.key, cases.predicted.data.fingerprint, cases.trained.classifier)
    if asked.get(label) != subject:
        st.button(label, key=label, on_click=asked.update, args=({label: subject},))
    return asked.get(label) == subject


def _reasons_for(model: Any, data: BagSet, bags: list[int], progress: Progress, **rule: Any) -> Any:
    reasons = {}
    for bag in bags:
        reasons[bag] = find_reasons(model, data.bags[bag], **rule)
        progress(len(reasons) / len(bags))
    return reasons
