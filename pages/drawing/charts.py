"""Small charts that several pages draw on a panel."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.bags import crowd_notes, shown_rows
from pages.drawing.crowding import layers
from pages.drawing.shapes import Box, Panel
from pages.drawing.study import Study
from pages.drawing.theme import INK, MUTED, NEGATIVE, POSITIVE, fade

_GRID = 56


def grid_points(study: Study, axes: Axes) -> Array:
    """Return places that fill the axes, in the data's units, row after row from the top."""
    shares = (np.arange(_GRID) + 0.5) / _GRID
    xy = np.stack(np.meshgrid(shares, 1 - shares), axis=-1).reshape(-1, 2) * (axes.high - axes.low) + axes.low
    return study.scaling.unscaled(study.plane.lift(xy))


def draw_for_and_against(panel: Panel, axes: Axes, scores: Array) -> None:
    """Shade orange where the scores of ``grid_points`` are above 0, and blue where they are below."""
    grid = scores.reshape(_GRID, _GRID)
    for name, strengths, colour in (("for", grid, POSITIVE), ("against", -grid, NEGATIVE)):
        panel.image(
            name, axes.box, 0.5 * strengths / max(strengths.max(), 0.25 * abs(grid).max(), 1e-100), colour
        )


def draw_crowd(
    panel: Panel, study: Study, axes: Axes, opacity: float, looks: tuple[Array, list[str]] | None = None
) -> None:
    """Draw all instances as small points, in the colours of their classes.

    ``looks`` colours them otherwise. It holds each instance's position in a list of colours, and that list.
    """
    codes, colours = looks or (study.codes[study.owners[:, 0]], [style.colour for style in study.styles])
    rows = shown_rows(study)
    radius = 4 if len(rows) < 400 else 2.5 if len(rows) < 4000 else 1.3
    for code, own in layers(codes[rows]):
        panel.cloud(f"crowd {code}", axes(study.apart[rows[own]]), radius, colours[code], opacity=opacity)
    panel.notes += crowd_notes(study)
    axes.note_outliers(panel, study.xy)


def draw_bars(panel: Panel, name: str, box: Box, rows: Sequence[tuple[str, float, str, str]]) -> None:
    """Draw a bar for each row: its title, its share of the full length, its colour and its value."""
    left, top, width, height = box
    pitch = min(height / len(rows), 100)
    size = min(21, 0.42 * pitch)
    for row, (title, share, colour, words) in enumerate(rows):
        y = top + pitch * row
        panel.heading(f"{name} {row}", (left, y + 0.22 * pitch), title, size, colour, room=width)
        track = (left, y + 0.46 * pitch, width - 64, 0.38 * pitch)
        panel.box(f"{name} track {row}", track, fade(MUTED, 0.12))
        panel.box(f"{name} bar {row}", (*track[:2], track[2] * share, track[3]), colour)
        panel.text(
            f"{name} value {row}", (left + width, y + 0.65 * pitch), words, 1.15 * size, INK, "end", bold=True
        )
