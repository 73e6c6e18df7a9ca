"""Bytes as lines of text."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from milcore.bags import DataError
from milcore.io.limits import Limits

# A table of numbers has too few letters to tell one code page from another, so the others must be named.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def find_encoding(content: bytes, given: str | None) -> str:
    from charset_normalizer import from_bytes

    tried = [given] if given else _ENCODINGS
    # With next to nothing to judge as prose, what counts is that the whole decodes. Judged in full, UTF-8
    # with minus signs looks messier than its garbled Windows reading.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=10, cp_isolation=tried, preemptive_behaviour=False
    ).best()
    if match is None:
        raise DataError(
            f"The file is not text in {given or 'UTF-8, UTF-16 or Windows-1252'}, and no other known form. "
            "Name its encoding, or save it as UTF-8 CSV."
        )
    return match.encoding


def check_extent(content: bytes, limits: Limits) -> None:
    """Refuse text that is plainly too long or too wide, by counts that take no parsing."""
    n_lines = 1 + max(content.count(b"\n"), content.count(b"\r"))
    if n_lines > limits.instances:
        # Blank lines are no instances, but a file of little else must not take minutes.
        limits.check_shape(n_lines // 4, 0)
        with_digits = islice(re.finditer(rb"\d[^\r\n]*", content), limits.instances + 2000)
        limits.check_shape(sum(1 for _ in with_digits), 0)
    limits.check_shape(0, max(map(content.count, (b",", b";", b"\t"))) // (3 * n_lines))


def read_lines(content: bytes, encoding: str) -> Iterator[str]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), encoding), 1):
        if "\0" in line:
            raise DataError(f"Row {number} holds a NUL byte. Save a table as CSV, or name its encoding.")
        yield line.lstrip("\ufeff")
