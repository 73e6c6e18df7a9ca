"""The convolution kernel: its matrix, kernel PCA, the SVM, and its link to average link."""

from typing import Any

import streamlit as st

from milcore.distances.kernels import KERNELS, typical_distance
from milcore.evaluation.folds import feasible_folds
from milcore.plots.text import number
from milcore.ui import controls
from milcore.ui.compute import compute
from milcore.ui.page import Presets, class_problem, control_row, details, start_page
from milcore.ui.sections.kernels import SHARES, show_average_link, show_kernel, show_widths
from milcore.ui.takeaway import show_code

PRESETS: Presets = {
    "RBF sees shape": {"data": "centroid-fails"},
    "Linear does not": {"data": "centroid-fails", "kernel": "linear", "normalise": "size"},
    "Narrow finds a concept": {"data": "concept", "m": 7, "width": 0.0625},
    "Wide misses it": {"data": "concept", "m": 7, "width": 2},
}
DIVISORS = {"unit": "√(K(A, A) K(B, B))", "size": "|A| |B|", "none": "Nothing"}

scene = start_page("Kernels", PRESETS)
typical = compute(scene, "Measuring the spread", typical_distance, scene.bags)
widths = {share: float(f"{share * typical:.3g}") for share in SHARES}
with control_row():
    kernel = controls.select(
        "kernel", "Kernel on instances", {"rbf": "RBF", "linear": "Linear"}, buttons=True
    )
    divisor = controls.select("normalise", "Normalise: divide by", DIVISORS, buttons=True)
    titles = {share: number(width) for share, width in widths.items()}
    width = widths[
        controls.select_slider("width", "Width σ", titles, 0.5, width=300, disabled=kernel != "rbf")
    ]

options: dict[str, Any] = {
    "kernel": kernel,
    "normalise": {"unit": True, "size": "size", "none": False}[divisor],
}
if kernel == "rbf":
    options["width"] = width
show_kernel(scene, options)
show_average_link(scene, kernel, [width, max(widths.values())])
if kernel == "rbf" and not class_problem(scene):
    show_widths(scene, options, list(widths.values()))

with details("Formula and cost"):
    st.latex(rf"K(A, B) = \sum_{{a \in A}} \sum_{{b \in B}} k(a, b), \qquad k(a, b) = {KERNELS[kernel]}")
    st.markdown(
        "A sum of Mercer kernels is one too, so an SVM and kernel PCA can use it. Without normalising, large "
        "bags resemble everything. The linear kernel is the product of the two bags' sums, so it sees only "
        "their centroids and sizes.\n\n"
        r"For a wide RBF kernel $k(a, b) \approx 1 - \lVert a - b \rVert^2 / 2\sigma^2$, so "
        r"$K(A, B) / (|A|\,|B|) \approx 1 - \text{meanmean}(A, B) / 2\sigma^2$ with squared Euclidean ground "
        r"distance. One pair of bags costs $O(|A|\,|B|\,d)$."
    )

arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
code = f"""
from milcore.distances import convolution_kernel
matrix = convolution_kernel(bags, {arguments})
"""
if not class_problem(scene):
    code += f"""
from milcore.classify import KernelSVM
from milcore.evaluation import cross_validate
model = KernelSVM({arguments}, scale={scene.scale!r})
auc = cross_validate(model, data, n_folds={feasible_folds(scene.codes)}, random_state={scene.seed}).auc
print(auc)
"""
show_code(scene, code)
