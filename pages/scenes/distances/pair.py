"""Two bags: the table of distances between their instances, and what each distance keeps of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Array, DataError
from milcore.distances import DISTANCES, GROUNDS, Explanation, distance_info, explain, ground_distances
from pages.common import Settings
from pages.common.distance import BOTH_NAMES, ChosenDistance
from pages.drawing import Axes, Frame, Panel, drawing
from pages.drawing.glossary import term
from pages.drawing.links import LOOKS, Pair, draw_links, instance_name, offer_ends, pair_panel
from pages.drawing.text import coloured, counted, latex_number, number, sentence, tinted
from pages.drawing.theme import BAG_A, BAG_B, FAINT, GOLD, INK, MUTED, SHADE, fade
from pages.scenes.distances.tasks import TASKS, Task, mean_formula

_MEASURED, _THREE = 2, {"minmin": 3, "meanmin": 6, "hausdorff": 7}
"""The frames that first show the table and each distance. A click on what is still hidden goes there."""
_MOST_WRITTEN, _MOST_SHADED = 8, 120
_MOST_PAIRS = 1_000_000
_A, _B = coloured("A", BAG_A), coloured("B", BAG_B)


@dataclass(frozen=True)
class Working:
    """The ground distances of two bags, and the links of three usual distances and the chosen one."""

    table: Array
    """Of the first instances alone, where bags are large."""
    three: Mapping[str, Explanation]
    chosen: Explanation
    with_outlier: "tuple[Array, Working] | None" = None
    """Bag B with its first instance moved far away, and the same for that."""

    def minima(self, direction: str) -> Array:
        return np.array([link.length for link in self.three["meanmin"].links if link.direction == direction])


def work_out(a: Array, b: Array, chosen: ChosenDistance) -> Working:
    """Work out the distances, and for small bags in the plane those with an outlier too."""
    working = _work_out(a, b, chosen)
    both = np.vstack([a, b])
    if both.shape[1] != 2 or len(b) < 2 or max(len(a), len(b)) > _MOST_WRITTEN:
        return working
    moved = np.vstack([both.max(axis=0) + np.ptp(both, axis=0) * (1, 0.5), b[1:]])
    return replace(working, with_outlier=(moved, _work_out(a, moved, chosen)))


def _work_out(a: Array, b: Array, chosen: ChosenDistance) -> Working:
    if (
        not distance_info(chosen.metric).is_on_dial
        and len(a) * len(b) > _MOST_PAIRS
        and chosen.metric != "centroid"
    ):
        raise DataError(
            f"{chosen.title} weighs all {len(a) * len(b):,} pairs of these bags' instances, too many to "
            "draw. Choose smaller bags or another distance."
        )
    three = {metric: explain(a, b, metric, ground=chosen.ground) for metric in _THREE}
    table = ground_distances(a[:_MOST_SHADED], b[:_MOST_SHADED], chosen.ground)
    return Working(table, three, three.get(chosen.metric) or explain(a, b, chosen.metric, **chosen.params))


def pair_frames(
    pair: Pair,
    around: Array,
    working: Working,
    before: Working | None,
    chosen: ChosenDistance,
    settings: Settings,
) -> list[Frame]:
    """Draw the steps. The axes fit the points ``around``, and ``before`` is the working without the edits."""
    plane, axes = pair_panel(pair, around)
    three, (there, back) = working.three, map(working.minima, ("a_to_b", "b_to_a"))
    values = {metric: number(each.value) for metric, each in three.items()}

    def frame(
        words: Markup, links: Explanation | None, stage: int, formula: str = "", only: str = ""
    ) -> Frame:
        task = TASKS.get(stage) if max(pair.sizes) <= _MOST_WRITTEN else None
        if task and (answer := task.answer(working.table, settings)):
            words, links, formula = answer
            stage, only = 1, ""
        picture, table = plane.copy(), _table(pair, working, stage, None if stage in (3, 4) else links, task)
        if links:
            draw_links(picture, pair, axes, links, only)
        elif stage:
            _draw_all_links(picture, pair, axes, task)
        if task:
            offer_ends(picture, pair, axes, task.kind, settings.moves)
        panels = [picture, table, _values(working, before, chosen, links, stage)]
        figure = drawing(panels, "Two bags, the table of their distances, and the results")
        return Frame(words, [figure], formula=formula, hint=task.hint if task else "")

    def named(metric: str, template: str, stage: int, formula: str = "") -> Frame:
        words = sentence(template, term(BOTH_NAMES[metric], DISTANCES[metric].title), values[metric])
        return frame(words, three[metric], stage, formula or _formula(metric, three[metric]))

    halves = f"{tinted(latex_number(there.mean()), BAG_A)} + {tinted(latex_number(back.mean()), BAG_B)}"
    ruler = {"manhattan": " along the grid", "euclidean": " in a straight line"}.get(pair.ground, "")
    ask = "We know how far apart two points are. <b>How far apart are bag {} and bag {}?</b>"
    measure = "Measure from every instance of {} to every instance of {}{}: {}. Which should count?"
    rows = "Or let each instance of {} point to its nearest in {}: the smallest cell of each row."
    columns = "And each instance of {} to its nearest in {}: the smallest cell of each column."
    last = frame(
        describe(chosen.title, working.chosen), working.chosen, 7, _formula(chosen.metric, working.chosen)
    )
    return [
        frame(sentence(ask, _A, _B), None, 0),
        frame(
            sentence(measure, _A, _B, ruler, counted(pair.sizes[0] * pair.sizes[1], "link")),
            None,
            1,
            rf"d(a, b) = {GROUNDS[pair.ground].formula}",
        ),
        named("minmin", "<b>{}</b> keeps only the shortest link, the smallest cell: <b>{}</b>.", 2),
        frame(sentence(rows, _A, _B), three["meanmin"], 3, mean_formula(there.tolist(), 0), "a_to_b"),
        frame(sentence(columns, _B, _A), three["meanmin"], 4, mean_formula(back.tolist(), 1), "b_to_a"),
        named(
            "meanmin",
            "<b>{}</b> is the mean of those two means: <b>{}</b>. Every instance has a say.",
            5,
            rf"\text{{meanmin}}(A, B) = \frac{{{halves}}}{{2}} = {latex_number(three['meanmin'].value)}",
        ),
        named("hausdorff", "<b>{}</b> keeps only the longest of those arrows: <b>{}</b>.", 6),
        *_outlier_frames(pair, working, chosen),
        replace(
            last, hint="Drag an instance: which values follow?" if pair.study.data.n_features == 2 else ""
        ),
    ]


def _outlier_frames(pair: Pair, working: Working, chosen: ChosenDistance) -> list[Frame]:
    if working.with_outlier is None:
        return []
    moved, after = working.with_outlier
    study = pair.study
    two = replace(study.data[[pair.a, pair.b]], bags=[study.data.bags[pair.a], study.scaling.unscaled(moved)])
    pair = Pair(replace(study, data=two, bags=[study.bags[pair.a], moved], unedited=None), 0, 1, pair.ground)
    picture, axes = pair_panel(pair, pair.points)
    links = after.three["hausdorff"]
    draw_links(picture, pair, axes, links)
    changes = [
        sentence(
            "<b>{}</b> stays at {}" if np.isclose(old, new) else "<b>{}</b> goes from {} to {}",
            DISTANCES[name].title,
            number(old),
            number(new),
        )
        for name, old, new in ((name, working.three[name].value, after.three[name].value) for name in _THREE)
    ]
    words = sentence("Make {} an outlier: {}, {}, and {}.", coloured("b₁", BAG_B), *changes)
    panels = [picture, _table(pair, after, 6, links), _values(after, working, chosen, None, 6)]
    return [Frame(words, [drawing(panels, "The same bags, with one instance far away")])]


def _formula(metric: Any, explanation: Explanation) -> str:
    name = "f" if callable(metric) else rf"\text{{{DISTANCES[metric].title}}}"
    return f"{name}(A, B) = {explanation.formula}"


def describe(title: str, explanation: Explanation) -> Markup:
    """Say what a distance is made of, as far as its links tell."""
    links, how = explanation.links, Markup()
    from_a, from_b = (sum(link.direction == side for link in links) for side in ("a_to_b", "b_to_a"))
    if len(links) == 1 and links[0].a is None:
        how = sentence(": the length of the link between their means")
    elif len(links) == 1:
        ends = instance_name(0, links[0].a or 0), instance_name(1, links[0].b or 0)
        far = f"the way from {'A' if from_a else 'B'}'s most isolated instance to the other bag"
        how = sentence(": {}", far if from_a + from_b else f"the link from {ends[0]} to {ends[1]} alone")
    elif {link.weight for link in links} == {1}:
        pairs = counted(len(links) - from_a - from_b, "pair")
        alone = counted(from_a + from_b, "penalty", "penalties")
        how = sentence(": the sum of {} and {}", pairs, alone)
    elif from_a + from_b:
        is_even = np.isclose(sum(link.weight for link in links if link.direction == "a_to_b"), 0.5)
        means = coloured(f"{counted(from_a, 'link')} from A", BAG_A), coloured(f"{from_b:,} from B", BAG_B)
        how = sentence(
            ": {} of two means, over {} and {}", "the mean" if is_even else "a weighted mean", *means
        )
    elif links:
        weights = {link.weight for link in links}
        how = sentence(
            ": {} of {:,} links", "the mean" if len(weights) == 1 else "a weighted mean", len(links)
        )
    return sentence("<b>{}</b> is <b>{}</b>{}.", title, number(explanation.value, 4), how)


def _draw_all_links(panel: Panel, pair: Pair, axes: Axes, task: Task | None) -> None:
    a, b = (axes(pair.study.points[bag][:40]) for bag in (pair.a, pair.b))
    if task is None:
        routes = [[*pair.route(start, end), (np.nan, np.nan)] for start in a for end in b]
        panel.path("all links", routes, fade(MUTED, 0.2), 1)
        return
    # Where links cross, a click goes to the shorter one, which lies on top.
    for row, column in sorted(
        np.ndindex(len(a), len(b)), key=lambda cell: -math.dist(a[cell[0]], b[cell[1]])
    ):
        cell, route = f"cell {row} {column}", pair.route(a[row], b[column])
        panel.path(f"all {cell}", route, fade(MUTED, 0.55), 2, delay=_turn(row, column, pair), group=cell)
        for part, (start, end) in enumerate(pairwise(route)):
            panel.line(f"{cell} {part}", start, end, "transparent", 10, group=cell, **task.offer(row, column))


def _turn(row: int, column: int, pair: Pair) -> float:
    """Return the seconds until a link appears, and its cell with it."""
    return 2 * (row * pair.sizes[1] + column) / (pair.sizes[0] * pair.sizes[1])


def _table(
    pair: Pair, working: Working, stage: int, lit: Explanation | None, task: Task | None = None
) -> Panel:
    """Draw the ground distances, written or else shaded, with the minima that this stage has found."""
    panel, table, is_written = Panel(440), working.table, max(pair.sizes) <= _MOST_WRITTEN
    counts = np.array(table.shape[::-1])
    cell = np.minimum((300, 330) / (counts + 1 if is_written else counts), 66)
    look: Any = {"size": min(23, cell[0] / 2.6), "room": cell[0] - 3}

    def middle(row: float, column: float) -> Array:
        return (52, 60) + cell * (np.array([column, row]) + 0.5)

    def box(row: int, column: int, inset: float = 0) -> Any:
        return (*(middle(row, column) - cell * (0.5 - inset)), *(cell * (1 - 2 * inset)))

    if stage and not is_written:
        width, height = cell * counts
        panel.image("table", (52, 60, width, height), 1 - table / (table.max() or 1), SHADE, smooth=False)
        first = f", the first {_MOST_SHADED} of each" if max(pair.sizes) > _MOST_SHADED else ""
        panel.caption("table title", (52, 40), f"A's instances by B's{first}; strong is near", 15)
    for row, column in np.ndindex(table.shape) if is_written else ():
        name, offer = f"cell {row} {column}", task.offer(row, column) if task else {}
        offer |= {} if stage else {"id": _MEASURED}
        panel.box(name, box(row, column), "none", FAINT, 1.2, corner=0, group=name, **offer)
        if stage:
            delay = _turn(row, column, pair) if stage == 1 else 0
            panel.text(name, middle(row, column), number(float(table[row, column])), delay=delay, **look)
    for side, direction in enumerate(("a_to_b", "b_to_a")):
        colour, is_along = LOOKS[side].colour, np.arange(2) != side
        head, margin = np.array([28, 36]), middle(*table.shape) + 8
        for at in range(table.shape[side]) if is_written else ():
            place = np.where(is_along, middle(at, at), head)
            panel.text(f"head {side} {at}", place, instance_name(side, at), 21, colour, bold=True)
        if is_written and stage >= 3 + side:
            panel.text(f"least {side}", np.where(is_along, head, margin), "min", 17, colour)
        for row, column, length in (
            _cells(working.three["meanmin"], table, direction) if stage >= 3 + side else ()
        ):
            key, origin = f"least {side} {(row, column)[side]}", middle(row, column)
            if stage in (3 + side, 5):
                panel.box(key, box(row, column, 0.05 + 0.07 * side), fade(colour, 0.12), colour, 2.5, layer=1)
            if is_written:
                place = np.where(is_along, origin, margin)
                panel.text(key, place, number(length), colour=colour, bold=True, origin=origin, **look)
    cells = _cells(lit, table) if lit and stage != 5 else []
    for count, (row, column, _) in enumerate(cells if len(cells) <= 200 else []):
        edge = INK if len(cells) == 1 else GOLD
        panel.box(f"lit {count}", box(row, column, 1 / 30), fade(GOLD, 0.25), edge, 2.5, layer=1)
    return panel


def _cells(explanation: Explanation, table: Array, direction: str = "") -> list[tuple[int, int, float]]:
    """Return the row, the column and the length of each link in the table, perhaps of one direction."""
    links = (link for link in explanation.links if direction in ("", link.direction))
    found = {(link.a, link.b, link.length) for link in links if link.a is not None and link.b is not None}
    return sorted(cell for cell in found if np.less(cell[:2], table.shape).all())


def _values(
    working: Working, before: Working | None, chosen: ChosenDistance, shown: Explanation | None, stage: int
) -> Panel:
    """List the values that are known by this stage. After an edit all are, each with its earlier one."""
    panel, known = Panel(290, 340), 3 if before else (0, 0, 1, 1, 1, 2, 3, 3)[stage]
    listed, earlier = ({**each.three, chosen.metric: each.chosen} for each in (working, before or working))
    for row, (metric, explanation) in enumerate(listed.items() if stage == 7 else working.three.items()):
        top, is_known = 60 + 70 * row, row < known or stage == 7
        offer: Any = {} if is_known else {"id": _THREE[metric]}
        panel.tile(f"value {row}", (4, top, 280, 60), explanation is shown, **offer)
        title, value = BOTH_NAMES.get(metric, chosen.title), number(explanation.value) if is_known else "?"
        panel.caption(f"name {row}", (14, top + 30), title, 19, INK if is_known else MUTED, room=180)
        place = (274, top + (22 if before else 30))
        panel.text(f"value {row}", place, value, 30, INK if is_known else FAINT, "end", bold=True, room=78)
        if before:
            panel.text(
                f"was {row}", (274, top + 48), f"was {number(earlier[metric].value)}", 15, MUTED, "end"
            )
    return panel
