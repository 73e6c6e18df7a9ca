"""How a page's script begins: with its title, tabs and examples, the current data, and its settings."""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import streamlit as st

from pages.common import Page, Pointer
from pages.common.data.sources import APP_FOLDER, DRAWN, UPLOAD
from pages.common.page import Presets
from pages.common.settings import LAST_FRAME, S
from pages.drawing import Study
from pages.drawing.text import sentence
from pages.kit.computing.compute import compute
from pages.kit.data.chooser import choose_data
from pages.kit.data.sidebar import choose_study
from pages.kit.layout.messages import PageStop, md
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.migrate import scene_of_anchor
from pages.kit.settings import view
from pages.kit.settings.events import mount
from pages.kit.settings.sharing import share_controls

_NOT_HERE = "This link's data is not here. Open its file, or choose other data."
_GONE = {
    UPLOAD: "The uploaded data is not here. It is kept only in the server's memory, for the browser that "
    "brought it, and goes when its tab is closed or the server restarts. Open the file again.",
    "too-large": "This view's data is not here, because it was too large for a link. Open its view file.",
}


def open_page(page: Page[S]) -> tuple[Study, S]:
    """Draw the head of a page, and return its data and its settings. The page ends here without fit data."""
    study, settings = open_page_even_if_empty(page)
    if study is None:
        end_without_bags()
    prepared = page.prepared(study, compute)
    if prepared is not study:
        st.caption(md(f"Each class was tried: a concept explains “{prepared.positive}” best."))
    return prepared, settings


def open_page_even_if_empty(page: Page[S], parameters_in_sidebar: bool = True) -> tuple[Study | None, S]:
    """Do as ``open_page`` does, but return no study while the drawing is empty or the data is gone."""
    tabs, data_place = page_title(page.title, page.presets)
    state, settings, notices = view.current(), _read(page), st.container(key="notices")
    view.run().notices = notices
    view.run().study = study = choose_study(settings, parameters_in_sidebar)
    view.run().settings = settings = page.suited(study, settings)
    state.own[state.page]["scene"] = settings.scene
    _show_tabs(tabs, page, study, settings)
    with data_place:
        choose_data(page.presets, study)
    if state.notice:
        notices.warning(md(state.notice), icon=":material/link_off:")
        state.notice = ""
    return study, settings


def open_page_without_data(page: Page[S], tagline: str = "") -> S:
    """Draw the head of a page that shows no data set, and return its settings."""
    tabs, settings = page_title(page.title)[0], _read(page)
    _show_tabs(tabs, page, None, settings)
    if tagline:
        tabs.html(sentence('<p class="mil-tagline">{}</p>', tagline))
    return settings


def end_without_bags() -> NoReturn:
    """End a page that has no bags to show. No example stands in, since it would pass for their result."""
    if view.get("data") == DRAWN:
        st.info("The drawing is empty. Draw a few bags first, or choose other data.", icon=":material/draw:")
        offer, scene = "Draw on the Data page", "draw"
    else:
        st.warning(_GONE.get(view.get("data"), _NOT_HERE), icon=":material/link_off:")
        offer, scene = "Open a file", "upload"
    with st.container(horizontal=True):
        if st.button(offer, key=f"go-{scene}", type="primary"):
            view.current().own["data"]["scene"] = scene
            st.switch_page(ENTRIES["data"].path)
        st.button("Use this page's example", key="offer", on_click=view.use_examples)
    raise PageStop


def page_title(title: str, presets: Presets | None = None) -> tuple[Any, Any]:
    """Draw the title row, and return its places for the tabs and for the choice of data."""
    if not view.has_begun():
        # Without st.App in charge, as under AppTest, Streamlit runs a file in pages/ by itself.
        runpy.run_path(str(APP_FOLDER / "app.py"), run_name="__main__")
        st.stop()
    with st.container(key="title", horizontal=True, vertical_alignment="center", gap="small"):
        st.title(title, anchor=False, width="content")
        tabs = st.container(key="tabs", horizontal=True, vertical_alignment="center")
        data_place = (
            st.container(key="chooser", width=400, horizontal=True, wrap=False, gap="xsmall")
            if presets
            else None
        )
        with st.container(key="sharing", horizontal=True, width="content", vertical_alignment="center"):
            share_controls(has_data=bool(presets))
    return tabs, data_place


def _read(page: Page[S]) -> S:
    state = view.current()
    view.run().settings = settings = page.read(state.texts)
    # A link that names its scene is never taken for one of the old form.
    state.own[state.page]["scene"] = settings.scene
    return settings


def _show_tabs(place: Any, page: Page[S], study: Study | None, settings: S) -> None:
    scenes = page.scenes_for(study, settings)
    tabs = [
        {"name": scene.name, "title": (settings.is_example and scene.example_title) or scene.title}
        for scene in scenes
    ]

    def turn(event: Pointer) -> None:
        name, at_end = event.id
        view.update(scene=name, frame=LAST_FRAME if at_end else None)

    def follow_anchor(event: Pointer) -> None:
        if name := scene_of_anchor(view.current().page, event.id):
            view.update(scene=name, frame=LAST_FRAME)

    with place:
        data = {"scenes": tabs, "open": scenes.index(page.scene(settings.scene))}
        mount("scenes", "scenes", data, {"scene": turn, "anchor": follow_anchor})


def control_row(name: str = "controls") -> Any:
    """Return a row for the main controls. It wraps on a narrow screen."""
    return st.container(key=f"row-{name}", horizontal=True, vertical_alignment="bottom")


@contextmanager
def prose(name: str) -> Iterator[None]:
    """Hold text and secondary controls, which presenting hides."""
    with st.container(key=f"prose-{name}"):
        yield


@contextmanager
def details(label: str) -> Iterator[None]:
    """Hold formulas, explanation or advanced settings, one click away. Presenting hides them."""
    with prose("".join(filter(str.isalnum, label))), st.expander(label):
        yield


def offer_example(reason: str) -> None:
    """Say in one line why the visitor's data shows little here, unless it is the page's own example."""
    if view.has_chosen_data() and not view.get("lesson"):
        with prose("misfit"), st.container(key="misfit", horizontal=True, vertical_alignment="center"):
            st.html(sentence("<p>{}</p>", reason), width="content")
            st.button(
                "Use this page's example", key="own-example", type="tertiary", on_click=view.use_examples
            )
