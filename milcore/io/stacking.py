"""From a source's tables to those of instances: files and sheets with the same columns are stacked."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from milcore.bags import DataError
from milcore.io.bag_role import bag_candidates
from milcore.io.formats import SUFFIXES
from milcore.io.limits import QuestionError
from milcore.io.names import plain
from milcore.io.sources import FEW_FILES, Tables
from milcore.io.table import FILE, FOLDER, Table, counted, listing

# A sheet often names the slide, picture or recording that a bag's file was made from.
_ENDINGS = (*SUFFIXES, ".svs", ".ndpi", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".wav", ".h5", ".pt")


def instances_of(tables: Tables) -> tuple[Table, dict[str, Table]]:
    """Return the largest set of tables with the same columns as one, and likewise each other set."""
    part, sizes = tables.how.part, tables.sizes
    read = {name: table for name, table in tables.parts.items() if isinstance(table, Table)}
    if part and part not in sizes and not any(table.parts for table in read.values()):
        raise DataError(f"There is no sheet {part!r}, nor such a file. There are {listing(sizes)}.")
    # A Musk archive may hold both versions, and only its own name says which one is meant.
    if not part and (version := re.search(r"musk\W*version\W*(\d)", tables.name, re.IGNORECASE)):
        part = next((name for name in read if f"clean{version[1]}." in name), None)
    alike: dict[object, dict[str, Table]] = defaultdict(dict)
    for name, table in read.items():
        alike[name == part or frozenset(table.names)][name] = table
    *others, main = sorted(alike.values() or [{}], key=lambda own: (part in own, sum(sizes[n] for n in own)))
    notes, usual = [], {name for table in main.values() for name in table.names}
    for name, found in tables.parts.items():
        is_sibling = name not in main and len(main) > 1 and _is_named_like(name, list(main))
        if isinstance(found, Table):
            if is_sibling and 2 * len(usual & set(found.names)) > max(len(usual), len(found.names)):
                differing = listing(sorted(usual ^ set(found.names)))
                raise DataError(f"The file {name!r} differs from the others in the columns {differing}.")
        elif name == part or not main or is_sibling:
            raise DataError(f"In {name!r}: {found}" if len(sizes) > 1 else str(found))
        elif not part and sizes[name] > sum(sizes[each] for each in main):
            raise QuestionError(f"In {name!r}: {found} Readable are {listing(read)}.", "part", read)
        else:
            notes.append(f"Could not read {name!r}, which may be a bag table. {found}")
    table = _concatenated(main)
    tables.how.limits.check_count("instances", len(table.rows))
    table = _with_file_names(table, main) if len(main) > 1 else table
    table = as_one_bag(table, min(main)) if table.known_roles.get("bag") == () else table
    parts = tuple(read) if len(read) > 1 and len(main) <= FEW_FILES else table.parts
    return table.noting(*notes, parts=parts), {min(each): _concatenated(each) for each in others}


def _is_named_like(name: str, files: list[str]) -> bool:
    """Say whether a file is named as these are. Where they all have one name, it must have that."""
    path, first = PurePosixPath(name), PurePosixPath(files[0])
    if first.name == PurePosixPath(files[1]).name:
        return path.name == first.name
    return path.suffix == first.suffix and not re.search("label|sheet|meta", path.name.lower())


def _concatenated(tables: dict[str, Table]) -> Table:
    first, *rest = tables.values()
    if not rest:
        return first
    parts = [table.cells.select(first.names) for table in tables.values()]
    if len({part.schema for part in parts}) > 1:
        parts = [part.cast(pa.schema(dict.fromkeys(first.names, pa.string()))) for part in parts]
    counts = Counter(note for table in tables.values() for note in table.notes).most_common(5)
    notes = tuple(f"In {counted(count, 'file')}: {note}" for note, count in counts)
    rows = np.concatenate([table.rows for table in tables.values()])
    return replace(first, cells=pa.concat_tables(parts).combine_chunks(), rows=rows, notes=notes)


def _with_file_names(table: Table, tables: dict[str, Table]) -> Table:
    """Say which file each row is from, and tell long tables from those that are one bag each."""
    paths = [PurePosixPath(name) for name in tables]
    if len({path.name for path in paths}) == 1:  # Where all files have one name, the folder is the id.
        paths = [path.parent for path in paths]
    ways = [[stem(str(path), depth) for path in paths] for depth in (1, 2, 3)]
    added = {FILE: next((ids for ids in ways if len(set(ids)) == len(ids)), list(tables))}
    if len(set(folders := [path.parent.name or "." for path in paths])) > 1:
        added[FOLDER] = folders
    files = np.repeat(np.arange(len(tables)), [len(each.rows) for each in tables.values()])
    columns = {name: pa.array(values).take(files) for name, values in added.items()}
    if holds_bags(table := table.with_columns(columns, of_bags=(*table.of_bags, *added))):
        return table.noting(f"Read {listing(tables)} as one table.")
    return table.noting(f"Read {len(tables):,} files, each as one bag.", known_roles={"bag": (FILE,)})


def as_one_bag(table: Table, file: str) -> Table:
    """Give the rows of a single file its name as their bag."""
    if FILE in table.names:
        return table
    ids = {FILE: pa.repeat(stem(file) or "1", len(table.rows))}
    return table.with_columns(ids, "Read the whole file as one bag.", known_roles={"bag": (FILE,)})


def holds_bags(table: Table) -> bool:
    """Say whether some column names several bags within a file."""
    n_files = len(table[FILE].distinct)
    for bag in bag_candidates(table, table.columns.values()):
        n_pairs = bag.n_pairs(table[FILE])
        is_known = not table.has_header or "bag" in table.known_roles
        is_named = bag.called("bag", "bag?") and plain(bag.name) != "name"
        # A few values that every file has are categories of instances, such as the types of cells.
        is_category = len(bag.distinct) <= min(5, n_pairs / 2) and n_files > FEW_FILES
        is_bag = is_known or is_named or (bag.is_in_blocks and not is_category)
        if is_bag and n_files < n_pairs < len(table.rows):
            return True
    return False


def stem(path: str, depth: int = 1) -> str:
    """Return the last steps of a path, without the endings of data files.

    >>> stem("study/sound/part0.csv.gz", 2)
    'sound/part0'
    """
    short = "/".join(path.replace("\\", "/").split("/")[-depth:])
    for _ in range(2):
        short = short.rpartition(".")[0] if short.lower().endswith(_ENDINGS) else short
    return short
