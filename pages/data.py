"""Look at the current data, draw bags, or bring a file."""

import streamlit as st

from milcore.io import bags_to_csv
from pages.common.data.generators import GENERATORS
from pages.common.data.sources import DRAWN, files
from pages.common.settings import LARGEST_SEED
from pages.drawing import Study
from pages.kit.data.sidebar import choose_parameters
from pages.kit.layout.messages import md
from pages.kit.layout.page import control_row, end_without_bags, open_page_even_if_empty, prose
from pages.kit.layout.takeaway import download, take_away
from pages.kit.settings import controls, links, view
from pages.kit.stage import play
from pages.kit.upload.data_check import data_check_panel
from pages.kit.upload.file_form import show_file_form
from pages.kit.upload.musk import musk_buttons
from pages.kit.upload.training import upload_panel
from pages.scenes.data.drawing import MOST_ROWS
from pages.scenes.data.look import CARDS, deck
from pages.scenes.data.page import PAGE

study, settings = open_page_even_if_empty(PAGE, parameters_in_sidebar=view.get("scene", "look") != "look")


def look(study: Study) -> None:
    with control_row("data"):
        choose_parameters(settings)
        if settings.data in GENERATORS and GENERATORS[settings.data].settings:
            another = {"seed": (settings.seed + 1) % LARGEST_SEED}
            st.button("New sample", key="new-sample", on_click=view.change_data, kwargs=another)
        bag, order = settings.bag_in(study), deck(study)
        controls.select_bag(study, bag, label="Find a bag", width=240)
        if len(order) > CARDS:
            later = order[min((order.index(bag) // CARDS + 1) * CARDS, len(order)) % len(order)]
            st.button("More cards", key="later", on_click=view.update, kwargs={"bag": later + 1})
    screen = play(PAGE, study, settings)
    if study.private:
        data_check_panel(study)
    take_away(study, screen)


def start_empty() -> None:
    view.change_data(data=DRAWN, tool=None, label=None)


def draw() -> None:
    with control_row("draw"):
        is_empty = settings.data == DRAWN and not settings.edits
        st.button("Start empty", key="start-empty", disabled=is_empty, on_click=start_empty)
        if shown := study:
            download("Download the data", "bags.csv", lambda: bags_to_csv(shown.data))
    play(PAGE, study, settings)
    if not links.fits(view.current().link_settings()):
        st.caption("This drawing has outgrown the address bar. Copy link offers a file in its place.")
    with prose("drawing"):
        st.caption(
            f"The table holds the current bag, or its last {MOST_ROWS:,} instances: type over a number, "
            "or fill in the last row and press Enter. Every other page shows what you draw."
        )
        if study and not study.classes:
            st.caption("Once one bag has a label, the others count as negative.")
        for note in study.data.notes if study else ():
            st.caption(md(note))


def upload() -> None:
    box, form = st.columns((5, 2), gap="medium")
    with form:
        show_file_form()
    with box:
        upload_panel()
        st.header("Or open a file that is at hand", anchor=False)
        with st.container(horizontal=True):
            for name, path in files().items():
                if name.startswith("sample:"):
                    st.button(
                        md(path.name), key=name, on_click=view.show, args=({"data": name, "scene": "look"},)
                    )
        musk_buttons()


if settings.scene == "upload":
    upload()
elif settings.scene == "draw" and (study or settings.data == DRAWN):
    draw()
elif study is None:
    end_without_bags()
elif settings.scene == "check":
    data_check_panel(study)
    play(PAGE, study, settings)
else:
    look(study)
