"""From columns to features: numbers, categories, dates and gaps, as one matrix."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, BagSet, DataError
from milcore.io.columns import Column, class_key
from milcore.io.dates import as_days, read_days
from milcore.io.limits import QuestionError
from milcore.io.numbers import MISSING, common_unit, decimal_mark, has_commas, is_text, parse_numbers
from milcore.io.roles import MOST_CATEGORIES
from milcore.io.table import Table, counted, listing, quoted
from milcore.plan import CATEGORY, DAYS_BEFORE, DAYS_IN_BAG, GAP, NUMBER, TRANSFORM, Feature, Plan

# Well inside what a BagSet takes, so that the error here can name the file's row.
_LARGEST = 1e100
_SKEWED, _SKEW_ROWS = 3, 2000


def features_of(
    table: Table,
    names: Sequence[str],
    transform: str | Mapping[str, str] | None,
    has_cut_off: bool,
    mark_gaps: bool,
) -> Iterator[Feature]:
    """Yield the features that these columns become."""
    numeric = [name for name in names if table[name].is_numeric and name not in table.categories]
    given = dict.fromkeys(numeric, transform) if isinstance(transform, str) else transform or {}
    transforms = {table.find(name): how for name, how in given.items() if how}
    for name, how in transforms.items():
        if not TRANSFORM.fullmatch(how):
            raise DataError(f"Unknown transform {how!r}. Choose log, arcsinh, or the like of arcsinh/150.")
        if name not in numeric:
            raise DataError(f"The column {name!r} is no feature of numbers, so it takes no {how}.")
    for number, column in enumerate(map(table.__getitem__, names), 1):
        # With no header, features are f1, f2, ... wherever the bag and label columns stand.
        name = f"f{number}" if not table.has_header and column.name.startswith("column ") else column.name
        is_number = (column.is_numeric and column.name not in table.categories) or column.is_empty
        if is_number:
            how = transforms.get(column.name)
            how = "log1p" if how == "log" and (parse_numbers(column.cells) == 0).any() else how
            yield Feature(f"{name} ({how})" if how else name, column.name, transform=how)
        elif column.is_date:
            kind = DAYS_BEFORE if has_cut_off else DAYS_IN_BAG
            yield Feature(f"{name} ({kind})", column.name, kind)
        else:
            counts = np.bincount(column.classes[column.classes >= 0])
            kept = (
                column.class_values[np.sort(np.argsort(-counts, kind="stable")[:MOST_CATEGORIES])]
                .astype(str)
                .tolist()
            )
            against = kept.pop(0) if len(kept) == 2 else None
            yield from (
                Feature(f"{name}={each}", column.name, CATEGORY, None, each, against) for each in kept
            )
        if mark_gaps and _gaps(column).any():
            yield Feature(f"{name} is missing", column.name, GAP)


def find_decimal_mark(table: Table, features: Sequence[Feature], otherwise: str | None = None) -> str | None:
    """Return the mark that most columns show, or None where it cannot matter. Ask if nothing shows it."""
    columns = [table[each.column] for each in features if each.kind == NUMBER]
    columns = [column for column in columns if is_text(column.cells)]
    with_commas = [column for column in columns if has_commas(column.cells)]
    if table.separator == "," and not with_commas:
        return None
    marks = [decimal_mark(column.cells, not table.separator) for column in [*with_commas[:50], *columns[:50]]]
    if any(marks):
        return max(".,", key=marks.count)
    if with_commas and table.separator == ";":
        return ","  # Spreadsheets use semicolons just where the comma is taken by the decimals.
    for column in () if otherwise else columns:
        with_point = parse_numbers(column.cells, ".")
        hundreds = table.separator != "," and ((with_point >= 100) & (with_point % 1 == 0)).any()
        if column in with_commas or table.separator == ";" or hundreds:
            for row in np.flatnonzero(abs(with_point - parse_numbers(column.cells, ",")) > 0)[:1].tolist():
                doubt = f"{table.place(row)}, column {column.name!r} has {column.cells[row].as_py()!r}"
                raise QuestionError(
                    f"{doubt}, where the mark may be for decimals or for thousands.", "decimal", ".,"
                )
    return otherwise


def feature_matrix(table: Table, plan: Plan, bags: Array, notes: list[str]) -> Array:
    """Return rows by features, with NaN wherever there is a gap or no finite number."""
    values = np.empty((len(table.rows), len(plan.features)), order="F")
    for position, feature in enumerate(plan.features):
        column = table[feature.column]
        if feature.kind == NUMBER:
            values[:, position] = _numbers(table, feature, plan.decimal, notes)
        elif feature.kind == GAP:
            values[:, position] = _gaps(column)
        elif feature.kind == CATEGORY:
            is_it = [_is_category(each, feature.category) for each in column.class_values]
            is_filled = plan.missing == "fill" or (plan.encode and plan.missing == "error")
            values[:, position] = np.append(is_it, 0 if is_filled else np.nan)[column.classes]
        else:
            days = read_days(table, column.name, plan.dayfirst, notes)
            if feature.kind == DAYS_IN_BAG:
                days -= pd.Series(days).groupby(bags).transform("min").to_numpy()
            elif feature.kind == DAYS_BEFORE:
                days = as_days(str(plan.as_of)) - days
                if late := int((days <= -1).sum()):
                    notes.append(
                        f"In {column.name!r}, {counted(late, 'date')} after the cut-off count below 0."
                    )
            values[:, position] = days
    for name in dict.fromkeys(each.column for each in plan.features if each.kind == CATEGORY):
        known = [
            value for each in plan.features if each.column == name for value in (each.category, each.against)
        ]
        rare = [
            each
            for each in table[name].class_values.tolist()
            if not any(_is_category(each, k) for k in known)
        ]
        if rare and not table[name].is_yes_or_no:
            notes.append(f"In {name!r}, these rare or new categories have no feature: {listing(rare)}.")
    return values


def _is_category(value: object, category: str | None) -> bool:
    """Compare in any letter case. Yes and Y are one, but the grades N and 0 are not."""
    own, wanted = str(value).casefold(), str(category).casefold()
    return own == wanted or (wanted in ("yes", "true") and class_key(own) == "yes")


def _numbers(table: Table, feature: Feature, decimal: str | None, notes: list[str]) -> Array:
    name, cells = feature.column, table[feature.column].cells
    unit = common_unit(table[name].sample) if is_text(cells) else None
    # One cell with a unit among bare numbers may be in another unit than they are.
    if unit and 2 * pc.sum(pc.match_substring(cells, unit)).as_py() >= len(cells) - cells.null_count:
        notes.append(f"Read {name!r} as numbers, without the unit {unit!r}.")
        cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, ""))
    is_in_doubt = decimal == "," or has_commas(cells)
    values = parse_numbers(
        cells, (is_in_doubt and decimal_mark(cells, not table.separator)) or decimal or "."
    )
    values = np.where(np.isinf(values), np.nan, values)
    size = np.fmax.reduce(abs(values))
    if size > _LARGEST or 0 < size < 1 / _LARGEST:
        row = int(np.nanargmax(abs(values)))
        raise DataError(
            f"{table.place(row)}, column {name!r} has {values[row]:g}. Change its unit: distances need "
            f"a column's largest value to lie between {1 / _LARGEST:g} and {_LARGEST:g}."
        )
    if feature.transform in ("log", "log1p"):
        for row in np.flatnonzero(values <= 0 if feature.transform == "log" else values < 0)[:1].tolist():
            where = f"{table.place(row)}, column {name!r} has {values[row]:g}"
            raise DataError(f"{where}, which has no logarithm. Use arcsinh, which takes any number.")
    return feature.apply(values)


def _gaps(column: Column) -> Array:
    """Mark where a cell is empty, or says that the value is missing."""
    if not column.is_numeric and not column.is_date:
        return column.classes < 0
    marked = pc.is_in(pc.utf8_lower(column.cells.cast("string")), pa.array(MISSING))
    return pc.or_(marked, column.cells.is_null()).to_numpy()


def mend_gaps(table: Table, plan: Plan, values: Array, like: BagSet | None, notes: list[str]) -> Array:
    """Fill the gaps in place, or refuse them. Return which rows are then complete."""
    gaps = np.isnan(values)
    complete = ~gaps.any(axis=1)
    if complete.all():
        return complete
    by_column = {each.column: gaps[:, j] for j, each in enumerate(plan.features) if gaps[:, j].any()}
    if plan.missing == "error" and plan.encode:  # Gaps are filled, but a mistyped number is no gap.
        typos = {name: rows & ~_gaps(table[name]) for name, rows in by_column.items()}
        refused = {name: rows for name, rows in typos.items() if rows.any()}
    else:
        refused = by_column if plan.missing == "error" else {}
    counts = {name: int(rows.sum()) for name, rows in (refused or by_column).items()}
    each = ", ".join(f"{name!r}: {count:,}" for name, count in list(counts.items())[:8])
    amount = f"{counted(sum(counts.values()), 'missing or unusable value')} ({each}{', ...' if len(counts) > 8 else ''})"
    n_rows = counted(int((~complete).sum()), "row")
    if refused:
        row, name = min(
            ((int(rows.argmax()), name) for name, rows in refused.items()), key=lambda pair: pair[0]
        )
        cell = table[name].cells[row].as_py()
        fault = "is empty" if cell is None else f"has {quoted(str(cell))}, which is not a finite number"
        cause = f"{table.place(row)}, column {name!r} {fault}. In all, {amount}."
        also = {} if like or plan.encode is not None else {"encode": True}
        raise QuestionError(cause, "missing", ["drop", "fill"], **also)
    if plan.missing == "drop":
        notes.append(f"Dropped {n_rows} with {amount}.")
        return complete
    known = values if like is None else np.concatenate(like.bags)
    for position in np.flatnonzero(gaps.any(axis=0)).tolist():
        if np.isnan(known[:, position]).all():
            raise DataError(
                f"The column {plan.features[position].column!r} holds no numbers, so it is no feature."
            )
        values[gaps[:, position], position] = np.nanmedian(known[:, position])
    notes.append(
        f"Filled {amount} in {n_rows} with each column's median{' in the training data' if like else ''}."
    )
    return np.ones_like(complete)


def skewed(data: BagSet) -> dict[str, str]:
    """Propose a transform for each column in which a few large values would decide every distance."""

    def skewness(values: Array) -> float:
        centred = (values - values.mean()) / abs(values).max()
        return float((centred**3).mean() / centred.std() ** 3)

    step = 1 + int(data.sizes.sum()) // _SKEW_ROWS
    instances, found = np.concatenate([bag[::step] for bag in data]), {}
    made = {
        each.name: each
        for each in (data.plan or Plan()).features
        if each.kind == NUMBER and not each.transform
    }
    for name, values in zip(data.feature_names, instances.T, strict=True):
        if name not in made or len(values) < 100 or 2 * np.count_nonzero(values) < len(values):
            continue
        if len(np.unique(values)) > 20 and (skew := skewness(values)) > _SKEWED:
            # Around 0 a cytometer's values are noise, which the divisor keeps in one piece.
            noise = float(f"{-2 * np.median(values[values < 0]):.1g}") if values.min() < 0 else 0
            how = "log" if values.min() > 0 else f"arcsinh/{noise:.0f}" if noise >= 2 else "arcsinh"
            if abs(skewness(Feature(name, name, transform=how).apply(values))) < skew / 2:
                found[made[name].column] = how
    # The sample may have missed the few values that have no logarithm.
    for name in [name for name, feature in made.items() if found.get(feature.column) == "log"]:
        if min(bag[:, data.feature_names.index(name)].min() for bag in data) < 0:
            found[made[name].column] = "arcsinh"
    return found
