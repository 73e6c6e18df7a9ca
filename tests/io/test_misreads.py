"""Files that invite a wrong reading give the right one, or a question."""

import bz2
import gzip
import uuid

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from milcore import DataError, read_bags
from tests.io.test_formats import cells, matlab, written
from tests.io.test_roles import BAG, NAME, ODD, X, Y, csv

POINTS = np.column_stack([X, Y])
BAGS = np.split(POINTS, 12)
INSTANCE = [f"i{row}" for row in range(36)]
CLEAN = csv(bag=NAME, label=ODD, x=X, y=Y)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def rows():
    return [["bag", "label", "x", "y"], *map(list, zip(NAME.tolist(), ODD.tolist(), X, Y, strict=True))]


def arff(between=",", end="", after="", labels=("class",)):
    head = "@relation r\n@attribute id string\n@attribute b relational\n@attribute x real\n"
    head += "@attribute y real\n@end b\n"
    head += "".join(f"@attribute {name} {{0,1}}\n" for name in labels) + "@data\n"
    bags = ['"' + "\\n".join(f"{x}{between}{y}{end}" for x, y in bag) + '"' for bag in BAGS]
    lines = [[f"b{i}", bags[i], *(str((i + j) % 2) for j in range(len(labels)))] for i in range(12)]
    return head + "".join(between.join(line) + after + "\n" for line in lines)


def with_uuids(file):
    ids = pa.array([uuid.UUID(int=2**127 + int(bag)).bytes for bag in BAG], pa.uuid())
    pq.write_table(pa.table({"bag": ids, "label": ODD, "x": X, "y": Y}), file)


FILES = {
    "instance first": lambda: csv(False, i=INSTANCE, b=NAME, l=ODD, x=X, y=Y),
    "instance number first": lambda: csv(False, i=np.arange(36) * 3, b=BAG, l=ODD, x=X, y=Y),
    "instance first, one id twice": lambda: csv(False, i=["i1", *INSTANCE[1:]], b=NAME, l=ODD, x=X, y=Y),
    "instance first, counted in each bag": lambda: csv(
        False, i=np.tile([0, 1, 2], 12), b=BAG, l=ODD, x=X, y=Y
    ),
    "noisy instance labels": lambda: csv(
        False, b=BAG, l=ODD, i=np.tile([1, 2, 3], 12), w=(X > 0) * 1, x=X, y=Y
    ),
    "instance second, named in each bag": lambda: csv(False, b=NAME, i=["p", "q", "r"] * 12, x=X, y=Y, l=ODD),
    "instance second": lambda: csv(False, b=NAME, i=INSTANCE, l=ODD, x=X, y=Y),
    "instance first, sparse": lambda: csv(
        False, i=INSTANCE, b=NAME, l=ODD, x=[f"1:{x}" for x in X], y=[f"2:{y}" for y in Y]
    ),
    "instance number and label": lambda: csv(
        False, b=BAG, l=ODD, i=np.tile([1, 2, 3], 12), w=ODD * np.tile([0, 1, 0], 12), x=X, y=Y
    ),
    "no-break space": lambda: CLEAN.replace("\nb", "\nb ").replace("b 0", "b\u00a00", 1),
    "footer": lambda: CLEAN + "\nExported by,QC\nRows,36\n",
    "totals": lambda: CLEAN + "Total,,5,6\nAverage,,1,2\n",
    "remark": lambda: workbook(data=[*rows()[:5], [*rows()[5], "check"], *rows()[6:]]),
    "arff with tabs": lambda: arff("\t"),
    "arff with trailing commas": lambda: arff(end=",", after=","),
    "arff with comments": lambda: arff(after=" % it's checked, twice"),
    "targets": lambda: matlab(bags=cells(BAGS), targets=ODD[::3]),
    "fast bzip2": lambda: bz2.compress(CLEAN.encode(), 1),
    "uuids": lambda: written(with_uuids),
}


def assert_is_clean(data):
    np.testing.assert_allclose(data.bags, BAGS)
    assert data.labels.tolist() == [0, 1] * 6


@pytest.mark.parametrize("name", FILES)
@pytest.mark.filterwarnings("ignore:Left out")
def test_it_reads_clean(read, name):
    assert_is_clean(read(FILES[name]()))


def test_a_last_binary_feature_is_no_label(read):
    data = read(csv(False, i=INSTANCE, b=NAME, l=ODD, x=X, z=(Y > 0) * 1))
    assert (len(data), data.n_features, data.labels.sum()) == (12, 2, 6)


STATUS = np.where(ODD, "active", "inactive").astype(object)
SHUFFLED = np.repeat([f"b{n}" for n in range(5, 17)], 3).astype(object)
QUESTIONS = {
    "the label is the bag": (lambda: csv(status=STATUS, x=X), "No column plainly names a bag", None),
    "so it is without a header": (lambda: csv(False, l=np.sort(ODD), x=X, y=Y), "No column plainly", None),
    "bags of one": (lambda: csv(id=INSTANCE, label=ODD, x=X), "36 bags of one instance", None),
    "a typo": (
        lambda: csv(lot=NAME, status=[*STATUS[:4], "active.", *STATUS[5:]], x=X),
        r"Row 6 has 'active\.'",
        None,
    ),
    "arff labels": (lambda: arff(labels=("frog", "newt")), "'frog', 'newt'", {"label": "frog"}),
    "matlab labels": (
        lambda: matlab(
            bags=cells(BAGS), targets=[ODD[::3], 1 - ODD[::3]], class_name=cells(["frog", "newt"])
        ),
        "'frog', 'newt'",
        {"label": "frog"},
    ),
    "order of labels": (
        lambda: matlab(features=POINTS, bag_ids=SHUFFLED, labels=ODD[::3]),
        "file order.*sorted order",
        {"label": "labels in file order"},
    ),
    "variables": (
        lambda: matlab(
            test_bags=cells(BAGS[::-1]), test_y=1 - ODD[::3], train_bags=cells(BAGS), train_y=ODD[::3]
        ),
        "'test_bags', 'train_bags'",
        {"part": "train_bags"},
    ),
    "empty bag": (lambda: arff() + 'w,"",1\n', "'w' has no instances", {"missing": "drop"}),
    "missing bag": (lambda: arff() + "w,?,1\n", "'w' has no instances", {"missing": "drop"}),
    "sheets": (
        lambda: workbook(data=rows(), raw=[["t", "v"], *[[i / 7, i / 3] for i in range(200)], [1, 2, 3]]),
        "'data'",
        {"part": "data"},
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.filterwarnings("ignore:Left out")
def test_it_asks(read, name):
    make, question, answer = QUESTIONS[name]
    with pytest.raises(DataError, match=question):
        read(make())
    if answer:
        assert_is_clean(read(make(), **answer))


@pytest.mark.parametrize("decimal", [None, ",", "."])
def test_a_number_cell_is_never_parsed_again(read, decimal):
    content = workbook(data=[["bag", "x"], ["a", 1.768], ["a", 853], ["b", "1,25"], ["b", -12.345]])
    assert np.ravel(read(content, decimal=decimal).bags).tolist() == [1.768, 853, 1.25, -12.345]


@pytest.mark.parametrize("separator", ";\t")
def test_a_point_that_may_group_thousands_is_a_question(read, separator):
    content = "bag;count\na;1.828\na;853\n".replace(";", separator)
    with pytest.raises(DataError, match="decimals or for thousands"):
        read(content)
    assert read(content, decimal=",").bags[0].ravel().tolist() == [1828, 853]


def test_a_quantity_stays_a_number(read):
    data = read(csv(bag=BAG, label=BAG / 8 + 0.1, x=X))
    assert data.labels.tolist() == (np.arange(12) / 8 + 0.1).tolist() and "quantity" in data.notes[0]


@pytest.mark.parametrize("factor", [1e300, 1e-300])
def test_values_that_arithmetic_cannot_hold(read, factor):
    with pytest.raises(DataError, match=r"column 'y'.*unit"):
        read(csv(bag=BAG, x=X, y=Y * factor))


@pytest.mark.parametrize(
    ("start", "form"),
    [(b"\x89HDF\r\n", "HDF5"), (gzip.compress(b"RDX3\nX\n", mtime=0), "R data"), (b"%PDF-1.7", "PDF")],
)
def test_a_foreign_form_is_named(read, start, form):
    with pytest.raises(DataError, match=form):
        read(start)


def test_a_frame_with_an_index_and_mixed_cells():
    frame = pd.DataFrame({"label": ODD, "x": X.astype(object), "y": Y}, index=pd.Index(NAME, name="bag"))
    frame.iloc[0, 1] = str(X[0])
    assert_is_clean(read_bags(frame))
