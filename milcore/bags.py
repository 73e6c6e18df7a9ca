"""Bags, sets of bags, and the checks that every entry point runs once."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from milcore.plan import Plan

__all__ = ["BagSet", "DataError", "check_bags"]

Array: TypeAlias = NDArray[Any]
Bags: TypeAlias = list[NDArray[np.float64]]
BagsLike: TypeAlias = Iterable[Any]
Progress: TypeAlias = Callable[[float], None]
"""Told the finished share of a long job, from 0 to 1. It may raise to stop the job."""

# Distances square the values, and the squares of numbers past this, or below its inverse, do not fit a float.
_LARGEST = 1e150


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause."""


class Frozen:
    """Makes a frozen dataclass's arrays read-only too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Truth:
    """What a generator knows and a method has to find. Fields that do not apply are None."""

    region: Array | None = None
    """The concept's box: a row of lower bounds over a row of upper bounds."""
    concept_means: Array | None = None
    concept_spread: float | None = None
    """The standard deviation of every Gaussian concept."""
    concept_names: tuple[str, ...] | None = None
    """What instance labels 0, 1, ... stand for."""
    class_names: tuple[str, ...] | None = None
    """What bag labels 0, 1, ... stand for."""
    weights: Array | None = None
    concept_distributions: Array | None = None
    mean_sizes: Array | None = None


@dataclass(frozen=True, eq=False, repr=False)
class BagSet:
    """A set of bags with what is known about them. It goes wherever a list of bags goes.

    One position gives a bag. A slice, a mask or several positions give a smaller BagSet.

    Parameters
    ----------
    bags : sequence of arrays
        The bags, each of instances × features, as lists, arrays, DataFrames or sparse matrices.
    labels : array-like, optional
        One label for each bag.
    ids, feature_names : list of str, optional
        The names of the bags and of the features. By default they are numbered from 1.
    instance_labels : list of arrays, optional
        For each bag, the concept of each instance, or whether it is a witness.
    truth : Truth, optional
        What a generator knows, such as the concept's ``region``.
    rows : list of arrays, optional
        For each bag, the row of the file that each instance came from, counted from 1.
    notes : tuple of str
        Whatever was dropped, filled or retyped in reading.
    bag_table : DataFrame, optional
        Columns that describe whole bags, such as site or age, with one row per bag.
    groups : array-like, optional
        One value for each bag. Bags that share one, such as a patient's samples, stay in one fold.
    plan : Plan, optional
        How the bags were read from their file.
    own_columns : DataFrame, optional
        The file's columns that are no features, such as ids and dates, indexed by bag and row.

    Attributes
    ----------
    sizes : ndarray
        The number of instances in each bag.
    n_features : int
        The number of features.
    group_column : str or None
        The column of the bag table that the groups come from.

    Examples
    --------
    >>> data = BagSet([[[0, 0], [1, 1]], [[5, 5]]], labels=["no", "yes"])
    >>> data
    BagSet(2 bags, 3 instances, 2 features, 2 classes)
    >>> data[[1]].ids
    ['2']
    """

    bags: Bags
    labels: Array | None = None
    ids: list[str] = field(default_factory=list)
    feature_names: list[str] = field(default_factory=list)
    instance_labels: list[Array] | None = None
    truth: Truth | None = None
    rows: list[Array] | None = None
    notes: tuple[str, ...] = ()
    bag_table: pd.DataFrame | None = field(default=None, kw_only=True)
    groups: Array | None = field(default=None, kw_only=True)
    plan: Plan | None = field(default=None, kw_only=True)
    own_columns: pd.DataFrame | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        bags = check_bags(given := reusable(self.bags))
        if all(np.abs(bag).max() < 1 / _LARGEST for bag in bags) and any(bag.any() for bag in bags):
            raise DataError(
                f"All values are below {1 / _LARGEST:g}, so distances would be 0. Change the unit."
            )
        width, unnamed = bags[0].shape[1], self.feature_names is None or len(self.feature_names) == 0
        names = names_of(given) if unnamed else self.feature_names
        ids = _names(self.ids, len(bags), "", "ids", "bags")
        checked = {
            "bags": NamedBags(bags, [f"bag {name!r}" for name in ids]),
            "labels": None if self.labels is None else check_labels(self.labels, len(bags)),
            "ids": ids,
            "feature_names": _names(names, width, "x", "feature names", "features"),
            "instance_labels": check_per_instance(self.instance_labels, bags, "instance labels"),
            "rows": check_per_instance(self.rows, bags, "row numbers"),
            "bag_table": _check_bag_table(self.bag_table, len(bags)),
            "groups": None if self.groups is None else check_per_bag(self.groups, len(bags), "group"),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def __len__(self) -> int:
        return len(self.bags)

    def __iter__(self) -> Iterator[Array]:
        return iter(self.bags)

    @overload
    def __getitem__(self, key: int | np.integer) -> Array: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | Array) -> "BagSet": ...
    def __getitem__(self, key: Any) -> "Array | BagSet":
        """Return the bag at one position, or a smaller BagSet for a slice, a mask or several positions."""
        if isinstance(key, int | np.integer):
            return self.bags[key]
        chosen = np.arange(len(self))[key]

        def pick(items: list[Any] | None) -> Any:
            return None if items is None else [items[i] for i in chosen]

        return replace(
            self,
            bags=pick(self.bags),
            labels=None if self.labels is None else self.labels[chosen],
            ids=pick(self.ids),
            instance_labels=pick(self.instance_labels),
            rows=pick(self.rows),
            bag_table=None if self.bag_table is None else self.bag_table.iloc[chosen],
            groups=None if self.groups is None else self.groups[chosen],
        )

    def __repr__(self) -> str:
        classes = "no labels" if self.labels is None else f"{len(np.unique(self.labels))} classes"
        return (
            f"BagSet({len(self)} bags, {self.sizes.sum()} instances, {self.n_features} features, {classes})"
        )

    @property
    def n_features(self) -> int:
        return self.bags[0].shape[1]

    @cached_property
    def sizes(self) -> Array:
        return bag_sizes(self.bags)

    @cached_property
    def group_column(self) -> str | None:
        """Return the column of the bag table that the groups come from, if any does."""
        if self.groups is None or self.bag_table is None:
            return None
        for name, column in self.bag_table.items():
            filled = column.notna().to_numpy()
            if filled.any() and (column[filled].astype(str) == self.groups[filled].astype(str)).all():
                return str(name)
        return None

    @cached_property
    def fingerprint(self) -> str:
        """Return a digest of the content, which is equal for equal data and so can key a cache."""
        labels = None if self.labels is None else self.labels.tolist()
        marks = [each and np.concatenate(each).tolist() for each in (self.instance_labels, self.rows)]
        described = (self.sizes.tolist(), labels, marks, self.ids, self.feature_names, self.truth, self.notes)
        digest = hashlib.sha256(repr(described).encode())
        if self.groups is not None:
            digest.update(repr(self.groups.tolist()).encode())
        if self.bag_table is not None:
            digest.update(self.bag_table.to_csv().encode())
        if self.own_columns is not None:
            digest.update(pd.util.hash_pandas_object(self.own_columns).to_numpy().data)
        for bag in self.bags:
            digest.update(bag.data)
        return digest.hexdigest()


def check_bags(bags: BagsLike, n_features: int | None = None) -> Bags:
    """Check bags at the entry of a method.

    DataFrames with the same columns are put in the order of the first.

    Parameters
    ----------
    bags : BagSet or sequence of arrays
        The bags, each of instances × features.
    n_features : int, optional
        The width that every bag must have. By default it is that of the first.

    Returns
    -------
    list of ndarray
        The bags as finite float64 matrices.

    Raises
    ------
    DataError
        If a bag is empty, has another width, or holds anything but finite numbers.

    Examples
    --------
    >>> check_bags([[[1, 2]], [[3, 4], [5, 6]]])[0]
    array([[1., 2.]])
    """
    if isinstance(bags, str | bytes | pd.DataFrame) or not isinstance(bags, Iterable):
        raise DataError("Expected a sequence of bags, each a table of instances by features.")
    bags = by_name(bags := reusable(bags), names_of(bags))
    source = bags.bags if isinstance(bags, BagSet) else bags
    checked = bags.bags if isinstance(bags, BagSet) else [_check_bag(b, i) for i, b in enumerate(bags)]
    if not checked:
        raise DataError("There are no bags.")
    width = checked[0].shape[1] if n_features is None else n_features
    for index, bag in enumerate(checked):
        if bag.shape[1] != width:
            raise DataError(
                f"The bag at index {index} has {bag.shape[1]} features, where {width} are expected."
            )
    return NamedBags(checked, source.names) if isinstance(source, NamedBags) else checked


class NamedBags(list[Array]):
    """A list of bags that keeps what a message calls them, through scaling and selection."""

    def __init__(self, bags: Iterable[Array], names: list[str]) -> None:
        super().__init__(bags)
        self.names = names


def bag_names(bags: Bags) -> list[str]:
    """Return what a message calls each bag: its id if it has one, and otherwise its index."""
    return bags.names if isinstance(bags, NamedBags) else [f"the bag at index {i}" for i in range(len(bags))]


def take(bags: Bags, positions: Array) -> Bags:
    """Return the bags at some positions, with their names."""
    names = bag_names(bags)
    return NamedBags((bags[i] for i in positions), [names[i] for i in positions])


def _check_bag(bag: Any, index: int) -> Array:
    name = f"The bag at index {index}"
    try:
        matrix = np.asarray(bag.toarray() if hasattr(bag, "toarray") else bag, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise DataError(f"{name} is not a table of numbers: {error}") from None
    if matrix.size == 0:
        raise DataError(f"{name} is empty. A bag needs at least one instance and one feature.")
    if matrix.ndim != 2:
        raise DataError(
            f"{name} has shape {matrix.shape}, but a bag is a 2-D table of instances by features."
        )
    if not np.abs(matrix).max() <= _LARGEST:
        row, column = np.argwhere(~(np.abs(matrix) <= _LARGEST))[0]
        fault = (
            f"a value not between ±{_LARGEST:g}"
            if np.isfinite(matrix[row, column])
            else "a missing or infinite value"
        )
        raise DataError(f"{name} has {fault} in row {row}, column {column} (from 0).")
    return matrix


def reusable(bags: Any) -> Any:
    return list(bags) if isinstance(bags, Iterator) else bags


def is_named(bag: Any) -> bool:
    return isinstance(bag, pd.DataFrame) and all(isinstance(name, str) for name in bag)


def names_of(bags: Any) -> list[str]:
    """Return a BagSet's own feature names, or the first DataFrame's, if they can tell the features apart."""
    if isinstance(bags, BagSet):
        numbered = [f"x{number + 1}" for number in range(bags.n_features)]
        names = [] if bags.feature_names == numbered else bags.feature_names
    else:
        names = next(map(list, filter(is_named, bags)), []) if isinstance(bags, Iterable) else []
    return names if len(set(names)) == len(names) else []


def by_name(bags: Any, names: list[str]) -> Any:
    """Return the bags with their features in the order of ``names``, wherever they have just those."""
    if (
        isinstance(bags, BagSet)
        and bags.feature_names != names
        and sorted(bags.feature_names) == sorted(names)
    ):
        order = [bags.feature_names.index(name) for name in names]
        return replace(bags, bags=[bag[:, order] for bag in bags], feature_names=names)
    if not (names and isinstance(bags, Iterable) and any(map(is_named, bags))):
        return bags
    return [bag[names] if is_named(bag) and sorted(bag) == sorted(names) else bag for bag in bags]


def check_labels(labels: ArrayLike | None, n_bags: int) -> Array:
    """Return one label a bag, all of one kind, or raise a DataError."""
    if labels is None:
        raise DataError("The bags have no labels, and this needs one for each bag.")
    return check_per_bag(labels, n_bags, "label")


def check_per_bag(values: ArrayLike, n_bags: int, what: str) -> Array:
    """Return one value a bag, all of one kind, or raise a DataError."""
    checked = np.asarray(values)
    if checked.shape not in {(n_bags,), (n_bags, 1)}:
        raise DataError(f"Expected one {what} for each of {n_bags} bags, but got shape {checked.shape}.")
    checked = checked.ravel()
    missing = np.flatnonzero(pd.isna(checked))
    if missing.size:
        raise DataError(f"The bag at index {missing[0]} has no {what}.")
    # scikit-learn's metrics refuse object arrays of numbers, and mixed kinds cannot be sorted.
    return np.array(checked.tolist()) if checked.dtype == object else checked


def _check_bag_table(table: pd.DataFrame | None, n_bags: int) -> pd.DataFrame | None:
    if table is None:
        return None
    if len(table := pd.DataFrame(table)) != n_bags:
        raise DataError(f"The bag table has {len(table)} rows for {n_bags} bags.")
    return table.reset_index(drop=True)


def check_per_instance(values: Iterable[ArrayLike] | None, bags: Bags, what: str) -> list[Array] | None:
    """Return one array a bag with one value an instance, or raise a DataError."""
    if values is None:
        return None
    arrays = [np.asarray(value) for value in values]
    if [array.shape for array in arrays] != [(len(bag),) for bag in bags]:
        raise DataError(f"The {what} must be one array a bag, with one value for each of its instances.")
    return arrays


def check_name(name: Any, known: Iterable[Any], what: str) -> Any:
    """Return one of the known choices, or raise a ValueError that lists them."""
    if name not in list(known):
        raise ValueError(f"Unknown {what} {name!r}. Choose from {', '.join(map(str, known))}.")
    return name


def check_at_least(value: float, least: int, name: str) -> None:
    if not value >= least:
        raise ValueError(f"{name} must be at least {least}, not {value!r}.")


def _names(given: Sequence[Any] | None, count: int, prefix: str, what: str, of: str) -> list[str]:
    if given is None or len(given) == 0:
        return [f"{prefix}{number}" for number in range(1, count + 1)]
    if len(given) != count:
        raise DataError(f"There are {len(given)} {what} for {count} {of}.")
    return [str(name) for name in given]


def bag_sizes(bags: Bags) -> Array:
    return np.array([len(bag) for bag in bags])


def stack(bags: Bags) -> tuple[Array, Array]:
    """Return all instances in one matrix, and the row where each bag starts, ready for ``ufunc.reduceat``."""
    sizes = bag_sizes(bags)
    return np.concatenate(bags), np.cumsum(sizes) - sizes


def unstack(values: Array, bags: Bags) -> list[Array]:
    """Cut one value (or row) an instance back into one array a bag."""
    return np.split(values, np.cumsum(bag_sizes(bags))[:-1])


def part(progress: Progress | None, start: float, end: float) -> Progress | None:
    """Return the progress of a step that takes the whole job from ``start`` to ``end``."""
    return None if progress is None else lambda share: progress(start + share * (end - start))
