"""The Exercises page: one question, its inputs, and the verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from markupsafe import Markup

from milcore.bags import DataError
from pages.common import Pointer, Screen, Settings
from pages.common.moves import choosing, chosen, same_parts
from pages.common.settings import read_settings
from pages.drawing import Frame, Panel, drawing
from pages.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.settings import view
from pages.kit.stage import draw
from pages.scenes.exercises.page import ExerciseSettings
from pages.scenes.exercises.parts import Exercise, Question
from pages.teaching.answers import Answers, fits


@dataclass
class _Notes:
    unreadable: str = ""
    revealed: set[str] = field(default_factory=set)
    """The questions whose solution the student has asked for."""


def show_exercise(exercise: Exercise, settings: ExerciseSettings, answers: Answers, identity: str) -> None:
    """Ask the open question, with a button for each of the others. ``identity`` names the exercise."""
    asked, part, faults = settings.asked(settings.task, exercise), settings.open_part(exercise), {}
    for each in answers.keys() & set(asked):
        if fits(answers[each], exercise.questions[each - 1]):
            with suppress(DataError):
                faults[each] = (
                    "" if answers[each] is None else exercise.questions[each - 1].fault(*answers[each])
                )
    with st.container(horizontal=True, gap="xsmall"):
        for each in asked:
            mark = (
                ""
                if each not in faults
                else " :material/check_circle:"
                if faults[each] is None
                else " :material/close:"
            )
            kind: Any = "primary" if each == part else "secondary"
            title = exercise.questions[each - 1].name + mark
            st.button(title, key=f"part-{each}", type=kind, on_click=view.update, kwargs={"part": each})
    question, key = exercise.questions[part - 1], f"{identity}-{part}"
    earlier = answers[part] if part in faults else None
    is_right = part in faults and faults[part] is None
    is_revealed = not is_right and (faults.get(part) == "" or key in view.kept(_Notes).revealed)
    given = _chosen(question, settings) if settings.moves or not earlier else earlier
    picture, work = st.columns((2, 3), gap="medium")
    with work, st.container(key="question"):
        _write(exercise.given)
        say("{}", question.prompt)
        _ask(question, key, answers, part, given)
        if is_right:
            st.success("Right.", icon=":material/check_circle:")
        elif faults.get(part) and given == earlier:
            st.warning(md(f"Not quite. {faults[part]} {question.hint}"), icon=":material/lightbulb:")
        if is_right or is_revealed:
            with st.expander("The worked step", expanded=is_revealed):
                _write(question.working)
            if later := [each for each in asked if each > part]:
                st.button("Next question", key="next", on_click=view.update, kwargs={"part": later[0]})
    with picture:
        panels = question.worked_figures if is_revealed or is_right else question.figures
        _draw(question, [question.sketch(*given)] if question.sketch and not is_revealed else panels, given)
    view.run().facts.update(right=sum(fault is None for fault in faults.values()), tried=len(faults))


def _chosen(question: Question, settings: Settings) -> list[Any]:
    """Return the answer that the choices in the picture make up. A field for typing has none."""
    cells = chosen(settings, "field", len(question.solution), question.n_options)
    options = [[option for at, option in cells if at == number] for number in range(len(question.solution))]
    return options if question.kind == "many" else [own[-1] if own else None for own in options]


def _draw(question: Question, panels: Sequence[Panel], given: list[Any]) -> None:
    is_single = question.kind == "one"
    toggle = choosing(same_parts(1) if is_single else lambda *_: False)

    def choose(event: Pointer) -> None:
        # An answer that was checked earlier is on screen, but is not among the moves yet.
        shown = [
            f"field.{at}.{each}" for at, own in enumerate(given) for each in ([own] if is_single else own)
        ]
        moves = (
            view.get("moves").split(",")
            if view.get("moves")
            else [each for each in shown if "None" not in each]
        )
        view.update(moves=toggle(Settings(moves=tuple(moves)), event).moves or "none")

    figures = [drawing([panel], question.name) for panel in panels]
    screen = Screen(
        [Frame("", figures)], columns=(1,), areas=[str(row) for row in range(len(figures))], scrolls=True
    )
    draw(screen, "exercise", {"choose": choose})


def _write(html: Markup) -> None:
    st.html(sentence('<div class="mil-work">{}</div>', html))


def _ask(question: Question, key: str, answers: Answers, part: int, given: list[Any]) -> None:
    notes, initial = view.kept(_Notes), question.values.get("initial", "")
    # A matrix to change starts afresh when an earlier answer has changed it.
    name = f"answer-{key}-0-{initial}"

    def check() -> None:
        answer = (
            _chosen(question, read_settings(Settings, view.current().texts)) if view.get("moves") else given
        )
        answer = answer if question.sketch else [st.session_state[name]]
        try:
            question.fault(*answer)
        except DataError as error:
            notes.unreadable = f"{error} Your earlier answer stands." if part in answers else str(error)
        else:
            answers[part] = answer

    def give_up() -> None:
        answers.setdefault(part, None)
        notes.revealed.add(key)

    # A form lets Enter check what was typed.
    with st.form(f"form-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        if question.kind == "number":
            about = "A fraction will do, or a number with at least two significant digits."
            st.text_input("Your answer", given[0] or "", 40, name, help=about, autocomplete="off", width=200)
        elif question.kind == "matrix":
            st.text_area("The matrix after this step", given[0] or initial, 165, 200, name, width=260)
        st.form_submit_button("Check", key="check", type="primary", on_click=check)
        st.form_submit_button("Show the solution", key="give-up", type="tertiary", on_click=give_up)
    if notes.unreadable:
        st.info(md(notes.unreadable), icon=":material/edit:")
        notes.unreadable = ""
