"""One file's table, by the form that its content shows: text, a workbook, Parquet, or else a DataFrame."""

import csv
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import DataError
from milcore.io.archives import among_parts, zip_form
from milcore.io.arff import read_arff
from milcore.io.arrays import read_matlab, read_numpy
from milcore.io.delimited import grid_table, read_delimited
from milcore.io.limits import Limits
from milcore.io.sparse_text import is_sparse_text, read_sparse_text
from milcore.io.table import Table, listing, unique_names

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    "a Python pickle, which could run code": (b"\x80",),
    "a Julia JLD2 file": (b"HDF5-based Julia", b"Julia data file"),
    "an HDF5 file": (b"\x89HDF",),
    "an R data file (.rda or .rds)": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0"),
    "a PDF document": (b"%PDF-",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "a flow cytometry (FCS) file": (b"FCS2.0 ", b"FCS3.0 ", b"FCS3.1 ", b"FCS3.2 "),
    "an SQLite database": (b"SQLite format",),
    "an Arrow or Feather file": (b"ARROW1",),
    "a 7z or RAR archive": (b"7z\xbc\xaf", b"Rar!\x1a"),
}

# A table of numbers has too few letters to tell one code page from another, so the others must be named.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def parse(content: bytes, part: str | None, encoding: str | None, limits: Limits) -> Table:
    form = zip_form(content, limits)
    if form == "archive":
        raise DataError("The archive holds another archive. Unpack it, and use the file inside.")
    if form == "workbook" or content.startswith(_OLD_EXCEL):
        return read_workbook(content, part, limits)
    if form == "arrays" or content.startswith(b"\x93NUMPY"):
        return read_numpy(content, part, limits)
    if content.startswith(b"PAR1"):
        return read_parquet(content, limits)
    if content.startswith(b"MATLAB") and content[126:128] in (b"IM", b"MI"):
        return read_matlab(content, part, limits)
    for name, starts in _NOT_READ.items():
        if content.startswith(starts):
            raise DataError(f"This looks like {name}. It is not read: save the data as CSV or Parquet.")
    found = find_encoding(content, encoding)
    meant = (line.strip("\ufeff \t") for line in content[:100_000].decode(found, "ignore").splitlines())
    head = [line[:1000] for line in meant if line and line[0] not in "%#"][:20]
    reader = read_arff
    if not "".join(head).lower().startswith("@relation"):
        check_extent(content, limits)
        reader = read_sparse_text if is_sparse_text(head) else read_delimited
    table = reader(read_lines(content, found), limits)
    if found == "cp1252" and not encoding and not content.isascii():
        return table.noting("Read the text as Windows-1252. If letters look wrong, name the file's encoding.")
    return table


def find_encoding(content: bytes, given: str | None) -> str:
    from charset_normalizer import from_bytes

    tried = [given] if given else _ENCODINGS
    # With next to nothing to judge as prose, what counts is that the whole decodes. Judged in full, UTF-8
    # with minus signs looks messier than its garbled Windows reading.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=10, cp_isolation=tried, preemptive_behaviour=False
    ).best()
    if match is None:
        raise DataError(
            f"The file is not text in {given or 'UTF-8, UTF-16 or Windows-1252'}, and no other known form. "
            "Name its encoding, or save it as UTF-8 CSV."
        )
    return match.encoding


def check_extent(content: bytes, limits: Limits) -> None:
    """Refuse text that is plainly too long or too wide, by counts that take no parsing."""
    n_lines = 1 + max(content.count(b"\n"), content.count(b"\r"))
    if n_lines > limits.instances:
        # Blank lines are no instances, but a file of little else must not take minutes.
        limits.check_shape(n_lines // 4, 0)
        with_digits = islice(re.finditer(rb"\d[^\r\n]*", content), limits.instances + 2000)
        limits.check_shape(sum(1 for _ in with_digits), 0)
    limits.check_shape(0, max(map(content.count, (b",", b";", b"\t"))) // (3 * n_lines))


def read_lines(content: bytes, encoding: str) -> Iterator[str]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), encoding), 1):
        if "\0" in line:
            raise DataError(f"Row {number} holds a NUL byte. Save a table as CSV, or name its encoding.")
        yield line.lstrip("\ufeff")


def read_parquet(content: bytes, limits: Limits) -> Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(content))
    about, fields = file.metadata, file.schema_arrow
    limits.check_count("instances", about.num_rows)
    limits.check_matrix(about.num_rows, about.num_columns)
    limits.check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    limits.check_size(about.num_rows * sum(column.length for column in file.schema))
    nested = [field.name for field in fields if pa.types.is_nested(field.type)]
    if nested:
        raise DataError(f"The column {listing(nested)} holds lists. Give each feature a column of its own.")
    # Text is read as a dictionary, so that one long value repeated in every row is measured unexpanded.
    packed = ParquetFile(pa.BufferReader(content), read_dictionary=fields.names).read(use_threads=False)
    limits.check_size(sum(_expanded_size(chunk) for column in packed.columns for chunk in column.chunks))
    return _typed_table(packed.columns, packed.column_names)


def read_frame(frame: pd.DataFrame, limits: Limits) -> Table:
    """A named index counts as columns, and so does one of text."""
    limits.check_shape(*frame.shape)
    if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True, drop=set(frame.index.names) <= set(frame.columns))
    columns = [column.infer_objects() for _, column in frame.items()]
    columns = [column.astype("string") if column.dtype == object else column for column in columns]
    has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    names = [str(name) * has_header for name in frame.columns]
    return _typed_table([pa.table({"": column})[0] for column in columns], names, has_header)


def _typed_table(columns: list[pa.ChunkedArray], names: list[str], has_header: bool = True) -> Table:
    names = ["index" if name.startswith("__index_level_") else name for name in names]
    cells = pa.table([_plain(column) for column in columns], names=unique_names(names))
    return Table(cells, np.arange(1, len(cells) + 1), has_header=has_header)


def _expanded_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    lengths = pc.binary_length(pc.cast(chunk.dictionary, pa.large_binary()))
    return pc.sum(lengths.take(chunk.indices)).as_py() or 0


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Integers, floats or text, with null for whatever is missing."""
    if pa.types.is_integer(column.type):
        return column
    if pa.types.is_floating(column.type):
        return pa.chunked_array([pa.array(column.to_numpy().astype(float), from_pandas=True)])
    if isinstance(column.type, pa.BaseExtensionType):  # Such as UUIDs.
        column = pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
    text = pc.utf8_trim_whitespace(pc.cast(column, pa.string()))
    return pa.chunked_array(pc.if_else(pc.equal(text, ""), None, text))


def read_workbook(content: bytes, sheet: str | None, limits: Limits) -> Table:
    """The named sheet, or else the one with the most numbers."""
    program, memory = Path(__file__).with_name("sheet_to_csv.py"), 300_000_000 + 4 * limits.n_bytes
    command = [sys.executable, "-P", str(program), str(memory), sheet or ""]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            with process.stdin:
                process.stdin.write(content)
            about = json.loads(process.stdout.readline() or "null")
            if about:
                limits.check_shape(*about["shape"])
            text = process.stdout.read(limits.n_bytes + 1)
            limits.check_size(len(text))
            complaint = process.stderr.read().decode(errors="replace").strip()
            failed = process.wait()
        finally:
            process.kill()
    if failed and re.search("memory|limit exceeded", complaint, re.IGNORECASE):
        raise limits.error("megabytes")
    if failed:
        raise DataError(f"The workbook cannot be opened ({complaint.rpartition(': ')[2]}).")
    if sheet and sheet != about["chosen"]:
        raise DataError(f"There is no sheet {sheet!r}. The sheets are {listing(about['sheets'])}.")
    rows = csv.reader(io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=""))
    with among_parts("sheet", about["chosen"], about["sheets"]) as marked:
        return marked(grid_table(enumerate(rows, 1), limits, ""))
