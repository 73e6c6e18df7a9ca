"""The long table that every format is read into, before its columns are given roles."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.names import plain
from milcore.io.writing import GUARD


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
    known_roles: Mapping[str, str | None] = field(default_factory=dict)
    """The bag, label and concept columns, where the format itself fixes them."""
    labels_instances: bool = False
    """Whether the format labels instances, and calls a bag positive if any instance is."""
    sparse: bool = False
    """Whether a feature that the file never mentions is 0 throughout."""
    usual_decimal: str | None = None
    """The decimal mark to assume where the numbers themselves leave it open."""
    parts: tuple[str, ...] = ()
    """The sheets of a workbook or the files of an archive. The one that was read comes first."""

    @property
    def names(self) -> list[str]:
        return self.cells.column_names

    def find(self, name: str) -> str:
        """The column of this name, whatever its letter case and spacing."""
        if self.cells.schema.get_field_index(str(name)) >= 0:
            return str(name)
        similar = [other for other in self.names if plain(other) == plain(str(name))]
        if len(similar) != 1:
            raise DataError(f"There is no column {name!r}. The columns are {listing(self.names, 12)}.")
        return similar[0]

    def codes(self, name: str) -> tuple[Array, list[str]]:
        """The column's distinct texts in order of appearance, and each row's place among them, or -1."""
        encoded = self.cells[name].combine_chunks().dictionary_encode()
        texts = [tidy(text) for text in pc.cast(encoded.dictionary, pa.string()).to_pylist()]
        merged, distinct = pd.factorize(np.array([*texts, None], dtype=object))
        return merged[encoded.indices.fill_null(-1).to_numpy()], list(distinct)

    def preview(self, n_rows: int = 8, n_columns: int = 30) -> pd.DataFrame:
        """The first rows under their row numbers. Of a wide table, the first and last columns."""
        names = self.names
        shown = names if len(names) <= n_columns else names[: n_columns - 3] + names[-3:]
        frame = self.cells.select(shown).slice(0, n_rows).to_pandas()
        return frame.set_axis(pd.Index(self.rows[:n_rows], name="row"))


def matrix_table(
    values: Array, roles: Mapping[str, Array], names: Sequence[str] = (), **details: Any
) -> Table:
    """A table from a format that keeps the features in a matrix, apart from bag, label and concept."""
    features = list(names) or [f"f{number}" for number in range(1, values.shape[1] + 1)]
    columns = [pa.array(column, from_pandas=True) for column in (*roles.values(), *values.T)]
    return Table(
        pa.table(columns, names=unique_names([*roles, *features])),
        np.arange(1, len(values) + 1),
        has_header=bool(names),
        known_roles={role: role if role in roles else None for role in ("bag", "label", "concept")},
        **details,
    )


def tidy(text: str) -> str:
    """One spelling for accents, and without the apostrophe that our own downloads put before a formula."""
    return GUARD.sub("", unicodedata.normalize("NFC", text))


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
    """The first few items, for a message.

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
