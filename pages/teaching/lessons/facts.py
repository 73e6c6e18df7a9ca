"""How a lesson refers to a page's numbers, in its text and in its claims. Nothing here is run as code."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from markupsafe import Markup, escape

from milcore.bags import Array, DataError
from pages.drawing.text import number

Facts: TypeAlias = Mapping[str, Any]
"""A page's facts by name. Those from before the step's change begin with "before."."""
Value: TypeAlias = float | bool | str

_SUMMARIES: dict[str, Callable[[Array], Any]] = {
    "min": np.min,
    "max": np.max,
    "sum": np.sum,
    "count": len,
    "last": lambda values: values[-1],
    "least_rise": lambda values: np.diff(values).min(),
}
_FORMATS: dict[str, Callable[[float], str]] = {
    "": number,
    "auc": lambda value: f"{100 * value:.0f}",
    "percent": lambda value: f"{100 * value:.0f}\u00a0%",
    **{str(digits): partial(number, digits=digits) for digits in range(1, 7)},
}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_PLACEHOLDER = re.compile(r"\{([^{}:]*):?([^{}]*)\}")


class MissingFact(DataError):
    """The page did not give what a lesson refers to."""


@dataclass(frozen=True)
class Reference:
    """Such as ``auc``, ``before.auc``, ``scales[2]`` or ``max(dial_aucs)``. Positions count from 1."""

    written: str
    name: str
    positions: tuple[int, ...]
    summary: str | None

    @classmethod
    def parse(cls, written: str) -> "Reference":
        call = re.fullmatch(r"(\w+)\((.*)\)", written)
        if call and call[1] not in _SUMMARIES:
            raise DataError(f"“{call[1]}” is not one of {', '.join(_SUMMARIES)}.")
        parts = re.fullmatch(r"((?:before\.)?[a-z]\w*)((?:\[[1-9]\d{0,5}\])*)", call[2] if call else written)
        if not parts:
            raise DataError(f"“{written}” does not name a fact, as auc, before.auc and scales[2] do.")
        positions = tuple(int(position) - 1 for position in re.findall(r"\d+", parts[2]))
        return cls(written, parts[1], positions, call[1] if call else None)

    def value(self, facts: Facts) -> Value:
        if facts.get(self.name) is None:
            raise MissingFact(f"The page gives no fact “{self.name}” in this view.")
        try:
            found = np.asarray(facts[self.name])[self.positions]
            return np.asarray(_SUMMARIES[self.summary](found) if self.summary else found).item()
        except (IndexError, TypeError, ValueError):
            raise MissingFact(f"“{self.written}” is not a single value in this view.") from None

    def number(self, facts: Facts) -> float:
        value = self.value(facts)
        if not isinstance(value, int | float) or math.isnan(value):
            raise MissingFact(f"“{self.written}” is not a number in this view.")
        return value


@dataclass(frozen=True)
class Text:
    """Plain text with ``{fact}`` or ``{fact:format}`` for live numbers, and ``**bold**``."""

    words: tuple[str, ...]
    references: tuple[Reference, ...]
    formats: tuple[str, ...]

    @classmethod
    def parse(cls, written: str) -> "Text":
        parts = _PLACEHOLDER.split(" ".join(written.split()))
        if re.search(r"[{}]", "".join(parts[::3])):
            raise DataError("A brace is not closed, or not opened.")
        if unknown := set(parts[2::3]) - set(_FORMATS):
            raise DataError(f"“{min(unknown)}” is not a format. Use auc, percent, or 1 to 6 for the digits.")
        return cls(tuple(parts[::3]), tuple(map(Reference.parse, parts[1::3])), tuple(parts[2::3]))

    def html(self, facts: Facts) -> Markup:
        """Fill the facts in, and return the text as HTML.

        >>> print(Text.parse("**AUC {auc:auc}** <i>").html({"auc": 0.874}))
        <b>AUC 87</b> &lt;i&gt;
        """
        text = self.words[0]
        for reference, form, words in zip(self.references, self.formats, self.words[1:], strict=True):
            is_text = not form and isinstance(reference.value(facts), str | bool)
            text += f"{reference.value(facts) if is_text else _FORMATS[form](reference.number(facts))}{words}"
        return Markup(re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(text))))


@dataclass(frozen=True)
class Side:
    """A constant, or factor × fact + offset."""

    term: Reference | Value
    factor: float = 1
    offset: float = 0

    @classmethod
    def parse(cls, written: str) -> "Side":
        if re.fullmatch(_NUMBER, written):
            return cls(float(written))
        if written in ("true", "false"):
            return cls(written == "true")
        if quoted := re.fullmatch(r"'([^']*)'", written):
            return cls(quoted[1])
        parts = re.fullmatch(rf"(?:({_NUMBER}) ?\* ?)?(.*?)(?: ?([+-]) ?({_NUMBER}))?", written)
        factor, name, sign, offset = parts.groups() if parts else (None, written, None, None)
        return cls(Reference.parse(name), float(factor or 1), float(offset or 0) * (-1 if sign == "-" else 1))

    def value(self, facts: Facts) -> Value:
        if not isinstance(self.term, Reference):
            return self.term
        if (self.factor, self.offset) == (1, 0):
            return self.term.value(facts)
        return self.factor * self.term.number(facts) + self.offset


@dataclass(frozen=True)
class Claim:
    """One comparison.

    >>> Claim.parse("auc > before.auc + 0.15").holds({"auc": 0.9, "before.auc": 0.6})
    True
    """

    written: str
    left: Side
    relation: str
    right: Side

    @classmethod
    def parse(cls, written: str) -> "Claim":
        parts = re.split(r" ?(<=|>=|==|!=|<|>) ?", " ".join(written.split()))
        if len(parts) != 3:
            raise DataError(f"“{written}” is not one comparison with <, <=, >, >=, == or !=.")
        claim = cls(written, Side.parse(parts[0]), parts[1], Side.parse(parts[2]))
        if not claim.references:
            raise DataError(f"“{written}” names no fact.")
        return claim

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(side.term for side in (self.left, self.right) if isinstance(side.term, Reference))

    def holds(self, facts: Facts) -> bool:
        left, right = self.left.value(facts), self.right.value(facts)
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            return self.relation == ("==" if left == right else "!=")
        if math.isnan(left) or math.isnan(right):
            return False
        if math.isclose(left, right, rel_tol=1e-9):
            return self.relation in ("==", "<=", ">=")
        return _ORDERS[self.relation](left, right) if self.relation in _ORDERS else self.relation == "!="
