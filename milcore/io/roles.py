"""Given the bags: which columns may be their label or their group, and which are no features."""

import numpy as np
import pandas as pd

from milcore.io import names
from milcore.io.bag_role import ENOUGH_BAGS, bag_candidates, has_meaning, names_rows
from milcore.io.columns import Column, is_copy_of, value_of_each
from milcore.io.formats import CLOCK
from milcore.io.numbers import decimal_mark, parse_numbers
from milcore.io.table import FILE, FOLDER, Table
from milcore.plan import Feature

ID, TEXT, EMPTY = "an id or a row number", "text", "empty"
OTHER_LABEL, LABEL_COPY = "another label", "a copy of the label"
COUNTER = "a running count, and so probably an id"
WHOLE_BAGS = "describing whole bags (kept in the bag table)"
NEARLY_WHOLE = "describing whole bags, but for a few rows"
MOST_CATEGORIES = 30


def label_candidates(table: Table, columns: list[Column], bag: Column) -> list[str]:
    """List the columns that give each bag a class, or do so but for a slip."""

    def fits(column: Column) -> bool:
        return (
            column.name in table.of_bags or not bag.repeats or column.is_empty or column.describes(bag, True)
        )

    called = [c for c in columns if names.names_the_label(c.name)]
    plain = [c for c in called if names.plain(c.name) in ("label", "labelbagtable")]
    hinted = [c for c in columns if names.suggests_label(c.name) and c.has_few_values(100)]
    for found in (plain, called, hinted):
        if found := [c for c in found if fits(c) or (c in plain and c.has_few_values(20))]:
            return [c.name for c in found]
    found = [c for c in columns if _looks_like_label(table, c, bag)]
    # Whoever brings a sheet, or sorts the files into folders, means the label to come from there.
    brought = [c for c in columns if c.name in table.of_bags and c.name not in (FILE, FOLDER, "column 1")]
    if len(brought) == 1 and table.spare and not found and not names.names_an_id(brought[0].name):
        return [] if brought[0].is_empty else [brought[0].name]
    found = [c for c in found if c in brought] or found
    found = [c for c in found if not names.names_a_setting(c.name)] or found
    # Many small sets of bags that each have one class are groups.
    found = [
        c for c in found if c.n_classes < 5 or not any(o is not c and o.describes(c) for o in found)
    ] or found
    found = [c for i, c in enumerate(found) if not any(is_copy_of(c.classes, o.classes) for o in found[:i])]
    # Labels of instances may yet make one for each bag.
    mixed = [
        c for c in called + hinted if c.is_yes_or_no or (c in called and not found and c.has_few_values(5))
    ]
    return list(dict.fromkeys(c.name for c in found + mixed))


def _looks_like_label(table: Table, column: Column, bag: Column) -> bool:
    name, n_bags = column.name, len(bag.distinct)
    at_an_edge = name.startswith("column ") and name in (*table.names[:3], table.names[-1])
    if not (has_meaning(column) or name.lower() == "y" or at_an_edge) or name == FILE or column.is_date:
        return False
    if name == FOLDER:  # Small folders are more likely patients.
        return not {"train", "test"} & set(column.distinct) and column.n_classes <= max(2, n_bags / 3)
    if not column.has_few_values(5 if column.is_numeric else 20) or column.n_classes < 2:
        return False
    if (
        names.names_an_id(name)
        and not names.names_a_setting(name)
        and names.plain(name) not in ("group", "case")
    ):
        return False
    few = column.is_yes_or_no or column.n_classes <= n_bags / (4 if column.is_numeric else 1.5)
    return few and (name in table.of_bags or column.describes(bag, True))


def group_candidates(
    table: Table, columns: list[Column], bag: Column, label: Column | None
) -> list[str | bool]:
    """List the columns that tie a few bags together, as a patient does. False says that none may be meant."""
    n_bags = len(bag.distinct)
    found = [c for c in columns if has_meaning(c) and c.is_discrete and not c.is_date and c.name != FILE]
    found = [c for c in found if c.name in table.of_bags or c.describes(bag, True)]
    found = [c for c in found if 2 < c.n_classes < n_bags]
    # A "group" with few values is a treatment.
    named = [
        c
        for c in found
        if names.names_the_group(c.name) and (names.plain(c.name) != "group" or c.n_classes > 5)
    ]
    small = [c for c in found if c.n_classes >= max(5, n_bags / 20) and not names.suggests_label(c.name)]
    telling = [c for c in dict.fromkeys(named + small) if label and _shares_labels(c, bag, label)]
    ids = [
        c
        for c in small
        if names.names_an_id(c.name) and c.n_classes >= n_bags / 6 and not names.names_a_setting(c.name)
    ]
    sure = [
        c for c in telling if not c.is_numeric or c.is_contiguous or names.names_an_id(c.name) or c in named
    ]
    found = sure or named or ids or telling
    # Of a patient and a family, the family keeps both together.
    found = sorted(found, key=lambda c: (c not in named, c.n_classes))
    found = [c for i, c in enumerate(found) if not any(other.describes(c, True) for other in found[:i])]
    return [*(c.name for c in found), *([False] if telling and not (sure or named or ids) else [])]


def _shares_labels(group: Column, bag: Column, label: Column) -> bool:
    """Say whether bags with one value nearly always have one label, and far more often than by chance."""
    from scipy.special import bdtrc

    groups, labels = group.per_bag(bag)[:-1], label.per_bag(bag)[:-1]
    known = (groups >= 0) & (labels >= 0)
    groups, labels = groups[known], labels[known]
    n_groups = len(np.unique(groups))
    pairs = len(groups) - n_groups
    alike = (labels == value_of_each(labels, groups, group.n_classes)[groups]).sum() - n_groups
    chance = ((np.bincount(labels) / max(1, len(labels))) ** 2).sum()
    return bool(alike >= 0.85 * pairs > 0 and bdtrc(alike - 1, pairs, chance) < 0.02)


def not_features(
    table: Table,
    columns: list[Column],
    bag: Column,
    label: Column | None,
    labels: tuple[str, ...],
    encode: bool | None,
) -> dict[str, str]:
    """Give the reason for each column that is no feature. ``labels`` are those that the format declares."""
    groupings = bag_candidates(table, [bag, *columns])
    has_rivals = not labels and not (label and names.suggests_label(label.name))

    def reason(column: Column) -> str | None:
        name, is_text = column.name, not column.is_numeric or column.name in table.categories
        if name in table.set_aside or column.is_empty:
            return table.set_aside.get(name, EMPTY)
        if name in table.of_bags:
            return WHOLE_BAGS
        if name in labels or _is_another_label(column, bag):
            return OTHER_LABEL
        is_id = _is_id(table, column, bag) or (bag.name in groupings and name in groupings and not is_text)
        if (is_text or is_id) and column.describes(bag) and len(column.distinct) > 1:
            return WHOLE_BAGS
        if is_id:
            return ID
        if is_text:
            return (
                NEARLY_WHOLE
                if column.describes(bag, True) and column.n_classes > 1
                else None
                if _is_encoded(column, encode)
                else TEXT
            )
        if has_rivals and _looks_like_label(table, column, bag):
            return OTHER_LABEL
        is_leading = name.startswith("column ") and column in columns[:3]
        if (names.is_descriptive(name) or is_leading) and _counts_rows(column, bag):
            return COUNTER
        return None

    found = {column.name: why for column in columns if (why := reason(column))}
    rest = [column for column in columns if column.name not in found]
    copies = {c.name: LABEL_COPY for c in rest if label and c.is_numeric and _copies_label(c, label, bag)}
    clocks = {c.name: CLOCK for c in rest if _is_clock(c, bag, len(rest) > 2)}
    return found | (clocks | copies if len(clocks | copies) < len(rest) else {})


def _is_another_label(column: Column, bag: Column) -> bool:
    """Say whether it is named as a label is, and is no measurement such as "Target width"."""
    if not names.suggests_label(column.name) or not column.has_few_values(100):
        return False
    return (
        names.names_the_label(column.name)
        or not column.is_numeric
        or column.n_classes <= 2
        or column.describes(bag)
    )


def _is_encoded(column: Column, encode: bool | None) -> bool:
    """Say whether text is dates or categories, and not remarks."""
    if encode is not None or column.is_date:
        return encode is not False
    n_filled = len(column.cells) - column.cells.null_count
    if 2 * n_filled < len(column.cells) or len(column.distinct) > max(n_filled / 2, 3):
        return False
    counts = np.sort(np.bincount(column.classes[column.classes >= 0]))
    return len(counts) > 1 and 2 * counts[-MOST_CATEGORIES:].sum() > n_filled


def _is_id(table: Table, column: Column, bag: Column) -> bool:
    name = column.name
    if not column.is_discrete or column.is_date:
        return False
    if name == table.names[0] == "column 1":
        return table.has_header or not column.repeats or bag.name == "column 2"
    if names.names_an_id(name) and (column.is_numeric or names.plain(name) not in ("item", "segment")):
        return True
    if column.is_numeric:
        return names.is_descriptive(name) and len(bag.distinct) >= ENOUGH_BAGS and column.sample == bag.sample
    # Text that starts with a digit may be a measurement, whose loss deserves a warning.
    unique = (not column.repeats or names_rows(column, bag)) and not column.is_yes_or_no
    return unique and not (table.has_header and any(text[0].isdigit() for text in column.sample))


def _steps(column: Column, bag: Column, rows: int | None = None) -> pd.Series:
    """Return the changes from each row of a bag to its next."""
    cells = column.cells[:rows]
    return (
        pd.Series(parse_numbers(cells, decimal_mark(cells) or ".")).groupby(bag.groups[:rows]).diff().dropna()
    )


def _counts_rows(column: Column, bag: Column) -> bool:
    if not column.is_discrete or len(column.cells) < ENOUGH_BAGS:
        return False
    return bool((np.diff(parse_numbers(column.cells)) == 1).all()) or (
        _rises(column, bag) and column.counts_within(bag)
    )


def _rises(column: Column, bag: Column) -> bool:
    cells = column.cells[:200]
    values, same_bag = parse_numbers(cells, decimal_mark(cells) or "."), np.diff(bag.groups[:200]) == 0
    return not (np.diff(values)[same_bag] < 0).any() and not (_steps(column, bag) < 0).any()


def _is_clock(column: Column, bag: Column, by_values: bool) -> bool:
    """Say whether it only rises within each bag, and evenly unless its name is that of a time."""
    is_named = names.names_a_clock(column.name)
    is_made = len(list(Feature.readings(column.name))) > 1
    if (
        is_made
        or not column.is_numeric
        or not (is_named or (by_values and names.is_descriptive(column.name)))
    ):
        return False
    if not _rises(column, bag) or ((steps := _steps(column, bag)) > 0).sum() < max(20, len(steps) / 10):
        return False
    # Rows that are merely sorted by a measurement crowd in the middle of its range.
    by_bag = steps.groupby(bag.groups[steps.index])
    return is_named or bool((by_bag.std() / by_bag.mean()).median() < 0.6)


def _copies_label(column: Column, label: Column, bag: Column) -> bool:
    if len(set(column.sample)) > 20 or not label.has_few_values(20):
        return False
    if label.n_classes < 2 or len(bag.distinct) < max(ENOUGH_BAGS, 2 * label.n_classes):
        return False
    if len(set(column.sample)) > label.n_classes + 1 or not (column.describes(bag) or not bag.repeats):
        return False
    labelled = label.classes >= 0
    return is_copy_of(parse_numbers(column.cells)[labelled], label.classes[labelled])
