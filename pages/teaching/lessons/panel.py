"""The panel that guides a lesson on a real page. It takes the room of the navigation and the title."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import DataError
from pages.kit.computing.rehearsal import facts_with
from pages.kit.drawing.text import coloured, sentence
from pages.kit.drawing.theme import GREEN, RED
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import md
from pages.kit.settings import view
from pages.teaching.lessons import run as lesson_run
from pages.teaching.lessons.facts import Claim, Facts, MissingFact
from pages.teaching.lessons.run import Run
from pages.teaching.lessons.shelf import BUNDLED
from pages.teaching.lessons.visit import Message

_STYLE = style_sheet("lesson")


@contextmanager
def lesson_panel() -> Iterator[None]:
    """Goes around a page: the panel stands above it, but can speak only once the page has its numbers."""
    run = _begin()
    if run is None:
        yield
        return
    with st.container(key="lesson", gap=None):
        st.html(_STYLE)
        heading = st.container(
            key="lesson-heading", horizontal=True, vertical_alignment="center", gap="small"
        )
        body = st.container(key="lesson-body", horizontal=True, vertical_alignment="center")
    with heading:
        _show_heading(run)
    yield
    step = run.visit.step
    quoted = {each.name.removeprefix("before.") for each in (*step.ask.references, *step.references)}
    facts = facts_with(view.current(), view.run(), quoted)
    message = run.visit.message(
        facts, *(lesson_run.differences(step, each) for each in (step.show, step.then))
    )
    with body:
        _show_message(run, message)
    with heading:
        if run.name not in BUNDLED:
            _show_facts(run, run.visit.known(facts))


def _begin() -> Run | None:
    state = view.current()
    try:
        run = lesson_run.current_run()
    except DataError as error:
        st.warning(md(error), icon=":material/link_off:")
        lesson_run.leave()
        return None
    # A link that names only the lesson sets its step up. One with a whole view keeps that view.
    if run and not run.setups and "data" not in state.shared:
        lesson_run.set_up(run)
        lesson_run.turn_page(state.page)
    return run


def _show_heading(run: Run) -> None:
    steps = len(run.lesson.steps)
    title = sentence("<b>{}</b> <span>step {} of {}</span>", run.lesson.title, run.index + 1, steps)
    st.html(sentence('<p class="mil-lesson-title">{}</p>', title), width="content")
    _tool("Back", "arrow_back", lesson_run.go_to, run, run.index - 1, disabled=run.index == 0)
    _tool("Again", "replay", lesson_run.go_to, run, run.index)
    _tool("Skip", "arrow_forward", lesson_run.go_to, run, run.index + 1, disabled=run.index == steps - 1)
    _tool("Leave", "close", lesson_run.leave)


def _tool(label: str, icon: str, action: Any, *args: Any, disabled: bool = False) -> None:
    look: dict[str, Any] = {"type": "tertiary", "icon": f":material/{icon}:", "disabled": disabled}
    st.button(label, key=f"lesson-{label.lower()}", on_click=action, args=args, **look)


def _show_message(run: Run, message: Message) -> None:
    step, choice = run.visit.step, run.visit.choice
    lead: str = ""
    if message.kind == "ask":
        lead = sentence('<b class="mil-lesson-cue">{}</b>', "Predict." if step.choices else "Try it.")
    elif message.kind == "explain" and choice is not None and step.answer is not None:
        is_right = choice == step.answer
        lead = (
            coloured("Right.", GREEN)
            if is_right
            else coloured(f"Not quite. The answer is “{step.choices[step.answer]}”.", RED)
        )
    st.html(
        sentence('<p class="mil-lesson-{}" aria-live="polite">{} {}</p>', message.kind, lead, message.text)
    )
    with st.container(key="lesson-actions", horizontal=True, width="content", gap="xsmall"):
        if message.kind == "ask" and step.choices:
            for position, text in enumerate(step.choices):
                _action(md(text), f"choice-{position}", lesson_run.reveal, run, run.index, position)
        elif message.kind == "ask":
            _action("Do it for me", "do", lesson_run.reveal, run, run.index)
        elif message.kind == "astray":
            _action("Restore the step's view", "restore", lesson_run.set_up, run)
        if message.kind == "explain" or run.visit.is_revealed:
            if run.index + 1 < len(run.lesson.steps):
                _action("Next", "next", lesson_run.go_to, run, run.index + 1, type="primary")
            else:
                _action("Finish", "next", lesson_run.finish, run, type="primary")


def _action(label: str, name: str, action: Any, *args: Any, **look: Any) -> None:
    st.button(label, key=f"lesson-{name}", on_click=action, args=args, **look)


def _show_facts(run: Run, facts: Facts) -> None:
    """For whoever is writing the lesson: what it can refer to here, and how its claims fare."""
    with np.printoptions(precision=4, threshold=8, edgeitems=2):
        lines = [f"{name} = {value}" for name, value in facts.items()]
    if run.visit.is_revealed:
        lines += ["", *(f"{claim.written}: {_outcome(claim, facts)}" for claim in run.visit.step.claims)]
    with st.popover("Facts", type="tertiary"):
        st.code("\n".join(lines), None, wrap_lines=True)


def _outcome(claim: Claim, facts: Facts) -> str:
    try:
        return "holds" if claim.holds(facts) else "FAILS"
    except MissingFact as missing:
        return str(missing)
