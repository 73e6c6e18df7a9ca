"""Citation-kNN and Bayes-kNN: who votes on a bag, and what comes of the vote."""

import streamlit as st

from milcore.classify import BayesKNN, CitationKNN
from milcore.classify.citation_knn import held_out_neighbourhood
from pages.kit.computing.compute import compute
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.drawing.groups import distance_map
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.layout.messages import say
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_distance, distance_matrix
from pages.parts.neighbours.figures import ranked_bags, vote_figures, vote_sentence
from pages.parts.neighbours.spaces import show_two_spaces

PRESETS: Presets = {
    "Citers settle a tie": {"data": "distribution", "alpha": 0.75, "bag": 8},
    "Bayes weighs a split vote": {"data": "distribution", "alpha": 0.75, "method": "bayes", "bag": 8},
    "Fails on minmin; its space works": {"data": "distribution", "alpha": 0.5, "metric": "minmin", "bag": 6},
}
METHODS = {"citation": "Citation-kNN", "bayes": "Bayes-kNN"}


def pick_row(event: Pointer) -> None:
    others = ranked_bags(bag, near)
    if event.figure == 1 and 0 <= round(event.y) < len(others):
        controls.choose_bag(bag=others[round(event.y)])


study = start_page("Neighbours", PRESETS)
need_classes(study, PRESETS)
with control_row():
    method = controls.select("method", "Method", METHODS, width=170)
    usual = CitationKNN() if method == "citation" else BayesKNN()
    n_references = controls.slider("references", "References R", 1, 10, usual.n_references, width=110)
    n_citers = controls.slider("citers", "Citer rank C", 0, 10, usual.n_citers, width=110)
    chosen = choose_distance("hausdorff")
    bag = controls.select_bag(study, width=190)

model = type(usual)(n_references, n_citers, chosen.metric, metric_params=chosen.params, scale=study.scale)
matrix = distance_matrix(study, chosen)
xy = compute(study, "Mapping the bags", distance_map, matrix)
near = compute(study, "Counting the votes", held_out_neighbourhood, model, matrix, study.codes, bag)
say("{}", vote_sentence(study, bag, near))
plot(
    vote_figures(study, xy, bag, near, chosen.title),
    "vote",
    columns=(2.6, 2, 1),
    on_pick=lambda event: controls.choose_bag(bag=event.id),
    on_click=pick_row,
)
auc = held_out(study, METHODS[method], model, distance=chosen).auc
say("Over all bags, {} reaches a cross-validated <b>AUC of {:.0f}</b>.", METHODS[method], 100 * auc)
view.publish(auc=auc, votes=near.votes, references=near.references, citers=near.citers)
view.publish(
    prediction=study.styles[near.scores.argmax()].name, right=near.scores.argmax() == study.codes[bag]
)
with prose("map"):
    st.caption("Click a bag to pick it. The map only approximates the distances; the bars are exact.")

spaces_code = show_two_spaces(study, chosen, xy, bag)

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
show_code(study, code + spaces_code)
