"""Telling one file's form from its content, and getting its table."""

from dataclasses import replace

from milcore.bags import DataError
from milcore.io.archives import ZIP, zip_form
from milcore.io.arff import is_arff, read_arff
from milcore.io.arrays import read_matlab, read_numpy
from milcore.io.delimited import read_delimited
from milcore.io.excel import read_workbook
from milcore.io.frames import read_parquet
from milcore.io.limits import Limits
from milcore.io.sparse_text import is_sparse_text, read_sparse_text
from milcore.io.table import Table
from milcore.io.text import check_extent, find_encoding, read_lines

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    "a Python pickle, which could run code": (b"\x80",),
    "a Julia JLD2 file": (b"HDF5-based Julia", b"Julia data file"),
    "an HDF5 file": (b"\x89HDF",),
    "an R data file (.rda or .rds)": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0"),
    "a PDF document": (b"%PDF-",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "a flow cytometry (FCS) file": (b"FCS2.0 ", b"FCS3.0 ", b"FCS3.1 ", b"FCS3.2 "),
    "an SQLite database": (b"SQLite format",),
    "an Arrow or Feather file": (b"ARROW1",),
    "a 7z or RAR archive": (b"7z\xbc\xaf", b"Rar!\x1a"),
}


def parse(content: bytes, part: str | None, encoding: str | None, limits: Limits) -> Table:
    form = zip_form(content, limits) if content.startswith(ZIP) else None
    if form == "archive":
        raise DataError("The archive holds another archive. Unpack it, and use the file inside.")
    if form == "workbook" or content.startswith(_OLD_EXCEL):
        return read_workbook(content, part, limits)
    if form == "arrays" or content.startswith(b"\x93NUMPY"):
        return read_numpy(content, part, limits)
    if content.startswith(b"PAR1"):
        return read_parquet(content, limits)
    if content.startswith(b"MATLAB") and content[126:128] in (b"IM", b"MI"):
        return read_matlab(content, part, limits)
    for name, starts in _NOT_READ.items():
        if content.startswith(starts):
            raise DataError(f"This looks like {name}. It is not read: save the data as CSV or Parquet.")
    found = find_encoding(content, encoding)
    meant = (line.strip("\ufeff \t") for line in content[:100_000].decode(found, "ignore").splitlines())
    head = [line[:1000] for line in meant if line and line[0] not in "%#"][:20]
    reader = (
        read_arff if is_arff("".join(head)) else read_sparse_text if is_sparse_text(head) else read_delimited
    )
    if reader is not read_arff:
        check_extent(content, limits)
    table = reader(read_lines(content, found), limits)
    if found == "cp1252" and not encoding and not content.isascii():
        note = "Read the text as Windows-1252. If letters look wrong, name the file's encoding."
        return replace(table, notes=(*table.notes, note))
    return table
