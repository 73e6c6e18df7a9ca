"""Taking a view elsewhere: the link and the presenting switch in every page's corner, and view files."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from milcore.bags import DataError
from milcore.scaling import fit_scaling
from pages.common.settings import DATA_SETTINGS, SOURCE_SETTINGS
from pages.kit.data import uploads
from pages.kit.layout.assets import loader
from pages.kit.layout.messages import md
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.migrate import migrate_view
from pages.kit.settings import controls, links, view, visits
from pages.kit.settings.view_file import SavedView, fits_a_file, read_view, write_view

_MAKING_DATA = {*SOURCE_SETTINGS, "edits"} - {"seed"}
"""A view file holds the bags that these settings make, and so not the settings."""


def share_controls(has_data: bool) -> None:
    settings = view.current().link_settings()
    reason = _why_no_link(settings)
    if reason and not has_data:
        # This page shows no data, so its link is as good without.
        reason, settings = (
            "",
            {name: value for name, value in settings.items() if name not in DATA_SETTINGS},
        )
    _copy_button(None if reason else links.query(settings))
    if reason:
        _offer_file(reason)
    view.run().corner()
    controls.toggle("present", "Present", view.get("present") == "1")


def _why_no_link(settings: dict[str, str]) -> str:
    if settings.get("data") == "upload":
        return "Your own data stays out of links." if uploads.upload() else ""
    return "" if links.fits(settings) else "This view is too large for a link."


def _copy_button(query: str | None) -> None:
    # The browser asks by number, and copies the link that comes back with that number.
    asked = (st.session_state.get("copy-link") or {}).get("asked") or 0
    st.components.v2.component("milcore_link", js=loader("link"), isolate_styles=False)(
        key="copy-link",
        data={"query": query, "answered": asked, "tab": visits.tab_name()},
        on_asked_change=lambda: None,
    )


def _offer_file(reason: str) -> None:
    state = view.current()
    upload = uploads.upload() if view.get("data") == "upload" else None
    with st.popover("Copy link"):
        if upload is not None and not view.get("sample") and not fits_a_file(upload.data):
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
    """Return the view as a file. It is made on the click, so that it has the newest step."""
    with state.lock:
        study = state.last_run.study
        settings = {name: value for name, value in state.link_settings().items() if name not in _MAKING_DATA}
    if study is None:
        raise DataError("The page has no data yet.")
    # Automatic scaling was decided before the edits, and might be decided otherwise from the file.
    if settings.get("scale", "auto") == "auto" and fit_scaling(study.data.bags).kind != study.scale:
        settings["scale"] = study.scale or "none"
    return write_view(SavedView(state.page, settings, study.title, study.data))


@dataclass
class _Opened:
    file_id: str = ""


def open_view_file(content: bytes, file_name: str, file_id: str) -> None:
    """Go to the view, once for each upload."""
    opened = view.kept(_Opened)
    if opened.file_id == file_id:
        return
    try:
        saved = read_view(content)
        if saved.page not in ENTRIES:
            raise DataError("The view file is of a page that this version of milcore does not have.")
    except DataError as error:
        st.error(f"{md(error)} The current data stays.", icon=":material/error:")
        return
    opened.file_id = file_id
    uploads.use_data(saved.data, saved.title, _CODE.format(name=file_name))
    page, settings = migrate_view(saved.page, saved.settings)
    view.show({name: value for name, value in settings.items() if name not in _MAKING_DATA}, page)
    st.switch_page(ENTRIES[page].path)


_CODE = """import json
from pathlib import Path
from milcore import BagSet

saved = json.loads(Path({name!r}).read_bytes())["data"]
parts = (saved.get(part) for part in ("bags", "labels", "ids", "feature_names", "instance_labels"))
data = BagSet(*parts, bag_table=saved.get("bag_table"), groups=saved.get("groups"))"""
