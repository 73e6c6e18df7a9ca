"""Bags that look like bags. The label belongs to the bag, so it colours the frame and not the instances."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, Unpack

import numpy as np

from milcore.bags import Array
from pages.drawing.axes import Axes
from pages.drawing.crowding import SPREAD_NOTE, crowded_radius, spread
from pages.drawing.shapes import Box, Options, Panel
from pages.drawing.study import Study
from pages.drawing.text import counted, fitted, shortened, text_width
from pages.drawing.theme import INSTANCE, MUTED, Style, fade

MOST_DOTS = 60
"""A larger bag is drawn as one cloud, whose instances cannot be told apart by a click."""
_MOST_IN_A_CLOUD = 1500
_MOST_IMAGES = 36
_IMAGE_GREY = "rgb(128,132,145)"


def axes_name(bag: int) -> str:
    """Name the axes of a bag's card, so that a click on them says whose card it was."""
    return f"card {bag}"


def instance_key(bag: int, instance: int) -> str:
    """Return the key with which an instance glides from its card to a plot, and back."""
    return f"instance {bag} {instance}"


def some_of_each(study: Study, count: int, among: Sequence[int] | None = None) -> list[int]:
    """Return the first bags of each class, about equally many, with the positive class first."""
    bags = np.arange(len(study.data)) if among is None else np.array(among, dtype=int)
    by_class = [bags[study.codes[bags] == code][:count].tolist() for code in study.class_order]
    taken = [bag for turn in zip_longest(*by_class) for bag in turn if bag is not None][:count]
    return sorted(taken, key=lambda bag: study.class_order.index(int(study.codes[bag])))


def note_shown(panel: Panel, study: Study, count: int, at: Sequence[float]) -> None:
    """Say so if only ``count`` of the bags have a card."""
    if count < len(study.data):
        panel.caption("shown", at, f"{count} of the {len(study.data):,} bags", 16, INSTANCE)


def card_title(study: Study, bag: int, longest: int) -> str:
    """Name a bag, and its class if there is room. The card's colour and the legend tell the class too."""
    labelled = f"{study.names[bag]} ({study.style_of(bag).name})"
    return labelled if study.classes and len(labelled) <= longest else study.names[bag]


def describe_bag(study: Study, bag: int) -> str:
    """Give a bag's name, class and size, for a tip."""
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
    among_others: bool = False,
    **options: Unpack[Options],
) -> None:
    """Draw a bag's instances, each with the id [bag, instance]. They shrink as they crowd.

    A ``prefix`` to the keys lets a bag be in a picture twice. Set ``among_others`` where bags share the axes.
    """
    start = study.data.sizes[:bag].sum()
    exact = axes(study.points[bag])
    places = (
        axes(study.apart[start : start + len(exact)]) if among_others else spread(exact, radius, 2 * radius)
    )
    if not np.array_equal(places, exact):
        panel.notes.append(SPREAD_NOTE)
    common: Any = {"group": f"bag {bag}", "tip": describe_bag(study, bag)} | options
    if len(places) <= MOST_DOTS:
        # Points on a lattice, such as pixels, fill their cells, so that they show a shape.
        is_lattice = len(places) > 10 and not among_others and study.is_on_grid
        radius = (
            radius
            if letter
            else crowded_radius(places, min(0.5 * axes.scale[0], 11) if is_lattice else radius)
        )
        for instance, place in enumerate(places):
            key = prefix + instance_key(bag, instance)
            panel.dot(key, place, radius, look, letter, **{"id": (bag, instance)} | common)
        return
    stride = -(-len(places) // _MOST_IN_A_CLOUD)
    colour = look if isinstance(look, str) else look.colour
    panel.cloud(f"{prefix}cloud {bag}", places[::stride], min(radius, 2), colour, **{"id": (bag, 0)} | common)
    if stride > 1:
        panel.notes.append(f"A large bag shows at most {_MOST_IN_A_CLOUD:,} of its instances.")


def draw_image(
    panel: Panel, key: str, box: Box, study: Study, instance: Array, **options: Unpack[Options]
) -> None:
    """Draw an instance, given in the data's units, as the image that ``study.image_side`` says it is."""
    brightest = max(bag.max() for bag in study.data.bags[:50])
    pixels = np.reshape(instance, (study.image_side, -1)) / (0.8 * brightest)
    panel.image(key, box, pixels, _IMAGE_GREY, smooth=False, **options)


def draw_images(panel: Panel, study: Study, bag: int, box: Box, prefix: str = "") -> list[Box]:
    """Draw a bag of images in rows that fill the box, and return the box of each that found room."""
    images = study.data.bags[bag][:_MOST_IMAGES]
    side = max(
        min(box[2] / across, box[3] / -(-len(images) // across)) for across in range(1, len(images) + 1)
    )
    boxes: list[Box] = []
    for position, image in enumerate(images):
        row, column = divmod(position, int(box[2] / side + 1e-9))
        boxes.append((box[0] + side * column + 1, box[1] + side * row + 1, side - 2, side - 2))
        draw_image(panel, f"{prefix}image {bag} {position}", boxes[-1], study, image)
    if len(images) < study.data.sizes[bag]:
        panel.notes.append(f"A large bag shows its first {_MOST_IMAGES} images.")
    return boxes


def draw_frame(
    panel: Panel,
    study: Study,
    bag: int,
    box: Box,
    width: float = 3,
    prefix: str = "",
    **options: Unpack[Options],
) -> None:
    """Draw a card's frame, in the colour of the bag's class. A pick on it has the id [bag]."""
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
    """Draw one bag in its own frame, which is the axes' box. Give all cards the same axes, ``moved``."""
    draw_frame(panel, study, bag, axes.box, prefix=prefix, **options)
    if study.image_side:
        draw_images(panel, study, bag, tuple(np.add(axes.box, (5, 5, -10, -10))), prefix)
    else:
        draw_instances(panel, study, bag, axes, radius, prefix=prefix, **options)


def draw_ghosts(panel: Panel, study: Study, axes: Axes, bags: Iterable[int]) -> None:
    """Mark where the bags had instances before the visitor moved or deleted them."""
    if study.before is None:
        return
    for bag in bags:
        for position, point in enumerate(study.before.data.bags[bag]):
            if not (study.data.bags[bag] == point).all(axis=1).any():
                place = axes(study.draw(point))
                panel.dot(f"ghost {bag} {position}", place, 7, MUTED, hollow=True, opacity=0.6, tip="before")


def outline(places: Array, margin: float = 12, corners: int = 48) -> Array:
    """Return a rounded line around a bag. All such lines have as many corners, so that they glide."""
    angles = 2 * np.pi * np.arange(corners) / corners
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return places[(places @ directions.T).argmax(axis=0)] + margin * directions


def draw_legend(
    panel: Panel, name: str, at: Sequence[float], styles: Sequence[Style], room: float, symbols: bool = True
) -> None:
    """Draw one row from ``at`` on. It shrinks to fit, and what still does not fit is counted.

    Without ``symbols`` it is for a plot of round dots, which differ by colour alone.
    """
    needed = sum(text_width(style.name, 1, True) + 1.8 for style in styles)
    x, end, size = at[0], at[0] + room, min(17, max(room / needed, 13))
    for position, style in enumerate(styles):
        others = len(styles) - position - 1
        share = (
            end - x - 1.1 * size if needed * size <= room + 1 else (end - x) / min(others + 1, 2) - 1.8 * size
        )
        words, own_size = fitted(style.name, share, size, True)
        if not words:
            rest = "\n".join(each.name for each in styles[position:])
            panel.caption(f"{name} more", (x, at[1]), f"+ {others + 1}", size, INSTANCE, tip=rest)
            return
        key, place = f"{name} {position}", (x + 1.1 * size, at[1])
        panel.dot(key, (x + 0.4 * size, at[1]), 0.4 * size, style if symbols else style.colour)
        panel.heading(key, place, words, own_size, style.colour, tip=style.name)
        x += text_width(words, own_size, True) + 1.8 * size
