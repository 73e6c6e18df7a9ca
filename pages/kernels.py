"""The convolution kernel: its matrix, kernel PCA, the SVM, and its link to average link."""

from typing import Any

import streamlit as st

from milcore.distances.kernels import KERNELS, typical_distance
from milcore.evaluation import feasible_folds
from pages.kit.computing.compute import compute
from pages.kit.drawing.text import number
from pages.kit.layout.page import Presets, class_problem, control_row, details, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls
from pages.parts.kernels.results import SHARES, show_average_link, show_kernel, show_widths

PRESETS: Presets = {
    "RBF sees shape": {"data": "centroid-fails"},
    "Linear does not": {"data": "centroid-fails", "kernel": "linear", "normalise": "size"},
    "Narrow finds a concept": {"data": "concept", "m": 7, "width": 0.0625},
    "Wide misses it": {"data": "concept", "m": 7, "width": 2},
}
DIVISORS = {"unit": "√(K(A, A) K(B, B))", "size": "|A| |B|", "none": "Nothing"}

study = start_page("Kernels", PRESETS)
typical = compute(study, "Measuring the spread", typical_distance, study.bags)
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
show_kernel(study, options)
show_average_link(study, kernel, [width, max(widths.values())])
if kernel == "rbf" and not class_problem(study):
    show_widths(study, options, list(widths.values()))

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
if not class_problem(study):
    code += f"""
from milcore.classify import KernelSVM
from milcore.evaluation import cross_validate
model = KernelSVM({arguments}, scale={study.scale!r})
auc = cross_validate(model, data, n_folds={feasible_folds(study.data)}, random_state={study.seed}).auc
print(auc)
"""
show_code(study, code)
