"""All instances as a density, and what a lasso around some of them holds."""

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.ndimage import maximum_filter

from milcore.bags import Array, BagSet
from milcore.evaluation.predictions import row_numbers
from milcore.io import instance_rows
from pages.common.strips import Strips
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.figure import padded_ranges
from pages.drawing.rulers import Ruler
from pages.drawing.text import counted, number, sentence
from pages.drawing.theme import RED
from pages.scenes.explore.profiles import Profiles

_BOX, _CELLS = (62, 10, 500, 394), (197, 250)
_MOST_CORNERS = 200


def read_lasso(coordinates: tuple[float, ...]) -> Array | None:
    """Return the lasso's corners from x, y, x, y, …, or None if they make no loop."""
    if len(coordinates) % 2 or len(coordinates) > 2 * _MOST_CORNERS:
        return None
    corners = np.reshape(coordinates, (-1, 2))
    return corners if len(corners) >= 3 and (abs(corners) < 1e100).all() else None


def within(points: Array, corners: Array) -> Array:
    """Mark the points from which a ray to the right crosses the outline an odd number of times."""
    (x, y), inside = points.T, np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def columns(data: BagSet, features: tuple[int, int]) -> Array:
    return np.concatenate([bag[:, features] for bag in data])


def shares_of(data: BagSet, inside: Array) -> Array:
    """Return each bag's share of the instances that a mask, which runs bag after bag, selects."""
    return np.add.reduceat(inside.astype(int), data.sizes.cumsum() - data.sizes) / data.sizes


def share_strips(study: Study, shares: Array) -> Strips:
    return Strips(study, (100 * shares).round(2), Ruler("% of each bag's instances (bar: mean)"))


def share_words(study: Study, shares: Array) -> Markup:
    """Say how much of a bag a set of instances makes up, with no full stop."""
    strips = share_strips(study, shares)
    amount = strips.contrast(unit="%") if len(study.classes) > 1 else f"{number(strips.usual(0))}%"
    return sentence("A bag's mean share of it is {}", amount)


def rows(data: BagSet, inside: Array) -> pd.DataFrame:
    """Return the selected instances as their file had them."""
    where = pd.DataFrame({"bag": np.repeat(data.ids, data.sizes), "row": np.concatenate(row_numbers(data))})
    return pd.concat([where, instance_rows(data)], axis=1)[inside]


def selection_sentence(study: Study, inside: Array, name: str) -> Markup:
    if not inside.any():
        return sentence("{} holds no instance.", name)
    amount, words = counted(inside.sum(), "instance"), Profiles.of(study, [inside]).words(0)
    shares = share_words(study, shares_of(study.data, inside))
    return sentence("{} holds {}: <b>{}</b>. {}.", name, amount, words, shares)


def instances_frame(
    study: Study, features: tuple[int, int], inside: Array, lasso: Array | None, name: str, bag: int
) -> Frame:
    """Draw the density, and beside it the selection's means and its share of each bag."""
    points, panel, side = columns(study.data, features), Panel(580), Panel(610)
    # Ranges leave out a few far points, but a rare population is just that, and must be in view.
    needed = np.quantile(points[inside], [0.025, 0.975], axis=0).tolist() if inside.any() else []
    axes = Axes.around([*np.transpose(padded_ranges(points, 0.01)), *needed], _BOX, equal=False, margin=0.02)
    axes.draw(panel, "density", [study.ruler(j).unscaled for j in features])
    panel.axes[-1]["lasso"] = True
    size = 1 if len(points) > 20_000 else 2 if len(np.unique(points, axis=0)) > 700 else 4
    counts = [maximum_filter(_counts(axes, each), size) for each in (points, points[inside])]
    # Logarithms, and a floor, keep one stray instance visible beside half a million.
    for key, cells, colour in zip(("all", "selected"), counts, ("rgb(128,132,145)", RED), strict=True):
        strengths = np.where(cells > 0, 0.4 + 0.6 * np.log1p(cells) / np.log1p(counts[0].max()), 0)
        panel.image(key, _BOX, strengths, colour, smooth=False)
    panel.notes.append("Where instances coincide, the plot is darker.")
    axes.note_outliers(panel, points)
    if lasso is not None:
        panel.path("lasso", axes(lasso, pinned=False), RED, 2, closed=True, dashed=True, clip=_BOX)
    if not inside.any():
        whole = f"These are all {counted(len(points), 'instance')}."
        told = whole if lasso is None else selection_sentence(study, inside, name)
        return Frame(told, [drawing([panel], "The density of all instances")], hint="Draw a lasso.")
    sets = {title: mask for title, mask in (("selected", inside), ("the rest", ~inside)) if mask.any()}
    Profiles.of(study, [*sets.values()]).draw(side, 140, {i: {"": title} for i, title in enumerate(sets)}, 0)
    share_strips(study, shares_of(study.data, inside)).draw(side, (14, 160, 586, 244), bag)
    figure = drawing([panel, side], "The density of all instances, and the selection's profile")
    return Frame(selection_sentence(study, inside, name), [figure], hint="Draw a lasso.")


def _counts(axes: Axes, points: Array) -> Array:
    x, y = np.clip(points, axes.low, axes.high).T
    return np.histogram2d(y, x, _CELLS, [(axes.low[axis], axes.high[axis]) for axis in (1, 0)])[0][::-1]
