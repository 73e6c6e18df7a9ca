"""Instances with a sheet of bags, one file a bag, groups, and encoded columns."""

import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from milcore import DataError, read_bags
from milcore.cli import main
from milcore.io import Limits, bags_to_csv, read_new_bags
from tests.io.test_writing import ROOT

BAGS = list(np.random.default_rng(0).normal(size=(12, 4, 3)).round(3))
IDS = [f"s{number}" for number in range(12)]
CELLS = pd.DataFrame(np.vstack(BAGS), columns=list("abc")).assign(sample=np.repeat(IDS, 4))
SHEET = pd.DataFrame({"sample": IDS, "patient": [f"p{i // 2}" for i in range(12)], "age": np.arange(12) + 40})
SHEET["diagnosis"] = np.where(np.arange(12) // 2 % 2, "tumour", "benign")
WRITERS = {
    "npy": np.save,
    "csv": lambda path, bag: pd.DataFrame(bag, columns=list("abc")).to_csv(path, index=False),
    "numbered.csv": lambda path, bag: pd.DataFrame(bag).to_csv(path),
    "txt": np.savetxt,
    "parquet": lambda path, bag: pd.DataFrame(bag, columns=list("abc")).to_parquet(path),
}


def write_folder(root, form, by_class=False):
    for name, bag, label in zip(IDS, BAGS, SHEET["diagnosis"], strict=True):
        folder = root / label if by_class else root
        folder.mkdir(parents=True, exist_ok=True)
        WRITERS[form](folder / f"{name}.{form.split('.')[-1]}", bag)
    return root


def assert_is_the_study(data):
    order = [data.ids.index(name) for name in IDS]
    np.testing.assert_allclose(data[order].bags, BAGS)
    assert len(data) == 12 and data.labels[order].tolist() == SHEET["diagnosis"].tolist()


def test_a_sheet_gives_labels_groups_and_the_bag_table():
    data = read_bags(CELLS, bag_table=SHEET[::-1])
    assert_is_the_study(data)
    assert data.groups.tolist() == SHEET["patient"].tolist() and "'patient' stay together" in data.notes[-1]
    assert data.bag_table.to_dict("list") == SHEET[["patient", "age"]].to_dict("list")
    assert read_bags(CELLS, bag_table=SHEET, group=False).groups is None
    assert read_bags(CELLS, bag_table=SHEET, label="age").labels.tolist() == list(range(40, 52))


def test_the_sheet_settles_the_bag_column():
    assert_is_the_study(read_bags(CELLS.merge(SHEET[["sample", "patient"]]), bag_table=SHEET))


def test_ids_that_do_not_join_are_named():
    sheet = SHEET.replace({"sample": {"s3": "s33"}})
    with pytest.raises(DataError, match=r"'s3'.*'s33'"):
        read_bags(CELLS, bag_table=sheet)
    data = read_bags(CELLS, bag_table=sheet, missing="drop")
    assert len(data) == 11 and "'s33'" in " ".join(data.notes)
    with pytest.raises(DataError, match="more than one row for 's0'"):
        read_bags(CELLS, bag_table=SHEET.iloc[[*range(12), 0]])
    with pytest.raises(DataError, match="No column of the bag table holds"):
        read_bags(CELLS, bag_table=SHEET.drop(columns="sample"))


def test_two_labels_that_disagree_are_a_question():
    cells = CELLS.assign(diagnosis="benign")
    with pytest.raises(DataError, match=r"'diagnosis', 'diagnosis \(bag table\)'"):
        read_bags(cells, bag_table=SHEET)


def test_whole_bag_columns_of_a_long_table():
    long = CELLS.merge(SHEET)
    data = read_bags(long, bag="sample")
    assert data.feature_names == ["a", "b", "c", "age"] and list(data.bag_table) == ["patient", "age"]
    assert any("'age'" in note and "may be a target" in note for note in data.notes)
    assert "age" in read_bags(long, bag="sample", features=list("abc")).bag_table
    with pytest.raises(DataError, match="cannot be the group"):
        read_bags(long, bag="sample", group="a")


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.filterwarnings("ignore:Left out")
def test_one_file_a_bag(tmp_path, form):
    folder = write_folder(tmp_path / "flat", form)
    assert_is_the_study(read_bags(folder, bag_table=SHEET))
    assert_is_the_study(read_bags(write_folder(tmp_path / "sorted", form, by_class=True)))
    SHEET.assign(sample=[f"data\\{name}.csv" for name in IDS]).to_csv(folder / "sheet.csv", index=False)
    assert_is_the_study(read_bags(folder))
    assert_is_the_study(read_bags(list(folder.iterdir())))
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    assert_is_the_study(read_bags(tmp_path / "study.zip"))


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [("", "is empty"), ("sample,label\n", "no rows of data"), ("sample,label\ns0\0,1\n", "NUL byte")],
)
def test_a_sheet_that_cannot_be_read_is_named_with_the_cause(tmp_path, sheet, cause):
    CELLS.to_csv(tmp_path / "cells.csv", index=False)
    (tmp_path / "labels.csv").write_text(sheet)
    data = read_bags(tmp_path)
    assert data.labels is None and any("'labels.csv'" in note and cause in note for note in data.notes)


def test_faults_in_a_folder_name_the_file(tmp_path):
    folder = write_folder(tmp_path, "csv")
    (folder / "s5.csv").write_text("a,b,c\n1,2,3\n1,,3\n")
    with pytest.raises(DataError, match="Row 3 of 's5', column 'b'"):
        read_bags(folder)
    (folder / "s5.csv").write_text("a,b\n1.5,2.5\n")
    with pytest.raises(DataError, match=r"'s5\.csv' differs.*'c'"):
        read_bags(folder)


@pytest.mark.parametrize("limit", [{"instances": 20}, {"bags": 11}, {"megabytes": 0.001}], ids=str)
def test_limits_hold_for_the_total(tmp_path, limit):
    with pytest.raises(DataError, match="over the limit"):
        read_bags(write_folder(tmp_path, "npy"), limits=Limits(**limit))


def test_numpy_archives_and_no_pickles(read):
    def saved(**arrays):
        np.savez(file := BytesIO(), **arrays)
        return file.getvalue()

    labels = SHEET["diagnosis"].to_numpy(str)
    assert_is_the_study(read(saved(bags=np.array(BAGS), ids=IDS, y=labels)))
    assert_is_the_study(read(saved(**dict(zip(IDS, BAGS, strict=True)), labels=labels)))
    assert_is_the_study(read(saved(X=np.vstack(BAGS), bag_ids=np.repeat(IDS, 4), y=np.repeat(labels, 4))))
    with pytest.raises(DataError, match="pickled"):
        read(saved(bags=np.array([BAGS[0], BAGS[1][:2]], dtype=object)))


def test_a_new_file_may_be_one_bag(tmp_path):
    for form in ("npy", "csv"):
        folder = write_folder(tmp_path / form, form)
        new = read_new_bags(folder / f"s1.{form}", read_bags(folder))
        assert new.ids == ["s1"] and new.bags[0].tolist() == BAGS[1].tolist()


def test_partly_labelled_new_bags():
    known = read_bags(CELLS, bag_table=SHEET, positive="benign")
    new = read_new_bags(CELLS, known, bag_table=SHEET[:3])
    assert new.labels is None and new.bag_table["known label"].tolist() == [1, 1, 0, *[None] * 9]


SALES = """customer,date,kind,amount,refund,region,left
ann,2024-01-01,food,10,no,north,yes
ann,2024-01-11,Toys,,yes,north,yes
bob,,food,30,no,south,no
bob,2024-01-02,toys,50,no,south,no
cy,2024-01-03,,70,no,south,no
cy,2024-01-03,food,n/a,no,south,no
"""


def test_encode_makes_features_of_categories_dates_and_gaps(read):
    data = read(SALES, encode=True)
    columns = dict(zip(data.feature_names, np.vstack(data.bags).T.tolist(), strict=True))
    assert columns == {
        "date (days into the bag)": [0, 10, 0, 0, 0, 0],
        "date is missing": [0, 0, 1, 0, 0, 0],
        "kind=food": [1, 0, 1, 0, 0, 1],
        "kind is missing": [0, 0, 0, 0, 1, 0],
        "amount": [10, 40, 30, 50, 70, 40],
        "amount is missing": [0, 1, 0, 0, 0, 1],
        "refund=yes": [0, 1, 0, 0, 0, 0],
    }
    assert data.labels.tolist() == ["yes", "no", "no"] and list(data.bag_table) == ["region"]
    with pytest.raises(DataError, match="Row 4, column 'amount' has '3o'"):
        read(SALES.replace("30", "3o"), encode=True)


def test_new_bags_get_the_same_encoding_even_after_a_download(read):
    known = read(SALES, encode=True)
    for like in (known, read(bags_to_csv(known))):
        content = b"refund,amount,kind,date\nno,10,food,1.1.2024\nyes,,TOYS,11.01.2024\nno,5,cars,\n"
        new = read_new_bags(BytesIO(content), like)
        assert new.bags[0].tolist() == [*known.bags[0].tolist(), [0, 1, 0, 0, 5, 0, 0]]
        assert "'cars'" in " ".join(new.notes)


def test_dates_that_could_be_either_way_are_refused(read):
    content = "bag,day\na,01/02/2024\na,03/02/2024\nb,{}/2024\n"
    assert np.diff(read(content.format("13/02"), encode=True).bags[0][:, 0]) == 2
    assert np.diff(read(content.format("02/13"), encode=True).bags[0][:, 0]) == 60
    with pytest.raises(DataError, match="day or the month"):
        read(content.format("02/02"), encode=True)


def test_the_sample_study():
    data = read_bags(ROOT / "sample_data" / "blood_study")
    assert (len(data), len(set(data.groups)), list(data.bag_table)) == (60, 30, ["patient", "run", "age"])
    assert len(read_new_bags(ROOT / "sample_data" / "blood_study_new.csv", data)) == 8


def test_the_command_line(tmp_path, capsys):
    SHEET.replace("benign", "well").replace("tumour", "disease").replace("well", "healthy").to_csv(
        tmp_path / "s.csv"
    )
    command = ["inspect", str(write_folder(tmp_path / "bags", "npy")), "--bag-table", str(tmp_path / "s.csv")]
    assert main(command) == 0
    said = capsys.readouterr().out
    assert "Groups: 6, by 'patient'" in said and "Positive class: 'disease'" in said
    assert main([*command, "--no-group", "--positive", "healthy"]) == 0
    said = capsys.readouterr().out
    assert "Groups" not in said and "positive if 'healthy'" in said
    assert main([*command, "--limit", "bags=3"]) == 1
    said = capsys.readouterr().err
    assert "--limit bags=N" in said and "Limits(" not in said


def sheet_with(odd):
    ids = [f"p{number}" for number in range(12)]
    instances = pd.DataFrame({"bag": np.repeat(ids, 3), "x": np.arange(36) / 7})
    sheet = pd.DataFrame({"bag": ids, "status": ["ill", "healthy"] * 6})
    sheet.loc[4, "status"] = odd
    return read_bags(instances, bag_table=sheet)


@pytest.mark.parametrize("odd", ["ill.", "Ill,", "'ill'", "healthy ;"])
def test_a_stray_mark_in_the_sheets_label_is_named(odd):
    with pytest.raises(DataError, match=r"Bag 'p4' has .* in column 'status', beside . bags with"):
        sheet_with(odd)


@pytest.mark.parametrize("third", ["helthy", "about 0", "ill+"])
def test_a_third_class_of_one_bag_is_kept_and_named(third):
    data = sheet_with(third)
    assert data.labels[4] == third and f"may be a slip: '{third}' in bag 'p4'." in " ".join(data.notes)
    assert "slip" not in " ".join(sheet_with("ill").notes)


def test_a_sheet_may_name_the_slides_that_the_files_were_made_from(tmp_path):
    for number in range(6):
        np.save(tmp_path / f"slide_{number}.npy", np.full((3, 2), number + 0.5))
    rows = [f"slide_{number}.svs,{number % 2}" for number in reversed(range(6))]
    (tmp_path / "labels.csv").write_text("\n".join(["slide,label", *rows]))
    assert read_bags(tmp_path).labels.tolist() == [0, 1] * 3
