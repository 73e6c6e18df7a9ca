"""Taking a view elsewhere: the link and the presenting switch in every page's corner, and view files."""

from functools import partial

import streamlit as st

from milcore.bags import DataError
from milcore.scaling import fit_scaling
from pages.kit.data import sources
from pages.kit.data.study import Study
from pages.kit.layout.assets import loader
from pages.kit.layout.messages import md
from pages.kit.settings import controls, view
from pages.kit.settings.view_file import MOST_MEGABYTES, SavedView, fits_a_file, read_view, write_view

# A view file holds the data that these made, and not the settings themselves.
_MAKING_DATA = ("data", *view.GENERATOR_SETTINGS, "sample", "edits")


def share_controls() -> None:
    settings = view.link_settings()
    if not (reason := _why_no_link(settings)):
        _copy_button(settings)
    elif view.current().example:
        _offer_file(reason)
    else:
        # This page shows no data, so its link is as good without.
        _copy_button({name: value for name, value in settings.items() if name not in view.DATA_SETTINGS})
    controls.toggle("present", "Present")


def _why_no_link(settings: dict[str, str]) -> str:
    if settings.get("data") == "upload":
        return "Your own data stays out of links." if "upload" in view.current().memory else ""
    return "" if view.fits_a_link(settings) else "This view is too large for a link."


def _copy_button(settings: dict[str, str]) -> None:
    # The browser asks by number, and copies the link that comes back with that number.
    asked = (st.session_state.get("copy-link") or {}).get("asked") or 0
    st.components.v2.component("milcore_link", js=loader("link"), isolate_styles=False)(
        key="copy-link",
        data={"query": view.link_query(settings), "answered": asked},
        on_asked_change=lambda: None,
    )


def _offer_file(reason: str) -> None:
    state = view.current()
    upload = state.memory["upload"].data if view.get("data") == "upload" else None
    with st.popover("Copy link"):
        if upload is not None and not view.get("sample") and not fits_a_file(upload):
            st.markdown(f"{reason} It is too large for a view file too, unless you use a sample of the bags.")
            return
        st.markdown(
            f"{reason} A view file holds the data and every setting. "
            "Open it on the Data page, under **Upload a file**."
        )
        st.download_button(
            "Download the view file",
            partial(view_file, state),
            f"{state.page}.milcore.json",
            "application/json",
            key="download-view",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )


def view_file(state: view.View) -> bytes:
    """The view as a file. It is made on the click, so that it has the newest step."""
    with state.lock:
        study: Study = state.memory["study"]
        settings = {name: value for name, value in state.link_settings().items() if name not in _MAKING_DATA}
    # Automatic scaling was decided before the edits, and might be decided otherwise from the file.
    if settings.get("scale", "auto") == "auto" and fit_scaling(study.data.bags).kind != study.scale:
        settings["scale"] = study.scale or "none"
    return write_view(SavedView(state.page, settings, study.title, study.data))


def open_view_panel() -> None:
    file = st.file_uploader(
        "Open a view file",
        "json",
        key="view-file",
        max_upload_size=MOST_MEGABYTES,
        help="Copy link offers one where the data cannot travel in a link.",
    )
    memory = view.current().memory
    if file is None or memory.get("opened") == file.file_id:
        return
    try:
        saved = read_view(file.getvalue())
        pages = {path.stem: path for path in (sources.APP_FOLDER / "pages").glob("[!_]*.py")}
        if saved.page not in pages:
            raise DataError("The view file is of a page that this version of milcore does not have.")
    except DataError as error:
        st.error(f"{md(error)} The current data stays.", icon=":material/error:")
        return
    memory["opened"] = file.file_id
    sources.use_data(saved.data, saved.title, _CODE.format(name=file.name))
    view.show({name: value for name, value in saved.settings.items() if name not in _MAKING_DATA}, saved.page)
    st.switch_page(pages[saved.page])


_CODE = """import json
from pathlib import Path
from milcore import BagSet

saved = json.loads(Path({name!r}).read_bytes())["data"]
data = BagSet(*(saved.get(part) for part in ("bags", "labels", "ids", "feature_names", "instance_labels")))"""
