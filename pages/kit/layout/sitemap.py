"""The pages. A page's name is its file in pages/ and its path in the URL."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages.common.data.sources import APP_FOLDER


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    question: str
    """What a visitor finds out there."""

    @property
    def path(self) -> Path:
        return APP_FOLDER / "pages" / f"{self.name}.py"

    def page(self) -> st.Page:
        return st.Page(self.path, title=self.title, url_path=self.name, default=self.name == "start")


SECTIONS = {
    "": (
        Entry("start", "Start", "What is a bag?"),
        Entry("data", "Data", "Generate bags, draw them, or bring your own file."),
        Entry("distances", "Distances", "When does minmin beat meanmin?"),
        Entry("matching", "Matching", "The Hungarian method, step by step."),
        Entry("emdd", "EM-DD", "Watch it find the concept."),
        Entry("miem", "MI-EM", "Clusters of bags over instance concepts."),
    ),
    "More methods": (
        Entry("aggregation", "Aggregation", "Can one vector stand for a whole bag?"),
        Entry("kernels", "Kernels", "What if every pair of instances counts?"),
        Entry("neighbours", "Neighbours", "References, citers and their vote."),
        Entry("concepts", "Concepts", "From instances to concepts to a class."),
        Entry("regions", "Regions", "Landscapes, boxes, prototypes and rules."),
        Entry("clustering", "Clustering by distance", "k-medoids, DBSCAN, OPTICS and a dendrogram."),
    ),
    "Analysis": (
        Entry("explore", "Explore", "What differs, between bags and between classes?"),
        Entry("compare", "Compare", "Which method suits this data?"),
        Entry("predict", "Predict", "Score new bags, and see why."),
        Entry("paper", "The paper's table", "Our figures beside the published ones."),
    ),
    "Learning": (
        Entry("lessons", "Lessons", "Guided walks through the whole chapter."),
        Entry("talk", "My talk", "Line views up, give them with one key, and take them home."),
        Entry("exercises", "Exercises", "Work it out on paper, then check."),
        Entry("background", "Background", "Why sets, what musk is, and which method when."),
        Entry("reference", "Reference", "Terms, and the corrected formulas."),
    ),
}
ENTRIES = {entry.name: entry for entries in SECTIONS.values() for entry in entries}
