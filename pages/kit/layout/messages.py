"""Sentences, small tables and notices on a page, with users' text kept as text."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from pages.drawing.text import number, sentence
from pages.kit.settings import view

_WORD_JOINER = "\u2060"


class PageStop(Exception):
    """Ends the page, but not the frame around it as ``st.stop`` would."""


def md(text: Any) -> str:
    r"""Text for anything that renders Markdown: labels, captions, messages, radio options and tables.

    >>> print(md("![](x) =1+1"))
    \!\[\]\(x\) \=1\+1
    """
    # Links, emoji and arrows are found after escapes are undone, so their patterns are broken up as well.
    unlinked = re.sub(
        r"(:(?=[^\s])|@|www(?=\.)|<(?=[-=])|>(?==)|-(?=[->]))", rf"\1{_WORD_JOINER}", str(text), flags=re.I
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(unlinked.split()))


def say(template: str, *values: Any, **named: Any) -> None:
    """The one sentence that says what a picture shows. It takes what ``sentence`` takes."""
    _show(sentence('<p class="mil-say">{}</p>', sentence(template, *values, **named)))


def tabulate(table: pd.DataFrame, form: Callable[[float], str] = number) -> None:
    """A few numbers, as text that grows with the page. ``st.dataframe`` keeps its size when presenting."""
    _show(table.to_html(classes="mil-table", border=0, index_names=False, float_format=form))


def _show(html: str) -> None:
    view.run().said.append((len(view.run().stages), str(html)))
    st.html(html)


def unsuited(reason: str, offer: str = "", **settings: Any) -> NoReturn:
    """End the page: say why the data does not suit it, and offer a view that does."""
    st.info(md(reason), icon=":material/info:")
    if offer:
        st.button(md(offer), key="offer", type="primary", on_click=view.show, args=(settings,))
    raise PageStop
