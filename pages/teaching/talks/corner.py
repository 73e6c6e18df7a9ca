"""“Add to my talk”, in every page's corner."""

import streamlit as st

from pages.drawing.text import counted
from pages.kit.layout.messages import md
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons import shelf
from pages.teaching.talks import mine

# The Reference is long text, which no screen holds. An offline file has its glossary anyway.
ADDABLE = [page for page in shelf.PAGES if page != "reference"]


def add_to_talk() -> None:
    if view.current().page not in ADDABLE or view.get("lesson"):
        return
    with st.popover("Add to my talk", key="add-to-talk"):
        if view.get("data") == "upload":
            st.markdown("This view shows your own data. **The talk will carry that data.**")
        with st.container(horizontal=True):
            st.button("Add the scene", key="add-scene", type="primary", on_click=mine.add_view, args=(False,))
            st.button("Add only this step of it", key="add-frame", on_click=mine.add_view, args=(True,))
        desk = view.kept(mine.Desk)
        if desk.refusal:
            st.error(md(desk.refusal), icon=":material/error:")
            desk.refusal = ""
        st.page_link(
            ENTRIES["talk"].page(), label=f"My talk has {counted(len(mine.steps()), 'step')}: open it"
        )
