"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from milcore.classify import CLASSIFIERS, EMDD
from milcore.evaluation import CrossValidation
from pages.common import models
from pages.common.compute import Compute
from pages.common.moves import drag_instance
from pages.common.page import Page, Scene, need_classes
from pages.common.screen import Move, Pointer, Screen, csv_download
from pages.common.settings import SOURCE_SETTINGS, Between, Place, ResetBy, Settings, index_of, significant
from pages.drawing.concept.landscape import landscape, landscape_frames
from pages.drawing.concept.plot import FEW_BAGS, Plot, in_true_concept
from pages.drawing.concept.shape import H
from pages.drawing.study import Study
from pages.scenes.emdd.new_bags import new_bags_frames
from pages.scenes.emdd.question import question_frames
from pages.scenes.emdd.restarts import restart_frames
from pages.scenes.emdd.steps import step_frames

BEST, GIVEN = "best", "given"
USUAL_RESTARTS, MOST_RESTARTS = EMDD().n_restarts, 20


@dataclass(frozen=True)
class EmddSettings(Settings):
    start: Place = ()
    """Where the visitor has put h."""
    from_: Place = ()
    """The same on a scene's own example, where a place chosen among the lettered bags would mean nothing."""
    restarts: Annotated[int, Between(1, MOST_RESTARTS)] = USUAL_RESTARTS
    restart: Annotated[str, ResetBy(*SOURCE_SETTINGS, "scale", "positive")] = ""
    """The run to show: one of ``runs``."""

    @property
    def has_own_example(self) -> bool:
        return self.is_example and bool(PAGE.scene(self.scene).example)

    @property
    def place(self) -> tuple[float, ...]:
        """The chosen start in the picture, or nothing."""
        place = self.from_ if self.has_own_example else self.start
        return place if len(place) == 2 else ()

    @property
    def runs(self) -> dict[str, str]:
        """The titles of the runs that can be shown, by their names."""
        numbered = {str(number): f"Restart {number}" for number in range(1, self.restarts + 1)}
        return {BEST: "Best restart", **numbered} | ({GIVEN: "Chosen start"} if self.place else {})

    @property
    def run(self) -> str:
        """The name of the run that is shown."""
        return self.restart if self.restart in self.runs else GIVEN if self.place else BEST


def question(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Ask where the concept lies, and score the visitor's guess."""
    start = _start(study, settings) or study.at(*study.xy.mean(axis=0)).tolist()
    model = models.classifier(study, "emdd", start=start, max_iter=0)
    guess = _fit(study, compute, model).history_[0]
    return Screen(
        compute("Drawing the bags", question_frames, study, compute.settled(study), guess),
        {"start_nldd": guess.nldd, "n_bags": len(study.data)},
        models.fitting_code(study, model) + "start_nldd = model.nldd_\nprint(start_nldd)",
        on_click=start_at,
        on_drag=_drag(study),
    )


def steps(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Step through one run, with E-steps and M-steps in turn."""
    model = _estimator(study, settings, from_start=settings.run == GIVEN)
    fitted = _fit(study, compute, model)
    runs = fitted.restarts_
    shown = (
        index_of(int(settings.run), len(runs)) if settings.run.isdecimal() else runs.index(fitted.history_)
    )
    run, end = runs[shown], runs[shown][-1]
    step = run[index_of(settings.frame, len(run))]
    facts = {"concept": end.h, "scales": end.s, "nldd": end.nldd, "rounds": len(run) // 2 - 1}
    facts |= {"in_concept": in_true_concept(study, end.h), "n_bags": len(study.data)}
    facts |= {"step_kind": step.kind, "step_nldd": step.nldd, "chosen": step.chosen}
    table = pd.DataFrame({"h": end.h, "s": end.s}, pd.Index(study.data.feature_names, name="feature"))
    ending = f"end = model.restarts_[{shown}][-1]\nconcept, scales, nldd = end.h, end.s, end.nldd\n"
    return Screen(
        compute("Drawing the steps", step_frames, study, compute.settled(study), run),
        facts,
        models.fitting_code(study, model) + ending + "print(concept, scales, nldd)",
        tables={"The concept, feature by feature": table},
        downloads=[csv_download("Concept and scales", "emdd-concept.csv", lambda: table)],
        pace=2,
        on_click=start_at,
        on_drag=_drag(study),
    )


def bad_start(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Show on the landscape where the chosen start, or else the worst restart, ends."""
    best = _fit(study, compute, _estimator(study, settings)).history_[-1]
    model = _estimator(study, settings, from_start=bool(settings.place))
    run = max(_fit(study, compute, model).restarts_, key=lambda run: run[-1].nldd)
    heights = compute("Drawing the landscape", landscape, study, EMDD, best)
    ending = "worst_nldd = max(run[-1].nldd for run in model.restarts_)\nprint(worst_nldd)"
    return Screen(
        landscape_frames(study, heights, run, best),
        {"worst_nldd": run[-1].nldd, "best_nldd": best.nldd},
        models.fitting_code(study, model) + ending,
        pace=2.5,
        on_click=start_at,
        on_drag=start_at,
    )


def restarts(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Show all restarts, of which the one with the lowest NLDD is kept."""
    model = _estimator(study, settings)
    runs = _fit(study, compute, model).restarts_
    nldds = np.array([run[-1].nldd for run in runs])
    ending = "restart_nldds = [run[-1].nldd for run in model.restarts_]\nprint(restart_nldds)"
    return Screen(
        restart_frames(study, runs, min(int(settings.run), len(runs)) if settings.run.isdecimal() else None),
        {"restart_nldds": nldds, "best_nldd": nldds.min()},
        models.fitting_code(study, model) + ending,
        pace=3.5,
        on_pick=lambda settings, event: replace(settings, restart=str(event.id)),
    )


def new_bags(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Test the concept on bags that the model has not seen."""
    usual = _estimator(study, settings)
    model = _estimator(study, settings, from_start=settings.run == GIVEN and not settings.is_example)
    with_restarts = _held_out(study, compute, usual)
    from_start = _held_out(study, compute, model) if model.start else None
    return Screen(
        new_bags_frames(study, _fit(study, compute, usual).history_, with_restarts, from_start),
        {"auc": (from_start or with_restarts).auc, "restarts_auc": with_restarts.auc},
        models.fitting_code(study, model, tested=True) + "print(auc)",
        remark=f"A test on {len(study.data)} bags says little." if len(study.data) < FEW_BAGS else "",
    )


def start_at(settings: EmddSettings, event: Pointer) -> EmddSettings:
    """Start the run from the place that was clicked."""
    place: Any = {"from_" if settings.has_own_example else "start": significant((event.x, event.y))}
    return replace(settings, restart="", **place)


def _drag(study: Study) -> Move:
    def drag(settings: EmddSettings, event: Pointer) -> Settings:
        move = start_at if event.id == H else drag_instance(study)
        return move(settings, event) if move else settings

    return drag


def _start(study: Study, settings: EmddSettings) -> list[float] | None:
    """Return the chosen start as a point in the data's units."""
    if not settings.place:
        return None
    axes = Plot.of(study).axes
    return study.at(*np.clip(settings.place, axes.low, axes.high)).tolist()


def _estimator(study: Study, settings: EmddSettings, from_start: bool = False) -> EMDD:
    params = {"start": _start(study, settings)} if from_start else {"n_restarts": settings.restarts}
    return models.classifier(study, "emdd", **params)


def _seconds(study: Study, model: EMDD) -> float:
    runs = 1 if model.start else max(model.n_restarts, USUAL_RESTARTS)
    return CLASSIFIERS["emdd"].estimated_seconds(study.data) * runs / USUAL_RESTARTS


def _fit(study: Study, compute: Compute, model: EMDD) -> EMDD:
    return models.fit(
        study, compute, "EM-DD", model, labels=study.is_positive, seconds=_seconds(study, model)
    )


def _held_out(study: Study, compute: Compute, model: EMDD) -> CrossValidation:
    return models.held_out(study, compute, "EM-DD", model, study.is_positive, _seconds(study, model))


_RUN = ("start", "from", "restart", "restarts")
PAGE: Page[EmddSettings] = Page(
    "EM-DD",
    EmddSettings,
    scenes=[
        Scene("question", "The question", question),
        Scene("steps", "Step by step", steps, rewound_by=_RUN),
        Scene(
            "landscape",
            "A bad start",
            bad_start,
            {"data": "one-decides", "bags": 8, "size": 4, "from": "5,5"},
            rewound_by=_RUN,
        ),
        Scene("restarts", "Restarts", restarts),
        Scene("test", "New bags", new_bags, {"data": "concept", "m": 15}, example_title="100 bags"),
    ],
    presets={
        "Small first": {"data": "letters", "start": "3,6"},
        "It works on 100 bags": {"data": "concept", "m": 15, "start": "70,35"},
        "An irrelevant feature": {"data": "strip"},
        "A bad start": {"data": "concept", "m": 15, "start": "20,80"},
        "No concept at all": {"data": "distribution", "alpha": 1},
    },
    check=need_classes,
    one_sided="emdd",
)
