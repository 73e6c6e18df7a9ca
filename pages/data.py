"""Look at the current data, bring a file, or draw bags."""

import streamlit as st

from milcore.ui import controls, sources, view
from milcore.ui.data_check import data_check_panel
from milcore.ui.drawing import drawing_panel, start_empty_button
from milcore.ui.musk import musk_buttons
from milcore.ui.page import Presets, control_row, end_on_empty_drawing, start_page_even_if_empty
from milcore.ui.sections.overview import download_data, show_gallery, show_overview
from milcore.ui.sharing import open_view_panel
from milcore.ui.takeaway import show_code
from milcore.ui.upload import upload_panel

PRESETS: Presets = {
    "One instance decides": {"data": "concept", "m": 7},
    "All instances decide": {"data": "distribution", "alpha": 0.5},
    "Counts decide": {"data": "teams"},
    "Real images": {"data": "digits"},
}
TABS = {"look": "Look", "upload": "Upload a file", "draw": "Draw"}

scene = start_page_even_if_empty("Data", PRESETS)
if scene:
    view.publish(n_bags=len(scene.data), n_instances=len(scene.xy), n_features=scene.data.n_features)
with control_row():
    tab = controls.select("tab", "What to do", TABS, buttons=True, label_visibility="collapsed")
    if tab == "look" and scene:
        bag = controls.select_bag(scene, label="Highlighted bag", width=190, label_visibility="collapsed")
    if tab == "draw":
        start_empty_button()
    if scene:
        download_data(scene)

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
    drawing_panel(scene)
elif scene is None:
    end_on_empty_drawing()
else:
    show_overview(scene, bag)
    data_check_panel(scene)
    show_gallery(scene, bag)
    show_code(
        scene,
        """
        n_bags, n_instances, n_features = len(data), data.sizes.sum(), data.n_features
        print(n_bags, n_instances, n_features)
        """,
    )
