"""The widgets that change the visitor's talk, and the button that takes a talk or a lesson home."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from milcore.bags import DataError
from pages.kit.layout.messages import md
from pages.kit.settings import view
from pages.teaching.lessons.file import Lesson
from pages.teaching.talks import mine
from pages.teaching.talks.offline import offline_file


def if_current(edition: int, action: Callable[..., Any], *args: Any) -> None:
    """Act, unless the steps have been rearranged since the widget was drawn, as in a double click."""
    if edition == view.kept(mine.Desk).edition:
        with mine.refusing():
            action(*args)


def button(label: str, key: str, action: Callable[..., Any], *args: Any, **look: Any) -> None:
    st.button(label, key=key, on_click=if_current, args=(view.kept(mine.Desk).edition, action, *args), **look)


def field(widget: Any, label: str, name: str, change: Callable[[Any], None], **look: Any) -> None:
    """Draw a field of the chosen step or of the talk, which hands each new value to ``change``."""
    desk = view.kept(mine.Desk)
    key = f"{name}-{desk.chosen}-{desk.edition}"
    widget(
        label,
        key=key,
        on_change=if_current,
        args=(desk.edition, lambda: change(st.session_state[key])),
        **look,
    )


def show_refusal() -> None:
    if (desk := view.kept(mine.Desk)).refusal:
        st.error(md(desk.refusal), icon=":material/error:")
        desk.refusal = ""


def file_name(lesson: Lesson, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", lesson.title.lower())) or "talk") + suffix


@dataclass
class _Made:
    lesson: Lesson | None = None
    with_notes: bool = False
    content: bytes = b""


def offline_button(lesson: Lesson, key: str, with_notes: bool = False) -> None:
    """Make the file on a click, which can take a minute. The browser then presses its download button."""
    made, place = view.kept(_Made), st.container(key=f"offline-{key}", width="content").empty()
    label = "Download the offline file"
    suffix = ".html"
    about = "Printed, it is a handout. It holds no notes."
    if with_notes:
        label, suffix, about = "With my notes", "-notes.html", "Printed, each page has its notes."
    look: Any = {"icon": ":material/download:", "help": f"One HTML file that needs no server. {about}"}
    is_made = made.lesson is lesson and made.with_notes == with_notes
    if not is_made and place.button(label, key=f"export-{key}", **look):
        try:
            made.content = offline_file(
                lesson, lambda share: place.progress(share, "Drawing the steps", width=220), with_notes
            )
            made.lesson, made.with_notes, is_made = lesson, with_notes, True
        except DataError as error:
            place.error(md(error), icon=":material/error:")
    if is_made:
        file = (made.content, file_name(lesson, suffix), "text/html")
        label += f" ({len(made.content) / 1e6:.1f} MB)"
        place.download_button(label, *file, key=f"download-{key}", on_click="ignore", **look)
