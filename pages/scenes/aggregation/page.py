"""The simplest way with bags: collapse each to one vector, and see what is lost."""

from dataclasses import dataclass
from typing import Annotated, Any

from milcore.classify import CLASSIFIERS, AggregateClassifier, DissimilarityClassifier
from milcore.evaluation import CrossValidation
from pages.common import BagSettings, Compute, Page, Scene, Screen
from pages.common.distance import ChosenDistance
from pages.common.models import held_out, held_out_code
from pages.common.page import class_problem, has_classes, need_classes
from pages.common.screen import pick_bag
from pages.common.settings import OneOf
from pages.drawing import Study
from pages.scenes.aggregation.frames import SUMMARIES, collapse_frames, cost_frames


@dataclass(frozen=True)
class AggregationSettings(BagSettings):
    summary: Annotated[str, OneOf(SUMMARIES)] = "mean"


def collapse(study: Study, settings: AggregationSettings, compute: Compute) -> Screen:
    """Collapse each bag to its summary, and classify the summaries."""
    summary: Any = settings.summary
    result = class_problem(study) or _tested(study, compute, summary)
    frames = collapse_frames(study, summary, settings.bag_in(study), result)
    if isinstance(result, str):
        return Screen(frames, pace=3, on_pick=pick_bag)
    return Screen(frames, {"auc": result.auc}, _code(study, summary, "auc"), pace=3, on_pick=pick_bag)


def cost(study: Study, settings: AggregationSettings, compute: Compute) -> Screen:
    """Set both summaries' AUC beside that of a distance between whole bags."""
    need_classes(study)
    meanmin = ChosenDistance("meanmin", {"ground": "euclidean"})
    model = DissimilarityClassifier(scale=study.scale)
    results = {name: _tested(study, compute, name) for name in SUMMARIES}
    results["whole"] = held_out(study, compute, "meanmin", model, distance=meanmin)
    facts = {f"{name}_auc": result.auc for name, result in results.items()}
    return Screen(
        cost_frames(study, results), facts, _code(study, settings.summary, f"{settings.summary}_auc")
    )


def _tested(study: Study, compute: Compute, summary: Any) -> CrossValidation:
    model = AggregateClassifier(summary, scale=study.scale)
    seconds = CLASSIFIERS[summary].estimated_seconds(study.data)
    return held_out(study, compute, SUMMARIES[summary], model, seconds=seconds)


def _code(study: Study, summary: str, variable: str) -> str:
    return f"""
from milcore.classify import AggregateClassifier
from milcore.evaluation import cross_validate
model = AggregateClassifier({summary!r}, scale={study.scale!r})
{variable} = {held_out_code(study, "model")}.auc
print({variable})
"""


PAGE = Page(
    "Aggregation",
    AggregationSettings,
    scenes=[
        Scene("collapse", "Collapse", collapse),
        # On the visitor's own data this scene would repeat the first.
        Scene(
            "lost",
            "When it fails",
            collapse,
            {"data": "centroid-fails", "bags": 20},
            applies=lambda _, settings: settings.data == "centroid-fails" or settings.is_example,
        ),
        Scene("cost", "What it costs", cost, {"data": "centroid-fails"}, applies=has_classes),
    ],
    presets={
        "A few bags to collapse": {"data": "centroid-works", "bags": 6},
        "Centroids are enough": {"data": "centroid-works"},
        "Boxes see the spread": {"data": "distribution", "alpha": 0.5, "summary": "minimax"},
        "Fails: only the shape differs": {"data": "centroid-fails"},
    },
)
