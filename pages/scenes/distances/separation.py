"""Which distance separates the classes? Each bag is a dot on one axis, with a cut and a count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.bags import Progress
from milcore.distances import Explanation, estimated_seconds, explain, pairwise
from pages.common.compute import Compute
from pages.common.data.examples import two_bags
from pages.common.distance import BOTH_NAMES, ChosenDistance
from pages.drawing.axes import Axes
from pages.drawing.cards import describe_bag, draw_frame, draw_instances, some_of_each
from pages.drawing.figure import Frame
from pages.drawing.links import Pair, draw_links, small_pair
from pages.drawing.rulers import round_ticks, tick_labels
from pages.drawing.shapes import HEIGHT, Panel, drawing
from pages.drawing.study import Study, make_study
from pages.drawing.text import coloured, sentence, shortened
from pages.drawing.theme import FAINT, GREEN, INDIGO, INK, MUTED, POSITIVE, fade
from pages.scenes.distances.cut import Separation, separation
from pages.scenes.distances.problems import Problem, typical_pairs

SIDES = ("left", "right")
_LEFT, _CELL, _INSET = 280, 460, 18
_MOST_PARTNERS = 10
_GLYPH = Pair(make_study(two_bags(), None), 0, 1)
_KEEPS = {
    "minmin": "keeps only the shortest link between two bags",
    "meanmin": "averages every instance's link to its nearest in the other bag",
    "hausdorff": "keeps the longest link to a nearest instance",
    "meanmean": "averages all links",
    "centroid": "links the two means",
    "matching": "pairs instances one to one",
    "dial": "averages a share of the links to nearest instances",
    "emd": "moves one bag onto the other",
}
_EMPTY, _LINKS, _DOTS, _CUT = range(4)


@dataclass(frozen=True)
class Cell:
    """One problem under one distance."""

    separations: Mapping[int, Separation]
    """By the position of the problem's slider."""
    pair: tuple[int, int]
    """Two typical positive bags."""
    example: Explanation


def cell_of(problem: Problem, side: ChosenDistance, compute: Compute) -> Cell:
    seconds = estimated_seconds(problem.study.data, side.metric, side.params["ground"])
    return compute(f"Measuring {side.title}", _measure, problem, side, seconds=seconds)


def _measure(problem: Problem, side: ChosenDistance, progress: Progress) -> Cell:
    separations = {
        position: separation(
            pairwise(each.bags, metric=side.metric, progress=progress, **side.on(each).params),
            each.is_positive,
        )
        for position, each in problem.studies.items()
    }
    a, b = typical_pairs(problem.study, side.params["ground"])[0]
    bags, params = problem.study.bags, side.on(problem.study).params
    return Cell(separations, (a, b), explain(bags[a], bags[b], side.metric, **params))


@dataclass(frozen=True)
class Pick:
    row: int
    column: int
    bag: int
    links: Mapping[int, Explanation]


def read_pick(
    setting: Sequence[int], problems: Sequence[Problem], sides: Sequence[ChosenDistance], compute: Compute
) -> Pick | None:
    """The setting holds a row, a column and a bag, from 1. The links go to the first other positive bags."""
    try:
        row, column, bag = (part - 1 for part in setting)
        study, side = problems[row].study, sides[column]
        own = study.bags[range(len(study.bags)).index(bag)]
    except (ValueError, IndexError):
        return None
    partners = [other for other in np.flatnonzero(study.is_positive).tolist() if other != bag][
        :_MOST_PARTNERS
    ]
    links = {
        other: compute(
            "Finding the links", explain, own, study.bags[other], side.metric, **side.on(study).params
        )
        for other in partners
    }
    return Pick(row % len(problems), column % 2, bag, links)


def separation_frames(
    problems: Sequence[Problem],
    sides: Sequence[ChosenDistance],
    cells: Sequence[Sequence[Cell]],
    aucs: Sequence[Sequence[float]],
    pick: Pick | None,
) -> list[Frame]:
    """``aucs`` are cross-validated, by row and column. A row of too few bags has none."""
    study, height = problems[0].study, 260 if len(problems) > 1 else HEIGHT
    lefts = [
        _picked(problem, sides[pick.column], pick, height)
        if pick and pick.row == row
        else _cards(problem, row, height)
        for row, problem in enumerate(problems)
    ]
    made: dict[tuple[int, int, int], Panel] = {}

    def frame(words: Markup, *stages: int, hint: str = "") -> Frame:
        panels = []
        for row, column in np.ndindex(len(problems), 2):
            at = (row, column, stages[2 * row + column])
            if at not in made:
                made[at] = _cell(
                    problems[row], sides[column], cells[row][column], at, height, aucs[row], pick
                )
            panels += [lefts[row]] * (column == 0) + [made[at]]
        return Frame(
            words, [drawing(panels, "For each problem and distance, the bags as dots on one axis")], hint=hint
        )

    def counts(row: int) -> list[int]:
        return [int(cell.separations[problems[row].position].right.sum()) for cell in cells[row]]

    def outcome(row: int) -> Markup:
        (worse, fewer), (better, more) = sorted(
            zip(sides, counts(row), strict=True), key=lambda pair: pair[1]
        )
        if more == fewer:
            return sentence("both get {} of {:,} bags right", more, len(study.data))
        return sentence(
            "<b>{}</b> gets {} of {:,} bags right, and {} {}",
            better.title,
            more,
            len(study.data),
            worse.title,
            fewer,
        )

    positive = coloured(shortened(study.styles[study.class_order[0]].name, 24), POSITIVE)
    told = [each for side in sides for each in (side.title, _KEEPS[side.metric])]
    chance = cells[0][0].separations[problems[0].position].by_chance
    ask = "Two problems, and two distances." if len(problems) > 1 else "Each card is a bag."
    frames = [
        frame(
            sentence("{} <b>Which distance tells the {} bags from the others?</b>", ask, positive),
            *[_EMPTY] * 4,
        ),
        frame(sentence("<b>{}</b> {}. <b>{}</b> {}.", *told), *[_LINKS] * 4),
        frame(
            sentence(
                "Now each dot is a whole bag, placed by its mean {} distance to the other {} bags.",
                sides[0].title,
                positive,
            ),
            _DOTS,
            _LINKS,
            _LINKS,
            _LINKS,
        ),
        frame(
            sentence(
                "The best cut gets <b>{} of {:,} bags right</b>. It is chosen on these very bags, so "
                "even random labels would get about {}.",
                counts(0)[0],
                len(study.data),
                chance,
            ),
            _CUT,
            _LINKS,
            _LINKS,
            _LINKS,
        ),
    ]
    hint = "Click a dot to see its links."
    if len(problems) == 1:
        words = sentence(
            "With the best cut on these bags, {}. Chance would give about {}.", outcome(0), chance
        )
        return [*frames, frame(words, _CUT, _CUT, hint=hint)]
    first = sentence("Where one instance decides, {}. <b>And where all instances decide?</b>", outcome(0))
    flips = np.diff([counts(0), counts(1)]).prod() < 0
    moral = "<b>The winner flips:</b> a distance must look at the instances that matter. " * int(flips)
    last = sentence("Where all decide, {}. " + moral + "Cuts are the best on the bags shown.", outcome(1))
    return [*frames, frame(first, _CUT, _CUT, _LINKS, _LINKS), frame(last, *[_CUT] * 4, hint=hint)]


def _when(problem: Problem, position: int) -> Any:
    return {"when": (problem.setting, position)} if len(problem.studies) > 1 else {}


def _left_panel(problem: Problem, height: float, title: str) -> Panel:
    panel = Panel(_LEFT, height)
    panel.text(f"{problem.setting} title", (4, 13), shortened(title, 28), 20, INK, "start", bold=True)
    if problem.setting:
        value = list(problem.values)[problem.position]
        panel.knob("slider", problem.setting, problem.label, (2, height - 56, 250, 40), problem.values, value)
    return panel


def _cards(problem: Problem, row: int, height: float) -> Panel:
    panel = _left_panel(problem, height, problem.title)
    whole = np.vstack([each.xy for each in problem.studies.values()])
    for position, study in problem.studies.items():
        bags, when = some_of_each(study, 6), _when(problem, position)
        for place, bag in enumerate(bags):
            across, down = divmod(place, 3)
            box = (
                (4 + 84 * down, 32 + 86 * across, 78, 78)
                if problem.setting
                else (4 + 130 * across, 34 + 130 * down, 122, 122)
            )
            axes = Axes.around(whole, box, margin=0.06)
            if position == problem.position:
                draw_frame(panel, study, bag, box, 2.5, f"{row} ", group=f"{row} {bag}", id=(row, 0, bag))
                truth = study.data.truth
                if truth and truth.concept_means is not None and len(truth.concept_means) == 1:
                    panel.dot(
                        f"spot {row} {bag}", axes(study.draw(truth.concept_means)[0]), 7, INDIGO, hollow=True
                    )
            draw_instances(
                panel,
                study,
                bag,
                axes,
                box[2] / 30,
                prefix=f"{row} ",
                group="",
                tip="",
                id=(row, 0, bag),
                **when,
            )
    if not problem.setting:
        total = len(problem.study.data)
        shown = f"{len(bags)} of the {total:,} bags" if len(bags) < total else f"all {total} bags"
        panel.text("shown", (4, 436), shown, 15, MUTED, "start")
    return panel


def _picked(problem: Problem, side: ChosenDistance, pick: Pick, height: float) -> Panel:
    study = problem.study
    panel = _left_panel(problem, height, f"Bag {study.names[pick.bag]}'s links")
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
        pair = Pair(study, pick.bag, other, side.params["ground"])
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
            "shown", (4, 384), f"to {len(pick.links)} of {others:,} other positive bags", 15, MUTED, "start"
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
        panel.knob(
            "menu",
            SIDES[column],
            f"Distance on the {SIDES[column]}",
            (8, 1, 226, 33),
            BOTH_NAMES,
            side.metric,
        )
        glyph = Axes.around(_GLYPH.points, (242, 0, 44, 36))
        for bag, colour in enumerate((MUTED, FAINT)):
            panel.cloud(f"glyph {column} {bag}", glyph(_GLYPH.study.points[bag]), 2.6, colour)
        starts, ends = map(
            glyph,
            _GLYPH.ends(explain(_GLYPH.study.bags[0], _GLYPH.study.bags[1], side.metric, **side.params)),
        )
        panel.path(f"glyph {column}", np.stack([starts, ends, np.nan * ends], axis=1), INK, 1.6)
    else:
        panel.text(f"{name} title", (12, 19), BOTH_NAMES[side.metric], 19, INK, "start", bold=True)
    if stage < _CUT:
        panel.box(name, box, fade(MUTED, 0.07), corner=6)
    if stage == _EMPTY:
        panel.text(f"{name} open", (_CELL / 2, box[1] + box[3] / 2), "?", 54, FAINT, bold=True)
    elif stage == _LINKS:
        _draw_example(panel, problem, side, cell, name, box)
    else:
        for position, found in cell.separations.items():
            _draw_dots(panel, problem.studies[position], found, at, box, pick, _when(problem, position))
    if stage == _CUT and aucs:
        tested = f"full classifier on unseen bags: AUC {100 * aucs[column]:.0f}"
        panel.text(
            f"{name} auc",
            (_CELL - 14, 52),
            tested,
            16,
            INK,
            "end",
            halo=True,
            tip="It uses the distances to all training bags. 50 is chance.",
        )
    if stage >= _DOTS:
        panel.text(
            f"{name} axis",
            (_CELL / 2, box[1] + box[3] + 30),
            "mean distance to the other positive bags",
            15,
            MUTED,
        )
        panel.text(f"{name} sample", (_CELL / 2, height - 12), problem.sampled, 15, MUTED)
    return panel


def _draw_example(
    panel: Panel, problem: Problem, side: ChosenDistance, cell: Cell, name: str, box: Any
) -> None:
    a, b = cell.pair
    pair, wide = Pair(problem.study, a, b, side.params["ground"]), 230 if problem.setting else 300
    axes = small_pair(panel, pair, (box[0] + 6, box[1] + 5, wide, box[3] - 10), f"{name} pair")
    draw_links(panel, pair, axes, cell.example, name=f"{name} link", width=2)
    count = len(cell.example.links)
    lines = (
        "two positive",
        "bags:",
        f"{count:,} link{'s' * (count > 1)}",
        "counts" if count == 1 else "count",
    )
    for line, words in enumerate(lines):
        place = (box[0] + wide + 22, box[1] + box[3] / 2 - 36 + 24 * line)
        panel.text(
            f"{name} says {line}", place, words, 19, INK if line > 1 else MUTED, "start", bold=line > 1
        )


def _draw_dots(
    panel: Panel,
    study: Study,
    found: Separation,
    at: tuple[int, int, int],
    box: Any,
    pick: Pick | None,
    when: Any,
) -> None:
    (row, column, stage), (left, top, width, height) = at, box
    name, n = f"cell {row} {column}", len(found.places)
    axes = Axes.around(
        np.column_stack([found.places] * 2), (left + _INSET, top, width - 2 * _INSET, height), False, 0.02
    )

    def x_of(place: Any) -> Any:
        return axes(np.stack([place, place], axis=-1))[..., 0]

    ticks = round_ticks(axes.low[0], axes.high[0])
    for tick, words in zip(ticks, tick_labels(ticks), strict=True):
        panel.text(f"{name} tick {words}", (x_of(tick), top + height + 12), words, 14, MUTED, **when)
    radius, lanes = (8.0, 3) if n <= 30 else (5.0, 5) if n <= 120 else (3.0, 9)
    radius *= 1 if when or height < 200 else 1.35
    xs = x_of(found.places)
    for band, members in enumerate((np.flatnonzero(study.is_positive), np.flatnonzero(~study.is_positive))):
        # Neighbours take turns among a few lanes, so that they do not hide each other.
        for rank, bag in enumerate(members[np.argsort(xs[members])].tolist()):
            place = (
                xs[bag],
                top + height * (0.28 + 0.46 * band + 0.39 * ((rank % lanes + 0.5) / lanes - 0.5)),
            )
            own: Any = {
                "id": (row, column, bag),
                "group": f"{row} {bag}",
                "tip": describe_bag(study, bag),
                **when,
            }
            born = {"delay": 0.4 * rank / len(members)}
            panel.dot(f"{name} dot {bag}", place, radius, study.style_of(bag), **own | born)
            if stage == _CUT and not found.right[bag] and n <= 120:
                panel.dot(f"{name} wrong {bag}", place, radius + 4, INK, hollow=True, opacity=0.75, **when)
            if pick and (pick.row, pick.bag) == (row, bag):
                panel.dot(f"{name} picked", place, radius + 7, INDIGO, hollow=True, **when)
    axes.note_outliers(panel, np.column_stack([found.places] * 2), "bag")
    if stage == _CUT:
        right = int(found.right.sum())
        is_good = right - found.by_chance >= 0.8 * (n - found.by_chance) and right > found.by_chance
        panel.box(name, box, fade(GREEN if is_good else MUTED, 0.1 if is_good else 0.07), corner=6, **when)
        cut = x_of(found.cut)
        panel.path(f"{name} cut", [(cut, top), (cut, top + height)], INK, 2, dashed=True, **when)
        words = f"{right:,} of {n:,} right"
        panel.text(
            f"{name} count", (_CELL - 10, 19), words, 21, GREEN if is_good else INK, "end", bold=True, **when
        )
