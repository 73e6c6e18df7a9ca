"""The Exercises page: one question, its inputs, and the verdict."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from markupsafe import Markup

from milcore.bags import DataError
from pages.kit.drawing.figure import Figure
from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import prose
from pages.kit.settings import controls, view
from pages.teaching.exercises.parts import Exercise, Field, Question

_HALF_HEIGHT = 270


@dataclass(frozen=True)
class Attempt:
    is_right: bool
    message: str


@dataclass
class _Answers:
    by_task: dict[str, tuple[str, dict[int, Attempt]]] = field(default_factory=dict)
    unreadable: str = ""


def show_exercise(exercise: Exercise, identity: str) -> None:
    """``identity`` tells this exercise from all others, so that each keeps its own answers."""
    attempts = _attempts(identity)
    marks = {True: " :material/check_circle:", False: " :material/close:"}
    titles = {
        str(part): question.name + (marks[attempts[part].is_right] if part in attempts else "")
        for part, question in enumerate(exercise.questions, 1)
    }
    part = controls.read_number("part", 1, 1, len(titles))
    with st.container(horizontal=True, gap="xsmall"):
        for name, title in titles.items():
            kind: Any = "primary" if name == str(part) else "secondary"
            st.button(title, key=f"part-{name}", type=kind, on_click=view.update, kwargs={"part": name})
    question = exercise.questions[part - 1]
    picture, work = st.columns((2, 3), gap="medium")
    with work, st.container(key="question"):
        _write(exercise.given)
        say("{}", question.prompt)
        given = _ask(question, f"{identity}-{part}", attempts, part)
        if attempt := attempts.get(part):
            _respond(question, attempt, part if part < len(titles) else None)
    figures = _figures(question, given, attempt)
    with picture:
        plot(figures, "exercise", columns=(1,), areas=[str(row) for row in range(len(figures))])
    view.publish(right=sum(each.is_right for each in attempts.values()), tried=len(attempts))


def _figures(question: Question, given: list[Any], attempt: Attempt | None) -> list[Figure]:
    """A wrong answer stays in view, since the message is about it, with the solution below."""
    first, *others = question.worked_figures if attempt else question.figures
    if question.sketch is None or (attempt and not attempt.message):
        return [first, *others]
    blank = question.figures[0]
    own: Figure = blank | {"data": [*question.sketch(*given), *blank["data"]]}
    if attempt is None or attempt.is_right:
        return [own, *others]
    own["layout"] = own["layout"] | {"title": own["layout"]["title"] | {"text": "Your answer"}}
    return [each | {"layout": each["layout"] | {"height": _HALF_HEIGHT}} for each in (own, first)]


def _attempts(identity: str) -> dict[int, Attempt]:
    """The latest attempt at each part. Only one exercise of each task is remembered."""
    tasks = view.kept(_Answers).by_task
    task = identity.split("-")[0]
    if task not in tasks or tasks[task][0] != identity:
        tasks[task] = (identity, {})
    return tasks[task][1]


def _write(html: Markup) -> None:
    st.html(sentence('<div class="mil-work">{}</div>', html))


def _ask(question: Question, key: str, attempts: dict[int, Attempt], part: int) -> list[Any]:
    keys = [f"answer-{key}-{number}" for number in range(len(question.fields))]
    answers = view.kept(_Answers)

    def check() -> None:
        try:
            fault = question.fault(*(st.session_state[name] for name in keys))
        except DataError as error:
            answers.unreadable = str(error)
        else:
            attempts[part] = Attempt(fault is None, "Right." if fault is None else f"Not quite. {fault}")

    def give_up() -> None:
        attempts.setdefault(part, Attempt(False, ""))

    # A form lets Enter check what was typed. Choices stay outside one, so that the picture follows them.
    is_typed = question.sketch is None
    button: Any = st.form_submit_button if is_typed else st.button
    frame = st.form(f"form-{key}", border=False) if is_typed else st.container()
    with frame, st.container(horizontal=True, vertical_alignment="bottom"):
        given = [_input(each, name) for each, name in zip(question.fields, keys, strict=True)]
        button("Check", key="check", type="primary", on_click=check)
        button("Show the solution", key="give-up", type="tertiary", on_click=give_up)
    if answers.unreadable:
        st.info(md(answers.unreadable), icon=":material/edit:")
        answers.unreadable = ""
    elif question.fields[0].kind == "number" and part not in attempts:
        with prose("typing"):
            st.caption("A fraction will do, or a decimal with at least two significant digits.")
    return given


def _input(field: Field, key: str) -> Any:
    if field.kind == "number":
        return st.text_input(field.label, key=key, max_chars=40, autocomplete="off", width=200)
    if field.kind == "matrix":
        return st.text_area(field.label, field.initial, key=key, height=165, width=260)
    mode: Any = "single" if field.kind == "one" else "multi"
    options = range(len(field.options))
    return st.pills(field.label, options, selection_mode=mode, format_func=field.options.__getitem__, key=key)


def _respond(question: Question, attempt: Attempt, part_before_next: int | None) -> None:
    if attempt.is_right:
        st.success(attempt.message, icon=":material/check_circle:")
        with st.expander("Compare with the worked step"):
            _write(question.working)
    else:
        if attempt.message:
            st.warning(md(attempt.message), icon=":material/cancel:")
        _write(question.working)
    if part_before_next is not None:
        st.button("Next question", key="next", on_click=view.update, kwargs={"part": part_before_next + 1})
