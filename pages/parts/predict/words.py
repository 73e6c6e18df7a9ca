"""Sentences about predicted bags, for the page and the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from milcore.evaluation import CrossValidation, Reasons, unusual_features
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.drawing.theme import Style
from pages.parts.predict.figures import Predicted

_MOST_CLASSES = 5


def summary_sentence(predicted: Predicted, title: str, origin: str) -> Markup:
    """``origin`` says where the new bags come from: "in new.csv"."""
    study, total = predicted.study, len(predicted.data)
    counts = np.bincount(predicted.codes, minlength=len(study.styles))
    calls = [sentence("{:,} {}", counts[c], _named(study.styles[c])) for c in study.class_order if counts[c]]
    found = _listed(calls) if len(calls) <= _MOST_CLASSES else f"some of each of {len(calls)} classes"
    told = sentence("Of the {:,} new bags {}, {} calls {}.", total, origin, title, found)
    if total == 1:
        told = sentence("{} calls the one new bag {} {}.", title, origin, _named(predicted.style_of(0)))
    if predicted.data.labels is None:
        return told
    right = total - predicted.wrong.sum()
    return told + sentence(" By their labels it gets <b>{:,} right ({:.0%})</b>.", right, right / total)


def mistakes_sentence(predicted: Predicted, title: str, result: CrossValidation) -> Markup:
    wrong = int(predicted.wrong.sum())
    return sentence(
        "In {}-fold cross-validation, {} gets <b>{} of {} wrong</b>. {}",
        result.folds.n_folds,
        title,
        f"{wrong:,}" if wrong else "none",
        counted(len(predicted.data), "bag"),
        "Each is explained by the model that did not see it." if wrong else "These are its closest calls.",
    )


def reasons_sentence(predicted: Predicted, bag: int, reasons: Reasons) -> Markup:
    study, rows, labels = predicted.study, predicted.rows[bag], predicted.data.labels
    told = sentence(
        "Bag <b>{}</b> scores {} and is called {}",
        predicted.data.ids[bag],
        number(predicted.scores[bag]),
        _named(predicted.style_of(bag)),
    )
    if labels is not None and predicted.wrong[bag]:
        told += sentence(", but it is {}", _named(study.styles[study.classes.index(labels[bag])]))
    if reasons.deciding:
        return told + sentence(
            ". Without <b>{} {}</b> it would be called {}.",
            "rows" if len(reasons.deciding) > 1 else "row",
            _listed(np.sort(rows[list(reasons.deciding)]).tolist()),
            _named(study.styles[study.classes.index(reasons.otherwise)]),
        )
    if len(rows) == 1:
        return told + sentence(". Its only instance is <b>row {}</b>.", rows[0])
    if reasons.strongest is None:
        return told + sentence(". All its instances score alike.")
    agrees = predicted.favoured(bag) == predicted.style_of(bag)
    return told + sentence(
        ". No deciding rows were found. <b>Row {}</b> leans most towards {}."
        if agrees
        else ". Even <b>row {}</b>, its highest score, does not make it {}.",
        rows[reasons.strongest],
        _named(predicted.favoured(bag)),
    )


def unusual_sentence(predicted: Predicted, bag: int, instance: int) -> str:
    """Plain text on what sets an instance apart from the training instances. Empty if nothing does."""
    training, values = predicted.study.data, predicted.data.bags[bag][instance]
    found = [
        f"{training.feature_names[feature]} is {number(values[feature], 4)} "
        f"({abs(deviations):.1f} standard deviations {'above' if deviations > 0 else 'below'} the mean)"
        for feature, deviations in unusual_features(values, training)
    ]
    return f"Unusual in row {predicted.rows[bag][instance]}: {'; '.join(found)}." if found else ""


def score_meaning(predicted: Predicted) -> str:
    if predicted.binary:
        return f"A score above 0 means {predicted.favoured(0).name}. It ranks bags, but is not a probability."
    return "The classes' scores sum to 1 and the highest wins. They rank bags, but are not probabilities."


def _named(style: Style) -> Markup:
    return coloured(style.name, style.colour)


def _listed(parts: Sequence[Any]) -> Markup:
    return Markup(" and ").join([Markup(", ").join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)
