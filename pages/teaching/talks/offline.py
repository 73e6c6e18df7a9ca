"""A lesson as one HTML file that needs no server: each step's scene is called, and its frames are kept."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from milcore.bags import DataError, Progress
from pages.common import Compute
from pages.common.packing import packed_stage
from pages.drawing.glossary import TERMS
from pages.kit.standalone import standalone_page
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import Lesson, LessonStep, Setup, within
from pages.teaching.lessons.guide import outline, screen
from pages.teaching.lessons.views import facts_of, screen_of


def export(source: str, progress: Progress, with_notes: bool = False) -> bytes:
    """Return the file for ``source``, which is the name of a bundled lesson, or the path of a file."""
    if source not in shelf.BUNDLED and not Path(source).is_file():
        raise DataError(f"{source} is neither a file nor one of {', '.join(shelf.BUNDLED)}.")
    return offline_file(shelf.read(shelf.BUNDLED.get(source) or Path(source)), progress, with_notes)


def offline_file(lesson: Lesson, progress: Callable[[float], Any] = float, with_notes: bool = False) -> bytes:
    """Return the students' file, or the lecturer's, which has the notes on its printed pages."""
    screens: list[dict[str, Any]] = []
    compute = Compute()
    for index, step in enumerate(lesson.steps):
        progress(index / len(lesson.steps))
        shared = screen(lesson, index) | {"name": f"{index + 1}", "notes": step.notes if with_notes else ""}
        with within(f"Step {index + 1}"):
            if isinstance(step, LessonStep):
                asked, answered = _task(lesson, step, compute)
                screens += [shared | asked, shared | answered | {"name": f"{index + 1}b"}]
            else:
                screens.append(
                    shared if step.slide else shared | {"stage": _stage(lesson, step.show, compute)}
                )
    stages = [each["stage"] for each in screens if "stage" in each]
    # Steps that share a scene share its frames.
    contents: dict[str, int] = {}
    for stage in stages:
        stage["content"] = contents.setdefault(stage["content"], len(contents))
    glossary = sorted(((term.milcore, term.meaning) for term in TERMS), key=lambda pair: pair[0].casefold())
    talk = {"outline": outline(lesson), "screens": screens, "contents": list(contents), "glossary": glossary}
    needs = {library for stage in stages for library in stage["needs"]}
    return standalone_page(lesson.title, "offline.js", talk, needs).encode()


def _task(lesson: Lesson, step: LessonStep, compute: Compute) -> Iterator[dict[str, Any]]:
    """Put the question on the step's first view, and the explanation on its second."""
    before, known = (facts_of(lesson, setup, compute, step.quoted) for setup in (step.show, step.then))
    known |= {f"before.{name}": value for name, value in before.items()}
    if failed := [claim.written for claim in step.claims if not claim.holds(known)]:
        raise DataError(f"The claim “{failed[0]}” does not hold, so the explanation would be wrong.")
    words = {"ask": step.ask.html(known), "explain": step.explain.html(known)}
    question = words | {"choices": step.choices, "answer": step.answer, "before": 0}
    for setup, state in ((step.show, "open"), (step.then, "answered")):
        stage = _stage(lesson, setup, compute)
        yield {"stage": stage, "span": [stage["position"]] * 2, "question": question | {"state": state}}


def _stage(lesson: Lesson, setup: Setup, compute: Compute) -> dict[str, Any]:
    shown, settings = screen_of(lesson, setup, compute)
    if not shown.frames:
        raise DataError("Its page shows no picture with these settings. Open the step to see why.")
    return packed_stage(shown, settings.scene) | {"position": shown.position(settings)}
