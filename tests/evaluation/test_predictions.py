from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import StandardScaler

from milcore import BagSet, DataError, read_bags
from milcore.classify import CLASSIFIERS, AggregateClassifier, DissimilarityClassifier
from milcore.evaluation import cross_validate, instance_table, nearest_bags, prediction_table
from milcore.evaluation.reasons import find_reasons, held_out_table, refit, training_bags_for
from milcore.io import read_new_bags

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
