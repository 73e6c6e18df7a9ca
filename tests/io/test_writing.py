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
    return replace(data, truth=None, rows=None, notes=()).fingerprint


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
    assert {path.name: path.read_bytes() for path in (ROOT / "sample_data").iterdir()} == files
    known = read_bags(ROOT / "sample_data" / "tablet_batches.csv")
    assert (len(known), known.n_features, set(known.labels)) == (80, 5, {"no", "yes"})
    assert len(read_new_bags(ROOT / "sample_data" / "tablet_batches_new.csv", like=known)) == 12
