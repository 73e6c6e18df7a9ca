import numpy as np
import pytest

from milcore.classify.apr import APR
from milcore.datasets import make_concept, make_distribution


def meets(box, bags):
    return [bool(((box[0] <= bag) & (bag <= box[1])).all(axis=1).any()) for bag in bags]


def test_the_box_is_the_true_concept_in_the_units_of_the_data():
    data = make_concept(background=15, random_state=0)
    model = APR().fit([bag * [1, 100] for bag in data], data.labels)
    assert model.scaling_.kind == "standard"
    assert model.box_ / [1, 100] == pytest.approx(data.truth.region, abs=0.7)


def test_an_irrelevant_feature_shuts_nothing_out():
    data, new = (make_concept(random_state=seed, strip=True) for seed in (0, 1))
    model = APR().fit(data, data.labels)
    assert model.features_.tolist() == [0]
    assert model.score(new, new.labels) >= 0.95


def test_the_tight_box_meets_every_positive_bag_and_the_box_decides():
    data, new = (make_distribution(random_state=seed) for seed in (0, 1))
    model = APR().fit(data, data.labels)
    assert all(meets(model.tight_box_, data[data.labels == 1]))
    assert meets(model.box_, new) == (model.predict(new) == 1).tolist()


def test_the_score_is_the_margin_to_the_box():
    model = APR().fit([[[0], [5]], [[6], [9]], [[0], [9]], [[1], [8]]], [1, 1, 0, 0])
    np.testing.assert_allclose(model.decision_function([[[5.5]], [[0], [7.5]]]), [1.5, -0.5])
