"""Given the bags: which columns may be their label or their group, and which are no features."""

import numpy as np
import pandas as pd

from milcore.io.bag_role import ENOUGH_BAGS, prefer
from milcore.io.columns import Column, is_copy_of, value_of_each
from milcore.io.names import plain
from milcore.io.numbers import parse_numbers
from milcore.io.table import FILE, FOLDER, Table

ID, TEXT, EMPTY = "an id or a row number", "text", "empty"
OTHER_LABEL, LABEL_COPY = "another label", "a copy of the label"
COUNTER = "a running count, and so probably an id"
WHOLE_BAGS = "describing whole bags (kept in the bag table)"
NEARLY_WHOLE = "describing whole bags, but for a few rows"
MOST_CATEGORIES = 30


def label_candidates(table: Table, columns: list[Column], bag: Column) -> list[Column]:
    """List the columns that give each bag a class, or do so but for a slip."""
    named = [c for c in columns if c.called("label") or (c.called("label?") and c.has_few_values(100))]
    outright = [c for c in named if plain(c.name) in ("label", "labelbagtable") and c.has_few_values(20)]
    fitting = [c for c in named if not bag.repeats or c.is_empty or c.describes(bag, but_for_slips=True)]
    if found := outright or prefer(fitting, lambda c: c.called("label")):
        return found
    found = [c for c in columns if _looks_like_label(table, c, bag)]
    # Whoever brings a sheet, or sorts the files into folders, means the label to come from there.
    brought = [c for c in columns if c.of_bags and c.name not in (FILE, FOLDER, "column 1") and c.n_classes]
    if table.spare and not found and len(brought) == 1 and not brought[0].called("id"):
        return brought
    found = prefer(prefer(found, brought.__contains__), lambda c: not c.called("setting"))
    # Many small sets of bags that each have one class are groups.
    found = prefer(found, lambda c: c.n_classes < 5 or not any(o is not c and o.describes(c) for o in found))
    found = [c for i, c in enumerate(found) if not any(is_copy_of(c.classes, o.classes) for o in found[:i])]
    # Labels of instances may yet make one for each bag.
    few = [] if found else [c for c in named if c.called("label") and c.n_classes < 6]
    return found + [c for c in named if c.is_yes_or_no or c in few]


def _looks_like_label(table: Table, column: Column, bag: Column) -> bool:
    name, n_bags = column.name, len(bag.distinct)
    at_an_edge = name.startswith("column ") and name in (*table.names[:3], table.names[-1])
    is_id = column.called("id") and not column.called("setting") and plain(name) not in ("group", "case")
    if name == FOLDER:  # Small folders are more likely patients.
        return not {"train", "test"} & set(column.distinct) and column.n_classes <= max(2, n_bags / 3)
    if is_id or not (column.has_meaning or name.lower() == "y" or at_an_edge) or column.is_date:
        return False
    most = min(5, n_bags / 4) if column.is_numeric else min(20, n_bags / 1.5)
    is_few = column.is_yes_or_no or column.has_few_values(int(most))
    return is_few and column.n_classes > 1 and column.describes(bag, but_for_slips=True)


def group_candidates(columns: list[Column], bag: Column, label: Column | None) -> tuple[list[Column], bool]:
    """List the columns that tie a few bags together, as a patient does, and say if that is certain."""
    n_bags = len(bag.distinct)
    found = [c for c in columns if c.has_meaning and c.is_discrete and not c.is_date and c.name != FILE]
    found = [c for c in found if c.describes(bag, but_for_slips=True) and 2 < c.n_classes < n_bags]
    # A "group" with few values is a treatment.
    named = [c for c in found if c.called("group") and (plain(c.name) != "group" or c.n_classes > 5)]
    least = max(5, n_bags / 20)
    small = [c for c in found if c in named or (c.n_classes >= least and not c.called("label?"))]
    telling = [c for c in small if label and _shares_labels(c, bag, label)]
    sure = [c for c in telling if not c.is_numeric or c.is_contiguous or c.called("id", "group")]
    ids = [c for c in small if plain(c.name).endswith("id") and c.called("id") and c.n_classes >= n_bags / 6]
    # Of a patient and a family, the family keeps both together.
    found = sorted(sure or named or ids or telling, key=lambda c: (c not in named, c.n_classes))
    found = [c for i, c in enumerate(found) if not any(other.describes(c, True) for other in found[:i])]
    return found, bool(sure or named or ids or not telling)


def _shares_labels(group: Column, bag: Column, label: Column) -> bool:
    """Say whether bags with one value nearly always have one label, and far more often than by chance."""
    from scipy.special import bdtrc

    both = np.array([group.per_bag(bag)[:-1], label.per_bag(bag)[:-1]])
    groups, labels = both[:, both.min(axis=0) >= 0]
    pairs = len(groups) - len(set(groups))
    alike = pairs - (labels != value_of_each(labels, groups, group.n_classes)[groups]).sum()
    chance = (np.bincount(labels) ** 2).sum() / max(1, len(labels)) ** 2
    return bool(alike >= 0.85 * pairs > 0 and bdtrc(alike - 1, pairs, chance) < 0.02)


def why_left_out(table: Table, column: Column, bag: Column, label: Column | None, encode: bool | None) -> str:
    """Give the reason that a column is no feature, or nothing if it is one."""
    name, is_text = column.name, not column.is_numeric or column.name in table.categories
    if name in table.set_aside or column.is_empty:
        return table.set_aside.get(name, EMPTY)
    if column.of_bags:
        return WHOLE_BAGS
    # "Target width" is a measurement, but the class of each cell would give its slide's label away.
    is_class = column.called("label?") and column.has_few_values(100)
    if is_class and (is_text or column.called("label") or column.n_classes <= 2 or column.describes(bag)):
        return OTHER_LABEL
    is_id = _is_id(table, column, bag)
    if (is_text or is_id) and column.describes(bag, but_for_slips=True) and column.n_classes > 1:
        return WHOLE_BAGS if column.describes(bag) else NEARLY_WHOLE
    if is_id or is_text:
        return ID if is_id else "" if _is_encoded(column, encode) else TEXT
    has_rivals = not table.known_roles.get("label") and not (label and label.called("label?"))
    if has_rivals and _looks_like_label(table, column, bag):
        return OTHER_LABEL
    may_count = column.called("word") or (name.startswith("column ") and name in table.names[:5])
    if may_count and column.is_discrete and _counts_rows(column, bag):
        return COUNTER
    return LABEL_COPY if label and _copies_label(column, label, bag) else ""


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
    if not column.is_discrete or column.is_date:
        return False
    if column.name == table.names[0] == "column 1":
        return table.has_header or not column.repeats or bag.name == "column 2"
    if column.called("id") and (column.is_numeric or plain(column.name) not in ("item", "segment")):
        return not (column.is_yes_or_no and column.n_classes == 2) or column.n_pairs(bag) == len(column.codes)
    if column.is_numeric:
        return column.called("word") and len(bag.distinct) >= ENOUGH_BAGS and column.sample == bag.sample
    # Text that starts with a digit may be a measurement, whose loss deserves a warning.
    unique = (not column.repeats or column.names_rows_of(bag)) and not column.is_yes_or_no
    return unique and not (table.has_header and any(text[0].isdigit() for text in column.sample))


def _counts_rows(column: Column, bag: Column) -> bool:
    # However the rows are sorted, no two bags share an invoice number. They do share atomic numbers.
    if column.called("id?") and column.n_pairs(bag) == len(column.distinct) > 2 * len(bag.distinct):
        return True
    is_index = len(column.cells) >= ENOUGH_BAGS and (np.diff(parse_numbers(column.cells)) == 1).all()
    return bool(is_index) or (only_rises(column, bag, 4) and column.counts_rows_of(bag))


def only_rises(column: Column, bag: Column, least: int = 20) -> bool:
    """Say whether its numbers never fall from one row of a bag to the next, and rise at least so often."""
    # The first rows settle it for nearly every column.
    if (np.diff(parse_numbers(column.cells[:200]))[np.diff(bag.groups[:200]) == 0] < 0).any():
        return False
    steps = pd.Series(parse_numbers(column.cells)).groupby(bag.groups).diff().dropna()
    return bool((steps >= 0).all() and (steps > 0).sum() >= max(least, len(steps) / 10))


def _copies_label(column: Column, label: Column, bag: Column) -> bool:
    n_bags, known = len(bag.distinct), label.classes >= 0
    could = max(2, len(set(column.sample))) <= label.n_classes <= min(20, n_bags / 2)
    could &= n_bags >= ENOUGH_BAGS
    return could and is_copy_of(parse_numbers(column.cells)[known], label.classes[known])
