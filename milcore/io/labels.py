"""From a label on each row to one for each bag."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from milcore.bags import Array, DataError
from milcore.classes import plain_positive
from milcore.io.columns import Column, class_key
from milcore.io.limits import QuestionError
from milcore.io.numbers import parse_numbers
from milcore.io.proposal import Proposal
from milcore.io.table import Table, counted, listing

_STRAY_MARKS, _MOST_CLASSES = " .,;:!'\"", 50
NOT_KNOWN = {"unknown", "unk", "not known", "unlabelled", "unlabeled", "missing", "pending", "tbd", "n.d."}


def bag_classes(proposal: Proposal, label: Column) -> Array:
    """Return each bag's position among the label's classes, or -1. A last entry is for rows with no bag."""
    table, plan, notes, bag = proposal.table, proposal.plan, proposal.notes, proposal.table[proposal.ids]
    classes, codes, title = label.class_values, label.per_bag(bag), f"The label {label.name!r}"
    spellings = [label.distinct[i] for i in pd.unique(label.codes[label.classes >= 0])]
    if classes.dtype.kind == "f":
        notes.append(f"{title} is a quantity, from {classes[0]:g} to {classes[-1]:g}.")
    elif classes.dtype.kind == "i" and len(classes) > 5 and plan.split is None:
        notes.append(f"{title} has {len(classes):,} whole numbers. They count as classes, unordered.")
    elif set(spellings) != set(map(str, classes)):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes.tolist())}.")
    if len(mixed := label.mixed_bags(bag)):
        where = f"Labels differ within {counted(len(mixed), 'bag')}: {listing(np.take(bag.distinct, mixed))}."
        if plan.mixed_labels != "any" and not table.labels_instances:
            advice = 'Mend the file, or choose "positive if any instance is".'
            cause = f"{where} {slip(table, label, bag)} {advice}"
            raise QuestionError(cause, "mixed_labels", ["any"], label=False)
        if (positive := plan.positive or plain_positive(classes)) is None:
            raise QuestionError(f"{where} Say which is the positive class.", "positive", map(str, classes))
        wanted = find_class(classes, positive)
        notes.append(f"{where} A bag is {classes[wanted].item()!r} if any of its instances is.")
        codes[bag.groups[label.classes == wanted]] = wanted
    unknown = [i for i, name in enumerate(classes.tolist()) if class_key(name) in NOT_KNOWN]
    if len(classes) - len(unknown) >= 2:
        codes[np.isin(codes, unknown)] = -1
    if classes.dtype.kind == "U" and len(classes) <= _MOST_CLASSES:
        _check_spelling(pd.Series(classes[codes[:-1]], bag.distinct, name=label.name)[codes[:-1] >= 0], notes)
    return codes


def slip(table: Table, column: Column, bag: Column) -> str:
    """Name the row that differs from the rest, in the first bag where the column has several values."""
    rows = np.flatnonzero((bag.groups == column.mixed_bags(bag)[0]) & (column.classes >= 0))
    own = column.classes[rows]
    rows = rows[np.lexsort((np.bincount(column.classes + 1)[own + 1], np.bincount(own)[own]))]
    odd, usual = column.texts[rows[[0, -1]]]
    return f"{table.place(rows[0])} has {odd!r} in column {column.name!r}, where its bag has {usual!r}."


def _check_spelling(per_bag: pd.Series, notes: list[str]) -> None:
    """Refuse a class that a stray mark has made. A third class of one bag may be meant, so it gets a note."""
    counts = per_bag.value_counts()
    for (usual, n_usual), (rare, _) in combinations(counts.items(), 2):
        if rare.strip(_STRAY_MARKS).casefold() == usual.strip(_STRAY_MARKS).casefold():
            where = f"Bag {per_bag.eq(rare).idxmax()!r} has {rare!r} in column {per_bag.name!r}"
            raise DataError(f"{where}, beside {counted(n_usual, 'bag')} with {usual!r}. Spell them alike.")
    if len(counts) > 2 and len(alone := per_bag[per_bag.map(counts) == 1]):
        notes.append(f"A class of one bag may be a slip: {listing(alone)} in bag {listing(alone.index)}.")


def coded(proposal: Proposal, labels: Array) -> tuple[Array, tuple[str, str] | None]:
    """Split a quantity, or single out the positive class. Labels that become 0 and 1 get names too."""
    plan, classes = proposal.plan, np.unique(labels)
    if plan.split is not None:
        if np.isnan(numbers := parse_numbers(pa.chunked_array([labels]), plan.decimal)).any():
            raise DataError(f"The label {plan.label!r} is not all numbers, so it cannot be split at one.")
        below, above = (f"{plan.label} {sign} {plan.split:g}" for sign in "≤>")
        return (numbers > plan.split).astype(int), (below, above)
    wanted = None if plan.positive is None else find_class(classes, plan.positive)
    if wanted is None or len(classes) == 1 or (wanted == 1 and plain_positive(classes) == classes[1]):
        return labels, None
    name = str(classes[wanted])
    rest = str(classes[1 - wanted]) if len(classes) == 2 else f"not {name}"
    proposal.notes.append(f"The positive class {name!r} is label 1, and {rest!r} is label 0.")
    return (labels == classes[wanted]).astype(int), (rest, name)


def find_class(classes: Array, wanted: Any) -> int:
    """Return the position of a class, however it is spelled."""
    for key in (lambda name: str(name).casefold(), lambda name: class_key(name).removesuffix(".0")):
        if key(wanted) in (keys := [key(name) for name in classes.tolist()]):
            return keys.index(key(wanted))
    raise DataError(f"There is no class {wanted!r}. The classes are {listing(classes.tolist())}.")
