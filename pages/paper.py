"""Table 1 of Cheplygina, Tax and Loog, reproduced cell by cell."""

import streamlit as st

from milcore.classify import CLASSIFIERS
from pages.drawing.text import coloured
from pages.drawing.theme import RED
from pages.kit.layout.messages import say
from pages.kit.layout.page import control_row, details, page_title, prose
from pages.kit.layout.takeaway import download_csv, show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, plot
from pages.scenes.paper.account import cell_table, explanation, further_table, shuffled_table, summary
from pages.scenes.paper.figures import place_at, table_figure
from pages.scenes.paper.protocol import cell_code
from pages.scenes.paper.record import ALL_ROWS, TABLE_COLUMNS, TABLE_ROWS, recorded_cells
from pages.scenes.paper.rerun import show_rerun

GROUNDS = {"euclidean": "Euclidean", "sqeuclidean": "Squared"}


def pick(event: Pointer) -> None:
    row, column = place_at(event.x, event.y)
    view.update(row=row, column=column)


page_title("The paper's table")
with control_row():
    rows = {row.name: row.title for row in TABLE_ROWS}
    row = ALL_ROWS[controls.select("row", "Row", rows, "concept_15", width=230)]
    columns = {name: CLASSIFIERS[name].title for name in TABLE_COLUMNS}
    column = controls.select("column", "Column", columns, "minmin-parzen", width=230)
    ground = controls.select("links", "Ground distance of minmin and meanmin", GROUNDS, buttons=True)
cells = recorded_cells(ground)
in_row = [cell for cell in cells if cell.row is row]
cell = next(cell for cell in in_row if cell.column == column)
totals = summary(cells)
say(
    "AUC × 100: <b>ours in bold</b>, beside the paper's. Where it reports 80 or more, we are at most 5 "
    "points below in <b>{} of {}</b> cells. {} marks the {} that are over 10 points off."
    '<span class="mil-hint">Click one for why.</span>',
    totals.n_reached,
    totals.n_strong,
    coloured("*", RED),
    totals.n_far_off,
)
plot(table_figure(cells, cell), "paper", on_click=pick)
spread = f" (draws from {min(cell.draws):.1f} to {max(cell.draws):.1f})" if len(cell.draws) > 1 else ""
whose = "the paper's best is" if column == "auto" else "the paper has"
against = "" if cell.published is None else f"; {whose} {cell.published:.1f}"
told = "<b>{} on {}</b>: {:.1f} ± {:.1f}{}{}. {}"
say(
    told,
    columns[column],
    row.title,
    cell.auc,
    cell.standard_error,
    spread,
    against,
    explanation(cell, ground),
)
view.publish(auc=cell.auc, published=cell.published, **vars(totals))

with prose("rerun"):
    show_rerun(row, in_row, ground)

with details("AutoClassifier on further data"):
    st.markdown(
        f"No method of the paper is good on every row. Over its seven rows, AutoClassifier averages "
        f"**{totals.auto_mean:.1f}**, and the paper's best of each row {totals.best_mean:.1f}. "
        "That is no fair contest: five rows are our own draws, which look easier than the paper's, "
        "and AutoClassifier was designed with the two Musk sets at hand."
    )
    st.dataframe(further_table().style.format(precision=1), hide_index=True, width="content")
with details("Shuffled labels"):
    st.markdown(
        "With labels dealt out at random, every AUC should be near 50. Each is a mean of five shuffles."
    )
    st.dataframe(
        shuffled_table().style.format(precision=1), hide_index=True, width="content", height="content"
    )
with details("How this is measured"):
    st.markdown(
        "The paper is Cheplygina, Tax and Loog, *Does one rotten apple spoil the whole barrel?* (2012). Our "
        "figures are recorded by `benchmarks/paper_table.py`: 5 × 10 stratified folds, and the mean of five "
        "draws of 100 bags for generated data. Scaling and every setting are chosen inside the training "
        "folds. Musk is standardised, and the rest is not. ± is the standard error over one repeat's "
        "folds.\n\n"
        "The paper names the Euclidean ground distance, but its authors' toolbox squares it, so both are "
        "here."
    )
with prose("download"):
    download_csv("Download the table", "paper_table.csv", lambda: cell_table(cells))

show_code(None, cell_code(row.name, column, ground))
