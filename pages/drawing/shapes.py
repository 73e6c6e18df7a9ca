"""Pictures that move: keyed shapes on panels, which the browser draws as SVG.

A shape whose key is in two frames glides from one to the other, also from panel to panel. Others fade in or
out. Panels run left to right and wrap, so a phone stacks them. A scene's panels fill about WIDTH × HEIGHT,
one unit is about a pixel at 1366 × 768, and y runs down. All text is raw, and is shown as text.
"""

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from io import BytesIO
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pages.drawing.figure import Figure
from pages.drawing.text import fitted, text_width
from pages.drawing.theme import FAINT, INDIGO, INK, MUTED, PAPER, Style, fade

WIDTH, HEIGHT = 1200, 450
BACK, LINES, DOTS, WORDS = range(4)
"""Layers, from the bottom."""

_LONGEST_NUMBER = 12
_SHARED_WITH_A_LETTER = ("opacity", "layer", "delay", "clip", "when")
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
_SIDES = np.array([(1, -1), (1, 1), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)])

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height."""


class Options(TypedDict, total=False):
    """The options that any shape takes."""

    opacity: float
    layer: float
    tip: str
    """Shown on hover or tap."""
    group: str
    """Hovering over a shape dims those of other groups."""
    id: Any
    """Makes it pickable."""
    choice: str
    """Makes it one of the student's choices, by mouse, finger or keys. ``common/moves.py`` explains them."""
    drag: bool
    """For a dot with an id. Its letter, and the lines that end on it, follow the hand."""
    is_button: bool
    """Whether it is there only for its ``choice``, and so is left out where nobody would answer."""
    delay: float
    """Seconds before it moves or appears, when stepping forward."""
    clip: Box
    when: tuple[str, int]
    """Shown only while the slider or menu of this name is at this position."""


def drawing(panels: Sequence["Panel"], label: str, width: float = WIDTH) -> Figure:
    """Make a figure of panels, which frames may share. ``label`` describes it to a screen reader."""
    return {"panels": list(panels), "label": label, "width": width}


@dataclass
class Panel:
    """A part of a drawing. Wider than about 600, its text is too small on a phone."""

    width: float
    height: float = HEIGHT
    shapes: list[dict[str, Any]] = field(default_factory=list)
    knobs: list[dict[str, Any]] = field(default_factory=list)
    axes: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the picture leaves out or alters. The stage shows each note once, under the figures."""
    is_aside: bool = False
    """Whether a phone shows it after the other panels, so that those are in view first."""

    def copy(self) -> "Panel":
        """Return a panel with the same shapes, to which a later frame can add."""
        return replace(
            self, shapes=[*self.shapes], knobs=[*self.knobs], axes=[*self.axes], notes=[*self.notes]
        )

    def dot(
        self,
        key: str,
        at: Any,
        radius: float,
        look: Style | str,
        letter: str = "",
        *,
        hollow: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """Draw a mark. ``look`` is a style, or the colour of a circle. A hollow dot rings another."""
        colour, symbol = (look, "circle") if isinstance(look, str) else (look.colour, look.symbol)
        paint = ("none", colour, 2.2) if hollow else (colour, PAPER, 1 if radius > 4 else 0)
        attributes = {"d": _symbol(symbol, radius), "transform": _moved(at), **_paint(*paint)}
        self._add("path", key, attributes, DOTS, options, at=_point(at), radius=radius)
        if letter:
            shared: Any = {name: value for name, value in options.items() if name in _SHARED_WITH_A_LETTER}
            size = radius * (1.3 if len(letter) < 2 else 1.1)
            ink = colour if hollow else PAPER
            self.text(f"{key} letter", at, letter, size, ink, bold=True, **{"layer": DOTS} | shared)

    def cloud(
        self, key: str, points: ArrayLike, radius: float, colour: str, **options: Unpack[Options]
    ) -> None:
        """Draw thousands of points as one shape. They glide as long as their number stays."""
        # A stroke of no length would vanish in a PDF.
        path = "".join(f"M{x} {y}h.01" for x, y in np.reshape(points, (-1, 2)).round(1).tolist())
        self._add("path", key, {"d": path, **_paint("none", colour, 2 * radius)}, DOTS - 0.5, options)

    def line(
        self,
        key: str,
        start: Any,
        end: Any,
        colour: str = INK,
        width: float = 2,
        *,
        dashed: bool = False,
        flat: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """Draw a line, which when new grows from its start. With ``flat`` ends it can serve as a bar."""
        (x1, y1), (x2, y2) = _point(start), _point(end)
        attributes = {"x1": x1, "y1": y1, "x2": x2, "y2": y2, **_paint("none", colour, width, dashed)}
        attributes["stroke-linecap"] = "butt" if flat else "round"
        self._add("line", key, attributes, LINES, options, born={"x2": x1, "y2": y1})

    def arrow(
        self,
        key: str,
        start: Any,
        end: Any,
        colour: str = INK,
        width: float = 2,
        *,
        gap: float = 0,
        **options: Unpack[Options],
    ) -> None:
        """Draw an arrow whose tip stops ``gap`` short of the end, to clear a dot there."""
        first, last = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
        length = math.dist(first, last)
        along = (last - first) / (length or 1)
        head = min(7 + 2 * width, max(length - gap, 0))
        tip = last - min(gap, length) * along
        base, across = tip - head * along, 0.45 * head * along[::-1] * [1, -1]
        self.line(key, first, base, colour, width, **options)
        outline = {"d": _path([tip, base + across, base - across], True), **_paint(colour, "none", 0)}
        self._add("path", f"{key} head", outline, LINES, options, born={"d": _path([first] * 3, True)})

    def path(
        self,
        key: str,
        points: Any,
        colour: str = INK,
        width: float = 2,
        *,
        fill: str = "none",
        closed: bool = False,
        dashed: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """Draw a line, which a row of NaN breaks. It glides as long as its number of points stays."""
        attributes = {"d": _path(points, closed), **_paint(fill, colour, width, dashed)}
        self._add("path", key, attributes, LINES, options)

    def segments(self, key: str, starts: Any, ends: Any, *look: Any, **more: Any) -> None:
        """Draw many straight lines as one shape. It takes what ``path`` takes."""
        starts, ends = np.broadcast_arrays(starts, ends)
        self.path(key, np.stack([starts, ends, np.full(ends.shape, np.nan)], axis=1), *look, **more)

    def box(
        self,
        key: str,
        box: Box,
        fill: str = "none",
        colour: str = "none",
        width: float = 2,
        *,
        corner: float = 3,
        dashed: bool = False,
        **options: Unpack[Options],
    ) -> None:
        place = dict(zip(("x", "y", "width", "height"), _point(box), strict=True))
        self._add("rect", key, {**place, "rx": corner, **_paint(fill, colour, width, dashed)}, BACK, options)

    def tile(self, key: str, box: Box, is_lit: bool, **options: Unpack[Options]) -> None:
        """Draw the ground of one item in a list, of which the current one is lit."""
        fill, edge = fade(INDIGO, 0.12 if is_lit else 0), INDIGO if is_lit else FAINT
        self.box(key, box, fill, edge, 1.5, corner=8, **options)

    def glow(self, key: str, centre: Any, covariance: Any, colour: str, **options: Unpack[Options]) -> None:
        """Shade in proportion to a Gaussian's density."""
        (a, b), (c, d) = 3 * root(covariance)
        x, y = _point(centre)
        transform = f"matrix({a:.2f} {c:.2f} {b:.2f} {d:.2f} {x} {y})"
        self._add("circle", key, {"r": 1, "transform": transform}, BACK + 0.5, options, glow=colour)

    def image(
        self,
        key: str,
        box: Box,
        strengths: ArrayLike,
        colour: str,
        *,
        smooth: bool = True,
        **options: Unpack[Options],
    ) -> None:
        """Draw values from 0 to 1 as the opacity of one colour, top row first. It must suit both themes."""
        alpha = Image.fromarray((255 * np.clip(strengths, 0, 1)).astype(np.uint8))
        picture, file = Image.new("RGB", alpha.size, colour), BytesIO()
        picture.putalpha(alpha)
        picture.save(file, "PNG")
        attributes = {
            **dict(zip(("x", "y", "width", "height"), _point(box), strict=True)),
            "href": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}",
            "preserveAspectRatio": "none",
            "image-rendering": "auto" if smooth else "pixelated",
        }
        self._add("image", key, attributes, BACK + 0.5, options)

    def text(
        self,
        key: str,
        at: Any,
        text: str,
        size: float = 17,
        colour: str = INK,
        anchor: Literal["start", "middle", "end"] = "middle",
        *,
        bold: bool = False,
        upright: bool = False,
        halo: bool = False,
        origin: Any = None,
        room: float = math.inf,
        **options: Unpack[Options],
    ) -> None:
        """Write a text, centred on ``at`` from top to bottom. A ``halo`` keeps it readable over lines.

        It is fitted into ``room`` and into the panel, and shows in full on hover if it had to be cut.
        New text with an ``origin`` glides in from there.
        """
        whole, share = str(text), _ANCHORS[anchor]
        before, after = (self.height - at[1], at[1]) if upright else (at[0], self.width - at[0])
        if len(whole) > _LONGEST_NUMBER:
            room = min(room, before / share if share else room, after / (1 - share) if share < 1 else room)
        text, size = fitted(whole, room, size, bold) if len(whole) > 2 else (whole, size)
        if text != whole:
            options.setdefault("tip", whole)
        attributes = {
            "transform": _moved(at) + (" rotate(-90)" if upright else ""),
            "dy": "0.34em",
            "font-size": round(size, 1),
            "font-weight": 700 if bold else 400,
            "text-anchor": anchor,
            "fill": colour,
            **({"stroke": PAPER, "stroke-width": 4, "paint-order": "stroke"} if halo else {}),
        }
        born = {} if origin is None else {"born": {"transform": _moved(origin)}}
        self._add("text", key, attributes, WORDS, options, text=text, **born)
        width = text_width(text, size, bold)
        if text and not upright:
            self.shapes[-1]["taken"] = _point((at[0] - share * width, at[1] - size / 2, width, size))

    def heading(self, key: str, at: Any, text: str, size: float, colour: str = INK, **more: Any) -> None:
        """Write bold text that starts at ``at``. It takes what ``text`` takes."""
        self.text(key, at, text, size, colour, "start", bold=True, **more)

    def caption(self, key: str, at: Any, text: str, size: float, colour: str = MUTED, **more: Any) -> None:
        """Write quiet text that starts at ``at``. It takes what ``text`` takes."""
        self.text(key, at, text, size, colour, "start", **more)

    def label(
        self,
        key: str,
        at: Any,
        text: str,
        size: float,
        colour: str = INK,
        gap: float = 8,
        **options: Unpack[Options],
    ) -> None:
        """Name the mark at ``at`` on a side where the name covers no text and the fewest dots.

        Draw all dots first. Where no side is free the name is left out, so give the mark a tip too.
        """
        half = np.array([text_width(text, size, True), size]) / 2
        middles = at + _SIDES * half + _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True) * gap
        words = np.reshape([shape["taken"] for shape in self.shapes if "taken" in shape], (-1, 4))
        dots = np.reshape(
            [[*shape["at"], shape["radius"]] for shape in self.shapes if "at" in shape], (-1, 3)
        )

        def covered(centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
            return (abs(middles[:, None] - centres) < half + halves).all(axis=2).sum(axis=1)

        boxes = [(each["box"][:2], np.add(each["box"][:2], each["box"][2:])) for each in self.axes]
        around = (box for box in boxes if (np.clip(at, *box) == at).all())
        low, high = next(around, ((0, 0), (self.width, self.height)))
        is_inside = ((middles - half >= low) & (middles + half <= high)).all(axis=1)
        is_free = is_inside & (covered(words[:, :2] + words[:, 2:] / 2, words[:, 2:] / 2 + 1) == 0)
        if is_free.any():
            side = np.where(is_free, covered(dots[:, :2], 0.6 * dots[:, 2:]), np.inf).argmin()
            self.text(key, middles[side], text, size, colour, bold=True, halo=True, **options)

    def knob(
        self,
        kind: Literal["slider", "menu"],
        name: str,
        label: str,
        box: Box,
        options: Mapping[Any, str],
        value: Any,
    ) -> None:
        """Add a control for the setting ``name``. ``options`` map values to titles. A slider is 44 high."""
        values, titles = list(options), list(options.values())
        knob = {"kind": kind, "name": name, "label": label, "box": box, "position": values.index(value)}
        self.knobs.append(knob | {"values": values, "titles": titles})

    def _add(self, tag: str, key: str, attributes: Any, layer: float, options: Options, **more: Any) -> None:
        self.shapes.append(
            {"tag": tag, "key": key, "attributes": attributes, "layer": layer, **more, **options}
        )


def root(covariance: ArrayLike) -> np.ndarray:
    """Return the symmetric square root, which changes smoothly, so that a gliding ellipse never spins."""
    variances, directions = np.linalg.eigh(np.asarray(covariance, dtype=float))
    return directions * np.sqrt(variances.clip(0)) @ directions.T


def _point(values: Any) -> list[float]:
    return [round(float(value), 1) for value in values]


def _moved(at: Any) -> str:
    return "translate({} {})".format(*_point(at))


def _paint(fill: str, stroke: str, width: float, dashed: bool = False) -> dict[str, Any]:
    dashes = {"stroke-dasharray": f"{2 * width + 1} {2 * width + 3}"} if dashed else {}
    return {"fill": fill, "stroke": stroke, "stroke-width": width, **dashes}


def _path(points: Any, closed: bool) -> str:
    parts, command, end = [], "M", "Z" if closed else ""
    for x, y in np.reshape(points, (-1, 2)).round(1).tolist():
        is_gap = math.isnan(x) or math.isnan(y)
        parts.append(end if is_gap else f"{command}{x} {y}")
        command = "M" if is_gap else "L"
    return "".join(parts) + (end if command == "L" else "")


def _polygon(corners: int, turn: float = 0, radii: Sequence[float] = (1.25,)) -> np.ndarray:
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    return np.resize(radii, corners)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


_ARM = np.array([[-0.38, -0.38], [-0.38, -1.15], [0.38, -1.15]])
_CROSS = np.vstack([_ARM @ np.linalg.matrix_power([[0, 1], [-1, 0]], turn) for turn in range(4)])
_OUTLINES = {
    "square": _polygon(4, 1 / 8, [1.3]),
    "diamond": _polygon(4),
    "triangle-up": _polygon(3, 0, [1.35]),
    "triangle-down": _polygon(3, 1 / 2, [1.35]),
    "pentagon": _polygon(5, 0, [1.15]),
    "hexagon": _polygon(6, 0, [1.1]),
    "star": _polygon(10, 0, [1.4, 0.6]),
    "bowtie": _polygon(4, 1 / 8)[[0, 1, 3, 2]],
    "cross": _CROSS,
    "x": _CROSS @ [[0.707, 0.707], [-0.707, 0.707]],
}


@lru_cache(maxsize=1024)
def _symbol(name: str, radius: float) -> str:
    """Return the outline of Plotly's marker of that name, about (0, 0)."""
    if (outline := _OUTLINES.get(name.removesuffix("-thin-open"))) is not None:
        return _path(radius * outline, True)
    r = round(radius, 1)
    return f"M{-r} 0A{r} {r} 0 0 0 {r} 0A{r} {r} 0 0 0 {-r} 0Z"
