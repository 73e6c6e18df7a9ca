"""The Reference page's three parts."""

import tomllib
from itertools import groupby
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from milcore.distances import DISTANCES, GROUNDS
from pages.drawing.glossary import Term, search
from pages.drawing.text import sentence
from pages.kit.layout.messages import md
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.scenes.distances.metric import TITLES

ERRATA, CONVENTIONS = tomllib.loads(Path(__file__).with_name("errata.toml").read_text("utf-8")).values()
_COLUMNS = ("The lecture", "The paper", "milcore", "Meaning")


def show_glossary(query: str) -> None:
    terms = search(query)
    view.run().facts.update(terms=len(terms))
    if not terms:
        st.info(
            f"No term holds “{md(query[:60])}”. Try one word, or part of one.", icon=":material/search_off:"
        )
    for page, group in groupby(terms, lambda term: term.page):
        _link(page)
        head = Markup().join(sentence("<th>{}</th>", column) for column in _COLUMNS)
        st.html(
            sentence('<table class="mil-terms"><tr>{}</tr>{}</table>', head, Markup().join(map(_row, group)))
        )


def _row(term: Term) -> Markup:
    texts = (term.lecture, term.paper, term.milcore, term.meaning)
    cells = (sentence('<td data-column="{}">{}</td>', *cell) for cell in zip(_COLUMNS, texts, strict=True))
    return sentence("<tr>{}</tr>", Markup().join(cells))


def show_errata() -> None:
    for erratum in ERRATA:
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.subheader(erratum["title"], anchor=False)
                _link(erratum["page"])
            sides = {":red[✗] On the slides": erratum["printed"], ":green[✓] Corrected": erratum["corrected"]}
            for column, (heading, formula) in zip(st.columns(2), sides.items(), strict=True):
                column.markdown(heading)
                column.latex(formula)
            st.markdown(md(erratum["why"]))
    st.header("Differences that are no misprints", anchor="conventions")
    st.markdown("\n".join(f"- **{md(title)}.** {md(text)}" for title, text in CONVENTIONS.items()))


def show_formulas() -> None:
    st.markdown("A and B are bags, d(a, b) is the ground distance, and in a cost d counts the features.")
    for info in DISTANCES.values():
        with st.container(border=True):
            words, formula = st.columns((2, 3), vertical_alignment="center")
            alias = f" (the lecture's {info.lecture_name})" if info.lecture_name else ""
            lacks = ", ".join(TITLES[name].lower() for name in info.fails)
            words.markdown(
                f"**{info.title}**{alias}  \n{md(info.summary)}  \n"
                f"{f'Lacks: {lacks}' if lacks else 'A metric'}. Cost: ${info.cost}$"
            )
            formula.latex(info.formula)
    st.caption(
        "These properties assume a ground distance that is a metric. Matching also needs a fitting penalty, "
        "the earth mover's distance is a metric on distributions, and the dial has the properties of minmin "
        "at −1 and of Hausdorff at 1. Below 0, different bags can be at distance 0. In the dial's formula, "
        "each D is one direction's average."
    )
    _link("distances")
    st.header("Ground distances", anchor="ground")
    for ground in GROUNDS.values():
        st.markdown(f"**{ground.title}**: ${ground.formula}$, {'a' if ground.is_metric else 'no'} metric.")


def _link(page: str) -> None:
    entry = ENTRIES[page]
    st.page_link(
        entry.page(), label=f"**{entry.title}**", icon=":material/arrow_forward:", icon_position="right"
    )
