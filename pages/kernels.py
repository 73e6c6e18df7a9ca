"""The convolution kernel: the sum for two bags, the SVM, its width, and its link to average link."""

import streamlit as st

from milcore.distances import KERNELS
from pages.drawing.text import number
from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, details, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_pair
from pages.kit.stage import play
from pages.scenes.kernels.page import DIVISORS, NAMES, PAGE, widths

study, settings = open_page(PAGE)
kernel = settings.kernel
if settings.scene != "width":
    with control_row():
        controls.select("kernel", "Kernel on instances", NAMES, kernel, buttons=True)
        titles = {share: number(width) for share, width in widths(study, compute).items()}
        controls.select_slider(
            "width", "Width σ", titles, settings.share, width=300, disabled=kernel != "rbf"
        )
        controls.select("normalise", "Normalise: divide by", DIVISORS, settings.normalise, buttons=True)
screen = play(PAGE, study, settings)
if settings.scene == "sum":
    with prose("pair"), control_row("pair"):
        choose_pair(study, settings.pair(study))
take_away(study, screen)

with details("Formula and cost"):
    st.latex(rf"K(A, B) = \sum_{{a \in A}} \sum_{{b \in B}} k(a, b), \qquad k(a, b) = {KERNELS[kernel]}")
    st.markdown(
        r"With $k(a, b) = \langle \varphi(a), \varphi(b) \rangle$, this is the inner product "
        r"$\langle \sum_a \varphi(a), \sum_b \varphi(b) \rangle$. "
        "So it is a Mercer kernel, which an SVM and kernel PCA can use. Without normalising, large "
        "bags resemble everything. The linear kernel is the product of the two bags' sums, so it sees only "
        "their centroids and sizes.\n\n"
        r"For a wide RBF kernel $k(a, b) \approx 1 - \lVert a - b \rVert^2 / 2\sigma^2$, so "
        r"$K(A, B) / (|A|\,|B|) \approx 1 - \text{meanmean}(A, B) / 2\sigma^2$ with squared Euclidean ground "
        r"distance. One pair of bags costs $O(|A|\,|B|\,d)$."
    )
