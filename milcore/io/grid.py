"""From rows of text, as a CSV file or a sheet has them, to a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import DataError
from milcore.io.header import Row, find_header
from milcore.io.limits import Limits
from milcore.io.names import plain
from milcore.io.numbers import is_number
from milcore.io.table import Table, counted, listing, unique_names

Numbered = tuple[int, Row]

_HEAD_ROWS = 200
_CHUNK_CELLS = 200_000
_COMMENT = re.compile(r"#(?!\d)|//|%|```")
_RULE = re.compile(r"(?=.*[-=_*]{3})[-=_*+|: ]*+")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|median|count|min|max|sd|std|stdev):?", re.IGNORECASE)


def grid_table(rows: Iterable[Numbered], limits: Limits, separator: str) -> Table:
    """Leave out titles, comments, units, repeated headers and totals, and say which rows those were."""
    filled = _filled(rows, limits)
    head = [(number, [cell.strip() for cell in row]) for number, row in islice(filled, _HEAD_ROWS)]
    if not head:
        raise DataError("The file is empty.")
    at, start = find_header([row for _, row in head])
    header = [] if at is None else head[at][1]
    skipped = [number for i, (number, _) in enumerate(head[:start]) if i != at]
    names = _column_names(header, [row for _, row in head[start:]])
    remarked: list[int] = []
    inside = _within(chain(head[start:], filled), len(names), separator, remarked)
    body = _data_rows(inside, header, len(names), skipped)
    numbers: list[int] = []
    chunks = []
    columns, ids = unique_names(names), set()
    bag = next((name for name in columns if plain(name) in ("bag", "bagid")), None)
    while chunk := list(islice(body, max(200, _CHUNK_CELLS // len(names)))):
        numbers += [number for number, _ in chunk]
        limits.check_count("instances", len(numbers))
        chunks.append(to_columns([row for _, row in chunk], columns))
        if bag is not None:  # Too many bags are refused now, and not after the rest of a long file.
            ids.update(chunks[-1][bag].drop_null().unique().to_pylist())
            limits.check_count("bags", len(ids))
    if not chunks:
        raise DataError("The file has no rows of data. Expected one row an instance, with numbers in it.")
    cells = pa.concat_tables(chunks)
    used = [j for j, name in enumerate(names) if name or cells.column(j).null_count < len(cells)]
    notes = []
    if skipped:
        n_rows = counted(len(skipped), "row")
        notes.append(f"Skipped {n_rows} of titles, comments or totals: row {listing(skipped)}.")
    if remarked:
        notes.append(f"Ignored text beside the table in row {listing(remarked)}.")
    return Table(
        cells.select(used), np.array(numbers), tuple(notes), has_header=bool(header), separator=separator
    )


def _filled(rows: Iterable[Numbered], limits: Limits) -> Iterator[Numbered]:
    """The rows that hold something, without their empty last cells."""
    for number, row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            limits.check_shape(0, len(row))
            yield number, row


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


def _within(rows: Iterable[Numbered], width: int, separator: str, remarked: list[int]) -> Iterator[Numbered]:
    """Without remarks to the right. In text, only an empty cell tells them from a stray separator."""
    for number, row in rows:
        if len(row) > width and not _is_comment(row):
            if row[width].strip() and (separator or is_number(row[width])):
                raise DataError(
                    f"Row {number} has {len(row)} cells, but the table has {width} columns. "
                    "A column may lack its name, or a value may hold the separator and need quotes."
                )
            remarked.append(number)
            del row[width:]
        yield number, row


def _data_rows(rows: Iterable[Numbered], header: Row, width: int, skipped: list[int]) -> Iterator[Numbered]:
    held: dict[int, Row] = {}  # These are totals or footnotes only if no data follows them.
    last_number, last_id = 0, ""
    for number, row in rows:
        is_note = len(row) <= 2 < width and (number > last_number + 1 or (len(row) == 1 and " " in row[0]))
        if row == header or _is_comment(row):
            skipped.append(number)
        elif last_number and (is_note or (_TOTAL.fullmatch(row[0].strip()) and row[0] != last_id)):
            if not is_note and row[0] == held.get(number - 1, [""])[0]:
                last_id = row[0]  # Twice running, "Total" is a bag.
                yield from [*held.items(), (number, row)]
                held = {}
            else:
                held[number] = row
        else:
            yield from held.items()
            yield number, row
            held, last_number, last_id = {}, number, row[0]
    skipped += held


def _is_comment(row: Row) -> bool:
    """An id may start with any mark, but then its row holds numbers."""
    marked = _COMMENT.match(row[0]) or _RULE.fullmatch(row[0])
    return bool(marked) and not any(is_number(cell.strip()) for cell in row[1:])


def to_columns(rows: list[Row], names: list[str]) -> pa.Table:
    width = len(names)
    flat: Row = []
    for row in rows:
        flat += row if len(row) == width else row + [""] * (width - len(row))
    cells = pc.utf8_trim_whitespace(pa.array(flat, pa.string()))
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    by_column = cells.take(np.arange(len(flat)).reshape(-1, width).T.ravel())
    return pa.table([by_column.slice(j * len(rows), len(rows)) for j in range(width)], names=names)
