"""Which columns may name the bags."""

import numpy as np

from milcore.io import names
from milcore.io.columns import Column, is_copy_of
from milcore.io.limits import QuestionError
from milcore.io.table import FILE, FOLDER, Table, counted, listing

ENOUGH_BAGS = 8
"""With fewer bags than this, an honest feature may well fit a role by chance."""
_MOST_CLASSES = 5


def bag_candidates(table: Table, columns: list[Column]) -> list[str]:
    """List the columns whose rows stand together or repeat, without those that say something else."""
    free = [column.name for column in columns]
    known = table.known_roles if table.has_header or "bag" in table.known_roles else by_position(table)
    if "bag" in known:
        return [name for name in known["bag"] if name in free]
    if called := [name for name in free if names.names_the_bag(name)]:
        return [name for name in called if names.plain(name) == "bag"] or called
    worded = [c for c in columns if c.name not in (*table.set_aside, FILE, FOLDER) and has_meaning(c)]
    labels = [c for c in worded if names.suggests_label(c.name)]
    possible = [c for c in worded if c not in labels and c.is_discrete]
    repeating = [c for c in possible if c.repeats and not c.is_yes_or_no]
    repeating = [
        c
        for c in repeating
        if not c.is_numeric
        or names.names_an_id(c.name)
        or (c.is_contiguous and 2 * len(c.distinct) <= len(c.codes))
    ]

    def has_own_columns(bag: Column) -> bool:
        others = (c for c in worded if c is not bag and c.is_discrete)
        return any(c.describes(bag) and 1 < c.n_classes < len(bag.distinct) for c in others)

    def is_counter(column: Column) -> bool:
        return any(column.counts_within(other) for other in repeating if other is not column)

    found = [c for c in repeating if not c.is_date and len(c.distinct) > 2] or repeating
    sound = [c for c in found if in_blocks(c) or has_own_columns(c)]
    found = [c for c in found if c in sound or not is_counter(c)] or found
    # A bag's label is the same throughout it.
    found = [c for c in found if any(label.describes(c, True) for label in labels)] or found
    hinted = [c for c in found if names.suggests_bag(c.name)]
    # A name such as "batch" settles it only against columns that would give fewer bags.
    least = max((len(c.distinct) for c in hinted if c in sound), default=0)
    rivals = [c for c in found if c in sound and len(c.distinct) > least and (in_blocks(c) or not hinted)]
    found = [c for c in found if c in hinted or c in rivals] or found
    found = sorted(found, key=lambda c: (c not in hinted, c.is_numeric))
    found = [c for i, c in enumerate(found) if not any(_is_same(c, other) for other in found[:i])]
    found = [c for c in found if not any(_only_describes(c, other) for other in found if other is not c)]
    found = found or [c for c in possible if names.suggests_bag(c.name)]
    return sorted((c.name for c in found), key=free.index)


def has_meaning(column: Column) -> bool:
    """Say whether a column could have a role. Numbers under a stock name such as f12 are features."""
    return names.is_descriptive(column.name) or names.names_an_id(column.name) or not column.is_numeric


def in_blocks(column: Column) -> bool:
    """Say whether equal values stand together, in one block each or in a few."""
    return column.is_contiguous or 2 * column.blocks[-1] < len(column.codes) - len(column.codes) / len(
        column.distinct
    )


def _is_same(column: Column, other: Column) -> bool:
    return len(column.distinct) == len(other.distinct) and is_copy_of(column.groups, other.groups)


def _only_describes(column: Column, bag: Column) -> bool:
    """Say whether it has one value for each of these bags, and is scattered or has as few as a label."""
    few = len(column.distinct) <= min(_MOST_CLASSES, len(bag.distinct) / 3)
    scattered = bag.is_contiguous and not column.is_contiguous
    is_lesser = scattered or (few and not names.suggests_bag(column.name))
    return is_lesser and len(column.distinct) < len(bag.distinct) and column.describes(bag, True)


def reused_names(table: Table, bag: Column) -> QuestionError | None:
    """Ask about names that return in separate blocks of rows, where another column tells the blocks apart."""
    if bag.is_contiguous or (FILE not in table.names and not in_blocks(bag)):
        return None
    n_blocks, n_rows = bag.blocks[-1] + 1, len(bag.codes)
    for other in [c for c in table.columns.values() if c is not bag and has_meaning(c) and c.is_discrete]:
        n_pairs = n_rows - bag.repeats_within(other)
        changes_inside = np.count_nonzero(np.diff(other.groups)[np.diff(bag.blocks) == 0])
        tells_apart = (
            changes_inside <= n_blocks / 10
            and n_pairs - len(bag.distinct) >= (n_blocks - len(bag.distinct)) / 2
        )
        if other.name == FILE:  # Files that are cut by date share their bags, whose rows are then scattered.
            tells_apart = n_pairs > len(bag.distinct)
        if tells_apart and n_pairs > len(other.distinct) and not names.suggests_label(other.name):
            again = bag.distinct[bag.groups[np.argmax(np.diff(bag.groups) < 0) + 1]]
            return QuestionError(
                f"In {bag.name!r}, names such as {again!r} return in separate blocks of rows, which "
                f"{other.name!r} tells apart. The two together give {counted(n_pairs, 'bag')}, "
                f"and {bag.name!r} alone gives {len(bag.distinct):,}.",
                "bag",
                [[bag.name, other.name], bag.name],
            )
    return None


def bag_question(table: Table, found: list[str], is_labelled: bool) -> QuestionError | None:
    """Return the question to ask, unless exactly one column plainly names the bags."""
    among = f" The sheets or files are {listing(table.parts)}." if table.parts else ""
    if not found:
        doubt = f"Found no column of bag ids among {listing(table.names, 12)}.{among}"
        choices = sorted(table.names, key=lambda name: not table[name].is_discrete)
        return QuestionError(doubt, "part" if among else "bag", table.parts or choices)
    for name in found:
        is_plain = names.names_the_bag(name) and FILE not in table.names
        if not is_plain and (question := reused_names(table, table[name])):
            return QuestionError(question.cause, "bag", [question.answers[0][1], *found])
    if len(found) > 1:
        sizes = ", ".join(f"{len(table[name].distinct):,}" for name in found[:12])
        return QuestionError(
            f"Several columns could be the bag: {listing(found, 12)} ({sizes} bags).", "bag", found
        )
    bag = table[found[0]]
    if "bag" in table.known_roles or names.names_the_bag(bag.name) or len(bag.codes) < ENOUGH_BAGS:
        return None
    hinted = names.suggests_bag(bag.name) and names.plain(bag.name) not in ("group", "case")
    may_be_classes = (
        not is_labelled and not hinted and 1 < len(bag.distinct) < (ENOUGH_BAGS if bag.is_contiguous else 20)
    )
    if not bag.is_mostly_unique and not may_be_classes:
        return None
    each = " of one instance" if bag.is_mostly_unique else ""
    doubt = (
        f"No column plainly names a bag: {bag.name!r} would give {counted(len(bag.distinct), 'bag')}{each}."
    )
    return QuestionError(doubt + among, "bag", found)


def by_position(table: Table, start: int = 0) -> dict[str, tuple[str, ...]]:
    """Find the layouts that circulate without a header: label first, second, or last as in C4.5."""
    columns = [c for c in table.columns.values() if c.name not in table.of_bags][start:]
    if len(columns) < 2:
        return {}
    first, second, last = columns[0], columns[1], columns[-1]
    if first.is_discrete and second.repeats and second.is_discrete:
        names_instances = first.is_mostly_unique or (second.is_contiguous and names_rows(first, second))
        if names_instances and (layout := by_position(table, start + 1)):
            return layout

    def labels(label: Column, bag: Column) -> bool:
        if len(columns) < 3 or not (bag.is_discrete and bag.repeats and label.has_few_values(20)):
            return False
        nested = label.describes(bag) and (label.n_classes < len(bag.distinct) or label.is_yes_or_no)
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
            marks = [c for c in columns[2:5] if _marks_witnesses(c, label, bag)]
            if len(columns) > 4 and columns[3].has_few_values(2) and columns[2].counts_within(bag):
                marks = [columns[3]]
            concept = tuple(c.name for c in marks if c is not label)[:1]
            return {"bag": (bag.name,), "label": (label.name,), "concept": concept}
    if first.is_discrete and first.repeats and (first.is_contiguous or not first.is_numeric):
        return {"bag": (first.name,)}
    return {}


def names_rows(column: Column, bag: Column) -> bool:
    """Say whether hardly any value occurs twice in a bag, among enough rows for that to tell."""
    chances = len(bag.codes) - len(bag.distinct)
    return chances >= ENOUGH_BAGS and column.repeats_within(bag) <= chances / 50


def _marks_witnesses(column: Column, label: Column, bag: Column) -> bool:
    """Say whether it is a yes or no for each instance, with a yes in positive bags only."""
    if not (label.is_yes_or_no and column.is_yes_or_no) or column.describes(bag):
        return False
    marked = column.classes == 1
    return len(np.unique(bag.groups[marked])) >= ENOUGH_BAGS / 2 and (label.classes[marked] == 1).all()
