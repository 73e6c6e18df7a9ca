"""What one visitor is looking at: named settings, held as text.

Widgets, presets, clicks in pictures, lessons and links all write to this one store, which is why widgets are
not bound to the URL one by one.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from pages.kit import internals

if TYPE_CHECKING:
    from pages.drawing.study import Study

State = TypeVar("State")

GENERATOR_SETTINGS = ("bags", "m", "alpha", "size", "spread", "separation", "digit")
MAKING_DATA = ("data", "upload", *GENERATOR_SETTINGS, "sample", "edits")
DATA_SETTINGS = (*MAKING_DATA, "seed", "scale", "x", "y", "positive")
DISTANCE_SETTINGS = ("metric", "ground", "position", "penalty")
SHARED = frozenset((*DATA_SETTINGS, *DISTANCE_SETTINGS, "present", "lesson"))
"""These follow the visitor from page to page. Any other setting belongs to one page."""

PLACE = ("scene", "frame", "section")
"""Where on its page a view is."""
TIED_TO_DATA = ("step", "a", "b", "bag", "start", "restart", "radius")
"""Page settings that point into the data, and mean nothing once it changes."""

DRAWN = "drawn"
"""The data set that starts empty."""


@dataclass
class Run:
    """One run of a page's script. An outdated run may still be going, so each thread has its own."""

    facts: dict[str, Any] = field(default_factory=dict)
    study: "Study | None" = None
    scenes: list[str] = field(default_factory=list)
    scene: str = ""
    scene_title: str = ""
    n_frames: int = 0
    tabs: Any = None
    """The place in the title row for the scenes' tabs."""
    waiting: Callable[[str, float, float, str], None] = lambda *_: None
    """Hears the label, finished share, seconds and key of the work that the page waits for."""
    is_rehearsal: bool = False
    """A rehearsal runs a scene for its facts and frames, with no browser."""
    stages: list[dict[str, Any]] = field(default_factory=list)
    """What a rehearsal would have sent to the browser."""
    said: list[tuple[int, str]] = field(default_factory=list)
    """The HTML of the sentences and tables outside the stages, each with the number of stages before it."""
    sliders: dict[str, dict[float, str]] = field(default_factory=dict)
    """By setting, the other values that stand for a slider in an offline file, and their captions."""
    lacks_data: bool = False
    """Whether the view names data that is not here."""
    corner: Callable[[], None] = lambda: None
    """Draws further controls beside the link."""


@dataclass
class View:
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    own: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    example: dict[str, str] = field(default_factory=dict)
    """The page's first preset, which holds until the visitor chooses data."""
    placeless: set[str] = field(default_factory=set)
    """Pages set up by a link or a lesson that names no scene or frame. They open on a run's last step."""
    place: dict[str, str] = field(default_factory=dict)
    """The scene and frame that such a page came to."""
    bases: dict[tuple[str, str], str] = field(default_factory=dict)
    """By page and name, what gave a tied setting its meaning."""
    set_aside: list[dict[str, str]] = field(default_factory=list)
    """The data settings of all edited data that was left, the latest first."""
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

    def holder(self, name: str) -> dict[str, str]:
        return self.shared if name in SHARED else self.own[self.page]

    def link_settings(self) -> dict[str, str]:
        """Everything that a fresh browser needs to show this view."""
        example = {} if "data" in self.shared else self.example
        settings = example | self.shared | self.place | self.own[self.page]
        # A student's answers to exercises are their own.
        return {name: value for name, value in settings.items() if name != "answers"}


_thread = threading.local()


def current() -> View:
    # Streamlit may abandon a run at any access to its session state. Asking once keeps a handler atomic.
    context = internals.run_context()
    if context is not None and getattr(_thread, "context", None) is not context:
        _thread.view, _thread.context = st.session_state.setdefault("_view", View()), context
    return _thread.view


def begin(run: Run, view: View | None = None) -> None:
    """Make ``run`` this thread's. Outside Streamlit, it needs a ``view`` too."""
    if view is not None:
        _thread.view = view
    current().last_run = _thread.run = run


def has_begun() -> bool:
    return hasattr(_thread, "run")


def run() -> Run:
    return _thread.run


def end_if_outdated() -> None:
    """Streamlit ends a run here if the visitor has moved on, so that it changes nothing of the next."""
    if not run().is_rehearsal:
        st.session_state.get("_view")


def kept(kind: type[State]) -> State:
    """The visitor's one instance of a class, for what lasts the visit and is no part of a link."""
    states = current().kept
    return states[kind] if kind in states else states.setdefault(kind, kind())


def publish(**facts: Any) -> None:
    """Make the page's numbers known to lessons and tests."""
    run().facts.update(facts)


def get(name: str, default: str = "") -> str:
    view = current()
    fallback = default if "data" in view.shared else view.example.get(name, default)
    return view.holder(name).get(name, fallback)


def update(**settings: Any) -> None:
    """Change settings. None returns one to its default."""
    view = current()
    for name, value in settings.items():
        view.bases.pop((view.page, name), None)
        if value is not None:
            view.holder(name)[name] = as_text(value)
        elif "data" not in view.shared and name in view.example and name not in DATA_SETTINGS:
            view.holder(name)[name] = ""  # Or else the example's value would come back.
        else:
            view.holder(name).pop(name, None)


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


def tie(names: Iterable[str], *basis: Any) -> None:
    """End these settings when ``basis``, which gives them their meaning, changes. Call it before use.

    A value that was set together with its new basis, as by a link or a preset, stays.
    """
    end_if_outdated()
    view, now = current(), repr(basis)
    for name in names:
        if view.bases.get((view.page, name), now) != now:
            update(**{name: None})
        view.bases[view.page, name] = now


def data_identity(*ignored: str) -> list[str]:
    """Tells data sets apart, and ways to scale and plot them, but not one from itself after an edit."""
    return [get(name) for name in DATA_SETTINGS if name not in ("edits", "positive", *ignored)]


def has_chosen_data() -> bool:
    """Or else each page shows its own example."""
    return "data" in current().shared


def keep_example() -> None:
    """Make the page's example the visitor's own choice, so that it follows them to other pages."""
    view = current()
    if "data" not in view.shared:
        view.borrowed = {name: value for name, value in view.example.items() if name not in view.shared}
        for name, value in view.example.items():
            view.holder(name).setdefault(name, value)


def adjust_data(**settings: Any) -> None:
    """Edit, scale or plot the data otherwise. An example that is changed back is no choice any more."""
    view = current()
    is_example = "data" not in view.shared
    keep_example()
    if is_example:
        view.unadjusted = _data_settings()
    update(**settings)
    if _data_settings() == view.unadjusted:
        for name, value in view.borrowed.items():
            if view.holder(name).get(name) == value:
                del view.holder(name)[name]
        view.borrowed, view.unadjusted = {}, None


def _data_settings() -> dict[str, str]:
    defaults = {"scale": "auto", "x": "pc", "seed": "0"}
    return defaults | {name: value for name, value in current().shared.items() if name in DATA_SETTINGS}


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
    for own in view.own.values():
        for name in TIED_TO_DATA:
            own.pop(name, None)
    update(**settings)


def set_edits_aside() -> None:
    """So that the sidebar can offer them again. An entry gives way only to one that continues it."""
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
    view, texts = current(), {name: as_text(value) for name, value in settings.items()}
    if "data" in texts:
        change_data(data=texts["data"])
        view.given_edits = texts.get("edits", "")
    if page is None:
        texts = {name: value for name, value in view.link_settings().items() if name == "scene"} | texts
    for name in DISTANCE_SETTINGS:
        view.shared.pop(name, None)
    view.shared |= {name: value for name, value in texts.items() if name in SHARED}
    set_own(page or view.page, texts, from_outside=page is not None)


def set_own(page: str, settings: Mapping[str, str], from_outside: bool) -> None:
    view = current()
    view.own[page] = {name: value for name, value in settings.items() if name not in SHARED}
    view.bases = {(where, name): basis for (where, name), basis in view.bases.items() if where != page}
    view.place = {}
    view.placeless.discard(page)
    if from_outside and not {"scene", "frame"} & settings.keys():
        view.placeless.add(page)


def is_placeless() -> bool:
    view = current()
    return view.page in view.placeless and "scene" not in view.own[view.page]


def use_examples() -> None:
    """Go back to each page's own example."""
    change_data(data=None)
    show({})


def link_settings() -> dict[str, str]:
    return current().link_settings()
