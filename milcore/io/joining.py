"""From a source's tables to one: the instances, with their bags' ids and the columns of their sheets."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.bag_role import bag_candidates
from milcore.io.columns import Column
from milcore.io.limits import QuestionError
from milcore.io.names import plain
from milcore.io.sources import Tables
from milcore.io.stacking import instances_of, stem
from milcore.io.table import FILE, FOLDER, Table, counted, listing


class Match(NamedTuple):
    """How a column of a sheet fits a column of ids. The first four fields say how well."""

    same_name: bool
    usable: bool
    share: float
    named: bool
    ids: Column
    key: Column
    places: Array
    """For each row of the sheet, its place among the distinct ids, or -1."""


def one_table(tables: Tables, bag: str | Sequence[str] | None = None, pattern: str | None = None) -> Table:
    """Return the instances, with the columns of their sheets on each row. ``bag`` is as the user gave it."""
    table, others = instances_of(tables)
    names = [bag] if isinstance(bag, str) else list(bag or ())
    if pattern and not names:
        names = [column.name for column in bag_candidates(table, table.columns.values())]
        if len(names) != 1:
            raise QuestionError("A pattern needs the column that it applies to.", "bag", names or table.names)
    if names and all(map(table.get, names)):  # Or else the bag is a column of the sheet.
        table, names = _with_ids(table, names, pattern), []
    unused = list(others)
    for name, sheet in (tables.sheets or others).items():
        if not tables.sheets and len(sheet.rows) > 2 * tables.how.limits.bags:
            continue
        match = _best_match(table, sheet)
        is_short = len(sheet.rows) < (100 if match.usable else 2) * len(match.ids.distinct)
        is_plausible = is_short and match.named and match.share > 1 / 3 and match.ids.repeats
        if is_plausible or (match.share and len(tables.sheets) == 1):
            tables.how.limits.check_size(sheet.cells.nbytes / len(sheet.rows) * len(table.rows) / 4)
            table = _joined(table, sheet, match, "the bag table" if tables.sheets else repr(name))
            unused = [other for other in unused if other != name]
    if tables.sheets and not table.spare:
        such = f"such as {listing(match.ids.distinct, 3)}. Its columns are {listing(sheet.names, 12)}"
        raise DataError(f"No column of the bag table holds the bags' ids, {such}.")
    if unused:
        table = table.noting(f"Did not use {listing(unused)}: neither more instances nor a list of the bags.")
    return _with_ids(table, names, pattern) if names else table


def _with_ids(table: Table, bag: Sequence[str], pattern: str | None) -> Table:
    """Mark the column of the bags' ids. It is a new one where several columns or a part of one name a bag."""
    names = tuple(dict.fromkeys(table.find(name) for name in bag))
    name = " / ".join(names) + (" (part)" if pattern else "")
    table = table.noting(known_roles={**table.known_roles, "bag": (name,)}, given_bag=names)
    if name in table.names:
        return table
    ids = pc.binary_join_element_wise(*(pa.array(table[each].texts, pa.string()) for each in names), " / ")
    if not pattern:
        return table.with_columns({name: ids})
    try:
        # Arrow's matcher takes linear time, whatever a visitor types.
        whole, part = f"(?s)^.*?({pattern}).*$", r"\2" if re.compile(pattern).groups else r"\1"
        fits, found = pc.match_substring_regex(ids, whole), pc.replace_substring_regex(ids, whole, part)
    except (re.error, pa.ArrowInvalid) as error:
        raise DataError(f"The pattern {pattern} cannot be used ({error}).") from None
    if (row := pc.index(fits, False).as_py()) >= 0:
        raise DataError(f"{table.place(row)} has {ids[row].as_py()!r}, in which {pattern} finds nothing.")
    return table.with_columns({name: found})


def places_among(texts: list[str], ids: list[str]) -> Array:
    """Find texts among ids: as typed, or else whatever their case, idle zeros, folders and endings."""
    keys: list[Callable[[str], str]] = [str]
    keys += [lambda text, n=n: stem(text, n).casefold().removesuffix(".0").lstrip("0") for n in (3, 2, 1)]
    indexes = {key: index for key in keys if (index := pd.Index(map(key, ids))).is_unique}
    found = [index.get_indexer([key(text) for text in texts]) for key, index in indexes.items()]
    return max(found, key=lambda places: (places >= 0).sum())


def _best_match(table: Table, sheet: Table) -> Match:
    """Find the sheet's column of ids. They are the bags' own, or else those of a column that both have."""
    if len(table.given_bag) > 1 and all(map(sheet.get, table.given_bag)):
        sheet = _with_ids(sheet, table.given_bag, None)
    bags = bag_candidates(table, table.columns.values())
    keys = [sheet[name] for name in dict.fromkeys([*sheet.names[:50], sheet.names[-1]])]
    pairs = list(product([*bags, *(table[name] for name in table.of_bags if name == FOLDER)], keys))
    pairs += [(table[own], key) for key in keys if (own := table.get(key.name)) and table[own].is_discrete]
    matches = []
    for ids, key in pairs or [(table[table.names[0]], keys[0])]:
        places = np.append(places_among(key.distinct, ids.distinct), -1)[key.codes]
        joined, same = places[places >= 0], plain(ids.name) == plain(key.name)
        # Measurements may match ids that are numbers, but then nothing names the column.
        named = same or not key.is_numeric or key.called("id", "bag?") or "file" in key.name.lower()
        usable, share = 0 < len(joined) == len(set(joined)), len(set(joined)) / max(1, len(ids.distinct))
        matches.append(Match(same and ids in bags and share > 0, usable, share, named, ids, key, places))
    return max(matches, key=lambda match: match[:4])


def _joined(table: Table, sheet: Table, match: Match, title: str) -> Table:
    ids, key, places = match.ids, match.key, match.places
    if not match.usable:
        twice = np.take(ids.distinct, np.flatnonzero(np.bincount(places[places >= 0]) > 1))
        fault = f"The bag table has more than one row for {listing(twice)}."
        shared = [name for name in sheet.names if table.get(name) and sheet[name].is_discrete]
        if len(shared) > max(1, len(table.given_bag)):
            raise QuestionError(f"{fault} Do {listing(shared)} name a bag together?", "bag", [shared])
        raise DataError(fault)
    of_id = np.full(len(ids.distinct) + 1, -1)
    of_id[places[places >= 0]] = np.flatnonzero(places >= 0)
    rows, added = np.ma.masked_less(of_id[ids.groups], 0), {}
    for name in [name for name in sheet.names if name != key.name]:
        own, given = table.columns.get(name), Column(name, sheet.cells[name].take(rows))
        if not own or own.is_empty or (own.texts != given.texts)[(given.codes >= 0) & (own.codes >= 0)].any():
            added[f"{name} (bag table)" if own and not own.is_empty else name] = given.cells
    notes = [f"In {title}: {note}" for note in sheet.notes] + [f"Joined {title} on its column {key.name!r}."]
    if len(absent := np.array(ids.distinct)[of_id[:-1] < 0]):
        notes.append(f"The bag table has no row for {counted(len(absent), 'bag')}: {listing(absent, 12)}.")
    if len(left := np.flatnonzero((places < 0) & (key.codes >= 0))):
        notes.append(f"No bag matches these ids in the bag table: {listing(key.texts[left], 12)}.")
    spare = Table(pa.table({key.name: key.cells} | {n: sheet.cells[n] for n in sheet.names}).take(left), left)
    known = {role: found for role, found in table.known_roles.items() if found}
    choices = bag_candidates(table, table.columns.values())
    if ids in choices or not choices:
        known["bag"] = (ids.name,)
    elif ids.name == FOLDER and not table.given_bag and len(ids.distinct) < len(table[FILE].distinct):
        known["bag"] = (*(column.name for column in choices), FOLDER)
    changes = {"of_bags": (*table.of_bags, *added), "known_roles": known, "spare": (*table.spare, spare)}
    return table.with_columns(added, *notes, **changes)
