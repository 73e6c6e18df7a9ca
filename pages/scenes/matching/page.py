"""The Hungarian method, step by step, on two bags or on a typed matrix."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

from milcore.distances import Explanation, explain, pairwise
from milcore.matching import steps_to_latex
from pages.common import Compute, Page, Scene, Screen
from pages.common.compute import in_own_process
from pages.common.distance import DistanceSettings, PairSettings
from pages.common.moves import pairing, what_if
from pages.common.screen import Download
from pages.common.settings import Between, OneOf, index_of
from pages.drawing import Study
from pages.drawing.links import Pair
from pages.drawing.text import number, sentence
from pages.scenes.matching.attempts import clash, own_covers
from pages.scenes.matching.greedy import greedy_frames
from pages.scenes.matching.problem import LARGEST, Problem, of_bags, of_text, small_pair
from pages.scenes.matching.result import result_frames
from pages.scenes.matching.steps import run_frames

GOALS = {"min": "Lowest cost", "max": "Highest gain"}
_INK: dict[str, Any] = {"data": "ink", "a": 1, "b": 2}
_STEPS_CODE = """
from milcore.matching import hungarian_steps
steps = hungarian_steps(cost)
for step in steps:
    print(step.kind, step.lower_bound, step.covered_rows, step.covered_cols, step.matrix, sep="\\n")
assignment = steps[-1].assignment
value = sum(given[row, column] for row, column in enumerate(assignment))"""


@dataclass(frozen=True)
class MatchingSettings(DistanceSettings, PairSettings):
    """The settings of the Matching page."""

    round: bool = False
    """Whether the costs are rounded before the run."""
    matrix: str = "17  3  11  14\n17  10  8  6\n9  10  14  17\n2  18  11  7"
    goal: Annotated[str, OneOf(GOALS)] = "min"
    padding: Annotated[float, Between(-1e15, 1e15)] = 0.0


def bag_pair(study: Study, settings: MatchingSettings) -> Pair:
    """Return the two bags to match. By default they are small ones."""
    return Pair(study, *settings.pair(study, small_pair(study)), settings.ground)


def cheapest_pairing(study: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Show the final pairing and its cost, with the share that is paid for leftovers."""
    pair, chosen = bag_pair(study, settings), settings.distance("matching").on(study)
    found, to_others = _matched(pair, settings, compute), {}
    if chosen.seconds(study.data) < len(study.data) / 2:
        row = compute(
            "Matching other bags", pairwise, [study.bags[pair.a]], study.bags, "matching", **chosen.params
        )[0]
        to_others = {bag: value for bag, value in enumerate(row.tolist()) if bag != pair.a}
    before = _matched(replace(pair, study=study.before), settings, compute).value if study.before else None
    screen = Screen(
        result_frames(pair, _around(pair, compute), found, to_others, before),
        {
            "value": found.value,
            "penalties": sum(link.length for link in found.links if link.direction != "both"),
        },
        f"""from milcore.distances import distance
value = distance(bags[{pair.a}], bags[{pair.b}], {chosen.code})""",
    )
    return what_if(screen, study, settings, (pair.a, pair.b))


def pair_up(study: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Pair the instances greedily, and ask for better."""
    pair = bag_pair(study, settings)
    problem = _problem(pair, settings, compute)
    before = _problem(replace(pair, study=study.before), settings, compute) if study.before else None
    screen = Screen(
        greedy_frames(pair, _around(pair, compute), problem, before, settings),
        {"greedy": problem.total(problem.greedy_pairs()), "value": problem.story.steps[-1].lower_bound},
        _code(pair, settings, problem),
        pace=2.5,
        on_choose=pairing(clash),
    )
    return what_if(screen, study, settings, (pair.a, pair.b))


def hungarian(study: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Step through the Hungarian method on the distances between two bags' instances."""
    pair = bag_pair(study, settings)
    problem = _problem(pair, settings, compute)
    screen = _run(problem, settings, pair, _around(pair, compute))
    if study.before:
        before = _matched(replace(pair, study=study.before), settings, compute).value
        *frames, last = screen.frames
        words = sentence("{} Before your edits it was {}.", last.sentence, number(before))
        screen = replace(screen, frames=[*frames, replace(last, sentence=words)])
    return what_if(replace(screen, code=_code(pair, settings, problem)), study, settings, (pair.a, pair.b))


def typed_matrix(_: Study, settings: MatchingSettings, compute: Compute) -> Screen:
    """Step through the Hungarian method on a matrix that the visitor has typed."""
    problem = compute("Matching", of_text, settings.matrix, settings.padding, settings.goal == "max")
    given = f"given = pad_to_square(parse_matrix({settings.matrix!r}), penalty={settings.padding})"
    cost = "cost = given" if problem.top is None else f"cost = abs({problem.top} - given)"
    code = f"from milcore.matching import pad_to_square, parse_matrix\n{given}\n{cost}{_STEPS_CODE}"
    return replace(_run(problem, settings), code=code)


def _run(
    problem: Problem, settings: MatchingSettings, pair: Pair | None = None, around: Any = None
) -> Screen:
    problem = problem.with_covers(own_covers(settings))
    story, (frames, moments) = problem.story, run_frames(problem, settings, pair, around)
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
    return Screen(frames, facts, downloads=[latex], pace=3, on_choose=pairing(clash))


def _matched(pair: Pair, settings: MatchingSettings, compute: Compute) -> Explanation:
    study, chosen = pair.study, settings.distance("matching").on(pair.study)
    # SciPy's solver cannot be interrupted, but a process can.
    work: Any = (in_own_process, explain) if math.prod(pair.sizes) > 1e6 else (explain,)
    bags, seconds = (study.bags[pair.a], study.bags[pair.b]), chosen.seconds(study.data[[pair.a, pair.b]])
    return compute("Matching the bags", *work, *bags, "matching", seconds=seconds, **chosen.params)


def _has_steps(study: Study, settings: MatchingSettings) -> bool:
    return max(bag_pair(study, settings).sizes) <= LARGEST


def _problem(pair: Pair, settings: MatchingSettings, compute: Compute) -> Problem:
    bags = (pair.study.bags[pair.a], pair.study.bags[pair.b])
    params = settings.distance("matching").on(pair.study).params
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
        Scene("greedy", "Pair them up", pair_up, applies=_has_steps),
        Scene("steps", "Hungarian", hungarian, applies=_has_steps, rewound_by=("a", "b", "ground")),
        Scene("result", "Cheapest pairing", cheapest_pairing, _INK, "A 3 onto an 8"),
        Scene("typed", "Your own matrix", typed_matrix, rewound_by=("matrix", "goal")),
    ],
    presets={
        "Two bags by hand": {"data": "two-bags", "ground": "manhattan", "penalty": 9},
        "Handwriting: a 3 onto an 8": _INK | {"scene": "result", "frame": 1},
        "Two rounds": {"data": "concept", "m": 4, "a": 18, "b": 13},
        "Fails: size swamps position": {"data": "concept", "m": 6, "a": 4, "b": 31, "penalty": 150},
    },
    answer="result",
)
