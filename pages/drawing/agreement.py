"""Clusters against the labels that the method never saw."""

from dataclasses import replace

import numpy as np

from milcore.bags import Array
from milcore.cluster import NOISE, agreement
from pages.drawing.cards import draw_legend
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.groups import cluster_letter
from pages.drawing.shapes import HEIGHT, Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import counted, sentence, text_width
from pages.drawing.theme import FAINT, GRID, INSTANCE, MUTED, fade

_WIDTH, _MOST_BINS, _MOST_TILES = 590, 10, 400


def two_decimals(value: float) -> str:
    return f"{round(value, 2) + 0:,.2f}".replace("-", "−")


def agreement_frames(study: Study, clusters: Array, method: str) -> list[Frame]:
    """Show each bag as a tile in its cluster's bin, and then the tiles' labels."""
    found = counted(len(set(clusters) - {NOISE}), "cluster")
    text = sentence("{} sorts {} into {}, one tile a bag.", method, counted(len(clusters), "bag"), found)
    hidden = [drawing(_bins(study, clusters, False), "The bags of each cluster")]
    result = agreement(clusters, study.codes)
    told = "<b>{:,} of {:,} bags</b> are in the cluster paired with their label. "
    told += "One cluster for all would get {:,}. The {} is {}."
    counts = round(result.matched * len(clusters)), len(clusters), np.bincount(study.codes).max()
    answer = sentence(told, *counts, term("adjusted Rand index"), two_decimals(result.adjusted_rand))
    return [
        Frame(sentence("{} It never saw their labels. Do the clusters match them?", text), hidden),
        Frame(answer, [drawing(_bins(study, clusters, True), "The labels in each cluster")]),
    ]


def _bins(study: Study, clusters: Array, is_told: bool) -> list[Panel]:
    found = sorted(set(clusters.tolist()), key=lambda cluster: (cluster == NOISE, cluster))
    groups = {"Noise" if c == NOISE else f"Cluster {cluster_letter(c)}": clusters == c for c in found}
    if len(found) > _MOST_BINS:
        groups = dict(list(groups.items())[: _MOST_BINS - 2])
        groups["Other clusters"] = clusters >= _MOST_BINS - 2
        groups |= {"Noise": clusters == NOISE} if NOISE in found else {}
    panels = [Panel(_WIDTH) for _ in range(min(len(groups), 2))]
    height = HEIGHT / -(-len(groups) // 2)
    most, room = max(members.sum() for members in groups.values()), (_WIDTH - 44, height - 56)
    side = next(s for s in np.geomspace(64, 0.5, 120) if (room[0] // s) * (room[1] // s) >= most)
    are_named = side >= 40 and max(text_width(name, 17) for name in study.names) < 0.8 * side
    for place, (name, members) in enumerate(groups.items()):
        panel, top = panels[place % 2], height * (place // 2)
        panel.box(name, (6, top + 2, _WIDTH - 12, height - 6), fade(GRID, 0.3), FAINT, 1.2, corner=8)
        panel.heading(f"{name} name", (22, top + 24), name, 22)
        bags = np.flatnonzero(members)
        bags = bags[np.argsort(study.codes[bags], kind="stable")]
        row, column = np.divmod(np.arange(len(bags)), room[0] // side)
        corners = np.column_stack([22 + side * column, top + 46 + side * row])
        counts = np.bincount(study.codes[bags], minlength=len(study.styles))
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        told = [replace(study.styles[at], name=f"{counts[at]:,} {study.styles[at].name}") for at in order]
        if is_told:
            draw_legend(panel, f"{name} count", (180, top + 25), told, _WIDTH - 200, symbols=False)
        else:
            panel.text(f"{name} count", (_WIDTH - 22, top + 25), counted(len(bags), "bag"), 18, MUTED, "end")
        for code, style in enumerate(study.styles):
            own, colour = study.codes[bags] == code, style.colour if is_told else INSTANCE
            if len(clusters) > _MOST_TILES:
                panel.cloud(f"{name} tiles {code}", corners[own] + side / 2, 0.41 * side, colour)
                continue
            for bag, (x, y) in zip(bags[own].tolist(), corners[own], strict=True):
                fill, tip = fade(colour, 0.2 if are_named else 1), f"bag {study.data.ids[bag]}"
                panel.box(f"tile {bag}", (x, y, 0.84 * side, 0.84 * side), fill, colour, side / 20, tip=tip)
                if are_named:
                    panel.text(f"tile {bag} name", (x + 0.42 * side, y + 0.42 * side), study.names[bag], 17)
    return panels
