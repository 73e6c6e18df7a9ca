"""What every classifier promises. scikit-learn's own checks skip ragged input, so these stand in for them."""

import functools
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from milcore import BagSet, DataError, classify
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_distribution
from milcore.evaluation import cross_validate

pytestmark = pytest.mark.filterwarnings("error")

CENTRES = np.array([[20, 20], [80, 30], [40, 90]])


def separable(counts, seed=0):
    """Bags sorted by class, around one centre a class. Whole numbers, so that any dtype holds them."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(counts)), counts)
    return [rng.normal(CENTRES[label], 4, (rng.integers(2, 6), 2)).round() for label in labels], labels


def with_witnesses(seed):
    """Background in every bag, and in each positive bag one instance far from it."""
    rng = np.random.default_rng(seed)
    labels = np.arange(30) % 2
    bags = [rng.normal(0, 1, (4, 2)) for _ in labels]
    places = rng.integers(4, size=len(bags))
    for index in np.flatnonzero(labels):
        bags[index][places[index]] = rng.normal(9, 0.3, 2)
    return bags, labels, places


BAGS, LABELS = separable([9, 9])
NEW_BAGS, NEW_LABELS = separable([6, 6], seed=1)


@pytest.fixture(params=CLASSIFIERS)
def name(request):
    return request.param


def make(name, **params):
    model = CLASSIFIERS[name].make(**params)
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


@functools.cache
def fitted(name):
    return make(name).fit(BAGS, LABELS)


def assert_same_scores(model, name, bags=NEW_BAGS):
    expected = fitted(name).decision_function(NEW_BAGS)
    np.testing.assert_allclose(model.decision_function(bags), expected, rtol=1e-6, atol=1e-9)


def test_every_public_classifier_is_in_the_registry_and_needs_no_arguments():
    public = {getattr(classify, name) for name in classify.__all__ if name != "CLASSIFIERS"}
    assert public == {info.estimator for info in CLASSIFIERS.values()}
    assert all(is_classifier(estimator()) for estimator in public)


def test_separable_bags_get_both_classes_and_scores_that_agree(name):
    model = fitted(name)
    shares, scores = model.predict_proba(NEW_BAGS), model.decision_function(NEW_BAGS)
    assert model.classes_.tolist() == [0, 1]
    assert model.predict(NEW_BAGS).tolist() == NEW_LABELS.tolist()
    assert (scores > 0).tolist() == shares.argmax(axis=1).tolist() == NEW_LABELS.tolist()
    np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_a_score_depends_on_neither_the_other_bags_nor_the_order_of_instances(name):
    model = fitted(name)
    alone = [model.decision_function([bag[::-1]])[0] for bag in NEW_BAGS]
    np.testing.assert_allclose(alone, model.decision_function(NEW_BAGS), rtol=1e-4, atol=1e-6)


def test_fit_repeats_itself_and_changes_neither_settings_nor_data(name):
    model, bags = clone(fitted(name)), [bag.copy() for bag in BAGS]
    for bag in bags:
        bag.setflags(write=False)
    with pytest.raises(NotFittedError):
        model.predict(bags)
    settings = model.get_params()
    assert model.fit(*separable([4, 4, 4])).fit(bags, LABELS) is model
    assert model.get_params() == settings
    assert_same_scores(model, name)


def test_no_fitted_attribute_outlives_its_fit(name):
    def attributes(model):
        return {each for each in vars(model) if each.endswith("_")}

    three, named = separable([4, 4, 4]), [pd.DataFrame(bag, columns=["a", "b"]) for bag in BAGS]
    model = make(name).fit(named, LABELS).fit(*three)
    assert attributes(model) == attributes(make(name).fit(*three))
    assert attributes(model.fit(BAGS, LABELS)) == attributes(fitted(name))


def test_scikit_learns_name_for_the_bags(name):
    model = make(name).fit(X=BAGS, y=LABELS)
    assert model.predict(X=NEW_BAGS).tolist() == model.predict(bags=NEW_BAGS).tolist() == NEW_LABELS.tolist()


def test_named_columns_are_matched_by_name(name):
    model = make(name).fit([pd.DataFrame(bag, columns=["a", "b"]) for bag in BAGS], LABELS)
    swapped = [bag[:, ::-1] for bag in NEW_BAGS]
    assert_same_scores(model, name, [pd.DataFrame(bag, columns=["b", "a"]) for bag in swapped])
    assert_same_scores(model, name, BagSet(swapped, feature_names=["b", "a"]))
    with pytest.raises(DataError, match=r"Missing: b\. Unknown: c\."):
        model.predict([pd.DataFrame(NEW_BAGS[0], columns=["a", "c"])])


@pytest.mark.parametrize("size", [2, 5, 9, 18])
def test_a_bag_set_brings_its_groups_and_any_grouping_works(name, size):
    groups = np.arange(len(BAGS)) // size
    given = make(name).fit(BAGS, LABELS, groups=[f"patient {group}" for group in groups])
    brought = make(name).fit(BagSet(BAGS, groups=groups), LABELS)
    np.testing.assert_allclose(brought.decision_function(NEW_BAGS), given.decision_function(NEW_BAGS))
    assert given.predict(NEW_BAGS).tolist() == NEW_LABELS.tolist()


def test_progress_rises_to_one_and_can_stop_the_fit(name):
    shares = []
    make(name).fit(*separable([5, 5, 5]), progress=shares.append)
    assert (np.diff(shares) > -1e-12).all() and shares[0] >= 0 and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        make(name).fit(BAGS, LABELS, progress=lambda share: 1 / 0)


def test_pickling(name):
    assert_same_scores(pickle.loads(pickle.dumps(fitted(name))), name)


def test_cross_validation_of_a_bag_set_in_a_pipeline(name):
    pipeline = make_pipeline(FunctionTransformer(lambda bags: [bag / 2 for bag in bags]), make(name))
    aucs = cross_val_score(pipeline, BagSet(BAGS), LABELS, cv=2, scoring="roc_auc", error_score="raise")
    assert aucs.min() > 0.9


def test_grid_search_on_bags_sorted_by_class(name):
    search = GridSearchCV(make(name), {"scale": ["standard"]}, cv=3, scoring="roc_auc", error_score="raise")
    assert search.fit(BAGS, LABELS).best_score_ > 0.9
    assert search.predict(NEW_BAGS).tolist() == NEW_LABELS.tolist()


@pytest.mark.parametrize("pair", [(-1, 1), ("no", "yes"), ("negative", "positive"), (False, True)])
def test_any_labels_give_the_same_model(name, pair):
    model = make(name).fit(BAGS, [pair[label] for label in LABELS])
    assert model.classes_.tolist() == list(pair)
    assert model.predict(NEW_BAGS).tolist() == [pair[label] for label in NEW_LABELS]
    assert_same_scores(model, name)


def test_bags_of_any_kind_give_the_same_model(name):
    kinds = [np.ndarray.tolist, pd.DataFrame, sparse.csr_matrix, np.uint8, np.int8, np.float32]

    def mixed(bags):
        return [kinds[index % len(kinds)](bag) for index, bag in enumerate(bags)]

    assert_same_scores(make(name).fit(mixed(BAGS), pd.Series(LABELS)), name, mixed(NEW_BAGS))


def test_three_classes_as_strings(name):
    names = np.array(["pear", "apple", "quince"])
    (bags, labels), (new_bags, new_labels) = separable([8, 8, 8]), separable([4, 4, 4], seed=1)
    model = make(name).fit(bags, names[labels])
    assert model.predict(new_bags).tolist() == names[new_labels].tolist()
    assert model.predict_proba(new_bags).shape == model.decision_function(new_bags).shape == (12, 3)
    assert [len(scores) for scores in model.instance_scores(new_bags)] == [len(bag) for bag in new_bags]


@pytest.mark.parametrize("params", [{}, {"class_weight": {0: 1, 1: 8}}], ids=["default", "weights"])
def test_the_minority_class_is_found(name, params):
    model = make(name, **params).fit(*separable([80, 10]))
    assert model.predict(NEW_BAGS).tolist() == NEW_LABELS.tolist()


def test_duplicates_and_a_constant_feature(name):
    def awkward(bags):
        return [np.column_stack([bag, np.full(len(bag), 0.1)])[[0, *range(len(bag))]] for bag in bags]

    model = make(name).fit(awkward([*BAGS, BAGS[0], BAGS[-1]]), [*LABELS, 0, 1])
    assert model.predict(awkward(NEW_BAGS)).tolist() == NEW_LABELS.tolist()


@pytest.mark.parametrize(
    "bags",
    [[[[1, 2], [1, 2]]] * 6, [[[0]], [[1]]], [[[0], [1]], [[1], [0]]] * 2],
    ids=["same", "two", "twins"],
)
def test_data_with_next_to_nothing_to_learn_gives_finite_scores(name, bags):
    model = make(name).fit(bags, np.arange(len(bags)) % 2)
    assert np.isfinite(model.decision_function(bags)).all()
    assert np.isfinite(np.concatenate(model.instance_scores(bags))).all()


@pytest.mark.parametrize(("unit", "origin"), [(1e-6, 0), (1e3, 1e11)])
def test_any_unit_and_origin(name, unit, origin):
    model = make(name).fit([bag * unit + origin for bag in BAGS], LABELS)
    assert model.predict([bag * unit + origin for bag in NEW_BAGS]).tolist() == NEW_LABELS.tolist()


@pytest.mark.parametrize(("names", "pos_label"), [(["no", "yes"], None), (["good", "faulty"], "faulty")])
def test_a_planted_witness_ranks_first(name, names, pos_label, request):
    if name == "minmin-knn":
        reason = "a vote of k neighbours can hang on a background instance, whose absence then costs most"
        request.applymarker(pytest.mark.xfail(reason=reason))
    bags, labels, _ = with_witnesses(seed=0)
    model = make(name, pos_label=pos_label).fit(bags, np.array(names)[labels])
    bags, labels, places = with_witnesses(seed=1)
    first = np.array([scores.argmax() for scores in model.instance_scores(bags)])
    assert first[labels == 1].tolist() == places[labels == 1].tolist()


def test_bad_input_gets_its_cause(name):
    with pytest.raises(DataError, match="one class"):
        make(name).fit(BAGS, np.ones(len(BAGS)))
    with pytest.raises(DataError, match="one label for each"):
        make(name).fit(BAGS, np.column_stack([LABELS, LABELS]))
    with pytest.raises(DataError, match="row 1, column 0"):
        make(name).fit([*BAGS, [[0, 0], [np.nan, 0]]], [*LABELS, 0])
    for quantity in (np.linspace(0, 1, len(BAGS)), np.arange(len(BAGS))):
        with pytest.raises(DataError, match=r"is a quantity.*regression"):
            make(name).fit(BAGS, quantity)
    with pytest.raises(DataError, match="pos_label"):
        make(name, pos_label="yes").fit(BAGS, LABELS)
    with pytest.raises(DataError, match="3 features"):
        fitted(name).predict([[[1, 2, 3]]])


def test_large_bags_need_no_matrix_of_all_instances(name):
    rng = np.random.default_rng(0)
    labels = np.arange(20) % 2
    bags = [rng.normal(CENTRES[label], 4, (600, 2)) for label in labels]
    tracemalloc.start()
    try:
        predicted = make(name).fit(bags, labels).predict(bags[:2])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert predicted.tolist() == [0, 1]
    assert peak < 8 * (20 * 600) ** 2 / 4


@pytest.mark.parametrize(
    "model",
    [
        classify.DissimilarityClassifier(position=0.5),
        classify.DissimilarityClassifier("dial", penalty=1),
        classify.KernelSVM("linear", width=2),
        classify.EMDD(2, start=[0, 0]),
        classify.TwoStageClassifier(concept_estimator="never used"),
    ],
    ids=repr,
)
def test_a_parameter_that_does_not_apply_warns(model):
    with pytest.warns(UserWarning, match="has no effect"):
        model.fit(BAGS, LABELS)


def test_threads_do_not_disturb_liblinear():
    data = make_distribution(60, 0.75, random_state=0)
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda _: make("miles").fit(data, data.labels), range(6)))
    assert len({model.coef_.tobytes() for model in models}) == 1


def test_it_works_under_metadata_routing(name):
    data = BagSet(BAGS, LABELS, groups=np.arange(18) // 3)
    pipeline = make_pipeline(FunctionTransformer(), make(name))
    with config_context(enable_metadata_routing=True):
        assert cross_validate(pipeline, data, n_folds=2).auc > 0.8
        folds = {"cv": GroupKFold(3), "params": {"groups": data.groups}, "error_score": "raise"}
        assert cross_val_score(pipeline, BAGS, LABELS, **folds).mean() > 0.8
