"""A program that turns a workbook on standard input into a line of sheet names and each sheet as CSV.

A NUL ends each sheet. It runs as a process of its own because calamine lays a sheet out in full, and
aborts when memory runs out: a workbook of 5 kB with one value in a far corner asks for gigabytes.
"""

import contextlib
import csv
import io
import json
import sys
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _cap_memory(n_bytes: int) -> None:
    # Windows has no such cap, macOS ignores it, and a lower one may be in force.
    with contextlib.suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (n_bytes, n_bytes))


def _text(cell: Any) -> Any:
    if not isinstance(cell, float):
        return cell
    if cell.is_integer() and abs(cell) < 1e16:
        return int(cell)
    # With a fourth decimal, 1.768 cannot be taken for 1768, whatever the decimal mark of the text cells.
    digits, e, exponent = repr(cell).partition("e")
    return digits + "0" * (digits[-4:-3] == ".") + e + exponent


def main(memory: int, wanted: str) -> None:
    _cap_memory(memory)
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [
        sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible or sheet.name == wanted
    ]
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        print(json.dumps(names), file=out)
        for sheet in map(book.get_sheet_by_name, names):
            if sheet.height:
                csv.writer(out).writerows(map(_text, row) for row in sheet.iter_rows())
            out.write("\0")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
