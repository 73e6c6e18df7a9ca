"""Eight bags as cards, beside all bags on top of each other."""

import numpy as np
from markupsafe import Markup

from pages.drawing.axes import Axes
from pages.drawing.bags import shown_rows, truth_traces
from pages.drawing.cards import card_title, draw_frame, draw_instances, draw_legend, outline
from pages.drawing.figure import Frame
from pages.drawing.shapes import DOTS, Box, Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import INDIGO, INK, MUTED, fade

CARDS = 8
_HINT = "Point at a bag to find it in the other picture."
_SIDE = 148
_MOST_NAMED = 200
_MOST_SPOKES = 200
_GREY = "rgb(128,132,145)"


def deck(study: Study) -> list[int]:
    """All bags, with the classes taking turns, so that any eight in a row show each."""
    ranks = np.zeros(len(study.codes), int)
    for code in study.class_order:
        ranks[study.codes == code] = np.arange((study.codes == code).sum())
    return np.lexsort((np.argsort(study.class_order)[study.codes], ranks)).tolist()


def look_frame(study: Study, bag: int, source: str) -> Frame:
    """Draw the cards and the overlay. ``source`` is the setting ``data``."""
    order = deck(study)
    first = order.index(bag) // CARDS * CARDS
    shown = sorted(
        order[first : first + CARDS], key=lambda each: study.class_order.index(int(study.codes[each]))
    )
    axes = Axes.around(study.xy, (66, 34, 440, 370))
    panels = [_cards(study, shown, bag, source == "digits"), _overlay(study, shown, bag, axes)]
    return Frame(
        describe(study, bag), [drawing(panels, "Some bags as cards, and all bags in one plot")], hint=_HINT
    )


def describe(study: Study, bag: int) -> Markup:
    data, style = study.data, study.style_of(bag)
    smallest, largest = data.sizes.min(), data.sizes.max()
    return sentence(
        "<b>{}</b>: {} of {}. {} Lines tie {}{} together.",
        shortened(study.title, 60),
        counted(len(data), "bag"),
        (f"{smallest:,} to " if smallest < largest else "") + counted(largest, "instance"),
        study.about or study.plane.note,
        coloured(f"bag {study.names[bag]}", style.colour),
        f" ({shortened(style.name, 30)})" if study.classes else "",
    )


def _cards(study: Study, shown: list[int], chosen: int, as_images: bool) -> Panel:
    panel = Panel(650)
    title = f"{len(shown)} of the {len(study.data):,} bags" if len(shown) < len(study.data) else "The bags"
    panel.text("cards", (6, 14), f"{title}, one on each card", 17, MUTED, "start")
    axes = Axes.around(study.xy, (0, 0, _SIDE, _SIDE))
    for position, bag in enumerate(shown):
        box = (6 + 160 * (position % 4), 62 + 194 * (position // 4), _SIDE, _SIDE)
        style, name = study.style_of(bag), card_title(study, bag, 16)
        panel.text(f"name {position}", (box[0], box[1] - 15), name, 16, style.colour, "start", bold=True)
        draw_frame(panel, study, bag, box, 6 if bag == chosen else 2.5)
        if as_images:
            _draw_digits(panel, study, bag, box)
        else:
            draw_instances(panel, study, bag, axes.moved(box), 5 if len(study.bags[bag]) < 16 else 3.2)
            _draw_truth(panel, study, axes.moved(box), f"card truth {position}")
    return panel


def _draw_digits(panel: Panel, study: Study, bag: int, box: Box) -> None:
    images = study.data.bags[bag].reshape(-1, 8, 8) / 12
    across = int(np.ceil(np.sqrt(len(images))))
    side = (_SIDE - 12) / across
    for position, image in enumerate(images):
        row, column = divmod(position, across)
        place = (box[0] + 6 + side * column, box[1] + 6 + side * row, side - 3, side - 3)
        panel.image(f"digit {bag} {position}", place, image, _GREY, smooth=False)


def _draw_truth(panel: Panel, study: Study, axes: Axes, key: str) -> None:
    for trace in truth_traces(study):
        corners = axes(np.column_stack([trace["x"], trace["y"]]), pinned=False)
        # A single concept may be smaller than the dots in it.
        if np.isnan(corners[:, 0]).sum() <= 1:
            corners = outline(corners[~np.isnan(corners[:, 0])], 5)
        panel.path(key, corners, INDIGO, 2, fill=fade(INDIGO, 0.14), closed=True, clip=axes.box)


def _overlay(study: Study, shown: list[int], chosen: int, axes: Axes) -> Panel:
    panel, rows = Panel(550), shown_rows(study)
    axes.draw(panel, "overlay", study.rulers)
    named = len(rows) <= _MOST_NAMED and max(map(len, study.names)) <= 2
    styles = [study.styles[code] for code in study.class_order]
    title = "All bags" if len(rows) == len(study.xy) else f"A random {len(rows):,}"
    panel.text("all", (66, 14), title, 17, MUTED, "start")
    draw_legend(panel, "classes", (90 + 8 * len(title), 14), styles, 400 - 8 * len(title), symbols=False)
    if not named:
        for code, style in enumerate(study.styles):
            own = rows[study.codes[study.owners[rows, 0]] == code]
            size = 3 if len(rows) < 3000 else 1.5
            panel.cloud(f"class {code}", axes(study.xy[own]), size, style.colour, opacity=0.35, group="rest")
    for bag in range(len(study.data)) if named else shown:
        style, letter = study.style_of(bag), study.names[bag] * named
        radius = (10 if bag == chosen else 8) if named else (6 if bag == chosen else 4)
        layer, opacity = DOTS + 0.2 * (bag == chosen), 1 if bag == chosen else 0.6
        draw_instances(
            panel, study, bag, axes, radius, style.colour, letter, "overlay ", layer=layer, opacity=opacity
        )
    places = axes(study.points[chosen])
    if len(places) <= _MOST_SPOKES:
        hub = np.broadcast_to(places.mean(axis=0), places.shape)
        spokes = np.stack([hub, places, np.full_like(places, np.nan)], axis=1)
        panel.path(f"spokes {chosen}", spokes, fade(INK, 0.55), 1.5, layer=DOTS + 0.1, group=f"bag {chosen}")
    _draw_truth(panel, study, axes, "truth")
    axes.note_outliers(panel, study.xy)
    return panel
