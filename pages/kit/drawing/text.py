"""Text for sentences and figures. Whatever came from a user's file passes through here, and stays text."""

import html
from typing import Any

from markupsafe import Markup

from pages.kit.drawing.theme import DARK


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
    whole = str(text)
    return html.escape(whole if len(whole) <= longest else whole[: longest - 1] + "…", quote=False)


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
