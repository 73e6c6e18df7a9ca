import csv
import io
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from milcore import BagSet, datasets, read_bags
from milcore.io import bags_to_csv, read_new_bags, table_to_csv
from milcore.io.writing import check_writable, whole_file

ROOT = Path(__file__).resolve().parents[2]
AWKWARD = [
    "=1+1",
    "+x",
    "-2+3",
    "@SUM(A1)",
    "'=a",
    "<b>x</b>",
    "![](x)",
    'a,"b";c',
    "007",
    "7",
    "NA",
    "#1",
    "a\nb",
]


def content_of(data):
    return replace(data, truth=None, rows=None, notes=(), own_columns=None).fingerprint


@pytest.mark.parametrize("name", [name for name in datasets.__all__ if name.startswith("make_")])
def test_generated_data_comes_back_exactly(read, name):
    data = getattr(datasets, name)(n_bags=20, random_state=0)
    assert content_of(read(bags_to_csv(data))) == content_of(data)


def test_awkward_text_comes_back_and_is_never_a_formula(read):
    points = np.random.default_rng(0).normal(size=(len(AWKWARD), 2, 2))
    data = BagSet(list(points), np.resize(["=yes", "-no"], len(AWKWARD)), AWKWARD, ["=f", "@g"])
    content = bags_to_csv(data)
    assert content_of(read(content)) == content_of(data)
    cells = [
        cell
        for row in csv.reader(io.StringIO(content.decode()), quoting=csv.QUOTE_NONNUMERIC)
        for cell in row
    ]
    assert not [cell for cell in cells if isinstance(cell, str) and cell[0] in "=+-@"]


@given(st.lists(st.floats(-1e100, 1e100), max_size=20).map(lambda values: [*values, 1.0]))
def test_every_float_comes_back_exactly(values):
    data = read_bags(io.BytesIO(bags_to_csv(BagSet([np.array(values)[:, None]]))))
    assert data.bags[0].ravel().tolist() == values


def test_accents_come_with_a_byte_order_mark(read):
    content = bags_to_csv(BagSet([[[1.0]]], ids=["Café"]))
    assert content.startswith(b"\xef\xbb\xbf") and read(content).ids == ["Café"]


def test_a_matrix_keeps_its_index_as_text():
    frame = pd.DataFrame([[0.0, -1.5], [-1.5, 0.0]], index=["=a", "b"], columns=["=a", "b"])
    assert table_to_csv(frame).decode().splitlines()[:2] == ['"","\'=a","b"', '"\'=a",0.0,-1.5']


def test_the_sample_files_are_what_their_script_writes():
    files = runpy.run_path(str(ROOT / "scripts" / "make_sample_data.py"))["sample_files"]()
    folder = ROOT / "sample_data"
    assert {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")} == files
    known = read_bags(ROOT / "sample_data" / "tablet_batches.csv")
    assert (len(known), known.n_features, set(known.labels)) == (80, 5, {"no", "yes"})
    assert len(read_new_bags(ROOT / "sample_data" / "tablet_batches_new.csv", like=known)) == 12


def test_a_download_keeps_class_names_the_bag_table_and_groups(read):
    bag = np.repeat(np.arange(8), 2)
    sheet = pd.DataFrame({"bag": range(8), "label": ["ill", "well"] * 4, "age": np.arange(8) + 50.5})
    sheet = sheet.assign(cage=list("aabbccdd"), site=list("xxxxyyyy"))
    cells = pd.DataFrame({"bag": bag, "x": np.arange(16) ** 0.5})
    data = read_bags(cells, bag_table=sheet, group="cage", positive="ill")
    content = bags_to_csv(data)
    assert pd.read_csv(io.BytesIO(content))["label"][:3].tolist() == ["ill", "ill", "well"]
    again = read(content)
    assert again.truth.class_names == ("well", "ill") and again.feature_names == ["x"]
    assert again.labels.tolist() == data.labels.tolist() and again.groups.tolist() == list("aabbccdd")
    pd.testing.assert_frame_equal(again.bag_table, data.bag_table, check_like=True)


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    path = tmp_path / "result.csv"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]
    with whole_file(path) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"


def test_an_unwritable_place_is_noticed(tmp_path):
    check_writable(tmp_path / "fine.csv")
    assert not list(tmp_path.iterdir())
    for path in (tmp_path, tmp_path / "absent" / "result.csv"):
        with pytest.raises(ValueError, match="Cannot write"):
            check_writable(path)
