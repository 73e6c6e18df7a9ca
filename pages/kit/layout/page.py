"""How a page begins: its title, its presets, and the current data."""

import runpy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, TypeAlias

import streamlit as st

from pages.kit.data.sidebar import choose_study
from pages.kit.data.sources import APP_FOLDER
from pages.kit.data.study import Study
from pages.kit.drawing.text import counted
from pages.kit.layout.messages import PageStop, md, unsuited
from pages.kit.settings import controls, view
from pages.kit.settings.sharing import share_controls

Presets: TypeAlias = Mapping[str, Mapping[str, Any]]
"""Settings by the lesson that they teach. The first names a data set, and is the page's example."""


def start_page(title: str, presets: Presets) -> Study:
    study = start_page_even_if_empty(title, presets)
    if study is None:
        end_on_empty_drawing()
    return study


def start_page_even_if_empty(title: str, presets: Presets) -> Study | None:
    """None while the drawing is empty."""
    state = view.current()
    state.example = {name: view.as_text(value) for name, value in next(iter(presets.values())).items()}
    page_title(title, presets)
    notices = st.empty()
    study = choose_study()
    if notice := state.memory.pop("notice", None):
        notices.warning(md(notice), icon=":material/link_off:")
    state.memory["study"] = study
    return study


def end_on_empty_drawing() -> NoReturn:
    st.info("The drawing is empty. Draw a few bags first, or choose other data.", icon=":material/draw:")
    with st.container(horizontal=True):
        if st.button("Draw on the Data page", key="go-draw", type="primary"):
            view.current().own["data"]["tab"] = "draw"
            st.switch_page(APP_FOLDER / "pages" / "data.py")
        st.button("Use this page's example", key="offer", on_click=view.use_examples)
    raise PageStop


def page_title(title: str, presets: Presets | None = None) -> None:
    """All that a page without data needs."""
    if not view.entered():
        # Without st.App in charge, as under AppTest, Streamlit runs a file in pages/ by itself.
        runpy.run_path(str(APP_FOLDER / "app.py"), run_name="__main__")
        st.stop()
    with st.container(key="title", horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        with st.container(key="presets", horizontal=True):
            if presets and len(presets) > 1:
                _preset_buttons(presets)
        with st.container(key="sharing", horizontal=True, width="content", vertical_alignment="center"):
            share_controls()


def _preset_buttons(presets: Presets) -> None:
    def matches(settings: Mapping[str, Any]) -> bool:
        named = {name for other in presets.values() for name in other if name not in view.TIED_TO_DATA}
        return all(view.get(name) == view.as_text(settings.get(name, "")) for name in named | {"edits"})

    def apply() -> None:
        # A click on the active preset unselects it, and is taken as a wish to start it afresh.
        view.show(presets[st.session_state["preset"] or active or next(iter(presets))])

    def differences(name: str) -> int:
        """Tells apart presets that differ only in what points into the data."""
        return sum(view.get(setting) != view.as_text(value) for setting, value in presets[name].items())

    active = min((name for name in presets if matches(presets[name])), key=differences, default=None)
    st.session_state["preset"] = active
    st.pills("Presets", list(presets), key="preset", on_change=apply, label_visibility="collapsed", wrap=True)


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
