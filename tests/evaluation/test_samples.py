"""Samples of large bags keep what each kind of method needs."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from milcore import BagSet
from milcore.classify import CLASSIFIERS, DissimilarityClassifier
from milcore.evaluation import compare, diagnose, sample_instances
from milcore.evaluation.samples import seen_by


def rare_population(n_bags=24, size=3000):
    """Four common populations. Each positive bag has two instances in their midst, far from all four."""
    rng, labels = np.random.default_rng(0), np.arange(n_bags) % 2
    bags = rng.normal(size=(n_bags, size, 3))
    bags[:, :, :2] += rng.choice([-8, 8], (n_bags, size, 2))
    bags[labels == 1, :2] = rng.normal(0, 0.3, (n_bags // 2, 2, 3))
    return BagSet(list(bags), labels, rows=list(np.arange(n_bags * size).reshape(n_bags, size)))


def test_two_deciding_instances_in_thousands_are_found_in_a_sample():
    data = rare_population()
    results = dict(compare(["miles", "diverse-density"], data, n_folds=3, sample=200))
    assert all(result.sample == 200 and result.auc > 0.95 for result in results.values())
    assert diagnose(data, results=results, sample=200).kind == "concept"


@pytest.mark.parametrize("name", ["meanmin-parzen", "kernel-svm"])
def test_a_method_that_averages_gets_random_instances_only(name):
    data = rare_population(4, 500)
    seen = seen_by(CLASSIFIERS[name].make(), data, 50)
    np.testing.assert_array_equal(seen.rows, sample_instances(data, 50).rows)


@pytest.mark.parametrize("name", ["minmin-parzen", "citation-knn", "miles"])
def test_no_instance_is_left_as_far_from_the_sample_as_from_a_random_one(name):
    data = rare_population(4, 500)
    seen = seen_by(CLASSIFIERS[name].make(scale=None), data, 50)
    for bag, own, random in zip(data, seen, sample_instances(data, 50), strict=True):
        assert cdist(bag, own).min(axis=1).max() < cdist(bag, random).min(axis=1).max()
    np.testing.assert_array_equal(np.vstack(seen.bags), np.vstack(data.bags)[np.concatenate(seen.rows)])


@pytest.mark.parametrize(("position", "metric"), [(-1, "minmin"), (0, "meanmin"), (1, "hausdorff")])
def test_the_dial_gets_the_sample_of_the_distance_that_it_equals(position, metric):
    data = rare_population(4, 500)
    seen = seen_by(DissimilarityClassifier("dial", position=position), data, 50)
    np.testing.assert_array_equal(seen.rows, seen_by(DissimilarityClassifier(metric), data, 50).rows)


@pytest.mark.parametrize("size", [1, 2, 3, 20, 400])
def test_small_bags_stay_whole_and_equal_instances_are_taken_once_each(size):
    sizes = [1, 3, 20, 21, 500]
    rows = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    data = BagSet([np.column_stack([own % 2, np.ones(len(own))]) for own in rows], rows=rows)
    seen = seen_by(CLASSIFIERS["miles"].make(), data, size)
    assert [len(set(own)) for own in seen.rows] == np.minimum(sizes, size).tolist()
