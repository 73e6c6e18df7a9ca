"""“Add to my talk”, in every page's corner."""

import streamlit as st

from pages.drawing.text import counted
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons import shelf
from pages.teaching.talks import mine
from pages.teaching.talks.widgets import button, show_refusal

# The Reference is long text, which no screen holds. An offline file has its glossary anyway.
ADDABLE = [page for page in shelf.PAGES if page != "reference"]


def add_to_talk() -> None:
    if view.current().page not in ADDABLE or view.get("lesson"):
        return
    with st.popover("Add to my talk", key="add-to-talk"):
        if view.get("data") == "upload":
            st.markdown("This view shows your own data. **The talk will carry that data.**")
        index = count = len(mine.steps())
        if talk := mine.talk():
            places = ["At the start", *(f"After {n + 1}: {talk.title_of(n)}" for n in range(count))]
            index = st.selectbox("Where", range(count + 1), count, places.__getitem__)
        with st.container(horizontal=True):
            button("Add the scene", "add-scene", mine.add_view, index, False, type="primary")
            button("Add only this step of it", "add-frame", mine.add_view, index, True)
        show_refusal()
        st.page_link(ENTRIES["talk"].page(), label=f"My talk has {counted(count, 'step')}: open it")
