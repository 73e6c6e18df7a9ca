"""From a label on each row to one label a bag."""

from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Array, DataError
from milcore.io.labels import find_class, is_natural_pair
from milcore.io.table import counted, listing


class MixedLabelsError(DataError):
    """Rows of one bag have different labels. Reading with ``mixed_labels="any"`` gets past them."""


def bag_classes(
    codes: Array, classes: Array, bags: Array, ids: list[str], positive: Any, any_rule: bool, notes: list[str]
) -> tuple[Array, bool]:
    """Each bag's position among the classes, or -1 for no label, and whether any bag was mixed."""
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
        raise MixedLabelsError(f'{where} Mend the file, or choose "positive if any instance is".')
    if positive is None and not is_natural_pair(classes):
        raise MixedLabelsError(f"{where} Say which of {listing(classes.tolist())} is the positive class.")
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
