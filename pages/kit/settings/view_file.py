"""A view with its data as one JSON file. Every later release has to read this format."""

from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

import numpy as np
import orjson
import pandas as pd

from milcore.bags import Array, BagSet, DataError, Truth
from milcore.io import Limits
from milcore.plan import TRANSFORM, Feature, Plan

FORMAT, VERSION = "milcore-view", 1
MOST_MEGABYTES = 100
MOST_VALUES = 4_000_000
# Squares of larger numbers leave too little room below overflow.
_LARGEST = 1e100
_LONGEST_TEXT = 100_000
_TRUTH_ARRAYS = ("region", "concept_means", "weights", "concept_distributions", "mean_sizes")
_TRUTH_NAMES = ("concept_names", "class_names")


@dataclass(frozen=True)
class SavedView:
    page: str
    settings: dict[str, str]
    title: str
    data: BagSet


def fits_a_file(data: BagSet) -> bool:
    return int(data.sizes.sum()) * (data.n_features + 3) <= MOST_VALUES


def write_view(saved: SavedView) -> bytes:
    data = saved.data
    fields = ("bags", "labels", "ids", "feature_names", "instance_labels", "rows", "notes")
    truth = data.truth and {
        name: getattr(data.truth, name) for name in (*_TRUTH_ARRAYS, *_TRUTH_NAMES, "concept_spread")
    }
    content = {"format": FORMAT, "version": VERSION, "page": saved.page, "settings": saved.settings}
    whole = {"title": saved.title, **{name: getattr(data, name) for name in fields}, "truth": truth}
    if data.groups is not None:
        whole["groups"] = data.groups
    if data.bag_table is not None:
        whole["bag_table"] = {str(name): _plain_values(column) for name, column in data.bag_table.items()}
    if data.plan is not None:
        whole["plan"] = asdict(data.plan)
    return orjson.dumps({**content, "data": whole}, default=lambda array: array.tolist())


def _plain_values(column: pd.Series) -> list[Any]:
    plain = column if pd.api.types.is_numeric_dtype(column) else column.astype(str)
    return plain.astype(object).where(column.notna(), None).tolist()


def read_view(content: bytes) -> SavedView:
    """Read a view file, trusting nothing in it. Whatever is wrong with it raises a DataError."""
    Limits(megabytes=MOST_MEGABYTES).check_size(len(content))
    # Counted before parsing, since parsed values take many times the room of their text.
    if sum(map(content.count, (b",", b"[", b"{"))) > 1.25 * MOST_VALUES:
        raise DataError(f"The file holds more than the limit of {MOST_VALUES:,} values.")
    try:
        saved = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise DataError(f"This is not a view file: its JSON is damaged in line {error.lineno}.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise DataError("This is not a view file. One comes from Copy link, and ends in .milcore.json.")
    if type(saved.get("version")) is not int or saved["version"] != VERSION:
        raise DataError("This view file is in a format that this version of milcore does not know.")
    settings, data = _part(saved, "settings", dict), _part(saved, "data", dict)
    if len(settings) > 200:
        raise _fault("settings", "200 at most")
    _texts([*settings, *settings.values()], "settings")
    page, title = _texts([saved.get("page")], "page") + _texts([data.get("title")], "title")
    return SavedView(page, settings, title[:200], _read_data(data))


def _read_data(data: dict[str, Any]) -> BagSet:
    limits = Limits()
    limits.check_count("bags", len(_part(data, "bags", list)))
    bags = [_numbers(bag, "bags", 2) for bag in data["bags"]]
    limits.check_count("instances", sum(map(len, bags)))
    limits.check_count("features", max((bag.shape[1] for bag in bags), default=0))
    labels = None if data.get("labels") is None else _labels([data["labels"]], "labels")[0]
    concepts, rows = (
        None if data.get(name) is None else _labels(data[name], name) for name in ("instance_labels", "rows")
    )
    if rows and any(each.dtype.kind != "i" for each in rows):
        raise _fault("rows", "whole numbers")
    ids, names, notes = (_texts(data.get(name) or [], name) for name in ("ids", "feature_names", "notes"))
    truth = None if data.get("truth") is None else _read_truth(_part(data, "truth", dict))
    groups = None if data.get("groups") is None else _labels([data["groups"]], "groups")[0]
    table = (
        None if data.get("bag_table") is None else _read_bag_table(_part(data, "bag_table", dict), len(bags))
    )
    whole = BagSet(
        bags, labels, ids, names, concepts, truth, rows, tuple(notes[:100]), bag_table=table, groups=groups
    )
    _check_truth(whole)
    return whole if data.get("plan") is None else replace(whole, plan=_read_plan(_part(data, "plan", dict)))


def _read_plan(saved: dict[str, Any]) -> Plan:
    """Read the plan by which new bags follow the view's data."""
    kinds = {"split": (int, float), "encode": (bool,), "dayfirst": (bool,)}
    try:
        features = tuple(Feature(**each) for each in saved.pop("features"))
        left_out, spare = (tuple((a, b) for a, b in saved.pop(name)) for name in ("left_out", "spare_labels"))
        bag = tuple(_texts(saved.pop("bag"), "plan"))
        texts = [text for each in features for text in (each.name, each.column, *filter(None, astuple(each)))]
        _texts([*texts, *(text for pair in left_out + spare for text in pair)], "plan")
        sound = all(type(v) in kinds.get(name, (str,)) for name, v in saved.items() if v is not None)
        if sound and all(TRANSFORM.fullmatch(each.transform or "log") for each in features):
            return Plan(bag=bag, features=features, left_out=left_out, spare_labels=spare, **saved)
    except (KeyError, TypeError, ValueError):
        pass
    raise _fault("plan", "as milcore wrote it")


def _read_bag_table(columns: dict[str, Any], n_bags: int) -> pd.DataFrame:
    Limits().check_count("features", len(columns))
    for values in columns.values():
        if not isinstance(values, list) or len(values) != n_bags:
            raise _fault("bag_table", "columns with one value for each bag")
        _labels([[value for value in values if value is not None]], "bag_table")
    return pd.DataFrame(columns)


def _read_truth(truth: dict[str, Any]) -> Truth:
    readers: dict[str, Any] = {
        **dict.fromkeys(("region", "concept_means", "concept_distributions"), lambda v, n: _numbers(v, n, 2)),
        **dict.fromkeys(("weights", "mean_sizes"), lambda v, n: _numbers(v, n, 1)),
        **dict.fromkeys(_TRUTH_NAMES, lambda v, n: tuple(_texts(v, n))),
        "concept_spread": lambda v, n: float(_numbers(v, n, 0)),
    }
    return Truth(**{n: read(truth[n], n) for n, read in readers.items() if truth.get(n) is not None})


def _check_truth(data: BagSet) -> None:
    truth = data.truth or Truth()
    n_concepts = 0 if truth.concept_means is None else len(truth.concept_means)
    n_clusters = 0 if truth.weights is None else len(truth.weights)
    shapes = {
        "region": (2, data.n_features),
        "concept_means": (min(n_concepts, 100), data.n_features),
        "concept_distributions": (n_clusters, n_concepts),
        "mean_sizes": (n_clusters,),
    }
    for name, shape in shapes.items():
        if (value := getattr(truth, name)) is not None and value.shape != shape:
            raise _fault(name, f"of shape {shape}")
    concepts = None if data.instance_labels is None else np.concatenate(data.instance_labels)
    for name, codes in (("class_names", data.labels), ("concept_names", concepts)):
        if (names := getattr(truth, name)) is None or codes is None:
            continue
        if codes.dtype.kind != "i" or codes.min() < 0 or codes.max() >= len(names):
            raise _fault(name, "one name for each of the labels 0, 1, …")


def _part(whole: dict[str, Any], name: str, kind: type) -> Any:
    if not isinstance(whole.get(name), kind):
        raise _fault(name, "a list" if kind is list else "an object")
    return whole[name]


def _texts(values: Any, name: str) -> list[str]:
    if not isinstance(values, list) or not all(type(v) is str and len(v) <= _LONGEST_TEXT for v in values):
        raise _fault(name, f"text, of {_LONGEST_TEXT:,} characters at most")
    return values


def _numbers(values: Any, name: str, depth: int) -> Array:
    # As objects first: NumPy would turn text into numbers, or give every cell the longest text's room.
    try:
        cells = np.array(values, dtype=object)
    except ValueError:
        cells = np.array(None)
    if cells.ndim != depth or not set(map(type, cells.flat)) <= {int, float}:
        raise _fault(name, ("a number", "a list of numbers", "rows of numbers, all of one length")[depth])
    numbers = cells.astype(float)
    if not (np.abs(numbers) <= _LARGEST).all():
        raise _fault(name, f"numbers between ±{_LARGEST:g}")
    return numbers


def _labels(lists: Any, name: str) -> list[Array]:
    if not isinstance(lists, list) or not all(isinstance(each, list) for each in lists):
        raise _fault(name, "lists")
    values = [value for each in lists for value in each]
    kinds = set(map(type, values))
    if kinds == {str}:
        sound = max(map(len, values)) * len(values) <= 10 * MOST_VALUES
    else:
        sound = (kinds <= {int, float} or kinds == {bool}) and all(abs(value) < 2**63 for value in values)
    if not sound:
        raise _fault(name, "all short texts, all numbers, or all true or false")
    return [np.array(each) for each in lists]


def _fault(name: str, wanted: str) -> DataError:
    return DataError(f"In the view file, “{name}” must be {wanted}.")
