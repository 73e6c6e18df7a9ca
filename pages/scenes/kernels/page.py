"""The convolution kernel: the sum for two bags, the SVM, its width, and its link to average link."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from milcore.distances import convolution_kernel, typical_distance
from pages.common import Compute, Page, Pointer, Scene, Screen, csv_download
from pages.common.distance import PairSettings
from pages.common.models import held_out_code
from pages.common.moves import what_if
from pages.common.page import class_problem, has_classes, need_classes
from pages.common.settings import OneOf
from pages.drawing import Study
from pages.drawing.links import Pair
from pages.scenes.kernels import figures, results
from pages.scenes.kernels.pair_sum import pair_sum, sum_frames

NAMES = {"rbf": "RBF", "linear": "Linear"}
DIVISORS = {"unit": "√(K(A, A) K(B, B))", "size": "|A| |B|", "none": "Nothing"}


@dataclass(frozen=True)
class KernelSettings(PairSettings):
    kernel: Annotated[str, OneOf(NAMES)] = "rbf"
    normalise: Annotated[str, OneOf(DIVISORS)] = "unit"
    width: float = 0.5
    """σ, as a share of the typical distance between instances."""

    @property
    def share(self) -> float:
        """The width on offer that is nearest to the one asked for."""
        return min(results.SHARES, key=lambda share: abs(share - self.width))


def widths(study: Study, compute: Compute) -> dict[float, float]:
    """Return the widths on offer, by their shares of the typical distance."""
    typical = compute("Measuring the spread", typical_distance, study.bags)
    return {share: float(f"{share * typical:.3g}") for share in results.SHARES}


def two_bags(study: Study, settings: KernelSettings, compute: Compute) -> Screen:
    """Sum the kernel over all pairs of two bags' instances."""
    (a, b), options = settings.pair(study), _options(study, settings, compute)
    found = compute("Summing the kernel", pair_sum, study.bags[a], study.bags[b], **options)
    code = f"value = convolution_kernel([bags[{a}]], [bags[{b}]], {_arguments(options)})[0, 0]\nprint(value)"
    screen = Screen(
        sum_frames(Pair(study, a, b), Pair(compute.settled(study), a, b).points, found, options),
        {"value": found.normalised, "sigma": options.get("width")},
        f"from milcore.distances import convolution_kernel\n{code}",
        pace=3.5,
    )
    return what_if(screen, study, settings, (a, b))


def all_bags(study: Study, settings: KernelSettings, compute: Compute) -> Screen:
    """Show the kernel between all bags, and what an SVM makes of it."""
    options, seconds = _options(study, settings, compute), results.matrix_seconds(study)
    matrix = compute("Summing the kernel", convolution_kernel, study.bags, seconds=seconds, **options)
    points, explained = compute("Kernel PCA", results.kernel_pca, matrix)
    facts = {"matrix": matrix, "explained": explained, "sigma": options.get("width")}
    frames = figures.matrix_frames(study, matrix, points, explained, repr(options))
    if not class_problem(study):
        result, axes = results.tested(study, compute, options), figures.plane_axes(study)
        scores = results.landscape(study, compute, options, axes) if study.data.n_features == 2 else None
        facts["auc"] = result.auc
        frames.append(figures.svm_frame(study, frames[1], result, scores))
    ids = pd.Index(study.data.ids, name="bag")
    download = csv_download("Kernel matrix", "kernel.csv", lambda: pd.DataFrame(matrix, ids, ids))
    return Screen(frames, facts, _code(study, options), downloads=[download])


def which_width(study: Study, settings: KernelSettings, compute: Compute) -> Screen:
    """Test the SVM with each width on offer."""
    need_classes(study)
    options, offered = _options(study, settings, compute), widths(study, compute)
    tried = [options | {"kernel": "rbf", "width": each} for each in offered.values()]
    aucs = [results.tested(study, compute, each, len(tried) - done).auc for done, each in enumerate(tried)]
    return Screen(
        figures.width_frames(study, list(offered.values()), aucs, offered[settings.share]),
        {"aucs": aucs, "best_sigma": tried[int(np.argmax(aucs))]["width"], "sigma": options.get("width")},
        _code(study, options),
        on_click=_pick_width,
    )


def average_link(study: Study, settings: KernelSettings, compute: Compute) -> Screen:
    """Show that a wide kernel orders pairs of bags as average link does."""
    bags, offered = results.linked_bags(study), widths(study, compute)
    shown = [offered[settings.share], max(offered.values())] if settings.kernel == "rbf" else [None]
    found = [
        compute("Comparing", results.against_average_link, bags, settings.kernel, each or 1.0)
        for each in shown
    ]
    among = f"{len(bags)} bags" + (", chosen at random" if len(bags) < len(study.data) else "")
    return Screen(
        figures.link_frames(found, shown, among),
        {"correlation": found[0][1], "wide_correlation": found[-1][1], "sigma": shown[0]},
        _code(study, _options(study, settings, compute)),
    )


def _options(study: Study, settings: KernelSettings, compute: Compute) -> dict[str, Any]:
    """Return the arguments for ``convolution_kernel`` and ``KernelSVM``."""
    normalise = {"unit": True, "size": "size", "none": False}[settings.normalise]
    width = {"width": widths(study, compute)[settings.share]} if settings.kernel == "rbf" else {}
    return {"kernel": settings.kernel, "normalise": normalise, **width}


def _pick_width(settings: KernelSettings, event: Pointer) -> KernelSettings:
    share = results.SHARES[int(np.clip(round(event.x), 0, len(results.SHARES) - 1))]
    return replace(settings, kernel="rbf", width=share)


def _arguments(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def _code(study: Study, options: dict[str, Any]) -> str:
    code = f"""
from milcore.distances import convolution_kernel
matrix = convolution_kernel(bags, {_arguments(options)})
"""
    if not class_problem(study):
        code += f"""
from milcore.classify import KernelSVM
from milcore.evaluation import cross_validate
model = KernelSVM({_arguments(options)}, scale={study.scale!r})
auc = {held_out_code(study, "model")}.auc
print(auc)
"""
    return code


PAGE = Page(
    "Kernels",
    KernelSettings,
    scenes=[
        Scene("sum", "Two bags", two_bags, {"data": "two-bags"}),
        Scene("svm", "All bags", all_bags),
        Scene(
            "width", "Which width?", which_width, {"data": "concept", "m": 7, "bags": 60}, applies=has_classes
        ),
        Scene(
            "link",
            "Average link",
            average_link,
            applies=lambda study, settings: settings.is_example or len(study.data) > 2,
        ),
    ],
    presets={
        "A few bags": {"data": "centroid-fails", "bags": 20},
        "RBF sees shape": {"data": "centroid-fails"},
        "Fails: linear does not": {"data": "centroid-fails", "kernel": "linear", "normalise": "size"},
        "Narrow finds a concept": {"data": "concept", "m": 7, "width": 0.0625},
        "Fails: wide misses it": {"data": "concept", "m": 7, "width": 2},
    },
    answer="svm",
)
