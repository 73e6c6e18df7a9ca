"""A file over a limit is refused by name, without first being unpacked."""

import gzip
import subprocess
import sys
import zipfile

import ncompress
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import sparse
from scipy.io import savemat

from milcore import DataError
from milcore.io import Limits
from tests.io.test_formats import FORMS


@pytest.mark.parametrize(
    "form", ["gzip", "excel", "parquet", "relational arff", "sparse text", "matlab cells"]
)
@pytest.mark.parametrize(
    ("limit", "named"),
    [({"bags": 5}, "5 bags"), ({"instances": 9}, "9 instances"), ({"features": 1}, "1 features")],
    ids=str,
)
def test_limits_are_adjustable(read, form, limit, named):
    with pytest.raises(DataError, match=f"limit of {named}"):
        read(FORMS[form](), limits=Limits(**limit))


def test_a_file_just_at_the_limits_is_read(read):
    content = "Title\nbag,label,x\na,1,1\na,1,2\nb,0,3\n"
    assert len(read(content, limits=Limits(len(content) / 1e6 + 1e-7, 3, 2, 1))) == 2


def write_oversized(folder):
    """Small files that unpack past the default limits, each named after the limit that it breaks."""
    block = b"1,1,0.5\n" * 1_250_000
    (folder / "MB.gz").write_bytes(gzip.compress(block) * 300)
    (folder / "MB.Z").write_bytes(ncompress.compress(b"0" * 201_000_000))
    for name, members in {"MB.zip": ["a.csv"], "MB.xlsx": ["sheet1.xml", "[Content_Types].xml"]}.items():
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for member in members:
                archive.writestr(member, block * (21 // len(members) + 1))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(folder / "MB.corner.xlsx")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["GA490000"] = 1
    book.save(folder / "MB.far.xlsx")
    savemat(folder / "MB.mat", {"features": np.zeros((26_000, 1000))}, do_compression=True)
    wide = {"features": sparse.csc_array((400_000, 4000)), "bag_ids": np.ones(400_000)}
    savemat(folder / "MB.sparse.mat", wide, do_compression=True)
    zeros = pa.array(np.zeros(400_000, dtype=np.int8))
    pq.write_table(pa.table({f"f{i}": zeros for i in range(70)}), folder / "MB.parquet")
    text = pa.DictionaryArray.from_arrays(zeros, ["x" * 100_000])
    pq.write_table(pa.table({"bag": text}), folder / "MB.text.parquet", store_schema=False)
    (folder / "MB.svm").write_text("1:1:1 4999:1\n" * 100_000)
    (folder / "features.svm").write_text("1:1:1 99999999999999999999:1\n")
    (folder / "features.gz").write_bytes(gzip.compress(b"1," * 5_000_000) * 19)
    (folder / "instances.gz").write_bytes(gzip.compress(block) * 19)
    (folder / "instances.blank.gz").write_bytes(gzip.compress(b"\n" * 10_000_000) * 19)
    (folder / "bags.csv").write_text("bag,x\n" + "".join(f"{i},0.5\n" for i in range(10_001)))


READ_UNDER_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))
from milcore import DataError, read_bags
for path in sys.argv[1:]:
    try:
        print(read_bags(path))
    except DataError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_oversized_files_are_refused_under_a_2_gb_cap(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    write_oversized(tmp_path)
    paths = sorted(tmp_path.iterdir())
    run = subprocess.run(
        [sys.executable, "-c", READ_UNDER_CAP, *paths], capture_output=True, text=True, check=True
    )
    for path, message in zip(paths, run.stdout.splitlines(), strict=True):
        assert "over the limit" in message and f"0 {path.name.split('.')[0]}" in message, (path.name, message)
