"""What differs: between bags, features, populations and instances. It needs no labels."""

from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md
from pages.kit.layout.page import control_row, open_page
from pages.kit.layout.takeaway import download, take_away
from pages.kit.settings import controls, view
from pages.kit.stage import play
from pages.report.findings import findings_report
from pages.scenes.explore.bags import without_quantity
from pages.scenes.explore.instances import selection_sentence
from pages.scenes.explore.page import PAGE, Exploration

study, settings = open_page(PAGE)
found = Exploration(study := without_quantity(study), settings, compute)
names = {str(number): name for number, name in enumerate(study.data.feature_names, 1)}


def pick_row() -> None:
    for row in st.session_state["bags-table"].selection.rows:
        view.update(bag=row + 1)


def choose_population() -> None:
    numbers = {str(number): str(number) for number in found.populations.table["population"]}
    if len(numbers) > 1:
        controls.select("population", "Population", numbers, str(found.population + 1), width=120)


picture: Any = nullcontext()
if settings.scene == "bags":
    listing, picture = st.columns((3, 5))
    with listing:
        table = found.bags_table
        controls.select("colour", "Colour the map by", {n: n for n in table.columns[1:]}, found.colour)
        picking: Any = {"key": "bags-table", "on_select": pick_row, "selection_mode": "single-row"}
        st.dataframe(table, hide_index=True, height=520, **picking)
elif settings.scene == "features":
    with control_row():
        ranked = {str(index + 1): names[str(index + 1)] for index in found.ranking["position"]}
        controls.select("feature", "Feature", ranked, str(found.feature + 1), width=220)
        if len(names) > 2:
            x, y = (str(index + 1) for index in found.best_axes)
            label = f"Plot {md(names[x])} against {md(names[y])} on every page"
            in_use = study.plane.features == found.best_axes
            st.button(label, key="use-axes", on_click=partial(view.update, x=x, y=y), disabled=in_use)
elif settings.scene == "populations":
    with control_row():
        choose_population()
else:
    with control_row():
        controls.select("across", "Across", names, str(found.axes[0] + 1), width=180)
        controls.select("up", "Up", names, str(found.axes[1] + 1), width=180)
        if found.lasso is None:
            choose_population()
        else:
            st.button("Clear the lasso", key="clear", on_click=partial(view.update, lasso=None))

with picture:
    screen = play(PAGE, study, settings)
with take_away(study, screen):
    drawn = [] if found.lasso is None else [selection_sentence(study, found.inside, "The lasso")]
    report = partial(findings_report, study, drawn, found.lasso_code)
    download("The findings as a report", "milcore-findings.html", report)
