"""The one picture component. It never blanks, reports clicks and drags, and steps through frames itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
from markupsafe import escape

from pages.drawing.figure import Figure, Frame
from pages.drawing.theme import DARK, TEMPLATE
from pages.kit.settings import controls, view
from pages.kit.settings.events import Handler, mount
from pages.kit.settings.events import Pointer as Pointer


def player(
    frames: Sequence[Frame],
    key: str,
    *,
    run: Any = None,
    start: int = 0,
    columns: Sequence[float] | None = None,
    areas: Sequence[str] | None = None,
    pseudocode: Sequence[str] = (),
    pace: float = 2.5,
    on_pick: Handler = None,
    on_click: Handler = None,
    on_drag: Handler = None,
    on_lasso: Handler = None,
    on_set: Callable[..., None] = view.update,
) -> int:
    """A scene's screen: one frame or many, filling the window. Returns the position of the one shown.

    Where the frames are the steps of an algorithm, ``run`` holds its parameters: when they or the data set
    change, the player goes back to the position ``start``. ``areas`` has a string for each row of the layout,
    naming figures by position and the pseudocode and note as "side": for example ("0 1", "0 side").
    ``pace`` is Play's seconds a frame.

    ``on_pick`` hears of clicks on whatever has an id, ``on_click`` of other clicks on axes, and ``on_set`` of
    a drawing's sliders and menus. ``on_lasso`` gets the corners of a loop as its id.
    Handlers change the view, and call nothing in Streamlit.
    """
    scene, identity = view.run().scene, None if run is None else repr((view.data_identity(), run))
    if identity:
        view.tie(("frame", "step"), identity)
    position, lesson = _position(frames, start), view.get("lesson")

    def on_frame(event: Pointer) -> None:
        state = view.current()
        # It may come after a click that has opened another scene, or another step of a talk.
        if (state.link_settings().get("scene", ""), view.get("lesson")) == (scene, lesson):
            bases = dict(state.bases)
            view.update(scene=scene or None, frame=event.id + 1, step=frames[event.id].step, section=None)
            state.bases = bases

    def on_knob(event: Pointer) -> None:
        on_set(**dict([event.id]))

    steering = {"pseudocode": pseudocode, "pace": pace, "scene": scene, "run": identity}
    handlers = {"pick": on_pick, "click": on_click, "drag": on_drag, "lasso": on_lasso}
    handlers |= {"frame": on_frame, "set": on_knob}
    _show(key, frames, {"columns": columns, "areas": areas, "player": steering}, handlers, position)
    state, view.run().n_frames = view.current(), len(frames)
    if scene:
        (state.place if view.is_placeless() else state.own[state.page])["frame"] = str(position + 1)
    return position


def _position(frames: Sequence[Frame], start: int) -> int:
    """By ``frame``, or else by the algorithm's ``step``, which older links and lessons name."""
    if frame := controls.read_number("frame", 0, 0, len(frames)):
        return frame - 1
    step = controls.read_number("step", 0, 0)
    steps = [each.step for each in frames] if any(each.step for each in frames) else range(1, len(frames) + 1)
    if step:
        return -min((abs(own - step), -position) for position, own in enumerate(steps) if own)[1]
    return len(frames) - 1 if view.is_placeless() else min(start, len(frames) - 1)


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
    """Figures of their own height, for a page that scrolls. The arguments are those of ``player``."""
    frame = Frame("", [figures] if isinstance(figures, dict) else figures)
    handlers = {"pick": on_pick, "click": on_click, "drag": on_drag}
    _show(key, [frame], {"columns": columns, "areas": areas}, handlers)


def editor(
    frame: Frame,
    key: str,
    panel: Mapping[str, Any],
    *,
    on_click: Handler,
    on_drag: Handler,
    on_command: Handler,
) -> None:
    """A figure with the drawing's buttons and table. A command's ``id`` is its name and arguments."""
    handlers = {"click": on_click, "drag": on_drag, "command": on_command}
    _show(key, [frame], {"columns": (2, 1), "editor": panel}, handlers)


def _show(
    key: str,
    frames: Sequence[Frame],
    options: dict[str, Any],
    handlers: dict[str, Handler],
    position: int = 0,
) -> None:
    needs = {
        "plotly": any("data" in figure for frame in frames for figure in frame.figures),
        "katex": any(frame.formula for frame in frames),
    }
    content = {
        **_pooled(frames),
        **options,
        "name": key,
        "template": TEMPLATE if needs["plotly"] else None,
        "hears": [kind for kind, handler in handlers.items() if handler],
        # Zoom is kept until the picture is of other data.
        "revision": repr(view.data_identity()),
    }
    data = {
        "content": _json(content).decode(),
        "position": position,
        "needs": [name for name, needed in needs.items() if needed],
        "dark": DARK,
        "present": view.get("present"),
        "lesson": view.get("lesson"),
    }
    if view.run().is_rehearsal:
        view.run().stages.append(data)
    else:
        mount("stage", f"stage-{key}", data, handlers)


def _pooled(frames: Sequence[Frame]) -> dict[str, Any]:
    """The frames, with each distinct trace, layout, shape and panel written once and named by a number."""
    positions: dict[bytes, int] = {}
    seen: dict[int, int] = {}

    def pool(part: Any) -> int:
        if id(part) not in seen:
            whole = part
            if not isinstance(part, dict):
                whole = vars(part) | {"shapes": [*map(pool, part.shapes)], "knobs": [*map(pool, part.knobs)]}
            seen[id(part)] = positions.setdefault(_json(whole), len(positions))
        return seen[id(part)]

    def pack(figure: Figure) -> dict[str, Any]:
        if "panels" in figure:
            return figure | {"panels": [*map(pool, figure["panels"])]}
        return {"data": [*map(pool, figure["data"])], "layout": pool(figure["layout"])}

    packed = [
        {
            "sentence": str(escape(frame.sentence)),
            "note": str(escape(frame.note)),
            "hint": frame.hint,
            "formula": frame.formula,
            "line": frame.line,
            "label": frame.label,
            "figures": [*map(pack, frame.figures)],
        }
        for frame in frames
    ]
    return {"frames": packed, "pool": [*map(orjson.Fragment, positions)]}


def _json(value: Any) -> bytes:
    return orjson.dumps(value, _plain_value, orjson.OPT_SERIALIZE_NUMPY)


def _plain_value(value: Any) -> Any:
    if isinstance(value, np.ndarray) and not value.flags.c_contiguous:
        return np.ascontiguousarray(value)
    return list(value) if isinstance(value, range) else value.tolist()
