"""The lesson that a visitor is taking. The setting ``lesson`` holds its name and step, as in "dial.2"."""

from dataclasses import dataclass, field

import streamlit as st

from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons import shelf as lesson_shelf
from pages.teaching.lessons.file import VISITORS_OWN, Lesson, LessonStep, Setup
from pages.teaching.lessons.visit import Visit


@dataclass
class Run:
    name: str
    lesson: Lesson
    index: int
    visit: Visit
    predictions: dict[int, bool] = field(default_factory=dict)
    """Whether the first prediction at each step was right."""
    setups: int = 0
    """How often a view has been set up."""


@dataclass
class Course:
    """A visitor's way through the lessons."""

    run: Run | None = None
    next_page: str = ""
    finished: dict[str, list[bool]] = field(default_factory=dict)
    just_finished: str = ""
    refusal: str = ""
    """Why the latest upload is not a lesson."""


def current_run() -> Run | None:
    """Follows the setting, which a link or the Back button may have changed."""
    if not (wanted := view.get("lesson")):
        return None
    name, _, step = wanted.rpartition(".")
    name, index = (name, int(step[:6]) - 1) if name and step.isdecimal() else (wanted, 0)
    lesson, run = lesson_shelf.load(name), view.kept(Course).run
    index = min(max(index, 0), len(lesson.steps) - 1)
    if run is None or (run.name, run.lesson) != (name, lesson):
        run = view.kept(Course).run = Run(name, lesson, index, Visit(lesson.steps[index]))
    elif run.index != index:
        run.index, run.visit = index, Visit(lesson.steps[index])
    return run


def start(name: str, lesson: Lesson) -> None:
    run = view.kept(Course).run = Run(name, lesson, 0, Visit(lesson.steps[0]))
    set_up(run)


def go_to(run: Run, index: int) -> None:
    run.index, run.visit = index, Visit(run.lesson.steps[index])
    set_up(run)


def reveal(run: Run, index: int, choice: int | None = None) -> None:
    """Take a prediction, or make the step's change for the student. A second click changes nothing."""
    if run.index == index and not run.visit.is_revealed:
        run.visit.choice, run.visit.is_revealed = choice, True
        if choice is not None:
            run.predictions.setdefault(index, choice == run.visit.step.answer)
        set_up(run)


def set_up(run: Run) -> None:
    setup = run.visit.setup
    section = {"section": setup.section} if setup.section else {}
    view.show({**setup.settings, **section, "lesson": f"{run.name}.{run.index + 1}"}, setup.page)
    run.setups += 1
    view.kept(Course).next_page = setup.page


def leave() -> None:
    view.update(lesson=None)
    view.kept(Course).run = None


def finish(run: Run) -> None:
    course = view.kept(Course)
    course.finished[run.name] = list(run.predictions.values())
    course.just_finished, course.next_page = run.name, "lessons"
    leave()
    view.use_examples()


def turn_page(current: str) -> None:
    """Go to the page that a click has set up. Streamlit cannot do that from the click's own handler."""
    state, course = view.current(), view.kept(Course)
    page, course.next_page = course.next_page or current, ""
    if page != current:
        st.switch_page(ENTRIES[page].page(), query_params=state.shared | state.own[page])


def differences(step: LessonStep, setup: Setup) -> list[str]:
    """The settings in which the visitor's view is not this one of the step's two."""
    state = view.current()
    if state.page != setup.page:
        return ["page"]
    wanted = {name: view.as_text(value) for name, value in setup.settings.items()}
    actual = state.shared | state.own[state.page]
    # Looking around the page is free, unless the step is about going somewhere on it.
    free = {name for name in view.PLACE if step.show.settings.get(name) == step.then.settings.get(name)}
    free |= {*VISITORS_OWN, *({"step"} if "scene" in wanted else ()), *(set(view.PLACE) - wanted.keys())}
    return [
        name for name in wanted | actual if name not in free and wanted.get(name, "") != actual.get(name, "")
    ]
