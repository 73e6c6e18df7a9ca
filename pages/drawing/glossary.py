"""The lecture's terms beside the paper's and milcore's."""

import re
import tomllib
from dataclasses import astuple, dataclass
from pathlib import Path

from markupsafe import Markup

from pages.drawing.text import sentence


@dataclass(frozen=True)
class Term:
    page: str
    milcore: str
    meaning: str
    lecture: str = ""
    paper: str = ""


TERMS = [
    Term(page, **entry)
    for page, entries in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
    for entry in entries
]


def term(words: str, name: str = "") -> Markup:
    """Words for a sentence that explain themselves on hover or tap. ``name`` is the entry's, if it differs.

    >>> "data-tip" in term("instances", "instance")
    True
    """
    return sentence(
        '<span class="mil-term" tabindex="0" data-tip="{}">{}</span>', meaning(name or words), words
    )


def meaning(name: str) -> str:
    """Look a term up by any of its names, of which milcore's own count first."""
    for source in ("milcore", "lecture", "paper"):
        for entry in TERMS:
            if _letters(name) in map(_letters, getattr(entry, source).split(",")):
                return entry.meaning
    raise KeyError(name)


def search(query: str) -> list[Term]:
    """Return the terms that hold every word of the query, whatever its case, spaces and hyphens.

    >>> [term.milcore for term in search("Single-Link")]
    ['minmin']
    """
    words = [_letters(word) for word in query.split()]
    texts = {term: " ".join(map(_letters, astuple(term)[1:])) for term in TERMS}
    return [term for term in TERMS if all(word in texts[term] for word in words)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
