"""``read_bags``, and the second stage of reading: from a table and its columns' roles to bags."""

import re
import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth, check_name
from milcore.io.bag_columns import (
    bag_classes,
    check_spelling,
    groups_of,
    label_column,
    recorded_positive,
    whole_bag_columns,
    whole_bag_features,
    with_positive_second,
)
from milcore.io.columns import Column
from milcore.io.features import Missing, encoded, feature_matrix, mend_missing, refuse_typos
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.roles import ID, WHOLE_BAGS, Choice, Roles, guess_roles
from milcore.io.study import Sources, read_table, with_sheet
from milcore.io.table import Table, counted, listing


def read_bags(
    path: Sources,
    bag: str | None = None,
    label: Choice = None,
    features: Sequence[str] | None = None,
    *,
    concept: Choice = None,
    positive: Any = None,
    missing: Missing = "error",
    mixed_labels: Literal["error", "any"] = "error",
    decimal: str | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    bag_table: Sources | None = None,
    group: Choice = None,
    encode: bool = False,
) -> BagSet:
    """Read bags from a long table (a file or a DataFrame), or a folder, zip or list with one file a bag.

    ``bag_table`` is a sheet with one row a bag, joined on the bag id. ``group`` names the column that ties
    related bags together: it is guessed, unless False. ``encode`` turns categories, dates and gaps into
    features.

    ``bag``, ``label``, ``concept`` and ``features`` name columns, and are guessed where not given.
    ``label=False`` reads no labels. ``positive`` names the class that is to be ``classes_[1]``.
    ``missing`` may "drop" rows with gaps or "fill" them with the column's median. With ``mixed_labels="any"``
    a bag is positive if any of its rows is. ``part`` names a sheet, or a file in an archive.

    The result's ``notes`` list whatever was skipped, dropped, filled or retyped. Leaving out a column that
    might have been meant as a feature is also a warning. A file that cannot be used raises a DataError.

    >>> from io import BytesIO
    >>> data = read_bags(BytesIO(b"Batch;Passed;Mass\\nA;yes;1,5\\nA;yes;2,5\\nB;no;4,0\\n"))
    >>> data.ids, data.labels.tolist(), data.bags[0].tolist()
    (['A', 'B'], ['yes', 'no'], [[1.5], [2.5]])
    """
    try:
        table = read_table(path, bag_table=bag_table, part=part, encoding=encoding, limits=limits)
        table = with_sheet(table, bag, limits)
        roles = guess_roles(table, bag, label, concept, features, group, encode)
        how: dict[str, Any] = {"positive": positive, "missing": missing, "mixed_labels": mixed_labels}
        data = assemble(table, roles, **how, decimal=decimal, limits=limits, encode=encode)
    except QuestionError as question:
        if question.option == "limits":
            question.args = (f"{question} Or pass limits=Limits({question.choices[0]}=...).",)
        raise
    for reason, note in left_out_notes(roles).items():
        if reason not in (ID, WHOLE_BAGS):
            warnings.warn(note, stacklevel=2)
    return data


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
    check_name(missing, ("error", "drop", "fill"), "missing")
    check_name(mixed_labels, ("error", "any"), "mixed_labels")
    bag = Column(table, _settled_bag(table, roles))
    limits.check_count("bags", len(bag.distinct))
    notes = [*table.notes, *roles.notes, *left_out_notes(roles).values()]
    features = list(roles.features)
    if encode and fill_with is None:
        table, features = encoded(table, features, limits, notes)
    limits.check_count("features", len(features))
    bags = _bag_codes(bag, missing, notes)
    keep = bags >= 0
    concepts = _concepts(table, roles.concept)
    if label := label_column(table, roles.label, notes):
        positive = recorded_positive(table) if positive is None else positive
        any_rule = mixed_labels == "any" or table.labels_instances
        per_bag, was_mixed = bag_classes(label, bags, bag.distinct, positive, any_rule, notes)
        check_spelling(label, per_bag, bag.distinct, notes)
        if was_mixed and concepts is None and label.classes.min() >= 0:
            concepts = label.class_values[label.classes]
        unlabelled = keep & (per_bag[bags] < 0)
        lacking = listing([bag.distinct[i] for i in np.flatnonzero(per_bag < 0)], 12)
        _allow_dropping(table, unlabelled, f"{label.name!r} gives no label to {lacking}", missing, notes)
        keep &= ~unlabelled
    values = feature_matrix(table, features, decimal, notes)
    if encode and missing == "error":
        refuse_typos(table, features, values)
        missing = "fill"
    keep &= mend_missing(table, features, values, missing, fill_with, notes)
    kept, members = _members(bags, keep, bag.distinct, notes)

    instances, ids = [values[rows] for rows in members], [bag.distinct[i] for i in kept]
    labels, names = None, None
    if label:
        labels, names = with_positive_second(per_bag[kept], label.class_values, positive, notes)
    if not table.has_header:  # Features are f1, f2, ... wherever the bag and label columns stand.
        features = [re.sub(r"^column \d+$", f"f{number}", name) for number, name in enumerate(features, 1)]
    about = whole_bag_columns(bag, roles, kept) | whole_bag_features(instances, features, bag.table, notes)
    groups = groups_of(about, roles.group, ids, notes) if roles.group else None
    return BagSet(
        instances,
        labels,
        ids,
        features,
        None if concepts is None else [concepts[rows] for rows in members],
        Truth(class_names=names) if names else None,
        [table.rows[rows] for rows in members],
        tuple(notes),
        bag_table=pd.DataFrame(about) if about else None,
        groups=groups,
    )


def _members(bags: Array, keep: Array, ids: list[str], notes: list[str]) -> tuple[Array, list[Array]]:
    """The codes of the bags that keep any row, and the rows of each."""
    if not keep.any():
        raise DataError("Every row has a missing value. Fill the gaps, or leave out the emptiest columns.")
    rows = np.flatnonzero(keep)
    rows = rows[np.argsort(bags[rows], kind="stable")]
    kept, starts = np.unique(bags[rows], return_index=True)
    if lost := [ids[i] for i in np.setdiff1d(np.arange(len(ids)), kept)]:
        notes.append(f"That removed {counted(len(lost), 'bag')}: {listing(lost)}.")
    return kept, np.split(rows, starts[1:])


def left_out_notes(roles: Roles) -> dict[str, str]:
    """One sentence for each reason that a column is not a feature."""
    notes = {}
    for reason in dict.fromkeys(roles.left_out.values()):
        columns = [name for name, why in roles.left_out.items() if why == reason]
        notes[reason] = f"Left out of the features as {reason}: {listing(columns)}."
    return notes


def _settled_bag(table: Table, roles: Roles) -> str:
    among = f" The other sheets or files are {listing(table.parts[1:])}." if table.parts else ""
    for role, found in roles.candidates.items():
        doubt = f"Several columns could be the {role}: {listing(found, 12)}."
        if len(found) == 1:
            column = Column(table, found[0])
            n_bags = counted(len(column.distinct), "bag")
            each = " of one instance" if len(column.distinct) > len(table.rows) / 2 else ""
            doubt = f"No column plainly names a bag: {found[0]!r} would give {n_bags}{each}.{among}"
        raise QuestionError(f"{doubt} Name one as the {role}.", role, found)
    if roles.bag is None:
        doubt = f"Found no column of bag ids. Name one of {listing(table.names, 12)} as the bag.{among}"
        raise QuestionError(doubt, "part" if among else "bag", table.parts or table.names)
    if not roles.features:
        left_out = " ".join(left_out_notes(roles).values())
        raise DataError(f"There is no column of numbers to use as a feature. {left_out}".strip())
    return roles.bag


def _bag_codes(bag: Column, missing: Missing, notes: list[str]) -> Array:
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


def _allow_dropping(table: Table, rows: Array, fault: str, missing: Missing, notes: list[str]) -> None:
    """An id or a label cannot be filled in, so such rows can only go."""
    if not rows.any():
        return
    amount = counted(int(rows.sum()), "row")
    if missing == "error":
        strays = f" The bag table's ids {listing(table.unjoined)} match no bag." if table.unjoined else ""
        fault = f"{table.place(int(rows.argmax()))}, column {fault} ({amount} in all).{strays}"
        raise QuestionError(f"{fault} Mend the file, or choose to drop them.", "missing", ["drop"])
    notes.append(f"Dropped {amount} where column {fault}.")


def _concepts(table: Table, name: str | None) -> Array | None:
    if name is None or not (column := Column(table, name)).n_classes:
        return None
    codes, concepts = column.classes, column.class_values
    return concepts[codes] if codes.min() >= 0 else np.append(concepts.astype(str), "unknown")[codes]
