"""What a bag is, and a way into each page."""

import streamlit as st

from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import coloured, counted
from pages.kit.layout.messages import say
from pages.kit.layout.page import Presets, prose, start_page
from pages.kit.layout.sitemap import SECTIONS
from pages.kit.settings import controls, view
from pages.parts.data.figures import highlight_figure

PRESETS: Presets = {"Concept-7": {"data": "concept", "m": 7, "bag": 3}}

study = start_page("Objects that are bags of points", PRESETS)
bag = controls.read_bag(study)
style, size = study.style_of(bag), len(study.bags[bag])
view.publish(size=size, n_bags=len(study.data), bag_class=style.name)

picture, words = st.columns([5, 4], gap="medium", vertical_alignment="center")
with picture:
    plot(highlight_figure(study, bag, 470), "bag", on_pick=lambda event: controls.choose_bag(bag=event.id[0]))
with words:
    say(
        "A <b>bag</b> is one object described by a set of points, its <b>instances</b>: "
        "a molecule by its shapes, a team by its players, a video by its shots."
    )
    say(
        "Here {} ties {} together{}, and a click on any point shows the bag that it belongs to.",
        coloured(f"bag {study.data.ids[bag]}", style.colour),
        counted(size, "instance"),
        f" under the one label “{style.name}”" if study.classes else "",
    )
    say(
        "Only whole bags have labels, so a method has to find out whether <b>one instance</b> decides, "
        "like a rotten apple in a barrel, or <b>all of them together</b>."
    )

with prose("ways-in"):
    for column, (section, entries) in zip(
        st.columns(len(SECTIONS), gap="xsmall"), SECTIONS.items(), strict=True
    ):
        with column, st.container(key=f"way-in-{section or 'data'}", gap=None):
            st.markdown(f"**{section or 'Your bags'}**")
            for entry in entries:
                if entry.name != "start":
                    st.page_link(entry.page(), help=entry.question)
