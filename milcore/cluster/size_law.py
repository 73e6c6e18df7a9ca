"""Whether the sizes of the bags should have a say in MI-EM's clusters, and by which law."""

from collections.abc import Callable

import numpy as np
from scipy import stats
from sklearn.metrics import rand_score

from milcore.bags import Array
from milcore.cluster.em import Run, SizeLaw

_SIGNIFICANCE = 0.01
# Sizes with up to so many times a binomial's variance keep it: always, or as long as it moves no bag.
_HARMLESS, _MILD = 1.3, 4.0
_LAWS: tuple[SizeLaw, ...] = ("binomial", "log-normal")
_FEWEST = 3
_NARROW = 2.5
"""Clusters that the binomial itself has drawn keep it up to so many times its variance."""
_LUCK = 2.0
"""Twice the log-likelihood that a needless cluster seldom exceeds, for each of its parameters."""


def choose_law(fit: Callable[..., Run], summaries: Array, sizes: Array) -> SizeLaw:
    """Test the sizes against the clusters that the concepts give alone.

    ``fit(law)`` gives the best run under a law, and ``fit(law, n)`` the best with n clusters.
    """
    if not np.ptp(sizes):  # Equal sizes sway no cluster under any law.
        return "binomial"
    plain = fit(None)
    posteriors = plain.iterations[-1].posteriors
    clusters, n_clusters = posteriors.argmax(axis=1), posteriors.shape[1]
    members = _by_cluster(plain, sizes)
    excess, freedom = _dispersion(members), len(sizes) - len(members)
    if excess <= _HARMLESS * freedom or stats.chi2.sf(excess, freedom) > _SIGNIFICANCE:
        return "binomial"
    if excess <= _MILD * freedom:
        with_sizes = fit("binomial").iterations[-1].posteriors.argmax(axis=1)
        if rand_score(clusters, with_sizes) == 1:
            return "binomial"
    # Any wide range of sizes can be sliced. That must not displace clusters that the concepts support.
    gain = fit(None, n_clusters - 1).bic - plain.bic if len(members) > 1 else -np.inf
    is_unrelated = not _goes_with_concepts(summaries, sizes)
    if gain > 0 and is_unrelated:
        return None
    # A law that spends a cluster on one or two giant bags has failed.
    fewest = min(_FEWEST, *map(len, members))
    bics = {law: fit(law).bic for law in _LAWS if min(map(len, _by_cluster(fit(law), sizes))) >= fewest}
    # Concepts that gain no more than luck does leave only the sizes to go by.
    if n_clusters == 1 or (is_unrelated and gain > (_LUCK - np.log(len(sizes))) * summaries.shape[1]):
        bics = {None: plain.bic + _shared_bic(sizes), **bics}
    law = min(bics, key=lambda law: round(bics[law], 6), default=None)
    # Within a narrow range, the binomial draws a sharper line than the log-normal with its long tails.
    is_narrow = "binomial" in bics and _dispersion(_by_cluster(fit("binomial"), sizes)) <= _NARROW * freedom
    return "binomial" if law and is_narrow else law


def _by_cluster(run: Run, sizes: Array) -> list[Array]:
    clusters = run.iterations[-1].posteriors.argmax(axis=1)
    return [sizes[clusters == cluster] for cluster in np.unique(clusters)]


def _goes_with_concepts(summaries: Array, sizes: Array) -> bool:
    """Test whether any concept's share of a bag rises or falls with the bag's size."""
    shares = [each for each in summaries.T / sizes if np.ptp(each) > 1e-9]
    return any(
        stats.pearsonr(each, stats.rankdata(sizes)).pvalue < _SIGNIFICANCE / len(shares) for each in shares
    )


def _shared_bic(sizes: Array) -> float:
    """Score one law for all bags, log-normal or flat. It sways no cluster, and makes BICs comparable."""
    skewed = stats.lognorm.logpdf(sizes, np.log(sizes).std(), scale=stats.gmean(sizes)).sum()
    flat = -len(sizes) * np.log(np.ptp(sizes) + 1)
    return float(2 * np.log(len(sizes)) - 2 * max(skewed, flat))


def _dispersion(members: list[Array]) -> float:
    """Sum Fisher's index of dispersion over the clusters. Under their binomials it follows χ²."""
    largest = max(map(max, members))
    varied = [sizes for sizes in members if np.ptp(sizes)]
    return sum(len(sizes) * sizes.var() / (sizes.mean() * (1 - sizes.mean() / largest)) for sizes in varied)


def describe_law(law: SizeLaw) -> str:
    """Say what the test of the sizes has chosen."""
    return {
        "binomial": "Bag sizes count, by a binomial law.",
        "log-normal": "Bag sizes count, by a log-normal law: they vary too much for a binomial.",
        None: "Bag sizes are left out: they fit no binomial, and tell no clusters apart.",
    }[law]
