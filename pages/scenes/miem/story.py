"""A fitted MI-EM with the names that its pictures use, and the two ways to draw a bag: strip and plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from milcore.bags import Array, unstack
from milcore.cluster import MIEM, MOST_FITTED, Concepts
from pages.drawing import DOTS, Axes, Box, Panel, Study
from pages.drawing.cards import MOST_DOTS, draw_image, instance_key, some_of_each
from pages.drawing.crowding import layers
from pages.drawing.groups import concept_style
from pages.drawing.text import coloured, counted, shortened, text_width
from pages.drawing.theme import FAINT, INK, INSTANCE, MUTED, PAPER, Style

HEIGHT = 450
MOST_STRIPS, MOST_CELLS, _MOST_POINTS, _MOST_ROUNDS = 12, 16, 3000, 4


@dataclass(frozen=True, eq=False)
class Round:
    """The concepts after so many rounds of EM, and P(k | x) for every instance, bag after bag."""

    number: int
    concepts: Concepts
    memberships: Array


def concept_rounds(study: Study, model: MIEM, earlier: bool = False) -> list[Round]:
    """Return the last round, after a few ``earlier`` ones unless the fit was to a sample."""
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
    """The chosen bag."""

    @cached_property
    def nouns(self) -> tuple[str, str]:
        """Say what a bag and an instance are called."""
        are_videos = "videos" in self.study.title and self.study.data.truth
        return ("video", "shot") if are_videos else ("bag", "instance")

    @property
    def name(self) -> str:
        return f"{self.nouns[0]} {self.study.names[self.bag]}"

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    @cached_property
    def styles(self) -> list[Style]:
        """Name the concepts as the generator does, where each lies on one of the generator's."""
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
        """Say whether a strip shows each instance. Otherwise it is one bar, cut by concept."""
        return bool(self.study.data.sizes.max() <= MOST_CELLS)

    @cached_property
    def strips(self) -> list[int]:
        """Choose some bags of each class, and the chosen one."""
        others = [bag for bag in sorted(some_of_each(self.study, MOST_STRIPS)) if bag != self.bag]
        return sorted([*others[: MOST_STRIPS - 1], self.bag])

    def listed(self, values: Sequence[str] | None = None) -> Markup:
        """List the concepts' names, or a value for each, in their colours."""
        words = [style.name for style in self.styles] if values is None else values
        return Markup(", ").join(map(coloured, words, (style.colour for style in self.styles)))

    def counts(self, bag: int) -> list[str]:
        return [f"{round(count, 1):g}" for count in self.model.trace_.summaries[bag]]

    @cached_property
    def descriptions(self) -> list[str]:
        """Describe each concept by the features in which it lies furthest from the average instance."""
        instances = np.concatenate(self.study.bags)
        centres = self.study.scaling.scaled(self.last.concepts.means)
        telling = np.argsort(
            -abs(centres - instances.mean(axis=0)) / (instances.std(axis=0) + 1e-300), kind="stable"
        )
        return [
            ", ".join(
                f"{shortened((ruler := self.study.ruler(at)).name, 32)} ≈ {ruler.written(centre[at])}"
                for at in sorted(features[:2])
            )
            for centre, features in zip(centres, telling, strict=True)
        ]

    @cached_property
    def _name_width(self) -> float:
        return max(text_width(self.study.names[bag], 15, True) for bag in self.strips)

    def draw_strip(
        self, panel: Panel, bag: int, box: Box, grey: bool = False, tidy: bool = True, **action: Any
    ) -> None:
        """Draw a bag in a box with room for its name and the largest bag. ``tidy`` sorts it by concept."""
        left, top, width, height = box
        sizes, chosen, room = self.study.data.sizes, bag == self.bag, min(self._name_width + 3, 0.42 * width)
        unit = min((width - room - 18) / sizes.max(), height if self.has_cells else np.inf)
        left, ink = left + room + 12, INK if chosen else MUTED
        name = self.study.names[bag]
        at, size = (left - 9, top + height / 2), min(17, height)
        panel.text(f"name {bag}", at, name, size, ink, "end", bold=chosen, room=room)
        frame = (left - 2, top + 1, unit * sizes[bag] + 4, height - 2)
        tip = f"{self.nouns[0]} {self.study.data.ids[bag]}, {counted(sizes[bag], self.nouns[1])}"
        edge = (INK, 2.5) if chosen else (FAINT, 1.2)
        panel.box(f"strip {bag}", frame, PAPER, *edge, tip=tip, layer=1, **action or {"id": (bag,)})
        if not self.has_cells:
            parts = [sizes[bag]] if grey else self.model.trace_.summaries[bag]
            for k, (count, end) in enumerate(zip(parts, np.cumsum(parts), strict=True)):
                cell = (left + unit * (end - count), top + 4, unit * count, height - 8)
                colour = INSTANCE if grey else self.styles[k].colour
                panel.box(f"part {bag} {k}", cell, colour, corner=0, layer=DOTS)
            return
        concepts = unstack(self.last.memberships, self.study.bags)[bag].argmax(axis=1)
        order = np.argsort(concepts, kind="stable") if tidy and not grey else range(sizes[bag])
        for place, instance in enumerate(order):
            cell = (left + unit * place + 1.5, top + 4.5, unit - 3, height - 9)
            colour = INSTANCE if grey else self.styles[concepts[instance]].colour
            panel.box(instance_key(bag, instance), cell, colour, layer=DOTS)

    def axes(self, width: float) -> Axes:
        return Axes.around(self.study.xy, (60, 30, width - 72, HEIGHT - 76), margin=0.12)

    def plot(self, width: float, stage: Round | None, prefix: str = "") -> Panel:
        """Plot the instances, grey without a ``stage``. With no ``prefix`` they glide from their strips."""
        study, panel, axes = self.study, Panel(width, HEIGHT), self.axes(width)
        axes.draw(panel, f"{prefix}plot", study.rulers)
        bags, places = study.owners[:, 0], axes(study.apart)
        concepts = stage.memberships.argmax(axis=1) if stage else np.zeros(len(bags), int)
        colours = [style.colour for style in self.styles] if stage else [INSTANCE]
        own = np.isin(bags, self.strips if self.has_cells else self.bag) & (
            study.data.sizes[bags] <= MOST_DOTS
        )
        self.draw_cloud(panel, f"{prefix}cloud", axes, ~own, stage)
        for row in np.flatnonzero(own):
            bag, instance = study.owners[row].tolist()
            side = (17 if bag == self.bag else 12) * (1 if len(bags) < 300 else 0.55)
            edge = (INK, side / 7) if bag == self.bag else (PAPER, 0.8)
            more: Any = {
                "id": (bag,),
                "tip": f"of {self.nouns[0]} {study.data.ids[bag]}",
                "layer": DOTS + side / 100,
            }
            box = (places[row, 0] - side / 2, places[row, 1] - side / 2, side, side)
            panel.box(prefix + instance_key(bag, instance), box, colours[concepts[row]], *edge, **more)
        if stage:
            self.draw_concepts(panel, prefix, axes, stage)
        return panel

    def draw_cloud(self, panel: Panel, key: str, axes: Axes, rows: Array, stage: Round | None) -> None:
        """Draw the instances that ``rows`` marks as small points, in their concepts' colours or grey."""
        study, stride = self.study, -(-len(rows) // _MOST_POINTS)
        kept = np.flatnonzero(rows)[::stride]
        concepts = stage.memberships[kept].argmax(axis=1) if stage else np.zeros(len(kept), int)
        radius = (5 if len(rows) < 300 else 2.5) * min(axes.box[3] / 300, 1) ** 0.5
        for k, own in layers(concepts):
            colour = self.styles[k].colour if stage else INSTANCE
            panel.cloud(f"{key} {k}", axes(study.apart[kept[own]]).round(), radius, colour, opacity=0.65)
        axes.note_outliers(panel, study.xy, self.nouns[1])
        panel.notes += [f"Plots show 1 {self.nouns[1]} in {stride}." if stride > 1 else "", study.spread_note]

    def ellipses(self, axes: Axes, stage: Round) -> list[Array]:
        """Return each concept's outline, two standard deviations out."""
        study, covariances = self.study, stage.concepts.covariances
        if covariances.ndim == 2:
            # Variances alone cast a shadow far smaller than the cloud of correlated features.
            shadows = [np.cov(study.xy.T, aweights=part + 1e-12, bias=True) for part in stage.memberships.T]
        else:
            units = np.outer(study.scaling.spread, study.scaling.spread)
            shadows = [study.plane.project_covariance(each / units) for each in covariances]
        return list(map(axes.ellipse, study.draw(stage.concepts.means), shadows))

    def draw_concepts(self, panel: Panel, prefix: str, axes: Axes, stage: Round) -> None:
        """Draw each concept's ellipse, with its name if there is room, or with its mean image."""
        corner, size = np.array(axes.box[:2]), np.array(axes.box[2:])
        centres = axes(self.study.draw(stage.concepts.means))
        for k, (style, ring) in enumerate(zip(self.styles, self.ellipses(axes, stage), strict=True)):
            panel.path(
                f"{prefix}ellipse {k}", ring, style.colour, 2.5, closed=True, clip=axes.box, layer=DOTS
            )
            if self.study.image_side:
                box = (*(ring.mean(axis=0) - size[1] / 14), size[1] / 7, size[1] / 7)
                panel.box(f"{prefix}mean {k}", box, PAPER, style.colour, layer=DOTS + 0.5)
                draw_image(
                    panel, f"{prefix}mean {k}", box, self.study, stage.concepts.means[k], layer=DOTS + 0.6
                )
            elif size[0] > 250:
                # A name goes over or under its ellipse, whichever is further from the other concepts.
                ends = np.array(
                    [(centres[k, 0], ring[:, 1].min() - 3), (centres[k, 0], ring[:, 1].max() + 21)]
                )
                room = np.delete(cdist(ends, centres), k, 1).min(axis=1, initial=1e9)
                for at in (ends[np.argsort(-room)] - (40, 0)).clip(corner + (2, 20), corner + size - (84, 2)):
                    if panel.shapes[-1]["key"] != f"{prefix}concept {k}":
                        panel.label(f"{prefix}concept {k}", at, style.name, 18, style.colour, 0)

    def draw_recipe(self, panel: Panel, name: str, shares: Array, box: Box) -> None:
        """Draw a cluster's concept distribution as one bar."""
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
    panel.heading(key, (left, 13), words, 19)
    return panel
