"""A number as a student types it, and whether it is near enough."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from milcore.bags import DataError

_PLAIN = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?"
_FORMS: dict[str, Callable[..., float]] = {
    rf"({_PLAIN}) ?/ ?({_PLAIN})": lambda top, bottom: top / bottom,
    r"(\d+) (\d+) ?/ ?(\d+)": lambda whole, top, bottom: whole + top / bottom,
    rf"({_PLAIN})? ?[*·×]? ?(?:√|sqrt) ?\(? ?({_PLAIN}) ?\)?(?: ?/ ?({_PLAIN}))?": (
        lambda factor, square, bottom: factor * math.sqrt(square) / bottom
    ),
    rf"(?:exp|e ?\^) ?\(? ?({_PLAIN}) ?\)?": math.exp,
}


@dataclass(frozen=True)
class Typed:
    value: float
    rounding: float = 0.0
    """How far the number may be from the one that was rounded to give it."""

    def agrees_with(self, value: float, slack: float) -> bool:
        """Tell whether this is the value, but for a share ``slack`` that allows for rounding on the way."""
        return abs(self.value - value) <= max(self.rounding, slack * abs(value)) + 1e-12


def read_number(text: str) -> Typed:
    """Decimals with a point or a comma, percentages, fractions, multiples of square roots, powers of e.

    >>> [read_number(text).value for text in ("4,25", "17/4", "4 1/4", "4¼", "425 %", "2√16")]
    [4.25, 4.25, 4.25, 4.25, 4.25, 8.0]
    """
    spaced = re.sub(r"([¼-¾⅐-⅞])", r" \1", text.lower())
    tidy = " ".join(spaced.translate(str.maketrans(",−–", ".--", "=≈~")).split())
    tidy = re.sub(r"[¼-¾⅐-⅞]", lambda sign: unicodedata.normalize("NFKC", sign[0]).replace("⁄", "/"), tidy)
    if not tidy:
        raise DataError("Type your answer first.")
    if plain := re.fullmatch(rf"\+?({_PLAIN}) ?(%?)", tidy):
        return _decimal(Decimal(plain[1]).scaleb(-2 if plain[2] else 0))
    for pattern, function in _FORMS.items():
        if form := re.fullmatch(pattern, tidy):
            try:
                return Typed(function(*map(float, form.groups(default="1"))))
            except (ArithmeticError, ValueError):
                break
    raise DataError(f"“{text.strip()[:30]}” is not a number. Write it like 4.25, 4,25 or 17/4.")


def _decimal(number: Decimal) -> Typed:
    """Rounding needs two significant digits, or 4 would pass for 4.4."""
    _, digits, exponent = number.as_tuple()
    is_rounded = len(digits) >= 2
    return Typed(float(number), 0.5 * 10.0 ** int(exponent) if is_rounded else 0.0)
