"""The Hungarian method, step by step, on two bags or on a typed matrix."""

import math
from typing import Any

import streamlit as st

from milcore.distances import DISTANCES, GROUNDS, estimated_seconds, explain
from milcore.matching import steps_to_latex
from pages.drawing.links import Pair
from pages.kit.computing.compute import compute
from pages.kit.computing.jobs import in_own_process
from pages.kit.data.edits import dragger, settled, undo_button
from pages.kit.layout.page import Presets, control_row, details, offer_example, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download, show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_ground, choose_penalty, with_settings
from pages.kit.stage import player
from pages.scenes.matching.greedy import greedy_frames, result_frame
from pages.scenes.matching.problem import LARGEST, Problem, of_bags, of_text, small_pair
from pages.scenes.matching.steps import run_frames

PRESETS: Presets = {
    "Two bags by hand": {"data": "two-bags", "ground": "manhattan", "penalty": 9},
    "Two rounds": {"data": "concept", "m": 4, "a": 18, "b": 11},
    "Fails: size swamps position": {"data": "concept", "m": 6, "a": 4, "b": 31, "penalty": 150},
}
SHEET = "17  3  11  14\n17  10  8  6\n9  10  14  17\n2  18  11  7"
GOALS = {"min": "Lowest cost", "max": "Highest gain"}
STEPS_CODE = """
from milcore.matching import hungarian_steps
steps = hungarian_steps(cost)
for step in steps:
    print(step.kind, step.lower_bound, step.covered_rows, step.covered_cols, step.matrix, sep="\\n")
assignment = steps[-1].assignment
value = sum(given[row, column] for row, column in enumerate(assignment))"""

study = start_page("Matching", PRESETS)
a, b = (controls.read_bag(study, name, bag) for name, bag in zip("ab", small_pair(study), strict=True))
chosen = with_settings("matching", controls.read_choice("ground", GROUNDS)).on(study)
pair = Pair(study, a, b, chosen.params["ground"])


def choose_bags() -> None:
    with control_row():
        controls.select_bag(study, "a", "Bag A", a, width=170)
        controls.select_bag(study, "b", "Bag B", b, width=170)
        choose_penalty(choose_ground())
        undo_button()


def show_result_alone() -> None:
    offer_example(f"Steps are shown for bags of up to {LARGEST} instances, so this is the result alone.")
    # SciPy's solver cannot be interrupted, but a process can.
    work: Any = (in_own_process, explain) if math.prod(pair.sizes) > 1e6 else (explain,)
    seconds = estimated_seconds(study.data[[a, b]], "matching", pair.ground)
    bags = (study.bags[a], study.bags[b])
    found = compute(study, "Matching the bags", *work, *bags, "matching", seconds=seconds, **chosen.params)
    view.publish(value=found.value)
    player([result_frame(pair, Pair(settled(study), a, b).points, found)], "matched", on_drag=dragger(study))
    show_code(
        study,
        f"from milcore.distances import distance\nvalue = distance(bags[{a}], bags[{b}], {chosen.code})",
    )


def bags_problem() -> Problem:
    rounded = view.get("round").lower() in ("1", "true")
    return compute(
        study, "Matching the bags", of_bags, study.bags[a], study.bags[b], rounded, **chosen.params
    )


def show_bags_code(problem: Problem) -> None:
    with prose("rounding"):
        rounded = controls.toggle("round", "Round the costs first, so that every sum can be checked by hand")
    costs = f"matching_costs(bags[{a}], bags[{b}], {chosen.code.partition(', ')[2]})"
    rounding = f".round({problem.story.decimals})" * rounded
    show_code(
        study, f"from milcore.distances import matching_costs\ngiven = cost = {costs}{rounding}{STEPS_CODE}"
    )


def show_greedy() -> None:
    choose_bags()
    if max(pair.sizes) > LARGEST:
        show_result_alone()
        return
    problem = bags_problem()
    view.publish(greedy=problem.total(problem.greedy_pairs()), value=problem.story.steps[-1].lower_bound)
    player(greedy_frames(pair, Pair(settled(study), a, b).points, problem), "greedy", on_drag=dragger(study))
    show_bags_code(problem)


def publish_run(problem: Problem, state: int) -> None:
    steps = problem.story.steps
    view.publish(value=problem.total(steps[-1].pairs), assignment=steps[-1].assignment, n=len(problem.given))
    view.publish(rounds=sum(step.kind == "adjust" for step in steps), n_steps=len(steps))
    view.publish(
        penalties=problem.total(tuple(cell for cell in steps[-1].pairs if problem.is_padding(*cell)))
    )
    step = steps[state]
    view.publish(kind=step.kind, bound=step.lower_bound, lines=step.n_lines, delta=step.delta)


def offer_latex(problem: Problem) -> None:
    story = problem.story
    names: Any = {"row_names": story.row_names, "column_names": story.column_names}
    with prose("latex"):
        download(
            "This run as LaTeX", "hungarian.tex", lambda: steps_to_latex(story.steps, story.shape, **names)
        )


def show_steps() -> None:
    choose_bags()
    if max(pair.sizes) > LARGEST:
        show_result_alone()
        return
    problem = bags_problem()
    frames, states = run_frames(problem, pair, Pair(settled(study), a, b).points)
    pace = 3 if len(frames) < 25 else 0.7
    publish_run(
        problem,
        states[player(frames, "matching", run=(a, b, pair.ground), pace=pace, on_drag=dragger(study))],
    )
    offer_latex(problem)
    show_bags_code(problem)


def show_typed() -> None:
    form, picture = st.columns((1, 3))
    with form:
        label = "One row a line; x forbids a pair. Ctrl + Enter applies it."
        text = controls.text_area("matrix", label, SHEET, height=220, max_chars=20_000)
        maximise = controls.select("goal", "Look for the", GOALS, buttons=True) == "max"
        # A link that asks for typed costs gives their padding as the penalty.
        linked = controls.read_number("penalty", 0.0, 0) if view.get("costs") == "typed" else 0.0
        about = "What each added cell holds, if the matrix is not square."
        padding = controls.number("padding", "Padding w", -1e15, 1e15, linked, 1.0, format="%g", help=about)
    with picture:
        problem = compute(None, "Matching", of_text, text, padding, maximise)
        frames, states = run_frames(problem)
        publish_run(problem, states[player(frames, "matching", run=(text, maximise), pace=3)])
    offer_latex(problem)
    given = f"given = pad_to_square(parse_matrix({text!r}), penalty={padding})"
    cost = "cost = given" if problem.top is None else f"cost = abs({problem.top} - given)"
    show_code(None, f"from milcore.matching import pad_to_square, parse_matrix\n{given}\n{cost}{STEPS_CODE}")


show_scenes(
    Scene("greedy", "Pair them up", show_greedy),
    Scene("steps", "Hungarian", show_steps),
    Scene("typed", "Your own matrix", show_typed),
    placeless="typed" if view.get("costs") == "typed" else "steps",
)

with details("Formula, penalty and cost"):
    st.latex(rf"\text{{matching}}(A, B) = {DISTANCES['matching'].formula}")
    st.markdown(
        "Zeros are *independent* if no two share a row or a column, and the fewest lines that cover all "
        "zeros are as many as the most independent zeros (König's theorem). An adjustment by $\\delta$ "
        "raises the lower bound by $\\delta \\, (n - \\text{lines})$.\n\n"
        "A constant penalty changes the total but never the pairing. The slides ask for a $w$ above every "
        "distance to make matching a metric: a constant of half the data's diameter is enough, and so is "
        "$w(x) = d(x, \\omega)$ with no instance at the mean $\\omega$. Both need a ground distance that "
        "is a metric, which squared Euclidean and cosine are not.\n\n"
        f"At its best the method costs ${DISTANCES['matching'].cost}$."
    )
