"""Sparse text, a line an instance: ``instance:bag:label index:value ...``, or the same with commas."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.table import Table, matrix_table, quoted

_PAIR = re.compile(r"\d+:[^:]+")


def is_sparse_text(lines: list[str]) -> bool:
    """Tell sparse text by its first lines. With commas it takes two pairs, since one may be a time of day."""
    pairs = [line.replace(",", " ").split()[3:20] for line in lines]
    if all(_PAIR.fullmatch(pair) for each in pairs for pair in each) and max(map(len, pairs), default=0) > 1:
        return True
    return bool(lines and re.match(r"[^\s:,;]+:[^\s:,;]+:[^\s:,;]+(\s+\d+:[^\s:]+(\s|$)|$)", lines[0]))


def read_sparse_text(lines: Iterator[str], limits: Limits) -> Table:
    """Make feature ``index`` the column ``f<index>``. Whatever a line does not list is 0."""
    numbers, heads, counts, fixed = [], [], [], True
    indices, entries = array("I"), array("d")
    for number, line in enumerate(lines, 1):
        fields = line.partition("#")[0].replace(",", " ").split(maxsplit=limits.features + 4)
        if not fields:
            continue
        field, fixed = fields[0], ":" in fields[0]
        head, pairs = (field.split(":"), fields[1:]) if fixed else (fields[:3], fields[3:])
        limits.check_count("features", len(pairs))
        try:
            instance, bag, label = head
            for field in pairs:
                index, value = field.split(":")
                indices.append(min(int(index), limits.features + 1))
                entries.append(float(value))
        except (ValueError, OverflowError):
            expected = "Expected instance:bag:label and then index:value pairs."
            raise DataError(f"Row {number} has {quoted(field)}. {expected}") from None
        numbers.append(number)
        heads.append((instance, bag, label))
        counts.append(len(pairs))
        limits.check_count("instances", len(numbers))
        limits.check_size(8 * len(entries))
    first, last = min(1, min(indices, default=1)), max(indices, default=0)
    limits.check_count("features", width := last - first + 1)
    limits.check_matrix(len(numbers), width)
    values = np.zeros((len(numbers), width))
    values[np.repeat(np.arange(len(numbers)), counts), np.array(indices) - first] = entries
    first_three = np.array(heads, dtype=object).T
    roles = {"bag": {"bag": first_three[1]}, "label": {"label": first_three[2]}}
    if not fixed:  # Apart by commas, the three come in any order, as in any table without a header.
        roles = {"": {f"column {j}": column for j, column in enumerate(first_three, 1)}}
    table = matrix_table(values, roles, [f"f{index}" for index in range(first, last + 1)], sparse=True)
    return table.noting(rows=np.array(numbers), known_roles=table.known_roles if fixed else {})
