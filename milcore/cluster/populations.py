"""Populations of instances: the many components of a mixture, merged wherever no dip separates them."""

from itertools import combinations

import numpy as np
from sklearn.mixture import GaussianMixture

from milcore.bags import Array
from milcore.estimators import quiet_solver

# More components than most data has populations, so that a rare one gets a centre of its own.
_MOST_COMPONENTS, _INSTANCES_EACH = 24, 50
_MOST_FITTED = 50_000
_VARIANCE_FLOOR = 0.02
_MOST_CORRELATED_FEATURES = 50
# The means of two halves of a flat density lie 3.5 of their deviations apart.
_PLAINLY_APART = 4.0
_FEWEST_IN_A_PEAK = 15
# A dip counts from this many standard errors.
_DEPTH = 3.0


def cluster_instances(points: Array, count: int | None, random_state: int) -> tuple[Array, Array]:
    """Give each point's population, and its component. With a ``count`` of them, none is merged.

    It takes a Gaussian mixture, since k-means would pad a rare population with its common neighbours.
    """
    if not np.ptp(points, axis=0).any():
        return np.zeros(len(points), dtype=int), np.zeros(len(points), dtype=int)
    points = points / np.sqrt(points.var(axis=0).mean())
    rows = np.random.default_rng(random_state).permutation(len(points))[:_MOST_FITTED]
    wanted = count or int(np.clip(len(points) // _INSTANCES_EACH, 2, _MOST_COMPONENTS))
    # Rare populations settle early. Further rounds would only shift borders within the common ones.
    settings = {"covariance_type": "diag", "reg_covar": _VARIANCE_FLOOR, "max_iter": 30, "tol": 1e-5}
    mixture = GaussianMixture(min(wanted, len(rows)), random_state=random_state, **settings)
    with quiet_solver():
        members = mixture.fit(points[rows]).predict(points)
    merged = members if count else _merged(points[rows], members[rows], mixture.n_components)[members]
    return np.unique(merged, return_inverse=True)[1], np.unique(members, return_inverse=True)[1]


def _merged(points: Array, members: Array, count: int) -> Array:
    """Give each component's population. The closest pair goes first, so a blob is whole before its rim."""
    owners, parts = np.arange(count), {part: points[members == part] for part in np.unique(members)}
    gaps = {(a, b): _gap(parts[a], parts[b]) for a, b in combinations(parts, 2)}
    while gaps and min(gaps.values()) < np.inf:
        kept, gone = min(gaps, key=gaps.__getitem__)
        if _has_dip(points, parts[kept], parts[gone]):
            gaps[kept, gone] = np.inf
            continue
        parts[kept], owners[owners == gone] = np.vstack([parts[kept], parts.pop(gone)]), kept
        gaps = {
            (a, b): _gap(parts[a], parts[b]) if kept in (a, b) else gaps[a, b]
            for a, b in combinations(parts, 2)
        }
    return owners


def _direction(a: Array, b: Array) -> Array:
    """Find the line that tells two parts apart best."""
    step = b.mean(axis=0) - a.mean(axis=0)
    if len(step) > _MOST_CORRELATED_FEATURES:
        return step
    scatter = (np.cov(a.T, bias=True) + np.cov(b.T, bias=True)) / 2
    return np.linalg.solve(scatter + _VARIANCE_FLOOR * np.eye(len(step)), step)


def _gap(a: Array, b: Array) -> float:
    """Measure how far apart two parts lie. It is infinite if they are plainly two."""
    if _is_peak(a, b) or _is_peak(b, a):
        return np.inf
    direction = _direction(a, b)
    # A handful from the rim of a blob lies the farther out, the more features there are.
    apart = _PLAINLY_APART + np.sqrt(len(direction) / min(len(a), len(b)))
    a, b = a @ direction, b @ direction
    gap = b.mean() - a.mean()
    return np.inf if gap >= apart * max(a.std(), b.std()) else gap / (a.std() + b.std())


def _is_peak(part: Array, around: Array) -> bool:
    """Say whether the part is far tighter and denser than the other, as a concept on its background is."""
    own, other = part.var(axis=0).sum(), around.var(axis=0).sum()
    return len(part) >= _FEWEST_IN_A_PEAK and 6 * own < other and len(part) * other > 2 * len(around) * own


def _has_dip(points: Array, a: Array, b: Array) -> bool:
    """Say whether a bin between the two means holds clearly less than the geometric mean of its neighbours.

    No bell, slope or plateau has such a bin. A rare population on the flank of a common one has, even where
    the density only levels off.
    """
    direction, origin = _direction(a, b), a.mean(axis=0)
    step = b.mean(axis=0) - origin

    def locate(some: Array) -> tuple[Array, Array]:
        along = (some - origin) @ direction / (step @ direction)
        return along, np.linalg.norm(some - origin - np.outer(along, step), axis=1)

    # All points near the line count, or those that a third part took would leave a dip.
    along, aside = locate(points)
    values = np.sort(along[aside <= np.quantile(locate(np.vstack([a, b]))[1], 0.9) + 1e-9])
    for width in (0.5, 0.33, 0.2):
        edges = np.linspace(0, 1, 9)[1:-1, None] + width * np.array([-1.5, -0.5, 0.5, 1.5])
        left, middle, right = np.diff(values.searchsorted(edges)).T
        expected = np.sqrt(left * right)
        if (expected - middle > _DEPTH * np.sqrt(expected + (left + right) / 4)).any():
            return True
    return False
