"""MI-EM: from instances to concepts, and from concept counts to clusters of bags."""

import numpy as np
import streamlit as st

from milcore.cluster import MIEM
from milcore.cluster.em import suits_a_binomial
from milcore.cluster.miem import MOST_CLUSTERS
from pages.kit.computing.compute import compute
from pages.kit.drawing.stage import Pointer, player
from pages.kit.layout.page import Presets, control_row, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.parts.clustering.clusters import (
    choose_concepts,
    choose_count,
    download_clusters,
    fit_miem,
    show_agreement,
)
from pages.parts.miem.figures import column_order
from pages.parts.miem.results import show_bic, show_clusters, show_formulas, show_posterior
from pages.parts.miem.steps import miem_steps

PRESETS: Presets = {
    "The lecture's clusters": {"data": "mixture"},
    "Videos, by BIC": {"data": "video", "concepts": "auto", "clusters": "auto"},
    "Overlapping concepts": {"data": "mixture", "spread": 1.8},
    "Fails: one rare instance": {"data": "concept", "m": 30, "concepts": 4},
}


def pick_column(event: Pointer) -> None:
    if event.figure == 1:
        order = column_order(model.trace_, bag)
        controls.choose_bag(bag=order[np.clip(round(event.x), 0, len(order) - 1)])


def pick_instance(event: Pointer) -> None:
    controls.choose_bag(bag=np.ravel(event.id)[0])


study = start_page("MI-EM", PRESETS)
sizes = study.data.sizes
with control_row():
    n_concepts = choose_concepts(study)
    n_clusters = choose_count("clusters", "Clusters", min(MOST_CLUSTERS, len(sizes)), 2)
    bag = controls.select_bag(study, width=190)
    size_term = controls.toggle("sizes", "Size term", suits_a_binomial(sizes))
    if not suits_a_binomial(sizes):
        effect = "overwhelms the concepts" if size_term else "is off: it would overwhelm the concepts"
        st.caption(f"Sizes run from {sizes.min()} to {sizes.max():,}, so the size term {effect}.", width=300)

model = fit_miem(study, n_clusters, n_concepts, size_term)
memberships = compute(study, "Colouring the instances", MIEM.concept_probabilities, model, study.data)
player(
    miem_steps(study, model.trace_, np.concatenate(memberships), bag),
    "miem",
    columns=(1.6, 1.3, 0.9, 0.9),
    areas=("0 1 1 1", "0 2 3 4", "side side side side"),
    pace=1.5,
    on_pick=pick_instance,
    on_click=pick_column,
)
with prose("errata"):
    st.caption(
        "Click an instance or a column to pick its bag. **Errata:** the slides' log-likelihood sums "
        "posteriors, and so is always 0; their $l_c$ divides by the number of all bags; their summary "
        "vectors and concept update use densities, and are not normalised. This page uses the corrected "
        "formulas, given below."
    )
    if model.trace_.concepts.covariances.ndim == 2:
        st.caption(
            "With this many features a concept has one variance a feature and no correlations, so along "
            "principal components its ellipse is narrower than its instances."
        )

posterior = show_posterior(study, model, bag)
show_clusters(study, model)
show_bic(model)
st.header("Agreement with the labels", anchor="agreement")
show_agreement(study, model.labels_)
posteriors = model.trace_.iterations[-1].posteriors
download_clusters(study, model.labels_, {f"P(cluster {c + 1})": p for c, p in enumerate(posteriors.T)})
view.publish(
    n_concepts=model.n_concepts_,
    n_clusters=model.n_clusters_,
    clusters=model.labels_,
    weights=model.weights_,
    mean_sizes=model.mean_sizes_,
    concept_distributions=model.concept_distributions_,
    log_likelihoods=model.log_likelihoods_,
    posterior=posterior,
)

show_formulas()
code = f"""
from milcore.cluster import MIEM, agreement
model = MIEM(
    n_clusters={n_clusters!r}, n_concepts={n_concepts!r}, random_state={study.seed},
    size_term={size_term}, scale={study.scale!r},
)
clusters = model.fit_predict(data)  # counted from 0
weights, concept_distributions = model.weights_, model.concept_distributions_
log_likelihoods = model.log_likelihoods_
posterior = model.predict_proba([data.bags[{bag}]])[0]
print(weights, concept_distributions, log_likelihoods[-1], posterior, sep="\\n")
"""
if len(study.classes) > 1:
    code += "adjusted_rand = agreement(clusters, data.labels).adjusted_rand\nprint(adjusted_rand)"
show_code(study, code)
