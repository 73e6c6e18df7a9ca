"""Four more ways to describe where a positive bag has an instance, each beside EM-DD."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from pages.kit.computing.compute import compute
from pages.kit.drawing.stage import plot
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls
from pages.parts.emdd.positive_class import fitted, model_code
from pages.parts.regions.figures import region_figures
from pages.parts.regions.results import show_model, show_overview, tell

PRESETS: Presets = {
    "One concept: all find it": {"data": "concept", "m": 15},
    "An irrelevant feature": {"data": "strip", "method": "apr"},
    "No single region decides": {"data": "distribution", "alpha": 0.75, "method": "mitree"},
}
METHODS = {
    "diverse-density": (
        r"p(x) = \exp\Big(-\sum_d s_d^2 (x_d - h_d)^2\Big) \qquad P(B) = 1 - \prod_{x \in B} (1 - p(x))",
        "The same $p$ and NLDD as in EM-DD, but every instance counts, and NLDD is lowered directly from "
        "several starts. Nearly equal optima are averaged. The shade is the "
        "diverse density at the best optimum's scales. One step of the descent costs $O(knd)$.",
        "model.concept_, model.scales_",
    ),
    "apr": (
        r"\text{score}(B) = \max_{x \in B} \min_d \min(x_d - \text{low}_d,\ \text{high}_d - x_d)",
        "The box grows from a seed until it holds an instance of each positive bag, and keeps the features "
        "that shut out negative instances. Its faces then move to where they best split the training bags. "
        "There are $n^k$ boxes to choose from, and the greedy growth costs $O(k^2 nd)$.",
        "model.box_",
    ),
    "miles": (
        r"\text{score}(B) = c + \sum_x w_x \max_{b \in B} \exp(-\lVert x - b \rVert^2 / \sigma^2)",
        "Each training instance $x$ is a feature of bags, and an L1 penalty leaves few with a weight, for or "
        "against the positive class. $\\sigma$ is chosen on the training bags, and is in scaled units. The "
        "features cost $O(k^2 n^2 d)$.",
        "model.instances_, model.coef_",
    ),
    "mitree": (
        r"B \text{ is positive} \iff \text{some } x \in B \text{ meets some rule}",
        "The tree always splits the node that could explain the most positive bags. A nearly pure node "
        "becomes a rule, and the bags that it explains retire. One level costs $O(knd \\log kn)$.",
        "model.describe(data.feature_names)",
    ),
}

study = start_page("Regions", PRESETS)
need_classes(study, PRESETS)
with control_row():
    titles = {name: CLASSIFIERS[name].title for name in METHODS}
    name = controls.select("method", "Method", titles, buttons=True)
formula, explanation, learned = METHODS[name]
model = fitted(study, name)

tell(study, name, model)
picture, numbers = st.columns([3.2, 1])
figures = compute(study, "Drawing the region", region_figures, study, name, model, fitted(study, "emdd"))
with picture:
    plot(figures, "region", columns=(1.2, 1)[: len(figures)])
with numbers:
    show_model(study, name, model)
if study.data.n_features > 2 and name != "miles":
    with prose("wide"):
        st.caption(
            f"A region in {study.data.n_features} dimensions has no true outline here, so the instances "
            "in it are ringed: those in the box, those that meet a rule, or those with p > ½."
        )
elif name == "diverse-density":
    with prose("ellipse"):
        st.caption(
            "On an ellipse p = ½. It is no border: a bag is accepted if its score passes a threshold "
            "that was fitted to the training bags."
        )
show_overview(study, [*METHODS, "emdd"], name)

with details("Formula and cost"):
    st.latex(formula)
    st.markdown(f"{explanation} Here $k$ bags have $n$ instances of $d$ features each.")
show_code(study, model_code(study, name) + f"print({learned}, auc)")
