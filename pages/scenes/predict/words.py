"""Sentences about predicted bags, for the page and the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from sklearn.metrics import brier_score_loss

from milcore.evaluation.predictions import describe_agreement, doubt
from pages.drawing.text import coloured, counted, number, sentence
from pages.drawing.theme import Style
from pages.scenes.predict.figures import Predicted, percent
from pages.scenes.predict.reasons import Reasons, unusual_features
from pages.scenes.predict.results import Cases

FORMATS = {"Rank": "d", "Probability (%)": ".1f", "Score": ".3f"}
_MOST_CLASSES = 5
_MOST_STRAYS = 3


def summary_sentence(cases: Cases) -> Markup:
    predicted, title = cases.predicted, cases.trained.title
    study, total, wrong = predicted.study, len(predicted.data), int(predicted.wrong.sum())
    if cases.new is None:
        return sentence(
            "In {}-fold cross-validation, {} gets <b>{} of {} wrong</b>. {}",
            cases.trained.held_out.folds.n_folds,
            title,
            f"{wrong:,}" if wrong else "none",
            counted(total, "bag"),
            "Each is explained by the model that did not see it."
            if wrong
            else "These are its closest calls.",
        )
    counts = np.bincount(predicted.codes, minlength=len(study.styles))
    form = "{:,} class {}" if study.styles[0].name[:1].isdigit() else "{:,} {}"
    calls = [sentence(form, counts[c], _named(study.styles[c])) for c in study.class_order if counts[c]]
    found = _listed(calls) if len(calls) <= _MOST_CLASSES else f"some of each of {len(calls)} classes"
    told = sentence("Of the {:,} new bags {}, {} calls {}.", total, cases.new.about, title, found)
    if total == 1:
        told = sentence(
            "{} calls the one new bag {} {}.", title, cases.new.about, _named(predicted.style_of(0))
        )
    if "correct" not in predicted.table:
        return told
    return told + sentence(" By their labels: {}", _agreement(predicted))


def trust_sentence(cases: Cases, judged: Predicted) -> Markup:
    at = "" if cases.cut is None else f", at a threshold of {percent(cases.cut)}"
    bags = "training bags that it did not see" if judged is cases.known else "the new bags that have labels"
    return sentence("<b>On {}{}:</b> {}", bags, at, _agreement(judged))


def _agreement(predicted: Predicted) -> str:
    study = predicted.study
    known = predicted.titled(predicted.table)
    return describe_agreement(known, [study.styles[code].name for code in reversed(study.class_order)])


def probability_note(cases: Cases) -> str:
    known = cases.known
    if not known.binary:
        return "A bag's probability is that of its predicted class, calibrated on held-out training bags."
    positive, rate = known.study.is_positive, known.study.is_positive.mean()
    gain = 1 - brier_score_loss(positive, known.probabilities) / positive.var()
    usual = f"giving every bag the usual {percent(rate)} (Brier score)"
    worth = f"err {gain:.0%} less than" if gain >= 0.02 else "are no better than"
    return (
        "Recall is the share of positive bags that are found, and precision the share of alarms that are "
        f"true. The probabilities are calibrated on held-out training bags, where they {worth} {usual}."
    )


def confusion_table(known: Predicted) -> pd.DataFrame:
    names = [known.study.styles[code].name for code in known.study.class_order]
    table = pd.DataFrame(known.confusion, columns=[f"called {name}" for name in names])
    table.insert(0, "", [f"really {name}" for name in names])
    return table


def ranked_table(predicted: Predicted) -> pd.DataFrame:
    """For the eye: the most probable bag first, with headings, and rounded."""
    table = predicted.titled(predicted.table).sort_values("rank")
    table["probability (%)"] = [round(100 * value, 1) for value in table["probability"].tolist()]
    table["score"] = [round(value, 3) for value in table["score"].tolist()]
    wanted = ["rank", "bag", "probability (%)", "prediction", "label", "score"]
    wanted += ["out_of_range"] if (predicted.strays != "").any() else []
    return table.filter(wanted).rename(columns=lambda name: name.replace("_", " ").capitalize())


def cautions(cases: Cases) -> str:
    """Plain text on what should not be trusted. Empty if there is nothing."""
    return f"{doubt(cases.trained.held_out)} {_strays_sentence(cases.predicted)}".strip()


def _strays_sentence(predicted: Predicted) -> str:
    found = [
        f"bag {name}, {stray}"
        for name, stray in zip(predicted.data.ids, predicted.strays, strict=True)
        if stray
    ]
    if not found:
        return ""
    more = "; and others" if len(found) > _MOST_STRAYS else ""
    named = "; ".join(found[:_MOST_STRAYS])
    return f"Do not trust the prediction for {counted(len(found), 'bag')} far out of range: {named}{more}."


def reasons_sentence(predicted: Predicted, bag: int, reasons: Reasons) -> Markup:
    study, rows, labels = predicted.study, predicted.rows[bag], predicted.data.labels
    if reasons.stray is not None:
        return sentence(
            "Bag <b>{}</b> is unlike anything in training, so do not trust its class. Check <b>{}</b>.",
            predicted.data.ids[bag],
            predicted.strays[bag],
        )
    told = sentence(
        "Bag <b>{}</b> is called {} (probability of {}: {})",
        predicted.data.ids[bag],
        _named(predicted.style_of(bag)),
        predicted.favoured(bag).name,
        percent(predicted.probabilities[bag]),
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


def _named(style: Style) -> Markup:
    return coloured(style.name, style.colour)


def _listed(parts: Sequence[Any]) -> Markup:
    return Markup(" and ").join([Markup(", ").join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)
