"""Sparse text, a line an instance: ``instance:bag:label index:value index:value ...``."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from milcore.bags import DataError
from milcore.io.limits import Limits
from milcore.io.table import Table, matrix_table, quoted


def is_sparse_text(first_line: str) -> bool:
    return bool(re.match(r"[^\s:,;]+:[^\s:,;]+:[^\s:,;]+(\s+\d+:[^\s:]+(\s|$)|$)", first_line))


def read_sparse_text(lines: Iterator[str], limits: Limits) -> Table:
    """Feature ``index`` becomes the column ``f<index>``. Whatever a line does not list is 0."""
    numbers, bags, labels, counts = [], [], [], []
    indices, entries = array("l"), array("d")
    for number, line in enumerate(lines, 1):
        fields = line.partition("#")[0].split(maxsplit=limits.features + 2)
        if not fields:
            continue
        limits.check_count("features", len(fields) - 1)
        field = fields[0]
        try:
            _, bag, label = field.split(":")
            for field in fields[1:]:
                index, value = field.split(":")
                if not index.isdigit():
                    raise ValueError(index)
                indices.append(min(int(index), limits.features + 1))
                entries.append(float(value))
        except ValueError:
            raise DataError(
                f"Row {number} has {quoted(field)}. Expected instance:bag:label and then index:value pairs."
            ) from None
        numbers.append(number)
        bags.append(bag)
        labels.append(label)
        counts.append(len(fields) - 1)
        limits.check_count("instances", len(numbers))
        limits.check_size(8 * len(entries))
    first, last = min(1, min(indices, default=1)), max(indices, default=0)
    limits.check_count("features", last - first + 1)
    limits.check_matrix(len(numbers), last - first + 1)
    values = np.zeros((len(numbers), last - first + 1))
    values[np.repeat(np.arange(len(numbers)), counts), np.array(indices) - first] = entries
    roles = {"bag": np.array(bags, dtype=object), "label": np.array(labels, dtype=object)}
    table = matrix_table(values, roles, [f"f{index}" for index in range(first, last + 1)])
    return replace(table, rows=np.array(numbers), sparse=True)
