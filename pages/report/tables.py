"""The Predict page's tables of one bag, as widgets that can be sorted and searched."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from milcore.distances import DISTANCES
from pages.kit.layout.messages import md
from pages.scenes.predict import words
from pages.scenes.predict.figures import Predicted
from pages.scenes.predict.results import Cases, Explanation, whole_bag_metric


def show_evidence(cases: Cases, why: Explanation) -> None:
    predicted, reasons = cases.predicted, why.reasons
    instances, neighbours = st.columns([3, 2])
    with instances:
        st.markdown("**Its instances**")
        table = why.instances(predicted)
        columns = {
            "row": st.column_config.NumberColumn(
                "Row", format="%d", pinned=True, help="In the file, from 1."
            ),
            "score": st.column_config.NumberColumn("Score", format=_decimals(reasons.scores)),
        }
        st.dataframe(
            table, hide_index=True, height=38 + 28 * min(len(table), 10), row_height=28, column_config=columns
        )
        if reasons.singled_out and (
            unusual := words.unusual_sentence(predicted, why.bag, reasons.singled_out[0])
        ):
            st.caption(md(unusual))
    with neighbours:
        st.markdown("**The nearest training bags**")
        distance = DISTANCES[whole_bag_metric(cases.trained.classifier)].title
        _show_neighbours(predicted, f"As a whole, by {distance}", why.neighbours)
        if why.like_the_instance is not None:
            row = predicted.rows[why.bag][reasons.singled_out[0]]
            _show_neighbours(predicted, f"With an instance like row {row}", why.like_the_instance)


def _show_neighbours(predicted: Predicted, title: str, table: pd.DataFrame) -> None:
    distance = st.column_config.NumberColumn("Distance", format=_decimals(table["distance"]))
    st.dataframe(
        predicted.titled(table).drop(columns=["bag", "rank"]),
        hide_index=True,
        row_height=28,
        column_config={"neighbour": title, "label": "Class", "distance": distance},
    )


def _decimals(values: ArrayLike) -> str:
    """A format that lines a column up, with three digits for its largest value."""
    return f"%.{int(np.clip(2 - np.floor(np.log10(np.abs(values).max() or 1)), 0, 12))}f"
