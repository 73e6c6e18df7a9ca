"""The SVM's test, its view of the plane, and the comparison with average link."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.classify import KernelSVM
from milcore.distances import estimated_seconds
from milcore.evaluation import CrossValidation, feasible_folds
from pages.common.compute import Compute
from pages.common.models import fit, held_out
from pages.drawing.axes import Axes
from pages.drawing.charts import grid_points
from pages.drawing.study import Study
from pages.scenes.kernels.views import against_average_link

SHARES = [2.0**power for power in range(-5, 3)]
"""The widths on offer, as shares of the typical distance between instances."""
_LINKED_BAGS, _LINKED_INSTANCES = 40, 4000


def matrix_seconds(study: Study) -> float:
    return 2 * estimated_seconds(study.data, "meanmean")


def _model(study: Study, options: dict[str, Any]) -> KernelSVM:
    return KernelSVM(scale=study.scale, pos_label=study.positive, **options)


def tested(study: Study, compute: Compute, options: dict[str, Any], repeats: int = 1) -> CrossValidation:
    """``repeats`` is how many such tests the page is about to ask for."""
    # Scaling is fitted anew on each fold's training bags, and the kernel with it.
    seconds = repeats * matrix_seconds(study) / (1 if study.scale else feasible_folds(study.data))
    return held_out(study, compute, "the SVM", _model(study, options), seconds=seconds)


def landscape(study: Study, compute: Compute, options: dict[str, Any], axes: Axes) -> Array:
    """Each place's score as a bag of one instance, against the median instance's."""
    model = fit(study, compute, "the SVM", _model(study, options), seconds=matrix_seconds(study))
    return compute("Scoring the plane", _scores, study, model, grid_points(study, axes))


def _scores(study: Study, model: KernelSVM, places: Array) -> Array:
    scores, usual = model.instance_scores(
        [places, np.concatenate(study.data.bags)[:: 1 + len(study.xy) // 300]]
    )
    return scores - np.median(usual)


def linked_bags(study: Study) -> list[int]:
    spread_out = np.random.default_rng(0).permutation(len(study.bags))[:_LINKED_BAGS]
    count = max(3, int((study.data.sizes[spread_out].cumsum() <= _LINKED_INSTANCES).sum()))
    return sorted(spread_out[:count].tolist())


def linked(study: Study, bags: Sequence[int], kernel: str, width: float) -> tuple[Array, float]:
    return against_average_link([study.bags[bag] for bag in bags], kernel, width)
