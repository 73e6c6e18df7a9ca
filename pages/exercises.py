"""Exercises from a seed, to answer here or to print."""

import streamlit as st

from milcore.distances import GROUNDS
from pages.kit.data.sources import LARGEST_SEED
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.page import control_row, page_title
from pages.kit.settings import controls, view
from pages.parts.exercises import show_exercise
from pages.teaching.exercises import TASKS, make_exercise
from pages.teaching.exercises.distances import GROUND_RULES
from pages.teaching.exercises.sheet import printable_sheet


def start_afresh(**settings: object) -> None:
    view.update(part=None, **settings)


st.html(style_sheet("teaching"))
page_title("Exercises")
with control_row():
    task = controls.select("task", "Topic", TASKS, buttons=True, setter=start_afresh)
    seed = controls.number(
        "sheet",
        "Sheet",
        0,
        LARGEST_SEED,
        1,
        setter=start_afresh,
        width=140,
        help="The seed. Each number gives other exercises, and the same ones on screen as on paper.",
    )
    grounds = {name: GROUNDS[name].title for name in GROUND_RULES}
    ground = view.get("lengths") if view.get("lengths") in grounds else "manhattan"
    if task == "distances":
        controls.select("lengths", "Ground distance", grounds, buttons=True)
    with st.popover("Print", icon=":material/print:"):
        topics = controls.select_many("print", "Topics on the sheet", TASKS, list(TASKS))
        solutions = controls.toggle("solutions", "Add worked solutions, on pages of their own", True)
        st.download_button(
            "Download the sheet",
            lambda: printable_sheet([make_exercise(name, seed, ground) for name in topics], seed, solutions),
            f"exercises-{seed}.html",
            "text/html",
            key="download-sheet",
            on_click="ignore",
            icon=":material/download:",
            disabled=not topics,
        )

show_exercise(make_exercise(task, seed, ground), f"{task}-{seed}-{ground if task == 'distances' else ''}")
