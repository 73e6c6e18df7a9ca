"""The report: what the data is, what kind of problem, which classifiers suit it, and what they predict."""

import platform
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np
from markupsafe import Markup

import milcore
from milcore.evaluation import Verdict, best_method
from milcore.io import check_data
from pages.common.doubts import misleading
from pages.drawing.bags import MOST_POINTS, instance_traces, plane_figure, truth_traces
from pages.drawing.study import Study
from pages.drawing.text import sentence
from pages.report.document import bullets, document, facts, heading, paragraph, picture, table
from pages.report.findings import findings
from pages.scenes.compare.figures import auc_figure, roc_figure
from pages.scenes.compare.results import Results
from pages.scenes.compare.words import COLUMNS, answer_sentence, method_note, shown_table, verdict_sentence
from pages.scenes.predict import words
from pages.scenes.predict.figures import ranking_figure, reasons_figure
from pages.scenes.predict.reasons import Reasons
from pages.scenes.predict.results import Cases

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "plotly")
_MOST_FEATURES = 30
_MOST_ROWS = 500


@dataclass(frozen=True, eq=False)
class NewBags:
    """Predictions for a report."""

    cases: Cases
    reasons: Mapping[int, Reasons]
    """For some of the bags. The first gets a picture."""


def report_html(study: Study, results: Results, verdict: Verdict, new: NewBags | None = None) -> str:
    """One file that needs no other. ``results`` are keyed by registry name, and share their folds."""
    folds = next(iter(results.values())).folds
    shuffled = not np.array_equal(folds.codes, study.codes)
    check = sentence("<b>The labels were shuffled</b> for the verdict and the comparison, as a check.")
    settings = {
        "Positive class": study.styles[study.class_order[0]].name,
        "Scaling": "standardised, from each model's own training bags" if study.scale else "none",
        "Folds": str(folds),
        "Seed": study.seed,
        "Classifiers": f"{', '.join(results)}, with default settings",
    }
    versions = {"milcore": milcore.__version__, "Python": platform.python_version()}
    parts = [
        paragraph(f"Made with milcore on {date.today().isoformat()}.", aside=True),
        heading("The answer"),
        *([paragraph(check)] if shuffled else []),
        paragraph(answer_sentence(best_method(results))),
        bullets("These figures may be too good", [] if shuffled else misleading(study.data)),
        paragraph(verdict_sentence(verdict)),
        *(_predictions(new) if new else []),
        *_data(study),
        *_comparison(results),
        *([] if shuffled else findings(study)),
        heading("Settings"),
        facts(settings),
        heading("Versions"),
        facts(versions | {name: version(name) for name in _LIBRARIES}),
    ]
    return document(f"Report on {study.title}", parts)


def _data(study: Study) -> Iterator[Markup]:
    data, counts = study.data, np.bincount(study.codes)
    span = " to ".join(f"{size:,}" for size in sorted({data.sizes.min(), data.sizes.max()}))
    sizes = f"{span} a bag, median {np.median(data.sizes):g}"
    names = ", ".join(data.feature_names[:_MOST_FEATURES]) + (", …" * (data.n_features > _MOST_FEATURES))
    yield heading("Data")
    yield facts(
        {
            "Bags": f"{len(data):,}",
            "Classes": ", ".join(f"{study.styles[c].name} ({counts[c]:,})" for c in study.class_order),
            "Instances": f"{data.sizes.sum():,}: {sizes}",
            "Features": f"{data.n_features:,}: {names}",
        }
    )
    yield bullets("How the file was read", data.notes)
    yield bullets("Data check", [finding.message for finding in check_data(data)] or ["Nothing to flag."])
    shown = f"A random {MOST_POINTS:,} instances" if len(study.xy) > MOST_POINTS else "All instances"
    figure = plane_figure(study, [*instance_traces(study), *truth_traces(study)], height=380)
    yield picture(figure, f"{shown}, marked by their bag's class. {study.plane.note}")


def _comparison(results: Results) -> Iterator[Markup]:
    yield heading("Comparison")
    yield table(shown_table(results), {title: f".{decimals}f" for title, _, decimals in COLUMNS.values()})
    yield paragraph(method_note(results), aside=True)
    yield picture(auc_figure(results, height=260))
    yield picture(roc_figure(results, height=340))


def _predictions(new: NewBags) -> Iterator[Markup]:
    cases, predicted = new.cases, new.cases.predicted
    yield heading("Predictions")
    yield paragraph(words.summary_sentence(cases))
    if caution := words.cautions(cases):
        yield paragraph(sentence("<b>{}</b>", caution))
    yield picture(
        ranking_figure(predicted, predicted.order, cases.cut, height=min(480, 200 + 12 * len(predicted.data)))
    )
    for judged in cases.labelled:
        yield paragraph(words.trust_sentence(cases, judged))
        confusion = words.confusion_table(judged)
        yield table(confusion, dict.fromkeys(confusion.columns[1:], ",d"))
    choice = getattr(cases.trained.model, "choice_", "")
    yield paragraph(
        words.probability_note(cases) + (choice and f" {cases.trained.title}: {choice}"), aside=True
    )
    yield table(rows := words.ranked_table(predicted).head(_MOST_ROWS), words.FORMATS)
    if len(rows) < len(predicted.data):
        yield paragraph(f"These are the first {len(rows)} of {len(predicted.data):,} bags.", aside=True)
    explained = [bag for bag in predicted.order if bag in new.reasons]
    why = "Why" if len(explained) == len(predicted.data) else f"Why, for {len(explained)} of the bags"
    yield bullets(why, [words.reasons_sentence(predicted, bag, new.reasons[bag]) for bag in explained])
    bag, reasons = next(iter(new.reasons.items()))
    caption = (
        f"Bag {predicted.data.ids[bag]} over the training instances. A larger diamond leans more towards "
        f"{predicted.favoured(bag).name}. {predicted.study.plane.note}"
    )
    yield picture(reasons_figure(predicted, bag, reasons, 380), caption)
    yield bullets("How the new file was read", predicted.data.notes)
