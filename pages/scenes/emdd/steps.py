"""One run of EM-DD, step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import Progress
from milcore.classify import EMDD, ConceptStep
from pages.drawing.concept import shape
from pages.drawing.concept.plot import Plot, in_true_concept, is_lettered, letters, true_concept, vector
from pages.drawing.concept.rows import decimal, ledger
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import GREEN, INDIGO, INK

_H = coloured("★ h", INDIGO)


def step_frames(study: Study, around: Study, run: Sequence[ConceptStep], progress: Progress) -> list[Frame]:
    plot, frames = Plot.of(study, around), []
    for index, step in enumerate(run):
        progress(index / len(run))
        panels = step_panels(plot, run, index)
        for bag in _changed(run, index) if is_lettered(study) else ():
            place = plot.axes(study.points[bag][step.chosen[bag]])  # type: ignore[index]
            panels[0].dot(f"changed {bag}", place, 21, INK, hollow=True, delay=0.3)
        hint = {0: "Drag the star, or click to start elsewhere.", len(run) - 1: "Click to start elsewhere."}
        frames.append(
            Frame(
                _narration(study, run, index),
                [drawing(panels, "The concept among the bags, and each bag's penalty", 1240)],
                formula=shape.p_formula(step),
                hint=hint.get(index, ""),
            )
        )
    if true_concept(study) is not None:
        panels = step_panels(plot, run, len(run) - 1, revealed=True)
        figures = [drawing(panels, "The true concept", 1240)]
        frames.append(Frame(revelation(study, run[-1]), figures, formula=frames[-1].formula))
    return frames


def step_panels(plot: Plot, run: Sequence[ConceptStep], index: int, revealed: bool = False) -> list[Panel]:
    """The plot, perhaps a close-up or the scales, and the bags' penalties."""
    study, step = plot.study, run[index]
    chosen, p, penalties = shape.choices(study, step)
    # The run does not keep an M-step that raised the NLDD.
    rounds = [each for each in run[: index + 1] if each.kind in ("start", "M")]
    if step.kind == "stop" and step.nldd < rounds[-1].nldd:
        rounds.pop()
    # One that came and went while the start is dragged would move the plot under the hand.
    close = shape.close_up(plot, replace(run[-1], h=step.h)) if index else None
    is_crowded = close is not None or study.data.n_features > 2
    plots, panels = [plot], [plot.panel(500 if is_crowded else 520)]
    if close:
        plots.append(close)
        panels.append(shape.close_up_panel(close, plot, panels[0]))
    for each, panel in zip(plots, panels, strict=True):
        shape.draw_concept(panel, each, step, drag=index == 0)
        shape.draw_trail(panel, each, rounds)
        if index == 0:
            each.draw_bags(panel, drag=True)
        else:
            shape.draw_choices(panel, each, step.h, chosen)
        if revealed:
            each.draw_truth(panel)
    if study.data.n_features > 2:
        panels.append(shape.scales_panel(study, step, run))
    nldds, width = [each.nldd for each in rounds], 410 if is_crowded else 560
    return [*panels, ledger(study, p, penalties, width, nldds, are_best=step.kind != "M")]


def revelation(study: Study, end: ConceptStep) -> str:
    found = "found it" if in_true_concept(study, end.h) else "missed it"
    told = "The data was made from {}. EM-DD saw only the bags' labels, and has <b>{}</b>.{}"
    return sentence(told, coloured("this true concept", GREEN), found, _scaled_away(study, end))


def _changed(run: Sequence[ConceptStep], index: int) -> list[int]:
    """The bags that choose another instance in this step."""
    is_later_e_step = run[index].kind == "E" and index > 1
    return np.flatnonzero(run[index].chosen != run[index - 1].chosen).tolist() if is_later_e_step else []


def _narration(study: Study, run: Sequence[ConceptStep], index: int) -> str:
    step = run[index]
    place = f" at {vector(step.h)}" if study.data.n_features <= 3 else ""
    if step.kind == "start":
        told = (
            "<b>Start.</b> {} begins{}, where the penalties sum to an {} of <b>{}</b>. How can it get lower?"
        )
        return sentence(told, _H, place, term("NLDD"), decimal(step.nldd))
    if step.kind == "E":
        told = "<b>E-step, round {}.</b> Each bag puts forward the instance that fits {} best.{}"
        return sentence(told, (index + 1) // 2, _H, _changes(study, _changed(run, index)) * (index > 1))
    if step.kind == "M":
        before, own = decimal(run[index - 1].nldd), decimal(shape.choices(study, step)[2].sum())
        told = (
            "<b>M-step, round {}.</b> Those orange instances pull {} and its ring, and the blue ones push. "
            "Their penalties go from {} to <b>{}</b>."
        )
        others = f" But some bags now have a nearer instance, so the NLDD is {decimal(step.nldd)}."
        return sentence(told, index // 2, _H, before, own) + others * (own != decimal(step.nldd))
    fall = run[-3].nldd - run[-2].nldd
    reason = "the last gained nothing, so it is undone" if fall <= 0 else "the NLDD barely falls"
    return sentence(
        "<b>Stop</b> after {}: {}. {} ends{} with an NLDD of <b>{}</b>.{}",
        counted(len(run) // 2 - 1, "round"),
        "that is the limit" if fall > EMDD().tol else reason,
        _H,
        place,
        decimal(step.nldd),
        _scaled_away(study, step),
    )


def _changes(study: Study, bags: list[int]) -> str:
    if not bags:
        return " No bag changes its choice."
    who = counted(len(bags), "bag")
    if is_lettered(study) and len(bags) <= 5:
        *first, last = (letters(study)[bag] for bag in bags)
        who = f"{', '.join(first)} and {last}" if first else last
    return sentence(" <b>{}</b> {} choice.", who, "changes its" if len(bags) == 1 else "change their")


def _scaled_away(study: Study, step: ConceptStep) -> str:
    """Names the features that, over their whole range, change p by less than a tenth."""
    ranges = np.ptp(np.concatenate(study.data.bags), axis=0)
    idle = np.flatnonzero((step.s * ranges) ** 2 < 0.1)
    if len(idle) == 1:
        return sentence(" The feature <b>{}</b> is scaled away.", study.data.feature_names[idle[0]])
    return f" {len(idle)} features are scaled away." if len(idle) else ""
