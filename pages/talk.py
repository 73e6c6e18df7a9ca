"""A talk of the visitor's own: its steps by part, to arrange, reword, give, save and take home."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from pages.drawing.text import counted
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import page_title
from pages.kit.settings import view
from pages.kit.settings.view_file import MOST_MEGABYTES
from pages.teaching.lessons import run, shelf, slides
from pages.teaching.lessons.file import LONGEST, read_lesson
from pages.teaching.talks import mine
from pages.teaching.talks.editor import add_picture, show_steps
from pages.teaching.talks.widgets import button, field, file_name, offline_button, show_refusal
from pages.teaching.talks.writing import write_lesson


def open_file(file: Any) -> None:
    if file:
        with mine.refusing(f"{file.name}: "):
            mine.replace_with(read_lesson(file.getvalue(), shelf.PAGES))
            mine.mark_saved(mine.talk())


def rename(title: str) -> None:
    mine.change(mine.steps(), keeps_order=True, title=title.strip() or "My talk")


desk, talk = view.kept(mine.Desk), mine.talk()
st.html(style_sheet("teaching", "slide", "sorter"))
page_title("My talk")
if talk:
    with st.container(horizontal=True, vertical_alignment="center"):
        look = {"label_visibility": "collapsed", "max_chars": LONGEST["title"], "width": 300}
        field(st.text_input, "The talk's title", "name", rename, value=talk.title, **look)
        button("Give the talk", "give", run.start, shelf.MINE, talk, type="primary")
        file = (partial(write_lesson, talk), file_name(talk, ".toml"), "application/toml")
        st.download_button("Save", *file, key="save", on_click=mine.mark_saved, args=(talk,))
        offline_button(talk, "mine")
        if any(step.notes for step in talk.steps):
            offline_button(talk, "notes", with_notes=True)
        st.markdown(
            ":green-badge[Saved to a file]" if mine.is_saved() else ":orange-badge[Not saved to a file]"
        )
else:
    say("Set any page up as you want to show it, and press <b>Add to my talk</b> in its corner.")
with st.container(horizontal=True, vertical_alignment="center"):
    after = min(desk.chosen + 1, len(mine.steps()))
    text = {"title": "A slide", "text": "Your words, with **bold** and formulas such as $a^2 + b^2$."}
    button("Add text", "add-text", mine.insert, after, text, icon=":material/add:")
    with st.popover("Add a picture", icon=":material/add:", key=f"new-picture-{desk.edition}"):
        look = {"type": ("png", "jpg", "jpeg"), "max_upload_size": slides.MOST_MEGABYTES}
        field(st.file_uploader, "A PNG or JPEG", "picture", partial(add_picture, after), **look)
    st.button("Undo", key="undo", icon=":material/undo:", on_click=mine.undo, disabled=not desk.earlier)
    st.button("Redo", key="redo", icon=":material/redo:", on_click=mine.redo, disabled=not desk.undone)
    button("Start from the lecture", "from-lecture", mine.replace_with, shelf.load(shelf.LECTURE))
    button("Start from nothing", "clear", mine.change, [], disabled=not talk)
    with st.popover("Open a saved talk", key=f"saved-talk-{desk.edition}"):
        field(
            st.file_uploader, "A talk's file", "file", open_file, type="toml", max_upload_size=MOST_MEGABYTES
        )
with st.container():
    show_refusal()
    if talk and talk.uploads:
        names = md(", ".join(saved.title for saved in talk.uploads.values()))
        st.info(
            f"This talk carries your own data: {names}. Its file holds all of that data, and the offline "
            "file what the pictures show of it. Save the talk before you close this tab."
        )
if talk:
    st.caption(
        f"{counted(len(talk.steps), 'step')}, kept only in this browser and only for "
        f"{md(urlsplit(st.context.url or '').netloc or 'this address')}: save the talk to take it elsewhere. "
        "Drag a step or a part to move it. A new slide follows the chosen step."
    )
    show_steps(talk)
