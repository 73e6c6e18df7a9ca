"""A tab's view, with its uploads, outlasts a reload and a lost connection.

A tab that reconnects gets its session back, and this module decides how long that is kept. A reload starts a
new session, which finds the earlier view by a token that the browser holds in a cookie until it is closed.
Everything stays in memory.
"""

import gc
import secrets
import sys
from collections import deque
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, is_dataclass
from time import time
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import streamlit as st

from pages.kit import internals
from pages.kit.data.uploads import Uploads
from pages.kit.settings import links, view

COOKIE = "milcore-visitor"
SECONDS_AFTER_CLOSING = 120
SECONDS_AFTER_SILENCE = 12 * 3600
MOST_BYTES = 2**30
"""What the views of all absent visitors may hold together."""
# Streamlit keeps 128 disconnected sessions, so no more than that may fit.
_SMALLEST_VIEW = MOST_BYTES // 128
_SECONDS_TO_DISCONNECT = 30


@dataclass
class Visit:
    """One tab. Times are by the wall clock, which goes on while a laptop that is its own server sleeps."""

    browser: str
    state: view.View
    name: str = field(default_factory=secrets.token_hex)
    """What the tab calls itself when it says that it is closing."""
    seen: float = field(default_factory=time)
    closed: float = 0
    size: int = 0
    """In bytes. It is measured when the visitor has gone, and 0 while they are here."""

    @property
    def expiry(self) -> float:
        was_closed = self.closed > self.seen - _SECONDS_TO_DISCONNECT
        return self.seen + (SECONDS_AFTER_CLOSING if was_closed else SECONDS_AFTER_SILENCE)


_by_session: dict[str, Visit] = {}


def arrive(page: str) -> None:
    """Note this tab's view. A new session first takes over the view that its address was made from."""
    browser, session = st.context.cookies.get(COOKIE, ""), internals.session_id()
    if session in _by_session or not isinstance(browser, str):
        return
    if browser and "_view" not in st.session_state and (earlier := _earlier_view(browser, page)):
        st.session_state["_view"] = earlier
    _by_session[session] = Visit(browser, view.current())


def tab_name() -> str:
    visit = _by_session.get(internals.session_id())
    return visit.name if visit else ""


def _earlier_view(browser: str, page: str) -> view.View | None:
    url = st.query_params.to_dict()
    own = [visit for _, visit in _latest_first() if visit.browser == browser and visit.expiry > time()]
    for visit in own:
        if links.latest_address(visit.state) == (page, url):
            if visit.closed:
                visit.seen = 0
            return _successor(visit.state)
    # A link to an upload, as in a second tab or further back in the history, gets that upload alone.
    for visit in own:
        uploads = visit.state.kept.get(Uploads, Uploads())
        if url.get("upload") in uploads.by_name:
            return view.View(kept={Uploads: _copied(uploads)})
    return None


def _latest_first() -> list[tuple[str, Visit]]:
    return sorted(_by_session.copy().items(), key=lambda entry: -max(entry[1].seen, entry[1].closed))


def _successor(state: view.View) -> view.View:
    with state.lock:
        successor = copy(state)
        successor.last_run, successor.dragging = view.Run(), False
        return _copied(successor)


def _copied(value: Any) -> Any:
    """Copy all that a visitor's actions change, and share data and results with the original."""
    if isinstance(value, dict):
        twin = copy(value)
        twin.update({key: _copied(item) for key, item in twin.items()})
        return twin
    if isinstance(value, list):
        return [_copied(item) for item in value]
    if isinstance(value, set | deque):
        return copy(value)
    kind: Any = type(value)
    if kind.__module__.startswith("pages.") and is_dataclass(value) and not kind.__dataclass_params__.frozen:
        value = copy(value)
        vars(value).update(_copied(vars(value)))
    return value


def close(browser: str, name: str) -> None:
    """Hear that a tab is being closed or reloaded. One that sleeps or loses its connection says nothing."""
    for visit in _by_session.copy().values():
        if (visit.browser, visit.name) == (browser, name):
            visit.closed = time()


def sweep(is_connected: Callable[[str], bool]) -> list[str]:
    """Forget the views that have expired, then the oldest until the rest fit. Return their sessions."""
    room, forgotten = MOST_BYTES, []
    for session, visit in _latest_first():
        if is_connected(session):
            visit.seen, visit.size = time(), 0
            continue
        visit.size = visit.size or max(_size(visit.state), _SMALLEST_VIEW)
        if visit.expiry > time() and visit.size <= room:
            room -= visit.size
        else:
            _by_session.pop(session, None)
            forgotten.append(session)
    return forgotten


def _size(state: view.View) -> int:
    """Count the bytes of all that the view keeps, stopping at code, which leads to the whole program."""
    seen: dict[int, Any] = {}
    waiting: list[Any] = [state.kept, state.last_run.study]
    while waiting:
        thing = waiting.pop()
        is_code = isinstance(thing, type | ModuleType | FunctionType | MethodType | FrameType)
        if id(thing) not in seen and not is_code:
            seen[id(thing)] = thing
            waiting += [thing.base] if isinstance(thing, np.ndarray) else gc.get_referents(thing)
    return sum(map(sys.getsizeof, seen.values()))
