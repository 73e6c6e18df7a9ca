"""Which distance between bags separates the classes, and what each is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import pandas as pd

from milcore.bags import Array
from milcore.distances import DISTANCES
from milcore.evaluation import bag_map, feasible_folds
from pages.common import Compute, Page, Pointer, Scene, Screen, csv_download
from pages.common.distance import ChosenDistance, DistanceSettings, Metric, PairSettings, distance_matrix
from pages.common.models import held_out_code
from pages.common.moves import pairing, what_if
from pages.common.page import class_problem
from pages.common.screen import Download
from pages.common.settings import PLOT_SETTINGS, SOURCE_SETTINGS, OneOf, ResetBy, index_of
from pages.drawing import Study
from pages.drawing.links import Pair
from pages.drawing.matrix import cell_at
from pages.scenes.distances import (
    alike,
    dial,
    matrices,
    metric,
    pair,
    problems,
    separation,
    tasks,
    triangle,
    why,
)

CASES = {"example": "Small examples", "data": "The worst cases in the data"}
_FEWEST_TO_TEST = 40
_MAPS_FRAME = 2
_SEPARATION_CONTROLS = ("left", "right", "crowd", "gap", "dot", "apart", "against")


@dataclass(frozen=True)
class DistancesSettings(DistanceSettings, PairSettings):
    """The settings of the Distances page."""

    metric: Metric = "minmin"
    left: Metric = "minmin"
    right: Metric = "meanmin"
    rule: Annotated[str, OneOf(matrices.RULES)] = "parzen"
    """The classifier in the dissimilarity space."""
    crowd: float = 8
    gap: float = 3
    """The sliders of the page's own two problems."""
    dot: Annotated[tuple[int, ...], ResetBy(*SOURCE_SETTINGS, *PLOT_SETTINGS, "against")] = ()
    """The row, the column and the bag of the dot that was clicked."""
    apart: Annotated[str, ResetBy(*SOURCE_SETTINGS)] = ""
    against: Annotated[str, ResetBy(*SOURCE_SETTINGS)] = ""
    """Among more than two classes: the one to set apart, and the one to tell it from, if not all."""
    check: Annotated[str, OneOf(DISTANCES)] = ""
    """The distance whose properties are checked, if it is not ``metric``."""
    case: Annotated[str, OneOf(CASES)] = "example"
    three: tuple[float, ...] = triangle.START
    """The coordinates of the three bags on which the student tries the triangle inequality."""

    @property
    def sides(self) -> list[ChosenDistance]:
        """The two distances to compare. A function of the user's own stands on the left."""
        return [self.distance(None if callable(self.metric) else self.left), self.distance(self.right)]


def two_sided(study: Study, settings: DistancesSettings, compute: Compute) -> Study:
    """Return the study in which the class to set apart is positive."""
    return problems.set_apart(
        study, settings.apart or settings.positive, settings.against, settings.sides[1], compute
    )


def separate(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Set the bags out on one axis for each of two distances, and count those on the right side of a cut."""
    rows, sides, cells = _labelled_problems(study, settings, compute), settings.sides, []

    def tested(own: Study, compute: Compute) -> list[float]:
        test = partial(matrices.tested, rule=settings.rule, labels=own.is_positive)
        return [test(problems.measured(own, side, compute), compute, side).auc for side in sides]

    for row, problem in enumerate(rows):
        is_large = len(problem.study.data) >= _FEWEST_TO_TEST
        aucs: Any = (is_large and compute.without_waiting(partial(tested, problem.study))) or [None, None]
        cells.append([separation.Cell(row, at, problem, sides[at], compute, aucs[at]) for at in (0, 1)])
    facts: dict[str, Any] = {"right": [[int(cell.found.right.sum()) for cell in row] for row in cells]}
    facts |= {"balanced": [[cell.found.score for cell in row] for row in cells]}
    if len(rows) == 1 and aucs[0] is not None and not rows[0].sampled:
        facts |= {"left_auc": aucs[0], "right_auc": aucs[1]}
    code = _auc_code(two_sided(study, settings, compute), settings, against_the_rest=True)
    return Screen(separation.separation_frames(cells, settings.dot), facts, code, on_pick=_pick_dot)


def alike_bags(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Map the bags, order their matrix by similarity, and show one bag's nearest and farthest."""
    problem, sides = problems.own_problem(study, compute), settings.sides
    shown = problem.study
    tables = [distance_matrix(problems.measured(shown, side, compute), compute, side) for side in sides]
    found = [compute("Ordering the bags", alike.likeness, table, shown.data) for table in tables]
    wanted = settings.a and study.data.ids[index_of(settings.a, len(study.data))]
    bag = (
        shown.data.ids.index(wanted)
        if wanted in shown.data.ids
        else int(found[1].matrix.sum(axis=1).argmin())
    )
    nearest = csv_download(
        "Each bag's nearest", "nearest.csv", partial(alike.nearest_table, shown, sides, found)
    )
    return Screen(
        [alike.alike_frame(shown, sides, found, bag, problem.sampled)],
        {"nearest": [shown.data.ids[each.ranked(bag)[0]] for each in found], "trend": found[1].trend},
        _auc_code(study, settings),
        downloads=[nearest, *_matrix_downloads(shown, sides, tables)],
        on_pick=lambda settings, event: replace(
            settings, a=study.data.ids.index(shown.data.ids[event.id]) + 1
        ),
    )


def two_bags(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Work one distance out on two bags, link by link."""
    (a, b), chosen = settings.pair(study), settings.distance()

    def worked(own: Study) -> pair.Working:
        bags, seconds = (own.bags[a], own.bags[b]), chosen.seconds(own.data[[a, b]])
        return compute("Finding the links", pair.work_out, *bags, chosen.on(own), seconds=seconds)

    working, before = worked(study), worked(study.before) if study.before else None
    facts = {"value": working.chosen.value, "links": len(working.chosen.links)}
    around = Pair(compute.settled(study), a, b).points
    screen = Screen(
        pair.pair_frames(Pair(study, a, b, settings.ground), around, working, before, chosen, settings),
        facts | {name: each.value for name, each in working.three.items()},
        _pair_code(study, settings),
        pace=3.5,
        on_choose=pairing(tasks.clash),
        on_pick=_reveal,
    )
    return what_if(screen, study, settings, (a, b))


def reason(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Set the links of a positive pair beside those of a mixed pair."""
    rows = _labelled_problems(study, settings, compute)
    cases = [why.typical_case(row, settings.distance("minmin"), compute) for row in rows]
    return Screen(why.why_frames(cases), code=_pair_code(study, settings), pace=3.5)


def all_bags(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Show two distances between all bags, as matrices and as maps."""
    sides = settings.sides
    tested = [] if class_problem(study) else sides
    results = [matrices.tested(study, compute, side, settings.rule) for side in tested]
    tables = [distance_matrix(study, compute, side) for side in sides]
    places = [compute("Mapping the bags", bag_map, table).points for table in tables]

    def pick_cell(settings: DistancesSettings, event: Pointer) -> DistancesSettings:
        a, b = cell_at(study, event.x, event.y)
        return settings if settings.frame == _MAPS_FRAME else replace(settings, a=int(a) + 1, b=int(b) + 1)

    return Screen(
        matrices.matrix_frames(study, settings.pair(study), sides, tables, places, results),
        {f"{name}_auc": each.auc for name, each in zip(separation.SIDES, results, strict=False)},
        _auc_code(study, settings),
        downloads=_matrix_downloads(study, sides, tables),
        pace=2.5,
        on_click=pick_cell,
        on_pick=lambda settings, event: replace(settings, a=event.id + 1),
    )


def turn_dial(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Turn from minmin through meanmin to Hausdorff, and show how well each position classifies."""
    (a, b), ground = settings.pair(study), settings.ground
    at = int(abs(dial.POSITIONS - settings.position).argmin())
    curve = None if class_problem(study) else dial.auc_curve(study, compute, ground, settings.rule)
    explanations = compute("Finding the links", dial.explain_all, study.bags[a], study.bags[b], ground)
    facts = {"position": dial.POSITIONS[at], "dial_links": len(explanations[at].links)}
    code = _pair_code(study, replace(settings, metric="dial"))
    if curve:
        facts |= {"dial_aucs": curve.aucs, "best_position": curve.best_position, "best_auc": curve.aucs.max()}
        code += f"""from milcore.evaluation import dial_curve
folds = dict(n_folds={feasible_folds(study.data)}, random_state={study.seed})
rule = dict(classifier={settings.rule!r}, scale={study.scale!r})
dial_aucs = dial_curve(data, ground={ground!r}, **rule, **folds).aucs
print(dial_aucs)"""
    return Screen(dial.dial_frames(Pair(study, a, b, ground), explanations, curve, at), facts, code, pace=2.5)


def is_it_a_metric(study: Study, settings: DistancesSettings, compute: Compute) -> Screen:
    """Try the four properties of a metric, on small examples or on the worst cases in the data."""
    chosen, from_data = settings.distance(settings.check), settings.case == "data"
    stride, found = metric.search_stride(study), {}
    seconds = 2 * chosen.seconds(study.data) / stride**2
    if from_data or seconds < 1:
        found = compute("Searching for violations", metric.search, study, chosen, seconds=seconds)
    trials = compute(
        "Checking the properties", metric.try_properties, study, chosen, found if from_data else {}
    )
    facts = {f"{name}_violations": each.count for name, each in found.items()}
    return Screen(
        metric.metric_frames(chosen, trials, found, settings.three),
        {"fails": [name for name, trial in trials.items() if not trial.holds], **facts},
        f"""from milcore.distances import find_violations
found = find_violations(bags[::{stride}], {chosen.on(study).code})
triangle_violations = found["triangle"].count
print(found)""",
        on_drag=lambda settings, event: replace(settings, three=triangle.dragged(settings.three, event)),
    )


def _labelled_problems(study: Study, settings: DistancesSettings, compute: Compute) -> list[problems.Problem]:
    changed = (settings.edits, settings.size, settings.spread, settings.separation, settings.sample)
    if settings.data in ("one-decides", "all-decide") and not any(changed) and not study.scale:
        return problems.small_problems(len(study.data), study.seed, (settings.crowd, settings.gap), compute)
    return [problems.own_problem(two_sided(study, settings, compute), compute)]


def _matrix_downloads(
    study: Study, sides: Sequence[ChosenDistance], tables: Sequence[Array]
) -> list[Download]:
    ids = pd.Index(study.data.ids, name="bag")
    return [
        csv_download(f"{side.title} matrix", f"distances-{name}.csv", partial(pd.DataFrame, table, ids, ids))
        for name, side, table in zip(separation.SIDES, sides, tables, strict=True)
    ]


def _has_classes(study: Study, settings: DistancesSettings) -> bool:
    """Tell whether some class can be set apart. Each scene of the page's own example brings its own data."""
    return settings.is_example or bool(problems.classes_to_set_apart(study))


def _pick_dot(settings: DistancesSettings, event: Pointer) -> DistancesSettings:
    picked = tuple(position + 1 for position in event.id)
    return replace(settings, dot=() if settings.dot == picked else picked)


def _reveal(settings: DistancesSettings, event: Pointer) -> DistancesSettings:
    """Go to the frame that shows what was clicked. An instance's id is a list, and names no frame."""
    return replace(settings, frame=event.id) if isinstance(event.id, int) else settings


def _pair_code(study: Study, settings: DistancesSettings) -> str:
    a, b = settings.pair(study)
    return f"""from milcore.distances import explain
explanation = explain(bags[{a}], bags[{b}], {settings.distance().on(study).code})
value = explanation.value
print(value, explanation.links)
"""


def _auc_code(study: Study, settings: DistancesSettings, against_the_rest: bool = False) -> str:
    if class_problem(study):
        left = settings.sides[0].on(study)
        return f"from milcore.distances import pairwise\nprint(pairwise(bags, {left.code}))"
    labels, models = study.is_positive if against_the_rest else None, ""
    if against_the_rest:
        models = f"data = data[[label in {study.classes!r} for label in data.labels]]\n"
        models += f"y = data.labels == {study.positive!r}\n"
    for name, side in zip(separation.SIDES, settings.sides, strict=True):
        tested = held_out_code(study, f"DissimilarityClassifier({side.code}, **rule)", labels)
        models += f"{name}_auc = {tested}.auc\n"
    return f"""from milcore.classify import DissimilarityClassifier
from milcore.evaluation import cross_validate
rule = dict(classifier={settings.rule!r}, scale={study.scale!r})
{models}print(left_auc, right_auc)"""


PAGE = Page(
    "Distances",
    DistancesSettings,
    scenes=[
        Scene("separation", "Separation", separate, applies=_has_classes, revealed_by=_SEPARATION_CONTROLS),
        Scene(
            "alike",
            "Alike bags",
            alike_bags,
            {"data": "countries"},
            applies=lambda study, settings: settings.is_example or len(study.data) > 2,
        ),
        Scene(
            "pair",
            "Two bags",
            two_bags,
            {"data": "two-bags", "metric": "hausdorff", "ground": "manhattan"},
            revealed_by=("metric",),
        ),
        Scene("why", "Why", reason, applies=_has_classes),
        Scene("matrices", "Matrices", all_bags, applies=_has_classes),
        Scene("dial", "The dial", turn_dial, {"data": "apples", "bags": 60, "size": 20, "position": -0.8}),
        Scene("metric", "Is it a metric?", is_it_a_metric),
    ],
    presets={
        "Two problems, two distances": {"data": "one-decides"},
        "Handwritten 3s and 8s: minmin fails": {"data": "ink"},
        "meanmin's two directions differ": {
            "data": "lopsided",
            "scene": "pair",
            "metric": "meanmin",
            "ground": "manhattan",
        },
        "Concept-15: minmin wins": {"data": "concept", "m": 15, "seed": 1, "b": 13},
        "Distribution-0.75: meanmin wins": {"data": "distribution", "alpha": 0.75, "metric": "meanmin"},
        "Rotten apples: in between": {"data": "apples", "metric": "dial", "position": -0.6},
    },
)
