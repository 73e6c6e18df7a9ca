"""Guided lessons through the whole chapter, and a lecturer's own."""

import streamlit as st

from milcore.bags import DataError
from pages.drawing.text import counted
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import details, page_title
from pages.kit.settings import view
from pages.teaching.lessons import run as lesson_run
from pages.teaching.lessons import shelf as lesson_shelf
from pages.teaching.lessons.shelf import BUNDLED, LECTURE
from pages.teaching.talks.widgets import offline_button

course = view.kept(lesson_run.Course)
finished = course.finished


def score(name: str) -> str:
    predictions = finished[name]
    return f"{sum(predictions)} of {counted(len(predictions), 'prediction')} right" if predictions else "done"


def show_card(name: str, prefix: str = "") -> None:
    try:
        lesson = lesson_shelf.load(name)
    except DataError as error:
        st.warning(md(f"{name.removeprefix('file:')}.toml: {error}"), icon=":material/warning:")
        return
    with st.container(
        key=f"card-{name}", border=True, gap=None, height="content" if name == LECTURE else "stretch"
    ):
        st.markdown(f"**{prefix}{md(lesson.title)}**  \n{md(lesson.summary)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Start",
                key=f"start-{name}",
                type="secondary" if name in finished else "primary",
                on_click=lesson_run.start,
                args=(name, lesson),
            )
            if 0 < (index := course.reached.get(name, 0)) < len(lesson.steps):
                going_on = (name, lesson, index)
                st.button(
                    f"Go on at {index + 1}", key=f"go-on-{name}", on_click=lesson_run.start, args=going_on
                )
            if name == LECTURE:
                offline_button(lesson, name)
            st.caption(f":green[✓] {score(name)}" if name in finished else counted(len(lesson.steps), "step"))


def show_cards(names: list[str], numbered: bool) -> None:
    for first in range(0, len(names), 4):
        for position, column in zip(range(first, len(names)), st.columns(4), strict=False):
            with column:
                show_card(names[position], f"{position + 1} · " if numbered else "")


def take_upload() -> None:
    if file := st.session_state["lesson-file"]:
        try:
            lesson_shelf.keep_upload(file.getvalue())
        except DataError as error:
            course.refusal = f"{file.name}: {error}"


st.html(style_sheet("teaching"))
page_title("Lessons")
if last := course.just_finished:
    course.just_finished = ""
    result = f", with {score(last)}" if finished[last] else ""
    say("You finished <b>“{}”</b>{}.", lesson_shelf.load(last).title, result)
else:
    say("Each step opens a real page, asks you to predict or change one thing, and explains the result.")
show_card(LECTURE)
show_cards([name for name in lesson_shelf.names() if name.startswith("file:")], numbered=False)
show_cards([name for name in BUNDLED if name != LECTURE], numbered=True)

with details("Take a lesson home as one file"), st.container(horizontal=True, vertical_alignment="bottom"):
    lessons = lesson_shelf.readable()
    chosen = st.selectbox("Lesson", lessons, format_func=lambda name: lessons[name].title, width=400)
    offline_button(lessons[chosen], "chosen")

with details("Write your own lesson"):
    st.markdown(
        "A lesson is a TOML file, which `docs/lessons.md` describes. Try one here, where only you see it. "
        "For a class, put it into the folder that `milcore --data` serves."
    )
    example = BUNDLED["distances"].read_bytes()
    st.download_button(
        "Download one to start from", example, "lesson.toml", "application/toml", on_click="ignore"
    )
    st.file_uploader("Your lesson", "toml", key="lesson-file", max_upload_size=1, on_change=take_upload)
    if course.refusal:
        st.error(md(course.refusal), icon=":material/error:")
        course.refusal = ""
    show_cards([name for name in lesson_shelf.names() if name == "upload"], numbered=False)
