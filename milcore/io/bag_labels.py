"""From a label on each row to one label a bag."""

from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array
from milcore.io.columns import Column
from milcore.io.labels import find_class, is_natural_pair
from milcore.io.limits import QuestionError
from milcore.io.table import Table, counted, listing
from milcore.io.writing import POSITIVE_COLUMN


def label_column(table: Table, name: str | None, notes: list[str]) -> Column | None:
    if name is None:
        return None
    label = Column(table, name)
    classes = label.class_values.tolist()
    spellings = [label.distinct[i] for i in pd.unique(label.codes[label.classes >= 0])]
    if not classes:
        notes.append(f"The label column {name!r} is empty, so the bags have no labels.")
    elif isinstance(classes[0], float):
        notes.append(f"The label {name!r} is a quantity, from {classes[0]:g} to {classes[-1]:g}.")
    elif set(spellings) != set(map(str, classes)):
        notes.append(f"Read the labels {listing(spellings)} as {listing(classes)}.")
    return label if classes else None


def recorded_positive(table: Table) -> str | None:
    """The positive class that one of our own downloads names."""
    if not {"label", POSITIVE_COLUMN} <= set(table.names):
        return None
    return next((name for name in table.codes(POSITIVE_COLUMN)[1] if name in table.codes("label")[1]), None)


def bag_classes(
    label: Column, bags: Array, ids: list[str], positive: Any, any_rule: bool, notes: list[str]
) -> tuple[Array, bool]:
    """Each bag's position among the classes, or -1 for no label, and whether any bag was mixed."""
    codes, classes = label.classes, label.class_values
    labelled = (codes >= 0) & (bags >= 0)
    groups = pd.Series(codes[labelled]).groupby(bags[labelled])
    lowest, highest = (
        extreme.reindex(range(len(ids)), fill_value=-1).to_numpy() for extreme in (groups.min(), groups.max())
    )
    mixed = [ids[i] for i in np.flatnonzero(lowest != highest)]
    if not mixed:
        return highest, False
    where = f"Labels differ within {counted(len(mixed), 'bag')}: {listing(mixed)}."
    if not any_rule:
        rows = np.flatnonzero(labelled & (bags == np.argmax(lowest != highest)))
        odd = rows[np.bincount(codes[rows])[codes[rows]].argmin()]
        example = f"{label.table.place(odd)} has {classes[codes[odd]].item()!r} in column {label.name!r}."
        advice = 'Mend the file, or choose "positive if any instance is".'
        raise QuestionError(f"{where} {example} {advice}", "mixed_labels", ["any"])
    if positive is None and not is_natural_pair(classes):
        raise QuestionError(
            f"{where} Say which of {listing(classes.tolist())} is the positive class.", "positive"
        )
    wanted = 1 if positive is None else find_class(classes, positive)
    notes.append(f"{where} A bag is {classes[wanted].item()!r} if any of its instances is.")
    return np.where(np.isin(np.arange(len(ids)), bags[codes == wanted]), wanted, highest), True


def with_positive_second(
    codes: Array, classes: Array, positive: Any, notes: list[str]
) -> tuple[Array, tuple[str, ...] | None]:
    """Labels whose second class in sorted order is ``positive``, and their names if that took 0 and 1."""
    wanted = None if positive is None else find_class(classes, positive)
    if wanted is None or len(classes) == 1 or (wanted == 1 and len(classes) == 2):
        return classes[codes], None
    name = str(classes[wanted])
    rest = str(classes[1 - wanted]) if len(classes) == 2 else f"not {name}"
    notes.append(f"The positive class {name!r} is label 1, and {rest!r} is label 0.")
    return (codes == wanted).astype(int), (rest, name)
