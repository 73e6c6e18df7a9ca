"""What the browser's guide needs to know of a step, in the dashboard and in the offline file."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from markupsafe import escape

from pages.kit.computing.compute import Ahead
from pages.kit.settings import view
from pages.kit.settings.events import Pointer, mount
from pages.teaching.lessons import run as lesson_run
from pages.teaching.lessons.file import VISITORS_OWN, Lesson, Setup, TalkStep
from pages.teaching.lessons.views import screen_of

_AHEAD, _AHEAD_SECONDS = ThreadPoolExecutor(1), 15


def outline(lesson: Lesson) -> dict[str, Any]:
    steps = [
        {"title": lesson.title_of(index), "part": step.part, "optional": step.optional}
        for index, step in enumerate(lesson.steps)
    ]
    return {"title": lesson.title, "steps": steps}


def screen(lesson: Lesson, index: int) -> dict[str, Any]:
    """Describe a step, without its notes. Frames count from 0, and all texts but the title are HTML."""
    step = lesson.steps[index]
    found: dict[str, Any] = {"index": index, "title": lesson.title_of(index), "caption": escape(step.caption)}
    if isinstance(step, TalkStep):
        found |= {"span": [frame - 1 for frame in step.frames], "slide": step.slide}
        if question := step.question:
            words = {"ask": escape(question.ask), "explain": escape(question.explain)}
            found["question"] = vars(question) | words | {"before": question.before - 1}
    return found


def mount_guide(run: lesson_run.Run) -> None:
    """Draw the talk's bar. At a step with a panel of its own, it only hears Page Down and Page Up."""
    lesson, index, visit = run.lesson, run.index, run.visit
    here: dict[str, Any] = screen(lesson, index) | {"keysOnly": visit is not None}
    if _has_changed(lesson.steps[index].show):
        here.pop("question", None)  # Its answer is for the step's own settings.
    before = (index, False) if visit and visit.is_revealed else (lesson.neighbour(index, -1), True)
    after = (index, True) if visit and not visit.is_revealed else (lesson.neighbour(index, 1), False)
    for name, place in (("previous", before), ("next", after)):
        if place[0] is not None:
            here[name] = {"title": lesson.title_of(place[0]), "place": place}
    # A reload or a link may open a step in its middle.
    is_fresh = run.is_fresh and view.get("frame") in ("", str(here.get("span", [0])[0] + 1))
    data = {"screen": here, "outline": outline(lesson), "isFresh": is_fresh}
    data |= {"lesson": view.get("lesson"), "setups": run.setups}

    def turn(event: Pointer) -> None:
        lesson_run.go_to(run, min(max(event.id[0], 0), len(lesson.steps) - 1), event.id[1])

    mount("talk", "talk", data, {"turn": turn, "leave": lambda _: lesson_run.leave()})


def _has_changed(setup: Setup) -> bool:
    state, wanted = view.current(), setup.settings
    actual = state.texts
    names = (wanted.keys() | actual.keys()) - {*view.PLACE, *VISITORS_OWN}
    usual = {} if "data" in wanted else state.example
    return any((usual | wanted).get(name) != (usual | actual).get(name) for name in names)


def work_ahead(run: lesson_run.Run) -> None:
    """Fill the cache for the next step while this one is talked about. Its page will report any fault."""
    index = run.lesson.neighbour(now := run.index, 1)
    if index is not None and index != run.prepared and not (setup := run.lesson.steps[index].show).is_private:
        run.prepared, ahead = index, Ahead(_AHEAD_SECONDS)
        _AHEAD.submit(lambda: run.index == now and screen_of(run.lesson, setup, ahead))
