"""A fitted MI-EM with the names that its pictures use, and the two ways to draw a bag: strip and plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from markupsafe import Markup
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from milcore.bags import Array, unstack
from milcore.cluster import MIEM, MOST_FITTED, Concepts
from pages.drawing.axes import Axes
from pages.drawing.cards import instance_key, some_of_each
from pages.drawing.groups import concept_style
from pages.drawing.shapes import DOTS, Box, Panel
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, shortened
from pages.drawing.theme import FAINT, INK, INSTANCE, MUTED, PAPER, Style

HEIGHT = 450
MOST_STRIPS, MOST_CELLS, _MOST_POINTS, _MOST_ROUNDS = 12, 16, 2000, 4


@dataclass(frozen=True, eq=False)
class Round:
    """The concepts after so many rounds of EM, and P(k | x) for every instance, bag after bag."""

    number: int
    concepts: Concepts
    memberships: Array


def concept_rounds(study: Study, model: MIEM, earlier: bool = False) -> list[Round]:
    """The last round, and before it a few ``earlier`` ones. Of a sample's fit, only the last is known."""
    final, instances = model._instance_model_, np.concatenate(study.data.bags)
    numbers = np.unique(np.linspace(0, final.n_rounds, _MOST_ROUNDS + 1)[:-1].astype(int)).tolist()
    stages = {n: final.after(n, instances) for n in numbers if earlier and len(instances) <= MOST_FITTED}
    stages[final.n_rounds] = final
    return [Round(n, stage.concepts, stage.memberships(instances)) for n, stage in stages.items()]


@dataclass(frozen=True, eq=False)
class Story:
    study: Study
    model: MIEM
    last: Round
    bag: int
    """The chosen one."""

    @cached_property
    def nouns(self) -> tuple[str, str]:
        """What a bag and an instance are called."""
        return (
            ("video", "shot")
            if "videos" in self.study.title and self.study.data.truth
            else ("bag", "instance")
        )

    @property
    def name(self) -> str:
        return f"{self.nouns[0]} {self.study.names[self.bag]}"

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    @cached_property
    def styles(self) -> list[Style]:
        """A concept takes the generator's name for it where every concept lies on one of the generator's."""
        truth, means = self.study.data.truth, self.last.concepts.means
        names = [""] * len(means)
        if truth and truth.concept_names and truth.concept_means is not None:
            apart = cdist(means, truth.concept_means)
            nearest = apart.argmin(axis=1).tolist()
            if len(means) == len(truth.concept_names) and nearest == linear_sum_assignment(apart)[1].tolist():
                names = [truth.concept_names[k] for k in nearest]
        return [concept_style(k, "" if name.startswith("concept") else name) for k, name in enumerate(names)]

    @cached_property
    def has_cells(self) -> bool:
        """Whether a strip shows each instance. Otherwise it is one bar, cut by concept."""
        return bool(self.study.data.sizes.max() <= MOST_CELLS)

    @cached_property
    def strips(self) -> list[int]:
        """Some bags of each class, and the chosen one."""
        others = [bag for bag in sorted(some_of_each(self.study, MOST_STRIPS)) if bag != self.bag]
        return sorted([*others[: MOST_STRIPS - 1], self.bag])

    def listed(self, values: Sequence[str] | None = None) -> Markup:
        """The concepts' names, or a value for each, in their colours."""
        words = [style.name for style in self.styles] if values is None else values
        return Markup(", ").join(map(coloured, words, (style.colour for style in self.styles)))

    def counts(self, bag: int) -> list[str]:
        return [f"{round(count, 1):g}" for count in self.model.trace_.summaries[bag]]

    def draw_strip(self, panel: Panel, bag: int, box: Box, grey: bool = False, tidy: bool = True) -> None:
        """The box has room for the name and the largest bag. ``tidy`` sorts the instances by concept."""
        left, top, width, height = box
        sizes, chosen = self.study.data.sizes, bag == self.bag
        indent = 14 + 8 * min(max(map(len, self.study.names)), 9)
        unit = min((width - indent - 6) / sizes.max(), height if self.has_cells else np.inf)
        left, tip = (
            left + indent,
            f"{self.nouns[0]} {self.study.data.ids[bag]}, {counted(sizes[bag], self.nouns[1])}",
        )
        name, ink = shortened(self.study.names[bag], 9), INK if chosen else MUTED
        panel.text(
            f"name {bag}", (left - 9, top + height / 2), name, min(17, height), ink, "end", bold=chosen
        )
        frame = (left - 2, top + 1, unit * sizes[bag] + 4, height - 2)
        edge = (INK, 2.5) if chosen else (FAINT, 1.2)
        panel.box(f"strip {bag}", frame, PAPER, *edge, id=(bag,), tip=tip, layer=1)
        if not self.has_cells:
            parts = [sizes[bag]] if grey else self.model.trace_.summaries[bag]
            for k, (count, end) in enumerate(zip(parts, np.cumsum(parts), strict=True)):
                cell = (left + unit * (end - count), top + 4, unit * count, height - 8)
                colour = INSTANCE if grey else self.styles[k].colour
                panel.box(f"part {bag} {k}", cell, colour, corner=0, id=(bag,), tip=tip, layer=DOTS)
            return
        concepts = unstack(self.last.memberships, self.study.bags)[bag].argmax(axis=1)
        order = np.argsort(concepts, kind="stable") if tidy and not grey else range(sizes[bag])
        for place, instance in enumerate(order):
            cell = (left + unit * place + 1.5, top + 4.5, unit - 3, height - 9)
            colour = INSTANCE if grey else self.styles[concepts[instance]].colour
            panel.box(instance_key(bag, instance), cell, colour, id=(bag,), tip=tip, layer=DOTS)

    def axes(self, width: float) -> Axes:
        return Axes.around(self.study.xy, (34, 30, width - 46, HEIGHT - 60), margin=0.12)

    def plot(self, width: float, stage: Round | None, prefix: str = "") -> Panel:
        """The instances, grey without a ``stage``. With no ``prefix`` they glide in from their strips."""
        study, panel, axes = self.study, Panel(width, HEIGHT), self.axes(width)
        axes.draw(panel, f"{prefix}plot", study.rulers, (0, 0))
        axes.note_outliers(panel, study.xy, self.nouns[1])
        bags, places = study.owners[:, 0], axes(study.xy)
        concepts = stage.memberships.argmax(axis=1) if stage else np.zeros(len(bags), int)
        colours = [style.colour for style in self.styles] if stage else [INSTANCE]
        own = np.isin(
            bags, self.strips if self.has_cells else [self.bag] * int(study.data.sizes[self.bag] <= 60)
        )
        rest = np.flatnonzero(~own)
        stride = max(-(-len(rest) // _MOST_POINTS), 1)
        for k, colour in enumerate(colours):
            rows = rest[::stride][concepts[rest[::stride]] == k]
            radius = 4.5 if len(bags) < 300 else 2.5
            panel.cloud(f"{prefix}cloud {k}", places[rows].round(), radius, colour, opacity=0.5)
        if stride > 1:
            words = f"1 in {stride} shown"
            panel.text(f"{prefix}thinned", (width - 20, HEIGHT - 42), words, 14, MUTED, "end", halo=True)
        for row in np.flatnonzero(own):
            bag, instance = study.owners[row].tolist()
            chosen = bag == self.bag
            side = 17 if chosen else 12 if len(bags) < 300 else 7
            panel.box(
                prefix + instance_key(bag, instance),
                (places[row, 0] - side / 2, places[row, 1] - side / 2, side, side),
                colours[concepts[row]],
                *((INK, 2.5) if chosen else (PAPER, 0.8)),
                id=(bag,),
                tip=f"of {self.nouns[0]} {study.data.ids[bag]}",
                layer=DOTS + 0.1 * chosen,
            )
        if stage:
            self._draw_ellipses(panel, axes, stage, prefix)
        return panel

    def ellipses(self, axes: Axes, concepts: Concepts) -> list[Array]:
        """Each lies two standard deviations out."""
        study, spread = self.study, self.study.scaling.spread
        units = spread**2 if concepts.covariances.ndim == 2 else np.outer(spread, spread)
        shadows = [study.plane.project_covariance(each / units) for each in concepts.covariances]
        return list(map(axes.ellipse, study.draw(concepts.means), shadows))

    def _draw_ellipses(self, panel: Panel, axes: Axes, stage: Round, prefix: str) -> None:
        left, top, width, height = axes.box
        taken: list[Array] = []
        for k, (style, ring) in enumerate(zip(self.styles, self.ellipses(axes, stage.concepts), strict=True)):
            panel.path(f"{prefix}ellipse {k}", ring, style.colour, 3, closed=True, clip=axes.box)
            wanted = (ring[:, 0].mean(), ring[:, 1].min() - 16)
            at = np.clip(wanted, (left + 46, top + 14), (left + width - 46, top + height - 14))
            while any((np.abs(at - other) < (84, 19)).all() for other in taken):
                at = at + np.array([0, 10])
            taken.append(at)
            panel.text(f"{prefix}concept {k}", at, style.name, 19, style.colour, bold=True, halo=True)

    def draw_recipe(self, panel: Panel, name: str, shares: Array, box: Box) -> None:
        """A cluster's concept distribution, as one bar."""
        left, top, width, height = box
        for k, (style, share, end) in enumerate(zip(self.styles, shares, shares.cumsum(), strict=True)):
            part = (left + width * (end - share), top, width * share, height)
            panel.box(
                f"{name} {k}", part, style.colour, corner=0, tip=f"{style.name}: {share:.1%}", layer=DOTS
            )
            if width * share > 30:
                middle = (part[0] + part[2] / 2, top + height / 2)
                panel.text(f"{name} share {k}", middle, f"{share:.0%}", 15, PAPER, bold=True)


def heading(panel: Panel, key: str, words: str, left: float = 34) -> Panel:
    panel.text(key, (left, 13), words, 19, INK, "start", bold=True)
    return panel
