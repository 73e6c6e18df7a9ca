"""Clusters as bins: each has a letter, a recipe, and the bags that are in it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.cluster import ClusterModel
from pages.drawing import DOTS, Box, Panel
from pages.drawing.groups import cluster_letter
from pages.drawing.text import counted
from pages.drawing.theme import FAINT, GRID, INK, MUTED, fade
from pages.scenes.miem.story import HEIGHT, Story

WIDTH = 385
BIN = "bin"
"""The kind of choice that puts a bag into a bin."""
_HEAD, _MOST_COLUMNS, _LOWEST_ROW = 78, 80, 18


def bin_panels(
    story: Story,
    labels: Array,
    model: ClusterModel | None,
    most: int,
    remarks: Mapping[int, str] = {},
    movable: bool = False,
) -> list[Panel]:
    """Draw the bins, which hold at ``most`` so many bags, with ``remarks`` beside some strips.

    A click on a ``movable`` strip chooses the next bin for it.
    """
    n_clusters = story.model.n_clusters_
    panels = [Panel(WIDTH, HEIGHT) for _ in range(min(n_clusters, 2))]
    height = HEIGHT / -(-n_clusters // 2)
    for cluster in range(n_clusters):
        panel, top, key = panels[cluster % 2], height * (cluster // 2), f"bin {cluster}"
        members = np.flatnonzero(labels == cluster)
        panel.box(key, (6, top + 2, WIDTH - 12, height - 6), fade(GRID, 0.45), FAINT, 1.2, corner=8)
        panel.heading(f"{key} name", (18, top + 23), f"Cluster {cluster_letter(cluster)}", 21)
        facts = counted(len(members), story.nouns[0])
        if model:
            sizes = f" · {model.mean_sizes[cluster]:.1f} {story.nouns[1]}s each" if model.size_law else ""
            facts = f"prior {model.weights[cluster]:.0%}{sizes}"
            story.draw_recipe(
                panel, f"{key} recipe", model.concept_distributions[cluster], (18, top + 41, WIDTH - 36, 26)
            )
        panel.text(f"{key} facts", (WIDTH - 18, top + 24), facts, 16, MUTED, "end")
        room = (18, top + _HEAD, WIDTH - 36, height - _HEAD - 10)
        row = min(room[3] / most, 40)
        if not has_strips(story, most):
            _draw_columns(panel, story, key, members, room)
            continue
        for place, bag in enumerate(members.tolist()):
            y = room[1] + row * place
            action: dict[str, Any] = (
                {"choice": f"{BIN}.{bag}.{(cluster + 1) % n_clusters}"} if movable else {}
            )
            story.draw_strip(panel, bag, (room[0], y, room[2] - 56, row - 3), **action)
            if bag in remarks:
                at = (WIDTH - 18, y + row / 2)
                panel.text(f"moved {bag}", at, remarks[bag], min(18, row), INK, "end", bold=True)
    return panels


def has_strips(story: Story, most: int) -> bool:
    """Say whether a bin has room for so many strips."""
    return HEIGHT / -(-story.model.n_clusters_ // 2) - _HEAD - 10 >= _LOWEST_ROW * most


def _draw_columns(panel: Panel, story: Story, key: str, members: Array, room: Box) -> None:
    """Stand bags that are too many for strips side by side, each as tall as it is large."""
    (left, top, width, height), trace = room, story.model.trace_
    order = members[np.lexsort((*trace.summaries[members].round().T, trace.sizes[members]))]
    shown = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_COLUMNS)).round().astype(int)]
    some = f", {len(shown)} of them shown" if len(shown) < len(members) else ""
    if story.bag in members and height > 120:
        story.draw_strip(panel, story.bag, (left, top + 24, width, 30))
    panel.caption(f"{key} count", (left, top + 6), counted(len(members), story.nouns[0]) + some, 16)
    reserved, step = 62 if height > 120 else 16, min(width / max(len(shown), 1), 24)
    x = left + step * (np.arange(len(shown)) + 0.5)
    counts = np.column_stack([np.zeros(len(shown)), trace.summaries[shown].cumsum(axis=1)])
    y = top + height - (height - reserved) * counts / trace.sizes.max()
    for k, style in enumerate(story.styles):
        is_seen = y[:, k] - y[:, k + 1] > 0.3
        feet, tops = np.c_[x, y[:, k]][is_seen], np.c_[x, y[:, k + 1]][is_seen]
        panel.segments(f"{key} columns {k}", feet, tops, style.colour, 0.8 * step, layer=DOTS)
        panel.shapes[-1]["attributes"]["stroke-linecap"] = "butt"
