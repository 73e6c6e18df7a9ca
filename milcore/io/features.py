"""The feature columns as one matrix of finite numbers."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.numbers import (
    common_unit,
    decimal_mark,
    has_commas,
    is_text,
    parse_numbers,
    sample_of,
)
from milcore.io.table import Table, counted, quoted

Missing: TypeAlias = Literal["error", "drop", "fill"]


class MissingValuesError(DataError):
    """Cells that are empty, infinite or not numbers. Reading with ``missing`` set gets past them."""


def feature_matrix(table: Table, names: Sequence[str], decimal: str | None, notes: list[str]) -> Array:
    """Rows by features, with NaN wherever there is no finite number."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    columns = [_without_unit(table, name, notes) for name in names]
    marks = [decimal or "."] * len(names)
    if decimal is None and any(map(has_commas, columns)):
        own = [decimal_mark([column]) for column in columns]
        usual = max(".,", key=own.count) if any(own) else table.usual_decimal
        marks = [mark or usual or _without_doubt(table, name) for mark, name in zip(own, names, strict=True)]
        if "," in marks:
            notes.append("Read commas in numbers as decimal marks.")
    values = np.empty((len(table.rows), len(names)))
    for position, (column, mark) in enumerate(zip(columns, marks, strict=True)):
        values[:, position] = parse_numbers(column, mark)
    values[np.isinf(values)] = np.nan
    return values


def _without_unit(table: Table, name: str, notes: list[str]) -> pa.ChunkedArray:
    column = table.cells[name]
    unit = common_unit(sample_of(column)) if is_text(column) else None
    # One cell with a unit among bare numbers may be in another unit than they are.
    if unit is None or 2 * pc.sum(pc.match_substring(column, unit)).as_py() < len(column) - column.null_count:
        return column
    notes.append(f"Read {name!r} as numbers, without the unit {unit!r}.")
    return pc.utf8_trim_whitespace(pc.replace_substring(column, unit, ""))


def _without_doubt(table: Table, name: str) -> str:
    column = table.cells[name]
    if has_commas(column):
        for row in np.flatnonzero(abs(parse_numbers(column, ".") - parse_numbers(column, ",")) > 0)[:1]:
            raise DataError(
                f"Row {table.rows[row]}, column {name!r} has {column[int(row)].as_py()!r}, where the mark "
                "may be for decimals or for thousands. Say whether the decimal mark is ',' or '.'."
            )
    return "."


def mend_missing(
    table: Table,
    names: Sequence[str],
    values: Array,
    missing: Missing,
    fill_with: Array | None,
    notes: list[str],
) -> Array:
    """Fill the gaps in place, or refuse them. Returns which rows are then complete."""
    gaps = np.isnan(values)
    complete = gaps.sum(axis=1) == 0
    if complete.all():
        return complete
    counts = [f"{name!r}: {count:,}" for name, count in zip(names, gaps.sum(axis=0), strict=True) if count]
    by_column = ", ".join(counts[:8]) + (f" and {len(counts) - 8:,} more columns" if counts[8:] else "")
    amount = f"{counted(int(gaps.sum()), 'missing or unusable value')} ({by_column})"
    n_rows = counted(int((~complete).sum()), "row")
    if missing == "drop":
        notes.append(f"Dropped {n_rows} with {amount}.")
        return complete
    if missing == "error":
        row, position = divmod(int(gaps.argmax()), len(names))
        cell = table.cells[names[position]][row].as_py()
        fault = "is empty" if cell is None else f"has {quoted(str(cell))}, which is not a finite number"
        raise MissingValuesError(
            f"Row {table.rows[row]}, column {names[position]!r} {fault}. In all, {amount} in {n_rows}. "
            "Mend the file, or choose to drop those rows or fill the gaps."
        )
    for position in np.flatnonzero(gaps.any(axis=0)).tolist():
        if fill_with is None and gaps[:, position].all():
            raise DataError(f"The column {names[position]!r} holds no numbers, so it cannot be a feature.")
        median = np.nanmedian(values[:, position]) if fill_with is None else fill_with[position]
        values[gaps[:, position], position] = median
    source = "" if fill_with is None else " in the training data"
    notes.append(f"Filled {amount} in {n_rows} with each column's median{source}.")
    return np.ones_like(complete)
