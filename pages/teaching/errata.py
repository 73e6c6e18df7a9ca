"""Where milcore's formulas differ from the slides'. Both are LaTeX, in the slides' notation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Erratum:
    title: str
    page: str
    printed: str
    corrected: str
    why: str


ERRATA = (
    Erratum(
        "Unknown concepts: combining the instances",
        "concepts",
        r"\Pr[W \mid O_k] = \prod_{p_i \in W} \Pr[I_i \mid C_k]",
        r"\Pr[O \mid C_k] = \prod_{o_i \in O} \Pr[o_i \mid C_k] \;\propto\; "
        r"\prod_{o_i \in O} \frac{\Pr[C_k \mid o_i]}{\Pr_{\text{instances}}[C_k]}",
        "The symbols are mixed up: the bag is O, and its instances are oᵢ. Also, a classifier gives "
        "posteriors and not likelihoods, so each is divided by its class's share of the training instances.",
    ),
    Erratum(
        "EM-DD: which bags choose an instance",
        "emdd",
        r"\begin{gathered} \text{for each relevant } O_i\text{:} \\"
        r" o_i^* = \arg\max_{o_{ij} \in O_i} Label(O_i \mid h, \vec s) \end{gathered}",
        r"\begin{gathered} \text{for each } O_i\text{, relevant or not:} \\"
        r" o_i^* = \arg\max_{o_{ij} \in O_i} Label(\{o_{ij}\} \mid h, \vec s) \end{gathered}",
        "With relevant bags alone, the M-step does best by shrinking s to 0, where every point has p = 1. "
        "The other bags' best instances push back.",
    ),
    Erratum(
        "EM-DD: what the M-step maximises",
        "emdd",
        r"\Pr(l_i \mid h, \vec s, o_i^*) = \exp\Big[-\sum_{i=1}^m \big(s_i (o_i^* - h_i)\big)^2\Big]",
        r"\begin{gathered} p_i = \exp\Big[-\sum_{d=1}^m \big(s_d (o_{i,d}^* - h_d)\big)^2\Big] \\"
        r" \Pr(l_i \mid h, \vec s, o_i^*) = p_i \text{ if relevant, else } 1 - p_i \end{gathered}",
        "Once all bags choose, an irrelevant one needs 1 − p. And i stood for both bags and features.",
    ),
    Erratum(
        "MI-EM: the summary vector",
        "miem",
        r"CSV_j(o) = \sum_{i \in o} \Pr[k_j] \cdot \Pr[i \mid k_j]",
        r"CSV_j(o) = \sum_{i \in o} \Pr[k_j \mid i] = \sum_{i \in o}"
        r" \frac{\Pr[k_j] \cdot \Pr[i \mid k_j]}{\sum_k \Pr[k] \cdot \Pr[i \mid k]}",
        "Densities change with the features' units, and let a central instance count for more than an "
        "outlying one. Normalised, each instance counts once, and the vector adds up to the bag's size.",
    ),
    Erratum(
        "MI-EM: the log-likelihood",
        "miem",
        r"E(M) = \sum_{o \in DB} \log \sum_{c_i \in C} \Pr[c_i \mid o]",
        r"E(M) = \sum_{o \in DB} \log \sum_{c_i \in C} \Pr[c_i] \cdot \Pr[o \mid c_i]",
        "A bag's posteriors add up to 1, so the printed sum is 0 for every model.",
    ),
    Erratum(
        "MI-EM: the size update",
        "miem",
        r"l_{c_i} = \frac{\sum_{o} \Pr[c_i \mid o] \cdot Card(o)}{Card(DB)} \cdot \frac{1}{MAXLENGTH}",
        r"l_{c_i} = \frac{\sum_{o} \Pr[c_i \mid o] \cdot Card(o)}{\sum_{o} \Pr[c_i \mid o]}"
        r" \cdot \frac{1}{MAXLENGTH}",
        "A cluster's mean size is a mean over its own bags. Dividing by the number of all bags halves it for "
        "a cluster that holds half of them.",
    ),
    Erratum(
        "MI-EM: the concept update",
        "miem",
        r"P_{k_j, c_i} = \frac{\sum_{o} \big(\Pr[c_i \mid o] \cdot \sum_{u \in o} \Pr[u \mid k_j]\big)}"
        r"{\sum_{o} \Pr[c_i \mid o]}",
        r"P_{k_j, c_i} = \frac{\sum_{o} \big(\Pr[c_i \mid o] \cdot \sum_{u \in o} \Pr[k_j \mid u]\big)}"
        r"{\sum_{o} \Pr[c_i \mid o] \cdot Card(o)}",
        "A cluster's concept shares must add up to 1. That takes posteriors in place of densities above the "
        "line, and a count of instances in place of bags below it.",
    ),
)

CONVENTIONS = {
    "Single link is “not reflexive”": "minmin(A, A) is 0. What fails is the converse: two different bags "
    "that share one instance are at distance 0 too.",
    "Matching is a metric if w is “large enough”": "That holds for a constant w, where half the data's "
    "diameter suffices. A w that varies must be positive, with w(x) + w(y) ≥ d(x, y) and "
    "|w(x) − w(y)| ≤ d(x, y). The default, the distance to the mean, qualifies if no instance lies there.",
    "EM-DD's labels": "The slides code relevant as 0, and milcore as 1. NLDD is the same number either way.",
    "EM-DD's first scales": "The slides start at s = 0.1. milcore derives the start from the data's spread, "
    "so that the unit does not matter.",
    "The paper's N(0, α)": "milcore reads α as the standard deviation. Read as a variance, it does not give "
    "the paper's figures.",
    "The paper's Euclidean distance": "Its authors' toolbox squares it, which changes meanmin's results. "
    "milcore offers both ground distances.",
}
"""Differences that are no misprints."""
