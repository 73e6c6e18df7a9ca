"""Sets of instances by their means: as a shaded table in the file's units, and in words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.scaling import fit_scaling
from pages.drawing import Panel, Study
from pages.drawing.cards import draw_image
from pages.drawing.text import in_a_list, text_width
from pages.drawing.theme import GREEN, INK, MUTED, PURPLE, fade

# Words name the features that lie at least this many standard deviations from the mean, or else
# the furthest, unless even that is slight.
_NOTABLE, _SLIGHT, _MOST_NAMED = 0.75, 0.3, 4
_MOST_COLUMNS, _COLUMN_WIDTH = 6, 84


@dataclass(frozen=True, eq=False)
class Profiles:
    study: Study
    means: Array
    """Sets × features."""
    deviations: Array
    """The same, in standard deviations from the mean of all instances."""

    @classmethod
    def of(cls, study: Study, sets: Sequence[Array]) -> "Profiles":
        """Measure the sets of instances that these masks, which run bag after bag, select."""
        instances = np.concatenate(study.data.bags)
        means = np.array([instances[inside].mean(axis=0) for inside in sets])
        return cls(study, means, fit_scaling([instances], "standard").scaled(means))

    def words(self, row: int) -> str:
        """Describe a set, such as "high in CD8 and CD38, and low in CD4"."""
        profile, named = self.deviations[row], defaultdict(list)
        bar = max(_SLIGHT, min(_NOTABLE, 0.8 * abs(profile).max()), abs(profile).max() / 3)
        notable = [j for j in np.argsort(-abs(profile))[:_MOST_NAMED] if abs(profile[j]) >= bar]
        for j in sorted(notable, key=lambda j: (profile[j] < 0, j)):
            high, low = ("often", "seldom") if self.study.ruler(j).feature.is_share else ("high in", "low in")
            named[high if profile[j] > 0 else low].append(self.study.ruler(j).name)
        parts = [f"{word} {in_a_list(names)}" for word, names in named.items()]
        return ("; " if parts[2:] else ", and ").join(parts) or "near the average in every feature"

    def draw(self, panel: Panel, height: float, rows: Mapping[int, Mapping[str, str]], chosen: int) -> Any:
        """Draw a row for each of these sets, with its texts by their headings, and return the rows' boxes.

        The features are those in which the ``chosen`` set stands out most.
        """
        study, headings = self.study, list(next(iter(rows.values())))
        features = np.sort(np.argsort(-abs(self.deviations[chosen]), kind="stable")[:_MOST_COLUMNS])
        left, pitch = 10 + _COLUMN_WIDTH * len(headings), min((height - 46) / len(rows), 48)
        width = min((panel.width - left - 24) / len(features), 170)
        panel.notes.append("Means are shaded purple above that of all instances, and green below it.")
        if study.image_side:
            panel.notes[-1], features = "Each picture is the mean of its instances.", features[:0]
        elif len(features) < study.data.n_features:
            panel.notes.append(f"{len(features)} of the {study.data.n_features:,} features are shown.")
        for column, heading in enumerate(headings):
            panel.text(f"heading {column}", (_COLUMN_WIDTH * (column + 1), 32), heading, 15, MUTED, "end")
        # Names that do not fit their columns take turns on two lines, and so have twice the room.
        lines = 2 if any(text_width(study.ruler(j).name, 13) > width - 8 for j in features) else 1
        for column, j in enumerate(features):
            x, ruler = left + width * (column + 0.5), study.ruler(j)
            above = (x, 32 - 19 * (column % lines))
            panel.text(f"feature {column}", above, ruler.name, 15, room=lines * width - 8)
            for line, row in enumerate(rows):
                y, value = 46 + pitch * line, self.deviations[row, j]
                tint = fade(PURPLE if value > 0 else GREEN, min(abs(value) / 5, 0.55))
                panel.box(f"cell {line} {column}", (x - width / 2, y, width - 1, pitch - 1), tint, corner=0)
                written = ruler.unscaled.written(self.means[row, j])
                panel.text(f"mean {line} {column}", (x, y + pitch / 2), written, 15, room=width - 4)
        for line, (row, texts) in enumerate(rows.items()):
            y = 46 + pitch * line
            for column, text in enumerate(texts.values()):
                place = (_COLUMN_WIDTH * (column + 1), y + pitch / 2)
                panel.text(f"text {line} {column}", place, text, 16, INK, "end", bold=row == chosen)
            if study.image_side:
                draw_image(panel, f"image {line}", (left, y, pitch - 2, pitch - 2), study, self.means[row])
        right = left + max(width * len(features), pitch + 14)
        return [(4, 46 + pitch * line, right - 4, pitch - 1) for line in range(len(rows))]
