"""The floor for the dashboard's timings: a bare page that redraws 1,000 points through the plot component."""

import numpy as np
import streamlit as st

from milcore.plots.figure import figure, markers
from milcore.plots.theme import NEGATIVE, Style
from milcore.ui.assets import ROUTES
from milcore.ui.stage import plot


def main() -> None:
    seed = st.slider("Seed", 0, 1000)
    points = np.random.default_rng(seed).uniform(0, 100, (1000, 2))
    plot(figure([markers(points, Style("", NEGATIVE, "circle"))]), "floor")


app = st.App(main, routes=ROUTES)
