"""The pages, in the lecture's order. A page's name is its file in pages/ and its path in the URL."""

from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.kit.data.sources import APP_FOLDER


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    question: str
    """What a visitor finds out there."""

    def page(self) -> StreamlitPage:
        path = APP_FOLDER / "pages" / f"{self.name}.py"
        return st.Page(path, title=self.title, url_path=self.name, default=self.name == "start")


SECTIONS = {
    "": (
        Entry("start", "Start", "What is a bag?"),
        Entry("data", "Data", "Generate bags, draw them, or bring your own file."),
    ),
    "Comparing bags": (
        Entry("aggregation", "Aggregation", "Can one vector stand for a whole bag?"),
        Entry("distances", "Distances", "When does minmin beat meanmin?"),
        Entry("matching", "Matching", "The Hungarian method, step by step."),
        Entry("kernels", "Kernels", "What if every pair of instances counts?"),
    ),
    "Classifying": (
        Entry("neighbours", "Neighbours", "References, citers and their vote."),
        Entry("concepts", "Concepts", "From instances to concepts to a class."),
        Entry("emdd", "EM-DD", "Watch it find the concept."),
        Entry("regions", "Regions", "Landscapes, boxes, prototypes and rules."),
    ),
    "Clustering": (
        Entry("clustering", "Clustering by distance", "k-medoids, DBSCAN, OPTICS and a dendrogram."),
        Entry("miem", "MI-EM", "Clusters of bags over instance concepts."),
    ),
    "Results": (
        Entry("compare", "Compare", "Which method suits this data?"),
        Entry("paper", "The paper's table", "Our figures beside the published ones."),
        Entry("predict", "Predict", "Score new bags, and see why."),
    ),
    "Learn": (
        Entry("lessons", "Lessons", "Guided walks through the whole chapter."),
        Entry("exercises", "Exercises", "Work it out on paper, then check."),
        Entry("reference", "Reference", "Terms, and the corrected formulas."),
    ),
}
ENTRIES = {entry.name: entry for entries in SECTIONS.values() for entry in entries}
