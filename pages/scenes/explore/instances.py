"""All instances as a density, and what a lasso around some of them holds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.ndimage import maximum_filter

from milcore.bags import Array, BagSet
from milcore.io import instance_rows
from pages.drawing.axes import Axes
from pages.drawing.figure import Frame
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import counted, sentence, shortened
from pages.drawing.theme import FAINT, GREEN, INK, MUTED, PURPLE, RED
from pages.scenes.explore.strips import draw_strips
from pages.scenes.explore.words import describe_profile

_BOX = (62, 10, 500, 394)
_CELLS = (197, 250)
_MOST_CORNERS, _MOST_FEATURES = 200, 7


@dataclass(frozen=True)
class Selection:
    inside: Array
    """For each instance, bag after bag."""
    shares: Array
    profile: Array
    """The mean of each feature, in standard deviations from that of all instances."""


def read_lasso(coordinates: tuple[float, ...]) -> Array | None:
    """Return the lasso's corners from x, y, x, y, …, or None if they make no loop."""
    if len(coordinates) % 2 or len(coordinates) > 2 * _MOST_CORNERS:
        return None
    corners = np.reshape(coordinates, (-1, 2))
    return corners if len(corners) >= 3 and (abs(corners) < 1e100).all() else None


def within(points: Array, corners: Array) -> Array:
    """A point is inside if a ray to its right crosses the outline an odd number of times."""
    (x, y), inside = points.T, np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def columns(data: BagSet, features: tuple[int, int]) -> Array:
    return np.concatenate([bag[:, features] for bag in data])


def select(data: BagSet, inside: Array) -> Selection:
    instances, shares = (
        np.concatenate(data.bags),
        np.add.reduceat(inside.astype(int), data.sizes.cumsum() - data.sizes) / data.sizes,
    )
    gaps = (instances[inside] if inside.any() else instances).mean(axis=0) - instances.mean(axis=0)
    spread = instances.std(axis=0)
    return Selection(inside, shares, gaps / np.where(spread > 0, spread, 1))


def selected_rows(study: Study, selection: Selection) -> pd.DataFrame:
    data, inside = study.data, selection.inside
    rows = np.concatenate(data.rows) if data.rows else np.arange(1, len(inside) + 1)
    where = pd.DataFrame({"bag": np.array(data.ids, object)[study.owners[inside, 0]], "row": rows[inside]})
    return pd.concat([where, instance_rows(data)[inside].reset_index(drop=True)], axis=1)


def selection_sentence(study: Study, selection: Selection, name: str) -> Markup:
    if not selection.inside.any():
        return sentence("{} holds no instance.", name)
    shares = [
        f"{selection.shares[study.codes == code].mean():.1%}"
        + f" in {shortened(study.styles[code].name, 20)}" * bool(study.classes)
        for code in study.class_order[:3]
    ]
    profile = shortened(describe_profile(selection.profile, study.data), 90)
    return sentence(
        "{} holds {}: <b>{}</b>. A bag's mean share is {}.",
        name,
        counted(int(selection.inside.sum()), "instance"),
        profile,
        " and ".join(shares),
    )


def instances_frame(
    study: Study, features: tuple[int, int], selection: Selection, lasso: Array | None, name: str, bag: int
) -> Frame:
    points, panel = columns(study.data, features), Panel(580)
    axes = Axes.around(points, _BOX, equal=False, margin=0.03)
    axes.draw(panel, "density", [study.data.feature_names[feature] for feature in features])
    panel.axes[-1]["lasso"] = True
    counts = [_counts(axes, each, len(points) < 20_000) for each in (points, points[selection.inside])]
    # Logarithms, and a floor, keep one stray instance visible beside half a million.
    for key, cells, colour in zip(("all", "selected"), counts, ("rgb(128,132,145)", RED), strict=True):
        panel.image(
            key,
            _BOX,
            (cells > 0) * (0.4 + 0.6 * np.log1p(cells) / np.log1p(counts[0].max())),
            colour,
            smooth=False,
        )
    if lasso is not None:
        panel.path("lasso", axes(lasso, pinned=False), RED, 2, closed=True, dashed=True, clip=_BOX)
    axes.note_outliers(panel, points)
    side = Panel(590)
    _draw_profile(side, study, selection.profile)
    draw_strips(side, study, (20, 232, 550, 172), 100 * selection.shares, "% of the bag's instances", bag)
    label = "The density of all instances, and the selection's profile"
    return Frame(
        selection_sentence(study, selection, name), [drawing([panel, side], label)], hint="Draw a lasso."
    )


def _counts(axes: Axes, points: Array, enlarged: bool) -> Array:
    x, y = np.clip(points, axes.low, axes.high).T
    cells = np.histogram2d(y, x, _CELLS, [(axes.low[axis], axes.high[axis]) for axis in (1, 0)])[0][::-1]
    return maximum_filter(cells, 2) if enlarged else cells


def _draw_profile(panel: Panel, study: Study, profile: Array) -> None:
    features = np.sort(np.argsort(-abs(profile), kind="stable")[:_MOST_FEATURES])
    some = f" ({len(features)} of {len(profile):,} features)" * (len(features) < len(profile))
    panel.text(
        "profile", (20, 18), f"Its mean, in standard deviations from all instances'{some}", 17, MUTED, "start"
    )
    scale, pitch = 150 / max(abs(profile).max(), 2), min(180 / len(features), 36)
    panel.path("zero", [(370, 36), (370, 36 + pitch * len(features))], FAINT, 1.5)
    for place, feature in enumerate(features):
        y, length, name = (
            36 + pitch * (place + 0.5),
            scale * profile[feature],
            study.data.feature_names[feature],
        )
        panel.text(f"feature {place}", (20, y), shortened(name, 17), 17, INK, "start", tip=name)
        panel.line(
            f"bar {place}",
            (370, y),
            (370 + length, y),
            PURPLE if length > 0 else GREEN,
            0.65 * pitch,
            flat=True,
        )
        words = f"{profile[feature]:+.1f}".replace("-", "−")
        panel.text(f"value {place}", (370 + length + (24 if length >= 0 else -24), y), words, 16, INK)
