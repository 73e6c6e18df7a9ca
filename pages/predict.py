"""Train a classifier on the current data, give new bags a class, and see why."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from milcore.evaluation import concept_class
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md
from pages.kit.layout.page import Presets, control_row, need_classes, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.upload.new_bags import choose_new_bags, example_hint
from pages.scenes.compare.results import misleading
from pages.scenes.compare.screen import show_doubts
from pages.scenes.predict import hand_on, screen
from pages.scenes.predict.results import explain, judge, script, train
from pages.scenes.predict.words import cautions

PRESETS: Presets = {
    "One bad tablet": {"data": "sample:tablet_batches.csv"},
    "The witness is found": {"data": "concept", "m": 15},
    "Means alone: a coin toss": {"data": "centroid-fails", "classifier": "mean"},
}

study = start_page("Predict", PRESETS)
need_classes(study, PRESETS)
row, notices = control_row(), st.container()
with row:
    titles = {name: info.title for name, info in CLASSIFIERS.items()}
    classifier = controls.select("classifier", "Classifier", titles, "auto", width=190)
    show_place, threshold_place, bag_place = (st.container(width="content") for _ in range(3))
    new = choose_new_bags(study, notices)
with show_place:
    show = controls.select(
        "show",
        "Show",
        {"new": "New bags", "mistakes": "Mistakes"} if new else {"mistakes": "Mistakes"},
        buttons=True,
        setter=lambda show: view.update(show=show, bag=None),
        help="Mistakes are the training bags that cross-validation got wrong.",
    )
if new is None:
    notices.caption("Upload new bags to predict them. Until then, this is how the classifier does on yours.")
new = new if show == "new" else None

# The threshold's default and the bags to choose from are results themselves.
trained, threshold = train(study, classifier), None
if concept_class(trained.model) is not None:
    notices.caption(md(f"{trained.title} tried both classes: “{trained.study.positive}” holds the concept."))
if len(study.classes) == 2:
    own = min(max(round(trained.own_threshold, 2), 0.01), 0.99)
    advice = "Bags from this probability up are called positive. Lower it to miss fewer."
    with threshold_place:
        moved = controls.slider("threshold", "Threshold", 0.01, 0.99, own, 0.01, width=190, help=advice)
    threshold = None if moved == own else moved
cases = judge(trained, new, threshold)
with bag_place:
    ids = {str(bag + 1): cases.predicted.data.ids[bag] for bag in cases.shown}
    bag = int(controls.select("bag", "Bag", ids, width=140)) - 1
why, doubts = explain(cases, bag), compute(study, "Checking the data", misleading, study.data)

show_doubts(doubts)
if caution := cautions(cases):
    st.warning(md(caution), icon=":material/warning:")
show_scenes(
    Scene("predictions", "Predictions", lambda: screen.show_ranking(cases, why, example_hint())),
    Scene("trust", "Trust", lambda: screen.show_trust(cases)),
    Scene("bag", "One bag", lambda: screen.show_evidence(cases, why)),
    Scene("table", "All bags", lambda: screen.show_table(cases)),
)
with prose("below"):
    downloads = st.container(horizontal=True)
screen.show_background()
show_code(study, script(cases, bag))

# Slow downloads are prepared last, and only on request.
with downloads:
    hand_on.offer_predictions(cases)
    hand_on.offer_instance_scores(cases, why)
    hand_on.offer_report(cases)
