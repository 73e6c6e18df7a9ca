"""Reading bags to predict, with their columns matched to those of the training data."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io.assemble import assemble
from milcore.io.features import Missing
from milcore.io.formats import Source, read_table
from milcore.io.labels import clean_labels
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.names import plain
from milcore.io.roles import Roles, guess_roles
from milcore.io.table import Table, counted, listing

_MOSTLY = 0.9


def read_new_bags(
    path: Source,
    like: BagSet,
    *,
    bag: str | None = None,
    missing: Missing = "error",
    decimal: str | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> BagSet:
    """Read bags to predict, with the features of ``like`` matched by name and put in its order.

    Labels are kept if every bag has one of the classes of ``like``. ``missing="fill"`` uses the medians of
    ``like``, so that a bag's prediction does not depend on which other bags came with it.

    >>> from io import BytesIO
    >>> known = BagSet([[[0, 0]]], feature_names=["mass", "size"])
    >>> read_new_bags(BytesIO(b"bag,Size,age,Mass\\nA,1,2,3\\n"), like=known).bags
    [array([[3., 1.]])]
    """
    table = read_table(path, part=part, encoding=encoding, limits=limits)
    return assemble_new(table, like, bag, missing=missing, decimal=decimal, limits=limits)


def assemble_new(
    table: Table, like: BagSet, bag: str | None, missing: Missing = "error", **options: Any
) -> BagSet:
    medians = np.median(np.concatenate(like.bags), axis=0) if missing == "fill" else None
    table, roles = match_roles(table, like, bag)
    data = assemble(table, roles, missing=missing, fill_with=medians, **options)
    label = guess_roles(table, roles.bag, features=roles.features).label
    labels = _known_labels(table, label, data, like) if label else None
    used = {roles.bag, *roles.features, None if labels is None else label}
    ignored = [name for name in table.names if name not in used]
    notes = [f"Ignored {counted(len(ignored), 'column')}: {listing(ignored)}."] if ignored else []
    if label in ignored:
        notes.append(f"{label!r} does not give each bag one of the training data's classes.")
    notes += cautions(data, like)
    names = like.truth and like.truth.class_names
    truth = Truth(class_names=names) if names and labels is not None else None
    return replace(
        data, labels=labels, truth=truth, feature_names=like.feature_names, notes=(*data.notes, *notes)
    )


def cautions(new: BagSet, like: BagSet) -> list[str]:
    """Reasons to doubt predictions for these bags: they are not new, or are unlike any training bag."""
    known, found = {bag.tobytes() for bag in like.bags}, []
    if seen := sum(bag.tobytes() in known for bag in new.bags):
        found.append(
            f"The training data holds {seen:,} of the {counted(len(new), 'bag')} too. "
            "Getting those right says nothing about new ones."
        )
    training, values = np.concatenate(like.bags), np.concatenate(new.bags)
    outside = (values < training.min(axis=0)) | (values > training.max(axis=0))
    if far := [like.feature_names[i] for i in np.flatnonzero(outside.mean(axis=0) > _MOSTLY)]:
        found.append(
            f"Nearly all values of {listing(far)} lie outside the training range. Is the unit the same?"
        )
    return found


def match_roles(table: Table, like: BagSet, bag: str | None = None) -> tuple[Table, Roles]:
    table, features = _matching_columns(table, like, bag)
    return table, guess_roles(table, bag, label=False, concept=False, features=features)


def _matching_columns(table: Table, like: BagSet, bag: str | None) -> tuple[Table, list[str]]:
    exact, loose = set(table.names), {plain(name): name for name in table.names}
    found = {name: name if name in exact else loose.get(plain(name)) for name in like.feature_names}
    absent = [name for name, column in found.items() if column is None]
    if absent and table.sparse and all(name[0] == "f" and name[1:].isdigit() for name in absent):
        cells, zeros = table.cells, pa.array(np.zeros(len(table.rows)))
        wider = pa.table([*cells.columns, *[zeros] * len(absent)], names=[*table.names, *absent])
        return replace(table, cells=wider), like.feature_names
    if absent and not table.has_header:
        guessed = guess_roles(table, bag).features
        if len(guessed) != like.n_features:
            raise DataError(
                f"The file has {len(guessed)} unnamed features, where {like.n_features} are expected."
            )
        note = "The file has no header, so its features were matched by position."
        return replace(table, notes=(*table.notes, note)), list(guessed)
    if absent:
        raise DataError(
            f"The file lacks the feature {listing(absent)}. Its columns are {listing(table.names, 12)}."
        )
    return table, [column for column in found.values() if column]


def _known_labels(table: Table, column: str, data: BagSet, like: BagSet) -> Array | None:
    """One label a bag, coded as the training labels are, if the column gives that."""
    if like.labels is None or data.rows is None:
        return None
    known = np.unique(like.labels).tolist()
    names = like.truth and like.truth.class_names
    by_text = {str(label).casefold(): label for label in known}
    by_text |= {names[label].casefold(): label for label in known} if names else {}
    codes, classes = clean_labels(*table.codes(column))
    if names and names[0] == f"not {names[1]}":
        by_text = {str(name).casefold(): 0 for name in classes} | by_text
    per_bag = [set(codes[np.searchsorted(table.rows, rows)]) - {-1} for rows in data.rows]
    texts = [str(classes[found.pop()]).casefold() if len(found) == 1 else None for found in per_bag]
    return np.array([by_text[text] for text in texts if text]) if set(texts) <= set(by_text) else None
