"""One number for each bag, as dots on one axis, in a row for each class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.evaluation.differences import ASPECTS, aspect_of
from pages.drawing import Axes, Box, Panel, Study
from pages.drawing.cards import describe_bag
from pages.drawing.crowding import swarm
from pages.drawing.rulers import Ruler
from pages.drawing.shapes import WORDS
from pages.drawing.text import coloured, counted, sentence, text_width
from pages.drawing.theme import INK, MUTED

MOST_DOTS = 600
"""More bags than this are drawn as a cloud, in which none can be picked."""
_LEAST_ROW_HEIGHT = 22


@dataclass(frozen=True, eq=False)
class Strips:
    """A value for each of the study's bags."""

    study: Study
    values: Array
    ruler: Ruler
    centre: Callable[[Array], float] = np.mean
    """What gives a class's usual value, which has a bar."""
    mark: tuple[str, float] | None = None
    """A named value, which has a line through all rows, and needs 20 above them."""

    @classmethod
    def of_aspect(cls, study: Study, aspects: Array, feature: int, aspect: str) -> "Strips":
        """Take one aspect of one feature from ``bag_aspects``, or for the feature −1 the bags' sizes."""
        values = aspects[:, feature, ASPECTS.index(aspect)] if feature >= 0 else study.data.sizes * 1.0
        return cls(study, values, Ruler(*aspect_of(study.data, feature, aspect)))

    def usual(self, code: int) -> float:
        return self.centre(self.values[self.study.codes == code])

    def contrast(self, codes: Sequence[int] = (), unit: str = "") -> Markup:
        """Write "5 in class A and 2 in class B", by default for the highest class and the lowest."""
        ranked = sorted(self.study.class_order, key=self.usual)
        codes = codes or (ranked[-1], ranked[0])
        parts = [(self.ruler.written(self.usual(code)), self.study.styles[code]) for code in codes]
        words = [sentence("{}{} in class {}", value, unit, coloured(s.name, s.colour)) for value, s in parts]
        return Markup(" and ").join(words)

    def draw(self, panel: Panel, box: Box, chosen: int | None = None, codes: Sequence[int] = ()) -> None:
        """Draw the classes' names, dots and usual values in the box, and the axis in 44 more below it."""
        study, key, wanted = self.study, f"strips {box[1]}", codes or self.study.class_order
        rows = wanted[: int(box[3] // _LEAST_ROW_HEIGHT)]
        if rows != wanted:
            panel.notes.append(f"The dots leave out {counted(len(wanted) - len(rows), 'class', 'classes')}.")
        names = [study.styles[code].name if study.classes else "" for code in rows]
        usual = [self.ruler.written(self.usual(code)) for code in rows]
        left, right = (8 + min(max(text_width(t, 16, True) for t in texts), 130) for texts in (names, usual))
        shown = np.isin(study.codes, rows)
        low, high = np.sort(np.append(self.values[shown], self.mark[1] if self.mark else []))[[0, -1]]
        margin, inner = 0.05 * (high - low or 1), (box[0] + left, box[1], box[2] - left - right, box[3])
        axes = Axes(inner, np.array([low - margin, -len(rows)]), np.array([high + margin, 0]))
        axes.draw(panel, key, (self.ruler, ""), (4, 0))
        reach, xs = 0.42 * box[3] / len(rows), axes.offset[0] + self.values * axes.scale[0]
        # Dots shrink until the highest pile nearly fits its row.
        pile = np.unique([xs[shown] // 8, study.codes[shown]], axis=1, return_counts=True)[1].max()
        radius = float(np.clip(np.sqrt(5 * reach / pile), 1.8 if shown.sum() > 200 else 3, 5.5).round(1))
        for row, (code, name) in enumerate(zip(rows, names, strict=True)):
            style, bags = study.styles[code], np.flatnonzero(study.codes == code)
            x, y = axes([self.usual(code), -row - 0.5], pinned=False)
            panel.heading(f"{key} {row}", (box[0], y), name, 16, style.colour, room=130)
            panel.text(f"{key} usual {row}", (box[0] + box[2], y), usual[row], 16, MUTED, "end", bold=True)
            panel.path(f"{key} bar {row}", [(x, y - reach), (x, y + reach)], MUTED, 3)
            places = np.column_stack([xs[bags], y + swarm(xs[bags], radius, reach)])
            if shown.sum() > MOST_DOTS:
                panel.cloud(f"{key} cloud {row}", places, radius, style.colour, opacity=0.6)
            for bag, place in zip(bags.tolist(), places, strict=True):
                if shown.sum() <= MOST_DOTS:
                    tip = f"{describe_bag(study, bag)}: {self.ruler.written(self.values[bag])}"
                    panel.dot(f"{key} bag {bag}", place, radius, style, tip=tip, id=("bag", bag))
                if bag == chosen:
                    panel.dot(f"{key} ring", place, radius + 5, INK, hollow=True)
            values, counts = np.unique(self.values[bags], return_counts=True)
            if counts.max() * radius > 1.5 * reach:  # Such a pile looks like a bar.
                top = axes([values[counts.argmax()], -row - 0.3])
                panel.label(f"{key} pile {row}", top, f"{counts.max():,} bags", 13, style.colour)
        if self.mark:
            x, words = axes([self.mark[1], 0])[0], f"{self.mark[0]}: {self.ruler.written(self.mark[1])}"
            panel.path(f"{key} mark", [(x, box[1]), (x, box[1] + box[3])], INK, 2, dashed=True, layer=WORDS)
            x = np.clip(x, half := text_width(words, 16, True) / 2, panel.width - half)
            panel.text(f"{key} mark name", (x, box[1] - 11), words, 16, bold=True)
