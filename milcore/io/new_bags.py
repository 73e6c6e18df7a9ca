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
from milcore.io.bag_role import bag_candidates
from milcore.io.columns import class_key
from milcore.io.dates import last_date
from milcore.io.joining import one_table, places_among
from milcore.io.labels import NOT_KNOWN
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError, Reading
from milcore.io.numbers import parse_numbers
from milcore.io.proposal import NOT_CHOSEN, Proposal, propose, settle_roles
from milcore.io.sources import Sources, Tables, read_tables
from milcore.io.stacking import as_one_bag, holds_bags, instances_of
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
    given = {"missing": missing, "as_of": as_of, "decimal": decimal, "dayfirst": dayfirst}
    return assemble_new(propose_like(tables, like, bag, **given))


def propose_like(tables: Tables, like: BagSet, bag: Any = None, **given: Any) -> Proposal:
    """Make the one table, and fit the training data's plan to it."""
    before, alone = like.plan or Plan(), instances_of(tables)[0]
    if bag is None and alone.has_header and before.bag and all(map(alone.get, before.bag)):
        bag = before.bag
    pattern = before.bag_pattern if bag == before.bag else None
    table, features = _matching_features(tables, one_table(tables, bag, pattern), like)
    kinds, as_of = {feature.kind for feature in features}, given.get("as_of")
    if not (has_cut_off := DAYS_BEFORE in kinds) and as_of:
        raise DataError("The training data was read with no cut-off, so the new bags take none either.")
    # Another column with the same values as the label, such as yes and no, is not the label.
    is_open = not (table.has_header and before.bag) or table.spare or table.get("label")
    label: Any = (table.has_header and table.get(before.label or "")) or (None if is_open else False)
    proposal = Proposal(table, replace(before, features=features, label=label), tables.how.limits, like=like)
    proposal.decide(bag_pattern=pattern, part=tables.how.part, group=False, concept=False, decimal=None)
    proposal.decide(as_of=before.as_of if has_cut_off else None, encode=before.encode or GAP in kinds)
    proposal.decide(**{name: value for name, value in given.items() if value not in (None, "error")})
    plan = proposal.plan
    with proposal.asking():
        proposal.table = table if bag else _with_other_bags(proposal, before, bag is False, tables.name)
        free = settle_roles(proposal, plan.columns)
        proposal.questions = [question for question in proposal.questions if question.option != "label"]
        proposal.decide(left_out=tuple((name, NOT_CHOSEN) for name in free))
    proposal.settle_notation(before.decimal)
    if has_cut_off and not as_of and not proposal.questions:
        last = last_date(table, proposal.plan)
        doubt = f"Dates count the days before a cut-off, and these run on to {last}. What is their own?"
        proposal.questions += [QuestionError(doubt, "as_of", [last])] if last > (plan.as_of or "") else []
    return proposal


def _matching_features(tables: Tables, table: Table, like: BagSet) -> tuple[Table, tuple[Feature, ...]]:
    """Find the column that each feature is made from. A feature's name says how, if no plan does."""
    planned = {each.name: each for each in (like.plan or Plan()).features}
    recipes = [planned.get(name, Feature(name, name)) for name in like.feature_names]
    wanted = list(dict.fromkeys(each.column for each in recipes))

    def matching(recipe: Feature) -> Feature | None:
        plain, *others = Feature.readings(recipe.name)
        ways = [recipe, plain] if table.has_header and recipe.name not in table.names else [plain]
        ways += others
        return next((replace(way, column=column) for way in ways if (column := table.get(way.column))), None)

    found = list(map(matching, recipes))
    if None not in found:
        return table, tuple(filter(None, found))
    if table.sparse:
        zeros = {name: np.zeros(len(table.rows)) for name in wanted if name not in table.names}
        return table.with_columns(zeros), tuple(recipes)
    if table.has_header:
        absent = listing({each.column: 0 for each, way in zip(recipes, found, strict=True) if not way})
        raise DataError(f"The file lacks the feature {absent}. Its columns are {listing(table.names, 12)}.")
    columns = [name for name in table.names if name not in table.of_bags]
    if len(columns) != len(wanted) or table.given_bag or not table[columns[0]].is_numeric:
        columns = propose(tables, table.given_bag).plan.columns or columns
    if len(columns) != len(wanted):
        raise DataError(f"The file has {len(columns)} unnamed features, where {len(wanted)} are expected.")
    by_place = tuple(replace(each, column=columns[wanted.index(each.column)]) for each in recipes)
    return table.noting("The file has no header, so its features were matched by position."), by_place


def _with_other_bags(proposal: Proposal, before: Plan, by_file: bool, name: str) -> Table:
    """Prepare a table that lacks the training data's bag column. With no sign of bags, a file is one."""
    table, columns = proposal.table, set(proposal.plan.columns)
    # A column that had another role in training has none here.
    others = {*before.bag, before.group, *dict(before.left_out)} - {FILE} if table.has_header else set()
    table = table.noting(set_aside={n: NOT_CHOSEN for n in table.names if n in others} | {**table.set_aside})
    free = [c for c in table.columns.values() if c.name not in {*columns, proposal.plan.label}]
    found, whole = bag_candidates(table, free), as_one_bag(table, name)
    doubted = found or [c for c in free if c.is_discrete and c.repeats and len(c.distinct) > 1]
    if by_file or not doubted or (before.bag == (FILE,) and not (found and holds_bags(whole))):
        return whole.noting(known_roles={**whole.known_roles, "bag": (FILE,)})
    if len(before.bag) > 1 or not found:
        lacking = listing(column for column in before.bag if not table.get(column))
        cause = f"The file lacks the bag column {lacking}." if lacking else "No column plainly names a bag."
        raise QuestionError(cause, "bag", [*(column.name for column in doubted), False])
    return table


def assemble_new(proposal: Proposal) -> BagSet:
    """Apply the plan, and add the labels that are known."""
    like, label = proposal.like, proposal.plan.label
    assert like is not None
    data = assemble(replace(proposal, plan=replace(proposal.plan, label=None)))
    known = _known_labels(proposal, like, data.ids)
    n_known, notes = len(known) - known.count(None), list(data.notes)
    labels = np.array(known) if n_known == len(data) else None
    about = pd.DataFrame(data.bag_table, index=range(len(data)))
    if ignored := [name for name, _ in proposal.plan.left_out if name not in about]:
        notes.append(f"Ignored {counted(len(ignored), 'column')}: {listing(ignored)}.")
    if (label and labels is None) or (n_known and not label):
        source = repr(label) if label else "The training data's sheet"
        notes.append(f"{source} gives {n_known:,} of {len(data):,} bags one of the training data's classes.")
    if labels is None and n_known:
        about[KNOWN_LABEL] = pd.Series(known, dtype=object)
    names = like.truth.class_names if like.truth and labels is not None else None
    truth, notes = Truth(class_names=names) if names else None, [*notes, *cautions(data, like)]
    return replace(data, labels=labels, truth=truth, notes=(*notes,), bag_table=about if about.size else None)


def _known_labels(proposal: Proposal, like: BagSet, ids: list[str]) -> list[Any]:
    """Return each bag's label, coded as the training labels are, or None."""
    if like.labels is None:
        return [None] * len(ids)
    plan, bag, classes = proposal.plan, proposal.table[proposal.ids], np.unique(like.labels).tolist()
    places = places_among([name for name, _ in plan.spare_labels], ids)
    pairs = [(ids[i], text) for i, (_, text) in zip(places, plan.spare_labels, strict=True) if i >= 0]
    if plan.label and (label := proposal.table[plan.label]).n_classes:
        codes = np.unique(np.array([bag.groups, label.classes]), axis=1).T
        pairs = [(bag.distinct[i], str(label.class_values[j])) for i, j in codes if min(i, j) >= 0]
    names = (like.truth and like.truth.class_names) or ()
    spelled = {str(each): each for each in classes} | {name: each for each, name in enumerate(names)}
    by_key = {key(text): each for key in (class_key, str.casefold) for text, each in spelled.items()}
    by_key = dict.fromkeys(NOT_KNOWN) | by_key
    rest = 0 if names and names[0] == f"not {names[1]}" else None
    found: dict[str, set[Any]] = {name: set() for name in bag.distinct}
    numbers = parse_numbers(pa.chunked_array([[text for _, text in pairs]], pa.string()), plan.decimal)
    for (name, text), number in zip(pairs, numbers.tolist(), strict=True):
        if plan.split is None and like.labels.dtype.kind != "f":
            found[name].add(by_key.get(text.casefold(), by_key.get(class_key(text), rest)))
        elif not np.isnan(number):
            found[name].add(number if plan.split is None else int(number > plan.split))
    positive = {positive_class(classes)} if plan.mixed_labels == "any" else set()
    settled = [found[name] & positive or found[name] for name in ids]
    return [own.pop() if len(own) == 1 else None for own in settled]


def cautions(new: BagSet, like: BagSet) -> list[str]:
    """List reasons to doubt predictions for these bags: they are not new, or are unlike any training bag."""
    known, found = {bag.tobytes() for bag in like.bags}, []
    if seen := sum(bag.tobytes() in known for bag in new.bags):
        found.append(f"The training data holds {seen:,} of the {counted(len(new), 'bag')}, which is no test.")
    training, values = np.concatenate(like.bags), np.concatenate(new.bags)
    outside = (values < training.min(axis=0)) | (values > training.max(axis=0))
    if far := [like.feature_names[i] for i in np.flatnonzero(outside.mean(axis=0) > _MOSTLY)]:
        found.append(f"Nearly all values of {listing(far)} lie outside the training range. Check the unit.")
    return found
