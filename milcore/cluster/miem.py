"""MI-EM (Kriegel, Pryakhin and Schubert, 2006): cluster bags by their concepts and their sizes."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from milcore.bags import Array, BagsLike, DataError, Progress, bag_sizes, unstack
from milcore.cluster.concepts import Concepts, InstanceModel
from milcore.cluster.em import Iteration, e_step, run_em
from milcore.cluster.frozen import Frozen
from milcore.cluster.search import candidates, lowest_bic
from milcore.estimators import BagEstimator, accepts_X
from milcore.scaling import Scale, fit_scaling

MOST_CONCEPTS = 12
MOST_CLUSTERS = 8
MOST_FITTED = 20_000


@dataclass(frozen=True, eq=False)
class Trace(Frozen):
    """The three stages, as they ran for the start that was kept."""

    concepts: Concepts
    summaries: Array
    sizes: Array
    start_labels: Array
    iterations: tuple[Iteration, ...]


class MIEM(ClusterMixin, BagEstimator):
    """Find Gaussian concepts among all instances, then clusters of bags with similar concepts and sizes.

    A bag o has the summary vector n_ok = Σ P(k | x) over its instances. k-means on those vectors starts EM
    on the model P(o) = Σ_c W_c Binomial(|o|; L, l_c) Π_k p_ck^n_ok, where L is the largest training bag.
    The mixture and EM each keep the most likely of ``n_init`` starts, and ``trace_`` records the stages.
    Beyond 20,000 instances, the mixture is fitted to a random sample of that many.

    Either number may be "auto": BIC then chooses among 1 to 12 concepts or 1 to 8 clusters, and
    ``concept_bics_`` and ``cluster_bics_`` hold its values. Where sizes vary widely the binomial overwhelms
    the concepts, and ``size_term=False`` leaves it out.

    >>> from milcore.datasets import make_concept_mixture
    >>> model = MIEM(n_clusters=2, n_concepts=3, random_state=0).fit(make_concept_mixture(random_state=0))
    >>> model.concept_distributions_.round(1)
    array([[0.2, 0. , 0.8],
           [0.1, 0.9, 0. ]])

    Kriegel, Pryakhin and Schubert, "An EM-approach for clustering multi-instance objects", PAKDD 2006.
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = 2,
        n_concepts: int | Literal["auto"] = 3,
        random_state: int | np.random.RandomState | None = None,
        *,
        size_term: bool = True,
        scale: Scale = "auto",
        n_init: int = 4,
        max_iter: int = 200,
        tol: float = 1e-6,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_concepts = n_concepts
        self.random_state = random_state
        self.size_term = size_term
        self.scale = scale
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.n_jobs = n_jobs

    @accepts_X
    def fit(self, bags: BagsLike, y: Any = None, *, progress: Progress | None = None) -> Self:
        """``y`` is ignored."""
        checked = self._training_bags(bags)
        sizes = bag_sizes(checked)
        if len(checked) < 2:
            raise DataError("Clustering needs at least two bags.")
        if self.n_init < 1 or self.max_iter < 1:
            raise ValueError("n_init and max_iter must be at least 1.")
        concept_numbers = candidates(self.n_concepts, "concepts", MOST_CONCEPTS, sizes.sum(), "instances")
        cluster_numbers = candidates(self.n_clusters, "clusters", MOST_CLUSTERS, len(checked), "bags")
        rng = check_random_state(self.random_state)
        search = partial(lowest_bic, n_jobs=self.n_jobs, progress=progress)
        seeds = rng.randint(2**31, size=self.n_init).tolist()
        self.scaling_ = fit_scaling(checked, self.scale)

        # Stage 1: the concepts.
        sample = np.concatenate(checked)
        if len(sample) > MOST_FITTED:
            sample = sample[rng.permutation(len(sample))[:MOST_FITTED]]
        mixture = partial(InstanceModel, sample, self.scaling_)
        self._instance_model_, self.concept_bics_ = search(mixture, concept_numbers, seeds, (0.0, 0.8))

        # Stages 2 and 3: summary vectors, k-means and EM.
        summaries = self._instance_model_.summaries(checked)
        em = partial(run_em, summaries, sizes, size_term=self.size_term, max_iter=self.max_iter, tol=self.tol)
        best, self.cluster_bics_ = search(em, cluster_numbers, seeds, (0.8, 1.0))

        last = best.iterations[-1]
        concepts = self._instance_model_.concepts
        self.trace_ = Trace(concepts, summaries, sizes, best.start_labels, best.iterations)
        self.labels_ = last.posteriors.argmax(axis=1)
        self.weights_ = last.model.weights.copy()
        self.concept_distributions_ = last.model.concept_distributions.copy()
        self.mean_sizes_ = last.model.mean_sizes
        self.n_clusters_, self.n_concepts_ = self.concept_distributions_.shape
        self.log_likelihoods_ = np.array([iteration.log_likelihood for iteration in best.iterations])
        self.converged_ = best.converged
        return self

    @accepts_X
    def predict(self, bags: BagsLike) -> Array:
        return self.predict_proba(bags).argmax(axis=1)

    @accepts_X
    def predict_proba(self, bags: BagsLike) -> Array:
        """Bags × clusters of P(c | o). In the size term, a bag larger than L counts as L."""
        return self._expect(bags).posteriors.copy()

    @accepts_X
    def score(self, bags: BagsLike, y: Any = None) -> float:
        """The mean log-likelihood of a bag. It compares only models with the same concepts and size term."""
        result = self._expect(bags)
        return result.log_likelihood / len(result.posteriors)

    def concept_probabilities(self, bags: BagsLike) -> list[Array]:
        """For each bag, instances × concepts of P(k | x). Its column sums are the bag's summary vector."""
        checked = self._new_bags(bags)
        return unstack(self._instance_model_.memberships(np.concatenate(checked)), checked)

    def _expect(self, bags: BagsLike) -> Iteration:
        checked = self._new_bags(bags)
        model = self.trace_.iterations[-1].model
        return e_step(model, self._instance_model_.summaries(checked), bag_sizes(checked))
