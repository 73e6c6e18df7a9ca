import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from milcore.classify import CLASSIFIERS, AutoClassifier, auto
from milcore.classify.selection import auc
from milcore.datasets import make_concept, make_distribution, make_rotten_apples

PROBLEMS = {
    "concept": (lambda seed: make_concept(100, 30, seed), ("MILES",), 0.97),
    "distribution": (lambda seed: make_distribution(100, 0.75, seed), ("meanmin", "Hausdorff", "bag"), 0.88),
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
    assert len(weights) == 16 and sum(weights) == pytest.approx(1) and weights == sorted(weights)[::-1]


def test_large_data_is_measured_against_a_sample_of_its_bags(monkeypatch):
    monkeypatch.setattr(auto, "_MOST_INSTANCE_PAIRS", 1)
    train, test = (make_distribution(60, random_state=seed) for seed in (31, 32))
    model = AutoClassifier().fit(train, train.labels)
    assert len(model._prototypes) == 20
    assert model.score(test, test.labels) > 0.9


@pytest.mark.parametrize("pos_label", [0, 1])
def test_an_instance_scores_the_drop_without_it(pos_label):
    data = make_concept(30, 4, random_state=31)
    model, bag = AutoClassifier(pos_label=pos_label).fit(data, data.labels), data[0] + 0.3
    without = model.decision_function([np.delete(bag, i, axis=0) for i in range(len(bag))])
    drop = (model.decision_function([bag]) - without) * (1 if pos_label else -1)
    np.testing.assert_allclose(model.instance_scores([bag])[0], drop, atol=1e-9)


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
