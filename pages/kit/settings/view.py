"""What one visitor is looking at: named settings, held as text and mirrored in the URL.

Widgets, presets, clicks in plots, lessons and links all write to this one store, which is why widgets are
not bound to the URL one by one.
"""

import threading
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

GENERATOR_SETTINGS = ("bags", "m", "alpha", "size", "spread", "separation", "digit")
DATA_SETTINGS = ("data", *GENERATOR_SETTINGS, "seed", "sample", "edits", "scale", "x", "y", "positive")
DISTANCE_SETTINGS = ("metric", "ground", "position", "penalty")
SHARED = frozenset((*DATA_SETTINGS, *DISTANCE_SETTINGS, "present", "lesson"))
"""These follow the visitor from page to page. Any other setting belongs to one page."""

TIED_TO_DATA = ("step", "a", "b", "bag", "start", "restart")
"""Page settings that point into the data, and mean nothing once it changes."""

DRAWN = "drawn"
"""The data set that starts empty."""

LINK_VERSION = "1"
# Servers and proxies refuse request lines much longer than this.
LONGEST_LINK = 6000
TOO_LARGE = {"data": "too-large"}
"""What the address bar shows in place of settings that do not fit."""
_MEANWHILE = "This is the page's example."


@dataclass
class View:
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    own: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    example: dict[str, str] = field(default_factory=dict)
    """The page's first preset, which holds until the visitor chooses data."""
    facts: dict[str, Any] = field(default_factory=dict)
    """The numbers that the page computed in this run."""
    memory: dict[str, Any] = field(default_factory=dict)
    """Whatever else lasts for the visit and is not part of a link."""
    written: deque[tuple[str, dict[str, str]]] = field(default_factory=lambda: deque(maxlen=30))
    dragging: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)

    def holder(self, name: str) -> dict[str, str]:
        return self.shared if name in SHARED else self.own[self.page]

    def link_settings(self) -> dict[str, str]:
        return ({} if "data" in self.shared else self.example) | self.shared | self.own[self.page]


_thread = threading.local()


def current() -> View:
    # Streamlit may abandon a run at any access to its session state. Asking once keeps a handler atomic.
    context = get_script_run_ctx()
    if getattr(_thread, "context", None) is not context:
        _thread.view, _thread.context = st.session_state.setdefault("_view", View()), context
    return _thread.view


def get(name: str, default: str = "") -> str:
    view = current()
    fallback = default if "data" in view.shared else view.example.get(name, default)
    return view.holder(name).get(name, fallback)


def update(**settings: Any) -> None:
    """Change settings. None returns one to its default."""
    view = current()
    for name, value in settings.items():
        if value is None:
            view.holder(name).pop(name, None)
        else:
            view.holder(name)[name] = as_text(value)


def as_text(value: Any) -> str:
    """
    >>> as_text(True), as_text(0.1 + 0.2), as_text(15.0), as_text(["a", "b"])
    ('1', '0.3', '15', 'a,b')
    """
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def keep_example() -> None:
    """Make the page's example the visitor's own choice, so that it follows them to other pages."""
    view = current()
    if "data" not in view.shared:
        update(**{name: get(name) for name in view.example})


def change_data(**settings: Any) -> None:
    """Change the data set or how it is drawn from its generator, and forget what pointed into the old one."""
    view = current()
    keep_example()
    _set_edits_aside()
    update(**dict.fromkeys(DATA_SETTINGS if "data" in settings else ("edits",)) | settings)
    for own in view.own.values():
        for name in TIED_TO_DATA:
            own.pop(name, None)


def _set_edits_aside() -> None:
    """So that the sidebar can offer them again."""
    view = current()
    if "edits" in view.shared:
        view.memory["edited"] = {name: view.shared[name] for name in DATA_SETTINGS if name in view.shared}
        if view.shared.get("data") == DRAWN:
            view.memory["drawing"] = view.shared["edits"]


def show(settings: Mapping[str, Any], page: str | None = None) -> None:
    """Replace a page's settings, as a preset or a lesson does. The data changes only if they name some."""
    view = current()
    if "data" in settings:
        change_data(data=settings["data"])
    update(**dict.fromkeys(DISTANCE_SETTINGS))
    view.shared.update({name: as_text(value) for name, value in settings.items() if name in SHARED})
    own = {name: as_text(value) for name, value in settings.items() if name not in SHARED}
    view.own[view.page if page is None else page] = own


def use_examples() -> None:
    """Go back to each page's own example."""
    change_data(data=None)
    show({})


def link_settings() -> dict[str, str]:
    """Everything that a fresh browser needs to show this view."""
    return current().link_settings()


def publish(**facts: Any) -> None:
    """Make the page's numbers known to lessons and tests."""
    current().facts.update(facts)


def entered() -> bool:
    return getattr(_thread, "entered", False)


def enter(page: str) -> None:
    """Begin a run. The URL wins if it is news: a first visit, a followed link, or the Back button."""
    view, url = current(), st.query_params.to_dict()
    # A quick second action still carries the URL from before the first.
    echo = page == view.page and (page, url) in view.written
    echo |= bool(view.written) and url == view.written[-1][1]
    if getattr(get_script_run_ctx(), "is_history_navigation", False) or (url and not echo):
        _adopt(url, page)
    view.dragging &= page == view.page
    view.page, view.example, view.facts = page, {}, {}
    _thread.entered = True
    write_url()


def _adopt(url: dict[str, str], page: str) -> None:
    view = current()
    settings = view.memory.get("too large", url) if url == TOO_LARGE else url
    if settings.get("v", LINK_VERSION) != LINK_VERSION:
        settings, view.memory["notice"] = {}, f"This link is from another version of milcore. {_MEANWHILE}"
    elif settings is url and len(urlencode(url)) > 4 * LONGEST_LINK:
        settings, view.memory["notice"] = {}, f"This link is longer than any that milcore makes. {_MEANWHILE}"
    _set_edits_aside()
    view.shared = {name: value for name, value in settings.items() if name in SHARED}
    view.own[page] = {name: value for name, value in settings.items() if name not in SHARED and name != "v"}
    if view.shared.get("present", "").lower() == "true":
        view.shared["present"] = "1"


def link_query(settings: Mapping[str, str]) -> str:
    """An address without ``v``, as the address bar shows it, is of version 1 too.

    >>> link_query({"data": "drawn", "edits": "1~n1_2_3"})
    'v=1&data=drawn&edits=1~n1_2_3'
    """
    return urlencode({"v": LINK_VERSION, **settings})


def fits_a_link(settings: Mapping[str, str]) -> bool:
    return len(link_query(settings)) <= LONGEST_LINK


def write_url() -> None:
    view = current()
    if view.dragging:
        return
    settings = view.shared | view.own[view.page]
    if not fits_a_link(settings):
        view.memory["too large"], settings = settings, TOO_LARGE
    # What Streamlit holds to be the URL may be older than what the browser shows.
    is_new = bool(view.written) and view.written[-1][1] != settings
    if is_new or settings != st.query_params.to_dict():
        st.query_params.from_dict(settings)
    if not view.written or view.written[-1] != (view.page, settings):
        view.written.append((view.page, settings))
