"""The one plot component. It keeps zoom, never blanks, reports clicks and drags, and plays steps itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import orjson
import streamlit as st
from markupsafe import escape

from pages.kit.drawing.figure import Figure, Frame
from pages.kit.drawing.theme import DARK, TEMPLATE
from pages.kit.layout.assets import loader
from pages.kit.settings import controls, view


@dataclass(frozen=True)
class Pointer:
    """A click or a drag, in the coordinates of the figure's axes."""

    x: float
    y: float
    figure: int = 0
    id: Any = None
    """The point's entry in its trace's ``ids``."""
    continued: bool = False
    """Whether an earlier event of the same drag has been handled."""


Handler: TypeAlias = Callable[[Pointer], None] | None


def plot(
    figures: Figure | Sequence[Figure],
    key: str,
    *,
    columns: Sequence[float] | None = None,
    areas: Sequence[str] | None = None,
    on_pick: Handler = None,
    on_click: Handler = None,
    on_drag: Handler = None,
) -> None:
    """One figure, or several, laid out as in ``player``.

    ``on_pick`` hears of clicks on points that have ids, and ``on_click`` of all other clicks. Handlers run
    before the page does. They change the view, and call nothing in Streamlit.
    """
    step = Frame("", [figures] if isinstance(figures, dict) else figures)
    _mount(
        key,
        [step],
        {"columns": columns, "areas": areas},
        {"pick": on_pick, "click": on_click, "drag": on_drag},
    )


def player(
    steps: Sequence[Frame],
    key: str,
    *,
    name: str = "step",
    values: Sequence[float] | None = None,
    default: int = -1,
    columns: Sequence[float] | None = None,
    areas: Sequence[str] | None = None,
    pseudocode: Sequence[str] = (),
    marks: Mapping[int, str] | None = None,
    pace: float = 1.0,
    on_pick: Handler = None,
    on_click: Handler = None,
    on_drag: Handler = None,
) -> int:
    """Steps with First, Back, Next, Last, Play, a scrubber and keys. Returns the position of the one shown.

    The setting ``name`` holds the step, counted from 1, or its entry in ``values``. ``areas`` has a string
    for each row of the layout, naming figures by position and the pseudocode and note as "side": for
    example ("0 1", "0 side"). ``marks`` label steps along the scrubber, and ``pace`` is seconds a step.
    """
    settings = list(range(1, len(steps) + 1) if values is None else values)
    wanted = controls.read_number(name, float(settings[default]))
    position = int(np.abs(np.array(settings) - wanted).argmin())
    options = {
        "columns": columns,
        "areas": areas,
        "player": {"pseudocode": pseudocode, "marks": list((marks or {}).items()), "pace": pace},
    }

    def on_step(event: Pointer) -> None:
        view.update(**{name: settings[event.id]})

    _mount(
        key, steps, options, {"pick": on_pick, "click": on_click, "drag": on_drag, "step": on_step}, position
    )
    return position


def editor(
    step: Frame,
    key: str,
    panel: Mapping[str, Any],
    *,
    on_click: Handler,
    on_drag: Handler,
    on_command: Handler,
) -> None:
    """A figure with the drawing's buttons and table. A command's ``id`` is its name and arguments."""
    handlers = {"click": on_click, "drag": on_drag, "command": on_command}
    _mount(key, [step], {"columns": (2, 1), "editor": panel}, handlers)


def _mount(
    key: str, steps: Sequence[Frame], options: dict[str, Any], handlers: dict[str, Handler], position: int = 0
) -> None:
    state, widget = view.current(), f"stage-{key}"
    heard = state.memory.setdefault(widget, {"client": None, "number": 0})
    # Zoom is kept until the picture is of other data.
    revision = [view.get(name) for name in view.DATA_SETTINGS if name not in ("edits", "positive")]
    common = {"template": TEMPLATE, "hears": [kind for kind, handler in handlers.items() if handler]}
    content = _json({**_pooled(steps), **options, **common, "name": key, "revision": repr(revision)}).decode()
    data = {
        "content": content,
        "step": position,
        "heard": dict(heard),
        "dark": DARK,
        "present": view.get("present"),
    }
    st.components.v2.component("milcore_stage", js=loader("stage"), isolate_styles=False)(
        key=widget, data=data, on_log_change=lambda: _hear(st.session_state[widget]["log"], heard, handlers)
    )


def _hear(log: dict[str, Any], heard: dict[str, Any], handlers: dict[str, Handler]) -> None:
    """The browser repeats its numbered events until they are acknowledged. Each is handled exactly once."""
    state = view.current()
    with state.lock:
        if log["client"] != heard["client"]:
            heard.update(client=log["client"], number=0)
        for event in log["events"]:
            if event["number"] > heard["number"]:
                heard["number"], state.dragging = event["number"], event.get("held", False)
                if handler := handlers.get(event["kind"]):
                    place = (float(event.get("x", 0)), float(event.get("y", 0)), event.get("figure", 0))
                    handler(Pointer(*place, event.get("id"), event.get("continued", False)))


def _pooled(steps: Sequence[Frame]) -> dict[str, Any]:
    """The steps, with each distinct trace and layout written once and named by its position."""
    positions: dict[bytes, int] = {}
    seen: dict[int, int] = {}

    def pool(part: dict[str, Any]) -> int:
        if id(part) not in seen:
            seen[id(part)] = positions.setdefault(_json(part), len(positions))
        return seen[id(part)]

    packed = [
        {
            "sentence": str(escape(step.sentence)),
            "note": str(escape(step.note)),
            "line": step.line,
            "label": step.label,
            "figures": [{"data": [*map(pool, f["data"])], "layout": pool(f["layout"])} for f in step.figures],
        }
        for step in steps
    ]
    return {"steps": packed, "pool": [*map(orjson.Fragment, positions)]}


def _json(value: Any) -> bytes:
    return orjson.dumps(value, _plain_value, orjson.OPT_SERIALIZE_NUMPY)


def _plain_value(value: Any) -> Any:
    if isinstance(value, np.ndarray) and not value.flags.c_contiguous:
        return np.ascontiguousarray(value)
    return list(value) if isinstance(value, range) else value.tolist()
