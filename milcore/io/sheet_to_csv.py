"""A program that turns a workbook on standard input into one line of JSON and one sheet as CSV.

It runs as a process of its own because calamine lays a sheet out in full, and aborts when memory runs out:
a workbook of 5 kB with one value far down and to the right asks for gigabytes.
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
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    loaded = {name: book.get_sheet_by_name(name) for name in ([wanted] if wanted in names else visible)}

    def n_numbers(name: str) -> float:
        top = loaded[name].to_python(nrows=50)
        count = sum(isinstance(cell, int | float) for row in top for cell in row)
        return (count + 1) * loaded[name].height / max(len(top), 1)

    chosen = max(loaded, key=n_numbers)
    sheet = loaded[chosen]
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        print(json.dumps({"sheets": names, "chosen": chosen, "shape": [sheet.height, sheet.width]}), file=out)
        if sheet.height:
            csv.writer(out).writerows(map(_text, row) for row in sheet.iter_rows())


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
