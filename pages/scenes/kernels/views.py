"""What a convolution kernel makes of a data set: its principal components, and its link to average link."""

import numpy as np
from scipy.linalg import eigh
from sklearn.preprocessing import KernelCenterer

from milcore.bags import Array, Bags
from milcore.distances import convolution_kernel, pairwise


def kernel_pca(matrix: Array) -> tuple[Array, float]:
    """Each bag's first two components in the kernel's feature space, and their share of the variance.

    scikit-learn's KernelPCA refuses a matrix whose spread is mere rounding, as that of equal bags is.
    """
    centred, n = KernelCenterer().fit_transform(matrix), len(matrix)
    if np.trace(centred) <= 1e-12 * np.trace(matrix):
        return np.zeros((n, 2)), 1.0
    variances, vectors = eigh(centred, subset_by_index=(n - 2, n - 1))
    points = (vectors * np.sqrt(variances.clip(0)))[:, ::-1]
    # A component's sign is arbitrary. Fixing it by the first bag keeps the map from flipping between widths.
    return points * np.where(points[0] < 0, -1, 1), float(variances.sum() / np.trace(centred))


def against_average_link(bags: Bags, kernel: str, width: float) -> tuple[Array, float]:
    """For each pair of bags, average link of squared distances and the mean kernel value; and Pearson's r."""
    pairs = np.triu_indices(len(bags), 1)
    link = pairwise(bags, metric="meanmean", ground="sqeuclidean")[pairs]
    mean = convolution_kernel(bags, None, kernel, width=width, normalise="size")[pairs]
    varies = len(link) > 2 and np.ptp(link) > 0 and np.ptp(mean) > 1e-100
    return np.column_stack([link, mean]), float(np.corrcoef(link, mean)[0, 1]) if varies else np.nan
