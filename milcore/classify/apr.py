"""APR: an axis-parallel rectangle with an instance of each positive bag and few negative instances."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, stack, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.restarts import best_starts, candidate_starts
from milcore.classify.training import Training, best_threshold

_ROUNDS = 4
# An irrelevant feature misleads the growth. With at most this many, each is also tried on its own.
_FEW_FEATURES = 10


def box_margins(instances: Array, box: Array) -> Array:
    """Measure how far each instance lies inside the box's nearest face. It is negative outside."""
    return np.minimum(instances - box[0], box[1] - instances).min(axis=1)


@dataclass(eq=False, repr=False)
class APR(BinaryBagClassifier):
    """An axis-parallel box holds an instance of each positive bag, and few negative instances.

    From a seed, grow the smallest box that holds an instance of each positive bag. Keep the features that
    shut out the negative instances, and grow again on those. A bag's score is its best instance's margin to
    ``box_``.

    Parameters
    ----------
    n_restarts : int
        The number of seeds. The box that lets in the fewest negative instances wins.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    tight_box_ : ndarray of shape (2, features)
        The winning box: lower bounds over upper bounds in the data's units, infinite outside ``features_``.
    box_ : ndarray of shape (2, features)
        The same, with all faces moved by one distance to where they separate the training bags best.
    features_ : ndarray
        The positions of the features that the box bounds.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Dietterich, Lathrop and Lozano-Pérez, "Solving the multiple instance problem with axis-parallel
    rectangles" (1997).

    Examples
    --------
    >>> bags = [[[0], [5]], [[6], [9]], [[0], [9]], [[1], [8]]]
    >>> APR().fit(bags, [1, 1, 0, 0]).box_.ravel()
    array([4., 7.])
    """

    n_restarts: int = 3
    _: KW_ONLY
    random_state: Any = 0

    _is_one_sided = True

    def _fit_binary(self, data: Training) -> None:
        bags, positive, weights = data.bags, data.positive, data.weights
        wanted = [bags[i] for i in np.flatnonzero(positive)]
        negatives = np.concatenate([bags[i] for i in np.flatnonzero(~positive)])
        everything = np.arange(self.n_features_in_)
        tries = [(everything, self.n_restarts)]
        if 1 < len(everything) <= _FEW_FEATURES:
            tries += [(feature, 1) for feature in everything[:, None]]
        boxes = [
            _iterate(wanted, negatives, features, seed)
            for features, count in tries
            for seed in self._seeds(data, features, count)
        ]

        def intrusion(box: Array) -> tuple[int, float]:
            margins = box_margins(negatives, box)
            return (margins >= 0).sum(), margins.max()

        self._box = min(boxes, key=intrusion)
        shift = best_threshold(self._margin(bags), positive, weights)
        self.features_ = np.flatnonzero(np.isfinite(self._box[0]))
        self.tight_box_ = self.scaling_.unscaled(self._box)
        self._box = self._box + np.array([[shift], [-shift]])
        self.box_ = self.scaling_.unscaled(self._box)

    def _seeds(self, data: Training, features: Array, count: int) -> list[Array]:
        data = replace(data, bags=[bag[:, features] for bag in data.bags]).part(0, 0)
        return [h for h, _ in best_starts(data, candidate_starts(data, self.random_state), count)]

    def _instance_margins(self, bags: Bags) -> list[Array]:
        return unstack(box_margins(np.concatenate(bags), self._box), bags)


def _iterate(bags: Bags, negatives: Array, features: Array, seed: Array) -> Array:
    """Grow and discriminate by turns, until the features stay the same."""
    for _ in range(_ROUNDS):
        chosen = _grow([bag[:, features] for bag in bags], seed)
        members = np.array([bag[i] for bag, i in zip(bags, chosen, strict=True)])
        box = np.array([members.min(axis=0), members.max(axis=0)])
        previous, features = features, _discriminate(_outside(negatives, *box), negatives.std(axis=0))
        if np.array_equal(previous, features):
            break
        seed = np.median(members[:, features], axis=0)
    return np.where(np.isin(np.arange(box.shape[1]), features), box, [[-np.inf], [np.inf]])


def _outside(instances: Array, low: Array, high: Array) -> Array:
    """Measure how far each side of the box would have to grow to take in each instance."""
    return np.abs(instances - instances.clip(low, high))


def _grow(bags: Bags, seed: Array) -> Array:
    """Return one instance of each bag, chosen so that the sides of the box around them have a small sum."""
    instances, starts = stack(bags)
    owner = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    rows, low, high = np.zeros(len(bags), dtype=int), seed.copy(), seed.copy()
    growth = _outside(instances, low, high).sum(axis=1)
    for _ in bags:
        row = growth.argmin()
        rows[owner[row]], growth[owner == owner[row]] = row, np.inf
        moved = (instances[row] < low) | (instances[row] > high)
        before = _outside(instances[:, moved], low[moved], high[moved])
        low, high = np.minimum(low, instances[row]), np.maximum(high, instances[row])
        growth -= (before - _outside(instances[:, moved], low[moved], high[moved])).sum(axis=1)
    # Backfitting: an early choice may look poor once the others are known.
    for index, bag in enumerate(bags if len(bags) > 1 else []):
        others = instances[np.delete(rows, index)]
        growth = _outside(bag, others.min(axis=0), others.max(axis=0)).sum(axis=1)
        rows[index] = starts[index] + growth.argmin()
    return rows - starts


def _discriminate(outside: Array, spread: Array) -> Array:
    """Return a few features that shut out every negative instance that can be.

    A feature counts for an instance that it leaves out by a standard deviation, or farther than any other.
    """
    shuts_out = (outside > 0) & ((outside > spread) | (outside == outside.max(axis=1, keepdims=True)))
    features = []
    while shuts_out.any():
        features.append(shuts_out.sum(axis=0).argmax())
        shuts_out = shuts_out[~shuts_out[:, features[-1]]]
    return np.sort(features) if features else np.arange(outside.shape[1])
