"""The parts of an HTML file that stands alone. Only ``Markup`` is taken as HTML, and all else stays text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from pages.drawing import Figure, Frame
from pages.drawing.svg import to_svg
from pages.drawing.text import sentence
from pages.drawing.theme import GRID, INK, MUTED, TEMPLATE

# The browser itself then refuses any request. Plotly's WebGL traces need eval.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "showTips": False, "responsive": True}

# Figures are not drawn again for the printer, so the screen has the width of the paper.
_STYLE = f"""
@page {{ margin: 14mm; }}
body {{ max-width: 680px; margin: 2rem auto; padding: 0 1rem; color: {INK}; background: white; }}
body {{ font: 15px/1.45 sans-serif; overflow-wrap: anywhere; print-color-adjust: exact; }}
h1 {{ margin-bottom: 0; font-size: 1.7rem; }}
h2 {{ margin: 1.8rem 0 0.5rem; font-size: 1.25rem; border-bottom: 2px solid {GRID}; }}
h2, h3 {{ break-after: avoid; }}
h3 {{ margin: 1rem 0 0; font-size: 1rem; }}
table {{ width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 0.2rem 0.5rem; text-align: left; vertical-align: top; border-bottom: 1px solid {GRID}; }}
th {{ overflow-wrap: normal; }}
td.text {{ min-width: 4.5em; }}
th[scope=row] {{ width: 25%; }}
.number {{ text-align: right; }}
td.number {{ white-space: nowrap; }}
.aside {{ color: {MUTED}; font-size: 0.9rem; }}
figure {{ margin: 1rem 0; }}
figure > svg {{ max-height: 420px; }}
figure, tr, li {{ break-inside: avoid; }}
@media print {{ body {{ margin: 0 auto; padding: 0; }} }}
"""
_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title><style>{style}</style><script>{plotly}</script></head>
<body><h1>{title}</h1>
{body}
</body></html>"""


def document(title: str, parts: Iterable[Markup]) -> str:
    own = {"policy": Markup(_POLICY), "style": Markup(_STYLE), "plotly": Markup(get_plotlyjs())}
    return str(sentence(_PAGE, title=title, body=Markup("\n").join(parts), **own))


def heading(text: str) -> Markup:
    return sentence("<h2>{}</h2>", text)


def paragraph(text: str, aside: bool = False) -> Markup:
    return sentence('<p class="aside">{}</p>' if aside else "<p>{}</p>", text)


def bullets(title: str, items: Sequence[str]) -> Markup:
    """Write a list under a small heading, or nothing if there are no items."""
    return sentence("<h3>{}</h3><ul>{}</ul>", title, _each("<li>{}</li>", items)) if items else Markup()


def facts(named: Mapping[str, Any]) -> Markup:
    """Write a table with a row for each name.

    >>> print(facts({"Bag": "<b>x</b>"}))
    <table><tr><th scope="row">Bag</th><td>&lt;b&gt;x&lt;/b&gt;</td></tr></table>
    """
    rows = [sentence('<tr><th scope="row">{}</th><td>{}</td></tr>', *pair) for pair in named.items()]
    return sentence("<table>{}</table>", Markup().join(rows))


def table(frame: pd.DataFrame, formats: Mapping[str, str] = {}) -> Markup:
    """Write a table. ``formats`` has a format such as ".1f" for each column of numbers."""

    def cell(tag: str, column: str, text: Any) -> Markup:
        return sentence('<{0} class="{1}">{2}</{0}>', tag, "number" if column in formats else "text", text)

    def row(values: Mapping[Any, Any]) -> Markup:
        texts = {c: format(v, formats[c]).replace("-", "−") if c in formats else v for c, v in values.items()}
        return Markup().join(cell("td", column, text) for column, text in texts.items())

    head = Markup().join(cell("th", column, column) for column in frame)
    body = _each("<tr>{}</tr>", map(row, frame.to_dict("records")))
    return sentence("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", head, body)


def picture(figure: Figure, caption: str = "") -> Markup:
    """Write a plot or a drawing, over its caption and its own notes."""
    drawn = Markup().join(map(to_svg, figure.get("panels", ())))
    if not drawn:
        themed = {"data": figure["data"], "layout": {"template": TEMPLATE, **figure["layout"]}}
        # Plotly writes < and > in its JSON as escapes, so no text can end the script.
        drawn = Markup(to_html(themed, _CONFIG, include_plotlyjs=False, full_html=False, validate=False))
    notes = Frame("", [figure]).footnote
    return sentence('<figure>{}<figcaption class="aside">{} {}</figcaption></figure>', drawn, caption, notes)


def _each(template: str, items: Iterable[Any]) -> Markup:
    return Markup().join(sentence(template, item) for item in items)
