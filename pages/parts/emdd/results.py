"""The EM-DD page: the player, and the restarts side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from milcore.classify.restarts import ConceptStep
from milcore.evaluation import CrossValidation
from pages.kit.computing.compute import compute
from pages.kit.data.edits import dragger
from pages.kit.data.study import Study
from pages.kit.drawing.stage import Pointer, player, plot
from pages.kit.drawing.text import coloured, counted, number, sentence
from pages.kit.drawing.theme import GREEN
from pages.kit.layout.messages import say
from pages.kit.settings import view
from pages.parts.emdd.figures import PSEUDOCODE, emdd_steps
from pages.parts.emdd.landscape import in_true_concept, whole_frame
from pages.parts.emdd.positive_class import held_out
from pages.parts.emdd.restarts import restart_figures

GIVEN = "given"
"""The name of the run from the setting ``start``, which a click sets."""
# While an instance is held the landscape is coarse, so that it keeps up with the hand.
_COARSE, _FINE = 20, 60


def clicked_start(study: Study) -> list[float] | None:
    """The setting ``start``, a place in the picture, as a point in the data's units."""
    try:
        x, y = map(float, view.get("start").split(","))
    except ValueError:
        return None
    return study.at(*np.clip([x, y], *whole_frame(study))).tolist() if np.isfinite([x, y]).all() else None


def show_run(study: Study, run: Sequence[ConceptStep]) -> None:
    def click(event: Pointer) -> None:
        if event.figure == 2:
            view.update(step=2 * max(round(event.x), 0) + 1)
        elif event.figure == 0 or study.data.n_features <= 2:
            view.keep_example()
            view.update(start=f"{event.x:.5g},{event.y:.5g}", restart=None, step=None)

    drag, finest = dragger(study), _COARSE if view.current().dragging else _FINE
    steps = compute(study, "Drawing the landscape", emdd_steps, study, run, bool(drag), finest)
    layout: dict[str, Any] = {"columns": (1.4, 1.1, 1), "areas": ("0 1 2", "0 1 side")}
    index = player(steps, "emdd", pseudocode=PSEUDOCODE, pace=1.2, on_click=click, on_drag=drag, **layout)
    view.publish(step_kind=run[index].kind, step_nldd=run[index].nldd)
    view.publish(chosen=run[index].chosen, n_bags=len(study.data))


def show_auc(study: Study, place: Any, n_restarts: int, start: list[float] | None) -> CrossValidation:
    """The held-out AUC of EM-DD with restarts, and of EM-DD from ``start`` if there is one."""
    result = usual = held_out(study, "emdd", n_restarts=n_restarts)
    told = sentence("<b>{:.0f} ± {:.0f}</b>", 100 * usual.auc, 100 * usual.standard_error)
    if start:
        result = held_out(study, "emdd", start=start)
        told = sentence(
            "<b>{:.0f}</b> from this start, <b>{:.0f}</b> with restarts", 100 * result.auc, 100 * usual.auc
        )
    with place:
        say("Held-out AUC, {} folds: {}", usual.folds.n_folds, told)
    view.publish(restarts_auc=usual.auc)
    return result


def show_restarts(study: Study, runs: Mapping[str, Sequence[ConceptStep]], shown: str) -> None:
    def pick(position: float) -> None:
        view.update(restart=list(runs)[int(np.clip(round(position), 0, len(runs) - 1))], step=None)

    nldds = {name: run[-1].nldd for name, run in runs.items() if name != GIVEN}
    best = min(nldds, key=nldds.__getitem__)
    hits = [in_true_concept(study, runs[name][-1].h) for name in nldds]
    found = "" if hits[0] is None else f", {hits.count(True)} of them inside the true concept"
    given = ""
    if GIVEN in runs:
        given = sentence(" The given start ends at <b>{}</b>.", number(runs[GIVEN][-1].nldd))
    st.header("Restarts and local optima", anchor="restarts")
    say(
        "NLDD ends between {} and {} in {}{}. EM-DD keeps the lowest, <b>restart {}</b>.{} "
        "Click a star or a bar to make it {}.",
        number(nldds[best]),
        number(max(nldds.values())),
        counted(len(nldds), "restart"),
        found,
        best,
        given,
        coloured("the run shown above", GREEN),
    )
    plot(
        restart_figures(study, runs, shown),
        "restarts",
        on_pick=lambda event: pick(event.id),
        on_click=lambda event: pick(event.x) if event.figure == 1 else None,
    )
    view.publish(restart_nldds=np.array(list(nldds.values())), best_nldd=nldds[best])
