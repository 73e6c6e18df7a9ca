"""Citation-kNN and Bayes-kNN: who votes on a bag, and what comes of the vote."""

import numpy as np
import streamlit as st
from sklearn.neighbors import KNeighborsClassifier

from milcore.classify import BayesKNN, CitationKNN, DissimilarityClassifier, held_out_neighbourhood
from milcore.evaluation import bag_map
from pages.drawing.groups import distance_map
from pages.kit.computing.compute import compute
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_distance, distance_matrix
from pages.kit.stage import Pointer, player
from pages.scenes.neighbours.spaces import nearest_two_ways, space_frames
from pages.scenes.neighbours.vote import vote_frames

PRESETS: Presets = {
    "Small and by hand": {"data": "distribution", "alpha": 0.5, "bags": 12, "seed": 1, "bag": 4},
    "A hundred bags": {"data": "distribution", "alpha": 0.75, "bag": 8},
    "Bayes weighs a split vote": {"data": "distribution", "alpha": 0.75, "method": "bayes", "bag": 8},
    "Fails on minmin; its space works": {"data": "distribution", "alpha": 0.5, "metric": "minmin", "bag": 6},
}
SCENES_EXAMPLES: Presets = {
    "spaces": {"data": "distribution", "alpha": 0.5, "bags": 40, "metric": "minmin", "bag": 6}
}
METHODS = {"citation": "Citation-kNN", "bayes": "Bayes-kNN"}
FEWEST_TO_TEST = 20

study = start_page("Neighbours", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
need_classes(study, PRESETS)
bag = controls.read_bag(study)


def pick(event: Pointer) -> None:
    controls.choose_bag(bag=event.id[0])


def show_vote() -> None:
    with control_row():
        method = controls.select("method", "Method", METHODS, width=150)
        usual = CitationKNN() if method == "citation" else BayesKNN()
        n_references = controls.slider("references", "References R", 1, 10, usual.n_references, width=130)
        n_citers = controls.slider("citers", "Citer rank C", 0, 10, usual.n_citers, width=130)
        chosen = choose_distance("hausdorff")
    model = type(usual)(n_references, n_citers, chosen.metric, metric_params=chosen.params, scale=study.scale)
    matrix = distance_matrix(study, chosen)
    near = compute(study, "Counting the votes", held_out_neighbourhood, model, matrix, study.codes, bag)
    auc = held_out(study, METHODS[method], model, distance=chosen).auc
    view.publish(auc=auc, votes=near.votes, references=near.references, citers=near.citers)
    view.publish(
        prediction=study.styles[near.scores.argmax()].name, right=near.scores.argmax() == study.codes[bag]
    )
    frames = vote_frames(
        study, bag, near, chosen.title, n_citers, auc if len(matrix) >= FEWEST_TO_TEST else None
    )
    player(frames, "vote", pace=3.5, on_pick=pick)
    with prose("bag"):
        controls.select_bag(study, width=190)
    name = type(model).__name__
    code = f"""
from milcore.classify import {name}
from milcore.evaluation import cross_validate
model = {name}({n_references}, {n_citers}, {chosen.metric!r}, scale={study.scale!r})
model.set_params(metric_params={chosen.params!r})
auc = {held_out_code(study, "model")}.auc

others = [i for i in range(len(data)) if i != {bag}]
model.set_params(scale=None).fit([bags[i] for i in others], data.labels[others])
votes = model.neighbourhoods([bags[{bag}]])[0].votes
print(auc, model.classes_, votes)
"""
    show_code(study, code)


def show_spaces() -> None:
    most = min(15, len(study.data) // 2)  # A training fold has at least half of the bags.
    with control_row():
        k = controls.slider("k", "Neighbours k", 1, most, min(5, most), width=200)
        chosen = choose_distance("hausdorff")
    matrix = distance_matrix(study, chosen)
    nearest = compute(study, "Finding neighbours", nearest_two_ways, matrix, bag, k)
    maps = [
        compute(study, "Mapping", distance_map, matrix),
        compute(study, "Mapping", bag_map, matrix).points,
    ]
    # One rule and one k for both, so that only the space differs.
    rules = [KNeighborsClassifier(k, metric=space) for space in ("precomputed", "euclidean")]
    models = [
        DissimilarityClassifier(chosen.metric, rule, scale=study.scale, **chosen.params) for rule in rules
    ]
    aucs = [held_out(study, "k-NN", model, distance=chosen).auc for model in models]
    view.publish(plain_auc=aucs[0], space_auc=aucs[1], shared_neighbours=len(np.intersect1d(*nearest)))
    player(space_frames(study, bag, maps, nearest, aucs), "spaces", pace=4, on_pick=pick)
    code = f"""
from sklearn.neighbors import KNeighborsClassifier
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import cross_validate
def knn(space):
    rule = KNeighborsClassifier({k}, metric=space)
    return DissimilarityClassifier({chosen.code}, classifier=rule, scale={study.scale!r})
plain_auc = {held_out_code(study, "knn('precomputed')")}.auc
space_auc = {held_out_code(study, "knn('euclidean')")}.auc
print(plain_auc, space_auc)
"""
    show_code(study, code)


show_scenes(Scene("vote", "The vote", show_vote), Scene("spaces", "Two spaces", show_spaces, ("spaces",)))

with details("How the methods work"):
    st.markdown(
        r"""
A bag's **references** are its R nearest training bags. Its **citers** are the training bags that would count
it among their own C nearest. Nearness is not mutual, so there may be many citers or none.

**Citation-kNN** follows the majority of references and citers. A bag that is both votes twice.

**Bayes-kNN** asks what that vote has meant before: $P(c \mid \text{votes}) \propto P(c)\, P(\text{votes} \mid
c)$, counted by letting the training bags vote on each other. Two imagined bags, split as the vote is, steady
the count. So a minority can win.

Both need the distances between all training bags, and one distance to each of them for a new bag.
"""
    )
