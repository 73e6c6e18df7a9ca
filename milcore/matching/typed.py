"""A cost matrix as people type or paste it."""

import re

import numpy as np

from milcore.bags import Array, DataError

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_FORBIDDEN = {"x", "×", "inf", "∞", r"\infty"}
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,]*\d)")
_SPACED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\s\d{3})+([.,]\d*)?")
# A line is split at the first of these that it has. A comma without a space may be a decimal comma.
_SEPARATORS = (r"[;&|]", r"\t", r"\s*,\s+|\s+,", r"[^\S\u2009\u202f]+")


def parse_matrix(text: str) -> Array:
    r"""Read a matrix that has one row a line.

    Parameters
    ----------
    text : str
        Numbers with spaces, tabs, commas, semicolons or & between them. Where something else separates them,
        a comma is a decimal comma, and a space may group thousands. The forms ``[[1, 2], [3, 4]]``,
        ``[1 2; 3 4]`` and ``1 & 2 \\ 3 & 4`` are read too. ``x`` or ``inf`` forbids a pair.

    Returns
    -------
    ndarray of shape (n_rows, n_columns)
        The costs, with infinity for each forbidden pair.

    Raises
    ------
    DataError
        If a cell is blank, is no number, or could be read in two ways. The message names the cell.

    Examples
    --------
    >>> parse_matrix("1,5; 2\n3; 4")
    array([[1.5, 2. ],
           [3. , 4. ]])
    """
    lines = _lines(text)
    if not lines:
        raise DataError("The matrix is empty. Type one row a line, with spaces between the numbers.")
    decimal_comma = any(re.search(r"[;&|]|[^,\s]\s+[^,\s]", line.rstrip(";")) for line in lines)
    # 1,200 may be 1.2 or 1200, unless commas alone separate the numbers or another one shows what they mean.
    doubtful, rest = _THOUSANDS.search(text), _THOUSANDS.sub("", text)
    if doubtful and (decimal_comma or re.search(r",[ \t]+[\d-]", text)) and not re.search(r"\d,\d", rest):
        cell = doubtful[0]
        raise DataError(
            f"{cell} could mean {cell.replace(',', '')} or {cell.replace(',', '.')}. Type one of those."
        )
    rows = [_cells(line, decimal_comma) for line in lines]
    # A blank cell keeps its place, unless the whole margin is blank.
    filled = [column for row in rows for column, cell in enumerate(row) if cell]
    rows = [row[min(filled) : max(filled) + 1] for row in rows]
    values = [[_number(cell, i, j) for j, cell in enumerate(row, 1)] for i, row in enumerate(rows, 1)]
    for number, row in enumerate(values, 1):
        if len(row) != len(values[0]):
            raise DataError(
                f"Row {number} has a different count of numbers ({len(row)}) from row 1 ({len(values[0])})."
            )
    return np.array(values)


def _lines(text: str) -> list[str]:
    text = re.sub(r"\\(begin|end)\{\w*matrix\}", "", text).replace("−", "-")
    text = re.sub(r"[\[({]", " ", re.sub(r"[\])}] *[,;]?|\\\\", "\n", text))
    lines = _filled(text.splitlines())
    return _filled(lines[0].split(";")) if len(lines) == 1 else lines


def _filled(lines: list[str]) -> list[str]:
    return [line.strip(" ") for line in lines if re.search(r"[^\s,;&|]", line)]


def _cells(line: str, decimal_comma: bool) -> list[str]:
    # What only indents or ends a line does not tell what separates its numbers.
    inner = line.strip().rstrip(",;")
    separator = next((each for each in _SEPARATORS if re.search(each, inner)), None)
    if not decimal_comma and "," in line:
        separator, line = ",", line.rstrip(";")
    elif separator == _SEPARATORS[-1]:
        line = inner.strip()
    return [cell.strip() for cell in re.split(separator or r"[;&|\t]", line)]


def _number(cell: str, row: int, column: int) -> float:
    place, written = f"Row {row}, column {column}", cell.replace(",", ".")
    if not cell:
        raise DataError(f"{place} is empty. Type a number there, or x to forbid the pair.")
    if cell.lower() in _FORBIDDEN:
        return np.inf
    if _SPACED_THOUSANDS.fullmatch(cell):
        written = "".join(written.split())
    if not _NUMBER.fullmatch(written) or not np.isfinite(float(written)):
        raise DataError(f"{place} holds {cell[:20]!r}, which is not a finite number.")
    return float(written)
