"""A table as people save or type it gives the clean result."""

import numpy as np
import pytest

from milcore import DataError

CLEAN = """bag,label,mass,size
007,yes,1.5,-2.25
007,yes,2.5,3.75
7,no,1234.5,0.5
7,no,4.25,6.5
Café,yes,7.5,8.25
"""
HEADER, *LINES = CLEAN.splitlines()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def joined(*lines):
    return "\n".join(lines) + "\n"


SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": joined(*("".join(f"{cell:>9}" for cell in line.split(",")) for line in CLEAN.splitlines())),
    "decimal commas": EUROPEAN,
    "decimal commas with tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas in quotes": joined(*('"' + x.replace(";", '","') + '"' for x in EUROPEAN.splitlines())),
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u00a0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "minus sign": CLEAN.replace("-", "−"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "units in cells": joined(HEADER, *(f"{line} mm" for line in LINES)),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": EUROPEAN.encode("cp1252"),
    "combining accent": CLEAN.replace("é", "e\u0301"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "Results, week 3, line 2, night shift\n\n" + CLEAN,
    "title and decimal commas": "Results of week 3;;;\n;;;\n" + EUROPEAN,
    "metadata": "Batch,17\nExported,2024\n" + CLEAN,
    "comments": joined("# made by hand, in haste", HEADER, *LINES[:2], "# second bag", *LINES[2:]),
    "commented header": "# " + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "units row": joined(HEADER, ",,mg,mm", *LINES),
    "two header rows": joined("About,,Measured,", HEADER, *LINES),
    "repeated header": joined(HEADER, *LINES[:2], HEADER, *LINES[2:]),
    "total and footnote": CLEAN + "Total,,1250.25,16.75\nSource: the lab\n",
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("bag,label", " BAG ,Label").replace("yes,2", "YES ,2").replace("yes", "Yes"),
    "pandas index": joined("," + HEADER, *(f"{i},{line}" for i, line in enumerate(LINES))),
    "pandas index twice": joined(",Unnamed: 0," + HEADER, *(f"{i},{i},{x}" for i, x in enumerate(LINES))),
    "R row names": joined(HEADER, *(f"{i},{line}" for i, line in enumerate(LINES, 1))),
    "instance ids": joined("instance_id," + HEADER, *(f"{i * 7},{line}" for i, line in enumerate(LINES))),
    "scattered": joined(HEADER, *(LINES[i] for i in (0, 2, 4, 1, 3))),
    "label on the first row": CLEAN.replace("yes,2.5", ",2.5").replace("no,4", ",4"),
    "merged cells": CLEAN.replace("007,yes,2.5", ",,2.5").replace("7,no,4", ",,4"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_spelling_gives_the_clean_result(read, content):
    data = read(content)
    assert data.ids == ["007", "7", "Café"]
    assert data.labels.tolist() == ["yes", "no", "yes"]
    assert data.feature_names == ["mass", "size"]
    assert [bag.tolist() for bag in data] == [
        [[1.5, -2.25], [2.5, 3.75]],
        [[1234.5, 0.5], [4.25, 6.5]],
        [[7.5, 8.25]],
    ]


@pytest.mark.parametrize(
    ("spelling", "said"),
    [
        ("title", "row 1"),
        ("total and footnote", "row 7, 8"),
        ("decimal commas", "decimal"),
        ("units in cells", "'mm'"),
        ("letter case", "'YES'"),
        ("pandas index", "row number"),
        ("merged cells", "bag above"),
        ("windows", "Windows-1252"),
    ],
)
def test_nothing_changes_without_a_note(read, spelling, said):
    assert said in " ".join(read(SPELLINGS[spelling]).notes)
    assert read(CLEAN).notes == ()


@pytest.mark.parametrize("name", ["sample", "bag", "label", "#1", "Total", "NA"])
def test_a_bag_may_be_called_anything(read, name):
    assert read(CLEAN.replace("007", name)).sizes.tolist() == [2, 2, 1]
    assert read(CLEAN.replace("007,yes,1.5", f"{name},yes,1.5")).ids == [name, "007", "7", "Café"]


def test_a_first_row_of_bad_cells_is_not_taken_for_units(read):
    with pytest.raises(DataError, match="Row 2, column 'mass'"):
        read(CLEAN.replace("1.5,-2.25", "low,low"))


def test_rows_are_those_of_the_file(read):
    data = read(joined("Title", "", HEADER, LINES[0], LINES[2], "", LINES[1]))
    assert [rows.tolist() for rows in data.rows] == [[4, 7], [5]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "µ°€", "é"])
def test_one_accent_at_the_end_of_a_long_file(read, name, encoding):
    assert read(("bag,x\n" + "a,1.25\n" * 40_000 + f"{name},2\n").encode(encoding)).ids == ["a", name]


def test_utf8_full_of_signs_is_not_taken_for_windows_text(read):
    assert read("−,bag\n" + "−7.48,😀\n" * 50).ids == ["😀"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "shift_jis"])
def test_other_encodings_can_be_named(read, encoding):
    assert read("bag,x\nПартия,1\n".encode(encoding), encoding=encoding).ids == ["Партия"]


def test_a_comma_that_could_be_either_is_asked_about(read):
    content = 'bag,x\na,"1,234"\nb,12\n'
    with pytest.raises(DataError, match=r"Row 2, column 'x'.*decimal"):
        read(content)
    assert read(content, decimal=",").bags[0].item() == 1.234
    assert read(content, decimal=".").bags[0].item() == 1234
    assert read("bag;x;y\na;1.234;0,5\nb;12;1\n").bags[0].tolist() == [[1234, 0.5]]


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "-Infinity", "n/a", "about 3", "1e999", "3 kg"])
def test_a_bad_cell_is_named_and_can_be_dropped_or_filled(read, cell):
    content = CLEAN.replace("4.25", cell)
    with pytest.raises(DataError, match="Row 5, column 'mass'"):
        read(content)
    dropped, filled = read(content, missing="drop"), read(content, missing="fill")
    assert dropped.sizes.tolist() == [2, 1, 1]
    assert "Dropped 1 row with 1 missing" in dropped.notes[0]
    assert filled.bags[1][1, 0] == np.median([1.5, 2.5, 1234.5, 7.5])
    assert "Filled 1 missing" in filled.notes[0]


def test_dropping_a_whole_bag_is_said(read):
    data = read(CLEAN.replace("7.5", "?"), missing="drop")
    assert data.ids == ["007", "7"] and data.labels.tolist() == ["yes", "no"]
    assert "'Café'" in data.notes[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (HEADER, "no rows of data"),
        (CLEAN + "8,no,1,5,2,5\n", "Row 7 has 6 cells"),
        (CLEAN + "8,no,1\n", "Row 7, column 'size' is empty"),
        (CLEAN + ",no,1,2\n", "Row 7, column 'bag' is empty"),
        (CLEAN + "8,,1,2\n", "Row 7, column 'label'"),
        (CLEAN.replace("7,no,4", '"7,no,4'), "Row 5 opens a quotation"),
        ("x,y\n1.5,2.5\n3.5,4.5\n", "no column of bag ids"),
        ("bag,colour\na,red\nb,blue\n", "no column of numbers"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "a picture"),
        (b"\x80\x04\x95\x05", "pickle"),
        (b"\x1f\x8b\x08\x00", "damaged"),
        (b"PK\x03\x04junk", "damaged"),
        (b"PAR1junk", "damaged"),
    ],
)
def test_a_bad_file_gets_its_cause(read, content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)
