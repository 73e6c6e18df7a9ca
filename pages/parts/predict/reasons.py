"""The Predict page: pick a bag, and see why it got its class."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from milcore.bags import BagSet
from milcore.classify import CLASSIFIERS
from milcore.distances import DISTANCES
from milcore.evaluation import Reasons, find_reasons, nearest_bags
from pages.kit.computing.compute import compute
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import prose
from pages.kit.settings import controls, view
from pages.parts.predict.figures import reasons_figure, scores_figure
from pages.parts.predict.new_bags import example_hint
from pages.parts.predict.results import Cases, whole_bag_metric
from pages.parts.predict.words import reasons_sentence, score_meaning, unusual_sentence

_NEIGHBOURS = 5
_HEIGHT = 400


def choose_case(cases: Cases) -> int:
    """Call it inside a ``control_row``. The top of the picture is the default."""
    ids = cases.predicted.data.ids
    return int(controls.select("bag", "Bag", {str(bag + 1): ids[bag] for bag in cases.shown}, width=140)) - 1


def show_reasons(cases: Cases, bag: int) -> Reasons:
    predicted = cases.predicted
    model, training = cases.model_for(bag)
    reasons = compute(cases.owner, "Scoring its instances", find_reasons, model, predicted.data.bags[bag])
    view.publish(instance_scores=reasons.scores, deciding_rows=predicted.rows[bag][list(reasons.deciding)])
    say("{} {}", cases.summary, example_hint())
    figures = [
        scores_figure(predicted, cases.shown, bag, _HEIGHT),
        reasons_figure(predicted, bag, reasons, _HEIGHT),
    ]

    def pick_row(event: Pointer) -> None:
        if event.figure == 0 and 0 <= round(event.y) < len(cases.shown):
            controls.choose_bag(bag=cases.shown[round(event.y)])

    plot(figures, "predictions", columns=(2, 3), on_click=pick_row)
    say("{}", reasons_sentence(predicted, bag, reasons))
    with prose("reading"):
        choice = getattr(model, "choice_", "")
        st.caption(
            md(
                f"{score_meaning(predicted)} Click a bag to see it over the training instances: "
                f"a larger diamond leans more towards {predicted.favoured(bag).name}."
            )
        )
        info = CLASSIFIERS[cases.classifier]
        st.caption(f"**{info.title}.** {md(choice) or info.summary}")
    instances, neighbours = st.columns([3, 2])
    with instances:
        _show_instances(cases, bag, reasons)
    with neighbours:
        _show_neighbours(cases, bag, reasons, training)
    return reasons


def _show_instances(cases: Cases, bag: int, reasons: Reasons) -> None:
    predicted = cases.predicted
    table = predicted.instances(bag, reasons)
    st.subheader("Its instances, highest score first", anchor=False)
    st.dataframe(
        table.sort_values("rank").drop(columns=["bag", "rank"]),
        hide_index=True,
        height=38 + 35 * min(len(table), 11),
        column_config={
            "row": st.column_config.NumberColumn(
                "Row", format="%d", pinned=True, help="In the file, from 1."
            ),
            "score": st.column_config.NumberColumn("Score", format=_decimals(reasons.scores)),
        },
    )
    if reasons.singled_out and (unusual := unusual_sentence(predicted, bag, reasons.singled_out[0])):
        st.caption(md(unusual))


def _show_neighbours(cases: Cases, bag: int, reasons: Reasons, training: BagSet) -> None:
    predicted, metric = cases.predicted, whole_bag_metric(cases.classifier)
    points = predicted.data.bags[bag]

    def show(title: str, instances: object, metric: str) -> pd.DataFrame:
        settings: dict[str, Any] = {"count": _NEIGHBOURS, "metric": metric, "scale": predicted.study.scale}
        table = compute(cases.owner, "Finding similar bags", nearest_bags, [instances], training, **settings)
        st.dataframe(
            predicted.titled(table).drop(columns=["bag", "rank"]),
            hide_index=True,
            row_height=28,
            column_config={
                "neighbour": title,
                "label": "Class",
                "distance": st.column_config.NumberColumn("Distance", format=_decimals(table["distance"])),
            },
        )
        return table

    st.subheader("The nearest training bags", anchor=False)
    view.publish(
        neighbours=show(f"As a whole, by {DISTANCES[metric].title}", points, metric)["neighbour"].tolist()
    )
    if len(points) > 1 and reasons.singled_out:
        first = reasons.singled_out[0]
        show(f"With an instance like row {predicted.rows[bag][first]}", points[[first]], "minmin")


def _decimals(values: ArrayLike) -> str:
    """A format that lines a column up, with three digits for its largest value."""
    return f"%.{int(np.clip(2 - np.floor(np.log10(np.abs(values).max() or 1)), 0, 12))}f"
