"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from milcore.classify import CLASSIFIERS, EMDD, ConceptStep
from milcore.evaluation import CrossValidation
from pages.common import (
    Compute,
    Page,
    Pointer,
    Scene,
    Screen,
    Settings,
    Unsuited,
    csv_download,
    models,
    moves,
)
from pages.common.page import class_problem
from pages.common.settings import SOURCE_SETTINGS, Between, Place, ResetBy, index_of, significant
from pages.drawing import Study
from pages.drawing.concept.landscape import landscape, landscape_frames
from pages.drawing.concept.plot import FEW_BAGS, Plot, are_single, in_true_concept, is_lettered
from pages.drawing.concept.rows import decimal
from pages.drawing.concept.shape import H
from pages.scenes.emdd import result
from pages.scenes.emdd.classes import CLUSTER, with_classes
from pages.scenes.emdd.pooling import POOLINGS, pooling_frames
from pages.scenes.emdd.question import BEST as PICK
from pages.scenes.emdd.question import question_frames
from pages.scenes.emdd.restarts import restart_frames
from pages.scenes.emdd.steps import step_frames

_CIRCULAR = "These clusters were made from the same instances, so a good score is no evidence for them."
_PLACED = "placed"
"""The move of having placed h, which the example's own start is not."""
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
    classes: Annotated[str, ResetBy(*SOURCE_SETTINGS)] = ""
    """For bags without labels, the ones to set against the rest."""

    @property
    def has_own_example(self) -> bool:
        return self.is_example and bool(PAGE.scene(self.scene).example)

    @property
    def place(self) -> tuple[float, ...]:
        """Return the chosen start in the picture, or nothing."""
        place = self.from_ if self.has_own_example else self.start
        return place if len(place) == 2 else ()

    @property
    def runs(self) -> dict[str, str]:
        """Return the titles of the runs that can be shown, by their names."""
        numbered = {str(number): f"Restart {number}" for number in range(1, self.restarts + 1)}
        return {BEST: "Best restart", **numbered} | ({GIVEN: "Chosen start"} if self.place else {})

    @property
    def run(self) -> str:
        """Return the name of the run that is shown."""
        return self.restart if self.restart in self.runs else GIVEN if self.place else BEST


def question(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Ask where the concept lies, and score the visitor's guess."""
    start = _start(study, settings) or study.at(*study.xy.mean(axis=0)).tolist()
    model = models.classifier(study, "emdd", start=start, max_iter=0)
    guess, plot = _fit(study, compute, model).history_[0], Plot.of(study, compute.settled(study))
    picked = (
        moves.chosen(settings, PICK, len(study.data), study.data.sizes.max()) if is_lettered(study) else []
    )
    picks = {bag: instance for bag, instance in picked if instance < study.data.sizes[bag]}
    optimum = (
        _fit(study, compute, _estimator(study, settings)).history_[-1] if _PLACED in settings.moves else None
    )
    aside = (
        f"Before your changes: {decimal(_fit(study.before, compute, model).nldd_)}" if study.before else ""
    )
    screen = Screen(
        question_frames(plot, guess, picks, optimum, aside),
        {"start_nldd": guess.nldd, "n_bags": len(study.data)},
        models.fitting_code(study, model) + "start_nldd = model.nldd_\nprint(start_nldd)",
        on_choose=moves.choosing(moves.same_parts(0, 1)),
    )
    return _editable(screen, study, settings)


def steps(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Step through one run, with E-steps and M-steps in turn."""
    model = _estimator(study, settings, from_start=settings.run == GIVEN)
    fitted = _fit(study.before or study, compute, model)
    runs, earlier = fitted.restarts_, None
    shown = (
        index_of(int(settings.run), len(runs)) if settings.run.isdecimal() else runs.index(fitted.history_)
    )
    if study.before:
        # The start stays put, so that the two runs compare.
        model, earlier = models.classifier(study, "emdd", start=runs[shown][0].h.tolist()), runs[shown][-1]
        runs, shown = _fit(study, compute, model).restarts_, 0
    run, end = runs[shown], runs[shown][-1]
    step = run[index_of(settings.frame, len(run))]
    facts = {"concept": end.h, "scales": end.s, "nldd": end.nldd, "rounds": len(run) // 2 - 1}
    facts |= {"in_concept": in_true_concept(study, end.h), "n_bags": len(study.data)}
    facts |= {"step_kind": step.kind, "step_nldd": step.nldd, "chosen": step.chosen}
    ending = f"end = model.restarts_[{shown}][-1]\nconcept, scales, nldd = end.h, end.s, end.nldd\n"
    frames = compute("Drawing the steps", step_frames, study, compute.settled(study), run, earlier)
    code = models.fitting_code(study, model) + ending + "print(concept, scales, nldd)"
    return _editable(Screen(frames, facts, code, pace=2, **_take_away(study, end)), study, settings)


def found(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Report the concept in the data's own terms, with its picks and its score on unseen bags."""
    model = _estimator(study, settings)
    end = _fit(study, compute, model).history_[-1]
    held_out = (
        None
        if class_problem(study)
        else compute.without_waiting(lambda later: _held_out(study, later, model))
    )
    code = models.fitting_code(study, model, tested=not class_problem(study))
    code += "best_concept = model.concept_\nprint(best_concept)"
    facts = {"best_concept": end.h, "auc": held_out and held_out.auc}
    return Screen([result.concept_frame(study, end, held_out)], facts, code, **_take_away(study, end))


def pooling(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
    """Set max, mean and attention pooling side by side, on bags of images."""
    if not study.image_side or class_problem(study):
        raise Unsuited("This needs bags of images, with at least 2 in each class.")
    unseen, fitted = models.every_third(study), {}
    train = np.delete(range(len(study.data)), unseen)
    seconds = CLASSIFIERS["attention"].estimated_seconds(study.data)
    for name in POOLINGS:
        model = models.classifier(study, "attention", pooling=name)
        fitted[name] = models.fit(
            study, compute, f"{name} pooling", model, study.data[train], study.is_positive[train], seconds
        )
    code = f"""{models.SPLIT_CODE}from milcore.classify import AttentionMIL
y = train.labels == {study.positive!r}
model = AttentionMIL(pooling="attention", scale={study.scale!r}, random_state={study.seed}).fit(train, y)
attention = model.attention(data[unseen[:1]])[0]
print(attention)"""
    return Screen(
        pooling_frames(study, fitted, unseen),
        {"attention": fitted["attention"].attention(study.data[unseen[:1]])[0]},
        code,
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
        result.new_bags_frames(study, _fit(study, compute, usual).history_, with_restarts, from_start),
        {"auc": (from_start or with_restarts).auc, "restarts_auc": with_restarts.auc},
        models.fitting_code(study, model, tested=True) + "print(auc)",
        remark=f"A test on {len(study.data)} bags says little." if len(study.data) < FEW_BAGS else "",
    )


def start_at(settings: EmddSettings, event: Pointer) -> EmddSettings:
    """Start the run from the place that was clicked."""
    place: Any = {"from_" if settings.has_own_example else "start": significant((event.x, event.y))}
    return replace(settings, restart="", moves=(_PLACED,) if settings.scene == "question" else (), **place)


def _editable(screen: Screen, study: Study, settings: EmddSettings) -> Screen:
    """Let the visitor place h and, where each instance has a mark, edit the bags."""

    def drag(settings: EmddSettings, event: Pointer) -> Settings:
        return (start_at if event.id == H else moves.drag_instance(study))(settings, event)

    screen = replace(screen, on_click=start_at, on_drag=drag)
    return moves.what_if(screen, study, settings, labels=True) if are_single(study) else screen


def _take_away(study: Study, end: ConceptStep) -> dict[str, Any]:
    table = result.concept_table(study, end)
    picks = csv_download("Picked instances", "emdd-instances.csv", lambda: result.picks_table(study, end))
    downloads = [csv_download("Concept and scales", "emdd-concept.csv", lambda: table), picks]
    return {"tables": {"The concept, feature by feature": table}, "downloads": downloads}


def _start(study: Study, settings: EmddSettings) -> list[float] | None:
    """Return the chosen start as a point in the data's units, which edits do not move."""
    if not settings.place:
        return None
    axes = Plot.of(study := study.before or study).axes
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


def _scene(
    name: str, title: str, draw: Callable[..., Screen], *more: Any, **named: Any
) -> Scene[EmddSettings]:
    """Make a scene that gives bags without labels the classes that the visitor chose."""

    def labelled(study: Study, settings: EmddSettings, compute: Compute) -> Screen:
        study, code = with_classes(study, settings.classes, compute)
        screen = draw(study, settings, compute)
        is_circular = code and settings.classes.startswith(CLUSTER)
        return replace(screen, code=code + screen.code, caution=_CIRCULAR if is_circular else "")

    return Scene(name, title, labelled, *more, **named)


_RUN = ("start", "from", "restart", "restarts", "classes")
_PILES = {"data": "digits", "digit": 0}
PAGE: Page[EmddSettings] = Page(
    "EM-DD",
    EmddSettings,
    scenes=[
        _scene("question", "The question", question),
        _scene("steps", "Step by step", steps, rewound_by=_RUN),
        _scene(
            "landscape",
            "A bad start",
            bad_start,
            {"data": "letters", "from": "2,2"},
            rewound_by=_RUN,
            applies=lambda study, _: not study.image_side,
        ),
        _scene("restarts", "Restarts", restarts),
        _scene("test", "New bags", new_bags, {"data": "concept", "m": 15}, example_title="100 bags"),
        _scene("found", "The concept", found, applies=lambda _, settings: not settings.is_example),
        _scene(
            "pooling",
            "Pooling",
            pooling,
            {"data": "digits", "bags": 300, "size": 8},
            applies=lambda study, settings: settings.is_example or bool(study.image_side),
        ),
    ],
    presets={
        "Seven lettered bags": {"data": "letters", "start": "3,6"},
        "Find the 0 in piles of digits": _PILES | {"scene": "steps", "start": "0,0"},
        "A concept among 100 bags": {"data": "concept", "m": 15, "start": "70,35"},
        "An irrelevant feature": {"data": "strip"},
        "A bad start": {"data": "concept", "m": 15, "start": "20,80"},
        "No concept at all": {"data": "distribution", "alpha": 1},
    },
    one_sided="emdd",
    answer="found",
)
