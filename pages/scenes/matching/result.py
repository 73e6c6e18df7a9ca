"""The cheapest pairing of two bags: one carried onto the other, and what the cost is paid for."""

from collections.abc import Mapping

from milcore.bags import Array
from milcore.distances import Explanation
from pages.drawing import DOTS, Axes, Frame, Panel, drawing
from pages.drawing.cards import MOST_DOTS, card_title, draw_instances, instance_key
from pages.drawing.charts import draw_bars
from pages.drawing.links import LOOKS, Pair, draw_links, pair_panel
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import BAG_A, BAG_B, FAINT, GOLD, INDIGO, INK, MUTED


def result_frames(
    pair: Pair, around: Array, found: Explanation, to_others: Mapping[int, float], before: float | None
) -> list[Frame]:
    """Draw the two bags, A carried onto B, and the pairing. ``to_others`` is A's distance by bag."""
    study, (plane, axes) = pair.study, pair_panel(pair, around, 520)
    draw_links(plane, pair, axes, found)
    alone = [link for link in found.links if link.direction != "both"]
    left_over, pairs = sum(link.length for link in alone), counted(len(found.links) - len(alone), "pair")
    a, b = coloured(study.called(pair.a), LOOKS[0].colour), coloured(study.called(pair.b), LOOKS[1].colour)
    share = sentence("for {}, with nothing left over", pairs)
    if alone:
        told = pairs, left_over / (found.value or 1), counted(len(alone), "instance")
        share = sentence("for {}; <b>{:.0%}</b> of it is paid for {} left over", *told)
    words = sentence("Matching {} with {} costs <b>{}</b>, {}.", a, b, number(found.value), share)
    if len(to_others) > 1:
        nearer = sum(value < found.value * (1 - 1e-9) for value in to_others.values())
        rest = counted(len(to_others) - 1, "other bag")
        words += sentence(" Of {}, {:,} would match {} more cheaply.", rest, nearer, a)
    bars = Panel(380)
    parts = [(pairs, found.value - left_over, INDIGO)]
    parts += [(f"{len(alone):,} left over", left_over, GOLD)] if alone else []
    parts += [] if before is None else [("the total before your edits", before, MUTED)]
    nearest = sorted(to_others, key=to_others.__getitem__)[:3] if len(to_others) > 1 else []
    others = [(card_title(study, bag, 40), to_others[bag], study.style_of(bag).colour) for bag in nearest]
    longest = max(found.value, before or 0) or 1
    for top, title, rows in ((0, "The cost is paid for", parts), (215, "The cheapest matches for A", others)):
        if rows:
            bars.caption(title, (20, top + 16), title, 18, INK)
            shown = [(name, min(value / longest, 1), colour, number(value)) for name, value, colour in rows]
            draw_bars(bars, title, (20, top + 34, 350, min(58 * len(rows), 170)), shown)
    panels = [_side_by_side(pair, found, False), plane, bars]
    last = Frame(words, [drawing(panels, "The cheapest pairing, and its cost")], formula=found.formula)
    if max(pair.sizes) > MOST_DOTS:
        return [last]
    steps = {
        "<b>How much work is it to turn {} into {}?</b> Each instance needs its own partner.": False,
        "{} is carried onto {} by the shortest ways in all. Whatever has no partner pays a penalty.": True,
    }
    return [
        *(
            Frame(
                sentence(template, a, b),
                [drawing([_side_by_side(pair, found, True, is_carried)], "Two bags")],
            )
            for template, is_carried in steps.items()
        ),
        last,
    ]


def _side_by_side(pair: Pair, found: Explanation, is_row: bool, is_carried: bool = False) -> Panel:
    """Draw each bag on a card of its own: large ones in a row, or small ones in a column."""
    side, panel = (400, Panel(900)) if is_row else (185, Panel(230, is_aside=True))
    cards = [(30 + 440 * at, 34, side, side) if is_row else (10, 30 + 225 * at, side, side) for at in (0, 1)]
    axes = [Axes.around(pair.points, box, margin=0.12) for box in cards]
    for bag, look, own in zip((pair.a, pair.b), LOOKS, axes, strict=True):
        title = f"{look.name}: {card_title(pair.study, bag, 24)}"
        panel.heading(f"card {look.name}", (own.box[0], own.box[1] - 15), title, 18, look.colour)
        panel.box(f"card {look.name}", own.box, colour=FAINT, corner=6)
        if not (is_carried and look.name == "A"):
            draw_instances(panel, pair.study, bag, own, side / 40, look, prefix=look.name * 2, group="")
    places = [each(pair.study.points[bag]) for each, bag in zip(axes, (pair.a, pair.b), strict=True)]
    for rank, link in enumerate(found.links if is_carried else ()):
        if link.a is not None:
            place = places[0][link.a] if link.b is None else places[1][link.b]
            key, delay = "AA" + instance_key(pair.a, link.a), 1.5 * rank / len(found.links)
            panel.dot(f"trace {link.a}", places[0][link.a], 4, FAINT)
            panel.dot(key, place, 7, LOOKS[0], delay=delay, layer=DOTS + 0.5)
        if link.direction != "both":
            place, colour = (places[1][link.b], BAG_B) if link.a is None else (places[0][link.a], BAG_A)
            panel.dot(f"alone {rank}", place, 18, colour, hollow=True, delay=1.5, tip="left over")
    return panel
