"""What the pages of simple classifiers share: a few bags as cards, and the result on unseen bags."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from milcore.evaluation import CrossValidation
from pages.drawing.axes import Axes
from pages.drawing.cards import card_title, draw_card, note_shown
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel
from pages.drawing.study import Study
from pages.drawing.text import sentence


def six_cards(study: Study, bags: Sequence[int], opacity: float = 1) -> tuple[Panel, list[Axes]]:
    """Draw up to six bags with their names, and return each one's axes too."""
    panel, first = Panel(590), Axes.around(study.xy, (0, 0, 178, 178))
    cards = [first.moved((8 + 190 * (at % 3), 32 + 218 * (at // 3), 178, 178)) for at in range(len(bags))]
    for place, (bag, axes) in enumerate(zip(bags, cards, strict=True)):
        at, colour = (axes.box[0], axes.box[1] - 16), study.style_of(bag).colour
        panel.heading(f"name {place}", at, card_title(study, bag, 19), 17, colour, room=178)
        draw_card(panel, study, bag, axes, 4.5, "card ", opacity=opacity)
    note_shown(panel, study, len(bags), (8, 442))
    panel.notes.append("" if study.image_side else study.plane.note)
    return panel, cards


def is_chance(result: CrossValidation) -> bool:
    """Tell whether the AUC lies within two standard errors of 50, or below."""
    return result.auc <= 0.5 + 2 * result.standard_error


def unseen_result(study: Study, result: CrossValidation) -> Markup:
    """Say what a classifier gets. The count leads only where no class is so common as to win it for free."""
    n, auc = len(study.data), (term("AUC"), 100 * result.auc, 100 * result.standard_error)
    if np.bincount(study.codes).max() > 0.6 * n:
        return sentence("reaches {} <b>{:.0f}</b> ± {:.0f} on unseen bags (50 is chance)", *auc)
    # Nothing lies above a perfect score, and the count says how much it rests on.
    told = "gets <b>{:,} of {:,}</b> unseen bags right ({} {:.0f}" + ("" if result.auc == 1 else " ± {:.0f}")
    return sentence(told + "; 50 is chance)", round(result.accuracy * n), n, *auc)
