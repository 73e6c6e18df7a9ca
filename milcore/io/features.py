"""Which features a column becomes, how its numbers are written, and which of them want a transform."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, BagSet, DataError
from milcore.io.columns import Column
from milcore.io.limits import QuestionError
from milcore.io.numbers import MISSING, decimal_mark, has_commas, is_text, parse_numbers
from milcore.io.roles import MOST_CATEGORIES
from milcore.io.table import Table
from milcore.plan import CATEGORY, DAYS_BEFORE, DAYS_IN_BAG, GAP, NUMBER, TRANSFORM, Feature, Plan

_SKEWED, _SKEW_ROWS = 3, 2000


def features_of(
    table: Table, names: list[str], transform: str | Mapping[str, str] | None, plan: Plan
) -> Iterator[Feature]:
    """Yield the features that these columns become."""
    numeric = {n for n in names if (table[n].is_numeric or table[n].is_empty) and n not in table.categories}
    given = dict.fromkeys(numeric, transform) if isinstance(transform, str) else transform or {}
    # With no header, features are f1, f2, ... wherever the bag and label columns stand.
    numbered = {n: f"f{j}" for j, n in enumerate(names, 1) if not table.has_header and n[:7] == "column "}
    sources = {title: name for name, title in numbered.items()}
    transforms = {sources.get(name) or table.find(name): how for name, how in given.items() if how}
    for name, how in transforms.items():
        if not TRANSFORM.fullmatch(how):
            raise DataError(f"Unknown transform {how!r}. Choose log, arcsinh, or the like of arcsinh/150.")
        if name not in numeric:
            raise DataError(f"The column {name!r} is no feature of numbers, so it takes no {how}.")
    kind = DAYS_BEFORE if plan.as_of else DAYS_IN_BAG
    for name in names:
        column, title = table[name], numbered.get(name, name)
        if how := transforms.get(name, ""):
            how = "log1p" if how == "log" and 0 in parse_numbers(column.cells) else how
            yield Feature(f"{title} ({how})", name, transform=how)
        elif name in numeric or column.is_date:
            yield Feature(title, name) if name in numeric else Feature(f"{title} ({kind})", name, kind)
        else:
            order = np.argsort(-np.bincount(column.classes[column.classes >= 0]), kind="stable")
            order = order[~pd.Index(map(category_key, column.class_values[order])).duplicated()]
            kept = column.class_values[np.sort(order[:MOST_CATEGORIES])].astype(str).tolist()
            against = kept.pop(0) if len(kept) == 2 else None
            yield from (Feature(f"{title}={each}", name, CATEGORY, None, each, against) for each in kept)
        if plan.encode and gaps_in(column).any():
            yield Feature(f"{title} is missing", name, GAP)


def category_key(value: object) -> str:
    """Return a text that is equal for one category, whatever its case or a stray mark after it."""
    return str(value).casefold().rstrip(" .,;:")


def gaps_in(column: Column) -> Array:
    """Mark where a cell is empty, or says that the value is missing."""
    if not column.is_numeric and not column.is_date:
        return column.classes < 0
    return pc.is_in(pc.utf8_lower(column.cells.cast("string")), pa.array([*MISSING, None])).to_numpy()


def find_decimal_mark(table: Table, plan: Plan, otherwise: str | None) -> str | None:
    """Return the mark that most columns show, or None where it cannot matter. Ask if nothing shows it."""
    columns = [table[each.column] for each in plan.features if each.kind == NUMBER]
    with_commas = [column for column in columns if has_commas(column.cells)]
    if table.separator == "," and not with_commas:
        return None
    marks = [decimal_mark(column.cells, not table.separator) for column in with_commas[:50] + columns[:50]]
    if any(marks):
        return max(".,", key=marks.count)
    if with_commas and table.separator == ";":
        return ","  # Spreadsheets use semicolons just where the comma is taken by the decimals.
    for column in [column for column in columns if is_text(column.cells) and not otherwise]:
        with_point = parse_numbers(column.cells, ".")
        hundreds = table.separator != "," and ((with_point >= 100) & (with_point % 1 == 0)).any()
        if column in with_commas or table.separator == ";" or hundreds:
            for row in np.flatnonzero(abs(with_point - parse_numbers(column.cells, ",")) > 0)[:1].tolist():
                doubt = "where the mark may be for decimals or for thousands"
                raise QuestionError(f"{table.cell(row, column.name)}, {doubt}.", "decimal", ".,")
    return otherwise


def skewed(data: BagSet) -> dict[str, str]:
    """Propose a transform for each column in which a few large values would decide every distance."""
    step = 1 + int(data.sizes.sum()) // _SKEW_ROWS
    sample, found = np.concatenate([bag[::step] for bag in data]), {}
    skews, lows = pd.DataFrame(sample).skew().to_numpy(), np.min([bag.min(axis=0) for bag in data], axis=0)
    # Counts that are mostly 0 stay skewed under any transform.
    for j in np.flatnonzero((skews > _SKEWED) & ((sample != 0).mean(axis=0) > 0.5) & (len(sample) >= 100)):
        feature, values = (data.plan or Plan()).feature(data.feature_names[j]), sample[:, j]
        # Around 0 a cytometer's values are noise, which a divisor keeps in one piece.
        noise = float(f"{-2 * np.median(values[values < 0]):.1g}") if values.min() < 0 else 0
        how = "log" if lows[j] > 0 else f"arcsinh/{noise:.0f}" if noise >= 2 else "arcsinh"
        helps = abs(pd.Series(Feature("", "", transform=how).apply(values)).skew()) < skews[j] / 2
        if helps and feature.kind == NUMBER and not feature.transform and len(pd.unique(values)) > 20:
            found[feature.column] = how
    return found
