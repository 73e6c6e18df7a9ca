"""The lesson that a visitor is taking. The setting ``lesson`` holds its name and step, as in "dial.2"."""

from dataclasses import dataclass, field

import streamlit as st

from pages.common.settings import DATA_SETTINGS
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons import shelf as lesson_shelf
from pages.teaching.lessons.file import VISITORS_OWN, Lesson, LessonStep, Setup, TalkStep
from pages.teaching.lessons.saved_state import SavedVisitorState, lend_uploads
from pages.teaching.lessons.visit import Visit


@dataclass
class Run:
    name: str
    lesson: Lesson
    index: int = 0
    visit: Visit | None = None
    """None at a talk's step, whose frames and question the browser walks through."""
    is_fresh: bool = True
    """Whether the step was entered from its beginning."""
    setups: int = 0
    """How often a view has been set up."""
    what_if: dict[str, str] = field(default_factory=dict)
    """The latest data that a step showed, with the edits that the visitor made to it."""
    prepared: int = 0
    """The latest step whose results were asked for ahead of time."""

    def enter(self, index: int, at_end: bool = False) -> None:
        step = self.lesson.steps[index]
        self.index, self.is_fresh = index, not at_end
        self.visit = Visit(step, is_revealed=at_end) if isinstance(step, LessonStep) else None


@dataclass
class Course:
    """A visitor's way through the lessons."""

    run: Run | None = None
    next_page: str = ""
    choices: dict[str, dict[int, int]] = field(default_factory=dict)
    """By lesson and step, the first prediction."""
    reached: dict[str, int] = field(default_factory=dict)
    """The step that each unfinished lesson has come to."""
    finished: dict[str, list[bool]] = field(default_factory=dict)
    just_finished: str = ""
    refusal: str = ""
    """Why the latest upload is not a lesson."""
    saved: SavedVisitorState | None = None
    """What the visitor had before the talk that is on."""
    has_recalled: bool = False
    """Whether the browser has handed back what it kept from before a reload."""

    @property
    def awaits_talk(self) -> bool:
        is_wanted = view.get("lesson").startswith(f"{lesson_shelf.MINE}.")
        return is_wanted and not self.has_recalled and lesson_shelf.MINE not in lesson_shelf.names()


def current_run() -> Run | None:
    """Return the lesson that the setting names, which a link or the Back button may have changed."""
    course = view.kept(Course)
    if not (wanted := view.get("lesson")):
        _give_back(keep_view=True)
        return None
    name, anchor = (
        wanted.rsplit(".", 1) if "." in wanted and wanted not in lesson_shelf.names() else (wanted, "")
    )
    lesson, run = lesson_shelf.load(name), course.run
    # A step that has been renamed since the link was made gives the first.
    index = int(anchor[:6]) - 1 if anchor.isdecimal() else 0
    index = lesson.anchors.index(anchor) if anchor in lesson.anchors else index
    index = min(max(index, 0), len(lesson.steps) - 1)
    if run is None or (run.name, run.lesson) != (name, lesson):
        run = course.run = Run(name, lesson)
        run.enter(index)
    elif run.index != index:
        run.enter(index)
    if lesson.is_talk:
        course.saved = course.saved or SavedVisitorState.take(with_view=False)
        lend_uploads(lesson)
    course.reached[name] = index
    return run


def start(name: str, lesson: Lesson, index: int | None = None) -> None:
    course = view.kept(Course)
    if index is None:
        index = lesson.neighbour(-1, 1) or 0
        course.choices.pop(name, None)
    if lesson.is_talk:
        course.saved = course.saved or SavedVisitorState.take(with_view=True)
    course.run = Run(name, lesson)
    go_to(course.run, index)


def go_to(run: Run, index: int, at_end: bool = False) -> None:
    run.enter(index, at_end)
    set_up(run)


def reveal(run: Run, index: int, choice: int | None = None) -> None:
    """Take a prediction, or make the step's change for the student. A second click changes nothing."""
    if run.index == index and run.visit and not run.visit.is_revealed:
        run.visit.choice, run.visit.is_revealed = choice, True
        if choice is not None:
            view.kept(Course).choices.setdefault(run.name, {}).setdefault(index, choice)
        set_up(run)


def set_up(run: Run) -> None:
    state, step = view.current(), run.lesson.steps[run.index]
    setup, edits = run.visit.setup if run.visit else step.show, ""
    settings = setup.settings | {"lesson": f"{run.name}.{run.lesson.anchors[run.index]}"}
    if isinstance(step, TalkStep):
        settings["frame"] = str(step.frames[0 if run.is_fresh else 1])
        edits = _carried_edits(run, setup)
        # A step that names no data shows its page's example, and never the visitor's.
        state.shared = {"present": view.get("present", "0") if run.setups else "1"}
    view.show(settings, setup.page)
    if edits:
        state.shared["edits"] = edits
    run.setups += 1
    view.kept(Course).next_page = setup.page


def _carried_edits(run: Run, setup: Setup) -> str:
    """Return the visitor's what-if edits if the next step names the same data. They outlast a slide."""
    state = view.current()
    if run.setups and view.has_chosen_data():
        run.what_if = {} if state.given_edits else _data_settings(state.shared)
    edits = run.what_if.get("edits", "")
    is_same = (
        "edits" not in setup.settings and _data_settings(setup.settings) | {"edits": edits} == run.what_if
    )
    return edits if is_same else ""


def _data_settings(settings: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in settings.items() if name in DATA_SETTINGS}


def leave() -> None:
    view.update(lesson=None)
    course = view.kept(Course)
    run, course.run = course.run, None
    if run and course.saved:
        if run.lesson.neighbour(run.index, 1) is None:
            course.reached.pop(run.name, None)
        course.next_page = "talk" if run.name == lesson_shelf.MINE else "lessons"
    _give_back(keep_view=False)


def finish(run: Run) -> None:
    course, steps = view.kept(Course), run.lesson.steps
    course.finished[run.name] = [
        choice == step.answer
        for index, choice in course.choices.get(run.name, {}).items()
        if index < len(steps) and isinstance(step := steps[index], LessonStep)
    ]
    course.reached.pop(run.name, None)
    course.just_finished, course.next_page = run.name, "lessons"
    leave()
    if not run.lesson.is_talk:
        view.use_examples()


def _give_back(keep_view: bool) -> None:
    course = view.kept(Course)
    if course.saved:
        course.saved.give_back(keep_view)
        course.saved = course.run = None


def turn_page(current: str) -> None:
    """Go to the page that a click has set up. Streamlit cannot do that from the click's own handler."""
    state, course = view.current(), view.kept(Course)
    page, course.next_page = course.next_page or current, ""
    if page != current:
        st.switch_page(ENTRIES[page].page(), query_params=state.shared | state.own[page])


def differences(step: LessonStep, setup: Setup) -> list[str]:
    """Return the settings in which the visitor's view is not this one of the step's two."""
    state = view.current()
    if state.page != setup.page:
        return ["page"]
    wanted, actual, screen = dict(setup.settings), state.texts, view.run().screen
    if screen and wanted.get("frame", "").isdecimal():
        wanted["frame"] = str(min(int(wanted["frame"]), len(screen.frames)))
    # Looking around the page is free, unless the step is about going somewhere on it.
    free = {name for name in view.PLACE if step.show.settings.get(name) == step.then.settings.get(name)}
    free |= {*VISITORS_OWN, *(set(view.PLACE) - wanted.keys())}
    return [
        name for name in wanted | actual if name not in free and wanted.get(name, "") != actual.get(name, "")
    ]
