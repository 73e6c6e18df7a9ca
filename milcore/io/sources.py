"""From a source to its tables: one for each file, or for each sheet of a workbook."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa

from milcore.bags import DataError
from milcore.io.archives import File, Source, decompress, list_files, name_of
from milcore.io.formats import SUFFIXES, parse, read_frame
from milcore.io.limits import QuestionError, Reading
from milcore.io.table import Table
from milcore.io.writing import GROUP_MARK, ORIGINAL_MARK, WHOLE_BAG_MARK

Sources: TypeAlias = Source | Sequence[Source] | pd.DataFrame

FEW_FILES = 4
ORIGINAL = "the original of a feature, or an id"


@dataclass
class Tables:
    how: Reading
    name: str = ""
    """The name of the file, folder or archive."""
    parts: dict[str, Table | DataError] = field(default_factory=dict)
    """By the name of its file or sheet, each table, or else why it could not be read."""
    sizes: dict[str, int] = field(default_factory=dict)
    sheets: dict[str, Table] = field(default_factory=dict)
    """The tables that were given as ``bag_table``."""
    n_bytes: int = 0
    n_rows: int = 0

    def add(self, name: str, size: int, read: Callable[[], Table | None]) -> None:
        """Keep a part's table or its fault. The limits hold for all parts together."""
        try:
            with _clear_errors():
                if (table := read()) is None:
                    return
                if not len(table.rows):
                    raise DataError("The file has no rows of data.")
            self.parts[name] = _without_marks(table)
            packed = any(not pa.types.is_string(kind) for kind in table.cells.schema.types)
            self.n_bytes += 8 * len(table.rows) * len(table.names) if packed and self.n_rows else size
            self.n_rows += len(table.rows)
        except QuestionError:
            raise
        except DataError as error:
            self.parts[name] = DataError(str(error))
        self.sizes[name] = size
        self.how.limits.check_size(self.n_bytes)
        sheet_rows = self.how.limits.bags if len(self.parts) > 1 else 0
        self.how.limits.check_count("instances", self.n_rows - sheet_rows)

    def open(self, file: File, alone: bool) -> Table | None:
        """Return a file's table. The several sheets of a workbook become parts of their own."""
        content = decompress(file.read(), self.how.limits)
        self.how.limits.check_size(self.n_bytes + len(content))
        self.n_bytes += max(0, len(content) - file.size)
        if isinstance(found := parse(content, self.how), Table):
            # Spark and pandas keep a Parquet data set's partition columns in the names of its folders.
            parts = re.findall(r"([^/=]+)=([^/]*)/", file.name) if content.startswith(b"PAR1") else []
            added = {key: pa.repeat(unquote(value), len(found.rows)) for key, value in parts}
            return found.with_columns(added) if added else found
        if len(found) == 1 and not (alone and self.how.part):
            return found.popitem()[1][1]()
        for sheet, (size, read) in found.items():
            self.add(sheet if alone else f"{file.name}/{sheet}", size, read)
        return None


def read_tables(source: Sources, how: Reading, bag_table: Sources | None = None) -> Tables:
    """Read every table of a source, and of the sheet that is given beside it."""
    tables = Tables(how, "" if isinstance(source, pd.DataFrame) else name_of(source))
    if isinstance(source, pd.DataFrame):
        tables.add("", 0, partial(read_frame, source, how.limits))
    else:
        with _clear_errors():
            files = sorted(list_files(source, SUFFIXES, how.limits), key=_natural_order)
        if not files or len({file.name for file in files}) < len(files):
            raise DataError("Expected one file or more, each with a name of its own.")
        if len(files) > FEW_FILES:
            files = [file for file in files if file.name == how.part] or files
        how.limits.check_count("bags", len(files) - FEW_FILES)
        for file in files:
            tables.add(file.name, file.size, partial(tables.open, file, len(files) == 1))
    if bag_table is not None:
        with _clear_errors("In the bag table: "):
            parts = read_tables(bag_table, Reading(None, how.encoding, how.limits)).parts
            tables.sheets = {name: part for name, part in parts.items() if isinstance(part, Table)}
            if not tables.sheets:
                raise DataError(str(next(iter(parts.values()))))
    return tables


def _natural_order(file: File) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name)


@contextmanager
def _clear_errors(where: str = "") -> Iterator[None]:
    try:
        yield
    except DataError as error:
        error.args = (f"{where}{error.args[0]}",)
        raise
    except MemoryError:
        raise DataError("The file needs more memory than there is. Use a part of it.") from None
    except (FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file, and few list them.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"{where}The file is damaged, or in a form that cannot be read: {cause}") from error


def _without_marks(table: Table) -> Table:
    """Take in what the header of one of our own downloads says about its columns."""
    marks = (WHOLE_BAG_MARK, GROUP_MARK, ORIGINAL_MARK)
    bare = {name: name.rpartition(" (")[0] for name in table.names if name.endswith(marks)}
    if not bare:
        return table
    names = {name: name if short in table.names else short for name, short in bare.items()}
    whole, group, original = (tuple(names[name] for name in names if name.endswith(mark)) for mark in marks)
    return table.noting(
        cells=table.cells.rename_columns([names.get(name, name) for name in table.names]),
        of_bags=whole + group,
        known_roles={"group": group} if group else {},
        set_aside=dict.fromkeys(original, ORIGINAL),
    )
