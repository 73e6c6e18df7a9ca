"""Taking a talk or a lesson home."""

import re
from dataclasses import dataclass

import streamlit as st

from milcore.bags import DataError
from pages.kit.layout.messages import md
from pages.kit.settings import view
from pages.teaching.lessons.file import Lesson
from pages.teaching.talks.offline import offline_file


@dataclass
class _Made:
    lesson: Lesson | None = None
    content: bytes = b""


def file_name(lesson: Lesson, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", lesson.title.lower())) or "talk") + suffix


def offline_button(lesson: Lesson, key: str) -> None:
    """Make the file on a click, which can take a minute. The browser then presses its download button."""
    made, place = view.kept(_Made), st.container(key=f"offline-{key}", width="content").empty()
    label, icon = "Download the offline file", ":material/download:"
    about = "One HTML file that needs no server. Printed, it is a handout."
    if made.lesson is not lesson and place.button(label, key=f"export-{key}", help=about, icon=icon):
        bar = place.progress(0.0, "Drawing the steps", width=220)

        def progress(share: float) -> None:
            bar.progress(share, "Drawing the steps", width=220)

        try:
            made.content, made.lesson = offline_file(lesson, progress), lesson
        except DataError as error:
            place.error(md(error), icon=":material/error:")
    if made.lesson is lesson:
        place.download_button(
            f"{label} ({len(made.content) / 1e6:.1f} MB)",
            made.content,
            file_name(lesson, ".html"),
            "text/html",
            key=f"download-{key}",
            on_click="ignore",
            icon=icon,
        )
