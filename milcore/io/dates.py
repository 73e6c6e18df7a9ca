"""Dates as days, whichever way round they are written."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.limits import QuestionError
from milcore.io.numbers import MISSING
from milcore.io.table import Table
from milcore.plan import Plan

_DAY_OR_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2")
# Spreadsheets count days from the end of 1899. These are the years 1954 to 2099.
_SERIAL_1970, _SERIALS = 25_569, (20_000, 73_000)


def date_order(table: Table, names: list[str]) -> bool | None:
    """Say whether the day comes first, or None where that makes no difference. Ask if nothing shows it."""
    matches = ((name, _DAY_OR_MONTH.match(text)) for name in names for text in table[name].distinct)
    found = [(name, match) for name, match in matches if match and int(match[1]) != int(match[3])]
    # Only a number above 12 shows the order. With points, the day comes first.
    lead = sum(-2 if int(match[3]) > 12 else int(match[1]) > 12 or match[2] == "." for _, match in found)
    if found and not lead:
        doubt = f"In column {found[0][0]!r}, {found[0][1].string!r} may have the day or the month first."
        raise QuestionError(doubt, "dayfirst", [True, False])
    return lead > 0 if found else None


def read_days(table: Table, name: str, dayfirst: bool | None) -> Array:
    """Return each row's days since 1970, with NaN for a gap. Numbers are serial dates or Unix time."""
    texts = pd.Series(table[name].distinct, dtype=object)
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    kinds = [numbers.between(*_SERIALS), numbers.between(1e9, 2e9), numbers.between(1e12, 2e12)]
    days = np.select(kinds, [numbers - _SERIAL_1970, numbers / 86_400, numbers / 86_400_000], np.nan)
    # pandas would quietly read a date the other way round, if only that way makes sense.
    is_swapped = texts.str.extract(_DAY_OR_MONTH)[2 if dayfirst else 0].astype(float) > 12
    # One form for all is quick, and what is left is read one by one.
    for form in ("ISO8601", "%b-%y", None, "mixed"):
        rest = np.isnan(days) & (~is_swapped & (texts.str.len() > 5)).to_numpy()
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(texts[rest], "coerce", bool(dayfirst), utc=True, format=form)
        days[rest] = (times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    for bad in np.flatnonzero(np.isnan(days) & ~texts.str.casefold().isin(MISSING))[:1]:
        order = f" with the {'day' if dayfirst else 'month'} first" if is_swapped[bad] else ""
        where = table.cell(int(np.argmax(table[name].codes == bad)), name)
        raise DataError(f"{where}, which is not a date{order}.")
    return np.append(days, np.nan)[table[name].codes]


def cut_off(as_of: Any) -> str:
    """Return a cut-off as text such as 2026-06-30."""
    if pd.isna(date := pd.to_datetime(str(as_of), format="ISO8601", errors="coerce")):
        raise DataError(f"The cut-off {as_of!r} is not a date such as 2026-06-30.")
    return str(date.tz_localize(None)).removesuffix(" 00:00:00")


def last_date(table: Table, plan: Plan) -> str:
    """Return the latest day in the plan's columns of dates."""
    days = [read_days(table, name, plan.dayfirst) for name in plan.dates]
    return str(np.datetime64(int(np.nanmax(days, initial=0)), "D"))
