"""The Concepts page's two methods. Each is trained on two thirds of the bags, and explains one bag."""

from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup
from sklearn.base import clone

from milcore.bags import Array, BagSet
from milcore.classify import CLASSIFIERS, InstanceBayesClassifier, TwoStageClassifier
from pages.kit.computing.compute import compute
from pages.kit.computing.models import held_out, held_out_code
from pages.kit.data.study import Study
from pages.kit.drawing.stage import Pointer, player, plot
from pages.kit.drawing.text import coloured, sentence
from pages.kit.layout.messages import say
from pages.kit.layout.page import prose
from pages.kit.settings import controls, view
from pages.parts.concepts.counts import class_figure, concept_styles, counts_figure, instances_figure
from pages.parts.concepts.evidence import backdrop, evidence_steps

COMBINERS = {"product": "Product", "max": "Maximum", "mean": "Mean", "vote": "Vote"}
_MOST_GIVEN = 30

_SPLIT_CODE = """
import numpy as np
from milcore.evaluation import cross_validate
unseen = np.concatenate([np.flatnonzero(data.labels == label)[::3] for label in np.unique(data.labels)])
train = data[np.setdiff1d(range(len(data)), unseen)]
"""


def training_bags(codes: Array) -> Array:
    """All but every third bag of each class, from the first on, so that a page opens on an unseen bag."""
    training = np.ones(len(codes), dtype=bool)
    for code in np.unique(codes):
        training[np.flatnonzero(codes == code)[::3]] = False
    return training


def show_two_stages(study: Study, row: Any, bag: int) -> str:
    """Returns the code that gives its numbers."""
    labels = study.data.instance_labels
    usable = labels is not None and len(set(np.concatenate(labels).tolist())) <= _MOST_GIVEN
    most = max(2, study.data.sizes[training_bags(study.codes)].sum())
    offered = [k for k in (2, 3, 4, 6, 8, 12, 16, 32) if k <= most]
    options = {"given": "Given"} if usable else {}
    options |= {str(k): f"{k}, by k-means" for k in offered}
    with row:
        usual = "given" if usable else str(min(8, offered[-1]))
        choice = controls.select("concepts", "Concepts", options, usual, width=170)
    given = choice == "given"
    n_concepts = "auto" if given else int(choice)
    model = TwoStageClassifier(
        n_concepts, scale=study.scale, pos_label=study.positive, random_state=study.seed
    )
    seconds = CLASSIFIERS["two-stage"].estimated_seconds(study.data)
    concepts, assigned, counts, shares = compute(
        study, "Training both stages", _two_stages, model, study, given, seconds=seconds
    )
    styles = concept_styles(study, concepts, given)
    present = [
        coloured(f"{n} × {style.name}", style.colour)
        for n, style in zip(counts[bag], styles, strict=True)
        if n
    ]
    say(
        "The first stage turns bag {} into {}. The second stage sees only those counts. {}",
        study.data.ids[bag],
        Markup(", ").join(present) if len(present) <= 5 else f"counts of {len(styles)} concepts",
        _verdict(study, bag, shares[bag].argmax()),
    )
    figures = [
        instances_figure(study, assigned, styles, bag),
        counts_figure(study, counts, styles, bag),
        class_figure(study, shares[bag]),
    ]
    plot(figures, "stages", columns=(2.3, 2.2, 1), on_pick=_pick)
    view.publish(counts=counts[bag])
    _show_auc(study, "the two stages", model, 10 * seconds, instance_labels=labels if given else None)
    return f"""{_SPLIT_CODE}
from milcore.classify import TwoStageClassifier
model = TwoStageClassifier({n_concepts!r}, {_shared_arguments(study)})
counts = model.fit(train, train.labels{", train.instance_labels" * given}).concept_counts(data)[{bag}]
auc = {held_out_code(study, "model", more=", instance_labels=data.instance_labels" * given)}.auc
print(model.concepts_, counts, model.predict(data)[{bag}], auc)
"""


def _two_stages(
    model: TwoStageClassifier, study: Study, given: bool
) -> tuple[Array, list[Array], Array, Array]:
    data, train = study.data, _training_set(study)
    fitted = clone(model).fit(train, train.labels, train.instance_labels if given else None)
    return (
        fitted.concepts_,
        fitted.instance_concepts(data),
        fitted.concept_counts(data),
        fitted.predict_proba(data),
    )


def show_instance_bayes(study: Study, row: Any, bag: int) -> str:
    """Returns the code that gives its numbers."""
    with row:
        combiner: Any = controls.select("combiner", "Combine the instances by", COMBINERS, buttons=True)
    model = InstanceBayesClassifier(
        combiner, scale=study.scale, pos_label=study.positive, random_state=study.seed
    )
    seconds = CLASSIFIERS["instance-bayes"].estimated_seconds(study.data)
    fitted, behind = compute(
        study, "Training on the instances", _instance_bayes, model, study, seconds=seconds
    )
    (evidence,), (called,) = fitted.evidence([study.data.bags[bag]]), fitted.predict([study.data.bags[bag]])
    verdict = _verdict(study, bag, study.classes.index(called))
    player(
        evidence_steps(study, behind, bag, evidence, combiner, verdict), "evidence", pace=0.5, on_pick=_pick
    )
    view.publish(total=evidence.total, terms=evidence.terms)
    _show_auc(study, "instance Bayes", model, 10 * seconds)
    return f"""{_SPLIT_CODE}
from milcore.classify import InstanceBayesClassifier
model = InstanceBayesClassifier({combiner!r}, {_shared_arguments(study)})
(evidence,) = model.fit(train, train.labels).evidence([data.bags[{bag}]])
terms, total = evidence.terms, evidence.total
auc = {held_out_code(study, "model")}.auc
print(evidence.start, terms, total, auc)
"""


def _instance_bayes(
    model: InstanceBayesClassifier, study: Study
) -> tuple[InstanceBayesClassifier, list[Any]]:
    train = _training_set(study)
    fitted = clone(model).fit(train, train.labels)
    return fitted, backdrop(study, fitted)


def _training_set(study: Study) -> BagSet:
    return study.data[training_bags(study.codes)]


def _verdict(study: Study, bag: int, called: int) -> Markup:
    style, right = study.styles[called], called == study.codes[bag]
    view.publish(prediction=style.name, right=bool(right))
    return sentence(
        "This {} is called {}, {}.",
        "training bag" if training_bags(study.codes)[bag] else "unseen bag",
        coloured(style.name, style.colour),
        "rightly" if right else f"wrongly: its class is {study.style_of(bag).name}",
    )


def _show_auc(study: Study, name: str, model: Any, seconds: float, **more: Any) -> None:
    auc = held_out(study, name, model, seconds=seconds / 10, **more).auc
    view.publish(auc=auc)
    say("Over all bags, the cross-validated AUC of {} is <b>{:.0f}</b>.", name, 100 * auc)
    with prose("split"):
        st.caption("The model in the pictures is trained without every third bag of each class.")


def _pick(event: Pointer) -> None:
    controls.choose_bag(bag=np.ravel(event.id)[0])


def _shared_arguments(study: Study) -> str:
    return f"scale={study.scale!r}, pos_label={study.positive!r}, random_state={study.seed}"
