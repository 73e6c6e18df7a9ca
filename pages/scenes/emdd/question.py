"""What EM-DD looks for, and how it rates a guess. The student may place h, and pick each bag's best."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from milcore.classify import ConceptStep, gaps
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.concept import shape
from pages.drawing.concept.features import image_panel
from pages.drawing.concept.plot import Plot, is_lettered, letters, opening_frames, side_counts, side_words
from pages.drawing.concept.rows import decimal, ledger
from pages.drawing.glossary import term
from pages.drawing.text import coloured, sentence, tinted
from pages.drawing.theme import GREEN, INDIGO, INK, NEGATIVE, POSITIVE, RED

BEST = "best"
"""The kind of choice that picks a bag's best instance."""
_WIDTH = 560
_RING_SIZE = "The ring takes the size that suits its place and the bags."
_SHADES = {"= 1": "at the star", "= ½": "on the ring", "≈ 0": "far away"}


def question_frames(
    plot: Plot, guess: ConceptStep, picks: dict[int, int], optimum: ConceptStep | None, aside: str
) -> list[Frame]:
    """Pose the question. ``picks`` are the student's, and the ``optimum`` comes once they have placed h."""
    study, (positive, other) = plot.study, side_words(plot.study)
    orange, blue = coloured("orange", POSITIVE), coloured("blue", NEGATIVE)
    asked = "Where do all {} letters meet, with no {} one?"
    if not is_lettered(study):
        asked = "Where does every {} bag have a point, and no {} bag?"
    chosen, p, penalties = shape.choices(study, guess)
    shaded = plot.panel()
    shape.draw_concept(shaded, plot, guess, drag=True)
    linked = shaded.copy()
    plot.draw_bags(shaded, drag=True, choice=BEST if is_lettered(study) else "")
    shape.draw_choices(linked, plot, guess.h, chosen)
    told = "Guess a place for that {}, and call it {}. The {} says how well an instance fits it."
    guessing = sentence(told, term("concept"), coloured("★ h", INDIGO), coloured("shade p", INDIGO))
    beside = image_panel(study, guess) if study.image_side else _key(shaded.height)
    if picks:
        guessing, beside = _judge_picks(shaded, plot, guess, picks)
    told = "One instance is enough, so only a bag's <b>best p</b> counts. It should be near 1 "
    counting = sentence(told + "in every {} bag, and near 0 in every {} bag.", positive, other)
    told = "A short {} bar costs a penalty, and so does a long {} one. Their sum is the {} "
    summing = sentence(
        told + "(negative log diverse density). <b>Where is it lowest?</b>", orange, blue, term("NLDD")
    )
    if optimum:
        summing = _judge_place(study, guess, optimum, penalties)
    parts = [f"{penalties[bags].sum():.2f}" for bags in (study.is_positive, ~study.is_positive)]
    terms = " + ".join(map(tinted, parts, (POSITIVE, NEGATIVE)))
    summed = f"{shape.NLDD_FORMULA} = {terms} = {guess.nldd:.2f}"
    formula, hint = shape.p_formula(study, guess), "Drag the star."
    picking = f"{hint} Then click each bag's best instance." if is_lettered(study) else hint
    guessed = drawing([shaded, beside], "A guess")
    best = drawing([linked, ledger(study, p, None, _WIDTH)], "Each bag's best instance")
    costs = drawing([linked, ledger(study, p, penalties, _WIDTH, aside)], "Each bag's penalty, and their sum")

    def mark(panel: Panel, own: Plot) -> None:
        if optimum:
            shape.draw_ellipse(panel, own, guess, shape.H, INDIGO)
            panel.notes.append(_RING_SIZE)

    opening = opening_frames(plot, sentence(asked, orange, blue), mark)
    is_found = bool(optimum) and bool(((p >= 0.5) == study.is_positive).all())
    answer = _judge_ring(study, p, is_found) if optimum else ""
    invitation = "" if study.image_side or is_found else "Click a place."
    return [
        *(replace(each, sentence=answer or each.sentence, hint=invitation) for each in opening),
        Frame(guessing, [guessed], formula=formula, hint="" if picks else picking),
        Frame(counting, [best], formula=formula, hint=hint),
        Frame(summing, [costs], formula=summed, hint=hint),
    ]


def _judge_picks(panel: Panel, plot: Plot, guess: ConceptStep, picks: dict[int, int]) -> tuple[Markup, Panel]:
    """Ring the student's picks, and return the verdict on the last of them with their bars."""
    study, (chosen, best, _) = plot.study, shape.choices(plot.study, guess)
    own = np.array([picks.get(bag, position) for bag, position in enumerate(chosen)])
    _, p, penalties = shape.choices(study, replace(guess, chosen=own))
    is_right, is_picked = np.isclose(p, best, atol=0), np.isin(range(len(p)), list(picks))
    for bag, instance in picks.items():
        place, colour = plot.axes(study.points[bag][instance]), GREEN if is_right[bag] else RED
        panel.line(f"choice {bag}", plot.axes(study.draw(guess.h)), place, colour, 2.5)
        panel.dot(f"pick {bag}", place, 20, colour, hollow=True)
    told = "<b>Right:</b> p = {1:.2f} is the most in bag {0}."
    if not is_right[last := list(picks)[-1]]:
        told = "<b>Not that one.</b> It has p = {1:.2g}, but bag {0} has one nearer to ★, with {2:.2g}."
    verdict = sentence(told, letters(study)[last], p[last], best[last])
    if left := [letters(study)[bag] for bag in np.flatnonzero(~(is_right & is_picked)).tolist()]:
        verdict += f" Still to find: {', '.join(sorted(left))}."
        return verdict, ledger(study, np.where(is_picked, p, np.nan), None, _WIDTH, are_best=False)
    verdict += sentence(" You have done an <b>E-step</b>, and its penalties sum to {}.", decimal(guess.nldd))
    return verdict, ledger(study, p, penalties, _WIDTH)


def _judge_ring(study: Study, p: np.ndarray, is_found: bool) -> Markup:
    """Count the bags of each side that have an instance in the ring, where p is at least ½."""
    verdict = "That is the place." if is_found else "Can you do better?"
    told = "Your ring holds an instance of {0} {2} bags, and of {1} {3} ones. <b>{4}</b>"
    return sentence(told, *side_counts(study, p >= 0.5), *side_words(study), verdict)


def _judge_place(study: Study, guess: ConceptStep, optimum: ConceptStep, penalties: np.ndarray) -> Markup:
    values = decimal(guess.nldd), decimal(optimum.nldd)
    told = sentence("Your ★ has an {} of <b>{}</b>, and EM-DD's best has {}. ", term("NLDD"), *values)
    if gaps(guess.h[None], optimum.h, optimum.s)[0] < np.log(2) and guess.nldd < 2 * optimum.nldd:
        return told + sentence("<b>You have found its place.</b> It also reshapes the ring.")
    worst = int(penalties.argmax())
    name = letters(study)[worst] if is_lettered(study) else study.names[worst]
    why = "has no instance near it" if study.is_positive[worst] else "comes too near it"
    return told + f"Bag {name} costs most, since it {why}."


def _key(height: float) -> Panel:
    panel = Panel(_WIDTH, height)
    for row, (value, where) in enumerate(_SHADES.items()):
        panel.heading(f"p is {row}", (60, 140 + 70 * row), f"p {value}", 30, INDIGO)
        panel.caption(f"p where {row}", (160, 140 + 70 * row), where, 24, INK)
    panel.caption("p reach", (60, 350), _RING_SIZE, 19)
    return panel
