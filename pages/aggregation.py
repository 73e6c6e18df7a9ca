"""The simplest way with bags: collapse each to one vector, and see what is lost."""

import streamlit as st

from pages.kit.layout.page import control_row, details, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.aggregation.frames import SUMMARIES
from pages.scenes.aggregation.page import PAGE

study, settings = open_page(PAGE)
if settings.scene != "cost":
    with control_row():
        controls.select("summary", "Collapse each bag to its", SUMMARIES, settings.summary, buttons=True)
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, play(PAGE, study, settings))

with details("When aggregation works"):
    st.markdown(
        "Either summary costs $O(|B|\\,d)$, and any ordinary classifier can take the result; here it is a "
        "linear SVM. A centroid suits bags that each come from one distribution, in classes whose means "
        "differ. It loses the bag's size, its shape and any single odd instance. A box keeps each feature's "
        "extremes, but not which values occur together."
    )
