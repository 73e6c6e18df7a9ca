"""One bag's posterior in the final model, and BIC's choice of the numbers of concepts and clusters."""

import numpy as np

from milcore.cluster import MIEM
from pages.drawing import Axes, Frame, Panel, drawing
from pages.drawing.glossary import term
from pages.drawing.groups import cluster_letter
from pages.drawing.text import counted, sentence
from pages.drawing.theme import FAINT, INK
from pages.scenes.miem import working
from pages.scenes.miem.bins import bin_panels
from pages.scenes.miem.story import HEIGHT, Story, heading

_WIDTH = 590


def bag_frames(story: Story) -> list[Frame]:
    model, last = story.model, story.model.trace_.iterations[-1]
    posterior = last.posteriors[story.bag]
    shares = [(cluster_letter(each), working.percent(posterior[each])) for each in np.argsort(-posterior)]
    told = "In the final model, {0} belongs to cluster {2}, with a {1} of <b>{3}</b>: that cluster's share "
    text = sentence(told + "of the products.", story.name, term("posterior"), *shares[0])
    if posterior.max() < working.SPLIT:
        told = "{0} <b>stays split</b>: its {1} is <b>{3}</b> for {2} and <b>{5}</b> for {4}. It counts in "
        text = sentence(
            told + "both recipes, by those shares.", story.title, term("posterior"), *shares[0], *shares[1]
        )
    bins = bin_panels(
        story, model.labels_, last.model, np.bincount(model.labels_).max(), working.split_bags(last)
    )
    panels = [working.working_panel(story, last, "in the final model"), *bins]
    return [
        Frame(text, [drawing(panels, "One bag's posterior")], formula=working.working_formula(story, last))
    ]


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
