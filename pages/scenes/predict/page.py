"""Train a classifier on the current data, give new bags a class, and see why."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from milcore.classify import CLASSIFIERS
from milcore.distances import DISTANCES
from pages.common import Compute, Page, Pointer, Scene, Screen, Settings, csv_download
from pages.common.data.sources import Source
from pages.common.doubts import doubt
from pages.common.page import need_classes
from pages.common.settings import NOT_IN_LINKS, SOURCE_SETTINGS, Between, OneOf, ResetBy
from pages.drawing import Frame, Study
from pages.drawing.text import sentence
from pages.scenes.predict import results, words
from pages.scenes.predict.figures import confusion_figure, ranking_figure, threshold_figure, why_figure
from pages.scenes.predict.results import Cases, Explanation, Trained
from pages.scenes.predict.stand_ins import TABLETS, stand_in

SHOWN = {"new": "New bags", "mistakes": "Mistakes"}
THRESHOLDS = (0.01, 0.99)


@dataclass(frozen=True)
class PredictSettings(Settings):
    classifier: Annotated[str, OneOf(CLASSIFIERS)] = "auto"
    show: Annotated[str, OneOf(SHOWN)] = "new"
    threshold: Annotated[float | None, Between(*THRESHOLDS)] = None
    bag: Annotated[int | None, ResetBy(*SOURCE_SETTINGS, "show")] = None
    new: Annotated[Source | None, NOT_IN_LINKS] = None
    """The visitor's own new bags."""


def usual_threshold(trained: Trained) -> float:
    """Return the classifier's own threshold, as the slider shows it."""
    return min(max(round(trained.own_threshold, 2), THRESHOLDS[0]), THRESHOLDS[1])


def judged(study: Study, settings: PredictSettings, compute: Compute) -> tuple[Cases, int]:
    """Return the bags to browse, and the index of the picked one."""
    trained = results.train(study, compute, settings.classifier)
    new = (settings.new or stand_in(study, settings, compute)) if settings.show == "new" else None
    is_moved = len(study.classes) == 2 and settings.threshold != usual_threshold(trained)
    cases = results.judge(trained, new, settings.threshold if is_moved else None, compute)
    asked = (settings.bag or 0) - 1
    return cases, asked if asked in cases.shown else int(cases.shown[0])


def predictions(study: Study, settings: PredictSettings, compute: Compute) -> Screen:
    """Rank the bags, and show why the picked one got its class."""
    cases, why = _explained(study, settings, compute)
    predicted = cases.predicted
    hint = "A bag is a batch of tablets, and yes means rejected." if settings.data == TABLETS else ""
    reasons = words.reasons_sentence(predicted, why.bag, why.reasons)
    text = sentence("{} {}<br>{}", words.summary_sentence(cases), hint, reasons)
    figure, caption = why_figure(predicted, why.bag, why.reasons)
    info = CLASSIFIERS[cases.trained.classifier]
    note = sentence("{} <b>{}.</b> {}", caption, info.title, why.choice or info.summary)
    figures = [ranking_figure(predicted, cases.shown, cases.cut, why.bag), figure]
    frame = Frame(text, figures, note=note, hint="Click another bag.")

    def pick_row(settings: PredictSettings, event: Pointer) -> PredictSettings:
        is_on_a_row = event.figure == 0 and 0 <= round(event.y) < len(cases.shown)
        return replace(settings, bag=int(cases.shown[round(event.y)]) + 1) if is_on_a_row else settings

    layout = {"columns": (2, 3), "areas": ("0 1", "side side")}
    return _screen(cases, why, compute, [frame], on_click=pick_row, **layout)


def trust(study: Study, settings: PredictSettings, compute: Compute) -> Screen:
    """Count the mistakes of the cross-validation, and then those on new bags that have labels."""
    cases, why = _explained(study, settings, compute)
    frames = []
    for each in cases.labelled:
        figures = [confusion_figure(each)] + (
            [] if cases.cut is None else [threshold_figure(each, cases.cut)]
        )
        frames.append(Frame(words.trust_sentence(cases, each), figures, note=words.probability_note(cases)))
    areas = ("0", "side") if cases.cut is None else ("0 1", "side side")
    return _screen(cases, why, compute, frames, areas=areas)


def one_bag(study: Study, settings: PredictSettings, compute: Compute) -> Screen:
    """List one bag's instances with their scores, and the training bags that are most like it."""
    cases, why = _explained(study, settings, compute)
    predicted, points = cases.predicted, cases.predicted.data.bags[why.bag]
    title = DISTANCES[results.whole_bag_metric(settings.classifier)].title
    tables = {"Its instances": predicted.instances(why.bag, why.reasons).sort_values("rank")}
    tables[f"The nearest training bags, by {title}"] = predicted.titled(why.neighbours)
    for first in why.reasons.singled_out[:1] if len(points) > 1 else ():
        alike = results.nearest(study, points[[first]], why.training, "minmin", compute)
        tables[f"Those with an instance like row {predicted.rows[why.bag][first]}"] = predicted.titled(alike)
    tables = {heading: table.iloc[:, 1:].drop(columns="rank") for heading, table in tables.items()}
    frame = Frame(words.reasons_sentence(predicted, why.bag, why.reasons), [])
    return _screen(cases, why, compute, [frame], tables=tables)


def all_bags(study: Study, settings: PredictSettings, compute: Compute) -> Screen:
    """List all bags with their classes."""
    cases, why = _explained(study, settings, compute)
    told = "All new bags, ranked." if cases.new else "All bags, each judged by a model that did not see it."
    tables = {"All bags": words.ranked_table(cases.predicted)}
    return _screen(cases, why, compute, [Frame(told, [])], tables=tables)


def _explained(study: Study, settings: PredictSettings, compute: Compute) -> tuple[Cases, Explanation]:
    cases, bag = judged(study, settings, compute)
    return cases, results.explain(cases, bag, compute)


def _screen(cases: Cases, why: Explanation, compute: Compute, frames: list[Frame], **more: Any) -> Screen:
    caution = " ".join(filter(None, (doubt(cases.trained.study.data, compute), words.cautions(cases))))
    file_name = "predictions.csv" if cases.new else "held-out-predictions.csv"
    download = csv_download("Download the predictions", file_name, lambda: cases.predicted.table)
    facts, code = results.facts(cases, why), results.script(cases, why.bag)
    return Screen(frames, facts, code, downloads=[download], caution=caution, **more)


PAGE = Page(
    "Predict",
    PredictSettings,
    scenes=[
        Scene("predictions", "Predictions", predictions),
        Scene("trust", "Trust", trust),
        Scene("bag", "One bag", one_bag),
        Scene("table", "All bags", all_bags),
    ],
    presets={
        "One bad tablet": {"data": TABLETS},
        "The witness is found": {"data": "concept", "m": 15},
        "Means alone: a coin toss": {"data": "centroid-fails", "classifier": "mean"},
    },
    check=need_classes,
)
