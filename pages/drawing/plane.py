"""The plane on which data with any number of features is drawn."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from milcore.bags import Array


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane has two orthonormal directions, so a picture never shows a distance longer than it is."""

    basis: Array
    """Two rows, of one value a feature."""
    centre: Array
    """The point drawn at (0, 0). Along the features not shown, it lies at the instances' mean."""
    note: str = ""
    """What the picture leaves out. Empty if it shows the whole space."""
    features: tuple[int, int] | None = None
    """The features along x and y, unless those are principal components."""

    def project(self, points: Array) -> Array:
        return (points - self.centre) @ self.basis.T

    def lift(self, xy: Array) -> Array:
        """Return the points of the full space that lie on the plane at ``xy``."""
        return self.centre + np.asarray(xy) @ self.basis

    def project_covariance(self, covariance: Array) -> Array:
        """Return the covariance of a Gaussian's shadow, from a matrix or from each feature's variance."""
        weighted = self.basis * covariance if covariance.ndim == 1 else self.basis @ covariance
        return weighted @ self.basis.T


def feature_plane(instances: Array, x: int = 0, y: int = 1) -> Plane:
    width = instances.shape[1]
    if width == 1:
        return Plane(np.array([[1.0], [0.0]]), np.zeros(1), features=(0, 0))
    basis, centre = np.zeros((2, width)), instances.mean(axis=0)
    basis[[0, 1], [x, y]], centre[[x, y]] = 1, 0
    note = f"Pictures show 2 of the {width} features. Numbers use all of them." if width > 2 else ""
    return Plane(basis, centre, note, (x, y))


def principal_plane(instances: Array) -> Plane:
    if instances.shape[1] <= 2 or not np.ptp(instances, axis=0).any():
        return feature_plane(instances)
    pca = PCA(2, random_state=0).fit(instances)
    note = (
        f"Pictures show two principal components, with {pca.explained_variance_ratio_.sum():.0%} of the "
        f"variance. Numbers use all {instances.shape[1]} features."
    )
    return Plane(pca.components_, pca.mean_, note)
