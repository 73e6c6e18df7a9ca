"""Groups of similar instances: their profiles, and their share in each bag."""

import numpy as np
from markupsafe import Markup

from milcore.evaluation.differences import SIGNIFICANCE, Populations
from pages.drawing.figure import Frame
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import sentence, shortened
from pages.drawing.theme import GREEN, INK, MUTED, PURPLE, fade
from pages.scenes.explore.features import p_words
from pages.scenes.explore.strips import draw_strips
from pages.scenes.explore.words import describe_population, headline

_ROWS, _MOST_FEATURES = 12, 12


def population_sentence(study: Study, found: Populations, chosen: int) -> Markup:
    p_value = found.table["p_adjusted"].iloc[chosen] if "p_adjusted" in found.table else None
    told = (
        sentence("<b>{}</b>", headline(study, found))
        if chosen == 0
        else sentence("Population {} is {}.", chosen + 1, describe_population(study, found, chosen))
    )
    if p_value is None or (chosen == 0 and p_value >= SIGNIFICANCE):
        return told
    units = "bags" if found.data.groups is None else "groups of bags"
    doubt = " That may be chance." * bool(p_value >= SIGNIFICANCE)
    return sentence("{} Corrected p {}, counting {}.{}", told, p_words(p_value), units, doubt)


def populations_frame(study: Study, found: Populations, chosen: int, bag: int) -> Frame:
    shares = Panel(540)
    shares.text("shares", (20, 14), f"Population {chosen + 1} in each bag", 18, INK, "start", bold=True)
    draw_strips(
        shares, study, (20, 34, 500, 370), 100 * found.shares[:, chosen], "% of the bag's instances", bag
    )
    panels = [_heat_map(study, found, chosen), shares]
    return Frame(
        population_sentence(study, found, chosen),
        [drawing(panels, "Profiles of the populations")],
        hint="Click a row.",
    )


def _heat_map(study: Study, found: Populations, chosen: int) -> Panel:
    panel, first = Panel(640), chosen // _ROWS * _ROWS
    rows = range(first, min(first + _ROWS, len(found.table)))
    features = np.sort(np.argsort(-abs(found.profiles[chosen]), kind="stable")[:_MOST_FEATURES])
    width, height = min(420 / len(features), 90), min(330 / len(rows), 48)
    some = f", in {len(features)} of {study.data.n_features:,} features" * (
        len(features) < study.data.n_features
    )
    panel.text(
        "title",
        (8, 14),
        f"Populations {first + 1} to {rows.stop} of {len(found.table)}{some}",
        17,
        MUTED,
        "start",
    )
    panel.text("high", (630, 14), "high", 17, PURPLE, "end", bold=True)
    panel.text("low", (590, 14), "low", 17, GREEN, "end", bold=True)
    right = 50 + width * len(features)
    for column, feature in enumerate(features):
        name, is_narrow = study.data.feature_names[feature], width < 60
        words = shortened(name, 10 if is_narrow else int(width / 8))
        panel.text(
            f"feature {column}",
            (50 + width * (column + 0.5), 102 if is_narrow else 92),
            words,
            15,
            INK,
            "start" if is_narrow else "middle",
            upright=is_narrow,
            tip=name,
        )
    panel.text("share", (right + 66, 92), "share", 15, MUTED, "end")
    panel.text("p", (right + 150, 92), "corrected p" * ("p_adjusted" in found.table), 15, MUTED, "end")
    for place, row in enumerate(rows):
        top, figures = 110 + height * place, found.table.iloc[row]
        for column, value in enumerate(found.profiles[row, features]):
            colour = fade(PURPLE if value > 0 else GREEN, min(abs(value) / 3, 1))
            panel.box(
                f"cell {place} {column}", (50 + width * column, top, width - 1, height - 1), colour, corner=0
            )
        middle = top + height / 2
        panel.box(
            f"row {place}",
            (8, top, right + 150, height - 1),
            "none",
            INK if row == chosen else "none",
            2,
            layer=1,
            id=("population", row),
            tip=describe_population(study, found, row),
        )
        panel.text(f"number {place}", (38, middle), str(row + 1), 16, INK, "end", bold=row == chosen)
        panel.text(f"share {place}", (right + 66, middle), f"{figures['share']:.1%}", 16, INK, "end")
        if "p_adjusted" in figures:
            differs = figures["p_adjusted"] < SIGNIFICANCE
            panel.text(
                f"p {place}",
                (right + 150, middle),
                p_words(figures["p_adjusted"]).removeprefix("=\u00a0"),
                16,
                INK if differs else MUTED,
                "end",
                bold=differs,
            )
    return panel
