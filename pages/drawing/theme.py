"""Colours and marker shapes. Figures use the light colours, and the browser swaps them in a dark theme."""

from dataclasses import dataclass

DARK: dict[str, str] = {}
"""Each light colour's counterpart, both as "r,g,b"."""


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return f"rgb({light})"


PAPER = _colour("255,255,255", "14,17,23")
INK = _colour("33,37,48", "240,242,246")
MUTED = _colour("108,115,128", "160,167,180")
INSTANCE = _colour("84,91,106", "190,196,208")
"""An instance has no label, and so no colour."""
FAINT = _colour("190,195,204", "84,91,104")
GRID = _colour("232,234,239", "38,43,54")

# Hues after Okabe and Ito, which stay apart under the common forms of colour blindness.
POSITIVE = _colour("217,110,0", "255,159,46")
NEGATIVE = _colour("0,114,178", "86,180,233")
GREEN = _colour("0,140,100", "46,204,153")
PURPLE = _colour("170,68,153", "226,140,210")
GOLD = _colour("176,140,0", "240,228,66")
SKY = _colour("50,160,200", "150,220,245")
INDIGO = _colour("68,50,160", "158,146,255")
RED = _colour("190,30,60", "255,110,130")
OLIVE = _colour("110,120,30", "180,195,90")
BROWN = _colour("130,85,50", "205,160,120")
PINK = _colour("225,90,150", "255,175,205")
LIME = _colour("100,170,20", "170,240,90")
TEAL = _colour("0,95,105", "70,175,185")
PLUM = _colour("100,30,90", "185,110,175")

BAG_A, BAG_B = GREEN, PURPLE
"""Two chosen bags, which may be of the same class."""

SHADE = "rgb(132,120,240)"
"""The colour of a shaded image, which suits both themes."""
SHADES = [[0, _colour("250,250,253", "20,23,32")], [1, _colour("52,40,120", "208,200,255")]]
"""A colour scale from the page's own tone to the strongest contrast."""

_GROUP_COLOURS = (GREEN, PURPLE, GOLD, INDIGO, RED, SKY, OLIVE, BROWN)
_GROUP_SYMBOLS = (
    "square",
    "diamond",
    "triangle-up",
    "x",
    "triangle-down",
    "star",
    "pentagon",
    "hexagon",
    "bowtie",
)


@dataclass(frozen=True)
class Style:
    """How one class, concept or cluster looks. ``name`` is raw text."""

    name: str
    colour: str
    symbol: str


def group_style(number: int, name: str) -> Style:
    """Return the look of a concept, a cluster or one of many classes. It is never orange or blue."""
    return Style(
        name, _GROUP_COLOURS[number % len(_GROUP_COLOURS)], _GROUP_SYMBOLS[number % len(_GROUP_SYMBOLS)]
    )


def fade(colour: str, opacity: float) -> str:
    """Make a colour translucent.

    >>> fade(NEGATIVE, 0.25)
    'rgba(0,114,178,0.25)'
    """
    return f"rgba({colour[4:-1]},{opacity:.3g})"


_AXIS = {
    "gridcolor": GRID,
    "linecolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 6, "font": {"size": 14, "color": MUTED}},
    "tickfont": {"size": 13, "color": MUTED},
}

TEMPLATE = {
    "layout": {
        "font": {"family": '"Source Sans", "Source Sans Pro", sans-serif', "size": 14, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "colorway": list(_GROUP_COLOURS),
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": FAINT, "font": {"color": INK, "size": 14}},
        "modebar": {"bgcolor": fade(PAPER, 0.7), "color": MUTED, "activecolor": INK, "orientation": "v"},
        "title": {
            "font": {"size": 15, "weight": 600},
            "x": 0,
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 6, "l": 4},
        },
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "font": {"size": 14},
            "bgcolor": fade(PAPER, 0),
            "itemsizing": "constant",
        },
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}
