"""The lecture's terms beside the paper's, the slides' misprints, and the distances' formulas."""

import streamlit as st

from pages.kit.layout.assets import style_sheet
from pages.kit.layout.page import control_row, page_title
from pages.kit.settings import controls, view
from pages.teaching.reference import show_errata, show_formulas, show_glossary

PARTS = {"glossary": "Glossary", "errata": "Corrected formulas", "distances": "Distances and their costs"}

st.html(style_sheet("teaching"))
page_title("Reference")
part, query = view.get("part") if view.get("part") in PARTS else "glossary", view.get("find")
with control_row():
    controls.select("part", "Part", PARTS, part, buttons=True, label_visibility="collapsed")
    if part == "glossary":
        controls.text_input(
            "find",
            "Search the glossary",
            query,
            placeholder="Search: single link, SMD, witness …",
            icon=":material/search:",
            label_visibility="collapsed",
            live=True,
            width=360,
        )

if part == "glossary":
    show_glossary(query)
elif part == "errata":
    show_errata()
else:
    show_formulas()

st.caption(
    "The paper is Cheplygina, Tax and Loog, “Does one rotten apple spoil the whole barrel?”. "
    "The lecture is the chapter on multi-instance data that this dashboard accompanies."
)
