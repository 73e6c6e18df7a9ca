"""Rows of text, as a CSV file or a sheet has them: their separator, their header and the table among them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.names import names_a_role, signs
from milcore.io.numbers import is_number, is_word
from milcore.io.table import Table, listing, unique_names

Row = list[str]
Numbered = tuple[int, Row]

_HEAD_ROWS, _SAMPLE_CHARACTERS, _CHUNK_CELLS = 200, 20_000, 200_000
_COMMENT = re.compile(r"#(?!\d)|//|%|```")
_RULE = re.compile(r"(?=.*[-=_*]{3})[-=_*+|: ]*+")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|median|count|min|max|sd|std|stdev):?", re.IGNORECASE)


def read_delimited(lines: Iterator[str], limits: Limits) -> Table:
    """Read text whose cells stand between commas, semicolons, tabs, bars or spaces."""
    head = list(islice(lines, _HEAD_ROWS))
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


def grid_table(rows: Iterable[Numbered], limits: Limits, separator: str) -> Table:
    """Leave out titles, comments, units, repeated headers and totals, and say which rows those were."""
    filled = _filled(rows, limits)
    head = [(number, [cell.strip() for cell in row]) for number, row in islice(filled, _HEAD_ROWS)]
    if not head:
        raise DataError("The file is empty.")
    at, start = find_header([row for _, row in head])
    header = [] if at is None else head[at][1]
    headed = _under_headings(head[at - 1][1], header) if at else header
    header_rows = [at, at - 1] if at and headed != header else [at]
    names = _column_names(headed, [row for _, row in head[start:]])
    skipped, remarked, last = [head[i][0] for i in range(start) if i not in header_rows], [], 0

    def body() -> Iterator[Numbered]:
        nonlocal last
        above = ""
        for number, row in chain(head[start:], filled):
            if row == header or _is_comment(row):
                skipped.append(number)
                continue
            if len(row) > len(names):
                _check_remark(number, row, names, separator)
                remarked.append(number)
            # Totals and footnotes are those that no data follows. Twice running, "Total" is a bag.
            is_note = len(row) <= 2 < len(names) and (number > last + 1 or (len(row) == 1 and " " in row[0]))
            if not last or not (is_note or (_TOTAL.fullmatch(row[0].strip()) and row[0] != above)):
                last = number
            above = row[0]
            yield number, row

    table = to_table(body(), names, limits)
    cells = table.cells[: (table.rows <= last).sum()]
    used = [j for j, name in enumerate(names) if name or cells[j].null_count < len(cells)]
    notes = [f"Ignored text beside the table in row {listing(remarked)}."] if remarked else []
    if skipped := [*skipped, *table.rows[len(cells) :]]:
        notes.append(f"Skipped titles, comments or totals in row {listing(skipped)}.")
    return Table(
        cells.select(used), table.rows[: len(cells)], tuple(notes), bool(header), separator=separator
    )


def _filled(rows: Iterable[Numbered], limits: Limits) -> Iterator[Numbered]:
    """Yield the rows that hold something, without their empty last cells."""
    for number, row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            limits.check_shape(0, len(row))
            yield number, row


def _under_headings(above: Row, header: Row) -> Row:
    """Where names repeat, join them to the headings in the row above, if that tells them apart.

    >>> _under_headings(["", "Nucleus", "", "Cell"], ["well", "area", "mean", "area"])
    ['well', 'Nucleus area', 'Nucleus mean', 'Cell area']
    """
    headings = [next(filter(None, reversed(above[: j + 1])), "") for j in range(len(header))]
    pairs, counts = list(zip(headings, header, strict=True)), Counter(filter(None, header))
    shared = {heading for heading, name in pairs if counts[name] > 1}
    joined = [f"{heading} {name}".strip() if heading in shared else name for heading, name in pairs]
    return joined if len(set(joined)) > len(set(header)) else header


def _column_names(header: Row, body: list[Row]) -> Row:
    widths = [len(row) for row in body if not _is_comment(row)] or [1]
    if not header:
        return [""] * max(widths)
    if header[0] == "#" and len(header) > max(widths):
        return header[1:]
    # R's write.table gives the column of row names no header cell.
    numbered = len(body) > 1 and len({row[0] for row in body}) == len(body)
    if numbered and set(widths) == {len(header) + 1} and all(row[0].isdigit() for row in body):
        return ["", *header]
    return [header[0].lstrip("# ") or header[0], *header[1:]]


def _check_remark(number: int, row: Row, names: Row, separator: str) -> None:
    """Refuse a row that is too long. In text, only an empty cell tells a remark from a stray separator."""
    if (beyond := row[len(names)].strip()) and (separator or is_number(beyond)):
        cause = "A column may lack its name, or a value may hold the separator and need quotes."
        if len(names) == 2 and "label?" in signs(names[1]):
            cause = "Bags seem to have several labels. Give each label a yes-or-no column, and choose one."
        raise DataError(f"Row {number} has {len(row)} cells, but the table has {len(names)} columns. {cause}")


def _is_comment(row: Row) -> bool:
    """Say whether a row is a comment or a rule. An id may start with any mark, but its row holds numbers."""
    marked = _COMMENT.match(row[0]) or _RULE.fullmatch(row[0])
    return bool(marked) and not any(is_number(cell.strip()) for cell in row[1:])


def to_table(rows: Iterator[Numbered], names: list[str], limits: Limits) -> Table:
    """Collect rows as columns of text, a chunk at a time. Rows are cut or padded to the number of names."""
    numbers: list[int] = []
    chunks, ids, width, names = [], set(), len(names), unique_names(names)
    while chunk := list(islice(rows, max(200, _CHUNK_CELLS // width))):
        numbers += [number for number, _ in chunk]
        limits.check_count("instances", len(numbers))
        even = (row if len(row) == width else (row + [""] * width)[:width] for _, row in chunk)
        cells = blank_as_null(pa.array(list(chain.from_iterable(even)), pa.string()))
        by_column = cells.take(np.arange(len(cells)).reshape(-1, width).T.ravel())
        chunks.append(pa.table([by_column.slice(j * len(chunk), len(chunk)) for j in range(width)], names))
        # Too many bags are refused now, and not after the rest of a long file.
        for name in [name for name in names if "bag" in signs(name)][:1]:
            ids.update(chunks[-1][name].drop_null().unique().to_pylist())
            limits.check_count("bags", len(ids))
    if not chunks:
        raise DataError("The file has no rows of data. Expected one row an instance, with numbers in it.")
    return Table(pa.concat_tables(chunks), np.array(numbers))


def blank_as_null(texts: pa.Array) -> pa.Array:
    """Trim the cells, and make the empty ones null."""
    trimmed = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def find_header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """Find the positions of the header, if there is one, and of the first row of data.

    >>> find_header([["Tablets"], ["batch", "mass", "size"], ["", "mg", "mm"], ["A", "5", "3"]])
    (1, 3)
    """
    # pandas numbers the columns of a frame that has no names.
    top = rows[0][rows[0][0] == "" :]
    is_numbered = top == [str(j) for j in range(len(top))]
    if is_numbered and len(rows) > 1 and (len(top) > 3 or not "".join(rows[1]).isdigit()):
        return None, 1
    with_numbers = [row for row in rows if any(map(is_number, row))]
    if not with_numbers:
        widest = max(range(len(rows)), key=lambda i: len(rows[i]))
        return widest, widest + 1
    body = with_numbers[len(with_numbers) // 2 :][:20]
    width = median_high(map(len, body))
    numeric = [j for j in range(width) if 2 * sum(is_number(_cell(row, j)) for row in body) >= len(body)]

    def n_words(row: Row) -> int:
        return sum(is_word(_cell(row, j)) for j in numeric)

    def is_full(row: Row) -> bool:
        return 2 * sum(map(bool, row)) > width

    def is_data(row: Row) -> bool:
        numbers = sum(is_number(_cell(row, j)) for j in numeric)
        return numbers > n_words(row) and (is_full(row) or len(row) >= width)

    def has_role(i: int) -> bool:
        """Say whether a row names a role, as a header does even where its other names are wavelengths."""
        named = [j for j, cell in enumerate(rows[i]) if len(cell) < 30 and names_a_role(cell)]
        below = [row for row in rows[i + 1 : i + 4] if row != rows[i]]
        return any(all(_cell(row, j) != rows[i][j] for row in below) for j in named)

    first = next((i for i, row in enumerate(rows) if is_data(row)), len(rows) - 1)
    # A line such as "Bags, 92" above a narrow table looks like data, so look a little further.
    named = [i for i, row in enumerate(rows[: first + 4]) if is_full(row) and has_role(i)]
    named = [i for i in named if (i <= first or not is_data(rows[i])) and rows[i] not in rows[:i]]
    worded = [i for i, row in enumerate(rows[:first]) if is_full(row) and 2 * n_words(row) >= len(numeric)]
    if any(len(rows[i]) == width for i in worded):  # Then "sample" in a row of numbers is a bag's id.
        named = [i for i in named if not is_data(rows[i])]
    if not named and not worded:
        return None, next(i for i, row in enumerate(rows) if is_full(row) or i == first)
    header = max(named or worded, key=lambda i: (min(sum(map(bool, rows[i])), width), i))
    below = rows[header + 1] if header + 2 < len(rows) else ["0"]
    is_id = is_word(below[0]) and (n_words(below) < 2 or below[0] == rows[header + 2][0])
    has_units = not any(map(is_number, below)) and not is_id and (n_words(below) > 0 or "-" in below)
    return header, header + 1 + has_units


def _cell(row: Row, position: int) -> str:
    return row[position] if position < len(row) else ""
