import numpy as np
import pytest
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from milcore import BagSet, DataError
from milcore.classify import AggregateClassifier, CitationKNN, DissimilarityClassifier
from milcore.datasets import make_concept, make_distribution
from milcore.distances import pairwise
from milcore.evaluation import bag_map, cross_validate, dial_curve, stratified_sample

DATA = make_distribution(40, 0.85, random_state=41)
UNEVEN = BagSet([bag * [1, 50] for bag in DATA], DATA.labels)
ESTIMATORS = [
    DissimilarityClassifier(),
    DissimilarityClassifier("minmin", "knn"),
    DissimilarityClassifier("hausdorff", "ridge", prototypes=10),
    CitationKNN(),
    make_pipeline(DissimilarityClassifier()),
]


@pytest.mark.parametrize("data", [DATA, UNEVEN], ids=["shared matrix", "scaled in each fold"])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_aucs_and_accuracy_are_those_of_scikit_learn(estimator, data):
    result = cross_validate(estimator, data, n_folds=4, n_repeats=2, random_state=3)
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=3)
    expected = cross_val_score(estimator, data.bags, data.labels, cv=folds, scoring="roc_auc")
    np.testing.assert_allclose(result.fold_aucs, expected)
    assert result.accuracy == pytest.approx(
        cross_val_score(estimator, data.bags, data.labels, cv=folds).mean()
    )


def test_three_classes_average_each_class_against_the_rest():
    labels, model = np.array(list("abc") * 14)[:40], DissimilarityClassifier(classifier="ridge")
    folds = RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0)
    expected = cross_val_score(model, DATA.bags, labels, cv=folds, scoring="roc_auc_ovr")
    np.testing.assert_allclose(cross_validate(model, DATA, labels, n_folds=3).fold_aucs, expected)


@pytest.mark.parametrize(("data", "expected"), [(DATA, 1), (UNEVEN, 10)])
def test_distances_are_measured_once_unless_the_folds_scale_them(monkeypatch, data, expected):
    calls = []
    monkeypatch.setattr(
        "milcore.classify.base.pairwise", lambda *a, **k: calls.append(a) or pairwise(*a, **k)
    )
    cross_validate(DissimilarityClassifier(), data, n_folds=5)
    assert len(calls) == expected


def test_other_test_bags_do_not_affect_a_bags_score():
    first = cross_validate(DissimilarityClassifier(), DATA, n_folds=4)
    bag, fellow = first.folds.splits[0][1][:2]
    moved = [each + 0.7 * (index == fellow) for index, each in enumerate(DATA)]
    second = cross_validate(DissimilarityClassifier(), moved, DATA.labels, n_folds=4)
    assert second.scores[0, bag] == pytest.approx(first.scores[0, bag])


def test_a_ready_matrix_gives_the_same_result():
    given = cross_validate(DissimilarityClassifier(), DATA, distances=pairwise(DATA, metric="minmin"))
    np.testing.assert_allclose(given.scores, cross_validate(DissimilarityClassifier("minmin"), DATA).scores)
    with pytest.raises(DataError, match="40 × 40"):
        cross_validate(DissimilarityClassifier(), DATA, distances=np.zeros((3, 3)))


def test_two_workers_give_the_same_scores():
    one, two = (cross_validate(AggregateClassifier("minimax"), DATA, n_folds=4, n_jobs=n) for n in (1, 2))
    np.testing.assert_array_equal(one.class_scores, two.class_scores)


def test_progress_rises_to_one_and_can_stop_the_work():
    shares = []
    cross_validate(DissimilarityClassifier(), DATA, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        cross_validate(DissimilarityClassifier(), DATA, progress=lambda share: 1 / 0)


@pytest.mark.parametrize("pos_label", [0, 1])
def test_the_area_under_the_roc_curve_is_the_auc(pos_label):
    result = cross_validate(CitationKNN(), DATA, n_folds=5, n_repeats=2, pos_label=pos_label)
    false, true = result.roc
    assert np.sum(np.diff(false) * (true[1:] + true[:-1]) / 2) == pytest.approx(result.auc)
    assert (true[0], true[-1]) == (0, 1)
    assert result.error_rates.mean() == pytest.approx(1 - result.accuracy)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "no labels"),
        (["a"] * 40, "one class, 'a'"),
        (["a"] * 39 + ["b"], "'b' has only 1 bag"),
        (["a"] * 36 + ["b"] * 4, "'b' has only 4 bags, fewer than the 10 folds"),
    ],
)
def test_labels_that_allow_no_folds_get_the_cause(labels, message):
    with pytest.raises(DataError, match=message):
        cross_validate(DissimilarityClassifier(), DATA.bags, labels)


@pytest.mark.parametrize("data", [DATA, UNEVEN])
def test_the_dial_curve_is_cross_validation_at_each_position(data):
    positions = [-1, -0.4, 0.5]
    expected = [
        cross_validate(DissimilarityClassifier("dial", position=t), data, n_folds=4).auc for t in positions
    ]
    np.testing.assert_allclose(dial_curve(data, positions=positions, n_folds=4).aucs, expected)


def test_the_map_keeps_distances_between_vectors_that_lie_in_a_plane():
    vectors = np.array([[0, 0, 1], [3, 0, 1], [0, 4, 1]])
    points = bag_map(vectors).points
    assert np.linalg.norm(points[1] - points[2]) == pytest.approx(5)
    assert not bag_map(np.zeros((3, 3))).points.any()


def test_a_sample_keeps_the_shares_and_a_rare_class():
    bags = make_concept(400, 2, random_state=0).bags
    assert np.bincount(stratified_sample(BagSet(bags, np.arange(400) < 100), 80).labels).tolist() == [60, 20]
    assert stratified_sample(BagSet(bags, np.arange(400) < 12), 50).labels.sum() == 10
    assert len(stratified_sample(BagSet(bags), 50)) == 50
