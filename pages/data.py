"""Look at the current data, draw bags, or bring a file."""

import streamlit as st

from milcore.io import bags_to_csv
from pages.drawing.figure import Frame
from pages.drawing.study import Study
from pages.kit.data import sources
from pages.kit.data.generators import GENERATORS
from pages.kit.layout.messages import md
from pages.kit.layout.page import Presets, control_row, end_on_empty_drawing, prose, start_page_even_if_empty
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download, show_code
from pages.kit.settings import controls, view
from pages.kit.stage import player
from pages.kit.upload.data_check import data_check_panel
from pages.kit.upload.file_form import show_file_form
from pages.kit.upload.musk import musk_buttons
from pages.kit.upload.training import upload_panel
from pages.scenes.data.drawing import drawing_panel, start_empty_button
from pages.scenes.data.figures import class_figure, highlight_figure, size_figure
from pages.scenes.data.look import CARDS, deck, describe, look_frame, pick_bag, pick_nearest

PRESETS: Presets = {
    "One instance decides": {"data": "one-decides"},
    "All instances decide": {"data": "all-decide"},
    "Counts decide": {"data": "teams", "bags": 16},
    "Real images": {"data": "digits", "bags": 20},
}
CODE = """
n_bags, n_instances, n_features = len(data), data.sizes.sum(), data.n_features
print(n_bags, n_instances, n_features)
"""


def beside_the_data(study: Study) -> None:
    if view.get("data") in GENERATORS:
        another = {"seed": (study.seed + 1) % sources.LARGEST_SEED}
        st.button("New sample", key="new-sample", on_click=view.change_data, kwargs=another)
    bag, order = controls.select_bag(study, width=180), deck(study)
    later = order[min((order.index(bag) // CARDS + 1) * CARDS, len(order)) % len(order)]
    if len(order) > CARDS:
        st.button("More cards", key="later", on_click=controls.choose_bag, kwargs={"bag": later})


def look() -> None:
    shown = study or end_on_empty_drawing()
    player(
        [look_frame(shown, controls.read_bag(shown))], "look", on_pick=pick_bag, on_click=pick_nearest(shown)
    )
    if shown.private:
        data_check_panel(shown)
    with prose("take-away"):
        download("Download the data", "bags.csv", lambda: bags_to_csv(shown.data))
    show_code(shown, CODE)


def check() -> None:
    shown = study or end_on_empty_drawing()
    bag = controls.read_bag(shown)
    figures = [highlight_figure(shown, bag), class_figure(shown), size_figure(shown)]
    data_check_panel(shown)
    player(
        [Frame(describe(shown, bag), figures)],
        "instances",
        columns=(3, 2),
        areas=("0 1", "0 2"),
        on_pick=pick_bag,
    )


def draw() -> None:
    if view.run().lacks_data:
        end_on_empty_drawing()
    with control_row("draw"):
        start_empty_button()
        if study:
            download("Download the data", "bags.csv", lambda: bags_to_csv(study.data))
    drawing_panel(study)


def upload() -> None:
    box, form = st.columns((5, 2), gap="medium")
    with form:
        show_file_form()
    with box:
        upload_panel()
        st.header("Or open a file that is at hand", anchor=False)
        with st.container(horizontal=True):
            for name, title in sources.options().items():
                if name.startswith("sample:"):
                    sample = {"data": name, "scene": "look"}
                    st.button(
                        md(title.removeprefix("Sample: ")), key=name, on_click=view.show, args=(sample,)
                    )
        musk_buttons()


SCENES = (
    Scene("look", "Look", look, ("bags",)),
    Scene("check", "Sizes and checks", check),
    Scene("draw", "Draw", draw),
    Scene("upload", "Upload a file", upload),
)
is_looking = (view.get("scene") or view.get("tab")) not in ("check", "draw", "upload")
study = start_page_even_if_empty("Data", PRESETS, beside_the_data if is_looking else None)
if study:
    sizes, bag = study.data.sizes, controls.read_bag(study)
    view.publish(n_bags=len(sizes), n_instances=len(study.xy), n_features=study.data.n_features, sizes=sizes)
    view.publish(bag_size=sizes[bag], bag_class=study.style_of(bag).name)
show_scenes(*SCENES, placeless=view.get("tab"))
