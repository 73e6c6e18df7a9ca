"""Ticks and values in the units of the user's file, whatever scaling or transform the distances use."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from milcore.bags import Array, BagSet
from milcore.plan import DAYS_SINCE_1970, Feature
from milcore.scaling import Scaling
from pages.drawing.text import number

_PLAIN_NUMBER = Feature("", "")
_ROUND_VALUES = np.outer(10.0 ** np.arange(-12, 16), [1, 3]).ravel()


@dataclass(frozen=True)
class Ruler:
    """The meaning of places along one axis of a picture.

    >>> ruler = Ruler("income", Feature("income (log)", "income", transform="log"))
    >>> ruler.ticks(np.log(250), np.log(40_000))[1]
    ['300', '1,000', '3,000', '10,000', '30,000']
    """

    title: str = ""
    feature: Feature = _PLAIN_NUMBER
    offset: float = 0
    spread: float = 1
    note: str = ""
    """What a picture with this axis has to tell its reader."""

    @property
    def is_plain(self) -> bool:
        """Whether a place is simply its value."""
        is_unscaled = (self.offset, self.spread) == (0, 1)
        return is_unscaled and not self.feature.transform and self.feature.kind != DAYS_SINCE_1970

    @property
    def name(self) -> str:
        """The feature's name in a sentence that gives its values in the file's unit."""
        is_undone = self.feature.transform or self.feature.kind == DAYS_SINCE_1970
        return self.feature.column if is_undone else self.title

    @property
    def unscaled(self) -> "Ruler":
        """The ruler for values of the data as it came, before any scaling."""
        return replace(self, offset=0, spread=1)

    def value(self, place: ArrayLike) -> Any:
        """Return the value in the file's unit at a place, which is in the units of the scaled bags."""
        with np.errstate(over="ignore"):
            unscaled = np.asarray(place) * self.spread + self.offset
            # Undoing the scaling leaves a rounding error where the file had 0.
            return self.feature.undo(np.where(abs(unscaled) < 1e-12 * abs(self.offset), 0, unscaled)[()])

    def written(self, place: float, digits: int = 3) -> str:
        """Write the value at a place as a person would."""
        value = float(self.value(place))
        if self.feature.kind == DAYS_SINCE_1970:
            return str(np.datetime64(round(value), "D"))
        return number(float(f"{value:.{digits}g}") if self.feature.transform else value, digits)

    def ticks(self, low: float, high: float, about: int = 5) -> tuple[Array, list[str]]:
        """Return the places between ``low`` and ``high`` that have round values, and their labels."""
        first, last = self.value([low, high]).clip(-1e150, 1e150)
        is_date = self.feature.kind == DAYS_SINCE_1970
        values = round_ticks(first, last, min(about, 3) if is_date else about)
        if self.feature.transform and about:
            spaced = np.r_[-_ROUND_VALUES[::-1], 0, _ROUND_VALUES]
            spaced = spaced[(first <= spaced) & (spaced <= last)]
            values = spaced if len(spaced) > 2 else values
        places = (self.feature.apply(values) - self.offset) / self.spread
        kept = _spaced_out(places, values, (high - low) / (1.6 * max(about, 1)))
        if is_date:
            return places[kept], [self.written(place) for place in places[kept]]
        return places[kept], tick_labels(values[kept])


def feature_ruler(data: BagSet, scaling: Scaling, index: int) -> Ruler:
    """Return the ruler of the feature at this index."""
    name = data.feature_names[index]
    feature = data.plan.feature(name) if data.plan else Feature(name, name)
    if feature.transform:
        name = f"{feature.column} ({'log' if 'log' in feature.transform else 'arcsinh'} scale)"
    elif feature.kind == DAYS_SINCE_1970:
        name = feature.column
    return Ruler(name, feature, float(scaling.offset[index]), float(scaling.spread[index]))


def _spaced_out(places: Array, values: Array, gap: float) -> list[int]:
    """Return the positions of ticks that lie a gap apart. Zero and powers of ten have the first choice."""
    kept: list[int] = []
    for at in sorted(
        range(len(places)), key=lambda at: (f"{abs(values[at]):e}"[:3] > "1.0", values[at] != 0)
    ):
        if all(abs(places[at] - places[other]) >= 0.99 * gap for other in kept):
            kept.append(at)
    return sorted(kept)


def round_ticks(low: float, high: float, about: int = 5) -> Array:
    """Return about so many round values between two others.

    >>> round_ticks(-0.4, 10.7).tolist()
    [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]
    """
    if not about or not high > low:
        return np.empty(0)
    rough = (high - low) / about
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[np.abs(np.log(steps / rough)).argmin()]
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0


def tick_labels(values: Array) -> list[str]:
    """Write ticks with as many digits as tell them apart.

    >>> tick_labels(np.array([100.0, 100.5, 101.0]))
    ['100', '100.5', '101']
    """
    tolerance = 1e-9 * np.ptp(values) if len(values) else 0
    for digits in range(3, 16):
        if np.allclose([float(f"{value:.{digits}g}") for value in values], values, 1e-14, tolerance):
            break
    return [number(value, digits) for value in values]
