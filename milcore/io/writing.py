"""Tables and bags as CSV that is safe to open in a spreadsheet."""

import csv
import re
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import BagSet

# Text that already starts with apostrophes gets one more, so that reading can always take one off.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_NEEDS_GUARD = re.compile(_FORMULA)
GUARD = re.compile(f"^'(?={_FORMULA})")


def table_to_csv(frame: pd.DataFrame) -> bytes:
    """The table as UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    The index is written too, unless it is only unnamed row numbers.

    >>> print(table_to_csv(pd.DataFrame({"bag": ["=1+1"], "score": [-0.5]})).decode(), end="")
    "bag","score"
    "'=1+1",-0.5
    """
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    safe = frame.set_axis(range(frame.shape[1]), axis=1)
    for position in safe.select_dtypes(exclude=["number", "bool"]):
        safe[position] = safe[position].astype(object).map(_guarded)
    header = [_guarded(str(name)) for name in frame.columns]
    text = safe.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    # Excel garbles accents unless a byte-order mark says that they are UTF-8.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def bags_to_csv(data: BagSet) -> bytes:
    """The bags as a long table, one row an instance, which ``read_bags`` reads back unchanged.

    >>> print(bags_to_csv(BagSet([[[0, 1], [2, 3]]], labels=["yes"])).decode(), end="")
    "bag","label","x1","x2"
    "1","yes",0.0,1.0
    "1","yes",2.0,3.0
    """
    roles = {"bag": np.repeat(np.array(data.ids, dtype=object), data.sizes)}
    if data.labels is not None:
        roles["label"] = np.repeat(data.labels, data.sizes)
    if data.instance_labels is not None:
        roles["concept"] = np.concatenate(data.instance_labels)
    features = pd.DataFrame(np.concatenate(data.bags), columns=data.feature_names)
    return table_to_csv(pd.concat([pd.DataFrame(roles), features], axis=1))


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_GUARD.match(cell) else cell
