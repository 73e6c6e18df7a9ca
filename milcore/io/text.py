"""Bytes as lines of text."""

import io
from collections.abc import Iterator

from milcore.bags import DataError
from milcore.io.limits import Limits

# A table of numbers has too few letters to tell one code page from another, so the others must be named.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def find_encoding(content: bytes, given: str | None) -> str:
    from charset_normalizer import from_bytes

    tried = [given] if given else _ENCODINGS
    match = from_bytes(content, cp_isolation=tried, threshold=1, preemptive_behaviour=False).best()
    if match is None:
        raise DataError(
            f"The file is not text in {given or 'UTF-8, UTF-16 or Windows-1252'}, and no other known form. "
            "Name its encoding, or save it as UTF-8 CSV."
        )
    return match.encoding


def read_lines(content: bytes, encoding: str, limits: Limits) -> Iterator[str]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), encoding), 1):
        if "\0" in line:
            raise DataError(f"Row {number} holds a NUL byte. The file is damaged, or it is not a table.")
        # Blank lines are no instances, but a file of nothing else must not take minutes.
        limits.check_shape(number // 4, 0)
        yield line.lstrip("\ufeff")
