"""A comparison in sentences and as a table. The page and the report both take them from here."""

import pandas as pd
from markupsafe import Markup

from milcore.classify import CLASSIFIERS
from milcore.evaluation import Answer, Verdict, comparison_table, describe_concepts
from pages.drawing.text import sentence
from pages.scenes.compare.results import Results

FORMATS = {"AUC": ".1f", "Standard error": ".1f", "Accuracy (%)": ".1f", "Seconds": ".2f", "p": ".3f"}


def answer_sentence(answer: Answer) -> Markup:
    return sentence("<b>{}</b> {}", answer.headline, answer.detail)


def verdict_sentence(verdict: Verdict) -> Markup:
    return sentence("<b>{}</b> {} {}", verdict.headline, verdict.reason, verdict.next_step)


def method_note(results: Results) -> str:
    """Say what AUC means, and how it was measured."""
    folds = next(iter(results.values())).folds
    pair = "a positive bag scores above a negative one"
    pair = pair if len(folds.classes) == 2 else "a bag of a class scores higher for it than another bag"
    note = f"AUC is how often, of 100, {pair}: 50 is guessing. Each is from unseen bags, on the same {folds}."
    if sampled := {CLASSIFIERS[name].title: each.sample for name, each in results.items() if each.sample}:
        note += f" {', '.join(sampled)} saw {max(sampled.values()):,} instances of each bag."
    return f"{note} {describe_concepts(results)}".strip()


def titled_table(results: Results) -> pd.DataFrame:
    """Return the library's columns, from 0 to 1."""
    return comparison_table({CLASSIFIERS[name].title: result for name, result in results.items()})


def shown_table(results: Results) -> pd.DataFrame:
    """Return the table with the headings of ``FORMATS``, and rounded. p is against the best."""
    table = titled_table(results)
    numbers = table[["auc", "standard_error", "accuracy", "seconds", "p_value"]] * [100, 100, 100, 1, 1]
    shown = numbers.set_axis(list(FORMATS), axis=1).round({name: int(f[1]) for name, f in FORMATS.items()})
    shown["Clearly worse than the best"] = ["no" if tied else "yes" for tied in table["as_good_as_best"]]
    return pd.concat([table["classifier"].rename("Classifier"), shown], axis=1)
