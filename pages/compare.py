"""Which classifier suits the data, and what kind of problem it is."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from milcore.evaluation import feasible_folds, sample_size
from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, details, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.report.hand_on import report_button
from pages.scenes.compare.page import MOST_FOLDS, MOST_REPEATS, PAGE, contest
from pages.scenes.compare.words import FORMATS

study, settings = open_page(PAGE)
with control_row():
    with st.popover("Classifiers and folds", icon=":material/tune:"), st.container(width=560):
        titles = {name: info.title for name, info in CLASSIFIERS.items()}
        controls.select_many("classifiers", "Classifiers", titles, settings.classifiers)
        with st.container(horizontal=True):
            controls.number("folds", "Folds", 2, feasible_folds(study.data, MOST_FOLDS), settings.folds)
            controls.number("repeats", "Repeats", 1, MOST_REPEATS, settings.repeats)
    controls.toggle("shuffle", "Shuffle labels", settings.shuffle, help="A check: there is nothing to find.")
    if sample := sample_size(study.data, "auto"):
        controls.toggle("thin", f"Slow methods see {sample:,} instances of each bag", settings.thin)

screen = play(PAGE, study, settings)
for table in screen.tables.values():
    formats = {heading: st.column_config.NumberColumn(format=f"%{form}") for heading, form in FORMATS.items()}
    st.dataframe(table, hide_index=True, height="content", column_config=formats)
standing = contest(study, settings, compute).standing(compute)
with take_away(study, screen, "below"):
    report_button(study, standing)

with details("The classifiers"):
    st.markdown("\n".join(f"- **{info.title}.** {info.summary}" for info in CLASSIFIERS.values()))
if verdict := standing.verdict:
    with details("The kind of problem"):
        st.markdown(
            "The kind of problem comes from three fixed sets of methods, on the same folds.\n"
            f"- One instance of a bag, by minmin or Diverse Density: {verdict.concept}\n"
            f"- A few instances, by the dial at −0.8 or −0.5: {verdict.between}\n"
            f"- Whole bags, such as by meanmin: {verdict.distribution}\n"
            f"- To count as a finding, a method must pass {100 * min(verdict.chance, 1):.0f}."
        )
