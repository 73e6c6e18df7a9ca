"""What both methods share. Each is trained on two thirds of the bags, and explains one bag."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from pages.common.models import every_third
from pages.drawing import Study
from pages.drawing.glossary import term
from pages.drawing.text import coloured, sentence, shortened


def training_bags(study: Study) -> Array:
    """Mark the bags to train on. The first is not among them, so that a page opens on an unseen bag."""
    return ~np.isin(range(len(study.data)), every_third(study))


def verdict(study: Study, bag: int, called: int, auc: float | None) -> Markup:
    return sentence(
        "Bag {}, {}, is called {}, {}. Over all bags: {} <b>{}</b>.",
        study.names[bag],
        "which it was trained on" if training_bags(study)[bag] else "unseen in training",
        coloured(shortened(study.styles[called].name, 32), study.styles[called].colour),
        "rightly" if called == study.codes[bag] else "wrongly",
        term("AUC"),
        "…" if auc is None else f"{100 * auc:.0f}",
    )
