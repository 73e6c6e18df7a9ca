"""The first stage of reading: telling a file's form from its content, and getting its table."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeAlias

from milcore.bags import DataError
from milcore.io.archives import decompress, is_workbook, unzip, with_parts
from milcore.io.arff import is_arff, read_arff
from milcore.io.delimited import read_delimited
from milcore.io.excel import read_workbook
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.matlab import read_matlab
from milcore.io.parquet import read_parquet
from milcore.io.sparse_text import is_sparse_text, read_sparse_text
from milcore.io.table import Table
from milcore.io.text import check_extent, find_encoding, read_lines

Source: TypeAlias = str | PathLike[str] | BinaryIO

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(
    path: Source, *, part: str | None = None, encoding: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Table:
    """The file as one long table. ``part`` names a workbook's sheet or an archive's file."""
    if isinstance(path, str | PathLike):
        with Path(path).expanduser().open("rb") as file:
            return read_table(file, part=part, encoding=encoding, limits=limits)
    content = path.read(limits.n_bytes + 1)
    if not isinstance(content, bytes):
        raise DataError("Expected a path, or a file that is open in binary mode.")
    limits.check_size(len(content))
    try:
        content = decompress(content, limits)
        if content.startswith(_ZIP) and not is_workbook(content, limits):
            content, chosen, every = unzip(content, str(getattr(path, "name", "")), part, limits)
            table = with_parts(
                _parse(decompress(content, limits), None, encoding, limits), "file", chosen, every
            )
        else:
            table = _parse(content, part, encoding, limits)
    except DataError:
        raise
    except MemoryError:
        raise DataError("The file needs more memory than there is. Use a part of it.") from None
    except Exception as error:  # Each library has errors of its own for a damaged file, and few list them.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"The file is damaged, or in a form that cannot be read: {cause}") from error
    if not len(table.rows):
        raise DataError("The file has no rows of data.")
    limits.check_count("instances", len(table.rows))
    return table


def _parse(content: bytes, sheet: str | None, encoding: str | None, limits: Limits) -> Table:
    if content.startswith(_ZIP) and not is_workbook(content, limits):
        raise DataError("The archive holds another archive. Unpack it, and use the file inside.")
    if content.startswith((*_ZIP, _OLD_EXCEL)):
        return read_workbook(content, sheet, limits)
    if content.startswith(b"PAR1"):
        return read_parquet(content, limits)
    if content.startswith(b"MATLAB") and content[126:128] in (b"IM", b"MI"):
        return read_matlab(content, limits)
    if content.startswith(b"\x80"):
        raise DataError(
            "This looks like a Python pickle, which could run code. Save the data as CSV or Parquet."
        )
    found = find_encoding(content, encoding)
    meant = (line.strip("\ufeff \t") for line in content[:100_000].decode(found, "ignore").splitlines())
    first = next((line for line in meant if line and line[0] not in "%#"), "")[:1000]
    reader = read_arff if is_arff(first) else read_sparse_text if is_sparse_text(first) else read_delimited
    if reader is not read_arff:
        check_extent(content, limits)
    table = reader(read_lines(content, found), limits)
    if found == "cp1252" and not encoding and not content.isascii():
        note = "Read the text as Windows-1252. If letters look wrong, name the file's encoding."
        return replace(table, notes=(*table.notes, note))
    return table
