"""What the Predict page draws: the ranked bags, what the threshold does, and why one bag got its class."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from milcore.classify import CLASSIFIERS
from milcore.distances import DISTANCES
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.layout.messages import md, say, tabulate
from pages.kit.layout.page import details, prose
from pages.kit.settings import controls
from pages.parts.predict import words
from pages.parts.predict.figures import Predicted, ranking_figure, reasons_figure, threshold_figure
from pages.parts.predict.results import Cases, Explanation, whole_bag_metric

_HEIGHT = 380


def show_ranking(cases: Cases, why: Explanation, hint: str) -> None:
    predicted = cases.predicted

    def pick_row(event: Pointer) -> None:
        if event.figure == 0 and 0 <= round(event.y) < len(cases.shown):
            controls.choose_bag(bag=cases.shown[round(event.y)])

    say("{} {}", words.summary_sentence(cases), hint)
    if strays := words.strays_sentence(predicted):
        st.warning(md(strays), icon=":material/warning:")
    figures = [
        ranking_figure(predicted, cases.shown, cases.cut, why.bag, _HEIGHT),
        reasons_figure(predicted, why.bag, why.reasons, _HEIGHT),
    ]
    plot(figures, "predictions", columns=(2, 3), on_click=pick_row)
    say("{}", words.reasons_sentence(predicted, why.bag, why.reasons))
    info = CLASSIFIERS[cases.trained.classifier]
    with prose("reading"):
        st.caption(
            "Click a bag to see it over the training instances: a larger diamond leans more towards "
            f"{md(predicted.favoured(why.bag).name)}. **{info.title}.** {md(why.choice or info.summary)}"
        )


def show_trust(cases: Cases) -> None:
    st.subheader("How far to trust it", anchor=False)
    left, right = st.columns([3, 2]) if cases.cut is not None else (st.container(), None)
    with left:
        say("{}", words.trust_sentence(cases))
        tabulate(words.confusion_table(cases.known).set_index(""))
        st.caption(md(words.probability_note(cases)))
    if right and cases.cut is not None:
        with right:
            plot(threshold_figure(cases.known, cases.cut, 280), "threshold")


def show_evidence(cases: Cases, why: Explanation) -> None:
    predicted, reasons = cases.predicted, why.reasons
    instances, neighbours = st.columns([3, 2])
    with instances:
        st.subheader(f"The instances of bag {md(predicted.data.ids[why.bag])}", anchor=False)
        table = predicted.instances(why.bag, reasons).sort_values("rank").drop(columns=["bag", "rank"])
        columns = {
            "row": st.column_config.NumberColumn(
                "Row", format="%d", pinned=True, help="In the file, from 1."
            ),
            "score": st.column_config.NumberColumn("Score", format=_decimals(reasons.scores)),
        }
        st.dataframe(table, hide_index=True, height=38 + 35 * min(len(table), 10), column_config=columns)
        if reasons.singled_out and (
            unusual := words.unusual_sentence(predicted, why.bag, reasons.singled_out[0])
        ):
            st.caption(md(unusual))
    with neighbours:
        st.subheader("The nearest training bags", anchor=False)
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


def show_table(predicted: Predicted) -> None:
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
