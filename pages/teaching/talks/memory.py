"""What outlasts a reload, in the visitor's own browser: ticks, predictions, progress and their talk."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field

import orjson
import streamlit as st

from pages.kit.settings import view
from pages.kit.settings.events import Pointer, mount
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import make_lesson
from pages.teaching.lessons.run import Course
from pages.teaching.talks import mine


@dataclass
class _Visit:
    name: str = field(default_factory=secrets.token_hex)


def remember() -> None:
    """Recalling costs a second run of the page, so it waits until the visitor has to do with lessons."""
    if view.current().page in ("lessons", "talk") or view.get("lesson") or mine.talk():
        with st.container(key="unseen"):
            mount("memory", "memory", {"visit": view.kept(_Visit).name, "text": _text()}, {"recall": _recall})


def _text() -> str:
    course, talk = view.kept(Course), mine.talk()
    # Uploaded data is never left behind in a browser.
    steps = [step for step in mine.steps() if "upload" not in _data_of(step)]
    kept = {
        "finished": course.finished,
        "reached": course.reached,
        "choices": {name: list(choices.items()) for name, choices in course.choices.items()},
        "talk": talk and steps and talk.table | {"step": steps},
    }
    return orjson.dumps(kept).decode()


def _data_of(step: mine.Step) -> list[str]:
    return [step.get(part, {}).get("data") for part in ("show", "then")]


def _recall(event: Pointer) -> None:
    """What this visit has done already wins. A text that is damaged is forgotten."""
    course = view.kept(Course)
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        kept = orjson.loads(event.id)
        course.finished = {
            name: [*map(bool, marks)] for name, marks in kept["finished"].items()
        } | course.finished
        course.reached = {name: int(index) for name, index in kept["reached"].items()} | course.reached
        for name, pairs in kept["choices"].items():
            course.choices[name] = {int(step): int(choice) for step, choice in pairs} | course.choices.get(
                name, {}
            )
        if kept["talk"]:
            added, uploads = mine.steps(), talk.uploads if (talk := mine.talk()) else {}
            table = kept["talk"] | {"step": kept["talk"]["step"] + added}
            mine.replace_with(make_lesson(table, uploads, shelf.PAGES))
