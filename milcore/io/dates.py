"""Dates as days, whichever way round they are written."""

import re
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.limits import QuestionError
from milcore.io.numbers import is_word, parse_numbers
from milcore.io.table import Table
from milcore.plan import Plan

_DAY_OR_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2")
# Spreadsheets count days from the end of 1899. These are the years 1954 to 2099.
_SERIAL_1970, _SERIALS = 25_569, (20_000, 73_000)


def date_order(table: Table, names: Iterable[str]) -> bool | None:
    """Say whether the day comes first, or None where that makes no difference. Ask if nothing shows it."""
    found = [
        (name, match)
        for name in names
        for text in table[name].distinct
        if (match := _DAY_OR_MONTH.match(text))
    ]
    # Only a number above 12 shows the order. With points, the day comes first.
    for_day = sum(int(match[1]) > 12 or match[2] == "." for _, match in found)
    for_month = sum(int(match[3]) > 12 for _, match in found)
    if for_day != for_month:
        return for_day > for_month
    for name, match in found:
        if int(match[1]) != int(match[3]):
            doubt = f"In column {name!r}, {match.string!r} may have the day or the month first."
            raise QuestionError(doubt, "dayfirst", [True, False])
    return None


def read_days(table: Table, name: str, dayfirst: bool | None, notes: list[str]) -> Array:
    """Return each row's days since 1970, with NaN for a gap."""
    column = table[name]
    texts = pd.Series(column.distinct, dtype=object)
    days = _days(texts.where(texts.str.len() > 5), format="ISO8601")
    if column.is_numeric or not column.is_date:
        serials = np.full(len(texts) + 1, np.nan)
        serials[column.codes] = parse_numbers(column.cells)
        fits = (serials[:-1] > _SERIALS[0]) & (serials[:-1] < _SERIALS[1])
        days[fits] = serials[:-1][fits] - _SERIAL_1970
        notes += [f"Read the numbers in {name!r} as a spreadsheet's serial dates."] if fits.any() else []
    # pandas would quietly read a date the other way round, if only that way makes sense.
    months = texts.str.extract(f"^{_DAY_OR_MONTH.pattern}")[2 if dayfirst else 0].astype(float)
    words = texts.map(is_word).astype(bool)
    for form in (None, "mixed"):  # One form for all is quick, and the rest are read one by one.
        rest = np.isnan(days) & (words & ~(months > 12)).to_numpy()
        days[rest] = _days(texts[rest], format=form, dayfirst=bool(dayfirst))
    meant = words | texts.str.contains(r"\d")
    for bad in np.flatnonzero(np.isnan(days) & meant)[:1]:
        order = f" with the {'day' if dayfirst else 'month'} first" if months[bad] > 12 else ""
        place = table.place(int(np.argmax(column.codes == bad)))
        raise DataError(f"{place}, column {name!r} has {texts[bad]!r}, which is not a date{order}.")
    return np.append(days, np.nan)[column.codes]


def _days(texts: pd.Series, **how: Any) -> Array:
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(texts, errors="coerce", utc=True, **how)
    return np.array((times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), dtype=float)


def cut_off(as_of: Any) -> str:
    """Return a cut-off as text such as 2026-06-30."""
    date = pd.to_datetime(str(as_of), format="ISO8601", errors="coerce")
    if pd.isna(date):
        raise DataError(f"The cut-off {as_of!r} is not a date such as 2026-06-30.")
    return str(date.tz_localize(None)).removesuffix(" 00:00:00")


def last_date(table: Table, plan: Plan) -> str:
    """Return the latest day in the plan's columns of dates."""
    days = [read_days(table, name, plan.dayfirst, []) for name in plan.dates]
    return str(np.datetime64(int(np.nanmax(days, initial=0)), "D"))


def as_days(date: str) -> float:
    return float((pd.Timestamp(date) - pd.Timestamp(0)) / pd.Timedelta(days=1))
