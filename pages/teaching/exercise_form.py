"""The Exercises page: one question, its inputs, and the verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st
from markupsafe import Markup

from milcore.bags import DataError
from pages.common.screen import Screen
from pages.drawing.figure import Frame
from pages.drawing.shapes import Panel, drawing
from pages.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import prose
from pages.kit.settings import view
from pages.kit.stage import draw
from pages.scenes.exercises.parts import Exercise, Field, Question
from pages.teaching.answers import Answers, fits


@dataclass(frozen=True)
class Attempt:
    is_right: bool
    message: str


@dataclass
class _Notes:
    unreadable: str = ""


def _mark(question: Question, given: list[Any] | None) -> Attempt:
    if given is None:
        return Attempt(False, "")
    fault = question.fault(*given)
    return Attempt(fault is None, "Right." if fault is None else f"Not quite. {fault}")


def show_exercise(
    exercise: Exercise, asked: Sequence[int], part: int, answers: Answers, identity: str
) -> None:
    """Ask the question ``part`` of those ``asked``, counted from 1. ``identity`` names the exercise."""
    attempts = {}
    for each in answers.keys() & set(asked):
        if fits(answers[each], exercise.questions[each - 1].fields):
            with suppress(DataError):
                attempts[each] = _mark(exercise.questions[each - 1], answers[each])
    marks = {True: " :material/check_circle:", False: " :material/close:"}
    with st.container(horizontal=True, gap="xsmall"):
        for each in asked:
            title = exercise.questions[each - 1].name + (
                marks[attempts[each].is_right] if each in attempts else ""
            )
            kind: Any = "primary" if each == part else "secondary"
            st.button(title, key=f"part-{each}", type=kind, on_click=view.update, kwargs={"part": each})
    question, attempt = exercise.questions[part - 1], attempts.get(part)
    picture, work = st.columns((2, 3), gap="medium")
    with work, st.container(key="question"):
        _write(exercise.given)
        say("{}", question.prompt)
        given = _ask(question, f"{identity}-{part}", answers, part, answers[part] if attempt else None)
        if attempt:
            _respond(question, attempt, next((each for each in asked if each > part), None))
    with picture:
        figures = [drawing([panel], question.name) for panel in _panels(question, given, attempt)]
        areas = [str(row) for row in range(len(figures))]
        draw(Screen([Frame("", figures)], columns=(1,), areas=areas, scrolls=True), "exercise")
    view.run().facts.update(right=sum(each.is_right for each in attempts.values()), tried=len(attempts))


def _panels(question: Question, given: list[Any], attempt: Attempt | None) -> Sequence[Panel]:
    """A wrong answer stays in view, since the message is about it, with the solution below."""
    if question.sketch is None or (attempt and not attempt.message):
        return question.worked_figures if attempt else question.figures
    return [question.sketch(*given), *(question.worked_figures if attempt and not attempt.is_right else ())]


def _write(html: Markup) -> None:
    st.html(sentence('<div class="mil-work">{}</div>', html))


def _ask(question: Question, key: str, answers: Answers, part: int, earlier: list[Any] | None) -> list[Any]:
    # A matrix to change starts afresh when an earlier answer has changed it.
    keys = [f"answer-{key}-{number}-{each.initial}" for number, each in enumerate(question.fields)]
    notes = view.kept(_Notes)

    def check() -> None:
        given = [st.session_state[name] for name in keys]
        try:
            question.fault(*given)
        except DataError as error:
            notes.unreadable = f"{error} Your earlier answer stands." if part in answers else str(error)
        else:
            answers[part] = given

    def give_up() -> None:
        answers.setdefault(part, None)

    # A form lets Enter check what was typed. Choices stay outside one, so that the picture follows them.
    is_form = question.sketch is None
    button: Any = st.form_submit_button if is_form else st.button
    frame = st.form(f"form-{key}", border=False) if is_form else st.container()
    with frame, st.container(horizontal=True, vertical_alignment="bottom"):
        given = list(map(_input, question.fields, keys, earlier or [None] * len(keys)))
        button("Check", key="check", type="primary", on_click=check)
        button("Show the solution", key="give-up", type="tertiary", on_click=give_up)
    if notes.unreadable:
        st.info(md(notes.unreadable), icon=":material/edit:")
        notes.unreadable = ""
    elif question.fields[0].kind == "number" and part not in answers:
        with prose("typing"):
            st.caption("A fraction will do, or a number with at least two significant digits.")
    return given


def _input(field: Field, key: str, earlier: Any) -> Any:
    if field.kind == "number":
        return st.text_input(field.label, earlier or "", key=key, max_chars=40, autocomplete="off", width=200)
    if field.kind == "matrix":
        return st.text_area(
            field.label, earlier or field.initial, key=key, max_chars=200, height=165, width=260
        )
    look: Any = {"selection_mode": "single" if field.kind == "one" else "multi", "default": earlier}
    return st.pills(
        field.label, range(len(field.options)), format_func=field.options.__getitem__, key=key, **look
    )


def _respond(question: Question, attempt: Attempt, next_part: int | None) -> None:
    if attempt.is_right:
        st.success(attempt.message, icon=":material/check_circle:")
        with st.expander("Compare with the worked step"):
            _write(question.working)
    else:
        if attempt.message:
            st.warning(md(attempt.message), icon=":material/cancel:")
        _write(question.working)
    if next_part is not None:
        st.button("Next question", key="next", on_click=view.update, kwargs={"part": next_part})
