"""What a bag is, and a way into each page."""

import streamlit as st

from milcore.plots.overview import highlight_figure
from milcore.plots.text import coloured, counted
from milcore.ui import controls, view
from milcore.ui.messages import say
from milcore.ui.page import Presets, prose, start_page
from milcore.ui.sitemap import SECTIONS
from milcore.ui.stage import plot

PRESETS: Presets = {"Concept-7": {"data": "concept", "m": 7, "bag": 3}}

scene = start_page("Objects that are bags of points", PRESETS)
bag = controls.read_bag(scene)
style, size = scene.style_of(bag), len(scene.bags[bag])
view.publish(size=size, n_bags=len(scene.data), bag_class=style.name)

picture, words = st.columns([5, 4], gap="medium", vertical_alignment="center")
with picture:
    plot(highlight_figure(scene, bag, 470), "bag", on_pick=lambda event: controls.choose_bag(bag=event.id[0]))
with words:
    say(
        "A <b>bag</b> is one object described by a set of points, its <b>instances</b>: "
        "a molecule by its shapes, a team by its players, a video by its shots."
    )
    say(
        "Here {} ties {} together{}, and a click on any point shows the bag that it belongs to.",
        coloured(f"bag {scene.data.ids[bag]}", style.colour),
        counted(size, "instance"),
        f" under the one label “{style.name}”" if scene.classes else "",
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
