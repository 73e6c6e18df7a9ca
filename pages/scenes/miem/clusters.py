"""A panel for each cluster: its bags over the concepts, its recipe, its typical bags and its classes."""

from collections import Counter

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.cluster import MIEM
from pages.drawing import Axes, Box, Frame, Panel, drawing
from pages.drawing.cards import outline
from pages.drawing.groups import cluster_letter
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import FAINT, GRID, INK, MUTED, fade
from pages.scenes.miem.story import HEIGHT, MOST_STRIPS, Story

_LINE, _MOST_TOLD = 20, 4
_ALIKE = 0.1
"""Recipes are alike if no concept's share differs by this much between them."""


def cluster_frames(story: Story, with_classes: bool) -> list[Frame]:
    """Show each cluster's bags in the plane, and then all that is known of it."""
    (bag, instance), clusters = story.nouns, range(story.model.n_clusters_)
    told = "Each cluster's {}s, over the same concepts. They differ in how many {}s they take from each."
    plane = sentence(told, bag, instance) + (f" An outline is one {bag}." if _has_outlines(story) else "")
    mostly = sentence("; ").join(_in_words(story, cluster, with_classes) for cluster in clusters[:_MOST_TOLD])
    mostly += f"; and {len(clusters) - _MOST_TOLD} more" if len(clusters) > _MOST_TOLD else ""
    cards = sentence("A cluster is a recipe for {}s, and says what its members share: {}.", bag, mostly)
    if with_classes or story.study.is_from_file:
        cards = sentence("{}: {}.", _finding(story.model), mostly)
    named = zip(story.styles, story.descriptions, strict=True)
    legend = (sentence("{}: {}", coloured(style.name, style.colour), words) for style, words in named)
    note = "" if story.study.image_side else sentence(" · ").join(legend)
    full = [_panel(story, cluster, True, with_classes) for cluster in clusters]
    return [
        Frame(plane, [drawing([_panel(story, each) for each in clusters], "Each cluster's bags")], note),
        Frame(cards, [drawing(full, "Each cluster's recipe and members")], note),
    ]


def typical_bags(story: Story, cluster: int) -> list[int]:
    """List a cluster's bags, beginning with those whose shares of the concepts are nearest to its recipe."""
    trace, members = story.model.trace_, np.flatnonzero(story.model.labels_ == cluster)
    apart = (
        trace.summaries[members] / trace.sizes[members, None] - story.model.concept_distributions_[cluster]
    )
    return members[np.argsort(abs(apart).sum(axis=1), kind="stable")].tolist()


def _finding(model: MIEM) -> Markup:
    """Say how many clusters there are, who chose that number, and whether their recipes are alike."""
    told = "MI-EM finds <b>{}</b>" if model.n_clusters == "auto" else "Asked for <b>{}</b>, MI-EM finds this"
    if model.n_clusters_ > 1 and np.ptp(model.concept_distributions_, axis=0).max() < _ALIKE:
        told = "The {} have <b>nearly the same recipe</b>"
    return sentence(told, counted(model.n_clusters_, "cluster"))


def _has_outlines(story: Story) -> bool:
    return len(story.study.data) <= 2 * MOST_STRIPS


def _class_counts(story: Story, cluster: int) -> list[tuple[int, int]]:
    """List the code and the count of each class in a cluster, the largest first."""
    return Counter(story.study.codes[story.model.labels_ == cluster].tolist()).most_common()


def _in_words(story: Story, cluster: int, with_classes: bool) -> Markup:
    """Name a cluster's largest concept, the second if it is half as large, and a class that is most of it."""
    shares, styles = story.model.concept_distributions_[cluster], story.styles
    main = [
        k
        for k in np.argsort(-shares)[: 2 if story.model.n_clusters_ <= 3 else 1]
        if shares[k] >= shares.max() / 2
    ]
    parts = (sentence("{:.0%} {}", shares[k], coloured(styles[k].name, styles[k].colour)) for k in main)
    words = sentence("{} is {}", cluster_letter(cluster), sentence(" and ").join(parts))
    total = int((story.model.labels_ == cluster).sum())
    for code, count in _class_counts(story, cluster)[:1] if with_classes and total >= 5 else ():
        if count / total > max(0.5, (story.study.codes == code).mean() + 0.15):
            words += f" ({count:,} of {total:,} “{shortened(story.study.styles[code].name, 32)}”)"
    return words


def _panel(story: Story, cluster: int, is_told: bool = False, with_classes: bool = False) -> Panel:
    """Lay out one cluster. Up to four stand in one row, and more in two."""
    model, key, (bag, instance) = story.model, f"cluster {cluster}", story.nouns
    rows = 1 if model.n_clusters_ <= 4 else 2
    width, height = min(1190 // -(-model.n_clusters_ // rows), 595), HEIGHT / rows
    panel, members = Panel(width, height), model.labels_ == cluster
    panel.box(key, (4, 2, width - 8, height - 6), fade(GRID, 0.3), FAINT, 1.2, corner=8)
    name, tip = f"Cluster {cluster_letter(cluster)}", f"Cluster {cluster + 1} in the download"
    panel.heading(f"name {cluster}", (16, 22), name, 22, tip=tip)
    panel.text(f"count {cluster}", (width - 16, 23), counted(int(members.sum()), bag), 18, MUTED, "end")
    plot, (left, top) = np.array([66, 42, width - 82, height - 92]), (16.0, 0)
    if is_told and width > height:
        plot[2], left, top = 0.57 * width - 66, 0.57 * width + 14, 42
    elif is_told:
        plot[3], top = 190, 284
    _draw_plane(panel, story, key, members, tuple(plot))
    if not is_told:
        return panel
    room = width - left - 16
    story.draw_recipe(
        panel, f"recipe {cluster}", model.concept_distributions_[cluster], (left, top, room, 24)
    )
    sizes = f" · {model.mean_sizes_[cluster]:.1f} {instance}s each" if room > 200 else ""
    facts = f"prior {model.weights_[cluster]:.0%}{sizes}"
    panel.caption(f"facts {cluster}", (left, top + 38), facts, 16)
    bottom = height
    # Only a law that has something to fit earns the room for its picture.
    if model.size_law_ and model.n_clusters_ <= 2 and np.ptp(story.study.data.sizes):
        _draw_sizes(panel, story, cluster, (left, height - 150, room, 100))
        bottom -= 150
    _draw_lists(panel, story, cluster, with_classes, (left, top + 62, room, bottom - top - 58))
    return panel


def _draw_lists(panel: Panel, story: Story, cluster: int, with_classes: bool, box: Box) -> None:
    """List the typical bags and the classes, side by side in a wide box and otherwise one under the other."""
    (left, top, width, height), study = box, story.study
    n_lines, is_wide, classes = min(int(height / _LINE), 12), width > 250, _class_counts(story, cluster)
    listed = ["Classes", *(f"{count:,} “{study.styles[code].name}”" for code, count in classes)]
    if len(classes) > (most := max(n_lines - 1 if is_wide else n_lines // 2 - 1, 2)):
        listed[most:] = [f"{sum(count for _, count in classes[most - 1 :]):,} others"]
    names = [study.called(bag, story.nouns[0]) for bag in typical_bags(story, cluster)]
    columns = [["Most typical", *names][:n_lines]]
    if with_classes:
        columns = [*columns, listed] if is_wide else [columns[0][: n_lines - len(listed)] + listed]
    for column, lines in enumerate(columns):
        room = width if len(columns) == 1 else (0.53, 0.45)[column] * width
        for line, words in enumerate(lines):
            at = (left + 0.55 * width * column, top + _LINE * line)
            colour = MUTED if words in ("Classes", "Most typical") else INK
            panel.caption(f"line {cluster} {column} {line}", at, words, 17, colour, room=room)


def _draw_plane(panel: Panel, story: Story, key: str, members: Array, box: Box) -> None:
    study, axes = story.study, Axes.around(story.study.xy, box, equal=False, margin=0.12)
    axes.draw(panel, key, study.rulers, (max(int(box[2] / 80), 2), max(int(box[3] / 60), 2)))
    for bag in np.flatnonzero(members).tolist() if _has_outlines(story) else ():
        ring, tip = outline(axes(study.points[bag]), 9), f"{story.nouns[0]} {study.data.ids[bag]}"
        panel.path(f"bag {bag}", ring, fade(MUTED, 0.6), 1.2, fill=fade(MUTED, 0.05), closed=True, tip=tip)
    story.draw_cloud(panel, f"{key} cloud", axes, members[study.owners[:, 0]], story.last)
    story.draw_concepts(panel, f"{key} ", axes, story.last)


def _draw_sizes(panel: Panel, story: Story, cluster: int, box: Box) -> None:
    """Draw the members' sizes as bars, under the cluster's law of sizes."""
    last, sizes, key = story.model.trace_.iterations[-1], story.study.data.sizes, f"sizes {cluster}"
    grid = np.arange(sizes.max() + 1)
    seen = np.array([np.bincount(sizes, members) / (members.sum() or 1) for members in last.posteriors.T])
    expected = np.exp(last.model.log_size_probabilities(grid)).T
    axes = Axes(box, np.array([0.4, 0]), np.array([grid[-1] + 0.6, 1.08 * max(seen.max(), expected.max())]))
    axes.draw(panel, key, (f"sizes, and their {last.model.size_law}", ""), (min(len(grid) - 1, 4), 0))
    for size in np.flatnonzero(seen[cluster] > 1e-3).tolist():
        ends = axes([(size, 0), (size, seen[cluster, size])])
        panel.line(f"{key} {size}", ends[0], ends[1], FAINT, max(0.75 * axes.scale[0], 1.5), flat=True)
    curve = np.column_stack([grid, expected[cluster]])[1 :: 1 + len(grid) // 400]
    panel.path(f"{key} law", axes(curve), INK, 2)
