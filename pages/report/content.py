"""The report: what the data is, what kind of problem, which classifiers suit it, and what they predict."""

import platform
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from importlib.metadata import version

import numpy as np
from markupsafe import Markup

import milcore
from milcore.evaluation import Verdict, best_method
from milcore.io import check_data
from pages.common.doubts import misleading
from pages.drawing import Study
from pages.drawing.bags import instance_traces, plane_figure, truth_traces
from pages.drawing.text import sentence
from pages.report.document import bullets, document, facts, heading, paragraph, picture, table
from pages.report.findings import findings
from pages.scenes.compare.figures import auc_figure, roc_figure
from pages.scenes.compare.results import Results
from pages.scenes.compare.words import FORMATS, answer_sentence, method_note, shown_table, verdict_sentence
from pages.scenes.predict import words
from pages.scenes.predict.figures import confusion_figure, ranking_figure, why_figure
from pages.scenes.predict.reasons import Reasons
from pages.scenes.predict.results import Cases

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "plotly")
_MOST_FEATURES, _MOST_ROWS = 30, 500


def report_html(study: Study, results: Results, verdict: Verdict, new: Iterable[Markup] = ()) -> str:
    """Write one file that needs no other. ``new`` is the part that ``predictions`` writes."""
    folds = next(iter(results.values())).folds
    shuffled = not np.array_equal(folds.codes, study.codes)
    check = sentence("<b>The labels were shuffled</b> for the verdict and the comparison, as a check.")
    doubts = [] if shuffled else misleading(study.data)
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
        bullets("These figures may be too good", doubts),
        paragraph(verdict_sentence(verdict)),
        *new,
        *_data(study, doubts),
        *_comparison(results),
        *([] if shuffled else findings(study)),
        heading("Settings"),
        facts(settings),
        heading("Versions"),
        facts(versions | {name: version(name) for name in _LIBRARIES}),
    ]
    return document(f"Report on {study.title}", parts)


def _data(study: Study, told: list[str]) -> Iterator[Markup]:
    data, counts = study.data, np.bincount(study.codes)
    span = " to ".join(f"{size:,}" for size in sorted({data.sizes.min(), data.sizes.max()}))
    sizes = f"{span} a bag, median {np.median(data.sizes):g}"
    names = ", ".join(data.feature_names[:_MOST_FEATURES]) + (
        ", …" if data.n_features > _MOST_FEATURES else ""
    )
    yield heading("Data")
    classes = ", ".join(f"{study.styles[code].name} ({counts[code]:,})" for code in study.class_order)
    about = {"Bags": f"{len(data):,}", "Classes": classes, "Instances": f"{data.sizes.sum():,}: {sizes}"}
    yield facts(about | {"Features": f"{data.n_features:,}: {names}"})
    yield bullets("How the file was read", [*str(data.plan or "").splitlines(), *data.notes])
    found = [finding.message for finding in check_data(data)]
    yield bullets("Data check", [text for text in found if text not in (*told, *data.notes)])
    figure = plane_figure(study, [*instance_traces(study), *truth_traces(study)], height=380)
    yield picture(figure, "The instances, marked by their bag's class.")


def _comparison(results: Results) -> Iterator[Markup]:
    yield heading("Comparison")
    yield table(shown_table(results), FORMATS)
    yield paragraph(method_note(results), aside=True)
    yield picture(auc_figure(results, height=260))
    yield picture(roc_figure(results, height=340))


def predictions(cases: Cases, reasons: Mapping[int, Reasons]) -> Iterator[Markup]:
    """Write the part on new bags. Some have ``reasons``, and the first of those gets a picture."""
    predicted, n_bags = cases.predicted, len(cases.predicted.data)
    yield heading("Predictions")
    yield paragraph(sentence("{} <b>{}</b>", words.summary_sentence(cases), words.cautions(cases)))
    yield picture(ranking_figure(predicted, predicted.order, cases.cut))
    for judged in cases.labelled:
        yield paragraph(words.trust_sentence(cases, judged))
        yield picture(confusion_figure(judged))
    choice = getattr(cases.trained.model, "choice_", "")
    yield paragraph(words.probability_note(cases) + (choice and f" {cases.trained.title}: {choice}"), True)
    yield table(words.ranked_table(predicted).head(_MOST_ROWS), words.FORMATS)
    if n_bags > _MOST_ROWS:
        yield paragraph(f"These are the first {_MOST_ROWS} of {n_bags:,} bags.", aside=True)
    why = "Why" if len(reasons) == n_bags else f"Why, for {len(reasons)} of the bags"
    yield bullets(why, [words.reasons_sentence(predicted, *each) for each in reasons.items()])
    bag, first = next(iter(reasons.items()))
    figure, caption = why_figure(predicted, bag, first)
    yield picture(figure, f"Bag {predicted.data.ids[bag]}. {caption}")
    yield bullets("How the new file was read", predicted.data.notes)
