"""Both stages of reading in one call."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

from milcore.bags import BagSet
from milcore.io.assemble import assemble, left_out_notes
from milcore.io.features import Missing
from milcore.io.limits import DEFAULT_LIMITS, Limits, QuestionError
from milcore.io.roles import ID, WHOLE_BAGS, Choice, guess_roles
from milcore.io.sheet import with_sheet
from milcore.io.study import Sources, read_table


def read_bags(
    path: Sources,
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
    bag_table: Sources | None = None,
    group: Choice = None,
    encode: bool = False,
) -> BagSet:
    """Read bags from a long table (a file or a DataFrame), or a folder, zip or list with one file a bag.

    ``bag_table`` is a sheet with one row a bag, joined on the bag id. ``group`` names the column that ties
    related bags together: it is guessed, unless False. ``encode`` turns categories, dates and gaps into
    features.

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
    try:
        table = read_table(path, bag_table=bag_table, part=part, encoding=encoding, limits=limits)
        table = with_sheet(table, bag, limits)
        roles = guess_roles(table, bag, label, concept, features, group, encode)
        how: dict[str, Any] = {"positive": positive, "missing": missing, "mixed_labels": mixed_labels}
        data = assemble(table, roles, **how, decimal=decimal, limits=limits, encode=encode)
    except QuestionError as question:
        if question.option == "limits":
            question.args = (f"{question} Or pass limits=Limits({question.choices[0]}=...).",)
        raise
    for reason, note in left_out_notes(roles).items():
        if reason not in (ID, WHOLE_BAGS):
            warnings.warn(note, stacklevel=2)
    return data
