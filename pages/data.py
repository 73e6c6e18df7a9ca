"""Look at the current data, bring a file, or draw bags."""

import streamlit as st

from pages.kit.data import sources
from pages.kit.layout.page import Presets, control_row, end_on_empty_drawing, start_page_even_if_empty
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.sharing import open_view_panel
from pages.parts.data.data_check import data_check_panel
from pages.parts.data.drawing import drawing_panel, start_empty_button
from pages.parts.data.musk import musk_buttons
from pages.parts.data.overview import download_data, show_gallery, show_overview
from pages.parts.data.upload import upload_panel

PRESETS: Presets = {
    "One instance decides": {"data": "concept", "m": 7},
    "All instances decide": {"data": "distribution", "alpha": 0.5},
    "Counts decide": {"data": "teams"},
    "Real images": {"data": "digits"},
}
TABS = {"look": "Look", "upload": "Upload a file", "draw": "Draw"}

study = start_page_even_if_empty("Data", PRESETS)
if study:
    view.publish(n_bags=len(study.data), n_instances=len(study.xy), n_features=study.data.n_features)
with control_row():
    tab = controls.select("tab", "What to do", TABS, buttons=True, label_visibility="collapsed")
    if tab == "look" and study:
        bag = controls.select_bag(study, label="Highlighted bag", width=190, label_visibility="collapsed")
    if tab == "draw":
        start_empty_button()
    if study:
        download_data(study)

if tab == "upload":
    upload_panel()
    st.header("Or open a file that is at hand", anchor=False)
    with st.container(horizontal=True):
        for name, title in sources.options().items():
            if name.startswith("sample:"):
                file_name = title.removeprefix("Sample: ")
                st.button(f"`{file_name}`", key=name, on_click=view.show, args=({"data": name},))
    musk_buttons()
    open_view_panel()
elif tab == "draw":
    drawing_panel(study)
elif study is None:
    end_on_empty_drawing()
else:
    show_overview(study, bag)
    data_check_panel(study)
    show_gallery(study, bag)
    show_code(
        study,
        """
        n_bags, n_instances, n_features = len(data), data.sizes.sum(), data.n_features
        print(n_bags, n_instances, n_features)
        """,
    )
