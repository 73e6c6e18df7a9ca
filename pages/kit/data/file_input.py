"""What the panels that take a file share: the uploader, reading options, and remedies for what is wrong."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io.study import read_table
from milcore.io.table import Table
from pages.kit.layout.messages import md
from pages.kit.settings import view

Result = TypeVar("Result")

_ENCODINGS = {
    None: "Automatic",
    "utf-8": "UTF-8",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "utf-16-le": "UTF-16 without a byte-order mark",
}
_DECIMALS = {None: "Automatic", ".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"}
_REMEDIES = {"drop": "Drop those rows", "fill": "Fill the gaps with the column's median"}


@dataclass
class Upload:
    """A visitor's file, in their session's memory alone, and what they have said about it so far."""

    name: str
    content: bytes
    id: str
    options: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments of ``read_bags``, gathered afresh on each run."""
    parts: tuple[str, ...] = ()
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def widget(self, *names: Any) -> dict[str, Any]:
        """A widget starts afresh with each file, and whenever one of ``names`` changes."""
        return {"key": "-".join(map(str, (*names, self.id))), "persist_state": "session"}

    def remembered(self, slot: str, inputs: Any, work: Callable[[], Result]) -> Result | DataError:
        """The work's result or its complaint, computed again only when ``inputs`` change."""
        if slot not in self.results or self.results[slot][0] != inputs:
            with st.spinner("Reading the file", show_time=True):
                try:
                    self.results[slot] = (inputs, work())
                except DataError as error:
                    # A copy, because the traceback would keep the whole table alive.
                    self.results[slot] = (inputs, copy(error))
        return self.results[slot][1]


@dataclass
class OpenFiles:
    by_key: dict[str, Upload] = field(default_factory=dict)


def choose_file(key: str, label: str) -> Upload | None:
    """The file stays open while the visitor looks at other pages, until they remove or replace it."""
    files: Any = view.kept(OpenFiles).by_key
    file = st.file_uploader(label, key=key, on_change=files.pop, args=(key, None))
    if file is not None and key not in files:
        files[key] = Upload(file.name, file.getvalue(), file.file_id)
    if file is None and key in files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Still open: **{md(files[key].name)}**", width="content")
            st.button("Close it", key=f"close-{key}", type="tertiary", on_click=files.pop, args=(key, None))
    return files.get(key)


def open_table(upload: Upload, row: Any, options_place: Any) -> Table | None:
    """Draw the reading options in their places, and give the table, or else say what is wrong."""
    with options_place.expander("Encoding and decimal mark"), st.container(horizontal=True):
        encoding = st.selectbox(
            "Encoding", _ENCODINGS, format_func=_ENCODINGS.__getitem__, **upload.widget("encoding")
        )
        decimal = st.selectbox(
            "Decimal mark", _DECIMALS, format_func=_DECIMALS.__getitem__, **upload.widget("decimal")
        )
    part = st.session_state.get(upload.widget("part")["key"])
    part = part if part in upload.parts[1:] else None

    def read() -> Table:
        file = BytesIO(upload.content)
        file.name = upload.name
        return read_table(file, part=part, encoding=encoding)

    table = upload.remembered("table", (part, encoding), read)
    if isinstance(table, Table):
        upload.parts = upload.parts or table.parts
    if upload.parts:
        row.selectbox("Sheet or file", upload.parts, **upload.widget("part"))
    upload.options = {"part": part, "encoding": encoding, "decimal": decimal}
    if isinstance(table, DataError):
        complain(table)
        return None
    return table


def bags_with_remedies(upload: Upload, build: Callable[..., BagSet], depends_on: str = "") -> BagSet | None:
    """Call ``build`` with the remedies chosen so far, and offer one for each complaint that has one."""
    remedies: dict[str, str] = {}
    while True:
        inputs = repr((upload.options, remedies, depends_on))
        result = upload.remembered(f"bags {len(remedies)}", inputs, lambda: build(**remedies))
        if isinstance(result, BagSet):
            upload.options |= remedies
            return result
        if getattr(result, "option", "") == "mixed_labels" and "mixed_labels" not in remedies:
            notice = st.empty()
            agreed = st.checkbox("A bag is positive if any instance is", **upload.widget("mixed"))
            option, choice = "mixed_labels", "any" if agreed else None
        elif getattr(result, "option", "") == "missing" and "missing" not in remedies:
            notice, option = st.empty(), "missing"
            choice = st.radio(
                "Missing values", _REMEDIES, None, _REMEDIES.get, horizontal=True, **upload.widget("missing")
            )
        else:
            complain(result)
            return None
        if choice is None:
            notice.warning(md(result), icon=":material/help:")
            return None
        remedies[option] = choice


def complain(error: DataError) -> None:
    st.error(f"{md(error)} The current data is unchanged.", icon=":material/error:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.caption("\n".join(f"- {md(note)}" for note in notes))


def call_text(function: str, upload: Upload, *more: str) -> str:
    """The call that reads the file as the page did."""
    named = [f"{name}={value!r}" for name, value in upload.options.items() if value is not None]
    return f"{function}({', '.join([repr(upload.name), *more, *named])})"
