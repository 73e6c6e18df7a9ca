"""Two bags: the table of distances between their instances, and what each distance keeps of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from markupsafe import Markup

from milcore.bags import Array, BagSet, DataError
from milcore.distances import DISTANCES, GROUNDS, Explanation, explain, ground_distances
from pages.common.distance import BOTH_NAMES, ChosenDistance
from pages.drawing.axes import Axes
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.links import LOOKS, Pair, draw_links, instance_name, pair_panel
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import make_study
from pages.drawing.text import coloured, counted, number, sentence, tinted
from pages.drawing.theme import BAG_A, BAG_B, FAINT, GOLD, INDIGO, INK, MUTED, fade

_THREE = ("minmin", "meanmin", "hausdorff")
_MOST_WRITTEN, _MOST_SHADED = 8, 120
_MOST_PAIRS = 1_000_000
_A, _B = coloured("A", BAG_A), coloured("B", BAG_B)
_SHADE = "rgb(132,120,240)"


@dataclass(frozen=True)
class Working:
    table: Array
    """Of the first instances alone, where bags are large."""
    three: Mapping[str, Explanation]
    chosen: Explanation
    with_outlier: "tuple[Array, Working] | None" = None
    """Bag B with its first instance moved far away, and the same for that."""

    def minima(self, direction: str) -> Array:
        return np.array([link.length for link in self.three["meanmin"].links if link.direction == direction])


def work_out(a: Array, b: Array, chosen: ChosenDistance) -> Working:
    working = _work_out(a, b, chosen)
    both = np.vstack([a, b])
    if both.shape[1] != 2 or len(b) < 2 or max(len(a), len(b)) > _MOST_WRITTEN:
        return working
    moved = np.vstack([both.max(axis=0) + np.ptp(both, axis=0) * (1, 0.5), b[1:]])
    return replace(working, with_outlier=(moved, _work_out(a, moved, chosen)))


def _work_out(a: Array, b: Array, chosen: ChosenDistance) -> Working:
    ground = chosen.params["ground"]
    if chosen.metric in ("meanmean", "matching", "emd") and len(a) * len(b) > _MOST_PAIRS:
        raise DataError(
            f"{chosen.title} weighs all {len(a) * len(b):,} pairs of these bags' instances, too many to "
            f"draw. "
            "Choose smaller bags or another distance."
        )
    three = {metric: explain(a, b, metric, ground=ground) for metric in _THREE}
    table = ground_distances(a[:_MOST_SHADED], b[:_MOST_SHADED], ground)
    return Working(table, three, three.get(chosen.metric) or explain(a, b, chosen.metric, **chosen.params))


def pair_frames(pair: Pair, around: Array, working: Working, chosen: ChosenDistance) -> list[Frame]:
    """``around`` are the points that the axes fit."""
    plane, axes = pair_panel(pair, around)
    three, (there, back) = working.three, map(working.minima, ("a_to_b", "b_to_a"))

    def frame(
        words: Markup, links: Explanation | None, stage: int, formula: str = "", only: str = ""
    ) -> Frame:
        picture = plane.copy()
        if links:
            draw_links(picture, pair, axes, links, only)
        elif stage:
            _draw_all_links(picture, pair, axes)
        lit = None if stage in (3, 4) else links
        known = dict(list(three.items())[: (0, 0, 1, 1, 1, 2, 3, 3)[stage]])
        panels = [picture, _table(pair, working, stage, lit), _values(known, chosen, working, links, stage)]
        return Frame(
            words,
            [drawing(panels, "Two bags, the table of their distances, and the results")],
            formula=formula,
        )

    def mean(values: Array, name: str, colour: str) -> str:
        terms = [_latex(value) for value in values]
        written = " + ".join(terms if len(terms) <= 6 else [*terms[:3], r"\dots", terms[-1]])
        return tinted(
            rf"\text{{{name}}} = \frac{{{written}}}{{{len(values)}}} = {_latex(values.mean())}", colour
        )

    values = {metric: number(each.value) for metric, each in three.items()}
    halves = f"{tinted(_latex(there.mean()), BAG_A)} + {tinted(_latex(back.mean()), BAG_B)}"
    ruler = {"manhattan": "along the grid", "euclidean": "in a straight line"}.get(pair.ground, "")
    shorter = " Links use all features, so they look shorter here." * bool(pair.study.plane.note)
    last = frame(
        describe(chosen.title, chosen.metric, working.chosen),
        working.chosen,
        7,
        _formula(chosen.metric, working.chosen),
    )
    return [
        frame(
            sentence(
                "We know how far apart two points are. <b>How far apart are bag {} and bag {}?</b>", _A, _B
            ),
            None,
            0,
        ),
        frame(
            sentence(
                "Measure from every instance of {} to every instance of {} {}: {}. Which should count?{}",
                _A,
                _B,
                ruler,
                counted(pair.sizes[0] * pair.sizes[1], "link"),
                shorter,
            ),
            None,
            1,
            rf"d(a, b) = {GROUNDS[pair.ground].formula}",
        ),
        frame(
            sentence(
                "<b>{}</b> keeps only the shortest link, the smallest cell: <b>{}</b>.",
                term(BOTH_NAMES["minmin"], "minmin"),
                values["minmin"],
            ),
            three["minmin"],
            2,
            _formula("minmin", three["minmin"]),
        ),
        frame(
            sentence(
                "Or let each instance of {} point to its nearest in {}: the smallest cell of each row.",
                _A,
                _B,
            ),
            three["meanmin"],
            3,
            mean(there, "mean from A", BAG_A),
            "a_to_b",
        ),
        frame(
            sentence(
                "And each instance of {} to its nearest in {}: the smallest cell of each column.", _B, _A
            ),
            three["meanmin"],
            4,
            mean(back, "mean from B", BAG_B),
            "b_to_a",
        ),
        frame(
            sentence(
                "<b>{}</b> is the mean of those two means: <b>{}</b>. Every instance has a say.",
                term(BOTH_NAMES["meanmin"], "meanmin"),
                values["meanmin"],
            ),
            three["meanmin"],
            5,
            rf"\text{{meanmin}}(A, B) = \frac{{{halves}}}{{2}} = {_latex(three['meanmin'].value)}",
        ),
        frame(
            sentence(
                "<b>{}</b> keeps only the longest of those arrows: <b>{}</b>.",
                term("Hausdorff"),
                values["hausdorff"],
            ),
            three["hausdorff"],
            6,
            _formula("hausdorff", three["hausdorff"]),
        ),
        *_outlier_frames(pair, working, chosen),
        replace(
            last, hint="Drag an instance far away: which values follow?" * (pair.study.data.n_features == 2)
        ),
    ]


def _outlier_frames(pair: Pair, working: Working, chosen: ChosenDistance) -> list[Frame]:
    if working.with_outlier is None:
        return []
    moved, after = working.with_outlier
    two = BagSet(
        [pair.study.bags[pair.a], moved], ids=["A", "B"], feature_names=pair.study.data.feature_names
    )
    pair = Pair(make_study(two, None), 0, 1, pair.ground)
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
    panels = [picture, _table(pair, after, 6, links), _values(after.three, chosen, after, None, 6)]
    return [Frame(words, [drawing(panels, "The same bags, with one instance far away")])]


def _latex(value: float) -> str:
    return number(value).replace("−", "-").replace(",", "{,}")


def _formula(metric: str, explanation: Explanation) -> str:
    return rf"\text{{{DISTANCES[metric].title}}}(A, B) = {explanation.formula}"


def describe(title: str, metric: str, explanation: Explanation) -> Markup:
    links = explanation.links
    from_a, from_b = (sum(link.direction == side for link in links) for side in ("a_to_b", "b_to_a"))
    how = {
        "minmin": "the length of the one shortest link",
        "hausdorff": f"the way from {'A' if from_a else 'B'}'s most isolated instance to the other bag",
        "meanmean": f"the mean of all {counted(len(links), 'link')}",
        "centroid": "the length of the link between their means",
        "emd": f"the cost of moving one onto the other along {counted(len(links), 'link')}",
        "matching": f"the sum of {counted(len(links) - from_a - from_b, 'pair')} and "
        f"{counted(from_a + from_b, 'penalty', 'penalties')}",
    }
    is_even = np.isclose(sum(link.weight for link in links if link.direction == "a_to_b"), 0.5)
    two_means = sentence(
        "{} of two means, one over {} and one over {}",
        "the mean" if is_even else "a weighted mean",
        coloured(f"{counted(from_a, 'link')} from A", BAG_A),
        coloured(f"{from_b:,} from B", BAG_B),
    )
    if metric == "dial" and len(links) == 1:
        metric = "minmin" if links[0].direction == "both" else "hausdorff"
    return sentence(
        "<b>{}</b> is <b>{}</b>: {}.", title, number(explanation.value, 4), how.get(metric, two_means)
    )


def _draw_all_links(panel: Panel, pair: Pair, axes: Axes) -> None:
    a, b = (axes(pair.study.points[bag][:40]) for bag in (pair.a, pair.b))
    if max(pair.sizes) > _MOST_WRITTEN:
        routes = [[*pair.route(start, end), (np.nan, np.nan)] for start in a for end in b]
        panel.path("all links", routes, fade(MUTED, 0.2), 1)
        return
    for row, column in np.ndindex(len(a), len(b)):
        cell = f"cell {row} {column}"
        panel.path(
            f"all {cell}",
            pair.route(a[row], b[column]),
            fade(MUTED, 0.55),
            2,
            delay=_turn(row, column, pair),
            group=cell,
        )


def _turn(row: int, column: int, pair: Pair) -> float:
    """When a link appears, and its cell with it."""
    return 2 * (row * pair.sizes[1] + column) / (pair.sizes[0] * pair.sizes[1])


def _table(pair: Pair, working: Working, stage: int, lit: Explanation | None) -> Panel:
    panel, table = Panel(440), working.table
    written = max(pair.sizes) <= _MOST_WRITTEN
    rows, columns = table.shape
    cell = np.minimum([300 / (columns + written), 330 / (rows + written)], 66)
    corner, size = np.array([52, 60]), min(23, cell[0] / 2.6)
    margin = corner + cell * (columns, rows) + (cell / 2 + 8 if written else 28)
    if not written and stage:
        panel.image(
            "table",
            (*corner, *(cell * (columns, rows))),
            1 - table / (table.max() or 1),
            _SHADE,
            smooth=False,
        )
        cut = f", the first {_MOST_SHADED} of each" * (max(pair.sizes) > _MOST_SHADED)
        panel.text("table title", (52, 40), f"A's instances by B's{cut}; strong is near", 15, MUTED, "start")
    for row, column in np.ndindex(table.shape if written else (0, 0)):
        place, name = corner + cell * (column, row), f"cell {row} {column}"
        panel.box(name, (*place, *cell), "none", FAINT, 1.2, corner=0, group=name)
        if stage:
            panel.text(
                name,
                place + cell / 2,
                number(float(table[row, column])),
                size,
                delay=_turn(row, column, pair) * (stage == 1),
            )
    for side, direction in enumerate(("a_to_b", "b_to_a")):
        colour, along = LOOKS[side].colour, 1 - side
        for position in range(table.shape[side] if written else 0):
            place = corner - 24.0
            place[along] = corner[along] + cell[along] * (position + 0.5)
            panel.text(f"head {side} {position}", place, instance_name(side, position), 21, colour, bold=True)
        if stage < 3 + side:
            continue
        for link in [link for link in working.three["meanmin"].links if link.direction == direction]:
            middle = corner + cell * (np.array([link.b, link.a]) + 0.5)
            place = np.where(np.arange(2) == along, middle, margin)
            if written:
                key = f"least {side} {(link.a, link.b)[side]}"
                panel.text(key, place, number(link.length), size, colour, bold=True, origin=middle)
                if stage in (3 + side, 5):
                    inset = 3 + 5 * side
                    panel.box(
                        key,
                        (*(middle - cell / 2 + inset), *(cell - 2 * inset)),
                        fade(colour, 0.12),
                        colour,
                        2.5,
                    )
            elif stage in (3 + side, 5) and (middle < corner + cell * (columns, rows)).all():
                panel.dot(
                    f"least {side} {(link.a, link.b)[side]}",
                    middle,
                    min(cell.min() / 2.5, 6) + 1,
                    LOOKS[side],
                )
        if written:
            place = np.where(np.arange(2) == along, corner - (26, 24), margin)
            panel.text(f"least {side}", place, "min", 17, colour)
    if lit and stage != 5:
        _light_cells(panel, lit, corner, cell, table.shape)
    return panel


def _light_cells(panel: Panel, lit: Explanation, corner: Array, cell: Array, shape: tuple[int, ...]) -> None:
    cells = {(link.a, link.b) for link in lit.links if link.a is not None and link.b is not None}
    shown = [(row, column) for row, column in sorted(cells) if row < shape[0] and column < shape[1]]
    for count, (row, column) in enumerate(shown if len(shown) <= 200 else []):
        box = (*(corner + cell * (column, row) + cell / 30), *(cell - cell / 15))
        panel.box(f"lit {count}", box, fade(GOLD, 0.25), INK if len(shown) == 1 else GOLD, 2.5, layer=1)


def _values(
    known: Mapping[str, Explanation],
    chosen: ChosenDistance,
    working: Working,
    shown: Explanation | None,
    stage: int,
) -> Panel:
    panel = Panel(290, 340)
    listed = {**dict.fromkeys(_THREE), **known} | ({chosen.metric: working.chosen} if stage == 7 else {})
    for row, (metric, explanation) in enumerate(listed.items()):
        top, is_shown = 60 + 70 * row, explanation is not None and explanation is shown
        panel.box(
            f"value {metric}",
            (4, top, 280, 60),
            fade(INDIGO, 0.13 * is_shown),
            INDIGO if is_shown else FAINT,
            1.5,
            corner=8,
        )
        panel.text(
            f"name {metric}", (14, top + 30), BOTH_NAMES[metric], 19, INK if explanation else MUTED, "start"
        )
        value = number(explanation.value) if explanation else "?"
        panel.text(
            f"value {metric}",
            (274, top + 30),
            value,
            30 if len(value) < 6 else 20,
            INK if explanation else FAINT,
            "end",
            bold=True,
        )
    return panel
