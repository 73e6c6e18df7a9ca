"""The features, ranked by how they differ between the classes."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from milcore.bags import Array, BagSet
from milcore.evaluation.comparison import SIGNIFICANCE
from pages.common.strips import Strips
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.text import sentence
from pages.drawing.theme import FAINT, INDIGO, INK, MUTED, fade

_ROWS, _BINS = 10, 48


def p_words(p_value: float) -> str:
    return "<\u00a00.001" if p_value < 0.001 else f"=\u00a0{p_value:.2g}"


def feature_sentence(study: Study, table: pd.DataFrame, aspects: Array, rank: int) -> Markup:
    """Say how the feature of this rank differs. The gap in means is given whichever aspect differs most."""
    row = table.iloc[rank]
    strips, means = (Strips.of_aspect(study, aspects, row["position"], a) for a in (row["aspect"], "mean"))
    if "p_adjusted" not in table:
        template = "<b>{:.0%}</b> of the variance of <b>{}</b> lies between bags, which average {} to {}."
        ends = map(means.ruler.written, np.sort(means.values)[[0, -1]])
        return sentence(template, row["strength"], study.ruler(row["position"]).name, *ends)
    auc = f"AUC {'' if len(study.classes) == 2 else 'up to '}{100 * row['strength']:.0f}"
    name, article = strips.ruler.title.removeprefix("mean of "), not strips.ruler.title.startswith("mean of ")
    told = sentence("{}<b>{}</b> averages {}", "The " if article else "", name, strips.contrast())
    told += f" ({auc}; corrected p {p_words(row['p_adjusted'])})."
    if row["p_adjusted"] >= SIGNIFICANCE:
        lead = sentence("<b>No feature differs by more than chance explains.</b> ")
        told = told + " That may be chance." if rank else lead + told
    gap = sentence(" Its {} is {}.", means.ruler.title.partition(" of ")[0], means.contrast())
    return told if row["aspect"] == "mean" else told + gap


def features_frame(study: Study, table: pd.DataFrame, aspects: Array, rank: int, bag: int) -> Frame:
    """Rank the features, and show one: all its values, and then each bag's telling aspect."""
    row, panel = table.iloc[rank], Panel(600)
    strips, means = (Strips.of_aspect(study, aspects, row["position"], a) for a in (row["aspect"], "mean"))
    _draw_distributions(panel, study, row["position"], means)
    strips.draw(panel, (10, 212, 580, 192), bag)
    panel.notes.append("Each dot is a bag. Bars and dashed lines are means.")
    figure = drawing([_ranking(study, table, rank), panel], "Features by how they differ")
    return Frame(feature_sentence(study, table, aspects, rank), [figure], hint="Click a feature.")


def _ranking(study: Study, table: pd.DataFrame, chosen: int) -> Panel:
    panel, first, is_tested = Panel(580), chosen // _ROWS * _ROWS, "p_adjusted" in table
    shown = table.iloc[first : first + _ROWS]
    if len(shown) < len(table):
        panel.notes.append(f"These are features {first + 1:,} to {first + len(shown):,} of {len(table):,}.")
    measure = "AUC, from 50; grey may be chance" if is_tested else "% of the variance that lies between bags"
    panel.text("ranking", (564, 14), measure, 17, MUTED, "end")
    pitch = min(410 / len(shown), 56)
    panel.height = 40 + pitch * len(shown)
    for place, row in enumerate(shown.to_dict("records")):
        y, is_chosen, j = 36 + pitch * (place + 0.5), first + place == chosen, row["position"]
        share = 2 * row["strength"] - 1 if is_tested else row["strength"]
        tint, name = fade(INDIGO, 0.12 if is_chosen else 0), study.ruler(j).name
        panel.box(f"row {place}", (2, y - pitch / 2, 570, pitch - 2), tint, id=("feature", j), tip=name)
        panel.text(f"name {place}", (10, y), name, 18, INK, "start", bold=is_chosen, room=240)
        panel.caption(f"aspect {place}", (260, y), row["aspect"] if is_tested else "", 16)
        colour = FAINT if is_tested and row["p_adjusted"] >= SIGNIFICANCE else INDIGO
        panel.box(f"bar {place}", (335, y - 10, 190 * share, 20), colour, layer=1)
        panel.text(f"value {place}", (564, y), f"{100 * row['strength']:.0f}", 18, INK, "end", bold=True)
    return panel


def _draw_distributions(panel: Panel, study: Study, feature: int, means: Strips) -> None:
    values, codes = np.concatenate([bag[:, feature] for bag in study.data]), study.codes[study.owners[:, 0]]
    low, high = np.quantile(values, [0.001, 0.999])
    # Few instances get few bins, and whole numbers one each.
    n_bins, is_whole = min(_BINS, 4 + int(np.sqrt(np.median(np.bincount(codes))))), not (values % 1).any()
    edges = np.linspace(low, high if high > low else low + 1, n_bins + 1)
    edges = np.arange(np.floor(low) - 0.5, high + 1) if is_whole and high - low < _BINS else edges
    # The square root keeps a rare tail visible beside the bulk.
    counts = [np.histogram(values[codes == c].clip(low, high), edges)[0] for c in study.class_order[:8]]
    heights = np.sqrt(counts / np.sum(counts, axis=1, keepdims=True))
    axes = Axes((20, 30, 560, 130), np.array([edges[0], 0]), np.array([edges[-1], 1.05 * heights.max()]))
    axes.draw(panel, "instances", (study.ruler(feature).unscaled, ""), (5, 0))
    panel.caption("all", (20, 14), "All instances (square root of the share)", 17)
    for code, height in zip(study.class_order, heights, strict=False):
        corners = np.column_stack([np.repeat(edges, 2), np.r_[0, np.repeat(height, 2), 0]])
        colour, mean = study.styles[code].colour, means.usual(code)
        panel.path(f"histogram {code}", axes(corners), colour, 2, fill=fade(colour, 0.3 / len(heights)))
        panel.path(f"mean {code}", axes([[mean, 0], [mean, 1.1]]), colour, 2, dashed=True)


def best_axes(data: BagSet, features: pd.DataFrame) -> tuple[int, int]:
    """Return the first feature of ``feature_table``, and the next one that is not nearly a copy of it."""
    first, *others = features["position"].tolist()
    instances = np.concatenate([bag[:200] for bag in data])
    varies = np.ptp(instances, axis=0) > 0
    usable = (j for j in others if varies[first] and varies[j])
    apart = (j for j in usable if abs(np.corrcoef(instances[:, first], instances[:, j])[0, 1]) < 0.9)
    return first, next(apart, others[0] if others else first)
