"""Bags that look like bags. The label belongs to the bag, so it colours the frame and not the instances."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Unpack

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.shapes import Box, Options, Panel
from pages.drawing.study import Study
from pages.drawing.text import counted, shortened
from pages.drawing.theme import INSTANCE, Style, fade

MOST_DOTS = 60
"""A larger bag is drawn as one cloud, whose instances cannot be told apart by a click."""
_MOST_IN_A_CLOUD = 1500


def instance_key(bag: int, instance: int) -> str:
    """An instance that has this key in every frame glides from its card to a plot, and back."""
    return f"instance {bag} {instance}"


def some_of_each(study: Study, count: int, among: Sequence[int] | None = None) -> list[int]:
    """The first bags of each class, about equally many, with the positive class first."""
    bags = np.arange(len(study.data)) if among is None else np.array(among, dtype=int)
    by_class = [bags[study.codes[bags] == code][:count].tolist() for code in study.class_order]
    taken = [bag for turn in zip_longest(*by_class) for bag in turn if bag is not None][:count]
    return sorted(taken, key=lambda bag: study.class_order.index(int(study.codes[bag])))


def note_shown(panel: Panel, study: Study, count: int, at: Sequence[float]) -> None:
    """Says so if only ``count`` of the bags have a card."""
    if count < len(study.data):
        panel.text("shown", at, f"{count} of the {len(study.data):,} bags", 16, INSTANCE, "start")


def card_title(study: Study, bag: int, longest: int) -> str:
    """The class gives way to the name, since the card's colour and the legend tell it too."""
    labelled = f"{study.names[bag]}  {study.style_of(bag).name}"
    return labelled if study.classes and len(labelled) <= longest else shortened(study.names[bag], longest)


def describe_bag(study: Study, bag: int) -> str:
    """For a tip."""
    kind = f", {study.style_of(bag).name}" if study.classes else ""
    return f"bag {shortened(study.data.ids[bag], 200)}{kind}, {counted(study.data.sizes[bag], 'instance')}"


def draw_instances(
    panel: Panel,
    study: Study,
    bag: int,
    axes: Axes,
    radius: float = 6,
    look: Style | str = INSTANCE,
    letter: str = "",
    prefix: str = "",
    **options: Unpack[Options],
) -> None:
    """Each has the id [bag, instance]. A ``prefix`` to the keys lets a bag be in a picture twice."""
    places = axes(study.points[bag])
    common: Any = {"group": f"bag {bag}", "tip": describe_bag(study, bag)} | options
    if len(places) <= MOST_DOTS:
        for instance, place in enumerate(places):
            key = prefix + instance_key(bag, instance)
            panel.dot(key, place, radius, look, letter, **{"id": (bag, instance)} | common)
        return
    stride = -(-len(places) // _MOST_IN_A_CLOUD)
    colour = look if isinstance(look, str) else look.colour
    panel.cloud(f"{prefix}cloud {bag}", places[::stride], min(radius, 2), colour, **{"id": (bag, 0)} | common)
    if stride > 1:
        corner = (axes.box[0] + axes.box[2] - 4, axes.box[1] + axes.box[3] - 10)
        panel.text(
            f"{prefix}thinned {axes.box}", corner, f"1 in {stride} shown", 13, INSTANCE, "end", halo=True
        )


def draw_frame(
    panel: Panel,
    study: Study,
    bag: int,
    box: Box,
    width: float = 3,
    prefix: str = "",
    **options: Unpack[Options],
) -> None:
    """A card's frame, in the colour of the bag's class. A pick on it has the id [bag]."""
    colour = study.style_of(bag).colour
    common: Any = {"group": f"bag {bag}", "tip": describe_bag(study, bag), "id": (bag,)} | options
    panel.box(f"{prefix}card {bag}", box, fade(colour, 0.05), colour, width, corner=6, **common)


def draw_card(
    panel: Panel,
    study: Study,
    bag: int,
    axes: Axes,
    radius: float = 6,
    prefix: str = "",
    **options: Unpack[Options],
) -> None:
    """One bag in its own frame, which is the axes' box. Give all cards the same axes, ``moved``."""
    draw_frame(panel, study, bag, axes.box, prefix=prefix, **options)
    draw_instances(panel, study, bag, axes, radius, prefix=prefix, **options)


def outline(places: Array, margin: float = 12, corners: int = 48) -> Array:
    """A rounded line around a bag, for ``Panel.path``. All have as many corners, so that they glide."""
    angles = 2 * np.pi * np.arange(corners) / corners
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return places[(places @ directions.T).argmax(axis=0)] + margin * directions


def draw_legend(
    panel: Panel, name: str, at: Sequence[float], styles: Sequence[Style], room: float, symbols: bool = True
) -> None:
    """One row from ``at`` on. Names are shortened to fit, and what still does not fit is counted.

    Without ``symbols`` it is for a plot of round dots, which differ by colour alone.
    """
    x, longest = at[0], max(int((room / len(styles) - 34) / 8.5), 8)
    for position, style in enumerate(styles):
        words = shortened(style.name, longest)
        if position and x + 34 + 8.5 * len(words) > at[0] + room - 60 * (position < len(styles) - 1):
            panel.text(f"{name} more", (x, at[1]), f"+ {len(styles) - position} more", 16, INSTANCE, "start")
            return
        panel.dot(f"{name} {position}", (x + 7, at[1]), 7, style if symbols else style.colour)
        panel.text(
            f"{name} {position}", (x + 20, at[1]), words, 17, style.colour, "start", bold=True, tip=style.name
        )
        x += 34 + 8.5 * len(words)
