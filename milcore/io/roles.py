"""Guessing which column is the bag, which the label or the group, and which are features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from milcore.bags import DataError
from milcore.io import names
from milcore.io.columns import Column, is_copy_of
from milcore.io.numbers import parse_numbers
from milcore.io.table import FOLDER, Table, listing
from milcore.io.writing import POSITIVE_COLUMN

Choice = str | Literal[False] | None
"""A column's name, None to guess, or False for no column."""

ID, TEXT, EMPTY = "an id or a row number", "text", "empty"
OTHER_LABEL, LABEL_COPY = "another label", "a copy of the label"
COUNTER = "a running count, and so probably an id"
WHOLE_BAGS = "describing whole bags (kept in the bag table)"

# With fewer bags than this, an honest feature may well match the label by chance.
_ENOUGH_BAGS = 8


@dataclass(frozen=True)
class Roles:
    bag: str | None
    label: str | None
    concept: str | None
    features: tuple[str, ...]
    candidates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For "bag" or "label", where it could not be settled, the columns that it might be."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Each column that was not taken as a feature, and what it is instead."""
    notes: tuple[str, ...] = ()
    group: str | None = None


def guess_roles(
    table: Table,
    bag: str | None = None,
    label: Choice = None,
    concept: Choice = None,
    features: Sequence[str] | None = None,
    group: Choice = None,
    encode: bool = False,
) -> Roles:
    """Take the roles that are given, and guess the others from the columns' names and values."""
    given = {"bag": bag, "label": label, "concept": concept, "group": group}
    named = {role: table.find(name) for role, name in given.items() if name is not None and name is not False}
    if isinstance(features, str):
        features = [features]
    wanted = None if features is None else [table.find(name) for name in features]
    taken = [*named.values(), *(wanted or ())]
    if len(set(taken)) < len(taken):
        twice = {name for name in taken if taken.count(name) > 1}
        raise DataError(f"The column {listing(sorted(twice))} is given twice. A column has one role.")
    columns = {name: Column(table, name) for name in table.names}
    free = {name: column for name, column in columns.items() if name not in {*taken, POSITIVE_COLUMN}}
    known = _known_roles(table, list(columns.values()))
    candidates: dict[str, tuple[str, ...]] = {}
    notes = []

    def settle(role: str, search: Callable[[], list[str]]) -> str | None:
        if given[role] is not None:
            return named.get(role)
        found = [name for name in known[role] if name in free] if role in known else search()
        if len(found) > 1:
            candidates[role] = tuple(found)
        if len(found) != 1:
            return None
        is_plain = role in table.known_roles or names.plain(found[0]).startswith((role, "class"))
        if role != "group" and not is_plain:
            notes.append(f"Took {found[0]!r} as the {role} column.")
        return free.pop(found[0]).name

    concept = settle("concept", lambda: [name for name in free if names.names_the_concept(name)][:1])
    bag = settle("bag", lambda: _bag_candidates(list(free.values())))
    bag_column = columns[bag] if bag else None
    group = settle("group", lambda: _group_candidates(list(free.values()), bag_column) if bag_column else [])
    label = settle("label", lambda: _label_candidates(list(free.values()), bag_column))
    if bag_column and given["bag"] is None and "bag" not in table.known_roles:
        alone = label is None and given["label"] is None and "label" not in candidates
        if _is_doubtful(bag_column, alone):
            bag, candidates["bag"] = None, (bag_column.name,)
    left_out = {}
    if wanted is None:
        left_out = _not_features(free, bag_column, columns[label] if label else None, known)
        left_out = {name: why for name, why in left_out.items() if not (encode and why == TEXT)}
        wanted = [name for name in free if name not in left_out]
    return Roles(bag, label, concept, tuple(wanted), candidates, left_out, tuple(notes), group)


def bag_choices(table: Table) -> list[str]:
    """The columns that may be the bag."""
    columns = [Column(table, name) for name in table.names]
    return list(_known_roles(table, columns).get("bag", ())) or _bag_candidates(columns)


def _known_roles(table: Table, columns: list[Column]) -> dict[str, tuple[str, ...]]:
    if table.has_header or "bag" in table.known_roles:
        return dict(table.known_roles)
    return {role: (name,) for role, name in _by_position(columns).items()}


def _by_position(columns: list[Column]) -> dict[str, str]:
    """The layouts that circulate without a header: label first, label second, or label last as in C4.5."""
    if len(columns) < 2:
        return {}
    first, second, last = columns[0], columns[1], columns[-1]
    if first.is_discrete and second.repeats and second.is_discrete:
        names_instances = _is_mostly_unique(first) or (second.is_contiguous and _is_unique_in(first, second))
        if names_instances and (layout := _by_position(columns[1:])):
            return layout

    def labels(label: Column, bag: Column) -> bool:
        if len(columns) < 3 or not (bag.is_discrete and bag.repeats and label.has_few_values(20)):
            return False
        nested = label.is_constant_in(bag) and (label.n_classes < len(bag.distinct) or label.is_yes_or_no)
        return nested or (label.is_yes_or_no and bag.is_contiguous and len(bag.distinct) > 2)

    layouts = [(first, second), (second, first), (last, first)]
    if not first.is_numeric and not second.is_numeric and last.is_numeric:
        layouts.insert(0, layouts.pop())
    if len(columns) > 3 and not second.repeats:
        layouts.append((columns[2], first))
    # A column that never changes could be a label, but one that does is the better guess.
    layouts.sort(key=lambda pair: not pair[0].has_few_values(20) or pair[0].n_classes < 2)
    for label, bag in layouts:
        if labels(label, bag):
            marks = [c.name for c in columns[2:5] if _marks_witnesses(c, label, bag)]
            if len(columns) > 4 and columns[2].counts_rows(bag) and columns[3].has_few_values(2):
                marks = [columns[3].name] if columns[3] is not label else []
            return dict(zip(("bag", "label", "concept"), (bag.name, label.name, *marks), strict=False))
    if first.is_discrete and first.repeats and (first.is_contiguous or not first.is_numeric):
        return {"bag": first.name}
    return {}


def _is_mostly_unique(column: Column) -> bool:
    return len(column.distinct) > 0.9 * len(column.codes)


def _marks_witnesses(column: Column, label: Column, bag: Column) -> bool:
    """A yes or no for each instance, with a yes in positive bags only."""
    both_binary = label.is_yes_or_no and column.is_yes_or_no and column.n_classes == 2
    if not both_binary or column.is_constant_in(bag):
        return False
    enough = len(np.unique(bag.groups[column.classes == 1])) >= _ENOUGH_BAGS / 2
    return enough and column is not label and (label.classes[column.classes == 1] == 1).all()


def _is_doubtful(bag: Column, alone: bool) -> bool:
    """Whether each bag would be one instance, or what looks like a few bags may well be the classes."""
    if names.names_the_bag(bag.name) or len(bag.codes) < _ENOUGH_BAGS:
        return False
    hinted = names.suggests_bag(bag.name) and names.plain(bag.name) not in ("group", "case")
    most = _ENOUGH_BAGS if bag.is_contiguous else 20
    return _is_mostly_unique(bag) or (alone and not hinted and 1 < len(bag.distinct) < most)


def _bag_candidates(columns: list[Column]) -> list[str]:
    called = [column.name for column in columns if names.names_the_bag(column.name)]
    if called:
        return [name for name in called if names.plain(name) == "bag"] or called
    possible = [column for column in columns if not names.suggests_label(column.name) and column.is_discrete]
    hinted = [column for column in possible if names.suggests_bag(column.name)]
    found = [column for column in hinted if column.repeats]
    if not found:
        found = [column for column in possible if _may_name_bags(column)]
        found = [column for column in found if not column.is_date] or found
        found = [column for column in found if column.is_contiguous] or found
    found = [column for column in found if len(column.distinct) > 2] or found or hinted
    return [column.name for column in found]


def _may_name_bags(column: Column) -> bool:
    in_runs = names.is_descriptive(column.name) and column.is_contiguous and len(column.distinct) > 1
    return column.repeats and not column.is_yes_or_no and (not column.is_numeric or in_runs)


def _group_candidates(columns: list[Column], bag: Column) -> list[str]:
    """A patient or the like, with several bags. Of a patient and a family, the family keeps both together."""
    found = [c for c in columns if names.names_the_group(c.name) and c.is_discrete and c.describes(bag)]
    found = [c for c in found if 2 < c.n_classes < len(bag.distinct)]
    # A "group" with few values is a treatment.
    found = [c for c in found if names.plain(c.name) != "group" or c.n_classes > 5]
    return [column.name for column in sorted(found, key=lambda column: column.n_classes)[:1]]


def _label_candidates(columns: list[Column], bag: Column | None) -> list[str]:
    called = [column.name for column in columns if names.names_the_label(column.name)]
    if called:
        return [name for name in called if names.plain(name) in ("label", "labelbagtable")] or called
    hinted = [c.name for c in columns if names.suggests_label(c.name) and c.has_few_values(100)]
    if hinted or bag is None:
        return hinted
    found = [column for column in columns if _looks_like_label(column, bag)]
    # Whoever brings a sheet of one column, or sorts the files into folders, means that as the label.
    brought = [c for c in columns if c.name in bag.table.of_bags and c.name not in (FOLDER, "column 1")]
    is_alone = len(brought) == 1 and not found and "bag" in bag.table.known_roles
    if is_alone and not names.names_an_id(brought[0].name):
        return [brought[0].name]
    found = [column for column in found if column in brought] or found
    found += [] if any(c.is_yes_or_no for c in found) else [c for c in columns if _has_a_slip(c, bag)]
    # An operator or a site is also the same throughout a bag, but is not answered with yes or no.
    return [column.name for column in [column for column in found if column.is_yes_or_no] or found]


def _looks_like_label(column: Column, bag: Column) -> bool:
    edges = (*bag.table.names[:3], bag.table.names[-1])
    at_an_edge = column.name.startswith("column ") and column.name in edges
    is_named = names.is_descriptive(column.name) or column.name.lower() == "y"
    if column.is_numeric and not (is_named or at_an_edge):
        return False
    if column.name == FOLDER and FOLDER in bag.table.of_bags:  # Small folders are more likely patients.
        is_split = {"train", "test"} & set(column.distinct)
        return not is_split and column.n_classes <= max(2, len(bag.distinct) / 3)
    if not column.has_few_values(5 if column.is_numeric else 20) or not column.is_constant_in(bag):
        return False
    if column.is_yes_or_no:
        return column.n_classes == 2
    return 2 <= column.n_classes <= len(bag.distinct) / (4 if column.is_numeric else 1.5)


def _has_a_slip(column: Column, bag: Column) -> bool:
    """A class for whole bags, but for a few mistyped cells. Taken as the label, it gets them named."""
    if not (names.is_descriptive(column.name) and column.has_few_values(2 if column.is_numeric else 6)):
        return False
    filled = (column.classes >= 0) & (bag.groups >= 0)
    counts = np.zeros((len(bag.distinct), column.n_classes + 2))
    np.add.at(counts, (bag.groups[filled], column.classes[filled]), 1)
    present = counts[counts.sum(axis=1) > 2] > 0
    pure = present.sum(axis=1) == 1
    return bool(0 < (~pure).sum() <= np.sort(present[pure].sum(axis=0))[-2] / 4)


def _not_features(
    free: dict[str, Column], bag: Column | None, label: Column | None, known: Mapping[str, tuple[str, ...]]
) -> dict[str, str]:
    """Of two reasons, the later holds."""
    columns = list(free.values())
    plain = {c.name: EMPTY if c.is_empty else TEXT for c in columns if not c.is_numeric}
    leading = [c for c in columns[:3] if c.name.startswith("column ")]
    counters = [c for c in columns if (names.is_descriptive(c.name) or c in leading) and c.counts_rows(bag)]
    plain |= {c.name: COUNTER for c in counters}
    plain |= {c.name: ID for c in columns if not c.is_empty and not c.is_date and _is_id(c, bag)}
    if bag and bag.name in (groupings := _bag_candidates([bag, *columns])):
        plain |= {name: ID for name in groupings if name in free and free[name].is_numeric}
    if bag:
        told = [c for c in columns if c.name in c.table.of_bags or (c.name in plain and len(c.distinct) > 1)]
        plain |= {c.name: WHOLE_BAGS for c in told if c.describes(bag)}
    rivals = [c for c in columns if names.suggests_label(c.name) and c.has_few_values(100)]
    if bag and "label" not in known and not (label and names.suggests_label(label.name)):
        rivals += [c for c in columns if c.is_numeric and _looks_like_label(c, bag)]
    rivals += [c for c in columns if c.name in known.get("label", ())]
    plain |= {c.name: OTHER_LABEL for c in rivals if c.name not in c.table.of_bags}
    rest = [column for column in columns if column.name not in plain]
    copies = [column.name for column in rest if bag and label and _copies_label(column, label, bag)]
    return plain | dict.fromkeys(copies if len(copies) < len(rest) else (), LABEL_COPY)


def _is_id(column: Column, bag: Column | None) -> bool:
    table, name = column.table, column.name
    if not column.is_discrete:
        return False
    if name == table.names[0] == "column 1":
        return table.has_header or not column.repeats or (bag is not None and bag.name == "column 2")
    if names.names_an_id(name) and (column.is_numeric or names.plain(name) not in ("item", "segment")):
        return True
    if not column.is_numeric:
        # Text that starts with a digit may be a measurement, whose loss deserves a warning.
        unique = not column.repeats or (bag is not None and _is_unique_in(column, bag))
        unique = unique and not column.is_yes_or_no
        return unique and not (table.has_header and any(text[0].isdigit() for text in column.sample))
    if bag is None or len(bag.distinct) < _ENOUGH_BAGS:
        return False
    return names.is_descriptive(name) and column.sample == bag.sample


def _is_unique_in(column: Column, bag: Column) -> bool:
    pairs = bag.groups.astype(np.int64) * (len(column.distinct) + 1) + column.codes
    return len(np.unique(pairs)) == len(pairs) >= len(bag.distinct) + _ENOUGH_BAGS


def _copies_label(column: Column, label: Column, bag: Column) -> bool:
    if len(set(column.sample)) > 20 or not label.has_few_values(20):
        return False
    if label.n_classes < 2 or len(bag.distinct) < max(_ENOUGH_BAGS, 2 * label.n_classes):
        return False
    labelled = label.classes >= 0
    values = parse_numbers(column.table.cells[column.name])[labelled]
    return is_copy_of(values, label.classes[labelled]) and column.is_constant_in(bag)
