from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import brier_score_loss, confusion_matrix
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from milcore import BagSet, DataError, read_bags
from milcore.classify import CLASSIFIERS, AggregateClassifier, DissimilarityClassifier
from milcore.distances import pairwise
from milcore.evaluation import cross_validate, instance_table, nearest_bags, prediction_table
from milcore.evaluation.predictions import describe_agreement, held_out_table
from milcore.features import BagSummary, PerInstance
from milcore.io import read_new_bags
from pages.scenes.predict.reasons import find_reasons, refit, training_bags_for

CORNERS = {"east": [9, 0], "north": [0, 9], "west": [-9, 0]}


def planted(classes, n_bags, seed):
    """Noise, with the class's corner as the third instance. Any other class has none."""
    rng = np.random.default_rng(seed)
    labels = np.resize(classes, n_bags)
    bags = [rng.normal(0, 0.5, (6, 2)) for _ in labels]
    for bag, label in zip(bags, labels, strict=True):
        bag[2] += CORNERS.get(label, 0)
    return BagSet(bags, labels)


@pytest.mark.parametrize("positive", ["east", "plain"])
def test_a_score_above_zero_means_the_positive_class(positive):
    known, new = planted(["east", "plain"], 20, 0), planted(["east", "plain"], 6, 1)
    table = prediction_table(AggregateClassifier("minimax", pos_label=positive).fit(known, known.labels), new)
    assert table["prediction"].tolist() == new.labels.tolist() == table["label"].tolist()
    assert table["correct"].all()
    assert ((table["score"] > 0) == (new.labels == positive)).all()


def test_rows_and_class_names_are_those_of_the_files():
    rows = "".join(f"{i};{'faulty' if i % 2 else 'good'};{9 * (i % 2) + i / 10}\n" for i in range(10))
    known = read_bags(BytesIO(f"bag;label;mass\n{rows}".encode()), positive="faulty")
    new = read_new_bags(BytesIO(b"New batches;\nbag;mass\nA;0,1\nB;0,2\n\nA;30,5\nB;0,3\n"), known)
    model = AggregateClassifier().fit(known, known.labels)
    assert prediction_table(model, new, known)["prediction"].tolist() == ["faulty", "good"]
    table = instance_table(model, new)
    assert table[["bag", "row", "mass"]].to_numpy().tolist()[:2] == [["A", 3, 0.1], ["A", 6, 30.5]]
    assert table["rank"].tolist()[:2] == [2, 1]
    assert nearest_bags(new[[1]], known, 1)["label"].tolist() == ["good"]


@pytest.mark.parametrize("name", ["auto", "meanmin-ridge", "minimax", "emdd", "kernel-svm", "instance-bayes"])
def test_with_three_classes_instances_speak_for_the_predicted_one(name):
    known, new = planted(list(CORNERS), 24, 0), planted(list(CORNERS), 6, 1)
    model = CLASSIFIERS[name].make().fit(known, known.labels)
    table = prediction_table(model, new)
    assert table["correct"].all()
    np.testing.assert_allclose(table.filter(like="score: ").sum(axis=1), 1)
    assert instance_table(model, new).query("rank == 1")["row"].tolist() == [3, 9, 15, 21, 27, 33]
    assert model.predict(new).tolist() == new.labels.tolist()


def test_a_feature_named_like_a_column_keeps_both():
    known = replace(planted(["east", "plain"], 8, 0), feature_names=["score", "row"])
    table = instance_table(AggregateClassifier().fit(known, known.labels), known)
    assert list(table) == ["bag", "row", "score", "rank", "score (feature)", "row (feature)"]


def test_nearest_bags_agree_with_a_loop_on_training_scale():
    rng = np.random.default_rng(0)
    known, new = (BagSet([rng.normal(size=(4, 2)) * [1, 100] for _ in range(n)]) for n in (9, 3))
    scale = StandardScaler().fit(np.vstack(known.bags)).transform
    table = nearest_bags(new, known, 20)
    for name, bag in zip(new.ids, new, strict=True):
        gaps = [cdist(scale(bag), scale(other)) for other in known]
        expected = np.array([(gap.min(0).mean() + gap.min(1).mean()) / 2 for gap in gaps])
        own = table[table["bag"] == name]
        assert own["neighbour"].tolist() == [known.ids[i] for i in expected.argsort()]
        np.testing.assert_allclose(own["distance"], np.sort(expected))
    with pytest.raises(DataError, match="3 features"):
        nearest_bags([np.ones((1, 3))], known)


@pytest.mark.parametrize("name", ["auto", "minimax", "emdd", "miles"])
def test_two_witnesses_are_both_found(name):
    known = planted(["east", "plain"], 20, 0)
    model = CLASSIFIERS[name].make(pos_label="east").fit(known, known.labels)
    bag = planted(["east"], 1, 1).bags[0]
    bag[4] += CORNERS["east"]
    reasons = find_reasons(model, bag)
    assert (sorted(reasons.deciding), reasons.otherwise) == ([2, 4], "plain")
    assert find_reasons(model, np.delete(bag, [2, 4], axis=0)).deciding == ()
    assert find_reasons(model, bag[[2]]).singled_out == []


@pytest.mark.parametrize("classes", [["a", "b"], ["a", "b", "c"]])
@pytest.mark.parametrize("scale", [None, "standard"])
def test_the_model_that_explains_a_mistake_is_the_one_that_made_it(classes, scale):
    data, estimator = planted(classes, 18, 0), DissimilarityClassifier(scale=scale, pos_label="a")
    result = cross_validate(estimator, data, n_folds=3)
    table = held_out_table(result, data)
    assert 0 < (~table["correct"]).sum() == result.error_rates.sum()
    for bag in range(len(data)):
        train = training_bags_for(result, bag)
        again = prediction_table(refit(estimator, data, train), data[[bag]])
        assert bag not in train
        assert again["prediction"][0] == table["prediction"][bag]
        assert again["score"][0] == pytest.approx(table["score"][bag])


def customers(n_bags, seed):
    """About 8 % leave, and those spend a little less."""
    rng = np.random.default_rng(seed)
    leaves = rng.random(n_bags) < 0.08
    return BagSet(list(rng.normal(size=(n_bags, 6, 2)) - 0.45 * leaves[:, None, None]), leaves)


def test_probabilities_are_calibrated_and_a_threshold_decides():
    known, new = customers(600, 0), customers(2000, 1)
    model = AggregateClassifier().fit(known, known.labels)
    table = prediction_table(model, new, known)
    assert table["probability"].mean() == pytest.approx(new.labels.mean(), abs=0.025)
    assert brier_score_loss(new.labels, table["probability"]) < 0.9 * new.labels.var()
    assert table.sort_values("rank")["probability"].is_monotonic_decreasing
    decided = prediction_table(model, new, known, threshold=0.3)
    assert (decided["prediction"] == (table["probability"] >= 0.3)).all()
    cleared, false_alarms, missed, found = confusion_matrix(new.labels, decided["prediction"]).ravel()
    told = describe_agreement(decided, [False, True])
    assert f"{found + cleared:,} of 2,000 are right" in told
    assert f"always answering 'False' gets {cleared + false_alarms:,}" in told
    assert f"recall {found / (found + missed):.0%}" in told
    assert f"precision {found / (found + false_alarms):.0%}" in told


@pytest.mark.parametrize("classes", [["east", "plain"], list(CORNERS)])
def test_the_probability_is_of_the_positive_or_else_the_predicted_class(classes):
    known, new = planted(classes, 30, 0), planted(classes, 6, 1)
    model = AggregateClassifier("minimax", pos_label="east").fit(known, known.labels)
    likely = prediction_table(model, new, known)["probability"] > 0.5
    assert likely.tolist() == [len(classes) > 2 or label == "east" for label in new.labels]


def test_one_bag_of_a_class_gives_predictions_without_probabilities():
    known = planted(["east", "plain", "plain"], 3, 0)
    assert "probability" not in prediction_table(AggregateClassifier().fit(known, known.labels), known, known)


def test_a_tenfold_typo_is_flagged_with_its_row():
    known, new = (
        BagSet([bag + 50 for bag in data], data.labels) for data in (customers(100, 0), customers(40, 1))
    )
    new.bags[1][3, 1] *= 10
    flags = prediction_table(AggregateClassifier().fit(known, known.labels), new, known)["out_of_range"]
    assert np.flatnonzero(flags != "").tolist() == [1] and flags[1].startswith("row 10: x2 is ")


def test_one_extreme_cell_among_500_matters_only_if_it_changes_the_class():
    rng = np.random.default_rng(0)
    known = BagSet([rng.normal(bag % 2, 1, (500, 2)) for bag in range(20)], [0, 1] * 10)
    new = BagSet([rng.normal(0, 1, (500, 2)) for _ in range(3)])
    new.bags[0][7, 0], new.bags[1][7, 0], new.bags[2][:50, 0] = 30, 30_000, -30
    table = prediction_table(AggregateClassifier("mean").fit(known, known.labels), new, known)
    assert table["prediction"].tolist() == [0, 1, 0]
    assert [told.split(",")[0] for told in table["out_of_range"]][:2] == ["", "row 508: x1 is 30"]
    assert table["out_of_range"][2].startswith("row 1001: x1 is -30")


def test_partly_labelled_bags_are_judged_where_they_can_be():
    known, new = planted(["east", "plain"], 20, 0), planted(["east", "plain"], 4, 1)
    new = BagSet(new.bags, bag_table=pd.DataFrame({"known label": ["east", None, "plain", None]}))
    table = prediction_table(AggregateClassifier("minimax").fit(known, known.labels), new)
    assert table["correct"].tolist() == [True, pd.NA, False, pd.NA]
    assert describe_agreement(table, ["plain", "east"]).startswith("1 of 2 are right")


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(AggregateClassifier(pos_label="west"), {"summary": ["minimax"]}, cv=2),
        make_pipeline(PerInstance(PCA(1)), AggregateClassifier("minimax")),
        make_pipeline(BagSummary(), LogisticRegression()),
        make_pipeline(BagSummary(), RandomForestClassifier(10, random_state=0)),
    ],
    ids=["search", "ours last", "linear last", "forest last"],
)
def test_a_search_or_a_pipeline_gives_the_same_tables(estimator):
    known, new = planted(["plain", "west"], 20, 0), planted(["west", "plain"], 4, 1)
    model = estimator.fit(known.bags, known.labels)
    table = prediction_table(model, new, known)
    assert table["correct"].all()
    assert (table["score"] > 0).tolist() == (table["probability"] > 0.5).tolist() == [True, False] * 2
    assert instance_table(model, new[[0, 2]]).query("rank == 1")["row"].tolist() == [3, 9]


@pytest.mark.parametrize("model", [AggregateClassifier(), make_pipeline(BagSummary(), LogisticRegression())])
def test_tables_and_matrices_match_reordered_columns_by_name(model):
    labels = np.arange(20) % 2
    bags = np.random.default_rng(0).normal(size=(20, 4, 2)) + np.outer(labels, [5, -5])[:, None]
    frames = [pd.DataFrame(bag, columns=["mass", "size"]) for bag in bags]
    known, turned = BagSet(frames, labels), [frame[["size", "mass"]] for frame in frames]
    model.fit(known, labels)
    for table in (
        lambda new: prediction_table(model, new, known),
        lambda new: instance_table(model, new),
        lambda new: nearest_bags(new, known),
        lambda new: pd.DataFrame(pairwise(known, new)),
    ):
        for new in (turned, BagSet(turned), frames[:5] + turned[5:]):
            pd.testing.assert_frame_equal(table(new), table(frames))


def test_a_regression_has_no_table_of_classes():
    model = make_pipeline(BagSummary(), Ridge()).fit([[[0]], [[1]]], [0.5, 1.5])
    with pytest.raises(ValueError, match="needs a classifier"):
        prediction_table(model, [[[0]]])
