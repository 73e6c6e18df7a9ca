"""Edited data is its source plus a log of edits. The log is the setting ``edits``, so links carry it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from milcore.bags import BagSet, DataError
from pages.common.data.draft import Draft
from pages.common.data.edit_log import Edit, read_log, write_log
from pages.common.settings import S


def with_edit(settings: S, unedited: BagSet | None, edit: Edit, continued: bool = False) -> S:
    """Add an edit to the log. A continued drag replaces its earlier position, and so is undone as one."""
    edits = read_log(settings.edits)
    if continued and edits and (edits[-1].kind, edits[-1].positions) == (edit.kind, edit.positions):
        edits.pop()
    log = write_log([*edits, edit])
    try:
        Draft(unedited, log)
    except DataError as error:
        raise DataError(f"The last edit was left out. {error}") from None
    return replace(settings, edits=log)


def without_last_edit(settings: S) -> S:
    """Undo the latest edit."""
    return replace(settings, edits=write_log(read_log(settings.edits)[:-1]))


def rounded(point: Iterable[float], spans: Iterable[float]) -> tuple[float, ...]:
    """Round a pointer's place to about a thousandth of the spans shown, which keeps the link short.

    >>> rounded([1e9 + 1 / 3, 2 / 3], [10, 0.5])
    (1000000000.33, 0.6667)
    """
    pairs = zip(point, spans, strict=True)
    return tuple(round(float(value), 3 - math.floor(math.log10(span or 1))) + 0.0 for value, span in pairs)
