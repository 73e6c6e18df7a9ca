"""What a bag is, and three ways on: the lecture, the core pages, and a file of one's own."""

import streamlit as st

from pages.kit.layout.page import open_page_without_data, prose
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.stage import play
from pages.scenes.start.page import PAGE
from pages.scenes.start.thumbnails import thumbnails
from pages.teaching.lessons import shelf
from pages.teaching.lessons.run import start

play(PAGE, None, open_page_without_data(PAGE, tagline="See, teach and analyse multi-instance data."))
with prose("below"), st.container(horizontal=True, gap="xsmall"):
    with st.container(key="way-lecture", gap=None, width=200):
        lecture = (shelf.LECTURE, shelf.load(shelf.LECTURE))
        st.button("**Follow the lecture**", key="lecture", type="tertiary", on_click=start, args=lecture)
        st.caption("Page Down takes you through.")
    for name, thumbnail in thumbnails().items():
        with st.container(key=f"way-{name}", gap=None, width=150, horizontal_alignment="center"):
            st.image(thumbnail, width=104, alt=ENTRIES[name].question)
            st.page_link(ENTRIES[name].page())
    with st.container(key="way-file", gap=None, width=200):
        upload = {"scene": "upload"}
        st.page_link(ENTRIES["data"].page(), label="**Analyse your own file**", query_params=upload)
        st.caption("One row for each instance.")
