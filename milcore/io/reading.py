"""Both stages of reading in one call."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

from milcore.bags import BagSet
from milcore.io.assemble import assemble, left_out_notes
from milcore.io.features import Missing
from milcore.io.formats import Source, read_table
from milcore.io.limits import DEFAULT_LIMITS, Limits
from milcore.io.roles import ID, Choice, guess_roles


def read_bags(
    path: Source,
    bag: str | None = None,
    label: Choice = None,
    features: Sequence[str] | None = None,
    *,
    concept: Choice = None,
    positive: Any = None,
    missing: Missing = "error",
    mixed_labels: Literal["error", "any"] = "error",
    decimal: str | None = None,
    part: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> BagSet:
    """Read bags from CSV or other delimited text, Excel, Parquet, ARFF, MATLAB, or an archive of one.

    ``bag``, ``label``, ``concept`` and ``features`` name columns, and are guessed where not given.
    ``label=False`` reads no labels. ``positive`` names the class that is to be ``classes_[1]``.
    ``missing`` may "drop" rows with gaps or "fill" them with the column's median. With ``mixed_labels="any"``
    a bag is positive if any of its rows is. ``part`` names a sheet, or a file in an archive.

    The result's ``notes`` list whatever was skipped, dropped, filled or retyped. Leaving out a column that
    might have been meant as a feature is also a warning. A file that cannot be used raises a DataError.

    >>> from io import BytesIO
    >>> data = read_bags(BytesIO(b"Batch;Passed;Mass\\nA;yes;1,5\\nA;yes;2,5\\nB;no;4,0\\n"))
    >>> data.ids, data.labels.tolist(), data.bags[0].tolist()
    (['A', 'B'], ['yes', 'no'], [[1.5], [2.5]])
    """
    table = read_table(path, part=part, encoding=encoding, limits=limits)
    roles = guess_roles(table, bag, label, concept, features)
    data = assemble(
        table,
        roles,
        positive=positive,
        missing=missing,
        mixed_labels=mixed_labels,
        decimal=decimal,
        limits=limits,
    )
    for reason, note in left_out_notes(roles).items():
        if reason != ID:
            warnings.warn(note, stacklevel=2)
    return data
