"""The convolution kernel: the sum for two bags, the SVM, its width, and its link to average link."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.distances import KERNELS, convolution_kernel, typical_distance
from pages.drawing.links import Pair
from pages.drawing.matrix import class_sorted
from pages.drawing.text import number
from pages.kit.computing.compute import compute
from pages.kit.computing.models import held_out_code
from pages.kit.data.edits import dragger, settled
from pages.kit.layout.messages import unsuited
from pages.kit.layout.page import (
    Presets,
    class_problem,
    control_row,
    details,
    need_classes,
    prose,
    start_page,
)
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, player
from pages.scenes.kernels import figures, results
from pages.scenes.kernels.pair_sum import pair_sum, sum_frames
from pages.scenes.kernels.views import kernel_pca

PRESETS: Presets = {
    "Small and by hand": {"data": "centroid-fails", "bags": 20},
    "RBF sees shape": {"data": "centroid-fails"},
    "Fails: linear does not": {"data": "centroid-fails", "kernel": "linear", "normalise": "size"},
    "Narrow finds a concept": {"data": "concept", "m": 7, "width": 0.0625},
    "Fails: wide misses it": {"data": "concept", "m": 7, "width": 2},
}
SCENES_EXAMPLES: Presets = {"sum": {"data": "two-bags"}, "width": {"data": "concept", "m": 7, "bags": 60}}
NAMES = {"rbf": "RBF", "linear": "Linear"}
DIVISORS = {"unit": "√(K(A, A) K(B, B))", "size": "|A| |B|", "none": "Nothing"}

study = start_page("Kernels", PRESETS, SCENES_EXAMPLES.get(view.get("scene") or "sum"))
typical = compute(study, "Measuring the spread", typical_distance, study.bags)
widths = {share: float(f"{share * typical:.3g}") for share in results.SHARES}
kernel, divisor = controls.read_choice("kernel", NAMES), controls.read_choice("normalise", DIVISORS)
width = widths[min(widths, key=lambda share: abs(share - controls.read_number("width", 0.5)))]
options: dict[str, Any] = {
    "kernel": kernel,
    "normalise": {"unit": True, "size": "size", "none": False}[divisor],
}
if kernel == "rbf":
    options["width"] = width
view.publish(sigma=options.get("width"))


def choose_kernel() -> None:
    with control_row():
        controls.select("kernel", "Kernel on instances", NAMES, buttons=True)
        titles = {share: number(each) for share, each in widths.items()}
        controls.select_slider("width", "Width σ", titles, 0.5, width=300, disabled=kernel != "rbf")
        controls.select("normalise", "Normalise: divide by", DIVISORS, buttons=True)


def show_sum() -> None:
    choose_kernel()
    with_pair = np.resize(class_sorted(study), 2).tolist()
    a, b = (controls.read_bag(study, name, bag) for name, bag in zip("ab", with_pair, strict=True))
    found = compute(study, "Summing the kernel", pair_sum, study.bags[a], study.bags[b], **options)
    view.publish(value=found.normalised)
    frames = sum_frames(Pair(study, a, b), Pair(settled(study), a, b).points, found, options)
    player(frames, "sum", pace=3.5, on_drag=dragger(study))
    with prose("pair"), control_row("pair"):
        controls.select_bag(study, "a", "Bag A", a, width=170)
        controls.select_bag(study, "b", "Bag B", b, width=170)


def show_svm() -> None:
    choose_kernel()
    seconds = results.matrix_seconds(study)
    matrix = compute(study, "Summing the kernel", convolution_kernel, study.bags, seconds=seconds, **options)
    points, explained = compute(study, "Kernel PCA", kernel_pca, matrix)
    view.publish(matrix=matrix, explained=explained)
    frames = figures.matrix_frames(study, matrix, points, explained, repr(options))
    if not class_problem(study):
        result, axes = results.tested(study, options), figures.plane_axes(study)
        scores = results.landscape(study, options, axes) if study.data.n_features == 2 else None
        view.publish(auc=result.auc)
        frames.append(figures.svm_frame(study, frames[0], result, scores))
    player(frames, "kernel", pace=4)
    with prose("kernel"):
        ids = pd.Index(study.data.ids, name="bag")
        download_csv("Kernel matrix", "kernel.csv", lambda: pd.DataFrame(matrix, ids, ids))


def pick_width(event: Pointer) -> None:
    view.update(kernel=None, width=results.SHARES[int(np.clip(round(event.x), 0, len(results.SHARES) - 1))])


def show_widths() -> None:
    need_classes(study, PRESETS)
    tried = [options | {"kernel": "rbf", "width": each} for each in widths.values()]
    aucs = [results.tested(study, each, len(tried) - done).auc for done, each in enumerate(tried)]
    view.publish(aucs=aucs, best_sigma=tried[int(np.argmax(aucs))]["width"])
    player(figures.width_frames(study, list(widths.values()), aucs, width), "widths", on_click=pick_width)


def show_average_link() -> None:
    choose_kernel()
    bags = results.linked_bags(study)
    if len(bags) < 3:
        unsuited(
            "This comparison needs at least three bags, and two bags make one pair.",
            "Use this page's example",
            **PRESETS["RBF sees shape"],
        )
    shown = [width, max(widths.values())] if kernel == "rbf" else [None]
    found = [compute(study, "Comparing", results.linked, study, bags, kernel, each or 1.0) for each in shown]
    view.publish(correlation=found[0][1], wide_correlation=found[-1][1])
    player(figures.link_frames(found, shown, len(bags)), "link", pace=4)


show_scenes(
    Scene("sum", "Two bags", show_sum),
    Scene("svm", "All bags", show_svm),
    Scene("width", "Which width?", show_widths, ("width",)),
    Scene("link", "Average link", show_average_link, ("average-link",)),
    placeless="svm",
)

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
auc = {held_out_code(study, "model")}.auc
print(auc)
"""
show_code(study, code)
