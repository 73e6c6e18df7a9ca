"""Applying a plan: from one table to bags, in the order of their first rows."""

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io.checks import WHOLE_BAG_FEATURES
from milcore.io.columns import Column, is_copy_of
from milcore.io.features import feature_matrix, mend_gaps, skewed
from milcore.io.labels import bag_classes, coded, slip
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.proposal import NOT_CHOSEN, Proposal
from milcore.io.roles import EMPTY, LABEL_COPY
from milcore.io.table import FILE, FOLDER, Table, counted, listing
from milcore.plan import NUMBER, Plan

SKEWED = "Very skewed:"


def assemble(
    table: Table, proposal: Proposal, limits: Limits = DEFAULT_LIMITS, like: BagSet | None = None
) -> BagSet:
    """Apply a plan, or raise its first open question. Gaps in new bags are filled from ``like``."""
    if proposal.questions:
        raise proposal.questions[0]
    plan, bag = proposal.plan, table[proposal.ids]
    notes = [*table.notes, *proposal.notes, *left_out_notes(plan).values()]
    if not plan.features:
        raise DataError(
            " ".join(["There is no column of numbers to use as a feature.", *left_out_notes(plan).values()])
        )
    limits.check_count("bags", len(bag.distinct))
    limits.check_count("features", len(plan.features))
    limits.check_matrix(
        len(table.rows), len(made := [each.name for each in plan.features if each.kind != NUMBER])
    )
    if made and like is None:
        notes.append(f"Encoded categories, dates and gaps as {listing(made, 8)}.")
    bags = _bag_codes(table, bag, plan, notes)
    keep, label = bags >= 0, table[plan.label] if plan.label else None
    if label and not label.n_classes:
        notes.append(f"The label column {label.name!r} is empty, so the bags have no labels.")
        label = None
    if label:
        classes = bag_classes(table, plan, bag, notes)
        lacking = listing([bag.distinct[i] for i in np.flatnonzero(classes[:-1] < 0)], 12)
        _allow_dropping(
            table,
            keep & (classes[bags] < 0),
            f"{label.name!r} gives no known label to {lacking}",
            plan,
            notes,
        )
        keep &= classes[bags] >= 0
    values = feature_matrix(table, plan, bags, notes)
    kept, members = _members(bags, keep & mend_gaps(table, plan, values, like, notes), bag.distinct, notes)
    labels, class_names = coded(label.class_values[classes[kept]], plan, notes) if label else (None, None)
    instances, ids = [values[rows] for rows in members], [bag.distinct[i] for i in kept]
    about = _bag_table(table, plan, bag, kept) | _whole_bag_features(instances, plan, notes)
    places = pd.MultiIndex.from_arrays(
        [bag.texts if (bags == bag.codes).all() else np.array(bag.distinct)[bags], table.rows]
    )
    if FILE in table.names and not places.is_unique:
        notes.append("Bags span several files, so rows are numbered through all of them.")
        places = pd.MultiIndex.from_arrays([places.get_level_values(0), np.arange(1, len(bags) + 1)])
    numbers, concepts = places.get_level_values(1).to_numpy(), _concepts(table, plan, bag)
    data = BagSet(
        instances,
        labels,
        ids,
        [feature.name for feature in plan.features],
        None if concepts is None else [concepts[rows] for rows in members],
        Truth(class_names=class_names) if class_names else None,
        [numbers[rows] for rows in members],
        bag_table=pd.DataFrame(about) if about else None,
        groups=_groups(table, plan, bag, about, ids, notes) if plan.group else None,
        plan=plan,
        own_columns=_own_columns(table, plan, about, places),
    )
    if like is None and (proposed := skewed(data)):
        how = " or ".join(dict.fromkeys(each.partition("/")[0] for each in proposed.values()))
        notes.append(
            f"{SKEWED} {listing(proposed)}. A few large values may decide every distance: try {how} as its transform."
        )
    object.__setattr__(data, "notes", tuple(notes))
    return data


def left_out_notes(plan: Plan) -> dict[str, str]:
    """Write one sentence for each reason that a column is no feature."""
    reasons = dict.fromkeys(why for _, why in plan.left_out if why != NOT_CHOSEN)
    columns = {reason: [name for name, why in plan.left_out if why == reason] for reason in reasons}
    return {why: f"Left out of the features as {why}: {listing(names)}." for why, names in columns.items()}


def _bag_codes(table: Table, bag: Column, plan: Plan, notes: list[str]) -> Array:
    if empty := listing(table.empty_bags):
        if plan.missing == "error":
            raise QuestionError(
                f"The bag {empty} has no instances. Mend the file, or drop it.", "missing", ["drop"]
            )
        notes.append(f"Dropped the bag {empty}, which has no instances.")
    blank = bag.codes < 0
    # Merged cells are saved like this: each id once, on its bag's first row.
    if blank.any() and not blank[0] and (~blank).sum() == len(bag.distinct):
        notes.append(f"{counted(int(blank.sum()), 'row')} with no {bag.name!r} went to the bag above.")
        return bag.groups
    _allow_dropping(table, blank, f"{bag.name!r} is empty, so the row has no bag", plan, notes)
    return bag.codes


def _allow_dropping(table: Table, rows: Array, fault: str, plan: Plan, notes: list[str]) -> None:
    """Note or refuse rows with no id or no label, which cannot be filled in."""
    if not rows.any():
        return
    amount = counted(int(rows.sum()), "row")
    if plan.missing == "error":
        strays = listing(text for sheet in table.spare for text in sheet[sheet.names[0]].distinct)
        fault = f"{table.place(int(rows.argmax()))}, column {fault} ({amount} in all)."
        fault += f" The bag table's ids {strays} match no bag." if strays else ""
        raise QuestionError(f"{fault} Mend the file, or drop them.", "missing", ["drop"])
    notes.append(f"Dropped {amount} where column {fault}.")


def _members(bags: Array, keep: Array, ids: list[str], notes: list[str]) -> tuple[Array, list[Array]]:
    """Return the codes of the bags that keep any row, and the rows of each."""
    if not keep.any():
        raise DataError("Every row has a missing value. Fill the gaps, or leave out the emptiest columns.")
    rows = np.flatnonzero(keep)
    rows = rows[np.argsort(bags[rows], kind="stable")]
    kept, starts = np.unique(bags[rows], return_index=True)
    if lost := [ids[i] for i in np.setdiff1d(np.arange(len(ids)), kept)]:
        notes.append(f"That removed {counted(len(lost), 'bag')}: {listing(lost)}.")
    return kept, np.split(rows, starts[1:])


def _concepts(table: Table, plan: Plan, bag: Column) -> Array | None:
    """Return each row's concept. Labels that differ within bags stand in for it."""
    name = plan.concept or (plan.label if plan.label and len(table[plan.label].mixed_bags(bag)) else None)
    if name is None or not table[name].n_classes:
        return None
    codes, concepts = table[name].classes, table[name].class_values
    return concepts[codes] if codes.min() >= 0 else np.append(concepts.astype(str), "unknown")[codes]


def _bag_table(table: Table, plan: Plan, bag: Column, kept: Array) -> dict[str, pd.Series]:
    """Collect the columns that describe whole bags and are no features."""
    # A nameless copy of the label says nothing more about a bag, and nor do folders named after the classes.
    names = {name for name, why in plan.left_out if why != EMPTY and (why != LABEL_COPY or table.has_header)}
    if plan.label and FOLDER in table.of_bags and is_copy_of(table[FOLDER].codes, table[plan.label].classes):
        names.discard(FOLDER)
    names = {*names, *plan.bag, plan.group} - {bag.name, plan.label}
    about = {}
    for column in [table[name] for name in table.names if name in names]:
        if column.describes(bag) or (column.name in table.of_bags and not len(column.mixed_bags(bag))):
            rows = np.full(len(bag.distinct) + 1, -1)
            rows[bag.groups[column.classes >= 0]] = np.flatnonzero(column.classes >= 0)
            cells = Column(column.name, column.cells.take(np.ma.masked_less(rows[kept], 0)))
            merged = pd.Series(column.class_values[column.classes[rows[kept]]].astype(str)).where(
                rows[kept] >= 0
            )
            about[column.name] = cells.values(plan.decimal or ".") if column.is_numeric else merged
    return about


def _whole_bag_features(bags: list[Array], plan: Plan, notes: list[str]) -> dict[str, Array]:
    """Collect the numbers that differ between bags, but never within one."""
    firsts = np.array([bag[0] for bag in bags])
    same = (np.ptp(firsts, axis=0) > 0) & (sum(len(bag) > 1 for bag in bags) >= 3)
    for bag in bags:
        same &= (bag == bag[0]).all(axis=0)
    found = {
        plan.features[j].name: firsts[:, j] for j in np.flatnonzero(same) if plan.features[j].kind == NUMBER
    }
    if found:
        notes.append(WHOLE_BAG_FEATURES.format(listing(found)))
    return found


def _groups(
    table: Table, plan: Plan, bag: Column, about: dict[str, pd.Series], ids: list[str], notes: list[str]
) -> Array:
    name = str(plan.group)
    if name not in about:
        where = slip(table, table[name], bag) if len(table[name].mixed_bags(bag)) else ""
        cause = f"The column {name!r} does not give each bag one value, so it cannot be the group. {where}"
        raise QuestionError(f"{cause} Mend the file, or use no groups.", "group", [False])
    groups = about[name]
    if (alone := groups.isna()).any():
        groups = np.where(alone, [f"bag {each}" for each in ids], groups.astype(str))
        notes.append(f"{counted(int(alone.sum()), 'bag')} with no {name!r} each became a group alone.")
    notes.append(
        f"Bags with the same {name!r} stay together in every fold: {counted(len(set(groups)), 'group')}."
    )
    return np.asarray(groups)


def _own_columns(
    table: Table, plan: Plan, about: dict[str, pd.Series], places: pd.MultiIndex
) -> pd.DataFrame | None:
    """Keep the columns of instances that the features do not repeat, for downloads."""
    names = {name for name, why in plan.left_out if why != EMPTY} | set(plan.bag if plan.bag_pattern else ())
    names |= {each.column for each in plan.features if each.kind != NUMBER or each.transform}
    own = {
        name: table[name].values(plan.decimal or ".")
        for name in table.names
        if name in names and name not in about
    }
    if not own or not table.has_header:
        return None
    return pd.DataFrame(own).set_axis(places).loc[~places.duplicated()]
