"""The feature columns as one matrix of finite numbers, with categories, dates and gaps encoded if wanted.

An encoded feature's name says how it is made, as in ``colour=red``. So the training data's names are all that
new bags need to get the same encoding, also after a download or a view file.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError, check_name
from milcore.io.columns import Column
from milcore.io.limits import Limits, QuestionError
from milcore.io.numbers import MISSING, common_unit, decimal_mark, has_commas, is_text, is_word, parse_numbers
from milcore.io.table import Table, counted, listing, quoted

Missing: TypeAlias = Literal["error", "drop", "fill"]
# Well inside what a BagSet takes, so that the error here can name the file's row.
_LARGEST = 1e100

DAYS, IS_MISSING = " (days since 1970)", " is missing"
_MOST_CATEGORIES = 30


def feature_matrix(table: Table, names: Sequence[str], decimal: str | None, notes: list[str]) -> Array:
    """Rows by features, with NaN wherever there is no finite number."""
    check_name(decimal, (".", ",", None), "decimal")
    columns = [_without_unit(table, name, notes) for name in names]
    marks = [decimal or "."] * len(names)
    if decimal is None and (table.separator != "," or any(map(has_commas, columns))):
        own = [decimal_mark(column if table.separator else _text_cells(column)) for column in columns]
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
    if not is_text(column):
        return column
    return column.filter(pc.invert(pc.match_substring_regex(column, r"^-?\d+\.\d+(e|$)")))


def _without_unit(table: Table, name: str, notes: list[str]) -> pa.ChunkedArray:
    column = table.cells[name]
    unit = common_unit(Column(table, name).sample) if is_text(column) else None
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
    table: Table, names: list[str], values: Array, missing: Missing, fill_with: Array | None, notes: list[str]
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


def encoded(table: Table, columns: list[str], limits: Limits, notes: list[str]) -> tuple[Table, list[str]]:
    """The table with the features that these columns become, and all their names."""
    features = [name for column in columns for name in _feature_names(Column(table, column))]
    if not (made := [name for name in features if name not in columns]):
        return table, features
    limits.check_matrix(len(table.rows), len(made))
    wider = with_encoded(table, made)
    notes += [f"Encoded categories, dates and gaps as {listing(made, 8)}.", *wider.notes[len(table.notes) :]]
    return wider, features


def _feature_names(column: Column) -> list[str]:
    """The features that a column becomes. Rare categories get none, and nor does the no of yes and no."""
    flag = [column.name + IS_MISSING] if _gaps(column).any() else []
    if column.is_numeric or column.is_date:
        return [column.name + DAYS if column.is_date else column.name, *flag]
    counts = np.bincount(column.classes[column.classes >= 0])
    kept = np.sort(np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES])[-1 if column.is_yes_or_no else 0 :]
    return [*(f"{column.name}={category}" for category in column.class_values[kept]), *flag]


def source_of(feature: str, table: Table) -> str | None:
    """The column that a feature of this name is made from."""
    before_equals = [feature[:i] for i, letter in enumerate(feature) if letter == "="]
    bare = feature.removesuffix(DAYS).removesuffix(IS_MISSING)
    return next(filter(None, map(table.get, [bare, *before_equals])), None)


def with_encoded(table: Table, features: Sequence[str]) -> Table:
    """The table with a column for each of these features."""
    sources = {feature: source_of(feature, table) for feature in features}
    made: dict[str, Array] = {}
    notes = []
    for name in filter(None, dict.fromkeys(sources.values())):
        column = Column(table, name)
        own = [feature for feature in features if sources[feature] == name]
        made |= {feature: _gaps(column) * 1.0 for feature in own if feature.endswith(IS_MISSING)}
        made |= {feature: _days(column) for feature in own if feature.endswith(DAYS)}
        if own := [feature for feature in own if feature not in made]:
            known = [feature.split("=", name.count("=") + 1)[-1].casefold() for feature in own]
            found = np.array([*(str(value).casefold() for value in column.class_values), ""], dtype=object)
            flags = (found[:, None] == known).astype(float)
            made |= {feature: flags[column.classes, j] for j, feature in enumerate(own)}
            if not column.is_yes_or_no and (rare := column.class_values[~flags[:-1].any(axis=1)].tolist()):
                notes.append(f"In {name!r}, these rare or new categories have no feature: {listing(rare)}.")
    return table.with_columns(made, *notes)


def refuse_typos(table: Table, features: list[str], values: Array) -> None:
    """Gaps are filled, but a mistyped number is no gap."""
    columns = np.flatnonzero(np.isnan(values).any(axis=0))
    names, typed = [features[j] for j in columns], values[:, columns]
    for j, name in enumerate(names):
        typed[_gaps(Column(table, name)), j] = 0
    mend_missing(table, names, typed, "error", None, [])


def _gaps(column: Column) -> Array:
    """Where a cell is empty, or says that the value is missing."""
    if not column.is_numeric and not column.is_date:
        return column.classes < 0
    cells = column.table.cells[column.name].to_pandas()
    marks = False if pd.api.types.is_numeric_dtype(cells) else cells.str.casefold().isin(MISSING)
    return (cells.isna() | marks).to_numpy()


def _days(column: Column) -> Array:
    texts = pd.Series([text if is_word(text) else None for text in column.distinct], dtype=object)

    def read(**how: object) -> Array:
        times = pd.to_datetime(texts, errors="coerce", utc=True, **how)
        return ((times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)

    days = read(format="ISO8601")
    if np.isnan(days[texts.notna()]).any():
        # Only a number above 12 shows whether the day or the month comes first. With points, the day does.
        parts = texts.str.extract(r"^(\d\d?)([-/.])(\d\d?)\2").dropna()
        first, second = parts[0].astype(int), parts[2].astype(int)
        day_first, month_first = (first > 12).any() or (parts[1] == ".").any(), (second > 12).any()
        if day_first == month_first and (first != second).any():
            raise DataError(
                f"In column {column.name!r}, {texts[(first != second).idxmax()]!r} may have the day or the "
                "month first. Write the dates as 2024-03-31, or leave the column out."
            )
        days = np.where(np.isnan(days), read(format="mixed", dayfirst=bool(day_first)), days)
    for bad in np.flatnonzero(np.isnan(days) & texts.notna())[:1]:
        place = column.table.place(int(np.argmax(column.codes == bad)))
        raise DataError(f"{place}, column {column.name!r} has {texts[bad]!r}, which is not a date.")
    return np.append(days, np.nan)[column.codes]
