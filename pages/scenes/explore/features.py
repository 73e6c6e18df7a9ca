"""The features, ranked by how they differ between the classes."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from milcore.bags import Array, BagSet
from milcore.evaluation.differences import ASPECTS, SIGNIFICANCE
from pages.drawing.axes import Axes
from pages.drawing.figure import Frame
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, sentence, shortened
from pages.drawing.theme import FAINT, INDIGO, INK, MUTED, fade
from pages.scenes.explore.strips import draw_strips

_ROWS, _BINS = 10, 48


def p_words(p_value: float) -> str:
    return "<\u00a00.001" if p_value < 0.001 else f"=\u00a0{p_value:.2g}"


def feature_sentence(study: Study, table: pd.DataFrame, rank: int) -> Markup:
    row = table.iloc[rank]
    name = shortened(row["feature"], 40)
    if "p_adjusted" not in table:
        return sentence(
            "<b>{:.0%}</b> of the variance of <b>{}</b> lies between bags, and the rest within them.",
            row["strength"],
            name,
        )
    style = study.styles[study.classes.index(row["higher"])]
    told = sentence(
        "The {} of <b>{}</b> is higher in {}",
        row["aspect"],
        name,
        coloured(shortened(style.name, 24), style.colour),
    )
    if row["p_adjusted"] < SIGNIFICANCE:
        return sentence(
            "{} (AUC {:.0f}; corrected p {}).", told, 100 * row["strength"], p_words(row["p_adjusted"])
        )
    lead = "<b>No feature differs by more than chance explains.</b> " * (rank == 0)
    return sentence(lead + "{}, but that may be chance (corrected p {}).", told, p_words(row["p_adjusted"]))


def features_frame(study: Study, table: pd.DataFrame, aspects: Array, rank: int, bag: int) -> Frame:
    row, panel = table.iloc[rank], Panel(600)
    _draw_distributions(panel, study, row["position"])
    values = aspects[:, row["position"], ASPECTS.index(row["aspect"])]
    draw_strips(panel, study, (20, 232, 560, 172), values, f"each bag's {row['aspect']}", bag)
    panels = [_ranking(table, rank), panel]
    return Frame(
        feature_sentence(study, table, rank),
        [drawing(panels, "Features by how they differ")],
        hint="Click a feature.",
    )


def _ranking(table: pd.DataFrame, chosen: int) -> Panel:
    panel, first, is_tested = Panel(580), chosen // _ROWS * _ROWS, "p_adjusted" in table
    shown = table.iloc[first : first + _ROWS]
    some = f"Features {first + 1:,} to {first + len(shown):,} of {len(table):,}"
    measure = "AUC, from 50; grey may be chance" if is_tested else "share of variance between bags"
    panel.text("ranking", (8, 14), f"{some}: {measure}", 17, MUTED, "start")
    pitch = min(410 / len(shown), 56)
    for place, row in enumerate(shown.to_dict("records")):
        y, is_chosen = 36 + pitch * (place + 0.5), first + place == chosen
        share = 2 * row["strength"] - 1 if is_tested else row["strength"]
        panel.box(
            f"row {place}",
            (2, y - pitch / 2, 570, pitch - 2),
            fade(INDIGO, 0.12 * is_chosen),
            corner=6,
            id=("feature", row["position"]),
            tip=row["feature"],
        )
        panel.text(f"name {place}", (10, y), shortened(row["feature"], 17), 18, INK, "start", bold=is_chosen)
        panel.text(f"aspect {place}", (180, y), row["aspect"] * is_tested, 16, MUTED, "start")
        colour = FAINT if is_tested and row["p_adjusted"] >= SIGNIFICANCE else INDIGO
        panel.box(f"bar {place}", (260, y - 10, 260 * share, 20), colour, layer=1)
        panel.text(f"value {place}", (564, y), f"{100 * row['strength']:.0f}", 18, INK, "end", bold=True)
    return panel


def _draw_distributions(panel: Panel, study: Study, feature: int) -> None:
    values, codes = np.concatenate([bag[:, feature] for bag in study.data]), study.codes[study.owners[:, 0]]
    low, high = np.quantile(values, [0.001, 0.999])
    edges = np.linspace(low, high if high > low else low + 1, _BINS + 1)
    # The square root keeps a rare tail visible beside the bulk.
    heights = {
        code: np.sqrt(
            np.histogram(values[codes == code].clip(edges[0], edges[-1]), edges)[0] / (codes == code).sum()
        )
        for code in study.class_order[:6]
    }
    axes = Axes(
        (20, 30, 560, 150),
        np.array([edges[0], 0]),
        np.array([edges[-1], 1.05 * np.max(list(heights.values()))]),
    )
    axes.draw(panel, "instances", (study.data.feature_names[feature], ""), (5, 0))
    panel.text("all", (20, 14), "All instances by class (square root of the share)", 17, MUTED, "start")
    for code, height in heights.items():
        corners = np.column_stack([np.repeat(edges, 2), np.r_[0, np.repeat(height, 2), 0]])
        colour = study.styles[code].colour
        panel.path(f"histogram {code}", axes(corners), colour, 2, fill=fade(colour, 0.15))


def best_axes(data: BagSet, features: pd.DataFrame) -> tuple[int, int]:
    """The first feature of ``feature_table``, and the next one that is not nearly a copy of it."""
    first, *others = features["position"].tolist()
    instances = np.concatenate([bag[:200] for bag in data])
    varies = np.ptp(instances, axis=0) > 0
    usable = (j for j in others if varies[first] and varies[j])
    apart = (j for j in usable if abs(np.corrcoef(instances[:, first], instances[:, j])[0, 1]) < 0.9)
    return first, next(apart, others[0] if others else first)
