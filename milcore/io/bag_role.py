"""Which columns may name the bags."""

from collections.abc import Callable, Iterable

import numpy as np

from milcore.io.columns import Column, is_copy_of
from milcore.io.limits import QuestionError
from milcore.io.names import plain
from milcore.io.table import FILE, FOLDER, Table, counted, listing

ENOUGH_BAGS = 8
"""With fewer bags than this, an honest feature may well fit a role by chance."""


def prefer(columns: list[Column], test: Callable[[Column], object]) -> list[Column]:
    """Keep the columns that pass a test, or all of them if none does."""
    return list(filter(test, columns)) or columns


def known_roles(table: Table) -> dict[str, tuple[str, ...]]:
    """Return the roles that the format settles, or that follow from the layout where there is no header."""
    known = dict(table.known_roles)
    if table.has_header or table.spare or "label" in known or known.get("bag") == (FILE,):
        return known
    return by_position([column for column in table.columns.values() if not column.of_bags]) | known


def bag_candidates(table: Table, free: Iterable[Column]) -> list[Column]:
    """List the columns whose rows stand together or repeat, without those that say something else."""
    columns = [c for c in free if c.name not in table.set_aside]
    own = [c for c in columns if c.name not in (FILE, FOLDER)]
    if "bag" in (known := known_roles(table)):
        return [c for c in columns if c.name in known["bag"]]
    if called := [c for c in own if c.called("bag")]:
        return prefer(called, lambda c: plain(c.name) == "bag")
    discrete = [c for c in own if c.has_meaning and c.is_discrete]
    labels = [c for c in discrete if c.called("label?")]
    repeating = [c for c in discrete if c not in labels and _may_repeat_ids(c)]
    found = prefer(repeating, lambda c: not c.is_date and len(c.distinct) > 2)

    def has_own_columns(bag: Column) -> bool:
        return any(c.describes(bag) and 1 < c.n_classes < len(bag.distinct) for c in discrete)

    sound = [c for c in found if c.is_in_blocks or has_own_columns(c)]
    counters = [c for c in found if c not in sound and any(map(c.counts_rows_of, repeating))]
    found = prefer(found, lambda c: c not in counters)
    found = prefer(found, lambda c: any(label.describes(c, but_for_slips=True) for label in labels))
    # A name such as "batch" settles it only against columns that would give fewer bags.
    hinted = [c for c in found if c.called("bag?") and c not in counters]
    least = max((len(c.distinct) for c in hinted if c in sound), default=0)
    rivals = [c for c in found if c in sound and len(c.distinct) > least and (c.is_in_blocks or not hinted)]
    found = prefer(found, lambda c: c in hinted or c in rivals)
    ranked = sorted(found, key=lambda c: (-len(c.distinct), c not in hinted, c.is_numeric))
    found = [c for c in found if not any(_only_describes(c, bag) for bag in ranked[: ranked.index(c)])]
    return found or [c for c in discrete if c.called("bag?")]


def _may_repeat_ids(column: Column) -> bool:
    """Say whether values repeat as ids do. Numbers also do by chance, so those must stand together."""
    if not column.repeats or column.is_yes_or_no:
        return False
    stands_together = column.is_contiguous and 2 * len(column.distinct) <= len(column.codes)
    return not column.is_numeric or column.called("id") or stands_together


def _only_describes(column: Column, bag: Column) -> bool:
    """Say whether it gives the same bags again, or gives them values that are scattered or few."""
    few = len(column.distinct) <= min(5, len(bag.distinct) / 3) and not column.called("bag?")
    is_lesser = few or (bag.is_contiguous and not column.is_contiguous)
    return is_copy_of(column.groups, bag.groups) or (is_lesser and column.describes(bag, but_for_slips=True))


def reused_names(table: Table, bag: Column) -> QuestionError | None:
    """Ask about names that return in separate blocks of rows, if another column tells the blocks apart."""
    if bag.is_contiguous or (FILE not in table.names and not bag.is_in_blocks):
        return None
    n_blocks, n_names = bag.blocks[-1] + 1, len(bag.distinct)
    for other in [c for c in table.columns.values() if c.has_meaning and c.is_discrete]:
        n_pairs, changes = bag.n_pairs(other), np.diff(other.groups)[np.diff(bag.blocks) == 0]
        follows = (changes != 0).sum() <= n_blocks / 10 and n_blocks - n_pairs <= (n_blocks - n_names) / 5
        tells_apart = other.name == FILE or (follows and bag.is_in_blocks and not other.called("label?"))
        if tells_apart and n_pairs > max(n_names, len(other.distinct)):
            again = bag.distinct[bag.groups[np.argmax(np.diff(bag.groups) < 0) + 1]]
            cause = f"In {bag.name!r}, names such as {again!r} return in separate blocks of rows, which "
            cause += f"{other.name!r} tells apart. With it there are {n_pairs:,} bags, not {n_names:,}."
            return QuestionError(cause, "bag", [[bag.name, other.name], bag.name, other.name])
    return None


def check_bag(table: Table, found: list[Column], is_labelled: bool) -> None:
    """Ask, unless exactly one column plainly names the bags."""
    among = f" The sheets or files are {listing(table.parts)}." if table.parts else ""
    names = [column.name for column in found]
    if not found:
        doubt = f"Found no column of bag ids among {listing(table.names, 12)}."
        doubt += among or " If a part of one names the bag, give a pattern for it too."
        choices = sorted(table.names, key=lambda name: not table[name].is_discrete)
        raise QuestionError(doubt, "part" if among else "bag", table.parts or choices)
    for bag in found:
        if (FILE in table.names or not bag.called("bag")) and (question := reused_names(table, bag)):
            raise QuestionError(question.cause, "bag", [question.answers[0][1], *names])
    if len(found) > 1:
        sizes = listing((len(column.distinct) for column in found), 12)
        doubt = f"Several columns could be the bag: {listing(names, 12)} ({sizes} bags)."
        raise QuestionError(doubt, "bag", names)
    n_bags, is_hinted = len(bag.distinct), bag.called("bag?") and plain(bag.name) not in ("group", "case")
    if "bag" in table.known_roles or bag.called("bag") or len(bag.codes) < ENOUGH_BAGS:
        return
    doubt = f"No column plainly names a bag: {bag.name!r} would give {counted(n_bags, 'bag')}"
    if n_bags > 0.9 * len(bag.codes):
        raise QuestionError(f"{doubt} of one instance.{among}", "bag", names, bag_pattern=r"^(.+)[-_ .]")
    if not is_labelled and not is_hinted and 1 < n_bags < (ENOUGH_BAGS if bag.is_contiguous else 20):
        raise QuestionError(f"{doubt}, which may be the classes.{among}", "bag", names)


def by_position(columns: list[Column]) -> dict[str, tuple[str, ...]]:
    """Find the layouts that circulate without a header: label first, second, or last as in C4.5."""
    if len(columns) < 2:
        return {}
    first, second, last = columns[0], columns[1], columns[-1]
    if first.is_discrete and second.is_discrete and second.repeats:
        is_unique = len(first.distinct) > 0.9 * len(first.codes)
        names_instances = is_unique or (second.is_contiguous and first.names_rows_of(second))
        if names_instances and (layout := by_position(columns[1:])):
            return layout
    layouts = [(first, second), (second, first), (last, first)] if len(columns) > 2 else []
    if layouts and not first.is_numeric and not second.is_numeric and last.is_numeric:
        layouts.insert(0, layouts.pop())
    if len(columns) > 3 and not second.repeats:
        layouts.append((columns[2], first))
    layouts = [(label, bag) for label, bag in layouts if label.has_few_values(20) and bag.is_discrete]
    # A column that never changes could be a label, but one that does is the better guess.
    for label, bag in sorted(layouts, key=lambda pair: pair[0].n_classes < 2):
        nested = label.describes(bag) and (label.n_classes < len(bag.distinct) or label.is_yes_or_no)
        if nested or (label.is_yes_or_no and bag.repeats and bag.is_contiguous and len(bag.distinct) > 2):
            marks = [c for c in columns[2:5] if _marks_witnesses(c, label, bag)]
            if len(columns) > 4 and columns[3].has_few_values(2) and columns[2].counts_rows_of(bag):
                marks = [columns[3]]
            concept = tuple(c.name for c in marks if c is not label)[:1]
            return {"bag": (bag.name,), "label": (label.name,), "concept": concept}
    is_bag = first.is_discrete and first.repeats and (first.is_contiguous or not first.is_numeric)
    return {"bag": (first.name,)} if is_bag else {}


def _marks_witnesses(column: Column, label: Column, bag: Column) -> bool:
    """Say whether it is a yes or no for each instance, with a yes in positive bags only."""
    if not (label.is_yes_or_no and column.is_yes_or_no) or column.describes(bag):
        return False
    marked = column.classes == 1
    return len(np.unique(bag.groups[marked])) >= ENOUGH_BAGS / 2 and (label.classes[marked] == 1).all()
