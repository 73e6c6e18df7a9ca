"""A screen as the JSON that the browser's stage draws: in the dashboard, the offline file or a notebook."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
from markupsafe import Markup, escape

from pages.common.screen import Screen
from pages.drawing import Figure, Frame
from pages.drawing.text import number
from pages.drawing.theme import DARK, TEMPLATE

_FOR_LAYOUT_ALONE = ("taken", "radius")


def packed_stage(
    screen: Screen, name: str, hears: Collection[str] = (), run: str = "", revision: str = ""
) -> dict[str, Any]:
    """Return what the stage needs to draw all of a screen's frames.

    ``hears`` names the kinds of event that Python is there to answer. The player stops when ``run`` changes,
    and a plot keeps its zoom until ``revision`` does.
    """
    needs = {
        "plotly": any("data" in figure for frame in screen.frames for figure in frame.figures),
        "katex": any(frame.formula for frame in screen.frames),
    }
    frames = screen.frames if screen.has_picture else [_with_tables(frame, screen) for frame in screen.frames]
    editor = screen.editor if hears else None
    content = {
        **_pooled(frames),
        "columns": screen.columns,
        "areas": screen.areas,
        "editor": editor,
        "player": None if editor or screen.scrolls else {"pace": screen.pace, "scene": name, "run": run},
        "name": name,
        "template": TEMPLATE if needs["plotly"] else None,
        "hears": list(hears),
        "revision": revision,
    }
    return {
        "content": _json(content).decode(),
        "needs": [each for each in needs if needs[each]],
        "dark": DARK,
    }


def _with_tables(frame: Frame, screen: Screen) -> Frame:
    look: Any = {"classes": "mil-table", "border": 0, "index": False, "max_rows": 12, "float_format": number}
    return replace(frame, note=Markup("".join(table.to_html(**look) for table in screen.tables.values())))


def _pooled(frames: Sequence[Frame]) -> dict[str, Any]:
    """Return the frames, with each distinct trace, layout, shape and panel written only once."""
    positions: dict[bytes, int] = {}
    seen: dict[int, int] = {}

    def pool(part: Any) -> int:
        if id(part) not in seen:
            if isinstance(part, dict):
                whole = {name: value for name, value in part.items() if name not in _FOR_LAYOUT_ALONE}
            else:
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
            "footnote": frame.footnote,
            "formula": frame.formula,
            "label": frame.label,
            "minor": frame.is_minor,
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
