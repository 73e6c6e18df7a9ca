"""The bags: a table, a map, and why one is odd."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from milcore.bags import Array, BagSet
from milcore.classify.training import is_quantity
from milcore.evaluation.differences import bag_aspects, outlier_table
from milcore.scaling import fit_scaling
from pages.common.strips import MOST_DOTS, Strips
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_legend
from pages.drawing.crowding import crowded_radius, layers, rarest_last, spread_on
from pages.drawing.plane import principal_plane
from pages.drawing.text import coloured, number, sentence
from pages.drawing.theme import INDIGO, INK, Style, fade, group_style


@dataclass(frozen=True)
class Survey:
    aspects: Array
    outliers: pd.DataFrame
    places: Array
    """Each bag on the principal components of its features' means, spreads and tails."""


def without_quantity(study: Study) -> Study:
    """Make a label that is a quantity, and so gives no classes, the first column of the bag table."""
    data = study.data
    if data.labels is None or not is_quantity(data.labels):
        return study
    name = (data.plan and data.plan.label) or "label"
    own = pd.DataFrame({name: data.labels})
    about = pd.concat([own, pd.DataFrame(data.bag_table).rename(columns={name: f"{name} (file)"})], axis=1)
    return replace(study, data=replace(data, labels=None, bag_table=about), positive=None)


def survey(data: BagSet) -> Survey:
    aspects = bag_aspects(data)
    rows = aspects.reshape(len(data), -1)
    rows = fit_scaling([rows], "standard").scaled(rows)
    places = principal_plane(rows).project(rows) if len(rows) > 1 else np.zeros((1, 2))
    return Survey(aspects, outlier_table(data), places)


def bags_table(study: Study, found: Survey) -> pd.DataFrame:
    scores = found.outliers["outlier_score"].round(1)
    table = pd.DataFrame({"bag": study.data.ids, "outlier score": scores, "size": study.data.sizes})
    if study.classes:
        table.insert(1, "class", study.label_names)
    own = pd.DataFrame(study.data.bag_table).rename(columns=str)
    return table.join(own.rename(columns={name: f"{name} (file)" for name in table}))


def bags_frame(study: Study, found: Survey, column: pd.Series, bag: int) -> Frame:
    """Map the bags, and show the value in which one of them stands out most."""
    row, why = found.outliers.iloc[bag], Panel(500)
    strips = Strips.of_aspect(study, found.aspects, row["position"], row["aspect"])
    strips = replace(strips, centre=np.median, mark=("usual", usual := np.median(strips.values)))
    strips.draw(why, (10, 34, 484, 370), bag)
    why.notes.append("Bars are medians.")
    rank = 1 + int((found.outliers["outlier_score"] > row["outlier_score"]).sum())
    place = "the oddest" if rank == 1 else f"number {rank:,} in oddness,"
    name, own = coloured(f"Bag {study.names[bag]}", study.style_of(bag).colour), strips.values[bag]
    told = sentence("{} is {} of {:,}. Its <b>{}</b>", name, place, len(study.data), strips.ruler.title)
    told += f" is {strips.ruler.written(own)}, against a usual {strips.ruler.written(usual)}."
    figure = drawing([map_panel(study, found.places, column, [bag]), why], "The bags, and why one is odd")
    return Frame(told if row["outlier_score"] else name + " is a usual one.", [figure], hint="Click a bag.")


def _looks(study: Study, column: pd.Series) -> tuple[list[Style], Array]:
    """Return a legend, and each bag's entry in it."""
    if column.name == "class":
        return study.legend, np.argsort(study.class_order)[study.codes]
    if not pd.api.types.is_numeric_dtype(column) or column.nunique() <= 4:
        codes, names = pd.factorize(column.astype(str).fillna("none"), sort=True)
        return [group_style(code, name) for code, name in enumerate(names)], codes
    quarters = pd.qcut(column.astype(float), 4, duplicates="drop")
    ends = [number(quarter.right) for quarter in quarters.cat.categories]
    styles = [Style(f"≤ {end}", fade(INDIGO, 0.4 + 0.2 * code), "circle") for code, end in enumerate(ends)]
    return styles + ([group_style(3, "none")] if column.hasnans else []), quarters.cat.codes.to_numpy()


def map_panel(study: Study, xy: Array, column: pd.Series, named: list[int], width: float = 420) -> Panel:
    """Draw each bag at its place, in the colour of its value. The ``named`` ones get a ring and a name."""
    panel, axes = Panel(width), Axes.around(xy, (8, 34, width - 20, 370))
    axes.draw(panel, "map", (f"alike bags lie close; colour: {column.name}", ""), (0, 0))
    (styles, codes), radius = _looks(study, column), crowded_radius(axes(xy), 5) + 2
    places = spread_on(panel, axes(xy), 2 * radius, 5 * radius)
    draw_legend(panel, "legend", (8, 14), styles, width - 20, symbols=len(places) <= MOST_DOTS)
    for code, own in layers(codes) if len(places) > MOST_DOTS else ():
        panel.cloud(f"map {code}", places[own], 2.5, styles[code].colour, opacity=0.6)
    for bag in rarest_last(codes) if len(places) <= MOST_DOTS else ():
        code, tip = codes[bag], f"{describe_bag(study, bag)}\n{column.name}: {column.iloc[bag]}"
        panel.dot(f"map {bag}", places[bag], radius, styles[code], id=("bag", bag), tip=tip, group=f"{code}")
    for turn, bag in enumerate(named):
        panel.dot(f"ring {turn}", places[bag], radius + 6, INK, hollow=True)
        panel.label(f"name {turn}", places[bag], study.names[bag], 16, gap=radius + 9)
    axes.note_outliers(panel, xy, "bag")
    return panel
