"""The dashboard: its pages, in the lecture's order."""

from pathlib import Path

import streamlit as st

from milcore.ui.assets import ROUTES
from milcore.ui.frame import report_failure, run_page

# A page's name is its file in pages/ and its path in the URL.
SECTIONS = {
    "": {"start": "Start", "data": "Data"},
    "Comparing bags": {
        "aggregation": "Aggregation",
        "distances": "Distances",
        "matching": "Matching",
        "kernels": "Kernels",
    },
    "Classifying": {
        "neighbours": "Neighbours",
        "concepts": "Concepts",
        "emdd": "EM-DD",
        "regions": "Regions",
    },
    "Clustering": {"clustering": "Clustering by distance", "miem": "MI-EM"},
    "Results": {"compare": "Compare", "paper": "The paper's table", "predict": "Predict"},
    "Learn": {"lessons": "Lessons", "exercises": "Exercises", "reference": "Reference"},
}
PAGES = Path(__file__).with_name("pages")


def main() -> None:
    st.set_page_config(page_icon="🍎", layout="wide", initial_sidebar_state=260)
    sections = {
        section: [
            st.Page(PAGES / f"{name}.py", title=title, url_path=name, default=name == "start")
            for name, title in pages.items()
            if (PAGES / f"{name}.py").exists()
        ]
        for section, pages in SECTIONS.items()
    }
    run_page(st.navigation(sections, position="top"))


app = st.App(main, routes=ROUTES, on_script_error=report_failure)

if __name__ == "__main__":
    if st.runtime.exists():
        main()
    else:
        app.run()
