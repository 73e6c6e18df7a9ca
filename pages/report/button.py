"""The button that downloads the report."""

import streamlit as st

from milcore.evaluation import Verdict
from pages.drawing.study import Study
from pages.report.content import NewBags, report_html
from pages.scenes.compare.results import Results


def report_button(study: Study, results: Results, verdict: Verdict, new: NewBags | None = None) -> None:
    """``results`` are one or more, keyed by registry name. The file is written on the click."""
    st.download_button(
        "Download the report",
        lambda: report_html(study, results, verdict, new).encode(),
        "milcore-report.html",
        "text/html",
        key="download-report",
        help="One HTML file that opens offline and prints.",
        on_click="ignore",
        icon=":material/description:",
    )
