"""One run of EM-DD, step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import Progress
from milcore.classify import EMDD, ConceptStep
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.concept import shape
from pages.drawing.concept.features import features_panel, image_panel, picked_images
from pages.drawing.concept.plot import Plot, at_place, in_true_concept, is_lettered, letters, true_concept
from pages.drawing.concept.rows import decimal, ledger
from pages.drawing.glossary import term
from pages.drawing.text import coloured, counted, in_a_list, sentence
from pages.drawing.theme import FAINT, GREEN, INDIGO, INK

Run = Sequence[ConceptStep]
_H = coloured("★ h", INDIGO)


def step_frames(
    study: Study, around: Study, run: Run, earlier: ConceptStep | None, progress: Progress
) -> list[Frame]:
    """Draw each step. ``earlier`` is the end of the run from the same start, before the visitor's edits."""
    plot, frames = Plot.of(study, around), []
    for index, step in enumerate(run):
        progress(index / len(run))
        panels, words = step_panels(plot, run, index, earlier=earlier), _narration(study, run, index)
        for bag in _changed(run, index) if is_lettered(study) and not study.image_side else ():
            place = plot.axes(study.points[bag][step.chosen[bag]])  # type: ignore[index]
            panels[0].dot(f"changed {bag}", place, 21, INK, hollow=True, delay=0.3)
        if earlier and step.kind == "stop":
            words += (
                f" Before your changes it ended{at_place(study, earlier.h)} with {decimal(earlier.nldd)}."
            )
        hints = {0: "Drag the star, or click to start elsewhere.", len(run) - 1: "Click to start elsewhere."}
        hint = "" if study.image_side else hints.get(index, "")
        figures = [drawing(panels, "The concept among the bags, and each bag's penalty", 1240)]
        frames.append(Frame(words, figures, formula=shape.p_formula(study, step), hint=hint))
    if true_concept(study) is not None:
        figures = [drawing(step_panels(plot, run, len(run) - 1, True, earlier), "The true concept", 1240)]
        frames.append(replace(frames[-1], sentence=_revelation(study, run[-1]), figures=figures, hint=""))
    return frames


def step_panels(
    plot: Plot, run: Run, index: int, revealed: bool = False, earlier: ConceptStep | None = None
) -> list[Panel]:
    """Draw the concept, with a close-up or its features if they help, and the bags' penalties."""
    study, step = plot.study, run[index]
    chosen, p, penalties = shape.choices(study, step)
    # The run does not keep an M-step that raised the NLDD.
    rounds = [each for each in run[: index + 1] if each.kind in ("start", "M")]
    if step.kind == "stop" and step.nldd < rounds[-1].nldd:
        rounds.pop()
    # One that came and went while the start is dragged would move the plot under the hand.
    close = shape.close_up(plot, replace(run[-1], h=step.h)) if index else None
    is_crowded = close is not None or study.data.n_features > 2
    course = " → ".join((["…"] if len(rounds) > 4 else []) + [decimal(each.nldd) for each in rounds[-4:]])
    aside = f"NLDD: {course}" if len(rounds) > 1 else ""
    if earlier:
        aside = f"Before your changes, it ended at {decimal(earlier.nldd)}"
    bars = ledger(study, p, penalties, 410 if is_crowded else 560, aside, step.kind != "M")
    if study.image_side:
        return [image_panel(study, step), picked_images(study, chosen), bars]
    plots, panels = [plot], [plot.panel(500 if is_crowded else 520)]
    if close:
        plots.append(close)
        panels.append(shape.close_up_panel(close, plot, panels[0]))
    for each, panel in zip(plots, panels, strict=True):
        if earlier:
            shape.draw_ellipse(panel, each, earlier, "earlier", FAINT)
            shape.draw_star(panel, each, earlier.h, "earlier", FAINT, 10, tip="the end before your changes")
        shape.draw_concept(panel, each, step, drag=index == 0)
        shape.draw_trail(panel, each, rounds)
        if index == 0:
            each.draw_bags(panel, drag=True)
        else:
            shape.draw_choices(panel, each, step.h, chosen)
        if revealed:
            each.draw_truth(panel)
    return [*panels, *([features_panel(study, step)] if study.data.n_features > 2 else []), bars]


def _revelation(study: Study, end: ConceptStep) -> str:
    found = "found it" if in_true_concept(study, end.h) else "missed it"
    told = "The data was made from {}. EM-DD saw only the bags' labels, and has <b>{}</b>.{}"
    return sentence(told, coloured("this true concept", GREEN), found, _scaled_away(study, end))


def _changed(run: Run, index: int) -> list[int]:
    """List the bags that choose another instance in this step."""
    is_later_e_step = run[index].kind == "E" and index > 1
    return np.flatnonzero(run[index].chosen != run[index - 1].chosen).tolist() if is_later_e_step else []


def _narration(study: Study, run: Run, index: int) -> str:
    step = run[index]
    place = at_place(study, step.h)
    if step.kind == "start":
        told = (
            "<b>Start.</b> {} begins{}, where the penalties sum to an {} of <b>{}</b>. How can it get lower?"
        )
        return sentence(told, _H, place, term("NLDD"), decimal(step.nldd))
    if step.kind == "E":
        told = "<b>E-step, round {}.</b> Each bag puts forward the instance that fits {} best.{}"
        return sentence(
            told, (index + 1) // 2, _H, _changes(study, _changed(run, index)) if index > 1 else ""
        )
    if step.kind == "M":
        chosen, _, own = shape.choices(study, step)
        best = shape.choices(study, replace(step, chosen=None))[0]
        told = (
            "<b>M-step, round {}.</b> Those orange instances pull {} and its ring, and the blue ones push. "
        )
        told += "Their penalties go from {} to <b>{}</b>."
        words = sentence(told, index // 2, _H, decimal(run[index - 1].nldd), decimal(own.sum()))
        if decimal(own.sum()) != decimal(step.nldd):
            who = _named(study, np.flatnonzero(chosen != best).tolist())
            words += f" The NLDD is {decimal(step.nldd)}: it takes each bag's best, now another in {who}."
        return words
    fall = run[-3].nldd - run[-2].nldd
    reason = "the last gained nothing, so it is undone" if fall <= 0 else "the NLDD barely falls"
    told = "<b>Stop</b> after {}: {}. {} ends{} with an NLDD of <b>{}</b>."
    rounds = counted(len(run) // 2 - 1, "round")
    reason = "that is the limit" if fall > EMDD().tol else reason
    return sentence(told, rounds, reason, _H, place, decimal(step.nldd)) + _scaled_away(study, step)


def _named(study: Study, bags: list[int]) -> str:
    if not is_lettered(study) or not 0 < len(bags) <= 5:
        return counted(len(bags), "bag")
    return in_a_list([letters(study)[bag] for bag in bags])


def _changes(study: Study, bags: list[int]) -> str:
    verb = "changes its" if len(bags) <= 1 else "change their"
    return sentence(" <b>{}</b> {} choice.", _named(study, bags) if bags else "No bag", verb)


def _scaled_away(study: Study, step: ConceptStep) -> str:
    """Name the features that, over their whole range, change p by less than a tenth."""
    ranges = np.ptp(np.concatenate(study.data.bags), axis=0)
    idle = np.flatnonzero((step.s * ranges) ** 2 < 0.1)
    if len(idle) == 1:
        return sentence(" The feature <b>{}</b> is scaled away.", study.ruler(idle[0]).name)
    return f" {len(idle)} features are scaled away." if len(idle) and not study.image_side else ""
