"""Which distance between bags separates the classes, and what each is made of."""

import streamlit as st

from milcore.distances import DISTANCES, GROUNDS
from pages.common.distance import BOTH_NAMES
from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, details, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_distance, choose_pair
from pages.kit.stage import play
from pages.scenes.distances.matrices import RULES
from pages.scenes.distances.metric import overview
from pages.scenes.distances.page import CASES, PAGE, two_sided
from pages.scenes.distances.problems import classes_to_set_apart

study, settings = open_page(PAGE)
if settings.scene == "pair":
    with control_row():
        choose_distance(settings)
        choose_pair(study, settings.pair(study))
elif settings.scene in ("separation", "why") and len(study.classes) > 2:
    names = {
        str(label): study.styles[study.classes.index(label)].name for label in classes_to_set_apart(study)
    }
    with control_row():
        apart = str(two_sided(study, settings, compute).positive)
        controls.select("apart", "Set apart", names, apart, width=220)
        others = {"*": "all other classes"} | {label: name for label, name in names.items() if label != apart}
        controls.select(
            "against", "from", others, settings.against if settings.against in others else "*", width=220
        )
elif settings.scene == "alike":
    with control_row():
        controls.select_bag(study, settings.a and settings.pair(study)[0], "a", "Find a bag", width=260)
elif settings.scene == "matrices":
    with control_row():
        controls.select("left", "On the left", BOTH_NAMES, settings.left, width=220)
        controls.select("right", "On the right", BOTH_NAMES, settings.right, width=220)
        controls.select("rule", "Classifier", RULES, settings.rule, buttons=True)
elif settings.scene == "metric":
    with control_row():
        controls.select("check", "Distance", BOTH_NAMES, settings.check or settings.metric, width=220)
        controls.select("case", "Draw", CASES, settings.case, buttons=True)
screen = play(PAGE, study, settings)
if settings.scene == "dial":
    with prose("dial"), control_row("dial"):
        choose_pair(study, settings.pair(study))
elif settings.scene == "metric":
    with details("All distances, their properties and their cost"):
        st.markdown(compute("Checking", overview, [settings.distance(name) for name in DISTANCES]))
        st.caption(
            "Where the slides call single link “not reflexive”, they mean identity: minmin(A, A) is 0."
        )
take_away(study, screen)

chosen, ground = settings.distance(), settings.ground

with details("Formula and cost"):
    st.latex(rf"\text{{{DISTANCES[chosen.metric].title}}}(A, B) = {DISTANCES[chosen.metric].formula}")
    st.markdown(
        f"{DISTANCES[chosen.metric].summary} The ground distance is $d(a, b) = {GROUNDS[ground].formula}$. "
        f"One pair of bags costs ${DISTANCES[chosen.metric].cost}$."
    )
