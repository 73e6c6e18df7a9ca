"""Classes defined by concepts: count them where they are known, and add up evidence where they are not."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from milcore.classify import CLASSIFIERS, InstanceBayesClassifier, TwoStageClassifier
from pages.drawing.charts import grid_points
from pages.kit.computing.compute import compute
from pages.kit.computing.models import fit, held_out, held_out_code, is_held_out
from pages.kit.layout.page import Presets, control_row, details, need_classes, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.stage import player
from pages.scenes.concepts.counts import stage_frames, through_both_stages
from pages.scenes.concepts.evidence import evidence_frames, plane_axes
from pages.scenes.concepts.results import SPLIT_CODE, training_bags, verdict

PRESETS: Presets = {
    "Small and by hand": {"data": "teams", "bags": 20},
    "A hundred teams": {"data": "teams"},
    "Evidence adds up": {"data": "distribution", "alpha": 0.75, "scene": "bayes"},
    "Fails: a sum cannot count to one": {"data": "teams", "scene": "bayes", "bag": 20},
}
SCENES_EXAMPLES: Presets = {"bayes": {"data": "distribution", "alpha": 0.6, "bags": 20}}
COMBINERS = {"product": "Product", "max": "Maximum", "mean": "Mean", "vote": "Vote"}
MOST_GIVEN = 30

study = start_page("Concepts", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
need_classes(study, PRESETS)
train = study.data[training_bags(study)]
common: dict[str, Any] = {"scale": study.scale, "pos_label": study.positive, "random_state": study.seed}
arguments = ", ".join(f"{name}={value!r}" for name, value in common.items())


def choose_concepts() -> str:
    labels = study.data.instance_labels
    usable = labels is not None and len(set(np.concatenate(labels).tolist())) <= MOST_GIVEN
    offered = [k for k in (2, 3, 4, 6, 8, 12, 16, 32) if k <= max(2, train.sizes.sum())]
    options = ({"given": "Given"} if usable else {}) | {str(k): f"{k}, by k-means" for k in offered}
    return controls.select(
        "concepts", "Concepts", options, "given" if usable else str(min(8, offered[-1])), width=170
    )


def show_two_stages() -> None:
    with control_row():
        choice, bag = choose_concepts(), controls.select_bag(study, width=190)
    given = choice == "given"
    model = TwoStageClassifier("auto" if given else int(choice), **common)
    seconds = CLASSIFIERS["two-stage"].estimated_seconds(study.data)
    taught, known = (data.instance_labels if given else None for data in (train, study.data))
    fitted = fit(study, "both stages", model, train, seconds=seconds, instance_labels=taught)
    stages = compute(study, "Counting", through_both_stages, study, fitted, given)
    # Ten forests take a while, so the picture goes ahead of their AUC.
    validate = partial(held_out, study, "the two stages", model, seconds=seconds, instance_labels=known)
    waits = view.run().is_rehearsal or is_held_out(study, model, instance_labels=known)
    auc = validate().auc if waits else None
    called = int(stages.shares[bag].argmax())
    view.publish(
        counts=stages.counts[bag],
        auc=auc,
        prediction=study.styles[called].name,
        right=called == study.codes[bag],
    )
    frames = stage_frames(study, stages, bag, given, verdict(study, bag, called, auc))
    player(frames, "stages", pace=3.5, on_pick=lambda event: controls.choose_bag(bag=event.id[0]))
    if auc is None:
        validate()
        st.rerun()
    code = f"""{SPLIT_CODE}
from milcore.classify import TwoStageClassifier
model = TwoStageClassifier({model.n_concepts!r}, {arguments})
counts = model.fit(train, train.labels{", train.instance_labels" * given}).concept_counts(data)[{bag}]
auc = {held_out_code(study, "model", more=", instance_labels=data.instance_labels" * given)}.auc
print(model.concepts_, counts, model.predict(data)[{bag}], auc)
"""
    show_code(study, code)


def show_instance_bayes() -> None:
    with control_row():
        combiner: Any = controls.select("combiner", "Combine the instances by", COMBINERS, buttons=True)
        bag = controls.select_bag(study, width=190)
    model = InstanceBayesClassifier(combiner, **common)
    seconds = CLASSIFIERS["instance-bayes"].estimated_seconds(study.data)
    fitted = fit(study, "the instances' classifier", model, train, seconds=seconds)
    (evidence,), (label,) = fitted.evidence([study.data.bags[bag]]), fitted.predict([study.data.bags[bag]])
    is_plane = study.data.n_features == 2 and len(study.classes) == 2
    shading = fitted.instance_scores([grid_points(study, plane_axes(study))])[0] if is_plane else None
    auc, called = held_out(study, "instance Bayes", model, seconds=seconds).auc, study.classes.index(label)
    view.publish(total=evidence.total, terms=evidence.terms, auc=auc)
    view.publish(prediction=study.styles[called].name, right=called == study.codes[bag])
    player(
        evidence_frames(study, shading, bag, evidence, combiner, verdict(study, bag, called, auc)),
        "evidence",
        pace=3,
    )
    code = f"""{SPLIT_CODE}
from milcore.classify import InstanceBayesClassifier
model = InstanceBayesClassifier({combiner!r}, {arguments})
(evidence,) = model.fit(train, train.labels).evidence([data.bags[{bag}]])
terms, total = evidence.terms, evidence.total
auc = {held_out_code(study, "model")}.auc
print(evidence.start, terms, total, auc)
"""
    show_code(study, code)


show_scenes(
    Scene("stages", "Two stages", show_two_stages),
    Scene("bayes", "Instance Bayes", show_instance_bayes),
    placeless=view.get("method"),
)

with details("How the methods work"):
    st.markdown(
        r"""
The models in the pictures are trained without every third bag of each class.

**Two stages.** Five nearest neighbours learn instance → concept. A forest learns counts → class, since it can
ask for exactly one keeper, where a linear model could only ask for more or for fewer. What the concepts do
not tell apart, the second stage never sees.

**Instance Bayes.** Kernel logistic regression learns from the inherited labels. The slides multiply
likelihoods $P(x \mid c)$. A classifier gives posteriors $P(c \mid x)$, so each is first divided by its
class's share of the instances. The logarithm of one class's factor over the other's is the **evidence**.

The **product** adds all the evidence, as if the instances were drawn independently, so a second keeper counts
just as the first did. The **maximum** takes the strongest evidence alone, the **mean** averages the
posteriors, and the **vote** is the share of instances in favour. These three are held against a threshold
from the training bags.
"""
    )
