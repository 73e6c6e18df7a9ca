"""Applying a plan: from one table to bags, in the order of their first rows."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io.checks import MESSAGES, whole_bag_features
from milcore.io.columns import Column, is_copy_of
from milcore.io.features import skewed
from milcore.io.labels import bag_classes, coded, slip
from milcore.io.limits import QuestionError
from milcore.io.matrix import feature_matrix, mend_gaps
from milcore.io.proposal import NOT_CHOSEN, Proposal
from milcore.io.roles import EMPTY, LABEL_COPY
from milcore.io.table import FILE, FOLDER, counted, listing
from milcore.plan import NUMBER, Plan


def assemble(proposal: Proposal) -> BagSet:
    """Apply a plan, or raise its first open question."""
    if proposal.questions:
        raise proposal.questions[0]
    table, plan, bag = proposal.table, proposal.plan, proposal.table[proposal.ids]
    proposal = replace(proposal, notes=[*table.notes, *proposal.notes, *left_out_notes(plan).values()])
    notes = proposal.notes
    if not plan.features:
        raise DataError(" ".join(["There is no column of numbers to use as a feature.", *notes]))
    made = [each.name for each in plan.features if each.kind != NUMBER]
    proposal.limits.check_count("bags", len(bag.distinct))
    proposal.limits.check_count("features", len(plan.features))
    proposal.limits.check_matrix(len(table.rows), len(made))
    if made and not proposal.like:
        notes.append(f"Encoded categories, dates and gaps as {listing(made, 8)}.")
    keep, label = _rows_with_a_bag(proposal), table.columns.get(plan.label or "")
    if label and not label.n_classes:
        notes.append(f"The label column {label.name!r} is empty, so the bags have no labels.")
        label = None
    if label:
        classes = bag_classes(proposal, label)
        fault = f"{label.name!r} gives no known label to {listing(compress(bag.distinct, classes < 0), 12)}"
        keep &= ~_dropped(proposal, keep & (classes[bag.groups] < 0), fault)
    values = feature_matrix(proposal)
    kept, members = _members(bag, keep & mend_gaps(proposal, values), notes)
    labels, class_names = coded(proposal, label.class_values[classes[kept]]) if label else (None, None)
    instances, ids = [values[rows] for rows in members], [bag.distinct[i] for i in kept]
    names = [feature.name for feature in plan.features]
    whole = whole_bag_features(instances, names) if sum(len(rows) > 1 for rows in members) >= 3 else {}
    if whole := {name: column for name, column in whole.items() if name not in made}:
        notes.append(MESSAGES["whole-bag feature"].format(listing(whole)))
    about = _bag_table(proposal, kept) | whole
    # Where a bag spans several files, rows are numbered through all of them.
    is_repeated = FILE in table.names and bag.n_pairs(table[FILE]) > len(bag.distinct)
    numbers = np.arange(1, len(keep) + 1) if is_repeated else table.rows
    places = pd.MultiIndex(levels=[bag.distinct, range(numbers.max() + 1)], codes=[bag.groups, numbers])
    concepts = _concepts(proposal)
    data = BagSet(
        instances,
        labels,
        ids,
        names,
        None if concepts is None else [concepts[rows] for rows in members],
        Truth(class_names=class_names) if class_names else None,
        [numbers[rows] for rows in members],
        bag_table=pd.DataFrame(about) if about else None,
        groups=_groups(proposal, about, ids) if plan.group else None,
        plan=plan,
        own_columns=_own_columns(proposal, set(about), places),
    )
    if not proposal.like and (proposed := skewed(data)):
        how = " or ".join(sorted(set(proposed.values()))[-2:])
        notes.append(f"Very skewed: {listing(proposed)}. A few values decide much: try the transform {how}.")
    object.__setattr__(data, "notes", tuple(notes))  # A copy would check every value again.
    return data


def left_out_notes(plan: Plan) -> dict[str, str]:
    """Write one sentence for each reason that a column is no feature."""
    reasons = dict.fromkeys(why for _, why in plan.left_out if why != NOT_CHOSEN)
    columns = {reason: [name for name, why in plan.left_out if why == reason] for reason in reasons}
    return {why: f"Left out of the features as {why}: {listing(names)}." for why, names in columns.items()}


def _rows_with_a_bag(proposal: Proposal) -> Array:
    bag, empty = proposal.table[proposal.ids], listing(proposal.table.empty_bags)
    if empty and proposal.plan.missing == "error":
        raise QuestionError(f"The bag {empty} has no instances.", "missing", ["drop"])
    if empty:
        proposal.notes.append(f"Dropped the bag {empty}, which has no instances.")
    blank = bag.codes < 0
    # Merged cells are saved like this: each id once, on its bag's first row.
    if blank.any() and not blank[0] and (~blank).sum() == len(bag.distinct):
        proposal.notes.append(f"{counted(blank.sum(), 'row')} with no {bag.name!r} went to the bag above.")
        return np.ones_like(blank)
    return ~_dropped(proposal, blank, f"{bag.name!r} is empty, so the row has no bag")


def _dropped(proposal: Proposal, rows: Array, fault: str) -> Array:
    """Note or refuse rows with no id or no label, which cannot be filled in."""
    table, amount = proposal.table, counted(int(rows.sum()), "row")
    if rows.any() and proposal.plan.missing == "error":
        strays = listing(text for sheet in table.spare for text in sheet[sheet.names[0]].distinct)
        fault += f" ({amount} in all)." + (f" The bag table's ids {strays} match no bag." if strays else "")
        raise QuestionError(f"{table.place(int(rows.argmax()))}, column {fault}", "missing", ["drop"])
    if rows.any():
        proposal.notes.append(f"Dropped {amount} where column {fault}.")
    return rows


def _members(bag: Column, keep: Array, notes: list[str]) -> tuple[Array, list[Array]]:
    """Return the codes of the bags that keep any row, and the rows of each."""
    if not keep.any():
        raise DataError("Every row has a missing value. Fill the gaps, or leave out the emptiest columns.")
    rows = np.flatnonzero(keep)[np.argsort(bag.groups[keep], kind="stable")]
    kept, starts = np.unique(bag.groups[rows], return_index=True)
    if len(lost := np.delete(bag.distinct, kept)):
        notes.append(f"That removed {counted(len(lost), 'bag')}: {listing(lost)}.")
    return kept, np.split(rows, starts[1:])


def _concepts(proposal: Proposal) -> Array | None:
    """Return each row's concept. Labels that differ within bags stand in for it."""
    table, plan = proposal.table, proposal.plan
    is_mixed = plan.label and len(table[plan.label].mixed_bags(table[proposal.ids]))
    if not (name := plan.concept or (plan.label if is_mixed else None)) or not table[name].n_classes:
        return None
    codes, concepts = table[name].classes, table[name].class_values
    return concepts[codes] if codes.min() >= 0 else np.append(concepts.astype(str), "unknown")[codes]


def _bag_table(proposal: Proposal, kept: Array) -> dict[str, Any]:
    """Collect the columns that describe whole bags and are no features."""
    table, plan, bag = proposal.table, proposal.plan, proposal.table[proposal.ids]
    # A nameless copy of the label says nothing more about a bag, and nor do folders named after the classes.
    names = {name for name, why in plan.left_out if why != LABEL_COPY or table.has_header}
    if plan.label and FOLDER in names and is_copy_of(table[FOLDER].codes, table[plan.label].classes):
        names.remove(FOLDER)
    wanted, about = {*names, *plan.bag, plan.group} - {bag.name, plan.label}, {}
    for column in [c for c in table.columns.values() if c.name in wanted and c.describes(bag)]:
        rows = np.full(len(bag.distinct) + 1, -1)
        rows[bag.groups[column.classes >= 0]] = np.flatnonzero(column.classes >= 0)
        own = Column(column.name, column.cells.take(np.ma.masked_less(rows[kept], 0)))
        texts = pd.Series(column.class_values[column.per_bag(bag)[kept]].astype(str)).where(rows[kept] >= 0)
        about[column.name] = own.values(plan.decimal) if column.is_numeric else texts
    return about


def _groups(proposal: Proposal, about: dict[str, Any], ids: list[str]) -> Array:
    table, name, bag = proposal.table, str(proposal.plan.group), proposal.table[proposal.ids]
    if name not in about:
        where = slip(table, table[name], bag) if len(table[name].mixed_bags(bag)) else ""
        cause = f"The column {name!r} does not give each bag one value, so it cannot be the group. {where}"
        raise QuestionError(f"{cause} Mend the file, or use no groups.", "group", [False])
    groups = about[name]
    if (alone := groups.isna()).any():
        groups = np.where(alone, [f"bag {each}" for each in ids], groups.astype(str))
        proposal.notes.append(f"{counted(alone.sum(), 'bag')} with no {name!r} each became a group alone.")
    amount = counted(len(set(groups)), "group")
    proposal.notes.append(f"Bags with the same {name!r} stay together in every fold: {amount}.")
    return np.asarray(groups)


def _own_columns(proposal: Proposal, about: set[str], places: pd.MultiIndex) -> pd.DataFrame | None:
    """Keep the columns of instances that the features do not repeat, for downloads."""
    table, plan = proposal.table, proposal.plan
    names = {name for name, why in plan.left_out if why != EMPTY} | set(plan.bag)
    names |= {each.column for each in plan.features if each.kind != NUMBER or each.transform}
    names |= {name for name in plan.columns if table.has_header and table[name].is_code}
    names -= {*about, proposal.ids}
    own = {name: table[name].values(plan.decimal) for name in table.names if name in names}
    return pd.DataFrame(own).set_axis(places) if own and table.has_header else None
