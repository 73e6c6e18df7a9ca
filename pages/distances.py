"""Which distance between bags separates the classes, and what each is made of."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from milcore.distances import DISTANCES, GROUNDS, estimated_seconds
from milcore.evaluation import bag_map, feasible_folds
from pages.drawing.links import Pair
from pages.drawing.matrix import cell_at, class_sorted
from pages.kit.computing.compute import compute
from pages.kit.data.edits import dragger, settled, undo_button
from pages.kit.layout.page import (
    Presets,
    class_problem,
    control_row,
    details,
    offer_example,
    prose,
    start_page,
)
from pages.kit.layout.scenes import LAST_FRAME, Scene, open_scene, show_scenes
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import (
    BOTH_NAMES,
    DEFAULT_POSITION,
    choose_distance,
    distance_matrix,
    read_distance,
    with_settings,
)
from pages.kit.stage import Pointer, player
from pages.scenes.distances import dial, matrices, metric, pair, problems, separation, why

PRESETS: Presets = {
    "Small and by hand": {"data": "one-decides"},
    "Concept-15: minmin wins": {"data": "concept", "m": 15, "seed": 1, "b": 13},
    "Distribution-0.75: meanmin wins": {"data": "distribution", "alpha": 0.75, "metric": "meanmin"},
    "Rotten apples: in between": {"data": "apples", "metric": "dial", "position": -0.6},
}
SCENES_EXAMPLES: Presets = {
    "pair": {"data": "two-bags", "metric": "hausdorff", "ground": "manhattan"},
    "dial": {"data": "apples", "bags": 60, "size": 20, "position": -0.8},
}
FEWEST_TO_TEST = 40

study = start_page("Distances", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
ground = controls.read_choice("ground", GROUNDS)
rule = controls.read_choice("rule", matrices.RULES)
sides = [
    with_settings(controls.read_choice(name, DISTANCES, default), ground)
    for name, default in zip(separation.SIDES, ("minmin", "meanmin"), strict=True)
]
first_two = np.resize(class_sorted(study), 2).tolist()
a, b = (controls.read_bag(study, name, bag) for name, bag in zip("ab", first_two, strict=True))


def choose_pair() -> None:
    controls.select_bag(study, "a", "Bag A", a, width=170)
    controls.select_bag(study, "b", "Bag B", b, width=170)


def labelled_problems() -> list[problems.Problem]:
    if reason := class_problem(study):
        offer_example(f"{reason} So these are the page's own two problems.")
        return problems.small_problems(20, 0)
    if problems.is_small_example():
        return problems.small_problems(len(study.data), study.seed)
    return [problems.own_problem(study)]


def pick_dot(event: Pointer) -> None:
    picked = view.as_text([position + 1 for position in event.id])
    view.update(dot=None if view.get("dot") == picked else picked)


def show_separation() -> None:
    view.tie(["dot"], view.data_identity())
    rows = labelled_problems()
    cells = [[separation.cell_of(row, side) for side in sides] for row in rows]
    aucs = [
        [
            matrices.tested(row.study, side, rule).auc
            for side in sides
            if len(row.study.data) >= FEWEST_TO_TEST
        ]
        for row in rows
    ]
    pick = separation.read_pick(view.get("dot"), rows, sides)
    view.publish(
        right=[
            [int(cell.separations[row.position].right.sum()) for cell in own]
            for row, own in zip(rows, cells, strict=True)
        ]
    )
    player(
        separation.separation_frames(rows, sides, cells, aucs, pick), "separation", pace=4, on_pick=pick_dot
    )


def show_result(metric: str) -> None:
    view.update(metric=metric)
    open_scene("pair", LAST_FRAME)


def show_pair() -> None:
    with control_row():
        chosen = choose_distance("minmin", setter=show_result).on(study)
        choose_pair()
        undo_button()
    seconds = estimated_seconds(study.data[[a, b]], chosen.metric, ground)
    working = compute(
        study, "Finding the links", pair.work_out, study.bags[a], study.bags[b], chosen, seconds=seconds
    )
    view.publish(value=working.chosen.value, links=len(working.chosen.links))
    view.publish(**{name: each.value for name, each in working.three.items()})
    frames = pair.pair_frames(Pair(study, a, b, ground), Pair(settled(study), a, b).points, working, chosen)
    player(frames, "pair", pace=3.5, on_drag=dragger(study))


def show_why() -> None:
    cases = [
        compute(row.study, "Finding the links", why.typical_case, row, ground) for row in labelled_problems()
    ]
    player(why.why_frames(cases), "why", pace=3.5)


def pick_cell(event: Pointer) -> None:
    if view.link_settings().get("frame") != "2":
        controls.choose_bag(**dict(zip("ab", cell_at(study, event.x, event.y), strict=True)))


def show_matrices() -> None:
    with control_row():
        for name, side in zip(separation.SIDES, sides, strict=True):
            controls.select(name, f"On the {name}", BOTH_NAMES, side.metric, width=220)
        controls.select("rule", "Classifier", matrices.RULES, buttons=True)
    results = [] if class_problem(study) else [matrices.tested(study, side, rule) for side in sides]
    tables = [distance_matrix(study, side) for side in sides]
    places = [compute(study, "Mapping the bags", bag_map, table).points for table in tables]
    view.publish(**{f"{name}_auc": each.auc for name, each in zip(separation.SIDES, results, strict=False)})
    frames = matrices.matrix_frames(study, (a, b), sides, tables, places, results)
    player(frames, "matrices", on_click=pick_cell, on_pick=lambda event: controls.choose_bag(a=event.id))
    with prose("matrices"), st.container(horizontal=True):
        ids = pd.Index(study.data.ids, name="bag")
        for name, side, table in zip(separation.SIDES, sides, tables, strict=True):
            download_csv(
                f"{side.title} matrix", f"distances-{name}.csv", partial(pd.DataFrame, table, ids, ids)
            )


def show_dial() -> None:
    at = int(abs(dial.POSITIONS - controls.read_number("position", DEFAULT_POSITION)).argmin())
    curve = None if class_problem(study) else dial.auc_curve(study, ground, rule)
    explanations = compute(study, "Finding the links", dial.explain_all, study.bags[a], study.bags[b], ground)
    view.publish(position=dial.POSITIONS[at], dial_links=len(explanations[at].links))
    if curve:
        view.publish(dial_aucs=curve.aucs, best_position=curve.best_position, best_auc=curve.aucs.max())
    player(dial.dial_frames(Pair(study, a, b, ground), explanations, curve, at), "dial")
    with prose("dial"), control_row("dial"):
        choose_pair()


def show_metric() -> None:
    with control_row():
        checked = controls.select("check", "Distance", BOTH_NAMES, read_distance("minmin").metric, width=220)
        cases = {"example": "Small examples", "data": "The worst cases in the data"}
        from_data = controls.select("case", "Draw", cases, buttons=True) == "data"
    chosen = with_settings(checked, ground)
    seconds = (
        2 * min(1, metric.MOST_BAGS / len(study.data)) ** 2 * estimated_seconds(study.data, checked, ground)
    )
    found = {}
    if from_data or seconds < 1:
        found = compute(study, "Searching for violations", metric.search, study, chosen, seconds=seconds)
    trials = compute(
        study, "Checking the properties", metric.try_properties, study, chosen, found if from_data else {}
    )
    view.publish(fails=[name for name, trial in trials.items() if not trial.holds])
    view.publish(**{f"{name}_violations": each.count for name, each in found.items()})
    player(metric.metric_frames(chosen, trials, found), "metric", pace=4)
    with details("All distances, their properties and their cost"):
        st.markdown(
            compute(None, "Checking", metric.overview, [with_settings(name, ground) for name in DISTANCES])
        )
        st.caption(
            "Where the slides call single link “not reflexive”, they mean identity: minmin(A, A) is 0."
        )


def scene_of_a_link() -> str:
    """For one that names no scene: the one that its settings are about."""
    about = {
        "pair": ("a", "b", "metric", "edits", "ground"),
        "metric": ("check", "case"),
        "dial": ("position",),
    }
    usual = "pair" if class_problem(study) else "separation"
    return next((scene for scene, names in about.items() if any(map(view.get, names))), usual)


show_scenes(
    Scene("separation", "Separation", show_separation),
    Scene("pair", "Two bags", show_pair),
    Scene("why", "Why", show_why),
    Scene("matrices", "Matrices", show_matrices, ("beside",)),
    Scene("dial", "The dial", show_dial, ("dial",)),
    Scene("metric", "Is it a metric?", show_metric, ("metric",)),
    placeless=scene_of_a_link(),
)

chosen = read_distance("minmin")
with details("Formula and cost"):
    st.latex(rf"\text{{{DISTANCES[chosen.metric].title}}}(A, B) = {DISTANCES[chosen.metric].formula}")
    st.markdown(
        f"{DISTANCES[chosen.metric].summary} The ground distance is $d(a, b) = {GROUNDS[ground].formula}$. "
        f"One pair of bags costs ${DISTANCES[chosen.metric].cost}$."
    )
code = f"""
from milcore.distances import explain
explanation = explain(bags[{a}], bags[{b}], {chosen.on(study).code})
value = explanation.value
print(value, explanation.links)
"""
if not class_problem(study):
    code += f"""
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import cross_validate, dial_curve
folds = dict(n_folds={feasible_folds(study.data)}, random_state={study.seed})
rule = dict(classifier={rule!r}, scale={study.scale!r})
left_auc = cross_validate(DissimilarityClassifier({sides[0].code}, **rule), data, **folds).auc
right_auc = cross_validate(DissimilarityClassifier({sides[1].code}, **rule), data, **folds).auc
dial_aucs = dial_curve(data, ground={ground!r}, **rule, **folds).aucs
print(left_auc, right_auc, dial_aucs)
"""
show_code(study, code)
