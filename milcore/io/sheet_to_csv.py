"""A program that turns a workbook on standard input into a JSON object of its filled sheets as CSV.

It runs as a process of its own because calamine lays a sheet out in full, and aborts when memory runs
out: a workbook of 5 kB with one value in a far corner asks for gigabytes.
"""

import contextlib
import csv
import io
import json
import sys
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _text(cell: Any) -> Any:
    if not isinstance(cell, float):
        return cell
    # With a fourth decimal, 1.768 cannot be taken for 1768, whatever the decimal mark of the text cells.
    digits, e, exponent = repr(cell).removesuffix(".0").partition("e")
    return digits + ("0" if digits[-4:-3] == "." else "") + e + exponent


def main(wanted: str, n_bytes: int) -> None:
    # Windows has no such cap, macOS ignores it, and a lower one may be in force.
    with contextlib.suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (300_000_000 + 4 * n_bytes,) * 2)
    book, texts = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read())), {}
    for about in book.sheets_metadata:
        is_shown = about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        if (is_shown or about.name == wanted) and (sheet := book.get_sheet_by_name(about.name)).height:
            csv.writer(out := io.StringIO()).writerows(map(_text, row) for row in sheet.iter_rows())
            texts[about.name] = out.getvalue()
    if sum(map(len, texts.values())) > n_bytes:
        raise MemoryError
    json.dump(texts or {"": ""}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
