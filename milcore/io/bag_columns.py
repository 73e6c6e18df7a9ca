"""The columns that describe whole bags, with one value a bag, and the groups that one of them gives."""

import numpy as np
import pandas as pd

from milcore.bags import Array
from milcore.io.columns import Column, is_copy_of
from milcore.io.numbers import decimal_mark, is_word, parse_numbers
from milcore.io.roles import LABEL_COPY, Roles
from milcore.io.table import FOLDER, Table, counted
from milcore.io.writing import POSITIVE_COLUMN


def whole_bag_columns(table: Table, roles: Roles, bag: Column, kept: Array) -> dict[str, pd.Series]:
    """Those that are not features. ``kept`` has the codes of the bags that are wanted."""
    taken = {bag.name, roles.label, roles.concept, POSITIVE_COLUMN, *roles.features}
    # A nameless copy of the label says nothing more about a bag, and nor do folders named after the classes.
    taken |= {name for name, why in roles.left_out.items() if why == LABEL_COPY and not table.has_header}
    columns = [Column(table, name) for name in table.names if name not in taken]
    if (
        roles.label
        and FOLDER in table.of_bags
        and is_copy_of(table.codes(FOLDER)[0], Column(table, roles.label).classes)
    ):
        columns = [column for column in columns if column.name != FOLDER]
    return {column.name: _per_bag(column, bag, kept) for column in columns if column.describes(bag)}


def _per_bag(column: Column, bag: Column, kept: Array) -> pd.Series:
    rows = np.full(len(bag.distinct) + 1, -1)
    filled = np.flatnonzero(column.classes >= 0)
    rows[bag.groups[filled]] = filled
    rows = rows[kept]
    has_zeros = any(text[0] == "0" and text[1:2].isdigit() for text in column.distinct)
    if column.is_numeric and not has_zeros and not any(map(is_word, column.distinct)):
        cells = column.table.cells[column.name].take(np.maximum(rows, 0))
        mark = decimal_mark([cells]) or ("," if column.table.separator == ";" else ".")
        values = pd.Series(parse_numbers(cells, mark)).where(rows >= 0)
        if (values.abs().fillna(0) < 2**53).all():
            return values.astype(int) if (values % 1 == 0).all() else values
    texts = (
        np.array(column.distinct)[column.codes] if column.is_numeric else column.class_values[column.classes]
    )
    return pd.Series(texts[rows].astype(str)).where(rows >= 0)


def groups_of(column: pd.Series, ids: list[str], name: str, notes: list[str]) -> Array:
    """A bag with no value is a group of its own."""
    alone = column.isna()
    groups = np.where(alone, [f"bag {bag}" for bag in ids], column.astype(str)) if alone.any() else column
    note = f"Bags with the same {name!r} stay together in every fold: {counted(len(set(groups)), 'group')}."
    notes.append(note + f" {counted(int(alone.sum()), 'bag')} with no value stand alone." * bool(alone.any()))
    return np.asarray(groups)
