"""A view with its data as one JSON file. Every later release has to read this format."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
from msgspec import Meta, Struct
from msgspec.structs import asdict

from milcore.bags import BagSet, DataError, Truth
from milcore.io import Limits
from milcore.io.writing import own_rows, places_of
from milcore.plan import TRANSFORM, Plan

FORMAT, VERSION = "milcore-view", 1
MOST_MEGABYTES = 100
MOST_VALUES = 4_000_000

Text = Annotated[str, Meta(max_length=100_000)]
# Squares of larger numbers leave too little room below overflow.
Number = Annotated[float, Meta(ge=-1e100, le=1e100)]
Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Label = Whole | float | bool | Text
Matrix = list[list[Number]]
Columns = Annotated[dict[Text, list[Label | None]], Meta(max_length=Limits().features)]


class _Truth(Struct):
    region: Matrix | None = None
    concept_means: Matrix | None = None
    concept_spread: Number | None = None
    concept_names: tuple[Text, ...] | None = None
    class_names: tuple[Text, ...] | None = None
    weights: list[Number] | None = None
    concept_distributions: Matrix | None = None
    mean_sizes: list[Number] | None = None


class _Data(Struct):
    title: Text
    bags: list[Matrix]
    labels: list[Label] | None = None
    ids: list[Text] | None = None
    feature_names: list[Text] | None = None
    instance_labels: list[list[Label]] | None = None
    rows: list[list[Whole]] | None = None
    notes: tuple[Text, ...] | None = None
    truth: _Truth | None = None
    groups: list[Label] | None = None
    bag_table: Columns | None = None
    plan: Plan | None = None
    own_columns: Columns | None = None


class _File(Struct):
    page: Text
    settings: Annotated[dict[Text, Text], Meta(max_length=200)]
    data: _Data


class _Header(Struct):
    format: str
    version: Any = None


@dataclass(frozen=True)
class SavedView:
    page: str
    settings: dict[str, str]
    title: str
    data: BagSet


def fits_a_file(data: BagSet) -> bool:
    own = pd.DataFrame(data.own_columns)
    # A long remark takes the room of several numbers.
    n_own = np.ceil(own.memory_usage(index=False, deep=True) / max(1, 20 * len(own))).sum()
    return bool(data.sizes.sum() * (data.n_features + 3 + n_own) <= MOST_VALUES)


def write_view(saved: SavedView) -> bytes:
    data = saved.data
    always = ("bags", "labels", "ids", "feature_names", "instance_labels", "rows", "notes", "truth")
    optional = {"groups": data.groups, "bag_table": _lists(data.bag_table), "plan": data.plan}
    optional["own_columns"] = _lists(own_rows(data))
    whole = {"title": saved.title} | {name: getattr(data, name) for name in always} | {"bags": list(data)}
    whole |= {name: value for name, value in optional.items() if value is not None}
    content = {"format": FORMAT, "version": VERSION, "page": saved.page, "settings": saved.settings}
    return msgspec.json.encode({**content, "data": whole}, enc_hook=lambda array: array.tolist())


def _lists(table: pd.DataFrame | None) -> dict[str, list[Any]] | None:
    def plain(column: pd.Series) -> list[Any]:
        values = column if pd.api.types.is_numeric_dtype(column) else column.astype(str)
        return values.astype(object).where(column.notna(), None).tolist()

    return {str(name): plain(column) for name, column in pd.DataFrame(table).items()} or None


def read_view(content: bytes) -> SavedView:
    """Read a view file, trusting nothing in it. Whatever is wrong with it raises a DataError."""
    Limits(megabytes=MOST_MEGABYTES).check_size(len(content))
    # Counted before parsing, since parsed values take many times the room of their text.
    if sum(map(content.count, (b",", b"[", b"{"))) > 1.25 * MOST_VALUES:
        raise DataError(f"The file holds more than the limit of {MOST_VALUES:,} values.")
    try:
        header = msgspec.json.decode(content, type=_Header)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        header = _Header("")
    if header.format != FORMAT:
        raise DataError("This is not a view file, or a damaged one. Copy link gives one, as .milcore.json.")
    if type(header.version) is not int or header.version != VERSION:
        raise DataError("This view file is in a format that this version of milcore does not know.")
    try:
        saved = msgspec.json.decode(content, type=_File)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DataError(f"The view file is damaged. {error}.") from None
    return SavedView(saved.page, saved.settings, saved.data.title[:200], _bag_set(saved.data))


def _bag_set(saved: _Data) -> BagSet:
    limits, sizes = Limits(), list(map(len, saved.bags))
    limits.check_count("bags", len(sizes))
    limits.check_count("instances", sum(sizes))
    limits.check_count("features", max(map(len, chain(*saved.bags)), default=0))
    _check_alike(saved.labels or [], "labels")
    _check_alike(saved.groups or [], "groups")
    _check_alike(list(chain(*saved.instance_labels or ())), "instance_labels")
    features = saved.plan.features if saved.plan else ()
    if not all(TRANSFORM.fullmatch(each.transform or "log") for each in features):
        raise _fault("plan", "as milcore wrote it")
    given: dict[str, Any] = asdict(saved) | {"truth": None, "own_columns": None}
    given["notes"] = (saved.notes or ())[:100]
    given["bag_table"] = _table(saved.bag_table, "bag_table", len(sizes))
    del given["title"]
    data = BagSet(**given)
    if (own := _table(saved.own_columns, "own_columns", sum(sizes) if data.rows else 0)) is not None:
        own = own.set_axis(places := places_of(data))[~places.duplicated()]
    return replace(data, own_columns=own, truth=_truth(saved.truth, data) if saved.truth else None)


def _table(columns: Columns | None, name: str, n_rows: int) -> pd.DataFrame | None:
    for values in (columns or {}).values():
        kinds = {isinstance(value, str) for value in values if value is not None}
        if not 0 < n_rows == len(values) or len(kinds) > 1:
            raise _fault(name, f"columns of {n_rows:,} texts or {n_rows:,} numbers")
    return pd.DataFrame(columns) if columns else None


def _truth(saved: _Truth, data: BagSet) -> Truth:
    n_concepts, n_clusters = len(saved.concept_means or ()), len(saved.weights or ())
    shapes = {
        "region": (2, data.n_features),
        "concept_means": (min(n_concepts, 100), data.n_features),
        "concept_distributions": (n_clusters, n_concepts),
        "weights": (n_clusters,),
        "mean_sizes": (n_clusters,),
    }
    arrays = {name: np.array(value, object) for name in shapes if (value := getattr(saved, name)) is not None}
    for name in [name for name in arrays if arrays[name].shape != shapes[name]]:
        raise _fault(name, f"of shape {shapes[name]}")
    concepts = None if data.instance_labels is None else np.concatenate(data.instance_labels)
    for name, codes in (("class_names", data.labels), ("concept_names", concepts)):
        if (names := getattr(saved, name)) is None or codes is None:
            continue
        if codes.dtype.kind != "i" or codes.min() < 0 or codes.max() >= len(names):
            raise _fault(name, "one name for each of the labels 0, 1, …")
    given: dict[str, Any] = asdict(saved) | {name: array.astype(float) for name, array in arrays.items()}
    return Truth(**given)


def _check_alike(values: list[Any], name: str) -> None:
    """Refuse what NumPy would turn into text, or pad to the length of one very long text."""
    kinds = set(map(type, values))
    is_long = kinds == {str} and max(map(len, values)) * len(values) > 10 * MOST_VALUES
    if is_long or (len(kinds) > 1 and kinds != {int, float}):
        raise _fault(name, "all short texts, all numbers, or all true or false")


def _fault(name: str, wanted: str) -> DataError:
    return DataError(f"In the view file, “{name}” must be {wanted}.")
