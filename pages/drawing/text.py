"""Text for sentences and figures. Whatever came from a user's file passes through here, and stays text."""

import html
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_letters, digits
from typing import Any

from markupsafe import Markup

from pages.drawing.theme import DARK


def sentence(template: str, *values: Any, **named: Any) -> Markup:
    """``str.format`` on our own HTML, with every value escaped.

    >>> print(sentence("Bag <b>{}</b> scores {:.1f}.", "<i>", 0.25))
    Bag <b>&lt;i&gt;</b> scores 0.2.
    """
    return Markup(template).format(*values, **named)


def coloured(text: Any, colour: str) -> Markup:
    """Words in the colour of what they name, so that a sentence serves as the legend."""
    return sentence('<b style="color:light-dark({},rgb({}))">{}</b>', colour, DARK[colour[4:-1]], text)


def plain(text: Any, longest: int = 40) -> str:
    """Text for a legend, an axis or a tooltip, where Plotly would render tags and links.

    >>> plain("<b>x</b>")
    '&lt;b&gt;x&lt;/b&gt;'
    """
    return html.escape(shortened(text, longest), quote=False)


def shortened(text: Any, longest: int) -> str:
    """Names mostly differ at their ends, so the middle goes.

    >>> shortened("Patient-sample-0042", 12)
    'Patie…e-0042'
    """
    whole, end = str(text), max(longest, 3) // 2
    return whole if len(whole) <= longest else f"{whole[: max(longest - end - 1, 1)]}…{whole[-end:]}"


def short_names(names: Sequence[str], longest: int = 14) -> list[str]:
    """Long names lose the words that all of them begin or end with. Any that are then alike get a number.

    >>> short_names(["Patient-sample-0042-left.csv", "Patient-sample-0107-left.csv"])
    ['…0042…', '…0107…']
    """
    if max(map(len, names)) <= longest:
        return list(names)

    def common(texts: Sequence[str]) -> int:
        alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
        return len("".join(letters[0] for letters in alike).rstrip(ascii_letters + digits)) * (len(texts) > 1)

    start = common(names)
    end = common([name[start:][::-1] for name in names])
    cores = ["…" * bool(start) + name[start : len(name) - end] + "…" * bool(end) for name in names]
    short = [shortened(core, longest) for core in cores]
    counts = Counter(short)
    return [name if counts[name] == 1 else f"{name} ({place})" for place, name in enumerate(short, 1)]


def tinted(latex: str, colour: str) -> str:
    """Part of a formula, in the colour of what it stands for."""
    return rf"\htmlStyle{{color:{colour}}}{{{latex}}}"


def number(value: float, digits: int = 3) -> str:
    """Significant digits, with a power of ten only for the very large and the very small.

    >>> number(12345.6), number(-2 / 3), number(2e-7)
    ('12,346', '−0.667', '2e−07')
    """
    whole = 10**digits - 0.5 <= abs(value) < 1e9
    return (f"{value:,.0f}" if whole else f"{value + 0:.{digits}g}").replace("-", "−")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "bag"), counted(1200, "bag"), counted(2, "class", "classes")
    ('1 bag', '1,200 bags', '2 classes')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
