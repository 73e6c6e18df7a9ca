import pickle
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from scipy.stats import binom, multivariate_normal
from sklearn.base import clone

from milcore import DataError, read_bags
from milcore.cluster import MIEM, agreement
from milcore.cluster.em import e_step, m_step
from milcore.datasets import load_countries, make_concept_mixture

DATA = make_concept_mixture(400, random_state=0)


@pytest.fixture(scope="module")
def model():
    return MIEM(2, 3, random_state=0).fit(DATA)


@pytest.mark.parametrize("seed", range(5))
def test_it_recovers_the_lectures_clusters(seed):
    data = make_concept_mixture(400, random_state=seed)
    model = MIEM(2, 3, random_state=seed).fit(data)
    assert np.allclose(model.concept_distributions_, data.truth.concept_distributions, atol=0.05)
    assert np.allclose(model.weights_, 0.5, atol=0.05)
    assert np.allclose(model.mean_sizes_, [2, 5], atol=0.4)
    assert (model.labels_ == data.labels).mean() > 0.97


def test_memberships_follow_from_the_reported_concepts():
    bags = [bag * [1, 500] + 1e6 for bag in DATA[:100]]
    model = MIEM(random_state=0).fit(bags)
    concepts = model.trace_.concepts
    parts = zip(concepts.weights, concepts.means, concepts.covariances, strict=True)
    joint = np.column_stack([w * multivariate_normal(m, c).pdf(np.concatenate(bags)) for w, m, c in parts])
    memberships = model.concept_probabilities(bags)
    assert np.allclose(np.concatenate(memberships), joint / joint.sum(axis=1, keepdims=True))
    assert np.allclose(model.trace_.summaries, [shares.sum(axis=0) for shares in memberships])


def test_every_iteration_follows_the_formulas(model):
    n, sizes = model.trace_.summaries, DATA.sizes
    r = np.eye(2)[model.trace_.start_labels]
    for iteration in model.trace_.iterations:
        joint = np.empty_like(r)
        for c in range(2):
            rate = (r[:, c] * sizes).sum() / (sizes.max() * r[:, c].sum())
            p = np.maximum((r[:, [c]] * n).sum(axis=0) / (r[:, c] * sizes).sum(), 1e-9)
            joint[:, c] = r[:, c].mean() * binom.pmf(sizes, sizes.max(), rate) * (p**n).prod(axis=1)
        r = joint / joint.sum(axis=1, keepdims=True)
        assert np.allclose(iteration.posteriors, r)
        assert iteration.log_likelihood == pytest.approx(np.log(joint.sum(axis=1)).sum())
    assert len(model.log_likelihoods_) == len(model.trace_.iterations) > 2


@given(
    st.integers(0, 10**6),
    st.integers(1, 5),
    st.integers(1, 6),
    st.sampled_from([1, 4, 900]),
    st.sampled_from([None, "binomial", "log-normal"]),
)
def test_no_step_lowers_the_log_likelihood(seed, n_clusters, n_concepts, largest, law):
    """On the bare steps, since the loop stops at the first step that gains nothing."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, largest + 1, 25)
    summaries = rng.dirichlet(np.full(n_concepts, 0.1), 25) * sizes[:, None]
    posteriors, values = np.eye(n_clusters)[rng.integers(n_clusters, size=25)], []
    for _ in range(15):
        step = e_step(m_step(posteriors, summaries, sizes, law), summaries, sizes)
        posteriors = step.posteriors
        values.append(step.log_likelihood)
    assert np.diff(values).min() > -1e-8


@pytest.mark.parametrize(("preset", "expected"), [("lecture", (2, 3)), ("video", (2, 4))])
def test_bic_chooses_both_numbers(preset, expected):
    data, shares = make_concept_mixture(120, preset, random_state=0), []
    model = MIEM("auto", "auto", 0, n_init=2).fit(data, progress=shares.append)
    assert (model.n_clusters_, model.n_concepts_) == expected
    assert min(model.concept_bics_, key=model.concept_bics_.get) == expected[1]
    assert np.array_equal(model.log_likelihoods_, MIEM(*expected, 0, n_init=2).fit(data).log_likelihoods_)
    assert shares == sorted(shares) and shares[-1] == 1


def test_without_the_size_term_concepts_decide():
    rng = np.random.default_rng(0)
    kinds, sizes = np.arange(60) % 2, np.repeat([12, 300], 30)
    bags = [rng.normal(6 * (rng.random((n, 1)) < 0.2 + 0.6 * k)) for k, n in zip(kinds, sizes, strict=True)]
    assert agreement(MIEM(2, 2, 0, size_term=True).fit_predict(bags), sizes).matched == 1
    assert agreement(MIEM(2, 2, 0, size_term=False).fit_predict(bags), kinds).matched > 0.95


def mixed(rng, sizes, shares):
    return [rng.normal(6 * (rng.random((n, 1)) < share)) for n, share in zip(sizes, shares, strict=True)]


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.4, 0.6)])
def test_adjoining_ranges_of_sizes_are_told_apart(shares):
    found = []
    for seed in range(6):
        rng, kinds = np.random.default_rng(seed), np.arange(80) % 2
        sizes = np.where(kinds, rng.integers(12, 25, 80), rng.integers(2, 10, 80))
        bags = mixed(rng, sizes, np.take(shares, kinds))
        clusters = [MIEM(2, 2, 0, size_term=term).fit_predict(bags) for term in ("auto", True)]
        found.append([agreement(each, kinds).adjusted_rand for each in clusters])
    automatic, binomial = np.mean(found, axis=0)
    assert automatic > binomial - 0.05 > 0.6


SIZES = {
    "log-normal 0.2": lambda rng: rng.lognormal(3, 0.2, 80),
    "log-normal 0.8": lambda rng: rng.lognormal(3, 0.8, 80),
    "uniform": lambda rng: rng.uniform(3, 80, 80),
    "two narrow": lambda rng: rng.poisson(np.tile([12, 40], 40)),
    "two wide": lambda rng: rng.lognormal(np.tile([2.5, 4.5], 40), 0.35),
}


@pytest.mark.parametrize(
    ("law", "gap"), [*((law, 0.35) for law in SIZES), ("two narrow", 0), ("two wide", 0)]
)
def test_the_default_is_as_good_as_the_better_of_on_and_off(law, gap):
    rng, kinds = np.random.default_rng(1), np.arange(80) % 2
    bags = mixed(rng, np.ceil(SIZES[law](rng)).astype(int), 0.3 + gap * kinds)
    default, on, off = (
        agreement(MIEM(2, 2, 0, n_init=2, **given).fit_predict(bags), kinds).adjusted_rand
        for given in ({}, {"size_term": True}, {"size_term": False})
    )
    assert default >= max(on, off, 0.6) - 0.05


def test_tiny_bags_do_not_pull_large_ones_into_their_cluster():
    kinds, gaps = np.arange(80) % 2, []
    for rng in map(np.random.default_rng, range(6)):
        bags = mixed(rng, rng.integers(np.where(kinds, 35, 3), np.where(kinds, 80, 25)), np.full(80, 0.3))
        default, on = (
            agreement(MIEM(2, 2, 0, n_init=2, size_term=term).fit_predict(bags), kinds).adjusted_rand
            for term in ("auto", True)
        )
        gaps.append(on - default)
    assert np.mean(gaps) < 0.05


@pytest.mark.parametrize("preset", ["lecture", "video"])
def test_the_lecture_keeps_its_binomial(preset):
    assert MIEM(2, 4, 0).fit(make_concept_mixture(100, preset, random_state=1)).size_law_ == "binomial"


def test_tracks_get_numbers_that_a_person_can_use():
    rng = np.random.default_rng(0)
    steps = [rng.normal(rng.normal(0, 0.5, 2), 0.2, (n, 2)) for n in rng.integers(10, 60, 50)]
    model = MIEM("auto", "auto", 0, n_init=1).fit([each.cumsum(axis=0) for each in steps])
    assert min(model.concept_bics_, key=model.concept_bics_.get) >= 10
    assert 2 <= model.n_concepts_ <= 7 and 2 <= model.n_clusters_ <= 6


def test_a_new_bag_of_any_size_gets_a_cluster(model):
    bags = [np.tile([8.0, 2.0], (size, 1)) for size in (1, 50, 20_000)] + [[[1e9, -1e9]]]
    assert np.allclose(model.predict_proba(bags).sum(axis=1), 1)
    assert model.predict(bags[:3]).tolist() == [0, 0, 0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "bags",
    [
        np.random.default_rng(0).normal(size=(12, 4, 2)),
        np.random.default_rng(0).normal(size=(12, 1, 30)),
        np.random.default_rng(0).normal(size=(12, 4, 2)) * [1, 0],
        np.ones((5, 3, 2)),
    ],
    ids=["equal sizes", "single instances", "a constant feature", "all identical"],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_data_gives_no_nan(bags):
    model = MIEM(3, 3, 0).fit(bags)
    assert np.isfinite(model.log_likelihoods_).all()
    assert np.allclose(model.predict_proba(bags).sum(axis=1), 1)
    assert np.allclose(model.concept_distributions_.sum(axis=1), 1)


def test_it_follows_scikit_learn(model):
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(DATA), model.labels_)
    assert model.score(DATA) == pytest.approx(model.log_likelihoods_[-1] / 400)
    with parallel_config(backend="threading"):
        assert np.array_equal(clone(model).set_params(n_jobs=2).fit(DATA).weights_, model.weights_)


def test_the_trace_is_frozen(model):
    with pytest.raises(ValueError, match="read-only"):
        model.trace_.iterations[0].posteriors[0] = 0


def test_impossible_numbers_are_named():
    with pytest.raises(DataError, match="5 clusters need at least as many bags, but there are only 3"):
        MIEM(5).fit(DATA[:3])
    with pytest.raises(ValueError, match="n_concepts"):
        MIEM(2, "many").fit(DATA)


def test_memory_grows_with_the_instances_alone():
    bags = list(np.random.default_rng(0).normal(size=(200, 600, 2)))
    tracemalloc.start()
    MIEM(random_state=0, n_init=1).fit(bags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_musk_has_more_features_than_a_concept_has_instances(public_data):
    musk = read_bags(public_data / "musk1.csv.gz")
    model = MIEM(2, 8, 0, size_term=False).fit(musk)
    assert model.trace_.concepts.covariances.shape == (8, 166)
    assert np.bincount(model.labels_).min() >= 15


def test_em_starts_from_a_given_partition_and_keeps_its_numbers():
    data = make_concept_mixture(80, random_state=0)
    usual = MIEM(2, 3, 0).fit(data)
    start = 1 - usual.labels_
    start[:10] = 1 - start[:10]
    model = MIEM(2, 3, 0, start=start).fit(data)
    assert model.trace_.iterations[0].model.weights == pytest.approx(np.bincount(start) / 80)
    assert model.labels_.tolist() == (1 - usual.labels_).tolist()
    assert model.log_likelihoods_[0] < model.log_likelihoods_[-1]
    assert model.log_likelihoods_[-1] == pytest.approx(usual.log_likelihoods_[-1], abs=0.01)
    for wrong in (start[1:], start + 1, start / 2):
        with pytest.raises(DataError, match="each of the 80 bags a cluster from 0 to 1"):
            MIEM(2, 3, 0, start=wrong).fit(data)


def test_nested_clusters_keep_their_numbers_as_one_is_added():
    data = load_countries()
    found = [MIEM(count, 3, 0, nested=True).fit_predict(data) for count in (2, 3, 4)]
    assert agreement(found[-1], MIEM(4, 3, 0).fit_predict(data)).adjusted_rand == 1
    for fewer, more in pairwise(found):
        assert all(np.bincount(fewer[more == kept]).argmax() == kept for kept in np.unique(fewer))
