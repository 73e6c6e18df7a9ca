"""``read_bags``, which makes the four calls from a source to bags."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from milcore.bags import BagSet
from milcore.io.assembly import assemble, left_out_notes
from milcore.io.limits import DEFAULT_LIMITS, Limits, Reading
from milcore.io.proposal import Choice, propose
from milcore.io.roles import EMPTY, ID, WHOLE_BAGS
from milcore.io.sources import ORIGINAL, Sources, read_tables
from milcore.plan import Missing


def read_bags(
    path: Sources,
    bag: str | Sequence[str] | None = None,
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
    encode: bool | None = None,
    bag_pattern: str | None = None,
    transform: str | Mapping[str, str] | None = None,
    as_of: Any = None,
    dayfirst: bool | None = None,
    split: float | None = None,
) -> BagSet:
    r"""Read bags from long tables, or from one file per bag.

    A role that is not given is proposed where exactly one column fits it. Otherwise a ``DataError`` names
    the candidates and the argument to pass. Leaving out a column that might be a feature is a warning.

    Parameters
    ----------
    path : path, binary file, DataFrame, or list of files
        A file, a folder or a zip archive.
    bag : str or list of str, optional
        The column that names each row's bag, or several that do so together.
    label, group, concept : str or False, optional
        The columns of the bags' labels, of what ties related bags together, and of the instances' labels.
    features : list of str, optional
        The columns to make features from.
    positive : optional
        The class that is looked for.
    missing : {"error", "drop", "fill"}
        Whether a gap is a question, drops its row, or is filled with the column's median.
    mixed_labels : {"error", "any"}
        With "any", a bag is positive if any of its rows is.
    decimal : {".", ","}, optional
        The decimal mark, for files that leave it in doubt.
    part : str, optional
        The one sheet, file of an archive or MATLAB variable to read the instances from.
    encoding : str, optional
        A text encoding other than UTF-8, UTF-16 and Windows-1252.
    limits : Limits
        What the files may hold.
    bag_table : path, binary file or DataFrame, optional
        A sheet with one row per bag, such as its labels.
    encode : bool, optional
        Categories and dates become features by default. True also fills and marks gaps, and False
        leaves all text out.
    bag_pattern : str, optional
        A regular expression such as ``r"S\d+"`` for the part of ``bag`` that names the bag.
    transform : str or dict, optional
        "log", "arcsinh" or the like of "arcsinh/150", for all columns of numbers or by column.
    as_of : str or date, optional
        A cut-off. Dates then count the days before it, and otherwise the days since their bag's first.
    dayfirst : bool, optional
        Whether 01/02/2026 is in February, for files that leave it in doubt.
    split : float, optional
        A label that is a quantity becomes positive above this value.

    Returns
    -------
    BagSet
        Its ``plan`` records each decision, and its ``notes`` whatever was skipped, dropped or filled.

    Examples
    --------
    >>> from io import BytesIO
    >>> data = read_bags(BytesIO(b"Batch;Passed;Mass\nA;yes;1,5\nA;yes;2,5\nB;no;4,0\n"))
    >>> data.ids, data.labels.tolist(), data.bags[0].tolist()
    (['A', 'B'], ['yes', 'no'], [[1.5], [2.5]])
    """
    given = dict(locals())
    how = Reading(given.pop("part"), given.pop("encoding"), given.pop("limits"))
    proposal = propose(read_tables(given.pop("path"), how, given.pop("bag_table")), **given)
    data = assemble(proposal)
    for reason, note in left_out_notes(proposal.plan).items():
        if reason not in (ID, WHOLE_BAGS, ORIGINAL, EMPTY):
            warnings.warn(note, stacklevel=2)
    return data
