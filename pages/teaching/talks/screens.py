"""A lesson as screens that need no Python: each step's scene is called, and its frames are kept."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from milcore.bags import DataError, Progress
from pages.common.compute import Compute
from pages.common.packing import packed_stage
from pages.teaching.lessons.file import Lesson, LessonStep, Setup
from pages.teaching.lessons.guide import screen
from pages.teaching.lessons.views import facts_of, screen_of

Slide = dict[str, Any]


def screens_of(lesson: Lesson, progress: Progress) -> list[Slide]:
    """Return a lesson's screens. Each has a ``stage``, and a ``name`` such as 7 or 7b as its anchor."""
    screens, compute = [], Compute()
    for index, step in enumerate(lesson.steps):
        progress(index / len(lesson.steps))
        try:
            own = (
                list(_task(lesson, step, compute))
                if isinstance(step, LessonStep)
                else [{"stage": _stage(lesson, step.show, compute)}]
            )
        except DataError as error:
            raise DataError(f"Step {index + 1}: {error}") from None
        for letter, each in zip(["", *ascii_lowercase[1:]], own, strict=False):
            screens.append(screen(lesson, index) | {"name": f"{index + 1}{letter}"} | each)
    return screens


def _task(lesson: Lesson, step: LessonStep, compute: Compute) -> Iterator[Slide]:
    """Put the question on the step's first view, and the explanation on its second."""
    before, known = (facts_of(lesson, setup, compute, step.quoted) for setup in (step.show, step.then))
    known |= {f"before.{name}": value for name, value in before.items()}
    if failed := [claim.written for claim in step.claims if not claim.holds(known)]:
        raise DataError(f"The claim “{failed[0]}” does not hold, so the explanation would be wrong.")
    words = {"ask": step.ask.html(known), "explain": step.explain.html(known)}
    question = words | {"choices": step.choices, "answer": step.answer, "before": 0}
    for setup, state in ((step.show, "open"), (step.then, "answered")):
        stage = _stage(lesson, setup, compute)
        still = {"stage": stage, "span": [stage["position"]] * 2}
        yield still | {"question": question | {"state": state}, "isVariant": state == "open"}


def _stage(lesson: Lesson, setup: Setup, compute: Compute) -> dict[str, Any]:
    shown, settings = screen_of(lesson, setup, compute)
    if not shown.frames:
        raise DataError("Its page shows no picture with these settings. Open the step to see why.")
    return packed_stage(shown, settings.scene) | {"position": shown.position(settings)}
