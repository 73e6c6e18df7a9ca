"""Table 1 of Cheplygina, Tax and Loog, reproduced cell by cell."""

import streamlit as st

from pages.kit.layout.page import control_row, details, open_page_without_data, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.paper.account import further_table, shuffled_table
from pages.scenes.paper.page import COLUMNS, GROUNDS, PAGE, ROWS
from pages.teaching.paper_rerun import show_rerun

settings = open_page_without_data(PAGE)
with control_row():
    controls.select("row", "Row", ROWS, settings.row, width=230)
    controls.select("column", "Column", COLUMNS, settings.column, width=230)
    controls.select("links", "Ground distance of minmin and meanmin", GROUNDS, settings.links, buttons=True)
screen = play(PAGE, None, settings)
with prose("rerun"):
    show_rerun(settings)

with details("AutoClassifier on further data"):
    st.markdown(
        f"No method of the paper is good on every row. Over its seven rows, AutoClassifier averages "
        f"**{screen.facts['auto_mean']:.1f}**, "
        f"and the paper's best of each row {screen.facts['best_mean']:.1f}. "
        "That is no fair contest: five rows are our own draws, which look easier than the paper's, "
        "and AutoClassifier was designed with the two Musk sets at hand."
    )
    st.dataframe(further_table().style.format(precision=1), hide_index=True, width="content")
with details("Shuffled labels"):
    st.markdown("With labels dealt out at random, every AUC should be near 50. Each is a mean of five deals.")
    table = shuffled_table().style.format(precision=1)
    st.dataframe(table, hide_index=True, width="content", height="content")
take_away(None, screen)
