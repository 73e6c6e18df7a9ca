"""A talk as the TOML that ``read_lesson`` reads back."""

import json
import re
from typing import Any

from milcore.bags import DataError
from pages.kit.settings.view_file import write_view
from pages.teaching.lessons.file import DATA_HEADING, MOST_BYTES_WITH_DATA, Lesson, checked_head
from pages.teaching.lessons.slides import DATA_URL

_PIECE = 150


def write_lesson(lesson: Lesson) -> bytes:
    """Return the whole file. A DataError refuses what could not be opened again."""
    data = [
        b"%s = '%s'\n" % (name.encode(), write_view(saved).replace(b"'", rb"\u0027"))
        for name, saved in lesson.uploads.items()
    ]
    content = b"".join([write_head(lesson).encode(), f"\n{DATA_HEADING}\n".encode() if data else b"", *data])
    if len(content) > MOST_BYTES_WITH_DATA:
        raise DataError("The talk would be too large to open again. Use less data, or split the talk.")
    return content


def write_head(lesson: Lesson) -> str:
    """Return the file up to its data."""
    lines = _entries({name: value for name, value in lesson.table.items() if name != "step"})
    for step in lesson.table["step"]:
        tables = {name: value for name, value in step.items() if isinstance(value, dict)}
        lines += ["", "[[step]]", *_entries({name: step[name] for name in step if name not in tables})]
        for name, table in tables.items():
            lines += [f"[step.{name}]", *_entries(table)]
    return checked_head("\n".join([*lines, ""]))


def _entries(table: dict[str, Any]) -> list[str]:
    return [f"{name} = {_value(value)}" for name, value in table.items()]


def _value(value: Any) -> str:
    """Write a value as JSON does, which TOML reads too. Break a long text, since lines have a limit."""
    if isinstance(value, list):
        items = list(map(_value, value))
        return f"[{', '.join(items)}]" if sum(map(len, items)) < _PIECE else "[\n" + ",\n".join(items) + "]"
    if isinstance(value, str) and DATA_URL.fullmatch(value):
        return f"'{value}'"
    if isinstance(value, str) and len(value) > _PIECE:
        pieces = [_value(piece)[1:-1] for piece in re.findall(rf".{{,{_PIECE - 1}}}[\s\S]", value)]
        # TOML drops the spaces after a broken line.
        kept = [r"\u0020" + piece[1:] if piece[0] == " " else piece for piece in pieces]
        return '"""' + "\\\n".join(kept) + '"""'
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
