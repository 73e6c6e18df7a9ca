"""The Kernels page: the matrix and what follows from it, the effect of the width, and average link."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.bags import Array, Progress
from milcore.classify.kernel_svm import KernelSVM
from milcore.distances import convolution_kernel, estimated_seconds
from milcore.evaluation import (
    CrossValidation,
    against_average_link,
    cross_validate,
    feasible_folds,
    kernel_pca,
)
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study
from pages.kit.drawing.matrix import matrix_figure
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.drawing.text import counted, number
from pages.kit.layout.messages import say
from pages.kit.layout.page import class_problem, prose
from pages.kit.layout.takeaway import download_csv
from pages.kit.settings import controls, view
from pages.parts.kernels import figures as plots

SHARES = [2.0**power for power in range(-5, 3)]
"""The widths on offer, as shares of the typical distance between instances."""

_UNASKED_SECONDS = 2
_FOLD_SECONDS = 0.03
_LINKED_BAGS, _LINKED_INSTANCES = 40, 4000


def show_kernel(study: Study, options: dict[str, Any]) -> None:
    """``options`` are the kernel, width and normalise of ``convolution_kernel``."""
    width = options.get("width")
    name = "the linear kernel" if width is None else f"an RBF kernel of width σ = {number(width)}"
    matrix = compute(
        study, "Summing the kernel", convolution_kernel, study.bags, seconds=_seconds(study), **options
    )
    points, explained = compute(study, "Kernel PCA", kernel_pca, matrix)
    view.publish(matrix=matrix, explained=explained, sigma=width)
    backdrop = None
    if problem := class_problem(study):
        say(
            "{} So there is no SVM, but the matrix and its map show which bags are alike under {}.",
            problem,
            name,
        )
    else:
        known, seconds = (None, _fold_seconds(study)) if study.scale else (matrix, 0)
        result = compute(study, "Cross-validating the SVM", _tested, study, known, seconds=seconds, **options)
        view.publish(auc=result.auc)
        chance = ", which is not clearly better than chance" * (result.auc - 2 * result.standard_error <= 0.5)
        told = "With {}, the SVM reaches <b>AUC {:.0f}</b> ± {:.0f} in {}-fold cross-validation{}."
        say(told, name, 100 * result.auc, 100 * result.standard_error, result.folds.n_folds, chance)
        if study.data.n_features == 2:
            backdrop = compute(study, "Scoring the plane", plots.landscape, study, _model(study, options))
    figures = [
        plots.instances_figure(study, backdrop, width if study.data.n_features <= 2 else None),
        matrix_figure(study, matrix, similarity=True, title="Kernel matrix", height=plots.HEIGHT),
        plots.components_figure(study, points, explained, repr(options)),
    ]
    plot(figures, "kernel", columns=(10, 11, 9))
    with prose("kernel"):
        shading = " An instance on orange counts more for the positive class than most, one on blue less."
        st.caption(
            "Alike bags get a strong shade in the matrix, and lie close on the map."
            + shading * bool(backdrop)
        )
        ids = pd.Index(study.data.ids, name="bag")
        download_csv("Kernel matrix", "kernel.csv", lambda: pd.DataFrame(matrix, ids, ids))


def show_widths(study: Study, options: dict[str, Any], widths: Sequence[float]) -> None:
    def pick(event: Pointer) -> None:
        view.update(width=SHARES[int(np.clip(round(event.x), 0, len(SHARES) - 1))])

    st.header("Which width?", anchor="width")
    seconds = len(widths) * _fold_seconds(study)
    if seconds > _UNASKED_SECONDS and not controls.toggle(
        "sweep", f"Try every width (roughly {seconds:,.0f} s)"
    ):
        return
    aucs = compute(study, "Trying every width", _sweep, study, widths, options["normalise"], seconds=seconds)
    best = int(np.argmax(aucs))
    view.publish(aucs=aucs, best_sigma=widths[best])
    told = "AUC runs from {:.0f} to <b>{:.0f}</b>, and first reaches its peak at <b>σ = {}</b>."
    if round(100 * min(aucs)) == round(100 * aucs[best]):
        told = "On this data the width makes no difference: AUC is <b>{:.0f}</b> throughout."
    say(told, 100 * min(aucs), 100 * aucs[best], number(widths[best]))
    plot(plots.width_figure(widths, aucs, options["width"]), "widths", on_click=pick)
    with prose("widths"):
        st.caption(
            "Click the curve to take that width. The peak is read off the test folds, so its AUC flatters; "
            "KernelSVM() chooses its width on the training bags alone."
        )


def show_average_link(study: Study, kernel: str, widths: Sequence[float]) -> None:
    """``widths`` are the chosen one and the widest."""
    spread_out = np.random.default_rng(0).permutation(len(study.bags))[:_LINKED_BAGS]
    count = max(3, int((study.data.sizes[spread_out].cumsum() <= _LINKED_INSTANCES).sum()))
    bags = sorted(spread_out[:count].tolist())
    if len(bags) < 3:
        return
    st.header("The link to average link", anchor="average-link")
    shown = list(dict.fromkeys(widths)) if kernel == "rbf" else [1.0]
    found = [
        compute(study, "Comparing with average link", _linked, study, bags, kernel, width) for width in shown
    ]
    view.publish(correlation=found[0][1], wide_correlation=found[-1][1])
    how = {
        "rbf": "A wide kernel's mean is just average link upside down.",
        "linear": "Average link is the two bags' mean squared lengths, less twice the kernel's mean.",
    }
    told = "Both average over all pairs of instances. {} Each point is a pair among {}."
    say(told, how[kernel], counted(len(bags), "bag"))
    plot(
        [
            plots.link_figure(*each, width if kernel == "rbf" else None)
            for each, width in zip(found, shown, strict=True)
        ],
        "link",
    )


def _seconds(study: Study) -> float:
    return 2 * estimated_seconds(study.data, "meanmean")


def _fold_seconds(study: Study) -> float:
    """Scaling is fitted anew on each fold's training bags, and the kernel with it."""
    return (_seconds(study) + _FOLD_SECONDS) * (feasible_folds(study.data) if study.scale else 1)


def _model(study: Study, options: dict[str, Any]) -> KernelSVM:
    return KernelSVM(scale=study.scale, pos_label=study.positive, **options)


def _tested(study: Study, matrix: Array | None, progress: Progress, **options: Any) -> CrossValidation:
    folds: dict[str, Any] = {"n_folds": feasible_folds(study.data), "random_state": study.seed}
    model = _model(study, options)
    return cross_validate(
        model, study.data, pos_label=study.positive, distances=matrix, progress=progress, **folds
    )


def _sweep(study: Study, widths: Sequence[float], normalise: Any, progress: Progress) -> list[float]:
    aucs: list[float] = []

    def report(share: float) -> None:
        progress((len(aucs) + share) / len(widths))

    for width in widths:
        aucs.append(_tested(study, None, report, width=width, normalise=normalise).auc)
    return aucs


def _linked(study: Study, bags: list[int], kernel: str, width: float) -> tuple[Array, float]:
    return against_average_link([study.bags[bag] for bag in bags], kernel, width)
