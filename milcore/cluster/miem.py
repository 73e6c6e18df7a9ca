"""MI-EM (Kriegel, Pryakhin and Schubert, 2006): cluster bags by their concepts and their sizes."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial, reduce
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from milcore.bags import Array, BagsLike, DataError, Frozen, Progress, bag_sizes, check_name, part, unstack
from milcore.cluster.concepts import Concepts, InstanceModel
from milcore.cluster.em import Iteration, SizeLaw, e_step, numbered_after, run_em, run_from_kmeans
from milcore.cluster.size_law import choose_law
from milcore.estimators import BagEstimator
from milcore.scaling import Scale, fit_scaling

MOST_CONCEPTS = 12
MOST_CLUSTERS = 8
MOST_FITTED = 20_000
# The search by BIC ends once this many numbers in a row have done no better.
_PATIENCE = 3


@dataclass(frozen=True, eq=False)
class Trace(Frozen):
    """The three stages, as they ran for the start that was kept."""

    concepts: Concepts
    summaries: Array
    sizes: Array
    start_labels: Array
    iterations: tuple[Iteration, ...]


@dataclass(eq=False, repr=False)
class MIEM(ClusterMixin, BagEstimator):
    """Find Gaussian concepts among all instances, then clusters of bags with similar concepts and sizes.

    A bag o has the summary vector n_ok = Σ P(k | x) over its instances. k-means on those vectors starts EM
    on the model P(o) = Σ_c W_c P(|o| | c) Π_k p_ck^n_ok.

    Parameters
    ----------
    n_clusters, n_concepts : int or "auto"
        With "auto", BIC chooses among 1 to 8 clusters or 1 to 12 concepts. Where it keeps falling to the
        end of that range, the number at its bend is taken.
    random_state : int, RandomState or None
        The seed of the starts.
    size_term : "auto" or bool
        True makes P(|o| | c) the paper's Binomial(|o|; L, l_c), where L is the largest training bag, and
        False leaves it out. "auto" takes the binomial if the sizes fit it. Otherwise it takes a log-normal
        law if sizes tell the clusters apart, and none if they do not.
    scale : "auto", "standard" or None
        Whether to standardise the features.
    n_init : int
        The mixture and EM each keep the most likely of this many starts. Beyond 20,000 instances, the
        mixture is fitted to a random sample of that many.
    max_iter, tol : int, float
        EM ends after so many rounds, or once an average bag gains less than ``tol``.
    n_jobs : int or None
        The workers that run the starts.
    start : array-like of int or None
        Each bag's cluster, from 0, to start EM from in place of k-means. The clusters keep these numbers.
    nested : bool
        Whether clusters keep the numbers that they have with one cluster fewer, and the new one comes last.
        By default they are numbered from small bags to large.

    Attributes
    ----------
    labels_ : ndarray
        Each bag's cluster.
    weights_, concept_distributions_, mean_sizes_ : ndarray
        Each cluster's prior, shares of the concepts, and mean size.
    size_law_ : "binomial", "log-normal" or None
        The size term in use.
    n_clusters_, n_concepts_ : int
        The numbers in use.
    cluster_bics_, concept_bics_ : dict
        BIC for each number tried.
    trace_ : Trace
        The stages as they ran.

    References
    ----------
    Kriegel, Pryakhin and Schubert, "An EM-approach for clustering multi-instance objects", PAKDD 2006.

    Examples
    --------
    >>> from milcore.datasets import make_concept_mixture
    >>> model = MIEM(n_clusters=2, n_concepts=3, random_state=0).fit(make_concept_mixture(random_state=0))
    >>> model.concept_distributions_.round(1)
    array([[0.2, 0. , 0.8],
           [0.1, 0.9, 0. ]])
    """

    n_clusters: int | Literal["auto"] = 2
    n_concepts: int | Literal["auto"] = 3
    random_state: int | np.random.RandomState | None = None
    _: KW_ONLY
    size_term: bool | Literal["auto"] = "auto"
    scale: Scale = "auto"
    n_init: int = 4
    max_iter: int = 200
    tol: float = 1e-6
    n_jobs: int | None = None
    start: ArrayLike | None = None
    nested: bool = False

    def fit(self, bags: BagsLike, y: Any = None, *, progress: Progress | None = None) -> Self:
        """Find the concepts, and then the clusters.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.
        y : None
            It is ignored.
        progress : callable, optional
            It is told the finished share, from 0 to 1, and may raise to stop the work.

        Returns
        -------
        self
            The fitted estimator.
        """
        checked = self._training_bags(bags)
        sizes = bag_sizes(checked)
        if len(checked) < 2:
            raise DataError("Clustering needs at least two bags.")
        if self.n_init < 1 or self.max_iter < 1:
            raise ValueError("n_init and max_iter must be at least 1.")
        check_name(self.size_term, ("auto", True, False), "size_term")
        concept_numbers = _candidates(self.n_concepts, "concepts", MOST_CONCEPTS, sizes.sum(), "instances")
        cluster_numbers = _candidates(self.n_clusters, "clusters", MOST_CLUSTERS, len(checked), "bags")
        rng = check_random_state(self.random_state)
        search = partial(_lowest_bic, rng.randint(2**31, size=self.n_init).tolist(), self.n_jobs)
        self.scaling_ = fit_scaling(checked, self.scale)

        # Stage 1: the concepts.
        sample = np.concatenate(checked)
        if len(sample) > MOST_FITTED:
            sample = sample[rng.permutation(len(sample))[:MOST_FITTED]]
        mixture = partial(InstanceModel, sample, self.scaling_)
        self._instance_model_, self.concept_bics_ = search(mixture, concept_numbers, part(progress, 0, 0.8))

        # Stages 2 and 3: summary vectors, k-means and EM.
        summaries = self._instance_model_.summaries(checked)
        given: dict[str, Any] = {
            "summaries": summaries,
            "sizes": sizes,
            "max_iter": self.max_iter,
            "tol": self.tol,
        }
        # The number of searches is not known beforehand, so they only offer the chance to stop.
        waiting = part(progress, 0.8, 0.8)

        @cache
        def under(law: SizeLaw, number: int | None) -> tuple[Any, dict[int, float]]:
            em = partial(run_from_kmeans, size_law=law, **given)
            return search(em, [number] if number else cluster_numbers, waiting)

        self.size_law_: SizeLaw = "binomial" if self.size_term else None
        if self.size_term == "auto":
            self.size_law_ = choose_law(lambda law, number=None: under(law, number)[0], summaries, sizes)
        best, self.cluster_bics_ = under(self.size_law_, None)
        count = len(best.iterations[0].model.weights)
        if self.start is not None:
            best = run_em(
                _checked_start(self.start, len(checked), count), count, size_law=self.size_law_, **given
            )
        elif self.nested:
            best = reduce(numbered_after, [*(under(self.size_law_, n)[0] for n in range(2, count)), best])
        if progress:
            progress(1.0)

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

    def predict(self, bags: BagsLike) -> Array:
        """Give each bag its most probable cluster.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags,)
            The clusters, from 0.
        """
        return self.predict_proba(bags).argmax(axis=1)

    def predict_proba(self, bags: BagsLike) -> Array:
        """Compute each bag's posterior P(c | o). Under a binomial, a bag larger than L counts as L.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags, clusters)
            The posteriors.
        """
        return self._expect(bags).posteriors.copy()

    def score(self, bags: BagsLike, y: Any = None) -> float:
        """Say how well the model explains some bags.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.
        y : None
            It is ignored.

        Returns
        -------
        float
            The mean log-likelihood of a bag. It compares only models with the same concepts and size term.
        """
        result = self._expect(bags)
        return result.log_likelihood / len(result.posteriors)

    def concept_probabilities(self, bags: BagsLike) -> list[Array]:
        """Compute P(k | x) for each instance and concept.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of ndarray of shape (instances, concepts)
            One table for each bag. Its column sums are the bag's summary vector.
        """
        checked = self._new_bags(bags)
        return unstack(self._instance_model_.memberships(np.concatenate(checked)), checked)

    def _expect(self, bags: BagsLike) -> Iteration:
        checked = self._new_bags(bags)
        model = self.trace_.iterations[-1].model
        return e_step(model, self._instance_model_.summaries(checked), bag_sizes(checked))


def _checked_start(start: ArrayLike, n_bags: int, n_clusters: int) -> Array:
    labels = np.asarray(start)
    if labels.shape != (n_bags,) or not np.isin(labels, range(n_clusters)).all():
        raise DataError(f"start must give each of the {n_bags} bags a cluster from 0 to {n_clusters - 1}.")
    return labels.astype(int)


def _candidates(number: Any, what: str, most: int, available: int, of: str) -> range:
    """List the numbers to try: the one given, or for "auto" all that the data allows up to ``most``."""
    if number == "auto":
        # With one member each, the groups would fit perfectly and say nothing.
        return range(1, min(most, available // 2) + 1)
    if not isinstance(number, Integral) or int(number) < 1:
        raise ValueError(f"n_{what} must be a whole number above 0, or 'auto', not {number!r}.")
    if int(number) > available:
        raise DataError(f"{number} {what} need at least as many {of}, but there are only {available}.")
    return range(int(number), int(number) + 1)


def _lowest_bic(
    seeds: list[int],
    n_jobs: int | None,
    fit: Callable[..., Any],
    numbers: Sequence[int],
    progress: Progress | None,
) -> tuple[Any, dict[int, float]]:
    """Return the ``fit(number, seed)`` that BIC chooses, and the lowest ``bic`` for each number tried."""
    best: dict[int, Any] = {}
    for done, number in enumerate(numbers):
        results = Parallel(n_jobs, return_as="generator")(delayed(fit)(number, seed) for seed in seeds)
        for count, result in enumerate(results):
            if progress:
                progress((done + count / len(seeds)) / len(numbers))
            best[number] = min(best.get(number, result), result, key=lambda each: each.bic)
        winner = min(best, key=lambda tried: best[tried].bic)
        if number - winner == _PATIENCE:
            break
    bics = {number: result.bic for number, result in best.items()}
    return best[_bend(bics) if len(bics) >= MOST_CLUSTERS and winner > 0.8 * numbers[-1] else winner], bics


def _bend(bics: dict[int, float]) -> int:
    """Find the number after which one more gains less than the average step does.

    Where instances are not Gaussian, or follow each other as on a track, every further number lowers BIC.

    >>> _bend({1: 100, 2: 60, 3: 30, 4: 25, 5: 21, 6: 18})
    3
    """
    step = (bics[min(bics)] - bics[max(bics)]) / (len(bics) - 1)
    return min(bics, key=lambda number: bics[number] + step * number)
