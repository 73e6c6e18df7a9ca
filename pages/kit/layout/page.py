"""How a page begins: its title, its examples, and the current data."""

import runpy
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeAlias

import streamlit as st

from pages.drawing.study import Study
from pages.drawing.text import counted, sentence
from pages.kit.data.sidebar import choose_study
from pages.kit.layout.messages import PageStop, md, unsuited
from pages.kit.layout.sitemap import APP_FOLDER, ENTRIES
from pages.kit.settings import controls, view
from pages.kit.settings.sharing import share_controls

Presets: TypeAlias = Mapping[str, Mapping[str, Any]]
"""Settings by the lesson that they teach. The first names a data set, and is the page's example."""

_NOT_OF_A_PRESET = (*view.PLACE, "step", "present", "lesson")
_NOT_HERE = "This link's data is not here. Open its file, or choose other data."
_GONE = {
    "upload": "The uploaded data is not here. It is kept only in the server's memory, for the browser that "
    "brought it, and goes when its tab is closed or the server restarts. Open the file again.",
    "too-large": "This view's data is not here, because it was too large for a link. Open its view file.",
}


def start_page(title: str, presets: Presets, example: Mapping[str, Any] | None = None) -> Study:
    """A scene may have an ``example`` of its own, in place of the first preset."""
    if example:
        presets = {**presets, next(iter(presets)): example}
    study = start_page_even_if_empty(title, presets)
    if study is None:
        end_on_empty_drawing()
    return study


def start_page_even_if_empty(
    title: str, presets: Presets, beside_data: Callable[[Study], None] | None = None
) -> Study | None:
    """None while the drawing is empty.

    With ``beside_data``, the data is chosen in a row of the page, to which it adds further controls.
    """
    state = view.current()
    state.example = _as_texts(next(iter(presets.values())))
    data_place = page_title(title, presets)
    notices = st.container(key="notices")
    row = control_row("data") if beside_data else None
    view.run().study = study = choose_study(row)
    if row and beside_data and study:
        with row:
            beside_data(study)
    name = "No data" if view.run().lacks_data else "Your drawing"
    if study is not None:
        name = f"{study.title}: {counted(len(study.data), 'bag')}"
    button = '<button class="mil-data-button" title="Choose the data">{}</button>'
    data_place.html(sentence(button, name), width="content")
    if state.notice:
        notices.warning(md(state.notice), icon=":material/link_off:")
        state.notice = ""
    return study


def end_on_empty_drawing() -> NoReturn:
    """End a page that has no bags to show. No example stands in, since it would pass for their result."""
    if view.run().lacks_data:
        st.warning(_GONE.get(view.get("data"), _NOT_HERE), icon=":material/link_off:")
        offer, scene = "Open a file", "upload"
    else:
        st.info("The drawing is empty. Draw a few bags first, or choose other data.", icon=":material/draw:")
        offer, scene = "Draw on the Data page", "draw"
    with st.container(horizontal=True):
        if st.button(offer, key=f"go-{scene}", type="primary"):
            view.current().own["data"]["scene"] = scene
            st.switch_page(ENTRIES["data"].path)
        st.button("Use this page's example", key="offer", on_click=view.use_examples)
    raise PageStop


def page_title(title: str, presets: Presets | None = None) -> Any:
    """All that a page without data needs. Returns the place for the data's name."""
    if not view.has_begun():
        # Without st.App in charge, as under AppTest, Streamlit runs a file in pages/ by itself.
        runpy.run_path(str(APP_FOLDER / "app.py"), run_name="__main__")
        st.stop()
    with st.container(key="title", horizontal=True, vertical_alignment="center", gap="small"):
        st.title(title, anchor=False, width="content")
        view.run().tabs = st.container(key="tabs", horizontal=True, vertical_alignment="center")
        # Examples give way to data of the visitor's own.
        if presets and len(presets) > 1 and view.get("data") != "upload":
            with st.container(key="presets", width=215):
                _choose_preset(presets)
        data_place = st.container(key="data-name", width="content")
        if not view.run().is_rehearsal:
            with st.container(key="sharing", horizontal=True, width="content", vertical_alignment="center"):
                share_controls()
    return data_place


def _as_texts(settings: Mapping[str, Any]) -> dict[str, str]:
    return {name: view.as_text(value) for name, value in settings.items()}


def _choose_preset(presets: Presets) -> None:
    def essence(settings: Mapping[str, Any]) -> dict[str, str]:
        return {
            name: text for name, text in _as_texts(settings).items() if text and name not in _NOT_OF_A_PRESET
        }

    def apply(preset: str | None) -> None:
        if preset == next(iter(presets)):
            view.use_examples()
        elif preset:
            view.show(presets[preset])

    names, now = list(presets), essence(view.link_settings())
    matching = [name for name in names if essence(presets[name]) == now]
    active = max(matching, key=lambda name: presets[name].get("scene") == view.get("scene"), default=None)
    st.selectbox(
        "Example",
        names,
        names.index(active) if active else None,
        placeholder="Examples",
        label_visibility="collapsed",
        **controls.bind("preset", active, apply),
    )


def presenting() -> bool:
    return controls.read_number("present", 0) == 1


def control_row(name: str = "controls") -> Any:
    """A row for the main controls. It wraps on a narrow screen."""
    return st.container(key=f"row-{name}", horizontal=True, vertical_alignment="bottom")


@contextmanager
def prose(name: str) -> Iterator[None]:
    """Text and secondary controls, which presenting hides."""
    with st.container(key=f"prose-{name}"):
        yield


@contextmanager
def details(label: str) -> Iterator[None]:
    """Formulas, explanation or advanced settings, one click away. Presenting hides them."""
    with prose("".join(filter(str.isalnum, label))), st.expander(label):
        yield


def offer_example(reason: str) -> None:
    """Say in one line why the visitor's data shows little here, and go on. Not for the page's own example."""
    if view.has_chosen_data() and not view.get("lesson"):
        with prose("misfit"), st.container(key="misfit", horizontal=True, vertical_alignment="center"):
            st.html(sentence("<p>{}</p>", reason), width="content")
            st.button(
                "Use this page's example", key="own-example", type="tertiary", on_click=view.use_examples
            )


def class_problem(study: Study, at_least: int = 2) -> str:
    """Why no classifier can be tested on the data. Empty if it has two classes of ``at_least`` bags."""
    counts = [int((study.codes == code).sum()) for code in range(len(study.classes))]
    if not counts:
        return "The current data has no labels."
    if len(counts) == 1:
        return f"All bags belong to one class, “{study.styles[0].name}”."
    if min(counts) < at_least:
        rarest = study.styles[counts.index(min(counts))].name
        return f"The class “{rarest}” has only {counted(min(counts), 'bag')}."
    return ""


def need_classes(study: Study, presets: Presets, at_least: int = 2) -> None:
    """End a page that learns from labels, with an offer of its example, if the data has too few."""
    if problem := class_problem(study, at_least):
        reason = f"{problem} This page needs two classes with at least {counted(at_least, 'bag')} each."
        if study.private:
            reason += " The Data page shows the classes, and lets you choose the label column."
        unsuited(reason, "Use this page's example", **next(iter(presets.values())))
