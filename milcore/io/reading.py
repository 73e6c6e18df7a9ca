"""Both stages of reading in one call."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from milcore.bags import BagSet, DataError
from milcore.io.assemble import assemble, left_out_notes
from milcore.io.features import Missing
from milcore.io.formats import Source, read_table
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.names import plain
from milcore.io.roles import ID, Choice, guess_roles
from milcore.io.table import Table, listing


def read_bags(
    path: Source,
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
) -> BagSet:
    """Read bags from CSV or other delimited text, Excel, Parquet, ARFF, MATLAB, or an archive of one.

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
    table = read_table(path, part=part, encoding=encoding, limits=limits)
    roles = guess_roles(table, bag, label, concept, features)
    data = assemble(
        table,
        roles,
        positive=positive,
        missing=missing,
        mixed_labels=mixed_labels,
        decimal=decimal,
        limits=limits,
    )
    for reason, note in left_out_notes(roles).items():
        if reason != ID:
            warnings.warn(note, stacklevel=2)
    return data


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

    Other columns are ignored, labels included. ``missing="fill"`` uses the medians of ``like``, so that a
    bag's prediction does not depend on which other bags came with it.

    >>> from io import BytesIO
    >>> known = BagSet([[[0, 0]]], feature_names=["mass", "size"])
    >>> read_new_bags(BytesIO(b"bag,Size,age,Mass\\nA,1,2,3\\n"), like=known).bags
    [array([[3., 1.]])]
    """
    table = read_table(path, part=part, encoding=encoding, limits=limits)
    table, features = _matching_columns(table, like, bag)
    roles = guess_roles(table, bag, label=False, concept=False, features=features)
    if ignored := [name for name in table.names if name not in {roles.bag, *features}]:
        roles = replace(roles, notes=(*roles.notes, f"Ignored the columns {listing(ignored)}."))
    medians = np.median(np.concatenate(like.bags), axis=0) if missing == "fill" else None
    data = assemble(table, roles, missing=missing, decimal=decimal, limits=limits, fill_with=medians)
    return replace(data, feature_names=like.feature_names)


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
