"""Clusters against the labels that the method never saw."""

import numpy as np

from milcore.bags import Array
from milcore.cluster import NOISE, agreement
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.groups import cluster_letter
from pages.drawing.shapes import HEIGHT, Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import FAINT, GRID, INK, INSTANCE, MUTED, fade

_WIDTH, _MOST_BINS, _MOST_NAMED = 590, 10, 4


def two_decimals(value: float) -> str:
    return f"{round(value, 2) + 0:.2f}".replace("-", "−")


def agreement_frames(study: Study, clusters: Array, method: str) -> list[Frame]:
    """Each bag is a tile in its cluster's bin. Then the tiles show their labels."""
    found = counted(len(set(clusters) - {NOISE}), "cluster")
    text = sentence("{} sorts {} into {}, one tile a bag.", method, counted(len(clusters), "bag"), found)
    hidden = [drawing(_bins(study, clusters, False), "The bags of each cluster")]
    if len(study.classes) < 2:
        return [Frame(sentence("{} The bags have no classes to compare the clusters with.", text), hidden)]
    result = agreement(clusters, study.codes)
    names = sentence(", ").join(coloured(shortened(style.name, 20), style.colour) for style in study.styles)
    answer = sentence(
        "<b>{:,} of {:,} bags</b> are in the cluster paired with their label{}. One cluster for all would "
        "get {:,}. The {} is {}.",
        round(result.matched * len(clusters)),
        len(clusters),
        sentence(" ({})", names) if len(study.styles) <= _MOST_NAMED else "",
        np.bincount(study.codes).max(),
        term("adjusted Rand index"),
        two_decimals(result.adjusted_rand),
    )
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
    for place, (name, members) in enumerate(groups.items()):
        panel, top = panels[place % 2], height * (place // 2)
        panel.box(name, (6, top + 2, _WIDTH - 12, height - 6), fade(GRID, 0.3), FAINT, 1.2, corner=8)
        panel.text(f"{name} name", (22, top + 24), name, 22, INK, "start", bold=True)
        bags = np.flatnonzero(members)
        bags = bags[np.argsort(study.codes[bags], kind="stable")]
        row, column = np.divmod(np.arange(len(bags)), room[0] // side)
        corners = np.column_stack([22 + side * column, top + 46 + side * row])
        counts, right = np.bincount(study.codes[bags], minlength=len(study.styles)), _WIDTH - 22.0
        if not is_told:
            panel.text(f"{name} count", (right, top + 25), counted(len(bags), "bag"), 18, MUTED, "end")
        for code in (
            np.argsort(-counts, kind="stable")[: min(3, np.count_nonzero(counts))][::-1] if is_told else []
        ):
            words = f"{counts[code]:,} {shortened(study.styles[code].name, 12)}"
            panel.text(
                f"{name} count {code}",
                (right, top + 25),
                words,
                17,
                study.styles[code].colour,
                "end",
                bold=True,
            )
            right -= 8.3 * len(words) + 14
        for code, style in enumerate(study.styles):
            own, colour = study.codes[bags] == code, style.colour if is_told else INSTANCE
            if side < 40:
                panel.cloud(f"{name} tiles {code}", corners[own] + side / 2, 0.41 * side, colour)
                panel.shapes[-1]["attributes"]["stroke-linecap"] = "square"
                continue
            for bag, corner in zip(bags[own].tolist(), corners[own], strict=True):
                tile, tip = (corner[0], corner[1], side - 7, side - 7), f"bag {study.data.ids[bag]}"
                panel.box(f"tile {bag}", tile, fade(colour, 0.2), colour, 3, corner=6, tip=tip)
                panel.text(f"tile {bag} name", corner + (side - 7) / 2, shortened(study.names[bag], 5), 17)
    return panels
