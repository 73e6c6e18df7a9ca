"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

import streamlit as st

from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, details, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.emdd.classes import splits
from pages.scenes.emdd.page import MOST_RESTARTS, PAGE

study, settings = open_page(PAGE)
with control_row():
    if len(study.classes) < 2 and (offered := splits(study, compute)):
        options = {"": "Choose …"} | {name: name for name in offered}
        chosen = settings.classes if settings.classes in offered else ""
        controls.select("classes", "Set against the other bags", options, chosen, width=280)
    if settings.scene == "restarts":
        controls.number("restarts", "Restarts", 1, MOST_RESTARTS, settings.restarts, width=130)
screen = play(PAGE, study, settings)
if settings.scene == "steps":
    with prose("run"), control_row("run"):
        controls.select("restart", "Run", settings.runs, settings.run, width=170)
take_away(study, screen)

with details("Formula and cost"):
    st.latex(r"p(x) = \exp\Big(-\sum_d s_d^2 (x_d - h_d)^2\Big) \qquad P(B) = \max_{x \in B} p(x)")
    st.latex(
        r"\mathrm{NLDD} = -\sum_{B\ \text{positive}} \log P(B) - \sum_{B\ \text{negative}} \log(1 - P(B))"
    )
    st.markdown(
        "A start gets the one scale for all features that suits it best, so the ring's size changes as you "
        "drag it. Of three or more classes, the positive one stands against the rest. With more than two "
        "features, shade and ring are a cut through $h$: an instance drawn inside the ring may lie far from "
        "$h$ in the directions not shown.\n\n"
        "For $k$ bags of $n$ instances with $d$ features, a round costs $O(knd)$."
    )
