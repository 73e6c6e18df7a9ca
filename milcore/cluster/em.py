"""MI-EM's second and third stages: a k-means start on the summary vectors, then EM on the cluster model."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln
from scipy.stats import lognorm
from sklearn.cluster import KMeans

from milcore.bags import Array, Frozen

SizeLaw: TypeAlias = Literal["binomial", "log-normal"] | None

# Probabilities stay this far inside (0, 1). Otherwise equal sizes or an unused concept give 0 × log 0.
_MARGIN = 1e-9


@dataclass(frozen=True, eq=False)
class ClusterModel(Frozen):
    """For each cluster c, a prior W_c, a concept distribution p_ck and a law of sizes.

    That law is Binomial(L, l_c), or a log-normal that starts at −size_shift, with the cluster's scale and
    spread.
    """

    weights: Array
    concept_distributions: Array
    size_rates: Array
    largest: int
    size_law: SizeLaw = "binomial"
    size_scales: Array | None = None
    log_spreads: Array | None = None
    size_shift: float = 0.0

    @property
    def mean_sizes(self) -> Array:
        return self.largest * self.size_rates

    @property
    def n_parameters(self) -> int:
        n_clusters, n_concepts = self.concept_distributions.shape
        for_sizes = {None: 0, "binomial": n_clusters, "log-normal": 2 * n_clusters}[self.size_law]
        return (n_clusters - 1) + n_clusters * (n_concepts - 1) + for_sizes

    def log_size_probabilities(self, sizes: Array) -> Array:
        """Give sizes × clusters. A size above L, impossible under every binomial, counts as L."""
        if self.size_law == "log-normal":
            return lognorm.logpdf(sizes[:, None], self.log_spreads, -self.size_shift, self.size_scales)
        present = np.minimum(sizes, self.largest)[:, None]
        absent = self.largest - present
        ways = gammaln(self.largest + 1) - gammaln(present + 1) - gammaln(absent + 1)
        return ways + present * np.log(self.size_rates) + absent * np.log1p(-self.size_rates)

    def log_factors(self, summaries: Array, sizes: Array) -> tuple[Array, Array, Array]:
        """Return the logarithms of W_c, P(|o| | c) and Π_k p_ck^n_ok, each as bags × clusters."""
        concepts = summaries @ np.log(self.concept_distributions).T
        size = self.log_size_probabilities(sizes) if self.size_law else np.zeros_like(concepts)
        return np.broadcast_to(np.log(self.weights), concepts.shape), size, concepts


@dataclass(frozen=True, eq=False)
class Iteration(Frozen):
    """The model after an M-step, and what the next E-step makes of it."""

    model: ClusterModel
    posteriors: Array
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class Run(Frozen):
    """One start and its iterations. The first iteration's model describes the groups of the start."""

    start_labels: Array
    iterations: tuple[Iteration, ...]
    converged: bool

    @property
    def bic(self) -> float:
        last = self.iterations[-1]
        return float(last.model.n_parameters * np.log(len(self.start_labels)) - 2 * last.log_likelihood)


def e_step(model: ClusterModel, summaries: Array, sizes: Array) -> Iteration:
    """Compute r_oc ∝ W_c P(o | c), and the log-likelihood Σ_o log Σ_c W_c P(o | c)."""
    joint = np.sum(model.log_factors(summaries, sizes), axis=0)
    total = np.logaddexp.reduce(joint, axis=1, keepdims=True)
    return Iteration(model, np.exp(joint - total), float(total.sum()))


def m_step(posteriors: Array, summaries: Array, sizes: Array, size_law: SizeLaw) -> ClusterModel:
    """Set W_c = Σ r_oc / N,  l_c = Σ r_oc |o| / (L Σ r_oc)  and  p_ck = Σ r_oc n_ok / Σ r_oc |o|."""
    posteriors = np.maximum(posteriors, 1e-300)  # An empty cluster then describes the average bag.
    members, instances, largest = posteriors.sum(axis=0), posteriors.T @ sizes, int(sizes.max())
    shares = np.maximum(posteriors.T @ summaries / instances[:, None], _MARGIN)
    # Unshifted, the tiniest bags widen their cluster's law until it takes in large bags too.
    shift = float(np.median(sizes)) / 2
    logs = np.log(sizes + shift)
    centres = posteriors.T @ logs / members
    spreads = np.sqrt((posteriors * (logs[:, None] - centres) ** 2).sum(axis=0) / members)
    return ClusterModel(
        weights=members / len(sizes),
        concept_distributions=shares / shares.sum(axis=1, keepdims=True),
        size_rates=np.clip(instances / (largest * members), _MARGIN, 1 - _MARGIN),
        largest=largest,
        size_law=size_law,
        size_scales=np.exp(centres),
        # A narrower density would give one whole size a probability above 1.
        log_spreads=np.maximum(spreads, 0.4 / np.exp(np.median(logs))),
        size_shift=shift,
    )


def run_em(
    start: Array,
    n_clusters: int,
    summaries: Array,
    sizes: Array,
    size_law: SizeLaw,
    *,
    max_iter: int,
    tol: float,
) -> Run:
    """Alternate the steps from a partition, until the gain for an average bag is below ``tol``."""
    posteriors = np.eye(n_clusters)[start]
    iterations: list[Iteration] = []
    for _ in range(max_iter):
        iteration = e_step(m_step(posteriors, summaries, sizes, size_law), summaries, sizes)
        if iterations and iteration.log_likelihood - iterations[-1].log_likelihood <= tol * len(sizes):
            return Run(start, tuple(iterations), converged=True)
        iterations.append(iteration)
        posteriors = iteration.posteriors
    return Run(start, tuple(iterations), converged=False)


def run_from_kmeans(n_clusters: int, seed: int, summaries: Array, **model: Any) -> Run:
    """Run EM from k-means. Clusters count from small bags to large, whatever the seed."""
    distinct = len(np.unique(summaries.round(6), axis=0))
    start = KMeans(min(n_clusters, distinct), n_init=1, random_state=seed).fit_predict(summaries)
    run = run_em(start, n_clusters, summaries, **model)
    final = run.iterations[-1].model
    return _reordered(run, np.lexsort((-final.concept_distributions[:, 0], final.size_rates.round(9))))


def numbered_after(fewer: Run, run: Run) -> Run:
    """Give each cluster of a run with one cluster fewer its number again, by the bags that they share."""
    shared = fewer.iterations[-1].posteriors.T @ run.iterations[-1].posteriors
    return _reordered(run, linear_sum_assignment(np.pad(shared, [(0, 1), (0, 0)]), maximize=True)[1])


def _reordered(run: Run, order: Array) -> Run:
    def renumbered(step: Iteration) -> Iteration:
        names = ("weights", "concept_distributions", "size_rates", "size_scales", "log_spreads")
        model = replace(step.model, **{name: getattr(step.model, name)[order] for name in names})
        return Iteration(model, step.posteriors[:, order], step.log_likelihood)

    return Run(order.argsort()[run.start_labels], tuple(map(renumbered, run.iterations)), run.converged)
