"""The forms that a file may have. A new one is one function, and one row of ``FORMATS``."""

import csv
import io
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import DataError
from milcore.io.archives import zip_form
from milcore.io.arff import read_arff
from milcore.io.arrays import read_matlab, read_numpy
from milcore.io.delimited import blank_as_null, grid_table, read_delimited
from milcore.io.limits import Limits, Reading
from milcore.io.sparse_text import is_sparse_text, read_sparse_text
from milcore.io.table import Table, listing, matrix_table, unique_names

CLOCK = "a clock, which only rises within each bag"
Sheets = dict[str, tuple[int, Callable[[], Table]]]
"""By name, each sheet's size and a function that reads it."""

_NOT_READ = {
    "a Python pickle, which could run code": (b"\x80",),
    "a Julia JLD2 file": (b"HDF5-based Julia", b"Julia data file"),
    "an HDF5 file": (b"\x89HDF",),
    "an R data file (.rda or .rds)": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0"),
    "a PDF document": (b"%PDF-",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "an SQLite database": (b"SQLite format",),
    "an Arrow or Feather file": (b"ARROW1",),
    "a 7z or RAR archive": (b"7z\xbc\xaf", b"Rar!\x1a"),
}
# A table of numbers has too few letters to tell one code page from another, so the others must be named.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def parse(content: bytes, how: Reading) -> Table | Sheets:
    """Read a file in the form that its content shows."""
    start = zip_form(content, how.limits) or content[:128]
    if start == b"archive":
        raise DataError("The archive holds another archive. Unpack it, and use the file inside.")
    for name, starts in _NOT_READ.items():
        if start.startswith(starts):
            raise DataError(f"This looks like {name}. It is not read: save the data as CSV or Parquet.")
    return next(form for form in FORMATS if re.match(form.start, start, re.DOTALL)).read(content, how)


def read_text(content: bytes, how: Reading) -> Table:
    """Read ARFF, sparse or delimited text."""
    from charset_normalizer import from_bytes

    # With next to nothing to judge as prose, what counts is that the whole decodes. Judged in full, UTF-8
    # with minus signs looks messier than its garbled Windows reading.
    guess = partial(from_bytes, steps=1, chunk_size=1, threshold=10, preemptive_behaviour=False)
    encoding = how.encoding or getattr(guess(content, cp_isolation=_ENCODINGS).best(), "encoding", "utf-8")
    try:
        top = (line.strip("\ufeff \t") for line in content[:100_000].decode(encoding, "ignore").splitlines())
        head = [line[:1000] for line in top if line and line[0] not in "%#"][:20]
        reader = read_arff
        if not "".join(head).lower().startswith("@relation"):
            check_extent(content, how.limits)
            reader = read_sparse_text if is_sparse_text(head) else read_delimited
        table = reader(read_lines(content, encoding), how.limits)
    except UnicodeError:
        tried = how.encoding or "UTF-8, UTF-16 or Windows-1252"
        raise DataError(f"The file is not text in {tried}. Name its encoding, or save it as UTF-8.") from None
    if encoding == "cp1252" and not how.encoding and not content.isascii():
        return table.noting("Read the text as Windows-1252. If letters look wrong, name the file's encoding.")
    return table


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
    """Decode a line at a time, so that the whole text is never held twice."""
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), encoding), 1):
        if "\0" in line:
            raise DataError(f"Row {number} holds a NUL byte. Save a table as CSV, or name its encoding.")
        yield line.lstrip("\ufeff")


def read_fcs(content: bytes, how: Reading) -> Table:
    """Read a cytometer's events on a linear scale. A channel takes its stain's name where it has one."""
    from flowio import FlowData

    opened = partial(FlowData, ignore_offset_error=True, nextdata_offset=0)
    about = opened(io.BytesIO(content), only_text=True)
    how.limits.check_matrix(about.event_count, about.channel_count)
    stains = [stain.strip() for stain in about.pns_labels]
    channels = zip(stains, about.pnn_labels, strict=True)
    names = [stain if stain and stains.count(stain) == 1 else f"{stain} {own}" for stain, own in channels]
    table = matrix_table(opened(io.BytesIO(content)).as_array(), {}, names)
    clock = {} if about.time_index is None else {table.names[about.time_index]: CLOCK}
    notes = ["The values are as stored: no spillover matrix is applied."]
    if int(about.text.get("nextdata", 0)):
        notes.append("Read the first of the file's data sets.")
    return table.noting(*notes, has_header=True, set_aside=clock, known_roles={"bag": ()})


def read_parquet(content: bytes, how: Reading) -> Table:
    """Read flat columns, once the file's own account of its size is within the limits."""
    from pyarrow.parquet import ParquetFile

    file, limits = ParquetFile(pa.BufferReader(content)), how.limits
    about, fields = file.metadata, file.schema_arrow
    limits.check_matrix(about.num_rows, about.num_columns)
    limits.check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    limits.check_size(about.num_rows * sum(column.length for column in file.schema))
    if nested := [field.name for field in fields if pa.types.is_nested(field.type)]:
        raise DataError(f"The column {listing(nested)} holds lists. Give each feature a column of its own.")
    # Text is read as a dictionary, so that one long value repeated in every row is measured unexpanded.
    packed = ParquetFile(pa.BufferReader(content), read_dictionary=fields.names).read(use_threads=False)
    limits.check_size(sum(_expanded_size(chunk) for column in packed.columns for chunk in column.chunks))
    return _typed_table(packed.columns, packed.column_names)


def read_frame(frame: pd.DataFrame, limits: Limits) -> Table:
    """Take a DataFrame as it is. A named index counts as columns, and so does one of text."""
    limits.check_shape(*frame.shape)
    if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True, drop=set(frame.index.names) <= set(frame.columns))
    columns = [column.infer_objects() for _, column in frame.items()]
    columns = [column.astype("string") if column.dtype == object else column for column in columns]
    has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    names = [" ".join(map(str, np.atleast_1d(name))) if has_header else "" for name in frame.columns]
    return _typed_table([pa.table({"": column})[0] for column in columns], names, has_header)


def _typed_table(columns: list[pa.ChunkedArray], names: list[str], has_header: bool = True) -> Table:
    names = ["index" if name.startswith("__index_level_") else name for name in names]
    cells = pa.table([_plain(column) for column in columns], names=unique_names(names))
    coded = [pa.types.is_dictionary(c.type) and pa.types.is_integer(c.type.value_type) for c in columns]
    declared = tuple(compress(cells.column_names, coded))
    filled = np.flatnonzero(np.any([column.is_valid().to_numpy() for column in cells.columns], axis=0))
    cells = cells.take(filled) if len(filled) < len(cells) else cells
    return Table(cells, filled + 1, has_header=has_header, categories=declared)


def _expanded_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    lengths = pc.binary_length(pc.cast(chunk.dictionary, pa.large_binary()))
    return pc.sum(lengths.take(chunk.indices)).as_py() or 0


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return integers, floats or text, with null for whatever is missing."""
    if pa.types.is_integer(column.type):
        return column
    if pa.types.is_floating(column.type) or pa.types.is_duration(column.type):
        # Each file stores durations in a unit of its own.
        unit = np.timedelta64(1, "s") if pa.types.is_duration(column.type) else np.float64(1)
        return pa.chunked_array([pa.array(column.to_numpy() / unit, pa.float64(), from_pandas=True)])
    if isinstance(column.type, pa.BaseExtensionType):  # Such as UUIDs.
        column = pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
    return pa.chunked_array(blank_as_null(column.cast(pa.string())))


def read_workbook(content: bytes, how: Reading) -> Sheets:
    """Read the visible sheets, and a hidden one that is asked for, through a process with capped memory."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py")), how.part or ""]
    done = subprocess.run(
        [*command, str(how.limits.n_bytes)], input=content, capture_output=True, check=False
    )
    complaint = done.stderr.decode(errors="replace").strip()
    if done.returncode and re.search("memory|limit exceeded", complaint, re.IGNORECASE):
        raise how.limits.error("megabytes")
    if done.returncode:
        raise DataError(f"The workbook cannot be opened ({complaint.rpartition(': ')[2]}).")

    def read(text: str) -> Table:
        return grid_table(enumerate(csv.reader(io.StringIO(text, newline="")), 1), how.limits, "")

    return {name: (len(text), partial(read, text)) for name, text in json.loads(done.stdout).items()}


class Format(NamedTuple):
    start: bytes
    """A pattern for a file's first bytes, or what ``zip_form`` calls it."""
    suffixes: str
    read: Callable[[bytes, Reading], Table | Sheets]


FORMATS = (
    Format(b"workbook$|\xd0\xcf\x11\xe0", ".xlsx .xlsm .xlsb .xls .ods", read_workbook),
    Format(b"arrays$|\x93NUMPY", ".npy .npz", read_numpy),
    Format(b"PAR1", ".parquet", read_parquet),
    Format(b"MATLAB.{120}(IM|MI)", ".mat", read_matlab),
    Format(rb"FCS[23]\.\d ", ".fcs", read_fcs),
    Format(b"", ".csv .tsv .tab .txt .dat .data .svm .libsvm .arff", read_text),
)
SUFFIXES = tuple(" ".join([*(form.suffixes for form in FORMATS), ".gz .bz2 .xz .z .zip"]).split())
"""How the names of readable files end, in lower case."""
