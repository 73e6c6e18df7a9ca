"""The MI-EM page: the fitted model in numbers, and its formulas."""

import numpy as np
import pandas as pd
import streamlit as st

from milcore.bags import Array, Truth
from milcore.cluster import MIEM
from pages.kit.data.study import Study
from pages.kit.drawing.groups import cluster_style, concept_style
from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import coloured
from pages.kit.layout.messages import say, tabulate
from pages.kit.layout.page import details, prose
from pages.kit.settings import view
from pages.parts.miem.figures import bic_figure


def show_clusters(study: Study, model: MIEM) -> None:
    st.header("The clusters", anchor="clusters")
    clusters = [cluster_style(c).name for c in range(model.n_clusters_)]
    concepts = [concept_style(k).name for k in range(model.n_concepts_)]
    _show_model(clusters, concepts, model.weights_, model.mean_sizes_, model.concept_distributions_)
    if not model.converged_:
        st.caption(f"EM was stopped after {model.max_iter} iterations, while it was still gaining a little.")
    known = vars(study.data.truth or Truth())
    if known["concept_distributions"] is not None:
        with prose("truth"):
            st.caption(
                "The generator drew the bags from this model. Its concepts may stand in another order."
            )
            names = ("class_names", "concept_names", "weights", "mean_sizes", "concept_distributions")
            _show_model(*(known[name] for name in names))


def _show_model(
    clusters: list[str], concepts: list[str], weights: Array, sizes: Array, shares: Array
) -> None:
    values = np.column_stack([weights, sizes, shares])
    table = pd.DataFrame(values, list(clusters), ["prior", "mean size", *concepts])
    tabulate(table, "{:.2f}".format)


def show_bic(model: MIEM) -> None:
    searches = {"concepts": model.concept_bics_, "clusters": model.cluster_bics_}
    searched = {what: bics for what, bics in searches.items() if len(bics) > 1}
    if not searched:
        return
    st.header("BIC's choice", anchor="bic")
    for what, bics in searched.items():
        best = min(bics, key=bics.__getitem__)
        edge = (
            " That is the most that it tries, and more might fit better still." if best == max(bics) else ""
        )
        say("Of 1 to {} {}, BIC prefers <b>{}</b>.{}", max(bics), what, best, edge)
    plot([bic_figure(bics, what) for what, bics in searched.items()], "bic")


def show_posterior(study: Study, model: MIEM, bag: int) -> Array:
    """The final posterior of one bag, factor by factor."""
    stages, last = model.trace_, model.trace_.iterations[-1]
    factors = np.array(last.model.log_factors(stages.summaries[[bag]], stages.sizes[[bag]]))[:, 0]
    posterior, winner = last.posteriors[bag], cluster_style(model.labels_[bag])
    st.header("The chosen bag", anchor="bag")
    view.publish(bag_size=stages.sizes[bag], bag_summary=stages.summaries[bag])
    say(
        "In the final model, bag {} belongs to {} with probability <b>{:.1%}</b>. Each cluster's factors are "
        "multiplied, by adding their logarithms, and the products are scaled to sum to 1.",
        study.data.ids[bag],
        coloured(winner.name, winner.colour),
        posterior.max(),
    )
    table = pd.DataFrame(
        np.vstack([factors, factors.sum(axis=0), posterior]).T,
        [cluster_style(c).name for c in range(len(posterior))],
        ["log prior", "log size term", "log concept term", "sum", "posterior"],
    )
    tabulate(table if model.size_term else table.drop(columns="log size term"), "{:.3f}".format)
    return posterior


def show_formulas() -> None:
    with details("Formulas"):
        st.markdown(
            "A bag $o$ has a summary vector over the concepts $k$. $L$ is the size of the largest bag."
        )
        st.latex(r"n_{ok} = \sum_{x \in o} P(k \mid x)")
        st.markdown("The E-step gives each bag a posterior over the clusters $c$.")
        st.latex(
            r"P(o \mid c) = \mathrm{Binomial}(|o|;\, L, l_c) \prod_k p_{ck}^{\,n_{ok}} \qquad "
            r"r_{oc} = \frac{W_c\, P(o \mid c)}{\sum_{c'} W_{c'}\, P(o \mid c')}"
        )
        st.markdown("The M-step refits each cluster's prior, size rate and concept distribution.")
        st.latex(
            r"W_c = \frac{\sum_o r_{oc}}{N} \qquad l_c = \frac{\sum_o r_{oc}\, |o|}{L \sum_o r_{oc}} \qquad "
            r"p_{ck} = \frac{\sum_o r_{oc}\, n_{ok}}{\sum_o r_{oc}\, |o|}"
        )
        st.markdown(r"Neither step can lower the log-likelihood, $\sum_o \log \sum_c W_c\, P(o \mid c)$.")
