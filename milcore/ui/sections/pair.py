"""The Distances page: one distance between two chosen bags."""

import re

import numpy as np
import streamlit as st

from milcore.distances import DISTANCES, GROUNDS, explain
from milcore.plots.matrix import class_sorted
from milcore.plots.pair import close_up, link_traces, pair_figure, pair_sentence
from milcore.plots.scene import Scene
from milcore.ui import controls, view
from milcore.ui.compute import compute
from milcore.ui.distance_choice import ChosenDistance
from milcore.ui.edits import dragger
from milcore.ui.messages import say
from milcore.ui.page import prose
from milcore.ui.stage import plot


def choose_pair(scene: Scene) -> tuple[int, int]:
    """Call it inside a ``control_row``. By default they are two positive bags."""
    first, second = np.resize(class_sorted(scene), 2).tolist()
    return (
        controls.select_bag(scene, "a", "Bag A", first, width=180),
        controls.select_bag(scene, "b", "Bag B", second, width=180),
    )


def show_pair(scene: Scene, a: int, b: int, chosen: ChosenDistance) -> None:
    info, ground = DISTANCES[chosen.metric], GROUNDS[chosen.params["ground"]]
    explanation = compute(
        scene, "Finding the links", explain, scene.bags[a], scene.bags[b], chosen.metric, **chosen.params
    )
    view.publish(value=explanation.value, links=len(explanation.links))
    say("{}", pair_sentence(scene, a, b, chosen.title, chosen.metric, explanation))
    drag = dragger(scene)
    picture, formula = st.columns(2, vertical_alignment="center")
    with picture:
        links = link_traces(scene, a, b, explanation, ground.name)
        plot(pair_figure(scene, a, b, links, drag=bool(drag), height=410), "pair", on_drag=drag)
    with formula:
        enlarged = close_up(scene, a, b, explanation, links)
        *beside, written = st.columns(2 if enlarged else 1, vertical_alignment="center")
        if enlarged:
            with beside[0]:
                plot(enlarged, "close-up")
        written.latex(_in_lines(rf"\text{{{info.title}}}(A, B)", explanation.formula))
        with prose("definition"):
            alias = f" The lecture calls it the {info.lecture_name}." if info.lecture_name else ""
            st.caption(info.summary + alias + (" Drag an instance to see it follow." if drag else ""))
            if scene.plane.note:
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
