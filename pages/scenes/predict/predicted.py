"""Bags with the classes that they were given, and how they compare with the training bags."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.evaluation.differences import ASPECTS, bag_aspects
from milcore.evaluation.predictions import class_names, row_numbers, scored_instances
from milcore.scaling import fit_scaling
from pages.common.strips import Strips
from pages.drawing import Study
from pages.drawing.theme import Style
from pages.scenes.predict.reasons import Reasons, traits


@dataclass(frozen=True, eq=False)
class Predicted:
    """Bags, with what a classifier that was trained on the study made of them."""

    study: Study
    data: BagSet
    table: pd.DataFrame
    """A ``prediction_table``."""
    aspects: Array
    """The ``bag_aspects`` of the training bags."""

    @cached_property
    def codes(self) -> Array:
        """Each bag's predicted class, as a position in the study's styles."""
        return self.codes_of(self.table["prediction"])

    @cached_property
    def truth(self) -> Array:
        """Each bag's true class as such a position, or -1 where it is not known."""
        return self.codes_of(self.table["label"]) if "label" in self.table else np.full(len(self.data), -1)

    @property
    def wrong(self) -> Array:
        return (self.truth >= 0) & (self.truth != self.codes)

    @cached_property
    def strays(self) -> Array:
        """For each bag, what is far out of range in it, or an empty text."""
        return self.table.get("out_of_range", pd.Series([""] * len(self.data))).to_numpy(object)

    @cached_property
    def order(self) -> Array:
        """Class by class, from the highest probability down."""
        return np.lexsort([self.table["rank"], np.argsort(self.study.class_order)[self.codes]])

    @cached_property
    def rows(self) -> list[Array]:
        return row_numbers(self.data)

    @property
    def probabilities(self) -> Array:
        return self.table["probability"].to_numpy()

    @property
    def binary(self) -> bool:
        return len(self.study.classes) == 2

    def style_of(self, bag: int) -> Style:
        return self.study.styles[self.codes[bag]]

    def favoured(self, bag: int) -> Style:
        """Return the class that this bag's instance scores speak for."""
        return self.study.styles[self.study.class_order[0]] if self.binary else self.style_of(bag)

    def instances(self, bag: int, reasons: Reasons) -> pd.DataFrame:
        """Return the ``instance_table`` of one bag."""
        return scored_instances(self.data[[bag]], [reasons.scores]).assign(row=self.rows[bag])

    def codes_of(self, names: pd.Series) -> Array:
        return pd.Index(class_names(self.study.classes, self.study.data)).get_indexer(names)

    def titled(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the table with its classes named as in the pictures. A missing label is left empty."""
        titles = np.array([*(style.name for style in self.study.styles), ""], dtype=object)
        columns = [column for column in ("prediction", "label") if column in table]
        return table.assign(**{column: titles[self.codes_of(table[column])] for column in columns})

    def sides(self, bag: int) -> list[int]:
        """Return the bag's class and its rival: the true one if that differs, or else the next by score."""
        own, row = self.codes[bag], self.table.iloc[bag]
        scores = np.ones(2) if self.binary else row.filter(like="score: ").to_numpy(float)
        rival = next(code for code in np.argsort(-scores) if code != own)
        return [own, self.truth[bag] if self.wrong[bag] else rival]

    def traits(self, bag: int, reasons: Reasons) -> list[Strips]:
        """Find where a bag is like its class and unlike the rival, unless one row or odd rows decide."""
        are_rows = len(reasons.deciding) == 1 or (reasons.deciding and self.unusual(bag, reasons))
        if are_rows or reasons.stray is not None or self.study.image_side:
            return []
        own, found = bag_aspects(self.data[[bag]])[0], []
        for j, aspect in traits(own, *(self.aspects[self.study.codes == code] for code in self.sides(bag))):
            strips = Strips.of_aspect(self.study, self.aspects, j, ASPECTS[aspect])
            mark = f"this bag's {strips.ruler.title}", own[j, aspect]
            found.append(replace(strips, centre=np.median, mark=mark))
        return found

    def unusual(self, bag: int, reasons: Reasons, least: float = 1.5) -> list[int]:
        """Return two features in which the singled-out rows are furthest out, by ``least`` deviations."""
        known, own = np.concatenate(self.study.data.bags), self.data.bags[bag][reasons.singled_out]
        gaps = abs(fit_scaling([known], "standard").scaled(own).mean(axis=0))
        return [j for j in np.argsort(-gaps, kind="stable")[:2].tolist() if gaps[j] >= least]
