"""The report: what the data is, what kind of problem, which classifiers suit it, and what they predict."""

import platform
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np
from markupsafe import Markup

import milcore
from milcore.classify import CLASSIFIERS
from milcore.evaluation import CrossValidation, Reasons, Verdict, comparison_table
from milcore.io import check_data
from pages.kit.data.study import Study
from pages.kit.drawing.bags import MOST_POINTS, instance_traces, plane_figure, truth_traces
from pages.kit.drawing.text import sentence
from pages.parts.compare.figures import auc_figure, roc_figure
from pages.parts.predict.figures import Predicted, reasons_figure, scores_figure
from pages.parts.predict.words import reasons_sentence, score_meaning, summary_sentence
from pages.parts.report.document import bullets, document, facts, heading, paragraph, picture, table

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "plotly")
_MOST_FEATURES = 30
_MOST_ROWS = 500


@dataclass(frozen=True, eq=False)
class NewBags:
    """Predictions for a report."""

    predicted: Predicted
    origin: str
    classifier: str
    """Its name in the registry."""
    choice: str
    """What it chose for itself, if it does."""
    reasons: Mapping[int, Reasons]
    """For some of the bags. The first gets a picture."""


def report_html(
    study: Study, results: Mapping[str, CrossValidation], verdict: Verdict, new: NewBags | None = None
) -> str:
    """One file that needs no other. ``results`` are keyed by registry name, and share their folds."""
    folds = next(iter(results.values())).folds
    shuffled = not np.array_equal(folds.codes, study.codes)
    check = sentence("<b>The labels were shuffled</b> for the verdict and the comparison, as a check.")
    settings = {
        "Positive class": study.styles[study.class_order[0]].name,
        "Scaling": "standardised, from each model's own training bags" if study.scale else "none",
        "Folds": f"{len(folds.splits) // folds.n_folds} × {folds.n_folds}, stratified",
        "Seed": study.seed,
        "Classifiers": f"{', '.join(results)}, with default settings",
    }
    versions = {"milcore": milcore.__version__, "Python": platform.python_version()}
    parts = [
        paragraph(f"Made with milcore on {date.today().isoformat()}.", aside=True),
        heading("Verdict"),
        *([paragraph(check)] if shuffled else []),
        paragraph(sentence("<b>{}</b> {} {}", verdict.headline, verdict.reason, verdict.next_step)),
        *(_predictions(new) if new else []),
        *_data(study),
        *_comparison(results),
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


def _comparison(results: Mapping[str, CrossValidation]) -> Iterator[Markup]:
    ranked = comparison_table(results)
    columns = {
        "Classifier": [CLASSIFIERS[name].title for name in ranked["classifier"]],
        "AUC": 100 * ranked["auc"],
        "Standard error": 100 * ranked["standard_error"],
        "Accuracy": ranked["accuracy"],
        "Seconds": ranked["seconds"],
        "p": ranked["p_value"],
        "Significantly worse": ["no" if tied else "yes" for tied in ranked["as_good_as_best"]],
    }
    formats = {"AUC": ".1f", "Standard error": ".1f", "Accuracy": ".1%", "Seconds": ".2f", "p": ".3f"}
    yield heading("Comparison")
    yield table(ranked.assign(**columns)[list(columns)], formats)
    yield paragraph(
        "Every figure is from bags that the model did not see. AUC is 50 by chance and 100 at best. "
        "p is from a t-test against the best, corrected for overlapping folds. The bar is 0.05.",
        aside=True,
    )
    yield picture(auc_figure(results, height=260))
    yield picture(roc_figure(results, height=340))


def _predictions(new: NewBags) -> Iterator[Markup]:
    predicted, title = new.predicted, CLASSIFIERS[new.classifier].title
    yield heading("Predictions")
    yield paragraph(summary_sentence(predicted, title, new.origin))
    choice = f" {title} chose {new.choice}." if new.choice else ""
    yield paragraph(score_meaning(predicted) + choice, aside=True)
    yield picture(scores_figure(predicted, predicted.order, height=min(480, 200 + 12 * len(predicted.data))))
    rows = predicted.titled(predicted.table).iloc[predicted.order[:_MOST_ROWS]]
    yield table(
        rows.filter(["bag", "score", "prediction", "label"]).rename(columns=str.title), {"Score": ".3f"}
    )
    if len(rows) < len(predicted.data):
        yield paragraph(f"These are the first {len(rows)} of {len(predicted.data):,} bags.", aside=True)
    explained = [bag for bag in predicted.order if bag in new.reasons]
    why = "Why" if len(explained) == len(predicted.data) else f"Why, for {len(explained)} of the bags"
    yield bullets(why, [reasons_sentence(predicted, bag, new.reasons[bag]) for bag in explained])
    bag, reasons = next(iter(new.reasons.items()))
    caption = (
        f"Bag {predicted.data.ids[bag]} over the training instances. A larger diamond leans more towards "
        f"{predicted.favoured(bag).name}. {predicted.study.plane.note}"
    )
    yield picture(reasons_figure(predicted, bag, reasons, 380), caption)
    yield bullets("How the new file was read", predicted.data.notes)
