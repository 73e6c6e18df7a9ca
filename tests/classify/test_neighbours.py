from collections import Counter

import numpy as np
import pytest

from milcore.classify.base import BagClassifier
from milcore.classify.neighbours import BayesKNN, CitationKNN, held_out_neighbourhood
from milcore.datasets import make_distribution
from milcore.distances import pairwise

DATA = make_distribution(24, alpha=0.75, random_state=0)
MATRIX = pairwise(DATA, metric="hausdorff")


def nearest(bag, count):
    return [other for other in np.argsort(MATRIX[bag]) if other != bag][:count]


def voters(bag, n_references, n_citers):
    citers = [other for other in range(len(DATA)) if other != bag and bag in nearest(other, n_citers)]
    return nearest(bag, n_references), citers


@pytest.mark.parametrize(("n_references", "n_citers"), [(2, 4), (1, 0), (5, 1), (30, 30)])
def test_voters_follow_the_definition(n_references, n_citers):
    for bag in range(len(DATA)):
        near = held_out_neighbourhood(CitationKNN(n_references, n_citers), MATRIX, DATA.labels, bag)
        references, citers = voters(bag, n_references, n_citers)
        assert near.references.tolist() == references
        assert sorted(near.citers) == citers
        assert near.votes.tolist() == np.bincount(DATA.labels[references + citers], minlength=2).tolist()
        assert near.votes[near.scores.argmax()] == near.votes.max()


@pytest.mark.parametrize("model", [CitationKNN(scale=None), BayesKNN(scale=None)])
def test_holding_a_bag_out_equals_training_without_it(model):
    held_out = held_out_neighbourhood(model, MATRIX, DATA.labels, 0)
    (refitted,) = model.fit(DATA[1:], DATA.labels[1:]).neighbourhoods(DATA[:1])
    assert np.allclose(held_out.scores, refitted.scores)


def test_the_nearer_class_wins_a_tie():
    model = CitationKNN(2, 0).fit([[[0]], [[10]]], ["a", "b"])
    assert model.predict([[[4]], [[6]]]).tolist() == ["a", "b"]


@pytest.mark.parametrize("n_citers", [0, 2])
def test_bayes_counts_each_training_bags_votes(n_citers):
    expected = Counter()
    for bag, label in enumerate(DATA.labels):
        references, citers = voters(bag, 3, n_citers)
        expected[tuple(np.bincount(DATA.labels[references + citers], minlength=2)), label] += 1
    outcomes = BayesKNN(3, n_citers, scale=None).fit(DATA, DATA.labels).outcomes_
    assert Counter({(votes, c): n[c] for votes, n in outcomes.items() for c in (0, 1)}) == expected


def test_bayes_learns_to_go_against_the_neighbours():
    bags, alternating = [[[float(x)]] for x in range(20)], np.arange(20) % 2
    beside_an_even_bag = [[[4.1]]]
    assert CitationKNN(1, 0).fit(bags, alternating).predict(beside_an_even_bag) == [0]
    assert BayesKNN(1).fit(bags, alternating).predict(beside_an_even_bag) == [1]


@pytest.mark.parametrize(
    "model",
    [CitationKNN(), BayesKNN(metric="dial", metric_params={"position": -0.4, "ground": "manhattan"})],
)
def test_leaving_instances_out_of_one_table_equals_measuring_afresh(model):
    model.fit(DATA, DATA.labels)
    for bag in DATA[:6]:
        assert np.allclose(model._margins_without(bag), BagClassifier._margins_without(model, bag))


def test_no_references_is_refused():
    with pytest.raises(ValueError, match="n_references"):
        CitationKNN(0).fit(DATA, DATA.labels)
