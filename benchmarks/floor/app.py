"""The floor for the dashboard's timings: a bare page that redraws 1,000 points through the plot component."""

import numpy as np
import streamlit as st

from pages.common.screen import Screen
from pages.drawing.figure import Frame, figure, markers
from pages.drawing.theme import NEGATIVE, Style
from pages.kit.layout.assets import ROUTES
from pages.kit.settings import view
from pages.kit.stage import draw


def main() -> None:
    view.begin(view.Run())
    seed = st.slider("Seed", 0, 1000)
    points = np.random.default_rng(seed).uniform(0, 100, (1000, 2))
    plot = figure([markers(points, Style("", NEGATIVE, "circle"))])
    draw(Screen([Frame("", [plot])], scrolls=True), "floor")


app = st.App(main, routes=ROUTES)
