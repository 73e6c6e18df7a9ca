import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.studies import rare_population, shifted_embeddings
from milcore.classify import CLASSIFIERS, AutoClassifier, auto
from milcore.classify.training import Training, auc
from milcore.classify.views import summaries_without_each
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.features import STATISTICS, summarise

PROBLEMS = {
    "concept": (lambda seed: make_concept(100, 30, seed), ("MILES",), 0.97),
    "distribution": (
        lambda seed: make_distribution(100, 0.75, seed),
        ("meanmin", "Hausdorff", "bag", "spread"),
        0.88,
    ),
    "between": (lambda seed: make_rotten_apples(100, random_state=seed), ("dial",), 0.97),
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_it_finds_what_suits_each_kind_of_problem(problem):
    make, suited, least_auc = PROBLEMS[problem]
    train, test = make(31), make(32)
    model = AutoClassifier().fit(train, train.labels)
    assert roc_auc_score(test.labels, model.decision_function(test)) > least_auc
    assert model.choice_.startswith(suited)
    weights = [candidate.weight for candidate in model.candidates_]
    assert sum(weights) == pytest.approx(1) and weights == sorted(weights)[::-1]


@pytest.mark.parametrize("pos_label", [0, 1])
@pytest.mark.parametrize(
    ("data", "least_auc"), [(rare_population(60, seed=9), 0.9), (shifted_embeddings(60, 64, seed=9), 0.96)]
)
def test_it_finds_a_few_instances_among_patients_who_differ(data, least_auc, pos_label):
    train, test = data[:60], data[60:]
    model = AutoClassifier(pos_label=pos_label).fit(train, train.labels)
    assert roc_auc_score(test.labels, model.decision_function(test)) > least_auc


def test_no_candidate_is_fooled_by_twins_that_share_a_group():
    rng = np.random.default_rng(0)
    bags = rng.normal(size=(50, 6, 4)).repeat(2, axis=0) + rng.normal(0, 0.01, (100, 6, 4))
    groups = np.arange(100) // 2
    alone, together = (AutoClassifier().fit(bags, groups % 2, groups=each) for each in (None, groups))
    assert alone.candidates_[0].auc > 0.95
    assert len(together.candidates_) == 20 and together.candidates_[0].auc < 0.75


def test_dear_candidates_are_skipped_once_one_is_near_perfect():
    data = make_distribution(60, 0.3, random_state=0)
    assert not any("MILES" in each.name for each in AutoClassifier().fit(data, data.labels).candidates_)


def test_large_data_is_measured_against_a_sample_of_its_bags_and_instances(monkeypatch):
    monkeypatch.setattr(auto, "_MOST_INSTANCE_PAIRS", 1)
    monkeypatch.setattr(auto, "_LEAST_PROTOTYPE_SIZE", 10)
    train, test = (make_distribution(60, random_state=seed) for seed in (31, 32))
    _, prototypes = auto._prototypes(Training(train.bags, train.labels, np.ones(60)), 0)
    assert [len(bag) for bag in prototypes] == [10] * 20
    assert AutoClassifier().fit(train, train.labels).score(test, test.labels) > 0.9


@pytest.mark.parametrize("pos_label", [0, 1])
def test_instance_scores_follow_the_drop_without_the_instance(pos_label):
    train, test = (make_concept(60, 7, random_state=seed) for seed in (31, 32))
    model = AutoClassifier(pos_label=pos_label).fit(train, train.labels)
    bags = test[test.labels == 1]
    without = model.decision_function([np.delete(bag, i, axis=0) for bag in bags for i in range(len(bag))])
    drops = (model.decision_function(bags).repeat(bags.sizes) - without) * (1 if pos_label else -1)
    assert np.corrcoef(np.concatenate(model.instance_scores(bags)), drops)[0, 1] > 0.9


def test_a_forest_on_shares_points_at_the_rare_population():
    data = rare_population(seed=9)
    model, bag = AutoClassifier().fit(data, data.labels), data[2]
    assert model.choice_.startswith("concept shares")
    suspects = model.instance_scores([bag])[0].argsort()[-3:]
    assert model.predict([bag]) == 1
    assert model.decision_function([np.delete(bag, suspects, axis=0)]) < model.decision_function([bag]) - 0.1


def test_summaries_without_each_instance_are_those_of_the_smaller_bags():
    bags = [np.random.default_rng(size).integers(0, 4, (size, 3)).astype(float) for size in (2, 5, 9)]
    expected = summarise([np.delete(bag, i, axis=0) for bag in bags for i in range(len(bag))])
    np.testing.assert_allclose(summaries_without_each(bags, STATISTICS), expected, atol=1e-7)


def test_auc_agrees_with_scikit_learn_on_ties():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(0, 5, 200), rng.random(200) < 0.3
    assert auc(scores, positive) == pytest.approx(roc_auc_score(positive, scores))


def test_the_registry_describes_every_exported_classifier():
    from milcore import classify

    made = {type(info.make()).__name__ for info in CLASSIFIERS.values()}
    assert made == set(classify.__all__) - {"CLASSIFIERS"}
    small, large = np.zeros((20, 5, 2)), np.zeros((200, 600, 2))
    assert all(
        0 < info.estimated_seconds(small) < info.estimated_seconds(large) for info in CLASSIFIERS.values()
    )
