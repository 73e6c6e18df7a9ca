"""MI-EM: from instances to concepts, and from concept counts to clusters of bags."""

import streamlit as st

from milcore.cluster import describe_law
from pages.common.clusters import cluster_options, concept_options
from pages.kit.layout.page import control_row, details, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.miem.page import PAGE, SIZE_TERMS

study, settings = open_page(PAGE)
with (row := control_row()):
    if settings.scene != "bic":
        controls.select("concepts", "Concepts", *concept_options(study, settings.concepts), width=110)
        controls.select("clusters", "Clusters", *cluster_options(study, settings.clusters), width=110)
    size_term = {None: "auto", True: "1", False: "0"}[settings.sizes]
    controls.select("sizes", "Size term", SIZE_TERMS, size_term, width=140)
screen = play(PAGE, study, settings)
if settings.sizes is None:
    row.caption(describe_law(screen.facts["size_law"]), width=300)
if settings.scene != "bic":
    with prose("bag"):
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, screen)

with details("Formulas"):
    st.markdown("A bag $o$ has a summary vector over the concepts $k$. $L$ is the size of the largest bag.")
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
    st.markdown("Sizes that vary too much for a binomial get a log-normal law in its place, or none.")
    st.markdown("The slides misprint four of these formulas. The Reference lists the corrections.")
    st.markdown(
        "An ellipse lies two standard deviations out. With over ten features a concept has no "
        "correlations, so along principal components its ellipse is narrower than its instances."
    )
