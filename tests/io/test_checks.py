from dataclasses import replace

import numpy as np
import pytest

from milcore.datasets import make_distribution
from milcore.io import check_data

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
