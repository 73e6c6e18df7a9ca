from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from milcore import BagSet
from milcore.datasets import make_distribution
from milcore.io import check_data, doubtful_positive

DATA = make_distribution(60, random_state=0)


def with_feature(values):
    bags = [np.column_stack([bag, np.broadcast_to(v, len(bag))]) for bag, v in zip(DATA, values, strict=True)]
    return replace(DATA, bags=bags, feature_names=["x1", "x2", "extra"])


def test_clean_data_has_no_findings():
    assert check_data(DATA) == check_data(replace(DATA, labels=None)) == check_data(DATA[:1]) == []


def test_an_honest_measurement_of_the_whole_bag_is_no_copy():
    assert check_data(with_feature(np.random.default_rng(0).normal(size=60))) == []


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("label copy", 3.5 - 2 * DATA.labels),
        ("id copy", np.arange(1, 61)),
        ("constant", np.full(60, 0.1)),
        ("scales", [bag[:, 0] * 1000 for bag in DATA]),
    ],
)
def test_a_faulty_feature_is_named(kind, values):
    (finding,) = check_data(with_feature(values))
    assert finding.kind == kind and finding.columns[0] == "extra" and "'extra'" in finding.message


def test_duplicates_are_found_in_any_order():
    (finding,) = check_data(replace(DATA, bags=[*DATA.bags[:-1], DATA.bags[0][::-1]]))
    assert "'1', '60'" in finding.message and "different labels" in finding.message


def test_size_that_gives_the_label_away():
    bags = [bag[: 5 + 5 * label] for bag, label in zip(DATA, DATA.labels, strict=True)]
    (finding,) = check_data(replace(DATA, bags=bags))
    assert finding.kind == "bag size" and "AUC of 100" in finding.message


def kinds(data):
    return [finding.kind for finding in check_data(data)]


def test_a_column_that_predicts_the_label_is_named():
    rng = np.random.default_rng(0)
    slips = rng.random(60) < 0.15
    table = {"run": np.where(DATA.labels ^ slips, "a", "b"), "site": rng.choice(["x", "y", "z"], 60)}
    table |= {"age": rng.normal(50 + 20 * DATA.labels, 10), "weight": rng.normal(size=60)}
    (finding,) = check_data(replace(DATA, bag_table=pd.DataFrame(table)))
    assert (finding.kind, finding.columns) == ("confounder", ("run", "age"))
    assert f"by itself (right for {60 - slips.sum()} of 60)" in finding.message
    assert f"'age' (AUC {100 * roc_auc_score(DATA.labels, table['age']):.0f})" in finding.message


def test_a_column_that_might_be_a_group():
    cages = pd.DataFrame({"cage": [f"c{i % 20}" for i in range(60)]})
    assert kinds(replace(DATA, labels=None, bag_table=cages)) == ["possible group"]
    assert kinds(replace(DATA, bag_table=cages, groups=cages["cage"])) == []


@pytest.mark.parametrize(("width", "each"), [(3, 2), (8, 2), (8, 3), (100, 2)])
def test_near_identical_bags_are_found_and_unrelated_ones_are_not(width, each):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), each)

    def around(centres):
        return BagSet([rng.normal(centre, 0.5, (30, width)) for centre in centres])

    related = around(rng.normal(size=(30, width))[groups])
    assert kinds(related) == ["similar bags"] and kinds(replace(related, groups=groups)) == []
    assert not any(kinds(around(rng.normal(size=(len(groups), width)))) for _ in range(10))


@pytest.mark.parametrize(
    ("classes", "other"),
    [
        (["disease", "healthy"], "disease"),
        (["active", "inactive"], "active"),
        (["control", "ill"], None),
        ([0, 1], None),
    ],
)
def test_a_positive_class_that_looks_wrong(classes, other):
    assert doubtful_positive(BagSet([[[0]], [[1]]], classes)) == other
