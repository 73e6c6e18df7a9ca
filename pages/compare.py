"""Which classifier suits the data, and what kind of problem it is."""

import streamlit as st

from milcore.classify import CLASSIFIERS, USUAL
from milcore.evaluation import feasible_folds, sample_size, shuffled
from pages.kit.computing.compute import compute
from pages.kit.layout.page import Presets, control_row, need_classes, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls
from pages.scenes.compare import screen
from pages.scenes.compare.results import Contest, misleading, publish, script
from pages.scenes.compare.words import titled_table
from pages.scenes.report.button import report_button

PRESETS: Presets = {
    "A concept": {"data": "concept", "m": 30},
    "A distribution": {"data": "distribution", "alpha": 0.75},
    "In between": {"data": "apples"},
    "Shuffled labels: nothing to find": {"data": "concept", "m": 30, "shuffle": True},
}

study = start_page("Compare", PRESETS)
need_classes(study, PRESETS)
with control_row():
    with st.popover("Classifiers and folds", icon=":material/tune:"), st.container(width=560):
        titles = {name: info.title for name, info in CLASSIFIERS.items()}
        chosen = controls.select_many("classifiers", "Classifiers", titles, USUAL)
        with st.container(horizontal=True):
            most_folds = feasible_folds(study.data, 20)
            n_folds = controls.number("folds", "Folds", 2, most_folds, min(10, most_folds))
            n_repeats = controls.number("repeats", "Repeats", 1, 10, 1)
    shuffle = controls.toggle("shuffle", "Shuffle labels", help="A check: then there is nothing to find.")
    sample = sample_size(study.data, "auto")
    if sample and not controls.toggle("thin", f"Slow methods see {sample:,} instances of each bag", True):
        sample = None

data = compute(study, "Shuffling", shuffled, study.data, study.seed) if shuffle else study.data
contest = Contest(study, data, chosen, n_folds, n_repeats, sample)
doubts = [] if shuffle else compute(study, "Checking the data", misleading, data)
standing = contest.standing()
publish(standing)

screen.show_doubts(doubts)
questions = st.container()
show_scenes(
    Scene("answer", "The answer", lambda: screen.show_standing(standing, chosen)),
    Scene("table", "The table", lambda: screen.show_table(standing.results)),
)
if standing.results:
    with prose("below"), st.container(horizontal=True):
        download_csv("Download the comparison", "comparison.csv", lambda: titled_table(standing.results))
        if standing.verdict:
            report_button(study, standing.results, standing.verdict)
screen.show_background(standing.verdict)
show_code(study, script(contest))

with questions:
    contest.advance(standing)
