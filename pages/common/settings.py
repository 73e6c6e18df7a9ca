"""Typed settings, and the one place where they are read from the text of a link and written back to it.

A page's settings are a frozen dataclass. A field's name is its name in a link, its type says how the text is
read, and ``Annotated`` adds the rules below.
"""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, TypeVar, get_args, get_origin

from pages.drawing import Study

LARGEST_SEED = 999_999
LAST_FRAME = 9999
GENERATOR_SETTINGS = ("bags", "m", "alpha", "size", "spread", "separation", "digit")
SOURCE_SETTINGS = ("data", "upload", *GENERATOR_SETTINGS, "sample", "seed")
"""These say which bags there are, before any edits."""
PLOT_SETTINGS = ("scale", "x", "y")
"""These say where an instance is drawn."""
DATA_SETTINGS = (*SOURCE_SETTINGS, *PLOT_SETTINGS, "edits", "positive")
NOT_IN_LINKS = "not in links"
"""Marks a field that is filled in by the caller of a scene."""
_SWITCH = {"1": True, "true": True, "0": False, "false": False}


@dataclass(frozen=True)
class Between:
    """A number outside these bounds is moved to the nearer one."""

    low: float
    high: float = math.inf


@dataclass(frozen=True, eq=False)
class OneOf:
    """Any other text gives the default."""

    options: Collection[str]


class ResetBy:
    """The setting returns to its default when the visitor changes one of these, which give it its meaning."""

    def __init__(self, *names: str) -> None:
        self.names = names


Position: TypeAlias = Annotated[int | None, Between(1), ResetBy(*SOURCE_SETTINGS)]
"""Something in the data, such as a bag, counted from 1. None leaves the choice to the scene."""
Place: TypeAlias = Annotated[tuple[float, ...], ResetBy(*SOURCE_SETTINGS, *PLOT_SETTINGS)]
"""Coordinates in the picture of the data."""


@dataclass(frozen=True)
class Settings:
    """The settings that every page has: which scene is open, and which data it shows."""

    scene: str = ""
    frame: Annotated[int | None, Between(1, LAST_FRAME)] = None
    data: str = ""
    upload: str = ""
    bags: int | None = None
    m: int | None = None
    alpha: float | None = None
    size: int | None = None
    spread: float | None = None
    separation: float | None = None
    digit: int | None = None
    sample: Annotated[int | None, Between(2)] = None
    seed: Annotated[int, Between(0, LARGEST_SEED)] = 0
    edits: str = ""
    scale: Annotated[str, OneOf(("auto", "standard", "none"))] = "auto"
    x: int | None = None
    y: int | None = None
    positive: str = ""
    moves: Annotated[tuple[str, ...], ResetBy(*SOURCE_SETTINGS, "scene", "a", "b", "matrix")] = ()
    """The student's choices in the picture."""
    edit: Annotated[str, ResetBy("scene")] = "move"
    """The tool for what-if edits."""
    is_example: Annotated[bool, NOT_IN_LINKS] = False
    """Whether the data is the page's own example, since the visitor has chosen none."""


@dataclass(frozen=True)
class BagSettings(Settings):
    """The settings of a page on which one bag is picked."""

    bag: Position = None

    def bag_in(self, study: Study, default: int = 0) -> int:
        """Return the index of the picked bag."""
        return index_of(self.bag, len(study.data), default)


S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class _Rule:
    field: str
    kind: Any
    between: Between
    one_of: OneOf | None
    reset_by: tuple[str, ...]

    def read(self, text: str) -> Any:
        if get_origin(self.kind) is tuple:
            parts = [self._read_one(get_args(self.kind)[0], part) for part in filter(None, text.split(","))]
            return tuple(parts)
        return self._read_one(self.kind, text)

    def _read_one(self, kind: type, text: str) -> Any:
        options = self.one_of.options if self.one_of else _SWITCH if kind is bool else None
        text = text.lower() if kind is bool else text
        if options is not None and text not in options:
            raise ValueError(f"Choose from {', '.join(options)}.")
        if kind in (str, bool):
            return _SWITCH[text] if kind is bool else text
        with suppress(ValueError):
            if math.isfinite(value := float(text)):
                return kind(min(max(value, self.between.low), self.between.high))
        raise ValueError("It takes a number.")


def rules_of(kind: type[Settings]) -> dict[str, _Rule]:
    """Return the rules of a class of settings, by their names in a link."""
    rules = {}
    for field in fields(kind):
        hint, *extras = get_args(field.type) if get_origin(field.type) is Annotated else (field.type,)
        if NOT_IN_LINKS in extras:
            continue
        if isinstance(hint, UnionType):
            hint = next(each for each in get_args(hint) if each is not NoneType)
        given = {type(extra): extra for extra in extras}
        between, reset_by = given.get(Between, Between(-math.inf)), given.get(ResetBy, ResetBy())
        # A field that is named after a keyword, such as ``from``, ends in an underscore.
        rules[field.name.rstrip("_")] = _Rule(field.name, hint, between, given.get(OneOf), reset_by.names)
    return rules


def read_settings(kind: type[S], texts: Mapping[str, str], strict: bool = False) -> S:
    """Turn the texts of a link into settings. What makes no sense is ignored, unless ``strict`` is set.

    >>> read_settings(Settings, {"seed": "-3", "scale": "large", "alpha": "0.5"}) == Settings(alpha=0.5)
    True
    """
    rules, values = rules_of(kind), {}
    for name, text in texts.items():
        try:
            if name not in rules:
                raise ValueError(f"The settings are {', '.join(sorted(rules))}.")
            values[rules[name].field] = rules[name].read(text)
        except ValueError as error:
            if strict:
                raise ValueError(f"{name}={text!r} is no setting of this page. {error}") from None
    return kind(**values)


def changes(before: S, after: S) -> dict[str, Any]:
    """Return the settings that differ, by their names in a link, with their new values."""
    values = {
        name: (getattr(before, rule.field), getattr(after, rule.field))
        for name, rule in rules_of(type(after)).items()
    }
    return {name: None if new in ("", ()) else new for name, (old, new) in values.items() if new != old}


def as_text(value: Any) -> str:
    """Write a value as a link holds it.

    >>> as_text(True), as_text(0.1 + 0.2), as_text(15.0), as_text(["a", "b"])
    ('1', '0.3', '15', 'a,b')
    """
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def as_texts(settings: Mapping[str, Any]) -> dict[str, str]:
    """Write each of the values as a link holds it."""
    return {name: as_text(value) for name, value in settings.items()}


def index_of(position: int | None, count: int, default: int = 0) -> int:
    """Turn a setting that counts from 1 into an index among ``count`` things.

    >>> index_of(3, 10), index_of(99, 10), index_of(None, 10)
    (2, 9, 0)
    """
    return min(default if position is None else position - 1, count - 1)


def significant(values: Collection[float], digits: int = 5) -> tuple[float, ...]:
    """Round the coordinates of a click, since more digits would only lengthen the link."""
    return tuple(float(f"{value:.{digits}g}") for value in values)
