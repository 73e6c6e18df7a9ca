import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Ridge as ReferenceRidge
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from milcore.classify import DissimilarityClassifier, vector_rules
from milcore.classify.training import Training
from milcore.classify.vector_rules import NearestNeighbours, Parzen, Ridge
from milcore.classify.views import dial_without_each
from milcore.datasets import make_concept, make_distribution
from milcore.distances import pairwise, pairwise_dial

DATA = make_distribution(30, 0.7, random_state=11)
NEW = make_distribution(12, 0.7, random_state=12)
VECTORS, NEW_VECTORS = pairwise(DATA), pairwise(NEW, DATA)
OWN, EQUAL = np.arange(30), np.ones(30)
GROUPINGS = pytest.mark.parametrize("groups", [OWN, OWN**2 % 11], ids=["alone", "grouped"])


def parzen_log_odds(new, vectors, codes, bandwidth):
    exponents = -cdist(new, vectors, "sqeuclidean") / (2 * bandwidth**2)
    return logsumexp(exponents[:, codes == 1], axis=1) - logsumexp(exponents[:, codes == 0], axis=1)


def test_parzen_is_a_sum_of_gaussians_over_vectors_of_distances():
    model = DissimilarityClassifier().fit(DATA, DATA.labels)
    expected = parzen_log_odds(NEW_VECTORS, VECTORS, DATA.labels, model.classifier_.bandwidth_)
    scores = model.decision_function(NEW) + model.classifier_.threshold_
    np.testing.assert_allclose(np.sinh(scores), expected, rtol=1e-6)


def test_parzen_keeps_a_useful_threshold_when_one_class_is_tighter():
    train, test = (make_concept(100, 30, random_state=seed) for seed in (11, 12))
    assert DissimilarityClassifier("minmin").fit(train, train.labels).score(test, test.labels) > 0.68


@GROUPINGS
def test_a_group_left_out_of_parzen_gives_neither_neighbours_nor_prototypes(groups):
    rule = Parzen()
    held_out = rule.fit_held_out(VECTORS, Training([], DATA.labels, EQUAL, groups), OWN)
    for bag in OWN:
        rest = OWN[groups != groups[bag]]
        expected = parzen_log_odds(
            VECTORS[[bag]][:, rest], VECTORS[np.ix_(rest, rest)], DATA.labels[rest], rule.bandwidth_
        )
        assert np.sinh(held_out[bag, 1] - held_out[bag, 0]) == pytest.approx(expected[0], abs=1e-5)


def test_knn_votes_as_scikit_learn_does_and_breaks_ties():
    rule = NearestNeighbours().fit(VECTORS, Training([], DATA.labels, EQUAL), OWN)
    reference = KNeighborsClassifier(rule.k_).fit(VECTORS, DATA.labels)
    scores = rule.scores(NEW_VECTORS) - [rule.threshold_, 0]
    np.testing.assert_array_equal(scores.argmax(axis=1), reference.predict(NEW_VECTORS))
    assert len(np.unique(scores[:, 1])) == len(NEW)


@pytest.mark.parametrize("n_columns", [8, 50])
@GROUPINGS
def test_ridge_and_its_closed_form_leave_one_out_match_refitting(n_columns, groups):
    rng = np.random.default_rng(0)
    vectors, weights = rng.normal(size=(30, n_columns)) + DATA.labels[:, None], rng.uniform(0.5, 2, 30)
    rule, targets = Ridge(), 2 * DATA.labels - 1
    held_out = rule.fit_held_out(vectors, Training([], DATA.labels, weights, groups))
    reference = ReferenceRidge(rule.penalty_)
    np.testing.assert_allclose(
        rule.scores(vectors)[:, 1], reference.fit(vectors, targets, weights).predict(vectors)
    )
    for bag in OWN[::5]:
        rest = OWN[groups != groups[bag]]
        refitted = reference.fit(vectors[rest], targets[rest], weights[rest])
        assert held_out[bag, 1] == pytest.approx(refitted.predict(vectors[[bag]])[0])


@pytest.mark.parametrize("rule", [Parzen, NearestNeighbours])
def test_holding_the_distances_in_parts_changes_nothing(rule, monkeypatch):
    data = Training([], DATA.labels, EQUAL, OWN // 3)
    # Parzen takes its yardstick from the first part, so it gets one bandwidth, and the same one.
    monkeypatch.setattr(vector_rules, "BANDWIDTHS", np.array([0.5]))
    monkeypatch.setattr(np, "median", lambda _: 1.0)
    whole = rule().fit_held_out(VECTORS, data, OWN)
    monkeypatch.setattr(vector_rules, "_MOST_DISTANCES", 200)
    np.testing.assert_allclose(rule().fit_held_out(VECTORS, data, OWN), whole, atol=1e-5)


def test_any_estimator_sees_the_distances_to_the_training_bags():
    model = DissimilarityClassifier(classifier=LogisticRegression()).fit(DATA, DATA.labels)
    expected = LogisticRegression().fit(VECTORS, DATA.labels).decision_function(NEW_VECTORS)
    np.testing.assert_allclose(model.decision_function(NEW), expected, atol=1e-6)


def test_prototypes_come_evenly_from_unequal_classes():
    labels = (np.arange(30) < 5).astype(int)
    model = DissimilarityClassifier(prototypes=8).fit(DATA, labels)
    assert np.bincount(labels[model.prototypes_]).tolist() == [4, 4]
    assert len(model.bags_) == 8


@pytest.mark.parametrize("params", [{"classifier": "svm"}, {"prototypes": 0}, {"metric": "nearest"}])
def test_a_wrong_setting_is_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        DissimilarityClassifier(**params).fit(DATA, DATA.labels)


@pytest.mark.parametrize("ground", ["euclidean", "sqeuclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("size", [2, 9])
def test_leaving_out_each_instance_equals_measuring_the_smaller_bags(ground, size):
    rng = np.random.default_rng(size)
    bag, *others = (rng.integers(1, 4, (n, 2)).astype(float) for n in (size, 1, 4, 7))
    positions = [-1, -0.6, 0, 0.3, 1]
    smaller = [np.delete(bag, i, axis=0) for i in range(size)]
    expected = pairwise_dial(smaller, others, positions=positions, ground=ground)
    np.testing.assert_allclose(
        [dial_without_each(bag, others, t, ground) for t in positions], expected, atol=1e-9
    )


@pytest.mark.parametrize("metric", ["minmin", "hausdorff", "centroid"])
def test_an_instance_scores_the_drop_without_it(metric):
    data = make_concept(30, 4, random_state=11)
    model, bag = DissimilarityClassifier(metric).fit(data, data.labels), data[0] + 0.3
    without = model.decision_function([np.delete(bag, i, axis=0) for i in range(len(bag))])
    np.testing.assert_allclose(
        model.instance_scores([bag])[0], model.decision_function([bag]) - without, atol=1e-9
    )


def test_ridge_does_not_seem_to_learn_shuffled_labels_by_passing_through_every_bag():
    rng = np.random.default_rng(0)
    vectors, aucs = pairwise(rng.normal(size=(60, 30, 8)), metric="minmin"), []
    for _ in range(400):
        codes = rng.permutation(60) % 2
        aucs.append(
            roc_auc_score(codes, Ridge().fit_held_out(vectors, Training([], codes, np.ones(60)))[:, 1])
        )
    assert max(aucs) < 0.85
