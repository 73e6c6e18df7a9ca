"""The record of every decision that turns a table into bags."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Feature", "Plan"]

Missing: TypeAlias = Literal["error", "drop", "fill"]

NUMBER, CATEGORY, GAP = "number", "category", "gap"
DAYS_IN_BAG, DAYS_BEFORE, DAYS_SINCE_1970 = "days into the bag", "days before cut-off", "days since 1970"
TRANSFORM = re.compile(r"log|log1p|arcsinh(?:/(?=[\d.]*[1-9])\d+(?:\.\d+)?)?")
"""The names of transforms. "arcsinh/150" divides by 150 first, as cytometrists do."""
_FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "log": (np.log, np.exp),
    "log1p": (np.log1p, np.expm1),
    "arcsinh": (np.arcsinh, np.sinh),
}
_DETAIL = re.compile(rf"(.+) \(({TRANSFORM.pattern}|{DAYS_IN_BAG}|{DAYS_BEFORE}|{DAYS_SINCE_1970})\)")


@dataclass(frozen=True)
class Feature:
    """How one feature is made from a column of the file.

    Attributes
    ----------
    name : str
        Its name among the ``feature_names``, which says how it is made.
    column : str
        The column that it comes from.
    kind : str
        "number", "category", "gap", "days into the bag" or "days before cut-off".
    transform : str or None
        "log", "log1p", "arcsinh", or "arcsinh/150" and the like.
    category, against : str or None
        The value that counts as 1, and the other value where the column has just two.

    Examples
    --------
    >>> Feature("mass (log)", "mass", transform="log").undo([0.0]).tolist()
    [1.0]
    """

    name: str
    column: str
    kind: str = NUMBER
    transform: str | None = None
    category: str | None = None
    against: str | None = None

    @property
    def is_share(self) -> bool:
        """Whether it only marks rows with 1, so that its mean is their share."""
        return self.kind in (CATEGORY, GAP)

    def apply(self, values: ArrayLike) -> NDArray[Any]:
        """Turn values in the file's unit into those of the feature."""
        name, _, divisor = (self.transform or "").partition("/")
        return _FUNCTIONS[name][0](np.asarray(values) / float(divisor or 1)) if name else np.asarray(values)

    def undo(self, values: ArrayLike) -> NDArray[Any]:
        """Turn values of the feature back into the file's unit."""
        name, _, divisor = (self.transform or "").partition("/")
        return _FUNCTIONS[name][1](values) * float(divisor or 1) if name else np.asarray(values)

    @classmethod
    def readings(cls, name: str) -> Iterator["Feature"]:
        """Yield each way in which a feature of this name may have been made.

        >>> [(each.column, each.kind) for each in Feature.readings("colour=red")]
        [('colour=red', 'number'), ('colour', 'category')]
        """
        yield cls(name, name)
        if match := _DETAIL.fullmatch(name):
            column, detail = match.groups()
            yield cls(name, column, NUMBER, detail) if TRANSFORM.match(detail) else cls(name, column, detail)
        if name.endswith(" is missing"):
            yield cls(name, name.removesuffix(" is missing"), GAP)
        for sign in re.finditer("=", name):
            yield cls(name, name[: sign.start()], CATEGORY, category=name[sign.end() :])


@dataclass(frozen=True)
class Plan:
    """Every decision that turns a table into bags. A ``BagSet`` carries it, and new bags are read by it.

    Attributes
    ----------
    bag : tuple of str
        The columns that name a bag.
    bag_pattern, label, group, concept, positive, split, mixed_labels, missing, encode, as_of, dayfirst, \
decimal, encoding, part
        The arguments of ``read_bags``, as they were given or proposed.
    features : tuple of Feature
        How each feature is made.
    left_out : tuple of (str, str)
        Each column with no role, and the reason.
    spare_labels : tuple of (str, str)
        The ids and labels that the sheet has for other bags than these.

    Examples
    --------
    >>> print(Plan(bag=("name", "year"), label="damage", split=100.0))
    Bag: 'name' and 'year'
    Label: 'damage', positive above 100
    """

    bag: tuple[str, ...] = ()
    bag_pattern: str | None = None
    label: str | None = None
    group: str | None = None
    concept: str | None = None
    features: tuple[Feature, ...] = ()
    left_out: tuple[tuple[str, str], ...] = ()
    positive: str | None = None
    split: float | None = None
    mixed_labels: Literal["error", "any"] = "error"
    missing: Missing = "error"
    encode: bool | None = None
    as_of: str | None = None
    dayfirst: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    part: str | None = None
    spare_labels: tuple[tuple[str, str], ...] = ()

    @property
    def columns(self) -> list[str]:
        """The columns that the features are made from."""
        return list(dict.fromkeys(feature.column for feature in self.features))

    @property
    def dates(self) -> list[str]:
        """The columns of dates among them."""
        return [feature.column for feature in self.features if feature.kind.startswith("days")]

    def feature(self, name: str) -> Feature:
        """Return how the feature of this name is made. One that the plan lacks is a plain number."""
        return self._by_name.get(name) or Feature(name, name)

    @cached_property
    def _by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.features}

    def __str__(self) -> str:
        def joined(*parts: Any) -> str:
            return ", ".join(filter(None, parts))

        transformed = [f"{each.transform} of {each.column!r}" for each in self.features if each.transform]
        categories = dict.fromkeys(each.column for each in self.features if each.kind == CATEGORY)
        gaps = {"error": self.encode and "filled with medians, and marked", "drop": "rows are dropped"}
        bag, order = " and ".join(map(repr, self.bag)), "day first" if self.dayfirst else "month first"
        days = f"as days before {self.as_of}" if self.as_of else "as days since each bag's first"
        lines = {
            "Part": self.part and repr(self.part),
            "Bag": joined(bag, self.bag_pattern and f"the part {self.bag_pattern}"),
            "Label": joined(
                repr(self.label) if self.label else "none",
                self.positive and f"positive if {self.positive!r}",
                self.split is not None and f"positive above {self.split:g}",
                self.mixed_labels == "any" and "a bag is positive if any instance is",
            ),
            "Group": self.group and repr(self.group),
            "Instance label": self.concept and repr(self.concept),
            "Categories": joined(*map(repr, categories)),
            "Dates": self.dates and joined(*map(repr, self.dates), days, self.dayfirst is not None and order),
            "Transforms": joined(*transformed[:8], transformed[8:] and f"and {len(transformed) - 8:,} more"),
            "Gaps": gaps.get(self.missing, "filled with medians"),
            "Decimal mark": self.decimal and repr(self.decimal),
            "Text encoding": self.encoding,
        }
        return "\n".join(f"{title}: {text}" for title, text in lines.items() if text)
