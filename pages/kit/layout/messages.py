"""Sentences, small tables and notices on a page, with users' text kept as text."""

import re
from typing import Any

import streamlit as st

from pages.drawing.text import sentence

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
    """Write the one sentence that says what a page shows. The arguments are those of ``sentence``."""
    st.html(sentence('<p class="mil-say">{}</p>', sentence(template, *values, **named)))
