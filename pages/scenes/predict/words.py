"""Sentences about predicted bags, for the page and the report."""

import numpy as np
import pandas as pd
from markupsafe import Markup
from sklearn.metrics import brier_score_loss

from milcore.evaluation.predictions import describe_agreement, describe_strays, doubt
from pages.drawing.text import coloured, counted, in_a_list, sentence
from pages.drawing.theme import Style
from pages.scenes.predict.figures import percent
from pages.scenes.predict.predicted import Predicted
from pages.scenes.predict.reasons import Reasons
from pages.scenes.predict.results import Cases

FORMATS = {"Rank": "d", "Probability (%)": ".1f", "Score": ".3f"}
_MOST_CLASSES = 5


def summary_sentence(cases: Cases) -> Markup:
    predicted, title = cases.predicted, cases.trained.title
    study, total, wrong = predicted.study, len(predicted.data), int(predicted.wrong.sum())
    if cases.new is None:
        folds, amount = cases.trained.held_out.folds.n_folds, f"{wrong or 'none'} of {counted(total, 'bag')}"
        more = "A model that did not see it explains each." if wrong else "These are its closest calls."
        template = "In {}-fold cross-validation, {} gets <b>{} wrong</b>. {}"
        return sentence(template, folds, title, amount, more)
    counts, about = np.bincount(predicted.codes, minlength=len(study.styles)), cases.new.about
    calls = [f"{counts[c]:,} in class " + _named(study.styles[c]) for c in study.class_order if counts[c]]
    found = (
        in_a_list(calls, Markup) if len(calls) <= _MOST_CLASSES else f"some in each of {len(calls)} classes"
    )
    told = sentence("Of {} {}, {} puts {}.", counted(total, "new bag"), about, title, found)
    return told + f" By their labels: {_agreement(predicted)}" if "correct" in predicted.table else told


def trust_sentence(cases: Cases, judged: Predicted) -> Markup:
    at = "" if cases.cut is None else f", at a threshold of {percent(cases.cut)}"
    bags = "training bags that it did not see" if judged is cases.known else "the new bags that have labels"
    return sentence("<b>On {}{}:</b> {}", bags, at, _agreement(judged))


def _agreement(predicted: Predicted) -> str:
    study, known = predicted.study, predicted.titled(predicted.table)
    return describe_agreement(known, [style.name for style in reversed(study.legend)])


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


def ranked_table(predicted: Predicted) -> pd.DataFrame:
    """Return the most probable bag first, with headings, and rounded."""
    table = predicted.titled(predicted.table).sort_values("rank")
    table = table.assign(**{"probability (%)": (100 * table["probability"]).round(1)}).round({"score": 3})
    wanted = ["rank", "bag", "probability (%)", "prediction", "label", "score"]
    wanted += ["out_of_range"] if (predicted.strays != "").any() else []
    return table.filter(wanted).rename(columns=lambda name: name.replace("_", " ").capitalize())


def cautions(cases: Cases) -> str:
    """Say in plain text what should not be trusted, if anything."""
    strays = describe_strays(cases.predicted.table) if cases.new else ""
    return f"{doubt(cases.trained.held_out)} {strays}".strip()


def reasons_sentence(predicted: Predicted, bag: int, reasons: Reasons) -> Markup:
    """Give a bag's class, and then the rows that decide or the features in which it is like that class."""
    study, rows, name = predicted.study, predicted.rows[bag], predicted.data.ids[bag]
    if reasons.stray is not None:
        told = "Bag <b>{}</b> is unlike anything in training. Check <b>{}</b>."
        return sentence(told, name, predicted.strays[bag])
    chance = percent(predicted.probabilities[bag])
    if predicted.favoured(bag) != predicted.style_of(bag):
        chance += f" for {predicted.favoured(bag).name}"
    told = sentence("Bag <b>{}</b> is called {} ({})", name, _named(predicted.style_of(bag)), chance)
    told += ", but it is " + _named(study.styles[predicted.truth[bag]]) if predicted.wrong[bag] else ""
    if not (found := predicted.traits(bag, reasons)) and reasons.deciding:
        listed = in_a_list(np.sort(rows[list(reasons.deciding)]).tolist(), Markup)
        deciding = sentence("<b>{} {}</b>", "rows" if reasons.deciding[1:] else "row", listed)
        told += sentence(". Without {} it would be called ", deciding)
        told += _named(study.styles[study.classes.index(reasons.otherwise)])
        return told + ". " + _unusual(predicted, bag, reasons)
    told += ". No single row decides" if len(rows) > 1 else f". Its only instance is row {rows[0]}"
    if not found:
        rival = _named(study.styles[predicted.sides(bag)[1]])
        return told + (
            "." if study.image_side else ", and no one feature sets it apart from class " + rival + "."
        )
    first, own = found[0].ruler, found[0].mark or ("", 0)
    told += sentence(". Its <b>{}</b> is {}, against a usual ", first.title, first.written(own[1]))
    more = ". It is on the same side in its " + in_a_list([each.ruler.title for each in found[1:]], Markup)
    return told + found[0].contrast(predicted.sides(bag)) + (more if found[1:] else "") + "."


def _unusual(predicted: Predicted, bag: int, reasons: Reasons) -> str:
    """Say what sets the deciding rows apart from the training instances, if anything does."""
    study, values, found = predicted.study, predicted.data.bags[bag][reasons.singled_out].mean(axis=0), []
    for j in [] if study.image_side else predicted.unusual(bag, reasons):
        ruler, usual = study.ruler(j).unscaled, np.median(predicted.aspects[:, j, 0])
        amount = f"{ruler.name} {ruler.written(values[j])} (usually {ruler.written(usual)})"
        share = f"{ruler.name} in {values[j]:.0%} of rows (usually {usual:.0%})"
        found.append(share if ruler.feature.is_share else amount)
    lead = "On average they have" if reasons.deciding[1:] else "That row has"
    return f"{lead} {' and '.join(found)}." if found else ""


def _named(style: Style) -> Markup:
    return coloured(style.name, style.colour)
