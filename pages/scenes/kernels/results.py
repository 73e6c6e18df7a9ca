"""The SVM's test, its view of the plane, kernel PCA, and the comparison with average link."""

from typing import Any

import numpy as np
from scipy.linalg import eigh
from sklearn.preprocessing import KernelCenterer

from milcore.bags import Array, Bags
from milcore.classify import KernelSVM
from milcore.distances import convolution_kernel, estimated_seconds, pairwise
from milcore.evaluation import CrossValidation, feasible_folds
from pages.common import Compute
from pages.common.models import fit, held_out
from pages.drawing import Axes, Study
from pages.drawing.charts import grid_points

SHARES = [2.0**power for power in range(-5, 3)]
"""The widths on offer, as shares of the typical distance between instances."""
_LINKED_BAGS, _LINKED_INSTANCES = 40, 4000


def matrix_seconds(study: Study) -> float:
    return 2 * estimated_seconds(study.data, "meanmean")


def _model(study: Study, options: dict[str, Any]) -> KernelSVM:
    return KernelSVM(scale=study.scale, pos_label=study.positive, **options)


def tested(study: Study, compute: Compute, options: dict[str, Any], repeats: int = 1) -> CrossValidation:
    """Cross-validate the SVM. ``repeats`` is how many such tests the page is about to ask for."""
    # Scaling is fitted anew on each fold's training bags, and the kernel with it.
    seconds = repeats * matrix_seconds(study) / (1 if study.scale else feasible_folds(study.data))
    return held_out(study, compute, "the SVM", _model(study, options), seconds=seconds)


def landscape(study: Study, compute: Compute, options: dict[str, Any], axes: Axes) -> Array:
    """Score each place as a bag of one instance, against the median instance's."""
    model = fit(study, compute, "the SVM", _model(study, options), seconds=matrix_seconds(study))
    return compute("Scoring the plane", _scores, study, model, grid_points(study, axes))


def _scores(study: Study, model: KernelSVM, places: Array) -> Array:
    scores, usual = model.instance_scores(
        [places, np.concatenate(study.data.bags)[:: 1 + len(study.xy) // 300]]
    )
    return scores - np.median(usual)


def linked_bags(study: Study) -> Bags:
    """Return a random choice of the bags, small enough to compare all their pairs at once."""
    spread_out = np.random.default_rng(0).permutation(len(study.bags))[:_LINKED_BAGS]
    count = max(3, int((study.data.sizes[spread_out].cumsum() <= _LINKED_INSTANCES).sum()))
    return [study.bags[bag] for bag in sorted(spread_out[:count])]


def against_average_link(bags: Bags, kernel: str, width: float) -> tuple[Array, float]:
    """Return each pair's average link of squared distances and mean kernel value, and Pearson's r."""
    pairs = np.triu_indices(len(bags), 1)
    link = pairwise(bags, metric="meanmean", ground="sqeuclidean")[pairs]
    mean = convolution_kernel(bags, None, kernel, width=width, normalise="size")[pairs]
    varies = len(link) > 2 and np.ptp(link) > 0 and np.ptp(mean) > 1e-100
    return np.column_stack([link, mean]), float(np.corrcoef(link, mean)[0, 1]) if varies else np.nan


def kernel_pca(matrix: Array) -> tuple[Array, float]:
    """Return each bag's first two components in the kernel's feature space, and their share of the variance.

    scikit-learn's KernelPCA refuses a matrix whose spread is mere rounding, as that of equal bags is.
    """
    centred, n = KernelCenterer().fit_transform(matrix), len(matrix)
    if np.trace(centred) <= 1e-12 * np.trace(matrix):
        return np.zeros((n, 2)), 1.0
    variances, vectors = eigh(centred, subset_by_index=(n - 2, n - 1))
    points = (vectors * np.sqrt(variances.clip(0)))[:, ::-1]
    # A component's sign is arbitrary. Fixing it by the first bag keeps the map from flipping between widths.
    return points * np.where(points[0] < 0, -1, 1), float(variances.sum() / np.trace(centred))
