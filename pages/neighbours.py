"""Citation-kNN and Bayes-kNN: who votes on a bag, and what comes of the vote."""

import streamlit as st

from pages.kit.layout.page import control_row, details, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_distance
from pages.kit.stage import play
from pages.scenes.neighbours.page import METHODS, MOST_VOTERS, PAGE, most_neighbours

study, settings = open_page(PAGE)
with control_row():
    if settings.scene == "vote":
        voter = settings.voter()
        controls.select("method", "Method", METHODS, settings.method, width=150)
        controls.slider("references", "References R", 1, MOST_VOTERS, voter.n_references, width=130)
        controls.slider("citers", "Citer rank C", 0, MOST_VOTERS, voter.n_citers, width=130)
    else:
        controls.slider("k", "Neighbours k", 1, most_neighbours(study), settings.k, width=200)
    choose_distance(settings)
screen = play(PAGE, study, settings)
if settings.scene == "vote":
    with prose("bag"):
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, screen)

with details("How the methods work"):
    st.markdown(
        r"""
A bag's **references** are its R nearest training bags. Its **citers** are the training bags that would count
it among their own C nearest. Nearness is not mutual, so there may be many citers or none.

**Citation-kNN** follows the majority of references and citers. A bag that is both votes twice.

**Bayes-kNN** asks what that vote has meant before: $P(c \mid \text{votes}) \propto P(c)\, P(\text{votes} \mid
c)$, counted by letting the training bags vote on each other. Two imagined bags, split as the vote is, steady
the count. So a minority can win.

Both need the distances between all training bags, and one distance to each of them for a new bag.
"""
    )
