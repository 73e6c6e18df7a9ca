"""The simplest way with bags: collapse each to one vector, and see what is lost."""

from typing import Any

import numpy as np
import streamlit as st

from milcore.classify import CLASSIFIERS, AggregateClassifier, DissimilarityClassifier
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.drawing.groups import auc_figure
from pages.kit.drawing.stage import player, plot
from pages.kit.drawing.text import sentence
from pages.kit.layout.messages import say
from pages.kit.layout.page import Presets, class_problem, control_row, details, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import ChosenDistance
from pages.parts.aggregation import collapse_steps

PRESETS: Presets = {
    "Centroids are enough": {"data": "centroid-works"},
    "Boxes see the spread": {"data": "distribution", "alpha": 0.5, "summary": "minimax"},
    "Fails: only the shape differs": {"data": "centroid-fails"},
}
SUMMARIES = {"mean": "Centroid", "minimax": "Minimax box"}


def auc_of(summary: Any) -> float:
    seconds = 10 * CLASSIFIERS[summary].estimated_seconds(study.data)
    return held_out(
        study, SUMMARIES[summary], AggregateClassifier(summary, scale=study.scale), seconds=seconds / 10
    ).auc


study = start_page("Aggregation", PRESETS)
with control_row():
    summary: Any = controls.select("summary", "Collapse each bag to its", SUMMARIES, buttons=True)
    bag = controls.select_bag(study, width=190)

problem = class_problem(study)
if problem:
    verdict = sentence("{} So there is no AUC.", problem)
else:
    view.publish(auc=auc_of(summary))
    verdict = sentence(
        "From these alone a linear SVM reaches <b>AUC {:.0f}</b>; 50 is chance.", 100 * auc_of(summary)
    )
player(
    collapse_steps(study, summary, bag, verdict),
    "collapse",
    pace=0.25,
    on_pick=lambda event: controls.choose_bag(bag=np.ravel(event.id)[0]),
)

if not problem:
    st.header("What the collapse costs", anchor="cost")
    reference = DissimilarityClassifier("meanmin", scale=study.scale)
    whole = held_out(
        study, "meanmin", reference, distance=ChosenDistance("meanmin", {"ground": "euclidean"})
    ).auc
    aucs = {name: auc_of(name) for name in SUMMARIES}
    view.publish(mean_auc=aucs["mean"], minimax_auc=aucs["minimax"], whole_auc=whole)
    say(
        "Centroids give AUC <b>{:.0f}</b> and boxes <b>{:.0f}</b>. The meanmin distance, which keeps every "
        "instance, gives <b>{:.0f}</b>.",
        *(100 * auc for auc in (*aucs.values(), whole)),
    )
    named = {f"{SUMMARIES[name]}, linear SVM": auc for name, auc in aucs.items()}
    plot(
        auc_figure(named | {"Whole bags: meanmin, Parzen": whole}, f"{SUMMARIES[summary]}, linear SVM"),
        "cost",
    )

with details("Formulas, and when aggregation works"):
    st.latex(
        r"\text{centroid}(B) = \frac{1}{|B|} \sum_{x \in B} x \qquad "
        r"\text{minimax}(B) = \left(\min_{x \in B} x_1, \dots, \min_{x \in B} x_d,\;"
        r"\max_{x \in B} x_1, \dots, \max_{x \in B} x_d\right)"
    )
    st.markdown(
        "Either costs $O(|B|\\,d)$, and any ordinary classifier can take the result. A centroid describes a "
        "bag well if all its instances come from one distribution. It loses the bag's size, its shape and "
        "any single odd instance. A box keeps each feature's extremes, but not which values occur together."
    )
code = f"""
from milcore.classify import AggregateClassifier
from milcore.evaluation import cross_validate
model = AggregateClassifier({summary!r}, scale={study.scale!r})
"""
if not problem:
    show_code(study, f"{code}auc = {held_out_code(study, 'model')}.auc\nprint(auc)")
