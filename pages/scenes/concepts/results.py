"""What both methods share. Each is trained on two thirds of the bags, and explains one bag."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from pages.drawing.glossary import term
from pages.drawing.study import Study
from pages.drawing.text import coloured, sentence, shortened

SPLIT_CODE = """
import numpy as np
from milcore.evaluation import cross_validate
unseen = np.concatenate([np.flatnonzero(data.labels == label)[::3] for label in np.unique(data.labels)])
train = data[np.setdiff1d(range(len(data)), unseen)]
"""


def training_bags(study: Study) -> Array:
    """All but every third bag of each class, from the first on, so that a page opens on an unseen bag."""
    training = np.ones(len(study.codes), dtype=bool)
    for code in np.unique(study.codes):
        training[np.flatnonzero(study.codes == code)[::3]] = False
    return training


def verdict(study: Study, bag: int, called: int, auc: float | None) -> Markup:
    return sentence(
        "Bag {}, {}, is called {}, {}. Over all bags: {} <b>{}</b>.",
        study.names[bag],
        "which it was trained on" if training_bags(study)[bag] else "unseen in training",
        coloured(shortened(study.styles[called].name, 20), study.styles[called].colour),
        "rightly" if called == study.codes[bag] else "wrongly",
        term("AUC"),
        "…" if auc is None else f"{100 * auc:.0f}",
    )
