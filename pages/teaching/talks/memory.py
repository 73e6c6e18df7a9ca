"""What outlasts a reload, in the visitor's own browser: progress, their talk, and edits that it put aside."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson
import streamlit as st

from pages.drawing.text import counted
from pages.kit import internals
from pages.kit.settings import view
from pages.kit.settings.events import Pointer, mount
from pages.teaching.lessons.run import Course, leave
from pages.teaching.lessons.saved_state import SavedVisitorState, edited_data, take_back
from pages.teaching.talks import mine

_DAMAGE = (ValueError, TypeError, KeyError, AttributeError)
"""A kept text that raises one of these is forgotten."""


@dataclass
class _Visit:
    name: str = field(default_factory=secrets.token_hex)
    session: str = field(default_factory=internals.session_id)


def remember() -> None:
    """Give the browser what it should keep. On a new visit it first hands back whatever else it has."""
    course, unkept = view.kept(Course), len(mine.steps()) - len(_keepable_steps())
    choices = {name: list(choices.items()) for name, choices in course.choices.items()}
    shared = {
        "finished": course.finished,
        "reached": course.reached,
        "choices": choices,
        "talk": _kept_talk(),
    }
    own = {"edits": edited_data(course.saved), "unkept": unkept}
    data = {
        "visit": view.kept(_Visit).name,
        "isAwaited": course.awaits_talk,
        "forAllTabs": orjson.dumps(shared | {"is_saved": mine.is_saved() and not unkept}).decode(),
        "forThisTab": orjson.dumps(own).decode(),
    }
    with st.container(key="unseen"):
        mount("memory", "memory", data, {"recall": _recall, "follow": _follow, "full": _warn_of_full_storage})


def _warn_of_full_storage(_: Pointer) -> None:
    view.kept(mine.Desk).refusal = "This browser does not keep the talk. Save it before you close the tab."


def _kept_talk() -> dict[str, Any] | None:
    talk, steps = mine.talk(), _keepable_steps()
    return talk.table | {"step": steps} if talk and steps else None


def _keepable_steps() -> list[mine.Step]:
    """Return the steps without uploaded data, which is never left behind in a browser."""
    return [
        step
        for step in mine.steps()
        if all(step.get(part, {}).get("data") != "upload" for part in ("show", "then"))
    ]


def _recall(event: Pointer) -> None:
    """Give a new visit what the last one left. What it has done already wins."""
    course, (for_all_tabs, for_this_tab) = view.kept(Course), event.id
    if view.kept(_Visit).session != internals.session_id():
        # The server still had this visit, and what the browser keeps came from it.
        _follow(Pointer(0, 0, id=for_all_tabs))
        return
    is_giving, course.has_recalled = course.awaits_talk, True
    if is_giving:
        course.saved = SavedVisitorState.take(with_view=False)
    _take_over(for_all_tabs, mine.steps())
    # Undo must not lead back to before the talk was handed over.
    view.kept(mine.Desk).earlier.clear()
    with suppress(*_DAMAGE):
        take_back((kept := orjson.loads(for_this_tab))["edits"], course.saved)
        if count := kept["unkept"]:
            view.kept(mine.Desk).refusal = (
                f"The browser keeps no uploaded data, so the reload took {counted(count, 'step')} out of "
                "your talk. Open the saved talk to get all of it back."
            )
            if is_giving:
                leave()
                course.next_page = "talk"


def _follow(event: Pointer) -> None:
    """Take over what another tab has kept, whose talk is the newer one."""
    keepable = _keepable_steps()
    _take_over(event.id, [step for step in mine.steps() if step not in keepable])


def _take_over(text: str, added: list[mine.Step]) -> None:
    """Adopt the kept progress and the kept talk, followed by steps that the browser did not have."""
    with suppress(*_DAMAGE):
        _add_progress(kept := orjson.loads(text))
        if kept["talk"] != _kept_talk():
            table = kept["talk"] or {"title": "", "step": []}
            mine.change(
                table["step"] + added, title=table["title"] or "My talk", summary=table.get("summary")
            )
        if kept.get("is_saved") and not added:
            mine.mark_saved(mine.talk())


def _add_progress(kept: dict[str, Any]) -> None:
    course = view.kept(Course)
    course.finished = {
        name: [*map(bool, marks)] for name, marks in kept["finished"].items()
    } | course.finished
    course.reached = {name: int(index) for name, index in kept["reached"].items()} | course.reached
    for name, pairs in kept["choices"].items():
        earlier = {int(step): int(choice) for step, choice in pairs}
        course.choices[name] = earlier | course.choices.get(name, {})
