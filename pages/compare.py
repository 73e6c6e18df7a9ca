"""Which classifier suits the data, and what kind of problem it is."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from milcore.classify.registry import USUAL
from milcore.evaluation import feasible_folds, shuffled
from pages.kit.computing.compute import compute
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls
from pages.parts.compare.results import Contest, show_results, show_verdict, titled_table
from pages.parts.report.button import report_button

PRESETS: Presets = {
    "A concept": {"data": "concept", "m": 30},
    "A distribution": {"data": "distribution", "alpha": 0.75},
    "In between": {"data": "apples"},
    "Shuffled labels: nothing to find": {"data": "concept", "m": 30, "shuffle": True},
}

study = start_page("Compare", PRESETS)
need_classes(study, PRESETS)
top = st.container()
with control_row():
    with prose("classifiers"):
        titles = {name: info.title for name, info in CLASSIFIERS.items()}
        chosen = controls.select_many("classifiers", "Classifiers", titles, USUAL)
    most_folds = feasible_folds(study.data, 20)
    n_folds = controls.number("folds", "Folds", 2, most_folds, min(10, most_folds), width=120)
    n_repeats = controls.number("repeats", "Repeats", 1, 10, 1, width=120)
    shuffle = controls.toggle("shuffle", "Shuffle labels")
data = compute(study, "Shuffling", shuffled, study.data, study.seed) if shuffle else study.data
contest = Contest(study, data, chosen, n_folds, n_repeats)
results = contest.finished()
with top:
    verdict = show_verdict(study, data, results)
if chosen:
    show_results(results, chosen)
else:
    st.info("Choose one or more classifiers.", icon=":material/info:")

if results:
    with prose("downloads"), st.container(horizontal=True):
        download_csv("Download the comparison", "comparison.csv", lambda: titled_table(results))
        report_button(study, results, verdict)

with details("The classifiers"):
    st.markdown("\n".join(f"- **{info.title}.** {info.summary}" for info in CLASSIFIERS.values()))
with details("How this is measured"):
    st.markdown(
        f"Every classifier gets the same {n_repeats} × {n_folds} stratified folds. Scaling and settings are "
        "chosen inside the training folds, and no classifier sees instance labels. With more than two "
        "classes, AUC is the mean of each class against the rest.\n\n"
        "Folds share training bags, so the test is Nadeau and Bengio's corrected t-test, two-sided at 5 %, "
        "on the $n$ differences $d$ in AUC from $k$ folds a repeat:"
    )
    st.latex(r"t = \bar d \Big/ \sqrt{\left(\tfrac{1}{n} + \tfrac{1}{k - 1}\right) s_d^2}")
    st.markdown(
        "The verdict does not depend on the classifiers that you choose. It has probes of its own, tested by "
        "leave-one-out (MILES by three folds), so their AUCs differ a little from those in the table. "
        "Hausdorff and a bag's summary count for whole bags, unless only outlying instances carry the signal."
    )
    st.markdown(
        f"- One instance a bag, such as minmin and narrow MILES: {verdict.concept}\n"
        f"- A few instances, the dial at −0.8 and −0.5: {verdict.between}\n"
        f"- Whole bags, such as meanmin: {verdict.distribution}\n"
        f"- To count as a finding, one must pass {100 * min(verdict.chance, 1):.0f}."
    )

labels = f"np.random.default_rng({study.seed}).permutation(data.labels)" if shuffle else "data.labels"
code = f"""{"import numpy as np" if shuffle else ""}
from milcore.classify import CLASSIFIERS
from milcore.evaluation import compare, comparison_table, diagnose
labels = {labels}
verdict = diagnose(data, labels, scale={study.scale!r})
classifiers = {{name: CLASSIFIERS[name].make(scale={study.scale!r}) for name in {chosen}}}
folds = dict(n_folds={n_folds}, n_repeats={n_repeats}, random_state={study.seed})
results = dict(compare(classifiers, data, labels, pos_label={study.positive!r}, **folds))
kind, aucs = verdict.kind, [result.auc for result in results.values()]
print(verdict, comparison_table(results), sep="\\n")
"""
show_code(study, code)

with top:
    contest.advance(results)
