"""The panel that guides a lesson on a real page. It takes the room of the navigation and the title."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import DataError
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import GREEN, RED
from pages.kit.computing.compute import compute
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import md
from pages.kit.settings import view
from pages.scenes import PAGE_NAMES, page_named
from pages.teaching.lessons import run as lesson_run
from pages.teaching.lessons.facts import Claim, Facts, MissingFact
from pages.teaching.lessons.guide import mount_guide, work_ahead
from pages.teaching.lessons.run import Run
from pages.teaching.lessons.shelf import BUNDLED
from pages.teaching.lessons.views import facts_of
from pages.teaching.lessons.visit import Message, Visit

_STYLE, _TALK_STYLE = style_sheet("lesson"), style_sheet("guide", "slide", "talk")


@contextmanager
def lesson_panel() -> Iterator[bool]:
    """Stand above a page, and speak once it has its numbers. Yield False if a slide takes its place."""
    run = _begin()
    if run is None:
        yield True
        return
    if (visit := run.visit) is None:
        with st.container(key="talk-bar", gap=None):
            st.html(_TALK_STYLE)
            mount_guide(run)
        yield not getattr(run.lesson.steps[run.index], "slide", "")
        work_ahead(run)
        return
    with st.container(key="lesson", gap=None):
        st.html(_STYLE)
        heading = st.container(
            key="lesson-heading", horizontal=True, vertical_alignment="center", gap="small"
        )
        body = st.container(key="lesson-body", horizontal=True, vertical_alignment="center")
        keys = st.container()
    with heading:
        _show_heading(run)
    yield True
    step = visit.step
    facts = _facts_on_screen(step.quoted)
    off_show, off_then = (lesson_run.differences(step, each) for each in (step.show, step.then))
    if visit.before is None and off_show and set(off_then) <= set(step.free):
        _catch_up(run, visit)
    message = visit.message(facts, off_show, off_then)
    with body:
        _show_message(run, visit, message)
    with keys:
        mount_guide(run)
    with heading:
        if run.name not in BUNDLED:
            _show_facts(visit, visit.known(facts))


def _facts_on_screen(wanted: set[str]) -> Facts:
    """Return the facts of the open scene, and those wanted from its page's other scenes."""
    shown, page = view.run(), view.current().page
    if shown.screen is None or page not in PAGE_NAMES:
        return shown.facts
    return (
        page_named(page).facts(shown.study, shown.settings, compute, wanted - shown.facts.keys())
        | shown.facts
    )


def _catch_up(run: Run, visit: Visit) -> None:
    """Work out the first view's facts when the second is on screen already, as after a reload or Back."""
    visit.before = facts_of(run.lesson, visit.step.show, compute, visit.step.quoted)
    visit.is_revealed = True


def _begin() -> Run | None:
    state = view.current()
    if view.kept(lesson_run.Course).awaits_talk:
        return None
    try:
        run = lesson_run.current_run()
    except DataError as error:
        st.warning(md(error), icon=":material/link_off:")
        lesson_run.leave()
        return None
    # A link that names only the lesson sets its step up. One with a whole view keeps that view.
    if run and not run.setups and "data" not in state.shared and "frame" not in state.own[state.page]:
        lesson_run.set_up(run)
        lesson_run.turn_page(state.page)
    elif run and run.visit is None:
        run.setups = run.setups or 1
    return run


def _show_heading(run: Run) -> None:
    steps = len(run.lesson.steps)
    title = sentence("<b>{}</b> <span>step {} of {}</span>", run.lesson.title, run.index + 1, steps)
    st.html(sentence('<p class="mil-lesson-title">{}</p>', title), width="content")
    if caption := run.lesson.steps[run.index].caption:
        st.html(sentence("<p>{}</p>", caption), width="content")
    before, after = (run.lesson.neighbour(run.index, change) for change in (-1, 1))
    _tool("Back", "arrow_back", lesson_run.go_to, run, before, disabled=before is None)
    _tool("Again", "replay", lesson_run.go_to, run, run.index)
    _tool("Skip", "arrow_forward", lesson_run.go_to, run, after, disabled=after is None)
    _tool("Leave", "close", lesson_run.leave)


def _tool(label: str, icon: str, action: Any, *args: Any, disabled: bool = False) -> None:
    look: dict[str, Any] = {"type": "tertiary", "icon": f":material/{icon}:", "disabled": disabled}
    st.button(label, key=f"lesson-{label.lower()}", on_click=action, args=args, **look)


def _show_message(run: Run, visit: Visit, message: Message) -> None:
    step, choice = visit.step, visit.choice
    if choice is None:
        choice = view.kept(lesson_run.Course).choices.get(run.name, {}).get(run.index)
    lead: str = ""
    if message.kind == "ask":
        lead = sentence('<b class="mil-lesson-cue">{}</b>', "Predict." if step.choices else "Try it.")
    elif message.kind == "explain" and step.answer is not None and choice is None:
        lead = sentence("<b>The answer is “{}”.</b>", step.choices[step.answer])
    elif message.kind == "explain" and step.answer is not None:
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
        if message.kind == "explain" or visit.is_revealed:
            if (after := run.lesson.neighbour(run.index, 1)) is not None:
                _action("Next", "next", lesson_run.go_to, run, after, type="primary")
            else:
                _action("Finish", "next", lesson_run.finish, run, type="primary")


def _action(label: str, name: str, action: Any, *args: Any, **look: Any) -> None:
    st.button(label, key=f"lesson-{name}", on_click=action, args=args, **look)


def _show_facts(visit: Visit, facts: Facts) -> None:
    """Show whoever is writing the lesson what it can refer to here, and how its claims fare."""
    with np.printoptions(precision=4, threshold=8, edgeitems=2):
        lines = [f"{name} = {value}" for name, value in facts.items()]
    if visit.is_revealed:
        lines += ["", *(f"{claim.written}: {_outcome(claim, facts)}" for claim in visit.step.claims)]
    with st.popover("Facts", type="tertiary"):
        st.code("\n".join(lines), None, wrap_lines=True)


def _outcome(claim: Claim, facts: Facts) -> str:
    try:
        return "holds" if claim.holds(facts) else "FAILS"
    except MissingFact as missing:
        return str(missing)
