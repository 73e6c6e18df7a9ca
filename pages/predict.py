"""Train a classifier on the current data, give new bags a class, and see why."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from pages.kit.layout.page import Presets, control_row, details, need_classes, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.parts.predict.hand_on import show_downloads
from pages.parts.predict.new_bags import choose_new_bags
from pages.parts.predict.reasons import choose_case, show_reasons
from pages.parts.predict.results import find_mistakes, predict_new, script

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
    show_place, bag_place = st.container(width="content"), st.container(width="content")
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
cases = predict_new(study, classifier, new) if new and show == "new" else find_mistakes(study, classifier)
with bag_place:
    bag = choose_case(cases)
reasons = show_reasons(cases, bag)
with prose("downloads"):
    downloads = st.container()

with details("How to read this"):
    st.markdown(
        "**Instance scores.** A method with a model of instances, such as EM-DD, gives its own. "
        "For any other, an instance's score is how far the bag's score $f$ drops without it:"
    )
    st.latex(r"s(x) = f(B) - f(B \setminus \{x\})")
    st.markdown(
        "**Deciding rows.** The instance that speaks most for the bag's class is taken out and the rest are "
        "scored again, until the class changes. The search ends after six instances, or half the bag. "
        "It shows what the classifier relies on, which need not be the cause.\n\n"
        "**Row numbers** are those of the file, with its title and header rows counted. Generated "
        "instances are counted from 1, bag after bag.\n\n"
        "**New bags** need the training features under the same names, in any order."
    )
show_code(study, script(cases, bag))
with downloads:
    show_downloads(cases, bag, reasons)
