"""What a distance between bags is made of, and which one suits the data."""

import streamlit as st

from milcore.distances import DISTANCES, GROUNDS
from milcore.evaluation import feasible_folds
from pages.kit.data.edits import settled, undo_button
from pages.kit.layout.page import Presets, class_problem, control_row, details, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings.distance_choice import choose_distance
from pages.parts.distances.dial import show_dial
from pages.parts.distances.metric import show_metric_properties
from pages.parts.distances.pair import choose_pair, show_pair
from pages.parts.distances.side_by_side import show_side_by_side

PRESETS: Presets = {
    "Concept-15: minmin wins": {"data": "concept", "m": 15, "seed": 1, "b": 13},
    "Distribution-0.75: meanmin wins": {"data": "distribution", "alpha": 0.75, "metric": "meanmin"},
    "Rotten apples: in between": {"data": "apples", "metric": "dial", "position": -0.6},
}

study = start_page("Distances", PRESETS)
with control_row():
    chosen = choose_distance("minmin")
    a, b = choose_pair(study)
    undo_button()
ground = chosen.params["ground"]
show_pair(study, a, b, chosen)

whole = settled(study)
(left, right), rule = show_side_by_side(whole, a, b, ground)
show_dial(whole, a, b, ground, rule)
show_metric_properties(whole, chosen)

with details("Formula and cost"):
    st.latex(rf"\text{{{DISTANCES[chosen.metric].title}}}(A, B) = {DISTANCES[chosen.metric].formula}")
    st.markdown(
        f"The ground distance is $d(a, b) = {GROUNDS[ground].formula}$. "
        f"One pair of bags costs ${DISTANCES[chosen.metric].cost}$."
    )

code = f"""
from milcore.distances import explain
explanation = explain(bags[{a}], bags[{b}], {chosen.code})
value = explanation.value
print(value, explanation.links)
"""
if not class_problem(study):
    code += f"""
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import cross_validate, dial_curve
folds = dict(n_folds={feasible_folds(study.data)}, random_state={study.seed})
rule = dict(classifier={rule!r}, scale={study.scale!r})
left_auc = cross_validate(DissimilarityClassifier({left.code}, **rule), data, **folds).auc
right_auc = cross_validate(DissimilarityClassifier({right.code}, **rule), data, **folds).auc
dial_aucs = dial_curve(data, ground={ground!r}, **rule, **folds).aucs
print(left_auc, right_auc, dial_aucs)
"""
show_code(study, code)
