"""What stands under MI-EM's pictures: the generator's model, the formulas, and the script."""

import numpy as np
import pandas as pd
import streamlit as st

from milcore.bags import Truth
from milcore.cluster import MIEM
from pages.drawing.study import Study
from pages.kit.layout.messages import tabulate
from pages.kit.layout.page import details


def show_truth(study: Study) -> None:
    known = vars(study.data.truth or Truth())
    if known["concept_distributions"] is not None:
        with details("The model that the bags were drawn from"):
            values = np.column_stack([known["weights"], known["mean_sizes"], known["concept_distributions"]])
            columns = ["prior", "mean size", *known["concept_names"]]
            tabulate(pd.DataFrame(values, list(known["class_names"]), columns), "{:.2f}".format)
            st.caption("Its clusters and concepts may stand in another order.")


def script(study: Study, model: MIEM, bag: int) -> str:
    code = f"""
from milcore.cluster import MIEM, agreement
model = MIEM(
    n_clusters={model.n_clusters!r}, n_concepts={model.n_concepts!r}, random_state={study.seed},
    size_term={model.size_term!r}, scale={study.scale!r},
)
clusters = model.fit_predict(data)  # A is 0
weights, concept_distributions = model.weights_, model.concept_distributions_
log_likelihoods = model.log_likelihoods_
posterior = model.predict_proba([data.bags[{bag}]])[0]
print(weights, concept_distributions, log_likelihoods[-1], posterior, sep="\\n")
"""
    labelled = "adjusted_rand = agreement(clusters, data.labels).adjusted_rand\nprint(adjusted_rand)"
    return code + labelled * (len(study.classes) > 1)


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
        st.markdown("Sizes that vary too much for a binomial get a log-normal law in its place, or none.")
        st.markdown("The slides misprint four of these formulas. The Reference lists the corrections.")
        st.markdown(
            "An ellipse lies two standard deviations out. With over ten features a concept has no "
            "correlations, so along principal components its ellipse is narrower than its instances."
        )
