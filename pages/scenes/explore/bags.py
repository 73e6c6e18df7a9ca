"""The bags: a table, a map, and why one is odd."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.evaluation import outlier_table
from milcore.evaluation.differences import ASPECTS, bag_aspects
from milcore.scaling import fit_scaling
from pages.drawing.axes import Axes
from pages.drawing.cards import describe_bag, draw_legend
from pages.drawing.figure import Frame
from pages.drawing.plane import principal_plane
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, number, sentence, shortened
from pages.drawing.theme import INDIGO, INK, Style, fade, group_style
from pages.scenes.explore.strips import MOST_DOTS, draw_strips

SCORE = "outlier score"


@dataclass(frozen=True)
class Survey:
    aspects: Array
    outliers: pd.DataFrame
    places: Array
    """Each bag on the principal components of its features' means, spreads and tails."""


def survey(data: BagSet) -> Survey:
    aspects = bag_aspects(data)
    rows = aspects.reshape(len(data), -1)
    rows = fit_scaling([rows], "standard").scaled(rows)
    places = principal_plane(rows).project(rows) if len(rows) > 1 else np.zeros((1, 2))
    return Survey(aspects, outlier_table(data), places)


def bags_table(study: Study, found: Survey) -> pd.DataFrame:
    table = pd.DataFrame(
        {"bag": study.data.ids, SCORE: found.outliers["outlier_score"].round(1), "size": study.data.sizes}
    )
    if study.classes:
        table.insert(1, "class", [study.styles[code].name for code in study.codes])
    if study.data.bag_table is None:
        return table
    return table.join(study.data.bag_table.rename(columns={name: f"{name} (file)" for name in table}))


def bags_frame(study: Study, found: Survey, column: pd.Series, bag: int) -> Frame:
    row, why = found.outliers.iloc[bag], Panel(400)
    values, title = study.data.sizes.astype(float), "instances in the bag"
    if row["position"] >= 0:
        values = found.aspects[:, row["position"], ASPECTS.index(row["aspect"])]
        title = f"each bag's {row['aspect']} of {study.data.feature_names[row['position']]}"
    why.text("why", (14, 14), "Where it stands out most", 18, INK, "start", bold=True)
    draw_strips(why, study, (14, 34, 372, 370), values, title, bag, against_all=True)
    rank = 1 + int((found.outliers["outlier_score"] > row["outlier_score"]).sum())
    words = sentence(
        "{} is {} of {:,}. {}",
        coloured(f"Bag {study.names[bag]}", study.style_of(bag).colour),
        "the oddest" if rank == 1 else f"number {rank:,} in oddness,",
        len(study.data),
        shortened(row["reason"], 120),
    )
    return Frame(
        words,
        [drawing([_map(study, found, column, bag), why], "A map of the bags, and why one is odd")],
        hint="Click a bag.",
    )


def _looks(study: Study, column: pd.Series) -> tuple[list[Style], Array]:
    """A legend, and each bag's entry in it."""
    if column.name == "class":
        return [study.styles[code] for code in study.class_order], np.argsort(study.class_order)[study.codes]
    if not pd.api.types.is_numeric_dtype(column) or column.nunique() <= 4:
        codes, names = pd.factorize(column.astype(str).fillna("none"), sort=True)
        return [group_style(code, name) for code, name in enumerate(names)], codes
    quarters = pd.qcut(column.astype(float), 4, duplicates="drop")
    styles = [
        Style(f"≤ {number(quarter.right)}", fade(INDIGO, 0.2 + 0.26 * code), "circle")
        for code, quarter in enumerate(quarters.cat.categories)
    ]
    return [*styles, *[group_style(3, "none")] * bool(column.isna().any())], quarters.cat.codes.to_numpy()


def _map(study: Study, found: Survey, column: pd.Series, chosen: int) -> Panel:
    panel, axes = Panel(440), Axes.around(found.places, (8, 34, 420, 370))
    axes.draw(panel, "map", ("alike bags lie close", ""), (0, 0))
    (styles, codes), places = _looks(study, column), axes(found.places)
    draw_legend(panel, "legend", (8, 14), styles, 420, symbols=len(places) <= MOST_DOTS)
    if len(places) > MOST_DOTS:
        for code in np.unique(codes):
            panel.cloud(f"map {code}", places[codes == code], 2.5, styles[code].colour, opacity=0.6)
    for bag, place in enumerate(places if len(places) <= MOST_DOTS else []):
        tip = f"{describe_bag(study, bag)}\n{column.name}: {column.iloc[bag]}"
        panel.dot(
            f"map {bag}",
            place,
            7 if len(places) <= 120 else 4,
            styles[codes[bag]],
            id=("bag", bag),
            tip=tip,
            group=f"{codes[bag]}",
        )
    panel.dot("ring", places[chosen], 13, INK, hollow=True)
    axes.note_outliers(panel, found.places, "bag")
    return panel
