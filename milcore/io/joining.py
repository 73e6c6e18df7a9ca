"""From a source's tables to one: those with the same columns are stacked, and sheets of bags are joined."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.bag_role import bag_candidates, in_blocks, reused_names
from milcore.io.columns import Column
from milcore.io.formats import SUFFIXES
from milcore.io.limits import QuestionError
from milcore.io.names import names_an_id, names_the_bag, plain, suggests_bag
from milcore.io.sources import FEW_FILES, Tables
from milcore.io.table import FILE, FOLDER, Table, counted, listing

# A sheet often names the slide, picture or recording that a bag's file was made from.
_ENDINGS = (*SUFFIXES, ".svs", ".ndpi", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".wav", ".h5", ".pt")


class Match(NamedTuple):
    """How a column of a sheet fits a column of ids. The first four fields say how well."""

    usable: bool
    same_name: bool
    share: float
    named: bool
    ids: Column
    key: Column
    places: Array
    """For each row of the sheet, its place among the distinct ids, or -1."""


def one_table(tables: Tables, bag: Sequence[str] = (), pattern: str | None = None) -> Table:
    """Return the instances, with the columns of their sheets on each row.

    ``bag`` and ``pattern`` are as given, if they are. The bags' ids then stand in ``known_roles["bag"]``.
    """
    table, others = instances_of(tables)
    if pattern and not bag:
        bag = table.known_roles.get("bag", ())
    if bag and all(map(table.get, bag)):
        table, bag = _with_ids(table, bag, pattern), ()
    elif pattern and not bag:
        raise QuestionError("A pattern needs the column that it applies to.", "bag", table.names)
    unused = []
    for name, sheet in (tables.sheets or others).items():
        if not tables.sheets and len(sheet.rows) > 2 * tables.how.limits.bags:
            unused.append(name)
            continue
        match = _best_match(table, sheet)
        is_plausible = match.named and match.share > 1 / 3 and match.ids.repeats
        if is_plausible and len(sheet.rows) < (100 if match.usable else 2) * len(match.ids.distinct):
            table = _joined(table, sheet, match, f"{name!r}" if others else "the bag table")
        elif match.share and len(tables.sheets) == 1:
            table = _joined(table, sheet, match, "the bag table")
        else:
            unused.append(name)
        tables.how.limits.check_size(table.cells.nbytes / 8)
    if tables.sheets and len(unused) == len(tables.sheets):
        such = f", such as {listing(match.ids.distinct, 3)}. Its columns are {listing(sheet.names, 12)}"
        raise DataError(f"No column of the bag table holds the bags' ids{such}.")
    if unused := (list(others) if tables.sheets else unused):
        table = table.noting(f"Did not use {listing(unused)}: neither more instances nor a list of the bags.")
    return _with_ids(table, bag, pattern) if bag else table


def instances_of(tables: Tables) -> tuple[Table, dict[str, Table]]:
    """Return the largest set of tables with the same columns as one, and likewise each other set."""
    part, sizes = tables.how.part, tables.sizes
    read = {name: table for name, table in tables.parts.items() if isinstance(table, Table)}
    if part and part not in sizes and not any(table.parts for table in read.values()):
        raise DataError(f"There is no sheet or file {part!r}. There are {listing(sizes)}.")
    # A Musk archive may hold both versions, and only its own name says which one is meant.
    if not part and (version := re.search(r"musk\W*version\W*(\d)", tables.name, re.IGNORECASE)):
        part = next((name for name in read if f"clean{version[1]}." in name), None)
    alike: dict[object, dict[str, Table]] = defaultdict(dict)
    for name, table in read.items():
        alike[name == part or frozenset(table.names)][name] = table
    by_size = sorted(alike.values(), key=lambda each: (part in each, sum(map(sizes.__getitem__, each))))
    main = by_size.pop() if by_size else {}
    notes = []
    for name, error in tables.parts.items():
        if isinstance(error, Table):
            _check_columns(name, error, main)
        elif len(sizes) == 1 or name == part or not main or (len(main) > 1 and _is_sibling(name, main)):
            raise DataError(f"In {name!r}: {error}" if len(sizes) > 1 else str(error))
        elif not part and sizes[name] > sum(map(sizes.__getitem__, main)):
            raise QuestionError(f"In {name!r}: {error} Readable are {listing(read)}.", "part", read)
        else:
            notes.append(f"Could not read {name!r}, which may be a bag table. {error}")
    table = _stacked(main, tables.name)
    tables.how.limits.check_count("instances", len(table.rows))
    parts = tuple(read) if len(read) > 1 and len(main) <= FEW_FILES else table.parts
    return table.noting(*notes, parts=parts), {min(each): _concatenated(each) for each in by_size}


def _is_sibling(name: str, main: dict[str, Table]) -> bool:
    """Say whether a file is named as the others are. Where they all have one name, it must have that."""
    paths = [PurePosixPath(each) for each in main]
    if len({path.name for path in paths}) == 1:
        return PurePosixPath(name).name == paths[0].name
    return PurePosixPath(name).suffix == paths[0].suffix and not re.search("label|sheet|meta", name.lower())


def _check_columns(name: str, table: Table, main: dict[str, Table]) -> None:
    """Refuse a file that has most of the others' columns, since part of the study would be lost."""
    usual, own = set(next(iter(main.values())).names), set(table.names)
    is_like = 2 * len(usual & own) > max(len(usual), len(own))
    if len(main) > 1 and name not in main and is_like and _is_sibling(name, main):
        raise DataError(
            f"The file {name!r} differs from the others in the columns {listing(sorted(usual ^ own))}."
        )


def _concatenated(tables: dict[str, Table]) -> Table:
    first, *rest = tables.values()
    if not rest:
        return first
    parts = [table.cells.select(first.names) for table in tables.values()]
    if len({part.schema for part in parts}) > 1:
        parts = [part.cast(pa.schema(dict.fromkeys(first.names, pa.string()))) for part in parts]
    notes = Counter(note for table in tables.values() for note in table.notes).most_common(5)
    return replace(
        first,
        notes=tuple(f"In {counted(count, 'file')}: {note}" for note, count in notes),
        cells=pa.concat_tables(parts).combine_chunks(),
        rows=np.concatenate([table.rows for table in tables.values()]),
    )


def _stacked(tables: dict[str, Table], source: str) -> Table:
    """Stack the tables, and tell long ones from those that are one bag each."""
    table = _concatenated(tables)
    if len(tables) == 1 and table.known_roles.get("bag") != ():
        return table
    # Where all files have one name, the folder is the id.
    paths = [PurePosixPath(name or source or "1") for name in tables]
    paths = [path.parent for path in paths] if len({path.name for path in paths}) == 1 < len(paths) else paths
    ids = next(filter(_all_differ, ([stem(str(path), n) for path in paths] for n in (1, 2, 3))), list(tables))
    folders = [path.parent.name or None for path in paths]
    added = {FILE: ids} | ({FOLDER: folders} if len(set(folders)) > 1 else {})
    files = np.repeat(np.arange(len(tables)), [len(each.rows) for each in tables.values()])
    columns = {name: pa.array(values, pa.string()).take(files) for name, values in added.items()}
    table = table.with_columns(columns, of_bags=(*table.of_bags, *added))
    if holds_bags(table):
        return table.noting(f"Read {listing(tables)} as one table.")
    return table.noting(
        f"Read {counted(len(tables), 'file')}, each as one bag.", known_roles={"bag": (FILE,)}
    )


def _all_differ(ids: list[str]) -> bool:
    return len(set(ids)) == len(ids)


def holds_bags(table: Table) -> bool:
    """Say whether some column names several bags within a file."""
    n_files = len(table[FILE].distinct)
    for bag in map(table.__getitem__, bag_candidates(table, list(table.columns.values()))):
        n_pairs = len(table.rows) - bag.repeats_within(table[FILE])
        if not n_files < n_pairs < len(table.rows):
            continue
        # A few values that every file has are categories of instances, such as the types of cells.
        is_category = len(bag.distinct) < n_pairs / 2 and n_files > FEW_FILES
        is_hinted = suggests_bag(bag.name) or (in_blocks(bag) and (n_files <= FEW_FILES or not is_category))
        is_known = names_the_bag(bag.name) or not table.has_header or "bag" in table.known_roles
        if is_known or (is_hinted and (len(bag.distinct) > 5 or not is_category)):
            return True
    return False


def _with_ids(table: Table, bag: Sequence[str], pattern: str | None) -> Table:
    """Mark the column of the bags' ids. It is a new one where several columns or a part of one name a bag."""
    names = [table.find(name) for name in bag]
    if len(names) == 1 and not pattern:
        return table.noting(known_roles={**table.known_roles, "bag": (names[0],), "given": (names[0],)})
    texts = [pa.array(table[name].texts, pa.string()) for name in names]
    ids = pc.binary_join_element_wise(*texts, " / ")
    if pattern:
        try:
            # Arrow's matcher takes linear time, whatever a visitor types.
            whole, part = f"(?s)^.*?({pattern}).*$", r"\2" if re.compile(pattern).groups else r"\1"
            fits, found = pc.match_substring_regex(ids, whole), pc.replace_substring_regex(ids, whole, part)
        except (re.error, pa.ArrowInvalid) as error:
            raise DataError(f"The pattern {pattern} cannot be used ({error}).") from None
        if (row := pc.index(fits, False).as_py()) >= 0:
            raise DataError(f"{table.place(row)} has {ids[row].as_py()!r}, in which {pattern} finds nothing.")
        ids = found
    name = " / ".join(names) + (" (part)" if pattern else "")
    return table.with_columns(
        {name: ids}, known_roles={**table.known_roles, "bag": (name,), "given": tuple(names)}
    )


def stem(path: str, depth: int = 1) -> str:
    """Return the last steps of a path, without the endings of data files.

    >>> stem("study/sound/part0.csv.gz", 2)
    'sound/part0'
    """
    short = "/".join(path.replace("\\", "/").split("/")[-depth:])
    for _ in range(2):
        short = short.rpartition(".")[0] if short.lower().endswith(_ENDINGS) else short
    return short


def places_among(texts: list[str], ids: list[str]) -> Array:
    """Find texts among ids: as typed, or else whatever their case, leading zeros, folders and endings."""
    keys: list[Callable[[str], str]] = [str]
    keys += [lambda text, n=n: stem(text, n).casefold().lstrip("0") for n in (3, 2, 1)]
    indexes = {key: index for key in keys if (index := pd.Index(map(key, ids))).is_unique}
    found = [index.get_indexer([key(text) for text in texts]) for key, index in indexes.items()]
    return max(found, key=lambda places: (places >= 0).sum())


def _best_match(table: Table, sheet: Table) -> Match:
    """Find the sheet's column of ids. They are the bags' own, or else those of a column that both have."""
    given = table.known_roles.get("given", ())
    if len(given) > 1 and all(map(sheet.get, given)):
        sheet = _with_ids(sheet, given, None)
    bags = [*bag_candidates(table, list(table.columns.values())), *filter(table.get, [FOLDER])]
    pairs = [(bag, key) for bag in bags for key in [*sheet.names[:50], sheet.names[-1]]]
    shared = [(own, key) for key in sheet.names[:50] if (own := table.get(key)) and table[own].is_discrete]
    matches = []
    for own, key in dict.fromkeys(pairs + shared or [(table.names[0], sheet.names[0])]):
        ids, column = table[own], sheet[key]
        places = np.append(places_among(column.distinct, ids.distinct), -1)[column.codes]
        joined = places[places >= 0]
        same = plain(own) == plain(key)
        # Measurements may match ids that are numbers, but then nothing names the column.
        named = (
            same or not column.is_numeric or names_an_id(key) or suggests_bag(key) or "file" in key.lower()
        )
        usable = 0 < len(joined) == len(set(joined))
        share = len(set(joined)) / max(1, len(ids.distinct))
        matches.append(Match(usable, same and own in bags and share > 0, share, named, ids, column, places))
    return max(matches, key=lambda match: (match.same_name, match.usable, match.share, match.named))


def _joined(table: Table, sheet: Table, match: Match, title: str) -> Table:
    ids, key, places = match.ids, match.key, match.places
    if not match.usable:
        if "given" not in table.known_roles and (question := reused_names(table, ids)):
            raise question
        twice = [ids.distinct[i] for i in np.flatnonzero(np.bincount(places[places >= 0]) > 1)]
        raise DataError(f"The bag table has more than one row for {listing(twice)}. A bag takes one label.")
    of_id = np.full(len(ids.distinct) + 1, -1)
    of_id[places[places >= 0]] = np.flatnonzero(places >= 0)
    rows = pa.array(of_id[ids.groups], mask=of_id[ids.groups] < 0)
    added = {}
    for name in [name for name in sheet.names if name != key.name]:
        column = Column(name, sheet.cells[name].take(rows))
        if name not in table.names:
            added[name] = column.cells
        elif not _agree(table[name], column):
            added[f"{name} (bag table)"] = column.cells
    notes = [f"In {title}: {note}" for note in sheet.notes] + [f"Joined {title} on its column {key.name!r}."]
    if absent := [ids.distinct[i] for i in np.flatnonzero(of_id[:-1] < 0)]:
        notes.append(f"The bag table has no row for {counted(len(absent), 'bag')}: {listing(absent, 12)}.")
    left = np.flatnonzero((places < 0) & (key.codes >= 0))
    if len(left):
        notes.append(
            f"No bag matches these ids in the bag table: {listing(key.cells.take(left).to_pylist(), 12)}."
        )
    spare = pa.table({key.name: key.cells} | {name: sheet.cells[name] for name in sheet.names}).take(left)
    known = {role: found for role, found in table.known_roles.items() if found}
    choices = bag_candidates(table, list(table.columns.values()))
    if (
        ids.name == FOLDER
        and known.get("bag") == (FILE,)
        and "given" not in known
        and len(ids.distinct) < len(table[FILE].distinct)
    ):
        known["bag"] = (FILE, FOLDER)
    elif ids.name in choices or not choices:
        known["bag"] = (ids.name,)
    return table.with_columns(
        added,
        *notes,
        of_bags=(*table.of_bags, *added),
        known_roles=known,
        spare=(*table.spare, Table(spare, left)),
    )


def _agree(own: Column, given: Column) -> bool:
    return bool((own.texts == given.texts)[(given.codes >= 0) & (own.codes >= 0)].all()) and not own.is_empty
