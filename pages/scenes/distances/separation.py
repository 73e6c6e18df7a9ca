"""Which distance separates the classes? Each bag is a dot on one axis, with a cut and a count."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, cast

import numpy as np
from markupsafe import Markup
from scipy.stats import mode

from milcore.distances import Explanation, distance_info, explain
from pages.common import Compute
from pages.common.data.examples import two_bags
from pages.common.distance import BOTH_NAMES, ChosenDistance, distance_matrix
from pages.drawing import HEIGHT, Axes, Box, Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_card, draw_frame, draw_instances, some_of_each
from pages.drawing.crowding import swarm
from pages.drawing.links import Pair, draw_links, small_pair
from pages.drawing.rulers import Ruler
from pages.drawing.study import make_study
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import FAINT, GREEN, INDIGO, INK, MUTED, fade
from pages.scenes.distances.cut import Separation, separation
from pages.scenes.distances.problems import Problem, measured, typical_pairs

SIDES = ("left", "right")
_LEFT, _CELL, _INSET = 280, 460, 18
_MOST_PARTNERS = 10
_MOST_BANDS = 6
_GOOD = 0.91
"""Above this balanced accuracy, a cell turns green."""
_GLYPH = Pair(make_study(two_bags(), None), 0, 1)
_BAGS, _LINKS, _DOTS, _CUT = range(4)


@dataclass(frozen=True)
class Cell:
    """One problem under one distance, at its place in the grid."""

    row: int
    column: int
    problem: Problem
    side: ChosenDistance
    compute: Compute
    auc: float | None
    """The cross-validated score, if there are enough bags for one."""

    @cached_property
    def separations(self) -> dict[int, Separation]:
        """The bags' places and their cut, by the position of the problem's slider."""
        found = {}
        for position, study in self.problem.studies.items():
            matrix = distance_matrix(measured(study, self.side, self.compute), self.compute, self.side)
            found[position] = self.compute("Cutting", separation, matrix, study.is_positive)
        return found

    @cached_property
    def study(self) -> Study:
        """The problem's bags, with the instances that this distance sees."""
        return measured(self.problem.study, self.side, self.compute)

    @property
    def found(self) -> Separation:
        return self.separations[self.problem.position]

    @property
    def name(self) -> str:
        return f"cell {self.row} {self.column}"

    @property
    def box(self) -> Box:
        return 8, 38, _CELL - 16, 178 if self.problem.setting else 346

    def linked(self, a: int, b: int) -> tuple[Pair, Explanation]:
        """Return two of the problem's bags, and the links between them."""
        study, side = self.study, self.side.on(self.study)
        found = self.compute(
            "Finding the links", explain, study.bags[a], study.bags[b], side.metric, **side.params
        )
        return Pair(study, a, b, side.ground), found


def separation_frames(cells: Sequence[Sequence[Cell]], dot: Sequence[int]) -> list[Frame]:
    """Draw the steps. ``dot`` holds the row, the column and the bag of the dot that was clicked, from 1."""
    problems, sides = [row[0].problem for row in cells], [cell.side for cell in cells[0]]
    study, found = problems[0].study, [[cell.found for cell in row] for row in cells]
    lefts, picked = [_cards(problem, row) for row, problem in enumerate(problems)], {}
    if len(dot) == 3 and min(dot) > 0 and np.less_equal(dot, (len(cells), 2, len(study.data))).all():
        row, column, bag = (part - 1 for part in dot)
        lefts[row], picked = _links_of(cells[row][column], bag), {row: bag}

    @cache
    def panel(row: int, column: int, stage: int) -> Panel:
        return _cell_panel(cells[row][column], stage, picked.get(row))

    def frame(words: Markup, *stages: int, hint: str = "") -> Frame:
        panels = []
        for row, left in enumerate(lefts):
            panels += [left, panel(row, 0, stages[2 * row]), panel(row, 1, stages[2 * row + 1])]
        label = "For each problem and distance, the bags as dots on one axis"
        return Frame(words, [drawing(panels, label)], hint=hint)

    def outcome(row: int) -> Markup:
        worse, better = sorted(cells[row], key=lambda cell: cell.found.score)
        best, other = _score(study, better.found.score), _score(study, worse.found.score, briefly=True)
        if better.found.score == worse.found.score:
            return sentence("both get {}", best)
        return sentence("<b>{}</b> gets {}, and {} {}", better.side.title, best, worse.side.title, other)

    names = [coloured(study.styles[code].name, study.styles[code].colour) for code in study.class_order]
    versus = sentence("{} from {}", names[0], names[1] if len(names) == 2 else "the other classes")
    told = [each for side in sides for each in (side.title, distance_info(side.metric).summary)]
    chance = _score(study, max(each.by_chance for each in found[0]), briefly=True)
    ask = "Two problems, and two distances." if len(problems) > 1 else "Each card is a bag."
    placed = "Now each dot is a whole bag, placed by its mean {} distance to the other bags of the class {}."
    cut = "The best cut gets <b>{}</b>. It is chosen on these very bags, so random labels would get about {}."
    frames = [
        frame(sentence("{} <b>Which distance tells {}?</b>", ask, versus), *[_BAGS] * 4),
        frame(sentence("<b>{}:</b> {} <b>{}:</b> {}", *told), *[_LINKS] * 4),
        frame(sentence(placed, sides[0].title, names[0]), _DOTS, *[_LINKS] * 3),
        frame(sentence(cut, _score(study, found[0][0].score), chance), _CUT, *[_LINKS] * 3),
    ]
    hint = "Click a dot to see its links."
    if len(problems) == 1:
        words = sentence(
            "Telling {} by the best cut, {}. Chance would give about {}.", versus, outcome(0), chance
        )
        for side, each in zip(sides, found[0], strict=True):
            if side.metric == "minmin" and not each.places.any():
                words += " minmin is 0 throughout, since the bags share points."
        return [*frames, frame(words, _CUT, _CUT, hint=hint)]
    first = sentence("Where one instance decides, {}. <b>And where all instances decide?</b>", outcome(0))
    flips = np.diff([[each.score for each in own] for own in found]).prod() < 0
    moral = "<b>The winner flips:</b> a distance must look at the instances that matter. " if flips else ""
    last = sentence("Where all decide, {}. " + moral + "Cuts are the best on the bags shown.", outcome(1))
    return [*frames, frame(first, _CUT, _CUT, _LINKS, _LINKS), frame(last, *[_CUT] * 4, hint=hint)]


def distance_menu(panel: Panel, column: int, side: ChosenDistance) -> None:
    """Head a column with the menu of distances, to which a function of the user's own is added."""
    own = side.title if callable(side.metric) else side.metric
    label = f"Distance on the {SIDES[column]}"
    panel.knob("menu", SIDES[column], label, (8, 1, 226, 33), {own: own} | BOTH_NAMES, own)


def _is_even(study: Study) -> bool:
    return 2 * study.is_positive.sum() == len(study.data)


def _score(study: Study, score: float, briefly: bool = False) -> str:
    """Write a score as a count only where both sides are equally large, since otherwise that misleads."""
    if _is_even(study):
        return f"{score * len(study.data):,.0f}" + ("" if briefly else f" of {len(study.data):,} bags right")
    return f"{score:.0%}" + ("" if briefly else " balanced accuracy")


def _when(problem: Problem, position: int) -> Any:
    return {"when": (problem.setting, position)} if len(problem.studies) > 1 else {}


def _height(problem: Problem) -> float:
    return 260 if problem.setting else HEIGHT


def _left_panel(problem: Problem, title: str) -> Panel:
    panel = Panel(_LEFT, _height(problem), notes=[problem.sampled], is_aside=not problem.setting)
    panel.heading(f"{problem.setting} title", (4, 13), title, 20)
    if problem.setting:
        value = list(problem.values)[problem.position]
        panel.knob("slider", problem.setting, problem.label, (2, 204, 250, 40), problem.values, value)
    return panel


def _cards(problem: Problem, row: int) -> Panel:
    shown = f"{len(some_of_each(problem.study, 6))} of the {len(problem.study.data):,} bags"
    panel = _left_panel(problem, problem.title if problem.setting else shown)
    whole = Axes.around(np.vstack([each.xy for each in problem.studies.values()]), (0, 0, 1, 1), margin=0.1)
    for position, study in problem.studies.items():
        for place, bag in enumerate(some_of_each(study, 6)):
            (across, down), own = divmod(place, 3), cast(Any, {"id": (row, 0, bag), "prefix": f"{row} "})
            if not problem.setting:
                left, top, colour = 4 + 138 * across, 50 + 140 * down, study.style_of(bag).colour
                panel.caption(f"name {place}", (left, top - 11), study.names[bag], 15, colour, room=134)
                draw_card(
                    panel, study, bag, whole.moved((left, top, 116, 116)), 4, group=f"{row} {bag}", **own
                )
                continue
            axes, truth = whole.moved((4 + 84 * down, 32 + 86 * across, 78, 78)), study.data.truth
            if position == problem.position:
                draw_frame(panel, study, bag, axes.box, 2.5, group=f"{row} {bag}", **own)
                if truth and truth.concept_means is not None:
                    panel.dot(f"spot {row} {bag}", axes(truth.concept_means[0]), 7, INDIGO, hollow=True)
            draw_instances(panel, study, bag, axes, 2.6, group="", tip="", **own, **_when(problem, position))
    return panel


def _links_of(cell: Cell, bag: int) -> Panel:
    """Draw a bag with its links to the first other positive bags, in place of the cards."""
    study, box = cell.study, (4, 32, 246, 164 if cell.problem.setting else 330)
    panel = _left_panel(cell.problem, f"The links of bag {study.names[bag]}")
    others = [other for other in np.flatnonzero(study.is_positive).tolist() if other != bag]
    partners = np.vstack([study.points[other] for other in others[:_MOST_PARTNERS]])
    axes = Axes.around(np.vstack([study.points[bag], partners]), box)
    panel.cloud("partners", axes(partners[:5000]), 2, study.style_of(others[0]).colour, opacity=0.5)
    for other in others[:_MOST_PARTNERS]:
        pair, explanation = cell.linked(bag, other)
        if len(explanation.links) == 1:
            draw_links(panel, pair, axes, explanation, name=f"behind {other}", width=1.3)
        else:
            starts, ends = pair.ends(explanation)
            panel.segments(f"behind {other}", axes(starts[:200]), axes(ends[:200]), fade(INK, 0.35), 1)
    own: Any = {"prefix": f"{cell.row} ", "id": (cell.row, cell.column, bag), "group": ""}
    draw_frame(panel, study, bag, box, 2.5, **own)
    draw_instances(panel, study, bag, axes, 4, **own)
    if len(others) > _MOST_PARTNERS:
        panel.notes.append(f"Links go to {_MOST_PARTNERS} of the {len(others):,} bags that count.")
    return panel


def _cell_panel(cell: Cell, stage: int, picked: int | None) -> Panel:
    problem, side, name, panel = cell.problem, cell.side, cell.name, Panel(_CELL, _height(cell.problem))
    if cell.row:
        panel.heading(f"{name} title", (12, 19), BOTH_NAMES.get(side.metric, side.title), 19)
    else:
        distance_menu(panel, cell.column, side)
        glyph = Axes.around(_GLYPH.points, (242, 0, 44, 36))
        for bag, colour in enumerate((MUTED, FAINT)):
            panel.cloud(f"{name} glyph {bag}", glyph(_GLYPH.study.points[bag]), 2.6, colour)
        if distance_info(side.metric).links:
            a, b = _GLYPH.study.bags
            starts, ends = map(glyph, _GLYPH.ends(explain(a, b, side.metric, **side.params)))
            panel.segments(f"{name} glyph", starts, ends, INK, 1.6)
    if stage < _CUT:
        panel.box(name, cell.box, fade(MUTED, 0.07), corner=6)
    if stage < _DOTS:
        _draw_example(panel, cell, stage == _LINKS)
        return panel
    for position in cell.separations:
        _draw_dots(panel, cell, position, stage, picked)
    title = f"mean distance to the other bags of “{problem.study.styles[problem.study.class_order[0]].name}”"
    panel.text(f"{name} axis", (_CELL / 2, cell.box[3] + 68), title, 15, MUTED)
    if stage == _CUT and cell.auc is not None:
        place = (_CELL - 150, 52) if problem.setting else (_CELL / 2, HEIGHT - 12)
        words = f"a classifier, on unseen bags: AUC {100 * cell.auc:.0f}"
        panel.text(f"{name} auc", place, words, halo=True, tip="It uses all distances, and not this cut.")
    return panel


def _draw_example(panel: Panel, cell: Cell, is_linked: bool) -> None:
    """Draw two typical positive bags, and perhaps the links that the distance keeps."""
    (left, top, _, height), wide = cell.box, 230 if cell.problem.setting else 300
    typical = cell.compute("Choosing two bags", typical_pairs, cell.study, cell.side.ground)[0]
    pair, example = cell.linked(*typical)
    axes = small_pair(panel, pair, (left + 6, top + 5, wide, height - 10), f"{cell.name} pair")
    count, lines = len(example.links), ["two bags of", "one class:", "how far", "apart?"]
    if is_linked:
        draw_links(panel, pair, axes, example, name=f"{cell.name} link", width=2)
        lines[2:] = [counted(count, "link"), "counts" if count == 1 else "count"] if count else []
        lines.append(f"= {number(example.value)}")
    for line, words in enumerate(lines):
        write = panel.heading if line > 1 else panel.caption
        write(f"{cell.name} says {line}", (left + wide + 22, top + height / 2 - 42 + 24 * line), words, 19)


def _draw_dots(panel: Panel, cell: Cell, position: int, stage: int, picked: int | None) -> None:
    """Draw each class as a band of dots, for one position of the problem's slider."""
    study, found, name = cell.problem.studies[position], cell.separations[position], cell.name
    (left, top, width, height), when = cell.box, _when(cell.problem, position)
    n, both = len(found.places), np.column_stack([found.places] * 2)
    axes = Axes.around(both, (left + _INSET, top, width - 2 * _INSET, height), False, 0.02)
    axes.note_outliers(panel, both, "bag")
    xs, cut = axes(both)[:, 0], axes([found.cut] * 2)[0]
    for tick, words in zip(
        *Ruler().ticks(max(axes.low[0], min(both.min(), 0)), axes.high[0], 4), strict=True
    ):
        panel.text(f"{name} tick {words}", (axes([tick] * 2)[0], top + height + 12), words, 14, MUTED, **when)
    bands = {study.styles[code].name: study.codes == code for code in study.class_order}
    if len(bands) > _MOST_BANDS:
        bands = {next(iter(bands)): study.is_positive, "other classes": ~study.is_positive}
    # The small problems' cards name their classes, and leave no room to do so here.
    tall, head = height / len(bands), 0 if cell.problem.setting else 20
    radius = 7 if n <= 30 else 5 if n <= 120 else 3.5
    for band, (title, is_member) in enumerate(bands.items()):
        members = np.flatnonzero(is_member)[np.argsort(xs[is_member])]
        middle = top + tall * band + (tall + head) / 2
        heights = middle + swarm(xs[members], radius, (tall - head) / 2 - radius)
        if head:
            words = (
                f"“{title}”: {found.right[members].sum()} of {len(members)} right" if stage == _CUT else title
            )
            colour, place = study.style_of(members[0]).colour, (left + width - 8, top + tall * band + 13)
            panel.text(f"{name} band {band}", place, words, 16, colour, "end", halo=True)
        for rank, bag in enumerate(members.tolist()):
            place, own = (xs[bag], heights[rank]), when | {"delay": 0.4 * rank / len(members)}
            own |= {
                "id": (cell.row, cell.column, bag),
                "group": f"{cell.row} {bag}",
                "tip": describe_bag(study, bag),
            }
            panel.dot(f"{name} dot {bag}", place, radius, study.style_of(bag), **own)
            if stage == _CUT and not found.right[bag] and n <= 40:
                panel.dot(f"{name} wrong {bag}", place, radius + 3, INK, hollow=True, opacity=0.75, **when)
            if bag == picked:
                panel.dot(f"{name} picked", place, radius + 7, INDIGO, hollow=True, **when)
        value, count = mode(found.places[members])
        if count * radius > tall - head:
            place = (axes([value] * 2)[0], middle)
            panel.label(f"{name} tied {band}", place, f"{count} at {number(value)}", 15, INK, 12, **when)
    if stage == _CUT:
        is_good = found.score > max(_GOOD, found.by_chance)
        panel.box(name, cell.box, fade(GREEN, 0.1) if is_good else fade(MUTED, 0.07), corner=6, **when)
        panel.path(f"{name} cut", [(cut, top), (cut, top + height)], INK, 2, dashed=True, **when)
        words, colour = f"{found.right.sum():,} of {n:,} right", GREEN if is_good else INK
        if not _is_even(study):
            words = f"{found.score:.0%} balanced"
            panel.notes.append("Balanced accuracy is the mean of both sides' shares of right bags.")
        panel.text(f"{name} count", (_CELL - 10, 19), words, 21, colour, "end", bold=True, room=158, **when)
