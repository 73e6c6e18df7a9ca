"""The button that downloads the report."""

from collections.abc import Mapping

import streamlit as st

from milcore.evaluation import CrossValidation, Verdict
from milcore.plots.report import NewBags, report_html
from milcore.plots.scene import Scene


def report_button(
    scene: Scene, results: Mapping[str, CrossValidation], verdict: Verdict, new: NewBags | None = None
) -> None:
    """``results`` are one or more, keyed by registry name. The file is written on the click."""
    st.download_button(
        "Download the report",
        lambda: report_html(scene, results, verdict, new).encode(),
        "milcore-report.html",
        "text/html",
        key="download-report",
        help="One HTML file that opens offline and prints.",
        on_click="ignore",
        icon=":material/description:",
    )
