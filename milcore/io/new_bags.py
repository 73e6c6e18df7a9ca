"""Reading bags to predict, with their columns matched to those of the training data."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import BagSet, DataError, Truth
from milcore.io.archives import name_of
from milcore.io.columns import Column
from milcore.io.features import Missing, source_of, with_encoded
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.reading import assemble
from milcore.io.roles import Choice, Roles, guess_roles
from milcore.io.study import Sources, read_table, stem, with_sheet
from milcore.io.table import FILE, Table, counted, listing

KNOWN_LABEL = "known label"
"""The column of the bag table that holds the labels where only some bags have one."""
_MOSTLY = 0.9


def read_new_bags(
    path: Sources,
    like: BagSet,
    *,
    bag: Choice = None,
    missing: Missing = "error",
    decimal: str | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    bag_table: Sources | None = None,
) -> BagSet:
    """Read bags to predict, with the features of ``like`` matched by name and put in its order.

    Categories, dates and gaps are encoded as in ``like``. A file with no bag column is one bag, as is any
    with ``bag=False``.
    Labels are kept if every bag has one of the classes of ``like``. ``missing="fill"`` uses the medians of
    ``like``, so that a bag's prediction does not depend on which other bags came with it.

    >>> from io import BytesIO
    >>> known = BagSet([[[0, 0]]], feature_names=["mass", "size"])
    >>> read_new_bags(BytesIO(b"bag,Size,age,Mass\\nA,1,2,3\\n"), like=known).bags
    [array([[3., 1.]])]
    """
    table = read_table(path, bag_table=bag_table, part=part, encoding=encoding, limits=limits)
    return assemble_new(table, like, bag, missing, name=name_of(path), decimal=decimal, limits=limits)


def assemble_new(
    table: Table, like: BagSet, bag: Choice, missing: Missing = "error", name: str = "", **options: Any
) -> BagSet:
    given = set(table.names)
    table, roles, sources = match_roles(table, like, bag, name)
    fills = missing == "fill" or bool(sources)
    medians = np.median(np.concatenate(like.bags), axis=0) if fills else None
    label = guess_roles(table, roles.bag, features=[*{*roles.features, *sources}]).label
    data = assemble(table, roles, missing=missing, encode=bool(sources), fill_with=medians, **options)
    known = _known_labels(table, label, str(roles.bag), data.ids, like) if label else []
    labels = np.array(known) if known and None not in known else None
    about = pd.DataFrame(index=range(len(data))) if data.bag_table is None else data.bag_table
    about = about.drop(columns=[label] * (labels is not None), errors="ignore")
    if labels is None and (n_known := len(known) - known.count(None)):
        about[KNOWN_LABEL] = pd.Series(known, dtype=object)
    used = {roles.bag, *roles.features, *sources, *about, None if labels is None else label}
    ignored = [column for column in table.names if column in given - used]
    notes = [f"Ignored {counted(len(ignored), 'column')}: {listing(ignored)}."] if ignored else []
    if label and labels is None:
        notes.append(
            f"{label!r} gives {n_known:,} of {counted(len(data), 'bag')} one of the training data's classes."
        )
    names = like.truth and like.truth.class_names
    return replace(
        data,
        labels=labels,
        truth=Truth(class_names=names) if names and labels is not None else None,
        feature_names=like.feature_names,
        notes=(*data.notes, *notes, *cautions(data, like)),
        bag_table=about if about.shape[1] else None,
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


def match_roles(
    table: Table, like: BagSet, bag: Choice = None, name: str = ""
) -> tuple[Table, Roles, list[str]]:
    """The table with every feature of ``like``, its roles, and the columns that features were made from."""
    table = with_sheet(table, bag or None)
    absent = [feature for feature in like.feature_names if not table.get(feature)]
    sources = {feature: source for feature in absent if (source := source_of(feature, table))}
    table = with_encoded(table, list(sources)) if sources else table
    table, features = _matching_columns(table, like, bag or None)
    taken = [*features, *(set(sources.values()) - set(features))]
    roles = guess_roles(table, bag or None, label=False, concept=False, features=taken)
    doubted = roles.candidates.get("bag", [other for other in table.names if other not in taken])
    has_bags = roles.bag or any(_might_name_bags(Column(table, other), roles) for other in doubted)
    if bag is False or not has_bags:
        one = {FILE: [stem(name) or "1"] * len(table.rows)}
        table = table.with_columns(one, "Read the whole file as one bag.")
        roles = guess_roles(table, FILE, label=False, concept=False, features=taken)
    return table, replace(roles, features=tuple(features)), list(sources.values())


def _might_name_bags(column: Column, roles: Roles) -> bool:
    return column.is_discrete and (column.repeats or bool(roles.candidates)) and len(column.distinct) > 1


def _matching_columns(table: Table, like: BagSet, bag: str | None) -> tuple[Table, list[str]]:
    found = {name: table.get(name) for name in like.feature_names}
    absent = [name for name, column in found.items() if column is None]
    if absent and table.sparse and all(name[0] == "f" and name[1:].isdigit() for name in absent):
        return table.with_columns(dict.fromkeys(absent, np.zeros(len(table.rows)))), like.feature_names
    if absent and not table.has_header:
        is_bare = len(table.names) == like.n_features and not bag and Column(table, table.names[0]).is_numeric
        guessed = table.names if is_bare else list(guess_roles(table, bag).features)
        if len(guessed) != like.n_features:
            raise DataError(
                f"The file has {len(guessed)} unnamed features, where {like.n_features} are expected."
            )
        return table.noting("The file has no header, so its features were matched by position."), guessed
    if absent:
        raise DataError(
            f"The file lacks the feature {listing(absent)}. Its columns are {listing(table.names, 12)}."
        )
    return table, [column for column in found.values() if column]


def _known_labels(table: Table, label_name: str, bag_name: str, ids: list[str], like: BagSet) -> list[Any]:
    """For each bag, its label coded as the training labels are, or None."""
    if like.labels is None:
        return []
    label, bag = Column(table, label_name), Column(table, bag_name)
    known = np.unique(like.labels).tolist()
    names = like.truth and like.truth.class_names
    by_text = {str(each).casefold(): each for each in known}
    by_text |= {names[each].casefold(): each for each in known} if names else {}
    if like.labels.dtype.kind == "f":
        by_text = {str(value): value for value in label.class_values.tolist() if not isinstance(value, str)}
    rest = 0 if names and names[0] == f"not {names[1]}" else None
    rows = pd.DataFrame({"bag": bag.groups, "code": label.classes}).query("bag >= 0 and code >= 0")
    unanimous = rows.drop_duplicates().drop_duplicates("bag", keep=False)
    texts = {bag.distinct[i]: str(label.class_values[j]) for i, j in unanimous.to_numpy()}
    return [by_text.get(texts[name].casefold(), rest) if name in texts else None for name in ids]
