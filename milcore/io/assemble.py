"""The second stage of reading: from a table and its columns' roles to bags."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io.bag_labels import bag_classes, with_positive_second
from milcore.io.columns import Column
from milcore.io.features import Missing, MissingValuesError, feature_matrix, mend_missing
from milcore.io.labels import clean_labels
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.roles import Roles
from milcore.io.table import Table, counted, listing


def assemble(
    table: Table,
    roles: Roles,
    *,
    positive: Any = None,
    missing: Missing = "error",
    mixed_labels: Literal["error", "any"] = "error",
    decimal: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    fill_with: Array | None = None,
) -> BagSet:
    """Group the rows into bags, in order of first appearance. ``read_bags`` describes the options."""
    if missing not in ("error", "drop", "fill") or mixed_labels not in ("error", "any"):
        raise ValueError("missing must be 'error', 'drop' or 'fill', and mixed_labels 'error' or 'any'.")
    notes = [*table.notes, *roles.notes, *left_out_notes(roles).values()]
    bags, ids = _bag_ids(table, _settled_bag(table, roles), missing, notes)
    limits.check_count("bags", len(ids))
    limits.check_count("features", len(roles.features))
    keep = bags >= 0
    concepts = _concepts(table, roles.concept)
    codes, classes = _row_labels(table, roles.label, notes)
    if len(classes):
        any_rule = mixed_labels == "any" or table.labels_instances
        per_bag, was_mixed = bag_classes(codes, classes, bags, ids, positive, any_rule, notes)
        if was_mixed and concepts is None and codes.min() >= 0:
            concepts = classes[codes]
        unlabelled = keep & (per_bag[bags] < 0)
        _allow_dropping(table, unlabelled, f"{roles.label!r} gives its bag no label", missing, notes)
        keep &= ~unlabelled
    values = feature_matrix(table, roles.features, decimal, notes)
    keep &= mend_missing(table, roles.features, values, missing, fill_with, notes)
    if not keep.any():
        raise DataError("Every row has a missing value. Fill the gaps, or leave out the emptiest columns.")

    rows = np.flatnonzero(keep)
    rows = rows[np.argsort(bags[rows], kind="stable")]
    kept, starts = np.unique(bags[rows], return_index=True)
    members = np.split(rows, starts[1:])
    if lost := [ids[i] for i in np.setdiff1d(np.arange(len(ids)), kept)]:
        notes.append(f"That removed {counted(len(lost), 'bag')}: {listing(lost)}.")
    labels, names = (
        with_positive_second(per_bag[kept], classes, positive, notes) if len(classes) else (None, None)
    )
    return BagSet(
        [values[bag] for bag in members],
        labels,
        [ids[i] for i in kept],
        _feature_names(table, roles),
        None if concepts is None else [concepts[bag] for bag in members],
        Truth(class_names=names) if names else None,
        [table.rows[bag] for bag in members],
        tuple(notes),
    )


def left_out_notes(roles: Roles) -> dict[str, str]:
    """One sentence for each reason that a column is not a feature."""
    notes = {}
    for reason in dict.fromkeys(roles.left_out.values()):
        columns = [name for name, why in roles.left_out.items() if why == reason]
        notes[reason] = f"Left out of the features as {reason}: {listing(columns)}."
    return notes


def _settled_bag(table: Table, roles: Roles) -> str:
    for role, candidates in roles.candidates.items():
        raise DataError(
            f"Several columns could be the {role}: {listing(candidates, 12)}. Name one as the {role}."
        )
    if roles.bag is None:
        raise DataError(f"Found no column of bag ids. Name one of {listing(table.names, 12)} as the bag.")
    if not roles.features:
        left_out = " ".join(left_out_notes(roles).values())
        raise DataError(f"There is no column of numbers to use as a feature. {left_out}".strip())
    return roles.bag


def _bag_ids(table: Table, name: str, missing: Missing, notes: list[str]) -> tuple[Array, list[str]]:
    column = Column(table, name)
    blank = column.codes < 0
    # Merged cells are saved like this: each id once, on its bag's first row.
    if blank.any() and not blank[0] and (~blank).sum() == len(column.distinct):
        notes.append(f"{counted(int(blank.sum()), 'row')} with no {name!r} went to the bag above.")
        return column.groups, column.distinct
    _allow_dropping(table, blank, f"{name!r} is empty, so the row has no bag", missing, notes)
    return column.codes, column.distinct


def _allow_dropping(table: Table, rows: Array, fault: str, missing: Missing, notes: list[str]) -> None:
    """An id or a label cannot be filled in, so such rows can only go."""
    if not rows.any():
        return
    amount = counted(int(rows.sum()), "row")
    if missing == "error":
        raise MissingValuesError(
            f"Row {table.rows[rows][0]}, column {fault} ({amount} in all). "
            "Mend the file, or choose to drop them."
        )
    notes.append(f"Dropped {amount} where column {fault}.")


def _row_labels(table: Table, name: str | None, notes: list[str]) -> tuple[Array, Array]:
    if name is None:
        return np.array([]), np.array([])
    typed, texts = table.codes(name)
    codes, classes = clean_labels(typed, texts)
    spellings = [texts[i] for i in pd.unique(typed[codes >= 0])]
    if not len(classes):
        notes.append(f"The label column {name!r} is empty, so the bags have no labels.")
    elif set(spellings) != set(map(str, classes.tolist())):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes.tolist())}.")
    return codes, classes


def _concepts(table: Table, name: str | None) -> Array | None:
    if name is None:
        return None
    codes, concepts = clean_labels(*table.codes(name))
    if not len(concepts):
        return None
    return concepts[codes] if codes.min() >= 0 else np.append(concepts.astype(str), "unknown")[codes]


def _feature_names(table: Table, roles: Roles) -> list[str]:
    """Without a header, features are f1, f2, ... wherever the bag and label columns stand."""
    if table.has_header or table.known_roles:
        return list(roles.features)
    return [f"f{number}" for number in range(1, len(roles.features) + 1)]
