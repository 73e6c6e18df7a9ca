"""Every form of file gives the same bags."""

import bz2
import gzip
import lzma
import zipfile
from io import BytesIO

import ncompress
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from milcore import BagSet, DataError, read_bags
from milcore.datasets import make_concept
from milcore.io import bags_to_csv, read_new_bags

DATA = make_concept(6, random_state=0)
CSV = bags_to_csv(DATA)
FRAME = pd.read_csv(BytesIO(CSV)).drop(columns="concept")
POINTS = np.vstack(DATA.bags)


def written(write):
    file = BytesIO()
    write(file)
    return file.getvalue()


def zipped(**files):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name.replace("_", "."), content)

    return written(write)


def matlab(**variables):
    return written(lambda file: savemat(file, variables, do_compression=True))


def cells(*columns):
    array = np.empty((len(columns[0]), len(columns)), dtype=object)
    for j, column in enumerate(columns):
        for i, cell in enumerate(column):
            array[i, j] = cell
    return array


def relational_arff():
    head = "% note\n@RELATION r\n@attribute 'bag id' string\n@attribute bag relational\n"
    head += "@attribute x1 numeric\n@attribute x2 real\n@end bag\n@attribute class {0,1}\n@data\n"
    bags = ["\\n".join(f"{x},{y}" for x, y in bag) for bag in DATA]
    return head + "".join(f"'b, {i}', \"{bags[i]}\", {DATA.labels[i]},{{2}}\n" for i in range(6))


FORMS = {
    "gzip": lambda: gzip.compress(CSV),
    "bzip2": lambda: bz2.compress(CSV),
    "xz": lambda: lzma.compress(CSV),
    "compress": lambda: ncompress.compress(CSV),
    "zip": lambda: zipped(README_txt="words " * 9999, bags_csv_Z=ncompress.compress(CSV)),
    "excel": lambda: written(lambda file: FRAME.to_excel(file, startrow=3, startcol=2)),
    "parquet": lambda: written(FRAME.to_parquet),
    "parquet with categories": lambda: written(
        FRAME.astype({"bag": str, "label": bool})
        .astype({"bag": "category"})
        .set_axis(FRAME.index**2)
        .to_parquet
    ),
    "relational arff": relational_arff,
    "flat arff": lambda: (
        "@relation r\n"
        + "".join(f"@attribute {name} numeric\n" for name in FRAME)
        + "@data\n"
        + FRAME.to_csv(index=False, header=False)
    ),
    "sparse text": lambda: "".join(
        f"{i}:{bag}:{2 * label - 1} 1:{x} 2:{y}\n" for i, bag, label, x, y in FRAME.itertuples()
    ),
    "matlab cells": lambda: matlab(data=cells(DATA.bags, DATA.labels, DATA.instance_labels)),
    "matlab cells and labels": lambda: matlab(bags=cells(DATA.bags).T, labels=DATA.labels),
    "matlab arrays": lambda: matlab(features=POINTS, labels=FRAME.label.values, bag_ids=FRAME.bag.values),
    "matlab labels by bag": lambda: matlab(features=POINTS, labels=DATA.labels, bag_ids=FRAME.bag.values),
    "matlab sparse": lambda: matlab(
        features=sparse.csc_array(POINTS),
        labels=sparse.csc_array(FRAME[["label"]].values * 1.0),
        bag_ids=FRAME.bag.values,
    ),
    "matlab matrix": lambda: matlab(m=FRAME[["label", "bag", "x1", "x2"]].to_numpy()),
}


@pytest.mark.parametrize("form", FORMS)
def test_form(read, form):
    data = read(FORMS[form]())
    assert data.sizes.tolist() == DATA.sizes.tolist()
    assert (data.labels > 0).tolist() == (DATA.labels > 0).tolist()
    np.testing.assert_allclose(np.vstack(data.bags), POINTS, rtol=1e-13)


def test_matlab_instance_labels(read):
    assert (
        np.hstack(read(FORMS["matlab cells"]()).instance_labels).tolist()
        == np.hstack(DATA.instance_labels).tolist()
    )


def test_a_workbook_keeps_ids_and_row_numbers_and_offers_its_sheets(read):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    big, small = book.create_sheet("big"), book.create_sheet("small")
    for row in [[], ["Title"], ["bag", "label", "x"], ["007", True, 1.5], [7, False, 2], [7, False, "3,5"]]:
        big.append(row)
    for row in [["bag", "x"], ["a", 1]]:
        small.append(row)
    content = written(book.save)
    data = read(content)
    assert (data.ids, data.labels.tolist(), data.bags[1].tolist()) == (
        ["007", "7"],
        [True, False],
        [[2], [3.5]],
    )
    assert data.rows[1].tolist() == [5, 6] and "'small'" in " ".join(data.notes)
    assert read(content, part="small").ids == ["a"]
    with pytest.raises(DataError, match="no sheet 'other'"):
        read(content, part="other")


def test_an_archive_offers_its_files(read):
    content = zipped(train_csv=CSV, new_csv="bag,x\na,1\n")
    assert "'new.csv'" in read(content).notes[0]
    assert read(content, part="new.csv").ids == ["a"]


def test_sparse_new_bags_need_not_mention_every_feature():
    known = BagSet([[[1, 2, 3]]], feature_names=["f1", "f2", "f3"])
    assert read_new_bags(BytesIO(b"1:a:0 2:5\n"), like=known).bags[0].tolist() == [[0, 5, 0]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(photo_png="x"), "no data file, only 'photo.png'"),
        (zipped(inner_zip=zipped(a_csv=CSV)), "another archive"),
        (zipped(mimetype="x"), "workbook cannot be opened"),
        (b"MATLAB 7.3 MAT-file".ljust(126) + b"IM", "7.3.*export"),
        (matlab(a=1, b=2), "no bags among.*'a', 'b'"),
        (matlab(data=cells([np.ones((2, 3)), np.ones((2, 4))], [0, 1])), "Bag 2 has shape"),
        (matlab(data=cells(DATA.bags, [[0, 1]] * 6)), "one at a time"),
        (matlab(features=POINTS, bag_ids=[1, 2, 3]), "3 bag ids"),
        (relational_arff().replace("\\n", ",", 1), "Line 10 has more values"),
        (relational_arff().replace("b, 1", "b, 0"), "Line 11 repeats"),
        (relational_arff().replace(str(POINTS[1, 1]), "?"), "Row 2, column 'x2'"),
        ("1:1:1 1:2\n2:1:1 1:x\n", "Row 2 has '1:x'"),
        (written(pd.DataFrame({"bag": [1], "x": [[1, 2]]}).to_parquet), "'x' holds lists"),
    ],
    ids=lambda value: "" if len(value) > 40 or isinstance(value, bytes) else value,
)
def test_a_bad_file_gets_its_cause(read, content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["musk1_headerless.csv", "clean1.data", "musk1.arff", "musk1_weighted.arff"])
def test_musk_as_it_circulates(public_data, name):
    musk, data = read_bags(public_data / "musk1.csv.gz"), read_bags(public_data / "formats" / name)
    assert (len(data), data.labels.sum(), data.sizes.sum(), data.n_features) == (92, 47, 476, 166)
    # Weka reorders the instances of a bag.
    assert [sorted(bag.tolist()) for bag in data] == [sorted(bag.tolist()) for bag in musk]
    assert len(read_new_bags(public_data / "formats" / name, like=musk)) == 92


def test_musk_cells_lose_the_copy_of_the_label(public_data):
    with pytest.warns(UserWarning, match="copy of the label: 'f167'"):
        data = read_bags(public_data / "formats" / "musk1_cells.mat")
    assert (len(data), data.labels.sum(), data.n_features) == (92, 47, 166)


def test_fox(public_data):
    data = read_bags(public_data / "formats" / "fox_prtools.mat")
    assert (len(data), (data.labels == "positive").sum(), data.sizes.sum(), data.n_features) == (
        200,
        100,
        1320,
        230,
    )
    with pytest.raises(DataError, match=r"class object.*save\("):
        read_bags(public_data / "formats" / "fox_matlab_object.mat")
