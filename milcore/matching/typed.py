"""A cost matrix as people type or paste it."""

import re

import numpy as np

from milcore.bags import Array, DataError

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def parse_matrix(text: str) -> Array:
    r"""Read a row a line, with spaces, tabs, commas, semicolons or & between the numbers.

    Where something else separates the numbers, a comma is a decimal comma. The forms ``[[1, 2], [3, 4]]``,
    ``[1 2; 3 4]`` and ``1 & 2 \\ 3 & 4`` are read too.

    >>> parse_matrix("1,5; 2\n3; 4")
    array([[1.5, 2. ],
           [3. , 4. ]])
    """
    lines = _lines(text)
    if not lines:
        raise DataError("The matrix is empty. Type one row a line, with spaces between the numbers.")
    decimal_comma = any(re.search(r"[;&|]|[^,\s]\s+[^,\s]", line) for line in lines)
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
    if not _NUMBER.fullmatch(written) or not np.isfinite(float(written)):
        raise DataError(f"{place} holds {cell[:20]!r}, which is not a finite number.")
    return float(written)
