"""What one visitor is looking at: the settings of all pages, held as the text of a link.

Widgets, presets, moves in pictures, lessons and links all write to this one store, which is why widgets are
not bound to the URL one by one. Scenes never see it: they get the typed settings that are read from it.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from pages.common import Compute, Screen, Settings
from pages.common.data.sources import DRAWN
from pages.common.distance import DISTANCE_SETTINGS
from pages.common.settings import DATA_SETTINGS, LAST_FRAME, as_text, as_texts
from pages.drawing import Study
from pages.kit import internals
from pages.scenes import PAGE_NAMES, page_named

State = TypeVar("State")

SHARED = frozenset((*DATA_SETTINGS, *DISTANCE_SETTINGS, "present", "lesson"))
"""These follow the visitor from page to page. Any other setting belongs to one page."""
PLACE = ("scene", "frame")
"""These say where on its page a view is."""


@dataclass
class Run:
    """What one run of a page has shown. An outdated run may still be going, so each thread has its own."""

    study: Study | None = None
    settings: Settings | None = None
    screen: Screen | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    """The screen's facts, and those that the page's script adds."""
    pending: list[Callable[[Compute], Any]] = field(default_factory=list)
    """The work that the screen was drawn without."""
    is_private: bool = False
    """Whether the page works on a file of the visitor's beside the current data."""
    notices: Any = None
    """The place under the title for warnings and questions."""
    waiting: Callable[[str, float, float, str], None] = lambda *_: None
    """Hears the label, finished share, seconds and key of the work that the page waits for."""
    corner: Callable[[], None] = lambda: None
    """Draws further controls beside the link."""


@dataclass
class View:
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    own: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """Each page's own settings, by its name."""
    set_aside: list[dict[str, str]] = field(default_factory=list)
    """The data settings of all edited data that the visitor has left, the latest first."""
    drawing: str = ""
    """The edits of the visitor's own latest drawing."""
    given_edits: str = ""
    """Edits that came with a preset or a lesson, and are not the visitor's."""
    borrowed: dict[str, str] = field(default_factory=dict)
    """The example's settings that were kept with its data. They go when it does."""
    unadjusted: dict[str, str] | None = None
    """The example's data settings, if it became the visitor's data only because they adjusted it."""
    notice: str = ""
    dragging: bool = False
    last_run: Run = field(default_factory=Run)
    kept: dict[type, Any] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def texts(self) -> dict[str, str]:
        """The settings that the visitor has made for the current page."""
        return self.shared | self.own[self.page]

    @property
    def example(self) -> dict[str, str]:
        """The open scene's example, while the visitor has chosen no data."""
        if "data" in self.shared or self.page not in PAGE_NAMES:
            return {}
        return page_named(self.page).example(self.own[self.page].get("scene", ""))

    def holder(self, name: str) -> dict[str, str]:
        return self.shared if name in SHARED else self.own[self.page]

    def link_settings(self) -> dict[str, str]:
        """Return everything that a fresh browser needs to show this view."""
        # A student's answers to exercises are their own.
        own = ("answers", "moves") if self.page == "exercises" else ()
        return {name: text for name, text in (self.example | self.texts).items() if name not in own}


_thread = threading.local()


def current() -> View:
    """Return the view of the visitor whom this thread serves."""
    # Streamlit may abandon a run at any access to its session state. Asking once keeps a handler atomic.
    context = internals.run_context()
    if context is not None and getattr(_thread, "context", None) is not context:
        _thread.view, _thread.context = st.session_state.setdefault("_view", View()), context
    return _thread.view


def begin(run: Run) -> None:
    current().last_run = _thread.run = run


def has_begun() -> bool:
    return hasattr(_thread, "run")


def run() -> Run:
    return _thread.run


def end_if_outdated() -> None:
    """Let Streamlit end this run if the visitor has moved on, so that it changes nothing of the next."""
    st.session_state.get("_view")


def kept(kind: type[State]) -> State:
    """Return the visitor's one instance of a class, for what lasts the visit and is no part of a link."""
    states = current().kept
    return states[kind] if kind in states else states.setdefault(kind, kind())


def get(name: str, default: str = "") -> str:
    view = current()
    return view.holder(name).get(name, view.example.get(name, default))


def update(**settings: Any) -> None:
    """Change settings, and reset those that thereby lose their meaning. None returns one to its default.

    Editing, scaling or plotting an example otherwise makes it the visitor's data, until they change it back.
    """
    view = current()
    if "data" not in view.shared and "data" not in settings and settings.keys() & set(DATA_SETTINGS):
        keep_example()
        view.unadjusted = _data_settings()
    before = {name: get(name) for name in settings}
    for name, value in settings.items():
        if value is not None:
            view.holder(name)[name] = as_text(value)
        elif name in view.example and name not in DATA_SETTINGS:
            view.holder(name)[name] = ""  # Otherwise the example's value would come back.
        else:
            view.holder(name).pop(name, None)
    _reset({name for name in settings if get(name) != before[name]}, spared=settings)
    if _data_settings() == view.unadjusted:
        for name, value in view.borrowed.items():
            if view.holder(name).get(name) == value:
                del view.holder(name)[name]
        view.borrowed, view.unadjusted = {}, None


def _reset(changed: set[str], spared: Collection[str] = ()) -> None:
    view = current()
    for page in view.own.keys() & set(PAGE_NAMES):
        own, is_open = view.own[page], page == view.page
        scenes, scene = page_named(page), page_named(page).scene(own.get("scene", ""))
        lost = scenes.reset_by(changed if is_open else changed & SHARED, scene.name)
        # Other data opens each page afresh, but leaves the visitor on a tab that they have chosen.
        if "data" in changed and (not is_open or scene is scenes.scenes[0]):
            lost.add("scene")
        for name in lost - set(spared if is_open else ()):
            own.pop(name, None)
        if is_open and "frame" not in spared and changed & set(scene.revealed_by):
            own["frame"] = str(LAST_FRAME)


def _data_settings() -> dict[str, str]:
    defaults = {"scale": "auto", "x": "pc", "seed": "0"}
    return defaults | {name: value for name, value in current().shared.items() if name in DATA_SETTINGS}


def has_chosen_data() -> bool:
    """Tell whether the visitor has picked a data set. Until then each page shows its own example."""
    return "data" in current().shared


def keep_example() -> None:
    """Make the page's example the visitor's own choice, so that it follows them to other pages."""
    view = current()
    if example := view.example:
        view.borrowed = {name: value for name, value in example.items() if name not in view.shared}
        for name, value in example.items():
            view.holder(name).setdefault(name, value)


def change_data(**settings: Any) -> None:
    """Change the data set or how it is drawn from its generator, and forget what pointed into the old one."""
    view = current()
    if "data" not in settings:
        keep_example()
    set_edits_aside()
    view.unadjusted = None
    borrowed = [name for name, value in view.borrowed.items() if view.shared.get(name) == value]
    for name in (*DATA_SETTINGS, "penalty", *borrowed) if "data" in settings else ("edits",):
        view.shared.pop(name, None)
    # Another sample of the same data keeps the scene and the frame, so that the result is seen to change.
    _reset({"data"}, spared=() if "data" in settings else PLACE)
    update(**settings)


def set_edits_aside() -> None:
    """Save the current edits so that the sidebar can restore them. Drop saved entries that they extend."""
    view = current()
    edits, given, view.given_edits = view.shared.get("edits", ""), view.given_edits, ""
    if edits in ("", given):
        return
    entry = {name: view.shared[name] for name in DATA_SETTINGS if name in view.shared}

    def is_continued(older: dict[str, str]) -> bool:
        return older | {"edits": edits} == entry and f"{edits}~".startswith(f"{older['edits']}~")

    view.set_aside = [entry, *(older for older in view.set_aside if not is_continued(older))]
    if view.shared.get("data") == DRAWN and not given and "lesson" not in view.shared:
        view.drawing = edits


def show(settings: Mapping[str, Any], page: str | None = None) -> None:
    """Replace a page's settings. The data changes only if they name some.

    A preset leaves ``page`` out, and the visitor stays in their scene. A lesson or a view file names it.
    """
    view, texts = current(), as_texts(settings)
    if "data" in texts:
        change_data(data=texts["data"])
        view.given_edits = texts.get("edits", "")
    if page is None and "scene" in view.texts:
        texts.setdefault("scene", view.texts["scene"])
    for name in DISTANCE_SETTINGS:
        view.shared.pop(name, None)
    view.shared |= {name: value for name, value in texts.items() if name in SHARED}
    view.own[page or view.page] = {name: value for name, value in texts.items() if name not in SHARED}


def use_examples() -> None:
    """Go back to each page's own example."""
    change_data(data=None)
    show({})
