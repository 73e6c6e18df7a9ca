"""Text with one row a line: CSV, TSV, columns apart by spaces, and C4.5."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from milcore.bags import DataError
from milcore.io.grid import Numbered, grid_table
from milcore.io.limits import Limits
from milcore.io.table import Table

_SAMPLE_CHARACTERS = 20_000


def read_delimited(lines: Iterator[str], limits: Limits) -> Table:
    head = list(islice(lines, 200))
    separator = _separator(head)
    return grid_table(_rows(chain(head, lines), separator, limits), limits, separator)


def _separator(head: list[str]) -> str:
    from clevercsv import Detector

    # The last lines are furthest from any title. With every number as 0 or 0.0, a wide table stays quick.
    lines = [line[:_SAMPLE_CHARACTERS].strip() for line in head if line.strip()]
    sample = "\n".join(re.sub(r" +", " ", re.sub(r"\d+", "0", line)) for line in lines[-30:])
    # The detector's patterns for addresses backtrack, and take a minute over one long word.
    sample = re.sub(r'([^,;\t| "\n]{30})[^,;\t| "\n]+', r"\1", sample)
    dialect = Detector().detect(sample[:_SAMPLE_CHARACTERS] + "\n", delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


def _rows(lines: Iterable[str], separator: str, limits: Limits) -> Iterator[Numbered]:
    def checked(line: str) -> str:
        if separator == " ":
            line = line.strip().replace("\t", " ") + "\n"
        # A line is measured before it is split, which takes many times its size in memory.
        if len(line) > 1_000_000 and line.count(separator) > 30 * limits.features:
            raise limits.error("features")
        return line

    number = 0
    try:
        reader = csv.reader(map(checked, lines), delimiter=separator, skipinitialspace=True)
        for number, row in enumerate(reader, 1):
            if row and row[-1].endswith("\n") and separator in row[-1]:
                raise DataError(f"Row {number} opens a quotation mark that is never closed.")
            yield number, row
    except csv.Error as error:
        raise DataError(f"Row {number + 1} cannot be read, perhaps for an open quotation: {error}.") from None
