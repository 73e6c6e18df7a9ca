"""The columns that describe whole bags, with one value a bag, and the groups that one of them gives."""

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.checks import WHOLE_BAG_FEATURES
from milcore.io.columns import Column, is_copy_of
from milcore.io.numbers import decimal_mark, is_word, parse_numbers
from milcore.io.roles import LABEL_COPY, Roles
from milcore.io.table import FOLDER, Table, counted, listing
from milcore.io.writing import POSITIVE_COLUMN


def whole_bag_columns(bag: Column, roles: Roles, kept: Array) -> dict[str, pd.Series]:
    """Those that are not features. ``kept`` has the codes of the bags that are wanted."""
    table = bag.table
    taken = {bag.name, roles.label, roles.concept, POSITIVE_COLUMN, *roles.features}
    # A nameless copy of the label says nothing more about a bag, and nor do folders named after the classes.
    taken |= {name for name, why in roles.left_out.items() if why == LABEL_COPY and not table.has_header}
    columns = [Column(table, name) for name in table.names if name not in taken]
    sorted_by = Column(table, roles.label).classes if roles.label and FOLDER in table.of_bags else None
    if sorted_by is not None and is_copy_of(table.codes(FOLDER)[0], sorted_by):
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


def whole_bag_features(
    bags: list[Array], names: list[str], table: Table, notes: list[str]
) -> dict[str, Array]:
    """Those that differ between bags, but never within one. A category or a gap may do so by chance."""
    firsts = np.array([bag[0] for bag in bags])
    same = (np.ptp(firsts, axis=0) > 0) & (sum(len(bag) > 1 for bag in bags) >= 3)
    for bag in bags:
        same &= (bag == bag[0]).all(axis=0)
    found = {
        names[j]: firsts[:, j] for j in np.flatnonzero(same) if table.get(names[j]) or not table.has_header
    }
    if found:
        notes.append(WHOLE_BAG_FEATURES.format(listing(found)))
    return found


def groups_of(about: dict[str, pd.Series], name: str, ids: list[str], notes: list[str]) -> Array:
    if name not in about:
        raise DataError(f"The column {name!r} does not give each bag one value, so it cannot be the group.")
    groups = about[name]
    if (alone := groups.isna()).any():
        groups = np.where(alone, [f"bag {bag}" for bag in ids], groups.astype(str))
        notes.append(f"{counted(int(alone.sum()), 'bag')} with no {name!r} each became a group alone.")
    notes.append(
        f"Bags with the same {name!r} stay together in every fold: {counted(len(set(groups)), 'group')}."
    )
    return np.asarray(groups)
