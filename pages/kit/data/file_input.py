"""What the panels that take a file share: the uploader, reading options, and remedies for what is wrong."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io import QuestionError, Table, read_table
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
# The reader's questions that a choice can answer: each option's label, and those of its answers.
_QUESTIONS = {
    "missing": (
        "Missing values",
        {"drop": "Drop those rows", "fill": "Fill the gaps with the column's median"},
    ),
    "decimal": ("The decimal mark is a", {mark: text for mark, text in _DECIMALS.items() if mark}),
}


@dataclass
class Upload:
    """A visitor's files, in their session's memory alone, and what they have said about them so far."""

    files: dict[str, bytes]
    """By name, the newest last."""
    id: str
    options: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments of ``read_bags``, gathered afresh on each run."""
    parts: tuple[str, ...] = ()
    obstacle: str = ""
    """The last reason that the files could not be used."""
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        *others, newest = self.files
        return f"{others[0]} and {len(others):,} more" if others else newest

    def opened(self) -> list[BytesIO]:
        files = [BytesIO(content) for content in self.files.values()]
        for file, name in zip(files, self.files, strict=True):
            file.name = name
        return files

    @property
    def path(self) -> str | list[str]:
        return list(self.files) if len(self.files) > 1 else self.name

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


def choose_file(key: str, label: str, several: bool = True) -> Upload | None:
    """The files stay open while the visitor looks at other pages, until they remove or replace them."""
    files: Any = view.kept(OpenFiles).by_key
    given: Any = st.file_uploader(
        label, key=key, accept_multiple_files=several, on_change=files.pop, args=(key, None)
    )
    chosen = given if several or given is None else [given]
    if chosen and key not in files:
        contents = {file.name: file.getvalue() for file in chosen}
        files[key] = Upload(contents, f"{chosen[-1].file_id}-{len(chosen)}")
    if not chosen and key in files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Still open: **{md(files[key].name)}**", width="content")
            st.button("Close it", key=f"close-{key}", type="tertiary", on_click=files.pop, args=(key, None))
    return files.get(key)


def open_table(upload: Upload, row: Any, options_place: Any, sheet: Upload | None = None) -> Table | None:
    """Draw the reading options in their places, and give the table, or else say what is wrong."""
    with options_place.expander("Encoding and decimal mark"), st.container(horizontal=True):
        encoding = st.selectbox(
            "Encoding", _ENCODINGS, format_func=_ENCODINGS.__getitem__, **upload.widget("encoding")
        )
        decimal = st.selectbox(
            "Decimal mark", _DECIMALS, format_func=_DECIMALS.__getitem__, **upload.widget("decimal")
        )

    def read(part: str | None) -> Table | DataError:
        def work() -> Table:
            files = upload.opened()
            path = files if len(files) > 1 else files[0]
            return read_table(
                path, bag_table=sheet.opened()[0] if sheet else None, part=part, encoding=encoding
            )

        return upload.remembered("table", (part, encoding, sheet and sheet.id), work)

    if not upload.parts:
        first = read(None)
        asked = first.choices if isinstance(first, QuestionError) and first.option == "part" else ()
        upload.parts = first.parts if isinstance(first, Table) else asked
        if set(upload.parts) == set(
            upload.files
        ):  # They are not one study, so the newest replaces the others.
            upload.parts = tuple(reversed(upload.files))
    part = row.selectbox("Sheet or file", upload.parts, **upload.widget("part")) if upload.parts else None
    table = read(part)
    upload.options = {
        "bag_table": sheet and sheet.name,
        "part": part,
        "encoding": encoding,
        "decimal": decimal,
    }
    if isinstance(table, DataError):
        complain(upload, table)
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
        option = result.option if isinstance(result, QuestionError) and result.option not in remedies else ""
        notice = st.empty()
        if option == "mixed_labels":
            choice = (
                "any"
                if st.checkbox("A bag is positive if any instance is", **upload.widget("mixed"))
                else None
            )
        elif option in _QUESTIONS and isinstance(result, QuestionError):
            label, answers = _QUESTIONS[option]
            choice = st.radio(
                label, result.choices, None, answers.get, horizontal=True, **upload.widget("answer", option)
            )
        else:
            complain(upload, result)
            return None
        if choice is None:
            upload.obstacle = str(result)
            notice.warning(md(result), icon=":material/help:")
            return None
        remedies[option] = choice


def complain(upload: Upload, error: DataError) -> None:
    upload.obstacle = str(error)
    st.error(f"{md(error)} The current data is unchanged.", icon=":material/error:")


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.caption("\n".join(f"- {md(note)}" for note in notes))


def call_text(function: str, upload: Upload, *more: str) -> str:
    """The call that reads the file as the page did."""
    named = [f"{name}={value!r}" for name, value in upload.options.items() if value is not None]
    return f"{function}({', '.join([repr(upload.path), *more, *named])})"
