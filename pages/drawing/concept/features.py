"""A concept in the data's own terms: as ranges of named features, or as images."""

from collections.abc import Sequence

import numpy as np

from milcore.bags import Array
from milcore.classify import ConceptStep
from pages.drawing.cards import describe_bag, draw_image
from pages.drawing.concept.plot import TALL, look_of, sides
from pages.drawing.concept.shape import choices
from pages.drawing.shapes import Panel
from pages.drawing.study import Study
from pages.drawing.theme import FAINT, GRID, INDIGO, MUTED

ANY = "any"
# A feature that counts for less than this share of the first one hardly narrows the concept.
_LEAST_WEIGHT = 0.04
_MOST_FEATURES = 7


def ranges(study: Study, step: ConceptStep) -> list[tuple[int, float, str]]:
    """List the features that count most, each with its share of the weight and its range in words.

    A feature's weight is its part in the exponent of p, for an average instance. Its range is the middle 80%
    of the instances that the positive bags choose, each counted by its p.
    """
    chosen, _, penalties = choices(study, step)
    bags = np.flatnonzero(study.is_positive)
    picks, p = [study.bags[bag][chosen[bag]] for bag in bags], np.exp(penalties[bags].min() - penalties[bags])
    ends = np.quantile(picks, [0.1, 0.9], axis=0, weights=p, method="inverted_cdf")
    weights = ((np.concatenate(study.data.bags) - step.h) ** 2).mean(axis=0) * step.s**2
    found = []
    for at in np.argsort(-weights, kind="stable")[:_MOST_FEATURES].tolist():
        words = " to ".join(dict.fromkeys(map(study.ruler(at).written, ends[:, at])))
        counts = weights[at] > _LEAST_WEIGHT * weights.max()
        found.append((at, weights[at] / (weights.sum() or 1), words if counts else ANY))
    return found


def features_panel(study: Study, step: ConceptStep, width: float = 320) -> Panel:
    """Name the features that count most, each with its range and a bar for its weight."""
    panel, rows = Panel(width, TALL), ranges(study, step)
    some = (
        "Each feature"
        if len(rows) == study.data.n_features
        else f"{len(rows)} of {study.data.n_features:,} features"
    )
    panel.caption("features", (14, 22), f"{some}: range, and weight", 18)
    for row, (at, weight, words) in enumerate(rows):
        y, key = 58 + min(420 / len(rows), 90) * row, f"feature {at}"
        panel.heading(key, (14, y), study.ruler(at).name, 18, room=width - 70)
        panel.text(f"{key} weight", (width - 14, y), f"{weight:.0%}", 16, MUTED, "end")
        panel.text(f"{key} range", (14, y + 19), words, 18, INDIGO, "start", bold=words != ANY)
        panel.box(f"{key} track", (14, y + 32, width - 28, 6), GRID)
        panel.box(f"{key} bar", (14, y + 32, (width - 28) * weight, 6), INDIGO, layer=1)
    panel.notes.append(f"A range holds most of the instances picked in {sides(study)[0][1].name} bags.")
    return panel


def image_panel(study: Study, step: ConceptStep) -> Panel:
    """Draw h as the image that it is, over the weight of each pixel."""
    panel, scales = Panel(320, TALL), step.s.reshape(study.image_side, -1)
    panel.heading("image", (14, 22), "★ h, as an image", 19, INDIGO)
    panel.box("image", (12, 38, 294, 294), colour=INDIGO, width=3)
    draw_image(panel, "h", (14, 40, 290, 290), study, step.h)
    panel.box("scales", (14, 348, 120, 120), colour=FAINT, width=1.2)
    panel.image("scales", (14, 348, 120, 120), scales / (scales.max() or 1), "rgb(124,104,226)", smooth=False)
    panel.caption("scales", (144, 408), "s: the pixels that count", 17)
    return panel


def gallery(study: Study, title: str, groups: Sequence[Sequence[tuple[int, int]]]) -> Panel:
    """Draw the first images of each group of (bag, instance), each in the colour of its bag."""
    panel, most = Panel(420, TALL), 30 // len(groups)
    panel.caption("gallery", (14, 22), title, 18)
    for number, group in enumerate(groups):
        for place, (bag, instance) in enumerate(group[:most]):
            row, column = divmod(number * most + place, 5)
            box = (16 + 78 * column, 42 + 71 * row + 8 * number, 64, 64)
            panel.box(
                f"pick {bag} {instance}", box, colour=look_of(study, bag).colour, tip=describe_bag(study, bag)
            )
            draw_image(panel, f"pick {bag} {instance}", box, study, study.data.bags[bag][instance])
    if max(map(len, groups)) > most:
        panel.notes.append(f"The first {most} images of each kind are shown.")
    return panel


def picked_images(study: Study, chosen: Array) -> Panel:
    groups = [[(bag, chosen[bag]) for bag in np.flatnonzero(bags).tolist()] for bags, _ in sides(study)]
    return gallery(study, "The image that each bag picks", groups)
