"""Compressed files and zip archives, unpacked in memory and never past the limit."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import ncompress

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.table import Table, listing

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".svm", ".libsvm", ".arff", ".mat", ".parquet"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".gz", ".bz2", ".xz", ".z", ".zip"),
)
"""How the names of readable files end, in lower case. The form itself is told from the content."""

_STREAMS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class _Capped(io.BytesIO):
    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.limits = limits

    def write(self, block: Any) -> int:
        self.limits.check_size(self.tell() + len(block))
        return super().write(block)


def decompress(content: bytes, limits: Limits) -> bytes:
    """Undo gzip, bzip2, xz or Unix compress. Anything else comes back as it is."""
    out = _Capped(limits)
    if content.startswith(b"\x1f\x9d"):
        ncompress.decompress(content, out)
        return out.getvalue()
    for magic, opener in _STREAMS.items():
        if content.startswith(magic):
            shutil.copyfileobj(opener(io.BytesIO(content)), out)
            return out.getvalue()
    return content


def is_workbook(content: bytes, limits: Limits) -> bool:
    """Whether a zip archive is really a workbook, and if so, that it unpacks to within the limit."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
        return False
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    return True


def unzip(content: bytes, name: str, wanted: str | None, limits: Limits) -> tuple[bytes, str, list[str]]:
    """One data file's content and name, and the names of all: the one wanted, or else the largest."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = {member.filename: member for member in archive.infolist() if _is_data(member.filename)}
    if not members:
        raise DataError(f"The archive holds no data file, only {listing(archive.namelist()) or 'nothing'}.")
    if wanted is None:
        # A Musk archive may hold both versions, and only its own name says which one is meant.
        version = re.search(r"musk\W*version\W*(\d)", name, re.IGNORECASE)
        meant = [file for file in members if version and f"clean{version[1]}." in file]
        wanted = max(meant or members, key=lambda file: members[file].file_size)
    if wanted not in members:
        raise DataError(f"There is no file {wanted!r} in the archive. It holds {listing(members)}.")
    limits.check_size(members[wanted].file_size)
    if members[wanted].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DataError("The archive uses an unusual compression method. Unpack it, and use the file inside.")
    out = _Capped(limits)
    shutil.copyfileobj(archive.open(wanted), out)
    return out.getvalue(), wanted, list(members)


def with_parts(table: Table, kind: str, chosen: str, every: list[str]) -> Table:
    """Record which sheet or file was read, if there was a choice."""
    others = [part for part in every if part != chosen]
    if not others:
        return table
    note = f"Read the {kind} {chosen!r}, and not {listing(others)}."
    return replace(table, parts=(chosen, *others), notes=(note, *table.notes))


def _is_data(file: str) -> bool:
    path = PurePosixPath(file.lower())
    return path.suffix in SUFFIXES and not path.name.startswith((".", "readme", "licen"))
