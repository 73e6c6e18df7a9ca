"""The form that a file needs, shown by six rows."""

import streamlit as st
from markupsafe import Markup

from pages.drawing.text import sentence
from pages.drawing.theme import GOLD, GREEN, PURPLE, fade

_HEADER = ("bag", "label", "softness", "brownness")
_BAGS = {
    GREEN: [
        ("barrel 1", "spoiled", 2.1, 3.0),
        ("barrel 1", "spoiled", 8.7, 8.9),
        ("barrel 1", "spoiled", 4.4, 1.2),
    ],
    PURPLE: [("barrel 2", "fine", 1.5, 5.2), ("barrel 2", "fine", 6.3, 2.8)],
    GOLD: [("barrel 3", "fine", 3.9, 4.6)],
}


def show_file_form() -> None:
    def row(cells: tuple[object, ...], tag: str, colour: str = "none") -> Markup:
        written = Markup().join(sentence("<{0}>{1}</{0}>", tag, cell) for cell in cells)
        return sentence('<tr style="background:{}">{}</tr>', colour, written)

    rows = [row(cells, "td", fade(colour, 0.16)) for colour, bag in _BAGS.items() for cells in bag]
    st.html(sentence('<table class="mil-table">{}{}</table>', row(_HEADER, "th"), Markup().join(rows)))
    st.caption("One row for each instance. Rows with the same bag form one bag. The label may be left out.")
