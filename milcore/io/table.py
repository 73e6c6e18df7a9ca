"""The long table that every format is read into, before its columns are given roles."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from milcore.bags import Array, DataError
from milcore.io.columns import Column, tidy
from milcore.io.names import plain

FILE, FOLDER = "file name", "folder"
"""The columns that are added where several files or sheets become one table."""


@dataclass(frozen=True, eq=False)
class Table:
    """One row an instance. Text stays as typed, so that ``007`` and ``7`` can still be told apart."""

    cells: pa.Table
    """Columns of text or of numbers. An empty cell is null."""
    rows: Array
    """Where each row stands in the file, counted from 1."""
    notes: tuple[str, ...] = ()
    has_header: bool = True
    """Whether the column names come from the file."""
    known_roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each role that the format itself settles, the columns that may have it."""
    given_bag: tuple[str, ...] = ()
    """The columns that the user has named as the bag. Their ids stand in ``known_roles["bag"]``."""
    labels_instances: bool = False
    """Whether the format labels instances, and calls a bag positive if any instance is."""
    sparse: bool = False
    """Whether a feature that the file never mentions is 0 throughout."""
    separator: str = ","
    """What stood between the cells, which bears on the decimal mark. Nothing does in a workbook."""
    parts: tuple[str, ...] = ()
    """The sheets, files or variables that could be read on their own."""
    of_bags: tuple[str, ...] = ()
    """Columns that are known to describe whole bags, and so are no features."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """Other columns that are known to be no features, and why."""
    categories: tuple[str, ...] = ()
    """Columns that are declared to hold categories, even if those are numbers."""
    spare: tuple["Table", ...] = ()
    """For each sheet that was joined, the rows that matched no bag, with their ids first."""
    empty_bags: tuple[str, ...] = ()

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: Column(name, self.cells[j], name in self.of_bags) for j, name in enumerate(self.names)}

    @cached_property
    def names(self) -> list[str]:
        return self.cells.column_names

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def get(self, name: str) -> str | None:
        """Return the column of this name, whatever its letter case and spacing."""
        if name in self.columns:
            return name
        similar = self._by_plain_name.get(plain(name), [])
        return similar[0] if len(similar) == 1 else None

    @cached_property
    def _by_plain_name(self) -> dict[str, list[str]]:
        return {key: list(names) for key, names in groupby(sorted(self.names, key=plain), plain)}

    def find(self, name: str) -> str:
        if found := self.get(str(name)):
            return found
        raise DataError(f"There is no column {name!r}. The columns are {listing(self.names, 12)}.")

    def with_columns(self, columns: Mapping[str, Any], *notes: str, **changes: Any) -> "Table":
        cells = pa.table(dict(zip(self.names, self.cells.columns, strict=True)) | dict(columns))
        return self.noting(*notes, cells=cells, **changes)

    def noting(self, *notes: str, **changes: Any) -> "Table":
        changed = replace(self, notes=(*self.notes, *notes), **changes)
        if "cells" not in changes:  # What is known about the columns need not be worked out again.
            vars(changed)["columns"] = self.columns
        return changed

    def place(self, position: int) -> str:
        """Name a row for a message."""
        file = f" of {self.cells[FILE][int(position)].as_py()!r}" if FILE in self.of_bags else ""
        return f"Row {self.rows[position]}{file}"

    def cell(self, position: int, name: str) -> str:
        """Name a cell and its content for a message."""
        text = self.cells[name][int(position)].as_py()
        content = "is empty" if text is None else f"has {quoted(str(text))}"
        return f"{self.place(position)}, column {name!r} {content}"


def matrix_table(
    values: Array, roles: Mapping[str, Mapping[str, Array]], names: Sequence[str] = (), **details: Any
) -> Table:
    """Make a table from a matrix of features, and the columns that the format has for each role."""
    features = list(names) or [f"f{number}" for number in range(1, values.shape[1] + 1)]
    others = {name: column for columns in roles.values() for name, column in columns.items()}
    columns = [pa.array(column, from_pandas=True) for column in (*others.values(), *values.T)]
    cells = pa.table(columns, names=unique_names([*others, *features]))
    known = {role: tuple(columns) for role, columns in roles.items()}
    return Table(cells, np.arange(1, len(values) + 1), has_header=False, known_roles=known, **details)


def unique_names(names: Iterable[str]) -> list[str]:
    """Name blank columns by position, and number repeated names.

    >>> unique_names(["", "x", "x"])
    ['column 1', 'x', 'x (2)']
    """
    seen: Counter[str] = Counter()
    unique = []
    for position, given in enumerate(names, 1):
        name = " ".join(tidy(given).split()) or f"column {position}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] += 1
        unique.append(name)
    return unique


def listing(items: Iterable[Any], most: int = 6) -> str:
    """List the first few items for a message.

    >>> listing("abcd", 2)
    "'a', 'b' and 2 more"
    """
    every = list(items)
    shown = ", ".join(quoted(item) if isinstance(item, str) else str(item) for item in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def quoted(text: str) -> str:
    return repr(str(text) if len(text) <= 60 else f"{text[:57]}...")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
