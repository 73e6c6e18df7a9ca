"""The feature columns as one matrix of finite numbers."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.limits import QuestionError
from milcore.io.numbers import common_unit, decimal_mark, has_commas, is_text, parse_numbers, sample_of
from milcore.io.table import Table, counted, quoted

Missing: TypeAlias = Literal["error", "drop", "fill"]
# Distances square the values, and the squares of numbers past this, or below its inverse, do not fit a float.
_LARGEST = 1e100


def feature_matrix(table: Table, names: Sequence[str], decimal: str | None, notes: list[str]) -> Array:
    """Rows by features, with NaN wherever there is no finite number."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    columns = [_without_unit(table, name, notes) for name in names]
    marks = [decimal or "."] * len(names)
    if decimal is None and (table.separator != "," or any(map(has_commas, columns))):
        own = [decimal_mark([column if table.separator else _text_cells(column)]) for column in columns]
        usual = max(".,", key=own.count) if any(own) else None
        marks = [mark or usual or _without_doubt(table, name) for mark, name in zip(own, names, strict=True)]
        if "," in marks:
            notes.append("Read commas in numbers as decimal marks.")
    values = np.empty((len(table.rows), len(names)))
    for position, (column, mark) in enumerate(zip(columns, marks, strict=True)):
        values[:, position] = parse_numbers(column, mark)
    values[np.isinf(values)] = np.nan
    sizes = np.fmax(np.fmax.reduce(values), -np.fmin.reduce(values))
    for position in np.flatnonzero((sizes > _LARGEST) | ((sizes > 0) & (sizes < 1 / _LARGEST)))[:1]:
        row = np.nanargmax(abs(values[:, position]))
        raise DataError(
            f"{table.place(int(row))}, column {names[position]!r} has {values[row, position]:g}. Change its "
            f"unit: distances need a column's largest value to lie between {1 / _LARGEST:g} and {_LARGEST:g}."
        )
    return values


def _text_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A workbook's number cells come with points, which says nothing about its text cells."""
    return (
        column.filter(pc.invert(pc.match_substring_regex(column, r"^-?\d+\.\d+(e|$)")))
        if is_text(column)
        else column
    )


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
    if has_commas(column) and table.separator == ";":
        return ","  # Spreadsheets use semicolons just where the comma is taken by the decimals.
    with_point = parse_numbers(column, ".")
    hundreds = ((with_point >= 100) & (with_point % 1 == 0)).any()
    if has_commas(column) or table.separator == ";" or (table.separator != "," and hundreds):
        for row in np.flatnonzero(abs(with_point - parse_numbers(column, ",")) > 0)[:1].tolist():
            raise QuestionError(
                f"{table.place(row)}, column {name!r} has {column[row].as_py()!r}, where the mark "
                "may be for decimals or for thousands. Say whether the decimal mark is ',' or '.'.",
                "decimal",
                ".,",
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
        raise QuestionError(
            f"{table.place(row)}, column {names[position]!r} {fault}. In all, {amount} in {n_rows}. "
            "Mend the file, or choose to drop those rows or fill the gaps.",
            "missing",
            ["drop", "fill"],
        )
    for position in np.flatnonzero(gaps.any(axis=0)).tolist():
        if fill_with is None and gaps[:, position].all():
            raise DataError(f"The column {names[position]!r} holds no numbers, so it cannot be a feature.")
        median = np.nanmedian(values[:, position]) if fill_with is None else fill_with[position]
        values[gaps[:, position], position] = median
    source = "" if fill_with is None else " in the training data"
    notes.append(f"Filled {amount} in {n_rows} with each column's median{source}.")
    return np.ones_like(complete)
