"""The final model: a card for each cluster, its bags in the plane, one bag's posterior, and BIC's choice."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.cluster import MIEM
from pages.drawing.axes import Axes
from pages.drawing.cards import outline
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.groups import cluster_letter
from pages.drawing.shapes import DOTS, Box, Panel, drawing
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import FAINT, GRID, INK, MUTED, fade
from pages.scenes.miem import working
from pages.scenes.miem.bins import bin_panels
from pages.scenes.miem.story import HEIGHT, MOST_STRIPS, Story, heading

_WIDTH, _MOST_POINTS = 590, 1500


def cluster_frames(story: Story) -> list[Frame]:
    model, (bag, instance) = story.model, story.nouns
    panels = {
        draw: [Panel(_WIDTH, HEIGHT) for _ in range(min(model.n_clusters_, 2))] for draw in (_card, _plane)
    }
    rows = 1 if model.n_clusters_ <= 2 else 2
    across = -(-model.n_clusters_ // 4)
    for cluster in range(model.n_clusters_):
        row, column = divmod(cluster, 2 * across)
        width, height = _WIDTH / across, HEIGHT / rows
        box = (width * (column % across) + 6, height * row + 2, width - 12, height - 6)
        for draw, own in panels.items():
            panel, name = own[column // across], f"Cluster {cluster_letter(cluster)}"
            panel.box(f"bin {cluster}", box, fade(GRID, 0.3), FAINT, 1.2, corner=8)
            tip = f"Cluster {cluster + 1} in the download"
            panel.text(
                f"name {cluster}", (box[0] + 16, box[1] + 24), name, 23, INK, "start", bold=True, tip=tip
            )
            count = counted(int((model.labels_ == cluster).sum()), bag)
            panel.text(f"count {cluster}", (box[0] + box[2] - 16, box[1] + 25), count, 18, MUTED, "end")
            draw(panel, story, cluster, (box[0] + 16, box[1] + 46, box[2] - 32, box[3] - 56))
    mostly = [
        sentence("{} is {}", cluster_letter(c), _main_concepts(story, shares))
        for c, shares in enumerate(model.concept_distributions_[:3])
    ]
    cards = sentence(
        "A cluster is a recipe for {}s, and says what its members share: {}.",
        bag,
        sentence("; ").join(mostly),
    )
    plane = sentence(
        "Each cluster's {}s, over the same concepts. The clusters differ in how many {}s they take from "
        "each.{}",
        bag,
        instance,
        f" An outline is one {bag}." * (len(story.study.data) <= 2 * MOST_STRIPS),
    )
    return [
        Frame(plane, [drawing(panels[_plane], "Each cluster's bags in the plane")]),
        Frame(cards, [drawing(panels[_card], "A card for each cluster")]),
    ]


def _card(panel: Panel, story: Story, cluster: int, box: Box) -> None:
    (left, top, width, height), model, (bag, instance) = box, story.model, story.nouns
    facts = f"prior {model.weights_[cluster]:.0%} · {model.mean_sizes_[cluster]:.1f} {instance}s a {bag}"
    panel.text(f"facts {cluster}", (left, top + 8), facts, 20 if width > 300 else 16, INK, "start")
    shares, is_tall = model.concept_distributions_[cluster], height > 300
    room = 0.55 * height if is_tall and len(shares) <= 6 else height - 28
    row = min(room / len(shares), 46)
    if row < 17:
        story.draw_recipe(panel, f"recipe {cluster}", shares, (left, top + 40, width, 60))
        return
    for k, (style, share) in enumerate(zip(story.styles, shares, strict=True)):
        y, size, end = top + 28 + row * (k + 0.5), min(20, row - 2), left + 104 + (width - 150) * share
        key = f"recipe {cluster} {k}"
        panel.text(
            f"{key} name", (left, y), shortened(style.name, 10), size, style.colour, "start", bold=True
        )
        panel.line(key, (left + 104, y), (end, y), style.colour, 0.7 * row, flat=True)
        panel.text(f"{key} share", (end + 7, y), f"{share:.0%}", size, INK, "start")
    if is_tall and len(shares) <= 6:
        _draw_sizes(panel, story, cluster, (left + 104, top + height - 152, width - 120, 110))


def _draw_sizes(panel: Panel, story: Story, cluster: int, box: Box) -> None:
    """The members' sizes as bars, under the cluster's law of sizes."""
    last, sizes, key = story.model.trace_.iterations[-1], story.study.data.sizes, f"sizes {cluster}"
    grid, law = np.arange(sizes.max() + 1), last.model.size_law
    seen = np.array([np.bincount(sizes, members) / (members.sum() or 1) for members in last.posteriors.T])
    expected = np.exp(last.model.log_size_probabilities(grid)).T if law else seen
    axes = Axes(box, np.array([0.4, 0]), np.array([grid[-1] + 0.6, 1.08 * max(seen.max(), expected.max())]))
    title = f"{story.nouns[1]}s a {story.nouns[0]}" + (f" (line: the recipe's {law})" if law else "")
    axes.draw(panel, key, (title, ""), (min(len(grid) - 1, 7), 0))
    panel.text(f"{key} name", (box[0] - 104, box[1] + box[3] / 2), "sizes", 20, MUTED, "start", bold=True)
    for size in np.flatnonzero(seen[cluster] > 1e-3).tolist():
        ends = axes([(size, 0), (size, seen[cluster, size])])
        panel.line(f"{key} {size}", ends[0], ends[1], FAINT, max(0.75 * axes.scale[0], 1.5), flat=True)
    if law:
        curve = np.column_stack([grid, expected[cluster]])[1 :: 1 + len(grid) // 400]
        panel.path(f"{key} binomial", axes(curve), INK, 2)


def _plane(panel: Panel, story: Story, cluster: int, box: Box) -> None:
    study, key = story.study, f"plane {cluster}"
    axes, members = Axes.around(study.xy, box, margin=0.14), story.model.labels_ == cluster
    rows = np.flatnonzero(members[study.owners[:, 0]])
    axes.note_outliers(panel, study.xy[rows], story.nouns[1])
    stride, is_few = 1 + len(study.xy) // (2 * _MOST_POINTS), len(study.data) <= 2 * MOST_STRIPS
    if stride > 1:
        panel.text(
            f"{key} thinned", (box[0], box[1] + box[3] - 8), f"1 in {stride} shown", 14, MUTED, "start"
        )
    for bag in np.flatnonzero(members & is_few).tolist():
        ring, tip = outline(axes(study.points[bag]), 9), f"{story.nouns[0]} {study.data.ids[bag]}"
        panel.path(f"bag {bag}", ring, fade(MUTED, 0.6), 1.2, fill=fade(MUTED, 0.05), closed=True, tip=tip)
    concepts = story.last.memberships[rows[::stride]].argmax(axis=1)
    for k, (style, ring) in enumerate(
        zip(story.styles, story.ellipses(axes, story.last.concepts), strict=True)
    ):
        places = axes(study.xy[rows[::stride][concepts == k]])
        panel.cloud(f"{key} {k}", places, 5 if len(study.xy) < 300 else 2.5, style.colour, opacity=0.8)
        panel.path(f"{key} ring {k}", ring, style.colour, 2.5, closed=True, clip=box, layer=DOTS)
        if len(story.styles) <= 6 and box[2] > 300:
            at = np.clip((ring[:, 0].mean(), ring[:, 1].min() - 12), box[:2], np.add(box[:2], box[2:]))
            panel.text(f"{key} name {k}", at, style.name, 18, style.colour, bold=True, halo=True)


def bag_frames(story: Story) -> list[Frame]:
    model, last = story.model, story.model.trace_.iterations[-1]
    text = sentence(
        "In the final model, {} belongs to cluster {}, with a {} of <b>{}</b>: that cluster's share of the "
        "products.",
        story.name,
        cluster_letter(model.labels_[story.bag]),
        term("posterior"),
        working.percent(last.posteriors[story.bag].max()),
    )
    bins = bin_panels(story, model.labels_, last.model, np.bincount(model.labels_).max())
    picture = drawing(
        [working.working_panel(story, last, "in the final model"), *bins], "One bag's posterior"
    )
    return [Frame(text, [picture], formula=working.working_formula(story, last))]


def bic_frames(model: MIEM) -> list[Frame]:
    searches = {"concept": model.concept_bics_, "cluster": model.cluster_bics_}
    asking = sentence(
        "How many concepts, and how many clusters? More always fit better, so {} adds a price for each. "
        "The lowest score wins.",
        term("BIC"),
    )
    best = {"concept": model.n_concepts_, "cluster": model.n_clusters_}
    counts = [counted(count, what) for what, count in best.items()]
    answer = sentence("BIC is lowest with <b>{}</b>, and then with <b>{}</b>.", *counts)
    if bent := [f"{what}s" for what, bics in searches.items() if bics[best[what]] > min(bics.values())]:
        template = "Take <b>{}</b> and <b>{}</b>. BIC keeps falling with more {}, but little after the bend."
        answer = sentence(template, *counts, " and ".join(bent))
    formula = r"\mathrm{BIC} = \text{parameters} \times \log N - 2 \times \text{log-likelihood}"
    frames = []
    for text, is_told in ((asking, False), (answer, True)):
        panels = [_bic_panel(what, bics, best[what] if is_told else None) for what, bics in searches.items()]
        frames.append(
            Frame(text, [drawing(panels, "BIC by number of concepts and clusters")], formula=formula)
        )
    return frames


def _bic_panel(what: str, bics: dict[int, float], chosen: int | None) -> Panel:
    curve = np.array(list(bics.items()))
    margin = np.array([0.5, 0.18 * max(np.ptp(curve[:, 1]), 1)])
    axes = Axes((84, 34, _WIDTH - 100, HEIGHT - 82), curve.min(axis=0) - margin, curve.max(axis=0) + margin)
    panel = heading(Panel(_WIDTH, HEIGHT), f"{what} title", f"BIC by number of {what}s", 84)
    axes.draw(panel, what, (f"{what}s", ""), (len(curve), 4))
    panel.path(f"{what} curve", axes(curve), FAINT, 2.5)
    for count, place in zip(bics, axes(curve), strict=True):
        panel.dot(f"{what} {count}", place, 6, INK, tip=f"{bics[count]:,.1f}")
    if chosen:
        place = axes(curve[chosen - 1])
        name = "lowest" if bics[chosen] == min(bics.values()) else "bend"
        panel.dot(f"{what} best", place, 14, INK, hollow=True)
        panel.text(f"{what} lowest", place + np.array([0, 29]), name, 19, bold=True)
    return panel


def _main_concepts(story: Story, shares: Array) -> Markup:
    """The largest, and the second if it is at least half as large."""
    main = [k for k in np.argsort(-shares)[:2] if shares[k] >= shares.max() / 2]
    named = [coloured(story.styles[k].name, story.styles[k].colour) for k in main]
    return Markup(" and ").join(
        sentence("{:.0%} {}", shares[k], name) for k, name in zip(main, named, strict=True)
    )
