"""The Regions page: each method's model in words and numbers, and all of them side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.classify import CLASSIFIERS
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.drawing.theme import INDIGO, PURPLE
from pages.kit.layout.messages import say, tabulate
from pages.kit.settings import view
from pages.parts.emdd.landscape import vector
from pages.parts.emdd.positive_class import fitted, held_out, is_positive
from pages.parts.regions.figures import overview_figures

_MOST_UNSCROLLED = 12


def tell(study: Study, name: str, model: Any) -> None:
    called, positive = compute(study, "Classifying", _predict, model, study), is_positive(study)
    style = study.styles[study.class_order[0]]
    caught, false_alarms = int(called[positive].sum()), int(called[~positive].sum())
    say(
        "{} Of the training bags it accepts <b>{} of {}</b> {} ones and <b>{} of the {}</b> others.",
        _finding(study, name, model),
        caught,
        positive.sum(),
        coloured(style.name, style.colour),
        false_alarms,
        (~positive).sum(),
    )
    view.publish(caught=caught, false_alarms=false_alarms)


def _predict(model: Any, study: Study) -> Any:
    return model.predict(study.data)


def _finding(study: Study, name: str, model: Any) -> str:
    width = study.data.n_features
    if name == "apr":
        bounded = f"{len(model.features_)} of {counted(width, 'feature')}"
        return sentence("APR's {} bounds {}.", coloured("box", PURPLE), bounded)
    if name == "mitree":
        return sentence("MITree finds {}.", coloured(counted(len(model.rules_), "rule"), PURPLE))
    if name == "miles":
        selected = coloured(f"{len(model.coef_)} of {counted(len(study.xy), 'instance')}", PURPLE)
        return sentence("MILES selects {}, each with the reach σ = {}.", selected, number(model.width_))
    place = f" at {vector(model.concept_)}" if width <= 3 else ""
    told = "{} peaks{} with NLDD {}, and the model averages {} that end about as low."
    if len(model.optima_) == 1:
        told = "{} peaks{} with NLDD {}."
    runs = coloured(f"{len(model.optima_)} runs", PURPLE)
    return sentence(told, coloured("Diverse density", INDIGO), place, number(model.nldd_), runs)


def show_model(study: Study, name: str, model: Any) -> None:
    """The rules, or the model as a table, in the data's units."""
    names = study.data.feature_names
    if name == "mitree":
        lines = [
            f"{'or' if index else 'if some instance has'}\n  "
            + rule.conditions(names).replace(" and ", " and\n  ")
            + f"\n  (explains {counted(rule.explained, 'bag')})"
            for index, rule in enumerate(model.rules_)
        ]
        ending = f"then {study.styles[study.class_order[0]].name}" if lines else "No rule is pure enough."
        st.code(
            "\n".join([*lines, ending]), None, wrap_lines=True, height=440 if len(lines) > 4 else "content"
        )
        return
    index = pd.Index(names, name="feature")
    if name == "apr":
        table = pd.DataFrame(model.box_.T, index, ["from", "to"]).iloc[model.features_]
    elif name == "miles":
        order = np.argsort(-np.abs(model.coef_))
        table = pd.DataFrame(
            model.instances_[order], pd.Index(model.coef_[order].round(3), name="weight"), names
        )
    else:
        table = pd.DataFrame({"h": model.concept_, "s": model.scales_}, index)
    if max(table.shape) <= _MOST_UNSCROLLED:
        tabulate(table)
    else:
        st.dataframe(table)


def show_overview(study: Study, names: Sequence[str], shown: str) -> None:
    def pick(event: Pointer) -> None:
        if event.figure < len(names) and names[event.figure] != "emdd":
            view.update(method=names[event.figure])

    st.header("Side by side", anchor="beside")
    models = {name: fitted(study, name) for name in names}
    results = {name: held_out(study, name) for name in names}
    aucs = {name: result.auc for name, result in results.items()}
    worst, *_, best = sorted(names, key=aucs.__getitem__)
    say(
        "In {}-fold cross-validation, AUC runs from <b>{:.0f}</b> ({}) to <b>{:.0f}</b> ({}). Chance is 50.",
        results[best].folds.n_folds,
        100 * aucs[worst],
        CLASSIFIERS[worst].title,
        100 * aucs[best],
        CLASSIFIERS[best].title,
    )
    figures = compute(study, "Drawing the regions", overview_figures, study, models, results, shown)
    plot(figures, "overview", areas=("0 1 2", "3 4 5"), on_click=pick)
    view.publish(auc=aucs[shown], **{f"{name.replace('-', '_')}_auc": auc for name, auc in aucs.items()})
