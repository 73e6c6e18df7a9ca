"""A region that touches every positive bag and no negative one, and four more ways to find it."""

import streamlit as st

from pages.kit.layout.page import details, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.regions.page import METHODS, PAGE

study, settings = open_page(PAGE)
controls.select_class(study)
take_away(study, play(PAGE, study, settings))
if settings.scene in METHODS:
    with details("More on this method, and its cost"):
        st.markdown(f"{METHODS[settings.scene][1]} Here $k$ bags have $n$ instances of $d$ features each.")
