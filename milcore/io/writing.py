"""Tables and bags as CSV that is safe to open in a spreadsheet, and files written whole or not at all."""

import csv
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from milcore.bags import BagSet, Truth
from milcore.io.names import names_a_role, signs
from milcore.plan import Plan

# What a long table cannot say by its values, a download says in its header.
WHOLE_BAG_MARK, GROUP_MARK, ORIGINAL_MARK = " (bag)", " (group)", " (original)"
POSITIVE_COLUMN = "positive class"

# Text that already starts with apostrophes gets one more, so that reading can always take one off.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
GUARD = re.compile(f"^'(?={_FORMULA})")


def table_to_csv(frame: pd.DataFrame) -> bytes:
    """Write a table as UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    frame : DataFrame
        Its index is written too, unless that is only unnamed row numbers.

    Returns
    -------
    bytes
        They start with a byte-order mark if any text is outside ASCII.

    Examples
    --------
    >>> print(table_to_csv(pd.DataFrame({"bag": ["=1+1"], "score": [-0.5]})).decode(), end="")
    "bag","score"
    "'=1+1",-0.5
    """
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    safe = frame.set_axis(range(frame.shape[1]), axis=1)
    for position in safe.select_dtypes(exclude=["number", "bool"]):
        safe[position] = safe[position].astype(object).map(guarded)
    header = [guarded(str(name)) for name in frame.columns]
    text = safe.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    # Excel garbles accents unless a byte-order mark says that they are UTF-8.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def bags_to_csv(data: BagSet) -> bytes:
    """Write bags as a long table, one row an instance, which ``read_bags`` reads back unchanged.

    Parameters
    ----------
    data : BagSet
        Its file's own columns, such as ids and dates, follow the features, and its bag table comes last.

    Returns
    -------
    bytes
        CSV, as ``table_to_csv`` writes it.

    Examples
    --------
    >>> print(bags_to_csv(BagSet([[[0, 1], [2, 3]]], labels=["yes"])).decode(), end="")
    "bag","label","x1","x2"
    "1","yes",0.0,1.0
    "1","yes",2.0,3.0
    """
    # A generator's classes are numbers, and their names only explain them.
    truth = data.truth or Truth()
    names = truth.class_names if truth.concept_means is None and truth.concept_names is None else None
    first, last = {"bag": np.array(data.ids, dtype=object)}, _marked_columns(data)
    if data.labels is not None:
        first["label"] = np.array(names, dtype=object)[data.labels] if names else data.labels
        last |= {POSITIVE_COLUMN: np.full(len(data), names[1])} if names and len(names) == 2 else {}
    elif np.all([np.ptp(bag, axis=0) == 0 for bag in data], axis=0).any():
        first["label"] = np.full(len(data), "")  # Or such a feature might be taken for the label.
    bags = np.repeat(np.arange(len(data)), data.sizes)
    before, after = (pd.DataFrame({name: each[name][bags] for name in each}) for each in (first, last))
    if data.instance_labels is not None:
        before["concept"] = np.concatenate(data.instance_labels)
    features = pd.DataFrame(np.concatenate(data.bags), columns=data.feature_names)
    own = own_rows(data).add_suffix(ORIGINAL_MARK)
    return table_to_csv(pd.concat([before, features, own, after], axis=1))


def instance_rows(data: BagSet) -> pd.DataFrame:
    """Give one row per instance, with ids, dates, categories and numbers as their file had them.

    Parameters
    ----------
    data : BagSet
        Bags that were not read from a file give their features.

    Returns
    -------
    DataFrame
        The columns that describe instances, in the order of the bags.

    Examples
    --------
    >>> instance_rows(BagSet([[[0, 1]], [[2, 3]]])).to_dict("list")
    {'x1': [0.0, 2.0], 'x2': [1.0, 3.0]}
    """
    own = own_rows(data)
    made = {each.name for each in (data.plan or Plan()).features if each.column in own}
    features = pd.DataFrame(np.concatenate(data.bags), columns=data.feature_names)
    return pd.concat([own, features.drop(columns=list(made), errors="ignore")], axis=1)


def own_rows(data: BagSet) -> pd.DataFrame:
    """Return the file's own columns, with one row per instance."""
    if data.own_columns is None or data.rows is None:
        return pd.DataFrame()
    return data.own_columns.reindex(places_of(data)).reset_index(drop=True)


def places_of(data: BagSet) -> pd.MultiIndex:
    """Return each instance's bag and row, by which ``own_columns`` are looked up."""
    return pd.MultiIndex.from_arrays([np.repeat(data.ids, data.sizes), np.concatenate(data.rows or [])])


def _marked_columns(data: BagSet) -> dict[str, Any]:
    columns = {}
    for name, column in ({} if data.bag_table is None else data.bag_table.rename(columns=str)).items():
        if name == data.group_column:
            is_plain = "group" in signs(name) and column.nunique() >= 6
            columns[name if is_plain else name + GROUP_MARK] = column.to_numpy()
        elif name not in data.feature_names:
            mistakable = pd.to_numeric(column, errors="coerce").notna().any() or data.labels is None
            mistakable |= names_a_role(name) or "concept" in signs(name)
            columns[name + WHOLE_BAG_MARK if mistakable else name] = column.to_numpy()
    if data.groups is not None and data.group_column is None:
        columns["group" + GROUP_MARK] = data.groups
    return columns


def check_writable(path: str | Path) -> None:
    """Raise now what ``whole_file`` would raise only after the work."""
    target = Path(path) if _is_stream(path) else Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise ValueError(f"Cannot write {path}: expected a file's name in a folder that exists.")
    places = [target] if _is_stream(path) else [target, target.parent]
    if any(place.exists() and not os.access(place, os.W_OK) for place in places):
        raise ValueError(f"Cannot write {path}: it or its folder is read-only.")


@contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Open a file to write, which takes its place only once it is complete."""
    if _is_stream(path):
        with Path(path).open("wb") as file:
            yield file
        return
    target = Path(path).resolve()
    # Unlike a temporary file, a draft beside the target gets the folder's usual permissions.
    draft = target.with_name(f".milcore-{token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: str | Path) -> bool:
    """Say whether this is a pipe or a device, which cannot be replaced."""
    return (Path(path).exists() and not Path(path).is_file()) or str(path) in ("/dev/stdout", "/dev/stderr")


def guarded(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell
