"""The steps of My talk by part, and the form for the chosen one."""

import re
from functools import partial
from typing import Any

import streamlit as st

from milcore.bags import DataError
from pages.common.settings import LAST_FRAME
from pages.kit.settings import view
from pages.kit.settings.events import mount
from pages.teaching.lessons import run, shelf, slides
from pages.teaching.lessons.file import LONGEST, Lesson, TalkStep
from pages.teaching.lessons.guide import outline
from pages.teaching.talks import mine, thumbnails
from pages.teaching.talks.widgets import button, field, if_current


def show_steps(talk: Lesson) -> None:
    desk, keys = view.kept(mine.Desk), thumbnails.offer(talk)
    desk.chosen = min(desk.chosen, len(keys) - 1)
    tiles = [
        entry | {"key": key, "asks": "ask" in step, "notes": "notes" in step}
        for entry, key, step in zip(outline(talk)["steps"], keys, mine.steps(), strict=True)
    ]
    # An event's id is the edition that the browser showed, and then the action's arguments.
    actions: Any = {"choose": partial(setattr, desk, "chosen"), "move": mine.move, "part": mine.move_part}
    handlers = {kind: partial(_hear, action) for kind, action in actions.items()}
    sorter, form = st.columns((3, 2), gap="medium")
    with sorter:
        mount("sorter", "sorter", {"tiles": tiles, "chosen": desk.chosen, "edition": desk.edition}, handlers)
    with form, st.container(key="step-form", gap="xsmall"):
        mount("thumbnail", "preview", {"key": keys[desk.chosen]}, {})
        _show_form(talk, desk.chosen)


def _hear(action: Any, event: Any) -> None:
    if_current(event.id[0], action, *event.id[1:])


def _show_form(talk: Lesson, index: int) -> None:
    step, written = talk.steps[index], mine.steps()[index]

    def entry(widget: Any, label: str, name: str, read: Any = lambda value: value, **look: Any) -> None:
        # The frames can move the answer's frame, and only a new widget shows a new value.
        key = f"{name}{written.get('frames')}" if name == "before" else name
        field(widget, label, key, lambda value: mine.edit(index, **{name: read(value)}), **look)

    def words(label: str, name: str, widget: Any = st.text_input, **look: Any) -> None:
        entry(
            widget, label, name, str.strip, value=written.get(name, ""), max_chars=LONGEST.get(name), **look
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        places: Any = {"options": range(len(talk.steps)), "format_func": lambda place: str(place + 1)}
        field(
            st.selectbox, "Position", "position", partial(mine.move, index), index=index, width=90, **places
        )
        button("Show", "show", run.start, shelf.MINE, talk, index, icon=":material/play_arrow:")
        button("Delete", "delete", mine.delete, index, icon=":material/delete:")
        about = "An optional step is in the outline, and Page Down skips it."
        entry(st.toggle, "Optional", "optional", value=step.optional, help=about)
    words("Title", "title")
    if "show" not in written:
        words("Text, as Markdown with \\$formulas\\$", "text", st.text_area, height=180)
    words("Caption", "caption")
    words("Notes, which only you see", "notes", st.text_area, height=68)
    has_frames = "show" in written and isinstance(step, TalkStep)
    with st.container(horizontal=True):
        words("Begins a part named", "part")
        if has_frames:
            span = "-".join(str(frame) for frame in written.get("frames", []) if frame < LAST_FRAME)
            span += "-" if written.get("frames", [0])[-1] == LAST_FRAME else ""
            entry(
                st.text_input, "Frames, as in 2-5", "frames", _span, value=span, placeholder="All", width=130
            )
    words("Question", "ask")
    if "ask" in written:
        choices = written.get("choices", [])
        entry(st.text_area, "Choices, one on each line", "choices", _lines, value="\n".join(choices))
        with st.container(horizontal=True):
            if choices:
                entry(
                    st.selectbox, "Answer", "answer", options=choices, index=choices.index(written["answer"])
                )
            if isinstance(step, TalkStep) and step.question and has_frames:
                entry(st.number_input, "Answered by frame", "before", value=step.question.before, width=150)
        words("Explanation", "explain")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _span(text: str) -> list[int]:
    """Read the first frame and the last.

    >>> _span("2-5"), _span("3"), _span("4-"), _span("")
    ([2, 5], [3, 3], [4, 9999], [])
    """
    if not (found := re.fullmatch(r"(?:(\d{1,4})([-–](\d{0,4}))?)?", text.replace(" ", ""))):
        raise DataError("Write the frames as 2-5, as 3, or as 4- for all from the fourth on.")
    return [int(found[1]), int(found[3] or LAST_FRAME if found[2] else found[1])] if found[1] else []


def add_picture(index: int, file: Any) -> None:
    if file:
        title = file.name.rpartition(".")[0][: LONGEST["title"]].strip() or "A picture"
        mine.insert(index, {"title": title, "picture": slides.picture_url(file.getvalue())})
