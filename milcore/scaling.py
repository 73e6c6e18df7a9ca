"""Feature scaling, fitted on instances and applied to bags."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from milcore.bags import Array, Bags, NamedBags, bag_names, check_name

Scale: TypeAlias = Literal["auto", "standard"] | None

# Features whose standard deviations lie within this factor of each other count as sharing a unit.
SIMILAR_SPREADS = 3.0
# So many sparse features are a vocabulary. Fewer pass for one if their values lie within _WORD_SIZES times.
_VOCABULARY, _FEWEST_WORDS, _WORD_SIZES = 20, 3, 30


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map x → (x − offset) / spread. With ``kind`` None it changes nothing."""

    kind: Literal["standard"] | None
    offset: Array
    spread: Array

    def apply(self, bags: Bags) -> Bags:
        return bags if self.kind is None else NamedBags(map(self.scaled, bags), bag_names(bags))

    def scaled(self, points: Array) -> Array:
        return (points - self.offset) / self.spread

    def unscaled(self, points: Array) -> Array:
        """Take points back to the data's units."""
        return points * self.spread + self.offset


def fit_scaling(bags: Bags, scale: Scale = "auto") -> Scaling:
    """Fit the scaling. "auto" standardises unless the features share one unit."""
    check_name(scale, ("auto", "standard", None), "scale")
    instances = np.concatenate(bags)
    # The range, not the deviation, finds constant features: rounding leaves those a deviation above 0.
    varies = np.ptp(instances, axis=0) > 0
    spread = np.where(varies, instances.std(axis=0), 1.0)
    if scale is None or (scale == "auto" and _share_one_unit(instances[:, varies], spread[varies])):
        return Scaling(None, np.zeros_like(spread), np.ones_like(spread))
    return Scaling("standard", instances.mean(axis=0), spread)


def _share_one_unit(instances: Array, spread: Array) -> bool:
    if spread.size == 0 or spread.max() <= SIMILAR_SPREADS * spread.min():
        return True
    return bool(instances.min() >= 0 and _are_word_counts(instances, spread))


def _are_word_counts(instances: Array, spread: Array) -> bool:
    """Say whether these non-negative features are sparse, and nothing among them has another unit."""
    zeros, largest = (instances == 0).mean(axis=0), instances.max(axis=0)
    # The zeros of an encoded category say nothing about the unit of the other features.
    graded = ((instances > 0) & (instances < largest)).any(axis=0)
    if graded.sum() < _FEWEST_WORDS:
        return bool(not graded.any() and largest.max() <= SIMILAR_SPREADS * largest.min())
    sizes = instances.mean(axis=0) / (1 - zeros)
    # A dense feature among them, an age or a ratio say, is another unit. A vocabulary has dense words too.
    dense = zeros <= 0.1
    if graded.sum() < _VOCABULARY and (dense.any() or sizes.max() > _WORD_SIZES * np.median(sizes)):
        return False
    is_alike = not dense[spread.argmax()] and (_WORD_SIZES * sizes[dense] >= sizes.max()).all()
    return bool(zeros.mean() > 0.4 and zeros[graded].mean() > 0.3 and is_alike)
