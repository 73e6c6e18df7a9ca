"""A talk of the visitor's own: its steps in order, to reword, give, save and take home."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from pages.drawing.text import counted
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import page_title
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.view_file import MOST_MEGABYTES
from pages.teaching.lessons import run as lesson_run
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import LONGEST_CAPTION, LONGEST_NAME, Lesson, TalkStep
from pages.teaching.talks import mine
from pages.teaching.talks.buttons import file_name, offline_button

desk = view.kept(mine.Desk)


def if_current(edition: int, action: Callable[[], None]) -> None:
    """Ignore the widgets of a talk that has been replaced, which a double click can still set off."""
    if edition == view.kept(mine.Desk).edition:
        action()


def field(label: str, value: str, name: str, change: Any, **look: Any) -> None:
    key = f"{name}-{desk.edition}"
    look |= {"label_visibility": "collapsed", "placeholder": label}
    action = (desk.edition, lambda: change(st.session_state[key]))
    st.text_input(label, value, key=key, on_change=if_current, args=action, **look)


def tool(about: str, icon: str, key: str, action: Any, *args: Any, disabled: bool = False) -> None:
    look: dict[str, Any] = {"type": "tertiary", "help": about, "disabled": disabled}
    click = (desk.edition, partial(action, *args))
    st.button(f":material/{icon}:", key=f"{key}-{desk.edition}", on_click=if_current, args=click, **look)


def show_heading(talk: Lesson) -> None:
    if talk.uploads:
        names = ", ".join(saved.title for saved in talk.uploads.values())
        st.info(
            md(
                f"This talk carries your own data: {names}. Its file holds all of that data, and the offline "
                "file what the pictures show of it. Save the talk before you close this tab."
            ),
            icon=":material/lock_open:",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        field("The talk's title", talk.title, "name", mine.rename, max_chars=LONGEST_NAME, width=320)
        st.button(
            "Give the talk", key="give", type="primary", on_click=lesson_run.start, args=(shelf.MINE, talk)
        )
        file = (mine.as_file(talk), file_name(talk, ".toml"), "application/toml")
        st.download_button(
            "Save", *file, key="save", on_click=mine.mark_saved, args=(talk,), icon=":material/download:"
        )
        offline_button(talk, "mine")
        if mine.is_saved():
            st.badge("Saved to a file", icon=":material/check:", color="green")
        else:
            st.badge("Not saved to a file", icon=":material/edit:", color="orange")
    address = urlsplit(st.context.url or "").netloc or "this address"
    st.caption(
        f"This talk is kept only in this browser, and only for {md(address)}. "
        "For another browser, computer or port, save it and open the file there."
    )


def show_step(talk: Lesson, index: int) -> None:
    step, last = talk.steps[index], len(talk.steps) - 1
    about = [ENTRIES[step.show.page].title]
    if step.show.settings.get("data") == "upload":
        about.append("your data")
    if not isinstance(step, TalkStep) or step.question:
        about.append("asks")
    with st.container(key=f"talk-step-{index}", horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f"**{index + 1}**", width=24)
        retitle, recaption = (partial(mine.reword, index, name) for name in ("title", "caption"))
        field("Title", step.title, f"title-{index}", retitle, max_chars=LONGEST_NAME, width=340)
        field("Caption", step.caption, f"caption-{index}", recaption, max_chars=LONGEST_CAPTION)
        st.caption(", ".join(about), width=150)
        tool("Show", "play_arrow", f"show-{index}", lesson_run.start, shelf.MINE, talk, index)
        tool("Move up", "arrow_upward", f"up-{index}", mine.move, index, index - 1, disabled=index == 0)
        tool(
            "Move down",
            "arrow_downward",
            f"down-{index}",
            mine.move,
            index,
            index + 1,
            disabled=index == last,
        )
        tool("Delete", "delete", f"delete-{index}", mine.delete, index)


def take_file() -> None:
    if file := st.session_state["talk-file"]:
        mine.open_file(file.getvalue(), file.name)


def show_beginnings(talk: Lesson | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        lecture = shelf.load(shelf.LECTURE)
        st.button("Start from the lecture", key="from-lecture", on_click=mine.replace_with, args=(lecture,))
        st.button(
            "Start from nothing", key="clear", on_click=mine.replace_with, args=(None,), disabled=not talk
        )
        with st.popover("Open a saved talk"):
            st.file_uploader(
                "A talk's file", "toml", key="talk-file", max_upload_size=MOST_MEGABYTES, on_change=take_file
            )
        st.button("Undo", key="undo", icon=":material/undo:", on_click=mine.undo, disabled=not desk.earlier)
        st.button("Redo", key="redo", icon=":material/redo:", on_click=mine.redo, disabled=not desk.undone)
    if desk.refusal:
        st.error(md(desk.refusal), icon=":material/error:")
        desk.refusal = ""


st.html(style_sheet("teaching"))
page_title("My talk")
if talk := mine.talk():
    say("{}. Page Down alone takes you through them.", counted(len(talk.steps), "step"))
else:
    say("Set any page up as you want to show it, and press <b>Add to my talk</b> in its corner.")
show_beginnings(talk)
if talk:
    show_heading(talk)
    for index in range(len(talk.steps)):
        show_step(talk, index)
