"""Numbers as people type them: with a decimal point or comma, and perhaps grouped in thousands."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array

MISSING = ("na", "n/a", "n.a.", "nan", "null", "none", "?", "-", "--", "–", ".", "#n/a", "#div/0!", "#value!")
_UNIT = re.compile(r"[$€£¥]|[%‰]$|°[CF]?$|\s[^\W\d][\w/]{0,7}$")
_INFINITE = r"[+-]?(inf|infinity|∞)"


def _pattern(mark: str, grouping: str) -> str:
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{grouping} '’" + "\u00a0\u202f][0-9]{3})+)"
    size = rf"({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][+−-]?[0-9]+)?"
    # Accounts write a negative number in brackets, or with its sign last.
    return rf"[+−–-]?{size}|\({size}\)|{size}-"


_STYLES = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_NUMBER = re.compile("|".join([*_STYLES.values(), _INFINITE]), re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str | None) -> bool:
    """Say whether this is text that is neither a number nor a way to write "missing"."""
    return cell is not None and cell != "" and cell.casefold() not in MISSING and not is_number(cell)


def common_unit(cells: Iterable[str]) -> str | None:
    """Return the one unit that stands beside the number in every cell that is more than a number.

    >>> common_unit(["5 mg", "n/a", "7.5 mg"]), common_unit(["5 mg", "2 g"])
    ('mg', None)
    """
    units = set()
    for cell in filter(is_word, cells):
        match = _UNIT.search(cell)
        if not match or not is_number(cell.replace(match[0], "").strip()):
            return None
        units.add(match[0].strip())
    return units.pop() if len(units) == 1 else None


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type)


def decimal_mark(column: pa.ChunkedArray, in_workbook: bool = False) -> str | None:
    """Return the mark that most of the telling cells use. 1,5 and 0.25 tell; 1,234 and 7 do not."""
    if not is_text(column):
        return None
    if in_workbook:  # Its number cells come with points, which says nothing about its text cells.
        column = column.filter(~_matches(column, r"-?\d+\.\d+(e.*)?"))
    lead = _matches(column, _STYLES["."]).sum() - _matches(column, _STYLES[","]).sum()
    return None if lead == 0 else "." if lead > 0 else ","


def has_commas(column: pa.ChunkedArray) -> bool:
    return is_text(column) and bool(pc.any(pc.match_substring(column, ",")).as_py())


def parse_numbers(column: pa.ChunkedArray, mark: str | None = None, in_workbook: bool = False) -> Array:
    """Return floats, with NaN for whatever is no number. ``mark`` settles 1,234 where the cells do not.

    >>> parse_numbers(pa.chunked_array([["1.234", "1.234,5", "−0.5", "n/a"]]), ",").tolist()
    [1234.0, 1234.5, -0.5, nan]
    """
    mark = ((mark == "," or has_commas(column)) and decimal_mark(column, in_workbook)) or mark or "."
    if mark == "." or not is_text(column):
        try:
            return pc.cast(column, pa.float64(), safe=False).to_numpy()
        except pa.ArrowInvalid:
            pass
    values = np.full(len(column), np.nan)
    for style in (mark, *(other for other in _STYLES if other != mark)):
        fits = np.isnan(values) & _matches(column, _STYLES[style])
        cells = pc.replace_substring_regex(column.filter(fits), "[−–(]", "-")
        cells = pc.replace_substring_regex(cells, "^(.+)-$", r"-\1")
        cells = pc.replace_substring_regex(cells, f"[^0-9eE{style}-]", "")
        values[fits] = pc.cast(pc.replace_substring(cells, style, "."), pa.float64()).to_numpy()
    return values


def _matches(column: pa.ChunkedArray, pattern: str) -> Array:
    return pc.match_substring_regex(column, f"^({pattern})$").fill_null(False).to_numpy()
