"""The exercises' pictures as plain SVG, so that a printed sheet needs no script."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from pages.kit.drawing.figure import Figure, Trace
from pages.kit.drawing.text import sentence
from pages.kit.drawing.theme import FAINT, MUTED

_WIDTH, _MARGIN = 400, 26
_ANGLES = np.arange(10) * np.pi / 5
_ARM = 1 / 3
_OUTLINES = {
    "square": np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]),
    "diamond": 1.3 * np.array([[0, -1], [1, 0], [0, 1], [-1, 0]]),
    "cross": np.vstack(
        [
            1.2
            * np.array([[-_ARM, -1], [_ARM, -1], [_ARM, -_ARM]])
            @ np.linalg.matrix_power([[0, 1], [-1, 0]], turn)
            for turn in range(4)
        ]
    ),
    "star": np.column_stack([np.sin(_ANGLES), -np.cos(_ANGLES)]) * np.tile([1.3, 0.55], 5)[:, None],
}
_TEXT_PLACES = {"top right": (8, -14, "start"), "top center": (0, -16, "middle"), None: (0, 0, "middle")}


def to_svg(figure: Figure) -> Markup:
    """It knows what ``pictures`` uses: fixed ranges, given ticks, and traces of markers, lines and text."""
    layout = figure["layout"]
    height = _WIDTH if "scaleanchor" in layout["yaxis"] else layout["height"]
    low, high = np.transpose([layout["xaxis"]["range"], layout["yaxis"]["range"]])
    corner, span = (
        np.array([_MARGIN, height - _MARGIN]),
        np.array([_WIDTH - 2 * _MARGIN, 2 * _MARGIN - height]),
    )

    def place(x: Array, y: Array) -> Array:
        return (corner + (np.column_stack([x, y]) - low) / (high - low) * span).round(1)

    parts = [_text((_MARGIN, 12), Markup(layout["title"]["text"]).unescape(), MUTED, 17, "start")]
    for side, axis in enumerate((layout["xaxis"], layout["yaxis"])):
        ticks = axis.get("tickvals", [])
        for value, name in zip(ticks, axis.get("ticktext", ticks), strict=True):
            ends = np.array([low, high])
            ends[:, side] = value
            path = place(*ends.T)
            if axis.get("showgrid", True):
                parts.append(_path(path, FAINT, 0.6))
            parts.append(_text(path[0] + [(0, 13), (-11, 0)][side], name, MUTED, 15))
    for trace in figure["data"]:
        parts += _trace(trace, place(trace["x"], trace["y"]))
    return sentence('<svg viewBox="0 0 {} {}" role="img">{}</svg>', _WIDTH, height, Markup().join(parts))


def _trace(trace: Trace, points: Array) -> list[Markup]:
    if trace["mode"] == "lines":
        look = trace["line"]
        pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
        fill, dashes = trace.get("fillcolor", "none"), "none" if look["dash"] == "solid" else "3 3"
        return [
            _path(piece[~np.isnan(piece[:, 0])], look["color"], look["width"], fill, dashes)
            for piece in pieces
        ]
    parts = [_marker(point, trace["marker"]) for point in points if "markers" in trace["mode"]]
    if "text" in trace["mode"]:
        *shift, anchor = _TEXT_PLACES[trace.get("textposition")]
        font = trace["textfont"]
        for point, text in zip(points, trace["text"], strict=True):
            parts.append(_text(point + shift, text, font["color"], font["size"], anchor))
    return parts


def _marker(point: Array, look: Trace) -> Markup:
    colour, radius = look["color"], look["size"] / 2
    if look["symbol"] in _OUTLINES:
        return _path(point + radius * _OUTLINES[look["symbol"]], "none", 0, colour)
    fill = "none" if look["symbol"].endswith("-open") else colour
    template = '<circle cx="{}" cy="{}" r="{}" stroke="{}" stroke-width="2" fill="{}"/>'
    return sentence(template, *point, radius, colour, fill)


def _path(points: Array, colour: str, width: float, fill: str = "none", dashes: str = "none") -> Markup:
    template = '<polyline points="{}" stroke="{}" stroke-width="{}" fill="{}" stroke-dasharray="{}"/>'
    return sentence(template, " ".join(f"{x:.1f},{y:.1f}" for x, y in points), colour, width, fill, dashes)


def _text(
    point: Array | tuple[int, int], text: str, colour: str, size: int, anchor: str = "middle"
) -> Markup:
    template = '<text x="{:.1f}" y="{:.1f}" dy=".35em" fill="{}" font-size="{}" text-anchor="{}">{}</text>'
    return sentence(template, *point, colour, size, anchor, text)
