"""Tables whose columns have types: Parquet files and DataFrames."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.table import Table, listing, unique_names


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
