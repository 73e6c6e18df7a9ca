"""The Neighbours page: k-NN on the bag distances beside k-NN in dissimilarity space."""

import numpy as np
import streamlit as st
from sklearn.neighbors import KNeighborsClassifier

from milcore.bags import Array
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import bag_map
from pages.kit.computing.compute import compute
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.data.study import Study
from pages.kit.drawing.stage import plot
from pages.kit.layout.messages import say
from pages.kit.layout.page import control_row, prose
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import ChosenDistance, distance_matrix
from pages.parts.neighbours.figures import nearest_two_ways, space_figure


def show_two_spaces(study: Study, chosen: ChosenDistance, xy: Array, bag: int) -> str:
    """Returns the code that gives its two AUCs."""
    st.header("On the distances, or in dissimilarity space?", anchor="spaces")
    most = min(15, len(study.data) // 2)  # A training fold has at least half of the bags.
    with control_row("spaces"):
        k = controls.slider("k", "Neighbours k", 1, most, min(5, most), width=200)
    matrix = distance_matrix(study, chosen)
    direct, by_rows = compute(study, "Finding neighbours", nearest_two_ways, matrix, bag, k)

    def auc(name: str, metric: str) -> float:
        # One rule and one k for both, so that only the space differs.
        rule = KNeighborsClassifier(k, metric=metric)
        model = DissimilarityClassifier(chosen.metric, rule, scale=study.scale, **chosen.params)
        return held_out(study, name, model, distance=chosen).auc

    plain_auc, space_auc = auc("k-NN", "precomputed"), auc("k-NN in dissimilarity space", "euclidean")
    shared = len(np.intersect1d(direct, by_rows))
    view.publish(plain_auc=plain_auc, space_auc=space_auc, shared_neighbours=shared)
    say(
        "Plain k-NN asks which bags are near this one, and reaches <b>AUC {:.0f}</b> under {}. In "
        "dissimilarity space it asks which bags are as near to <i>all</i> bags as this one is, and reaches "
        "<b>AUC {:.0f}</b>. For bag {}, the two share {} of their {} nearest.",
        100 * plain_auc,
        chosen.title,
        100 * space_auc,
        study.data.ids[bag],
        shared,
        k,
    )
    rows = compute(study, "Mapping the bags", bag_map, matrix).points
    figures = [
        space_figure(study, xy, bag, direct, f"On the distances: AUC {100 * plain_auc:.0f}"),
        space_figure(study, rows, bag, by_rows, f"In dissimilarity space: AUC {100 * space_auc:.0f}"),
    ]
    plot(figures, "spaces", on_pick=lambda event: controls.choose_bag(bag=event.id))
    with prose("spaces"):
        st.caption(
            "On the right a bag is its row of the distance matrix, seen along two principal components. "
            "Both maps are flattened, so a nearest bag need not look nearest."
        )
    model = f"DissimilarityClassifier({chosen.code}, classifier=rule, scale={study.scale!r})"
    return f"""
from sklearn.neighbors import KNeighborsClassifier
from milcore.classify import DissimilarityClassifier
def knn(space):
    rule = KNeighborsClassifier({k}, metric=space)
    return {model}
plain_auc = {held_out_code(study, "knn('precomputed')")}.auc
space_auc = {held_out_code(study, "knn('euclidean')")}.auc
print(plain_auc, space_auc)
"""
