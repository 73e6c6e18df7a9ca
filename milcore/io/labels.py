"""From a label on each row to one for each bag."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.classes import plain_positive
from milcore.io.columns import Column, class_key
from milcore.io.limits import QuestionError
from milcore.io.table import Table, counted, listing
from milcore.plan import Plan

_STRAY_MARKS, _MOST_CLASSES = " .,;:!'\"", 50
_NOT_KNOWN = {"unknown", "unk", "not known", "unlabelled", "unlabeled", "missing", "pending", "tbd", "n.d."}


def bag_classes(table: Table, plan: Plan, bag: Column, notes: list[str]) -> Array:
    """Return each bag's position among the label's classes, or -1. A last entry is for rows with no bag."""
    label = table[str(plan.label)]
    classes, codes = label.class_values, label.per_bag(bag)
    spellings = [label.distinct[i] for i in pd.unique(label.codes[label.classes >= 0])]
    if classes.dtype.kind == "f":
        notes.append(f"The label {label.name!r} is a quantity, from {classes[0]:g} to {classes[-1]:g}.")
    elif classes.dtype.kind == "i" and len(classes) > 5 and plan.split is None:
        notes.append(
            f"The label {label.name!r} has {len(classes):,} whole numbers. They count as classes, unordered."
        )
    elif set(spellings) != set(map(str, classes)):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes.tolist())}.")
    if len(mixed := label.mixed_bags(bag)):
        where = (
            f"Labels differ within {counted(len(mixed), 'bag')}: {listing(bag.distinct[i] for i in mixed)}."
        )
        if plan.mixed_labels != "any" and not table.labels_instances:
            advice = 'Mend the file, or choose "positive if any instance is".'
            raise QuestionError(
                f"{where} {slip(table, label, bag)} {advice}", "mixed_labels", ["any"], label=False
            )
        positive = plain_positive(classes) if plan.positive is None else plan.positive
        if positive is None:
            raise QuestionError(f"{where} Say which is the positive class.", "positive", classes.tolist())
        wanted = find_class(classes, positive)
        notes.append(f"{where} A bag is {classes[wanted].item()!r} if any of its instances is.")
        codes[bag.groups[label.classes == wanted]] = wanted
    unknown = [i for i, name in enumerate(classes.tolist()) if class_key(name) in _NOT_KNOWN]
    if len(classes) - len(unknown) >= 2:
        codes[np.isin(codes, unknown)] = -1
    if classes.dtype.kind == "U" and len(classes) <= _MOST_CLASSES:
        _check_spelling(
            pd.Series(classes[codes[:-1]], index=bag.distinct)[codes[:-1] >= 0], label.name, notes
        )
    return codes


def slip(table: Table, column: Column, bag: Column) -> str:
    """Name the row that differs from the rest, in the first bag where the column has several values."""
    rows = np.flatnonzero((bag.groups == column.mixed_bags(bag)[0]) & (column.classes >= 0))
    own = column.classes[rows]
    order = rows[np.lexsort((np.bincount(column.classes + 1)[own + 1], np.bincount(own)[own]))]
    odd, usual = (column.distinct[column.codes[row]] for row in order[[0, -1]])
    return f"{table.place(order[0])} has {odd!r} in column {column.name!r}, where its bag has {usual!r}."


def _check_spelling(per_bag: pd.Series, name: str, notes: list[str]) -> None:
    """Refuse a class that a stray mark has made. A third class of one bag may be meant, so it gets a note."""
    counts = per_bag.value_counts()
    for (usual, n_usual), (rare, _) in combinations(counts.items(), 2):
        if rare.strip(_STRAY_MARKS).casefold() == usual.strip(_STRAY_MARKS).casefold():
            where = f"Bag {per_bag.eq(rare).idxmax()!r} has {rare!r} in column {name!r}"
            raise DataError(f"{where}, beside {counted(n_usual, 'bag')} with {usual!r}. Spell them alike.")
    if len(counts) > 2 and len(alone := per_bag[per_bag.map(counts) == 1]):
        notes.append(f"A class of one bag may be a slip: {listing(alone)} in bag {listing(alone.index)}.")


def coded(labels: Array, plan: Plan, notes: list[str]) -> tuple[Array, tuple[str, str] | None]:
    """Split a quantity, or single out the positive class. Labels that become 0 and 1 get names too."""
    classes = np.unique(labels)
    if plan.split is not None:
        numbers = pd.to_numeric(pd.Series(labels, dtype=str).str.replace(",", "."), errors="coerce")
        if numbers.isna().any():
            raise DataError(
                f"The label {plan.label!r} has {listing(labels[numbers.isna()].tolist(), 1)}, so it cannot be split at a number."
            )
        return (numbers > plan.split).to_numpy(int), (
            f"{plan.label} ≤ {plan.split:g}",
            f"{plan.label} > {plan.split:g}",
        )
    wanted = None if plan.positive is None else find_class(classes, plan.positive)
    if wanted is None or len(classes) == 1 or (wanted == 1 and plain_positive(classes) == classes[1]):
        return labels, None
    name = str(classes[wanted])
    rest = str(classes[1 - wanted]) if len(classes) == 2 else f"not {name}"
    notes.append(f"The positive class {name!r} is label 1, and {rest!r} is label 0.")
    return (labels == classes[wanted]).astype(int), (rest, name)


def find_class(classes: Array, wanted: Any) -> int:
    """Return the position of a class, however it is spelled."""
    for key in (lambda name: str(name).casefold(), lambda name: class_key(name).removesuffix(".0")):
        if key(wanted) in (keys := [key(name) for name in classes.tolist()]):
            return keys.index(key(wanted))
    raise DataError(f"There is no class {wanted!r}. The classes are {listing(classes.tolist())}.")
