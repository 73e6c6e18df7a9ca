"""Joining a sheet with one row a bag to the instances."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from milcore.bags import Array, DataError
from milcore.io.archives import SUFFIXES
from milcore.io.columns import Column
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.names import names_an_id, plain, suggests_bag
from milcore.io.roles import bag_choices
from milcore.io.table import Table, counted, listing


class Match(NamedTuple):
    """How a column of the sheet fits the bags' ids. The first three fields say how well."""

    same_name: bool
    joined: int
    named: bool
    column: str
    rows: list[int]
    """For each bag, its row of the sheet, or -1."""
    repeated: list[str]
    unused: list[str]


def stem(path: str, depth: int = 1) -> str:
    """The last steps of a path, without the endings of data files.

    >>> stem("study/sound/part0.csv.gz", 2)
    'sound/part0'
    """
    short = "/".join(path.replace("\\", "/").split("/")[-depth:])
    for _ in range(2):
        short = short.rpartition(".")[0] if short.lower().endswith(SUFFIXES) else short
    return short


def best_match(sheet: Table, ids: list[str], bag: str | None) -> Match:
    """Ids match as typed, or else whatever their letter case, leading zeros, folders and file endings."""
    keys: list[Callable[[str], str]] = [str]
    keys += [lambda text, n=n: stem(text, n).casefold().lstrip("0") for n in (3, 2, 1)]
    wanted = {key: found for key in keys if (found := pd.Index(map(key, ids))).is_unique}
    matches = []
    for name in sheet.names[:50]:
        codes, texts = sheet.codes(name)
        for key, index in wanted.items():
            bags = np.append(index.get_indexer([key(text) for text in texts]), -1)[codes]
            joined = np.flatnonzero(bags >= 0)
            rows = np.full(len(ids), -1)
            rows[bags[joined]] = joined
            repeated = [ids[i] for i in np.flatnonzero(np.bincount(bags[joined], minlength=1) > 1)]
            unused = [texts[code] for code in codes[(bags < 0) & (codes >= 0)]]
            same = bag is not None and plain(name) == plain(bag)
            named = names_an_id(name) or suggests_bag(name) or "file" in name.lower()
            matches.append(Match(same, int((rows >= 0).sum()), named, name, rows.tolist(), repeated, unused))
    return max(matches, key=lambda match: match[:3])


def with_sheet(table: Table, bag: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Table:
    """The table with the columns of its sheet on each row. The sheet may settle which column is the bag."""
    sheet = table.sheet
    if sheet is None:
        return table
    choices = [table.find(bag)] if bag else bag_choices(table)
    if not choices:
        choices = [name for name in table.names if plain(name) in map(plain, sheet.names)][:1]
    if not choices:
        raise QuestionError(
            f"Found no column of bag ids among {listing(table.names, 12)}.", "bag", table.names
        )
    matches = {name: best_match(sheet, Column(table, name).distinct, name) for name in choices}
    bag, match = max(
        matches.items(), key=lambda item: (not item[1].repeated and item[1].joined > 0, item[1][:3])
    )
    bags = Column(table, bag)
    if not match.joined:
        raise DataError(
            f"No column of the bag table holds the bags' ids, such as {listing(bags.distinct, 3)}. "
            f"Its columns are {listing(sheet.names, 12)}."
        )
    if match.repeated:
        raise DataError(f"The bag table has more than one row for {listing(match.repeated)}.")
    limits.check_size(sheet.cells.nbytes / len(sheet.rows) * len(table.rows) / 4)
    rows = np.append(match.rows, -1)[bags.groups]
    added = {}
    for name in sheet.names:
        column = sheet.cells[name].take(pa.array(rows, mask=rows < 0))
        if name != match.column and not (name in table.names and _agree(table, sheet, name, rows)):
            added[f"{name} (bag table)" if name in table.names else name] = column
    notes = [f"In the bag table: {note}" for note in sheet.notes]
    notes.append(f"Joined the bag table on its column {match.column!r}.")
    if absent := tuple(name for name, row in zip(bags.distinct, match.rows, strict=True) if row < 0):
        notes.append(f"The bag table has no row for {counted(len(absent), 'bag')}: {listing(absent, 12)}.")
    if match.unused:
        table = replace(table, unjoined=tuple(match.unused))
        notes.append(f"No bag matches these ids in the bag table: {listing(match.unused, 12)}.")
    known = {role: found for role, found in table.known_roles.items() if found} | {"bag": (bag,)}
    return table.with_columns(added, *notes, sheet=None, of_bags=(*table.of_bags, *added), known_roles=known)


def _agree(table: Table, sheet: Table, name: str, rows: Array) -> bool:
    own, given = (np.array([*texts, None])[codes] for codes, texts in (table.codes(name), sheet.codes(name)))
    return bool((own == given[rows])[rows >= 0].all())
