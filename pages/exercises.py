"""Exercises from a seed, to answer here or to print."""

from dataclasses import replace
from functools import partial

import streamlit as st

from milcore.distances import DISTANCES, GROUNDS
from pages.kit.data.sources import LARGEST_SEED
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.page import control_row, page_title
from pages.kit.settings import controls, view
from pages.scenes.exercises import show_exercise
from pages.teaching.exercises import TASKS, make_exercise
from pages.teaching.exercises.answers import answers_to, covers_among
from pages.teaching.exercises.distances import GROUND_RULES
from pages.teaching.exercises.parts import Exercise
from pages.teaching.exercises.sheet import printable_sheet


def start_afresh(**settings: object) -> None:
    view.update(part=None, **settings)


def asked(task: str, exercise: Exercise, metrics: list[str]) -> list[int]:
    if task == "distances":
        return [part for part, name in enumerate(DISTANCES, 1) if name in metrics]
    return list(range(1, len(exercise.questions) + 1))


def sheet(topics: list[str], seed: int, ground: str, metrics: list[str], solutions: bool) -> str:
    exercises = []
    for task in topics:
        whole = make_exercise(task, seed, ground)
        exercises.append(
            replace(whole, questions=[whole.questions[part - 1] for part in asked(task, whole, metrics)])
        )
    return printable_sheet(exercises, seed, solutions)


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
    with st.popover("Choose and print", icon=":material/print:"):
        topics = controls.select_many("print", "Topics on the sheet", TASKS, list(TASKS))
        titles = {name: info.title for name, info in DISTANCES.items()}
        metrics = controls.select_many("ask", "Distances to ask for", titles, list(DISTANCES)) or list(
            DISTANCES
        )
        solutions = controls.toggle("solutions", "Add worked solutions, on pages of their own", True)
        st.download_button(
            "Download the sheet",
            partial(sheet, topics, seed, ground, metrics, solutions),
            f"exercises-{seed}.html",
            "text/html",
            key="download-sheet",
            on_click="ignore",
            icon=":material/download:",
            disabled=not topics,
        )

identity = task + f"-{ground}" * (task == "distances")
answers = answers_to(seed, identity)
exercise = make_exercise(task, seed, ground, covers_among(answers))
show_exercise(exercise, asked(task, exercise, metrics), answers, f"{identity}-{seed}")
