"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

import pandas as pd
import streamlit as st

from milcore.classify import EMDD
from pages.kit.data.edits import settled, undo_button
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls, view
from pages.parts.emdd.landscape import in_true_concept
from pages.parts.emdd.positive_class import fitted, model_code
from pages.parts.emdd.results import GIVEN, clicked_start, show_auc, show_restarts, show_run

PRESETS: Presets = {
    "It works": {"data": "concept", "m": 15, "start": "70,35"},
    "An irrelevant feature": {"data": "strip"},
    "A bad start": {"data": "concept", "m": 15, "start": "20,80"},
    "No concept at all": {"data": "distribution", "alpha": 1},
}

study = start_page("EM-DD", PRESETS)
need_classes(study, PRESETS)
row = control_row()
with row:
    n_restarts = controls.number("restarts", "Restarts", 1, 20, EMDD().n_restarts, width=130)
model, start = fitted(study, "emdd", n_restarts=n_restarts), clicked_start(study)
runs = {str(position + 1): run for position, run in enumerate(model.restarts_)}
best = str(1 + model.restarts_.index(model.history_))
if start:
    runs[GIVEN] = fitted(study, "emdd", start=start).history_
# A title that changed with the data would come back from the browser as an unknown choice.
titles = {"best": "Best restart"} | {
    name: "Given start" if name == GIVEN else f"Restart {name}" for name in runs
}
with row:
    shown = controls.select("restart", "Run", titles, GIVEN if start else "best", width=170)
    undo_button()
shown = best if shown == "best" else shown
run, params = runs[shown], {"start": start} if shown == GIVEN else {"n_restarts": n_restarts}
end = run[-1]

show_run(study, run)
with prose("emdd"):
    st.caption(
        "Click the picture to start from there."
        + " Drag an instance to move it." * (study.data.n_features == 2)
        + " The shade is the diverse density that h would have at each place, with this step's scales."
        + " Shade and ellipse are a cut through h, so an instance drawn inside the ellipse may lie far from h"
        " in the directions not shown." * (study.data.n_features > 2)
    )
show_restarts(study, runs, shown)

result = show_auc(settled(study), row, n_restarts, start if shown == GIVEN else None)
view.publish(concept=end.h, scales=end.s, nldd=end.nldd, rounds=len(run) // 2 - 1, auc=result.auc)
view.publish(in_concept=in_true_concept(study, end.h))

with details("Formula and cost"):
    st.latex(r"p(x) = \exp\Big(-\sum_d s_d^2 (x_d - h_d)^2\Big) \qquad P(B) = \max_{x \in B} p(x)")
    st.latex(
        r"\mathrm{NLDD} = -\sum_{B\ \text{positive}} \log P(B) - \sum_{B\ \text{negative}} \log(1 - P(B))"
    )
    st.markdown(
        "**Erratum.** The slides' E-step takes instances from relevant bags only, which lets $s$ collapse to "
        "0. Here every bag gives one.\n\n"
        "Two conventions differ too: the slides code relevant as 0 and start at $s = 0.1$; here relevant is "
        "1 and the first $s$ comes from the data. Of three or more classes, the positive one stands against "
        "the rest.\n\n"
        "Trying one instance from each of $k$ bags of $n$ gives $n^k$ candidate regions. A round of EM-DD "
        "costs $O(knd)$ with $d$ features, but may end in a local optimum."
    )
with details("The concept, feature by feature"):
    table = pd.DataFrame({"h": end.h, "s": end.s}, pd.Index(study.data.feature_names, name="feature"))
    st.dataframe(table)
    download_csv("Concept and scales", "emdd-concept.csv", lambda: table)

ending = f"""
end = model.restarts_[{0 if shown == GIVEN else int(shown) - 1}][-1]
concept, scales, nldd = end.h, end.s, end.nldd
print(concept, scales, nldd, auc)
"""
show_code(study, model_code(study, "emdd", **params) + ending)
