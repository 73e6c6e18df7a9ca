import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from milcore.classify.aggregate import AggregateClassifier
from milcore.datasets import make_centroid_fails, make_centroid_works, make_distribution
from milcore.features import summarise


def auc(model, data):
    return cross_val_score(model, data.bags, data.labels, scoring="roc_auc").mean()


def test_summaries_agree_with_a_loop():
    bags = [np.random.default_rng(size).normal(size=(size, 3)) for size in (1, 4, 2)]
    assert np.allclose(summarise(bags, ["mean"]), [bag.mean(axis=0) for bag in bags])
    assert np.array_equal(
        summarise(bags, ["min", "max"]), [[*bag.min(axis=0), *bag.max(axis=0)] for bag in bags]
    )


def test_an_unknown_summary_is_named():
    with pytest.raises(ValueError, match="'median'"):
        AggregateClassifier("median").fit([[[0]], [[1]]], [0, 1])


@pytest.mark.parametrize("summary", ["mean", "minimax"])
def test_a_summary_keeps_position_and_loses_shape(summary):
    assert auc(AggregateClassifier(summary), make_centroid_works(random_state=0)) > 0.99
    assert auc(AggregateClassifier(summary), make_centroid_fails(200, random_state=0)) < 0.65


def test_only_minimax_sees_spread():
    data = make_distribution(random_state=0)
    assert auc(AggregateClassifier("minimax"), data) > 0.98
    assert auc(AggregateClassifier("mean"), data) < 0.7


def test_the_unit_and_origin_do_not_matter():
    data = make_distribution(40, random_state=0)
    moved = [1e-4 * bag + 50 for bag in data]
    model = AggregateClassifier("minimax", scale=None)
    expected = model.fit(data, data.labels).decision_function(data)
    assert np.allclose(model.fit(moved, data.labels).decision_function(moved), expected, atol=1e-4)


@pytest.mark.parametrize("estimator", [KNeighborsClassifier(), make_pipeline(StandardScaler(), SVC())])
def test_any_estimator_can_classify_the_summaries(estimator):
    assert auc(AggregateClassifier("minimax", estimator), make_distribution(random_state=0)) > 0.95
