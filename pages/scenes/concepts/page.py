"""Classes defined by concepts: count them where they are known, and add up evidence where they are not."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from milcore.classify import CLASSIFIERS, InstanceBayesClassifier, TwoStageClassifier
from pages.common import BagSettings, Compute, Page, Scene, Screen
from pages.common.models import SPLIT_CODE, fit, held_out, held_out_code
from pages.common.page import need_classes
from pages.common.screen import pick_bag
from pages.common.settings import OneOf
from pages.drawing import Study
from pages.drawing.charts import grid_points
from pages.scenes.concepts.counts import stage_frames, through_both_stages
from pages.scenes.concepts.evidence import evidence_frames, plane_axes
from pages.scenes.concepts.results import training_bags, verdict

COMBINERS = {"product": "Product", "max": "Maximum", "mean": "Mean", "vote": "Vote"}
_MOST_GIVEN = 30


@dataclass(frozen=True)
class ConceptSettings(BagSettings):
    concepts: str = ""
    """One of the options of ``concept_choice``."""
    combiner: Annotated[str, OneOf(COMBINERS)] = "product"


def concept_choice(study: Study, settings: ConceptSettings) -> tuple[dict[str, str], str]:
    """Return the titles of the ways to get concepts for this data, and the chosen way."""
    labels, n_instances = study.data.instance_labels, study.data.sizes[training_bags(study)].sum()
    offered = [k for k in (2, 3, 4, 6, 8, 12, 16, 32) if k <= max(2, n_instances)]
    options, usual = {str(k): f"{k}, by k-means" for k in offered}, str(min(8, offered[-1]))
    if labels is not None and len(set(np.concatenate(labels).tolist())) <= _MOST_GIVEN:
        options, usual = {"given": "Given", **options}, "given"
    return options, settings.concepts if settings.concepts in options else usual


def two_stages(study: Study, settings: ConceptSettings, compute: Compute) -> Screen:
    """Follow one bag from its instances to concept counts, and from those to a class."""
    bag = settings.bag_in(study)
    train = study.data[training_bags(study)]
    choice = concept_choice(study, settings)[1]
    given = choice == "given"
    model = TwoStageClassifier("auto" if given else int(choice), shares=False, **_common(study))
    seconds = CLASSIFIERS["two-stage"].estimated_seconds(study.data)
    taught, known = (data.instance_labels if given else None for data in (train, study.data))
    fitted = fit(study, compute, "both stages", model, train, seconds=seconds, instance_labels=taught)
    stages = compute("Counting", through_both_stages, study, fitted, given)
    # Ten forests take a while, so the picture goes ahead of their AUC.
    auc = compute.without_waiting(
        lambda later: (
            held_out(study, later, "the two stages", model, seconds=seconds, instance_labels=known).auc
        )
    )
    called = int(stages.shares[bag].argmax())
    to_fit, to_test = (
        (", train.instance_labels", ", instance_labels=data.instance_labels") if given else ("", "")
    )
    code = f"""{SPLIT_CODE}
from milcore.classify import TwoStageClassifier
model = TwoStageClassifier({model.n_concepts!r}, shares=False, {_arguments(study)})
counts = model.fit(train, train.labels{to_fit}).concept_counts(data)[{bag}]
auc = {held_out_code(study, "model", more=to_test)}.auc
print(model.concepts_, counts, model.predict(data)[{bag}], auc)
"""
    return Screen(
        stage_frames(study, stages, bag, given, verdict(study, bag, called, auc)),
        {"counts": stages.counts[bag], "auc": auc, **_outcome(study, bag, called)},
        code,
        pace=3.5,
        on_pick=pick_bag,
    )


def instance_bayes(study: Study, settings: ConceptSettings, compute: Compute) -> Screen:
    """Add up the evidence that each of one bag's instances gives."""
    bag, train = settings.bag_in(study), study.data[training_bags(study)]
    combiner: Any = settings.combiner
    model = InstanceBayesClassifier(combiner, **_common(study))
    seconds = CLASSIFIERS["instance-bayes"].estimated_seconds(study.data)
    fitted = fit(study, compute, "the instances' classifier", model, train, seconds=seconds)
    (evidence,), (label,) = fitted.evidence([study.data.bags[bag]]), fitted.predict([study.data.bags[bag]])
    is_plane = study.data.n_features == 2 and len(study.classes) == 2
    shading = fitted.instance_scores([grid_points(study, plane_axes(study))])[0] if is_plane else None
    auc = held_out(study, compute, "instance Bayes", model, seconds=seconds).auc
    called = study.classes.index(label)
    code = f"""{SPLIT_CODE}
from milcore.classify import InstanceBayesClassifier
model = InstanceBayesClassifier({combiner!r}, {_arguments(study)})
(evidence,) = model.fit(train, train.labels).evidence([data.bags[{bag}]])
terms, total = evidence.terms, evidence.total
auc = {held_out_code(study, "model")}.auc
print(evidence.start, terms, total, auc)
"""
    return Screen(
        evidence_frames(study, shading, bag, evidence, combiner, verdict(study, bag, called, auc)),
        {"total": evidence.total, "terms": evidence.terms, "auc": auc, **_outcome(study, bag, called)},
        code,
        pace=3,
    )


def _common(study: Study) -> dict[str, Any]:
    return {"scale": study.scale, "pos_label": study.positive, "random_state": study.seed}


def _arguments(study: Study) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in _common(study).items())


def _outcome(study: Study, bag: int, called: int) -> dict[str, Any]:
    return {"prediction": study.styles[called].name, "right": called == study.codes[bag]}


PAGE = Page(
    "Concepts",
    ConceptSettings,
    scenes=[
        Scene("stages", "Two stages", two_stages),
        Scene("bayes", "Instance Bayes", instance_bayes, {"data": "distribution", "alpha": 0.6, "bags": 20}),
    ],
    presets={
        "A few teams": {"data": "teams", "bags": 20},
        "A hundred teams": {"data": "teams"},
        "Evidence adds up": {"data": "distribution", "alpha": 0.75, "scene": "bayes"},
        "Fails: a sum cannot count to one": {"data": "teams", "scene": "bayes", "bag": 20},
    },
    check=need_classes,
)
