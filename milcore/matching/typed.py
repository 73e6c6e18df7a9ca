"""A cost matrix as people type or paste it."""

import re

import numpy as np

from milcore.bags import Array, DataError

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_FORBIDDEN = {"x", "×", "inf", "∞", r"\infty"}
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,]*\d)")


def parse_matrix(text: str) -> Array:
    r"""Read a row a line, with spaces, tabs, commas, semicolons or & between the numbers.

    Where something else separates the numbers, a comma is a decimal comma. The forms ``[[1, 2], [3, 4]]``,
    ``[1 2; 3 4]`` and ``1 & 2 \\ 3 & 4`` are read too. ``x`` or ``inf`` forbids a pair.

    >>> parse_matrix("1,5; 2\n3; 4")
    array([[1.5, 2. ],
           [3. , 4. ]])
    """
    lines = [" ".join(line.split()) for line in _lines(text)]
    if not lines:
        raise DataError("The matrix is empty. Type one row a line, with spaces between the numbers.")
    decimal_comma = any(re.search(r"[;&|]|[^,\s]\s+[^,\s]", line) for line in lines)
    # 1,200 may be 1.2 or 1200, unless commas alone separate the numbers or another one shows what they mean.
    doubtful, rest = _THOUSANDS.search(text), _THOUSANDS.sub("", text)
    if doubtful and (decimal_comma or re.search(r",[ \t]+[\d-]", text)) and not re.search(r"\d,\d", rest):
        cell = doubtful[0]
        raise DataError(
            f"{cell} could mean {cell.replace(',', '')} or {cell.replace(',', '.')}. Type one of those."
        )
    separator = r"\s*[;&|]\s*|,?\s+" if decimal_comma else r"\s*,\s*"
    rows = [re.split(separator, line) for line in lines]
    values = [[_number(cell, i, j) for j, cell in enumerate(row, 1)] for i, row in enumerate(rows, 1)]
    for number, row in enumerate(values, 1):
        if len(row) != len(values[0]):
            raise DataError(
                f"Row {number} has a different count of numbers ({len(row)}) from row 1 ({len(values[0])})."
            )
    return np.array(values)


def _lines(text: str) -> list[str]:
    text = re.sub(r"\\(begin|end)\{\w*matrix\}", "", text).replace("−", "-")
    text = re.sub(r"[\[({]", " ", re.sub(r"[\])}]|\\\\", "\n", text))
    lines = _filled(text.splitlines())
    return _filled(lines[0].split(";")) if len(lines) == 1 else lines


def _filled(lines: list[str]) -> list[str]:
    # A separator that ends a line, or is left between two brackets, separates nothing.
    tidied = (re.sub(r"^,\s|[,;|]$|^\|", "", line.strip()).strip() for line in lines)
    return [line for line in tidied if line]


def _number(cell: str, row: int, column: int) -> float:
    place, written = f"Row {row}, column {column}", cell.replace(",", ".")
    if not cell:
        raise DataError(f"{place} is empty.")
    if cell.lower() in _FORBIDDEN:
        return np.inf
    if not _NUMBER.fullmatch(written) or not np.isfinite(float(written)):
        raise DataError(f"{place} holds {cell[:20]!r}, which is not a finite number.")
    return float(written)
