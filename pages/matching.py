"""The Hungarian method, step by step, on two bags or on a typed matrix."""

import streamlit as st

from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_ground, choose_pair, choose_penalty
from pages.kit.stage import play
from pages.scenes.matching.page import GOALS, PAGE, bag_pair

study, settings = open_page(PAGE)
if settings.scene == "typed":
    form, picture = st.columns((1, 3))
    with form:
        label = "One row a line; x forbids a pair. Ctrl + Enter applies it."
        controls.text_area("matrix", label, settings.matrix, height=220, max_chars=20_000)
        controls.select("goal", "Look for the", GOALS, settings.goal, buttons=True)
        about = "What each added cell holds, if the matrix is not square."
        controls.number("padding", "Padding w", -1e15, 1e15, settings.padding, 1.0, format="%g", help=about)
    with picture:
        screen = play(PAGE, study, settings)
    take_away(None, screen)
else:
    pair = bag_pair(study, settings)
    with control_row():
        choose_pair(study, (pair.a, pair.b))
        choose_ground(settings)
        choose_penalty(settings)
    screen = play(PAGE, study, settings)
    if settings.scene != "result":
        with prose("rounding"):
            label = "Round the costs first, so that every sum can be checked by hand"
            controls.toggle("round", label, settings.round)
    take_away(study, screen)
