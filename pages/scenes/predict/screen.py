"""What the Predict page draws: the ranked bags, what the threshold does, and why one bag got its class."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from milcore.classify import CLASSIFIERS
from milcore.distances import DISTANCES
from pages.drawing.figure import Frame
from pages.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import details
from pages.kit.settings import controls
from pages.kit.stage import Pointer, player
from pages.scenes.predict import words
from pages.scenes.predict.figures import (
    Predicted,
    confusion_figure,
    ranking_figure,
    reasons_figure,
    threshold_figure,
)
from pages.scenes.predict.results import Cases, Explanation, whole_bag_metric

_HEIGHT = 380


def show_ranking(cases: Cases, why: Explanation, hint: str) -> None:
    predicted = cases.predicted

    def pick_row(event: Pointer) -> None:
        if event.figure == 0 and 0 <= round(event.y) < len(cases.shown):
            controls.choose_bag(bag=cases.shown[round(event.y)])

    reasons = words.reasons_sentence(predicted, why.bag, why.reasons)
    text = sentence("{} {}<br>{}", words.summary_sentence(cases), hint, reasons)
    figures = [
        ranking_figure(predicted, cases.shown, cases.cut, why.bag, _HEIGHT),
        reasons_figure(predicted, why.bag, why.reasons, _HEIGHT),
    ]
    info, favoured = CLASSIFIERS[cases.trained.classifier], predicted.favoured(why.bag).name
    note = sentence(
        "The diamonds are this bag's instances, over those of the training bags. A larger one leans more "
        "towards {}. <b>{}.</b> {}",
        favoured,
        info.title,
        why.choice or info.summary,
    )
    frame = Frame(text, figures, note=note, hint="Click another bag.")
    player([frame], "predictions", columns=(2, 3), areas=("0 1", "side side"), on_click=pick_row)


def show_trust(cases: Cases) -> None:
    """New bags with labels get a frame of their own, after that of the cross-validation."""
    frames = []
    for judged in cases.labelled:
        figures = [confusion_figure(judged)]
        if cases.cut is not None:
            figures.append(threshold_figure(judged, cases.cut, _HEIGHT))
        frames.append(Frame(words.trust_sentence(cases, judged), figures, note=words.probability_note(cases)))
    player(frames, "trust", areas=("0", "side") if cases.cut is None else ("0 1", "side side"))


def show_evidence(cases: Cases, why: Explanation) -> None:
    predicted, reasons = cases.predicted, why.reasons
    say("{}", words.reasons_sentence(predicted, why.bag, reasons))
    instances, neighbours = st.columns([3, 2])
    with instances:
        st.markdown("**Its instances**")
        table = predicted.instances(why.bag, reasons).sort_values("rank").drop(columns=["bag", "rank"])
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


def show_table(cases: Cases) -> None:
    predicted = cases.predicted
    say(
        "{}",
        "All new bags, ranked." if cases.new else "All bags, each judged by a model that did not see it.",
    )
    number = st.column_config.NumberColumn
    formats = {heading: number(format=f"%{form}") for heading, form in words.FORMATS.items()}
    st.dataframe(words.ranked_table(predicted), hide_index=True, column_config=formats)


def show_background() -> None:
    with details("How to read this"):
        st.markdown(
            "**Probabilities** come from a logistic curve through the scores of training bags that the model "
            "did not see. They assume that new bags have the classes in the same shares.\n\n"
            "**Instance scores.** A method with a model of instances, such as EM-DD, gives its own. "
            "For any other, an instance's score is how far the bag's score $f$ drops without it:"
        )
        st.latex(r"s(x) = f(B) - f(B \setminus \{x\})")
        st.markdown(
            "**Deciding rows.** The instance that speaks most for the bag's class is taken out and the rest "
            "are scored again, until the class changes. The search ends after six instances, or half the "
            "bag. It shows what the classifier relies on, which need not be the cause.\n\n"
            "**Row numbers** are those of the file, with its title and header rows counted. Generated "
            "instances are counted from 1, bag after bag.\n\n"
            "**New bags** need the training features under the same names, in any order."
        )


def _decimals(values: ArrayLike) -> str:
    """A format that lines a column up, with three digits for its largest value."""
    return f"%.{int(np.clip(2 - np.floor(np.log10(np.abs(values).max() or 1)), 0, 12))}f"
