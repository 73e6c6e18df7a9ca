"""A comparison in sentences and as a table. The page and the report both take them from here."""

import pandas as pd
from markupsafe import Markup

from milcore.classify import CLASSIFIERS
from milcore.evaluation import Answer, Verdict, comparison_table, describe_concepts
from pages.drawing.text import sentence
from pages.scenes.compare.results import Results

COLUMNS = {
    "auc": ("AUC", 100, 1),
    "standard_error": ("Standard error", 100, 1),
    "accuracy": ("Accuracy (%)", 100, 1),
    "seconds": ("Seconds", 1, 2),
    "p_value": ("p against the best", 1, 3),
}
"""Each number's heading, factor and decimals."""

AUC_MEANING = (
    "AUC is how often, of 100, a positive bag scores above a negative one: 50 is guessing. Every figure is "
    "from bags that the method did not see."
)


def answer_sentence(answer: Answer) -> Markup:
    return sentence("<b>{}</b> {}", answer.headline, answer.detail)


def verdict_sentence(verdict: Verdict) -> Markup:
    return sentence("<b>{}</b> {} {}", verdict.headline, verdict.reason, verdict.next_step)


def method_note(results: Results) -> str:
    folds = next(iter(results.values())).folds
    note = f"{AUC_MEANING} All methods get the same {folds}."
    if sampled := {
        CLASSIFIERS[name].title: result.sample for name, result in results.items() if result.sample
    }:
        note += (
            f" {', '.join(sampled)} saw {max(sampled.values()):,} random instances of each bag, so they may "
            "miss a rare population."
        )
    return f"{note} {describe_concepts(results)}".strip()


def titled_table(results: Results) -> pd.DataFrame:
    """For the download: the library's columns, from 0 to 1."""
    return comparison_table({CLASSIFIERS[name].title: result for name, result in results.items()})


def shown_table(results: Results) -> pd.DataFrame:
    """For the eye: with headings, and rounded."""
    table = titled_table(results)
    numbers = {
        heading: [round(factor * value, decimals) for value in table[column].tolist()]
        for column, (heading, factor, decimals) in COLUMNS.items()
    }
    worse = ["no" if tied else "yes" for tied in table["as_good_as_best"]]
    return pd.DataFrame({"Classifier": table["classifier"], **numbers, "Clearly worse than the best": worse})
