"""The current data as every picture of it needs it: scaled, projected, and with a look for each class."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import joblib
import numpy as np

from milcore.bags import Array, Bags, BagSet, stack, unstack
from milcore.scaling import Scale, Scaling, fit_scaling
from pages.drawing.crowding import SPREAD_NOTE, spread, usual_gap
from pages.drawing.plane import Plane, feature_plane, principal_plane
from pages.drawing.rulers import Ruler, feature_ruler
from pages.drawing.text import short_names
from pages.drawing.theme import MUTED, NEGATIVE, POSITIVE, Style, group_style


class ScaledBags(list[Array]):
    """These bags have a ``key`` that tells them from others, so that ``compute`` need not hash them."""

    def __init__(self, data: BagSet, scaling: Scaling) -> None:
        super().__init__(scaling.apply(data.bags))
        self.key = f"{data.fingerprint} {joblib.hash(scaling)}"


@dataclass(frozen=True, eq=False)
class Study:
    """A data set with its scaling, its plane and the look of its classes."""

    data: BagSet
    """In its own units. Give this to an estimator, with ``scale=study.scale``."""
    scaling: Scaling
    bags: Bags
    """Scaled. Distances and pictures are of these."""
    plane: Plane
    positive: Any
    """The positive class's label, or None without labels."""
    title: str = ""
    seed: int = 0
    code: str = ""
    """Python that defines ``data``."""
    private: bool = False
    """Whether it came from one visitor's upload."""
    about: str = ""
    """One sentence on how a generator made the data."""
    unedited: BagSet | None = None
    """The data before the visitor's edits. A drawing has none."""
    is_positive_open: bool = False
    """Whether neither the visitor nor the names of the classes chose ``positive``."""

    @property
    def named_positive(self) -> Any:
        """An estimator's ``pos_label``. With None, a one-sided method tries each class."""
        return None if self.is_positive_open else self.positive

    @property
    def is_from_file(self) -> bool:
        """Whether nobody knows beforehand what the data holds."""
        return self.private or self.data.plan is not None

    @property
    def scale(self) -> Literal["standard"] | None:
        return self.scaling.kind

    @cached_property
    def key(self) -> str:
        """Tells studies apart in ``compute``."""
        positive = self.positive, self.is_positive_open
        return repr((self.data.fingerprint, self.scale, self.plane.features, positive, self.seed, self.title))

    @cached_property
    def classes(self) -> list[Any]:
        return [] if self.data.labels is None else np.unique(self.data.labels).tolist()

    @cached_property
    def codes(self) -> Array:
        """Each bag's position in ``classes`` and in ``styles``."""
        if self.data.labels is None:
            return np.zeros(len(self.data), dtype=int)
        return np.unique(self.data.labels, return_inverse=True)[1]

    @cached_property
    def styles(self) -> list[Style]:
        """One a class. Without labels, one for all bags."""
        if not self.classes:
            return [Style("unlabelled", MUTED, "circle")]
        return [self._style(code, label) for code, label in enumerate(self.classes)]

    @cached_property
    def class_order(self) -> list[int]:
        """Positions in ``styles``, with the positive class first."""
        return np.argsort([label != self.positive for label in self.classes] or [0], kind="stable").tolist()

    @cached_property
    def xy(self) -> Array:
        """Where every instance is drawn, bag after bag."""
        return self.plane.project(np.concatenate(self.bags))

    @cached_property
    def points(self) -> list[Array]:
        """``xy``, cut into bags."""
        return unstack(self.xy, self.bags)

    @cached_property
    def apart(self) -> Array:
        """``xy`` with coincident instances spread a little, for a picture of all bags at once."""
        size = np.ptp(self.xy, axis=0).max() or 1
        return spread(self.xy, size / 70, min(0.38 * usual_gap(self.xy), size / 20) + size / 200)

    @property
    def spread_note(self) -> str:
        """What a picture of ``apart`` must say, which is nothing if no instance has moved."""
        return "" if self.apart is self.xy else SPREAD_NOTE

    @cached_property
    def rulers(self) -> tuple[Ruler, Ruler]:
        """The plane's two axes, for ``Axes.draw``."""
        if self.plane.features is None:
            return Ruler("principal component 1", note=self.plane.note), Ruler("principal component 2")
        x, y = map(self.ruler, self.plane.features)
        used = [f"the {each.feature.transform} of {each.name}" for each in (x, y) if each.feature.transform]
        how = " and ".join(used + (["standardised features"] if self.scale else []))
        units = f"Axes are in the data's own units. Distances use {how}. " if how else ""
        return replace(x, note=(units + self.plane.note).strip()), y if self.data.n_features > 1 else Ruler()

    def ruler(self, feature: int) -> Ruler:
        """Return what turns the scaled values of a feature back into the file's unit."""
        return feature_ruler(self.data, self.scaling, feature)

    @cached_property
    def image_side(self) -> int:
        """The width of the square image that each instance is, or 0 if the features are no pixels.

        Pixels are told by their values: each goes with the one below it, and not with those further off.
        """
        side, instances = math.isqrt(self.data.n_features), np.concatenate(self.data.bags[:200])[:1000]
        if side < 6 or side**2 != self.data.n_features or instances.min() < 0 or len(instances) < 5:
            return 0
        centred = instances - instances.mean(axis=0)
        below, beside, aslant = ((centred[:, lag:] * centred[:, :-lag]).sum() for lag in (side, 1, side // 2))
        return side if min(below - 0.3 * (centred**2).sum(), beside) > max(aslant, 0) else 0

    @cached_property
    def is_on_grid(self) -> bool:
        """Whether the data, before any edits, is small whole numbers in the plane, as on squared paper."""
        given = np.concatenate((self.unedited or self.data).bags)
        return bool(given.shape[1] == 2 and not self.scale and (given % 1 == 0).all() and np.ptp(given) <= 20)

    @cached_property
    def before(self) -> "Study | None":
        """The study without the visitor's edits, as long as they have changed only these same bags."""
        data = self.unedited
        if data is None or data.fingerprint == self.data.fingerprint or data.ids != self.data.ids:
            return None
        return make_study(data, self.scale, None, self.positive, seed=self.seed, title=self.title)

    @cached_property
    def owners(self) -> Array:
        """For each row of ``xy``: its bag, and its position in that bag."""
        sizes = self.data.sizes
        bag = np.repeat(np.arange(len(sizes)), sizes)
        return np.column_stack([bag, np.arange(len(bag)) - (sizes.cumsum() - sizes)[bag]])

    @cached_property
    def names(self) -> list[str]:
        """The bags' ids, short enough for a picture and still all different."""
        return short_names(self.data.ids)

    @cached_property
    def is_positive(self) -> Array:
        """For methods that learn the positive class against all other bags."""
        return self.codes == self.class_order[0]

    @property
    def legend(self) -> list[Style]:
        """The classes' looks, with the positive class first."""
        return [self.styles[code] for code in self.class_order]

    @property
    def label_names(self) -> list[str]:
        """Each bag's class, by the name that the pictures give it."""
        return [self.styles[code].name for code in self.codes]

    def called(self, bag: int, noun: str = "bag") -> str:
        """Name a bag in a sentence, where a short name alone would read as a number."""
        return self.names[bag] if len(self.names[bag]) > 3 else f"{noun} {self.names[bag]}"

    def style_of(self, bag: int) -> Style:
        return self.styles[self.codes[bag]]

    def draw(self, points: Array) -> Array:
        """Return where points given in the data's units are drawn."""
        return self.plane.project(self.scaling.scaled(np.asarray(points, dtype=float)))

    def at(self, x: float, y: float) -> Array:
        """Return the point, in the data's units, under a place in the picture."""
        return self.scaling.unscaled(self.plane.lift(np.array([x, y])))

    def _style(self, code: int, label: Any) -> Style:
        name, known = str(label), self.data.truth and self.data.truth.class_names
        if known and label in range(len(known)):
            name = known[label]
        elif set(self.classes) <= {0, 1} and self.positive == 1 and not isinstance(label, bool):
            name = "positive" if label == 1 else "negative"
        # Pages set different classes against the rest, and each class must keep its colour through that.
        if len(self.classes) > 2:
            return group_style(code, name)
        return Style(name, POSITIVE, "cross") if label == self.positive else Style(name, NEGATIVE, "circle")


def make_study(
    data: BagSet, scale: Scale = "auto", axes: tuple[int, int] | None = None, positive: Any = 1, **more: Any
) -> Study:
    """Scale and project the data. ``axes`` are two features to show in place of principal components."""
    scaling = fit_scaling(data.bags, scale)
    bags = ScaledBags(data, scaling)
    instances, _ = stack(bags)
    plane = principal_plane(instances) if axes is None else feature_plane(instances, *axes)
    return Study(data, scaling, bags, plane, None if data.labels is None else positive, **more)
