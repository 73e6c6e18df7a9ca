"""The second stage of reading: from a table and its columns' roles to bags."""

import re
from typing import Any, Literal

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io.bag_columns import groups_of, whole_bag_columns
from milcore.io.bag_labels import bag_classes, with_positive_second
from milcore.io.checks import WHOLE_BAG_FEATURES
from milcore.io.columns import Column
from milcore.io.encoding import encoded_names, gaps, with_encoded
from milcore.io.features import Missing, feature_matrix, mend_missing
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.roles import Roles
from milcore.io.table import Table, counted, listing
from milcore.io.writing import POSITIVE_COLUMN


def assemble(
    table: Table,
    roles: Roles,
    *,
    positive: Any = None,
    missing: Missing = "error",
    mixed_labels: Literal["error", "any"] = "error",
    decimal: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    encode: bool = False,
    fill_with: Array | None = None,
) -> BagSet:
    """Group the rows into bags, in order of first appearance. ``read_bags`` describes the options."""
    if missing not in ("error", "drop", "fill") or mixed_labels not in ("error", "any"):
        raise ValueError("missing must be 'error', 'drop' or 'fill', and mixed_labels 'error' or 'any'.")
    bag = Column(table, _settled_bag(table, roles))
    features = list(roles.features)
    if encode and fill_with is None:
        features = [name for column in roles.features for name in encoded_names(Column(table, column))]
        limits.check_matrix(len(table.rows) // 4, len(features))
    made = [name for name in features if name not in roles.features]
    encoded = with_encoded(table, made) if made else table
    notes = [*encoded.notes, *roles.notes, *left_out_notes(roles).values()]
    notes += [f"Encoded categories, dates and gaps as {listing(made, 8)}."] * bool(made)
    bags, ids = _bag_ids(bag, missing, notes), bag.distinct
    limits.check_count("bags", len(ids))
    limits.check_count("features", len(features))
    keep = bags >= 0
    concepts = _concepts(table, roles.concept)
    label = _label_column(table, roles.label, notes)
    if positive is None and label and POSITIVE_COLUMN in table.names:
        positive = next((name for name in table.codes(POSITIVE_COLUMN)[1] if name in label.distinct), None)
    if label:
        any_rule = mixed_labels == "any" or table.labels_instances
        per_bag, was_mixed = bag_classes(label, bags, ids, positive, any_rule, notes)
        if was_mixed and concepts is None and label.classes.min() >= 0:
            concepts = label.class_values[label.classes]
        unlabelled = keep & (per_bag[bags] < 0)
        lacking = listing([ids[i] for i in np.flatnonzero(per_bag < 0)], 12)
        unjoined = "".join(f" {note}" for note in notes if " in the bag table: " in note)
        _allow_dropping(
            table, unlabelled, f"{label.name!r} gives no label to the bag {lacking}", missing, notes, unjoined
        )
        keep &= ~unlabelled
    values = feature_matrix(encoded, features, decimal, notes)
    if encode and missing == "error":
        # Gaps are filled, but a mistyped number is no gap.
        typed = values.copy()
        for j in np.flatnonzero(np.isnan(values).any(axis=0)):
            typed[gaps(Column(encoded, features[j])), j] = 0
        mend_missing(encoded, features, typed, missing, None, notes)
        missing = "fill"
    keep &= mend_missing(encoded, features, values, missing, fill_with, notes)
    if not keep.any():
        raise DataError("Every row has a missing value. Fill the gaps, or leave out the emptiest columns.")

    rows = np.flatnonzero(keep)
    rows = rows[np.argsort(bags[rows], kind="stable")]
    kept, starts = np.unique(bags[rows], return_index=True)
    members = np.split(rows, starts[1:])
    if lost := [ids[i] for i in np.setdiff1d(np.arange(len(ids)), kept)]:
        notes.append(f"That removed {counted(len(lost), 'bag')}: {listing(lost)}.")
    labels, names = (
        with_positive_second(per_bag[kept], label.class_values, positive, notes) if label else (None, None)
    )
    if not table.has_header:  # Features are f1, f2, ... wherever the bag and label columns stand.
        features = [re.sub(r"^column \d+$", f"f{number}", name) for number, name in enumerate(features, 1)]
    instances, ids = [values[member] for member in members], [ids[i] for i in kept]
    about = whole_bag_columns(table, roles, bag, kept) | _whole_bag_features(instances, features, made, notes)
    if roles.group and roles.group not in about:
        raise DataError(
            f"The column {roles.group!r} does not give each bag one value, so it cannot be the group."
        )
    groups = groups_of(about[roles.group], ids, roles.group, notes) if roles.group else None
    return BagSet(
        instances,
        labels,
        ids,
        features,
        None if concepts is None else [concepts[member] for member in members],
        Truth(class_names=names) if names else None,
        [table.rows[member] for member in members],
        tuple(notes),
        bag_table=pd.DataFrame(about) if about else None,
        groups=groups,
    )


def left_out_notes(roles: Roles) -> dict[str, str]:
    """One sentence for each reason that a column is not a feature."""
    notes = {}
    for reason in dict.fromkeys(roles.left_out.values()):
        columns = [name for name, why in roles.left_out.items() if why == reason]
        notes[reason] = f"Left out of the features as {reason}: {listing(columns)}."
    return notes


def _settled_bag(table: Table, roles: Roles) -> str:
    among = f" The other sheets or files are {listing(table.parts[1:])}." * bool(table.parts)
    for role, found in roles.candidates.items():
        doubt = f"Several columns could be the {role}: {listing(found, 12)}."
        if len(found) == 1:
            column = Column(table, found[0])
            n_bags, each = counted(len(column.distinct), "bag"), "" if column.repeats else " of one instance"
            doubt = f"No column plainly names a bag: {found[0]!r} would give {n_bags}{each}.{among}"
        raise QuestionError(f"{doubt} Name one as the {role}.", role, found)
    if roles.bag is None:
        doubt = f"Found no column of bag ids. Name one of {listing(table.names, 12)} as the bag.{among}"
        raise QuestionError(doubt, "part" if among else "bag", table.parts or table.names)
    if not roles.features:
        left_out = " ".join(left_out_notes(roles).values())
        raise DataError(f"There is no column of numbers to use as a feature. {left_out}".strip())
    return roles.bag


def _bag_ids(bag: Column, missing: Missing, notes: list[str]) -> Array:
    if empty := listing(bag.table.empty_bags):
        if missing == "error":
            raise QuestionError(
                f"The bag {empty} has no instances. Mend the file, or drop it.", "missing", ["drop"]
            )
        notes.append(f"Dropped the bag {empty}, which has no instances.")
    blank = bag.codes < 0
    # Merged cells are saved like this: each id once, on its bag's first row.
    if blank.any() and not blank[0] and (~blank).sum() == len(bag.distinct):
        notes.append(f"{counted(int(blank.sum()), 'row')} with no {bag.name!r} went to the bag above.")
        return bag.groups
    _allow_dropping(bag.table, blank, f"{bag.name!r} is empty, so the row has no bag", missing, notes)
    return bag.codes


def _allow_dropping(
    table: Table, rows: Array, fault: str, missing: Missing, notes: list[str], hint: str = ""
) -> None:
    """An id or a label cannot be filled in, so such rows can only go."""
    if not rows.any():
        return
    amount = counted(int(rows.sum()), "row")
    if missing == "error":
        fault = f"{table.place(int(rows.argmax()))}, column {fault} ({amount} in all).{hint}"
        raise QuestionError(f"{fault} Mend the file, or choose to drop them.", "missing", ["drop"])
    notes.append(f"Dropped {amount} where column {fault}.")


def _label_column(table: Table, name: str | None, notes: list[str]) -> Column | None:
    if name is None:
        return None
    label = Column(table, name)
    spellings, classes = (
        [label.distinct[i] for i in pd.unique(label.codes[label.classes >= 0])],
        label.class_values,
    )
    if not len(classes):
        notes.append(f"The label column {name!r} is empty, so the bags have no labels.")
        return None
    if classes.dtype.kind == "f":
        notes.append(
            f"The label {name!r} is a quantity, from {classes[0]:g} to {classes[-1]:g}, and not a class."
        )
    elif set(spellings) != set(map(str, classes.tolist())):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes.tolist())}.")
    return label


def _concepts(table: Table, name: str | None) -> Array | None:
    if name is None or not (column := Column(table, name)).n_classes:
        return None
    codes, concepts = column.classes, column.class_values
    return concepts[codes] if codes.min() >= 0 else np.append(concepts.astype(str), "unknown")[codes]


def _whole_bag_features(
    bags: list[Array], names: list[str], made: list[str], notes: list[str]
) -> dict[str, Array]:
    firsts = np.array([bag[0] for bag in bags])
    same = (np.ptp(firsts, axis=0) > 0) & (sum(len(bag) > 1 for bag in bags) >= 3)
    for bag in bags:
        same &= (bag == bag[0]).all(axis=0)
    found = {names[j]: firsts[:, j] for j in np.flatnonzero(same) if names[j] not in made}
    if found:
        notes.append(WHOLE_BAG_FEATURES.format(listing(found)))
    return found
