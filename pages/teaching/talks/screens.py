"""A lesson as screens that need no Python: each step's page is rehearsed, and what it would show is kept."""

from collections.abc import Iterator
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

import orjson
from markupsafe import escape

from milcore.bags import DataError, Progress
from pages.kit.computing.rehearsal import facts_with, rehearse
from pages.kit.layout.scenes import LAST_FRAME
from pages.kit.settings.view import DATA_SETTINGS, Run
from pages.teaching.lessons.belongings import view_of
from pages.teaching.lessons.file import Lesson, LessonStep, Setup, TalkStep
from pages.teaching.lessons.guide import screen

Screen = dict[str, Any]


def screens_of(lesson: Lesson, progress: Progress) -> list[Screen]:
    """A screen's ``parts`` are stages and pieces of HTML. Its ``name`` is its anchor, such as 7 or 7b."""
    screens = []
    for index, step in enumerate(lesson.steps):
        progress(index / len(lesson.steps))
        try:
            own = list(_task(lesson, step) if isinstance(step, LessonStep) else _walk(lesson, step))
        except DataError as error:
            raise DataError(f"Step {index + 1}: {error}") from None
        for letter, each in zip(["", *ascii_lowercase[1:]], own, strict=False):
            screens.append(screen(lesson, index) | {"name": f"{index + 1}{letter}"} | each)
    return screens


def _walk(lesson: Lesson, step: TalkStep) -> Iterator[Screen]:
    """The step's frames, and then the last of them again at both ends of the page's first slider."""
    run = _rehearsed(lesson, step.show, frame=step.frames[0])
    yield {"parts": _parts(run)}
    name = next((name for name in run.sliders if name not in DATA_SETTINGS), None)
    if name and step.frames[1] == LAST_FRAME:
        for value, caption in run.sliders[name].items():
            with suppress(DataError):
                other = _rehearsed(lesson, step.show, frame=LAST_FRAME, **{name: value})
                yield _still(other) | {"caption": escape(caption), "question": None, "isVariant": True}


def _task(lesson: Lesson, step: LessonStep) -> Iterator[Screen]:
    """The question on the first view, and the explanation on the second."""
    first, second = (_rehearsed(lesson, setup) for setup in (step.show, step.then))
    before = facts_with(view_of(lesson, step.show), first, step.quoted)
    known = facts_with(view_of(lesson, step.then), second, step.quoted)
    known |= {f"before.{name}": value for name, value in before.items()}
    if failed := [claim.written for claim in step.claims if not claim.holds(known)]:
        raise DataError(f"The claim “{failed[0]}” does not hold, so the explanation would be wrong.")
    words = {"ask": step.ask.html(known), "explain": step.explain.html(known)}
    question = words | {"choices": step.choices, "answer": step.answer, "before": 0}
    yield _still(first) | {"question": question | {"state": "open"}, "isVariant": True}
    yield _still(second) | {"question": question | {"state": "answered"}}


def _rehearsed(lesson: Lesson, setup: Setup, **settings: Any) -> Run:
    run = rehearse(view_of(lesson, setup, **settings))
    if run.lacks_data:
        raise DataError(f"Its data, “{setup.settings.get('data')}”, is not here.")
    if not run.stages and not run.said:
        raise DataError("Its page shows no picture with these settings. Open the step to see why.")
    return run


def _still(run: Run) -> Screen:
    position = max((stage["position"] for stage in run.stages), default=0)
    return {"parts": _parts(run), "span": [position, position]}


def _parts(run: Run) -> list[Any]:
    """A scene is its player alone. Any other page is its sentences, tables and figures, in their order."""
    parts: list[tuple[float, Any]] = list(run.said)
    for position, stage in enumerate(run.stages):
        content = orjson.loads(stage["content"]) | {"hears": [], "editor": None}
        unheard = stage | {"content": orjson.dumps(content).decode()}
        if content.get("player"):
            return [unheard]
        parts.append((position + 0.5, unheard))
    return [part for _, part in sorted(parts, key=lambda pair: pair[0])]
