"""Exercises from a seed, to answer here or to print."""

from functools import partial

import streamlit as st

from milcore.distances import DISTANCES, GROUNDS
from pages.common.settings import LARGEST_SEED
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.page import control_row, open_page_without_data
from pages.kit.layout.takeaway import download
from pages.kit.settings import controls
from pages.scenes.exercises import TASKS, make_exercise
from pages.scenes.exercises.distances import ASKED, GROUND_RULES
from pages.scenes.exercises.page import PAGE, sheet
from pages.teaching.answers import answers_to, covers_among
from pages.teaching.exercise_form import show_exercise

st.html(style_sheet("teaching"))
settings = open_page_without_data(PAGE)
task, seed = settings.task, settings.sheet
with control_row():
    controls.select("task", "Topic", TASKS, task, buttons=True)
    about = "The seed. Each number gives other exercises, and the same ones on screen as on paper."
    controls.number("sheet", "Sheet", 0, LARGEST_SEED, seed, width=140, help=about)
    if task == "distances":
        grounds = {name: GROUNDS[name].title for name in GROUND_RULES}
        controls.select("lengths", "Ground distance", grounds, settings.lengths, buttons=True)
    with st.popover("Choose and print", icon=":material/print:"):
        controls.select_many("print", "Topics on the sheet", TASKS, settings.print)
        titles = {name: DISTANCES[name].title for name in ASKED}
        controls.select_many("ask", "Distances to ask for", titles, settings.ask)
        controls.toggle("solutions", "Add worked solutions, on pages of their own", settings.solutions)
        if settings.print:
            download("Download the sheet", f"exercises-{seed}.html", partial(sheet, settings))

identity = f"{task}-{settings.lengths}" if task == "distances" else task
answers = answers_to(seed, identity)
exercise = make_exercise(task, seed, settings.lengths, covers_among(answers))
show_exercise(exercise, settings, answers, f"{identity}-{seed}")
