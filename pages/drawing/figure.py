"""The parts that figures are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pages.drawing.text import counted, plain
from pages.drawing.theme import INK, PAPER, Style

Trace: TypeAlias = dict[str, Any]
Figure: TypeAlias = dict[str, Any]

# Beyond this many points SVG is slower than WebGL.
_MOST_SVG_POINTS = 4000
_FEWEST_WITH_OUTLIERS = 60


@dataclass(frozen=True)
class Frame:
    """One step of a scene. Frames may share traces, shapes and panels, which travel once."""

    sentence: str
    """From ``text.sentence``. A plain string is shown as text."""
    figures: Sequence[Figure]
    note: str = ""
    """More text, for the panel beside the figures."""
    label: str = ""
    """Beside the scrubber, in place of "3 / 12"."""
    formula: str = ""
    """One line of LaTeX, under the picture. It never holds a user's text."""
    hint: str = ""
    """What the visitor can click or drag. It follows the sentence wherever Python is there to answer."""
    is_minor: bool = False
    """Whether Next, Back and Play pass over it. The scrubber and a link still reach it."""

    @property
    def footnote(self) -> str:
        """What the figures leave out or alter, with each note given once."""
        notes = [note for each in self.figures for note in each.get("notes", ())]
        notes += [note for each in self.figures for panel in each.get("panels", ()) for note in panel.notes]
        return " ".join(filter(None, dict.fromkeys(notes)))


def figure(
    traces: Sequence[Trace],
    *,
    height: int = 420,
    title: str = "",
    x: str = "",
    y: str = "",
    equal: bool = False,
    xaxis: dict[str, Any] | None = None,
    yaxis: dict[str, Any] | None = None,
    **layout: Any,
) -> Figure:
    """Make a Plotly figure. ``title``, ``x`` and ``y`` are raw text. ``equal`` gives both axes one scale."""
    legend = layout.get("showlegend", any(trace.get("showlegend", "name" in trace) for trace in traces))
    scale = {"scaleanchor": "x", "scaleratio": 1} if equal else {}
    # Plotly paints WebGL over SVG, so what should lie on a large cloud must be WebGL too.
    if any(trace["type"] == "scattergl" for trace in traces):
        traces = [trace | {"type": "scattergl"} if trace["type"] == "scatter" else trace for trace in traces]
    return {
        "data": list(traces),
        "layout": {
            "height": height,
            "title": {"text": plain(title, 100)},
            "showlegend": legend,
            "margin": {"l": 8, "r": 8, "b": 8, "t": 6 + (24 if title else 0) + (26 if legend else 0)},
            "xaxis": {"title": {"text": plain(x, 70)}, **(xaxis or {})},
            "yaxis": {"title": {"text": plain(y, 50)}, **scale, **(yaxis or {})},
            **layout,
        },
    }


def framed(xy: ArrayLike, traces: Sequence[Trace], noun: str, *notes: str, **layout: Any) -> Figure:
    """Make a figure whose axes fit the points ``xy``, leaving out a few that lie far away.

    The footnote gives the ``notes``, and then counts the points left out, calling each a ``noun``.
    """
    ranges = padded_ranges(xy)
    for name, ends in zip(("xaxis", "yaxis"), ranges, strict=True):
        layout[name] = {"range": ends, **layout.get(name, {})}
    beyond = int((np.clip(xy, *np.transpose(ranges)) != xy).any(axis=-1).sum())
    # Equal scales may bring some of them back, depending on the screen's shape.
    cut = f"Up to {counted(beyond, noun)} further out: zoom out." if beyond else ""
    return figure(traces, **layout) | {"notes": [*notes, cut]}


def markers(
    xy: ArrayLike,
    style: Style,
    size: Any = 8,
    *,
    opacity: Any = 1.0,
    hover: Sequence[str] | None = None,
    ids: ArrayLike | None = None,
    drag: bool = False,
    **trace: Any,
) -> Trace:
    """Plot points. A style with a name is in the legend. With ``ids`` they can be picked or dragged.

    ``hover`` has one text a point, already passed through ``plain``.
    """
    points = np.asarray(xy, dtype=float).reshape(-1, 2)
    marker = {"color": style.colour, "symbol": style.symbol, "size": size, "opacity": opacity}
    if not style.symbol.endswith("-open"):
        marker["line"] = {"color": PAPER, "width": 0.5 if np.max(size, initial=0) >= 8 else 0}
    return {
        "type": "scattergl" if len(points) > _MOST_SVG_POINTS else "scatter",
        "mode": "markers",
        "x": points[:, 0],
        "y": points[:, 1],
        "marker": {**marker, **trace.pop("marker", {})},
        **_legend(style.name),
        **({"hoverinfo": "skip"} if hover is None else {"hoverinfo": "text", "hovertext": hover}),
        **({} if ids is None else {"customdata": np.asarray(ids), "meta": {"pick": True, "drag": drag}}),
        **trace,
    }


def rings(xy: ArrayLike, colour: str = INK, size: float = 16, name: str = "", **trace: Any) -> Trace:
    """Plot open circles that single out points drawn by another trace."""
    return markers(xy, Style(name, colour, "circle-open"), size, marker={"line": {"width": 2}}, **trace)


def line(
    xy: ArrayLike, colour: str = INK, width: float = 2, name: str = "", dash: str = "solid", **trace: Any
) -> Trace:
    """Plot a path through points. A row of NaN breaks it."""
    points = np.asarray(xy, dtype=float).reshape(-1, 2)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": points[:, 0],
        "y": points[:, 1],
        "line": {"color": colour, "width": width, "dash": dash, "simplify": False},
        "hoverinfo": "skip",
        **_legend(name),
        **trace,
    }


def segments(starts: ArrayLike, ends: ArrayLike, *look: Any, **trace: Any) -> Trace:
    """Plot many separate straight lines in one trace. It takes what ``line`` takes."""
    first, second = (np.asarray(side, dtype=float).reshape(-1, 2) for side in (starts, ends))
    return line(np.stack([first, second, np.full_like(first, np.nan)], axis=1), *look, **trace)


def ellipse(centre: ArrayLike, covariance: ArrayLike, radius: float = 2.0) -> np.ndarray:
    """Return the outline ``radius`` standard deviations from a 2-D Gaussian's centre."""
    variances, directions = np.linalg.eigh(np.asarray(covariance))
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre) + radius * (circle * np.sqrt(variances.clip(0))) @ directions.T


def rectangle(low: ArrayLike, high: ArrayLike) -> np.ndarray:
    """Return the outline of a box, ready for ``line``."""
    (left, bottom), (right, top) = np.asarray(low), np.asarray(high)
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])


def padded_ranges(xy: ArrayLike, margin: float = 0.05) -> tuple[list[float], list[float]]:
    """Return ranges for x and y that hold the points, so that a view stays still while its traces change.

    A few points that would squash all others into a corner are left outside. The picture must say so.
    """
    points = np.asarray(xy, dtype=float).reshape(-1, 2)
    low, high = points.min(axis=0), points.max(axis=0)
    if len(points) >= _FEWEST_WITH_OUTLIERS:
        inner_low, inner_high = np.quantile(points, [0.025, 0.975], axis=0)
        reach = inner_high - inner_low
        squashed = (high - low > 3 * reach) & (reach > 0)
        low = np.where(squashed, np.maximum(low, inner_low - reach / 3), low)
        high = np.where(squashed, np.minimum(high, inner_high + reach / 3), high)
    pad = margin * np.where(high > low, high - low, (high - low).max() or 1 / margin)
    return [low[0] - pad[0], high[0] + pad[0]], [low[1] - pad[1], high[1] + pad[1]]


def _legend(name: str) -> Trace:
    return {"name": plain(name), "showlegend": True} if name else {"showlegend": False}
