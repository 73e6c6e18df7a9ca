"""Folders, zip archives and compressed files, unpacked in memory and never past the limit."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import ncompress

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.table import listing

_STREAMS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}

Source: TypeAlias = str | PathLike[str] | BinaryIO


class File(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]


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


def list_files(source: Source | Sequence[Source], suffixes: Sequence[str], limits: Limits) -> list[File]:
    """List the data files in a folder, in a zip archive or in a list, or else the one file itself."""
    if isinstance(source, list | tuple):
        files = [(each, file) for each in source for file in list_files(each, suffixes, limits)]
        if len({file.name for _, file in files}) == len(files):
            return [file for _, file in files]
        # Only their folders tell these files apart.
        return [file._replace(name=_path_of(each, file.name)) for each, file in files]
    if isinstance(source, str | PathLike) and (root := Path(source).expanduser()).is_dir():
        paths = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
        found = [File(name, p.stat().st_size, partial(_read, p, limits)) for name, p in paths.items()]
        return _data_files(found, suffixes, "folder")
    content = decompress(_read(source, limits), limits)
    form = zip_form(content, limits)
    # Only its name tells a zip of one .npy file a bag from an .npz file.
    if form == b"archive" or (form == b"arrays" and name_of(source).lower().endswith(".zip")):
        archive = zipfile.ZipFile(io.BytesIO(content))
        with suppress(UnicodeDecodeError):  # macOS writes names in UTF-8, and does not say so.
            archive = zipfile.ZipFile(io.BytesIO(content), metadata_encoding="utf-8")
        members = [member for member in archive.infolist() if not member.is_dir()]
        found = [File(m.filename, m.file_size, partial(_unzip, archive, m, limits)) for m in members]
        return _data_files(found, suffixes, "archive")
    return [File(name_of(source), len(content), lambda: content)]


def _path_of(source: Any, name: str) -> str:
    path = Path(source if isinstance(source, str | PathLike) else name_of(source))
    return (path if path.name == name else path / name).as_posix()


def name_of(source: Any) -> str:
    """Return the name of a path or an open file, without its folder."""
    return Path(source if isinstance(source, str | PathLike) else str(getattr(source, "name", ""))).name


def _read(source: Any, limits: Limits) -> bytes:
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _read(file, limits)
    content = source.read(limits.n_bytes + 1) if hasattr(source, "read") else None
    if not isinstance(content, bytes):
        raise DataError("Expected a path, a DataFrame, or a file that is open in binary mode.")
    limits.check_size(len(content))
    return content


def zip_form(content: bytes, limits: Limits) -> bytes | None:
    """Tell a "workbook" and NumPy "arrays", which are unpacked whole, from any other "archive"."""
    if not content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    # The other methods unpack a whole block at once, however large.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise DataError("The archive uses an unusual compression method. Unpack it, and use the file inside.")
    names = [member.filename for member in members]
    is_workbook = {"[Content_Types].xml", "mimetype"}.intersection(names)
    if not is_workbook and not (names and all(name.endswith(".npy") and "/" not in name for name in names)):
        return b"archive"
    limits.check_size(sum(member.file_size for member in members))
    return b"workbook" if is_workbook else b"arrays"


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limits: Limits) -> bytes:
    limits.check_size(member.file_size)
    return archive.open(member).read(member.file_size)


def _data_files(files: list[File], suffixes: Sequence[str], holder: str) -> list[File]:
    def is_data(path: PurePosixPath) -> bool:
        hidden = any(part.startswith((".", "~$", "__macosx")) and part != ".." for part in path.parts)
        return path.suffix in suffixes and not hidden and not path.name.startswith(("readme", "licen"))

    if found := [file for file in files if is_data(PurePosixPath(file.name.lower()))]:
        return found
    raise DataError(f"The {holder} holds no data file, only {listing(f.name for f in files) or 'nothing'}.")
