"""Which distance separates the classes? Each bag is a dot on one axis, with a cut and a count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np
from markupsafe import Markup
from scipy.stats import mode

from milcore.distances import Explanation, distance_info, explain
from pages.common.compute import Compute
from pages.common.data.examples import two_bags
from pages.common.distance import BOTH_NAMES, ChosenDistance, distance_matrix
from pages.drawing.axes import Axes
from pages.drawing.cards import describe_bag, draw_card, draw_frame, draw_instances, some_of_each
from pages.drawing.crowding import swarm
from pages.drawing.figure import Frame
from pages.drawing.links import Pair, draw_links, small_pair
from pages.drawing.rulers import Ruler
from pages.drawing.shapes import HEIGHT, Box, Panel, drawing
from pages.drawing.study import Study, make_study
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import FAINT, GREEN, INDIGO, INK, MUTED, POSITIVE, fade
from pages.scenes.distances.cut import Separation, separation
from pages.scenes.distances.problems import Problem, typical_pairs

SIDES = ("left", "right")
_LEFT, _CELL, _INSET = 280, 460, 18
_MOST_PARTNERS = 10
_MOST_BANDS = 6
_GLYPH = Pair(make_study(two_bags(), None), 0, 1)
_BAGS, _LINKS, _DOTS, _CUT = range(4)


@dataclass(frozen=True)
class Cell:
    """One problem under one distance."""

    separations: Mapping[int, Separation]
    """By the position of the problem's slider."""
    pair: tuple[int, int]
    """Two typical positive bags."""
    example: Explanation


def cell_of(problem: Problem, side: ChosenDistance, compute: Compute) -> Cell:
    """Measure one problem under one distance."""
    separations = {
        position: compute("Cutting", separation, distance_matrix(each, compute, side), each.is_positive)
        for position, each in problem.studies.items()
    }
    study = problem.study
    a, b = compute("Choosing two bags", typical_pairs, study, side.ground)[0]
    return Cell(separations, (a, b), _explained(study, a, b, side, compute))


def _explained(study: Study, a: int, b: int, side: ChosenDistance, compute: Compute) -> Explanation:
    return compute(
        "Finding the links", explain, study.bags[a], study.bags[b], side.metric, **side.on(study).params
    )


@dataclass(frozen=True)
class Pick:
    """The dot that was clicked, and its bag's links to some positive bags."""

    row: int
    column: int
    bag: int
    links: Mapping[int, Explanation]


def read_pick(
    setting: Sequence[int], problems: Sequence[Problem], sides: Sequence[ChosenDistance], compute: Compute
) -> Pick | None:
    """Read a row, a column and a bag, from 1. The links go to the first other positive bags."""
    if len(setting) != 3 or min(setting) < 1 or setting[0] > len(problems) or setting[1] > 2:
        return None
    row, column, bag = (part - 1 for part in setting)
    study = problems[row].study
    if bag >= len(study.data):
        return None
    partners = [other for other in np.flatnonzero(study.is_positive).tolist() if other != bag]
    links = {
        other: _explained(study, bag, other, sides[column], compute) for other in partners[:_MOST_PARTNERS]
    }
    return Pick(row, column, bag, links)


def separation_frames(
    problems: Sequence[Problem],
    sides: Sequence[ChosenDistance],
    cells: Sequence[Sequence[Cell]],
    aucs: Sequence[Sequence[float]],
    pick: Pick | None,
) -> list[Frame]:
    """Draw the steps. ``aucs`` are cross-validated, by row and column. A row of too few bags has none."""
    study, height = problems[0].study, 260 if len(problems) > 1 else HEIGHT
    lefts = [
        _picked(problem, sides[pick.column], pick, height)
        if pick and pick.row == row
        else _cards(problem, row, height)
        for row, problem in enumerate(problems)
    ]
    found = [
        [cell.separations[each.position] for cell in own] for each, own in zip(problems, cells, strict=True)
    ]

    @cache
    def cell(row: int, column: int, stage: int) -> Panel:
        return _cell(
            problems[row], sides[column], cells[row][column], (row, column, stage), height, aucs[row], pick
        )

    def frame(words: Markup, *stages: int, hint: str = "") -> Frame:
        panels = []
        for row, left in enumerate(lefts):
            panels += [left, cell(row, 0, stages[2 * row]), cell(row, 1, stages[2 * row + 1])]
        label = "For each problem and distance, the bags as dots on one axis"
        return Frame(words, [drawing(panels, label)], hint=hint)

    def outcome(row: int) -> Markup:
        (worse, other), (better, best) = sorted(
            zip(sides, found[row], strict=True), key=lambda pair: pair[1].score
        )
        if best.score == other.score:
            return sentence("both get {}", _score(study, best.score))
        told = better.title, _score(study, best.score), worse.title, _score(study, other.score, briefly=True)
        return sentence("<b>{}</b> gets {}, and {} {}", *told)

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


def _left_panel(problem: Problem, height: float, title: str) -> Panel:
    panel = Panel(_LEFT, height, notes=[problem.sampled], is_aside=not problem.setting)
    panel.text(f"{problem.setting} title", (4, 13), title, 20, INK, "start", bold=True)
    if problem.setting:
        value = list(problem.values)[problem.position]
        panel.knob("slider", problem.setting, problem.label, (2, height - 56, 250, 40), problem.values, value)
    return panel


def _cards(problem: Problem, row: int, height: float) -> Panel:
    count, total = len(some_of_each(problem.study, 6)), len(problem.study.data)
    panel = _left_panel(
        problem, height, problem.title if problem.setting else f"{count} of the {total:,} bags"
    )
    whole = Axes.around(np.vstack([each.xy for each in problem.studies.values()]), (0, 0, 1, 1), margin=0.1)
    for position, study in problem.studies.items():
        for place, bag in enumerate(some_of_each(study, 6)):
            (across, down), own = divmod(place, 3), cast(Any, {"id": (row, 0, bag), "prefix": f"{row} "})
            if not problem.setting:
                box, colour = (4 + 138 * across, 50 + 140 * down, 116, 116), study.style_of(bag).colour
                panel.text(
                    f"name {place}", (box[0], box[1] - 11), study.names[bag], 15, colour, "start", room=134
                )
                draw_card(panel, study, bag, whole.moved(box), 4, group=f"{row} {bag}", **own)
                continue
            axes, truth = whole.moved((4 + 84 * down, 32 + 86 * across, 78, 78)), study.data.truth
            if position == problem.position:
                draw_frame(panel, study, bag, axes.box, 2.5, group=f"{row} {bag}", **own)
                if truth and truth.concept_means is not None:
                    panel.dot(f"spot {row} {bag}", axes(truth.concept_means[0]), 7, INDIGO, hollow=True)
            draw_instances(panel, study, bag, axes, 2.6, group="", tip="", **own, **_when(problem, position))
    return panel


def _picked(problem: Problem, side: ChosenDistance, pick: Pick, height: float) -> Panel:
    study = problem.study
    panel = _left_panel(problem, height, f"The links of bag {study.names[pick.bag]}")
    box = (4, 32, 246, 164) if problem.setting else (4, 34, 252, 330)
    axes = Axes.around(np.vstack([study.points[bag] for bag in (pick.bag, *pick.links)]), box)
    draw_frame(
        panel, study, pick.bag, box, 2.5, f"{pick.row} ", id=(pick.row, pick.column, pick.bag), group=""
    )
    panel.cloud(
        "partners",
        axes(np.vstack([study.points[bag] for bag in pick.links])[:5000]),
        2,
        POSITIVE,
        opacity=0.5,
    )
    for other, explanation in pick.links.items():
        pair = Pair(study, pick.bag, other, side.ground)
        if len(explanation.links) == 1:
            draw_links(panel, pair, axes, explanation, name=f"behind {other}", width=1.3)
        else:
            starts, ends = (axes(each[:200]) for each in pair.ends(explanation))
            panel.path(f"behind {other}", np.stack([starts, ends, np.nan * ends], axis=1), fade(INK, 0.35), 1)
    draw_instances(
        panel, study, pick.bag, axes, 4, prefix=f"{pick.row} ", group="", id=(pick.row, pick.column, pick.bag)
    )
    if not problem.setting:
        others = int(study.is_positive.sum() - study.is_positive[pick.bag])
        panel.text(
            "shown",
            (4, 384),
            f"to {len(pick.links)} of the {others:,} bags it is measured against",
            15,
            MUTED,
            "start",
        )
    return panel


def _cell(
    problem: Problem,
    side: ChosenDistance,
    cell: Cell,
    at: tuple[int, int, int],
    height: float,
    aucs: Sequence[float],
    pick: Pick | None,
) -> Panel:
    (row, column, stage), panel = at, Panel(_CELL, height)
    name, box = f"cell {row} {column}", (8, 38, _CELL - 16, height - (82 if problem.setting else 104))
    if row == 0:
        distance_menu(panel, column, side)
        glyph = Axes.around(_GLYPH.points, (242, 0, 44, 36))
        for bag, colour in enumerate((MUTED, FAINT)):
            panel.cloud(f"glyph {column} {bag}", glyph(_GLYPH.study.points[bag]), 2.6, colour)
        if distance_info(side.metric).links:
            a, b = _GLYPH.study.bags
            starts, ends = map(glyph, _GLYPH.ends(explain(a, b, side.metric, **side.params)))
            panel.path(f"glyph {column}", np.stack([starts, ends, np.nan * ends], axis=1), INK, 1.6)
    else:
        panel.text(
            f"{name} title", (12, 19), BOTH_NAMES.get(side.metric, side.title), 19, INK, "start", bold=True
        )
    if stage < _CUT:
        panel.box(name, box, fade(MUTED, 0.07), corner=6)
    if stage < _DOTS:
        _draw_example(panel, problem, side, cell, name, box, stage == _LINKS)
        return panel
    for position, found in cell.separations.items():
        _draw_dots(panel, problem.studies[position], found, at, box, pick, _when(problem, position))
    study = problem.study
    title = f"mean distance to the other bags of “{study.styles[study.class_order[0]].name}”"
    panel.text(f"{name} axis", (_CELL / 2, box[1] + box[3] + 30), title, 15, MUTED)
    if stage == _CUT and aucs:
        words, tip = (
            f"on unseen bags: AUC {100 * aucs[column]:.0f}",
            "A classifier on all distances. 50 is chance.",
        )
        place = (_CELL - 14, 52) if problem.setting else (_CELL / 2, height - 12)
        panel.text(
            f"{name} auc", place, words, 17, INK, "end" if problem.setting else "middle", halo=True, tip=tip
        )
    return panel


def _draw_example(
    panel: Panel, problem: Problem, side: ChosenDistance, cell: Cell, name: str, box: Box, is_linked: bool
) -> None:
    pair, wide = Pair(problem.study, *cell.pair, side.ground), 230 if problem.setting else 300
    axes = small_pair(panel, pair, (box[0] + 6, box[1] + 5, wide, box[3] - 10), f"{name} pair")
    count, lines = len(cell.example.links), ["two bags of", "one class:", "how far", "apart?"]
    if is_linked:
        draw_links(panel, pair, axes, cell.example, name=f"{name} link", width=2)
        lines[2:] = [counted(count, "link"), "counts" if count == 1 else "count"] if count else []
        lines.append(f"= {number(cell.example.value)}")
    for line, words in enumerate(lines):
        place = (box[0] + wide + 22, box[1] + box[3] / 2 - 42 + 24 * line)
        panel.text(
            f"{name} says {line}", place, words, 19, INK if line > 1 else MUTED, "start", bold=line > 1
        )


def _draw_dots(
    panel: Panel,
    study: Study,
    found: Separation,
    at: tuple[int, int, int],
    box: Box,
    pick: Pick | None,
    when: Any,
) -> None:
    (row, column, stage), (left, top, width, height) = at, box
    name, n, both = f"cell {row} {column}", len(found.places), np.column_stack([found.places] * 2)
    axes = Axes.around(both, (left + _INSET, top, width - 2 * _INSET, height), False, 0.02)
    axes.note_outliers(panel, both, "bag")
    xs, cut = axes(both)[:, 0], axes([found.cut] * 2)[0]
    for tick, words in zip(
        *Ruler().ticks(max(axes.low[0], min(found.places.min(), 0)), axes.high[0], 4), strict=True
    ):
        panel.text(f"{name} tick {words}", (axes([tick] * 2)[0], top + height + 12), words, 14, MUTED, **when)
    bands = {study.styles[code].name: study.codes == code for code in study.class_order}
    if not _is_even(study):
        panel.notes.append("Balanced accuracy is the mean of both sides' shares of right bags.")
    if len(bands) > _MOST_BANDS:
        bands = {next(iter(bands)): study.is_positive, "other classes": ~study.is_positive}
    # The small problems' cards name their classes, and leave no room to do so here.
    tall, head = height / len(bands), 0 if height < 200 else 20
    for band, (title, is_member) in enumerate(bands.items()):
        members = np.flatnonzero(is_member)[np.argsort(xs[is_member])]
        radius = 7 if n <= 30 else 5 if n <= 120 else 3.5
        heights = (
            swarm(xs[members], radius, (tall - head) / 2 - radius) + top + tall * band + (tall + head) / 2
        )
        if head:
            words = (
                f"“{title}”: {found.right[members].sum()} of {len(members)} right" if stage == _CUT else title
            )
            colour, place = study.style_of(members[0]).colour, (left + width - 8, top + tall * band + 13)
            panel.text(f"{name} band {band}", place, words, 16, colour, "end", halo=True, **when)
        for rank, bag in enumerate(members.tolist()):
            place = (xs[bag], heights[rank])
            own: Any = {"id": (row, column, bag), "group": f"{row} {bag}", "tip": describe_bag(study, bag)}
            delay = 0.4 * rank / len(members)
            panel.dot(f"{name} dot {bag}", place, radius, study.style_of(bag), delay=delay, **own, **when)
            if stage == _CUT and not found.right[bag] and n <= 40:
                panel.dot(f"{name} wrong {bag}", place, radius + 3, INK, hollow=True, opacity=0.75, **when)
            if pick and (pick.row, pick.bag) == (row, bag):
                panel.dot(f"{name} picked", place, radius + 7, INDIGO, hollow=True, **when)
        value, count = mode(found.places[members])
        if count * radius > tall - head:
            place = (axes([value] * 2)[0], top + tall * band + (tall + head) / 2)
            panel.label(f"{name} tied {band}", place, f"{count} at {number(value)}", 15, INK, 12, **when)
    if stage == _CUT:
        is_good = found.score - found.by_chance >= 0.8 * (1 - found.by_chance) > 0
        panel.box(name, box, fade(GREEN, 0.1) if is_good else fade(MUTED, 0.07), corner=6, **when)
        panel.path(f"{name} cut", [(cut, top), (cut, top + height)], INK, 2, dashed=True, **when)
        words = f"{found.right.sum():,} of {n:,} right" if _is_even(study) else f"{found.score:.0%} balanced"
        panel.text(
            f"{name} count",
            (_CELL - 10, 19),
            words,
            21,
            GREEN if is_good else INK,
            "end",
            bold=True,
            room=158,
            **when,
        )
