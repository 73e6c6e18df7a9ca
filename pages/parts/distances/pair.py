"""The Distances page: one distance between two chosen bags."""

import re

import numpy as np
import streamlit as st

from milcore.distances import DISTANCES, GROUNDS, explain
from pages.kit.computing.compute import compute
from pages.kit.data.edits import dragger
from pages.kit.data.study import Study
from pages.kit.drawing.matrix import class_sorted
from pages.kit.drawing.pair import close_up, link_traces, pair_figure, pair_sentence
from pages.kit.drawing.stage import plot
from pages.kit.layout.messages import say
from pages.kit.layout.page import prose
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import ChosenDistance


def choose_pair(study: Study) -> tuple[int, int]:
    """Call it inside a ``control_row``. By default they are two positive bags."""
    first, second = np.resize(class_sorted(study), 2).tolist()
    return (
        controls.select_bag(study, "a", "Bag A", first, width=180),
        controls.select_bag(study, "b", "Bag B", second, width=180),
    )


def show_pair(study: Study, a: int, b: int, chosen: ChosenDistance) -> None:
    info, ground = DISTANCES[chosen.metric], GROUNDS[chosen.params["ground"]]
    explanation = compute(
        study, "Finding the links", explain, study.bags[a], study.bags[b], chosen.metric, **chosen.params
    )
    view.publish(value=explanation.value, links=len(explanation.links))
    say("{}", pair_sentence(study, a, b, chosen.title, chosen.metric, explanation))
    drag = dragger(study)
    picture, formula = st.columns(2, vertical_alignment="center")
    with picture:
        links = link_traces(study, a, b, explanation, ground.name)
        plot(pair_figure(study, a, b, links, drag=bool(drag), height=410), "pair", on_drag=drag)
    with formula:
        enlarged = close_up(study, a, b, explanation, links)
        *beside, written = st.columns(2 if enlarged else 1, vertical_alignment="center")
        if enlarged:
            with beside[0]:
                plot(enlarged, "close-up")
        written.latex(_in_lines(rf"\text{{{info.title}}}(A, B)", explanation.formula))
        with prose("definition"):
            alias = f" The lecture calls it the {info.lecture_name}." if info.lecture_name else ""
            st.caption(info.summary + alias + (" Drag an instance to see it follow." if drag else ""))
            if study.plane.note:
                st.caption("Links are measured along all features, so they look shorter than they are.")
            if not ground.is_metric:
                st.caption(
                    f"{ground.title} distance is not a metric, and is not the length of a line drawn here."
                )


def _in_lines(name: str, formula: str) -> str:
    """A long chain of equations, broken before each = and between braced groups so that it fits a column."""
    broken = re.sub(
        r"(\}\}?) \+ (?=[^=]{0,30}\\underbrace)",
        r"\1 \\\\[3em] &\\quad + ",
        formula.replace(" = ", r" \\[0.4em] &= "),
    )
    return rf"\begin{{aligned}} &{name} \\[0.4em] &= {broken} \end{{aligned}}"
