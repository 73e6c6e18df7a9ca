"""Text for sentences and figures. Whatever came from a user's file passes through here, and stays text."""

import html
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_letters, digits
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from markupsafe import Markup

from pages.drawing.theme import DARK

_RAISED = str.maketrans("0123456789.-", "⁰¹²³⁴⁵⁶⁷⁸⁹·⁻", ",")
_SMALLEST = 12
"""A text shrinks to this size before it loses letters."""
_SHORTEST = 12
"""A name that is cut to fewer letters than this tells nothing."""


def sentence(template: str, *values: Any, **named: Any) -> Markup:
    """Format our own HTML as ``str.format`` does, with every value escaped.

    >>> print(sentence("Bag <b>{}</b> scores {:.1f}.", "<i>", 0.25))
    Bag <b>&lt;i&gt;</b> scores 0.2.
    """
    return Markup(template).format(*values, **named)


def coloured(text: Any, colour: str) -> Markup:
    """Set words in the colour of what they name, so that a sentence serves as the legend."""
    return sentence('<b style="color:light-dark({},rgb({}))">{}</b>', colour, DARK[colour[4:-1]], text)


def plain(text: Any, longest: int = 40) -> str:
    """Escape text for a legend, an axis or a tooltip, where Plotly would render tags and links.

    >>> plain("<b>x</b>")
    '&lt;b&gt;x&lt;/b&gt;'
    """
    return html.escape(shortened(text, longest), quote=False)


def shortened(text: Any, longest: int) -> str:
    """Cut the middle out of a long name, since names mostly differ at their ends.

    >>> shortened("Patient-sample-0042", 12)
    'Patie…e-0042'
    """
    whole, end = str(text), max(longest, 3) // 2
    return whole if len(whole) <= longest else f"{whole[: max(longest - end - 1, 1)]}…{whole[-end:]}"


def short_names(names: Sequence[str], longest: int = 32) -> list[str]:
    """Long names lose the words that all of them begin or end with. Any that are then alike get a number.

    >>> short_names(["Patient-sample-0042-left.csv", "Patient-sample-0107-left.csv"], 14)
    ['…0042…', '…0107…']
    """
    if max(map(len, names)) <= longest or len(names) == 1:
        return [shortened(name, longest) for name in names]

    def common(texts: Sequence[str]) -> int:
        alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
        return len("".join(letters[0] for letters in alike).rstrip(ascii_letters + digits))

    start = common(names)
    end = common([name[start:][::-1] for name in names])
    before, after = "…" if start else "", "…" if end else ""
    cores = [before + name[start : len(name) - end] + after for name in names]
    short = [shortened(core, longest) for core in cores]
    counts = Counter(short)
    return [name if counts[name] == 1 else f"{name} ({place})" for place, name in enumerate(short, 1)]


def tinted(latex: str, colour: str) -> str:
    """Set a part of a formula in the colour of what it stands for."""
    return rf"\htmlStyle{{color:{colour}}}{{{latex}}}"


def number(value: float, digits: int = 3) -> str:
    """Write significant digits, with a power of ten only for the very large and the very small.

    >>> number(12345.6), number(-2 / 3), number(2e-5), number(3.5e-35)
    ('12,346', '−0.667', '0.00002', '3.5 × 10⁻³⁵')
    """
    size = abs(value)
    if 10**digits - 0.5 <= size < 1e12 or (1000 <= size < 1e12 and value % 1 == 0):
        return f"{value:,.0f}".replace("-", "−")
    written, _, power = f"{value + 0:.{digits}g}".partition("e")
    if power and 1e-6 <= size < 1:
        written = np.format_float_positional(float(f"{written}e{power}"))
    elif power:
        written += f" × 10{raised(int(power))}"
    return written.replace("-", "−").replace("inf", "∞")


def raised(exponent: int | str) -> str:
    """Write an exponent in superscript.

    >>> raised(-12)
    '⁻¹²'
    """
    return str(exponent).translate(_RAISED)


def latex_number(value: float, digits: int = 3) -> str:
    """Write a number for a formula."""
    return number(value, digits).replace("−", "-").replace(",", "{,}")


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Estimate how wide the browser sets a text in the product's font, erring on the wide side."""
    return size * (1.06 if bold else 1) * sum(map(_letter_width, text))


def fitted(text: str, room: float, size: float, bold: bool = False) -> tuple[str, float]:
    """Return a text and a size that fit the room. It shrinks first, and goes if only a stump would stay.

    >>> fitted("Central African Republic", 90, 16), fitted("Central African Republic", 30, 16)
    (('Central…epublic', 12), ('', 12))
    """
    size = min(size, max(room / (text_width(text, 1, bold) or 1), min(_SMALLEST, size)))
    for length in range(int(min(len(text), 5 * room / size + 1)), min(len(text), _SHORTEST) - 1, -1):
        if text_width(short := shortened(text, length), size, bold) <= room + 0.01:
            return short, size
    return "", size


def _letter_width(letter: str) -> float:
    if letter in " .,:;'|!ijlI()[]ftr-":
        return 0.22 if letter in " '" else 0.34 if letter in "ftr-()[]" else 0.27
    if letter in "mwMW%@…" or east_asian_width(letter) in "WF":
        return 0.82 if letter.isascii() else 1
    return 0.61 if letter.isupper() else 0.38 if letter in "₀₁₂₃₄₅₆₇₈₉" else 0.52


def in_a_list(parts: Sequence[Any], kind: type[str] = str) -> str:
    """Join parts as a sentence lists them. With the ``kind`` Markup, plain parts are escaped.

    >>> in_a_list("ABC"), in_a_list("A")
    ('A, B and C', 'A')
    """
    return kind(" and ").join([kind(", ").join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun.

    >>> counted(1, "bag"), counted(1200, "bag"), counted(2, "class", "classes")
    ('1 bag', '1,200 bags', '2 classes')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
