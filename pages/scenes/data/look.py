"""Eight bags as cards, beside all bags on top of each other."""

from typing import Any

import numpy as np
from markupsafe import Markup

from pages.drawing import DOTS, Axes, Frame, Panel, Study, drawing
from pages.drawing.bags import crowd_notes, shown_rows, truth_traces
from pages.drawing.cards import card_title, draw_card, draw_instances, draw_legend, outline
from pages.drawing.crowding import layers
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import INDIGO, INK, fade

CARDS = 8
_HINT = "Point at a bag to find it in the other picture."
_SIDE = 148
_MOST_NAMED = 200
_MOST_SPOKES = 200
_SMALL_SHARE = 0.4


def deck(study: Study) -> list[int]:
    """Return all bags, with the classes taking turns, so that any eight in a row show each."""
    ranks = np.zeros(len(study.codes), int)
    for code in study.class_order:
        ranks[study.codes == code] = np.arange((study.codes == code).sum())
    return np.lexsort((np.argsort(study.class_order)[study.codes], ranks)).tolist()


def look_frame(study: Study, bag: int) -> Frame:
    """Draw the cards around this bag, and the overlay of all bags."""
    order = deck(study)
    first = order.index(bag) // CARDS * CARDS
    shown = sorted(
        order[first : first + CARDS], key=lambda each: study.class_order.index(int(study.codes[each]))
    )
    axes = Axes.around(study.xy, (66, 34, 470, 370))
    usual = np.median([np.ptp(study.points[each], axis=0).max() for each in order[:200]])
    is_zoomed = (
        not study.data.truth
        and 0 < usual < _SMALL_SHARE * (axes.high - axes.low).min()
        and len(order) > CARDS
    )
    panels = [
        _cards(study, shown, bag, usual if is_zoomed else 0),
        _overlay(study, shown, bag, axes, is_zoomed),
    ]
    return Frame(
        describe(study, bag), [drawing(panels, "Some bags as cards, and all bags in one plot")], hint=_HINT
    )


def describe(study: Study, bag: int) -> Markup:
    """Say how large the data is, and which bag is marked."""
    data, style = study.data, study.style_of(bag)
    smallest, largest = data.sizes.min(), data.sizes.max()
    return sentence(
        "<b>{}</b>: {} of {}{}. {} Marked: {}{}.",
        shortened(study.title, 60),
        counted(len(data), "bag"),
        (f"{smallest:,} to " if smallest < largest else "") + counted(largest, "instance"),
        f", in {len(study.classes)} classes" if len(study.classes) > 1 and not study.about else "",
        study.about,
        coloured(study.called(bag), style.colour),
        f" ({shortened(style.name, 30)})" if study.classes else "",
    )


def _cards(study: Study, shown: list[int], chosen: int, least_span: float) -> Panel:
    """Draw a card for each bag. With a least span, each is zoomed in on its bag, but no further than that."""
    panel = Panel(650)
    title = f"{len(shown)} of the {len(study.data):,} bags" if len(shown) < len(study.data) else "The bags"
    panel.caption("cards", (6, 14), f"{title}, one on each card", 17)
    axes = Axes.around(study.xy, (0, 0, _SIDE, _SIDE), margin=0.1)
    for position, bag in enumerate(shown):
        box, points = (6 + 160 * (position % 4), 62 + 194 * (position // 4), _SIDE, _SIDE), study.points[bag]
        colour, name = study.style_of(bag).colour, card_title(study, bag, 22)
        panel.heading(f"name {position}", (box[0], box[1] - 15), name, 16, colour, room=154)
        if least_span:
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            axes = Axes.around(np.vstack([points, middle + [[-least_span / 2], [least_span / 2]]]), box)
            panel.notes.append("Each card is zoomed in on its bag.")
        draw_card(panel, study, bag, axes.moved(box), 5 if len(points) < 16 else 3.2)
        _draw_truth(panel, study, axes.moved(box), f"card truth {position}")
        if bag == chosen:
            panel.box("chosen", box, colour=colour, width=6, corner=6)
    return panel


def _draw_truth(panel: Panel, study: Study, axes: Axes, key: str) -> None:
    for trace in truth_traces(study):
        corners = axes(np.column_stack([trace["x"], trace["y"]]), pinned=False)
        # A single concept may be smaller than the dots in it.
        if np.isnan(corners[:, 0]).sum() <= 1:
            corners = outline(corners[~np.isnan(corners[:, 0])], 5)
        panel.path(key, corners, INDIGO, 2, fill=fade(INDIGO, 0.14), closed=True, clip=axes.box)


def _overlay(study: Study, shown: list[int], chosen: int, axes: Axes, is_compact: bool) -> Panel:
    """Draw all bags in one plot. Compact bags are outlined and named, and a scattered one gets spokes."""
    panel, rows = Panel(550, notes=crowd_notes(study)), shown_rows(study)
    axes.draw(panel, "overlay", study.rulers)
    named = len(rows) <= _MOST_NAMED and max(map(len, study.names)) <= 2
    panel.caption("all", (66, 14), "All bags", 17)
    if study.classes:
        draw_legend(panel, "classes", (145, 14), study.legend, 400, False)
    for code, own in [] if named else layers(study.codes[study.owners[rows, 0]]):
        colour, size = study.styles[code].colour, 3 if len(rows) < 3000 else 1.5
        panel.cloud(f"class {code}", axes(study.apart[rows[own]]), size, colour, opacity=0.35, group="rest")
    for bag in range(len(study.data)) if named else shown:
        colour, letter = study.style_of(bag).colour, study.names[bag] if named else ""
        radius = (10 if bag == chosen else 8) if named else (6 if bag == chosen else 4)
        look: Any = {"layer": DOTS + 0.2} if bag == chosen else {"opacity": 0.6}
        draw_instances(panel, study, bag, axes, radius, colour, letter, "overlay ", True, **look)
    places = axes(study.points[chosen])
    own_look: Any = {"layer": DOTS + 0.1, "group": f"bag {chosen}"}
    if is_compact:
        panel.path(f"outline {chosen}", outline(places, 9), INK, 1.5, closed=True, **own_look)
        for bag in dict.fromkeys([chosen, *shown]):
            end = axes(study.points[bag][-1])
            panel.label(
                f"overlay name {bag}",
                end,
                study.names[bag],
                14,
                study.style_of(bag).colour,
                group=f"bag {bag}",
            )
    elif len(places) <= _MOST_SPOKES and not (study.is_on_grid and len(places) > 10):
        panel.segments(f"spokes {chosen}", places.mean(axis=0), places, fade(INK, 0.55), 1.5, **own_look)
    _draw_truth(panel, study, axes, "truth")
    axes.note_outliers(panel, study.xy)
    return panel
