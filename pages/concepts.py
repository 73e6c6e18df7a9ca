"""Classes defined by concepts: count them where they are known, and add up evidence where they are not."""

import streamlit as st

from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls
from pages.parts.concepts.results import show_instance_bayes, show_two_stages

PRESETS: Presets = {
    "Counting a team": {"data": "teams"},
    "Evidence adds up": {"data": "distribution", "alpha": 0.75, "method": "bayes"},
    "Fails: a sum cannot count to one": {"data": "teams", "method": "bayes", "bag": 20},
}
METHODS = {"stages": "Two stages", "bayes": "Instance Bayes"}

study = start_page("Concepts", PRESETS)
need_classes(study, PRESETS)
row = control_row()
with row:
    method = controls.select("method", "Method", METHODS, buttons=True)
    bag = controls.select_bag(study, width=190)

if method == "stages":
    code = show_two_stages(study, row, bag)
    with details("How the two stages work"):
        st.markdown(
            """
1. A classifier learns **instance → concept** from the instances' labels; here, by five nearest neighbours.
   Where the instances have no labels, k-means finds concepts instead.
2. Each bag becomes its **vector of concept counts**, which has the same length for bags of any size.
3. A second classifier learns **counts → class**. Here it is a forest, which can ask for exactly one keeper.
   A linear model could only ask for more or for fewer.

The result is only as good as the concepts: what they do not tell apart, the second stage never sees.
"""
        )
else:
    code = show_instance_bayes(study, row, bag)
    with prose("slides"):
        st.caption(
            "The slides multiply likelihoods $P(x \\mid c)$. A classifier gives posteriors $P(c \\mid x)$, "
            "so each is first divided by its class's share of the instances."
        )
    with details("Formula, and how instance Bayes works"):
        st.latex(r"P(c \mid B) \propto P(c) \prod_{x \in B} \frac{P(c \mid x)}{P_\text{instances}(c)}")
        st.markdown(
            """
Every instance inherits its bag's label, and a classifier (here, kernel logistic regression) learns from
those. It is sure where one class has the place to itself, and unsure where the classes share a concept. The
logarithm of an instance's factor for one class over its factor for the other is its **evidence**.

The **product** adds all the evidence, as if the instances were drawn independently. So a second keeper counts
just as the first did. The **maximum** takes the strongest evidence alone, the **mean** averages the
posteriors, and the **vote** is the share of instances in favour. These three are held against a threshold
from the training bags.
"""
        )
show_code(study, code)
