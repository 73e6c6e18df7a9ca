import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from milcore import BagSet, DataError
from milcore.bags import Truth, check_bags, stack, unstack
from milcore.io import read_bags

BAGS = [[[1, 0], [0, 200]], [[3, 4]]]


@pytest.mark.parametrize(
    "form", [list, np.array, pd.DataFrame, sparse.csr_array, lambda bag: np.array(bag, np.uint8)]
)
def test_every_form_of_bag_gives_the_same_floats(form):
    checked = check_bags(form(bag) for bag in BAGS)
    assert [bag.tolist() for bag in checked] == BAGS
    assert {bag.dtype for bag in checked} == {np.dtype("float64")}


@pytest.mark.parametrize(
    ("bags", "cause"),
    [
        ([], "no bags"),
        ("text", "sequence of bags"),
        ([[[1]], []], "index 1 is empty"),
        ([[1, 2]], "2-D table"),
        ([[[1]], [[1, 2]]], "index 1 has 2 features"),
        ([[["a"]]], "not a table of numbers"),
        ([[[1, 2], [3, np.inf]]], "row 1, column 1"),
    ],
)
def test_bad_bags_are_named(bags, cause):
    with pytest.raises(DataError, match=cause):
        check_bags(bags)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"labels": [1]}, "one label for each of 2"),
        ({"labels": ["a", None]}, "index 1 has no label"),
        ({"ids": ["a"]}, "1 ids for 2 bags"),
        ({"groups": ["a", None]}, "index 1 has no group"),
        ({"bag_table": pd.DataFrame({"age": [1]})}, "1 rows for 2 bags"),
        ({"instance_labels": [[0], [0]]}, "one value for each"),
    ],
)
def test_fields_must_fit_the_bags(fields, cause):
    with pytest.raises(DataError, match=cause):
        BagSet(BAGS, **fields)


def test_a_subset_keeps_its_fields_in_step():
    data = BagSet(BAGS, ["a", "b"], ["007", "7"], instance_labels=[[0, 1], [2]], rows=[[2, 4], [3]])
    last = data[np.array([False, True])]
    assert (last.ids, last.labels.tolist(), last.instance_labels, last.rows) == (["7"], ["b"], [[2]], [[3]])


def test_the_fingerprint_follows_the_content():
    regrouped = [[[1, 0]], [[0, 200], [3, 4]]]
    assert BagSet(BAGS).fingerprint == BagSet(BAGS).fingerprint
    variants = [BagSet(BAGS), BagSet(regrouped), BagSet(BAGS, [0, 1]), BagSet(BAGS, ids=["a", "b"])]
    variants += [BagSet(BAGS, rows=[[2, 3], [4]]), BagSet(BAGS, [0, 1], truth=Truth(class_names=("a", "b")))]
    assert len({data.fingerprint for data in variants}) == len(variants)


def test_unstack_undoes_stack():
    bags = check_bags(BAGS)
    instances, starts = stack(bags)
    assert starts.tolist() == [0, 2]
    assert [bag.tolist() for bag in unstack(instances, bags)] == BAGS


def test_the_bag_table_and_groups_follow_their_bags():
    table = pd.DataFrame({"age": [50, 60], "patient": ["p", "q"]}, index=[7, 3])
    data = BagSet(BAGS, bag_table=table, groups=table["patient"])
    swapped = data[[1, 0, 1]]
    assert swapped.groups.tolist() == ["q", "p", "q"]
    assert swapped.bag_table["age"].to_dict() == {0: 60, 1: 50, 2: 60}
    assert swapped.group_column == "patient"
    others = [BagSet(BAGS), BagSet(BAGS, bag_table=table), BagSet(BAGS, groups=["p", "q"])]
    assert len({each.fingerprint for each in [data, *others]}) == 4


def test_the_fingerprint_follows_the_files_own_columns():
    files = [
        pd.DataFrame({"bag": [*"aabb"], "row id": ids, "x": [1.5, 2, 3, 4]}) for ids in ([*"pqrs"], [*"wxyz"])
    ]
    first, second = (read_bags(file) for file in files)
    assert first.notes == second.notes and first.fingerprint != second.fingerprint


@pytest.mark.parametrize(("value", "cause"), [(1e200, "not between"), (-1e200, "row 0"), (1e-200, "unit")])
def test_values_whose_squares_do_not_fit_are_refused(value, cause):
    with pytest.raises(DataError, match=cause):
        BagSet([[[0.0]], [[value]]])
    assert len(BagSet([[[0.0]], [[0.0]]])) == len(BagSet([[[1e-200]], [[1e140]]])) == 2
