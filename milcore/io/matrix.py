"""The values of a plan's features, as one matrix of finite numbers."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from milcore.bags import Array, DataError
from milcore.io.columns import class_key
from milcore.io.dates import read_days
from milcore.io.features import category_key, gaps_in
from milcore.io.limits import QuestionError
from milcore.io.numbers import common_unit, is_number, is_text, parse_numbers
from milcore.io.proposal import Proposal
from milcore.io.table import counted, listing
from milcore.plan import CATEGORY, DAYS_BEFORE, DAYS_IN_BAG, GAP, NUMBER, Feature

# Well inside what a BagSet takes, so that the error here can name the file's row.
_LARGEST = 1e100


def feature_matrix(proposal: Proposal) -> Array:
    """Return rows by features, with NaN wherever there is a gap or no finite number."""
    table, plan = proposal.table, proposal.plan
    values = np.empty((len(table.rows), len(plan.features)), order="F")
    for j, feature in enumerate(plan.features):
        make = {NUMBER: _numbers, CATEGORY: _category}.get(feature.kind, _days)
        values[:, j] = gaps_in(table[feature.column]) if feature.kind == GAP else make(proposal, feature)
    return values


def _numbers(proposal: Proposal, feature: Feature) -> Array:
    table, name = proposal.table, feature.column
    cells = table[name].cells
    unit = common_unit(table[name].sample) if is_text(cells) else None
    # One cell with a unit among bare numbers may be in another unit than they are.
    if unit and 2 * pc.sum(pc.match_substring(cells, unit)).as_py() >= len(cells) - cells.null_count:
        proposal.notes.append(f"Read {name!r} as numbers, without the unit {unit!r}.")
        cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, ""))
    values = parse_numbers(cells, proposal.plan.decimal, not table.separator)
    values = np.where(np.isinf(values), np.nan, values)
    if (size := np.fmax.reduce(abs(values))) > _LARGEST or 0 < size < 1 / _LARGEST:
        need = f"distances need a column's largest value to lie between {1 / _LARGEST:g} and {_LARGEST:g}"
        raise DataError(f"{table.cell(int(np.nanargmax(abs(values))), name)}. Change its unit: {need}.")
    if feature.transform in ("log", "log1p"):
        for row in np.flatnonzero(values <= 0 if feature.transform == "log" else values < 0)[:1].tolist():
            raise DataError(f"{table.cell(row, name)}, which has no logarithm. Use arcsinh as its transform.")
    return feature.apply(values)


def _category(proposal: Proposal, feature: Feature) -> Array:
    plan, column = proposal.plan, proposal.table[feature.column]
    # Yes and Y are one value, but the grades N and 0 are not.
    key = class_key if feature.against and column.is_yes_or_no else category_key
    own = [each for each in plan.features if each.column == column.name]
    known = {key(value) for each in own for value in (each.category, each.against) if value}
    rare = [value for value in column.class_values.tolist() if key(value) not in known]
    if rare and feature is own[0] and not column.is_yes_or_no:
        proposal.notes.append(f"Rare or new categories of {column.name!r} get no feature: {listing(rare)}.")
    is_marked = plan.missing != "drop" and GAP in [each.kind for each in own]
    is_it = [key(value) == key(feature.category) for value in column.class_values]
    return np.append(is_it, 0 if is_marked else np.nan)[column.classes]


def _days(proposal: Proposal, feature: Feature) -> Array:
    table, plan, name = proposal.table, proposal.plan, feature.column
    days = read_days(table, name, plan.dayfirst)
    if any(map(is_number, table[name].sample)):
        proposal.notes.append(f"Read the numbers in {name!r} as dates.")
    if feature.kind == DAYS_IN_BAG:
        return days - pd.Series(days).groupby(table[proposal.ids].groups).transform("min").to_numpy()
    if feature.kind == DAYS_BEFORE:
        days = (pd.Timestamp(plan.as_of) - pd.Timestamp(0)) / pd.Timedelta(days=1) - days
        if late := int((days <= -1).sum()):
            proposal.notes.append(f"In {name!r}, {counted(late, 'date')} after the cut-off count below 0.")
    return days


def mend_gaps(proposal: Proposal, values: Array) -> Array:
    """Fill the gaps in place, or refuse them. Return which rows are then complete."""
    table, plan, like, gaps = proposal.table, proposal.plan, proposal.like, np.isnan(values)
    positions, complete = np.flatnonzero(gaps.any(axis=0)).tolist(), np.asarray(~gaps.any(axis=1))
    if not positions:
        return complete
    found = pd.DataFrame({plan.features[j].column: gaps[:, j] for j in positions})
    # Where gaps are encoded, a mistyped number is still no gap.
    mistyped = found.apply(lambda rows: rows & ~gaps_in(table[rows.name]))
    refused = mistyped if plan.encode else found
    is_refused = plan.missing == "error" and refused.any(axis=None)
    counts = (refused if is_refused else found).sum().loc[lambda counts: counts > 0]
    each = ", ".join(f"{name!r}: {count:,}" for name, count in counts.nlargest(8).items())
    amount = f"{counted(int(counts.sum()), 'missing or unusable value')} ({each})"
    if is_refused:
        row, position = divmod(int(refused.to_numpy().argmax()), refused.shape[1])
        cause = f"{table.cell(row, refused.columns[position])}. In all, {amount}."
        also = {} if like or plan.encode is not None or mistyped.any(axis=None) else {"encode": True}
        raise QuestionError(cause, "missing", ["drop", "fill"], **also)
    if plan.missing == "drop":
        proposal.notes.append(f"Dropped {counted(int((~complete).sum()), 'row')} with {amount}.")
        return complete
    known = np.concatenate(like.bags) if like else values
    for j in positions:
        if np.isnan(known[:, j]).all():
            raise DataError(f"The column {plan.features[j].column!r} holds no numbers, so it is no feature.")
        values[gaps[:, j], j] = np.nanmedian(known[:, j])
    proposal.notes.append(f"Filled {amount} with each column's median{' in training' if like else ''}.")
    return np.ones_like(complete)
