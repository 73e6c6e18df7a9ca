"""Weka's ARFF: relational, with a line a bag, or flat, with a line an instance.

SciPy's reader takes neither weights nor string attributes, which most multi-instance files have.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from milcore.bags import DataError
from milcore.io.delimited import Numbered, Row, to_table
from milcore.io.limits import Limits
from milcore.io.names import signs
from milcore.io.table import Table, unique_names

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s{]+)\s*(.*)""")
# Weka's tokens: quoted text, a comment, a brace or a word. Commas and white space only keep them apart.
_TOKEN = re.compile(r"""'((?:[^'\\]++|\\.)*+)'?|"((?:[^"\\]++|\\.)*+)"?|%.*|([{}]|[^\s,%{}]+)""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def read_arff(lines: Iterator[str], limits: Limits) -> Table:
    """Read the lines into a long table, in which a relational file's rows count its instances."""
    stripped = ((number, line.strip()) for number, line in enumerate(lines, 1))
    meant = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    outer, inner, at, nominal = _attributes(meant, limits)
    names = unique_names(outer if at is None else [*outer[:at], *inner, *outer[at + 1 :]])
    sizes: dict[str, int] = {}
    notes = set()

    def rows() -> Iterator[Numbered]:
        for number, line in meant:
            values, weighted = _values(line, len(outer), number)
            if weighted:
                notes.add("The file's weights are not used: every bag counts the same.")
            if at is None:
                yield number, values
                continue
            if values[0] in sizes:
                raise DataError(f"Line {number} repeats the bag id {values[0]!r}.")
            limits.check_count("bags", len(sizes) + 1)
            limits.check_count("instances", values[at].count("\n"))
            texts = [text for text in values[at].split("\n") if text.strip()]
            sizes[values[0]] = len(texts)
            for text in texts:
                yield number, [*values[:at], *_values(text, len(inner), number)[0], *values[at + 1 :]]

    table = to_table(rows(), names, limits).noting(*notes, categories=tuple(nominal))
    if at is None:
        return table
    after = names[at + len(inner) :]
    labels = after[-1:] if after and "label" in signs(after[-1]) else after
    roles = {"bag": (names[0],), "label": tuple(labels)}
    empty = tuple(bag for bag, size in sizes.items() if not size)
    return table.noting(rows=np.arange(1, len(table.rows) + 1), known_roles=roles, empty_bags=empty)


def _attributes(lines: Iterator[tuple[int, str]], limits: Limits) -> tuple[Row, Row, int | None, Row]:
    """Return the outer names, those inside the relational attribute, its place, and the categories."""
    outer, inner, nominal = Row(), Row(), Row()
    at, current = None, outer
    for number, line in lines:
        if line.lower().startswith("@data"):
            return outer, inner, at, nominal
        if line.lower().startswith("@end"):
            current = outer
        elif match := _ATTRIBUTE.match(line):
            current.append(_unescaped(match[1][1:-1]) if match[1][0] in "'\"" else match[1])
            if match[2].startswith("{") and match[2].replace(" ", "") != "{0,1}":
                nominal.append(current[-1])
            limits.check_shape(0, len(current))
            if match[2].lower().startswith("relational"):
                if at is not None or len(outer) == 1:
                    raise DataError(f"Line {number}: expected a bag id and then one relational attribute.")
                at, current = len(outer) - 1, inner
    raise DataError("The ARFF file has no @data line.")


def _values(line: str, count: int, number: int) -> tuple[list[str], bool]:
    """Return a row's values, with a missing one empty, and whether a weight follows them."""
    if line.startswith("{"):
        raise DataError(f"Line {number} is sparse ARFF. Convert it with Weka's SparseToNonSparse filter.")
    if any(mark in line for mark in "'\"%{?"):
        tokens = [token for token in islice(_TOKEN.finditer(line), count + 5) if token.lastindex]
        values = ["" if t[3] == "?" else t[3] or _unescaped(t[1] or t[2] or "") for t in tokens]
    else:
        values = line.replace(",", " ").split(maxsplit=count)
    weighted = values[-3::2] == ["{", "}"]
    if (found := len(values) - (3 if weighted else 0)) != count:
        amount = "more" if found > count else "fewer"
        raise DataError(f"Line {number} has {amount} values than the {count} attributes that are declared.")
    return values[:count], weighted


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)
