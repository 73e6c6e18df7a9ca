"""The first stage of reading: from one file or many to one long table, perhaps with a sheet beside it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from milcore.bags import Array, DataError
from milcore.io.archives import SUFFIXES, File, Source, among_parts, decompress, list_files, name_of
from milcore.io.columns import Column
from milcore.io.formats import parse, read_frame
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.names import names_an_id, plain, suggests_bag
from milcore.io.roles import bag_choices, guess_roles
from milcore.io.table import FILE, FOLDER, Table, counted, listing
from milcore.io.writing import GROUP_MARK, WHOLE_BAG_MARK

Sources: TypeAlias = Source | Sequence[Source] | pd.DataFrame

_FEW_FILES = 4
# A sheet often names the slide, picture or recording that a bag's file was made from.
_ENDINGS = (
    *SUFFIXES,
    ".svs",
    ".ndpi",
    ".tif",
    ".tiff",
    ".png",
    ".jpg",
    ".jpeg",
    ".fcs",
    ".wav",
    ".h5",
    ".pt",
)


def read_table(
    path: Sources,
    *,
    bag_table: Sources | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Table:
    """``part`` names a workbook's sheet, an archive's file or a MATLAB variable."""
    with _clear_errors():
        if isinstance(path, pd.DataFrame):
            table = _checked(read_frame(path, limits), limits)
        else:
            files = _Files(list_files(path, limits), encoding, limits)
            table = files.as_table(name_of(path), part, find_sheet=bag_table is None)
    if bag_table is not None:
        with _clear_errors("In the bag table: "):
            table = replace(table, sheet=read_table(bag_table, encoding=encoding, limits=limits))
    return _without_marks(table)


@contextmanager
def _clear_errors(where: str = "") -> Iterator[None]:
    try:
        yield
    except DataError as error:
        error.args = (f"{where}{error}",)
        raise
    except MemoryError:
        raise DataError("The file needs more memory than there is. Use a part of it.") from None
    except (FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file, and few list them.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"{where}The file is damaged, or in a form that cannot be read: {cause}") from error


def _checked(table: Table, limits: Limits) -> Table:
    if not len(table.rows):
        raise DataError("The file has no rows of data.")
    limits.check_count("instances", len(table.rows))
    return table


def _without_marks(table: Table) -> Table:
    """Our own downloads say in the header which columns describe whole bags, and which is the group."""
    bare = {name: name.removesuffix(WHOLE_BAG_MARK).removesuffix(GROUP_MARK) for name in table.names}
    marked = {name: short for name, short in bare.items() if short != name}
    names = {name: name if short in bare else short for name, short in marked.items()}
    group = tuple(names[name] for name in marked if name.endswith(GROUP_MARK))
    groups = {"group": group} if group else {}
    cells = table.cells.rename_columns([names.get(name, name) for name in table.names])
    of_bags = (*table.of_bags, *names.values())
    return replace(table, cells=cells, of_bags=of_bags, known_roles={**table.known_roles, **groups})


class _Files:
    """Files that came together: long tables, of which one is read, or one file a bag. One may be a sheet."""

    def __init__(self, files: list[File], encoding: str | None, limits: Limits) -> None:
        def naturally(file: File) -> str:
            return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name)

        self.files = {file.name: file for file in sorted(files, key=naturally)}
        if len(self.files) < len(files) or not files:
            raise DataError("Expected one file or more, each with a name of its own.")
        self.encoding, self.limits, self.n_bytes, self.n_rows = encoding, limits, 0, 0

    def read(self, name: str, part: str | None = None, in_total: bool = False) -> Table:
        with _clear_errors(f"In {name!r}: " * in_total):
            content = decompress(self.files[name].read(), self.limits)
            table = _checked(parse(content, part, self.encoding, self.limits), self.limits)
        if in_total:
            packed = any(not pa.types.is_string(kind) for kind in table.cells.schema.types)
            self.n_bytes += max(len(content), 8 * len(table.rows) * len(table.names) * packed)
            self.n_rows += len(table.rows)
            self.limits.check_size(self.n_bytes)
            self.limits.check_count("instances", self.n_rows - len(self.files))
        return table

    def as_table(self, archive: str, part: str | None, find_sheet: bool) -> Table:
        names = list(self.files)
        if len(names) == 1:
            return self.read(names[0], None if part == names[0] else part)
        if part is not None and part not in names:
            raise DataError(f"There is no file {part!r} in the archive. It holds {listing(names)}.")
        # A Musk archive may hold both versions, and only its own name says which one is meant.
        version = re.search(r"musk\W*version\W*(\d)", archive, re.IGNORECASE)
        meant = [name for name in names if version and f"clean{version[1]}." in name]
        chosen = part or max(meant or names, key=lambda name: self.files[name].size)
        with among_parts("file", chosen, names) as marked:
            table = self.read(chosen)
        may_be_a_bag = not part and (chosen.endswith(".npy") or not self.is_long(table))
        if may_be_a_bag and (stacked := self.one_file_a_bag(find_sheet)):
            return stacked
        if find_sheet and len(names) <= _FEW_FILES:
            bags = [Column(table, name) for name in bag_choices(table)]
            for name in sorted(set(names) - {chosen}):
                try:
                    sheet = self.read(name)
                except DataError as error:
                    table = table.noting(f"Could not read {name!r}, which may be a bag table. {error}")
                    continue
                if any(bag.repeats and _lists(sheet, bag.distinct) for bag in bags):
                    return table.noting(f"Took {name!r} as the bag table.", sheet=sheet)
        return marked(table)

    def is_long(self, table: Table) -> bool:
        def holds_bags(column: Column) -> bool:
            plain = suggests_bag(column.name) or not table.has_header or "bag" in table.known_roles
            if not column.repeats or len(column.distinct) < 2:
                return False
            if plain or not column.is_contiguous:
                return plain
            label = guess_roles(table, column.name).label
            return len(self.files) <= _FEW_FILES or (label is not None and Column(table, label).n_classes > 1)

        is_sheet = _lists(table, _ids(list(self.files)))
        return not is_sheet and any(holds_bags(Column(table, name)) for name in bag_choices(table))

    def one_file_a_bag(self, find_sheet: bool) -> Table | None:
        self.limits.check_count("bags", len(self.files) - _FEW_FILES)
        usual = Counter(PurePosixPath(name).suffix for name in self.files).most_common(1)[0][0]
        tables = {}
        for name in self.files:
            try:
                tables[name] = self.read(name, in_total=True)
            except DataError as error:
                if (name.endswith(usual) and len(self.files) > 2) or isinstance(error, QuestionError):
                    raise
        columns, count = Counter(frozenset(table.names) for table in tables.values()).most_common(1)[0]
        if count < 2:
            return None
        bags = {name: table for name, table in tables.items() if set(table.names) == columns}
        sheets = [name for name in tables if name not in bags and _lists(tables[name], _ids(list(bags)))]
        others = [name for name in self.files if name not in bags and name not in sheets]
        if odd := [name for name in others if PurePosixPath(name).suffix == PurePosixPath(min(bags)).suffix]:
            own = tables.get(odd[0], tables[min(bags)]).names
            differing = listing(sorted(columns.symmetric_difference(own)))
            raise DataError(
                f"The file {odd[0]!r} differs from the other bags' files in the columns {differing}."
            )
        if find_sheet and len(sheets) > 1:
            raise QuestionError(f"Several files could be the bag table: {listing(sheets)}.", "bag_table")
        table = _stacked(bags)
        if others:
            table = table.noting(f"Did not use {listing(others)}: neither a bag nor a list of their ids.")
        if find_sheet and sheets:
            table = table.noting(f"Took {sheets[0]!r} as the bag table.", sheet=tables[sheets[0]])
        return _checked(table, self.limits)


def _lists(sheet: Table, ids: list[str]) -> bool:
    """Whether it is a sheet about these bags, with one row for each of a good part of them."""
    if len(sheet.rows) > 100 * len(ids):
        return False
    match = best_match(sheet, ids, None)
    # Measurements may match ids that are numbers, but then nothing names the column.
    named = match.named or not Column(sheet, match.column).is_numeric
    return named and not match.repeated and 3 * match.joined > len(ids)


def _ids(files: list[str]) -> list[str]:
    """File names without their endings, and with as many folders as it takes to tell them apart."""
    for depth in range(1, 1 + max(name.count("/") + 1 for name in files)):
        if len(set(ids := [stem(name, depth) for name in files])) == len(files):
            return ids
    return files


def _stacked(tables: dict[str, Table]) -> Table:
    first = next(iter(tables.values()))
    parts = [table.cells.select(first.names) for table in tables.values()]
    if len({part.schema for part in parts}) > 1:
        parts = [part.cast(pa.schema(dict.fromkeys(first.names, pa.string()))) for part in parts]
    files = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    added = {FILE: _ids(list(tables))}
    if len(set(folders := [PurePosixPath(name).parent.name or None for name in tables])) > 1:
        added[FOLDER] = folders  # type: ignore[assignment]
    notes = Counter(note for table in tables.values() for note in table.notes).most_common(5)
    return replace(first, cells=pa.concat_tables(parts).combine_chunks(), notes=(), parts=()).with_columns(
        {name: pa.array(values, pa.string()).take(files) for name, values in added.items()},
        f"Read {counted(len(parts), 'file')}, each as one bag.",
        *(f"In {counted(count, 'file')}: {note}" for note, count in notes),
        rows=np.concatenate([table.rows for table in tables.values()]),
        known_roles={"bag": (FILE,)},
        of_bags=tuple(added),
    )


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
        short = short.rpartition(".")[0] if short.lower().endswith(_ENDINGS) else short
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
    usable = {name: match for name, match in matches.items() if match.joined and not match.repeated}
    bag, match = max((usable or matches).items(), key=lambda item: item[1][:3])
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
