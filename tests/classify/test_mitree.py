import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from milcore.classify.mitree import MITree, best_split
from milcore.datasets import make_concept, make_distribution


def test_a_concept_inside_the_background_is_found():
    data, new = (make_concept(background=15, random_state=seed) for seed in (0, 1))
    model = MITree().fit(data, data.labels)
    np.testing.assert_allclose(model.rules_[0].box, data.truth.region, atol=1)
    assert model.score(new, new.labels) >= 0.9


def test_the_rules_are_the_classifier_and_explain_each_bag_once():
    data = make_distribution(random_state=0)
    bags = [bag * [1, 100] for bag in data]
    model = MITree().fit(bags, data.labels)
    fires = np.array([[rule.holds(bag).any() for rule in model.rules_] for bag in bags])
    assert fires.any(axis=1).tolist() == (model.predict(bags) == 1).tolist()
    first_rules = fires[fires.any(axis=1) & (data.labels == 1)].argmax(axis=1)
    assert np.bincount(first_rules).tolist() == [rule.explained for rule in model.rules_]
    assert fires[data.labels == 0].sum(axis=0).tolist() == [rule.negatives for rule in model.rules_]


def test_two_concepts_give_two_rules():
    bags = [[[5], [0]], [[5], [1]], [[4], [0]], [[6], [9]], [[4], [10]], [[4], [6]], [[5], [6]]]
    model = MITree().fit(bags, ["ill"] * 5 + ["fit"] * 2)
    assert model.describe(["dose"]).splitlines() == [
        "ill if some instance has dose ≤ 2.5",
        "ill if some instance has dose > 7.5",
        "otherwise fit",
    ]
    assert str(MITree()) == "MITree()"


@given(arrays(float, (12, 2), elements=st.integers(0, 2)), arrays(bool, 12))
def test_a_split_leaves_instances_on_both_sides(instances, positive):
    split = best_split(instances, positive)
    if split is None:
        assert (instances == instances[0]).all()
    else:
        assert 0 < (instances[:, split[0]] <= split[1]).sum() < 12
