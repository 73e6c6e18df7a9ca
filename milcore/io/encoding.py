"""Categories, dates and gaps as features.

A new feature's name says how it is made, as in ``colour=red``. So the training data's names are all that
new bags need to get the same encoding, also after a download or a view file.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.columns import Column
from milcore.io.features import mend_missing
from milcore.io.limits import Limits
from milcore.io.numbers import MISSING, is_word
from milcore.io.table import Table, listing

DAYS, IS_MISSING = " (days since 1970)", " is missing"
_MOST_CATEGORIES = 30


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
    found = (
        table.get(name) for name in (feature.removesuffix(DAYS).removesuffix(IS_MISSING), *before_equals)
    )
    return next(filter(None, found), None)


def with_encoded(table: Table, features: Sequence[str]) -> Table:
    """The table with a column for each of these features."""
    from sklearn.preprocessing import OneHotEncoder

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
            encoder = OneHotEncoder(categories=[known], handle_unknown="ignore", sparse_output=False)
            flags = encoder.fit_transform(found[:, None])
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
