"""From summary vectors to clusters: k-means, then E-steps and M-steps in turn."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.cluster import MIEM
from pages.drawing import Axes, Frame, Panel, drawing
from pages.drawing.agreement import two_decimals
from pages.drawing.glossary import term
from pages.drawing.groups import cluster_letter
from pages.drawing.text import counted, sentence, tinted
from pages.drawing.theme import INK
from pages.scenes.miem.bins import bin_panels, has_strips
from pages.scenes.miem.story import HEIGHT, Story, heading
from pages.scenes.miem.working import WIDTH, percent, split_bags, working_formula, working_panel

_MOST_ITERATIONS, _TOLD_IN_FULL = 16, 2


def step_frames(story: Story, usual: MIEM) -> list[Frame]:
    """Step through a run, which may start from the student's bins. ``usual`` starts from k-means."""
    trace, (bag, instance) = story.model.trace_, story.nouns
    iterations, shown = trace.iterations, _shown_iterations(len(trace.iterations))
    labels = [iteration.posteriors.argmax(axis=1) for iteration in iterations]
    most = max(np.bincount(each).max() for each in [trace.start_labels, *labels])
    frames: list[Frame] = []

    def add(text: Markup, left: Panel, bins: list[Panel], formula: str = "", hint: str = "") -> None:
        picture = drawing([left, *bins], f"The {bag}s in one bin for each cluster")
        frames.append(Frame(text, [picture], formula=formula, hint=hint))

    plot = heading(
        story.plot(WIDTH, story.last, "copy "), "left title", f"{instance.capitalize()}s form concepts"
    )
    told = "For a start, {} sorts the {}s into {} by their counts. It is only a guess: "
    told += "is every {} in the right one?"
    text = sentence(told, term("k-means"), bag, counted(story.model.n_clusters_, "bin"), bag)
    is_own, movable = story.model is not usual, story.model.n_clusters_ > 1 and has_strips(story, most)
    if is_own:
        text = _judge_bins(story.model, usual)
    bins = bin_panels(story, trace.start_labels, None, most, movable=movable)
    add(text, plot, bins, hint="Click a strip to move it to the next bin." if movable else "")
    told = "Each bin gets a <b>recipe</b>: its share of the {}s (the {}), {}and its mix of concepts, "
    size = "their usual size, " if story.model.size_law_ else ""
    text = sentence(told + "shown as a bar.", bag, term("prior", "posterior"), size)
    before = trace.start_labels
    add(text, plot, bin_panels(story, before, iterations[0].model, most))
    for turn, reached in enumerate(shown):
        iteration, now = iterations[reached], labels[reached]
        if 0 < turn <= _TOLD_IN_FULL:
            told = (
                "<b>M-step {}.</b> Each recipe is made anew from all {}s, and one that belongs there by 70% "
            )
            text = sentence(told + "counts as 0.7. The recipes now fit better.", reached, bag)
            bins = bin_panels(story, before, iteration.model, most)
            add(text, _likelihood(story, reached), bins, formula=_m_step_formula(story, reached))
        left = working_panel(story, iteration, f"in E-step {reached + 1}")
        formula, posterior = working_formula(story, iteration), iteration.posteriors[story.bag]
        if not turn:
            told = (
                "<b>E-step 1.</b> How well does {} fit each recipe? Multiply the recipe's prior, {}and its "
            )
            told += "share for each {}'s concept. Cluster {} gets <b>{}</b> of the total."
            size = "its chance of this size, " if story.model.size_law_ else ""
            winner = cluster_letter(posterior.argmax()), percent(posterior.max())
            text = sentence(told, story.name, size, instance, *winner)
            add(text, left, bin_panels(story, before, iteration.model, most), formula=formula)
        name = (
            f"E-step {reached + 1}" if turn <= _TOLD_IN_FULL else f"M-step {reached} and E-step {reached + 1}"
        )
        text = sentence("<b>{}.</b> {}", name, _moves(story, before, now))
        if reached == shown[-1]:
            ending = (
                "The recipes hardly change any more, so"
                if story.model.converged_
                else "At its limit of rounds,"
            )
            text = sentence("{} {} EM ends.", text, ending)
            text = _judge_run(story, usual) if is_own else text
        if turn > _TOLD_IN_FULL:
            left, formula = _likelihood(story, reached), _m_step_formula(story, reached)
        moved = {at: f"from {cluster_letter(before[at])}" for at in np.flatnonzero(before != now).tolist()}
        add(text, left, bin_panels(story, now, iteration.model, most, split_bags(iteration) | moved), formula)
        before = now
    return frames


def _judge_bins(own: MIEM, usual: MIEM) -> Markup:
    mine, theirs, best = own.log_likelihoods_[0], usual.log_likelihoods_[0], usual.log_likelihoods_[-1]
    verdict = "Better than k-means" if mine > theirs else "No better than k-means"
    if mine > best - 0.5:
        verdict = "As good as EM" if mine > best - 0.01 else "Nearly as good as EM"
    told = "<b>{}.</b> Your bins' recipes fit with a log-likelihood of <b>{}</b>, "
    return sentence(
        told + "those of k-means with {}, and EM's with {}. Next starts EM from yours.",
        verdict,
        *map(two_decimals, (mine, theirs, best)),
    )


def _judge_run(story: Story, usual: MIEM) -> Markup:
    own, best = story.model, usual.log_likelihoods_[-1]
    moved = counted(int((own.labels_ != own.trace_.start_labels).sum()), story.nouns[0])
    told = "EM ends. From your bins it moved <b>{}</b>, and raised the log-likelihood from {} to <b>{}</b>. "
    is_stuck = own.log_likelihoods_[-1] < best - 0.01
    told += "It is stuck: from k-means it reaches {}." if is_stuck else "From k-means it reaches {}."
    return sentence(told, moved, *map(two_decimals, (*own.log_likelihoods_[[0, -1]], best)))


def _shown_iterations(count: int) -> list[int]:
    """Choose all rounds of a short run, and of a long one ever fewer as it slows down."""
    if count <= _MOST_ITERATIONS:
        return list(range(count))
    return (np.unique(np.geomspace(1, count, _MOST_ITERATIONS).round().astype(int)) - 1).tolist()


def _moves(story: Story, before: Array, now: Array) -> Markup:
    moved, noun = np.flatnonzero(before != now), story.nouns[0]
    if len(moved) != 1:
        count = counted(len(moved), f"{noun} changes", f"{noun}s change") if len(moved) else "None changes"
        return sentence("Every {} goes to the recipe that it fits best. {} bin.", noun, count)
    old, new = (cluster_letter(labels[moved[0]]) for labels in (before, now))
    template = "Every {0} goes to the recipe that it fits best, so <b>{0} {1} moves from {2} to {3}</b>."
    return sentence(template, noun, story.study.names[moved[0]], old, new)


def _m_step_formula(story: Story, reached: int) -> str:
    shares = story.model.trace_.iterations[reached].model.concept_distributions[0]
    values = r",\ ".join(
        tinted(f"{p:.2f}", style.colour) for p, style in zip(shares, story.styles, strict=True)
    )
    rule = (
        r"\underset{\text{share}}{p_{ck}} = \textstyle\sum_o \underset{\text{posterior}}{P(c \mid o)}\, "
        r"\underset{\text{count}}{n_{ok}} \,/ \sum_o P(c \mid o)\, \underset{\text{size}}{|o|}"
    )
    return rf"{rule} \qquad p_\text{{A}} = ({values})"


def _likelihood(story: Story, reached: int) -> Panel:
    values = story.model.log_likelihoods_
    curve, margin = np.column_stack([np.arange(len(values)), values]), 0.15 * max(np.ptp(values), 0.01)
    low, high = np.array([-0.5, values.min() - margin]), np.array([len(values) - 0.5, values.max() + margin])
    axes = Axes((80, 34, WIDTH - 96, HEIGHT - 82), low, high)
    panel = heading(Panel(WIDTH, HEIGHT), "left title", "How well the recipes fit (log-likelihood)", 14)
    axes.draw(panel, "fit", ("M-steps so far", ""), (min(len(values) - 1, 5), 4))
    places = axes(curve[: reached + 1])
    panel.path("fit curve", places, INK, 2.5)
    panel.cloud("fit dots", places, 3.5, INK)
    panel.dot("fit now", places[-1], 7, INK)
    at = (min(places[-1, 0] + 26, WIDTH - 58), places[-1, 1] + 22)
    panel.text("fit value", at, two_decimals(values[reached]), 19, bold=True, halo=True)
    return panel
