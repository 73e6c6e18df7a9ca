"""The files in frozen/ are never rewritten: each release has to open them as they are."""

import json
from dataclasses import asdict, fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from milcore import BagSet, DataError, datasets, read_bags
from milcore.io import bags_to_csv, instance_rows
from pages.kit.settings.view_file import MOST_VALUES, SavedView, fits_a_file, read_view, write_view

FROZEN = (Path(__file__).with_name("frozen") / "version-1.milcore.json").read_bytes()
PLAIN = BagSet([np.array([[0.1 + 0.2, 1e-300, 1e9 + 1e-6]]), np.ones((2, 3))])


def with_value(path, value):
    saved = holder = json.loads(FROZEN)
    *parents, last = path.split(".")
    for name in parents:
        holder = holder[name]
    holder[last] = value
    return json.dumps(saved).encode()


def test_the_version_1_file_opens():
    saved = read_view(FROZEN)
    data = saved.data
    assert (saved.page, saved.title, saved.settings["metric"]) == ("distances", "batches.csv", "hausdorff")
    assert (data.ids, data.feature_names) == (["007", "=1+1", "Größe"], ["mass", "hardness"])
    assert data.truth.class_names == ("good", "faulty") and data.rows[1].tolist() == [5, 7]
    assert json.loads(write_view(saved)) == json.loads(FROZEN)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        *(replace(PLAIN, labels=labels) for labels in ([True, False], ["1", "<b>"], [-1, 1], [0.5, 2.0])),
        replace(PLAIN, instance_labels=[["a"], ["b", "c"]], rows=[[2], [3, 9]], notes=("Filled 1.",)),
        *(make(6, random_state=0) for name, make in vars(datasets).items() if name.startswith("make_")),
    ],
)
def test_data_comes_back_whole(data):
    back = read_view(write_view(SavedView("data", {}, "title", data))).data
    assert back.fingerprint == data.fingerprint
    for field in fields(data):
        saved, given = (getattr(each, field.name) for each in (back, data))
        np.testing.assert_equal(*((asdict(saved), asdict(given)) if is_dataclass(given) else (saved, given)))


def test_rows_keep_the_users_ids_and_dates():
    own = {"receipt id": ["007", "8", "9", "010"], "date": pd.date_range("2026-01-01", periods=4)}
    frame = pd.DataFrame({"bag": list("ABAB"), **own, "amount": [1.5, 2, 3, 4], "remark": [None, *"xyz"]})
    data = read_bags(frame, features=["date", "amount"], transform="log")[[1, 0]]
    back = read_view(write_view(SavedView("data", {}, "title", data))).data
    assert instance_rows(back[[0]])["receipt id"].tolist() == ["8", "010"]
    assert bags_to_csv(back) == bags_to_csv(data) and back.plan == data.plan
    assert fits_a_file(data)
    assert not fits_a_file(replace(data, own_columns=data.own_columns.assign(remark="x" * 25_000_000)))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("version", 2, "does not know"),
        ("version", True, "does not know"),
        ("format", "other", "not a view file"),
        ("page", ["data"], "page"),
        ("settings", {"step": 3}, "settings"),
        ("settings", {str(number): "" for number in range(201)}, "length <= 200"),
        ("data", None, "data"),
        ("data.bags", [], "no bags"),
        ("data.bags", [[[1, 2]]] * 10_001, "10,000"),
        ("data.bags", [[[0] * 5001]], "5,000"),
        ("data.bags", [[[1, 2], [3]]], "not a table"),
        ("data.bags", [[["1", 2]]], "got `str`.*data.bags"),
        ("data.bags", [[[None, 2]]], "got `null`"),
        ("data.bags", [[[1e200, 2]]], "<= 1e.100"),
        ("data.bags", [[[float("nan"), 2]]], "damaged"),
        ("data.labels", [1, 0], "one label for each"),
        ("data.labels", [1, "0", None], "labels"),
        ("data.labels", [1, 0, -1], "class_names"),
        ("data.labels", ["a", "b", "b"], "class_names"),
        ("data.ids", ["a"], "1 ids for 3"),
        ("data.rows", [[1], [2], [3]], "row numbers"),
        ("data.rows", [["a", "b"], ["c", "d"], ["e"]], "`int`.*data.rows"),
        ("data.labels", [1, "0", 0], "all numbers"),
        ("data.own_columns", {"date": ["2026-01-01"]}, "5 texts"),
        ("data.plan", {"features": [{"name": "a", "column": "a", "transform": "exec"}]}, "plan"),
        ("data.truth.region", [[1, 2, 3]], "shape"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_a_bad_part_is_named(path, value, message):
    with pytest.raises(DataError, match=message):
        read_view(with_value(path, value))


def test_no_value_in_any_place_gives_another_kind_of_error():
    saved = json.loads(FROZEN)
    paths = [*saved, *(f"data.{name}" for name in saved["data"])]
    paths += [f"data.{name}" for name in ("groups", "bag_table", "plan", "own_columns")]
    paths += [f"data.truth.{name}" for name in saved["data"]["truth"]]
    values = [None, True, -1, 2**64 - 1, 1e308, "x", {}, {"a": 1}, [], [[]], [[[]]], [None] * 3, [[1], 2]]
    values += [[{}] * 3, [[[1]], [[1, 2]]], [[[1, 2], [3, 4]], [[5], [6]]], json.loads("[" * 99 + "]" * 99)]
    refused = 0
    for path in paths:
        for value in values:
            try:
                read_view(with_value(path, value))
            except DataError:
                refused += 1
    assert refused > 0.8 * len(paths) * len(values)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"[]", FROZEN[:200], b"[" * 100_000, b'"\\ud800"'], ids=range(6)
)
def test_what_is_no_view_file_is_refused(content):
    with pytest.raises(DataError, match="not a view file"):
        read_view(content)


def test_too_many_values_are_refused_before_they_are_parsed():
    with pytest.raises(DataError, match="limit"):
        read_view(b"[" + b"[]," * MOST_VALUES)
