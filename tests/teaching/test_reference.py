import numpy as np
import pytest

from milcore.cluster.em import e_step, m_step
from milcore.distances import DISTANCES
from pages.drawing.glossary import TERMS, search
from pages.teaching.reference import ERRATA
from tests.harness import PAGES


@pytest.mark.parametrize(
    ("query", "name"),
    [("single link", "minmin"), ("SMD", "meanmin"), ("sum of minimum", "meanmin"), ("emdd", "EMDD")],
)
def test_the_lectures_words_find_ours(query, name):
    assert search(query)[0].milcore == name


def test_an_empty_search_finds_everything_and_a_strange_one_nothing():
    assert search(" ") == TERMS
    assert not search("zebra (")


def test_the_glossary_knows_every_drawn_distance_and_links_to_real_pages():
    for name, info in DISTANCES.items():
        assert search(name) or not info.links, name
    assert {term.page for term in TERMS} | {erratum["page"] for erratum in ERRATA} <= set(PAGES)


def test_the_corrected_updates_are_the_ones_that_run():
    rng = np.random.default_rng(0)
    summaries = rng.multinomial(4, [0.2, 0.3, 0.5], 30) * rng.integers(1, 3, (30, 1))
    sizes, r = summaries.sum(axis=1), rng.dirichlet([1, 1], 30)
    model = m_step(r, summaries, sizes, "binomial")
    np.testing.assert_allclose(model.size_rates, sizes @ r / r.sum(axis=0) / sizes.max())
    np.testing.assert_allclose(model.concept_distributions, r.T @ summaries / (sizes @ r)[:, None])
    step = e_step(model, summaries, sizes)
    assert np.log(step.posteriors.sum(axis=1)).sum() == pytest.approx(0)  # The slides' log-likelihood.
    assert step.log_likelihood < 0
