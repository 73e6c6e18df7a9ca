"""What a visitor can take away from a page: tables, and the code that gives its numbers."""

import re
from collections.abc import Callable
from mimetypes import guess_type
from typing import Any

import streamlit as st

from pages.common import Screen
from pages.common.data.sources import APP_FOLDER
from pages.common.script import script
from pages.drawing import Study
from pages.kit.layout.page import details, prose
from pages.kit.settings import view


def take_away(study: Study | None, screen: Screen, place: str = "downloads") -> Any:
    """Offer a screen's downloads, tables and code, and the page's ``about.md``. Return the row of downloads.

    With the ``place`` "below", the picture leaves that row room in the window.
    """
    with prose(place), (row := st.container(horizontal=True)):
        for each in screen.downloads:
            download(each.label, each.file_name, each.content)
    for heading, table in screen.tables.items() if screen.has_picture else ():
        with details(heading):
            st.dataframe(table)
    if screen.code:
        with details("Show the code"):
            st.code(script(study, screen.code), "python", wrap_lines=True)
    about = APP_FOLDER / "pages" / "scenes" / view.current().page / "about.md"
    for section in re.split(r"(?m)^## ", about.read_text("utf-8"))[1:] if about.exists() else ():
        heading, _, text = section.partition("\n")
        with details(heading):
            st.markdown(text)
    return row


def download(label: str, file_name: str, content: Callable[[], bytes | str]) -> None:
    """Draw a download button. ``content`` runs on the click, in another thread, so it calls no Streamlit."""
    key, icon = f"download-{file_name}", ":material/download:"
    st.download_button(label, content, file_name, guess_type(file_name)[0], key, on_click="ignore", icon=icon)
