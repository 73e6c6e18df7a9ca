"""The Hungarian method, step by step, on two bags or on a typed matrix."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

from milcore.distances import estimated_seconds, explain
from milcore.matching import steps_to_latex
from pages.common.compute import Compute, in_own_process
from pages.common.distance import DistanceSettings, PairSettings
from pages.common.moves import drag_instance
from pages.common.page import Page, Scene
from pages.common.screen import Download, Screen
from pages.common.settings import Between, OneOf, index_of
from pages.drawing.figure import Frame
from pages.drawing.links import Pair
from pages.drawing.study import Study
from pages.scenes.matching.greedy import greedy_frames, result_frame
from pages.scenes.matching.problem import LARGEST, Problem, of_bags, of_text, small_pair
from pages.scenes.matching.steps import Moment, run_frames

GOALS = {"min": "Lowest cost", "max": "Highest gain"}
_STEPS_CODE = """
from milcore.matching import hungarian_steps
steps = hungarian_steps(cost)
for step in steps:
    print(step.kind, step.lower_bound, step.covered_rows, step.covered_cols, step.matrix, sep="\\n")
assignment = steps[-1].assignment
value = sum(given[row, column] for row, column in enumerate(assignment))"""


@dataclass(frozen=True)
class MatchingSettings(DistanceSettings, PairSettings):
    round: bool = False
    """Whether the costs are rounded before the run."""
    matrix: str = "17  3  11  14\n17  10  8  6\n9  10  14  17\n2  18  11  7"
    goal: Annotated[str, OneOf(GOALS)] = "min"
    padding: Annotated[float, Between(-1e15, 1e15)] = 0.0


def bag_pair(study: Study, settings: MatchingSettings) -> Pair:
    """Return the two bags to match. By default they are small ones."""
    return Pair(study, *settings.pair(study, small_pair(study)), settings.ground)


def pair_up(study: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Pair the instances greedily, and ask for better."""
    pair = bag_pair(study, settings)
    if max(pair.sizes) > LARGEST:
        return _result_alone(pair, settings, compute)
    problem = _problem(pair, settings, compute)
    return Screen(
        greedy_frames(pair, _around(pair, compute), problem),
        {"greedy": problem.total(problem.greedy_pairs()), "value": problem.story.steps[-1].lower_bound},
        _code(pair, settings, problem),
        pace=2.5,
        on_drag=drag_instance(study),
    )


def hungarian(study: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Step through the Hungarian method on the distances between two bags' instances."""
    pair = bag_pair(study, settings)
    if max(pair.sizes) > LARGEST:
        return _result_alone(pair, settings, compute)
    problem = _problem(pair, settings, compute)
    screen = _run(problem, settings, *run_frames(problem, pair, _around(pair, compute)))
    pace = 3 if len(screen.frames) < 25 else 0.7
    return replace(screen, code=_code(pair, settings, problem), pace=pace, on_drag=drag_instance(study))


def typed_matrix(_: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Step through the Hungarian method on a matrix that the visitor has typed."""
    problem = compute("Matching", of_text, settings.matrix, settings.padding, settings.goal == "max")
    given = f"given = pad_to_square(parse_matrix({settings.matrix!r}), penalty={settings.padding})"
    cost = "cost = given" if problem.top is None else f"cost = abs({problem.top} - given)"
    code = f"from milcore.matching import pad_to_square, parse_matrix\n{given}\n{cost}{_STEPS_CODE}"
    return replace(_run(problem, settings, *run_frames(problem)), code=code, pace=3)


def _run(problem: Problem, settings: MatchingSettings, frames: list[Frame], moments: list[Moment]) -> Screen:
    story = problem.story
    step, last = story.steps[moments[index_of(settings.frame, len(frames))].state], story.steps[-1]
    facts: dict[str, Any] = {
        "value": problem.total(last.pairs),
        "assignment": last.assignment,
        "penalties": problem.total(tuple(cell for cell in last.pairs if problem.is_padding(*cell))),
        "n": len(problem.given),
        "rounds": sum(each.kind == "adjust" for each in story.steps),
        "n_steps": len(story.steps),
        "frame_steps": [moment.state + 1 if moment.is_step else 0 for moment in moments],
    }
    facts |= {"kind": step.kind, "bound": step.lower_bound, "lines": step.n_lines, "delta": step.delta}
    names: Any = {"row_names": story.row_names, "column_names": story.column_names}
    latex = Download(
        "This run as LaTeX", "hungarian.tex", lambda: steps_to_latex(story.steps, story.shape, **names)
    )
    return Screen(frames, facts, downloads=[latex])


def _result_alone(pair: Pair, settings: MatchingSettings, compute: Compute) -> Screen:
    study, chosen = pair.study, settings.distance("matching").on(pair.study)
    # SciPy's solver cannot be interrupted, but a process can.
    work: Any = (in_own_process, explain) if math.prod(pair.sizes) > 1e6 else (explain,)
    seconds = estimated_seconds(study.data[[pair.a, pair.b]], "matching", pair.ground)
    bags = (study.bags[pair.a], study.bags[pair.b])
    found = compute("Matching the bags", *work, *bags, "matching", seconds=seconds, **chosen.params)
    return Screen(
        [result_frame(pair, _around(pair, compute), found)],
        {"value": found.value},
        f"""from milcore.distances import distance
value = distance(bags[{pair.a}], bags[{pair.b}], {chosen.code})""",
        remark=f"Steps are shown for bags of up to {LARGEST} instances, so this is the result alone.",
        on_drag=drag_instance(study),
    )


def _problem(pair: Pair, settings: MatchingSettings, compute: Compute) -> Problem:
    bags, params = (
        (pair.study.bags[pair.a], pair.study.bags[pair.b]),
        settings.distance("matching").on(pair.study).params,
    )
    return compute("Matching the bags", of_bags, *bags, settings.round, **params)


def _around(pair: Pair, compute: Compute) -> Any:
    """Return the points that the axes fit, which hold still during a drag."""
    return Pair(compute.settled(pair.study), pair.a, pair.b).points


def _code(pair: Pair, settings: MatchingSettings, problem: Problem) -> str:
    params = settings.distance("matching").on(pair.study).code.partition(", ")[2]
    costs = f"matching_costs(bags[{pair.a}], bags[{pair.b}], {params})"
    if settings.round:
        costs += f".round({problem.story.decimals})"
    return f"from milcore.distances import matching_costs\ngiven = cost = {costs}{_STEPS_CODE}"


PAGE = Page(
    "Matching",
    MatchingSettings,
    scenes=[
        Scene("greedy", "Pair them up", pair_up),
        Scene("steps", "Hungarian", hungarian, rewound_by=("a", "b", "ground")),
        Scene("typed", "Your own matrix", typed_matrix, rewound_by=("matrix", "goal")),
    ],
    presets={
        "Two bags by hand": {"data": "two-bags", "ground": "manhattan", "penalty": 9},
        "Two rounds": {"data": "concept", "m": 4, "a": 18, "b": 13},
        "Fails: size swamps position": {"data": "concept", "m": 6, "a": 4, "b": 31, "penalty": 150},
    },
)
