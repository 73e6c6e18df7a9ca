"""The one picture component. It never blanks, reports clicks and drags, and steps through frames itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from milcore.bags import DataError
from pages.common import Page, Pointer, Screen
from pages.common.data.sources import DRAWN
from pages.common.packing import packed_stage
from pages.common.screen import Move
from pages.common.settings import PLOT_SETTINGS, SOURCE_SETTINGS, S, changes
from pages.drawing import Study
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import offer_example
from pages.kit.settings import view
from pages.kit.settings.events import Handler, mount


def play(page: Page[S], study: Study | None, settings: S) -> Screen:
    """Call the open scene, draw its screen, and let its moves change the visitor's settings."""
    run = view.run()
    run.settings = settings
    run.screen = screen = page.screen(study, settings, compute)
    run.facts |= screen.facts
    if screen.remark:
        offer_example(screen.remark)
    if screen.caution:
        st.warning(md(screen.caution), icon=":material/warning:")
    if not screen.has_picture:
        for frame in screen.frames:
            say("{}", frame.sentence)
        return screen
    state, position = view.current(), screen.position(settings)
    place = (state.page, settings.scene, view.get("lesson"))

    def go_to_frame(event: Pointer) -> None:
        # The event may come after a click that has opened another scene, or another step of a talk.
        if (state.page, view.get("scene"), view.get("lesson")) == place:
            view.update(frame=event.id + 1)

    # A drawing is all edits, and keeps them.
    given = state.given_edits or (settings.edits if settings.data == DRAWN else "")

    def undo(_: Pointer) -> None:
        view.update(moves=None, edits=given or None)

    handlers: dict[str, Handler] = {
        kind: partial(_make_move, page, move) for kind, move in screen.moves.items()
    }
    if not (screen.editor or screen.scrolls):
        handlers |= {"frame": go_to_frame, "set": lambda event: view.update(**dict([event.id]))}
        handlers["undo"] = undo
        state.own[state.page]["frame"] = str(position + 1)
    can_undo = bool(settings.moves) or settings.edits != given
    bar = {"tools": screen.tools, "tool": settings.edit, "canUndo": can_undo}
    identity = repr([view.get(name) for name in page.rewinding(settings.scene)])
    draw(
        screen,
        settings.scene,
        handlers,
        position,
        identity,
        bar if screen.tools or screen.on_choose else None,
    )
    return screen


def draw(
    screen: Screen,
    name: str,
    handlers: Mapping[str, Handler] = {},
    position: int = 0,
    run: str = "",
    bar: Any = None,
) -> None:
    """Put a screen on the page. Handlers change the view, and call nothing in Streamlit."""
    revision = repr([view.get(each) for each in (*SOURCE_SETTINGS, *PLOT_SETTINGS)])
    data = packed_stage(screen, name, handlers, run, revision)
    data |= {"position": position, "bar": bar, "present": view.get("present"), "lesson": view.get("lesson")}
    mount("stage", f"stage-{name}", data, handlers)


@dataclass
class _Drag:
    move: Move | None = None
    """The move of the screen on which the drag began. Moving an instance may change the screen's units."""


def _make_move(page: Page[Any], move: Move, event: Pointer) -> None:
    state, drag = view.current(), view.kept(_Drag)
    drag.move = drag.move if event.continued and drag.move else move
    before = page.read(state.texts)
    try:
        view.update(**changes(before, drag.move(before, event)))
    except DataError as error:
        state.notice = str(error)
