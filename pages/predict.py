"""Train a classifier on the current data, give new bags a class, and see why."""

from dataclasses import replace

import streamlit as st

from milcore.classify import CLASSIFIERS
from milcore.evaluation import concept_class
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md
from pages.kit.layout.page import control_row, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.kit.upload.new_bags import choose_new_bags
from pages.report import hand_on
from pages.scenes.predict.page import PAGE, SHOWN, THRESHOLDS, judged, usual_threshold
from pages.scenes.predict.results import explain
from pages.scenes.predict.stand_ins import stand_in
from pages.scenes.predict.words import FORMATS

study, settings = open_page(PAGE)
row, notices = control_row(), st.container()
with row:
    titles = {name: info.title for name, info in CLASSIFIERS.items()}
    controls.select("classifier", "Classifier", titles, settings.classifier, width=190)
    show_place, threshold_place, bag_place = (st.container(width="content") for _ in range(3))
    settings = replace(settings, new=choose_new_bags(study, notices))
if settings.new or stand_in(study, settings, compute):
    with show_place:
        about = "Mistakes are the training bags that cross-validation got wrong."
        controls.select("show", "Show", SHOWN, settings.show, buttons=True, help=about)
else:
    notices.caption("Upload new bags to predict them. Until then, this is how the classifier does on yours.")

# The threshold's default and the bags to choose from are results themselves.
cases, bag = judged(study, settings, compute)
trained = cases.trained
if concept_class(trained.model) is not None:
    notices.caption(md(f"{trained.title} tried both classes: “{trained.study.positive}” holds the concept."))
if len(study.classes) == 2:
    advice = "Bags from this probability up are called positive. Lower it to miss fewer."
    threshold = cases.threshold or usual_threshold(trained)
    with threshold_place:
        controls.slider("threshold", "Threshold", *THRESHOLDS, threshold, 0.01, width=190, help=advice)
if settings.scene in ("predictions", "bag"):
    with bag_place:
        ids = {str(index + 1): cases.predicted.data.ids[index] for index in cases.shown}
        controls.select("bag", "Bag", ids, str(bag + 1), width=170)

screen, why = play(PAGE, study, settings), explain(cases, bag, compute)
if settings.scene == "bag":
    instances, neighbours = st.columns([3, 2])
    formats = {name: st.column_config.NumberColumn(format="%.3f") for name in ("score", "distance")}
    for position, (heading, table) in enumerate(screen.tables.items()):
        place = neighbours if position else instances
        place.markdown(f"**{heading}**")
        place.dataframe(table, hide_index=True, row_height=28, column_config=formats)
elif settings.scene == "table":
    formats = {heading: st.column_config.NumberColumn(format=f"%{form}") for heading, form in FORMATS.items()}
    st.dataframe(screen.tables["All bags"], hide_index=True, column_config=formats)
downloads = take_away(study, screen, "below")

# Slow downloads are prepared last, and only on request.
with downloads:
    hand_on.offer_instance_scores(cases, why)
    hand_on.offer_report(cases)
