from dataclasses import replace

import numpy as np
import pytest

from milcore import BagSet, DataError
from milcore.datasets import make_concept, make_concept_mixture
from pages.common.data.draft import Draft
from pages.common.data.edit_log import MOST_EDITS, Edit, read_log, write_log

SHEET = BagSet(
    [[[0, 0], [1, 1], [2, 2]], [[3, 3]], [[4, 4], [5, 5]]],
    labels=["b", "a", "c"],
    ids=["x", "4", "z"],
    feature_names=["mass", "size"],
    instance_labels=[["p", "q", "r"], ["s"], ["t", "u"]],
    rows=[[2, 3, 4], [5], [6, 7]],
)


def lists(arrays):
    return [array.tolist() for array in arrays]


def random_session(rng):
    """Edits of SHEET, and the result as plain lists give it."""
    bags = [[label, bag.tolist()] for label, bag in zip(SHEET.labels, SHEET.bags, strict=True)]
    edits = []
    for _ in range(rng.integers(1, 15)):
        kind = str(rng.choice(list("namdbl"))) if bags else "n"
        point, code = tuple(rng.normal(size=2) * 10.0 ** rng.integers(-20, 20)), int(rng.integers(3))
        bag = int(rng.integers(len(bags) or 1))
        at = int(rng.integers(len(bags[bag][1]))) if bags else 0
        positions = {"n": (code,), "a": (bag,), "b": (bag,), "l": (bag, code)}.get(kind, (bag, at))
        edits.append(Edit(kind, positions, point if kind in "nam" else ()))
        if kind == "n":
            bags.append(["abc"[code], [list(point)]])
        elif kind == "a":
            bags[bag][1].append(list(point))
        elif kind == "l":
            bags[bag][0] = "abc"[code]
        else:
            bags[bag][1][slice(None) if kind == "b" else slice(at, at + 1)] = [list(point)] * (kind == "m")
        bags = [each for each in bags if each[1]]
    return edits, bags


def test_a_log_and_its_script_give_what_plain_lists_do():
    rng, before = np.random.default_rng(0), lists(SHEET.bags)
    for _ in range(300):
        edits, expected = random_session(rng)
        assert read_log(write_log(edits)) == edits
        draft = Draft(SHEET, write_log(edits))
        assert [[draft.classes[bag.code], bag.points.tolist()] for bag in draft.bags] == expected
        if expected:
            data, variables = draft.to_data(), {"data": SHEET}
            exec(draft.code(data, ""), variables)
            assert variables["data"].fingerprint == replace(data, rows=None, notes=()).fingerprint
            assert len(set(data.ids)) == len(data)
    assert lists(SHEET.bags) == before


def test_deleting_keeps_every_parallel_field_in_step():
    data = Draft(SHEET, "1~d0_1~d1_0~l1_0").to_data()
    assert lists(data.bags) == [[[0, 0], [2, 2]], [[4, 4], [5, 5]]]
    assert (data.ids, data.labels.tolist(), data.feature_names) == (["x", "z"], ["b", "a"], ["mass", "size"])
    assert lists(data.instance_labels) == [["p", "r"], ["t", "u"]]
    assert lists(data.rows) == [[2, 4], [6, 7]]


def test_what_an_edit_makes_unknown_is_dropped_with_a_note():
    moved, added = Draft(SHEET, "1~m0_0_9_9").to_data(), Draft(SHEET, "1~n0_9_9").to_data()
    assert moved.instance_labels is None and "Instance labels" in moved.notes[0]
    assert lists(moved.rows) == lists(SHEET.rows)
    assert added.rows is None and added.ids == ["x", "4", "z", "5"]
    truth = Draft(make_concept_mixture(4, random_state=0), "1~b0").to_data().truth
    assert truth.weights is truth.concept_distributions is truth.mean_sizes is None
    assert truth.class_names == ("small bags", "large bags")


def test_the_true_concept_stays_only_while_it_explains_the_labels():
    source = make_concept(2, 3, random_state=0)
    witness = source.instance_labels[0].argmax()
    for log in (f"1~m0_{witness}_1_1", f"1~d0_{witness}", "1~a1_52_52", "1~l1_1"):
        data = Draft(source, log).to_data()
        assert data.truth.region is None and data.instance_labels is None
    data = Draft(source, "1~a1_52_52~l1_1").to_data()
    assert data.truth.region is not None
    assert data.instance_labels[1].tolist() == [0] * len(source.bags[1]) + [1]


def test_data_with_fewer_than_two_classes_can_be_given_them():
    unlabelled = replace(SHEET, labels=None)
    assert Draft(unlabelled, "1~n0_1_1").to_data().labels is None
    assert Draft(unlabelled, "1~l1_1").to_data().labels.tolist() == [0, 1, 0]
    assert Draft(replace(SHEET, labels=["a"] * 3), "1~l1_1").to_data().labels.tolist() == ["a", "other", "a"]


def test_keys_find_an_instance_after_positions_have_shifted():
    draft = Draft(SHEET, "1~b0~d1_0")
    assert (draft.find(2, 1), draft.find(2, 0), draft.find(0, 0)) == ((1, 0), None, None)


@pytest.mark.parametrize(
    "log",
    [
        *("2~a0_1_1", "a0_1_1", "1~", "1~z0", "1~a0_1", "1~a0_1_1_1", "1~a0.5_1_1", "1~a-1_1_1", "1~b"),
        *("1~a0_nan_1", "1~a0_inf_1", "1~a0_1e31_1", "1~a3_1_1", "1~m1_1_0_0", "1~l0_3", "1~n3_0_0"),
        *("1~d0_" + "9" * 30, "1~b" + "9" * 30, "1~b" + "9" * 5000, "1" + "~l0_0" * (MOST_EDITS + 1)),
    ],
    ids=lambda log: log[:20],
)
def test_a_bad_log_is_refused(log):
    with pytest.raises(DataError):
        Draft(SHEET, log)


def test_only_data_with_two_features_takes_edits():
    with pytest.raises(DataError, match="do not fit"):
        Draft(BagSet([[[1, 2, 3]]]), "1~m0_0_1_1")
