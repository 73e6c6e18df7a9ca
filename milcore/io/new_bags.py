"""Reading bags to predict, by the plan of the training data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from milcore.bags import BagSet, DataError, Truth
from milcore.classes import positive_class
from milcore.io.assembly import assemble
from milcore.io.bag_role import bag_candidates, bag_question, by_position
from milcore.io.columns import Column, class_key
from milcore.io.dates import last_date
from milcore.io.joining import holds_bags, instances_of, one_table, places_among, stem
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError, Reading
from milcore.io.numbers import MISSING, decimal_mark, parse_numbers
from milcore.io.proposal import NOT_CHOSEN, Proposal, propose, propose_notation
from milcore.io.roles import label_candidates
from milcore.io.sources import Sources, Tables, read_tables
from milcore.io.table import FILE, Table, counted, listing
from milcore.plan import DAYS_BEFORE, GAP, Feature, Missing, Plan

KNOWN_LABEL = "known label"
"""The column of the bag table that holds the labels where only some bags have one."""
_MOSTLY = 0.9


def read_new_bags(
    path: Sources,
    like: BagSet,
    *,
    bag: str | Sequence[str] | Literal[False] | None = None,
    missing: Missing = "error",
    decimal: str | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    bag_table: Sources | None = None,
    as_of: Any = None,
    dayfirst: bool | None = None,
) -> BagSet:
    r"""Read bags to predict in the way that the training data was read.

    The bag column, the features, their encoding and transforms, the order of dates and the split of the
    label all follow ``like.plan``. Gaps are filled from the medians of ``like``, so that a bag's prediction
    does not depend on which other bags came with it.

    Parameters
    ----------
    path : path, binary file, DataFrame, or list of files
        The new bags. Their columns are matched by name.
    like : BagSet
        The training data.
    bag : str, list of str or False, optional
        The bag column, where it is not as in training. With False, each file is one bag.
    as_of : str or date, optional
        The new file's own cut-off, where the training data has one.
    missing, decimal, part, encoding, limits, bag_table, dayfirst
        As for ``read_bags``, where the new file differs from the training data.

    Returns
    -------
    BagSet
        It has labels if the file, its sheet or the training data's sheet gives each bag a known class.

    Examples
    --------
    >>> from io import BytesIO
    >>> known = BagSet([[[0, 0]]], feature_names=["mass", "size"])
    >>> read_new_bags(BytesIO(b"bag,Size,age,Mass\nA,1,2,3\n"), like=known).bags
    [array([[3., 1.]])]
    """
    tables = read_tables(path, Reading(part, encoding or (like.plan or Plan()).encoding, limits), bag_table)
    given = {"missing": missing, "decimal": decimal, "as_of": as_of, "dayfirst": dayfirst}
    return assemble_new(*plan_like(tables, like, bag, **given), like, limits)


def plan_like(
    tables: Tables, like: BagSet, bag: Any = None, missing: Missing = "error", as_of: Any = None, **given: Any
) -> tuple[Table, Proposal]:
    """Make the one table, and fit the training data's plan to it."""
    before = like.plan or Plan()
    alone = instances_of(tables)[0]
    follows = bag is None and alone.has_header and before.bag and all(map(alone.get, before.bag))
    columns = [bag] if isinstance(bag, str) else list(before.bag if follows else bag or ())
    pattern = before.bag_pattern if columns == list(before.bag) else None
    table, features = _matching_features(one_table(tables, columns, pattern), like, bool(columns))
    plan = replace(
        before,
        features=features,
        label=None,
        group=None,
        concept=None,
        bag_pattern=pattern,
        missing=before.missing if missing == "error" else missing,
        encode=before.encode or any(each.kind == GAP for each in features) or None,
        as_of=(as_of or before.as_of) if any(each.kind == DAYS_BEFORE for each in features) else None,
        dayfirst=before.dayfirst if given.get("dayfirst") is None else given["dayfirst"],
        decimal=given.get("decimal"),
        part=tables.how.part,
        encoding=tables.how.encoding,
    )
    if as_of and not plan.as_of:
        raise DataError("The training data was read with no cut-off, so the new bags take none either.")
    proposal = Proposal(plan)
    with proposal.asking():
        table, proposal.ids = _bag_column(table, before, plan, bag is False, stem(tables.name) or "1")
    bags = table.known_roles.get("given", (proposal.ids,))
    others = [name for name in table.names if name not in {*plan.columns, *bags, proposal.ids}]
    proposal.decide(bag=bags if proposal.ids else (), left_out=tuple((name, NOT_CHOSEN) for name in others))
    propose_notation(table, proposal, before)
    if not as_of and not proposal.questions and any(each.kind == DAYS_BEFORE for each in features):
        last = last_date(table, proposal.plan)
        if last > (plan.as_of or ""):
            doubt = f"Dates count the days before a cut-off, and these run on to {last}. What is their own?"
            proposal.questions.append(QuestionError(doubt, "as_of", [last]))
    return table, proposal


def _matching_features(table: Table, like: BagSet, has_bag: bool) -> tuple[Table, tuple[Feature, ...]]:
    """Find the column that each feature is made from. A feature's name says how, if no plan does."""
    planned = {each.name: each for each in (like.plan or Plan()).features}

    def matching(name: str) -> Feature | None:
        own = [planned[name]] if name in planned and planned[name].column != name and table.has_header else []
        ways = [Feature(name, name)] if name in table.names else [*own, *Feature.readings(name)]
        return next((replace(way, column=column) for way in ways if (column := table.get(way.column))), None)

    found = {name: matching(name) for name in like.feature_names}
    absent = [name for name, feature in found.items() if feature is None]
    recipes = [planned.get(name, Feature(name, name)) for name in like.feature_names]
    wanted = list(dict.fromkeys(each.column for each in recipes))
    if absent and table.sparse:
        zeros = {name: np.zeros(len(table.rows)) for name in wanted if name not in table.names}
        return table.with_columns(zeros), tuple(recipes)
    if absent and not table.has_header:
        own = [name for name in table.names if name not in table.of_bags]
        is_bare = len(own) == len(wanted) and not has_bag and table[own[0]].is_numeric
        columns = own if is_bare else propose(table).plan.columns or own
        if len(columns) != len(wanted):
            raise DataError(
                f"The file has {len(columns)} unnamed features, where {len(wanted)} are expected."
            )
        by_place = tuple(replace(each, column=columns[wanted.index(each.column)]) for each in recipes)
        return table.noting("The file has no header, so its features were matched by position."), by_place
    if absent:
        lacking = dict.fromkeys(each.column for each in recipes if each.name in absent)
        raise DataError(
            f"The file lacks the feature {listing(lacking)}. Its columns are {listing(table.names, 12)}."
        )
    return table, tuple(filter(None, found.values()))


def _bag_column(table: Table, before: Plan, plan: Plan, by_file: bool, name: str) -> tuple[Table, str]:
    """Find the bags where the training data's column is absent. A file with no sign of any is one bag."""
    if "given" in table.known_roles:
        return table, table.known_roles["bag"][0]
    whole = (
        table
        if FILE in table.names
        else table.with_columns({FILE: [name] * len(table.rows)}, "Read the whole file as one bag.")
    )
    free = [column for column in table.columns.values() if column.name not in plan.columns]
    known = {*before.bag, before.label, before.group, *dict(before.left_out)} if table.has_header else set()
    fresh = [column for column in free if column.name not in known or column.name == FILE]
    found = bag_candidates(table, fresh)
    doubted = found or [c.name for c in free if c.is_discrete and c.repeats and len(c.distinct) > 1]
    if by_file or not doubted or (before.bag == (FILE,) and not (found and holds_bags(whole))):
        return whole, FILE
    if len(before.bag) > 1 or not found:
        lacking = (
            f"The file lacks the bag column {listing(n for n in before.bag if not table.get(n))}. "
            if before.bag
            else ""
        )
        raise QuestionError(
            f"{lacking}Which column names its bags, if it is not all one bag?", "bag", [*doubted, False]
        )
    if question := bag_question(table, found, True):
        raise question
    is_other = table.has_header and before.bag and found != [FILE]
    return table.noting(
        *[f"Took {found[0]!r} as the bag column, for lack of {before.bag[0]!r}."] if is_other else []
    ), found[0]


def assemble_new(table: Table, proposal: Proposal, like: BagSet, limits: Limits = DEFAULT_LIMITS) -> BagSet:
    """Apply the plan, and add the labels that are known."""
    data = assemble(table, proposal, limits, like)
    label = _label_column(table, proposal, like.plan or Plan())
    known = _known_labels(table[label] if label else None, table[proposal.ids], data.ids, like)
    n_known = len(known) - known.count(None)
    labels = np.array(known) if n_known == len(data) else None
    about = pd.DataFrame(index=range(len(data))) if data.bag_table is None else data.bag_table
    about = about.drop(columns=[] if labels is None else [label], errors="ignore")
    if labels is None and n_known:
        about[KNOWN_LABEL] = pd.Series(known, dtype=object)
    ignored = [name for name, _ in proposal.plan.left_out if name not in {*about, label}]
    notes = [f"Ignored {counted(len(ignored), 'column')}: {listing(ignored)}."] if ignored else []
    if (label and labels is None) or (n_known and not label):
        source = repr(label) if label else "The training data's sheet"
        notes.append(
            f"{source} gives {n_known:,} of {counted(len(data), 'bag')} one of the training data's classes."
        )
    names = like.truth and like.truth.class_names
    return replace(
        data,
        labels=labels,
        truth=Truth(class_names=names) if names and labels is not None else None,
        notes=(*data.notes, *notes, *cautions(data, like)),
        bag_table=about if about.shape[1] else None,
    )


def _label_column(table: Table, proposal: Proposal, before: Plan) -> str | None:
    free = [name for name, _ in proposal.plan.left_out]
    if table.has_header and before.label and table.get(before.label) in free:
        return table.get(before.label)
    known = (
        {}
        if table.has_header
        else by_position(table)
        if "label" not in table.known_roles
        else table.known_roles
    )
    others = {before.group, *dict(before.left_out)} if table.has_header else set()
    found = known.get("label") or table.known_roles.get("label")
    found = found or label_candidates(
        table, [table[name] for name in free if name not in others], table[proposal.ids]
    )
    return found[0] if len(found) == 1 and found[0] in free else None


def _known_labels(label: Column | None, bag: Column, ids: list[str], like: BagSet) -> list[Any]:
    """Return each bag's label, coded as the training labels are, or None."""
    if like.labels is None:
        return [None] * len(ids)
    plan, names = like.plan or Plan(), like.truth and like.truth.class_names
    classes = np.unique(like.labels).tolist()
    spellings = [(each, each) for each in classes if not names or like.plan is None] + [
        (names[each], each) for each in classes if names
    ]
    by_text = {
        key(text): each for key in (class_key, lambda text: str(text).casefold()) for text, each in spellings
    }
    rest = 0 if names and names[0] == f"not {names[1]}" else None

    def code(text: str) -> Any:
        if plan.split is None and like.labels is not None and like.labels.dtype.kind != "f":
            return by_text.get(text.casefold(), by_text.get(class_key(text), rest))
        cell = pa.chunked_array([[text]])
        number = float(parse_numbers(cell, decimal_mark(cell) or plan.decimal or ".")[0])
        return None if np.isnan(number) else number if plan.split is None else int(number > plan.split)

    found: dict[str, set[Any]] = {name: set() for name in ids}
    if label:
        pairs = pd.DataFrame({"bag": bag.groups, "code": label.classes}).query("bag >= 0 and code >= 0")
        for i, j in pairs.drop_duplicates().to_numpy():
            found.get(bag.distinct[i], set()).add(code(str(label.class_values[j])))
    spare = plan.spare_labels
    for place, (_, text) in zip(places_among([name for name, _ in spare], ids), spare, strict=True):
        if place >= 0 and not found[ids[place]] and text.casefold() not in MISSING:
            found[ids[place]].add(code(text))
    positive = positive_class(classes) if plan.mixed_labels == "any" else None
    return [positive if positive in own else own.pop() if len(own) == 1 else None for own in found.values()]


def cautions(new: BagSet, like: BagSet) -> list[str]:
    """List reasons to doubt predictions for these bags: they are not new, or are unlike any training bag."""
    known, found = {bag.tobytes() for bag in like.bags}, []
    if seen := sum(bag.tobytes() in known for bag in new.bags):
        found.append(
            f"The training data holds {seen:,} of the {counted(len(new), 'bag')} too. "
            "Getting those right says nothing about new ones."
        )
    training, values = np.concatenate(like.bags), np.concatenate(new.bags)
    outside = (values < training.min(axis=0)) | (values > training.max(axis=0))
    if far := [like.feature_names[i] for i in np.flatnonzero(outside.mean(axis=0) > _MOSTLY)]:
        found.append(
            f"Nearly all values of {listing(far)} lie outside the training range. Is the unit the same?"
        )
    return found
