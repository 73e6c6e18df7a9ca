"""The sentence for each step of EM-DD."""

from collections.abc import Sequence

import numpy as np

from milcore.classify import EMDD
from milcore.classify.nldd import gaps
from milcore.classify.restarts import ConceptStep
from pages.kit.data.study import Study
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.drawing.theme import GREEN, INDIGO
from pages.parts.emdd.landscape import in_true_concept, vector


def narration(study: Study, run: Sequence[ConceptStep], index: int) -> str:
    step, h = run[index], coloured("h", GREEN)
    place = ""
    if study.data.n_features <= 3:
        place = sentence(" at {} with s = {}", vector(step.h), vector(step.s))
    if step.kind == "start":
        told = "<b>Start.</b> {} begins{}, and NLDD is <b>{}</b>. The {}, the higher the diverse density."
        return sentence(told, h, place, number(step.nldd), coloured("stronger the shade", INDIGO))
    if step.kind == "E":
        return _e_step(study, run, index)
    if step.kind == "M":
        before = run[index - 1].nldd
        change = "falls" if step.nldd < before else "rises" if step.nldd > before else "goes"
        told = "<b>M-step {}.</b> Fitted to the chosen instances, {} {}. Over the whole bags, NLDD {} "
        told += "from {} to <b>{}</b>."
        place = sentence("is now{}", place) if place else "and s change"
        return sentence(told, index // 2, h, place, change, number(before, 4), number(step.nldd, 4))
    fall = run[-3].nldd - run[-2].nldd
    reason = "NLDD no longer falls" if fall <= 0 else "NLDD barely falls"
    reason = "the limit" if fall > EMDD().tol else reason
    truth = {None: "", True: ", inside the true concept", False: ", outside the true concept"}
    return sentence(
        "<b>Stop</b> after {} ({}). {} ends{}{}. NLDD went from {} to <b>{}</b>.{}",
        counted(len(run) // 2 - 1, "round"),
        reason,
        h,
        place or f" as a point in {study.data.n_features} dimensions",
        truth[in_true_concept(study, step.h)],
        number(run[0].nldd),
        number(step.nldd),
        _scaled_away(study, step),
    )


def _scaled_away(study: Study, step: ConceptStep) -> str:
    """Names the features that, over their whole range, change p by less than a tenth."""
    ranges = np.ptp(np.concatenate(study.data.bags), axis=0)
    idle = np.flatnonzero((step.s * ranges) ** 2 < 0.1)
    if len(idle) == 1:
        return sentence(" The feature <b>{}</b> is scaled away.", study.data.feature_names[idle[0]])
    return f" {len(idle)} features are scaled away." if len(idle) else ""


def _e_step(study: Study, run: Sequence[ConceptStep], index: int) -> str:
    step, earlier = run[index], run[index - 1].chosen
    inside = np.array([gaps(bag, step.h, step.s).min() < np.log(2) for bag in study.data])
    code = study.class_order[0]
    positive, style = study.codes == code, study.styles[code]
    changed = "" if earlier is None else f" ({np.sum(step.chosen != earlier)} changed)"
    return sentence(
        "<b>E-step {}.</b> Each bag's best instance is outlined{}. It has p > ½ in {} of {} {} bags "
        "and {} of the {} others.",
        (index + 1) // 2,
        changed,
        inside[positive].sum(),
        positive.sum(),
        coloured(style.name, style.colour),
        inside[~positive].sum(),
        (~positive).sum(),
    )
