"""From a value on each row to one value a bag: its label, its group, and the columns of the bag table."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.classes import is_natural_pair
from milcore.io.checks import WHOLE_BAG_FEATURES
from milcore.io.columns import Column, is_copy_of
from milcore.io.labels import find_class
from milcore.io.limits import QuestionError
from milcore.io.numbers import decimal_mark, is_word, parse_numbers
from milcore.io.roles import LABEL_COPY, Roles
from milcore.io.table import FOLDER, Table, counted, listing
from milcore.io.writing import POSITIVE_COLUMN

_STRAY_MARKS, _MOST_CLASSES = " .,;:!'\"", 50


def label_column(table: Table, name: str | None, notes: list[str]) -> Column | None:
    if name is None:
        return None
    label = Column(table, name)
    classes = label.class_values.tolist()
    spellings = [label.distinct[i] for i in pd.unique(label.codes[label.classes >= 0])]
    if not classes:
        notes.append(f"The label column {name!r} is empty, so the bags have no labels.")
    elif isinstance(classes[0], float):
        notes.append(f"The label {name!r} is a quantity, from {classes[0]:g} to {classes[-1]:g}.")
    elif isinstance(classes[0], int) and len(classes) > 5:
        notes.append(
            f"The label {name!r} has {len(classes):,} whole numbers. They count as classes, unordered."
        )
    elif set(spellings) != set(map(str, classes)):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes)}.")
    return label if classes else None


def recorded_positive(table: Table) -> str | None:
    """The positive class that one of our own downloads names."""
    if not {"label", POSITIVE_COLUMN} <= set(table.names):
        return None
    return next((name for name in table.codes(POSITIVE_COLUMN)[1] if name in table.codes("label")[1]), None)


def bag_classes(
    label: Column, bags: Array, ids: list[str], positive: Any, any_rule: bool, notes: list[str]
) -> tuple[Array, bool]:
    """Each bag's position among the classes, or -1 for no label, and whether any bag was mixed."""
    codes, classes = label.classes, label.class_values
    labelled = (codes >= 0) & (bags >= 0)
    by_bag = pd.Series(codes[labelled]).groupby(bags[labelled]).agg(["min", "max"])
    lowest, highest = by_bag.reindex(range(len(ids)), fill_value=-1).to_numpy().T
    mixed = [ids[i] for i in np.flatnonzero(lowest != highest)]
    if not mixed:
        return highest, False
    where = f"Labels differ within {counted(len(mixed), 'bag')}: {listing(mixed)}."
    if not any_rule:
        rows = np.flatnonzero(labelled & (bags == np.argmax(lowest != highest)))
        odd = rows[np.bincount(codes[rows])[codes[rows]].argmin()]
        example = f"{label.table.place(odd)} has {classes[codes[odd]].item()!r} in column {label.name!r}."
        advice = 'Mend the file, or choose "positive if any instance is".'
        raise QuestionError(f"{where} {example} {advice}", "mixed_labels", ["any"])
    if positive is None and not is_natural_pair(classes):
        raise QuestionError(
            f"{where} Say which of {listing(classes.tolist())} is the positive class.", "positive"
        )
    wanted = 1 if positive is None else find_class(classes, positive)
    notes.append(f"{where} A bag is {classes[wanted].item()!r} if any of its instances is.")
    return np.where(np.isin(np.arange(len(ids)), bags[codes == wanted]), wanted, highest), True


def check_spelling(label: Column, codes: Array, ids: list[str], notes: list[str]) -> None:
    """A stray mark makes no class of its own. A third class of one bag may be meant, so it gets a note."""
    if label.class_values.dtype.kind != "U" or label.n_classes > _MOST_CLASSES:
        return
    per_bag = pd.Series(label.class_values[codes], index=ids)[codes >= 0]
    counts = per_bag.value_counts()
    for (usual, n_usual), (rare, _) in combinations(counts.items(), 2):
        if rare.strip(_STRAY_MARKS).casefold() == usual.strip(_STRAY_MARKS).casefold():
            where = f"Bag {per_bag.eq(rare).idxmax()!r} has {rare!r} in column {label.name!r}"
            raise DataError(f"{where}, beside {counted(n_usual, 'bag')} with {usual!r}. Spell them alike.")
    if len(counts) > 2 and len(alone := per_bag[per_bag.map(counts) == 1]):
        notes.append(f"A class of one bag may be a slip: {listing(alone)} in bag {listing(alone.index)}.")


def with_positive_second(
    codes: Array, classes: Array, positive: Any, notes: list[str]
) -> tuple[Array, tuple[str, ...] | None]:
    """Labels whose second class in sorted order is ``positive``, and their names if that took 0 and 1."""
    wanted = None if positive is None else find_class(classes, positive)
    if wanted is None or len(classes) == 1 or (wanted == 1 and len(classes) == 2):
        return classes[codes], None
    name = str(classes[wanted])
    rest = str(classes[1 - wanted]) if len(classes) == 2 else f"not {name}"
    notes.append(f"The positive class {name!r} is label 1, and {rest!r} is label 0.")
    return (codes == wanted).astype(int), (rest, name)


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
        mark = decimal_mark(cells) or ("," if column.table.separator == ";" else ".")
        values = pd.Series(parse_numbers(cells, mark)).where(rows >= 0)
        if (values.abs().fillna(0) < 2**53).all():
            return values.astype(int) if (values % 1 == 0).all() else values
    as_typed = np.array(column.distinct)[column.codes]
    texts = as_typed if column.is_numeric else column.class_values[column.classes]
    return pd.Series(texts[rows].astype(str)).where(rows >= 0)


def whole_bag_features(
    bags: list[Array], names: list[str], table: Table, notes: list[str]
) -> dict[str, Array]:
    """Those that differ between bags, but never within one. A category or a gap may do so by chance."""
    firsts = np.array([bag[0] for bag in bags])
    same = (np.ptp(firsts, axis=0) > 0) & (sum(len(bag) > 1 for bag in bags) >= 3)
    for bag in bags:
        same &= (bag == bag[0]).all(axis=0)
    own = [j for j in np.flatnonzero(same) if table.get(names[j]) or not table.has_header]
    found = {names[j]: firsts[:, j] for j in own}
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
