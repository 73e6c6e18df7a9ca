"""The reader's questions, and controls that show a decision and record a visitor's correction of it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from milcore.bags import DataError
from milcore.io import QuestionError
from pages.kit.layout.messages import md
from pages.kit.upload.files import Upload

_ENCODINGS = {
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
# For each option with fixed answers: its title, what holds without an answer, and the answers.
_OPTIONS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "missing": ("Missing values", "Ask", {"drop": "Drop those rows", "fill": "Fill with the median"}),
    "encode": (
        "Encoded as features",
        "Categories and dates",
        {True: "Fill and mark the gaps", False: "Numbers only"},
    ),
    "mixed_labels": ("Labels that differ in a bag", "Ask", {"any": "Positive if any instance is"}),
    "dayfirst": ("Order of dates", "Automatic", {True: "Day first", False: "Month first"}),
    "decimal": ("Decimal mark", "Automatic", {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"}),
    "encoding": ("Text encoding", "Automatic", _ENCODINGS),
}
_NO_COLUMN = {"bag": "Each file is one bag", "label": "No labels", "group": "No groups"}


def control(
    upload: Upload, widget: Callable[..., Any], label: str, value: Any, answers: Any, /, **more: Any
) -> None:
    """Draw a widget that shows ``value``. ``answers`` is an option, or makes options from a new value."""
    key = f"upload-{upload.id}-{label}"

    def record() -> None:
        chosen = st.session_state[key]
        upload.answer(**({answers: chosen} if isinstance(answers, str) else answers(chosen)))

    st.session_state[key] = value
    widget(label, key=key, on_change=record, **more)


def menu(upload: Upload, label: str, option: str, values: Mapping[str, Any], value: Any, **more: Any) -> None:
    """Draw a menu of the option's values under their texts. It is blank if ``value`` is none of them."""
    shown = next((text for text, each in values.items() if each == value), None)
    control(upload, st.selectbox, label, shown, lambda new: {option: values.get(new)}, options=values, **more)


def option_menus(upload: Upload, *options: str) -> None:
    for option in options:
        title, otherwise, answers = _OPTIONS[option]
        values = {otherwise: None} | {text: value for value, text in answers.items()}
        menu(upload, title, option, values, upload.answers.get(option), width=210)


def part_menu(upload: Upload, parts: tuple[str, ...]) -> None:
    if parts:
        values = {"(automatic)": None} | {name: name for name in parts}
        menu(upload, "Sheet or file", "part", values, upload.answers.get("part"), width=170)


def cut_off_box(upload: Upload, as_of: str | None) -> None:
    tip = "Dates count the days before this one. Without it, they count from each bag's first."
    more = {"placeholder": "2026-06-30", "help": tip, "width": 210}
    control(upload, st.text_input, "Cut-off date", as_of or "", lambda text: {"as_of": text or None}, **more)


def offer(upload: Upload, choices: Mapping[str, Mapping[str, Any]]) -> None:
    """Draw a button for each answer."""
    with st.container(horizontal=True):
        for text, answers in choices.items():
            st.button(md(text), on_click=upload.answer, kwargs=dict(answers))


def ask(upload: Upload, error: DataError) -> None:
    """Put a question with its answers, or say what is wrong."""
    upload.obstacle = str(error.args[0])
    if not isinstance(error, QuestionError) or error.option == "limits":
        st.error(f"{md(upload.obstacle)} The current data is unchanged.", icon=":material/error:")
        return
    st.warning(md(error.cause), icon=":material/help:")
    offer(upload, {_wording(option, value): {option: value} for option, value in error.answers})


def _wording(option: str, value: Any) -> str:
    if option in _OPTIONS:
        return _OPTIONS[option][2][value]
    if option == "bag_pattern":
        return "Bag: the name without its last part"
    if value is False:
        return _NO_COLUMN[option]
    named = " and ".join(value) if isinstance(value, list) else value
    return f"{'Cut-off' if option == 'as_of' else option.title()}: {named}"
